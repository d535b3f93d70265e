namespace Lodur
{
    /// <summary>The one thing that a character wants.</summary>
    public readonly struct Objective
    {
        internal readonly ObjectiveRecord Record;

        Objective(ObjectiveKind kind, Region region, Vec3 point = default, bool crawling = false) =>
            Record = new ObjectiveRecord { Kind = kind, Region = region, Point = point, Crawling = crawling };

        public static Objective Nothing => new(ObjectiveKind.Nothing, Region.None);

        /// <summary>Keep a region where it is.</summary>
        public static Objective Hold(Region region) => new(ObjectiveKind.Hold, region);

        /// <summary>Put a hand at a point in the world.</summary>
        public static Objective Reach(Region hand, Vec3 point) => new(ObjectiveKind.Reach, hand, point);

        /// <summary>Get to a point in the world, on foot if it can and is not told to crawl.</summary>
        public static Objective GoTo(Vec3 point, bool crawling = false) =>
            new(ObjectiveKind.GoTo, Region.None, point, crawling);
    }
}
