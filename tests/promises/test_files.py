"""Files that the release wrote open whole, and can be used. `write_files.py` shows what went into each."""

import csv
import json
import lzma
import sqlite3
from contextlib import closing

import msgspec
import numpy as np
import pytest
from being.player import GROUND, BeingPlayer, meadow
from playing import level_with, play
from sandbox.player import Player

import lodur
from lodur.body import Tracker
from lodur.content import ContentStore, DamagedStoreError, PuppetDocument
from lodur.content.being import BeingFile
from lodur.content.envelopes import from_envelope
from lodur.content.store_file import StoreFile
from lodur.core.model import motions
from lodur.mujoco import Stage
from lodur_harness.being.land import read_land
from lodur_harness.being.sprites import read_sprites
from lodur_harness.cli import main
from lodur_harness.sandbox import Room
from lodur_harness.sandbox.recording.file import read_recording
from lodur_harness.sandbox.recording.replay import Outcome, replay
from lodur_harness.server.protocol.being import Ancestors
from lodur_harness.server.protocol.chat import Conversation
from lodur_harness.server.protocol.tools import LoadLevel, SaveLevel
from lodur_harness.sweep import journal
from promises import RELEASED


def stored_in(file):
    """Each record's slots by its key, read with none of Lodur's code."""
    records = msgspec.msgpack.decode(file.read_bytes())[2]
    return {key: msgspec.msgpack.decode(payload) for key, _, _, payload in records if key != "checksums"}


def assert_holds(document, slots):
    """A later release may have added slots and fields."""

    def cut_to(old, new):
        if isinstance(old, dict):
            return {key: cut_to(old[key], new[key]) for key in old}
        if isinstance(old, list) and len(old) == len(new):
            return list(map(cut_to, old, new))
        return new

    assert cut_to(slots, msgspec.msgpack.decode(msgspec.msgpack.encode(document))[: len(slots)]) == slots


def test_a_content_store_keeps_every_value_through_a_save(released):
    folder = released("content")
    stored = stored_in(folder / "content.cc")
    assert len(stored) == 9
    for _ in ("as it was", "saved again"):
        store = ContentStore(folder)
        assert store.problems() == []
        for key, slots in stored.items():
            assert_holds(store.get(*key.split("/")), slots)
        store.put(PuppetDocument("Newcomer"))


def test_its_levels_play_and_save(released):
    player = Player(released("content"), "Glade", Room(1, 1, 1))
    player.wait(0.2)
    (ari,) = player.world.simulation.crowd
    assert (ari.resolve, ari.lost_limbs, ari.species.values["heat_pain_celsius"]) == (0.9, ("arm_l",), 55)
    assert [(each.kind, each.length) for each in player.frame.links] == [("rope", 5)]
    player.do(SaveLevel("Glade"), LoadLevel("Cairn"))
    assert player.world.simulation.physics.model.nmeshvert == 4


@pytest.mark.parametrize(("file", "word"), [("content/content.cc", b"Feels"), ("world/being.cc", b"Sit down")])
def test_damage_to_a_store_is_still_found(tmp_path, file, word):
    (tmp_path / "spoilt.cc").write_bytes((RELEASED / file).read_bytes().replace(word, word.swapcase()))
    with pytest.raises(DamagedStoreError):
        StoreFile(tmp_path / "spoilt.cc").read()


def test_a_being_and_its_ancestor_keep_every_value(released):
    folder = released("world")
    with closing(BeingFile(folder)) as file:
        assert_holds(file.read(), stored_in(folder / "being.cc")["being/Embla"])
        assert file.repair is None
    (envelope,) = StoreFile(folder / "lives" / "0001.cc").read().values()
    assert_holds(from_envelope(envelope, "being", "Ask"), stored_in(folder / "lives" / "0001.cc")["being/Ask"])


def test_a_being_lives_on_in_its_world_whose_files_are_left_as_they_are(released):
    folder = released("world")
    art = {each.name: each.read_bytes() for each in folder.iterdir() if each.is_file() and ".cc" not in each.name}
    assert main(["world", "check", str(folder)]) == 0
    assert np.array_equal(read_land(folder).foreground, meadow())
    assert len(read_sprites(folder).frames) == len(json.loads(art["sprites.json"])["frames"])

    player = BeingPlayer(folder)
    assert (player.being.name, player.being.age_s, player.being.y, player.being.state) == (
        "Embla",
        10,
        GROUND,
        "sitting",
    )
    assert (player.who.blood, player.who.species.values["hungry_below"]) == (pytest.approx(0.9, abs=0.01), 0.3)
    assert "Embla eats: you fed it" in player.log
    assert player.news(Conversation)[-1].lines[0].text == "Sit down"
    assert [each.name for each in player.news(Ancestors)[-1].lives] == ["Ask"]
    player.wait(5)
    player.restart()
    assert (player.being.age_s, player.who.conscious) == (15, True)
    player.world.close()
    assert {name: (folder / name).read_bytes() for name in art} == art


