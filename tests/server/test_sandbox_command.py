"""`lodur` and `lodur sandbox`: the real server and the real world, in a process of their own."""

import os
import re
import signal
import socket
from pathlib import Path

import pytest
from playing import REPOSITORY

from lodur.content import ContentStore, LevelDocument, PuppetDocument
from lodur.content.documents import PlacedPuppet
from lodur_harness.cli import main, sandbox
from lodur_harness.voice import Endpoint

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals")


def test_lodur_alone_opens_a_browser_on_a_live_sandbox_and_stops_cleanly(launch, open_tab, tmp_path, monkeypatch):
    (opened := tmp_path / "opened").touch()
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))

    server, address = launch()
    tab = open_tab(address)
    assert tab.next("Frame")["puppets"]
    assert any(tab.next("Clock") and opened.read_text() == f"http://{address}/\n" for _ in range(1000))

    server.send_signal(signal.SIGINT)
    out, err = server.communicate(timeout=60)
    assert (server.returncode, out, "Traceback" in err) == (0, "", False)
    assert not list((tmp_path / "here").iterdir())


@pytest.mark.parametrize("command", [[], ["sandbox"]])
def test_lodur_alone_reads_the_same_environment_as_the_sandbox_command(command, monkeypatch, capfd):
    def serve(worlds, host, port, token, no_browser):
        served.append((worlds["sandbox"](), port, token, no_browser))
        raise KeyboardInterrupt

    served, url = [], "http://127.0.0.1:8080"
    monkeypatch.setattr(sandbox, "serve", serve)
    monkeypatch.setattr(sandbox, "open_sandbox", lambda data, level, endpoint: endpoint)
    variables = {"TOKEN": "open-sesame", "CHAT_URL": url, "CHAT_MODEL": "tiny", "CHAT_KEY": "k", "CHAT_TIMEOUT": "5"}
    for name, value in variables.items():
        monkeypatch.setenv(f"LODUR_{name}", value)
    assert main([*command, "--port", "0", "--no-browser"]) == 130
    assert served == [(Endpoint(url, "tiny", "k", 5), 0, "open-sesame", True)]
    monkeypatch.setenv("LODUR_CHAT_TIMEOUT", "soon")
    assert main(command) == 2
    assert "LODUR_CHAT_TIMEOUT" in capfd.readouterr().err


def test_the_manual_s_client_places_a_puppet(launch, capsys, monkeypatch):
    (client,) = re.findall(
        r"```python\n(.*?)```", (REPOSITORY / "docs" / "reference" / "server.md").read_text("utf-8"), re.DOTALL
    )
    monkeypatch.setenv("no_proxy", "*")
    exec(client.replace("127.0.0.1:8642", launch("sandbox", "--no-browser", "--level", "Open ground")[1]), {})
    assert "'name': 'Joe'" in capsys.readouterr().out


def test_killing_the_server_during_a_save_keeps_the_last_good_one(launch, open_tab, tmp_path):
    data = tmp_path / "data"
    # A large level makes each save long enough to be caught in the act.
    ContentStore(data).put(LevelDocument("Ballast", assets={"sand": bytes(8 * 2**20)}))
    server, address = launch("sandbox", "--no-browser")
    tab = open_tab(address)
    cast = {each["name"] for each in tab.next("Frame")["puppets"]}
    tab.send("SaveLevel", name="Kept")
    while "Kept" not in [each["name"] for each in tab.next("Catalogue")["levels"]]:
        pass

    for _ in range(50):
        tab.send("SaveLevel", name="Kept")
    assert any(any(data.glob("*.draft*")) for _ in range(10**6))
    server.kill()
    server.wait()

    tab = open_tab(launch("sandbox", "--no-browser", "--level", "Kept")[1])
    assert tab.next("Scene")["name"] == "Kept"
    assert {each["name"] for each in tab.next("Frame")["puppets"]} == cast
    ContentStore(data).put(PuppetDocument("The lock died with the server"))


def test_an_mjcf_file_is_played_without_being_saved(launch, open_tab, tmp_path):
    file = tmp_path / "pit.xml"
    file.write_text('<mujoco><worldbody><geom type="plane" size="0 0 1"/><geom size=".4"/></worldbody></mujoco>')
    scene = open_tab(launch("sandbox", "--no-browser", "--level", file)[1]).next("Scene")
    assert (scene["name"], "sphere" in [each["shape"] for each in scene["scenery"]]) == ("pit", True)
    assert "pit" not in ContentStore().names("level")


def test_a_friends_store_is_played_with_its_own_puppets_and_left_untouched(launch, open_tab, tmp_path):
    friend = ContentStore(tmp_path / "friend")
    friend.put(PuppetDocument("Elf"), LevelDocument("Glade", puppets=(PlacedPuppet("Ari", "Elf"),)))
    before = {path: path.read_bytes() for path in friend.folder.iterdir()}
    tab = open_tab(launch("sandbox", "--no-browser", "--level", friend.folder / "content.cc")[1])
    assert [each["sort"] for each in tab.next("Frame")["puppets"]] == ["Elf"]
    assert {path: path.read_bytes() for path in friend.folder.iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--port {busy}", "is in use"),
        ("--port 70000", "0 to 65535"),
        ("--host 0.0.0.0", "needs a token"),
        ("--token short", "8 to 200"),
        ("--level Atlantis", "neither a file nor a level"),
        ("--level broken.xml", "cannot be used"),
        ("--level broken.cc", "damaged"),
        ("--data broken.xml", "is a file"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(arguments, cause, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    for name in ("broken.xml", "broken.cc"):
        Path(name).write_text("<mujoco>")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        arguments = arguments.format(busy=busy.getsockname()[1]).split()
        status = main(["sandbox", "--no-browser", "--port", "0", "--data", "data", *arguments])
    out, err = capfd.readouterr()
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
