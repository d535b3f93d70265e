"""Files as programs save them, broken files, and files that are too large."""

import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD
from lodur.motion import bvh, read_bvh
from motion.mannequin import clip_of
from motion.writer import NAMINGS, bvh_text

CLEAN = bvh_text(clip_of(4, shoulder_out=20, elbow=[40, 41, 42, 43]), NAMINGS["biovision"])
LINES = CLEAN.splitlines()
FIRST_FRAME = len(LINES) - 3
SAVED_AS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.replace("Neck", "Nuque é").encode("cp1252"),
    "big-endian utf-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "shift-jis": CLEAN.replace("Neck", "Neck　首").encode("shift_jis"),
    "typographic minus": CLEAN.replace(" -", " −"),
    "no-break spaces": CLEAN.replace(" ", "\xa0").encode("cp1252"),
    "one frame more than it declares": CLEAN.replace("Frames: 4", "Frames: 3"),
    "tabs and blank lines": CLEAN.replace(" ", "\t").replace("\n", " \n\n\t"),
    "no last newline": CLEAN.rstrip(),
    "end-of-file mark": CLEAN + "\x1a",
    "braces on the name's line": CLEAN.replace("\n{\n", "{ "),
    "lower case": CLEAN.lower(),
    "upper case": CLEAN.upper(),
    "decimal commas": CLEAN.replace(".", ","),
    "tight colons": CLEAN.replace(": ", ":"),
    "loose colons": CLEAN.replace(": ", " : "),
    "comments": "# exported\n" + CLEAN.replace("MOTION", "// take 1\nMOTION"),
    "a second root": CLEAN.replace("MOTION", "ROOT Prop\n{\nOFFSET 0 0 0\nCHANNELS 0\n}\nMOTION"),
}


def with_line(number, text):
    return "\n".join([*LINES[: number - 1], text, *LINES[number:]])


@pytest.fixture(scope="module")
def clean(read):
    return read(CLEAN)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_programs_save_it_reads_like_a_clean_one(read, clean, form):
    assert np.array_equal(read(SAVED_AS[form]).angles, clean.angles)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["É", "€", "Hüfte", "Œil’s", "é" * 50])  # noqa: RUF001
def test_a_name_keeps_its_letters_in_a_file_that_is_nearly_ascii(tmp_path, encoding, name):
    tiny = f"HIERARCHY\nROOT {name}\n{{ OFFSET 0 0 0 CHANNELS 1 Xrotation }}\nMOTION\nFrames: 1\nFrame Time: 1\n0"
    for text in (tiny, CLEAN.replace("Hips", name), CLEAN.replace("JOINT ", f"JOINT {name}").replace("Hips", name)):
        (path := tmp_path / "clip.bvh").write_bytes(text.encode(encoding))
        assert bvh.parse_bvh(path).joints[0].name == name


NEST = "JOINT a\n{\nOFFSET 0 0 0\n"
FAULTS = [
    ("", "line 1: the file ends before 'HIERARCHY'"),
    (b"\x89PNG\r\n", "line 1: expected 'HIERARCHY', but found"),
    (with_line(4, "OFFSET 0 zero 0"), "line 4: expected a number, but found 'zero'"),
    (with_line(4, "OFFSET 0 0 1e300"), "line 4: expected a number within"),
    (with_line(5, "CHANNELS 1 Wrotation"), "line 5: expected a channel such as"),
    (with_line(5, "CHANNELS 2 Xrotation Xrotation"), "line 5: the joint lists Xrotation twice"),
    (with_line(4, ""), "has no OFFSET"),
    (CLEAN.replace("}\nMOTION", "MOTION"), "expected 'JOINT', 'End Site' or '}', but found 'MOTION'"),
    (with_line(FIRST_FRAME, "1 2 3"), f"line {FIRST_FRAME}: the frame has 3 values, but the skeleton has 66 channels"),
    (with_line(FIRST_FRAME + 1, "nan " * 66), f"line {FIRST_FRAME + 1}: expected a number within"),
    (CLEAN.replace("Frames: 4", "Frames: 9"), f"line {len(LINES)}: the file ends after 4 of its 9 frames"),
    (CLEAN.replace("Frames: 4", "Frames: 2"), f"line {len(LINES)}: there are more frames than the 2"),
    (CLEAN.replace("Frames: 4", "Frames: 0"), "it has no frames"),
    (CLEAN.replace("Frames: 4", "Frames: -4"), "expected the number of frames"),
    (with_line(FIRST_FRAME - 1, "Frame Time: 0"), f"line {FIRST_FRAME - 1}: the frame time must be from"),
    (re.sub("OFFSET .*", "OFFSET 0 0 0", CLEAN), "the bone from 'LeftHip' to 'LeftKnee' has next to no length"),
    (CLEAN.replace("Frames: 4", "Frames: 100001"), "100001 frames is over the limit of 100,000"),
    (CLEAN.replace("Frames: 4", "Frames: 60001"), "it lasts 1000.0 seconds, and the limit is 600"),
    (with_line(6, NEST * 10_000), "nested over the limit of 64 deep"),
    (with_line(6, (NEST + "}\n") * 10_000), "over the limit of 2,000 joints"),
    (with_line(FIRST_FRAME, "0 " * 200_000), "over the limit of 200,000 characters"),
    (with_line(2, "ROOT " + "{" * 100_000), "over the limit of 100,000 words"),
    ("#\n" * 200_000, "over the limit of 120,000 lines"),
]


