"""The files of the two packages, from an export that has a library for every platform."""

import json
import re

import pytest

from lodur.native.packages import write_packages
from lodur.native.platforms import PLATFORMS


def packaged(folder, rig="child"):
    libraries = [f"lib/{name}/{platform.file}" for name, platform in PLATFORMS.items()]
    libraries += ["lib/win-x64/lodur.lib", "lib/osx/liblodur.dylib"]
    for name in [*libraries, "policies/walk.onnx", "species/human.species", f"rigs/{rig}.rig", f"rigs/{rig}.json"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    write_packages(folder)
    return folder / "unity" / "com.lodur.characters"


def guids(package):
    metas = package.rglob("*.meta")
    return {
        each.relative_to(package): re.search(r"^guid: ([0-9a-f]{32})$", each.read_text(), re.M)[1] for each in metas
    }


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    return packaged(tmp_path_factory.mktemp("export"))


def test_every_asset_has_a_guid_of_its_own_that_outlasts_another_export(package, tmp_path):
    first, second = guids(package), guids(packaged(tmp_path, rig="giant"))
    assets = {each.relative_to(package) for each in package.rglob("*") if each.suffix != ".meta"}
    assert {str(each) for each in assets - {meta.with_suffix("") for meta in first}} == {"Samples~"}
    assert len(set(first.values())) == len(first)
    assert [meta.name for meta in first if first[meta] != second.get(meta)] == ["child.bytes.meta"]


def test_each_system_has_one_plugin(package):
    metas = {each.parent.name: each.read_text() for each in package.glob("Runtime/Plugins/*/*.meta")}
    assert {name: set(re.findall(r"(?:OS|CPU|Standalone): (\w+)", text)) for name, text in metas.items()} == {
        "linux-x64": {"Linux", "Linux64", "x86_64"},
        "win-x64": {"Windows", "Win64", "x86_64"},
        "osx": {"OSX", "OSXUniversal", "AnyCPU"},
    }
    assert not list(package.rglob("*.lib"))


def test_every_pipeline_finds_a_pass_of_the_shader_that_needs_none_of_its_packages(package):
    source = re.sub(r"//.*", "", (package / "Runtime" / "Resources" / "Lodur" / "Shape.shader").read_text())
    assert re.findall(r'#include "(.*)"', source) == ["UnityCG.cginc"]
    _, for_hdrp, for_any = source.split("SubShader")
    assert '"RenderPipeline" = "HDRenderPipeline"' in for_hdrp and "RenderPipeline" not in for_any
    for each in (for_hdrp, for_any):
        assert "LightMode" not in re.split(r"\bPass\b", each)[1]
    for function in re.findall(r"#pragma (?:vertex|fragment) (\w+)", source):
        assert re.search(rf"^ +\w+ {function}\(", source, re.M)


def test_the_manifest_and_the_assemblies_name_only_what_is_there(package):
    manifest = json.loads((package / "package.json").read_text())
    assert re.fullmatch(r"\d+\.\d+\.\d+", manifest["version"])
    assert all(any((package / sample["path"]).glob("*.cs")) for sample in manifest["samples"])
    assemblies = {each.stem: json.loads(each.read_text()) for each in package.rglob("*.asmdef")}
    referred = {name for each in assemblies.values() for name in each.get("references", [])}
    assert referred - {each["name"] for each in assemblies.values()} == {"Unity.InferenceEngine"}
    assert [name for name, each in assemblies.items() if not each.get("noEngineReferences")] == ["Lodur.Unity"]
    assert (package / "Rigs" / "child.bytes").read_text() == "rigs/child.rig"
    assert "has not been run in the Unity editor" in (package / "README.md").read_text()
