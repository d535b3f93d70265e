"""The `lodur` command.

Each command has its own file and one line below. It imports the library inside its function, so that
`lodur --help` is instant. It raises ValueError for a user's mistake, and `main` reports that in one line.
"""

import io
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from lodur_harness.cli import (
    avatar,
    being,
    bench,
    content,
    demo,
    export,
    replay,
    run,
    sandbox,
    search_motions,
    serving,
    soak,
    sweep,
    track,
    train,
    validate,
    world,
)
from lodur_harness.cli.terminal import FailureError, complain

FAILURE = 1
MISTAKE = 2
INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(sandbox.sandbox)
app.command()(being.being)
app.add_typer(world.app, name="world")
app.command()(run.run)
app.command()(sweep.sweep)
app.command()(demo.demo)
app.command()(replay.replay)
app.command()(soak.soak)
app.add_typer(content.app, name="content")
app.command()(content.schema)
app.command()(bench.bench)
app.command()(track.track)
app.add_typer(avatar.app, name="avatar")
app.command()(train.train)
app.command()(train.reproduce)
app.command()(search_motions.search_motions)
app.command()(validate.validate)
app.command()(export.export)


@app.callback(invoke_without_command=True)
def lodur(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
    port: serving.Port = serving.DEFAULT_PORT,
    no_browser: serving.NoBrowser = False,
) -> None:
    """A nervous system for simulated characters. With no command, opens the sandbox."""
    if version:
        from importlib import metadata

        print(f"lodur {metadata.version('lodur')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        # Through the command line, which is what reads the sandbox's environment variables.
        arguments = ["sandbox", f"--port={port}", *["--no-browser"] * no_browser]
        raise typer.Exit(app(arguments, prog_name="lodur", standalone_mode=False) or 0)
    elif no_browser or port != serving.DEFAULT_PORT:
        raise ValueError(f"Put the options after the command: lodur {context.invoked_subcommand} --port ...")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has a degree sign
    try:
        status = app(arguments, prog_name="lodur", standalone_mode=False)
    except typer.TyperException as error:
        complain(getattr(error, "format_message", error.__str__)())
        return MISTAKE
    except ValueError as error:
        complain(str(error))
        return MISTAKE
    except (FailureError, OSError) as error:
        complain(str(error))
        return FAILURE
    except (typer.Abort, KeyboardInterrupt):
        return INTERRUPTED
    return status if isinstance(status, int) else 0
