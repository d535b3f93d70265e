"""Parses the BVH format: a tree of joints, then a line of channel values for each frame."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import charset_normalizer
import numpy as np

from lodur.motion.rotations import Floats

MAX_BYTES = 64 * 2**20
MAX_LINE_CHARACTERS = 200_000
MAX_LINES = 120_000  # not counting blank ones
MAX_HEADER_WORDS = 100_000
MAX_JOINTS = 2_000  # with end sites
MAX_DEPTH = 64
MAX_FRAMES = 100_000
MAX_SECONDS = 600
MAX_MAGNITUDE = 1e9
FRAME_TIME_RANGE_S = (1e-4, 10.0)
CHANNELS = ("xposition", "yposition", "zposition", "xrotation", "yrotation", "zrotation")
NO_PARENT = -1

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_LINE = re.compile(r"\S[^\n]*")
_WORD = re.compile(r"[{}]|[^\s{}]+")


@dataclass
class Joint:
    name: str  # empty for an end site
    parent: int
    offset: Floats = field(default_factory=lambda: np.zeros(3))
    columns: dict[int, int] = field(default_factory=dict)  # each of its CHANNELS, in the file's order, and its column


@dataclass(frozen=True)
class Bvh:
    joints: list[Joint]  # parents first
    frame_time_s: float
    values: Floats  # (frames, channels)

    @property
    def rotation_columns(self) -> list[int]:
        return [column for joint in self.joints for channel, column in joint.columns.items() if channel >= 3]

    def ancestry(self, joint: int) -> list[int]:
        """A joint, its parent, and so on to the root."""
        line = []
        while joint != NO_PARENT:
            line.append(joint)
            joint = self.joints[joint].parent
        return line


def parse_bvh(path: Path) -> Bvh:
    reader = _Reader(_text_of(path))
    joints = _hierarchy(reader)
    reader.expect("Frames")
    frames = reader.count("frames", MAX_FRAMES)
    if not frames:
        raise reader.fault("it has no frames")
    reader.expect("Frame")
    reader.expect("Time")
    frame_time_s = reader.number()
    shortest, longest = FRAME_TIME_RANGE_S
    if not shortest <= frame_time_s <= longest:
        raise reader.fault(f"the frame time must be from {shortest:g} to {longest:g} seconds, not {frame_time_s:g}")
    if (seconds := (frames - 1) * frame_time_s) > MAX_SECONDS:
        raise reader.fault(f"it lasts {seconds:.1f} seconds, and the limit is {MAX_SECONDS}")
    return Bvh(joints, frame_time_s, _motion(reader, frames, sum(len(joint.columns) for joint in joints)))


def _text_of(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise ValueError("it is not a file")
        if (size := path.stat().st_size) > MAX_BYTES:
            raise ValueError(f"it is over the limit of {MAX_BYTES // 2**20} MiB")
        with path.open("rb") as file:
            raw = file.read(size)
    except OSError as error:
        raise ValueError(f"it cannot be read ({error.strerror})") from error
    # A table of numbers is no prose to judge an encoding by. With a sample of one character and no threshold, a BOM
    # decides, and then the first encoding that is valid for the whole file. Latin-1 is valid for any.
    matches = charset_normalizer.from_bytes(raw, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS)
    return str(matches.best()).rstrip("\0\x1a").replace("\r\n", "\n").replace("\r", "\n")


class _Reader:
    """Gives words or whole lines, and knows which line it is on."""

    def __init__(self, text: str) -> None:
        self._line_number = 1
        self._lines_read = self._words_read = 0
        self._words: list[str] = []  # the rest of the line, last first
        self.lines = self._filled_lines(text)

    def _filled_lines(self, text: str) -> Iterator[str]:
        position = 0
        for match in _LINE.finditer(text):
            self._line_number += text.count("\n", position, match.start())
            self._lines_read += 1
            position = match.end()
            if position - match.start() > MAX_LINE_CHARACTERS:
                raise self.fault(f"the line is over the limit of {MAX_LINE_CHARACTERS:,} characters")
            if self._lines_read > MAX_LINES:
                raise self.fault(f"it is over the limit of {MAX_LINES:,} lines")
            if not match[0].startswith(("#", "//")):
                yield match[0]

    def fault(self, what: str) -> ValueError:
        return ValueError(f"line {self._line_number}: {what}")

    def unexpected(self, wanted: str, word: str) -> ValueError:
        return self.fault(f"expected {wanted}, but found {word[:40]!r}" if word else f"the file ends before {wanted}")

    def word(self) -> str:
        """The next word, or "" at the end of the file. Colons only decorate the keywords of the motion."""
        while self._words or self._next_line():
            if (word := self._words.pop()) != ":":
                return word
        return ""

    def _next_line(self) -> bool:
        line = next(self.lines, "")
        if line[:5].lower() == "frame":
            line = line.replace(":", " ", 2)
        self._words = _WORD.findall(line)[::-1]
        self._words_read += len(self._words)
        if self._words_read > MAX_HEADER_WORDS:
            raise self.fault(f"the skeleton is over the limit of {MAX_HEADER_WORDS:,} words")
        return bool(self._words)

    def name(self) -> str:
        """The rest of the line up to a brace, since a name may have spaces."""
        words = []
        while self._words and self._words[-1] != "{":
            words.append(self._words.pop())
        return " ".join(words)

    def expect(self, keyword: str) -> None:
        if (word := self.word()).lower() != keyword.lower():
            raise self.unexpected(repr(keyword), word)

    def count(self, what: str, most: int) -> int:
        word = self.word()
        if not word.isdecimal():
            raise self.unexpected(f"the number of {what}", word)
        if len(word) > 20 or int(word) > most:
            raise self.fault(f"{word[:20]} {what} is over the limit of {most:,}")
        return int(word)

    def number(self) -> float:
        return self.number_in(self.word())

    def number_in(self, word: str) -> float:
        try:
            number = float(_plain(word))
        except ValueError:
            raise self.unexpected("a number", word) from None
        if not abs(number) <= MAX_MAGNITUDE:
            raise self.unexpected(f"a number within ±{MAX_MAGNITUDE:g}", word)
        return number


def _plain(numbers: str) -> str:
    """Normalises decimal commas and minus signs, which some locales use. No exporter groups thousands."""
    return numbers.replace(",", ".").replace("−", "-")


def _hierarchy(reader: _Reader) -> list[Joint]:
    """Reads up to and including the word MOTION."""
    reader.expect("HIERARCHY")
    joints: list[Joint] = []
    inside: list[int] = []
    placed: set[int] = set()
    columns = 0
    while True:
        word = reader.word()
        keyword = word.upper()
        if keyword in (("JOINT", "END") if inside else ("ROOT",)):
            if len(joints) == MAX_JOINTS:
                raise reader.fault(f"the skeleton is over the limit of {MAX_JOINTS:,} joints")
            if len(inside) == MAX_DEPTH:
                raise reader.fault(f"the joints are nested over the limit of {MAX_DEPTH} deep")
            name = reader.name()
            reader.expect("{")
            joints.append(Joint("" if keyword == "END" else name, inside[-1] if inside else NO_PARENT))
            inside.append(len(joints) - 1)
        elif not inside:
            if keyword == "MOTION" and joints:
                return joints
            raise reader.unexpected("'MOTION'" if joints else "'ROOT'", word)
        elif keyword == "OFFSET" and inside[-1] not in placed:
            joints[inside[-1]].offset = np.array([reader.number() for _ in range(3)])
            placed.add(inside[-1])
        elif keyword == "CHANNELS" and not joints[inside[-1]].columns:
            joints[inside[-1]].columns = _channels(reader, columns)
            columns += len(joints[inside[-1]].columns)
        elif keyword == "}":
            if inside.pop() not in placed:
                raise reader.fault("the joint that ends here has no OFFSET")
        else:
            raise reader.unexpected("'JOINT', 'End Site' or '}'", word)


def _channels(reader: _Reader, first_column: int) -> dict[int, int]:
    columns: dict[int, int] = {}
    for column in range(first_column, first_column + reader.count("channels", len(CHANNELS))):
        word = reader.word()
        if word.lower() not in CHANNELS:
            raise reader.unexpected("a channel such as 'Xposition' or 'Zrotation'", word)
        if columns.setdefault(CHANNELS.index(word.lower()), column) != column:
            raise reader.fault(f"the joint lists {word} twice")
    return columns


def _motion(reader: _Reader, frames: int, channels: int) -> Floats:
    rows: list[Floats] = []  # grown from what is there, since the header may promise any amount
    for line in reader.lines:
        if len(rows) > frames:  # one more is allowed, since some suits write the last frame's index
            raise reader.fault(f"there are more frames than the {frames} that 'Frames:' gives")
        words = _plain(line).split()
        if len(words) != channels:
            raise reader.fault(f"the frame has {len(words)} values, but the skeleton has {channels} channels")
        try:
            row = np.array(words, float)
            sound = np.abs(row).max() <= MAX_MAGNITUDE
        except ValueError:
            sound = False
        rows.append(row if sound else np.array([reader.number_in(word) for word in line.split()]))
    if len(rows) < frames:
        raise reader.fault(f"the file ends after {len(rows)} of its {frames} frames")
    return np.array(rows)
