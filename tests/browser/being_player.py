"""Someone looking after the being, and the server that it lives on."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, expect

from browser.player import Player
from browser.serving import Server, find_chromium
from lodur_harness.being.sprites import read_sprites

READING = """(label) => Number([...document.querySelectorAll(".vitals .meter, .vitals .pulse")]
    .find((each) => (each.title + each.textContent).includes(label))?.querySelector(".figure, b").textContent)"""
TWO_FRAMES = "() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


class BeingServer(Server):
    def __init__(self, data: Path) -> None:
        super().__init__(data, level="")
        self.folder = data / "world"

    def arguments(self) -> list[str]:
        return ["being", str(self.folder)]

    def stop(self) -> None:
        self._process.terminate()
        self._process.communicate()


class BeingPlayer(Player):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.world = page.get_by_role("application", name="The world")
        self.vitals = page.get_by_role("region", name="The being")
        self.state = self.vitals.get_by_role("list", name="State")
        self.errors: list[str] = []

    def until_still(self) -> None:
        self.page.evaluate(TWO_FRAMES)

    def begin(self, name: str) -> None:
        """A new being, left paused at normal speed."""
        self.press("Escape", "Escape")
        self.button("Lives").press("Enter")
        self.page.get_by_label("Name of the new being").fill(name)
        for agreement in self.page.get_by_role("dialog").get_by_role("checkbox").all():
            agreement.press("Space")
        self.button("Begin").press("Enter")
        expect(self.vitals.get_by_role("heading")).to_have_text(name)
        self.hold_still()

    def hold_still(self) -> None:
        """Paused at normal speed. Changing the speed first makes sure that the page has the latest clock."""
        self.set_speed(0.25)
        self.set_speed(1)
        if self.button("Pause").is_visible():
            self.pause()

    def set_speed(self, speed: float) -> None:
        self.button(f"{speed}×").press("Enter")
        expect(self.button(f"{speed}×")).to_have_attribute("aria-pressed", "true")

    def reading(self, label: str) -> float:
        """Glucose, Oxygen, Beats or Breaths."""
        return self.page.evaluate(READING, label)

    def play_until(self, condition: str, *values: object, speed: int = 1) -> None:
        """And then pause. `condition` may call `reading`."""
        self.set_speed(speed)
        self.play()
        self.until(f"(...values) => {{ const reading = {READING}; return ({condition})(...values); }}", *values)
        self.pause()

    def play_until_it_is(self, words: str, speed: int = 1) -> None:
        shown = "(words) => document.querySelector('[aria-label=State]').textContent.includes(words)"
        self.play_until(shown, words, speed=speed)

    def start_scenario(self, title: str) -> None:
        self.button("Scenarios").press("Enter")
        self.page.get_by_role("dialog").get_by_role("button", name=re.compile(f"^{title}")).press("Enter")
        expect(self.page.get_by_role("complementary", name="Scenario")).to_contain_text(title)

    def view(self, name: str) -> Locator:
        if not self.inspector.is_visible():
            self.button("Inspect").press("Enter")
        return super().view(name)

    def picture(self) -> np.ndarray:
        """Of the window, as far as the world's far corner: 0xRRGGBB for each device pixel."""
        self.until_still()
        box = self.world.bounding_box()
        clip = {"x": 0, "y": 0, "width": box["x"] + box["width"] + 4, "height": box["y"] + box["height"] + 4}
        return packed(Image.open(io.BytesIO(self.page.screenshot(clip=clip))))

    def sees(self, frames: list[Image.Image]) -> bool:
        """Whether one of these is on the screen, facing either way, at one pixel to a pixel."""
        screen = self.picture()
        both_ways = [*frames, *(frame.transpose(Image.Transpose.FLIP_LEFT_RIGHT) for frame in frames)]
        return any(find(packed(each), screen, np.asarray(each)[..., 3] == 255) for each in both_ways if each.getbbox())


def packed(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture.convert("RGB")).astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32)


def find(wanted: np.ndarray, within: np.ndarray, mask: np.ndarray) -> tuple[int, int] | None:
    """The row and column at which every pixel of `wanted` that `mask` picks is matched exactly."""
    rows, columns = np.indices(np.subtract(within.shape, wanted.shape) + 1).reshape(2, -1)
    for row, column in np.argwhere(mask):
        matches = within[rows + row, columns + column] == wanted[row, column]
        rows, columns = rows[matches], columns[matches]
        if not len(rows):
            return None
    return rows[0], columns[0]


def frames_of(folder: Path, state: str) -> list[Image.Image]:
    sprites = read_sprites(folder)
    sheet = Image.open(io.BytesIO(sprites.picture))
    frames = {sprites.frame_at(state, seconds) for seconds in np.arange(0, 10, 0.05)}
    return [sheet.crop((each.x, each.y, each.x + each.width, each.y + each.height)) for each in frames]


def plain_chromium(like: Browser) -> Browser:
    """The pixel world needs no WebGL, and draws many times faster without a pretend graphics card."""
    return like.browser_type.launch(
        executable_path=find_chromium(), args=["--disable-gpu", "--enable-unsafe-swiftshader"]
    )


@contextmanager
def visit(
    chromium: Browser, server: BeingServer, ratio: float = 1, window: tuple[int, int] = (1280, 720)
) -> Iterator[BeingPlayer]:
    """Whatever is done, the page may log no error and ask nothing of any other server."""
    addresses = []
    with chromium.new_context(viewport={"width": window[0], "height": window[1]}, device_scale_factor=ratio) as context:
        page = context.new_page()
        player = BeingPlayer(page)
        page.on("console", lambda message: message.type == "error" and player.errors.append(message.text))
        page.on("pageerror", lambda error: player.errors.append(str(error)))
        page.on("request", lambda request: addresses.append(request.url))
        page.on("websocket", lambda socket: addresses.append(socket.url))
        page.goto(server.url)
        expect(player.world).to_have_attribute("aria-busy", "false")
        expect(player.state).to_be_visible()
        yield player
    assert player.errors == []
    origin = "/".join(server.url.split("/")[:3])
    ours = (origin, origin.replace("http", "ws", 1), f"blob:{origin}", "data:")
    assert [address for address in addresses if not address.startswith(ours)] == []
