using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Where a ray met something solid, in Unity's world.</summary>
    public readonly struct RayHit
    {
        /// <summary>Null for the level or a severed limb.</summary>
        public readonly Character Character;

        public readonly Region Region;
        public readonly Vector3 Point, Normal;
        public readonly float Distance;

        internal RayHit(Character character, Region region, Vector3 point, Vector3 normal, float distance) =>
            (Character, Region, Point, Normal, Distance) = (character, region, point, normal, distance);

        internal RayHit(RaycastHit hit)
        {
            Character = hit.collider.TryGetComponent(out LodurPart part) ? part.Character : null;
            Region = Character == null ? Region.None : part.Region;
            (Point, Normal, Distance) = (hit.point, hit.normal, hit.distance);
        }
    }

    /// <summary>Casts rays with no garbage. As on every host, they pass through what is not solid.</summary>
    internal sealed class Rays
    {
        RaycastHit[] _hits = new RaycastHit[16];

        public RayHit? First(Vector3 origin, Vector3 direction, float reach, bool isLevelOnly)
        {
            var length = direction.Wide().Length;
            if (!Axes.IsInReach(origin.Wide()) || !(length > 0 && double.IsFinite(length)) || !(reach >= 0))
                throw new System.ArgumentException(
                    "A ray needs a finite origin, a direction that is not zero, and a reach of 0 or more.");
            var way = (direction.Wide() * (1 / length)).Narrow();
            Physics.SyncTransforms();
            int count;
            // A full buffer holds any of the hits, and not the nearest.
            while ((count = Physics.RaycastNonAlloc(
                origin, way, _hits, reach, Physics.AllLayers, QueryTriggerInteraction.Ignore)) == _hits.Length)
                _hits = new RaycastHit[2 * count];
            var first = -1;
            for (var index = 0; index < count; index++)
            {
                if (isLevelOnly && _hits[index].collider.TryGetComponent(out LodurPart _)) continue;
                if (first < 0 || _hits[index].distance < _hits[first].distance) first = index;
            }
            return first < 0 ? null : new RayHit(_hits[first]);
        }
    }
}
