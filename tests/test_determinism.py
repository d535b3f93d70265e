"""Pinned runs. A commit that moves one of these hashes says why.

Numbers are rounded first, since `sin` and `exp` can differ in the last bit from one C library to another.
"""

import hashlib

import numpy as np
from playing import play, positions, stage_with

import lodur
from lodur_harness.bench.core import busy_crowd

READINGS = ("pain", "shock", "adrenaline", "strain", "blood", "heart_bpm", "fatigue", "behaviour", "skin_celsius")


def digest(events, arrays, decimals):
    story = [(round(each.time * 60), each.who, each.kind, each.region, each.cause) for each in events]
    numbers = [np.rint(np.asarray(each) * 10**decimals).astype(int).tolist() for each in arrays]
    return hashlib.sha256(repr((story, numbers)).encode()).hexdigest()[:16]


def test_a_busy_crowd_s_first_half_minute():
    crowd = busy_crowd(16)
    crowd.run(30)
    events = crowd.events()
    assert len(events) > 30
    assert digest(events, [crowd.targets, crowd.strengths, *map(crowd.read, READINGS)], 7) == "edc640605c1b8203"


def test_a_burnt_crawler_s_first_two_seconds():
    """On the ground no policy runs, so ONNX Runtime's choice of instructions plays no part."""
    stage = stage_with()
    joe = stage.spawn("joe", posture="prone", resolve=0.9, without="leg_l")
    joe.want(lodur.GoTo((5, 1, 0), crawling=True))
    joe.feel(lodur.Heat("hand_r", celsius=200), seconds=0.3)
    events = play(stage, 2)
    assert {"withdrawal", "behaviour"} <= {each.kind for each in events}
    assert digest(events, [positions(stage, joe)], 4) == "cd2431a667995f10"
