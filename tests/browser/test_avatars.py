"""A character that is dropped on the page is drawn in its own skin, and the tools work on what is drawn."""

import json
from io import BytesIO

import numpy as np
import pytest
from avatars.figures import figure, json_of, with_texture
from PIL import Image
from playwright.sync_api import expect


def colour_at(player, point):
    """The strongest of red, green and blue, if it is plainly so."""
    player.until_still()
    x, y = player.pixel_of(point)
    picture = player.page.screenshot(clip={"x": x - 1, "y": y - 1, "width": 3, "height": 3})
    levels = np.array(Image.open(BytesIO(picture)).convert("RGB")).mean(axis=(0, 1))
    second, first = np.sort(levels)[1:]
    return ("red", "green", "blue")[levels.argmax()] if first > second + 50 else None


def test_a_dropped_character_outlasts_its_sort_and_is_drawn_picked_severed_and_downloaded(player, tmp_path):
    player.drop({"Goblin.glb": "nonsense"})
    expect(player.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Goblin.glb: it is not a glTF file")
    Image.new("RGB", (2, 2), "lime").save(png := BytesIO(), "PNG")
    player.drop({"Goblin.gltf": json.dumps(with_texture(figure(legs=0.4, unit=0.01, rolled=True), png.getvalue()))})
    expect(player.button("Goblin")).to_have_attribute("aria-pressed", "true")
    expect(player.button("Goblin").locator("img")).to_be_visible()
    player.press("Escape")
    player.page.evaluate("sandbox.aim({ look_at: [0, 0, 0.6], distance: 3, azimuth: 180, elevation: -10 })")
    player.until_still()

    goblin = player.place("Goblin", (0, 0, 0))
    thigh = player.where(goblin, "thigh_l")
    assert thigh[2] == pytest.approx(0.33, abs=0.05)  # the rig's is at 0.54 m
    player.press("l")
    player.button("Delete Goblin").press("Enter")
    expect(player.button("Restore Goblin")).to_be_visible()
    player.press("Escape")
    expect(player.button("Goblin")).to_have_count(0)
    assert colour_at(player, thigh) == "green"

    player.use("Sever", goblin, "thigh_l")
    player.until("(name) => !sandbox.locate(name, 'thigh_l')", goblin)
    player.press(".", ".")
    expect(player.events).to_contain_text("loses the left leg")

    with player.page.expect_download() as download:
        player.button("Download the last 40 s as glTF").press("Enter")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    assert {goblin, f"{goblin} leg_l"} <= {node.get("name") for node in json_of(file)["nodes"]}
