"""The same inputs give the same run, a snapshot rewinds it, and a blow-up does not end it."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host
from playing import of_kind

import lodur

PROPS = (Thing("stove", (0.2, 0.3, 0.5), (0.6, 0, 0.5)), Thing("ball", 0.1, (0, 6, 30), kilograms=1))


def eventful(host):
    world = host(*PROPS, capacity=4)
    world.stage.heat("stove", celsius=200)
    world.spawn("joe").want(lodur.Reach("hand_r", (0.48, -0.15, 1.0)), pull=0.2)
    kit = world.spawn("kit", at=(0, 3, 0), height=1.5, resolve=1.0)
    kit.sever("leg_r")
    kit.want(lodur.GoTo((4, 3, 0)))
    return world


def everything(world):
    loose = [bone for limb in world.stage.loose_limbs() for bone in limb.values()]
    others = [world.look(body).centre for body in (world.thing("ball"), *loose)]
    return np.concatenate([*map(world.centres, world.crowd), others])


@each_host(needs_contacts=False)
def test_the_same_inputs_give_the_same_run_whether_or_not_snapshots_are_taken(host):
    watched, unwatched = eventful(host), eventful(host)
    for _ in watched.frames(1):
        watched.stage.snapshot()
    list(unwatched.frames(1))
    assert watched.stage.snapshot() == unwatched.stage.snapshot()


@each_host(into=["itself", "a new stage"])
def test_a_restored_stage_goes_on_as_it_did_whatever_happened_since(host, into):
    world = eventful(host)
    world.play(0.7)
    state, then = world.stage.snapshot(), everything(world)
    events, soon = world.play(0.2), everything(world)
    events, ending = events + world.play(0.5), everything(world)
    assert of_kind(events, "withdrawal", "joe")

    world.crowd["kit"].sever("arm_l")
    world.crowd.remove("joe")
    world.stage.heat("stove", None)
    world.spawn("max", at=(-3, 0, 0), height=2.0)
    world.play(0.1)

    world = world if into == "itself" else host(*PROPS, capacity=4)
    world.stage.restore(state)
    assert everything(world) == pytest.approx(then, abs=1e-5)
    again = world.play(0.2)
    assert everything(world) == pytest.approx(soon, abs=0.01)
    again += world.play(0.5)
    assert of_kind(again, "withdrawal") == of_kind(events, "withdrawal")
    if host.rewinds_exactly:
        assert again == events and np.array_equal(everything(world), ending)


@each_host(needs_contacts=False)
def test_a_snapshot_of_another_level_is_refused(host):
    world = eventful(host)
    before = world.stage.snapshot()
    with pytest.raises(ValueError, match=r"another layout|other bodies"):
        world.stage.restore(host(capacity=4).stage.snapshot())
    assert world.stage.snapshot() == before


@each_host(newtons=[1e15, np.nan])
def test_a_puppet_that_blows_up_is_stopped_and_reported_and_the_rest_go_on(host, newtons, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warning to a file
    world = host(*PROPS)
    joe, kit = world.spawn("joe", at=(-3, 0, 0), posture="prone"), world.spawn("kit", at=(0, 3, 0))
    world.play(0.3)
    place = world.part(joe, "pelvis").centre
    world.stage.tick(1 / 60)
    world.step([(world.stage.body(joe, "head"), (newtons, 0, 0), (0, 0, 0))])
    assert [each.who for each in world.stage.blow_ups()] == ["joe"]
    world.play(0.3)
    assert world.stage.blow_ups() == [] and kit.upright and joe.pain == 0
    assert world.part(joe, "pelvis").centre == pytest.approx(place, abs=0.05)


@each_host(needs_contacts=False)
def test_a_falling_body_and_its_limb_are_rewound_into_a_new_stage(host):
    world, other = host(*PROPS), host(*PROPS)
    world.spawn("joe", at=(0, 0, 30)).sever("arm_l")
    world.play(0.3)
    other.stage.restore(world.stage.snapshot())
    assert other.play(0.3) == world.play(0.3)
    assert everything(other) == pytest.approx(everything(world), abs=1e-9 if host.rewinds_exactly else 0.01)


@each_host(needs_contacts=False)
def test_a_floating_puppet_that_is_thrown_impossibly_fast_is_stopped_where_it_was(host):
    world = host(gravity=0)
    joe = world.spawn("joe", at=(0, 0, 3))
    world.play(0.1)
    place = world.part(joe, "pelvis").centre
    world.throw(world.stage.body(joe, "pelvis"), (1e7, 0, 0), at=(1e7, 0, 0))
    assert [each.who for each in world.stage.blow_ups()] == ["joe"]
    world.play(0.1)
    assert world.part(joe, "pelvis").centre == pytest.approx(place, abs=0.02)
