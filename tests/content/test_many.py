"""Many writers at once, and many documents."""

import os
import sys
import threading
import time
import tracemalloc

import pytest
from msgspec.structs import replace

from lodur.content import ContentStore, LevelDocument, PuppetDocument, SpeciesDocument, read_documents, store_file
from lodur.content.documents import PlacedPuppet
from lodur.content.fields import edited
from lodur_harness.cli import content, main
from lodur_harness.sandbox.view.catalogue import catalogue

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Each save dawdles first, so that writers who do not hold the lock have all read before any saves."""
    put = ContentStore.put
    monkeypatch.setattr(ContentStore, "put", lambda *arguments: time.sleep(0.1) or put(*arguments))
    monkeypatch.setattr(store_file, "LOCK_TIMEOUT_S", 60)
    monkeypatch.setenv("LODUR_DATA", str(tmp_path / "data"))
    return ContentStore()


def at_once(*commands):
    """The exit status of each `lodur content` command, run in a process of its own."""
    gate, opener = os.pipe()
    children = []
    for words in commands:
        if not (child := os.fork()):
            status = 99
            try:
                os.read(gate, 1)
                status = main(["content", *map(str, words)])
            finally:
                os._exit(status)
        children.append(child)
    os.write(opener, bytes(len(children)))
    statuses = [os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) for child in children]
    os.close(gate)
    os.close(opener)
    return statuses


@forks
def test_edits_to_one_document_at_once_are_all_kept(store):
    store.put(PuppetDocument("Hero"))
    changes = {"resolve": 0.9, "tempo": 2.0, "height": 1.9, "colour": "#112233", "description": "Edited."}
    assert at_once(*(["set", "puppet", "Hero", f"{field}={value}"] for field, value in changes.items())) == [0] * 5
    assert store.get("puppet", "Hero") == PuppetDocument("Hero", **changes)


@forks
def test_of_those_who_make_or_import_one_name_at_once_only_one_is_told_that_it_is_saved(store, tmp_path):
    commands = [["set", "puppet", "Hero", "--like", "Stoic", f"description={number}"] for number in (0, 1)]
    for number in (2, 3):
        ContentStore(tmp_path / str(number)).put(PuppetDocument("Hero", str(number)))
        commands.append(["import", tmp_path / str(number) / "content.cc"])
    statuses = at_once(*commands)
    assert sorted(statuses) == [0, 2, 2, 2]
    assert store.get("puppet", "Hero").description == str(statuses.index(0))


@forks
def test_an_edit_does_not_bring_back_a_document_that_is_deleted_meanwhile(store):
    store.put(PuppetDocument("Hero"))
    assert at_once(["set", "puppet", "Hero", "resolve=1"], ["delete", "puppet", "Hero"])[1] == 0
    assert not store.has("puppet", "Hero")


def test_threads_that_share_a_store_take_turns_in_its_lock(store):
    def grow():
        with store.locked():
            hero = store.get("puppet", "Hero")
            store.put(replace(hero, tempo=hero.tempo + 1))

    store.put(PuppetDocument("Hero"))
    threads = [threading.Thread(target=grow) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert store.get("puppet", "Hero").tempo == 4


def test_an_error_in_a_locked_block_passes_through_and_frees_the_lock(store):
    with pytest.raises(FileNotFoundError), store.locked():
        raise FileNotFoundError
    ContentStore().put(PuppetDocument("Hero"))
    assert store.has("puppet", "Hero")


def work_of(operation):
    """Calls made, and bytes taken between them: a copy of a table is one call however large the table is."""
    calls = taken = level = 0

    def count(*_):
        nonlocal calls, taken, level
        now, peak = tracemalloc.get_traced_memory()
        calls, taken, level = calls + 1, taken + peak - level, now
        tracemalloc.reset_peak()

    tracemalloc.start()
    sys.setprofile(count)
    try:
        operation()
    finally:
        sys.setprofile(None)
        tracemalloc.stop()
    return calls, taken


OPERATIONS = {
    "list": lambda store, many: content.list_documents(data=store.folder),
    "set": lambda store, many: content.set_fields("puppet", "0", ["resolve=1"], data=store.folder),
    "delete": lambda store, many: store.delete("species", "Spare"),
    "import": lambda store, many: content.import_file(store.folder / "content.cc", data=store.folder),
    "put": lambda store, many: store.put(*many),
    "read": lambda store, many: read_documents(store.folder / "content.cc"),
    "catalogue": lambda store, many: catalogue(store, []),
    "assets": lambda store, many: edited(LevelDocument("A", assets={each.name: b"" for each in many}), {}),
}


@pytest.fixture(scope="module")
def stores(tmp_path_factory):
    """Of 2, 60 and 240 documents."""
    made = []
    for count in (1, 30, 120):
        many = [PuppetDocument(str(number)) for number in range(count)]
        many += [LevelDocument(f"In {each.name}", puppets=(PlacedPuppet("Joe", each.name),)) for each in many]
        store = ContentStore(tmp_path_factory.mktemp("many"))
        store.put(*many)
        made.append((store, many))
    return made


@pytest.mark.parametrize("name", OPERATIONS)
def test_work_grows_in_step_with_the_number_of_documents(stores, name):
    work = []
    stores[0][0].put(SpeciesDocument("Spare"))
    OPERATIONS[name](*stores[0])  # which imports, and fills caches
    for store, many in stores:
        store.put(*many, SpeciesDocument("Spare"))
        work.append(work_of(lambda store=store, many=many: OPERATIONS[name](store, many)))
    for fixed, few, many in zip(*work, strict=True):
        assert many - fixed < 5 * (few - fixed)  # 4.1 if linear, and up to 16 if quadratic
