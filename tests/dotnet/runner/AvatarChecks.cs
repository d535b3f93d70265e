using System.Text.Json;
using Lodur.Unity;
using UnityEngine;
using N = System.Numerics;

/// <summary>The skeleton mapper and the Humanoid that follows a puppet, against what Python made of the same poses.
/// </summary>
sealed class AvatarChecks : Scene
{
    record Node(string Name, int Parent, double[] At, string Humanoid);

    record Case(int Without, int Limb, double[] State, double[][] Transforms, double[][] Joints);

    record Figure(string File, Node[] Nodes, Case[] Cases);

    static readonly Figure[] Figures = JsonSerializer.Deserialize<Figure[]>(File.ReadAllText("figures.json"));
    static readonly Rig Child = Rig.Load(File.ReadAllBytes("rigs/child.rig"));

    public void The_mapper_gives_Python_s_transforms_and_finds_the_pose_again()
    {
        foreach (var figure in Figures)
        {
            var mapper = SkeletonMapper.Load(File.ReadAllBytes(figure.File));
            That(mapper.Names.ToArray().SequenceEqual(figure.Nodes.Select(each => each.Name)));
            var transforms = new BoneTransform[mapper.Bones.Length];
            foreach (var each in figure.Cases)
            {
                var (pose, back) = (PoseOf(each), new BodyPose());
                if (each.Limb < 0) mapper.Map(Child, pose, transforms, (Limbs)each.Without);
                else mapper.MapLimb(Child, pose, transforms, (Limb)each.Limb);
                var found = System.Runtime.InteropServices.MemoryMarshal.Cast<BoneTransform, double>(transforms);
                foreach (var (ours, theirs) in found.ToArray().Zip(each.Transforms.SelectMany(row => row)))
                    Near(ours, theirs, 1e-9 * (1 + Math.Abs(theirs)));
                if (each.Limb >= 0 || each.Without != 0) continue;
                mapper.Unmap(transforms, ref back);
                Near((back.Positions[Region.Pelvis] - pose.Positions[Region.Pelvis]).Length, 0, 1e-4);
                for (var muscle = 0; muscle < Constants.MuscleCount; muscle++)
                    Near(back.Angles[muscle], pose.Angles[muscle], 1e-3);
            }
        }
    }

    public void The_mapper_refuses_a_damaged_file_a_short_span_and_a_pose_that_is_none()
    {
        var file = File.ReadAllBytes("avatars/reference.avatar");
        var mapper = SkeletonMapper.Load(file);
        Refused(Status.Damaged, "avatar cannot be used", () => SkeletonMapper.Load(file.AsSpan(..^8)));
        Throws<ArgumentException>(() => mapper.Map(Child, default, new BoneTransform[3]), "takes 17 transforms");
        Refused(Status.BadNumber, "cannot be mapped", () => mapper.Map(Child, default, new BoneTransform[17]));
    }

    public void A_humanoid_with_other_bone_axes_and_units_is_posed_as_Python_poses_its_file()
    {
        foreach (var figure in Figures)
            foreach (var each in figure.Cases)
            {
                var (model, tips) = AddModel(figure);
                var mapper = SkeletonMapper.Load(File.ReadAllBytes(figure.File));
                var skin = new Skin(new HumanoidModel(model), mapper, isOwnAvatar: true, Child);
                if (each.Limb < 0) skin.Show(PoseOf(each), (Limbs)each.Without);
                else skin.ShowLimb(PoseOf(each), (Limb)each.Limb);
                // The fingers, toes and hair are not driven, so they show how their bones are turned and scaled.
                for (var node = 0; node < tips.Length; node++)
                    if (tips[node].IsUnder(model.Bones[HumanBodyBones.Hips]))
                        Near((tips[node].position.ToLodur() - VectorOf(each.Joints[node])).Length, 0, 2e-4);
                World.Close();
            }
    }

