"""A save is never lost: not to a crash, a second writer, a damaged file or another release."""

import os
import random
import shutil
import signal
import time
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from cultcache_py import SingleFileMessagePackBackingStore
from filelock import FileLock

from lodur.content import ContentStore, DamagedStoreError, PuppetDocument, envelopes, read_documents, store_file

FOREIGN_STORE = Path(__file__).resolve().parents[3] / "shared" / "data" / "cultcache" / "gjallar.persona_state.cc"
forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")


@pytest.fixture
def store(tmp_path):
    return ContentStore(tmp_path)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "content.cc"


def in_a_child(work):
    if child := os.fork():
        return child
    try:
        work()
    finally:
        os._exit(0)


def plant(file, slots, version):
    """A puppet as another release would have saved it."""
    today = envelopes.to_envelope(PuppetDocument(slots[0]))
    name = f"lodur.puppet.v{version}"
    entry = replace(today.catalog_entry, schema_id=name, schema_version=name, compatible_schema_ids=(name,))
    planted = replace(today, payload=msgspec.msgpack.encode(slots), schema_id=name, catalog_entry=entry)
    SingleFileMessagePackBackingStore(file).push(planted)
    return planted


@forks
def test_killing_a_saving_process_a_hundred_times_never_loses_the_last_good_save(store, tmp_path, file):
    chance, caught_writing = random.Random(1), 0
    for round_number in range(100):
        heard, told = os.pipe()

        def save_for_ever(first=round_number * 10**6, told=told):
            for number in range(first, first + 10**6):
                store.put(PuppetDocument("Counter", description=str(number)))
                os.write(told, b"%d\n" % number)

        child = in_a_child(save_for_ever)
        os.close(told)
        with os.fdopen(heard) as reports:
            confirmed = [reports.readline()]
            time.sleep(chance.uniform(0, 0.01))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            confirmed += reports.readlines()
        caught_writing += any(tmp_path.glob("*.draft*"))

        (saved,) = read_documents(file)
        assert int(saved.description) - int(confirmed[-1]) in (0, 1)
        assert round_number == 0 or read_documents(tmp_path / "content.cc.backup")
    assert caught_writing > 0


@forks
def test_writers_that_race_lose_nothing(store):
    def save_ten(writer):
        for number in range(10):
            store.put(PuppetDocument(f"Racer {writer} {number}"))

    for child in [in_a_child(lambda writer=writer: save_ten(writer)) for writer in range(3)]:
        os.waitpid(child, 0)
    assert sum(name.startswith("Racer") for name in store.names("puppet")) == 30


def test_a_writer_that_never_lets_go_gets_the_next_one_a_message(store, tmp_path, monkeypatch):
    monkeypatch.setattr(store_file, "LOCK_TIMEOUT_S", 0.05)
    with FileLock(tmp_path / "content.cc.lock"), pytest.raises(ValueError, match="Another program is writing"):
        store.put(PuppetDocument("Hero"))


