namespace Lodur
{
    // The game's own animation, and passing to the physics and back.
    public sealed unsafe partial class Character
    {
        /// <summary>What moves it. An engine has a body for it only while this is Simulated.</summary>
        public BodyMode BodyMode
        {
            get
            {
                BodyMode mode;
                Crowd.Check(Native.BodyMode(Handle, Slot, &mode));
                return mode;
            }
        }

        /// <summary>To draw, or to start its body from. A simulated one's is the last that was reported.</summary>
        public BodyPose Pose
        {
            get
            {
                BodyPose pose;
                Crowd.Check(Native.PoseOf(Handle, Slot, &pose));
                return pose;
            }
        }

        /// <summary>Give it the game's pelvis and angles for this frame. From the first call it is kinematic. While it
        /// is simulated, this is the animation that it tries to follow.</summary>
        public void SetPose(in BodyPose pose)
        {
            fixed (BodyPose* pinned = &pose) Crowd.Check(Native.SetPose(Handle, Slot, pinned));
        }

        /// <summary>Have it simulated from now. Another character may have to give up its body.</summary>
        public void Simulate() => Crowd.Check(Native.Simulate(Handle, Slot));

        /// <summary>Have it give up its body, and fade back to the game's poses.</summary>
        public void Resume() => Crowd.Check(Native.Resume(Handle, Slot));
    }
}
