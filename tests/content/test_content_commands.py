"""`lodur content` and `lodur schema`, as a designer meets them."""

import json
import shlex
from types import SimpleNamespace

import pytest

from lodur.content import ContentStore, ObjectDocument, PuppetDocument
from lodur_harness.cli import main


@pytest.fixture
def lodur(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))
    ContentStore().put(PuppetDocument("Plain"), ObjectDocument("Block"))

    def command(line):
        status = main(shlex.split(line))
        out, err = capfd.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return command


def test_a_new_object_is_made_from_existing_behaviours_with_no_code(lodur):
    made = lodur(
        "content set object Ember --like Block parts.0.colour=#aa3311 parts.0.active=true "
        "behaviours.0.does=heats behaviours.0.celsius=300 description='Hot to hold.'"
    )
    shown = json.loads(lodur("content show object Ember").out)

    assert made.status == 0
    assert shown["behaviours"] == [{"does": "heats", "celsius": 300}]
    assert (shown["parts"][0]["colour"], shown["description"]) == ("#aa3311", "Hot to hold.")


def test_the_list_says_what_is_shipped_changed_and_your_own(lodur):
    lodur("content set species human description=1984")
    rows = {row["name"]: row for row in json.loads(lodur("content list --json").out)}
    assert [rows[name]["origin"] for name in ("being", "human", "Plain")] == ["shipped", "changed", "own"]
    assert rows["human"]["about"] == "1984"

    lodur("content delete species human")
    assert "changed" not in lodur("content list species").out.split()


def test_a_level_is_imported_once_and_replaced_only_on_request(lodur, tmp_path):
    (tmp_path / "pit.xml").write_text('<mujoco><worldbody><geom name="old" size="1"/></worldbody></mujoco>')
    assert lodur("content import pit.xml --name 'The pit'").status == 0
    (tmp_path / "pit.xml").write_text('<mujoco><worldbody><geom name="new" size="1"/></worldbody></mujoco>')

    assert "--replace" in lodur("content import pit.xml --name 'The pit'").err
    assert "old" in ContentStore().get("level", "The pit").mjcf
    assert lodur("content import pit.xml --name 'The pit' --replace").status == 0
    assert "new" in ContentStore().get("level", "The pit").mjcf


def test_another_persons_store_can_be_imported(lodur, tmp_path):
    assert lodur("content import data/content.cc --data friend").status == 0
    assert "Plain" in ContentStore(tmp_path / "friend").names("puppet")


def test_the_command_that_a_damaged_store_offers_mends_it(lodur, tmp_path):
    lodur("content set puppet Plain resolve=1")
    (tmp_path / "data" / "content.cc").write_bytes(b"")
    assert "lodur content restore" in lodur("content list").err
    assert lodur("content restore").status == 0
    assert "Plain" in lodur("content list").out


def test_the_schema_names_each_slot_with_its_limits_and_version(lodur):
    schemas = json.loads(lodur("schema").out)
    slots = {slot["title"]: slot for slot in schemas["puppet"]["$defs"]["PuppetDocument"]["prefixItems"]}
    assert list(schemas) == ["species", "puppet", "object", "level", "avatar", "being", "game"]
    assert (schemas["puppet"]["$id"], slots["resolve"]["maximum"]) == ("lodur.puppet.v1", 1)
    assert json.loads(lodur("schema puppet").out) == schemas["puppet"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("content list levels", "Choose from: species, puppet"),
        ("content show puppet Nobody", "Plain"),
        ("content set puppet Nobody resolve=1", "--like"),
        ("content set puppet Plain --like Plain", "already"),
        ("content set puppet Plain", "FIELD=VALUE"),
        ("content set puppet Plain resolve", "FIELD=VALUE"),
        ("content set puppet Plain resolv=1", "Unknown field 'resolv'"),
        ("content set puppet Plain resolve=2", "resolve: Expected float <= 1"),
        ("content set puppet Plain resolve=NaN", "resolve"),
        ("content set puppet Plain resolve.high=1", "one value"),
        ("content set puppet Plain colour=red", "a colour such as"),
        ("content set puppet Plain name=Other", "--like"),
        ("content set puppet ' padded' --like Plain", "no space at either end"),
        ("content set object Block parts.0.color=#112233", "Unknown field 'color'"),
        ("content set object Block parts.7.solid=false", "Choose from: 0, 1"),
        ("content set object Block parts.0.size=[1,2", "not JSON"),
        ("content set species human parameters.courage=1", "Unknown parameter 'courage'"),
        ("content delete species being", "ships with Lodur"),
        ("content import nowhere.xml", "no such file"),
        ("content import data", "folder"),
        ("content list --data data/content.cc", "is a file"),
        ("content restore", "no good backup"),
        ("schema dragon", "Choose from"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_cause_and_changes_nothing(lodur, tmp_path, line, cause):
    before = (tmp_path / "data" / "content.cc").read_bytes()
    result = lodur(line)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert (tmp_path / "data" / "content.cc").read_bytes() == before
