"""Cuts recordings together into one film or contact sheet."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from lodur_harness.film.camera import FRAME_SIZE, render
from lodur_harness.film.encoding import encode_gif, encode_mp4
from lodur_harness.film.highlights import highlights
from lodur_harness.film.overlay import annotate
from lodur_harness.film.recording import CapturedFrame, Recording
from lodur_harness.film.sheet import tile
from lodur_harness.trace.captions import newsworthy
from lodur_harness.trace.files import atomic_output, check_output

# A GIF's frames last whole hundredths of a second, so it cannot show 30 a second.
VIDEO_FORMATS = {".mp4": (encode_mp4, 30), ".gif": (encode_gif, 20)}
FILM_SUFFIXES = (*VIDEO_FORMATS, ".png")
SHEET_COLUMNS = 3
MAX_THREADS = 8

Progress = Callable[[int, int], None]  # told the frames done and the frames in all


@dataclass(frozen=True)
class Still:
    recording: Recording
    frame: CapturedFrame
    label: str = ""

    def render(self) -> Image.Image:
        recording, frame = self.recording, self.frame
        skins = [recording.painter.posed(frame.poses)] if recording.painter else []
        return render(recording.scenery, recording.geoms_at(frame), frame.shot, skins=skins)


def write_film(recordings: Sequence[Recording], path: Path, progress: Progress = lambda done, total: None) -> None:
    """Write the runs one after another, in the format that `path` ends in."""
    check_output(path, FILM_SUFFIXES)
    output = atomic_output(path)
    with output as file:
        if path.suffix.lower() in VIDEO_FORMATS:
            encode, fps = VIDEO_FORMATS[path.suffix.lower()]
            stills = [still for recording in recordings for still in in_real_time(recording, fps)]
            encode(rendered(stills, progress), FRAME_SIZE, fps, Path(output.part_path))
        else:
            stills = [still for recording in recordings for still in highlighted(recording)]
            labels = [still.label for still in stills]
            tile(list(rendered(stills, progress)), labels, SHEET_COLUMNS).save(file, "PNG")


def in_real_time(recording: Recording, fps: int) -> list[Still]:
    start, end = recording.frames[0].time, recording.frames[-1].time
    count = round((end - start) * fps) + 1
    return [Still(recording, recording.nearest(start + index / fps)) for index in range(count)]


def highlighted(recording: Recording) -> list[Still]:
    chosen = highlights(newsworthy(recording.run.events), recording.frames[0].time, recording.frames[-1].time)
    captioned = [(recording.nearest(time), reason) for time, reason in chosen.items()]
    return [Still(recording, frame, f"{frame.time:.2f} s{reason and ': '}{reason}") for frame, reason in captioned]


def rendered(stills: Sequence[Still], progress: Progress) -> Iterator[Image.Image]:
    news = {recording: newsworthy(recording.run.events) for recording in {still.recording for still in stills}}
    threads = min(os.cpu_count() or 1, MAX_THREADS)
    progress(0, len(stills))
    with ThreadPoolExecutor(threads) as pool:
        # In batches, so that finished frames never pile up ahead of the encoder.
        for first in range(0, len(stills), 4 * threads):
            batch = stills[first : first + 4 * threads]
            for index, image in enumerate(pool.map(Still.render, batch)):
                recording = batch[index].recording
                frame = batch[index].frame
                annotate(image, recording.run.name, frame.time, frame.crowd, news[recording])
                progress(first + index + 1, len(stills))
                yield image
