"""Says why this Python cannot install Lodur, before `make` builds a .venv from it. It must run on old Pythons too."""

import platform
import sys

OLDEST, NEWEST = (3, 11), (3, 14)
# The systems that MuJoCo has wheels for.
SYSTEMS = {("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64"), ("Windows", "AMD64")}


def complaint(version: tuple, system: str, machine: str) -> str:
    if not OLDEST <= version <= NEWEST:
        oldest, newest, found = (".".join(map(str, each)) for each in (OLDEST, NEWEST, version))
        return (
            f"Lodur needs Python {oldest} to {newest}, and {sys.executable} is {found}. "
            f"Name another, for example: make run PYTHON=python{newest}"
        )
    if (system, machine) not in SYSTEMS:
        return (
            f"{sys.executable} is a Python for {system} on {machine}, for which MuJoCo has no wheel. "
            "Lodur installs on Linux (x86-64 or ARM64), macOS (Apple silicon) and Windows (x86-64)."
        )
    return ""


if __name__ == "__main__":
    sys.exit(complaint(sys.version_info[:2], platform.system(), platform.machine()) or 0)
