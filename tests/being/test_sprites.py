"""Aseprite's sheets are read in both forms, and the frame follows the state and the time in it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from lodur_harness.being.land import WorldError
from lodur_harness.being.land.png import decode_png, encode_png
from lodur_harness.being.sprites import BODY_HEIGHT, STATES, Frame, read_sprites
from lodur_harness.being.sprites.aseprite import read_aseprite
from lodur_harness.being.sprites.export import draw_sheet

SAMPLES = Path(__file__).parents[3] / "shared" / "data" / "aseprite"
needs_samples = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the sample sheets are absent")


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sprites")
    for name, data in zip(("sprites.png", "sprites.json"), draw_sheet(), strict=True):
        (folder / name).write_bytes(data)
    return read_sprites(folder)


def strip(*tags, count=12):
    """Frames one pixel wide and 100 ms long, so that a frame's x is its number."""
    frames = [{"frame": {"x": x, "y": 0, "w": 1, "h": 1}, "duration": 100} for x in range(count)]
    return {"frames": frames, "meta": {"frameTags": list(tags)}}


def tag(name, first, last, **more):
    return {"name": name, "from": first, "to": last, **more}


def read(folder, document):
    (folder / "sprites.png").write_bytes(encode_png(np.zeros((8, 12, 4), np.uint8)))
    (folder / "sprites.json").write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
    return read_sprites(folder)


def played(sprites, state, count, **how):
    return [sprites.frame_at(state, 0.05 + step / 10, **how).x for step in range(count)]


def test_each_of_our_states_has_its_own_moving_pictures(ours):
    sheet, seen = decode_png(ours.picture), set()
    for state in STATES:
        frames = {ours.frame_at(state, step / 50) for step in range(300)}
        pictures = {sheet[f.y : f.y + f.height, f.x : f.x + f.width].tobytes() for f in frames}
        assert len(pictures) > 1 and pictures - seen, state
        seen |= pictures
    assert ours.notes == ()


def test_our_being_stands_on_its_feet_and_is_never_cut_off(ours):
    alpha = decode_png(ours.picture)[..., 3]
    for f in ours.frames:
        cel = alpha[f.y : f.y + f.height, f.x : f.x + f.width]
        assert cel.any()
        assert not (cel[0].any() or cel[:, 0].any() or cel[:, -1].any())
    f = ours.frame_at("standing", 0)
    rows = np.flatnonzero(alpha[f.y : f.y + f.height, f.x : f.x + f.width].any(axis=1)) + f.top
    assert rows[-1] == -1
    assert BODY_HEIGHT <= len(rows) <= BODY_HEIGHT + 12


def test_the_dead_fall_once_and_then_lie_still(ours):
    assert ours.frame_at("dead", 0) != ours.frame_at("dead", 10)
    assert len({ours.frame_at("dead", seconds) for seconds in (10, 10.3, 11.7, 3e7)}) == 1


@pytest.mark.parametrize(
    ("how", "frames"),
    [
        ({"direction": "forward"}, [1, 2, 3, 1, 2, 3, 1]),
        ({"direction": "reverse"}, [3, 2, 1, 3, 2, 1, 3]),
        ({"direction": "pingpong"}, [1, 2, 3, 2, 1, 2, 3]),
        ({"direction": "pingpong_reverse"}, [3, 2, 1, 2, 3, 2, 1]),
        ({"repeat": "2"}, [1, 2, 3, 1, 2, 3, 3]),
        ({"direction": "pingpong", "repeat": "2"}, [1, 2, 3, 2, 1, 1, 1]),
    ],
)
def test_a_tag_plays_in_its_direction_as_often_as_it_says(tmp_path, how, frames):
    assert played(read(tmp_path, strip(tag("standing", 1, 3, **how))), "standing", 7) == frames


def test_a_start_plays_once_and_hunger_picks_its_own_loop(tmp_path):
    tags = tag("Idle", 0, 0), tag("sitting-start", 1, 2), tag("sitting", 3, 4), tag("sitting-hungry", 5, 6)
    sprites = read(tmp_path, strip(*tags))
    assert played(sprites, "sitting", 6) == [1, 2, 3, 4, 3, 4]
    assert played(sprites, "sitting", 6, hungry=True) == [1, 2, 5, 6, 5, 6]
    assert played(sprites, "standing", 1, hungry=True) == [0]


