using System;

namespace Lodur.Unity
{
    /// <summary>
    /// One character's body: reading its joints, and writing their drives, which is all that moves it.
    /// </summary>
    internal sealed class Puppet : IDisposable
    {
        public readonly Character Character;
        public readonly Skeleton Skeleton;
        public readonly IArticulation Body;
        readonly Severing _severing;
        readonly BodyState _state;
        Drives _drives;
        double _limpSeconds;

        public Puppet(IEngine engine, Character character, Rig rig, Vec3 spot, Vec3 forward)
        {
            var lost = character.State.LostLimbs;
            (Character, Skeleton) = (character, new Skeleton(rig));
            Skeleton.Stand(spot, forward, character.Targets.Angles, lost);
            character.ReportPose(Skeleton.Pose);
            _state = Skeleton.StateOf(Skeleton.Plan);
            Body = engine.Build(character.Name, Skeleton.Plan, _state, this);
            _severing = new Severing(engine, Skeleton, Body, lost);
            Wake();
            Drive(character.RagdollDrives, 0);
        }

        public bool Has(Region region) => !Severing.IsLost(Skeleton.Rig, region, _severing.Lost);

        /// <summary>
        /// Tell the character where it is. False if its physics blew up, and it was stopped where it last was.
        /// </summary>
        public bool Sense()
        {
            Body.Read(_state);
            var isSound = Skeleton.Take(_state);
            if (!isSound)
            {
                Skeleton.Stop();
                Body.Write(Skeleton.StateOf(Skeleton.Plan));
            }
            ref var pose = ref Skeleton.Pose;
            var joints = Skeleton.Rig.Joints;
            for (var muscle = 0; muscle < joints.Length; muscle++)
                pose.Efforts[muscle] =
                    new Motor(_drives, muscle).Effort(joints[muscle], pose.Angles[muscle], pose.Speeds[muscle]);
            Character.ReportPose(pose);
            return isSound;
        }

        public void MatchLimbs()
        {
            var lost = Character.State.LostLimbs;
            if (lost == _severing.Lost) return;
            _severing.Match(lost);
            Wake();
        }

        /// <summary>Write the drives for a frame of this length.</summary>
        public void Drive(in Drives drives, double dt)
        {
            _drives = drives;
            var mayBeAsleep = _limpSeconds >= Shared.CollapseS;
            if (IsLimp())
            {
                if (mayBeAsleep) return; // nothing has changed, and a write would wake it
                if ((_limpSeconds += dt) >= Shared.CollapseS) Body.Wake(Shared.SleepEnergy);
            }
            else if (_limpSeconds > 0) Wake();

            ref var pose = ref Skeleton.Pose;
            var links = Skeleton.Plan.Links;
            for (var link = 1; link < links.Count; link++)
            {
                var muscle = links[link].Muscle;
                var joint = Skeleton.Rig.Joints[muscle];
                Body.Drive(link, new Motor(drives, muscle).DriveOf(joint, pose.Angles[muscle], pose.Speeds[muscle]));
            }
        }

        public void Dispose()
        {
            _severing.Dispose();
            Body.Dispose();
        }

        bool IsLimp()
        {
            for (var muscle = 0; muscle < Constants.MuscleCount; muscle++)
                if (!new Motor(_drives, muscle).IsLimp) return false;
            return true;
        }

        void Wake()
        {
            _limpSeconds = 0;
            Body.Wake(sleepThreshold: 0);
        }
    }
}
