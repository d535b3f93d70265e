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
        public readonly Severing Severing;
        readonly IEngine _engine;
        readonly BodyState _state;
        Drives _drives;
        double _limpSeconds;
        bool _maySleep;

        public Puppet(IEngine engine, Character character, Rig rig, Vec3 spot, Vec3 forward)
        {
            var lost = character.State.LostLimbs;
            (_engine, Character, Skeleton) = (engine, character, new Skeleton(rig));
            Skeleton.Stand(spot, forward, character.Targets.Angles, lost);
            character.ReportPose(Skeleton.Pose);
            (_state, Severing) = (new BodyState(Skeleton.Plan), new Severing(engine, Skeleton, lost));
            MatchMode();
        }

        /// <summary>Null while the character is kinematic.</summary>
        public IArticulation? Body { get; private set; }

        /// <summary>Build the body or take it away, if the character has passed to the physics or from them.</summary>
        public void MatchMode()
        {
            if (Character.BodyMode == BodyMode.Simulated == (Body != null)) return;
            Skeleton.Pose = Character.Pose;
            if (Body != null)
            {
                Body.Dispose();
                Body = null;
                return;
            }
            Body = _engine.Build(Character.Name, Skeleton.Plan, Skeleton.WholeState(), this);
            Severing.HideLost(Body);
            Wake();
            Drive(Character.RagdollDrives, 0);
        }

        /// <summary>Bring the skeleton to a kinematic character's pose of now.</summary>
        public void FollowGame()
        {
            MatchMode();
            if (Body == null) Skeleton.Pose = Character.Pose;
        }

        /// <summary>
        /// Tell the character where it is. False if its physics blew up, and it was stopped where it last was.
        /// </summary>
        public bool Sense()
        {
            FollowGame();
            if (Body == null) return true;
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
            if (Body == null || lost == Severing.Lost) return;
            Severing.Match(Body, lost);
            Wake();
        }

        /// <summary>Write the drives for a frame of this length.</summary>
        public void Drive(in Drives drives, double dt)
        {
            if (Body == null) return;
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
            Body?.Dispose();
        }

        void Wake()
        {
            (_limpSeconds, _maySleep) = (0, false);
            Body!.Wake(sleepThreshold: 0);
        }
    }
}
