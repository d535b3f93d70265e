"""Someone at the page, with a mouse and a keyboard. Every wait is for a condition, and never for a time."""

import re
from contextlib import suppress

from playwright.sync_api import Locator, Page, expect

PATIENCE_MS = 60_000
POLL_MS = 50

Point = tuple[float, float, float]


class Player:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.inspector = page.get_by_role("complementary", name="Inspector")
        self.events = page.get_by_role("list", name="Events")
        self.notices = page.get_by_role("status", name="Notices")
        self.clock = page.get_by_role("timer", name="Time")
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)

    def button(self, name: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def until(self, condition: str, *values: object) -> None:
        """`condition` is a JavaScript function of the values."""
        # Playwright's own polling compiles text in the page, which the page's security policy forbids.
        self.page.evaluate(
            f"""async (values) => {{
                const giveUp = performance.now() + {PATIENCE_MS};
                while (!({condition})(...values)) {{
                    if (performance.now() > giveUp) throw new Error("Never came true of " + JSON.stringify(values));
                    await new Promise((resolve) => setTimeout(resolve, {POLL_MS}));
                }}
            }}""",
            list(values),
        )

    def until_still(self) -> None:
        """Until the picture shows all that has happened in a paused world."""
        self.until("() => sandbox.isSettled()")

    def until_done(self, what: str) -> None:
        expect(self.button(f"Undo: {what}")).to_be_enabled()

    def pause(self) -> None:
        self.button("Pause").press("Enter")
        expect(self.button("Play")).to_be_visible()
        self.until_still()

    def play(self) -> None:
        self.button("Play").press("Enter")
        expect(self.button("Pause")).to_be_visible()

    def time(self) -> float:
        minutes, seconds = self.clock.inner_text().split(":")
        return 60 * int(minutes) + float(seconds)

    def play_for(self, seconds: float) -> None:
        """Of the world's own time, and then pause."""
        end = self.time() + seconds
        self.play()
        self.until("(end) => sandbox.time() >= end", end)
        self.pause()

    def open_level(self, name: str, was_saved_paused: bool = False) -> None:
        """It is left paused."""
        if self.button("Pause").is_visible():
            self.pause()
        self.button(re.compile("^Levels and scenarios")).press("Enter")
        levels = self.page.get_by_role("region", name="Levels").get_by_role("button")
        levels.filter(has=self.page.get_by_text(name, exact=True)).press("Enter")
        expect(levels).to_have_count(0)
        if self.button("Discard and leave").is_visible():
            self.button("Discard and leave").press("Enter")
        expect(self.button(f"Levels and scenarios. Now: {name}")).to_be_visible()
        if was_saved_paused:
            self.until("() => sandbox.time() === 0")
            expect(self.button("Play")).to_be_visible()
            self.until_still()
        else:
            self.pause()

    def where(self, name: str, region: str = "chest") -> Point | None:
        """Where it is drawn, if it is."""
        point = self.page.evaluate("([name, region]) => sandbox.locate(name, region)", [name, region])
        return point and tuple(point)

    def pixel_of(self, point: Point) -> tuple[float, float]:
        pixel = self.page.evaluate("(point) => sandbox.pixelOf(point)", list(point))
        return pixel["x"], pixel["y"]

    def click_at(self, point: Point) -> None:
        self.page.mouse.click(*self.pixel_of(point))

    def use(self, tool: str, name: str, region: str = "chest") -> None:
        self.until_still()
        self.page.get_by_role("group", name="Tools").get_by_role("button", name=tool).press("Enter")
        self.click_at(self.where(name, region))

    def place(self, kind: str, at: Point) -> str:
        """Returns its name."""
        undo = self.button(re.compile("^Undo"))
        before = undo.get_attribute("aria-label")
        self.button(kind).press("Enter")
        self.click_at(at)
        expect(undo).to_have_attribute("aria-label", re.compile(f"^(?!{re.escape(before)}$)Undo: Place "))
        self.press("Escape")
        name = undo.get_attribute("aria-label").removeprefix("Undo: Place ")
        self.until("(name) => sandbox.locate(name)", name)
        return name

    def inspect(self, name: str, view: str = "Body") -> Locator:
        heading = self.inspector.get_by_role("heading", name=name, exact=True)
        for _ in range(3):  # a player clicks again after a miss
            self.use("Grab", name)
            with suppress(AssertionError):
                expect(heading).to_be_visible(timeout=5_000)
                break
        expect(heading).to_be_visible()
        return self.view(view)

    def view(self, name: str) -> Locator:
        self.inspector.get_by_role("tab", name=name).press("Enter")
        return self.inspector.get_by_role("tabpanel", name=name)

    def drop(self, files: dict[str, str]) -> None:
        self.page.evaluate(
            """(files) => {
                const dataTransfer = new DataTransfer();
                for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
                document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
            }""",
            files,
        )

    def save_level(self, name: str) -> None:
        self.press("Control+s")
        self.page.get_by_label("Name of the level").fill(name)
        self.press("Enter")
        expect(self.notices).to_contain_text(f"Saved the level {name}")
