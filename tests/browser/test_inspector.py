import re

import pytest
from playwright.sync_api import expect


def test_an_injected_burn_shows_in_every_view(player):
    joe = player.place("Ordinary", (0, 0, 0))
    inject = player.inspect(joe, "Inject")
    inject.get_by_label("Region").select_option("Left hand")
    inject.get_by_label("Heat, °C, as a number").fill("400")
    inject.get_by_role("button", name="Inject").click()
    player.play_for(1)

    expect(player.view("Body").get_by_role("list", name="Injuries")).to_contain_text("Left hand burn")
    expect(player.view("Organs").get_by_role("row")).to_have_count(6)
    expect(player.view("Plots")).to_contain_text(re.compile(r"Pain\s*(0\.[1-9]|0\.0[1-9]|1)"))
    layers = ["Perception", "Reflex", "Drive", "Behaviour", "Body"]
    expect(player.view("Layers").get_by_role("heading")).to_contain_text(layers)
    expect(player.view("Why").get_by_role("row", name=re.compile(r"^Writhe \d"))).to_be_visible()


def test_a_tuned_puppet_becomes_a_new_sort_in_the_palette(player):
    joe = player.place("Ordinary", (0, 0, 0))
    tune = player.inspect(joe, "Tune")
    tune.get_by_label("Find a parameter").fill("nerve speed")
    tune.get_by_label("Nerve speed, as a number").fill("9")
    player.press("Enter")
    expect(tune).to_contain_text("Changed: Nerve speed")
    tune.get_by_label("Name of a new sort").fill("Sluggish")
    player.press("Enter")

    second = player.place("Sluggish", (-1, -1, 0))
    tune = player.inspect(second, "Tune")
    expect(player.inspector).to_contain_text("Sluggish")
    expect(tune.get_by_label("Nerve speed, as a number")).to_have_value("9")


def test_the_arrow_keys_move_a_slider_where_its_steps_are_very_small(player):
    tune = player.inspect(player.place("Ordinary", (0, 0, 0)), "Tune")
    tune.get_by_label("Find a parameter").fill("burn from")
    slider = tune.get_by_role("slider", name="Burn from (°C)")
    slider.press("Home")
    for _ in range(15):
        slider.press("ArrowRight")
    expect(tune.get_by_label("Burn from (°C), as a number")).to_have_value("36.6")


def test_a_refused_number_is_explained_clear_of_the_footer_until_the_parameter_is_reset(player):
    tune = player.inspect(player.place("Ordinary", (0, 0, 0)), "Tune")
    tune.get_by_label("Find a parameter").fill("pain")
    box = tune.get_by_label("Blow half pain (N s) ×, as a number")
    for text in ("0,5", "99"):
        box.fill(text)
        box.press("Enter")
    expect(tune).to_contain_text("Changed: Blow half pain")
    refusal = tune.get_by_text("not 99")
    place = refusal.bounding_box()
    assert place["y"] + place["height"] <= tune.locator("footer").bounding_box()["y"]
    player.button("Reset Blow half pain (N s)").click()
    expect(refusal).to_have_count(0)


def test_a_scenarios_time_reads_never_until_it_is_given_one(player):
    player.press("l")
    player.page.get_by_role("region", name="Scenarios").get_by_role("button", name="Bleed out").click()
    slider = player.page.get_by_role("slider", name="Stop after (s)")
    box = player.page.get_by_label("Stop after (s), as a number")
    expect(box).to_have_value("never")
    for key, reading in [("ArrowRight", "0"), ("ArrowLeft", "never"), ("End", "3600")]:
        slider.press(key)
        expect(box).to_have_value(reading)
    box.fill("Never")
    box.blur()
    expect(slider).to_have_attribute("aria-valuetext", "never")


def test_a_scenario_plays_to_an_audience_with_a_heartbeat_and_captions(player):
    player.press("l")
    player.page.get_by_role("region", name="Scenarios").get_by_role("button", name="Gunshot").click()
    player.button("Launch").click()
    player.events.get_by_role("button", name="is startled").first.press("Enter")  # which goes back to it
    player.press(*["."] * 10, "p")  # before one of them flees

    expect(player.page.get_by_role("log", name="Captions")).to_contain_text("is startled by a gunshot")
    expect(player.page.get_by_role("figure", name="Heartbeat")).to_contain_text(re.compile(r"[1-9]\d"))
    expect(player.page.get_by_role("button")).to_have_count(1)
    player.press("p")
    expect(player.button("Grab")).to_be_visible()


def test_the_main_caption_holds_a_wound_through_the_flinches_that_follow(player):
    joe = player.place("Ordinary", (0, 0, 0))
    player.use("Shoot", joe, "thigh_l")
    player.until_done(f"Shoot {joe}")
    player.press(*["."] * 40)
    expect(player.events).to_contain_text("back from a shot")
    player.press("p")
    expect(player.page.get_by_role("log", name="Captions").locator(".main")).to_have_text(
        f"{joe} is shot in the left thigh"
    )


# The text that is clipped by its own box, runs off the page, or is printed over other text.
MISPRINTS = """() => {
    const texts = [];
    const faults = [];
    const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode;
        if (!node.data.trim() || node.parentElement.closest(".stage, title, option")) continue;
        const range = new Range();
        range.selectNode(node);
        for (let { left, right, top, bottom } of range.getClientRects()) {
            let scrolls = false;
            for (let box = node.parentElement; box; box = box.parentElement) {
                const { overflowY } = getComputedStyle(box);
                if (overflowY === "visible") continue;
                const edge = (box === document.body ? box.querySelector("main") : box).getBoundingClientRect();
                scrolls ||= overflowY === "auto";
                const isCut = left < edge.left - 1 || right > edge.right + 1 || (!scrolls && bottom > edge.bottom + 1);
                if (isCut) faults.push(`cut off: ${node.data}`);
                [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
            }
            for (const other of texts) {
                const across = Math.min(right, other.right) - Math.max(left, other.left);
                const down = Math.min(bottom, other.bottom) - Math.max(top, other.top);
                if (other.node !== node && across > 1 && down > 4) faults.push(`${node.data} over ${other.node.data}`);
            }
            texts.push({ node, left, right, top, bottom });
        }
    }
    return faults;
}"""


@pytest.mark.parametrize(("width", "height"), [(1280, 720), (390, 760)])
def test_no_text_is_cut_off_or_overprinted(player, width, height):
    page = player.page
    joe = player.place("Ordinary", (0, 0, 0))
    player.use("Shoot", joe, "thigh_l")
    player.use("Burn", joe, "upper_arm_r")
    player.use("Goal", joe)
    player.click_at((0, -2, 0))
    player.press(*["."] * 20)
    usual = page.viewport_size
    page.set_viewport_size({"width": width, "height": height})
    try:
        assert page.evaluate(MISPRINTS) == []
        player.press("]")
        expect(player.inspector).to_contain_text("ml of blood a second at 4× tempo")
        for view in ("Body", "Organs", "Plots", "Layers", "Why", "Tune", "Inject", "Chat"):
            expect(player.view(view)).to_be_visible()
            assert page.evaluate(MISPRINTS) == [], view
    finally:
        page.set_viewport_size(usual)
