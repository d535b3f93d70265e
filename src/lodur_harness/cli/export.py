"""`lodur export`: builds the native library, its header and its packages."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

Names = list[str] | None


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An earlier export there is replaced.")],
    species: Annotated[Names, typer.Option(metavar="NAME", help="A stored species to add. Repeat it for more.")] = None,
    puppet: Annotated[Names, typer.Option(metavar="NAME", help="A stored puppet: its species, rig and avatar.")] = None,
    rig: Annotated[Names, typer.Option(metavar="NAME=METRES[,KG]", help="A rig of this height and weight.")] = None,
    policies: Annotated[Path | None, typer.Option(metavar="DIR", help="Policies from `lodur train`.")] = None,
    platform: Annotated[
        Names,
        typer.Option(
            metavar="NAME",
            help="here, linux-x64, linux-arm64, win-x64, osx (universal), osx-x64 or osx-arm64. By default, all that "
            "can be built.",
        ),
    ] = None,
    character: Annotated[
        list[Path] | None, typer.Option(metavar="FILE.glb", help="A skinned character: its avatar, and a rig as tall.")
    ] = None,
) -> None:
    """Build the native library, its C header, and the C# and Unity packages."""
    from lodur.content import ContentStore
    from lodur.motion import read_avatar
    from lodur.native import export as export_library

    avatars = {file.stem: read_avatar(file) for file in character or []}
    if len(avatars) < len(character or []):
        raise ValueError("Two of the characters' files have the same name. Rename one.")
    builds = {name: (each.height, None) for name, each in avatars.items()} | dict(map(_read_build, rig or []))
    kinds = {}
    if species or puppet:
        store = ContentStore()
        puppets = [store.get("puppet", name) for name in puppet or []]
        names = [*(species or []), *(each.species for each in puppets)]
        kinds = {name: store.get("species", name).species() for name in names}
        builds = {each.name: (each.height, each.weight) for each in puppets} | builds
        avatars = {each.name: store.get("avatar", each.avatar).avatar() for each in puppets if each.avatar} | avatars
    export_library(folder, platform or [], kinds, builds, policies, lambda line: print(line, flush=True), avatars)
    print(f"Exported to {folder}. Start with examples/hot_stove.c, csharp/ or unity/.")


def _read_build(text: str) -> tuple[str, tuple[float, float | None]]:
    name, _, build = text.rpartition("=")
    try:
        height, *weight = map(float, build.split(","))
        if not name.strip() or len(weight) > 1:
            raise ValueError
    except ValueError:
        raise ValueError(f"--rig takes NAME=METRES or NAME=METRES,KG, such as child=1.3,28, not {text!r}.") from None
    return name.strip(), (height, weight[0] if weight else None)
