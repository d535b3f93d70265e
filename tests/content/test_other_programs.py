"""Stores are shared with programs that know CultCache, and nothing of Lodur but its published schemas."""

import json
import re
import shutil
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import msgspec
import pytest
from cultcache_py import CultCache, SingleFileMessagePackBackingStore, define_database_entry_type
from promises import RELEASED

from lodur.content import ContentStore, DamagedStoreError, LevelDocument, PuppetDocument, read_documents
from lodur.content.being import BeingDocument, BeingFile
from lodur_harness.cli import main

DICTIONARY = "System.Collections.Generic.Dictionary<System.String, {}>"


@pytest.fixture
def stock(capsys):
    """Opens a file with `cultcache-py` alone, and gives the cache with its types by kind."""
    assert main(["schema"]) == 0
    types = {}
    for kind, schema in json.loads(capsys.readouterr().out).items():
        slots = schema["$defs"][schema["$ref"].rpartition("/")[2]]["prefixItems"]
        fields = [(slot["title"], index, None) for index, slot in enumerate(slots)]
        types[kind] = define_database_entry_type(f"lodur.{kind}", fields)

    def open_file(file):
        builder = CultCache.builder().register_registry(list(types.values()))
        cache = builder.add_generic_store(SingleFileMessagePackBackingStore(file)).build()
        cache.pull_all_backing_stores()
        return cache, types

    return open_file


@pytest.fixture
def file(tmp_path):
    ContentStore(tmp_path).put(PuppetDocument("Hero", "brave", resolve=0.75), PuppetDocument("Cook", "timid"))
    return tmp_path / "content.cc"


def save_being(folder, *times):
    with closing(BeingFile(folder)) as being_file:
        for time_s in times:
            being_file.write(BeingDocument("Ask", "alive", time_s=time_s))


def catalog_of(file):
    return {each.type: each.catalog_entry.members for each in SingleFileMessagePackBackingStore(file).pull_all()}


def spoil(file, old, new):
    assert file.read_bytes().count(old) == 1
    file.write_bytes(file.read_bytes().replace(old, new))


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.suffix != ".lock"}


def test_a_stock_reader_opens_every_store_that_lodur_writes(stock, file, tmp_path):
    save_being(tmp_path, 7.0)
    for name, kind, key, field, value in [
        ("content.cc", "puppet", "puppet/Hero", "resolve", 0.75),
        ("shipped.cc", "level", "level/Open ground", "name", "Open ground"),
        ("being.cc", "being", "being/Ask", "time_s", 7.0),
    ]:
        cache, types = stock(tmp_path / name)
        assert cache.get_required(types[kind], key)[field] == value


def test_the_catalog_names_types_as_the_csharp_reader_does(file, tmp_path):
    save_being(tmp_path, 0.0)
    catalog = catalog_of(tmp_path / "shipped.cc") | catalog_of(tmp_path / "being.cc")
    named = {(kind, each.member_name): each.type_name for kind, members in catalog.items() for each in members}
    assert (
        named.items()
        >= {
            ("lodur.puppet", "name"): "System.String",
            ("lodur.puppet", "resolve"): "System.Double",
            ("lodur.puppet", "frozen"): "System.Boolean",
            ("lodur.puppet", "weight"): "System.Nullable<System.Double>",
            ("lodur.species", "parameters"): DICTIONARY.format("System.Object"),
            ("lodur.object", "parts"): "System.Object[]",
            ("lodur.level", "camera"): DICTIONARY.format("System.Object"),
            ("lodur.level", "assets"): DICTIONARY.format("System.Byte[]"),
            ("lodur.being", "x"): "System.Int32",
            ("lodur.being", "facing"): "System.Int32",
            ("lodur.being", "log"): "System.Object[]",
        }.items()
    )
    assert all(each.startswith("System.") for each in named.values())


def test_a_date_that_holds_a_checksum_is_still_a_date_of_the_one_shape_that_cultcache_allows(file):
    for each in SingleFileMessagePackBackingStore(file).pull_all():
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{1,9}[+-]\d\d:\d\d", each.stored_at)
        assert abs(datetime.now(UTC) - datetime.fromisoformat(each.stored_at)) < timedelta(minutes=10)


def test_what_a_stock_program_changes_adds_and_deletes_is_read_here(stock, file):
    cache, types = stock(file)
    cache.update(types["puppet"], "puppet/Hero", lambda hero: hero | {"resolve": 1})
    cache.put(types["level"], "level/Pit", {"name": "Pit", "hint": "Jump."})  # the other slots are nil
    cache.delete(types["puppet"], "puppet/Cook")
    assert read_documents(file) == [LevelDocument("Pit", hint="Jump."), PuppetDocument("Hero", "brave", resolve=1)]


