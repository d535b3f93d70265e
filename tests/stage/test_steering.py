"""A puppet under a stick."""

import numpy as np
import pytest
from playing import frames, stage_with

import lodur


def steered(seed):
    """Returns the stage, a random generator, the way that the puppet faces, and a function that steers it."""
    random, stage = np.random.default_rng(seed), stage_with()
    facing = random.uniform(0, 2 * np.pi)
    joe = stage.spawn("joe", facing=facing, height=random.uniform(1.5, 2))
    centre = stage.data.subtree_com[stage.body(joe, "pelvis").id]

    def steer(move, seconds):
        path = []
        for _ in frames(stage, seconds):
            joe.want(move)
            path.append(centre[:2].copy())
        return np.array(path)

    return stage, random, np.array([np.cos(facing), np.sin(facing)]), steer


@pytest.mark.parametrize("seed", range(3))
def test_it_starts_at_once_holds_a_speed_and_stops_short(seed):
    _, _, way, steer = steered(seed)
    steer(lodur.Move((0, 0)), 1)
    path = steer(lodur.Move(1.2 * way), 3)
    assert np.linalg.norm(path[18] - path[0]) > 0.03
    path = steer(lodur.Move((0, 0)), 2)
    assert ((path - path[0]) @ way).max() < 0.7
    for speed in (0.4, 1.0, 1.6):
        path = steer(lodur.Move(speed * way), 6)
        assert (path[-1] - path[-181]) @ way / 3 == pytest.approx(speed, rel=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_half_a_minute_of_random_steering_and_crouching_does_not_fell_it(seed):
    stage, random, _, steer = steered(seed)
    while stage.crowd.time < 30:
        facing = random.uniform(0, 2 * np.pi) if random.random() < 0.3 else None
        steer(lodur.Move(random.uniform(-1.4, 1.4, 2), facing, float(random.random() < 0.2)), random.uniform(0.2, 2))
    assert "fall" not in {event.cause for event in stage.crowd.events()}
