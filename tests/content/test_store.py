"""The content store, as a game or a designer uses it."""

import math

import mujoco
import pytest
from cultcache_py import SingleFileMessagePackBackingStore
from msgspec.structs import replace

import lodur
from lodur.content import ContentStore, LevelDocument, PuppetDocument, SpeciesDocument, read_documents
from lodur.content.documents import KINDS, PlacedPuppet
from lodur.content.shipped import shipped_documents
from lodur.mujoco import Stage


@pytest.fixture
def store(tmp_path):
    return ContentStore(tmp_path)


def test_content_is_cultcache(store, tmp_path):
    """The invariant: every kind, shipped or saved, is a record that the plain library reads, and nothing is JSON."""
    store.put(*(kind("mine") for kind in KINDS.values()))

    def records(name):
        return SingleFileMessagePackBackingStore(tmp_path / name).pull_all()

    assert {each.type for each in records("content.cc")} >= {f"lodur.{kind}" for kind in KINDS}
    assert {each.key for each in records("shipped.cc")} >= {f"{each.KIND}/{each.name}" for each in shipped_documents()}
    puppet = next(each for each in records("content.cc") if each.key == "puppet/mine")
    assert puppet.catalog_entry.schema_version == "lodur.puppet.v1"
    assert [each.member_name for each in puppet.catalog_entry.members] == list(PuppetDocument.__struct_fields__)
    assert not puppet.payload.startswith((b"{", b"["))
    assert {path.name.removesuffix(".lock") for path in tmp_path.iterdir()} == {"content.cc", "shipped.cc"}


def test_every_shipped_document_reads_back_as_it_was_declared(store):
    assert all(store.get(each.KIND, each.name) == each for each in shipped_documents())
    assert store.problems() == []
    store.put(*shipped_documents())  # which checks that each finds all that it needs


def test_a_damaged_copy_of_the_shipped_store_is_simply_written_again(store, tmp_path):
    (tmp_path / "shipped.cc").write_bytes(b"rubbish")
    assert ContentStore(tmp_path).names("puppet") == store.names("puppet")
    assert len(read_documents(tmp_path / "shipped.cc")) == len(list(shipped_documents()))


def test_shipped_content_is_there_even_where_nothing_can_be_written(store, tmp_path):
    (tmp_path / "file").touch()
    cramped = ContentStore(tmp_path / "file" / "folder")
    assert cramped.names("level") == store.names("level")
    with pytest.raises(ValueError, match="Cannot save"):
        cramped.put(PuppetDocument("Hero"))


def test_a_users_document_lies_over_a_shipped_one_until_it_is_deleted(store, tmp_path):
    name = store.names("puppet")[0]
    shipped = store.get("puppet", name)
    store.put(replace(shipped, resolve=0.123))
    assert ContentStore(tmp_path).get("puppet", name).resolve == 0.123
    assert (store.origin("puppet", name), store.names("puppet").count(name)) == ("changed", 1)

    store.delete("puppet", name)
    assert store.get("puppet", name) == shipped
    with pytest.raises(ValueError, match="ships with Lodur"):
        store.delete("puppet", name)


def test_two_open_stores_see_and_keep_each_others_saves(store, tmp_path):
    other = ContentStore(tmp_path)
    store.put(PuppetDocument("First"))
    other.put(PuppetDocument("Second"))
    assert store.names("puppet")[-2:] == other.names("puppet")[-2:] == ["First", "Second"]


def test_a_stored_puppet_becomes_a_character_in_one_call(store):
    parameter = next(each for each in lodur.Species.parameters()["drive"] if not each.labels)
    store.put(
        PuppetDocument("Elf", species="elf", resolve=0.8, height=1.5),
        SpeciesDocument("elf", parameters={parameter.name: parameter.high}),
    )
    stage = Stage(
        mujoco.MjSpec.from_string('<mujoco><worldbody><geom type="plane" size="0 0 1"/></worldbody></mujoco>')
    )

    elf = stage.spawn("Ari", **store.traits("Elf"))

    assert (elf.resolve, elf.height) == pytest.approx((0.8, 1.5))
    assert elf.species.values[parameter.name] == parameter.high


@pytest.mark.parametrize("name", ["../../outside", "<b>bold</b>", "a/b\\c", "Žofie 🙂", "CON"])
def test_a_name_is_only_ever_text(name, tmp_path):
    ContentStore(tmp_path / "a" / "b").put(LevelDocument(name))
    assert ContentStore(tmp_path / "a" / "b").get("level", name).name == name
    assert all(path.name.startswith(("content.cc", "shipped.cc")) for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (PuppetDocument(""), "length"),
        (PuppetDocument("x" * 61), "length"),
        (PuppetDocument("two\nlines"), "name: Expected a name"),
        (PuppetDocument("Hero", resolve=math.nan), "resolve"),
        (PuppetDocument("Hero", height=0.9, weight=400), "weight"),
        (PuppetDocument("Hero", species="elf"), "Unknown species 'elf'. Choose from: human"),
        (LevelDocument("Yard", puppets=(PlacedPuppet("Joe", "Elf"),)), "Unknown puppet 'Elf'"),
    ],
)
def test_one_bad_document_saves_none_of_its_batch_and_says_why(store, document, cause):
    with pytest.raises(ValueError, match=cause):
        store.put(PuppetDocument("Fine"), document)
    assert "Fine" not in store.names("puppet")


def test_a_document_that_another_needs_cannot_be_deleted(store):
    store.put(SpeciesDocument("elf"), PuppetDocument("Elf", species="elf"))
    with pytest.raises(ValueError, match="The puppet 'Elf' needs the species 'elf'"):
        store.delete("species", "elf")


def test_a_wrong_kind_is_answered_with_the_right_ones(store):
    with pytest.raises(ValueError, match="Choose from: species, puppet, object, level"):
        store.names("levels")


def test_borrowed_documents_are_saved_only_with_something_that_needs_them(tmp_path):
    loan = [SpeciesDocument("elf"), PuppetDocument("Elf", species="elf"), PuppetDocument("Bystander")]
    ContentStore(tmp_path, borrowed=loan).put(LevelDocument("Glade", puppets=(PlacedPuppet("Ari", "Elf"),)))
    assert {each.name for each in read_documents(tmp_path / "content.cc")} == {"elf", "Elf", "Glade"}
