"""Compile the library's C, and link it with the kernels."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

from lodur.body.policy import Policy
from lodur.body.tracker import policy_files
from lodur.native.header import public_header
from lodur.native.kernels import object_file
from lodur.native.platforms import Platform, compiler_for
from lodur.native.private_header import private_header
from lodur.native.sources import BINDINGS, copy_folder
from lodur.native.tables import tables_source

# A fused multiply-add would round differently from Python.
_FLAGS = ("-std=c11", "-O2", "-ffp-contract=off", "-fPIC", "-fvisibility=hidden", "-shared", "-Wall", "-Wextra")
_LINKING = {
    "linux": ("-s", "-Wl,--no-undefined", "-Wl,-soname,liblodur.so", "-Wl,-z,noexecstack", "-lm"),
    "win": ("-s", "-Wl,--out-implib,lodur.lib"),
    "osx": ("-g0", "-Wl,-install_name,@rpath/liblodur.dylib"),
}


class BuildError(OSError):
    """The C compiler failed."""


def observation_limits(policies: Path | None = None) -> list[NDArray[np.float32]]:
    """For each skill, its policy's `inputs`: which observations it reads, and their limits. A bad policy is refused."""
    return [Policy(file, skill, 0).inputs for skill, file in enumerate(policy_files(policies))]


def build_library(platform: Platform, limits: list[NDArray[np.float32]], folder: Path) -> Path:
    """The `observation_limits` are built in, so it serves those policies alone."""
    with TemporaryDirectory(prefix="lodur-") as scratch:
        work = Path(scratch)
        copy_folder(BINDINGS / "c" / "src", work)
        texts = {"lodur.h": public_header(), "kernels.h": private_header(), "tables.c": tables_source(limits)}
        for name, text in texts.items():
            (work / name).write_text(text, encoding="utf-8")
        (work / "kernels.o").write_bytes(object_file(platform))

        sources = sorted(each.name for each in work.glob("*.c"))
        linking = _LINKING[platform.name.partition("-")[0]]
        command = [*compiler_for(platform), *_FLAGS, *sources, "kernels.o", "-o", platform.file, *linking]
        result = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace")
        if result.returncode:
            lines = result.stderr.splitlines() or [f"exit status {result.returncode}"]
            first = next((line for line in lines if "error" in line or "undefined" in line), lines[0])
            raise BuildError(f"The C compiler could not build the library for {platform.name}: {first.strip()}")

        folder.mkdir(parents=True, exist_ok=True)
        for made in (work / platform.file, *work.glob("lodur.lib")):
            shutil.copy(made, folder)
    return folder / platform.file
