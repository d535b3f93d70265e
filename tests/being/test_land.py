"""The layers of a world folder: what they mean, however they were saved, and what a wrong one is told."""

import io
import shutil
import zlib

import numpy as np
import pytest
from being.png_writer import GREY, GREY_ALPHA, PALETTE, RGBA, assemble, chunk, write_png
from PIL import Image, ImageCms

from lodur_harness.being.land import HEIGHT, WIDTH, Cell, WorldError, read_land
from lodur_harness.being.land.cells import COLOURS
from lodur_harness.being.land.folder import create_world
from lodur_harness.being.sprites import BODY_HEIGHT
from lodur_harness.cli import main

LAYER_FILES = ["far.png", "background.png", "foreground.png", "background-cells.png", "foreground-cells.png"]
SKY, UNDERGROUND, POND = (500, 20), (500, 480), (770, 440)


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    create_world(folder)
    return folder


@pytest.fixture
def folder(drawn, tmp_path):
    return shutil.copytree(drawn, tmp_path / "world")


def load(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def paint(path, at, colour):
    pixels = load(path)
    pixels[at[1], at[0]] = colour
    path.write_bytes(write_png(pixels, RGBA))


def as_palette(pixels):
    colours, indices = np.unique(pixels.view("u4"), return_inverse=True)
    palette = colours.view("u1").reshape(-1, 4)
    extra = chunk(b"PLTE", palette[:, :3].tobytes()) + chunk(b"tRNS", palette[:, 3].tobytes())
    return write_png(indices.reshape(HEIGHT, WIDTH), PALETTE, 4 if len(palette) <= 16 else 8, extra=extra)


def with_profile(pixels):
    profile = zlib.compress(ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes())
    return write_png(pixels, RGBA, extra=chunk(b"gAMA", (25000).to_bytes(4)) + chunk(b"iCCP", b"odd\0\0" + profile))


SAVED_AS = {
    "palette": as_palette,
    "16-bit": lambda pixels: write_png(pixels.astype("u2") * 257, RGBA, 16),
    "interlaced": lambda pixels: write_png(pixels, RGBA, interlaced=True),
    "profile": with_profile,
    "colour under zero alpha": lambda pixels: write_png(np.where(pixels[..., 3:], pixels, [153, 102, 51, 0]), RGBA),
}


def test_the_first_scene_has_every_cell_type_and_no_disagreement(folder):
    land = read_land(folder)
    assert {*np.unique(land.foreground), *np.unique(land.background)} == set(Cell)
    assert land.notes == ()


def test_the_first_scene_can_be_walked_from_end_to_end_and_its_pond_covers_the_being(folder):
    land = read_land(folder)
    ground = land.solid.argmax(axis=0)
    assert abs(np.diff(ground)).max() == 1
    assert np.array_equal(land.solid.sum(axis=0), HEIGHT - ground)
    assert land.water.sum(axis=0).max() > BODY_HEIGHT + 12


def test_a_first_run_never_overwrites_a_file(tmp_path):
    own = write_png(np.full((HEIGHT, WIDTH, 2), 200), GREY_ALPHA)
    for name in ("foreground.png", "sprites.png", "cell-types.gpl"):
        (tmp_path / name).write_bytes(own)

    written = create_world(tmp_path)

    assert all((tmp_path / name).read_bytes() == own for name in ("foreground.png", "sprites.png", "cell-types.gpl"))
    assert "far.png" in written
    assert "sprites.json" not in written
    assert read_land(tmp_path).solid.all(), "our pond does not belong in somebody's own picture"
    assert create_world(tmp_path) == []


def test_a_deleted_file_is_drawn_again(folder):
    before = {name: (folder / name).read_bytes() for name in ("sprites.json", "foreground.png", "foreground-cells.png")}
    for name in before:
        (folder / name).unlink()
    create_world(folder)
    assert {name: (folder / name).read_bytes() for name in before} == before


@pytest.mark.parametrize("form", SAVED_AS)
def test_layers_give_the_same_world_however_they_are_saved(folder, form):
    before = read_land(folder)
    for name in LAYER_FILES:
        (folder / name).write_bytes(SAVED_AS[form](load(folder / name)))
    after = read_land(folder)
    assert np.array_equal([after.foreground, after.background], [before.foreground, before.background])
    assert (after.pictures, after.digest) == (before.pictures, before.digest)
    assert not any(kind in picture[:200] for picture in after.pictures.values() for kind in (b"iCCP", b"gAMA"))


def test_a_grey_picture_is_the_same_saved_as_grey_or_as_colour(folder):
    pixels = load(folder / "foreground.png")[..., [1, 1, 1, 3]]
    (folder / "foreground.png").write_bytes(write_png(pixels, RGBA))
    as_colour = read_land(folder)
    (folder / "foreground.png").write_bytes(write_png(pixels[..., 2:], GREY_ALPHA))
    assert read_land(folder).digest == as_colour.digest


@pytest.mark.parametrize(("depth", "scale"), [(8, 1), (16, 257), (16, 1)])
def test_a_map_may_hold_the_cell_numbers_as_greys(folder, depth, scale):
    before = read_land(folder)
    for layer in ("foreground", "background"):
        (folder / f"{layer}-cells.png").write_bytes(write_png(getattr(before, layer).astype("u2") * scale, GREY, depth))
    assert read_land(folder).digest == before.digest


def test_a_map_survives_being_turned_to_grey(folder):
    before = read_land(folder)
    for name in ("foreground-cells.png", "background-cells.png"):
        Image.fromarray(load(folder / name)).convert("L").save(folder / name)
    assert read_land(folder).digest == before.digest


@pytest.mark.parametrize(
    ("at", "alpha", "cell"),
    [
        (SKY, 127, Cell.NONE),
        (SKY, 128, Cell.SOIL),
        (UNDERGROUND, 127, Cell.NONE),
        (UNDERGROUND, 128, Cell.SOIL),
        (POND, 0, Cell.NONE),
        (POND, 1, Cell.WATER),
        (POND, 255, Cell.WATER),
    ],
)
def test_the_picture_says_whether_anything_is_there_and_the_map_says_what(folder, at, alpha, cell):
    paint(folder / "foreground.png", at, (9, 9, 9, alpha))
    land = read_land(folder)
    assert land.cells_at(*at)[0] == cell
    assert load(io.BytesIO(land.pictures["foreground"]))[at[1], at[0], 3] == alpha


def test_the_shipped_palette_paints_each_cell_type(folder):
    rows = [line.split() for line in (folder / "cell-types.gpl").read_text().splitlines()[4:]]
    assert [(row[3], int(row[4])) for row in rows] == [(cell.label, cell.value) for cell in Cell]
    for *colour, _, number in rows[3:]:
        paint(folder / "background-cells.png", UNDERGROUND, (*map(int, colour), 255))
        assert read_land(folder).cells_at(*UNDERGROUND)[1] == int(number)


@pytest.mark.parametrize(
    ("colour", "cause"),
    [
        ((7, 7, 7), "is grey 7, no cell type"),
        ((153, 102, 52), "is #996634, no cell type"),
        (COLOURS[Cell.LEAF], "Leaf, which does not belong in the foreground"),
    ],
)
def test_an_unknown_cell_value_names_the_file_the_pixel_and_the_choices(folder, colour, cause):
    paint(folder / "foreground-cells.png", (12, 34), (*colour, 255))
    with pytest.raises(WorldError, match=rf"foreground-cells.png: pixel \(12, 34\) .*{cause}.*Soil #996633 or grey 1"):
        read_land(folder)


def test_a_flattened_foreground_is_refused_and_does_not_bury_the_being(folder):
    Image.fromarray(load(folder / "foreground.png")[..., :3]).save(folder / "foreground.png")
    with pytest.raises(WorldError, match=r"foreground\.png: .*flattened"):
        read_land(folder)


def test_check_passes_a_good_world_and_notes_where_picture_and_map_disagree(folder, capsys):
    paint(folder / "foreground.png", UNDERGROUND, (0, 0, 0, 0))
    assert main(["world", "check", str(folder)]) == 0
    said = capsys.readouterr().out
    assert "pixel (500, 480) has a cell type where foreground.png is clear" in said
    assert "good world" in said


def test_check_gives_one_line_to_each_wrong_file(folder, capsys):
    (folder / "far.png").write_bytes(assemble(50_000, 50_000, 8, RGBA, b""))
    (folder / "background.png").unlink()
    with (folder / "foreground.png").open("r+b") as file:
        file.truncate(40_000_000)
    paint(folder / "background-cells.png", (3, 4), (1, 2, 3, 255))
    (folder / "sprites.json").write_text('{"frames": [')

    assert main(["world", "check", str(folder)]) == 2

    starts = [
        "far.png: it is 50000×50000 pixels, and must be 1024×512",
        "background.png: it is missing",
        "foreground.png: it is 40,000,000 bytes, and the limit is 32 MB",
        "background-cells.png: pixel (3, 4) is #010203",
        "sprites.json: it is not valid JSON at line 1, column 13",
    ]
    for line, start in zip(capsys.readouterr().err.splitlines(), starts, strict=True):
        assert line.startswith(f"lodur: {start}")


def test_check_makes_no_folder(tmp_path, capsys):
    assert main(["world", "check", str(tmp_path / "absent")]) == 2
    assert "is not a folder" in capsys.readouterr().err
    assert not (tmp_path / "absent").exists()
