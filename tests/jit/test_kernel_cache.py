"""The cache of machine code: never stale, never fatal, and filled once however many processes start."""

import ast
import shutil
import subprocess
import sys

import loky
import pytest
from playing import REPOSITORY, cache_lacking

from lodur.jit import sources
from lodur.jit.cache import cache_folder
from lodur.jit.sources import imports_of

SOURCE = REPOSITORY / "src"
FEED = """
import lodur
shares = []
with lodur.compile_progress(shares.append):
    joe = lodur.Crowd().spawn("joe")
joe.feed(0.5)
print(joe._me["food_waiting"], *shares[:1], *shares[-1:])
"""


def start(script, environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes)


def finish(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return out.split(), err


def test_the_scan_finds_every_import_that_the_parser_does():
    files = {".".join(file.relative_to(SOURCE).with_suffix("").parts): file for file in SOURCE.glob("lodur/**/*.py")}
    files = {name.removesuffix(".__init__"): file for name, file in files.items()}
    for module, file in files.items():
        named = set()
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{module} has a relative import"
                named |= {node.module, *(f"{node.module}.{each.name}" for each in node.names)}
            elif isinstance(node, ast.Import):
                named |= {each.name for each in node.names}
        assert named & set(files) <= imports_of(module), module


@pytest.mark.parametrize(
    ("edited", "changed"),
    [
        ("body/ragdoll.py", {"body.tracking.skills", "training.envs.rollout"}),
        ("body/tracking/skeleton.py", {"body.tracking.skills", "training.envs.rollout", "native.entries"}),
        ("host/shapes.py", {"host.sensing.radiation", "host.sensing.ground"}),
        ("core/reflex/startle.py", {"core.tick"}),
        ("jit/linking.py", {"core.model.clock", "core.maths.vectors"}),  # the first does not import it
    ],
)
def test_an_edit_changes_the_key_of_every_kernel_that_depends_on_it(edited, changed, tmp_path, monkeypatch):
    def digests():
        for function in (sources.source_digest, sources.imports_of, sources._source):
            function.cache_clear()
        return {name: sources.source_digest(f"lodur.{name}") for name in ("core.maths.vectors", *changed)}

    shutil.copytree(SOURCE / "lodur", tmp_path / "lodur", ignore=shutil.ignore_patterns("__pycache__", "*.onnx"))
    with monkeypatch.context() as patch:
        patch.setattr(sources, "_ROOT", tmp_path)
        before = digests()
        with (tmp_path / "lodur" / edited).open("a") as file:
            file.write("EDITED = 1\n")
        after = digests()
    assert digests() == before
    assert {name for name in before if before[name] != after[name]} == changed


@pytest.mark.parametrize("spoil", [lambda code: code[: len(code) // 2], lambda code: code[:-999] + bytes(999)])
def test_a_damaged_file_is_compiled_again_and_replaced(spoil, tmp_path):
    environment = cache_lacking(tmp_path, pattern := "lodur.core.entries.care.feed-*")
    for file in cache_folder().glob(pattern):
        (tmp_path / file.parent.name / file.name).write_bytes(spoil(file.read_bytes()))
    first, second = finish(start(FEED, environment)), finish(start(FEED, environment))
    assert first[0][0] == "0.5"
    assert "compiling" in first[1]
    assert second == (["0.5"], "")


def test_with_no_folder_to_write_to_it_says_so_and_works(tmp_path):
    environment = cache_lacking(tmp_path, "lodur.core.entries.care.feed-*")
    refuse_writes = """
import os, sys
def refuse(event, arguments):
    if event == "open" and str(arguments[0]).startswith(os.environ["LODUR_CACHE_DIR"]) and arguments[2] & os.O_CREAT:
        raise PermissionError(13, "Permission denied")
sys.addaudithook(refuse)
"""  # since root may write anywhere
    out, err = finish(start(refuse_writes + FEED, environment))
    assert out[0] == "0.5"
    assert "Set LODUR_CACHE_DIR" in err


def test_a_cache_folder_that_cannot_exist_does_not_break_the_import(tmp_path):
    (tmp_path / "file").touch()
    environment = cache_lacking(tmp_path, "") | {"LODUR_CACHE_DIR": str(tmp_path / "file" / "cache")}
    assert finish(start("import lodur, lodur.debug, lodur.mujoco", environment)) == ([], "")


def test_processes_that_start_together_compile_each_kernel_once_and_show_progress(tmp_path):
    environment = cache_lacking(tmp_path, "lodur.core.entries.care.*")
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "sitecustomize.py").write_text(f"""
import os, sys
def note(event, arguments):
    if event == "os.rename" and str(arguments[1]).endswith(".kernel"):
        with open({str(tmp_path / "written")!r}, "a") as log:
            print(os.getpid(), os.path.basename(arguments[1]), file=log)
sys.addaudithook(note)
""")
    environment["PYTHONPATH"] += f":{tmp_path / 'site'}"
    processes = [start(FEED, environment) for _ in range(3)]
    outputs = [finish(each)[0] for each in processes]
    writers, files = zip(*map(str.split, (tmp_path / "written").read_text().splitlines()), strict=True)
    assert sum("care.feed-" in file for file in files) == sum("care.sever-" in file for file in files) == 1
    assert all(output[0] == "0.5" for output in outputs)
    assert any(len(output) == 3 and float(output[1]) < float(output[2]) == 1 for output in outputs)
    if loky.cpu_count() > 1:
        assert len(set(writers)) > 1
        assert not {str(each.pid) for each in processes} & set(writers)


def test_the_ray_tracer_s_cache_survives_being_cut_short(tmp_path):
    (tmp_path / "doubling.py").write_text(
        "from lodur_harness.film.raytracer.kernel import cached_kernel\n@cached_kernel\ndef twice(x): return 2 * x"
    )
    environment = cache_lacking(tmp_path, "") | {"NUMBA_CACHE_DIR": str(tmp_path / "numba")}
    environment["PYTHONPATH"] += f":{tmp_path}"
    script = "import doubling; print(doubling.twice(4))"
    finish(start(script, environment))
    files = list((tmp_path / "numba").rglob("doubling*.nb?"))
    for file in files:
        file.write_bytes(file.read_bytes()[:40])
    assert len(files) == 2
    assert finish(start(script, environment))[0] == ["8"]
