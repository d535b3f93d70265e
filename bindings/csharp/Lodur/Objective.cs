namespace Lodur
{
    /// <summary>The one thing that a character wants.</summary>
    public readonly partial struct Objective
    {
        internal readonly ObjectiveRecord Record;

        Objective(ObjectiveKind kind, Region region, Vec3 point = default, bool crawling = false) =>
            Record = new ObjectiveRecord { Kind = kind, Region = region, Point = point, Crawling = crawling };

        public static Objective Nothing => new(ObjectiveKind.Nothing, Region.None);
    }
}
