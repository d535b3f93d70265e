"""`lodur export`, as a user meets it."""

import json
import re
import shutil
import struct
import subprocess
from pathlib import Path

import llvmlite.binding as llvm
import numpy as np
import pytest
from avatars.figures import figure, saved

import lodur
from lodur.body import Rig
from lodur.content import ContentStore, PuppetDocument, SpeciesDocument
from lodur.core.model.build import checked_build
from lodur.motion import read_avatar
from lodur.native import exporting, platforms
from lodur.native.api import CALLS, RECORDS
from lodur.native.building import build_library, observation_limits
from lodur.native.files import avatar_file, rig_file, species_file
from lodur_harness.cli import main


@pytest.fixture
def export(export_folder, library_file, tmp_path, monkeypatch, capsys):
    """The command, with the library that has been built already."""

    def copy_library(platform, limits, folder):
        folder.mkdir(parents=True)
        (folder / platform.file).write_bytes(library_file.read_bytes())

    monkeypatch.setattr(exporting, "build_library", copy_library)
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(["export", "--platform", "here", *arguments]), capsys.readouterr().err)


def contents(folder):
    return {each.relative_to(folder).as_posix(): each.read_bytes() for each in folder.rglob("*") if each.is_file()}


def test_an_export_holds_all_that_an_engine_needs(export_folder, library_file):
    names = set(json.loads((export_folder / "lodur-export.json").read_text())["files"])
    assert {"include/lodur.h", library_file.relative_to(export_folder).as_posix(), "examples/hot_stove.c"} <= names
    assert {"species/human.species", "species/being.species", "rigs/reference.rig", "rigs/child.json"} <= names
    assert {f"policies/{skill}.onnx" for skill in ("walk", "rise", "hop")} <= names
    assert {"csharp", "unity"} <= {name.partition("/")[0] for name in names}
    child = np.fromfile(export_folder / "rigs" / "child.rig", RECORDS["Rig"].dtype)[0]
    assert child["height"] == 1.2 and child["segments"]["mass_kg"].sum() == pytest.approx(25, rel=1e-3)


def test_stored_species_and_puppets_are_written_under_safe_names(export):
    numb = lodur.Species.named("human").derive("Numb / Zoë", heat_pain_celsius=60)
    ContentStore().put(SpeciesDocument.of(numb), PuppetDocument("Big one", species=numb.name, height=2.0, weight=110))
    assert export("my game/lodur", "--puppet", "Big one") == (0, "")
    found = contents(Path("my game/lodur"))
    assert found["species/numb-zoë.species"] == species_file(numb)
    assert found["rigs/big-one.rig"] == rig_file(Rig(2.0, 110))


def test_a_character_is_written_with_a_rig_of_its_height_from_its_file_or_from_the_store(export):
    file = saved(figure(legs=1.1), Path(), "Tall one.gltf")
    assert main(["content", "import", str(file), "--name", "Stored"]) == 0
    assert export("out", "--character", str(file), "--puppet", "Stored")[0] == 0
    found, avatar = contents(Path("out")), read_avatar(file)
    assert found["avatars/tall-one.avatar"] == avatar_file(avatar)
    assert found["rigs/tall-one.rig"] == rig_file(Rig(*checked_build(avatar.height, None)))
    assert len(found["avatars/stored.avatar"]) == len(avatar_file(avatar))
    assert found["unity/com.lodur.characters/Avatars/stored.bytes"] == found["avatars/stored.avatar"]


def test_exporting_again_replaces_the_last_export_and_keeps_other_files(export):
    export("out", "--rig", "old=1.5")
    Path("out/rigs/notes.txt").write_text("mine")
    assert export("out", "--rig", "new=1.6")[0] == 0
    found = contents(Path("out"))
    assert "rigs/new.rig" in found and "rigs/old.rig" not in found and found["rigs/notes.txt"] == b"mine"


@pytest.mark.parametrize("name", ["include/lodur.h", "rigs", "examples/hot_stove.c", "lodur-export.json"])
def test_a_file_that_no_export_wrote_is_never_replaced(export, name):
    Path("out", name).parent.mkdir(parents=True, exist_ok=True)
    Path("out", name).write_text("mine")
    status, complaint = export("out")
    assert status == 2 and name in complaint and contents(Path("out")) == {name: b"mine"}


