"""C and C# that were written for the release, built against today's export."""

import json
import re
import subprocess
from itertools import pairwise

import pytest

from lodur.native.destination import Destination
from promises import RELEASED, csharp
from promises.surface import broken


def uses_of(header):
    """A C program that names all that a header declares, each with its type, and exits with 0 if fields keep order."""
    header = re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)
    constants = re.findall(r"^(?:#define|   ) (LODUR_\w+) \S", header, re.MULTILINE)
    lines = [f"(void){name};" for name in constants]
    lines += [f"{{ int32_t *it = ({name} *)0; (void)it; }}" for name in re.findall(r"typedef int32_t (\w+);", header)]
    for result, name, arguments in re.findall(r"^LODUR_API ([^(]*?)(lodur_\w+)(\(.*?\));", header, re.M | re.S):
        lines.append(f"{{ {result}(*volatile it){arguments} = {name}; (void)it; }}")
    for record, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.DOTALL):
        fields = [each for each in re.findall(r"(\w+ \*?)(\w+)(.*);", body) if each[1] != "unused"]
        for kind, name, lengths in fields:
            lines.append(f"{{ static {record} all; {kind}(*it){lengths} = &all.{name}; (void)it; }}")
        for (_, first, _), (_, second, _) in pairwise(fields):
            in_order = f"offsetof({record}, {first}) < offsetof({record}, {second})"
            lines.append(f'if (!({in_order})) return puts("{record}.{second} has moved");')
    return '#include <stdio.h>\n#include "lodur.h"\nint main(void) {\n' + "\n".join(lines) + "\nreturn 0;\n}\n"


def output_of(program):
    return subprocess.run([program], check=True, capture_output=True, text=True).stdout


def test_the_header_keeps_its_calls_constants_and_fields(compile_c, tmp_path):
    source = uses_of((RELEASED / "export" / "lodur.h").read_text())
    assert (source.count(" = lodur_"), source.count("(void)LODUR_"), source.count("&all.")) == (34, 197, 129)
    (tmp_path / "uses.c").write_text(source)
    assert output_of(compile_c(tmp_path / "uses.c")) == ""


def test_the_c_example_compiles_and_holds_on_until_it_breaks(compile_c, tmp_path):
    # Beside the released header, the compiler would take that one for today's.
    (source := tmp_path / "hot_stove.c").write_text((RELEASED / "export" / "hot_stove.c").read_text())
    story = re.findall(r"[\d.]+ s  (\w+)", output_of(compile_c(source)))
    assert story.index("felt") < story.index("resolve_broke") < story.index("withdrawal")


def test_an_export_replaces_the_release_s_and_has_the_files_that_programs_load(export_folder, tmp_path):
    manifest = (RELEASED / "export" / "lodur-export.json").read_text()
    for name in (names := json.loads(manifest)["files"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "lodur-export.json").write_text(manifest)

    Destination(tmp_path).check(names)  # which refuses any file that it takes for the user's own
    loaded = [name for name in names if re.match(r"(include|policies|rigs|species)/|csharp/Lodur.csproj", name)]
    assert [name for name in loaded if not (export_folder / name).is_file()] == []


@pytest.fixture(scope="module")
def run_csharp(export_folder, tmp_path_factory):
    return csharp.build(export_folder, tmp_path_factory.mktemp("csharp"))


def test_csharp_and_unity_keep_their_public_members(run_csharp):
    then = json.loads((RELEASED / "csharp.json").read_text("utf-8"))["csharp"]
    assert broken(then, csharp.members(run_csharp), csharp.CSHARP_HOLDS) == []


def test_the_manual_s_csharp_runs(run_csharp):
    assert re.search("ResolveBroke.*Withdrawal.*under the Walk policy", run_csharp(), re.DOTALL)
