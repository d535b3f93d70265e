"""Move, and a goal's speed, as behaviour takes them. With no body, a character stays facing +x."""

import numpy as np
import pytest

import lodur


def velocity(crowd):
    return crowd.body_targets.pelvis_velocity[0].tolist()


@pytest.mark.parametrize("speed", [0.15, 0.4, 1.0, 1.7])
@pytest.mark.parametrize("height", [1.7, 2.1])
def test_it_asks_its_body_for_the_speed_that_it_is_given(crowd, speed, height):
    joe = crowd.spawn("joe", height=height)
    for objective in (lodur.Move((speed, 0)), lodur.GoTo((99, 0, 0), speed=speed)):
        joe.want(objective)
        crowd.run(2)
        assert joe.objective == objective
        assert velocity(crowd) == pytest.approx([speed, 0, 0])


def test_a_stick_that_changes_in_every_frame_is_answered_on_the_next_step(crowd, joe):
    joe.want(lodur.Move((0, 0)))
    crowd.run(1)
    assert joe.behaviour == "stand"
    for frame in range(12):
        joe.want(lodur.Move((1 + 0.01 * frame, 0)))
        crowd.tick(1 / 60)
    assert velocity(crowd)[0] > 0.15
    joe.want(lodur.Move((0, 0)))
    crowd.run(1.5)
    assert (joe.behaviour, velocity(crowd)) == ("stand", [0, 0, 0])
    assert "arrived" not in {event.kind for event in crowd.events()}


def test_facing_one_way_it_steps_aside_and_back_and_turns_on_the_spot(crowd, joe):
    for given, wanted in [((0, 0.3), [0, 0.3, 0]), ((-0.6, 0), [-0.6, 0, 0])]:
        joe.want(lodur.Move(given, facing=0.0))
        crowd.run(2)
        assert velocity(crowd) == pytest.approx(wanted)
    joe.want(lodur.Move((0, 0), facing=-1.5))
    crowd.run(2)
    assert velocity(crowd)[:2] == [0, 0]
    assert velocity(crowd)[2] < -1


def test_it_crouches_and_stands_again(crowd, joe):
    heights = []
    for crouch in (0, 1, 0):
        joe.want(lodur.Move((0, 0), crouch=crouch))
        crowd.run(1)
        heights.append(crowd.body_targets.pelvis_height[0])
    assert heights[1] < heights[0] - 0.07
    assert heights[2] == pytest.approx(heights[0])


def test_with_no_legs_a_stick_makes_it_crawl(crowd):
    joe = crowd.spawn("joe", without=("leg_l", "leg_r"))
    joe.want(lodur.Move((1, 0)))
    crowd.run(2)
    assert joe.behaviour == "crawl"


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: lodur.Move(1.0), "two numbers"),
        (lambda: lodur.Move((1, np.nan)), "velocity must be a finite"),
        (lambda: lodur.Move((1, 0), crouch=2), "crouch"),
        (lambda: lodur.Move((1, 0), crouch=None), "crouch"),
        (lambda: lodur.Move((1, 0), facing="north"), "facing"),
        (lambda: lodur.GoTo((1, 0, 0), speed=0), "speed"),
    ],
)
def test_a_bad_number_is_refused_by_name(make, complaint):
    with pytest.raises(ValueError, match=complaint):
        make()
