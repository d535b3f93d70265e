"""Terminal output for commands: results on stdout, everything else on stderr, and never any markup."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console


class FailureError(Exception):
    """The command was right, but the work could not be finished."""


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def complain(message: str) -> None:
    print(f"lodur: {' '.join(message.split())}", file=sys.stderr)
