"""`lodur avatar check`: how a user's character is understood. Also the options that take such a character."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lodur_harness.cli.terminal import console
from lodur_harness.text import printable
from lodur_harness.trace.files import atomic_output, check_output

if TYPE_CHECKING:
    from lodur.motion import Avatar

Character = Annotated[
    Path | None, typer.Option(metavar="FILE.glb", help="Your own character, for the film and the export.")
]
Bones = Annotated[
    list[str] | None, typer.Option(metavar="REGION=NAME", help="The character's bone for a region. Repeat it for more.")
]

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def avatar(context: typer.Context) -> None:
    """Look at a skinned character of your own."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A skinned humanoid: .glb, .gltf or .vrm.")],
    bone: Bones = None,
    picture: Annotated[Path, typer.Option(metavar="FILE.png", help="Where to draw it.")] = Path("avatar-check.png"),
) -> None:
    """List which bone is which, and draw the character at rest and in three poses."""
    check_output(picture, [".png"])
    bones = names_by_region("--bone", bone)

    import lodur
    from lodur.motion import read_avatar
    from lodur_harness.film.avatar_sheet import avatar_sheet

    found = read_avatar(file, bones=bones)
    triangles = sum(len(mesh.triangles) for mesh in found.meshes)
    print(f"{file}: {found.height:.2f} m tall, at {found.metres_per_unit:.4g} m a unit, with {triangles:,} triangles")
    for region in lodur.REGIONS:
        print(f"  {region:<12} {printable(found.bones.get(region, '(none: the back is one bone)'))}")
    if others := [name for name in found.names if name not in found.bones.values()]:
        print(f"Its {len(others)} other nodes share a bend or keep their pose: {printable(', '.join(others))}")
    sheet = avatar_sheet(found)
    with atomic_output(picture) as output:
        sheet.save(output, "PNG")
    console(stderr=True).print(f"Wrote {picture}")


def read_character(file: Path | None, bones: dict[str, str]) -> "Avatar | None":
    if file is None:
        return None
    from lodur.motion import read_avatar

    return read_avatar(file, bones=bones)


def names_by_region(option: str, pairs: list[str] | None) -> dict[str, str]:
    names: dict[str, str] = {}
    for pair in pairs or []:
        region, _, name = pair.partition("=")
        if not name:
            raise ValueError(f"{option} takes REGION=NAME, such as thigh_l=LeftHip, not {pair!r}.")
        if names.setdefault(region, name) != name:
            raise ValueError(f"{option} gives two {option[2:]}s for {region}.")
    return names
