"""Tabs come, go, stall and misbehave over real sockets, and the world plays on."""

from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from lodur_harness.server.connection import MAX_COMMAND_BYTES, MAX_MESSAGE_BYTES
from lodur_harness.server.protocol import Post
from lodur_harness.server.protocol.shared import Notice


@pytest.fixture
def address(serve):
    return serve()


@pytest.fixture
def tab(address, open_tab):
    tab = open_tab(address)
    assert tab.next("Notice")["text"] == "welcome"
    return tab


def assert_still_playing(tab):
    tab.send("Use", name="lamp")
    while tab.next("Notice")["text"] != "used lamp":
        pass
    assert tab.next("Clock")["time"] < tab.next("Clock")["time"]


def test_what_one_tab_does_every_tab_sees(address, open_tab):
    tabs = [open_tab(address) for _ in range(5)]
    assert [each.next("Notice")["text"] for each in tabs] == ["welcome"] * 5
    tabs[0].send("Use", name="<b>lamp</b>")
    assert [each.next("Notice")["text"] for each in tabs] == ["used <b>lamp</b>"] * 5


def test_a_closed_tab_has_its_last_command_obeyed_and_then_leaves(address, open_tab, tab, world):
    other = open_tab(address)
    other.send("Use", name="door")
    other.socket.close()
    assert tab.next("Notice")["text"] == "used door"
    while len(world.tabs) > 1:
        assert tab.next("Clock")["time"] < 1800


def test_a_stalled_tab_holds_nobody_up_and_skips_to_the_present(address, open_tab, tab, world):
    stalled = open_tab(address, max_queue=1)
    stalled.next("Clock")
    world.extra_views = [Post(Notice("info", "x" * 2**21), tab=max(world.tabs))]  # soon fills the system's buffers
    present = [tab.next("Clock")["time"] for _ in range(40)][-1]
    world.extra_views = []

    stale_views = 0
    while stalled.next("Clock")["time"] < present:
        stale_views += 1
    assert stale_views < 30


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("hello", "malformed"),
        (b"\xff\x00", "malformed"),
        ("[" * 50_000, "Expected object"),
        ('{"type": "SaveLevel", "name": ""}', "A name needs 1 to 60 characters"),
        ('{"type": "Conquer"}', "Conquer"),
        ('{"type": "Use"}', "name"),
        ('{"type": "Drag", "to": [NaN, 0, 0]}', "malformed"),
        ('{"type": "Drag", "to": [null, 0, 0]}', "to.0: Expected float"),  # how a browser writes NaN
        ('{"type": "Drag", "to": [1e999, 0, 0]}', "out of range"),
        (" " * (MAX_COMMAND_BYTES + 1), "over 64 KB"),
    ],
    ids=lambda each: ascii(each)[:40],
)
def test_a_bad_message_never_reaches_the_world_and_its_sender_is_told(tab, world, message, cause):
    tab.socket.send(message)
    assert cause in tab.next("Notice")["text"]
    assert world.commands == []
    assert_still_playing(tab)


def test_a_huge_message_gets_a_notice_and_closes_only_its_own_socket(address, open_tab, tab):
    other = open_tab(address)
    assert other.next("Notice")["text"] == "welcome"
    with suppress(ConnectionClosed):  # the answer can come before the last of it has gone
        other.socket.send(" " * (MAX_MESSAGE_BYTES + 1))
    assert other.next("Notice")["text"] == "A message was over 4 MB, so the connection was closed."
    with pytest.raises(ConnectionClosed, match="1009"):
        other.next("Nothing")
    assert_still_playing(tab)


def test_a_flood_is_thinned_and_its_sender_told(address, open_tab, tab, world):
    flooder = open_tab(address)
    for _ in range(1000):
        flooder.send("Undo")
    while "ignored" not in flooder.next("Notice")["text"]:
        pass
    assert_still_playing(tab)
    assert len(world.commands) < 1000


def test_a_refusal_and_a_bug_in_a_command_are_both_reported(tab, caplog):
    tab.send("Pause", paused=True)
    assert tab.next("Notice") == {"type": "Notice", "level": "warning", "text": "This world never pauses."}
    tab.send("Delete", name="crate")
    assert "Something went wrong in Delete: KeyError('crate')" in tab.next("Notice")["text"]
    assert "Traceback" in caplog.text
    assert_still_playing(tab)
