"""The page never loses work unasked, claims a save that did not happen, or misreads a number."""

import re

from playwright.sync_api import expect

from browser.player import Player
from lodur.content import ContentStore, PuppetDocument

RAFT = '<mujoco><worldbody><geom type="box" size="2 2 .1" pos="0 0 -3" rgba=".6 .4 .2 1"/></worldbody></mujoco>'


def test_starting_again_asks_about_an_unsaved_build_and_can_be_undone(player):
    crate = player.place("Crate", (0, 0, 0))
    player.button("Start again").press("Enter")
    player.button("Discard and start again").press("Enter")
    player.until_done("Discard the changes to Open ground")
    player.press("Control+z")
    player.until_done(f"Place {crate}")
    player.press("Control+z")
    expect(player.button(f"Redo: Place {crate}")).to_be_enabled()
    player.press("Control+Shift+z")
    player.until_done(f"Place {crate}")


def test_tuning_reads_numbers_plainly_keeps_proportions_and_asks_before_replacing_a_sort(player):
    tune = player.inspect(player.place("Ordinary", (0, 0, 0)), "Tune")
    resolve = tune.get_by_label("Resolve, as a number")
    for typed, problem in [("0.2x", "not a number"), ("1,000", "could be 1000 or 1"), ("9", "from 0 to 1")]:
        resolve.fill(typed)
        resolve.press("Enter")
        expect(tune.get_by_role("alert")).to_contain_text(problem)
    for typed in ("0,9", "0.3"):
        resolve.fill(typed)
        resolve.press("Enter")
        expect(tune).to_contain_text("Changed: Resolve")
    resolve.blur()
    player.button(re.compile("^Undo: Tune")).press("Enter")
    expect(resolve).to_have_value("0.9")

    tune.get_by_label("Find a parameter").fill("wound heal")
    tune.get_by_label("Wound heal (s) ×, as a number").fill("0.5")
    player.press("Enter")
    expect(tune).to_contain_text("Mixed: 43200 to 5e8")
    player.button("Reset Wound heal (s)").press("Enter")
    expect(tune).to_contain_text("Mixed: 86400 to 1e9")

    tune.get_by_label("Name of a new sort").fill("Stoic")
    player.press("Enter", "Enter")
    expect(tune.get_by_role("alert")).to_contain_text("Replace it?")
    player.button("Keep it").press("Enter")
    expect(player.notices).not_to_contain_text("Saved the sort Stoic")


def test_a_save_that_the_server_never_confirms_stays_open_and_says_so(chromium, server):
    sockets = []

    def lose_saves(socket):
        sockets.append(socket)
        if len(sockets) == 1:
            upstream = socket.connect_to_server()
            socket.on_message(lambda text: socket.close() if "SaveLevel" in text else upstream.send(text))

    with chromium.new_page(viewport={"width": 640, "height": 480}) as page:
        player = Player(page)
        page.add_init_script("localStorage.setItem('lodur.quality', 'fastest')")
        page.route_web_socket(re.compile("/ws$"), lose_saves)
        page.goto(server.url)
        player.button(re.compile("Now: (?!Loading)")).wait_for()
        player.press("Control+s")
        page.get_by_label("Name of the level").fill("Lost")
        for words in ("before it confirmed this", "this was not done"):
            player.press("Enter")
            expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(words)


def test_a_dropped_level_has_no_false_ground_and_can_be_renamed_deleted_and_restored(player, server):
    player.drop({"raft.xml": "<mujoco>"})
    expect(player.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("raft.xml is not valid XML")
    player.drop({"raft.xml": f"<!-- {'padding ' * 20_000}-->{RAFT}"})
    expect(player.button("Levels and scenarios. Now: raft")).to_be_visible()
    player.pause()
    player.page.evaluate("sandbox.aim({ look_at: [0, 0, -3], distance: 9, azimuth: 135, elevation: -50 })")
    player.until_still()
    assert player.where(player.place("Crate", (0, 0, -2.9)))[2] < -2

    player.press("l")
    player.button("Rename raft").press("Enter")
    player.page.get_by_label("New name").fill("Barge")
    player.press("Enter")
    player.button("Delete Barge").press("Enter")
    player.button("Restore Barge").press("Enter")
    expect(player.button("Rename Barge")).to_be_visible()
    ContentStore(server.data).put(PuppetDocument("Newcomer"))
    expect(player.button("Delete Newcomer")).to_be_visible()
