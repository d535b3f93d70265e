using System.Collections.Generic;
using System.IO;

namespace Lodur
{
    /// <summary>The numbers that stand for sources in the library. Only the newest are kept, since a game may
    /// name every bullet.</summary>
    internal sealed class Sources
    {
        public const int MostKept = 1 << 16;
        readonly Dictionary<string, int> _numbers = new();
        readonly Dictionary<int, string> _texts = new();
        int _last;

        public int NumberOf(string? text)
        {
            if (string.IsNullOrEmpty(text)) return 0;
            if (_numbers.TryGetValue(text, out var number)) return number;
            _last = _last == int.MaxValue ? 1 : _last + 1;
            var oldest = _last > MostKept ? _last - MostKept : int.MaxValue - (MostKept - _last);
            if (_texts.Remove(oldest, out var forgotten)) _numbers.Remove(forgotten);
            Add(_last, text);
            return _last;
        }

        public string? TextOf(int number) => _texts.TryGetValue(number, out var text) ? text : null;

        public void Write(BinaryWriter writer)
        {
            writer.Write(_last);
            writer.Write(_texts.Count);
            foreach (var (number, text) in _texts)
            {
                writer.Write(number);
                writer.Write(text);
            }
        }

        public static Sources Read(BinaryReader reader)
        {
            var sources = new Sources { _last = reader.ReadInt32() };
            for (var left = reader.ReadInt32(); left > 0; left--) sources.Add(reader.ReadInt32(), reader.ReadString());
            return sources;
        }

        void Add(int number, string text) => (_numbers[text], _texts[number]) = (number, text);
    }
}
