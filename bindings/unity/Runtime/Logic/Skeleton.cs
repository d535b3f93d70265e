using System;
using System.Linq;

namespace Lodur.Unity
{
    /// <summary>A whole body's pose, and the way between it and an articulation's state.</summary>
    internal sealed class Skeleton
    {
        public readonly Rig Rig;
        public readonly BodyPlan Plan;

        /// <summary>In Lodur's axes.</summary>
        public BodyPose Pose;

        readonly SolidPlan[] _solids;

        public Skeleton(Rig rig)
        {
            (Rig, Plan) = (rig, new BodyPlan(rig));
            var carriers = Plan.Links.Where(link => link.Solid != null);
            _solids = carriers.OrderBy(link => link.Region).Select(link => link.Solid!).ToArray();
        }

        /// <summary>
        /// Stand still with these angles, with the lowest point at the height of a spot in Unity's world.
        /// </summary>
        public void Stand(Vec3 spot, Vec3 forward, in MuscleNumbers angles, Limbs without)
        {
            var ahead = Axes.ToLodur(forward);
            var half = Math.Atan2(ahead.Y, ahead.X) / 2;
            Pose = new BodyPose { Angles = angles };
            Pose.Rotations[Region.Pelvis] = new Quat(Math.Cos(half), 0, 0, Math.Sin(half));
            Rig.PoseRegions(ref Pose);
            var depth = double.NegativeInfinity;
            for (var region = (Region)0; (int)region < Constants.RegionCount; region++)
                if (!Severing.IsLost(Rig, region, without))
                    depth = Math.Max(depth, _solids[(int)region].DepthWhen(RotationOf(region)) - PositionOf(region).Y);
            Pose.Positions[Region.Pelvis] = Axes.ToLodur(spot + new Vec3(0, depth, 0));
            Rig.PoseRegions(ref Pose);
        }

        /// <summary>False, with nothing changed, if the physics has blown up.</summary>
        public bool Take(BodyState state)
        {
            if (!IsSound(state)) return false;
            var rotation = Axes.Normalised(Axes.ToLodur(state.Rotation));
            var spin = rotation.Inverse * Axes.TurningToLodur(state.Spin);
            var centre = Rig.Segments[(int)Region.Pelvis].CentreOfMass;
            (Pose.Positions[Region.Pelvis], Pose.Rotations[Region.Pelvis]) = (Axes.ToLodur(state.Position), rotation);
            (Pose.Velocity, Pose.Spin) = (Axes.ToLodur(state.Velocity) - rotation * Vec3.Cross(spin, centre), spin);
            for (var link = 1; link < Plan.Links.Count; link++)
            {
                var muscle = Plan.Links[link].Muscle;
                (Pose.Angles[muscle], Pose.Speeds[muscle]) = (state.Angles[link], state.Speeds[link]);
            }
            Rig.PoseRegions(ref Pose);
            return true;
        }

        /// <summary>Lose all speed.</summary>
        public void Stop() => (Pose.Velocity, Pose.Spin, Pose.Speeds) = (default, default, default);

        /// <summary>This pose for the whole plan or for a limb's, with the root at rest.</summary>
        public BodyState StateOf(BodyPlan plan)
        {
            var top = plan.Links[0].Region;
            var state = new BodyState(plan) { Position = PositionOf(top), Rotation = RotationOf(top) };
            for (var link = 1; link < plan.Links.Count; link++)
            {
                var muscle = plan.Links[link].Muscle;
                (state.Angles[link], state.Speeds[link]) = (Pose.Angles[muscle], Pose.Speeds[muscle]);
            }
            return state;
        }

        /// <summary>A region's capsule, or the one inside its box, in Unity's world.</summary>
        public (Vec3 Centre, Vec3 HalfSpine, double Radius) RodOf(Region region)
        {
            var (solid, rotation) = (_solids[(int)region], RotationOf(region));
            return (PositionOf(region) + rotation * solid.Centre, rotation * solid.HalfSpine, solid.Radius);
        }

        Vec3 PositionOf(Region region) => Axes.ToUnity(Pose.Positions[region]);

        Quat RotationOf(Region region) => Axes.ToUnity(Pose.Rotations[region]);

        // Each comparison is false for NaN.
        static bool IsSound(BodyState state)
        {
            const double fastest = BodyPlan.FastestSpeed;
            var isSound =
                Axes.IsInReach(state.Position) && state.Velocity.Length < fastest && state.Spin.Length < fastest;
            for (var link = 1; link < state.Angles.Length; link++)
                isSound &= Math.Abs(state.Angles[link]) < fastest && Math.Abs(state.Speeds[link]) < fastest;
            return isSound && double.IsFinite(Axes.Normalised(state.Rotation).W);
        }
    }
}
