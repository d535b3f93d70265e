import subprocess

import numpy as np
import pytest
from playing import program

from lodur.native.api import ENUMS
from lodur.native.loading import load_library
from lodur.native.platforms import PLATFORMS, this_platform


@pytest.fixture(scope="session")
def library_file(export_folder):
    return export_folder / "lib" / this_platform() / PLATFORMS[this_platform()].file


@pytest.fixture(scope="session")
def library(library_file):
    return load_library(library_file)


@pytest.fixture(scope="session")
def status_of(library):
    """Makes a call, with each array passed by its address, and gives the status as a word."""

    def status_of(call, *arguments):
        given = (each.ctypes.data if isinstance(each, np.ndarray) else each for each in arguments)
        return ENUMS["Status"].words[getattr(library, call)(*given)]

    return status_of


@pytest.fixture(scope="session")
def compile_c(export_folder, library_file, tmp_path_factory):
    def compiled(source):
        made, folder = tmp_path_factory.mktemp("c") / source.stem, library_file.parent
        strict = ["-std=c99", "-g", "-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{export_folder / 'include'}"]
        linking = [f"-L{folder}", "-llodur", f"-Wl,-rpath,{folder}"]
        subprocess.run([program("cc"), *strict, source, *linking, "-o", made], check=True)
        return made

    return compiled
