"""Copies, pickles and forks."""

import copy
import multiprocessing
import os
import pickle

import numpy as np
import pytest
from playing import stage_with

import lodur
from lodur.body import PdRagdoll, Rig, Tracker

each_way = pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))], ids=["deepcopy", "pickle"]
)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda crowd: pickle.loads(pickle.dumps(crowd))])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_copy_lives_the_same_life_and_leaves_the_original_alone(duplicate, threads):
    crowd = lodur.Crowd(4, seed=3, threads=threads)
    crowd.spawn("joe", lodur.Species.named("human").derive("frail", knock_out_ns=5)).feel(lodur.Heat("hand_l", 70))
    crowd.run(0.51)
    before, twin = crowd.snapshot(), duplicate(crowd)

    joe = twin["joe"]
    joe.sever("leg_l")
    twin.run(600)
    assert not joe.alive
    assert not twin.read("alive")[joe.slot]
    assert twin.missing[joe.slot].sum() == 3
    assert crowd.snapshot() == before

    crowd["joe"].sever("leg_l")
    crowd.run(600)
    assert crowd.snapshot() == twin.snapshot()


@each_way
def test_handles_that_are_copied_with_a_crowd_belong_to_the_copy(duplicate):
    crowd = lodur.Crowd(4)
    joe, gone = crowd.spawn("joe"), crowd.spawn("gone")
    crowd.remove(gone)
    game = duplicate([joe, joe.bleed("thigh_l", 20), joe.feel(lodur.Heat("head", 60)), joe.organs.brain, gone, crowd])
    twin_joe, wound, burn, brain, twin_gone, twin = game
    wound.cancel()
    burn.cancel()
    twin.run(5)
    crowd.run(5)
    assert twin["joe"] is twin_joe
    assert twin_joe.blood == 1 > joe.blood
    assert twin_joe.pain == 0 < joe.pain
    assert brain.activity == twin_joe.organs.brain.activity < joe.organs.brain.activity
    assert twin_gone not in twin


def test_a_pickle_from_a_release_with_other_records_is_refused(monkeypatch):
    stored = pickle.dumps(lodur.Crowd(1))
    monkeypatch.setattr("lodur.api.snapshot.LAYOUT", bytes(16))
    with pytest.raises(ValueError, match="another level or release"):
        pickle.loads(stored)


@each_way
@pytest.mark.parametrize("kind", [PdRagdoll, Tracker])
def test_a_copied_body_follows_its_own_targets(duplicate, kind):
    body, targets, strengths = kind(1), np.zeros((1, len(lodur.MUSCLES))), np.full((1, len(lodur.MUSCLES)), 0.1)
    body.fit(0, Rig())
    twin = duplicate(body)
    assert np.array_equal(twin.follow(targets + 0.2, strengths), body.follow(targets + 0.2, strengths))
    assert twin.follow(targets + 0.2, strengths).most_nm.all()


@each_way
def test_a_stage_refuses_to_be_copied_and_says_what_to_do(duplicate):
    with pytest.raises(TypeError, match="restore a snapshot"):
        duplicate(stage_with())


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")
def test_a_threaded_crowd_runs_on_in_a_forked_child():
    crowd = lodur.Crowd(8, threads=2)
    for name in "abcdefgh":
        crowd.spawn(name)
    crowd.run(5)
    child = multiprocessing.get_context("fork").Process(target=crowd.run, args=[5], daemon=True)
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0