def test_checksums_outlive_a_stock_programs_save_and_ours_covers_what_it_wrote(stock, file, tmp_path):
    cache, types = stock(file)
    cache.update(types["puppet"], "puppet/Hero", lambda hero: hero | {"description": "bold"})
    spoil(copy := shutil.copy(file, tmp_path / "copy.cc"), b"timid", b"tumid")
    with pytest.raises(DamagedStoreError, match="puppet/Cook"):
        read_documents(copy)

    ContentStore(tmp_path).put(LevelDocument("Later"))
    assert catalog_of(file)["lodur.puppet"] == catalog_of(tmp_path / "shipped.cc")["lodur.puppet"]
    spoil(file, b"bold", b"bald")
    with pytest.raises(DamagedStoreError, match="puppet/Hero"):
        read_documents(file)


def test_a_record_that_is_encoded_again_under_its_old_date_as_in_csharp_is_not_damage(file):
    before, backing = read_documents(file), SingleFileMessagePackBackingStore(file)
    for each in backing.pull_all():
        slots = [1 if slot == 1.0 else slot for slot in msgspec.msgpack.decode(each.payload)]
        entry = replace(each.catalog_entry, schema_id="sha256:0123", compatible_schema_ids=())
        backing.push(replace(each, payload=msgspec.msgpack.encode(slots), schema_id="sha256:0123", catalog_entry=entry))
    assert read_documents(file) == before


def test_damage_to_a_type_in_the_catalog_does_not_make_its_documents_vanish(file):
    spoil(file, b"\xaclodur.puppet", b"\xaclodur.poppet")
    with pytest.raises(DamagedStoreError):
        read_documents(file)


def test_a_being_with_one_letter_changed_gives_way_to_its_backup(tmp_path):
    save_being(tmp_path, 1.0, 2.0)
    spoil(tmp_path / "being.cc", b"\xa5alive", b"\xa5olive")
    with closing(BeingFile(tmp_path)) as being_file:
        assert being_file.read().time_s == 1.0


def test_a_released_store_is_checked_as_it_is_and_opens_elsewhere_after_any_save(stock, tmp_path):
    file = shutil.copy(RELEASED / "content" / "content.cc", tmp_path / "content.cc")
    before = read_documents(file)
    ContentStore(tmp_path).put()

    assert read_documents(file) == before
    assert len(stock(file)[0].snapshot_envelopes()) == len(before)
    assert catalog_of(file) == catalog_of(tmp_path / "shipped.cc")
    for each in (file, tmp_path / "content.cc.backup"):
        spoil(each, b"Feels little", b"Feels kittle")
        with pytest.raises(DamagedStoreError, match="species/Elf"):
            read_documents(each)


NEWER = {
    "v2": lambda store: msgspec.msgpack.encode(["cultcache.store.v2", *store[1:]]),
    "v3": lambda store: msgspec.msgpack.encode(["cultcache.store.v3", *store[1:], {"more": 1}]),
    "v4.directory-content-addressed-pages": lambda _: (
        b"\x93\xd9\x34cultcache.store.v4.directory-content-addressed-pages"
    ),
    "v12": lambda _: b"\x92\xb3cultcache.store.v12\xc1 and then no MessagePack at all",
}


def make_newer(file, version):
    file.write_bytes(NEWER[version](msgspec.msgpack.decode(file.read_bytes())))


@pytest.mark.parametrize("version", NEWER)
def test_a_store_in_a_newer_format_is_named_and_left_alone(file, tmp_path, capsys, version):
    store = ContentStore(tmp_path)
    store.put(PuppetDocument("Later"))
    make_newer(file, version)
    before = files_in(tmp_path)

    for words in (["list"], ["set", "puppet", "Hero", "resolve=1"], ["restore"], ["import", str(file)]):
        assert main(["content", *words, "--data", str(tmp_path)]) == 2
        said = capsys.readouterr().err.replace(str(tmp_path), "")
        assert f"cultcache.store.{version}," in said
        assert "damaged" not in said
    with pytest.raises(ValueError, match=version) as refusal:
        store.put(PuppetDocument("Careless"))
    assert not isinstance(refusal.value, DamagedStoreError)
    assert version in store.problems()[0]
    assert files_in(tmp_path) == before


@pytest.mark.parametrize("version", NEWER)
def test_a_being_in_a_newer_format_is_not_rolled_back_or_saved_over(tmp_path, version):
    save_being(tmp_path, 1.0, 2.0)
    make_newer(tmp_path / "being.cc", version)
    before = files_in(tmp_path)
    with closing(BeingFile(tmp_path)) as being_file:
        for use in (being_file.read, lambda: being_file.write(BeingDocument("Ask"))):
            with pytest.raises(ValueError, match=f"cultcache.store.{version},"):
                use()
    assert files_in(tmp_path) == before


def test_the_shipped_store_in_a_newer_format_is_left_alone_too(file, tmp_path):
    make_newer(tmp_path / "shipped.cc", "v2")
    before = files_in(tmp_path)
    assert "Open ground" in ContentStore(tmp_path).names("level")
    assert files_in(tmp_path) == before
