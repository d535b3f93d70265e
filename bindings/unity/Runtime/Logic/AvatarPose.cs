using System;

namespace Lodur.Unity
{
    /// <summary>An avatar's bones in Unity's world, worked out from the mapper's local transforms.</summary>
    internal sealed class AvatarPose
    {
        static readonly Quat FileToLodur = new(0.5, 0.5, 0.5, 0.5);
        public readonly BoneTransform[] Local;
        readonly SkeletonMapper _mapper;
        readonly (Vec3 Position, Quat Rotation, double Metres)[] _world; // in Lodur's axes

        /// <summary>It starts in the pose in which the skin was bound.</summary>
        public AvatarPose(SkeletonMapper mapper)
        {
            var count = mapper.Bones.Length;
            (_mapper, Local, _world) = (mapper, new BoneTransform[count], new (Vec3, Quat, double)[count]);
            for (var bone = 0; bone < count; bone++) Local[bone] = mapper.Bones[bone].Rest;
            Update();
        }

        public Vec3 PositionOf(int bone) => Axes.ToUnity(_world[bone].Position);

        public Quat RotationOf(int bone) => Axes.ToUnity(_world[bone].Rotation);

        /// <summary>Turn a bone in the world, and move it if a position is given. Call this on parents first.</summary>
        public void Set(int bone, Quat rotation, Vec3? position)
        {
            var (local, (above, turned, metres)) = (Local[bone], ParentOf(bone));
            var size = Math.Cbrt(local.Scale.X * local.Scale.Y * local.Scale.Z);
            local.Rotation = Axes.Normalised(turned.Inverse * Axes.ToLodur(rotation) * Flip(local.Scale * size).Inverse);
            if (position is Vec3 at) local.Translation = turned.Inverse * (Axes.ToLodur(at) - above) * (1 / metres);
            Local[bone] = local;
            Update(bone);
        }

        /// <summary>Take in a change to <see cref="Local"/>.</summary>
        public void Update()
        {
            for (var bone = 0; bone < Local.Length; bone++) Update(bone);
        }

        public void Update(int bone)
        {
            var (local, (position, rotation, metres)) = (Local[bone], ParentOf(bone));
            var size = Math.Cbrt(local.Scale.X * local.Scale.Y * local.Scale.Z);
            _world[bone] = (
                position + rotation * (local.Translation * metres),
                rotation * local.Rotation * Flip(local.Scale * size),
                metres * size);
        }

        (Vec3 Position, Quat Rotation, double Metres) ParentOf(int bone) =>
            _mapper.Bones[bone].Parent is var parent and >= 0
                ? _world[parent]
                : (default, FileToLodur, _mapper.MetresPerUnit);

        /// <summary>A scale that is negative on two axes is half a turn about the third.</summary>
        static Quat Flip(Vec3 scale) =>
            scale.Y < 0 ? (scale.Z < 0 ? new Quat(0, 1, 0, 0) : new Quat(0, 0, 0, 1))
            : scale.Z < 0 ? new Quat(0, 0, 1, 0) : Quat.Identity;
    }
}
