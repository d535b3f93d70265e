from playwright.sync_api import expect

from lodur_harness.sandbox.recording.file import read_recording

MARKUP = "<img src=x onerror=alert(1)><b>Bold</b>"

UNLABELLED = """() => [...document.querySelectorAll("button, input, select, canvas[tabindex]")]
    .filter((each) => !(each.ariaLabel || each.labels?.[0]?.textContent || each.matches("button") && each.innerText))
    .map((each) => each.outerHTML)"""


def test_typed_markup_stays_text(player):
    joe = player.place("Ordinary", (0, 0, 0))
    player.inspect(joe, "Tune").get_by_label("Name of a new sort").fill(MARKUP)
    player.press("Enter")
    expect(player.button(MARKUP)).to_be_attached()
    player.button(MARKUP).focus()
    player.save_level(MARKUP)
    player.open_level(MARKUP, was_saved_paused=True)

    expect(player.page.get_by_role("button", name="Levels and scenarios")).to_have_text(MARKUP)
    expect(player.page.locator("img[src=x], b:text-is('Bold')")).to_have_count(0)


def test_a_puppet_can_be_placed_poked_and_inspected_with_the_keyboard_alone(player):
    player.button("Jumpy").press("Enter")
    player.page.get_by_label("The scene").focus()
    player.press(*["ArrowDown"] * 9, "Enter")
    player.until_done("Place Joe")
    player.until("() => sandbox.locate('Joe')")

    player.press("2", *["ArrowUp"] * 8, "Enter")
    player.until_done("Poke Joe")

    player.press("]")
    player.view("Body")
    player.press("ArrowRight", "Tab")
    expect(player.inspector.get_by_role("tabpanel", name="Organs")).to_be_focused()
    player.press("Escape", "Escape")
    expect(player.inspector).to_be_hidden()


def test_every_control_has_a_label(player):
    joe = player.place("Ordinary", (0, 0, 0))
    player.inspect(joe, "Inject").get_by_label("Value, as a number").wait_for()
    player.press("8")
    assert player.page.evaluate(UNLABELLED) == []

    player.view("Tune").get_by_role("button", name="Reflex").click()
    for key in ("l", "?", "Control+s"):
        player.press(key)
        expect(player.page.get_by_role("dialog")).to_be_visible()
        assert player.page.evaluate(UNLABELLED) == []
        player.press("Escape")
        expect(player.page.get_by_role("dialog")).to_be_hidden()


def test_the_run_can_be_downloaded_as_a_recording(player):
    player.place("Ordinary", (0, 0, 0))
    with player.page.expect_download() as download:
        player.button("Download a recording of this run").click()
    recording, _ = read_recording(download.value.path())
    assert download.value.suggested_filename == "lodur-run.replay"
    assert recording.inputs[-1][1].command.kind == "Ordinary"
