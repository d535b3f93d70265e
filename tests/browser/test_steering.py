"""Steering a puppet from the page."""

import pytest
from playwright.sync_api import expect

# The page's commands, and a gamepad whose sticks and buttons the test sets.
RIG = """() => {
    const send = WebSocket.prototype.send;
    window.sticks = [];
    WebSocket.prototype.send = function (text) {
        if (JSON.parse(text).type === "Steer") sticks.push(JSON.parse(text));
        send.call(this, text);
    };
    window.pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: [] };
    navigator.getGamepads = () => [null, pad];
    dispatchEvent(new Event("gamepadconnected"));
    window.unrig = () => {
        WebSocket.prototype.send = send;
        delete navigator.getGamepads;
        dispatchEvent(new Event("gamepaddisconnected"));
    };
}"""


@pytest.fixture
def page(player):
    player.page.evaluate(RIG)
    yield player.page
    player.page.evaluate("() => unrig()")


def test_the_keys_and_a_gamepad_steer_a_puppet_from_the_cameras_point_of_view(player, page):
    def until_stick_is(x, y):
        player.until("(x, y) => String(sticks.at(-1)?.velocity) === String([x, y])", x, y)

    player.open_level("The terrace")
    page.evaluate("() => sandbox.aim({ look_at: [0, -2, 1], distance: 5, azimuth: 90, elevation: -20 })")
    hint = page.get_by_role("complementary", name="Steering")
    player.press("g")
    expect(hint).to_contain_text("Steering Pip")

    page.keyboard.down("a")
    until_stick_is(-1.3, 0)
    player.play_for(2)
    assert player.where("Pip")[0] < -0.8
    assert player.pixel_of(player.where("Pip"))[0] == pytest.approx(page.viewport_size["width"] / 2, abs=200)
    page.keyboard.down("Shift")
    until_stick_is(-4, 0)
    page.keyboard.up("Shift")
    player.press("e", "q")
    until_stick_is(-1, 0)
    player.until("() => sticks.at(-1).facing === 1.57 && sticks.at(-1).crouch === 1")
    page.evaluate("() => dispatchEvent(new Event('blur'))")
    until_stick_is(0, 0)
    page.keyboard.up("a")
    player.press("e", "q", "Control+s")

    page.get_by_label("Name of the level").fill("")
    page.keyboard.type("wage")
    expect(page.get_by_label("Name of the level")).to_have_value("wage")
    player.press("Escape")
    expect(hint.get_by_role("button", name="Strafe")).to_have_attribute("aria-pressed", "false")

    page.evaluate("() => { pad.axes[1] = -1 }")
    until_stick_is(0, 4)
    page.evaluate("() => { pad.buttons[9] = { pressed: true } }")
    expect(hint).to_have_count(0)
    assert page.evaluate("() => sticks.at(-1).who") is None
