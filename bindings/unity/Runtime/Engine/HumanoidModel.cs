using System;
using System.Collections.Generic;
using UnityEngine;
using static UnityEngine.HumanBodyBones;

namespace Lodur.Unity
{
    /// <summary>The transforms of a Humanoid Animator.</summary>
    internal sealed class HumanoidModel : IModel
    {
        // In the order of Region.
        static readonly HumanBodyBones[] RegionBones =
        {
            Head, Chest, Spine, Hips,
            LeftUpperArm, LeftLowerArm, LeftHand, RightUpperArm, RightLowerArm, RightHand,
            LeftUpperLeg, LeftLowerLeg, LeftFoot, RightUpperLeg, RightLowerLeg, RightFoot,
        };

        readonly Animator _animator;
        readonly Dictionary<Transform, IBone> _bones = new();
        readonly Dictionary<string, IBone> _named = new();

        public HumanoidModel(Animator animator)
        {
            if (!animator.isHuman)
                throw new InvalidOperationException($"Set the Animation Type of {animator.name} to Humanoid.");
            if (!animator.hasTransformHierarchy)
                throw new InvalidOperationException($"Import {animator.name} without Optimize Game Objects.");
            _animator = animator;
            foreach (var each in animator.GetComponentsInChildren<Transform>(includeInactive: true))
            {
                var bone = _bones[each] = new Bone(each);
                if (!_named.TryAdd(each.name, bone)) _named[each.name] = null;
            }
            Root = _bones[animator.transform];
        }

        public bool IsGone => !_animator;

        public IBone Root { get; }

        public IBone BoneOf(Region region)
        {
            var bone = _animator.GetBoneTransform(RegionBones[(int)region]);
            return bone ? _bones[bone] : null;
        }

        public IBone BoneNamed(string name) => _named.TryGetValue(name, out var bone) ? bone : null;

        public void Dispose()
        {
            if (!IsGone) UnityEngine.Object.Destroy(_animator.gameObject);
        }

        sealed class Bone : IBone
        {
            readonly Transform _transform;
            readonly Vec3 _scale;

            public Bone(Transform transform) => (_transform, _scale) = (transform, transform.localScale.Wide());

            public Vec3 Position { get => _transform.position.Wide(); set => _transform.position = value.Narrow(); }

            public Quat Rotation { get => _transform.rotation.Wide(); set => _transform.rotation = value.Narrow(); }

            public void Scale(double factor) => _transform.localScale = (_scale * factor).Narrow();
        }
    }
}
