using Lodur.Unity;
using UnityEngine;

/// <summary>The package's scripts in a scene where nothing moves.</summary>
sealed class StageChecks : Scene
{
    public void Characters_share_the_stage_s_bodies_and_a_limb_that_was_lost_stays_lost()
    {
        AddStage().simulated = 1;
        var (joe, ann) = (AddCharacter(), AddCharacter(new(3, 0, 0)));
        joe.without = Limbs.ArmL;
        Play(0.05);
        var maimed = Bodies().Sum(each => each.mass);
        That(ann.Character.BodyMode == BodyMode.Still && Bodies().Count == 33 && maimed < 72);
        ann.Character.Simulate();
        Play(0.01);
        That(joe.Character.BodyMode == BodyMode.Still && Bodies().Count == 33);
        Near(ann.BodyOf(Region.Pelvis).transform.position.x, 3, 0.01);
        joe.Character.Simulate();
        Play(0.01);
        Near(Bodies().Sum(each => each.mass), maimed, 1e-4);
    }

    public void The_crowd_keeps_up_with_any_fixed_step()
    {
        var stage = AddStage();
        Play(1);
        That(Time.fixedDeltaTime == 1f / 180);
        Time.fixedDeltaTime = 0.02f;
        Play(10);
        Near(stage.Crowd.Time, 11, 0.04);
    }

    public void A_character_with_no_stage_says_so() =>
        Throws<InvalidOperationException>(() => _ = AddCharacter().Character, "joe needs a LodurStage");

    public void Copies_of_a_prefab_get_names_of_their_own_and_share_a_species()
    {
        var (stage, species) = (AddStage(), Asset("Species/being"));
        for (var copy = 0; copy < 18; copy++)
        {
            var character = AddCharacter();
            (character.speciesFile, character.tempo, character.without, character.showShapes) =
                (species, 0.01f, (Limbs)(-1), false);
        }
        Play(0.05);
        That(stage.Crowd.Count == 18 && stage.Crowd["joe 18"].State.LostLimbs.HasFlag(Limbs.ArmL | Limbs.LegR));
        That(World.All<Collider>().Count(each => each.enabled) == 18 * 4 && Bodies().Count == 18 * 33);
    }

    public void A_character_and_its_puppet_go_together_whichever_the_game_removes()
    {
        var stage = AddStage();
        var (first, second, third) = (AddCharacter(), AddCharacter(), AddCharacter());
        first.Character.Sever(Limb.ArmL);
        Play(0.05);
        UnityEngine.Object.Destroy(first.gameObject);
        UnityEngine.Object.Destroy(second.BodyOf(Region.Pelvis).gameObject);
        stage.Crowd.Remove(third.Character);
        Play(0.05);
        That(stage.Crowd.Count == 0 && Bodies().Count == 0);
    }

    public void Every_shape_of_the_sample_and_of_a_loose_limb_has_the_shader_that_a_player_holds()
    {
        new GameObject("sample").AddComponent<HotPlate>();
        Play(0.05);
        var whole = World.All<MeshRenderer>().Count();
        World.All<LodurCharacter>().Single().Character.Sever(Limb.ArmL);
        Play(0.05);
        var materials = World.All<MeshRenderer>().Select(each => each.sharedMaterial).ToList();
        That(materials.Count > whole && whole > 2);
        That(materials.All(each => each && each.shader.Source.Contains("Shader \"Lodur/Shape\"")));
        That(materials.Distinct().Count() == 3); // the floor's, the plate's, and one for all puppets
    }

    public void A_game_s_own_material_is_used_and_outlasts_the_puppet()
    {
        AddStage();
        var (joe, own) = (AddCharacter(), new Material(new Shader()));
        joe.material = own;
        joe.Character.Sever(Limb.ArmL);
        Play(0.05);
        That(World.All<MeshRenderer>().Select(each => each.sharedMaterial).Distinct().Single() == own);
        UnityEngine.Object.Destroy(joe.gameObject);
        That(own);
    }

