"""Values and names, as people type them."""

import shutil

import pytest
from promises import RELEASED
from sandbox.player import Player

from lodur.content import ContentStore, LevelDocument, ObjectDocument, PuppetDocument, SpeciesDocument, read_documents
from lodur.content.behaviours import Burns, Launches
from lodur.content.documents import Anchor, Link, PlacedObject
from lodur.content.fields import as_fields
from lodur_harness.cli import main
from lodur_harness.cli.open_worlds import open_content
from lodur_harness.sandbox import Room
from lodur_harness.server.protocol.tools import LoadLevel, SaveLevel, SaveSort

ZOE = ("Zo\u00eb", "Zoe\u0308")
either_way = pytest.mark.parametrize(("saved", "typed"), [ZOE, ZOE[::-1], ("\ud55c", "\u1112\u1161\u11ab")], ids=ascii)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("LODUR_DATA", str(tmp_path))
    store = ContentStore()
    things = (PlacedObject("Box", "Crate"), PlacedObject(ZOE[0], "Crate"))
    store.put(
        SpeciesDocument("X"),
        PuppetDocument("X", weight=80.0),
        ObjectDocument("X", behaviours=(Launches(), Burns())),
        LevelDocument("X", objects=things, links=(Link("pin", Anchor(name=ZOE[0]), Anchor(name=ZOE[0])),)),
    )
    return store


@pytest.mark.parametrize(
    ("kind", "assignment", "value"),
    [
        *(("puppet", f"resolve={text}", 0.9) for text in (".9", "+.9", "0.90", "9e-1", " 0.9 ", "00.9")),
        *(("puppet", f"resolve={text}", 1.0) for text in ("+1", "1.", "01")),
        *(("puppet", f"frozen={text}", True) for text in ("True", "TRUE", "true", "yes", "On", "1")),
        *(("object", f"parts.0.active={text}", False) for text in ("False", "no", "OFF", "0")),
        *(("puppet", f"weight={text}", None) for text in ("None", "null")),
        ("species", "parameters.pain_weight.hand_r=.25", 0.25),
        ("species", "parameters.pain_weight={'head': .5}", {"head": 0.5}),
        ("object", "behaviours.0.most=+3", 3),
        ("object", "behaviours.1.lit=True", True),
        ("object", "behaviours.1.seconds=None", None),
        ("level", "camera.azimuth=−90", -90),
        *(("object", f"parts.0.at={text}", [-0.5, 0, 1]) for text in ("[-.5, 0, +1]", "(-.5,0,1)", "-.5,0,1")),
        (
            "object",
            "behaviours=[{'does': 'douses', 'bursts': true}]",
            [{"does": "douses", "reach": 1.5, "bursts": True}],
        ),
        *(("level", f"objects.0.name={text}", text) for text in ("True", "true", "None", "no", ".9", "1984", "[old]")),
        ("level", 'objects.0.name="1984"', "1984"),
        ("level", "links.0.end.name=null", None),
        ("level", f"links.0.end.name={ZOE[1]}", ZOE[0]),
        ("puppet", "description=+1", "+1"),
    ],
)
def test_a_value_is_read_as_its_field_needs(store, kind, assignment, value):
    assert main(["content", "set", kind, "X", assignment]) == 0
    found = as_fields(store.get(kind, "X"))
    for step in assignment.partition("=")[0].split("."):
        found = found[int(step) if step.isdigit() else step]
    assert found == value


@pytest.mark.parametrize(
    ("kind", "assignment", "cause"),
    [
        ("puppet", "resolve=0,9", "a point before its decimals"),
        ("puppet", "resolve=True", "got bool"),
        ("puppet", "resolve=1/2", "got str"),
        ("puppet", "weight=inf", "weight"),
        ("puppet", "weight=" + "9" * 400, "weight"),
        ("puppet", "frozen=maybe", "Expected bool"),
        ("puppet", "frozen=2", "Expected bool"),
        ("object", "behaviours.0.most=2.5", "Expected int"),
        ("object", "parts.0.at={3, 1, 2}", "not JSON"),
        ("object", "parts.0.at=[len('a'), 0, 0]", "not JSON"),
        ("object", "parts.0.at=" + "[" * 5000, "not JSON"),
    ],
    ids=lambda each: each[:30],
)
def test_a_value_that_would_have_to_be_guessed_is_refused(store, capsys, kind, assignment, cause):
    before = store.get(kind, "X")
    assert main(["content", "set", kind, "X", assignment]) == 2
    assert cause in capsys.readouterr().err
    assert store.get(kind, "X") == before


