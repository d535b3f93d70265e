namespace Lodur.Unity
{
    /// <summary>A muscle's drive, in Unity's units.</summary>
    internal static class Motor
    {
        /// <summary>Only the flesh's damping, which needs no strength.</summary>
        public static LinkDrive Slack(in RigJoint joint) => new()
        {
            LowerDegrees = Axes.Degrees(joint.RangeRad.Low),
            UpperDegrees = Axes.Degrees(joint.RangeRad.High),
            Damping = joint.Damping,
            ForceLimit = float.MaxValue,
        };

        /// <summary>Write each link's drive. Unity has one force limit for both ways.</summary>
        public static void Drive(IArticulation body, Skeleton skeleton, in Drives drives)
        {
            var (links, limits) = (skeleton.Plan.Links, Hosting.ForceLimits(drives, skeleton.Pose));
            for (var link = 1; link < links.Count; link++)
            {
                var (muscle, drive) = (links[link].Muscle, links[link].Slack);
                drive.TargetDegrees = Axes.Degrees(drives.TargetRad[muscle]);
                drive.Stiffness = drives.Stiffness[muscle];
                drive.Damping += drives.Damping[muscle];
                drive.ForceLimit = limits[muscle];
                body.Drive(link, drive);
            }
        }
    }
}
