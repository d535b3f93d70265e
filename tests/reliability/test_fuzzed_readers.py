"""Whatever a reader is given, it returns something usable or raises one `ValueError`."""

import json
import tracemalloc
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reliability import measure_limits
from reliability.mangling import seeded, with_bytes_wrong, with_one_value_wrong
from sandbox.player import Player

from lodur.content import ContentStore, read_documents
from lodur.content.documents import Objective
from lodur_harness.being.land.png import encode_png
from lodur_harness.being.sprites import STATES, read_sprites
from lodur_harness.sandbox import Room, Sandbox
from lodur_harness.server.connection import CommandReader
from lodur_harness.server.protocol import tools
from lodur_harness.server.protocol.chat import Say
from lodur_harness.server.protocol.inspector import Inject, SetVariable, Treat, Tune
from lodur_harness.server.protocol.shared import Notice, Scrub, SetSpeed
from lodur_harness.server.tab import Tab

STORE = Path(__file__).parents[1] / "content" / "content-v1.cc"
PICTURE = encode_png(np.full((8, 16, 4), 200, np.uint8))
BOX = {"x": 0, "y": 0, "w": 8, "h": 8}
CEL = {"frame": BOX, "duration": 80, "rotated": False, "spriteSourceSize": BOX, "sourceSize": {"w": 9, "h": 9}}
TAGS = [
    {"name": "idle", "from": 0, "to": 1, "direction": "pingpong"},
    {"name": "idle-start", "from": 1, "to": 1, "direction": "pingpong_reverse", "repeat": "2"},
]
FRAMES = json.dumps(
    {"frames": {"a 0": CEL, "a 1": CEL}, "meta": {"size": {"w": 16, "h": 8}, "frameTags": TAGS}}
).encode()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzzed")


@seeded(250)
@given(st.data())
def test_a_sprite_sheet_with_anything_wrong_is_refused_by_name_or_shows_every_state(folder, data):
    picture, frames = PICTURE, FRAMES
    match data.draw(st.sampled_from(["value", "value", "text", "picture"])):
        case "value":
            frames = json.dumps(data.draw(with_one_value_wrong(json.loads(frames)))).encode()
        case "text":
            frames = data.draw(with_bytes_wrong(frames))
        case "picture":
            picture = data.draw(with_bytes_wrong(picture))
    (folder / "sprites.png").write_bytes(picture)
    (folder / "sprites.json").write_bytes(frames)
    try:
        sprites = read_sprites(folder)
    except ValueError as error:
        assert str(error).startswith("sprites.") and "\n" not in str(error)
    else:
        assert all(sprites.frame_at(state, seconds).width >= 0 for state in STATES for seconds in (0, 0.3, 1e6))


@seeded(200)
@given(st.data())
def test_a_store_with_anything_wrong_in_its_frame_is_refused_or_read(folder, data):
    content, file = STORE.read_bytes(), folder / "framed.cc"
    values = with_one_value_wrong(msgspec.msgpack.decode(content)).map(msgspec.msgpack.encode)
    file.write_bytes(data.draw(values | with_bytes_wrong(content)))
    try:
        names = {each.name for each in read_documents(file)}
    except ValueError as error:
        assert "\n" not in str(error)
    else:
        assert names <= {"Troll", "Bridge troll", "Ember pot", "Bridge"}


@seeded(60)
@given(st.data())
def test_a_document_with_a_wrong_value_under_a_right_checksum_is_reported_or_plays(folder, data):
    form, catalogue, records = msgspec.msgpack.decode(STORE.read_bytes())
    records = [each for each in records if each[0] != "checksums"]  # as another program may write it
    record = data.draw(st.sampled_from(records))
    record[3] = msgspec.msgpack.encode(data.draw(with_one_value_wrong(msgspec.msgpack.decode(record[3]))))
    (folder / "content.cc").write_bytes(msgspec.msgpack.encode([form, catalogue, records]))
    store = ContentStore(folder)
    assert "Open ground" in store.names("level")
    if not store.problems():
        try:
            world = Sandbox(store, "Bridge", Room(2, 3, 2))
        except ValueError:
            return
        world.join(1)
        world.step()
        assert world.simulation.crowd.time > 0


SPOT = tools.Spot((0.0, 0.0, 1.0), "Joe", "hand_r")
COMMANDS = [
    tools.Place("object", "Ball", (1.0, 0.0, 0.0), name="B"),
    tools.Place("puppet", "Ordinary", (1.0, 1.0, 0.0)),
    *(tools.Grab(SPOT), tools.Drag((0.0, 1.0, 2.0)), tools.Release((1.0, 0.0, 0.0)), tools.Pin(SPOT)),
    *(tools.Rope(SPOT, tools.Spot((1.0, 1.0, 2.0))), tools.Strike("shove", SPOT, (1.0, 0.0, 0.0))),
    *(tools.Want("Joe", Objective("reach")), tools.SetPull("Joe", 0.5), Scrub(0.0), SetSpeed(1.0), Say("Joe", "Hi")),
    *(Tune("Joe", "pain_weight", 0.5, "head"), SetVariable("Joe", "blood", 0.9), Treat("Joe", "food", 0.5, "head")),
    Inject("Joe", "heat", "head", 60.0, 1.0, direction=(1.0, 0.0, 0.0)),
]


@pytest.fixture(scope="module")
def player(tmp_path_factory):
    player = Player(tmp_path_factory.mktemp("wire"), room=Room(2, 2, 2))
    player.puppet(name="Joe")
    return player


@seeded(400)
@given(st.data())
def test_a_message_with_anything_wrong_gets_a_notice_or_is_obeyed_and_the_world_plays_on(player, data):
    good = msgspec.json.encode(data.draw(st.sampled_from(COMMANDS)))
    values = with_one_value_wrong(json.loads(good)).map(lambda each: json.dumps(each).encode())
    tab = Tab()
    CommandReader(tab).take(data.draw(values | with_bytes_wrong(good)), now=0.0)
    if (command := tab.next_command()) is None:
        assert b"A command was ignored" in tab.next_message()
        return
    player.tries(command)
    player.wait(1 / 60)
    assert player.drawn("Joe") and not [each for each in player.heard if type(each) is Notice and each.level == "error"]


@pytest.mark.parametrize("kind", ["level", "clip", "store", "sprites", "recording"])
def test_a_file_of_four_gigabytes_is_refused_unread(tmp_path, kind):
    read = measure_limits.swollen(*getattr(measure_limits, kind)(tmp_path, 1))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=r"\d+ Mi?B"):
            read()
        assert tracemalloc.get_traced_memory()[1] < 4 * 2**20
    finally:
        tracemalloc.stop()
