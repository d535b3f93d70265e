import pytest
from playing import of_kind, play, stage_with

import lodur


def test_a_foot_that_bears_no_weight_is_pulled_clear():
    stage = stage_with()
    joe = stage.spawn("joe", posture="supine")
    play(stage, 1)
    before = stage.body(joe, "foot_l").xpos.copy()
    joe.feel(lodur.Heat("foot_l", celsius=200, direction=(1, 0, 0)), seconds=0.1)
    play(stage, 0.5)
    assert (before - stage.body(joe, "foot_l").xpos)[0] > 0.1


@pytest.mark.parametrize("direction", [(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
@pytest.mark.parametrize("hand", ["hand_l", "hand_r"])
def test_a_hand_moves_away_from_wherever_the_heat_is(hand, direction):
    stage = stage_with()
    joe = stage.spawn("joe", facing=0.0)
    joe.want(lodur.Reach(hand, (0.42, 0.2 if hand == "hand_l" else -0.2, 1.15)), pull=0.1)
    assert of_kind(play(stage, 2), "arrived")
    before = stage.body(joe, hand).xipos.copy()
    joe.feel(lodur.Heat(hand, celsius=200, direction=direction), seconds=0.15)
    play(stage, 0.5)
    assert (before - stage.body(joe, hand).xipos) @ direction > 0.1
    play(stage, 3)
    assert joe.upright
