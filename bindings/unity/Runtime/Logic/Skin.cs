using System;
using System.Collections.Generic;

namespace Lodur.Unity
{
    /// <summary>
    /// Poses a model as the skeleton mapper poses an avatar. Each importer gives bones its own axes and units, so a
    /// bone is turned in the world, by as much as the avatar's has turned from rest.
    /// </summary>
    internal sealed class Skin
    {
        const double HiddenScale = 1e-3; // not zero, which cannot be inverted
        public readonly IModel Model;
        readonly SkeletonMapper _mapper;
        readonly Rig _rig;
        readonly bool _isOwnAvatar;
        readonly AvatarPose _pose, _animated;
        readonly int[] _indexOf = new int[Constants.RegionCount];
        readonly IBone?[] _bones; // the model's, for each of the avatar's
        readonly Quat[] _offsets;
        readonly double _size, _hipsHeight;
        readonly Vec3 _hipsFromThighs; // in the axes of the avatar's pelvis

        /// <param name="isOwnAvatar">Whether the avatar was exported from this model. If not, it is the rig itself.
        /// </param>
        public Skin(IModel model, SkeletonMapper mapper, bool isOwnAvatar, Rig rig)
        {
            (Model, _mapper, _isOwnAvatar, _rig, _pose) = (model, mapper, isOwnAvatar, rig, new AvatarPose(mapper));
            (_bones, _offsets) = (new IBone?[mapper.Bones.Length], new Quat[mapper.Bones.Length]);
            PairBones();

            var standing = new BodyPose();
            standing.Positions[Region.Pelvis] = rig.Segments[(int)Region.Pelvis].JointInParent;
            standing.Rotations[Region.Pelvis] = Quat.Identity;
            mapper.Map(rig, standing, _pose.Local);
            _pose.Update();
            _animated = new AvatarPose(mapper);
            _pose.Local.CopyTo(_animated.Local, 0);
            var (rest, pelvis) = (new AvatarPose(mapper), _indexOf[(int)Region.Pelvis]);
            // A file may face any way, or have z up.
            var toModel = model.Root.Rotation * _pose.RotationOf(pelvis) * rest.RotationOf(pelvis).Inverse;
            FindOffsets(rest, toModel);

            var thighs = (this[Region.ThighL].Position + this[Region.ThighR].Position) * 0.5;
            var modelHipsHeight = (model.Root.Rotation.Inverse * (thighs - model.Root.Position)).Y;
            _hipsHeight = _pose.PositionOf(pelvis).Y;
            _size = isOwnAvatar
                ? Along(_pose, Region.ShinL).Length / Along(Region.ShinL).Length
                : _hipsHeight / modelHipsHeight;
            if (!(_size > 0 && double.IsFinite(_size)))
                throw new InvalidOperationException("The model must stand upright, with its feet at its origin.");
            _hipsFromThighs = (toModel * rest.RotationOf(pelvis)).Inverse * (this[Region.Pelvis].Position - thighs);
        }

        /// <summary>False if the game moves the model's object.</summary>
        public bool MovesRoot { get; set; } = true;

        IBone this[Region region] => _bones[_indexOf[(int)region]]!;

        /// <summary>The pelvis and the angles of the pose in which the game's animation has left the model.</summary>
        public void Read(ref BodyPose pose)
        {
            var pelvis = _indexOf[(int)Region.Pelvis];
            for (var index = 0; index < _bones.Length; index++)
            {
                if (!(_bones[index] is IBone bone))
                {
                    _animated.Update(index);
                    continue;
                }
                var rotation = bone.Rotation * _offsets[index].Inverse;
                var hips = bone.Position - (_isOwnAvatar ? default : rotation * _hipsFromThighs * _size);
                // Some files hang the feet from the root.
                var isPlaced = index == pelvis || (_isOwnAvatar && _mapper.Bones[index].Region >= Region.ThighL);
                _animated.Set(index, rotation, isPlaced ? hips : (Vec3?)null);
            }
            _mapper.Unmap(_animated.Local, ref pose);
        }

