using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Sits on each of a puppet's colliders, and tells its character of collisions.
    /// After a raycast, it says whom and what the ray has hit.</summary>
    [AddComponentMenu("")]
    public sealed class LodurPart : MonoBehaviour
    {
        LodurStage _stage;
        Puppet _puppet;
        Collider _collider;
        string _source;

        /// <summary>Null on a severed limb.</summary>
        public Character Character => _puppet?.Character;

        public Region Region { get; private set; }

        internal void Attach(LodurStage stage, Puppet puppet, Region region, Collider collider, string source) =>
            (_stage, _puppet, Region, _collider, _source) = (stage, puppet, region, collider, source);

        static Vector3 VelocityOf(Collider collider, Vector3 point)
        {
            if (collider.attachedRigidbody) return collider.attachedRigidbody.GetPointVelocity(point);
            var link = collider.attachedArticulationBody;
            return link ? link.GetPointVelocity(point) : default;
        }

        void OnCollisionEnter(Collision collision) => OnCollisionStay(collision);

        void OnCollisionStay(Collision collision)
        {
            var other = collision.collider;
            if (_puppet == null || !other) return;
            var touch = new Touch(_collider.bounds.center.Wide());
            for (var index = 0; index < collision.contactCount; index++)
            {
                var at = collision.GetContact(index);
                var velocity = VelocityOf(other, at.point);
                touch.Add(at.point.Wide(), at.normal.Wide(), at.impulse.Wide(), at.separation, velocity.Wide());
            }
            var thing = other.TryGetComponent(out LodurThing watched) ? watched.Thing : null;
            if (other.TryGetComponent(out LodurPart part))
                touch.Report(_puppet, Region, part._puppet, part._source, null);
            else
                touch.Report(_puppet, Region, null, _stage.NameOf(other), thing);
        }
    }
}
