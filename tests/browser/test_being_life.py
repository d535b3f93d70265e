"""A life, as it is seen on the page."""

import csv
import re

import pytest
from playwright.sync_api import expect

from browser.being_player import frames_of

STAGES = ["Terminal", "Consume", "Stomach", "Lung", "Heart", "Deficit", "Rate"]
WIDTH_OF = "(part) => document.querySelector(part).getBoundingClientRect().width"
FOOD = "() => [...document.querySelectorAll('.gut .food')].map((blob) => blob.cx.baseVal.value)"


def swell_and_shrink(being_player, part):
    """Watches until a part of the diagram has grown by a tenth, and then shrunk by as much."""
    for sign in (1, -1):
        moved = f"""(part, sign, seen) => {{
            seen.push(sign * Math.log(({WIDTH_OF})(part)));
            return seen.at(-1) - Math.min(...seen) > 0.1;
        }}"""
        being_player.until(moved, part, sign, [])


def test_the_lungs_breathe_and_the_heart_beats(being_player):
    being_player.play()
    swell_and_shrink(being_player, ".anatomy .heart-organ")
    swell_and_shrink(being_player, ".anatomy .lungs")
    assert 60 <= being_player.reading("Beats") <= 100
    assert 12 <= being_player.reading("Breaths") <= 16


def test_an_unfed_being_decays_and_shows_its_hunger_until_food_is_digested(being_player, home):
    fed = being_player.reading("Glucose")
    hungry_effect = frames_of(home.folder, "hungry")
    assert not being_player.sees(hungry_effect)
    being_player.play_until_it_is("Hungry", speed=30)
    assert being_player.reading("Glucose") <= 0.35 < fed
    assert being_player.page.evaluate(FOOD) == []
    assert being_player.sees(hungry_effect)

    being_player.button("Feed").click()
    expect(being_player.state).to_contain_text("Eating")
    being_player.play_until(f"() => ({FOOD})().length > 0", speed=4)
    first_slot = being_player.page.evaluate(FOOD)[0]
    moved_on = f"(slot) => ({FOOD})().length > 0 && ({FOOD})()[0] != slot && reading('Glucose') > 0.37"
    being_player.play_until(moved_on, first_slot, speed=4)
    expect(being_player.state).not_to_contain_text("Hungry")
    assert not being_player.sees(hungry_effect)


def test_the_heart_speeds_up_in_a_sprint_and_the_page_says_why(being_player):
    muscles_share = being_player.view("Organs").locator(".meter", has_text="Muscle").locator(".figure")
    resting, share_at_rest = being_player.reading("Beats"), muscles_share.inner_text()
    being_player.start_scenario("Sprint")
    being_player.play_until("(resting) => reading('Beats') > resting + 5", resting, speed=4)
    expect(muscles_share).not_to_have_text(share_at_rest)
    assert float(muscles_share.inner_text()) > float(share_at_rest)
    expect(being_player.view("Log")).to_contain_text("it is sprinting")


def test_a_starved_being_dies_stays_dead_after_a_restart_and_leaves_a_record(being_player, home):
    name = being_player.vitals.get_by_role("heading").inner_text()
    being_player.view("Talk").get_by_role("textbox").fill("Wait, are you hungry?")
    being_player.press("Enter")
    expect(being_player.inspector).to_contain_text("I am not hungry")
    being_player.play_until_it_is("Dead", speed=1000)
    death = being_player.page.get_by_role("complementary", name="Death")
    expect(death).to_contain_text(f"{name} died of starvation")
    epitaph = death.inner_text()
    assert being_player.reading("Beats") == 0
    expect(being_player.button("Feed")).to_be_disabled()

    being_player.page.goto("about:blank")
    home.stop()
    home.start()
    being_player.page.goto(home.url)
    expect(death).to_have_text(epitaph, use_inner_text=True)
    expect(being_player.state).to_contain_text("Dead")
    expect(being_player.button("Play")).to_be_visible()

    being_player.press("f")
    expect(being_player.page.get_by_role("status", name="Notices")).to_contain_text("lasts. Start a new being.")

    being_player.begin("<b>Heir</b>")
    expect(death).to_be_hidden()
    being_player.button("Lives").click()
    lives = being_player.page.get_by_role("list", name="Earlier lives")
    lives.get_by_role("button", name=f"{name} died of starvation").click()
    record = being_player.page.get_by_role("dialog", name=name)
    expect(record.get_by_role("figure", name="Plot: Beats a minute")).to_contain_text(re.compile(r"minute\s*0\.0$"))
    with being_player.page.expect_download() as download:
        record.get_by_role("button", name="Export CSV").click()
    assert len(download.value.path().read_text().splitlines()) > 400
    record.get_by_role("tab", name="Log").click()
    expect(record).to_contain_text(f"{name} is hungry")
    record.get_by_role("tab", name="Conversation").click()
    expect(record).to_contain_text("I am not hungry")


def test_one_beat_shows_what_each_of_its_seven_stages_changed(being_player):
    being_player.button("Step one beat").click()
    stages = being_player.page.get_by_role("list", name="Stages of the beat").get_by_role("listitem")
    expect(stages.get_by_role("heading")).to_contain_text(STAGES)
    expect(stages.nth(STAGES.index("Consume"))).to_contain_text(re.compile(r"Brain glucose\s*0\.\d+ → 0\.\d+\s*−"))
    expect(stages.nth(STAGES.index("Terminal"))).to_contain_text("No change")


@pytest.mark.parametrize("choice", ["Keep", "Discard"])
def test_a_what_if_is_labelled_and_replaces_the_life_only_if_it_is_kept(being_player, choice):
    being_player.play_until("() => reading('Glucose') < 0.48", speed=30)
    being_player.page.get_by_label("Scrub through time").press("Home")
    expect(being_player.page.get_by_text("s back")).to_be_visible()
    label = being_player.page.get_by_role("complementary", name="What-if")
    expect(label).to_be_hidden()

    being_player.button("Feed").click()
    expect(being_player.state).to_contain_text("Eating")
    label.get_by_role("button", name=choice).click()
    expect(label).to_be_hidden()
    expect(being_player.state).to_contain_text("Eating" if choice == "Keep" else "Standing")
    expect(being_player.view("Log").get_by_text("you fed it")).to_have_count(1 if choice == "Keep" else 0)


def test_a_variable_that_is_set_shows_in_the_plots_and_in_the_csv_file(being_player):
    inject = being_player.view("Inject")
    inject.get_by_label("Variable").select_option("muscle.glucose")
    inject.get_by_label("Value, as a number").fill("1")
    being_player.press("Enter")
    being_player.until("() => document.querySelector('.vitals footer').textContent.includes('Glucose0.6')")
    being_player.play_until("() => reading('Glucose') < 0.59", speed=4)

    plots = being_player.view("Plots")
    expect(plots.get_by_role("figure", name="Plot: Glucose by organ")).to_contain_text(re.compile(r"Muscle\s*0\.[6-9]"))
    with being_player.page.expect_download() as download:
        being_player.button("Export CSV").click()
    with download.value.path().open(newline="", encoding="utf-8") as file:
        assert max(float(row["muscle.glucose"]) for row in csv.DictReader(file)) > 0.9