        public void Show(in BodyPose pose, Limbs lost)
        {
            _mapper.Map(_rig, pose, _pose.Local, lost);
            for (var limb = 0; limb < Shared.LimbTops.Length; limb++)
                this[Shared.LimbTops[limb]].Scale(((int)lost & 1 << limb) != 0 ? HiddenScale : 1);
            Write(_size);
        }

        /// <summary>All but the limb shrinks into the limb's joint.</summary>
        public void ShowLimb(in BodyPose pose, Limb limb)
        {
            _mapper.MapLimb(_rig, pose, _pose.Local, limb);
            this[Shared.LimbTops[(int)limb]].Scale(1 / HiddenScale);
            Write(_size * HiddenScale);
        }

        void Write(double size)
        {
            _pose.Update();
            var pelvis = _indexOf[(int)Region.Pelvis];
            var hips = _pose.PositionOf(pelvis);
            if (MovesRoot) // or a renderer's bounds might stay behind
                Model.Root.Position = hips - new Vec3(0, _hipsHeight, 0);
            this[Region.Pelvis].Scale(size);
            for (var index = 0; index < _bones.Length; index++)
            {
                if (!(_bones[index] is IBone bone)) continue;
                bone.Rotation = _pose.RotationOf(index) * _offsets[index];
                if (_isOwnAvatar) bone.Position = _pose.PositionOf(index);
                else if (index == pelvis) bone.Position = hips + _pose.RotationOf(pelvis) * _hipsFromThighs * size;
            }
        }

        /// <summary>The back's and the other bones go by name where they can, since Humanoid has no word for some.
        /// </summary>
        void PairBones()
        {
            var taken = new HashSet<IBone>();
            void Pair(int index, IBone? bone) => _bones[index] ??= bone != null && taken.Add(bone) ? bone : null;

            Array.Fill(_indexOf, -1);
            for (var index = 0; index < _bones.Length; index++)
            {
                var region = _mapper.Bones[index].Region;
                if (region != Region.None) _indexOf[(int)region] = index;
                if (region is Region.None or Region.Chest or Region.Abdomen) continue;
                Pair(index, Model.BoneOf(region));
                if (_bones[index] == null) throw new InvalidOperationException($"The model has no bone for {region}.");
            }
            for (var index = 0; _isOwnAvatar && index < _bones.Length; index++)
                if (_mapper.Bones[index].IsDriven && _bones[index] == null)
                    Pair(index, Model.BoneNamed(_mapper.Names[index]));
            var (chest, abdomen) = (_indexOf[(int)Region.Chest], _indexOf[(int)Region.Abdomen]);
            if (_bones[chest] != null) return;
            Pair(chest, Model.BoneOf(Region.Chest) ?? Model.BoneOf(Region.Abdomen));
            if (abdomen >= 0) Pair(abdomen, Model.BoneOf(Region.Abdomen));
        }

        /// <summary>The model may be in a T pose, and the avatar in an A pose. Its limbs are swung to match first.
        /// </summary>
        void FindOffsets(AvatarPose rest, Quat toModel)
        {
            var swings = new Quat[_bones.Length];
            for (var index = 0; index < _bones.Length; index++)
            {
                var (parent, region) = (_mapper.Bones[index].Parent, _mapper.Bones[index].Region);
                var swing = parent < 0 || region is Region.FootL or Region.FootR ? Quat.Identity : swings[parent];
                if (Array.Exists(Shared.LimbTops, top => region == top || region == top + 1))
                    swing = Axes.Arc(swing * Along(region), toModel * Along(rest, region)) * swing;
                swings[index] = swing;
                if (_bones[index] is IBone bone)
                    _offsets[index] = (toModel * rest.RotationOf(index)).Inverse * swing * bone.Rotation;
            }
        }

        // From the joint of one of a limb's long bones to the next.
        Vec3 Along(Region region) => this[region + 1].Position - this[region].Position;

        Vec3 Along(AvatarPose pose, Region region) =>
            pose.PositionOf(_indexOf[(int)region + 1]) - pose.PositionOf(_indexOf[(int)region]);
    }
}
