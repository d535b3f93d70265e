using System;
using System.Collections.Generic;
using System.Linq;

namespace Lodur.Unity
{
    /// <summary>One ArticulationBody, in Unity's axes. At rest it is turned as its parent is.</summary>
    internal sealed class LinkPlan
    {
        public string Name = "";
        public int Parent; // -1 for the root
        public Region Region;
        public int Muscle; // -1 for the root
        public Vec3 PositionInParent;
        public Quat Anchor = Quat.Identity; // both in its own frame and in its parent's
        public double Mass;
        public Vec3 CentreOfMass, Inertia;
        public LinkDrive Slack;
        public SolidPlan? Solid; // only the last link of a segment has one
    }

    /// <summary>
    /// A rig, or a limb of one, as an articulation: one revolute link for each muscle, parents first.
    /// </summary>
    internal sealed class BodyPlan
    {
        public const int SolverIterations = 6, SolverVelocityIterations = 1;

        /// <summary>In m/s and rad/s. Unity's own caps are low enough to act as drag from nowhere.</summary>
        public const float FastestSpeed = (float)Shared.FastestPuppet;

        readonly Rig _rig;
        readonly List<LinkPlan> _links = new();
        readonly List<(int, int)> _joined = new();

        public BodyPlan(Rig rig, Region top = Region.Pelvis)
        {
            _rig = rig;
            Grow(top, -1);
        }

        public IReadOnlyList<LinkPlan> Links => _links;

        /// <summary>The links of each segment and its parent, which overlap. The hinges between them hide that they
        /// are joined, so the engine must be told not to collide them.</summary>
        public IReadOnlyList<(int Link, int Above)> Joined => _joined;

        /// <summary>With any friction, a body that falls on its own loose leg stays stuck on it.</summary>
        public float Friction => _links[0].Region == Region.Pelvis ? (float)Shared.Friction : 0;

        public int LinkOf(Region region) => _links.FindLastIndex(link => link.Region == region);

        void Grow(Region region, int above)
        {
            var limb = above < 0 ? Array.IndexOf(Shared.LimbTops, region) : -1;
            var segment = limb < 0 ? _rig.Segments[(int)region] : Hosting.CutSegment(_rig, (Limb)limb);
            var muscles = above < 0 ? new[] { -1 } : MusclesOf(region);
            var last = above;
            foreach (var muscle in muscles)
            {
                var isCarrier = muscle == muscles[^1];
                var share = Shared.LinkShares[muscles.Length - 1][Array.IndexOf(muscles, muscle)];
                var link = new LinkPlan
                {
                    Name = isCarrier ? region.ToString() : ((Muscle)muscle).ToString(),
                    Parent = last,
                    Region = region,
                    Muscle = muscle,
                    PositionInParent = last == above && above >= 0 ? Axes.ToUnity(segment.JointInParent) : default,
                    Mass = segment.MassKg * share,
                    CentreOfMass = isCarrier ? Axes.ToUnity(segment.CentreOfMass) : default,
                    Inertia = Axes.SizeToUnity(segment.Inertia) * share,
                    Solid = isCarrier ? new SolidPlan(segment) : null,
                };
                if (muscle >= 0) AddHinge(link, _rig.Joints[muscle]);
                last = _links.Count;
                _links.Add(link);
            }
            if (above >= 0) _joined.Add((last, above));
            for (var child = 0; child < Constants.RegionCount; child++)
                if (_rig.Segments[child].Parent == region) Grow((Region)child, last);
        }

        int[] MusclesOf(Region region) =>
            Enumerable.Range(0, Constants.MuscleCount).Where(muscle => _rig.Joints[muscle].Region == region).ToArray();

        static void AddHinge(LinkPlan link, in RigJoint joint)
        {
            var axis = Axes.TurningToUnity(joint.Axis);
            link.Anchor = Axes.Along(axis);
            link.Slack = Motor.Slack(joint);
            // Unity has no armature. Inertia about the hinge steadies a light part on a stiff muscle as well.
            link.Inertia += new Vec3(Math.Abs(axis.X), Math.Abs(axis.Y), Math.Abs(axis.Z)) * joint.Armature;
        }
    }
}
