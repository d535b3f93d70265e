using UnityEngine;

namespace Lodur.Unity
{
    /// <summary>Points and directions that go to a <see cref="Character"/> are in Lodur's axes, with z up.</summary>
    public static class LodurAxes
    {
        public static Vec3 ToLodur(this Vector3 v) => Axes.ToLodur(v.Wide());

        public static Vector3 ToUnity(this Vec3 v) => Axes.ToUnity(v).Narrow();

        // These four change the type, and not the axes.
        internal static Vec3 Wide(this Vector3 v) => new(v.x, v.y, v.z);

        internal static Quat Wide(this Quaternion q) => new(q.w, q.x, q.y, q.z);

        internal static Vector3 Narrow(this Vec3 v) => new((float)v.X, (float)v.Y, (float)v.Z);

        internal static Quaternion Narrow(this Quat q) => new((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    }
}
