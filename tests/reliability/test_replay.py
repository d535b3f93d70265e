"""A run is downloaded as a file, and `lodur replay` plays it again."""

import hashlib
import struct
import tracemalloc
import zlib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image
from reliability.mangling import seeded, with_bytes_wrong, with_one_value_wrong
from sandbox.player import TAB, Player

from lodur.content import ObjectDocument
from lodur_harness.cli import main
from lodur_harness.sandbox import Room
from lodur_harness.sandbox.recording import file
from lodur_harness.sandbox.recording.replay import Outcome, replay
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.server.protocol.chat import Say
from lodur_harness.server.protocol.scene import Download
from lodur_harness.server.protocol.shared import Pause, Scrub, SetSpeed
from lodur_harness.server.protocol.tools import Delete, Launch, LoadLevel, SaveRecording, Undo

ROOM = Room(puppets=1, objects=2, links=1)


def download(player):
    player.tries(SaveRecording())
    return player.last(Download).content


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """It uses content that only this player has, and changes that in mid-run."""
    player = Player(tmp_path_factory.mktemp("recorded"), room=ROOM)
    player.do(SetSpeed(2.0), LoadLevel("Open ground"))
    player.puppet(name="Joe")
    for kilograms in (5.0, 50.0):
        player.store.put(ObjectDocument("Anvil", kilograms=kilograms))
        player.thing("Anvil", 0.45, z=0.3)
        player.wait(0.25)
    player.carry("Joe", "hand_r", (1.0, 1.0, 2.0), 0.1)
    player.world.leave(TAB)
    player.wait(0.1)
    player.do(Scrub(0.8), Say("Joe", "Raise your hand, my secret friend"), Pause(False))
    player.refusal(Delete("nobody"))
    player.wait(0.1)
    player.strike("sever", "Joe", "shin_l")
    player.do(Undo())
    player.wait(0.1)
    assert player.world.simulation.crowd["Joe"].objective
    return download(player)


@pytest.fixture
def lodur_replay(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))

    def run(content, *flags):
        (tmp_path / "run.replay").write_bytes(content)
        status = main(["replay", str(tmp_path / "run.replay"), *map(str, flags)])
        assert not (tmp_path / "data").exists()
        return status, *capsys.readouterr()

    return run


def test_a_run_replays_exactly_and_its_file_holds_no_words_of_the_chat(recorded, lodur_replay):
    assert lodur_replay(recorded) == (0, "The replay matched: 54 frames and 16 inputs.\n", "")
    assert b"secret" not in msgspec.msgpack.encode(file.unpack(recorded)[0])


@pytest.mark.parametrize("scenario", ["poke", "starve"])
def test_a_scenario_replays_too(tmp_path, lodur_replay, scenario):
    player = Player(tmp_path / "mine", room=ROOM)
    player.do(Launch(scenario, seed=7))
    player.wait(0.2)
    assert lodur_replay(download(player))[:2] == (0, "The replay matched: 12 frames and 0 inputs.\n")


def test_the_first_frame_that_differs_is_named(tmp_path, lodur_replay):
    player = Player(tmp_path / "mine", room=ROOM)
    player.puppet()
    player.wait(0.1)
    player.world.simulation.physics.model.opt.gravity[2] += 1e-9
    player.wait(0.1)
    status, _, errors = lodur_replay(download(player))
    assert (status, errors) == (1, "lodur: The replay first differed at frame 7 of 12 (0.12 s), in the frame itself.\n")


def test_a_bug_that_the_run_met_is_met_again_and_shown(tmp_path, lodur_replay, monkeypatch):
    player = Player(tmp_path / "mine", room=ROOM)
    player.wait(0.1)
    advance = PhysicsSimulation.advance
    monkeypatch.setattr(
        PhysicsSimulation, "advance", lambda self, dt: {}["bug"] if self.crowd.time > 0.09 else advance(self, dt)
    )
    with pytest.raises(KeyError):
        player.world.step()
    status, out, _ = lodur_replay(download(player))
    assert status == 0
    assert out.startswith("Frame 7 (0.10 s): Traceback")
    assert "KeyError: 'bug'" in out


def test_a_file_from_elsewhere_is_played_with_a_notice(recorded, lodur_replay):
    versions = replace(file.Versions.current(), mujoco="4.0.1", platform="Plan9 mips")
    status, out, errors = lodur_replay(file.pack(file.unpack(recorded)[0], versions))
    assert status == 0
    assert "matched" in out
    assert "MuJoCo 4.0.1 (this is " in errors
    assert "Plan9 mips (this is " in errors
    assert "may not replay" in errors


def test_a_recording_stops_at_its_limit_says_so_and_still_replays(tmp_path, lodur_replay, monkeypatch):
    monkeypatch.setattr(file, "MAX_FRAMES", 5)
    player = Player(tmp_path / "mine", room=ROOM)
    player.wait(0.2)
    player.puppet()
    assert "only the first part" in player.refusal(SaveRecording())
    status, out, errors = lodur_replay(download(player))
    assert (status, out) == (0, "The replay matched: 5 frames and 0 inputs.\n")
    assert "first part" in errors


def test_a_replay_can_be_filmed(recorded, lodur_replay, tmp_path):
    assert lodur_replay(recorded, "--film", tmp_path / "sheet.png")[0] == 0
    assert Image.open(tmp_path / "sheet.png").size == (1936, 1564)


def sealed(body):
    versions = msgspec.json.encode(file.Versions.current())
    rest = versions + body
    return struct.pack("<8sH32sH", b"LODURRUN", 1, hashlib.sha256(rest).digest(), len(versions)) + rest


DAMAGE = {
    "It is not a recording": lambda good: b"",
    "does not match its checksum": lambda good: good[:-1],
    "in format 2, and this Lodur reads 1": lambda good: good[:8] + b"\x02" + good[9:],
    "It is over 32 MB": lambda good: good.ljust(file.MAX_BYTES + 1),
    "Replay it with Lodur 9.0": lambda good: file.pack({}, replace(file.Versions.current(), lodur="9.0")),
    "It is damaged: frames": lambda good: file.pack(msgspec.structs.asdict(file.unpack(good)[0]) | {"frames": 10**9}),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_gets_one_line_and_status_2(recorded, lodur_replay, cause):
    status, out, errors = lodur_replay(DAMAGE[cause](recorded))
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_within_the_limit_s_memory():
    packer, zeros = zlib.compressobj(1), bytes(2**20)
    content = sealed(b"".join([*(packer.compress(zeros) for _ in range(200)), packer.flush()]))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="unpacks to over 32 MB"):
            file.unpack(content)
        assert tracemalloc.get_traced_memory()[1] < 3 * file.MAX_BYTES
    finally:
        tracemalloc.stop()


@seeded(60)
@given(st.data())
def test_a_recording_with_anything_wrong_is_refused_or_plays(recorded, data):
    recording, _ = file.unpack(recorded)
    inputs = [each for each in recording.inputs if each[0] == 0]
    short = replace(recording, frames=1, inputs=inputs, checksums=recording.checksums[: 4 * (2 + len(inputs))])
    body = msgspec.msgpack.encode(short)
    values = with_one_value_wrong(msgspec.msgpack.decode(body)).map(file.pack)
    content = data.draw(values | with_bytes_wrong(body).map(zlib.compress).map(sealed) | with_bytes_wrong(recorded))
    outcome = Outcome()
    try:
        list(replay(file.unpack(content)[0], outcome, to_the_end=True))
    except ValueError as error:
        assert "\n" not in str(error)
    assert outcome.errors == []
