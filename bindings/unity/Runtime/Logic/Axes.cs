using System;

namespace Lodur.Unity
{
    /// <summary>
    /// Lodur is right-handed: x forward, y left, z up. Unity is left-handed: x right, y up, z forward.
    /// </summary>
    internal static class Axes
    {
        /// <summary>
        /// Just inside the largest length, speed or impulse that a crowd can be told of. False for NaN.
        /// </summary>
        public static bool IsInReach(Vec3 v) => v.Length < 9e5;

        public static Vec3 ToUnity(Vec3 v) => new(-v.Y, v.Z, v.X);

        public static Vec3 ToLodur(Vec3 v) => new(v.Z, -v.X, v.Y);

        /// <summary>An axis of turning flips in a mirror, so that each angle keeps its sign.</summary>
        public static Vec3 TurningToUnity(Vec3 axis) => -ToUnity(axis);

        public static Vec3 TurningToLodur(Vec3 axis) => -ToLodur(axis);

        public static Quat ToUnity(Quat q) => new(q.W, TurningToUnity(q.Xyz));

        public static Quat ToLodur(Quat q) => new(q.W, TurningToLodur(q.Xyz));

        /// <summary>For sizes and inertias, which have no sign.</summary>
        public static Vec3 SizeToUnity(Vec3 size) => new(size.Y, size.Z, size.X);

        public static Vec3 SizeToLodur(Vec3 size) => new(size.Z, size.X, size.Y);

        public static double Degrees(double radians) => radians * (180 / Math.PI);

        /// <summary>A frame with this unit vector for its x axis, about which a revolute joint turns.</summary>
        public static Quat Along(Vec3 axis) =>
            axis.X < -0.999999 ? new Quat(0, 0, 1, 0) : Normalised(new Quat(1 + axis.X, 0, -axis.Z, axis.Y));

        /// <summary>The shortest turn from one direction to another.</summary>
        public static Quat Arc(Vec3 from, Vec3 to)
        {
            var lengths = from.Length * to.Length;
            var w = lengths + Vec3.Dot(from, to);
            return w > 1e-9 * lengths ? Normalised(new Quat(w, Vec3.Cross(from, to))) : new Quat(0, 0, 0, 1);
        }

        /// <summary>32-bit rotations drift from unit length.</summary>
        public static Quat Normalised(Quat q)
        {
            var length = Math.Sqrt(q.W * q.W + Vec3.Dot(q.Xyz, q.Xyz));
            return new Quat(q.W / length, q.Xyz * (1 / length));
        }
    }
}
