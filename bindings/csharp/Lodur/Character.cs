using System;

namespace Lodur
{
    /// <summary>A handle to one of a crowd's characters. Its calls throw once it has been removed.</summary>
    public sealed unsafe partial class Character
    {
        internal Character(Crowd crowd, string name, int slot, int id) =>
            (Crowd, Name, Slot, Id) = (crowd, name, slot, id);

        public Crowd Crowd { get; }

        public string Name { get; }

        /// <summary>Under the crowd's capacity. A later character may take it over.</summary>
        public int Slot { get; }

        /// <summary>Also true once its crowd is disposed of, or is rewound to a time without it.</summary>
        public bool IsRemoved => !Crowd.Holds(this);

        /// <summary>A copy of all its readings. Take it once a frame.</summary>
        public CharacterState State
        {
            get
            {
                CharacterState state;
                Crowd.Check(Native.State(Handle, Slot, &state));
                return state;
            }
        }

        internal int Id { get; }

        internal CrowdHandle Handle
        {
            get
            {
                var handle = Crowd.Handle;
                return IsRemoved ? throw new LodurException(Status.NoCharacter, $"'{Name}' has been removed.") : handle;
            }
        }

        /// <summary>
        /// Set its objective, and how badly it wants that, 0..1. The same one again changes only the pull.
        /// </summary>
        public void Want(in Objective objective, double pull = 1)
        {
            var record = objective.Record;
            (record.Pull, record.Source) = (pull, Crowd.NumberOf(objective.Name));
            Crowd.Check(Native.Want(Handle, Slot, &record));
        }

        /// <summary>With 0 seconds, heat lasts until it is cancelled and the rest for an instant.</summary>
        public Ongoing Feel(in Stimulus stimulus, double seconds = 0)
        {
            var record = stimulus.Record;
            (record.Seconds, record.Source) = (seconds, Crowd.NumberOf(stimulus.Source));
            long serial;
            Crowd.Check(Native.Feel(Handle, Slot, &record, &serial));
            return new Ongoing(this, serial);
        }

        /// <summary>Give it an angle for each muscle, in place of standing at ease.</summary>
        public void Animate(ReadOnlySpan<double> angles)
        {
            if (angles.Length != Constants.MuscleCount)
                throw new LodurException(
                    Status.BadNumber, $"A pose has {Constants.MuscleCount} angles, not {angles.Length}.");
            fixed (double* first = angles) Crowd.Check(Native.Animate(Handle, Slot, first));
        }

        public void StopAnimating() => Crowd.Check(Native.Animate(Handle, Slot, null));

        /// <summary>Change its species and its resolve in mid-run.</summary>
        public void Tune(Species species, double resolve) =>
            Crowd.Check(Native.Tune(Handle, Slot, (int)species, resolve));

        public override string ToString() => Name;

        internal void Cancel(long serial) => Crowd.Check(Native.Cancel(Handle, Slot, serial));
    }
}
