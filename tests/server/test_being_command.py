"""`lodur being`: the real server and the real world, in a process of their own."""

import os
import signal
from contextlib import closing
from http.client import HTTPConnection

import pytest
from being.player import lay_meadow

from lodur.content.being import BeingFile
from lodur_harness.cli import main

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def saved_in(folder):
    with closing(BeingFile(folder)) as file:
        return file.read()


def watch_until(tab, is_so):
    while not is_so(being := tab.next("Being")):
        pass
    return being


def test_a_kill_loses_at_most_five_seconds_and_a_stop_loses_nothing(launch, open_tab, tmp_path, capsys):
    folder = lay_meadow(tmp_path / "my wörld")
    server, address = launch("being", folder, "--no-browser")
    page = HTTPConnection(address)
    page.request("GET", "/")
    assert page.getresponse().getheader("Location") == "/being/"
    page.close()
    assert main(["being", str(folder), "--port", "0", "--no-browser"]) == 2
    assert "Another server is running" in capsys.readouterr().err

    tab = open_tab(address, "/being/ws")
    tab.send("Feed")
    fed_s = watch_until(tab, lambda being: being["state"] == "eating")["age_s"]
    last = watch_until(tab, lambda being: being["age_s"] > fed_s + 5)
    server.kill()
    server.wait()
    saved = saved_in(folder)
    assert saved.time_s >= last["age_s"] - 5

    server, address = launch("being", folder, "--no-browser")
    tab = open_tab(address)
    assert sum(tab.next("Being")["track"]) + saved.body.variables["food_waiting"] > 0.5
    tab.send("SetAutonomy", on=True)
    last = watch_until(tab, lambda being: being["autonomy"])
    server.send_signal(signal.SIGINT)
    _, err = server.communicate(timeout=60)
    saved = saved_in(folder)
    assert (saved.time_s >= last["age_s"], saved.autonomy, "Traceback" in err) == (True, True, False)


def test_the_sandbox_starts_the_pixel_world_on_its_first_visit_or_says_why_not(launch, open_tab, tmp_path):
    _, address = launch("sandbox", "--no-browser")
    folder = lay_meadow(tmp_path / "data" / "world")
    assert open_tab(address, "/sandbox/ws").next("Frame")["puppets"]
    assert not (folder / "being.cc").exists()

    elsewhere = BeingFile(folder)
    assert "Another server is running" in open_tab(address, "/being/ws").next("Notice")["text"]
    elsewhere.close()
    assert open_tab(address, "/being/ws").next("Habitat")["folder"] == str(folder)


def test_a_file_is_no_world_folder(tmp_path, capsys):
    (file := tmp_path / "notes.txt").touch()
    assert main(["being", str(file), "--port", "0", "--no-browser"]) == 2
    assert "is a file, and a world is a folder" in capsys.readouterr().err
