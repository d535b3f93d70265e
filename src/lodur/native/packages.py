"""Add the C# project and the Unity package to an export."""

import json
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from lodur.native.csharp import declarations, shared_with_hosts
from lodur.native.platforms import MACOS, MACOS_PLATFORMS
from lodur.native.sources import BINDINGS, copy_file, copy_folder

# Unity's names for each platform: its player, its editor's system, and its processor. It has no player for linux-arm64.
UNITY_PLATFORMS = {
    "linux-x64": ("Linux64", "Linux", "x86_64"),
    "win-x64": ("Win64", "Windows", "x86_64"),
    MACOS: ("OSXUniversal", "OSX", "AnyCPU"),
    "osx-x64": ("OSXUniversal", "OSX", "x86_64"),
    "osx-arm64": ("OSXUniversal", "OSX", "ARM64"),
}
_LIBRARY_ENDINGS = (".so", ".dll", ".dylib")  # and not the import library that Windows has beside its own
_PLUGIN_SETTINGS = """\
PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {{}}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: {processor}
        DefaultValueInitialized: true
        OS: {system}
  - first:
      Standalone: {player}
    second:
      enabled: 1
      settings:
        CPU: {processor}
"""


def write_packages(folder: Path) -> None:
    """`folder` already holds lib/, species/, rigs/, avatars/ and policies/. Each package gets its own copy of them."""
    _write_project(folder, folder / "csharp")
    manifest = json.loads((BINDINGS / "unity" / "package.json").read_text(encoding="utf-8"))
    _write_unity_package(folder, folder / "unity" / manifest["name"], manifest)


def _write_project(export: Path, project: Path) -> None:
    for name in ("Lodur", "Onnx"):  # and not what an editor may have built beside them
        copy_folder(BINDINGS / "csharp" / name, project / name)
    copy_file(BINDINGS / "csharp" / "Lodur.csproj", project / "Lodur.csproj")
    _write(project / "Lodur" / "Declarations.g.cs", declarations())
    for name in ("lib", "species", "rigs", "avatars", "policies"):
        copy_folder(export / name, project / name)


def _write_unity_package(export: Path, package: Path, manifest: dict[str, object]) -> None:
    runtime = package / "Runtime"
    copy_folder(BINDINGS / "unity", package)
    _write(package / "package.json", json.dumps(manifest | {"version": version("lodur")}, indent=2) + "\n")
    copy_folder(export / "csharp" / "Lodur", runtime / "Binding")
    _write(runtime / "Logic" / "Shared.g.cs", shared_with_hosts())
    copy_folder(export / "policies", runtime / "Resources" / "Lodur")
    # A Mac player has one folder of plug-ins for both processors, so two libraries of one name would collide.
    left_out = MACOS_PLATFORMS if (export / "lib" / MACOS).exists() else ()
    for platform in UNITY_PLATFORMS.keys() - left_out:
        for library in export.glob(f"lib/{platform}/*"):
            if library.suffix in _LIBRARY_ENDINGS:
                copy_file(library, runtime / "Plugins" / platform / library.name)
    for kind, ending in [("species", "species"), ("rigs", "rig"), ("avatars", "avatar")]:
        for file in export.glob(f"{kind}/*.{ending}"):  # Unity reads a file as bytes only by this ending
            copy_file(file, package / kind.title() / f"{file.stem}.bytes")
    for file in export.glob("avatars/reference.avatar"):  # for a model that has no avatar of its own
        copy_file(file, runtime / "Resources" / "Lodur" / "reference.bytes")
    for path in [each for each in package.rglob("*") if each.suffix != ".meta" and not each.name.endswith("~")]:
        _write(path.with_name(f"{path.name}.meta"), _meta(path, path.relative_to(package.parent)))


def _meta(path: Path, name: Path) -> str:
    """Scenes refer to an asset by its GUID, so that depends on its name alone, and outlasts a new export."""
    text = f"fileFormatVersion: 2\nguid: {blake2b(name.as_posix().encode(), digest_size=16).hexdigest()}\n"
    if path.is_dir():
        return f"{text}folderAsset: yes\n"
    if path.suffix in _LIBRARY_ENDINGS:
        player, system, processor = UNITY_PLATFORMS[path.parent.name]
        return text + _PLUGIN_SETTINGS.format(player=player, system=system, processor=processor)
    return text


def _write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", newline="\n")