    public void The_plain_material_is_made_again_once_Unity_has_unloaded_it()
    {
        AddStage();
        _ = AddCharacter().Character;
        UnityEngine.Object.Destroy(World.All<MeshRenderer>().First().sharedMaterial);
        _ = AddCharacter().Character;
        That(World.All<MeshRenderer>().Last().sharedMaterial);
    }

    public void A_push_is_felt_the_same_whichever_way_Unity_signs_it()
    {
        AddStage();
        var (floor, box) = (AddBox("floor", default, default), AddBox("box", default, default));
        foreach (var sign in new[] { 1, -1 })
        {
            Events.Clear();
            var joe = AddCharacter();
            Collide(joe.BodyOf(Region.FootL), floor, from: new(0, -0.03f, 0), impulse: new(0, 4 * sign, 0))();
            var ownThigh = joe.BodyOf(Region.ThighL).GetComponent<Collider>();
            Collide(joe.BodyOf(Region.HandL), ownThigh, from: new(0.02f, 0, 0), impulse: new(9 * sign, 0, 0))();
            Collide(joe.BodyOf(Region.FootR), box, from: new(0, 0.03f, 0), impulse: new(0, -20 * sign, 0))();
            Play(0.3);
            var felt = Events.Where(each => each.Kind == EventKind.Felt).Select(each => (each.Region, each.Source));
            That(felt.SequenceEqual(new[] { (Region.FootR, "box") }), Story());
        }
    }

    public void A_fire_warms_the_side_that_faces_it_and_a_flame_burns_what_is_inside()
    {
        AddStage();
        var joe = AddCharacter();
        var fire = AddBox("fire", new(-1, 0.9f, 0), new(0.5f, 0.5f, 0.5f));
        fire.isTrigger = true;
        var thing = fire.gameObject.AddComponent<LodurThing>();
        (thing.heated, thing.celsius) = (true, 500);
        Play(1);
        var skin = joe.Character.State.SkinCelsius;
        That(skin[Region.HandL] > skin[Region.HandR] + 0.1
            && skin[Region.HandL] < 45, (skin[Region.HandL], skin[Region.HandR]));
        fire.transform.position = new(-0.45f, 0.9f, 0);
        Play(0.5);
        var withdrawals = Events.Where(each => each is { Kind: EventKind.Withdrawal, Source: "fire" });
        That(withdrawals.Any(each => each.Region is Region.HandL or Region.ForearmL), Story());
        var burnt = joe.Character.State.SkinCelsius[Region.HandL];
        fire.enabled = false;
        Play(1);
        That(joe.Character.State.SkinCelsius[Region.HandL] < burnt);
    }

    public void A_puppet_that_blows_up_is_put_back_and_a_thing_that_is_lost_stops_nothing()
    {
        var stage = AddStage();
        var (joe, lost) = (AddCharacter(), AddBox("lost", default, new(1, 1, 1)).gameObject.AddComponent<LodurThing>());
        Play(0.1);
        joe.BodyOf(Region.ShinL).jointVelocity = new(float.NaN);
        joe.BodyOf(Region.Pelvis).TeleportRoot(new(1e20f, 0, 0), Quaternion.identity);
        lost.transform.position = new(0, -2e6f, 0);
        Play(0.1);
        That(Debug.Logged is [string warning] && warning.Contains("joe blew up"));
        That(joe.BodyOf(Region.ShinL).jointVelocity[0] == 0 && joe.BodyOf(Region.Pelvis).transform.position.x == 0);
        Near(stage.Crowd.Time, 0.2, 0.02);
    }

    public void A_corpse_is_left_to_sleep_until_it_is_healed()
    {
        AddStage().track = false;
        var joe = AddCharacter();
        var (pelvis, shin) = (joe.BodyOf(Region.Pelvis), joe.BodyOf(Region.ShinL));
        joe.Character.Bleed(Region.Chest, 5000);
        Play(1);
        That(pelvis.sleepThreshold == 0);
        Play(30, until: () => pelvis.sleepThreshold > 0);
        var written = shin.DrivesWritten;
        Play(0.5);
        That(pelvis.sleepThreshold > 0 && shin.DrivesWritten == written
            && shin.xDrive is { stiffness: 0, damping: > 0 });
        joe.Character.Heal();
        Play(1);
        That(pelvis.sleepThreshold == 0 && shin.xDrive.stiffness > 0);
    }

