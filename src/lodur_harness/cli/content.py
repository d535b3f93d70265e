"""`lodur content` and `lodur schema`: the documents, from a terminal."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lodur_harness.cli.avatar import Bones, names_by_region
from lodur_harness.cli.content_files import read_file
from lodur_harness.cli.serving import Data
from lodur_harness.cli.terminal import complain, console

MOST_LISTED = 40
KIND_HELP = "species, puppet, object, level or avatar."
Kind = Annotated[str, Argument(metavar="KIND", help=KIND_HELP)]
AnyKind = Annotated[str | None, Argument(metavar="KIND", help=f"{KIND_HELP} By default, all.")]
Name = Annotated[str, Argument(metavar="NAME")]

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def content(context: typer.Context) -> None:
    """List, show and change species, puppets, objects, levels and avatars."""
    if context.invoked_subcommand is None:
        print(context.get_help())


@app.command("list")
def list_documents(
    kind: AnyKind = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON list.")] = False,
    data: Data = None,
) -> None:
    """List the documents, and say which are yours."""
    from lodur.content import ContentStore
    from lodur_harness.text import printable

    store = ContentStore(data)
    rows = [
        {"kind": each, "name": name, "origin": store.origin(each, name), "about": store.get(each, name).description}
        for each in _kinds(kind)
        for name in store.names(each)
    ]
    if as_json:
        print(json.dumps(rows))
    else:
        width = max((len(row["name"]) for row in rows), default=0)
        for row in rows:
            about = " ".join(printable(row["about"]).split())
            print(f"{row['kind']:<8} {row['name']:<{width}}  {row['origin']:<8} {about}".rstrip())
    for problem in store.problems():
        complain(problem)


@app.command()
def show(kind: Kind, name: Name, data: Data = None) -> None:
    """Print a document's fields, as JSON."""
    from lodur.content import ContentStore, as_fields

    text = json.dumps(as_fields(ContentStore(data).get(kind, name)), indent=2)
    print(re.sub(r"\[\n[-+0-9.e,\s]+\]", lambda numbers: json.dumps(json.loads(numbers[0])), text))


@app.command("set")
def set_fields(
    kind: Kind,
    name: Name,
    assignments: Annotated[
        list[str] | None, Argument(metavar="FIELD=VALUE", help="Such as resolve=0.9 or parts.0.colour=#aa3311.")
    ] = None,
    like: Annotated[str | None, Option(metavar="NAME", help="Make a new document, starting from this one.")] = None,
    data: Data = None,
) -> None:
    """Change a document's fields, or make a new one like another."""
    from lodur.content import ContentStore, edited
    from lodur.content.values import composed
    from lodur_harness.cli.assignments import parse_assignment

    store = ContentStore(data)
    with store.locked():
        if like is None and not store.has(kind, name):
            names = store.names(kind)
            listed = ", ".join(names[:MOST_LISTED]) + (", ..." if names[MOST_LISTED:] else "")
            raise ValueError(f"Unknown {kind} {name!r}. Make it with --like NAME, or choose from: {listed}.")
        if like is not None and store.has(kind, name):
            raise ValueError(f"There is already a {kind} named {name!r}. Leave out --like to change it.")
        if like is None and not assignments:
            showing = f"lodur content show {kind} {name!r}"
            raise ValueError(f"Say what to change, as FIELD=VALUE. `{showing}` lists the fields.")
        original = store.get(kind, name if like is None else like)
        changes = dict(parse_assignment(each, original) for each in assignments or [])
        if "name" in changes:
            raise ValueError("A name cannot be set. Copy the document with --like, then delete the old one.")
        store.put(edited(original, {"name": original.name if like is None else composed(name), **changes}))
    _say(f"Saved the {kind} {name!r} in {store.folder}")


@app.command()
def delete(kind: Kind, name: Name, data: Data = None) -> None:
    """Delete one of your documents, or your changes to a shipped one."""
    from lodur.content import ContentStore

    store = ContentStore(data)
    store.delete(kind, name)
    _say(f"The {kind} {name!r} is as shipped again." if store.has(kind, name) else f"Deleted the {kind} {name!r}.")


@app.command("import")
def import_file(
    file: Annotated[Path, Argument(metavar="FILE", help="A MuJoCo level, a skinned character, or another store.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="By default, the file's.")] = None,
    replace: Annotated[bool, Option("--replace", help="Take the place of documents with the same names.")] = False,
    data: Data = None,
    bone: Bones = None,
) -> None:
    """Copy in an MJCF level with all its files, a glTF character as a sort, or the documents of another store."""
    from msgspec.structs import replace as changed

    from lodur.content import ContentStore

    documents = read_file(file, name, names_by_region("--bone", bone))
    store = ContentStore(data)
    with store.locked():
        for each in documents:
            if not replace and store.has(each.KIND, each.name):
                ours = store.get(each.KIND, each.name)
                if changed(ours, name=each.name) != each:
                    raise ValueError(
                        f"There is already another {each.KIND} named {each.name!r}. Add --replace to lose it."
                    )
        store.put(*documents)
    _say("\n".join(f"Saved the {each.KIND} {each.name!r} in {store.folder}" for each in documents))


@app.command()
def restore(data: Data = None) -> None:
    """Go back to the save before the last. The present file is kept beside it."""
    from lodur.content import ContentStore

    kept = ContentStore.restore_backup(data)
    _say("Restored the backup." + (f" What it replaced is in {kept}" if kept else ""))


def schema(kind: AnyKind = None) -> None:
    """Print the JSON Schema of each kind of content."""
    from lodur.content import json_schemas
    from lodur.content.values import known

    schemas = json_schemas()
    known("kind of content", [kind] if kind is not None else [], schemas)
    print(json.dumps(schemas[kind] if kind else schemas, indent=2))


def _kinds(kind: str | None) -> list[str]:
    from lodur.content.documents import KINDS
    from lodur.content.values import known

    kinds = list(KINDS) if kind is None else [kind]
    known("kind of content", kinds, KINDS)
    return kinds


def _say(text: str) -> None:
    console(stderr=True).print(text)
