"""The named targets that behaviour gives a body."""

import numpy as np
import pytest

import lodur


@pytest.mark.parametrize("height", [1.2, 1.741, 2.2])
def test_a_walker_asks_for_its_feet_its_speed_and_its_height(height):
    crowd = lodur.Crowd(capacity=2)
    joe, targets = crowd.spawn("joe", height=height), crowd.body_targets
    assert targets.support.tolist() == [1, 0]
    assert not targets.pelvis_velocity.any()
    assert targets.pelvis_height[0] == pytest.approx(0.53 * height, rel=0.01)

    joe.want(lodur.GoTo((90, 9, 0)), pull=0.5)
    crowd.run(3)
    ahead, left, turn = targets.pelvis_velocity[0]
    assert ahead == pytest.approx(joe.species.values["walk_speed"] * (height / 1.741) ** 0.5, rel=0.01)
    assert left == 0
    assert turn > 0.1
    assert np.array_equal(targets.angles[0], joe.targets)


def test_an_animation_has_no_velocity_and_the_unconscious_have_no_support():
    crowd = lodur.Crowd(capacity=2)
    actor, victim = crowd.spawn("actor"), crowd.spawn("victim")
    actor.animate(actor.targets)
    victim.feel(lodur.Impact("head", 60))
    crowd.run(0.5)
    targets = crowd.body_targets
    assert targets.has_pelvis_velocity.tolist() == [0, 1]
    assert targets.support.tolist() == [1, 0]
    with pytest.raises(ValueError, match="read-only"):
        targets.support[0] = 0
