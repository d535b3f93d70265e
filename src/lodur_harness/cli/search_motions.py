"""`lodur search-motions`: find the crawls and rolls."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lodur_harness.cli.terminal import console
from lodur_harness.trace.files import check_output


def search_motions(
    table: Annotated[Path, Argument(metavar="FILE.json", help="Made if it is missing, and improved if it is there.")],
    only: Annotated[list[str] | None, Option(metavar="'BODY MOVE'", help="Search just this. Repeat for more.")] = None,
    generations: Annotated[int, Option(min=1, max=100_000, help="For each motion.")] = 150,
    seed: Annotated[int, Option(min=0, max=2**31)] = 1,
) -> None:
    """Search for crawling and rolling motions with CMA-ES."""
    if find_spec("cma") is None:
        from lodur._extras import needs_extra

        raise ValueError(needs_extra("The search", "search"))
    check_output(table, [".json"])

    from rich.progress import Progress

    from lodur.training.motion_search import SEARCHES, search_into_file

    for name in only or []:
        if name not in SEARCHES:
            raise ValueError(f"Unknown motion {name!r}. Choose from: {', '.join(SEARCHES)}.")
    with Progress(console=console(stderr=True)) as bar:
        for name in only or SEARCHES:
            task = bar.add_task(name, total=generations)
            for cost in search_into_file(table, name, generations, seed):
                bar.update(task, advance=1, description=f"{name}: cost {cost:.2f}")
