"""Grips: what joins a hand to a thing, and what parts them."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.on_toy import ToyWorld
from hosts.suite import each_host

import lodur

HANDS = ("hand_l", "hand_r")
RIFLE = Thing("rifle", (0.2, 0.02, 0.02), (2, 2, 0.02), kilograms=2)
UPSETS = ("startle", "withdrawal", "wounded")


def armed(host, hand="hand_r", *more, **traits):
    world = host(RIFLE, *more)
    joe = world.spawn("joe", **traits)
    world.play(0.5)
    world.stage.attach(joe, hand, "rifle")
    return world, joe


def off_palm_m(world, joe, hand, thing="rifle"):
    return np.linalg.norm(world.look(world.thing(thing)).origin - world.part(joe, hand).centre)


def kinds(events):
    return [each.kind for each in events]


@each_host(hand=HANDS)
def test_an_attached_thing_stays_in_the_palm_on_a_walk_and_upsets_nothing(host, hand):
    world, joe = armed(host, hand)
    assert joe.holding == {hand: "rifle"} and off_palm_m(world, joe, hand) < 0.015
    joe.want(lodur.GoTo((3, 1, 0)))
    assert max(off_palm_m(world, joe, hand) for _ in world.frames(4)) < 0.04
    events = world.crowd.events()
    assert [(each.region, each.source) for each in events if each.kind == "gripped"] == [(hand, "rifle")]
    assert not set(kinds(events)) & set(UPSETS) and joe.pain == 0 and joe.holding == {hand: "rifle"}
    assert world.part(joe, "pelvis").origin[0] > 2


@each_host()
def test_a_released_thing_falls_and_is_solid_to_the_hand_again(host):
    world, joe = armed(host)
    world.play(1)
    joe.release("hand_r")
    assert joe.holding == {}
    events = world.play(2.5)
    assert [(each.region, each.source) for each in events if each.kind == "released"] == [("hand_r", "rifle")]
    assert world.look(world.thing("rifle")).centre[2] < 0.25
    world.throw(world.thing("rifle"), (0, 4, 0), at=world.part(joe, "forearm_r").centre - (0, 0.2, 0))
    assert {"forearm_r", "hand_r"} & {each.region for each in world.play(0.1) if each.source == "rifle"}


@each_host(hand=HANDS, few=1)
def test_what_it_holds_points_where_it_aims(host, hand):
    world, joe = armed(host, hand)
    joe.aim(hand, target := (6, 2, 2))
    world.play(2.5)
    rifle = world.look(world.thing("rifle"))
    way = (target - rifle.origin) / np.linalg.norm(target - rifle.origin)
    assert np.degrees(np.arccos(rifle.axes[:, 0] @ way)) < 2


@each_host(z=(0.05, 0.8), few=2)
def test_it_takes_a_thing_from_the_floor_or_a_table(host, z):
    table = Thing("table", (0.3, 0.4, 0.02), (2.2, 1, z - 0.07))
    world = host(Thing("tin", (0.05, 0.05, 0.05), (2.1, 1, z), kilograms=1), *[table][: z > 0.1])
    joe = world.spawn("joe")
    joe.want(lodur.Take("hand_l", "tin"))
    events = kinds(world.play(10))
    assert events.index("gripped") < events.index("arrived") and not set(events) & set(UPSETS)
    assert joe.holding == {"hand_l": "tin"} and off_palm_m(world, joe, "hand_l", "tin") < 0.12
    assert world.part(joe, "head").origin[2] > 1.4


@each_host(newtons=(0.8, 1.6))
def test_a_grip_bears_what_the_hand_can_and_no_more(host, newtons):
    """The hand is held back, so that it is the grip that is tried, and not the puppet's balance."""
    world, joe = armed(host, resolve=1.0)
    world.play(1)
    limit = world.crowd.body_targets.grip_newtons[joe.slot, 1]
    assert 500 < limit < 800
    rifle, hand, borne = world.thing("rifle"), world.stage.body(joe, "hand_r"), []
    for share in np.linspace(0, newtons, 40):
        world.stage.tick(1 / 60)
        if not joe.holding:
            break
        before, pull = world.look(rifle).velocity[1], share * limit
        held_back = min(pull, limit)
        world.step([(rifle, (0, -pull, 0), (0, 0, 0)), (hand, (0, held_back, 0), (0, 0, 0))])
        borne.append(pull + RIFLE.kilograms * (world.look(rifle).velocity[1] - before) * 60)
    assert bool(joe.holding) == (newtons < 1)
    assert 0.7 * limit < max(borne) <= limit