@either_way
def test_the_commands_take_a_name_in_either_spelling(store, capsys, saved, typed):
    store.put(SpeciesDocument(saved), PuppetDocument(saved))
    assert main(["content", "show", "puppet", typed]) == 0
    assert main(["content", "set", "puppet", typed, "resolve=1", f"species={typed}"]) == 0
    assert main(["content", "set", "puppet", "Twin", "--like", typed]) == 0
    assert main(["content", "set", "puppet", typed, "--like", "X"]) == 2
    assert "already" in capsys.readouterr().err
    assert main(["content", "delete", "species", saved]) == 2
    assert "needs the species" in capsys.readouterr().err
    assert store.traits("Twin")["species"].name == saved
    assert store.get("puppet", saved).resolve == 1
    assert main(["content", "delete", "puppet", typed]) == 0
    assert not store.has("puppet", saved)


@either_way
def test_the_library_keeps_one_document_for_both_spellings(store, saved, typed):
    store.put(PuppetDocument(saved))
    store.put(PuppetDocument(typed, resolve=1.0))
    assert [name for name in store.names("puppet") if name in (saved, typed)] == [saved]
    assert store.get("puppet", typed) == PuppetDocument(saved, resolve=1.0)
    assert store.origin("puppet", typed) == "own"


def test_a_new_name_on_the_command_line_is_counted_and_kept_composed(store):
    assert main(["content", "set", "puppet", ZOE[1] * 20, "--like", "X"]) == 0
    assert ZOE[0] * 20 in store.names("puppet")


def test_the_page_takes_a_name_in_either_spelling(store, tmp_path):
    store.put(PuppetDocument(ZOE[0], resolve=0.25), LevelDocument(ZOE[0]))
    player = Player(tmp_path, room=Room(1, 1, 1))
    player.do(LoadLevel(ZOE[1]))
    assert player.puppet(sort=ZOE[1]).resolve == 0.25
    player.do(SaveLevel(ZOE[1]))
    assert len(store.get("level", ZOE[0]).puppets) == 1
    assert ZOE[1] not in store.names("level")


def test_both_spellings_in_a_released_store_stay_two_documents(tmp_path):
    released = RELEASED / "content" / "content.cc"
    assert main(["content", "import", str(released), "--data", str(tmp_path / "imported")]) == 0
    assert read_documents(tmp_path / "imported" / "content.cc") == read_documents(released)

    shutil.copy(released, tmp_path)
    assert main(["content", "set", "puppet", "Rene\u0301", "resolve=.3", "--data", str(tmp_path)]) == 0
    assert [ContentStore(tmp_path).get("puppet", name).resolve for name in ("Ren\u00e9", "Rene\u0301")] == [0.1, 0.3]


def test_the_sandbox_opens_and_saves_by_either_spelling_and_keeps_edits_made_meanwhile(store, tmp_path):
    store.put(LevelDocument(ZOE[0]), SpeciesDocument(ZOE[0]))
    assert open_content(tmp_path, ZOE[1])[1] == ZOE[1]
    player = Player(tmp_path, ZOE[1], Room(1, 1, 1))
    who = player.puppet()
    assert main(["content", "set", "level", ZOE[0], "hint=Edited meanwhile."]) == 0
    player.do(SaveLevel(ZOE[1]))
    level = store.get("level", ZOE[0])
    assert (level.hint, len(level.puppets)) == ("Edited meanwhile.", 1)
    assert "name of a species" in player.refusal(SaveSort(who.name, ZOE[1]))
