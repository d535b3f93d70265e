"""Real C programs, built against an export as a game's would be."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from playing import program

from lodur.native.api import CALLS, ENUMS, RECORDS
from native.tapes import EVENT, NAMES, READING

MATHS = {
    "sin",
    "cos",
    "sincos",
    "tan",
    "acos",
    "asin",
    "atan",
    "atan2",
    "exp",
    "exp2",
    "log",
    "pow",
    "fmod",
    "sqrt",
    "floor",
    "ceil",
}
MEMORY = {"memcpy", "memmove", "memset", "memcmp", "__stack_chk_fail", "__memcpy_chk", "__memset_chk"}


def output_of(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options)


@pytest.fixture(scope="module")
def replay(compile_c):
    return compile_c(Path(__file__).with_name("replay.c"))


@pytest.mark.parametrize("name", NAMES)
def test_a_c_program_gets_the_events_and_the_state_that_python_got(name, tapes, replay, tmp_path):
    output_of(replay, tapes[name].file, "states", "events", cwd=tmp_path)
    tapes[name].assert_same(tmp_path / "states", tmp_path / "events")


@pytest.mark.parametrize(
    ("name", "ending"), [("pain-box", "resolve_broke"), ("last-crawl", "passed_out"), ("starve", "died")]
)
def test_each_tape_holds_its_whole_story(name, ending, tapes):
    assert ENUMS["EventKind"].values[ending] in np.fromfile(tapes[name].events, EVENT)["kind"]
    skills = np.fromfile(tapes[name].states, READING)["state"]["skill"]
    assert (ENUMS["Skill"].values["walk"] in skills) == (name != "starve")


def test_the_comparison_notices_a_small_difference(tapes, tmp_path):
    tape = tapes["pain-box"]
    readings = np.fromfile(tape.states, READING)
    readings["state"]["pain"][500] += 2e-6
    readings.tofile(tmp_path / "states")
    with pytest.raises(AssertionError, match=r"state\.pain differs from reading 500"):
        tape.assert_same(tmp_path / "states", tape.events)


@pytest.mark.parametrize("name", NAMES)
def test_valgrind_finds_no_error_and_no_allocation_in_a_tick(name, tapes, replay, tmp_path):
    checking = [program("valgrind"), "--error-exitcode=9", "--leak-check=full"]
    report = output_of(*checking, replay, tapes[name].file, "states", "events", cwd=tmp_path).stderr
    allocations = int(re.search(r"total heap usage: ([\d,]+) allocs", report)[1].replace(",", ""))
    assert allocations == 3 + 1 + (name == "every-call")  # the program's own files, crowd and snapshot


def test_the_library_needs_only_maths_and_copying_and_shows_only_its_api(library_file):
    symbols = [line.split()[-2:] for line in output_of(program("nm"), "-D", library_file).stdout.splitlines()]
    assert {name.partition("@")[0] for kind, name in symbols if kind == "U"} <= MATHS | MEMORY
    assert {name for kind, name in symbols if kind not in "Uw"} == {f"lodur_{name}" for name in CALLS}
    needed = re.findall(r"NEEDED\s+(\S+)", output_of(program("objdump"), "-p", library_file).stdout)
    assert set(needed) <= {"libm.so.6", "libc.so.6"}


def test_a_c_compiler_lays_the_records_out_as_numpy_does(compile_c, tmp_path):
    wanted = {f"sizeof(Lodur{name})": each.dtype.itemsize for name, each in RECORDS.items()}
    for name, each in RECORDS.items():
        wanted |= {f"offsetof(Lodur{name}, {field})": at for field, (_, at) in each.dtype.fields.items()}
    prints = "".join(f'printf("%zu ", {measure});\n' for measure in wanted)
    (tmp_path / "sizes.c").write_text(f'#include <stdio.h>\n#include "lodur.h"\nint main(void) {{\n{prints}}}\n')
    assert list(map(int, output_of(compile_c(tmp_path / "sizes.c")).stdout.split())) == list(wanted.values())


def test_the_example_is_short_is_the_one_in_the_manual_and_holds_on_until_it_breaks(compile_c, export_folder):
    source = export_folder / "examples" / "hot_stove.c"
    assert len(source.read_text().splitlines()) < 60
    assert source.read_text() in (Path(__file__).parents[2] / "docs" / "guides" / "native.md").read_text()
    story = re.findall(r"([\d.]+) s  (\w+)", output_of(compile_c(source)).stdout)
    times = {kind: float(time) for time, kind in story}
    assert times["felt"] < 1 < 5 < times["resolve_broke"] < times["withdrawal"]
