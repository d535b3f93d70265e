"""The folder that an export goes to. Its list of files tells an earlier export's from the user's own."""

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from boltons.fileutils import atomic_save

from lodur.native.api import LAYOUT, VERSION

FORMAT_VERSION = 1
MANIFEST = "lodur-export.json"
LARGEST_MANIFEST_BYTES = 4 * 2**20


class Destination:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
        if not nearest.is_dir():
            raise ValueError(f"Cannot export to {folder}: {nearest} is not a folder.")
        if not os.access(nearest, os.W_OK):
            raise ValueError(f"Cannot export to {folder}: {nearest} is read-only.")
        self._earlier = _listed_in(folder / MANIFEST) if (folder / MANIFEST).exists() else set()

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            path = self._folder / name
            is_ours = name in self._earlier and not path.is_dir()
            blocking = [path] if os.path.lexists(path) and not is_ours else [*filter(Path.is_file, path.parents)]
            if blocking:
                raise ValueError(
                    f"{blocking[0]} is in the way, and no export wrote it. Move it, or choose another folder."
                )

    def take(self, draft: Path) -> None:
        names = sorted(each.relative_to(draft).as_posix() for each in draft.rglob("*") if each.is_file())
        self.check(names)
        self._folder.mkdir(parents=True, exist_ok=True)
        # Copied in first and then renamed, so that a full disk spoils nothing and a loaded library is not written over.
        with TemporaryDirectory(prefix=".lodur-", dir=self._folder) as beside:
            staged = Path(shutil.copytree(draft, Path(beside, "files")))
            self._list(sorted({*names, *self._earlier}))
            for name in names:
                (self._folder / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).replace(self._folder / name)
            for name in self._earlier - set(names):
                self._remove(name)
            self._list(names)

    def _list(self, names: list[str]) -> None:
        facts = {"version": FORMAT_VERSION, "api_version": VERSION, "layout": f"{LAYOUT:#x}", "files": names}
        with atomic_save(str(self._folder / MANIFEST), part_file=".lodur-export.part", overwrite_part=True) as saved:
            saved.write(f"{json.dumps(facts, indent=1)}\n".encode())

    def _remove(self, name: str) -> None:
        with suppress(OSError):  # it is gone already, or its folder holds more
            (self._folder / name).unlink()
            for parent in PurePosixPath(name).parents[:-1]:
                (self._folder / parent).rmdir()


def _listed_in(manifest: Path) -> set[str]:
    with suppress(ValueError, KeyError, TypeError, RecursionError):
        if manifest.is_file() and manifest.stat().st_size <= LARGEST_MANIFEST_BYTES:
            facts = json.loads(manifest.read_bytes())
            if facts["version"] == FORMAT_VERSION and all(map(_is_inside, facts["files"])):
                return set(facts["files"])
    raise ValueError(f"{manifest} is damaged, or is from a newer release. Export to another folder.")


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts
