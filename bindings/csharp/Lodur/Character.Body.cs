namespace Lodur
{
    // What an engine tells a character, and what it gets back for the joint motors.
    public sealed unsafe partial class Character
    {
        /// <summary>The core's angle and strength for each muscle.</summary>
        public Targets Targets
        {
            get
            {
                Targets targets;
                Crowd.Check(Native.Targets(Handle, Slot, &targets));
                return targets;
            }
        }

        /// <summary>The tracker's drives, as of the last <see cref="Crowd.Track"/>.</summary>
        public Drives Drives
        {
            get
            {
                Drives drives;
                Crowd.Check(Native.Drives(Handle, Slot, &drives));
                return drives;
            }
        }

        /// <summary>Drives that need no policy, and take no step to balance.</summary>
        public Drives RagdollDrives
        {
            get
            {
                Drives drives;
                Crowd.Check(Native.RagdollDrives(Handle, Slot, &drives));
                return drives;
            }
        }

        /// <summary>Say where its body is. This stands until the next report.</summary>
        public void ReportPose(in BodyPose pose)
        {
            fixed (BodyPose* pinned = &pose) Crowd.Check(Native.ReportPose(Handle, Slot, pinned));
        }

        /// <summary>Say what touched it, the ground too, for the next tick. The impulse is on the body, in N s in the
        /// world. The speed is the other thing's.</summary>
        public void ReportContact(Region region, Vec3 impulse, double speed = 0, string? source = null)
        {
            var contact = new ContactRecord
            {
                Region = region, Impulse = impulse, Speed = speed, Source = Crowd.NumberOf(source),
            };
            Crowd.Check(Native.ReportContact(Handle, Slot, &contact));
        }

        /// <summary>
        /// Say what heats it, for the next tick. The numbers are those of <see cref="Stimulus.Heat"/>.
        /// </summary>
        public void ReportHeat(
            Region region, double celsius, double view = 1, Vec3 direction = default, string? source = null)
        {
            var heat = new HeatRecord
            {
                Region = region, Celsius = celsius, View = view, Direction = direction, Source = Crowd.NumberOf(source),
            };
            Crowd.Check(Native.ReportHeat(Handle, Slot, &heat));
        }
    }
}
