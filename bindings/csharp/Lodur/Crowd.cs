using System;
using System.Collections;
using System.Collections.Generic;
using System.Text;

namespace Lodur
{
    /// <summary>Characters that share a clock. Call one crowd from one thread at a time.</summary>
    public sealed unsafe partial class Crowd : IDisposable, IReadOnlyCollection<Character>
    {
        const int EventsPerCall = 256;
        readonly CrowdHandle _handle;
        Roster _roster;
        Sources _sources = new();
        List<string> _ownCauses = new();
        CrowdEvent[] _events = new CrowdEvent[EventsPerCall];
        bool _isDisposed;

        /// <param name="capacity">How many characters it has room for.</param>
        /// <param name="seed">The same seed and the same calls give the same run.</param>
        /// <param name="addedSpecies">How many times <see cref="AddSpecies"/> may be called.</param>
        public Crowd(int capacity = 64, long seed = 0, int addedSpecies = 16)
        {
            _handle =
                new(new() { Layout = Constants.Layout, Capacity = capacity, Seed = seed, AddedSpecies = addedSpecies });
            _roster = new Roster(this);
            Capacity = capacity;
        }

        public int Capacity { get; }

        public int Count => _roster.ByName.Count;

        /// <summary>In simulated seconds.</summary>
        public double Time
        {
            get
            {
                double seconds;
                Check(Native.Time(Handle, &seconds));
                return seconds;
            }
        }

        public Character this[string name] =>
            _roster.ByName.TryGetValue(name, out var found) ? found : throw new KeyNotFoundException(
                $"Nobody is called '{name}'.");

        internal CrowdHandle Handle => _isDisposed ? throw new ObjectDisposedException(nameof(Crowd)) : _handle;

        public bool Contains(string name) => _roster.ByName.ContainsKey(name);

        /// <summary>Take in the contents of an exported .species file.</summary>
        public Species AddSpecies(ReadOnlySpan<byte> file)
        {
            int number;
            fixed (byte* bytes = file) Check(Native.AddSpecies(Handle, bytes, (UIntPtr)file.Length, &number));
            return (Species)number;
        }

        /// <summary>Say how much a named stimulus startles, threatens and hurts, each 0..1.
        /// The name is your own, or a shipped one such as "gunshot".</summary>
        public Cause Define(string name, double startle = 0, double threat = 0, double pain = 0)
        {
            CheckName(name);
            var cause = Cause.Gunshot;
            while (cause < Cause.Own + _ownCauses.Count && NameOf(cause) != name) cause++;
            Check(Native.Define(Handle, cause, startle, threat, pain));
            if (cause == Cause.Own + _ownCauses.Count) _ownCauses.Add(name);
            return cause;
        }

        /// <summary>A cause's word, such as "blood_loss", or the name that it was defined with. Null for none.</summary>
        public string? NameOf(Cause cause)
        {
            if (cause >= Cause.Own) return cause - Cause.Own < _ownCauses.Count ? _ownCauses[cause - Cause.Own] : null;
            return cause == Cause.None ? null : LodurException.Text(Native.Name(Words.Cause, (int)cause));
        }

        /// <param name="name">Its own in this crowd. It seeds the character's quirks.</param>
        /// <param name="species">Human unless given.</param>
        /// <param name="resolve">Strength of will, 0..1.</param>
        /// <param name="frozen">Whether its drive stands still. Its reflexes work either way.</param>
        /// <param name="tempo">How much faster than life its slow physiology runs.</param>
        /// <param name="rig">Its height and weight. The reference rig unless given.</param>
        /// <param name="without">Limbs that it lost long ago.</param>
        public Character Spawn(
            string name, Species species = Species.Human, double resolve = 0.5, bool frozen = false, double tempo = 1,
            Rig? rig = null, Limbs without = Limbs.None)
        {
            CheckName(name);
            if (Contains(name)) throw new LodurException(Status.BadChoice, $"There is already a '{name}'.");
            var traits = new TraitsRecord
            {
                Species = (int)species, Resolve = resolve, Frozen = frozen, Tempo = tempo, Without = without,
            };
            int slot;
            fixed (byte* text = Encoding.UTF8.GetBytes(name + '\0'))
            fixed (RigRecord* record = &(rig ?? Rig.Reference).Record)
                Check(Native.Spawn(Handle, text, &traits, record, &slot));
            CharacterState state;
            Check(Native.State(Handle, slot, &state));
            var character = new Character(this, name, slot, state.Id);
            _roster.Add(character);
            return character;
        }

        /// <summary>The character's handle throws from now on. Its waiting events can still be drained.</summary>
        public void Remove(Character character)
        {
            if (character.Crowd != this)
                throw new LodurException(Status.NoCharacter, $"'{character}' belongs to another crowd.");
            Check(Native.Remove(character.Handle, character.Slot));
            _roster.Remove(character);
        }

        /// <summary>Say what moves fast, for the next tick. Each character picks out what it sees coming.</summary>
        public void ReportMover(Vec3 position, Vec3 velocity, double radius, string? source = null)
        {
            var mover = new MoverRecord
            {
                Position = position, Velocity = velocity, Radius = radius, Source = NumberOf(source),
            };
            Check(Native.ReportMover(Handle, &mover));
        }

        /// <summary>Advance by one frame, of up to a second.</summary>
        public void Tick(double dt) => Check(Native.Tick(Handle, dt));

        /// <summary>Advance by a long span, of up to 40 days.</summary>
        public void Run(double seconds) => Check(Native.Run(Handle, seconds));

        /// <summary>Drain the events, oldest first. The next call writes over the span.</summary>
        public ReadOnlySpan<CrowdEvent> Events()
        {
            var records = stackalloc EventRecord[EventsPerCall];
            int total = 0, count;
            do
            {
                Check(Native.Events(Handle, records, EventsPerCall, &count));
                if (total + count > _events.Length) Array.Resize(ref _events, 2 * _events.Length);
                foreach (ref var each in new Span<EventRecord>(records, count))
                    _events[total++] = new CrowdEvent(each, _roster.Of(each), _sources.TextOf(each.Source));
            } while (count == EventsPerCall);
            _roster.ForgetDeparted();
            return _events.AsSpan(0, total);
        }

        public Dictionary<string, Character>.ValueCollection.Enumerator GetEnumerator() =>
            _roster.ByName.Values.GetEnumerator();

        IEnumerator<Character> IEnumerable<Character>.GetEnumerator() => GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public void Dispose()
        {
            _isDisposed = true;
            _handle.Dispose();
        }

        internal bool Holds(Character character) => !_isDisposed && _roster.Holds(character);

        internal int NumberOf(string? source) => _sources.NumberOf(source);

        internal void Check(Status status) => _handle.Check(status);

        static void CheckName(string name)
        {
            if (string.IsNullOrWhiteSpace(name) || name.Contains('\0'))
                throw new LodurException(Status.BadChoice, "A name must not be blank, or hold a zero character.");
        }
    }
}
