"""Builds an export's C# with the real .NET SDK, and runs it."""

import os
import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

from playing import lacking

from lodur.body.tracking.record import WORKED

HERE = Path(__file__).parent
MANUAL = HERE.parents[1] / "docs" / "guides" / "csharp.md"
QUIET = dict.fromkeys(
    ["DOTNET_CLI_TELEMETRY_OPTOUT", "DOTNET_NOLOGO", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE"], "1"
) | {
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "false",
    "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    "DOTNET_TieredPGO": "0",
}
PROJECT = """\
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>{framework}</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <UseAppHost>false</UseAppHost>
  </PropertyGroup>
  <ItemGroup><ProjectReference Include="../csharp/Lodur.csproj" /></ItemGroup>
</Project>
"""


def examples_in(page):
    return "".join(re.findall(r"```csharp\n(.*?)```", page.read_text(), re.S))


class Sdk:
    def __init__(self, export):
        found = shutil.which("dotnet", path=os.environ.get("DOTNET_ROOT")) or shutil.which("dotnet")
        self._root = Path(found).resolve().parent if found else Path(os.devnull)
        self._standard = next(self._root.glob("packs/NETStandard.Library.Ref/*/ref/netstandard2.1"), None)
        if not self._standard:
            lacking("No .NET SDK with netstandard2.1 is on PATH or in DOTNET_ROOT. conda-forge has dotnet-sdk=8.")
        self._export = export
        self._variables = os.environ | QUIET | {"DOTNET_ROOT": str(self._root), "LODUR_EXPORT": str(export)}
        self._variables["LODUR_ACTION_COUNTS"] = " ".join(str(len(each)) for each in WORKED)

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen([self._root / "dotnet", *arguments], env=env or self._variables, **options)

    def run(self, *arguments, cwd):
        process = self.start(*arguments, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        output = process.communicate()[0]
        assert process.returncode == 0, output
        return output

    def build(self, folder):
        """The manual's example by MSBuild, as a user would; and beside it the Unity package and the runner."""
        framework = self._newest("packs/Microsoft.NETCore.App.Ref/*/ref/*")
        shutil.copytree(self._export / "csharp", folder / "csharp")
        (game := folder / "game").mkdir()
        (game / "game.csproj").write_text(PROJECT.format(framework=framework.name))
        (game / "Program.cs").write_text(examples_in(MANUAL))
        self._variables["DOTNET_CLI_HOME"] = str(folder)
        offline = ["--disable-build-servers", "--source", game, "-p:RunAnalyzers=false"]
        self.run("build", *offline, "-warnaserror", "--output", built := folder / "bin", cwd=game)
        runtime = next(Path(find_spec("onnxruntime").origin).parent.glob("capi/libonnxruntime.*"))
        (built / f"libonnxruntime{'.dylib' if 'dylib' in runtime.name else '.so'}").symlink_to(runtime)

        (package,) = (self._export / "unity").iterdir()
        as_unity = ["-langversion:9", "-target:library", "-warnaserror", f"-r:{self._standard / 'netstandard.dll'}"]
        logic, engine = package / "Runtime" / "Logic", package / "Runtime" / "Engine"
        self._compile(built, "Lodur.Unity.Logic", [logic], *as_unity, "-r:Lodur.Managed.dll", f"@{logic / 'csc.rsp'}")
        self._compile(built, "UnityEngine", [HERE / "standin"], *as_unity, "-r:Lodur.Managed.dll")
        made = ["-r:Lodur.Managed.dll,Lodur.Unity.Logic.dll,UnityEngine.dll"]
        (folder / "Readme.cs").write_text(examples_in(package / "README.md"))
        self._compile(built, "Lodur.Unity", [engine, package / "Samples~"], *as_unity, *made, folder / "Readme.cs")
        made += ["-r:Lodur.Unity.dll", *(f"-r:{each}" for each in framework.glob("*.dll"))]
        self._compile(built, "Lodur.Tests", [HERE / "runner"], *made, "-debug:embedded")
        shutil.copy(built / "game.runtimeconfig.json", built / "Lodur.Tests.runtimeconfig.json")

    def _compile(self, folder, name, sources, *options):
        files = [file for each in sources for file in each.rglob("*.cs")]
        compiler = self._newest("sdk/*/Roslyn/bincore/csc.dll")
        self.run(compiler, "-nologo", "-noconfig", "-parallel-", f"-out:{name}.dll", *options, *files, cwd=folder)

    def _newest(self, pattern):
        return max(self._root.glob(pattern), key=lambda path: list(map(int, re.findall(r"\d+", str(path)))))
