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
        public readonly Severing Severing;
        readonly BodyState _state;
        Drives _drives;
        double _limpSeconds;
        bool _maySleep;

        public Puppet(IEngine engine, Character character, Rig rig, Vec3 spot, Vec3 forward)
        {
            var lost = character.State.LostLimbs;
            (Character, Skeleton) = (character, new Skeleton(rig));
            Skeleton.Stand(spot, forward, character.Targets.Angles, lost);
            character.ReportPose(Skeleton.Pose);
            _state = Skeleton.StateOf(Skeleton.Plan);
            Body = engine.Build(character.Name, Skeleton.Plan, _state, this);
            Severing = new Severing(engine, Skeleton, Body, lost);
            Wake();
            Drive(character.RagdollDrives, 0);
        }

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
            Hosting.FindEfforts(Skeleton.Rig, _drives, ref Skeleton.Pose);
            Character.ReportPose(Skeleton.Pose);
            return isSound;
        }

        public void MatchLimbs()
        {
            var lost = Character.State.LostLimbs;
            if (lost == Severing.Lost) return;
            Severing.Match(lost);
            Wake();
        }

        /// <summary>Write the drives for a frame of this length.</summary>
        public void Drive(in Drives drives, double dt)
        {
            _drives = drives;
            var maySleep = Hosting.UpdateSleep(drives, dt, ref _limpSeconds);
            if (maySleep && _maySleep) return; // nothing has changed, and a write would wake it
            if (maySleep != _maySleep) Body.Wake(maySleep ? Shared.SleepEnergy : 0);
            _maySleep = maySleep;
            Motor.Drive(Body, Skeleton, drives);
        }

        public void Dispose()
        {
            Severing.Dispose();
            Body.Dispose();
        }

        void Wake()
        {
            (_limpSeconds, _maySleep) = (0, false);
            Body.Wake(sleepThreshold: 0);
        }
    }
}
