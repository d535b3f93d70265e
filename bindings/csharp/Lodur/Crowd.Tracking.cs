using System;

namespace Lodur
{
    public sealed unsafe partial class Crowd
    {
        /// <summary>
        /// After a tick, work out every character's <see cref="Character.Drives"/> from its reported pose.
        /// If a policy throws, the next frame can go on as usual.
        /// </summary>
        public void Track(IPolicies policies)
        {
            if (policies == null) throw new ArgumentNullException(nameof(policies));
            var batches = stackalloc BatchRecord[Constants.SkillCount];
            var isHeld = false;
            try
            {
                Handle.DangerousAddRef(ref isHeld); // the spans lie in the crowd's memory
                Check(Native.Observe(Handle, batches));
                foreach (var batch in new Span<BatchRecord>(batches, Constants.SkillCount))
                {
                    var observations = new ReadOnlySpan<float>(batch.Observations, batch.Rows * batch.ObservationCount);
                    var actions = new Span<float>(batch.Actions, batch.Rows * batch.ActionCount);
                    if (batch.Rows > 0) policies.Run(batch.Skill, batch.Rows, observations, actions);
                }
                Check(Native.Act(Handle));
            }
            finally
            {
                if (isHeld) _handle.DangerousRelease();
            }
        }
    }
}
