"""Floors that move: a wagon, a lift and a turntable."""

import numpy as np
import pytest
from playing import frames, level_with, of_kind

import lodur
from lodur.mujoco import Stage

JOINTS = {
    "wagon": 'type="slide" axis="1 0 0"',
    "lift": 'type="slide" axis="0 0 1"',
    "turntable": 'type="hinge" axis="0 0 1"',
}


def ride(kind, seed, top_speed, acceleration):
    """Returns a rider, a function that plays on, and one that gives the rider's place on the floor."""
    random = np.random.default_rng(seed)
    floor = f'<body name="floor" pos="0 0 1"><joint name="way" {JOINTS[kind]}/><geom type="box" size="9 9 .1"/></body>'
    stage = Stage(level_with(floor, '<actuator><velocity joint="way" kv="4e6"/></actuator>'), seed, capacity=1)
    joe = stage.spawn("joe", at=(1.5, 0, 1.1), facing=random.uniform(0, 6.28), height=random.uniform(1.5, 2))

    def play(seconds):
        for time in frames(stage, seconds):
            stage.data.ctrl[0] = min(top_speed, acceleration * time)
        return stage.crowd.events()

    def place():
        floor = stage.data.body("floor")
        return (stage.body(joe, "pelvis").xpos - floor.xpos) @ floor.xmat.reshape(3, 3)

    return joe, play, place


RIDES = [("wagon", 10, 1), ("lift", 3, 1), ("turntable", 0.6, 0.3)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("kind", "top_speed", "acceleration"), RIDES)
def test_it_keeps_its_place_and_can_walk_about(kind, top_speed, acceleration, seed):
    joe, play, place = ride(kind, seed, top_speed, acceleration)
    start = place()
    events = play(12)
    assert np.linalg.norm((place() - start)[:2]) < 0.5
    start = place()
    joe.want(lodur.Move((0, 0.8)))
    events += play(3)
    joe.want(None)
    events += play(2)
    assert np.linalg.norm((place() - start)[:2]) > 0.8
    assert "fall" not in {event.cause for event in of_kind(events, "behaviour")}
    assert joe.pain < 0.05
