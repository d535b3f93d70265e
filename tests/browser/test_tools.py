from math import dist

import pytest
from playwright.sync_api import expect

TABLE_M = 0.76
TABLE = f"""<mujoco><worldbody><geom type="plane" size="9 9 1"/>
<geom type="box" size=".45 .6 .02" pos=".95 0 {TABLE_M - 0.02}"/></worldbody></mujoco>"""


def test_a_crate_can_be_lifted_pinned_deleted_and_brought_back(player):
    crate = player.place("Crate", (0, 0, 0))
    mouse = player.page.mouse
    player.play()
    mouse.move(*player.pixel_of(player.where(crate)))
    mouse.down()
    mouse.move(*player.pixel_of((0, 0, 1.6)), steps=3)
    player.until("(name) => sandbox.locate(name)[2] > 1", crate)
    player.pause()
    mouse.up()

    player.use("Pin", crate)
    player.until_done(f"Pin {crate}")
    player.play_for(1)
    assert player.where(crate)[2] > 0.6

    player.use("Delete", crate)
    player.until("() => document.querySelector('[aria-label^=\"Undo: Delete\"]')")
    player.press("Control+z")
    player.until_done(f"Pin {crate}")
    player.press("Control+z", "Control+z")
    player.until("(name) => sandbox.locate(name)?.[2] < 0.4", crate)


def test_a_rope_holds_a_shoved_ball(player):
    ball = player.place("Ball", (0, 0, 0))
    player.use("Rope", ball)
    player.click_at(stake := (0.6, 0.6, 0))
    player.until_done(f"Rope {ball}")

    player.use("Shove", ball)
    player.until_done(f"Shove {ball}")
    player.play_for(1)

    assert dist(player.where(ball), (0, 0, 0.1)) > 0.1
    assert dist(player.where(ball), stake) < 1.2


def test_pokes_cuts_and_shots_land_where_they_are_aimed(player):
    joe = player.place("Ordinary", (0, 0, 0))
    injuries = player.inspect(joe).get_by_role("list", name="Injuries")

    player.use("Poke", joe, "head")
    player.until_done(f"Poke {joe}")
    player.use("Cut", joe, "thigh_r")
    expect(injuries).to_contain_text("Right thigh cut")
    player.use("Shoot", joe, "abdomen")
    expect(injuries).to_contain_text("Abdomen")

    player.use("Sever", joe, "head")
    expect(player.notices).to_contain_text("Only an arm or a leg can be severed")


def test_a_paused_world_steps_by_frames_and_can_be_slowed(player):
    paused_at, reading = player.time(), player.clock.inner_text()
    player.press(*["."] * 12)
    expect(player.clock).not_to_have_text(reading)
    player.until_still()
    assert player.time() == pytest.approx(paused_at + 0.2, abs=0.11)

    player.press("m")
    expect(player.button("0.25×")).to_have_attribute("aria-pressed", "true")
    player.press("m")
    expect(player.button("1×")).to_have_attribute("aria-pressed", "true")


def test_a_trap_is_built_and_sprung_in_a_paused_world(player):
    ball = player.place("Ball", (0, 0, 0))
    mouse = player.page.mouse
    mouse.move(*player.pixel_of(player.where(ball)))
    mouse.down()
    mouse.move(*player.pixel_of((0, 0, 1.5)), steps=3)
    mouse.up()
    player.until("(name) => sandbox.locate(name)[2] > 1.2", ball)

    for tool in ("Cut", "Burn"):
        player.use("Rope", ball)
        player.click_at(stake := (0.0, 1.5, 0.0))
        player.until_done(f"Rope {ball}")
        player.until_still()
        player.button(tool).press("Enter")
        player.click_at([(a + b) / 2 for a, b in zip(player.where(ball), stake, strict=True)])
        player.until_done(f"{tool} rope 1")


def test_a_tourniquet_and_a_goal_go_to_the_puppet_that_is_clicked(player):
    joe = player.place("Ordinary", (0, 0, 0))
    player.use("Cut", joe, "thigh_l")
    player.use("Cut", joe, "thigh_r")
    expect(player.events.get_by_role("listitem")).to_contain_text([f"{joe} is cut on both thighs"])
    player.button("Tourniquet").press("Enter")
    player.click_at(player.where(joe, "thigh_l"))
    player.until_done(f"Use Tourniquet on {joe}")

    player.use("Goal", joe)
    expect(player.page.get_by_text(f"Now click the place that {joe} should want")).to_be_visible()
    expect(player.inspector).to_be_hidden()
    player.click_at((0, -2, 0))
    player.until_done(f"Give {joe} an objective")


def test_a_hand_that_is_dragged_onto_a_hot_table_leaves_it_and_the_puppet_stays_up(player):
    player.drop({"table.xml": TABLE})
    expect(player.button("Levels and scenarios. Now: table")).to_be_visible()
    player.pause()
    player.page.evaluate("sandbox.aim({ look_at: [0.4, 0, 0.9], distance: 3.2, azimuth: 90, elevation: -15 })")
    player.until_still()
    joe = player.place("Ordinary", (0, 0, 0))
    player.play_for(0.5)
    _, y, _ = hand = player.where(joe, "hand_l")  # it faces the camera, so this one is nearer the table
    plate = player.place("Hot plate", (0.95, y, TABLE_M))
    player.play_for(0.5)
    mouse = player.page.mouse
    player.press("1")
    mouse.move(*player.pixel_of(hand))
    mouse.down()
    player.play()
    for x, z, seconds in ((0.3, 1.25, 0.7), (0.85, 1.25, 2.0), (0.85, TABLE_M, 3.0)):
        mouse.move(*player.pixel_of((x, y, z)), steps=2)
        player.until("(end) => sandbox.time() >= end", player.time() + seconds)
    player.pause()
    hand, chest = player.where(joe, "hand_l"), player.where(joe)
    mouse.up()

    expect(player.events).to_contain_text("left hand")
    assert dist(hand, player.where(plate)) > 0.45
    assert chest[2] > 1.1


def test_a_puppet_is_given_a_torch_and_sent_to_fetch_a_ball(player):
    joe, ball = player.place("Ordinary", (0, 0, 0)), player.place("Ball", (1.2, 0.8, 0))
    player.button("Torch").press("Enter")
    player.click_at(player.where(joe))
    player.until_done("Place Torch 1")
    player.use("Goal", joe)
    player.page.get_by_label("Wants to").select_option("fetch")
    player.click_at(player.where(ball))
    player.until_done(f"Send {joe} for {ball}")
    player.play()
    player.until("(name) => sandbox.locate(name)[2] > 0.7", ball)
    assert player.where("Torch 1")[2] > 0.7
