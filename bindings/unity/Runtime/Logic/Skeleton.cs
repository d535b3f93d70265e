using System;

namespace Lodur.Unity
{
    /// <summary>A whole body's pose, and the way between it and an articulation's state.</summary>
    internal sealed class Skeleton
    {
        public readonly Rig Rig;
        public readonly BodyPlan Plan;

        /// <summary>In Lodur's axes.</summary>
        public BodyPose Pose;

        public Skeleton(Rig rig) => (Rig, Plan) = (rig, new BodyPlan(rig));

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
            var lowest = Hosting.LowestPoint(Rig, Pose, without);
            Pose.Positions[Region.Pelvis] = Axes.ToLodur(spot) - new Vec3(0, 0, lowest);
            Rig.PoseRegions(ref Pose);
        }

        /// <summary>False, with nothing changed, if the physics has blown up.</summary>
        public bool Take(BodyState state)
        {
            var pose = Pose;
            var rotation = Axes.Normalised(Axes.ToLodur(state.Rotation));
            var angular = rotation.Inverse * Axes.TurningToLodur(state.AngularVelocity);
            var centre = Rig.Segments[(int)Region.Pelvis].CentreOfMass;
            (pose.Positions[Region.Pelvis], pose.Rotations[Region.Pelvis]) = (Axes.ToLodur(state.Position), rotation);
            pose.Velocity = Axes.ToLodur(state.Velocity) - rotation * Vec3.Cross(angular, centre);
            pose.Spin = angular;
            for (var link = 1; link < Plan.Links.Count; link++)
            {
                var muscle = Plan.Links[link].Muscle;
                (pose.Angles[muscle], pose.Speeds[muscle]) = (state.Angles[link], state.Speeds[link]);
            }
            if (!Hosting.IsSound(pose) || !Axes.IsInReach(state.Position)) return false;
            Pose = pose;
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

        /// <summary>This pose for the whole plan, with all its speeds.</summary>
        public BodyState WholeState()
        {
            var (state, rotation) = (StateOf(Plan), Pose.Rotations[Region.Pelvis]);
            var centre = Rig.Segments[(int)Region.Pelvis].CentreOfMass;
            state.Velocity = Axes.ToUnity(Pose.Velocity + rotation * Vec3.Cross(Pose.Spin, centre));
            state.AngularVelocity = Axes.TurningToUnity(rotation * Pose.Spin);
            return state;
        }

        Vec3 PositionOf(Region region) => Axes.ToUnity(Pose.Positions[region]);

        Quat RotationOf(Region region) => Axes.ToUnity(Pose.Rotations[region]);
    }
}
