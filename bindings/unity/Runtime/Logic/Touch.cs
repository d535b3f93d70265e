namespace Lodur.Unity
{
    /// <summary>The points at which a segment met one collider in one step of the physics, in Unity's world.</summary>
    internal struct Touch
    {
        readonly Vec3 _centre;
        Vec3 _impulse, _inward, _fastest;
        bool _hasMet;

        /// <param name="centre">Of the segment's collider.</param>
        public Touch(Vec3 centre) : this() => _centre = centre;

        /// <param name="velocity">Of the other thing, at the point.</param>
        public void Add(Vec3 point, Vec3 normal, Vec3 impulse, double separation, Vec3 velocity)
        {
            if (separation > 0 && impulse.Length == 0) return; // the engine also lists points that are only near
            if (!Axes.IsInReach(point + normal + impulse + velocity)) return; // a blow-up is dealt with elsewhere
            // Unity's reference does not say which way a normal or an impulse points, but a contact can only push.
            _inward = Vec3.Dot(normal, _centre - point) < 0 ? -normal : normal;
            _impulse += _inward * impulse.Length;
            if (velocity.Length > _fastest.Length) _fastest = velocity;
            _hasMet = true;
        }

        /// <param name="thing">The other collider's, if it is watched.</param>
        public readonly void Report(Puppet puppet, Region region, Puppet? other, string source, Thing? thing)
        {
            if (!_hasMet || puppet.Character.IsRemoved) return;
            var touch = new TouchRecord
            {
                Region = region,
                OtherSlot = other?.Character.Slot ?? -1,
                Normal = Axes.ToLodur(_inward),
                Impulse = Axes.ToLodur(_impulse),
                Velocity = Axes.ToLodur(_fastest),
            };
            Hosting.ReportTouch(puppet.Character, touch, thing?.Record() ?? default, source);
        }
    }
}
