namespace Lodur
{
    /// <summary>
    /// Something to feel. A direction is in the world, from the character toward the stimulus.
    /// A source is any text, and comes back on the events that the stimulus causes.
    /// </summary>
    public readonly partial struct Stimulus
    {
        internal readonly StimulusRecord Record;
        internal readonly string? Source;

        Stimulus(StimulusKind kind, Region region, Vec3 direction, string? source, StimulusRecord record = default)
        {
            (record.Kind, record.Region, record.Direction) = (kind, region, direction);
            (Record, Source) = (record, source);
        }
    }
}
