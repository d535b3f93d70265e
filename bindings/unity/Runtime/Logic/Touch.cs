using System;

namespace Lodur.Unity
{
    /// <summary>The points at which a segment met one collider in one step of the physics, in Unity's world.</summary>
    internal struct Touch
    {
        readonly Vec3 _centre;
        Vec3 _impulse, _inward;
        double _speed;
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
            (_speed, _hasMet) = (Math.Max(_speed, velocity.Length), true);
        }

        /// <param name="thing">The other collider's, if it is watched.</param>
        public readonly void Report(Puppet puppet, Region region, Puppet? other, string source, Thing? thing)
        {
            var character = puppet.Character;
            if (!_hasMet || other == puppet || character.IsRemoved) return;
            // What has hit it has already slowed down, so its speed of just before counts.
            character.ReportContact(region, Axes.ToLodur(_impulse), Math.Max(_speed, thing?.Speed ?? 0), source);
            if (thing?.Celsius is double celsius)
                character.ReportHeat(region, celsius, 1, Axes.ToLodur(-_inward), source);
        }
    }
}