@forks
def test_a_save_reaches_the_disk_before_it_takes_the_name_and_the_folder_after(store, tmp_path, file, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append((os.fstat(handle).st_ino, file.exists())))
    store.put(PuppetDocument("Hero"))
    assert synced == [(file.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_save_keeps_the_store_s_permissions(store, file):
    store.put(PuppetDocument("First"))
    file.chmod(0o640)
    store.put(PuppetDocument("Second"))
    assert file.stat().st_mode & 0o777 == 0o640


def test_a_full_disk_leaves_the_last_save_and_no_litter(store, tmp_path, monkeypatch):
    store.put(PuppetDocument("Kept"))

    def full(handle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ValueError, match="no space left"):
        store.put(PuppetDocument("Lost"))
    assert store.names("puppet")[-1] == "Kept"
    assert not list(tmp_path.glob("*draft*"))


@pytest.mark.parametrize(
    "spoil",
    [lambda _: b"", lambda whole: whole[:-9], lambda _: b"{}", lambda whole: whole.replace(b"brave", b"grave")],
    ids=["emptied", "cut short", "not a store", "one letter changed"],
)
def test_a_damaged_store_is_never_written_over_and_its_backup_is_offered(store, tmp_path, file, spoil):
    store.put(PuppetDocument("Hero", description="brave"))
    store.put(PuppetDocument("Later"))
    names = store.names("puppet")
    file.write_bytes(damaged := spoil(file.read_bytes()))

    with pytest.raises(DamagedStoreError, match=r"content\.cc\.backup"):
        ContentStore(tmp_path)
    with pytest.raises(DamagedStoreError):
        store.put(PuppetDocument("Careless"))
    assert (store.names("puppet"), "restore" in store.problems()[0]) == (names, True)

    assert ContentStore.restore_backup(tmp_path).read_bytes() == damaged
    assert store.get("puppet", "Hero").description == "brave"
    assert store.problems() == []


def test_no_flipped_bit_changes_a_document_unnoticed_or_gets_a_traceback(store, file):
    hero = PuppetDocument("Hero", resolve=0.75)
    store.put(hero)
    whole = file.read_bytes()
    for at in [*range(60), *range(len(whole) - 400, len(whole))]:
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        try:
            assert read_documents(file) == [hero]
        except ValueError as error:
            is_in_version = whole[:at].endswith(b"cultcache.store.v")  # which no reader can tell from a newer store
            assert "store.v9" in str(error) if is_in_version else isinstance(error, DamagedStoreError)


def test_a_store_too_large_to_open_again_is_not_saved(store, monkeypatch):
    monkeypatch.setattr(store_file, "LARGEST_STORE_BYTES", 100)
    with pytest.raises(ValueError, match="nothing was saved"):
        store.put(PuppetDocument("Hero"))


def test_a_document_from_a_newer_release_is_refused_and_kept(store, file):
    planted = plant(file, ["Visitor", {"from": "the future"}], version=2)
    store.put(PuppetDocument("Hero"))

    assert "Visitor" not in store.names("puppet")
    assert "newer Lodur" in store.problems()[0]
    with pytest.raises(ValueError, match="newer Lodur"):
        store.get("puppet", "Visitor")
    with pytest.raises(ValueError, match="newer Lodur"):
        store.put(PuppetDocument("Visitor"))
    assert planted in SingleFileMessagePackBackingStore(file).pull_all()


def test_a_document_from_an_older_release_is_migrated(store, file, monkeypatch):
    monkeypatch.setitem(envelopes.MIGRATIONS, ("puppet", 0), lambda slots: [slots[0], "", "human", slots[1] / 100])
    plant(file, ["Elder", 90], version=0)
    assert store.get("puppet", "Elder") == PuppetDocument("Elder", resolve=0.9)


def test_another_cultcache_program_may_rewrite_our_documents(store, file):
    store.put(PuppetDocument("Hero"))
    plant(file, ["Hero", "rewritten"], version=1)
    assert store.get("puppet", "Hero").description == "rewritten"


def test_a_document_of_an_unknown_type_survives_every_rewrite(store, file):
    today = envelopes.to_envelope(PuppetDocument("Hero"))
    SingleFileMessagePackBackingStore(file).push(replace(today, type="game.quest", schema_id=None, catalog_entry=None))
    (quest,) = SingleFileMessagePackBackingStore(file).pull_all()
    store.put(PuppetDocument("Hero"))
    store.delete("puppet", "Hero")
    assert quest in SingleFileMessagePackBackingStore(file).pull_all()


@pytest.mark.skipif(not FOREIGN_STORE.exists(), reason="the sample store is not on this machine")
def test_a_store_from_another_implementation_opens_and_keeps_its_document(tmp_path, file):
    shutil.copyfile(FOREIGN_STORE, file)
    (theirs,) = SingleFileMessagePackBackingStore(file).pull_all()

    ContentStore(tmp_path).put(PuppetDocument("Hero"))

    assert theirs in SingleFileMessagePackBackingStore(file).pull_all()
    assert ContentStore(tmp_path).get("puppet", "Hero") == PuppetDocument("Hero")
