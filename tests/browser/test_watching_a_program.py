"""A life that a program lives, as it is seen on the page."""

from types import SimpleNamespace

from being.player import lay_meadow
from playwright.sync_api import expect

from browser.being_player import visit
from lodur_harness.headless import Being


def test_the_page_follows_a_program_s_being_and_cannot_change_it(flat_chromium, tmp_path):
    being = Being(lay_meadow(tmp_path))
    with being.watch() as url, visit(flat_chromium, SimpleNamespace(url=url)) as player:
        being.think(12, "I had better rest.")
        being.sit()
        being.advance(1)
        expect(player.state).to_contain_text("Sitting")
        expect(player.view("Log")).to_contain_text("thinks for 12 tokens: “I had better rest.”")
        expect(player.page.get_by_role("region", name="Actions")).to_contain_text("A program is living this life.")
        expect(player.button("Feed")).to_have_count(0)
        player.press("f")
        expect(player.page.get_by_text("but not change it")).to_be_visible()
