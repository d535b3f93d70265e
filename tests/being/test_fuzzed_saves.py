"""A saved being with one wrong value under a right checksum is refused in one line, or lives on."""

from pathlib import Path

import msgspec
from being.player import BeingPlayer
from hypothesis import given
from hypothesis import strategies as st
from reliability.mangling import seeded, with_one_value_wrong

SAVE = Path(__file__).with_name("being-v1.cc")


@seeded(30)
@given(st.data())
def test_a_being_with_any_one_value_wrong_is_refused_or_lives(meadow_folder, data):
    form, catalogue, records = msgspec.msgpack.decode(SAVE.read_bytes())
    (record,) = [each for each in records if each[0] != "checksums"]
    record[3] = msgspec.msgpack.encode(data.draw(with_one_value_wrong(msgspec.msgpack.decode(record[3]))))
    (meadow_folder / "being.cc").write_bytes(msgspec.msgpack.encode([form, catalogue, [record]]))
    try:
        player = BeingPlayer(meadow_folder)
    except ValueError as error:
        assert "being" in str(error)
        assert "\n" not in str(error)
        return
    try:
        player.send("WatchHistory", seconds=60)
        player.wait(0.1)
        assert player.being.name == "Embla"
        assert 0 <= player.who.blood <= 1
    finally:
        player.world.close()
