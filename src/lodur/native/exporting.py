"""Write all that another engine needs into a folder."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from lodur.api.species import SHIPPED, Species
from lodur.body import Rig
from lodur.body.tracker import policy_files
from lodur.common import checks
from lodur.core.model.build import checked_build
from lodur.motion import Avatar
from lodur.motion.gltf.mannequin import mannequin
from lodur.native.building import build_library, observation_limits
from lodur.native.destination import Destination
from lodur.native.files import avatar_file, rig_file, species_file
from lodur.native.header import public_header
from lodur.native.packages import write_packages
from lodur.native.platforms import MACOS, MACOS_PLATFORMS, PLATFORMS, cross_building_advice, platforms_named
from lodur.native.sources import BINDINGS, copy_folder
from lodur.native.universal import universal

T = TypeVar("T")


def export(
    folder: str | PathLike[str],
    platforms: Sequence[str] = (),
    species: Mapping[str, Species] | None = None,
    builds: Mapping[str, tuple[float, float | None]] | None = None,
    policies: Path | None = None,
    say: Callable[[str], object] = lambda line: None,
    avatars: Mapping[str, Avatar] | None = None,
) -> None:
    """Build the library, its header, and the C# and Unity packages, as `lodur export` does.

    With no `platforms`, it builds all that this machine can. Each of `builds` is a height and a weight or None, and
    becomes a rig. Each of `avatars` becomes a file for the skeleton mapper. `say` is told of progress. An earlier
    export in the folder is replaced once the new one is whole.
    """
    targets = platforms_named(list(checks.names("platforms", platforms)))  # type: ignore[arg-type]
    rigs = {"reference": Rig()} | {name: Rig(*checked_build(*build)) for name, build in (builds or {}).items()}
    contents = {
        "include/lodur.h": public_header().encode(),
        **_files("species/{}.species", SHIPPED | dict(species or {}), species_file),
        **_files("rigs/{}.rig", rigs, rig_file),
        **_files("rigs/{}.json", rigs, _rig_text),
        **_files("avatars/{}.avatar", {"reference": mannequin()} | dict(avatars or {}), avatar_file),
    }
    destination = Destination(Path(folder))
    limits = observation_limits(policies)
    contents |= {f"policies/{file.name}": file.read_bytes() for file in policy_files(policies)}
    destination.check(contents)

    with TemporaryDirectory(prefix="lodur-") as scratch:
        draft = Path(scratch)
        for name, content in contents.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(content)
        copy_folder(BINDINGS / "c" / "examples", draft / "examples")
        for platform in targets:
            say(f"Building {platform.name}")
            build_library(platform, limits, draft / "lib" / platform.name)
        _join_macos_libraries(draft / "lib")
        write_packages(draft)
        destination.take(draft)
    if not platforms and (advice := cross_building_advice()):
        say(advice)


def _join_macos_libraries(folder: Path) -> None:
    libraries = [folder / name / PLATFORMS[name].file for name in MACOS_PLATFORMS]
    if all(each.exists() for each in libraries):
        (folder / MACOS).mkdir()
        (folder / MACOS / libraries[0].name).write_bytes(universal([each.read_bytes() for each in libraries]))


def _files(pattern: str, things: Mapping[str, T], content_of: Callable[[T], bytes]) -> dict[str, bytes]:
    """A name is any text, so it is cut down to what every file system takes and tells apart."""
    names: dict[str, str] = {}
    for name in things:
        stem = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "unnamed"
        if stem in names:
            raise ValueError(f"{names[stem]!r} and {name!r} would both be written to {pattern.format(stem)}.")
        names[stem] = name
    return {pattern.format(stem): content_of(things[name]) for stem, name in names.items()}


def _rig_text(rig: Rig) -> bytes:
    """For tools that build the mannequin ahead of time. The library reads only the .rig file."""
    segments = [each._asdict() | {"shape": each.shape._asdict()} for each in rig.segments]
    joints = [each._asdict() for each in rig.joints]
    facts = {"version": 1, "height": rig.height, "weight": rig.weight, "segments": segments, "joints": joints}
    return json.dumps(facts, indent=1).encode()
