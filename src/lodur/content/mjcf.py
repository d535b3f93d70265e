"""Imports a level from MJCF. Unlike the rest of the package, this needs MuJoCo."""

import posixpath
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.etree import ElementTree
from zipfile import ZipFile

import mujoco
import numpy as np

from lodur.content.documents import LARGEST_MJCF_BYTES, Camera, LevelDocument
from lodur.content.fields import edited
from lodur.content.references import FOLDER_ATTRIBUTES, file_attributes
from lodur.content.values import FARTHEST_M
from lodur.mujoco.level import Level
from lodur.mujoco.level_file import load_level
from lodur.mujoco.references import References

NEAREST_CAMERA_M = 5.0  # leaves room in the picture for a puppet
_COUNTS = ("nbody", "njnt", "ngeom", "nu", "neq", "ntendon", "nflex", "nmeshvert", "nhfielddata")


def level_from_mjcf(path: str | PathLike[str], name: str | None = None) -> LevelDocument:
    """Import a self-contained level: includes are written out, and meshes, textures and terrain are carried inside.

    It is named after its file, unless given a name.
    """
    file = Path(path)
    spec = load_level(file)
    original = Level(spec).alone  # refuses a world that a puppet cannot live in
    try:
        _refuse_puppet_references(spec)
        mjcf, assets = _flattened(spec)
        copy = mujoco.MjSpec.from_string(mjcf, assets=dict(assets)).compile()
        if any(getattr(copy, count) != getattr(original, count) for count in _COUNTS):
            raise ValueError("MuJoCo cannot write all of it back out as one file.")
    except (OSError, ValueError, mujoco.FatalError, ElementTree.ParseError) as error:
        raise ValueError(f"The level {file} cannot be carried in a store: {' '.join(str(error).split())}") from None
    level = LevelDocument(_name_from(file.stem), camera=_overview_camera(original), mjcf=mjcf, assets=assets)
    return edited(level, {} if name is None else {"name": name})


def _refuse_puppet_references(spec: mujoco.MjSpec) -> None:
    """A stored level's puppets have names and no fixed slots, and MuJoCo cannot write out an unresolved reference."""
    for kind, name in References(spec, spec.copy()).to_puppets():
        raise ValueError(
            f"one of its {kind} names the reserved puppet's part {name!r}, and a stored level has no reserved puppets. "
            "Take that element out, or play the file with `lodur run --level` or a Stage."
        )


def _flattened(spec: mujoco.MjSpec) -> tuple[str, dict[str, bytes]]:
    """One XML text and the files that it names. MuJoCo packs them, as only it knows where it found each."""
    with TemporaryDirectory() as scratch:
        packed = Path(scratch) / "model.mjz"
        spec.encode(str(packed), spec.compile())
        with ZipFile(packed) as archive:
            if sum(each.file_size for each in archive.infolist()) > LARGEST_MJCF_BYTES:
                largest = max(archive.infolist(), key=lambda each: each.file_size).filename
                raise ValueError(f"its files pass {LARGEST_MJCF_BYTES >> 20} MB in all, and the largest is {largest}.")
            files = {posixpath.normpath(name): archive.read(name) for name in archive.namelist()}

    root = ElementTree.fromstring(files.pop("model.xml"))
    folders = {name: each.attrib.pop(name) for each in root.iter() for name in FOLDER_ATTRIBUTES if name in each.attrib}
    keys: dict[str, str] = {}
    for element, attribute in list(file_attributes(root)):
        folder = folders.get("texturedir" if element.tag == "texture" else "meshdir", "")
        inner = posixpath.normpath(posixpath.join(folder, element.attrib[attribute]))
        if inner not in files:
            raise ValueError(f"MuJoCo cannot pack its {element.tag} {inner!r}.")
        # MuJoCo ignores folders and case in these names, so two files could otherwise share one.
        element.set(attribute, keys.setdefault(inner, f"{len(keys)}_{posixpath.basename(inner)}"))
    return ElementTree.tostring(root, encoding="unicode"), {key: files[inner] for inner, key in keys.items()}


def _overview_camera(model: mujoco.MjModel) -> Camera:
    x, y, z = np.clip(model.stat.center, -FARTHEST_M, FARTHEST_M - 1).tolist()
    distance = float(np.clip(1.5 * model.stat.extent, NEAREST_CAMERA_M, FARTHEST_M))
    chest_height = min(z + 1, 0.8)  # of a puppet at z = 0, unless the level lies below that
    return Camera(look_at=(x, y, max(z, chest_height)), distance=distance)


def _name_from(stem: str) -> str:
    return "".join(filter(str.isprintable, stem))[:60].strip() or "Imported"
