using System;

// All that the logic asks of Unity. Everything that crosses here is in Unity's axes and units.
namespace Lodur.Unity
{
    internal interface IEngine
    {
        /// <summary>
        /// Make the links, and put them in this state. A loose limb has no puppet to tell of its contacts.
        /// </summary>
        IArticulation Build(string name, BodyPlan plan, BodyState state, Puppet? puppet);
    }

    internal interface IArticulation : IDisposable
    {
        /// <summary>Whether the game has destroyed it.</summary>
        bool IsGone { get; }

        void Read(BodyState state);

        void Write(BodyState state);

        /// <summary>Of a link's centre of mass, in the world.</summary>
        (Vec3 Velocity, Vec3 AngularVelocity) MotionOf(int link);

        void Drive(int link, in LinkDrive drive);

        /// <summary>
        /// Give a link this share of its planned mass and inertia, and switch its collider on or off.
        /// </summary>
        void Weigh(int link, double share, bool isSolid);

        /// <summary>Wake it, and let it sleep again only under this energy, in J/kg.</summary>
        void Wake(double sleepThreshold);
    }

    /// <summary>A collider of the game's.</summary>
    internal interface IShape
    {
        /// <summary>The box that holds it, along the world's axes.</summary>
        (Vec3 Centre, Vec3 HalfSize) Bounds { get; }

        bool IsSolid { get; }

        /// <summary>The shape's nearest point, which from inside it is the point given.</summary>
        Vec3 Nearest(Vec3 point);
    }

    /// <summary>A skinned humanoid. Disposing of it destroys it.</summary>
    internal interface IModel : IDisposable
    {
        /// <summary>Whether the game has destroyed it.</summary>
        bool IsGone { get; }

        /// <summary>The object that holds it all. At first it is between the soles, and faces the model's way.
        /// </summary>
        IBone Root { get; }

        /// <summary>The Humanoid bone at which a region starts. Only the chest's may be missing.</summary>
        IBone? BoneOf(Region region);

        /// <summary>Null unless exactly one bone has that name.</summary>
        IBone? BoneNamed(string name);
    }

    /// <summary>One transform, in the world. A model gives the same object for it every time.</summary>
    internal interface IBone
    {
        Vec3 Position { get; set; }

        Quat Rotation { get; set; }

        /// <summary>Set its local scale to this multiple of what that was at first.</summary>
        void Scale(double factor);
    }

    internal sealed class BodyState
    {
        /// <summary>By link, in radians and radians a second. The root's are unused.</summary>
        public readonly double[] Angles, Speeds;

        /// <summary>The root's, in the world. The velocity is that of its centre of mass.</summary>
        public Vec3 Position, Velocity, AngularVelocity;

        public Quat Rotation;

        public BodyState(BodyPlan plan) =>
            (Angles, Speeds) = (new double[plan.Links.Count], new double[plan.Links.Count]);
    }

    /// <summary>An ArticulationDrive's angles are in degrees, and yet its gains are per radian.</summary>
    internal struct LinkDrive
    {
        public double LowerDegrees, UpperDegrees, TargetDegrees, Stiffness, Damping, ForceLimit;
    }
}
