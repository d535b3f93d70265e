using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;

namespace Lodur
{
    // A snapshot is the length and the checksum of the binding's names, those names, and then the library's snapshot.
    public sealed unsafe partial class Crowd
    {
        const int ChecksumAt = 8, NamesAt = 16;

        /// <summary>The state of the crowd and the tracker, for rewinding with this export's library.</summary>
        public byte[] Snapshot()
        {
            var names = WriteNames();
            UIntPtr size;
            Check(Native.SnapshotBytes(Handle, &size));
            var snapshot = new byte[checked(NamesAt + names.Length + (int)size)];
            BinaryPrimitives.WriteInt64LittleEndian(snapshot, names.Length);
            BinaryPrimitives.WriteUInt64LittleEndian(snapshot.AsSpan(ChecksumAt), Checksum(names));
            names.CopyTo(snapshot, NamesAt);
            fixed (byte* rest = &snapshot[NamesAt + names.Length]) Check(Native.Snapshot(Handle, rest, size));
            return snapshot;
        }

        /// <summary>Rewind, in any crowd with room enough. A character that is here both before and after keeps its
        /// handle; find any other by name.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            var names = NamesIn(snapshot);
            using var reader = new BinaryReader(new MemoryStream(names.ToArray()));
            var (roster, sources, causes) = (_roster.Read(reader), Sources.Read(reader), new List<string>());
            for (var left = reader.ReadInt32(); left > 0; left--) causes.Add(reader.ReadString());

            var rest = snapshot.Slice(NamesAt + names.Length);
            fixed (byte* bytes = rest) Check(Native.Restore(Handle, bytes, (UIntPtr)rest.Length));
            (_roster, _sources, _ownCauses) = (roster, sources, causes);
        }

        byte[] WriteNames()
        {
            var stream = new MemoryStream();
            using var writer = new BinaryWriter(stream);
            _roster.Write(writer);
            _sources.Write(writer);
            writer.Write(_ownCauses.Count);
            foreach (var name in _ownCauses) writer.Write(name);
            while (stream.Length % 8 != 0) writer.Write((byte)0); // so that the library's part is aligned
            return stream.ToArray();
        }

        static ReadOnlySpan<byte> NamesIn(ReadOnlySpan<byte> snapshot)
        {
            var length = snapshot.Length > NamesAt ? BinaryPrimitives.ReadInt64LittleEndian(snapshot) : 0;
            if (length > 0 && length < snapshot.Length - NamesAt)
            {
                var names = snapshot.Slice(NamesAt, (int)length);
                if (Checksum(names) == BinaryPrimitives.ReadUInt64LittleEndian(snapshot.Slice(ChecksumAt)))
                    return names;
            }
            throw new LodurException(Status.Damaged, "This snapshot is damaged, or Crowd.Snapshot did not make it.");
        }

        /// <summary>FNV-1a, which guards against accidents.</summary>
        static ulong Checksum(ReadOnlySpan<byte> bytes)
        {
            var hash = 0xcbf29ce484222325;
            foreach (var each in bytes) hash = unchecked((hash ^ each) * 0x100000001b3);
            return hash;
        }
    }
}