@pytest.mark.parametrize(
    ("arguments", "naming"),
    [
        (["--platform", "amiga"], "win-x64"),
        (["--species", "dragon"], "human"),
        (["--rig", "tall"], "NAME=METRES"),
        (["--rig", "tall=9"], "height"),
        (["--rig", "a b=1.5", "--rig", "A-B=1.6"], "both"),
        (["--character", "nobody.glb"], "nobody.glb: it cannot be read"),
        (["--policies", "nowhere"], "no policy"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(export, arguments, naming):
    status, complaint = export("out", *arguments)
    assert status == 2 and naming in complaint and complaint.count("\n") == 1 and not Path("out").exists()


def test_a_missing_compiler_is_named_and_a_failing_one_spoils_nothing(export, monkeypatch):
    export("out")
    before = contents(Path("out"))
    monkeypatch.setattr(platforms, "has_zig", lambda: False)
    assert "ziglang" in export("out", "--platform", "win-x64")[1]
    monkeypatch.setattr(exporting, "build_library", build_library)
    monkeypatch.setattr("lodur.native.building.object_file", lambda platform: b"")
    monkeypatch.setenv("CC", "false")
    status, complaint = export("out")
    assert status == 1 and "C compiler" in complaint and contents(Path("out")) == before


@pytest.fixture
def export_for_macos(tmp_path, monkeypatch):
    """Each library is a small Mach-O file from LLVM, so that this needs no Zig."""

    def emit(platform, limits, folder):
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        machine = llvm.Target.from_triple(platform.triple).create_target_machine()
        folder.mkdir(parents=True)
        (folder / platform.file).write_bytes(machine.emit_object(llvm.parse_assembly("define void @f() { ret void }")))

    def export(*names):
        assert main(["export", str(tmp_path), *(f"--platform={name}" for name in names)]) == 0
        return {name: content for name, content in contents(tmp_path).items() if ".dylib" in name}

    monkeypatch.setattr(exporting, "build_library", emit)
    monkeypatch.setattr(platforms, "has_zig", lambda: True)
    return export


def plugins(found):
    return {name.partition("/Plugins/")[2]: content for name, content in found.items() if "/Plugins/" in name}


@pytest.mark.parametrize("names", [["osx"], ["osx-arm64", "osx-x64"]])
def test_both_mac_libraries_are_joined_into_the_one_that_unity_gets(export_for_macos, names):
    found = export_for_macos(*names)
    joined = found["lib/osx/liblodur.dylib"]
    assert joined.startswith(bytes.fromhex("cafebabe 00000002"))
    slices = {
        processor: joined[start : start + size]
        for processor, _, start, size, bits in struct.iter_unpack(">5I", joined[8:48])
        if bits == 14 and start % 2**14 == 0
    }
    assert slices == {0x1000007: found["lib/osx-x64/liblodur.dylib"], 0x100000C: found["lib/osx-arm64/liblodur.dylib"]}
    assert set(plugins(found)) == {"osx/liblodur.dylib", "osx/liblodur.dylib.meta"}
    assert plugins(found)["osx/liblodur.dylib"] == joined


@pytest.mark.skipif(not shutil.which("llvm-objdump"), reason="needs llvm-objdump")
def test_llvm_finds_both_processors_in_the_universal_library(export_for_macos, tmp_path):
    export_for_macos("osx")
    command = ["llvm-objdump", "--macho", "--arch=all", "--syms", tmp_path / "lib" / "osx" / "liblodur.dylib"]
    said = subprocess.check_output(command, text=True)
    assert re.findall(r"architecture (\w+)", said) == ["x86_64", "arm64"]
    assert said.count(" _f\n") == 2


def test_one_mac_processor_can_still_be_exported_alone(export_for_macos):
    export_for_macos("osx")
    found = export_for_macos("osx-arm64")
    assert [name for name in found if name.startswith("lib/")] == ["lib/osx-arm64/liblodur.dylib"]
    assert set(plugins(found)) == {"osx-arm64/liblodur.dylib", "osx-arm64/liblodur.dylib.meta"}
    assert b"CPU: ARM64" in plugins(found)["osx-arm64/liblodur.dylib.meta"]


def test_a_mac_with_no_zig_builds_for_both_processors_with_its_own_compiler(monkeypatch):
    monkeypatch.setattr(platforms, "has_zig", lambda: False)
    monkeypatch.setattr(platforms, "_has_apple_compiler", lambda: True)
    commands = [platforms.compiler_for(each) for each in platforms.platforms_named([])]
    assert commands == [["cc", "-target", f"{each}-apple-macosx11.0"] for each in ("x86_64", "arm64")]


@pytest.mark.skipif(not platforms.has_zig(), reason="needs the `export` extra")
@pytest.mark.parametrize(("name", "start"), [("win-x64", b"MZ"), ("osx-arm64", b"\xcf\xfa\xed\xfe\x0c\x00\x00\x01")])
def test_zig_builds_for_other_systems(name, start, tmp_path):
    built = build_library(platforms.PLATFORMS[name], observation_limits(), tmp_path).read_bytes()
    assert built.startswith(start) and b"python" not in built.lower()
    assert all(call.rpartition("_")[2].encode() in built for call in CALLS)
