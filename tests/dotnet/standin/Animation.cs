// The stand-in's Animator. It plays nothing.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum HumanBodyBones
    {
        Hips, LeftUpperLeg, RightUpperLeg, LeftLowerLeg, RightLowerLeg, LeftFoot, RightFoot, Spine, Chest, Neck, Head,
        LeftShoulder, RightShoulder, LeftUpperArm, RightUpperArm, LeftLowerArm, RightLowerArm, LeftHand, RightHand,
    }

    public class Animator : Behaviour
    {
        internal readonly Dictionary<HumanBodyBones, Transform> Bones = new();

        public bool isHuman => Bones.Count > 0;
        public bool hasTransformHierarchy { get; internal set; } = true;

        public Transform GetBoneTransform(HumanBodyBones humanBoneId) =>
            isHuman ? Bones.GetValueOrDefault(humanBoneId) : throw new InvalidOperationException("Not a Humanoid.");
    }
}
