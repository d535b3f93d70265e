"""A short soak passes, and each kind of fault that it looks for fails it."""

import json

import mujoco
import numpy as np
import pytest
from hosts.suite import HOSTS
from reliability.random_game import RandomGame

from lodur.content import ContentStore
from lodur_harness.cli import main
from lodur_harness.sandbox import Sandbox
from lodur_harness.sandbox.recording.file import unpack
from lodur_harness.sandbox.recording.replay import Outcome, replay
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.server.protocol.tools import SaveRecording
from lodur_harness.soak import soak
from lodur_harness.soak.leaks import leaks
from lodur_harness.soak.run import LEVEL, ROOM, TAB, Soak


def test_a_short_soak_does_everything_and_finds_nothing(capsys):
    assert main(["soak", "--minutes", "0.7", "--seed", "2", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["passed"], report["faults"], report["blow_ups"]) == (True, [], [])
    assert report["minutes"] >= 0.7
    assert report["blasts"]
    assert report["severings"]
    assert {"Place", "Delete", "Drag", "Want", "SaveLevel", "LoadLevel", "Undo", "Scrub"} <= set(report["commands"])


def test_random_play_replays_exactly(tmp_path):
    world = Sandbox(ContentStore(tmp_path), LEVEL, ROOM)
    assert Soak(world, seed=3).run(0.2).faults == []
    world.handle(TAB, SaveRecording())
    recording, outcome = unpack(world.news()[-1].message.content)[0], Outcome()
    assert sum(1 for _ in replay(recording, outcome)) == recording.frames + 1 > 200
    assert outcome == Outcome()


def spoil_a_character(simulation):
    simulation.crowd._tables.characters["ledger"][0] = np.nan


FAULTS = {
    "The physics holds a NaN": lambda simulation: simulation.physics.data.qvel.fill(np.nan),
    "silently reset": lambda simulation: mujoco.mj_resetData(simulation.physics.model, simulation.physics.data),
    "the ledger in slot 0 is nan": spoil_a_character,
    "ZeroDivisionError": lambda simulation: 1 / 0,
    "Leak: PhysicsSimulation.forgotten only grew": lambda simulation: (
        vars(simulation).setdefault("forgotten", []).append(0)
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found(monkeypatch, fault):
    advance = PhysicsSimulation.advance
    monkeypatch.setattr(
        PhysicsSimulation, "advance", lambda simulation, dt: (advance(simulation, dt), FAULTS[fault](simulation))
    )
    monkeypatch.setattr(
        "lodur_harness.sandbox.simulation.playback.Playback._record",
        lambda playback: playback.history.add_snapshot(0.0, None),
    )
    monkeypatch.setattr(
        "lodur_harness.soak.random_player.RandomPlayer.move",
        lambda random_player: iter([*random_player._place_puppet(), 0.1]),
    )
    (found,) = soak(0.06, seed=1).faults
    assert fault in found


def test_memory_that_creeps_up_is_a_leak_and_memory_that_settles_or_spikes_is_not():
    assert leaks([200 + each for each in range(16)], []) == ["Leak: memory rose steadily from 200 to 215 MB."]
    assert leaks([200, 220, 240, 260, 270, 271, 330, 270, 272, 271, 272, 400, 271, 272, 273, 350], []) == []


@pytest.mark.parametrize("minutes", ["0", "-1", "nan", "1e9"])
def test_a_length_that_makes_no_sense_is_refused(minutes, capsys):
    assert main(["soak", "--minutes", minutes]) == 2
    assert "--minutes must be" in capsys.readouterr().err


@pytest.mark.parametrize("host", [each for each in HOSTS if each.has_contacts], ids=lambda each: each.name)
def test_a_game_that_makes_every_call_at_random_has_no_fault_and_no_blow_up(host, tmp_path):
    game = RandomGame(host, 1, tmp_path).play(180 if host.is_quick else 20)
    assert game.blow_ups == []
    assert game.made["event simulated"] > 5
