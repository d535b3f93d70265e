"""Trains the tracker's policies, and searches for ground motions. Playing needs none of this.

Each function imports its optional dependencies only when it is called.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lodur._extras import needs_extra
from lodur.common import checks

if TYPE_CHECKING:
    from lodur.training.learning.run import TrainingRun as TrainingRun

__all__ = ["reproduce", "search_motions", "start_training"]


def start_training(
    skill: str, folder: Path, clips: Sequence[Path] = (), start: Path | None = None, **settings: Any
) -> TrainingRun:
    """Start or resume the run that `lodur train` would. `settings` are its flags, such as `steps` and `target_kl`."""
    _check_extra()

    from lodur.training.learning.settings import settings_for

    checked = dataclasses.replace(settings_for(skill), **settings)  # before PyTorch, which takes seconds to import

    from lodur.training.learning.run import TrainingRun

    return TrainingRun(folder, checked, clips, start)


def reproduce(policy: str, folder: Path, clips: Path | None = None, share: float = 1.0) -> Iterator[TrainingRun]:
    """The runs of `lodur reproduce`. Train and save each before asking for the next. The policy is written last."""
    _check_extra()

    from lodur.body.tracking.record import SKILLS

    checks.index_of("policy", policy, SKILLS)
    share = checks.number("--share", share, 1e-9, 100)

    from lodur.training.recipes import runs_for

    return runs_for(policy, folder, clips, share)


def _check_extra() -> None:
    if not all(map(find_spec, ("torch", "onnx", "threadpoolctl"))):
        raise ValueError(needs_extra("Training", "train"))


def search_motions(file: Path, names: Sequence[str], generations: int, seed: int) -> Iterator[tuple[str, float]]:
    """Search for the named motions, or with no names for all, and save each in `file` when it is done.

    Yields the motion's name and the median cost, once for each generation.
    """
    if find_spec("cma") is None:
        raise ValueError(needs_extra("The search", "search"))

    from lodur.training.search.cma_es import SEARCHES, search_into_file

    for name in names:
        if name not in SEARCHES:
            raise ValueError(f"Unknown motion {name!r}. Choose from: {', '.join(SEARCHES)}.")
    return ((name, cost) for name in names or SEARCHES for cost in search_into_file(file, name, generations, seed))
