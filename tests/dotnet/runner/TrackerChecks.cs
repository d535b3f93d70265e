sealed class TrackerChecks : IDisposable
{
    readonly Crowd _crowd = new(capacity: 8);
    BodyPose _standing;

    public TrackerChecks()
    {
        _standing.Positions[Region.Pelvis] = Rig.Reference.Segments[(int)Region.Pelvis].JointInParent;
        _standing.Rotations[Region.Pelvis] = Quat.Identity;
        Rig.Reference.PoseRegions(ref _standing);
        while (_crowd.Count < _crowd.Capacity) _crowd.Spawn($"walker {_crowd.Count}").Want(
            Objective.GoTo(new Vec3(9, 0, 0)));
    }

    void IDisposable.Dispose() => _crowd.Dispose();

    public void A_frame_makes_no_garbage_with_the_tracker_and_events_included()
    {
        var (frames, events, rows, total) = (0, 0, 0, 0.0);
        var counting = new Spy((skill, count, observations, actions) =>
        {
            Program.Policies.Value.Run(skill, count, observations, actions);
            rows += count;
        });
        var garbage = GarbageOf(frames: 120, frame: () =>
        {
            if (++frames == 121) events = rows = 0;
            foreach (var each in _crowd)
            {
                each.ReportContact(Region.FootL, new Vec3(0, 0, 6), source: "floor");
                each.ReportHeat(Region.HandL, 300, view: 0.01, source: "fire");
                each.Want(Objective.GoTo(new Vec3(9, frames * 0.001, 0)));
                if (frames % 50 == 0) each.Feel(Stimulus.Touch(Region.Chest, source: "twig"), seconds: 0.1);
                total += each.State.Pain + each.Drives.TargetRad[Muscle.KneeL] + each.Targets.Angles[0];
            }
            _crowd.ReportMover(new Vec3(5, 5, 1), new Vec3(0, 9, 0), 0.1, "ball");
            Frame(counting);
            foreach (var each in _crowd.Events()) events += each.Source == "twig" ? 1 : 0;
        });
        That(garbage == 0 && events > 0 && rows > 0 && double.IsFinite(total), (garbage, events, rows));
    }

    public void A_policy_that_fails_costs_one_frame()
    {
        Throws<TimeoutException>(() => Frames(new Spy((_, _, _, _) => throw new TimeoutException())));
        Refused(Status.BadNumber, "not finite", () => Frames(new Spy((_, _, _, actions) => actions.Fill(float.NaN))));
        Frames(Program.Policies.Value);
        That(_crowd["walker 0"].State.Skill == Skill.Walk && _crowd["walker 0"].Drives.Stiffness[Muscle.KneeL] > 0);
    }

    public void A_policy_that_disposes_of_its_crowd_still_writes_to_live_memory()
    {
        using var big = new Crowd(capacity: 3000); // large enough that freeing it unmaps it
        big.Spawn("joe").ReportPose(_standing);
        big["joe"].Want(Objective.GoTo(new Vec3(9, 0, 0)));
        var disposing = new Spy((_, _, _, actions) =>
        {
            big.Dispose();
            actions.Fill(1);
        });
        Throws<ObjectDisposedException>(() =>
        {
            for (var frame = 0; frame < 60; frame++)
            {
                big.Tick(1.0 / 60);
                big.Track(disposing);
            }
        });
    }

    public void Onnx_runtime_says_which_file_or_shape_is_wrong()
    {
        var folder = Directory.CreateDirectory("damaged").FullName;
        Throws<FileNotFoundException>(() => new OnnxPolicies(folder), "walk.onnx");
        File.WriteAllText($"{folder}/walk.onnx", "not a model");
        Refused(Status.Damaged, "walk.onnx", () => new OnnxPolicies(folder));
        var policies = new OnnxPolicies($"{Program.Export}/policies");
        Refused(Status.Damaged, "observations", () => policies.Run(Skill.Hop, 1, new float[3], new float[3]));
        Throws<ArgumentException>(() => policies.Run(Skill.Hop, 2, new float[3], new float[4]), "whole rows");
        policies.Dispose();
        Throws<ObjectDisposedException>(() => Frames(policies));
    }

    void Frames(IPolicies policies)
    {
        for (var frame = 0; frame < 60; frame++) Frame(policies);
    }

    void Frame(IPolicies policies)
    {
        foreach (var each in _crowd) each.ReportPose(_standing);
        _crowd.Tick(1.0 / 60);
        _crowd.Track(policies);
    }

    delegate void Running(Skill skill, int rows, ReadOnlySpan<float> observations, Span<float> actions);

    sealed record Spy(Running Instead) : IPolicies
    {
        public void Run(Skill skill, int rows, ReadOnlySpan<float> observations, Span<float> actions) =>
            Instead(skill, rows, observations, actions);
    }
}
