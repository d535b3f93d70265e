using System;

namespace Lodur.Unity
{
    /// <summary>A segment's collider, in Unity's axes and in its link's frame.</summary>
    internal sealed class SolidPlan
    {
        public readonly bool IsBox;
        public readonly Vec3 Centre;

        /// <summary>A box's whole size.</summary>
        public readonly Vec3 Size;

        /// <summary>A capsule's, or that of the capsule inside a box. The height takes in the caps.</summary>
        public readonly double Radius, Height;

        /// <summary>Of the capsule: 0, 1 or 2 for x, y or z.</summary>
        public readonly int Direction;

        public SolidPlan(in RigSegment segment, bool isCut)
        {
            (IsBox, Centre) = (segment.Shape == ShapeKind.Box, Axes.ToUnity(segment.ShapeCentre));
            if (IsBox)
            {
                Size = Axes.SizeToUnity(segment.ShapeSize) * 2;
                Radius = Math.Min(Size.X, Math.Min(Size.Y, Size.Z)) / 2;
                (Direction, Height) = Size.Z > Size.Y ? (2, Size.Z) : (1, Size.Y);
                return;
            }
            var halfLength = segment.ShapeSize.Y;
            (Radius, Direction) = (segment.ShapeSize.X, segment.Shape == ShapeKind.CapsuleY ? 0 : 1);
            if (isCut) // clear of the trunk that it overlapped
            {
                var bottom = Centre.Y - halfLength;
                halfLength = Math.Max(-Shared.CutRadii * Radius - bottom, 0.01) / 2;
                Centre = new Vec3(0, bottom + halfLength, 0);
            }
            Height = 2 * (halfLength + Radius);
        }

        /// <summary>From the centre of the capsule to that of one cap.</summary>
        public Vec3 HalfSpine => Unit(Direction) * (Height / 2 - Radius);

        /// <summary>For Unity's cube of side 1, or its capsule, which stands 2 high and 1 across.</summary>
        public Vec3 MeshScale => IsBox ? Size : new Vec3(2 * Radius, Height / 2, 2 * Radius);

        public Quat MeshRotation => IsBox || Direction == 1 ? Quat.Identity : Axes.Along(Unit(1));

        /// <summary>How far it reaches below its link's joint, when the link is turned so.</summary>
        public double DepthWhen(Quat rotation)
        {
            var up = rotation.Inverse * Unit(1);
            var reach = IsBox
                ? (Math.Abs(up.X) * Size.X + Math.Abs(up.Y) * Size.Y + Math.Abs(up.Z) * Size.Z) / 2
                : Math.Abs(Vec3.Dot(up, HalfSpine)) + Radius;
            return reach - Vec3.Dot(up, Centre);
        }

        static Vec3 Unit(int axis) => new(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
    }
}
