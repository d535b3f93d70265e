import re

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
    player.press(*["."] * 30, "p")

    expect(player.page.get_by_role("log", name="Captions")).to_contain_text("is startled")
    expect(player.page.get_by_role("figure", name="Heartbeat")).to_contain_text(re.compile(r"[1-9]\d"))
    expect(player.page.get_by_role("button")).to_have_count(1)
    player.press("p")
    expect(player.button("Grab")).to_be_visible()
