using System;

namespace Lodur
{
    /// <summary>Something that happened to a character.</summary>
    public readonly struct CrowdEvent
    {
        internal CrowdEvent(in EventRecord record, Character who, string? source) =>
            (Time, Who, Kind, Region, Cause, Source) =
                (record.Time, who, record.Kind, record.Region, record.Cause, source);

        /// <summary>In simulated seconds.</summary>
        public double Time { get; }

        /// <summary>The character may since have been removed.</summary>
        public Character Who { get; }

        public EventKind Kind { get; }

        public Region Region { get; }

        /// <summary><see cref="Crowd.NameOf"/> gives its word, or the name that it was defined with.</summary>
        public Cause Cause { get; }

        /// <summary>As it was given with the stimulus.</summary>
        public string? Source { get; }

        public override string ToString() => FormattableString.Invariant(
            $"{Time:F2} s {Who}: {Kind} {Region} {Who.Crowd.NameOf(Cause)} {Source}").Trim();
    }
}