    public void With_no_avatar_file_a_humanoid_stands_on_the_floor_with_its_limbs_along_the_puppet_s()
    {
        AddStage();
        foreach (var figure in Figures)
        {
            var joe = AddCharacter(new(3, 2, 1), yaw: 2);
            var model = joe.model = AddModel(figure).Model;
            Play(0.05);
            var toe = World.All<Transform>().Last(each => each.name.Contains("LeftToe")).position.N;
            Near(toe.Y, 2.03, 0.02);
            That(N.Vector3.Dot(toe - model.Bones[HumanBodyBones.LeftFoot].position.N, joe.transform.forward.N) > 0.09);

            joe.BodyOf(Region.ForearmR).jointPosition = new(1.5f);
            joe.BodyOf(Region.ShinL).jointPosition = new(0.8f);
            RigChecks.PoseLinks();
            Play(0.05);
            var bones = new HumanoidModel(model);
            foreach (var region in new[] { Region.UpperArmL, Region.ForearmR, Region.ThighR, Region.ShinL })
            {
                var drawn = bones.BoneOf(region + 1).Position - bones.BoneOf(region).Position;
                var (from, to) = (joe.BodyOf(region).transform, joe.BodyOf(region + 1).transform);
                var solid = to.position.Wide() - from.position.Wide();
                Near(Vec3.Dot(drawn, solid) / (drawn.Length * solid.Length), 1, 1e-4);
            }
        }
        That(!World.All<MeshRenderer>().Any());
    }

    public void A_severed_limb_is_hidden_on_the_model_and_drawn_on_a_copy_until_it_is_healed()
    {
        AddStage();
        var (joe, figure) = (AddCharacter(), Figures[0]);
        (joe.model, joe.limbModel) = (AddModel(figure).Model, AddModel(figure).Model);
        joe.avatarFile = new TextAsset { bytes = File.ReadAllBytes(figure.File) };
        static float Span(Animator of, HumanBodyBones from, HumanBodyBones to) =>
            N.Vector3.Distance(of.Bones[from].position.N, of.Bones[to].position.N);
        joe.Character.Sever(Limb.LegL);
        Play(0.05);
        var loose = Bodies().Last(each => each.isRoot);
        loose.TeleportRoot(new(4, 1, 0), Quaternion.identity);
        Play(0.05);
        var copy = World.All<Animator>().Last();
        That(Span(joe.model, HumanBodyBones.LeftUpperLeg, HumanBodyBones.LeftFoot) < 0.002);
        That(Span(copy, HumanBodyBones.LeftUpperLeg, HumanBodyBones.LeftFoot) > 0.7);
        That(Span(copy, HumanBodyBones.LeftUpperLeg, HumanBodyBones.Head) < 0.002);
        Near(N.Vector3.Distance(copy.Bones[HumanBodyBones.LeftUpperLeg].position.N, new(4, 1, 0)), 0, 0.1);
        That(!World.All<MeshRenderer>().Any());
        That(GarbageOf(World.LateUpdate, frames: 20) == 0);

        joe.Character.Heal();
        Play(0.05);
        That(!copy && Span(joe.model, HumanBodyBones.LeftUpperLeg, HumanBodyBones.LeftFoot) > 0.7);
        joe.Character.Sever(Limb.ArmR);
        Play(0.05);
        That(World.All<Animator>().Count() == 3);
        UnityEngine.Object.Destroy(joe.gameObject);
        That(World.All<Animator>().Count() == 2);
    }

    public void With_no_prefab_a_severed_limb_is_plain_shapes_and_a_destroyed_model_stops_nothing()
    {
        AddStage();
        var joe = AddCharacter();
        joe.model = AddModel(Figures[0]).Model;
        joe.Character.Sever(Limb.ArmL);
        Play(0.05);
        UnityEngine.Object.Destroy(joe.model.gameObject);
        Play(0.05);
        That(World.All<MeshRenderer>().Count() == 3 && !joe.Character.IsRemoved);
    }

    public void A_humanoid_s_animation_is_read_back_as_the_pose_that_it_shows()
    {
        foreach (var figure in Figures)
            foreach (var isOwn in new[] { true, false })
            {
                var mapper = SkeletonMapper.Load(File.ReadAllBytes(isOwn ? figure.File : "avatars/reference.avatar"));
                var skin = new Skin(new HumanoidModel(AddModel(figure).Model), mapper, isOwn, Child);
                foreach (var each in figure.Cases.Where(each => each.Limb < 0 && each.Without == 0))
                {
                    var (pose, back) = (PoseOf(each), new BodyPose());
                    skin.Show(pose, Limbs.None);
                    skin.Read(ref back);
                    Near((back.Positions[Region.Pelvis] - pose.Positions[Region.Pelvis]).Length, 0, 2e-3);
                    for (var muscle = 0; muscle < Constants.MuscleCount; muscle++)
                        Near(back.Angles[muscle], pose.Angles[muscle], 0.035);
                }
            }
    }

