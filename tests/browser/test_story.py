"""A whole sitting, from bare ground to a saved level that outlives its server."""

from math import dist

from playwright.sync_api import expect

GOAL = (-3.5, 1.0, 0.0)


def test_a_burnt_and_maimed_puppet_crawls_and_its_level_outlives_the_server(player, server, log):
    joe = player.place("Stoic", (0, 0, 0))

    player.use("Burn", joe, "hand_l")
    player.until_done(f"Burn {joe}")
    player.play()
    expect(player.events.locator("[data-kind=withdrawal]").first).to_contain_text(f"{joe} pulls the left")
    player.pause()

    player.use("Sever", joe, "shin_l")
    expect(player.events).to_contain_text(f"{joe} loses the left")
    injuries = player.inspect(joe).get_by_role("list", name="Injuries")
    expect(injuries).to_contain_text("Left leg severed")
    expect(injuries).to_contain_text("Pelvis stump")
    expect(injuries).not_to_contain_text("cut")
    player.view("Inject").get_by_role("button", name="Tourniquet").click()

    player.use("Goal", joe)
    player.click_at(GOAL)
    player.until_done(f"Give {joe} an objective")
    player.play()
    expect(player.inspector.get_by_title("Behaviour", exact=True)).to_have_text("Crawl")
    player.pause()
    set_off_from = dist(player.where(joe, "pelvis")[:2], GOAL[:2])
    player.play()
    player.until(
        "(name, [x, y], near) => ((at) => Math.hypot(at[0] - x, at[1] - y) < near)(sandbox.locate(name, 'pelvis'))",
        *(joe, GOAL, set_off_from - 0.5),
    )
    player.pause()

    crawled_until, crawled_to = player.time(), player.where(joe, "pelvis")
    player.page.get_by_label("Scrub through time").press("ArrowLeft")
    player.until("(name, was) => sandbox.locate(name, 'pelvis')[0] !== was[0]", joe, crawled_to)
    expect(player.page.get_by_text("Play to carry on from here")).to_be_visible()
    assert player.time() < crawled_until - 0.5
    player.until_still()
    left_at = player.where(joe, "pelvis")
    player.save_level("Last crawl")

    server.kill()
    expect(player.notices).to_contain_text("Reconnecting")
    server.start()
    expect(player.notices).not_to_contain_text("Reconnecting")
    player.until("(name) => !sandbox.locate(name)", joe)
    # Chromium itself logs each try that finds the server down.
    log.errors[:] = [error for error in log.errors if "WebSocket connection to" not in error]

    player.open_level("Last crawl", was_saved_paused=True)
    assert player.where(joe, "foot_l") is None
    assert player.where(joe, "foot_r") is not None
    assert dist(player.where(joe, "pelvis"), left_at) < 0.1
    player.press("]")
    expect(player.inspector.get_by_role("slider", name="Goal's pull")).to_be_visible()