@pytest.mark.parametrize(("content", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_a_fault_is_named_with_its_file_and_line(read, content, message):
    with pytest.raises(ValueError, match=rf"clip\.bvh: .*{re.escape(message)}"):
        read(content)


def test_an_unknown_skeleton_s_message_names_what_is_missing_and_what_is_left_over(read):
    with pytest.raises(ValueError) as caught:
        read(CLEAN.replace("Knee", "Genou").replace("LeftWrist", "Poignet"))
    missing, left_over = str(caught.value).split("could not be placed")
    assert "for hand_l, shin_l, shin_r:" in missing
    assert all(name in left_over for name in ("'Poignet'", "'LeftGenou'", "'RightGenou'"))
    assert "Elbow" not in left_over


def test_what_is_missing_or_huge_or_no_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.bvh").open("wb") as file:
        file.truncate(bvh.MAX_BYTES + 1)
    for name, message in [("huge.bvh", "limit of 64 MiB"), ("absent.bvh", "cannot be read"), (".", "not a file")]:
        with pytest.raises(ValueError, match=message):
            read_bvh(tmp_path / name)


def test_memory_grows_no_faster_than_the_clip(read):
    def peak(frames):
        text = "\n".join([*LINES[:-4], *[LINES[-1]] * frames]).replace("Frames: 4", f"Frames: {frames}")
        tracemalloc.start()
        try:
            read(text)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert 2 < peak(400) / peak(40) < 11


def assert_refused_or_sound(read, content):
    try:
        clip = read(content)
    except ValueError as error:
        assert type(error) is ValueError and "clip.bvh: " in str(error) and "\n" not in str(error)
    else:
        assert (clip.angles >= LOWEST_RAD).all() and (clip.angles <= HIGHEST_RAD).all()
        assert np.abs(np.diff(clip.angles, axis=0)).max(initial=0) < np.radians(23)
        assert np.isfinite(clip.joint_positions()).all()


PIECES = re.split(r"(\s+)", CLEAN)
NUMBERS = [index for index, piece in enumerate(PIECES) if re.fullmatch(r"-?\d[\d.e-]*", piece)]
WORDS = st.sampled_from(sorted({piece for piece in PIECES if not piece[-1:].isdigit()})) | st.text(max_size=5)
VALUES = st.sampled_from([0, 90, -90, 180, 1e-300, 1e9]) | st.floats(-400, 400)


def edited(edits):
    return "".join(str(edits.get(index, piece)) for index, piece in enumerate(PIECES))


@pytest.mark.filterwarnings("error")
class TestFuzzing:
    @settings(max_examples=30, derandomize=True, deadline=None, database=None)
    @given(st.dictionaries(st.integers(0, len(PIECES)), WORDS | st.floats(), min_size=1, max_size=3))
    def test_any_words(self, read, edits):
        assert_refused_or_sound(read, edited(edits))

    @settings(max_examples=10, derandomize=True, deadline=None, database=None)
    @given(st.dictionaries(st.sampled_from(NUMBERS), VALUES, min_size=5, max_size=40))
    def test_any_numbers(self, read, edits):
        assert_refused_or_sound(read, edited(edits))

    @settings(max_examples=25, derandomize=True, deadline=None, database=None)
    @given(st.integers(0, len(CLEAN)), st.integers(0, 300), st.binary(max_size=20))
    def test_any_bytes(self, read, start, removed, inserted):
        assert_refused_or_sound(read, CLEAN.encode()[:start] + inserted + CLEAN.encode()[start + removed :])
