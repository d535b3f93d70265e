"""The pixel world's picture and controls."""

import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.being_player import find, frames_of, packed, visit
from browser.test_inspector import MISPRINTS
from browser.test_page import UNLABELLED
from lodur_harness.being.land import HEIGHT, WIDTH, Cell, read_land

CRAMPED = """() => [...document.querySelectorAll("button")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent)"""
# The window for each ratio, and how many device pixels then fit along one of the world's. Odd sizes are the hard ones.
SCREENS = [(1, (1280, 720), 1), (1.25, (2011, 1103), 2), (1.5, (1707, 961), 2), (2, (1281, 721), 2)]


def painted(folder, layers=("far", "background", "foreground")):
    """The layers' own files, one over another."""
    whole = Image.new("RGBA", (WIDTH, HEIGHT))
    for layer in layers:
        whole.alpha_composite(Image.open(folder / f"{layer}.png").convert("RGBA"))
    return packed(whole)


def magnified(picture, zoom):
    return picture.repeat(zoom, axis=0).repeat(zoom, axis=1)


def corner_of(wanted, screen):
    top_row = np.zeros(wanted.shape, bool)
    top_row[0] = True
    corner = find(wanted, screen, top_row)
    assert corner, "The world is not on the screen at this size."
    return corner


def cut_out(screen, wanted):
    top, left = corner_of(wanted, screen)
    return screen[top : top + wanted.shape[0], left : left + wanted.shape[1]]


def assert_as_painted(shown, wanted, folder):
    """Exactly, but for rounding where the painter left the foreground translucent."""
    alpha = np.asarray(Image.open(folder / "foreground.png").convert("RGBA"))[..., 3]
    allowed = np.where((alpha == 0) | (alpha == 255), 0, 2)
    for shift in (0, 8, 16):
        assert (abs((shown >> shift & 255) - (wanted >> shift & 255)) <= allowed).all()


@pytest.mark.parametrize(("ratio", "window", "zoom"), SCREENS)
def test_world_pixels_are_equal_squares_of_the_painted_colours(flat_chromium, home, ratio, window, zoom):
    land = painted(home.folder)
    with visit(flat_chromium, home, ratio, window) as being_player:
        being_player.hold_still()
        with_being = cut_out(being_player.picture(), magnified(land, zoom))
        being_player.button("Being").click()
        bare = cut_out(being_player.picture(), magnified(land, zoom))

    for shown in (with_being, bare):
        assert np.array_equal(magnified(shown[::zoom, ::zoom], zoom), shown)
    assert_as_painted(bare[::zoom, ::zoom], land, home.folder)
    world = with_being[::zoom, ::zoom]
    above_the_grass = [
        frame.crop((0, 0, frame.width, frame.height - 14)) for frame in frames_of(home.folder, "standing")
    ]
    assert any(find(packed(each), world, np.asarray(each)[..., 3] == 255) for each in above_the_grass)


def test_hovering_names_a_pixels_cell_types(being_player, home):
    land = read_land(home.folder)
    top, left = corner_of(painted(home.folder), being_player.picture())
    loupe = being_player.page.get_by_role("status", name="Pixel")
    for layer, cell in [("foreground", Cell.WATER), ("background", Cell.LEAF_POINT), ("background", Cell.TREE_ROOT)]:
        y, x = np.argwhere(getattr(land, layer) == cell)[0]
        being_player.page.mouse.move(int(left + x), int(top + y))
        expect(loupe).to_contain_text(f"Pixel {x}, {y}")
        expect(loupe).to_contain_text(f"{layer.title()} {cell.label} {cell.value}")


def test_a_layer_can_be_hidden(being_player, home):
    being_player.press("2", "4")
    wanted = painted(home.folder, ("far", "foreground"))
    shown = cut_out(being_player.picture(), wanted)
    being_player.press("2", "4")
    assert_as_painted(shown, wanted, home.folder)


