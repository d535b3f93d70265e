using System;

namespace Lodur.Unity
{
    /// <summary>A collider that is watched: characters see it coming, and feel its heat.</summary>
    internal sealed class Thing
    {
        const double Tiny = 1e-9;

        public readonly string Name;
        public double? Celsius;
        readonly IShape _shape;
        Vec3? _centre;
        Vec3 _velocity;
        double _disc; // the squared radius of a disc that shows as much surface as it does, on average

        public Thing(string name, IShape shape) => (Name, _shape) = (name, shape);

        /// <summary>The greater of the last two frames'.</summary>
        public double Speed { get; private set; }

        /// <summary>
        /// Its velocity comes from how far it has moved, so a thing that the game carries has one too.
        /// </summary>
        public void Watch(Crowd crowd, double dt)
        {
            var (centre, half) = _shape.Bounds;
            var velocity = (centre - (_centre ?? centre)) * (1 / dt);
            if (!Axes.IsInReach(centre) || !Axes.IsInReach(velocity)) velocity = default; // it is lost, or has jumped
            (Speed, _centre, _velocity) = (Math.Max(velocity.Length, _velocity.Length), centre, velocity);
            _disc = 2 * (half.X * half.Y + half.Y * half.Z + half.Z * half.X) / Math.PI;
            if (velocity.Length > Shared.LeastReportedSpeed && _shape.IsSolid)
                crowd.ReportMover(
                    Axes.ToLodur(centre), Axes.ToLodur(velocity), Math.Max(half.X, Math.Max(half.Y, half.Z)), Name);
        }

        /// <summary>Radiant heat, and the heat inside a trigger, such as a flame or an oven's air.</summary>
        public void Glow(Puppet puppet)
        {
            if (Celsius is not double celsius) return;
            var radiant = Shared.StefanBoltzmannKw * Math.Pow(celsius + Shared.ZeroCelsiusK, 4);
            var leastView = Shared.LeastRadiantKwM2 / (radiant + Tiny);
            var nearest = From(puppet.Skeleton.RodOf(Region.Pelvis).Centre).Length - Shared.PuppetRadiusM;
            if (nearest > 0 && ViewAcross(nearest) < leastView) return;
            var isSolid = _shape.IsSolid;
            for (var region = (Region)0; (int)region < Constants.RegionCount; region++)
            {
                if (!puppet.Has(region)) continue;
                var (centre, halfSpine, radius) = puppet.Skeleton.RodOf(region);
                var toward =
                    Shorter(From(centre), Shorter(From(centre + halfSpine * 0.6), From(centre - halfSpine * 0.6)));
                // A sleeping body has no contacts, and still burns on what it lies on.
                var isTouching = toward.Length < (isSolid ? radius : 1e-4);
                var view = isTouching ? 1 : ViewAcross(Math.Max(toward.Length - radius, 0));
                if (isTouching || view >= leastView)
                    puppet.Character.ReportHeat(region, celsius, view, Axes.ToLodur(toward), Name);
            }
        }

        static Vec3 Shorter(Vec3 a, Vec3 b) => b.Length < a.Length ? b : a;

        Vec3 From(Vec3 point) => _shape.Nearest(point) - point;

        // At most a half: the far side of a limb faces away.
        double ViewAcross(double gap) => 0.5 * _disc / (_disc + gap * gap + Tiny);
    }
}
