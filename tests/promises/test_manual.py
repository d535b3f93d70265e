"""The manual's code and the server's routes, as they were released."""

import runpy
import shlex
import subprocess
import sys
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path

import mujoco
import pytest
import typer
from playing import stage_with

import lodur
import lodur.motion
from lodur.content import ContentStore
from lodur_harness.cli import app, main
from promises import RELEASED, manual_code

PAGES = sorted(each.stem for each in (RELEASED / "manual").iterdir())


def run_python(blocks, **names):
    for block in blocks:
        exec(block, names)
    return names


def commands_in(page):
    lines = "".join(manual_code(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("lodur ")]


@pytest.mark.parametrize(
    "page", ["README", "animation", "commands", "content", "library", "physiology", "physx", "reliability"]
)
def test_a_page_s_python_runs(page, released):
    if page == "physx" and not find_spec("sapien"):
        pytest.skip("needs SAPIEN")
    (released("clip") / "walk.bvh").rename("walk.bvh")
    stage = stage_with()
    given = {"stage": stage, "joe": stage.spawn("joe"), "model": stage.model, "data": stage.data}
    blocks = manual_code(page, "python")
    assert blocks
    run_python(blocks, lodur=lodur, mujoco=mujoco, **given)


def test_the_game_loop_runs(capsys):
    runpy.run_path(str(RELEASED / "manual" / "game_loop.txt"))
    assert "withdrawal  hand_r  heat" in capsys.readouterr().out


def test_the_tutorial_runs():
    Path("kitchen.xml").write_text(*manual_code("tutorial", "xml"))
    assert run_python(manual_code("tutorial", "python"))["joe"].tourniquets == ("leg_l",)
    assert Path("joe.png").exists()


def test_new_content_is_made_as_it_was():
    run_python(manual_code("extending", "python")[:2])  # the third needs a change to the core
    Path("quarry.xml").write_text(*manual_code("tutorial", "xml"))
    assert {main(words) for words in commands_in("extending") + commands_in("content")} == {0}
    assert {"Powder keg", "Rigged crate", "Ember"} <= set(ContentStore().names("object"))


def test_the_script_with_workers_runs(monkeypatch):
    Path("script.py").write_text(*manual_code("sweeps", "python"))
    monkeypatch.setenv("PYTHONPATH", str(Path(lodur.__file__).parents[1]))
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "[1, 2, 3]\n"


def test_every_command_line_still_parses():
    lodur_command = typer.main.get_command(app)
    for words in (each for page in PAGES for each in commands_in(page)):
        command = lodur_command
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        assert command is not lodur_command and command.make_context("lodur", words)


def test_the_server_keeps_its_routes_and_the_manual_s_client_works(launch, open_tab, released, monkeypatch, capsys):
    Path("data").mkdir()
    released("world").rename("data/world")
    _, address = launch("sandbox", "--no-browser", "--level", "Open ground")

    def get(path):
        (page := HTTPConnection(address)).request("GET", path)
        with page.getresponse() as response:
            answer = response.getheader("Location") or (response.status, response.headers.get_content_type())
        page.close()
        return answer

    assert [get(path) for path in ("/", "/sandbox/", "/being/")] == [(200, "text/html")] * 3
    assert [get(path) for path in ("/sandbox", "/being")] == ["/sandbox/", "/being/"]
    assert open_tab(address, "/sandbox/ws").next("Frame")
    assert open_tab(address, "/being/ws").next("Being")["name"] == "Embla"
    monkeypatch.setenv("no_proxy", "*")
    run_python([each.replace("127.0.0.1:8642", address) for each in manual_code("server", "python")])
    assert "'type': 'Placed'" in capsys.readouterr().out
