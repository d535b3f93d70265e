namespace Lodur
{
    // Feeding, wounds and treatment.
    public sealed unsafe partial class Character
    {
        /// <summary>Give it helpings of food. This is refused if too much is already waiting.</summary>
        public void Feed(double amount = 1) => Care(CareKind.Feed, amount);

        /// <summary>Charge its brain for tokens that a language model generated.</summary>
        public void Think(double tokens) => Care(CareKind.Think, tokens);

        /// <summary>Stop its breaths from bringing oxygen, until this is called with false.</summary>
        public void BlockAirway(bool blocked = true) => Care(CareKind.BlockAirway, blocked ? 1 : 0);

        /// <summary>Bleed at this rate while its pressure is normal, with no other harm.</summary>
        public Ongoing Bleed(Region region, double mlPerSecond) => Care(CareKind.Bleed, mlPerSecond, region);

        /// <summary>A wound from a blade: 0 a scratch .. 1 to the bone.</summary>
        public void Cut(Region region, double severity = 0.5, Vec3 direction = default, string? source = null) =>
            Care(CareKind.Cut, severity, region, direction: direction, source: source);

        /// <summary>A bullet wound: 0 a graze .. 1 right through. Any push is the engine's to apply.</summary>
        public void Shoot(Region region, double severity = 0.7, Vec3 direction = default, string? source = null) =>
            Care(CareKind.Shoot, severity, region, direction: direction, source: source);

        /// <summary>Take off a limb and leave a bleeding stump, unless it is already gone.</summary>
        public void Sever(Limb limb, string? source = null) => Care(CareKind.Sever, limb: limb, source: source);

        /// <summary>Stop all bleeding from a limb or its stump, or with false let it start again.</summary>
        public void Tourniquet(Limb limb, bool on = true) => Care(CareKind.Tourniquet, on ? 1 : 0, limb: limb);

        /// <summary>Give it blood at once, up to the full volume.</summary>
        public void Transfuse(double ml = 1000) => Care(CareKind.Transfuse, ml);

        /// <summary>Mask its pain. Doses add up to at most 1.</summary>
        public void Painkiller(double dose = 1) => Care(CareKind.Painkiller, dose);

        /// <summary>Add to its adrenaline, up to 1.</summary>
        public void AdrenalineShot(double dose = 1) => Care(CareKind.Adrenaline, dose);

        /// <summary>Make it whole, rested and awake. This alone revives the dead.</summary>
        public void Heal() => Care(CareKind.Heal);

        /// <summary>End its life now.</summary>
        public void Kill() => Care(CareKind.Kill);

        Ongoing Care(
            CareKind kind, double amount = 0, Region region = Region.None, Limb limb = default,
            Vec3 direction = default, string? source = null)
        {
            var care = new CareRecord
            {
                Kind = kind, Amount = amount, Region = region, Limb = limb, Direction = direction,
                Source = Crowd.NumberOf(source),
            };
            long serial = 0;
            Crowd.Check(Native.Care(Handle, Slot, &care, &serial));
            return new Ongoing(this, serial);
        }
    }
}
