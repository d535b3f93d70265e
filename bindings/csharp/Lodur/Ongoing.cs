namespace Lodur
{
    /// <summary>A stimulus or a bleed that may still be going on.</summary>
    public readonly struct Ongoing
    {
        readonly Character? _character;
        readonly long _serial;

        internal Ongoing(Character character, long serial) => (_character, _serial) = (character, serial);

        /// <summary>End it. This does nothing if it is over, or its character is gone.</summary>
        public void Cancel()
        {
            if (_character is { IsRemoved: false }) _character.Cancel(_serial);
        }
    }
}
