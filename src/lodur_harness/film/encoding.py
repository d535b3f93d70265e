"""Streams frames into a video file, through the ffmpeg that imageio-ffmpeg ships."""

import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import imageio_ffmpeg
from PIL import Image


def encode_mp4(frames: Iterable[Image.Image], size: tuple[int, int], fps: int, path: Path) -> None:
    h264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-pix_fmt", "yuv420p"]
    ffmpeg([*piped(size, fps), *h264, "-movflags", "+faststart", "-f", "mp4", f"file:{path}"], frames)


def encode_gif(frames: Iterable[Image.Image], size: tuple[int, int], fps: int, path: Path) -> None:
    # The palette must see every frame first, and they wait on disk because a long film would fill the memory.
    with tempfile.TemporaryDirectory() as folder:
        lossless = f"file:{folder}/frames.mkv"
        palette = f"file:{folder}/palette.png"
        ffmpeg([*piped(size, fps), "-c:v", "libx264rgb", "-preset", "ultrafast", "-qp", "0", lossless], frames)
        ffmpeg(["-i", lossless, "-vf", "palettegen", "-update", "1", palette])
        use_palette = "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"
        ffmpeg(["-i", lossless, "-i", palette, "-lavfi", use_palette, "-f", "gif", f"file:{path}"])


def piped(size: tuple[int, int], fps: int) -> list[str]:
    return ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{size[0]}x{size[1]}", "-r", str(fps), "-i", "-"]


def ffmpeg(arguments: list[str], frames: Iterable[Image.Image] = ()) -> None:
    try:
        command = [imageio_ffmpeg.get_ffmpeg_exe(), "-y", "-loglevel", "error", *arguments]
    except RuntimeError as error:
        raise OSError("No ffmpeg was found. Install it, or film to a .png, which needs none.") from error
    with tempfile.TemporaryFile() as log:
        with (
            suppress(BrokenPipeError),  # ffmpeg has stopped, and its log says why
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log) as process,
        ):
            assert process.stdin is not None
            for frame in frames:
                process.stdin.write(frame.tobytes())
        if process.wait():
            log.seek(0)
            reason = log.readline().decode(errors="replace").strip() or f"exit status {process.returncode}"
            raise OSError(f"ffmpeg could not write the film: {reason}")
