"""Levels and sorts are imported, renamed, deleted and restored from the page."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from sandbox.player import Player
from sandbox.test_levels import CELLAR, ROCK

from lodur.content import ContentStore, LevelDocument, PuppetDocument, write_documents
from lodur_harness.sandbox.content import trash
from lodur_harness.server.protocol.inspector import Tune
from lodur_harness.server.protocol.scene import Catalogue, Done, Scene
from lodur_harness.server.protocol.tools import (
    DeleteContent,
    Import,
    LoadLevel,
    RenameContent,
    Restart,
    RestoreContent,
    SaveLevel,
    SaveSort,
    Undo,
    Upload,
)


@pytest.fixture(scope="module")
def importer(tmp_path_factory):
    return Player(tmp_path_factory.mktemp("imports"))


def upload(player, files):
    for index, (name, content) in enumerate(files.items()):
        content = content.encode() if isinstance(content, str) else content
        player.do(Upload(name, content[:50], first=index == 0), Upload(name, content[50:]))


def zipped(files):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def restore_newest(player):
    player.do(RestoreContent(player.last(Catalogue).trash[0].number))


def test_a_renamed_level_is_still_the_current_one(player):
    player.do(SaveLevel("Mine"), RenameContent("level", "Mine", "Yours"), Restart())
    assert player.last(Scene).name == "Yours"
    assert [each.name for each in player.last(Catalogue).levels if each.origin == "own"] == ["Yours"]
    assert "already a level" in player.refusal(RenameContent("level", "Yours", "The clinic"))
    assert "ships with Lodur" in player.refusal(RenameContent("level", "The clinic", "Ward"))


def test_a_level_that_undo_brings_back_has_followed_its_renaming(player):
    player.do(SaveLevel("Mine"))
    player.puppet()
    player.do(LoadLevel("Open ground"), RenameContent("level", "Mine", "Yours"), Undo())
    assert player.last(Scene).name == "Yours"
    player.do(Restart())


def test_a_name_that_cannot_be_used_is_refused_in_plain_words(importer):
    for name in ("", "  ", "Mine ", "x" * 61):
        for command in (SaveLevel(name), RenameContent("level", "Mine", name)):
            assert importer.refusal(command).startswith("A name needs 1 to 60 characters")


def test_a_renamed_sort_is_followed_by_stored_levels_and_by_the_open_one(player):
    joe = player.puppet()
    player.do(SaveSort(joe.name, "Numb"))
    player.puppet(y=2.0, sort="Numb")
    player.do(SaveLevel("Before"), RenameContent("puppet", "Numb", "Dull"), SaveLevel("After"))
    assert [player.store.get("level", name).puppets[1].sort for name in ("Before", "After")] == ["Dull", "Dull"]
    assert not player.store.has("puppet", "Numb")
    assert "needs the puppet 'Dull'" in player.refusal(DeleteContent("puppet", "Dull"))
    assert player.last(Catalogue).trash == []
    player.do(SaveSort(joe.name, "Numb"))


def test_a_deleted_level_is_restored_in_a_new_server_with_the_sort_that_it_needs(player, tmp_path):
    player.do(SaveSort(player.puppet().name, "Numb"))
    player.puppet(y=2.0, sort="Numb")
    player.do(SaveLevel("Mine"))
    level = player.store.get("level", "Mine")
    player.do(DeleteContent("level", "Mine"), DeleteContent("puppet", "Numb"))
    assert "has been deleted" in player.refusal(Restart())
    assert player.frame.unsaved

    again = Player(tmp_path)
    assert [(each.name, each.reason) for each in again.last(Catalogue).trash] == [
        ("Numb", "deleted"),
        ("Mine", "deleted"),
    ]
    again.do(RestoreContent(again.last(Catalogue).trash[1].number), LoadLevel("Mine"))
    assert again.store.get("level", "Mine") == level
    assert "no longer in the trash" in again.refusal(RestoreContent(1))


def test_a_level_can_be_saved_though_a_sort_in_it_has_been_deleted(player):
    player.do(SaveSort(player.puppet(sort="Jumpy").name, "Mine"))
    ada = player.puppet(y=2.0, sort="Mine")
    player.do(DeleteContent("puppet", "Mine"), SaveLevel("Kept"), Restart())
    assert dict(player.world.simulation.crowd[ada.name].species.values) == dict(ada.species.values)


def test_a_replaced_sort_can_be_restored_and_changes_no_other_sort(player):
    joe = player.puppet()
    player.do(Tune(joe.name, "reaction_s", 0.5), SaveSort(joe.name, "Slow"))
    player.store.put(PuppetDocument("Cousin", species="Slow"))
    player.do(Tune(joe.name, "reaction_s", 0.9), SaveSort(joe.name, "Slow"))

    def reactions():
        return [player.store.traits(name)["species"].values["reaction_s"] for name in ("Slow", "Cousin")]

    assert reactions() == [0.9, 0.5]
    restore_newest(player)
    assert reactions() == [0.5, 0.5]
    restore_newest(player)
    assert reactions() == [0.9, 0.5]


def test_a_shipped_level_that_was_saved_over_comes_back_and_so_does_the_user_s(player):
    shipped = player.store.get("level", "The clinic")
    player.do(SaveLevel("The clinic"), DeleteContent("level", "The clinic"))
    assert player.store.get("level", "The clinic") == shipped
    restore_newest(player)
    assert player.store.get("level", "The clinic").puppets == ()


def test_restoring_over_a_newer_level_says_where_that_went(player):
    player.do(SaveLevel("Shed"), DeleteContent("level", "Shed"), SaveLevel("Shed"))
    (notice,) = player.tries(RestoreContent(player.last(Catalogue).trash[0].number))
    assert notice.text == "Restored the level Shed. The one that had its name is in the trash."


def test_saving_often_never_pushes_a_deleted_level_out_of_the_trash(player, monkeypatch):
    monkeypatch.setattr(trash, "MOST_KEPT", 2)
    player.do(SaveLevel("Old"), DeleteContent("level", "Old"), *[SaveLevel("New")] * 5)
    assert [each.name for each in player.last(Catalogue).trash] == ["New", "New", "Old"]


def test_another_program_s_save_reaches_the_page(player, tmp_path):
    ContentStore(tmp_path).put(PuppetDocument("Newcomer"))
    for _ in range(30):
        player.wait(0)
    assert player.last(Catalogue).sorts[-1].name == "Newcomer"


def test_a_level_is_imported_from_loose_files_a_zip_or_a_store_and_never_replaces_another(player, tmp_path):
    nested = CELLAR.replace("<asset>", '<compiler meshdir="meshes"/><asset>')
    main = '<mujoco><include file="parts/inner.xml"/></mujoco>'
    write_documents(tmp_path / "shared.cc", [LevelDocument("cellar", hint="Shared")])
    for files, name in [
        ({"rock.obj": ROCK, "cellar.xml": CELLAR}, "cellar"),
        (
            {"all.zip": zipped({"a/cellar.xml": main, "a/parts/inner.xml": nested, "a/meshes/rock.obj": ROCK})},
            "cellar 2",
        ),
        ({"shared.cc": (tmp_path / "shared.cc").read_bytes()}, "cellar 3"),
    ]:
        upload(player, files)
        player.do(Import())
        assert player.last(Done).level == name
    player.do(LoadLevel("cellar 2"))
    assert len(player.last(Scene).meshes) == 1


def test_a_zip_may_hold_xml_that_is_no_part_of_the_level(importer):
    files = {"a/shed.xml": "<mujoco/>", "a/package.xml": "<package/>", "a/._shed.xml": b"\0\5"}
    upload(importer, {"all.zip": zipped(files)})
    importer.do(Import())
    assert importer.last(Done).level == "shed"


def test_a_mistake_in_a_dropped_level_is_given_its_own_line(importer):
    lines = ['<?xml version="1.0"?>', "<!-- A", "shed -->", "<mujoco><worldbody>", "<geom", 'size="1"/>']
    upload(importer, {"a.xml": "\n".join([*lines, '<geom type="cone"/>', "</worldbody></mujoco>"])})
    assert importer.refusal(Import()).endswith("line 7")


def test_every_level_of_a_store_is_named_when_it_is_imported(importer, tmp_path):
    write_documents(tmp_path / "both.cc", [LevelDocument("One"), LevelDocument("Two")])
    upload(importer, {"both.cc": (tmp_path / "both.cc").read_bytes()})
    assert [each.text for each in importer.tries(Import())] == ["Imported the levels One, Two."]


@pytest.mark.parametrize(("sort", "advice"), [("Ordinary", "--replace"), ("Guard", "Rename yours")])
def test_a_store_that_clashes_is_refused_with_advice_that_can_be_followed(importer, tmp_path, sort, advice):
    importer.store.put(PuppetDocument("Guard"))
    write_documents(tmp_path / "theirs.cc", [LevelDocument("Theirs"), PuppetDocument(sort, resolve=0.123)])
    upload(importer, {"theirs.cc": (tmp_path / "theirs.cc").read_bytes()})
    assert advice in importer.refusal(Import())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"cellar.xml": CELLAR}, "cellar.xml needs rock.obj"),
        ({"photo.png": b"\x89PNG"}, "There is no level here"),
        ({"a.xml": "<mujoco>"}, "a.xml is not valid XML"),
        ({"a.xml": "<robot/>"}, "a.xml is not MJCF"),
        ({"a.xml": "<mujoco/>", "b.xml": "<mujoco/>"}, "2 levels here: a.xml, b.xml"),
        ({"a.xml": '<mujoco><worldbody><geom type="cone"/></worldbody></mujoco>'}, "The level a.xml cannot be used"),
        ({"a.zip": b"nonsense"}, "a.zip cannot be unzipped"),
        ({"a.zip": zipped({"big.obj": bytes(17 * 2**20)})}, "at most 16 MB"),
        ({"a.zip": zipped({"a.xml": CELLAR, "b/rock.obj": ROCK, "c/rock.obj": ROCK})}, "two files named rock.obj"),
        ({"a.cc": b"nonsense"}, "The store a.cc cannot be opened"),
    ],
)
def test_a_drop_that_is_no_level_is_refused_with_the_cause(importer, files, words):
    upload(importer, files)
    assert words in importer.refusal(Import())


def test_a_dropped_level_cannot_name_a_file_on_the_server(importer, tmp_path):
    (tmp_path / "rock.obj").write_text(ROCK)
    for level in (
        CELLAR.replace("rock.obj", str(tmp_path / "rock.obj")),
        CELLAR.replace("<asset>", f'<compiler meshdir="{tmp_path}"/><asset>'),
    ):
        upload(importer, {"cellar.xml": level})
        assert "needs rock.obj" in importer.refusal(Import())


def test_an_upload_stops_at_its_limit(importer):
    importer.do(Upload("a.obj", bytes(16 * 2**20), first=True))
    assert "at most 16 MB" in importer.refusal(Upload("b.obj", b"1"))
    assert "Drop the files again" in importer.refusal(Upload("b.obj", b"1"))


@pytest.mark.parametrize(("rgba", "colour"), [('rgba="0 1 0 1"', "#00ff00"), ("", LevelDocument("a").ground)])
def test_an_imported_floor_keeps_its_colour_if_it_has_one(importer, rgba, colour):
    upload(importer, {"lawn.xml": f'<mujoco><worldbody><geom type="plane" size="0 0 1" {rgba}/></worldbody></mujoco>'})
    importer.do(Import())
    importer.do(LoadLevel(importer.last(Done).level))
    assert [each.colour for each in importer.last(Scene).scenery] == [colour]
