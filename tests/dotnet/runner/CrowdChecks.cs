sealed class CrowdChecks : IDisposable
{
    readonly Crowd _crowd = new(capacity: 300, seed: 1);
    readonly Character _joe;

    public CrowdChecks() => _joe = _crowd.Spawn("joe");

    void IDisposable.Dispose() => _crowd.Dispose();

    public void An_event_names_its_character_its_cause_and_its_source()
    {
        var sting = _crowd.Define("wasp", startle: 0.9, pain: 0.5);
        _crowd.Spawn("Åsa").Feel(Stimulus.Named(sting, Region.HandL, source: "getingbo"));
        _crowd.Run(1);
        var felt = _crowd.Events().ToArray().First(each => each.Kind == EventKind.Felt);
        That((felt.Who, felt.Region) == (_crowd["Åsa"], Region.HandL), felt);
        That((_crowd.NameOf(felt.Cause), felt.Source) == ("wasp", "getingbo"), felt);
        That(_crowd.Define("wasp") == sting && _crowd.Define("gunshot") == Cause.Gunshot);
        That(_crowd.NameOf(Cause.BloodLoss) == "blood_loss" && _crowd.Events().IsEmpty);
    }

    public void One_drain_takes_all_of_a_big_crowds_events_in_order()
    {
        while (_crowd.Count < _crowd.Capacity) _crowd.Spawn($"extra {_crowd.Count}");
        foreach (var each in _crowd) each.Feel(Stimulus.Named(Cause.Explosion));
        _crowd.Run(0.5);
        var events = _crowd.Events().ToArray();
        That(events.Where(each => each.Kind == EventKind.Startle).Select(each => each.Who).Distinct().Count() == 300);
        That(events.Length >= 600 && events.Zip(events.Skip(1)).All(pair => pair.First.Time <= pair.Second.Time));
        Refused(Status.Full, "", () => _crowd.Spawn("one too many"));
    }

    public void A_removed_characters_handle_throws_and_cannot_reach_the_next_in_its_slot()
    {
        var burning = _joe.Feel(Stimulus.Heat(Region.HandR, 90));
        _crowd.Run(1);
        _crowd.Remove(_joe);
        var next = _crowd.Spawn("joe");
        That(next.Slot == _joe.Slot && _joe.IsRemoved && !next.IsRemoved);
        Refused(Status.NoCharacter, "'joe' has been removed", () => _joe.Sever(Limb.ArmL));
        Refused(Status.NoCharacter, "'joe' has been removed", () => _crowd.Remove(_joe));
        burning.Cancel();
        That(_crowd.Events().ToArray().First(each => each.Kind == EventKind.Withdrawal).Who == _joe);
    }

    public void A_refused_call_says_why_and_changes_nothing()
    {
        using var other = new Crowd();
        var stranger = other.Spawn("joe");
        var before = _crowd.Snapshot();
        Refused(Status.BadNumber, "resolve", () => _crowd.Spawn("ann", resolve: 2));
        Refused(Status.BadChoice, "already a 'joe'", () => _crowd.Spawn("joe"));
        foreach (var name in new[] { null, " ", "a\0b" }) Refused(Status.BadChoice, "name", () => _crowd.Spawn(name));
        Refused(Status.BadChoice, "hand", () => _joe.Want(Objective.Reach(Region.FootL, default)));
        Refused(Status.BadChoice, "region", () => _joe.Cut((Region)99));
        Refused(Status.BadNumber, "dt", () => _crowd.Tick(double.NaN));
        Refused(Status.BadNumber, "pain", () => _crowd.Define("wasp", pain: 7));
        Refused(Status.BadNumber, "32 angles, not 3", () => _joe.Animate(new double[3]));
        Refused(Status.BadNumber, "capacity of 1 to", () => new Crowd(capacity: 0));
        Refused(Status.NoCharacter, "another crowd", () => _crowd.Remove(stranger));
        Throws<KeyNotFoundException>(() => _ = _crowd["ann"], "'ann'");
        Throws<IndexOutOfRangeException>(() => _ = _joe.State.SkinCelsius[Region.None]);
        That(_crowd.Snapshot().SequenceEqual(before));
    }

    public void A_disposed_crowd_throws_and_touches_no_freed_memory()
    {
        var bleed = _joe.Bleed(Region.ThighL, 10);
        _crowd.Dispose();
        _crowd.Dispose();
        bleed.Cancel();
        Throws<ObjectDisposedException>(() => _crowd.Tick(0.1));
        Throws<ObjectDisposedException>(() => _joe.Feed());
        That(_joe.IsRemoved);
    }

    public void A_character_keeps_its_crowd_alive()
    {
        var lone = new Func<Character>(() => new Crowd(capacity: 1000).Spawn("lone"))();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        That(lone.State.Alive);
        lone.Crowd.Dispose();
    }

    public void A_snapshot_carries_names_and_sources_into_another_crowd()
    {
        var gone = _crowd.Spawn("gone");
        gone.Feel(Stimulus.Named(_crowd.Define("wasp", startle: 1), source: "nest"));
        _joe.Feel(Stimulus.Heat(Region.HandR, 70, source: "stove"));
        _crowd.Run(0.1);
        _crowd.Remove(gone);
        using var other = new Crowd(capacity: 2);
        other.Restore(_crowd.Snapshot());
        string Story(Crowd crowd)
        {
            crowd.Run(3);
            return string.Join('\n', crowd.Events().ToArray()) + crowd["joe"].State.Pain;
        }
        var story = Story(other);
        That(story == Story(_crowd) && story.Contains("gone: Startle") && story.Contains("wasp nest")
            && story.Contains("stove"), story);
        That(other.Count == 1);
    }

    public void A_rewind_keeps_the_handles_of_those_who_were_there()
    {
        var snapshot = _crowd.Snapshot();
        var late = _crowd.Spawn("late");
        _joe.Sever(Limb.LegR);
        That(_joe.State.LostLimbs == Limbs.LegR);
        _crowd.Restore(snapshot);
        That(_joe.State.LostLimbs == Limbs.None && _crowd["joe"] == _joe);
        That(_crowd.Spawn("late").Slot == late.Slot && late.IsRemoved);
    }

    public void A_damaged_snapshot_is_refused_wherever_the_damage_is()
    {
        var snapshot = _crowd.Snapshot();
        var ann = _crowd.Spawn("ann");
        foreach (var at in Enumerable.Range(0, 120).Append(snapshot.Length - 1))
        {
            var damaged = snapshot.ToArray();
            damaged[at] ^= 0x81;
            Throws<LodurException>(() => _crowd.Restore(damaged));
            Throws<LodurException>(() => _crowd.Restore(snapshot.AsSpan(0, at)));
        }
        That(ann.State.Alive && _crowd.Count == 2);
    }

    public void Only_the_newest_sources_are_remembered()
    {
        _joe.Feel(Stimulus.Impact(Region.Head, 20, source: "old"));
        for (var bullet = 0; bullet < 65_536; bullet++) _crowd.ReportMover(default, default, 0.01, $"bullet {bullet}");
        _joe.Feel(Stimulus.Impact(Region.ShinL, 20, source: "new"));
        _crowd.Run(0.5);
        var felt =
            _crowd.Events().ToArray().Where(each => each.Kind == EventKind.Felt).ToDictionary(each => each.Region);
        That(felt[Region.Head].Source == null && felt[Region.ShinL].Source == "new");
    }

    public void Exported_species_and_rigs_load_and_damaged_ones_do_not()
    {
        var (species, rig) = (File.ReadAllBytes("species/being.species"), File.ReadAllBytes("rigs/child.rig"));
        var child = _crowd.Spawn("child", _crowd.AddSpecies(species), rig: Rig.Load(rig));
        That(Rig.Load(rig) is { Height: 1.2, Weight: 25 });
        Near(Rig.Load(rig).Segments.ToArray().Sum(each => each.MassKg), 25, 1e-6);
        That(child.RagdollDrives.MostNm[Muscle.KneeL] < _joe.RagdollDrives.MostNm[Muscle.KneeL] / 2);
        Refused(Status.Damaged, "bytes, not 10", () => Rig.Load(rig.AsSpan(0, 10)));
        Refused(Status.OtherLayout, "another export", () => Rig.Load(new byte[rig.Length]));
        Throws<LodurException>(() => _crowd.AddSpecies(species.AsSpan(8)));
    }
}
