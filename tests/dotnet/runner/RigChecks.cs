using System.Numerics;
using Lodur.Unity;
using U = UnityEngine;

/// <summary>The axes and the units of what the package builds, judged by Unity's conventions.</summary>
sealed class RigChecks : Scene
{
    readonly LodurCharacter _joe;

    public RigChecks()
    {
        AddStage();
        _joe = AddCharacter();
    }

    public void The_links_put_each_region_where_the_library_does_for_any_angles()
    {
        _joe.rigFile = Asset("Rigs/child");
        var (rig, random, pelvis) = (Rig.Load(_joe.rigFile.bytes), new Random(1), _joe.BodyOf(Region.Pelvis));
        for (var trial = 0; trial < 50; trial++)
        {
            var turn = Quaternion.CreateFromYawPitchRoll(
                7 * random.NextSingle(), 7 * random.NextSingle(), 7 * random.NextSingle());
            pelvis.TeleportRoot(new(random.NextSingle(), 2, -3), new(turn));
            foreach (var body in Bodies().Skip(1))
                body.jointPosition = new(float.DegreesToRadians(
                    float.Lerp(body.xDrive.lowerLimit, body.xDrive.upperLimit, random.NextSingle())));
            PoseLinks();
            var pose = PoseAsRead(rig);
            foreach (var region in Enum.GetValues<Region>().Where(each => each != Region.None))
            foreach (var point in new Vec3[] { default, new(1, 0, 0), new(0, 1, 0), new(0, 0, 1) })
            {
                var wanted = InUnity(pose.Positions[region] + pose.Rotations[region] * point);
                Near(Vector3.Distance(_joe.BodyOf(region).transform.ToWorld(InUnity(point)), wanted), 0, 1e-5);
            }
        }
    }

    public void It_stands_on_its_spot_and_faces_its_objects_way_with_its_left_hand_on_its_left()
    {
        // Toward +x.
        _joe.transform.SetPositionAndRotation(new(3, 1, 2), new(Quaternion.CreateFromYawPitchRoll(MathF.PI / 2, 0, 0)));
        var sole = _joe.BodyOf(Region.FootL).GetComponent<U.BoxCollider>();
        PoseLinks();
        Near(sole.bounds.center.y - sole.size.y / 2, 1, 0.005);
        That(sole.bounds.center.x > sole.transform.position.x + 0.05, "The toes point ahead.");
        That(_joe.BodyOf(Region.HandL).transform.position.z > 2.15
            && _joe.BodyOf(Region.HandR).transform.position.z < 1.85);
        That(_joe.BodyOf(Region.Head).transform.position.y > 2.4);
    }

    public void Its_masses_shapes_and_ranges_are_the_rigs_in_Unitys_units()
    {
        var (chest, shin, foot) = (_joe.BodyOf(Region.Chest), _joe.BodyOf(Region.ShinL), _joe.BodyOf(Region.FootR));
        var segments = Rig.Reference.Segments.ToArray();
        That(Bodies().Count == 33);
        Near(Bodies().Sum(each => each.mass), 73, 1e-3);
        That(chest.GetComponent<U.CapsuleCollider>().direction == 0, "It lies from shoulder to shoulder.");
        var (capsule, size) = (shin.GetComponent<U.CapsuleCollider>(), segments[(int)Region.ShinL].ShapeSize);
        That(capsule.direction == 1);
        Near(capsule.height, 2 * (size.X + size.Y), 1e-6);
        Near(foot.GetComponent<U.BoxCollider>().size.z, 2 * segments[(int)Region.FootR].ShapeSize.X, 1e-6);
        Near(foot.centerOfMass.z, segments[(int)Region.FootR].CentreOfMass.X, 1e-6);
        var (knee, inertia) = (Rig.Reference.Joints[(int)Muscle.KneeL], segments[(int)Region.ShinL].Inertia);
        var wanted = Vector3.Abs(InUnity(inertia)) + Vector3.UnitX * (float)knee.Armature;
        Near(Vector3.Distance(shin.inertiaTensor.N, wanted), 0, 1e-6);
        Near(shin.xDrive.upperLimit, 135, 1e-4);
        That(Bodies().All(each => each is { linearDamping: 0, angularDamping: 0, jointFriction: 0 }));
        That(Bodies().All(each => each is { maxAngularVelocity: > 100, maxLinearVelocity: > 100 }));
        That(Bodies().All(each => each is { automaticCenterOfMass: false, automaticInertiaTensor: false }));
    }

    public void Only_a_segment_and_its_parent_pass_through_each_other()
    {
        _ = _joe.Character;
        var ignored = U.Physics.Ignored.Select(
            pair => (pair.Item1.GetComponent<LodurPart>().Region, pair.Item2.GetComponent<LodurPart>().Region));
        var joined = Rig.Reference.Segments.ToArray().Select((each, region) => ((Region)region, each.Parent));
        That(ignored.ToHashSet().SetEquals(joined.Where(pair => pair.Parent != Region.None)));
    }