def test_lack_of_air_shows_before_hunger(ours):
    gasping = ours.frame_at("standing", 0, breathless=True)
    assert ours.frame_at("standing", 0, hungry=True, breathless=True) == gasping != ours.frame_at("standing", 0)


def test_a_trimmed_frame_is_drawn_where_it_was_before_trimming(tmp_path):
    document = strip(tag("standing", 0, 0))
    document["frames"][0] = {
        "frame": {"x": 2, "y": 1, "w": 4, "h": 6},
        "trimmed": True,
        "spriteSourceSize": {"x": 20, "y": 9, "w": 4, "h": 6},
        "sourceSize": {"w": 32, "h": 16},
    }
    assert read(tmp_path, document).frame_at("standing", 0) == Frame(2, 1, 4, 6, left=4, top=-7)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_the_hash_form_reads_like_the_array_form_even_with_its_keys_sorted(tmp_path, encoding):
    document = strip(tag("standing", 0, 11))
    as_array = read(tmp_path, document)
    document["frames"] = {f"bête {index}.aseprite": frame for index, frame in enumerate(document["frames"])}
    as_hash = read(tmp_path, json.dumps(document, sort_keys=True, ensure_ascii=False).encode(encoding))
    assert as_hash.digest == as_array.digest


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-32-be", "shift_jis", "gbk", "cp1251"])
@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"indent": "\t"}, {"separators": (",", ":")}], ids=str)
def test_an_artists_own_words_do_not_mislead_the_reader_in_any_encoding(encoding, layout):
    document = strip(tag("standing", 0, 11))
    wanted = read_aseprite(json.dumps(document).encode(), (12, 8))
    document["frames"] = {f"{'существо' * 20} {index}": frame for index, frame in enumerate(document["frames"])}
    for end in ("", "\n"):  # an even number of bytes could be UTF-16
        text = json.dumps(document, ensure_ascii=False, **layout) + end
        assert read_aseprite(text.encode(encoding), (12, 8)) == wanted


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b'{"frames": ', "not valid JSON at line 1"),
        (b"[" * 100_000, "nested too deeply"),
        ([], "not Aseprite's sheet JSON"),
        (strip(), "export it with Tags ticked"),
        (strip(tag("jump", 0, 1)), "no tag is named 'standing' or 'idle'. Its tags are: 'jump'"),
        (strip(tag("standing", 0, 12)), "from frame 0 to 12, of 0 to 11"),
        (strip(tag("standing", 0, 1, direction="sideways")), "sideways"),
        (strip(tag("standing", 0, 1), count=13), r"frame 12 reaches pixel \(12, 0\)"),
        (strip(count=1025), "1024"),
        ({**strip(), "meta": {"size": {"w": 24, "h": 8}}}, "24×8 pixels, but the picture is 12×8"),
    ],
    ids=range(10),
)
def test_a_wrong_sheet_is_refused_with_its_cause(tmp_path, document, cause):
    with pytest.raises(WorldError, match=rf"^sprites\.json: .*{cause}"):
        read(tmp_path, document)


@needs_samples
def test_a_real_sheet_with_two_tags_stands_in_for_the_rest(tmp_path):
    for suffix in ("png", "json"):
        shutil.copyfile(SAMPLES / f"16x16Deliveryman.{suffix}", tmp_path / f"sprites.{suffix}")
    sprites = read_sprites(tmp_path)
    assert [sprites.frame_at("standing", seconds).x for seconds in (0.99, 1.01, 1.06)] == [0, 16, 0]
    assert played(sprites, "running", 5) == [32, 48, 64, 80, 32]
    assert sprites.frame_at("dead", 1.01).x == 0
    assert sprites.frame_at("hungry", 0).width == 0
    assert "sprites.json: no tag is named 'running', so it shows 'walk'." in sprites.notes


@needs_samples
def test_a_real_sheet_in_the_array_form_keeps_its_directions():
    frames, animations = read_aseprite((SAMPLES / "countAndColours.json").read_bytes(), (608, 32))
    assert len(frames) == 19
    assert animations["numbersdown"].frames == (14, 13, 12, 11)
    assert animations["pingpong"].frames == (15, 16, 17, 18, 17, 16)
