namespace Lodur
{
    /// <summary>The one thing that a character wants.</summary>
    public readonly partial struct Objective
    {
        internal readonly ObjectiveRecord Record;
        internal readonly string? Name;

        Objective(
            ObjectiveKind kind, Region region, Vec3 point = default, bool crawling = false, double speed = 0,
            Vec3 velocity = default, double? facing = null, double crouch = 0, string? name = null)
        {
            Name = name;
            Record = new ObjectiveRecord
            {
                Kind = kind, Region = region, Point = point, Crawling = crawling, Speed = speed, Velocity = velocity,
                HasFacing = facing.HasValue, Facing = facing ?? 0, Crouch = crouch,
            };
        }

        public static Objective Nothing => new(ObjectiveKind.Nothing, Region.None);
    }
}
