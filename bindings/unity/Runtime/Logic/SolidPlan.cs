namespace Lodur.Unity
{
    /// <summary>A segment's collider, in Unity's axes and in its link's frame.</summary>
    internal sealed class SolidPlan
    {
        public readonly bool IsBox;
        public readonly Vec3 Centre;

        /// <summary>A box's whole size.</summary>
        public readonly Vec3 Size;

        /// <summary>A capsule's. The height takes in the caps.</summary>
        public readonly double Radius, Height;

        /// <summary>Of a capsule: 0 or 1 for x or y.</summary>
        public readonly int Direction;

        public SolidPlan(in RigSegment segment)
        {
            (IsBox, Centre) = (segment.Shape == ShapeKind.Box, Axes.ToUnity(segment.ShapeCentre));
            Size = Axes.SizeToUnity(segment.ShapeSize) * 2;
            (Radius, Height) = (segment.ShapeSize.X, 2 * (segment.ShapeSize.Y + segment.ShapeSize.X));
            Direction = segment.Shape == ShapeKind.CapsuleY ? 0 : 1;
        }

        /// <summary>For Unity's cube of side 1, or its capsule, which stands 2 high and 1 across.</summary>
        public Vec3 MeshScale => IsBox ? Size : new Vec3(2 * Radius, Height / 2, 2 * Radius);

        public Quat MeshRotation => IsBox || Direction == 1 ? Quat.Identity : Axes.Along(new Vec3(0, 1, 0));
    }
}
