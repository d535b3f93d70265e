using System;
using System.Collections.Generic;

namespace Lodur.Unity
{
    /// <summary>
    /// An articulation cannot lose a link. So a lost limb stays as a ghost, and a loose copy takes its place.
    /// </summary>
    internal sealed class Severing : IDisposable
    {
        // Of its mass: too light to matter, and heavy enough for Unity, which takes no mass under 1e-7 kg.
        const double GhostShare = 1e-3;
        readonly IEngine _engine;
        readonly Skeleton _skeleton;
        readonly Dictionary<Region, (IArticulation Body, BodyPlan Plan, BodyState State)> _loose = new();

        public Severing(IEngine engine, Skeleton skeleton, Limbs lostLongAgo) =>
            (_engine, _skeleton, Lost) = (engine, skeleton, lostLongAgo);

        public Limbs Lost { get; private set; }

        static bool IsLost(Rig rig, Region region, Limbs lost)
        {
            for (; lost != Limbs.None && region != Region.None; region = rig.Segments[(int)region].Parent)
                for (var limb = 0; limb < Shared.LimbTops.Length; limb++)
                    if (Shared.LimbTops[limb] == region) return Has(lost, limb);
            return false;
        }

        /// <summary>For a body that has just been built.</summary>
        public void HideLost(IArticulation body) => SetGhosts(body, Limbs.None, Lost);

        /// <summary>Cut off what has been lost, and put back what has been healed.</summary>
        public void Match(IArticulation body, Limbs lost)
        {
            for (var limb = 0; limb < Shared.LimbTops.Length; limb++)
            {
                if (Has(lost & ~Lost, limb)) Cut(body, Shared.LimbTops[limb]);
                else if (!Has(lost, limb) && _loose.Remove(Shared.LimbTops[limb], out var loose)) loose.Body.Dispose();
            }
            SetGhosts(body, Lost, lost);
            Lost = lost;
        }

        /// <summary>Write a loose limb's top region and angles into a pose. False if it is not there, or has blown up.
        /// </summary>
        public bool ReadLoose(Region top, ref BodyPose pose)
        {
            if (!_loose.TryGetValue(top, out var loose) || loose.Body.IsGone) return false;
            var (state, links) = (loose.State, loose.Plan.Links);
            loose.Body.Read(state);
            (pose.Positions[top], pose.Rotations[top]) = (Axes.ToLodur(state.Position), Axes.ToLodur(state.Rotation));
            var isSound = Axes.IsInReach(state.Position) && Axes.IsInReach(state.Rotation.Xyz);
            for (var link = 1; link < links.Count; link++)
            {
                pose.Angles[links[link].Muscle] = state.Angles[link];
                isSound &= Axes.IsInReach(new Vec3(state.Angles[link], 0, 0));
            }
            return isSound;
        }

        public void Dispose()
        {
            foreach (var loose in _loose.Values) loose.Body.Dispose();
            _loose.Clear();
        }

        static bool Has(Limbs limbs, int limb) => ((int)limbs & 1 << limb) != 0;

        void Cut(IArticulation body, Region top)
        {
            var plan = new BodyPlan(_skeleton.Rig, top);
            var state = _skeleton.StateOf(plan);
            (state.Velocity, state.AngularVelocity) = body.MotionOf(_skeleton.Plan.LinkOf(top));
            _loose[top] = (_engine.Build(Shared.LooseLimb, plan, state, null), plan, state);
        }

        void SetGhosts(IArticulation body, Limbs before, Limbs lost)
        {
            var (rig, links) = (_skeleton.Rig, _skeleton.Plan.Links);
            for (var link = 0; link < links.Count; link++)
            {
                var isGhost = IsLost(rig, links[link].Region, lost);
                if (isGhost != IsLost(rig, links[link].Region, before))
                    body.Weigh(link, isGhost ? GhostShare : 1, !isGhost);
            }
        }
    }
}
