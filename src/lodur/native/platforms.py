"""The platforms that the library is built for, and the C compilers that can build it."""

import os
import platform
import shlex
import shutil
import sys
from importlib.util import find_spec
from typing import NamedTuple

from lodur._extras import needs_extra
from lodur.common import checks


class Platform(NamedTuple):
    name: str  # as .NET spells it
    file: str
    triple: str  # for LLVM
    cpu: str
    zig_target: str


_PLATFORMS = (
    Platform("linux-x64", "liblodur.so", "x86_64-unknown-linux-gnu", "x86-64-v2", "x86_64-linux-gnu.2.17"),
    Platform("linux-arm64", "liblodur.so", "aarch64-unknown-linux-gnu", "generic", "aarch64-linux-gnu.2.17"),
    Platform("win-x64", "lodur.dll", "x86_64-w64-windows-gnu", "x86-64-v2", "x86_64-windows-gnu"),
    Platform("osx-x64", "liblodur.dylib", "x86_64-apple-macosx11.0", "x86-64-v2", "x86_64-macos.11.0"),
    Platform("osx-arm64", "liblodur.dylib", "arm64-apple-macosx11.0", "apple-m1", "aarch64-macos.11.0"),
)
PLATFORMS = {each.name: each for each in _PLATFORMS}
HERE = "here"
MACOS = "osx"  # both of its processors, whose libraries are also joined into one
MACOS_PLATFORMS = ("osx-x64", "osx-arm64")


def this_platform() -> str:
    system = {"win32": "win", "darwin": "osx"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    return f"{system}-{ {'x86_64': 'x64', 'amd64': 'x64', 'aarch64': 'arm64'}.get(machine, machine) }"


def platforms_named(names: list[str]) -> list[Platform]:
    """With no names, all that this machine can build. Each is known to have a compiler."""
    names = names or (list(PLATFORMS) if has_zig() else [MACOS if _has_apple_compiler() else HERE])
    groups = {HERE: [this_platform()], MACOS: list(MACOS_PLATFORMS)}
    chosen = [each for name in names for each in groups.get(name, [name])]
    for name in chosen:
        checks.index_of("platform", name, [*PLATFORMS, MACOS, HERE])
        compiler_for(PLATFORMS[name])
    return [PLATFORMS[name] for name in dict.fromkeys(chosen)]


def cross_building_advice() -> str:
    """How to install the compiler that builds for other platforms. Empty if it is installed."""
    return "" if has_zig() else needs_extra("Building for Windows, macOS and Linux all at once", "export")


def has_zig() -> bool:
    return find_spec("ziglang") is not None


def _has_apple_compiler() -> bool:
    """Apple's compiler builds for both of a Mac's processors, which a compiler in $CC may not."""
    return sys.platform == "darwin" and not os.environ.get("CC") and bool(shutil.which("cc"))


def compiler_for(target: Platform) -> list[str]:
    """The start of a command line. The machine's own compiler comes first, as it needs no set-up."""
    if target.name in MACOS_PLATFORMS and _has_apple_compiler():
        return ["cc", "-target", target.triple]
    own = shlex.split(os.environ.get("CC") or "cc")
    is_native = target.name == this_platform() and sys.platform != "win32"
    if is_native and own and shutil.which(own[0]):
        return own
    if has_zig():
        return [sys.executable, "-m", "ziglang", "cc", "-target", target.zig_target]
    without = f" with no C compiler named {' '.join(own)}" if is_native else ""
    raise ValueError(needs_extra(f"Building for {target.name}{without}", "export"))
