"""The manual's code runs, its commands parse, and its links lead somewhere."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import manual
import mujoco
import numpy as np
import pytest
import typer
from motion.mannequin import clip_of
from motion.writer import NAMINGS, bvh_text
from playing import REPOSITORY, stage_with

import lodur
import lodur.motion
from lodur.content import ContentStore
from lodur_harness.cli import app, main

GAME_LOOP = REPOSITORY / "examples" / "game_loop.py"
PAGES = {name: page.read_text(encoding="utf-8") for name, page in manual.PAGES.items()}
# These have tests of their own below, and the server's is run by tests/server/test_sandbox_command.py.
APART = {"tutorial.md", "extending.md", "sweeps.md", "server.md"}


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def commands(text):
    lines = "".join(blocks(text, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("lodur ")]


def run_python(text, **names):
    for block in blocks(text, "python"):
        exec(block, names)
    return names


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))


def test_the_game_loop_is_short_and_its_puppet_pulls_back_from_the_stove(capsys):
    assert len(GAME_LOOP.read_text().splitlines()) < 30
    runpy.run_path(str(GAME_LOOP))
    assert "withdrawal  hand_r  heat" in capsys.readouterr().out


@pytest.mark.parametrize("page", sorted(page for page in PAGES.keys() - APART if blocks(PAGES[page], "python")))
def test_a_page_s_python_runs(page):
    """A page may take a stage, a character, a clip and an avatar for granted."""
    if "import sapien" in PAGES[page] and not find_spec("sapien"):
        pytest.skip("needs SAPIEN")
    stage = stage_with()
    Path("walk.bvh").write_text(bvh_text(clip_of(20), NAMINGS["biovision"]))
    if "knight.glb" in PAGES[page]:
        lodur.motion.write_gltf(clip_of(20, shoulder_out=15), "Walk.glb")
        Path("Walk.glb").rename("knight.glb")
    given = {"stage": stage, "joe": stage.spawn("joe"), "model": stage.model, "data": stage.data}
    run_python(PAGES[page], lodur=lodur, mujoco=mujoco, **given)


def test_the_tutorial_s_story_happens_as_it_is_told(capsys):
    Path("kitchen.xml").write_text(*blocks(PAGES["tutorial.md"], "xml"))
    run_python(PAGES["tutorial.md"])
    story = ["withdrawal  hand_r  heat", "behaviour    limp", "passed_out", "conscious: False", "conscious: True"]
    assert re.search(".*".join(story), said := capsys.readouterr().out, re.DOTALL), said
    assert Path("joe.png").exists()


def test_the_new_stimulus_is_felt_and_the_new_objects_explode():
    text = PAGES["extending.md"].partition("```diff")[0]
    run_python(text)
    assert [main(words) for words in commands(text)] == [0]
    for name in ("Powder keg", "Rigged crate"):
        assert [type(each).__name__ for each in ContentStore().get("object", name).behaviours] == ["Burns", "Explodes"]


def apply(diff, folder):
    """An unmarked or a removed line says where, and must be found in just one place."""
    head, body = diff.split("\n", 1)
    source = (file := folder / head.removeprefix("--- ")).read_text()
    for mark, old, added in re.findall(r"^([ -])(.*)\n((?:\+.*\n)+)", body, re.MULTILINE):
        new = "\n".join(line[1:] for line in added.splitlines())
        old, new = (old, new) if mark == "-" else (f"\n{old}\n", f"\n{old}\n{new}\n")
        assert source.count(old) == 1, f"docs/guides/extending.md no longer fits {file.name} at {old!r}"
        source = source.replace(old, new)
    file.write_text(source)


def test_the_new_behaviour_works_in_a_copy_of_the_core(tmp_path):
    copy = shutil.copytree(
        Path(lodur.__file__).parent, tmp_path / "lodur", ignore=shutil.ignore_patterns("__pycache__")
    )
    for diff in blocks(PAGES["extending.md"], "diff"):
        apply(diff, copy / "core")
    check = blocks(PAGES["extending.md"], "python")[-1]
    subprocess.run([sys.executable, "-c", check], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)


def test_the_script_with_workers_runs():
    Path("script.py").write_text(*blocks(PAGES["sweeps.md"], "python"))
    environment = os.environ | {"PYTHONPATH": str(Path(lodur.__file__).parents[1])}
    assert subprocess.check_output([sys.executable, "script.py"], env=environment, text=True) == "[1, 2, 3]\n"


def test_the_commands_that_change_content_work():
    Path("quarry.xml").write_text(*blocks(PAGES["tutorial.md"], "xml"))
    assert {main(words) for words in commands(PAGES["content.md"])} == {0}


@pytest.mark.parametrize("page", sorted(page for page in PAGES if commands(PAGES[page])))
def test_a_page_s_commands_and_flags_exist(page):
    lodur_command = typer.main.get_command(app)
    for words in commands(PAGES[page]):
        command = lodur_command
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        assert command is not lodur_command and command.make_context("lodur", words)


def anchors(text):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)}


def test_every_link_leads_to_a_file_and_a_heading():
    broken = []
    for page, text in PAGES.items():
        folder = manual.PAGES[page].parent
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
            target = folder / (file or page)
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target.name])):
                broken.append(f"{page}: {file}#{anchor}")
    assert broken == []


@pytest.mark.parametrize("seed", [1, 2])
def test_in_the_raid_guards_are_shot_flee_recover_and_drag_each_other(seed):
    raid = REPOSITORY / "examples" / "raid.py"
    assert len(raid.read_text().splitlines()) < 200
    stage, events, recorder = runpy.run_path(str(raid))["play"](seed)
    happened = {(each.who, each.cause if each.kind == "behaviour" else each.kind) for each in events}
    assert {("Abe", "simulated"), ("Abe", "wounded"), ("Cy", "flee"), ("Cy", "recovered"), ("Bea", "drag")} <= happened
    assert np.linalg.norm(np.diff(recorder.clip("Dot").root_position, axis=0), axis=1).max() < 0.1
    assert stage.pose_of("Abe").root_position[1] < -2 and not stage.is_simulated("Dot")