def test_a_bad_file_is_refused_with_its_reason_and_a_good_one_is_shown(being_player, home):
    file, refusal = home.folder / "far.png", being_player.page.get_by_role("alert", name="Refused files")
    being_player.press("4")  # without the being, whose last frame may still be on its way
    original, before = file.read_bytes(), being_player.picture()
    Image.new("RGB", (640, 480)).save(file)
    expect(refusal).to_contain_text(re.compile("far.png.*640"))
    assert np.array_equal(being_player.picture()[HEIGHT // 2 :], before[HEIGHT // 2 :])

    Image.new("RGB", (WIDTH, HEIGHT), "#123456").save(file)
    expect(refusal).to_be_hidden()
    being_player.until(
        "() => document.querySelector('.world canvas').getContext('2d').getImageData(9, 9, 1, 1).data[0] == 18"
    )
    assert (being_player.picture() == 0x123456).mean() > 0.3
    file.write_bytes(original)
    being_player.press("4")


def test_the_page_says_when_a_layer_and_its_cell_map_disagree(being_player, home):
    file = home.folder / "foreground-cells.png"
    original = file.read_bytes()
    banner = being_player.page.get_by_role("complementary", name="Disagreeing files")
    cells = Image.open(io.BytesIO(original)).convert("RGBA")
    cells.putpixel((20, 10), (1, 1, 1, 255))
    cells.save(file)
    expect(banner).to_contain_text("foreground-cells.png: pixel (20, 10)")
    file.write_bytes(original)
    expect(banner).to_be_hidden()


@pytest.mark.parametrize("window", [(1280, 720), (390, 760)])
def test_no_text_is_cut_off_or_overprinted(flat_chromium, home, window):
    with visit(flat_chromium, home, window=window) as player:
        player.begin("Wilhelmina of the Pond")
        player.start_scenario("Hold breath")
        player.play_until_it_is("Holding its breath")
        assert player.page.evaluate(MISPRINTS) == []
        assert player.page.evaluate(CRAMPED) == []
        for view in ("Organs", "Plots", "Beat", "Log", "Talk", "Nerves", "Inject", "Tune"):
            expect(player.view(view)).to_be_visible()
            player.until_still()
            assert player.page.evaluate(MISPRINTS) == [], view


def test_it_can_be_sent_poked_fed_and_spoken_to_with_the_keyboard_alone(being_player):
    being_player.world.focus()
    being_player.press("r", *["ArrowLeft"] * 12, "Enter", "r")
    expect(being_player.state).to_contain_text("Running")
    being_player.press("s", "f")
    expect(being_player.state).to_contain_text("Eating")
    being_player.press("u")
    expect(being_player.page.get_by_role("switch", name="Autonomy")).to_be_checked()

    being_player.press("t")
    expect(being_player.page.get_by_label(re.compile("^Message to"))).to_be_focused()
    being_player.page.keyboard.type("How are you?\n")
    expect(being_player.page.get_by_role("log", name="Conversation")).to_contain_text("rule-based")

    being_player.press("Escape", "k", "Space")
    expect(being_player.view("Log")).to_contain_text("feels a touch")


def test_every_control_has_a_label(being_player):
    for view in ("Plots", "Beat", "Log", "Talk", "Inject", "Tune"):
        expect(being_player.view(view).locator("button:visible, select").first).to_be_visible()
        assert being_player.page.evaluate(UNLABELLED) == []
    for dialog in ("Scenarios", "Lives", "Help"):
        being_player.button(dialog).press("Enter")
        expect(being_player.page.get_by_role("dialog", name=dialog)).to_be_visible()
        assert being_player.page.evaluate(UNLABELLED) == []
        being_player.press("Escape")


def test_an_audience_sees_the_world_the_heart_and_captions_but_no_tools(being_player):
    being_player.press("p", "f")
    expect(being_player.page.get_by_role("log", name="Captions")).to_contain_text("eats")
    expect(being_player.page.get_by_role("figure", name="Heartbeat")).to_be_visible()
    expect(being_player.button("Feed")).to_be_hidden()


def test_each_world_links_to_the_other(being_player):
    name = being_player.vitals.get_by_role("heading").inner_text()
    being_player.page.get_by_role("link", name="Sandbox").click()
    expect(being_player.page.get_by_role("button", name=re.compile("^Levels and scenarios. Now: [^L]"))).to_be_visible()
    being_player.page.get_by_role("link", name="Pixel world").click()
    expect(being_player.vitals.get_by_role("heading")).to_have_text(name)