    public void A_ray_stops_at_the_first_solid_thing_that_it_enters()
    {
        var stage = AddStage();
        for (var floor = 0; floor < 40; floor++) AddBox("floor", new(0, -40.5f + floor, 0), new(20, 0.5f, 20));
        AddBox("deck", new(0, 2.9f, 0), new(2, 0.2f, 2));
        AddBox("fog", new(0, 4, 0), new(6, 1, 6)).isTrigger = true;
        var hit = stage.Ray(new(0.5f, 9, 0), new(0, -7, 0)).Value;
        That(hit is { Character: null, Region: Region.None, Normal: { y: > 0.999f } });
        Near(hit.Distance, 6, 1e-3);
        Near(hit.Point.y, 3, 1e-3);
        Near(stage.Ray(new(0, 2.9f, 0), new(0, -1, 0)).Value.Point.y, -1.25, 1e-3);
        That(stage.Ray(new(0.5f, 9, 0), new(0, -1, 0), reach: 5.9f) == null);
        That(stage.Ray(new(2, 1, 0), new(0, 1, 0)) == null);
        Throws<ArgumentException>(() => stage.Ray(default, default), "not zero");
    }

    public void A_ray_names_the_region_that_it_hits_and_the_ground_is_under_the_puppet()
    {
        var stage = AddStage();
        AddBox("deck", new(0, 2.9f, 0), new(2, 0.2f, 2));
        var joe = AddCharacter(new(0, 3, 0));
        Vector3 Before(Region region) =>
            new(joe.BodyOf(region).GetComponent<Collider>().bounds.center.N + new Vector3(0, 0, 2).N);
        foreach (var region in new[] { Region.Head, Region.ShinR, Region.FootL })
        {
            var hit = stage.Ray(Before(region), new(0, 0, -1)).Value;
            That(hit.Character == joe.Character && hit.Region == region && hit.Distance is > 1.8f and < 2, hit.Region);
        }
        Near(stage.GroundHeight(new(0, 9, 0)).Value, 3, 1e-3);
        That(stage.GroundHeight(new(0, 2, 0)) == null);
        var head = Before(Region.Head);
        stage.Crowd.Remove(joe.Character);
        That(stage.Ray(head, new(0, 0, -1)) == null);
    }

    public void A_step_makes_no_garbage()
    {
        var (stage, events) = (new GameObject("stage").AddComponent<LodurStage>(), 0);
        stage.Happened += _ => events++;
        var (joe, ball) = (AddCharacter(), AddBox("ball", default, new(0.1f, 0.1f, 0.1f)));
        ball.gameObject.AddComponent<LodurThing>().heated = true;
        joe.Character.Want(Objective.GoTo(new Vector3(0, 0, 9).ToLodur()));
        var standing =
            Collide(joe.BodyOf(Region.FootL), AddBox("floor", default, default), new(0, -0.03f, 0), new(0, 4, 0));
        var garbage = GarbageOf(frames: 180, frame: () =>
        {
            ball.transform.position = new(1, 1, ball.transform.position.z + 0.01f);
            World.FixedUpdate();
            standing();
        });
        That(garbage == 0 && events > 0 && joe.Character.State.Skill == Skill.Walk, garbage);
    }

    static Action Collide(ArticulationBody body, Collider other, Vector3 from, Vector3 impulse)
    {
        var point = body.GetComponent<Collider>().bounds.center.N + from.N;
        var contact =
            new ContactPoint { point = new(point), normal = new(impulse.N / impulse.N.Length()), impulse = impulse };
        var collision = new Collision { collider = other, Points = new[] { contact } };
        var message = World.Message<Action<Collision>>(body.GetComponent<LodurPart>(), "OnCollisionEnter");
        return () => message(collision);
    }
}
