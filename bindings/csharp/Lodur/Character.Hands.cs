using System;

namespace Lodur
{
    // Grips, and the layers that lie over any objective.
    public sealed unsafe partial class Character
    {
        /// <summary>Keep its head turned to a point in the world, or with null stop.</summary>
        public void LookAt(Vec3? point)
        {
            var at = point.GetValueOrDefault();
            Crowd.Check(Native.LookAt(Handle, Slot, point.HasValue ? (double*)&at : null));
        }

        /// <summary>Keep a hand's fingers pointed at a point in the world. Null lowers it.</summary>
        public void Aim(Region hand, Vec3? point)
        {
            var at = point.GetValueOrDefault();
            Crowd.Check(Native.Aim(Handle, Slot, hand, point.HasValue ? (double*)&at : null));
        }

        /// <summary>Lay an angle for each muscle over any objective, for these regions alone.</summary>
        public void Animate(ReadOnlySpan<double> angles, ReadOnlySpan<Region> regions)
        {
            if (angles.Length != Constants.MuscleCount)
                throw new LodurException(
                    Status.BadNumber, $"A pose has {Constants.MuscleCount} angles, not {angles.Length}.");
            fixed (double* first = angles) Crowd.Check(Native.AnimateRegions(Handle, Slot, first, MaskOf(regions)));
        }

        public void StopAnimating(ReadOnlySpan<Region> regions) =>
            Crowd.Check(Native.AnimateRegions(Handle, Slot, null, MaskOf(regions)));

        /// <summary>Have a hand let go. Its entry in <see cref="Targets.Grips"/> falls to 0.</summary>
        public void Release(Region hand) => Crowd.Check(Native.Release(Handle, Slot, hand));

        /// <summary>Say what a hand holds, and the force that this puts on it. A fixed thing has 0 kilograms. This
        /// stands until the next report.</summary>
        public void ReportGrip(Region hand, string? source, double kilograms, Vec3 force = default)
        {
            var grip = new GripRecord
            {
                Hand = hand, IsHolding = true, Source = Crowd.NumberOf(source), Kilograms = kilograms, Force = force,
            };
            Crowd.Check(Native.ReportGrip(Handle, Slot, &grip));
        }

        /// <summary>Say that a hand holds nothing.</summary>
        public void ReportEmpty(Region hand)
        {
            var grip = new GripRecord { Hand = hand };
            Crowd.Check(Native.ReportGrip(Handle, Slot, &grip));
        }

        /// <summary>Offer a hand a place to take hold, for the next tick: on what its objective names, or on a fixed
        /// thing that it could catch. A flat one is only leant on.</summary>
        public void ReportHandhold(
            Region hand, string? source, Vec3 point, Vec3 normal = default, double kilograms = 0, bool isFlat = false)
        {
            var handhold = new HandholdRecord
            {
                Hand = hand, IsFlat = isFlat, Source = Crowd.NumberOf(source), Kilograms = kilograms, Point = point,
                Normal = normal,
            };
            Crowd.Check(Native.ReportHandhold(Handle, Slot, &handhold));
        }

        static int MaskOf(ReadOnlySpan<Region> regions)
        {
            var mask = 0;
            foreach (var region in regions)
                mask |= (uint)region < Constants.RegionCount
                    ? 1 << (int)region
                    : throw new LodurException(Status.BadChoice, $"{region} is not a region of the body.");
            return mask;
        }
    }
}
