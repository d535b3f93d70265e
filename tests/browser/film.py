"""Makes the README's film and the manual's picture, by playing the real sandbox and the example game.

Build the page first, and then from the repository's root: PYTHONPATH=tests python -m browser.film
"""

import runpy
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import imageio_ffmpeg
import numpy as np
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import lodur.motion
from browser.player import Player, Point
from browser.serving import BROWSER_FLAGS, HOW_TO_GET_ONE, Server, find_chromium
from lodur_harness.film import Recording, Take
from lodur_harness.film.editing import Still, rendered
from lodur_harness.scenarios import Shot

PICTURES = Path(__file__).parents[2] / "docs" / "pictures"
LEVEL = "The yard"
STEPS_A_SECOND = 60
FILM_FPS = 10
FILM_SIZE = (768, 432)
FILM_COLOURS = 160
UNSEEN = 18  # of 255


class FilmingPlayer(Player):
    def aim(self, look_at: Point, distance: float, azimuth: float, elevation: float) -> None:
        camera = {"look_at": look_at, "distance": distance, "azimuth": azimuth, "elevation": elevation}
        self.page.evaluate("(camera) => sandbox.aim(camera)", camera)
        self.until_still()

    def skip(self, seconds: float) -> None:
        end = self.page.evaluate("() => sandbox.time()") + seconds - 0.5 / STEPS_A_SECOND
        self.press(*["."] * round(seconds * STEPS_A_SECOND))
        self.until("(end) => sandbox.time() > end && sandbox.isSettled()", end)

    def film(self, seconds: float, frames_folder: Path) -> None:
        self.page.mouse.move(0, 0)
        self.page.evaluate("() => document.activeElement.blur()")
        for _ in range(round(seconds * FILM_FPS)):
            self.skip(1 / FILM_FPS)
            self.page.screenshot(path=frames_folder / f"{len(list(frames_folder.iterdir())):03}.png")


def play_and_film(player: FilmingPlayer, frames_folder: Path) -> None:
    """The yard's bomb goes off, Ada bears the pain box, and a newcomer who walks to the kit loses a leg."""
    player.button("Hide the hint").click()
    player.events.get_by_role("button", name="Bomb explodes").press("Enter")  # which goes back to it
    expect(player.button("Play")).to_be_visible()
    player.press(",")
    player.until_still()
    player.skip(0.8)
    player.film(2.6, frames_folder)

    player.inspect("Ada")
    player.aim(player.where("Ada"), 2.4, 156, 4)
    player.film(1.9, frames_folder)
    player.page.screenshot(path=PICTURES / "sandbox-inspector.jpg", quality=82)

    player.press("Escape")
    player.aim((1.3, -2.0, 0.75), 4.3, 104, -11)
    player.press("r", "r")
    newcomer = player.place("Stoic", (-0.5, -2.9, 0))
    player.use("Goal", newcomer)
    player.until_still()
    player.click_at(player.where("First-aid kit"))
    player.press("Escape", "p")
    player.skip(0.3)
    player.film(1.9, frames_folder)
    player.press("p")
    player.use("Sever", newcomer, "thigh_r")
    player.press("Escape", "p")
    player.film(1.5, frames_folder)
    player.skip(2.0)
    player.film(2.4, frames_folder)


def film_raid(frames_folder: Path) -> None:
    """A guard who is on the game's own animation is shot, and another drags him to cover."""
    play = runpy.run_path(str(PICTURES.parents[1] / "examples" / "raid.py"))["play"]
    step, recordings = play.__globals__["step"], []
    with TemporaryDirectory() as folder:
        still = lodur.motion.Clip(np.zeros((2, len(lodur.MUSCLES))), [[0, 0, 0.92]] * 2, [[1, 0, 0, 0]] * 2)
        lodur.motion.write_gltf(still, file := Path(folder) / "mannequin.glb")
        mannequin = lodur.motion.read_avatar(file)

    def step_and_record(stage):
        step(stage)
        if "Abe" in stage.crowd and not recordings:
            take = Take(stage, lambda: Shot((*stage.pose_of("Abe").root_position[:2], 0.8), 4.6, 125, -14), "raid.py")
            recordings.append(Recording(take, mannequin))
        for each in recordings:
            each.record()

    play.__globals__["step"] = step_and_record
    events, (recording,) = play()[1], recordings
    shot_s = next(each.time for each in events if each.who == "Abe" and each.kind == "wounded")
    drag_s = next(each.time for each in events if each.cause == "drag")
    times = [*np.arange(shot_s - 0.6, shot_s + 1.4, 1 / FILM_FPS), *np.arange(drag_s + 3, drag_s + 5, 1 / FILM_FPS)]
    for image in rendered([Still(recording, recording.nearest(time)) for time in times], lambda *_: None):
        image.save(frames_folder / f"{len(list(frames_folder.iterdir())):03}.png")


def encode(frames_folder: Path, film: Path) -> None:
    """A pixel that drifts is held until it rests, and none is dithered, so most cost nothing from frame to frame."""
    shown = last = np.zeros((FILM_SIZE[1], FILM_SIZE[0], 3), int)
    pictures = []
    for path in sorted(frames_folder.iterdir()):
        frame = np.asarray(Image.open(path).convert("RGB").resize(FILM_SIZE, Image.Resampling.LANCZOS), dtype=int)
        is_due = (abs(frame - shown).max(2) > UNSEEN) | (frame == last).all(2)
        shown, last = np.where(is_due[..., None], frame, shown), frame
        pictures.append(shown.astype(np.uint8).tobytes())
    source = f"-f rawvideo -pix_fmt rgb24 -s {FILM_SIZE[0]}x{FILM_SIZE[1]} -r {FILM_FPS} -i -".split()
    filters = f"split[all][sample];[sample]palettegen={FILM_COLOURS}[palette];[all][palette]paletteuse=dither=none"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", "-y", *source, "-lavfi", filters, str(film)]
    subprocess.run(command, input=b"".join(pictures), check=True)


def main() -> None:
    if (chromium := find_chromium()) is None:
        raise SystemExit(HOW_TO_GET_ONE)
    with TemporaryDirectory() as data, TemporaryDirectory() as frames_folder:
        with Server(Path(data), LEVEL) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.goto(server.url)
            play_and_film(FilmingPlayer(page), Path(frames_folder))
        film_raid(Path(frames_folder))
        encode(Path(frames_folder), PICTURES / "sandbox.gif")


if __name__ == "__main__":
    main()