    public void A_spinning_pelvis_is_read_as_the_speed_of_its_joint_and_a_spin_in_its_own_frame()
    {
        var skeleton = new Skeleton(Rig.Reference);
        var (turn, spin, velocity) =
            (Quaternion.CreateFromYawPitchRoll(1, 2, 3), new Vector3(1, -2, 3), new Vector3(0.5f, 1, 2));
        var centre = InUnity(Rig.Reference.Segments[(int)Region.Pelvis].CentreOfMass);
        BodyPose After(float seconds)
        {
            var now = Quaternion.CreateFromAxisAngle(Vector3.Normalize(spin), spin.Length() * seconds) * turn;
            var position = new U.Vector3(velocity * seconds - Vector3.Transform(centre, now));
            That(skeleton.Take(new BodyState(skeleton.Plan)
            {
                Position = new(position.x, position.y, position.z), Rotation = new(now.W, now.X, now.Y, now.Z),
                Velocity = new(velocity.X, velocity.Y, velocity.Z),
                AngularVelocity = new(spin.X, spin.Y, spin.Z),
            }));
            return skeleton.Pose;
        }
        var (before, read, after) = (After(-0.005f), After(0), After(0.005f));
        foreach (var point in new Vec3[] { default, new(1, 0, 0), new(0, 1, 0) })
        {
            Vec3 Where(BodyPose pose) => pose.Positions[Region.Pelvis] + pose.Rotations[Region.Pelvis] * point;
            var told = read.Velocity + read.Rotations[Region.Pelvis] * Vec3.Cross(read.Spin, point);
            Near(((Where(after) - Where(before)) * 100 - told).Length, 0, 1e-3);
        }
    }

    public void A_drive_has_the_limit_of_the_way_that_it_pulls_and_a_limp_one_keeps_its_damping()
    {
        const Muscle muscle = Muscle.AnkleFlexL;
        var (ankle, drives) = (Rig.Reference.Joints[(int)muscle], default(Drives));
        var skeleton = new Skeleton(Rig.Reference);
        var link = skeleton.Plan.Links.ToList().FindIndex(each => each.Muscle == (int)muscle);
        var body = ((IEngine)_joe).Build("test", skeleton.Plan, skeleton.StateOf(skeleton.Plan), null);
        U.ArticulationDrive DriveAt(double speed)
        {
            skeleton.Pose.Speeds[muscle] = speed;
            Motor.Drive(body, skeleton, drives);
            return Bodies()[^(skeleton.Plan.Links.Count - link)].xDrive;
        }
        var limp = DriveAt(1);
        That(limp is { stiffness: 0, forceLimit: > 1e6f } && limp.damping == (float)ankle.Damping);
        (drives.TargetRad[muscle], drives.Stiffness[muscle], drives.Damping[muscle]) = (Math.PI / 18, 700, 70);
        (drives.LeastNm[muscle], drives.MostNm[muscle]) = (-ankle.TorqueNm.Low / 2, ankle.TorqueNm.High / 2);
        var (up, down) = (DriveAt(0), DriveAt(5));
        Near(up.target, 10, 1e-6);
        That(up.stiffness == 700 && up.damping == (float)(70 + ankle.Damping));
        That(up.forceLimit == (float)drives.MostNm[muscle] && down.forceLimit == (float)-drives.LeastNm[muscle]);
        That(up.forceLimit < down.forceLimit);
    }

    public void The_drawn_shapes_are_the_size_of_the_colliders()
    {
        var capsule = _joe.BodyOf(Region.Chest).GetComponent<U.CapsuleCollider>();
        var mesh =
            U.World.All<U.Transform>().Single(each => each.Parent == capsule.transform && each.name == "Capsule");
        var tip = capsule.transform.ToLocal(mesh.ToWorld(Vector3.UnitY * mesh.localScale.N)) - capsule.center.N;
        Near(Math.Abs(tip.X), capsule.height / 2, 1e-5);
        That(U.World.All<U.Collider>().Count() == 16);
    }

    static Vector3 InUnity(Vec3 v) =>
        (float)v.X * Vector3.UnitZ - (float)v.Y * Vector3.UnitX + (float)v.Z * Vector3.UnitY;

    /// <summary>A revolute joint turns its anchor about the x axis of its parent's anchor.</summary>
    internal static void PoseLinks()
    {
        foreach (var body in Bodies().Where(each => !each.isRoot))
        {
            That(body is { jointType: U.ArticulationJointType.RevoluteJoint, matchAnchors: false });
            That(body.twistLock == U.ArticulationDofLock.LimitedMotion);
            var hinge = Quaternion.CreateFromAxisAngle(Vector3.UnitX, body.jointPosition[0]);
            var turn = body.parentAnchorRotation.N * hinge * Quaternion.Inverse(body.anchorRotation.N);
            body.transform.SetLocalPositionAndRotation(
                new(body.parentAnchorPosition.N - Vector3.Transform(body.anchorPosition.N, turn)), new(turn));
        }
    }

    /// <summary>The library's forward kinematics of what the package reads from Unity.</summary>
    BodyPose PoseAsRead(Rig rig)
    {
        var skeleton = new Skeleton(rig);
        var (state, root) = (new BodyState(skeleton.Plan), _joe.BodyOf(Region.Pelvis).transform);
        state.Position = new(root.position.x, root.position.y, root.position.z);
        state.Rotation = new(root.rotation.w, root.rotation.x, root.rotation.y, root.rotation.z);
        foreach (var (body, link) in Bodies().Select((each, link) => (each, link)).Skip(1))
            state.Angles[link] = body.jointPosition[0];
        That(skeleton.Take(state));
        return skeleton.Pose;
    }
}