@each_host(how=("sever", "kill", "remove"))
def test_a_grip_ends_with_the_arm_or_the_life(host, how):
    world, joe = armed(host)
    world.play(0.5)
    {"sever": lambda: joe.sever("arm_r"), "kill": joe.kill, "remove": lambda: world.crowd.remove(joe)}[how]()
    world.play(2)
    assert world.look(world.thing("rifle")).centre[2] < 0.4 and world.stage.blow_ups() == []
    assert how == "remove" or joe.holding == {}


@each_host()
def test_the_heat_of_what_it_holds_is_felt(host):
    world, joe = armed(host, resolve=0.1)
    world.play(0.5)
    world.stage.heat("rifle", celsius=90)
    events = world.play(1)
    assert ("felt", "hand_r", "heat") in [(each.kind, each.region, each.cause) for each in events]
    assert "released" in kinds(events) and joe.holding == {}


@each_host()
def test_a_grip_survives_a_snapshot(host):
    world, joe = armed(host)
    joe.want(lodur.GoTo((3, 0, 0)))
    world.play(1)
    state = world.stage.snapshot()
    world.play(1)
    first = world.look(world.thing("rifle")).centre
    joe.release("hand_r")
    world.play(1)
    world.stage.restore(state)
    assert joe.holding == {"hand_r": "rifle"}
    assert "gripped" not in kinds(world.play(1))
    assert world.look(world.thing("rifle")).centre == pytest.approx(first, abs=0 if host.rewinds_exactly else 0.05)


@each_host()
def test_a_thing_that_is_given_to_another_leaves_the_first_hand(host):
    world, joe = armed(host)
    ann = world.spawn("ann", at=(0, 2, 0))
    world.stage.attach(ann, "hand_l", "rifle")
    world.play(1)
    assert (joe.holding, ann.holding) == ({}, {"hand_l": "rifle"}) and off_palm_m(world, ann, "hand_l") < 0.04


@each_host()
def test_what_cannot_be_held_is_refused_by_name(host):
    world, joe = armed(host, "hand_r", Thing("post", (0.1, 0.1, 1), (3, 0, 1)))
    joe.sever("arm_l")
    for hand, thing, words in [
        ("hand_r", "post", "fixed or jointed"), ("hand_r", "rifel", "rifle"), ("foot_l", "rifle", "hand_l, hand_r"),
        ("hand_l", "rifle", "has lost"),
    ]:  # fmt: skip
        with pytest.raises(ValueError, match=words):
            world.stage.attach(joe, hand, thing)
    with pytest.raises(ValueError, match="rifle"):
        joe.want(lodur.Take("hand_r", "rifel"))
    assert joe.holding == {"hand_r": "rifle"} and joe.objective is None


def test_an_engine_with_no_grips_says_so():
    world = ToyWorld()
    with pytest.raises(ValueError, match="has no grips"):
        world.spawn("joe").want(lodur.Take("hand_r", "floor"))


@each_host()
def test_a_snapshot_that_is_taken_as_a_fetcher_is_removed_can_be_restored(host):
    world = host(Thing("ball", 0.05, (2, 0, 0.05), kilograms=1))
    joe = world.spawn("joe")
    joe.want(lodur.Take("hand_r", "ball"))
    world.play(1)
    world.crowd.remove(joe)
    world.stage.restore(world.stage.snapshot())
    assert len(world.crowd) == 0
