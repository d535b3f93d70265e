"""The chat in the sandbox's inspector."""

from threading import Event

import pytest
from playwright.sync_api import expect
from voice.mock_model import DONE, LAST_WORD, MockModel, usage, words

from browser.conftest import BARE_LEVEL
from browser.player import Player
from browser.serving import Server

KEY = "sk-made-up-0123456789"
MARKUP = '<img src="x"> <b>hello</b>'


def open_chat(player):
    joe = player.place("Ordinary", (0, 0, 0))
    chat = player.inspect(joe, "Chat")
    return joe, chat, chat.get_by_role("textbox", name=f"Message to {joe}"), chat.get_by_role("log")


def test_a_puppet_is_questioned_from_the_keyboard_and_typing_is_only_text(player):
    joe, chat, box, log = open_chat(player)
    expect(chat).to_contain_text("Rule-based voice")
    box.press_sequentially("pulse, please?")  # every one of which could be a shortcut
    player.press("Enter")
    expect(log).to_contain_text(f"{joe} · rule-based")
    expect(log).to_contain_text("times a minute")
    expect(box).to_have_value("")
    player.press("ArrowUp")
    expect(box).to_have_value("pulse, please?")

    box.fill(MARKUP)
    player.press("Enter")
    expect(log).to_contain_text(MARKUP)
    chat.get_by_role("button", name="Raise your hand").press("Enter")
    expect(log.get_by_text("All right, I will raise my hand.")).to_be_in_viewport()
    expect(chat).to_contain_text("The world is paused")


@pytest.fixture
def modelled(chromium, tmp_path, monkeypatch):
    """A server of its own, which speaks through a mock. Also gives all that reached the page."""
    with MockModel() as model:
        for name, value in {"URL": model.url, "MODEL": "tiny", "KEY": KEY, "TIMEOUT": "120"}.items():
            monkeypatch.setenv(f"LODUR_CHAT_{name}", value)
        with Server(tmp_path, BARE_LEVEL) as server, chromium.new_page(viewport={"width": 1280, "height": 720}) as page:
            frames = []
            page.add_init_script("localStorage.setItem('lodur.quality', 'fastest')")
            page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
            page.goto(server.url)
            player = Player(page)
            player.button(f"Levels and scenarios. Now: {BARE_LEVEL}").wait_for()
            player.pause()
            yield player, model, frames


def test_a_model_streams_onto_the_page_can_be_stopped_and_keeps_its_key(modelled):
    player, model, frames = modelled
    joe, chat, box, log = open_chat(player)
    gate = Event()
    model.will_stream(words("I am"), gate, words(" well."), LAST_WORD, usage(12), DONE)
    model.will_stream(words("Once upon"), Event())
    model.will_answer(500, {"error": f"Bad {KEY}"})

    chat.get_by_role("button", name="How are you?").click()
    expect(log.get_by_text("I am", exact=True)).to_be_visible()
    gate.set()
    expect(log).to_contain_text(f"{joe} · tiny · 12 tokensI am well.")

    box.fill("A story")
    box.press("Enter")
    expect(log).to_contain_text("Once upon")
    box.press("Escape")
    expect(log).to_contain_text("You cut the reply short.")

    box.fill("Are you hungry?")
    box.press("Enter")
    expect(log).to_contain_text("status 500")
    expect(log).to_contain_text("I am not hungry")
    assert model.asked[0].headers["Authorization"] == f"Bearer {KEY}"
    assert any("status 500" in str(frame) for frame in frames)
    assert not any(KEY in str(frame) for frame in frames)