    public void A_character_that_follows_its_animator_has_a_body_only_from_a_hit_until_it_resumes()
    {
        var (stage, joe) = (AddStage(), AddCharacter());
        (joe.model, joe.followAnimator) = (AddModel(Figures[0]).Model, true);
        var (root, hand) = (joe.model.transform, joe.model.Bones[HumanBodyBones.RightHand]);
        var held = hand.position.N;
        Play(0.1);
        That(joe.Character.BodyMode == BodyMode.Posed && Bodies().Count == 0 && hand.position.N == held);
        Throws<InvalidOperationException>(() => joe.BodyOf(Region.Head), "kinematic");

        var chest = joe.Character.Pose.Positions[Region.Chest].ToUnity();
        var hit = stage.Ray(new(chest.x - 3, chest.y + 0.1f, chest.z), new(1, 0, 0)).Value;
        That(hit.Character == joe.Character && hit.Distance is > 2.3f and < 3, hit.Distance);
        That(stage.Ray(new(chest.x - 3, chest.y + 0.1f, chest.z), new(1, 0, 0), reach: 2) == null);
        joe.Character.Shoot(Region.Chest, 0.3);
        Play(0.5, until: () => Bodies().Count > 0);
        That(Bodies().Count == 33 && HasHappened(EventKind.Simulated, Cause.None, null), Story());
        Near((joe.BodyOf(Region.Chest).transform.position.N - chest.N).Length(), 0, 0.3);
        That(root.position.N == new N.Vector3(-2, 1, 5));

        joe.Character.Heal();
        joe.Resume();
        Play(0.02);
        That(joe.Character.BodyMode == BodyMode.Fading && Bodies().Count == 0);
    }

    public void A_model_that_cannot_be_driven_says_how_to_import_it_and_spawns_nobody()
    {
        var (stage, joe) = (AddStage(), AddCharacter());
        joe.model = new GameObject("knight").AddComponent<Animator>();
        Throws<InvalidOperationException>(() => _ = joe.Character, "Animation Type of knight to Humanoid");
        (joe.model = AddModel(Figures[0]).Model).hasTransformHierarchy = false;
        Throws<InvalidOperationException>(() => _ = joe.Character, "without Optimize Game Objects");
        That(stage.Crowd.Count == 0);
    }

    static Vec3 VectorOf(double[] numbers) => new(numbers[0], numbers[1], numbers[2]);

    static BodyPose PoseOf(Case each)
    {
        var (pose, state) = (new BodyPose(), each.State);
        var top = each.Limb < 0 ? Region.Pelvis : Shared.LimbTops[each.Limb];
        (pose.Positions[top], pose.Rotations[top]) = (VectorOf(state), new Quat(state[3], VectorOf(state[4..])));
        state.AsSpan(7).CopyTo(pose.Angles.AsSpan());
        return pose;
    }

    /// <summary>As an importer might leave it: in centimetres, with every bone rolled, and away from the origin.
    /// </summary>
    static (Animator Model, Transform[] Nodes) AddModel(Figure figure)
    {
        var (model, random) = (new GameObject("model").AddComponent<Animator>(), new System.Random(1));
        model.Copy = () => AddModel(figure).Model;
        var root = model.transform;
        root.SetPositionAndRotation(new(-2, 1, 5), new(N.Quaternion.CreateFromAxisAngle(N.Vector3.UnitY, 1)));
        root.localScale = new(0.01f, 0.01f, 0.01f);
        var nodes = new Transform[figure.Nodes.Length];
        for (var index = 0; index < nodes.Length; index++)
        {
            var node = figure.Nodes[index];
            var bone = nodes[index] = new GameObject(node.Name).transform;
            bone.SetParent(node.Parent < 0 ? root : nodes[node.Parent], worldPositionStays: false);
            var roll = N.Quaternion.CreateFromYawPitchRoll(random.Next(7), random.Next(7), random.Next(7));
            bone.SetPositionAndRotation(new(root.ToWorld(VectorOf(node.At).ToUnity().N)), new(roll));
            if (node.Humanoid != null) model.Bones[Enum.Parse<HumanBodyBones>(node.Humanoid)] = bone;
        }
        return (model, nodes);
    }
}
