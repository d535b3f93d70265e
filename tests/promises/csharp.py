"""Builds an export's C# and Unity code into one program, with the manual's example as it was released.

`python -m promises.csharp EXPORT > FOLDER/csharp.json` records a release's public members.
"""

import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from dotnet.sdk import HERE, Sdk

from promises import manual_code
from promises.surface import HOLDS, as_json


def build(export, folder):
    """Returns a function that runs it. With an argument it lists the members, and with none it plays the example."""
    sdk = Sdk(export)
    sdk._variables["DOTNET_CLI_HOME"] = str(folder)
    (sources := folder / "sources").mkdir()
    usings, _, statements = "".join(manual_code("csharp", "csharp")).partition("\n")
    listing = "if (args.Length > 0) { Members.Print(); return; }"
    (sources / "Program.cs").write_text(f"using System;\n{usings}\n{listing}\n{statements}")
    shutil.copy(Path(__file__).with_name("Members.cs"), sources)

    (package,) = (export / "unity").iterdir()
    code = [sources, export / "csharp", package / "Runtime" / "Logic", package / "Runtime" / "Engine", HERE / "standin"]
    framework = sdk._newest("packs/Microsoft.NETCore.App.Ref/*/ref/*")
    sdk._compile(folder, "game", code, "-unsafe", "-warn:0", *(f"-r:{each}" for each in framework.glob("*.dll")))
    runtime = {"name": "Microsoft.NETCore.App", "version": f"{framework.name.removeprefix('net')}.0"}
    (folder / "game.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": {"framework": runtime}}))

    onnx = next(Path(find_spec("onnxruntime").origin).parent.glob("capi/libonnxruntime.*"))
    (folder / f"libonnxruntime{'.dylib' if 'dylib' in onnx.name else '.so'}").symlink_to(onnx)
    for each in (*export.glob("lib/*/*"), export / "policies"):
        (folder / each.name).symlink_to(each)
    return lambda *arguments: sdk.run("game.dll", *arguments, cwd=folder)


def members(run):
    return {name: facts for line in run("members").splitlines() for name, facts in json.loads(line).items()}


def _takes_the_same_calls(then, now):
    kept, added = now["takes"][: len(then["takes"])], now["takes"][len(then["takes"]) :]
    return (
        then["gives"] == now["gives"]
        and len(kept) == len(then["takes"])
        and all(old[:2] == new[:2] and old[2] in (None, new[2]) for old, new in zip(then["takes"], kept, strict=True))
        and all(default is not None for _, _, default in added)
    )


CSHARP_HOLDS = HOLDS | {
    "overloads": lambda then, now: all(any(_takes_the_same_calls(old, new) for new in now) for old in then)
}

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(as_json({"csharp": members(build(Path(sys.argv[1]).absolute(), Path(scratch)))}))
