"""Compares the human species with published figures, in a page with a table and plots."""

from pathlib import Path

from lodur_harness.trace.files import atomic_output, check_output
from lodur_harness.validation.comparisons import Comparison, compare
from lodur_harness.validation.experiments import run_experiments
from lodur_harness.validation.page import page
from lodur_harness.validation.plots import PLOTS, write_plots

__all__ = ["PAGE", "Comparison", "validate"]

PAGE = "validation.md"


def validate(folder: Path) -> list[Comparison]:
    """Write the page into a folder, and its plots into `pictures` there."""
    try:
        (folder / "pictures").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"Cannot write into {str(folder)!r}: {(error.strerror or str(error)).lower()}.") from None
    for name in (PAGE, *PLOTS):
        check_output(folder / name, (".md", ".png"))

    results = run_experiments()
    comparisons = compare(results)
    write_plots(results, folder)
    with atomic_output(folder / PAGE) as file:
        file.write(page(comparisons).encode())
    return comparisons
