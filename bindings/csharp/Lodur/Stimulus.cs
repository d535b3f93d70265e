namespace Lodur
{
    /// <summary>
    /// Something to feel. A direction is in the world, from the character toward the stimulus.
    /// A source is any text, and comes back on the events that the stimulus causes.
    /// </summary>
    public readonly struct Stimulus
    {
        internal readonly StimulusRecord Record;
        internal readonly string? Source;

        Stimulus(StimulusKind kind, Region region, Vec3 direction, string? source, StimulusRecord record = default)
        {
            (record.Kind, record.Region, record.Direction) = (kind, region, direction);
            (Record, Source) = (record, source);
        }

        /// <summary>An unexpected touch, too light to hurt.</summary>
        public static Stimulus Touch(Region region, Vec3 direction = default, string? source = null) =>
            new(StimulusKind.Touch, region, direction, source);

        /// <summary>A blow. Any push that goes with it is the engine's to apply.</summary>
        public static Stimulus Impact(
            Region region, double newtonSeconds, Vec3 direction = default, string? source = null) =>
            new(StimulusKind.Impact, region, direction, source, new() { NewtonSeconds = newtonSeconds });

        /// <summary>Something hot or cold. With a view under 1 it radiates, and fills that share of the view.</summary>
        public static Stimulus Heat(
            Region region, double celsius, double view = 1, Vec3 direction = default, string? source = null) =>
            new(StimulusKind.Heat, region, direction, source, new() { Celsius = celsius, View = view });

        /// <summary>Something this far from a region, and closing at this speed.</summary>
        public static Stimulus Near(
            Region region, double metres, double speed = 0, Vec3 direction = default, string? source = null) =>
            new(StimulusKind.Near, region, direction, source, new() { Metres = metres, Speed = speed });

        /// <summary>A shipped one, such as <see cref="Cause.Gunshot"/>, or one from <see cref="Crowd.Define"/>.
        /// Its pain needs a region.</summary>
        public static Stimulus Named(
            Cause name, Region region = Region.None, double intensity = 1, Vec3 direction = default,
            string? source = null) =>
            new(StimulusKind.Named, region, direction, source, new() { Name = name, Intensity = intensity });
    }
}
