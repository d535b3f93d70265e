"""The product works from a wheel, outside the checkout. This needs the package registries."""

import json
import os
import re
import subprocess
import sys
import tarfile
from http.client import HTTPConnection
from pathlib import Path

import pytest
from PIL import Image
from playing import PUBLIC_LEVELS, REPOSITORY, cache_lacking
from websockets.sync.client import connect


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """An sdist, and a wheel built from that sdist alone."""
    folder = tmp_path_factory.mktemp("dist")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    # Installing the checkout has shown that the declared build requirements are enough.
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, REPOSITORY]
    subprocess.run(command, env=environment, check=True)
    return folder


@pytest.fixture(scope="module")
def site(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile", "--target", folder]
    subprocess.run([*install, next(built.glob("*.whl"))], check=True)
    return folder


def environment_for(site, cache, to_compile=""):
    """The wheel borrows the checkout's machine code, which it accepts only if its source is the same."""
    return cache_lacking(cache, to_compile) | {"PYTHONPATH": str(site)}


def test_the_sdist_holds_the_pages_source_and_nothing_built_from_it(built):
    with tarfile.open(next(built.glob("*.tar.gz"))) as sdist:
        names = [name.partition("/")[2] for name in sdist.getnames()]
    assert {"hatch_build.py", "web/package.json"} <= set(names)
    assert not [name for name in names if re.search(r"node_modules|server/page/|\.gen\.ts", name)]


def test_the_wheel_serves_the_page_and_a_live_world_outside_the_checkout(site, tmp_path):
    script = f"import lodur_harness.cli as cli; assert cli.__file__.startswith({str(site)!r}); cli.main()"
    command = [sys.executable, "-c", script, "sandbox", "--no-browser", "--port", "0", "--data", "data"]
    # With no Node to be found, the page can only have come from the wheel.
    environment = environment_for(site, tmp_path / "cache") | {"PATH": ""}

    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split("/")[2]
            parts = re.findall(r'(?:src|href)="([^"#]+)"', fetch(address, ""))
            assert any(part.endswith(".js") for part in parts)
            assert all(fetch(address, part) for part in parts)
            with connect(f"ws://{address}/ws", proxy=None, max_size=None, close_timeout=0.1) as tab:
                assert next(each for each in map(json.loads, tab) if each["type"] == "Frame")["puppets"]
        finally:
            server.kill()


def test_the_wheel_films_a_flinch_in_a_user_s_level_and_says_once_that_it_is_compiling(site, tmp_path):
    (tmp_path / "own.xml").write_text('<mujoco><worldbody><geom type="plane" size="4 4 1"/></worldbody></mujoco>')
    environment = environment_for(site, tmp_path / "cache", to_compile="lodur.mujoco.joints.*")
    later_levels = list(filter(Path.exists, PUBLIC_LEVELS)) or ["own.xml"]

    for index, level in enumerate(["own.xml", *later_levels]):
        command = [site / "bin" / "lodur", "run", "hot-plate", "--json", "--level", level]
        film = tmp_path / f"{index}.png"
        result = subprocess.run(
            [*command, "--film", film], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        assert json.loads(result.stdout)["measures"]["clear_after_half_second_m"] > 0.1
        assert len(Image.open(film).getcolors(2**24)) > 1000
        assert ("compiling" in result.stderr) == (index == 0)


def test_the_wheel_holds_every_source_that_an_export_needs(site):
    def files(folder):
        return {each.relative_to(folder) for each in folder.rglob("*") if each.is_file()}

    script = "from lodur.native.sources import BINDINGS; print(BINDINGS, end='')"
    found = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(site)}, text=True
    )
    assert Path(found).is_relative_to(site) and files(Path(found)) == files(REPOSITORY / "bindings")


def fetch(address, path):
    connection = HTTPConnection(address, timeout=60)
    connection.request("GET", "/" + path.removeprefix("./").removeprefix("/"))
    response = connection.getresponse()
    assert response.status == 200, path
    return response.read().decode()
