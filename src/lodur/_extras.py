"""What to tell a user who lacks an optional dependency."""

import re
import sys
from importlib import metadata


def needs_extra(subject: str, extra: str) -> str:
    """One line, whose command adds the extra to this Python from any folder, and leaves Lodur's install as it is."""
    wanted = (re.fullmatch(rf"(.*?) *; *extra == .{extra}.", each) for each in metadata.requires("lodur") or ())
    packages = " ".join(f'"{each[1]}"' for each in wanted if each)
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{subject} needs the `{extra}` extra: {python} -m pip install {packages}"
