using System;
using System.Collections.Generic;

namespace Lodur.Unity
{
    /// <summary>A crowd, its puppets, and the order of a frame.</summary>
    internal sealed class Stage : IDisposable
    {
        public readonly Crowd Crowd;
        public readonly List<Thing> Things = new();
        readonly List<Puppet> _puppets = new();
        readonly IPolicies? _policies;
        readonly Action<string> _warn;
        double _waitingSeconds; // stepped, and not yet ticked

        /// <param name="policies">With none, the puppets are ragdolls that take no step to balance.</param>
        public Stage(Crowd crowd, IPolicies? policies, Action<string> warn) =>
            (Crowd, _policies, _warn) = (crowd, policies, warn);

        /// <summary>Copies of a prefab share a name, and characters cannot.</summary>
        public string FreeName(string wanted)
        {
            var name = wanted;
            for (var copy = 2; Crowd.Contains(name); copy++) name = $"{wanted} {copy}";
            return name;
        }

        /// <summary>Give a character a body that stands on a spot in Unity's world.</summary>
        public Puppet Bind(IEngine engine, Character character, Rig rig, Vec3 spot, Vec3 forward)
        {
            var puppet = new Puppet(engine, character, rig, spot, forward);
            _puppets.Add(puppet);
            return puppet;
        }

        /// <summary>Call this before each step of the physics. True if the crowd has ticked.</summary>
        public bool Step(double stepSeconds)
        {
            RemoveUnbound();
            var dt = Hosting.TakeFrame(ref _waitingSeconds);
            _waitingSeconds += stepSeconds;
            if (dt > 0) Frame(dt);
            else MatchModes();
            return dt > 0;
        }

        /// <summary>A game's call on one character can take the body of another.</summary>
        public void MatchModes()
        {
            foreach (var puppet in _puppets) puppet.MatchMode();
        }

        public void RemoveUnbound()
        {
            for (var index = _puppets.Count - 1; index >= 0; index--)
            {
                var puppet = _puppets[index];
                if (puppet.Body is { IsGone: true } && !puppet.Character.IsRemoved) Crowd.Remove(puppet.Character);
                if (!puppet.Character.IsRemoved) continue;
                puppet.Dispose();
                _puppets.RemoveAt(index);
            }
        }

        public void Dispose()
        {
            Crowd.Dispose();
            RemoveUnbound();
            (_policies as IDisposable)?.Dispose();
        }

        void Frame(double dt)
        {
            foreach (var puppet in _puppets)
                if (!puppet.Sense())
                    _warn($"The physics of {puppet.Character} blew up. It was stopped where it last was.");
            foreach (var thing in Things)
            {
                thing.Watch(Crowd, dt);
                foreach (var puppet in _puppets) thing.Radiate(puppet);
            }
            Crowd.Tick(dt);
            if (_policies != null) Crowd.Track(_policies);
            foreach (var puppet in _puppets)
            {
                puppet.MatchMode();
                if (puppet.Body == null) continue;
                puppet.MatchLimbs();
                puppet.Drive(_policies == null ? puppet.Character.RagdollDrives : puppet.Character.Drives, dt);
            }
        }
    }
}
