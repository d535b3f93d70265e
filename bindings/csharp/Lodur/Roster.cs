using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Lodur
{
    /// <summary>A crowd's characters, by name and by the id that events carry.</summary>
    internal sealed class Roster
    {
        const int MostDeparted = 1 << 16; // for a game that never drains its events
        readonly Crowd _crowd;
        readonly Dictionary<int, Character> _byId = new();
        readonly Queue<Character> _departed = new(); // their events may still be waiting

        public Roster(Crowd crowd) => _crowd = crowd;

        public Dictionary<string, Character> ByName { get; } = new();

        public bool Holds(Character character) => ByName.TryGetValue(character.Name, out var now) && now == character;

        public Character Of(in EventRecord record) =>
            _byId.TryGetValue(record.Id, out var who) ? who : new Character(_crowd, "", record.Slot, record.Id);

        public void Add(Character character) => ByName[character.Name] = _byId[character.Id] = character;

        public void Remove(Character character)
        {
            ByName.Remove(character.Name);
            _departed.Enqueue(character);
            ForgetDeparted(keep: MostDeparted);
        }

        public void ForgetDeparted(int keep = 0)
        {
            while (_departed.Count > keep) _byId.Remove(_departed.Dequeue().Id);
        }

        public void Write(BinaryWriter writer)
        {
            writer.Write(_byId.Count);
            foreach (var each in _departed.Concat(ByName.Values))
            {
                writer.Write(each.Name);
                writer.Write(each.Slot);
                writer.Write(each.Id);
                writer.Write(Holds(each));
            }
        }

        /// <summary>Characters that are both here and in the snapshot keep their handles.</summary>
        public Roster Read(BinaryReader reader)
        {
            var roster = new Roster(_crowd);
            for (var left = reader.ReadInt32(); left > 0; left--)
            {
                var (name, slot, id) = (reader.ReadString(), reader.ReadInt32(), reader.ReadInt32());
                var isSame = ByName.TryGetValue(name, out var known) && (known.Slot, known.Id) == (slot, id);
                var character = isSame ? known! : new Character(_crowd, name, slot, id);
                roster.Add(character);
                if (!reader.ReadBoolean()) roster.Remove(character);
            }
            return roster;
        }
    }
}
