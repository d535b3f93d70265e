using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>A vector. Lodur's world is right-handed, with z up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec3
    {
        public readonly double X, Y, Z;

        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        public double Length => Math.Sqrt(Dot(this, this));

        public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        public static Vec3 Cross(Vec3 a, Vec3 b) =>
            new Vec3(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static Vec3 operator -(Vec3 a, Vec3 b) => a + -b;

        public static Vec3 operator -(Vec3 a) => a * -1;

        public static Vec3 operator *(Vec3 a, double by) => new Vec3(a.X * by, a.Y * by, a.Z * by);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    /// <summary>A rotation, as a unit quaternion with w first.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Quat
    {
        public readonly double W, X, Y, Z;

        public Quat(double w, double x, double y, double z) => (W, X, Y, Z) = (w, x, y, z);

        public Quat(double w, Vec3 xyz) : this(w, xyz.X, xyz.Y, xyz.Z) { }

        public static Quat Identity => new Quat(1, 0, 0, 0);

        public Vec3 Xyz => new Vec3(X, Y, Z);

        public Quat Inverse => new Quat(W, -Xyz);

        public static Vec3 operator *(Quat rotation, Vec3 v)
        {
            var twice = Vec3.Cross(rotation.Xyz, v) * 2;
            return v + twice * rotation.W + Vec3.Cross(rotation.Xyz, twice);
        }

        /// <summary>The turn by b and then by a.</summary>
        public static Quat operator *(Quat a, Quat b) =>
            new Quat(a.W * b.W - Vec3.Dot(a.Xyz, b.Xyz), b.Xyz * a.W + a.Xyz * b.W + Vec3.Cross(a.Xyz, b.Xyz));

        public override string ToString() => FormattableString.Invariant($"({W}, {X}, {Y}, {Z})");
    }

    /// <summary>A number for each end of a joint's range.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Ends
    {
        public readonly double Low, High;

        public Ends(double low, double high) => (Low, High) = (low, high);
    }
}
