using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Makes characters see this object's collider coming when it moves fast, and feel its heat.
    /// A heated trigger burns what is inside it, as a flame does.</summary>
    [DisallowMultipleComponent, RequireComponent(typeof(Collider))]
    public sealed class LodurThing : MonoBehaviour, IShape
    {
        [Tooltip("Left empty, the scene's stage.")]
        public LodurStage stage;

        public bool heated;

        [Range(-273, 3000)]
        public float celsius = 200;

        Collider _collider;

        /// <summary>Null unless it is being watched.</summary>
        internal Thing Thing { get; private set; }

        (Vec3, Vec3) IShape.Bounds => (_collider.bounds.center.Wide(), _collider.bounds.extents.Wide());

        bool IShape.IsSolid => !_collider.isTrigger;

        Vec3 IShape.Nearest(Vec3 point)
        {
            var isConvex =
                _collider is BoxCollider or SphereCollider or CapsuleCollider or MeshCollider { convex: true };
            var from = point.Narrow();
            var nearest = (isConvex ? _collider.ClosestPoint(from) : _collider.ClosestPointOnBounds(from)).Wide();
            return (nearest - from.Wide()).Length < 1e-4 ? point : nearest; // 32 bits would put it a hair outside
        }

        void Awake() => _collider = GetComponent<Collider>();

        void FixedUpdate()
        {
            if (!_collider.enabled)
            {
                OnDisable(); // it has no bounds, and every point is its own nearest
                return;
            }
            if (Thing == null)
            {
                Physics.SyncTransforms(); // or a collider that has just been placed has its old bounds
                stage = LodurStage.For(stage, this);
                stage.Stage.Things.Add(Thing = new Thing(name, this));
            }
            Thing.Celsius = heated ? celsius : null;
        }

        void OnDisable()
        {
            if (Thing != null) stage.Stage.Things.Remove(Thing);
            Thing = null;
        }
    }
}
