using Lodur.Unity;
using UnityEngine;

/// <summary>The package's scripts with real physics: PhysX moves the stand-in's components.</summary>
sealed class PhysXChecks : Scene
{
    readonly PhysXLine _physics = new();

    public void It_walks_to_a_point_on_its_left_and_stands_there()
    {
        var joe = AddJoe(yaw: MathF.PI / 2);
        joe.Character.Want(Objective.GoTo(new Vector3(2, 0, 2).ToLodur()));
        Play(8, until: () => HasHappened(EventKind.Arrived, Cause.GoTo, null));
        Play(0.5);
        var at = joe.BodyOf(Region.Pelvis).transform.position;
        That(Math.Abs(at.x - 2) < 0.5 && Math.Abs(at.z - 2) < 0.5 && at.y > 0.8, at.N + Story());
        That(Events.All(each => each.Kind is EventKind.Behaviour or EventKind.Arrived
            && each.Cause != Cause.Fall), Story());
    }

    public void In_the_sample_it_burns_a_foot_on_the_plate()
    {
        new GameObject("sample").AddComponent<HotPlate>();
        bool IsBurnt(object logged) =>
            logged is CrowdEvent { Kind: EventKind.Withdrawal, Source: "plate", Region: Region.FootL or Region.FootR };
        Play(6, until: () => Debug.Logged.Any(IsBurnt));
        That(Debug.Logged.Any(IsBurnt), string.Join("; ", Debug.Logged));
    }

    public void It_braces_for_a_thrown_brick_and_feels_it_hit()
    {
        AddJoe();
        var brick = AddBox("brick", new(0, 1.3f, 4), new(0.2f, 0.2f, 0.2f)).gameObject;
        brick.AddComponent<LodurThing>();
        brick.AddComponent<ArticulationBody>().linearVelocity = new(0, 2.4f, -8);
        Play(0.8);
        That(HasHappened(EventKind.Brace, Cause.Near, "brick")
            && HasHappened(EventKind.Felt, Cause.Impact, "brick"), Story());
    }

    public void A_severed_leg_drops_off_and_once_healed_it_gets_up_again()
    {
        var joe = AddJoe();
        var (head, stump) = (joe.BodyOf(Region.Head).transform, joe.BodyOf(Region.ThighL).transform);
        Play(0.1);
        var was = joe.BodyOf(Region.FootL).transform.position.N;
        joe.Character.Sever(Limb.LegL);
        Play(0.03);
        var loose = World.All<LodurPart>().Where(each => each.Character == null).ToList();
        That(loose.Select(each => each.Region).SequenceEqual(new[] { Region.ThighL, Region.ShinL, Region.FootL }));
        Near((loose[2].transform.position.N - was).Length(), 0, 0.02);
        Near(Bodies().Sum(each => each.mass), 73, 0.02);
        Play(2.5);
        That(loose[0].transform.position.y < 0.4 && head.position.y < 0.7, Story());
        That((loose[0].transform.position.N - stump.position.N).Length() > 0.1);

        joe.Character.Heal();
        Play(10, until: () => head.position.y > 1.4);
        That(head.position.y > 1.4 && Bodies().Count == 33 && Debug.Logged.Count == 0, Story());
        Near(Bodies().Sum(each => each.mass), 73, 1e-3);
    }

    public void One_that_glides_on_the_game_s_poses_keeps_its_speed_when_a_brick_hits_it_and_then_recovers()
    {
        var joe = AddJoe();
        var pose = joe.Character.Pose;
        var brick = AddBox("brick", new(4, 1.3f, 0.3f), new(0.15f, 0.15f, 0.15f)).gameObject;
        brick.AddComponent<LodurThing>();
        brick.AddComponent<ArticulationBody>().linearVelocity = new(-8, 2.4f, 0);
        var isGliding = true;
        bool Animate(EventKind until)
        {
            isGliding &= joe.Character.BodyMode != BodyMode.Simulated || Events.Count == 0;
            if (isGliding) pose.Positions[Region.Pelvis] += new Vec3(0.5 * Time.fixedDeltaTime, 0, 0);
            joe.Character.SetPose(pose);
            return Events.Any(each => each.Kind == until);
        }
        Play(1, until: () => Animate(EventKind.Simulated));
        Near(joe.BodyOf(Region.Pelvis).linearVelocity.z, 0.5, 0.15);
        Play(12, until: () => Animate(EventKind.Recovered));
        That(HasHappened(EventKind.Felt, Cause.Impact, "brick") && Animate(EventKind.Recovered), Story());
        joe.Resume();
        Play(4, until: () => Animate(EventKind.Died) || joe.Character.BodyMode == BodyMode.Posed);
        That(joe.Character.BodyMode == BodyMode.Posed && Bodies().Count == 1, Story());
    }

    protected override void Simulate() => _physics.Step();

    LodurCharacter AddJoe(float yaw = 0)
    {
        AddStage();
        AddBox("floor", new(0, -0.5f, 0), new(20, 1, 20));
        return AddCharacter(yaw: yaw);
    }
}
