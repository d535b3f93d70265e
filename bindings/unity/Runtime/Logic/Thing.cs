namespace Lodur.Unity
{
    /// <summary>A collider that is watched: characters see it coming, and feel its heat.</summary>
    internal sealed class Thing
    {
        public readonly string Name;
        public double? Celsius;
        readonly IShape _shape;
        ThingRecord _record;
        ProbesRecord _probes;

        public Thing(string name, IShape shape) => (Name, _shape) = (name, shape);

        /// <summary>Call this once a frame, before <see cref="Radiate"/>.</summary>
        public void Watch(Crowd crowd, double dt)
        {
            var (centre, half) = _shape.Bounds;
            _record.Centre = Axes.ToLodur(centre);
            _record.HalfSizes = Axes.IsInReach(half) ? Axes.SizeToLodur(half) : default;
            _record.IsSolid = _shape.IsSolid;
            _record = Record();
            Hosting.Watch(crowd, ref _record, dt, Name);
        }

        /// <summary>Radiant heat, and the heat inside a trigger, such as a flame or an oven's air.</summary>
        public void Radiate(Puppet puppet)
        {
            if (Celsius == null) return;
            var skeleton = puppet.Skeleton;
            var pelvis = skeleton.Pose.Positions[Region.Pelvis];
            if (!((Nearest(pelvis) - pelvis).Length <= Hosting.HeatReach(_record))) return;
            Hosting.PlaceProbes(skeleton.Rig, skeleton.Pose, ref _probes);
            for (var probe = 0; probe < ProbeVectors.Length; probe++)
                _probes.Nearest[probe] = Nearest(_probes.Points[probe]);
            Hosting.ReportRadiation(puppet.Character, _record, _probes);
        }

        /// <summary>As it was last watched, with its temperature of now.</summary>
        internal ThingRecord Record()
        {
            var record = _record;
            (record.IsHeated, record.Celsius) = (Celsius != null, Celsius ?? 0);
            return record;
        }

        Vec3 Nearest(Vec3 point) => Axes.ToLodur(_shape.Nearest(Axes.ToUnity(point)));
    }
}