def test_a_training_run_s_policy_loads_and_its_checkpoint_resumes(tmp_path):
    import torch

    for packed in (RELEASED / "training").iterdir():
        (tmp_path / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    Tracker(1, tmp_path)
    before = torch.load(tmp_path / "walk.checkpoint", weights_only=True)

    assert main(["train", "walk", "--out", str(tmp_path), "--steps", "384", "--pupils", "8", "--jobs", "1"]) == 0
    after = torch.load(tmp_path / "walk.checkpoint", weights_only=True)
    assert [each["steps"] for each in after["curves"]] == [192, 384]
    assert after["curves"][0] == before["curves"][0]
    for old, new in zip(before["networks"], after["networks"], strict=True):
        assert torch.equal(old["mean"][old["mean"] != 0], new["mean"][new["mean"] != 0])  # new inputs have no mean
        assert 0 < (new["even.1"] - old["even.1"]).norm() < 0.2 * old["even.1"].norm()  # built on, and not made anew
    for old, new in zip(before["optimisers"], after["optimisers"], strict=True):
        assert new["state"][1]["count"] > old["state"][1]["count"]


def test_the_shipped_policies_still_walk_rise_and_hop():
    stage = Stage(level_with(), seed=1, capacity=3, policies=RELEASED / "policies")
    stage.spawn("walker").want(lodur.GoTo((3, 0, 0)))
    stage.spawn("riser", at=(0, 4, 0), posture="prone").want(lodur.GoTo((9, 4, 0)))
    stage.spawn("hopper", at=(0, -4, 0), without=["leg_l"]).want(lodur.GoTo((3, -4, 0)))
    play(stage, 8)
    for name, least_x in (("walker", 2), ("riser", 0), ("hopper", 1)):
        x, _, z = stage.body(name, "head").xpos
        assert x > least_x and z > 1.2, name


def test_motions_are_read_whole_and_searched_further(released):
    file = released("motions") / "motions.json"
    crawl = json.loads(file.read_text())["motions"]["intact ahead"]
    assert any(crawl)
    assert main(["search-motions", str(file), "--only", "intact left", "--generations", "1"]) == 0
    table = motions.read_motions(file)[motions.INTACT]
    assert table[motions.AHEAD].tolist() == crawl
    assert table[motions.LEFT, motions.RATE] == crawl[motions.RATE]


SWEEP = ["sweep", "hot-plate", "--set", "celsius=60,200", "--seeds", "2", "--jobs", "1", "--out", "sweep"]


def test_a_sweep_s_journal_is_kept_from_mixing_with_today_s_runs(released, capsys):
    before = (file := released("sweep") / "journal.sqlite").read_bytes()
    assert main(SWEEP) == 2
    assert "played by a different Lodur" in capsys.readouterr().err
    assert file.read_bytes() == before


def test_a_sweep_s_journal_gives_back_every_run(released, monkeypatch, capsys):
    folder = released("sweep")
    with closing(sqlite3.connect(folder / "journal.sqlite")) as database:
        (code,) = database.execute("SELECT fingerprint FROM code").fetchone()
    monkeypatch.setattr(journal, "fingerprint", lambda host: code)
    (folder / "runs.csv").unlink()

    assert main(SWEEP) == 0
    assert "4 of 4 runs" in capsys.readouterr().err
    then, now = (csv.DictReader((each / "runs.csv").read_text().splitlines()) for each in (RELEASED / "sweep", folder))
    assert all(old.items() <= new.items() for old, new in zip(then, now, strict=True))


def test_a_recording_plays_to_its_end():
    """Its checksums are of the release's own physics, so they need not match."""
    recording, _ = read_recording(RELEASED / "recording" / "run.replay")
    outcome = Outcome()
    worlds = list(replay(recording, outcome, to_the_end=True))
    joe = worlds[-1].simulation.crowd["Joe"]
    assert (len(worlds), outcome.errors) == (31, [])
    assert (joe.lost_limbs, type(joe.objective)) == (("arm_l",), lodur.Reach)
    assert worlds[-1].simulation.physics.state.objects["Anvil"].kind.kilograms == 50
