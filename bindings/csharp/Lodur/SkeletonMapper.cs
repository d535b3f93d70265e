using System;
using System.Runtime.InteropServices;

namespace Lodur
{
    /// <summary>Maps the rig's poses to a skinned character's bones, and back. Use it from one thread at a time.
    /// </summary>
    public sealed unsafe class SkeletonMapper
    {
        readonly long[] _memory; // of longs, for their alignment
        readonly AvatarInfoRecord _info;
        readonly AvatarBone[] _bones;
        readonly string[] _names;

        SkeletonMapper(ReadOnlySpan<byte> file)
        {
            _memory = new long[file.Length / sizeof(long) + 1];
            file.CopyTo(MemoryMarshal.AsBytes(_memory.AsSpan()));
            fixed (long* avatar = _memory)
            {
                AvatarInfoRecord info;
                var status = Native.OpenAvatar(avatar, (UIntPtr)file.Length, &info);
                LodurException.Check(status, "This avatar cannot be used");
                (_info, _bones, _names) = (info, new AvatarBone[info.BoneCount], new string[info.BoneCount]);
                for (var index = 0; index < info.BoneCount; index++)
                {
                    fixed (AvatarBone* bone = &_bones[index]) Native.AvatarBone(avatar, index, bone);
                    _names[index] = LodurException.Text(Native.BoneName(avatar, index))!;
                }
            }
        }

        /// <summary>The character's own, in metres.</summary>
        public double Height => _info.Height;

        /// <summary>The scale at which to place the model, at the world's origin.</summary>
        public double MetresPerUnit => _info.MetresPerUnit;

        /// <summary>Parents come first.</summary>
        public ReadOnlySpan<AvatarBone> Bones => _bones;

        /// <summary>Of each bone's node in the character's file.</summary>
        public ReadOnlySpan<string> Names => _names;

        /// <summary>From the contents of an exported .avatar file.</summary>
        public static SkeletonMapper Load(ReadOnlySpan<byte> file) => new(file);

        /// <summary>Write a transform for each bone, from the pose's pelvis and angles. The character is scaled to the
        /// rig.</summary>
        public void Map(Rig rig, in BodyPose pose, Span<BoneTransform> transforms, Limbs without = Limbs.None)
        {
            CheckLength(transforms);
            fixed (long* avatar = _memory)
            fixed (RigRecord* record = &rig.Record)
            fixed (BodyPose* posed = &pose)
            fixed (BoneTransform* first = transforms)
                LodurException.Check(
                    Native.MapPose(avatar, record, posed, (int)without, first), "This pose cannot be mapped");
        }

        /// <summary>The same, for a copy of the model that shows only a loose limb. It reads the position and the
        /// rotation of the limb's top region, and the angles of the other two.</summary>
        public void MapLimb(Rig rig, in BodyPose pose, Span<BoneTransform> transforms, Limb limb)
        {
            CheckLength(transforms);
            fixed (long* avatar = _memory)
            fixed (RigRecord* record = &rig.Record)
            fixed (BodyPose* posed = &pose)
            fixed (BoneTransform* first = transforms)
                LodurException.Check(Native.MapLimb(avatar, record, posed, limb, first), "This limb cannot be mapped");
        }

        /// <summary>Undo <see cref="Map"/>: write the pelvis and the angles, such as for the game's own animation.
        /// </summary>
        public void Unmap(ReadOnlySpan<BoneTransform> transforms, ref BodyPose pose)
        {
            CheckLength(transforms);
            fixed (long* avatar = _memory)
            fixed (BoneTransform* first = transforms)
            fixed (BodyPose* posed = &pose)
                LodurException.Check(Native.UnmapPose(avatar, first, posed), "These transforms give no pose");
        }

        void CheckLength(ReadOnlySpan<BoneTransform> transforms)
        {
            if (transforms.Length != _bones.Length)
                throw new ArgumentException($"This avatar takes {_bones.Length} transforms, not {transforms.Length}.");
        }
    }
}
