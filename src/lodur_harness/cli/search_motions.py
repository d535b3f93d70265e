"""`lodur search-motions`: find the crawls, rolls and climbs."""

from itertools import groupby
from operator import itemgetter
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
    """Search for crawling, rolling and climbing motions."""
    from rich.progress import Progress

    from lodur import training

    costs = training.search_motions(table, only or [], generations, seed)
    check_output(table, [".json"])
    with Progress(console=console(stderr=True)) as bar:
        for name, generation_costs in groupby(costs, itemgetter(0)):
            task = bar.add_task(name, total=generations)
            for _, cost in generation_costs:
                bar.update(task, advance=1, description=f"{name}: cost {cost:.2f}")
