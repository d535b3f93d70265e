"""The C API, call by call. A refused call must change nothing."""

import ctypes
import struct

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import lodur
from lodur.body import PdRagdoll, Rig
from lodur.core.state.records import CHARACTER, SPECIES
from lodur.native.api import CALLS, ENUMS, LAYOUT, RECORDS, VERSION
from lodur.native.files import checksum_of, rig_file, species_file
from lodur.native.loading import NativeCrowd, record

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)
STATUS = ENUMS["Status"].values
HEAD_BYTES = 24
PELVIS = lodur.REGIONS.index("pelvis")
OWN = ENUMS["Cause"].values["own"]


def snapshot_of(crowd):
    size = np.zeros((), np.uint64)
    crowd.call("snapshot_bytes", size)
    snapshot = np.empty(int(size), np.uint8)
    crowd.call("snapshot", snapshot, len(snapshot))
    return snapshot.tobytes()


def read(crowd, slot, what="state", name="State"):
    crowd.call(what, slot, filled := record(name))
    return filled


def standing_pose(library):
    pose = record("Pose")
    pose["rotations"][PELVIS, 0], pose["positions"][PELVIS, 2] = 1, 0.92
    assert library.pose_regions(None, pose.ctypes.data) == 0
    return pose


def follow(crowd):
    crowd.call("observe", batches := np.zeros(3, RECORDS["Batch"].dtype))
    crowd.call("act")
    return batches


@pytest.fixture
def crowd(library):
    crowd = NativeCrowd(library, capacity=2, added_species=1)
    joe = crowd.spawn("joe")
    crowd.call("report_pose", joe, standing_pose(library))
    crowd.call("feel", joe, record("Stimulus", kind="heat", region="hand_r", celsius=70, view=1), None)
    crowd.call("tick", 0.5)
    follow(crowd)
    return crowd


def test_it_knows_its_version_and_its_words(library):
    words = ENUMS["Words"].values
    assert library.version() == VERSION
    assert [library.name(words["Region"], at) for at in (-2, -1, 0, 16)] == [None, b"none", b"head", None]
    assert library.name(99, 0) is None and library.name(words["Status"], STATUS["full"]).endswith(b".")


@pytest.mark.parametrize(
    ("changes", "short_by", "offset", "status"),
    [
        ({"layout": LAYOUT + 1}, 0, 0, "other_layout"),
        *(({field: -1}, 0, 0, "bad_number") for field in ("seed", "capacity", "added_species")),
        ({"capacity": 100_001}, 0, 0, "bad_number"),
        ({}, 1, 0, "bad_memory"),
        ({}, 0, 4, "bad_memory"),
    ],
)
def test_a_crowd_is_not_made_from_a_bad_config_or_in_bad_memory(library, changes, short_by, offset, status):
    good, size, made = {"layout": LAYOUT, "capacity": 1}, ctypes.c_size_t(), ctypes.c_void_p()
    config = record("Config", **good)
    library.crowd_bytes(config.ctypes.data, ctypes.byref(size))
    memory, config = np.full(size.value + 8, 7, np.uint8), record("Config", **good | changes)
    found = library.create(config.ctypes.data, memory.ctypes.data + offset, size.value - short_by, ctypes.byref(made))
    assert found == STATUS[status] and not made and (memory == 7).all()


@pytest.mark.parametrize(
    "call", [each for each in CALLS.values() if each.result == "Status"], ids=lambda each: each.name
)
def test_every_call_refuses_null_pointers_a_moved_crowd_and_an_empty_slot(library, crowd, call):
    def status(address, slot):
        blanks = {each.name: 0 if each.way == "value" and each.type != "text" else None for each in call.arguments[1:]}
        given = (slot if name == "slot" and blank == 0 else blank for name, blank in blanks.items())
        return ENUMS["Status"].words[getattr(library, call.name)(address, *given)]

    before, moved = snapshot_of(crowd), crowd._memory.copy()
    assert status(None, 0) == "null_pointer"
    if call.arguments[0].type == "Crowd":
        assert status(moved.ctypes.data, 0) == "bad_memory"
        if call.arguments[1:] and call.arguments[1].name == "slot":
            assert {status(crowd.address, slot) for slot in (-1, 1, 2, 2**31 - 1)} == {"no_character"}
        if call.name not in ("animate", "animate_regions", "look_at", "aim") and any(
            each.way != "value" for each in call.arguments[1:]
        ):
            assert status(crowd.address, 0) == "null_pointer"
    assert snapshot_of(crowd) == before


@pytest.mark.parametrize(
    ("call", "arguments", "status", "naming"),
    [
        ("tick", [1.5], "bad_number", "dt"),
        ("tick", [np.nan], "bad_number", "dt"),
        ("run", [-1.0], "bad_number", "seconds"),
        ("act", [], "out_of_turn", "lodur_observe"),
        ("tune", [0, 2, 0.5], "bad_choice", "species"),
        ("define", [3, 0.0, 0.0, 0.0], "bad_choice", "name"),
        ("define", [OWN + 256, 0.0, 0.0, 0.0], "bad_choice", "name"),
        ("define", [OWN, 0.0, 2.0, 0.0], "bad_number", "threat"),
        ("spawn", [b"", record("Traits", tempo=1), None, record("Event")], "bad_number", "name"),
        ("spawn", [b"x" * 801, record("Traits", tempo=1), None, record("Event")], "bad_number", "name"),
        ("spawn", [b"x", record("Traits"), None, record("Event")], "bad_number", "tempo"),
        ("spawn", [b"x", record("Traits", tempo=1), record("Rig"), record("Event")], "other_layout", "rig"),
        ("spawn", [b"x", record("Traits", tempo=1), record("Rig", layout=LAYOUT), record("Event")], "damaged", "rig"),
        ("want", [0, record("Objective", kind="reach", region="head")], "bad_choice", "hand"),
        ("want", [0, record("Objective", kind="go_to", point=np.inf)], "bad_number", "point"),
        ("feel", [0, record("Stimulus", region="none"), None], "bad_choice", "region"),
        ("feel", [0, record("Stimulus", kind="named", name=OWN), None], "bad_choice", "lodur_define"),
        ("feel", [0, record("Stimulus", kind="heat", celsius=-300), None], "bad_number", "celsius"),
        ("care", [0, record("Care", kind="feed", amount=99), None], "full", "food"),
        ("care", [0, record("Care", kind="cut", amount=0.5, direction=np.nan), None], "bad_number", "direction"),
        ("report_pose", [0, record("Pose")], "bad_number", "quaternions"),
        ("report_contact", [0, record("Contact", source=-4)], "bad_number", "source"),
        ("animate", [0, np.full(32, np.nan)], "bad_number", "finite"),
    ],
)
def test_a_bad_argument_is_named_and_changes_nothing(crowd, call, arguments, status, naming):
    before = snapshot_of(crowd)
    assert crowd.status(call, *arguments) == status
    assert naming in crowd.library.error(crowd.address).decode()
    assert snapshot_of(crowd) == before


def test_whatever_is_in_a_record_it_is_refused_whole_or_leaves_a_sound_crowd(crowd):
    chance, taken = np.random.default_rng(1), 0
    wild = {"f": [np.nan, np.inf, -np.inf, 1e300, -1.0, 1e6, 1e-300], "i": [-(2**31), -2, -1, 16, 300, 2**31 - 1]}
    calls = {
        "want": "Objective",
        "feel": "Stimulus",
        "care": "Care",
        "report_contact": "Contact",
        "report_heat": "Heat",
    }
    for _ in range(600):
        for call, name in calls.items():
            row = record(name)
            for field in row.dtype.names:
                kind = row[field].dtype.kind
                tame = (
                    chance.random() if kind == "f" else chance.integers(12 if name == "Care" and field == "kind" else 4)
                )
                row[field] = chance.choice(wild[kind]) if chance.random() < 0.15 else tame
            before = snapshot_of(crowd)
            is_taken = crowd.status(call, 0, row, *[None] * (call in ("feel", "care"))) == "ok"
            assert is_taken or snapshot_of(crowd) == before
            taken += is_taken
        crowd.call("tick", 1 / 60)
        crowd.call("restore", snapshot := snapshot_of(crowd), len(snapshot))  # which checks every field's range
    assert 1000 < taken < 2500


def test_a_full_crowd_refuses_one_more_until_a_slot_is_free(crowd):
    crowd.spawn("second")
    with pytest.raises(ValueError, match="full"):
        crowd.spawn("third")
    crowd.call("remove", 0)
    assert crowd.spawn("third") == 0 and read(crowd, 0)["id"] == 3


@seeded
@given(st.integers(0, 2**63 - 1), st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=200))
@example(0, "x" * 109)  # either side of the length at which the hash takes another block
@example(0, "x" * 110)
@example(2**63 - 1, "\U00020000" * 200)
def test_a_seed_and_a_name_make_the_same_character_as_in_python(library, seed, name):
    in_python, natively = lodur.Crowd(1, seed), NativeCrowd(library, 1, seed)
    joe = in_python.spawn(name)
    natively.spawn(name)
    assert joe._me["quirks"].tobytes() in snapshot_of(natively)


def test_an_added_species_and_a_rig_act_as_in_python(crowd):
    numb, rig = lodur.Species.named("human").derive("numb", heat_pain_celsius=70), Rig(1.2, 25)
    crowd.call("add_species", file := species_file(numb), len(file), row := np.zeros((), np.int32))
    slot, twins = crowd.spawn("kid", rig_file(rig), species=row), lodur.Crowd(1)
    twin, body = twins.spawn("kid", numb, height=1.2, weight=25), PdRagdoll(1)
    body.fit(0, rig)
    twin.feel(lodur.Heat("hand_l", celsius=65))
    crowd.call("feel", slot, record("Stimulus", kind="heat", region="hand_l", celsius=65, view=1), None)
    crowd.call("tick", 1.0)
    twins.tick(1.0)
    assert read(crowd, slot)["pain"] == pytest.approx(twin.pain) and twin.pain < read(crowd, 0)["pain"]
    drives = np.array(read(crowd, slot, "ragdoll_drives", "Drives").tolist())
    assert drives == pytest.approx(np.array(body.follow(twins.targets, twins.strengths))[:, 0])
    assert crowd.status("add_species", file, len(file), row) == "full"


def resealed(content):
    return content[:16] + struct.pack("<Q", checksum_of(content[HEAD_BYTES:])) + content[HEAD_BYTES:]


def test_a_damaged_species_file_is_refused(crowd):
    file = species_file(lodur.Species.named("being"))
    spoilt = {
        "damaged": [b"", file[:-1], file + b"\n", file[:99] + b"?" + file[100:], rig_file(Rig())],
        "other_layout": [file[:8] + bytes(8) + file[16:]],
    }
    spoilt["damaged"].append(resealed(file[:HEAD_BYTES] + struct.pack("<d", np.nan) + file[HEAD_BYTES + 8 :]))
    for status, files in spoilt.items():
        assert {crowd.status("add_species", each, len(each), record("Event")) for each in files} == {status}


def test_a_restored_crowd_goes_on_bit_for_bit_in_any_crowd_with_room(library, crowd):
    snapshot, other = snapshot_of(crowd), NativeCrowd(library, capacity=5, seed=9)
    for name in "abc":
        other.spawn(name)
    other.call("restore", snapshot + bytes(9), len(snapshot) + 9)
    for each in (crowd, other):
        each.spawn("late")
        each.call("tick", 0.7)
        follow(each)
    assert snapshot_of(crowd) == snapshot_of(other) != snapshot
    full = snapshot_of(crowd)
    assert NativeCrowd(library, 1).status("restore", full, len(full)) == "full"


def test_a_damaged_snapshot_is_refused_and_a_forged_one_is_refused_or_harmless(crowd):
    good, chance, refused = snapshot_of(crowd), np.random.default_rng(1), 0
    for length in (0, 23, 24, 5000, len(good) - 1):
        assert crowd.status("restore", good[:length], length) == "damaged"
    for at in chance.integers(16, len(good), 200):
        assert crowd.status("restore", good[:at] + bytes([good[at] ^ 4]) + good[at + 1 :], len(good)) == "damaged"
    assert snapshot_of(crowd) == good

    character = good.index(read(crowd, 0)["skin_celsius"].tobytes()) - CHARACTER.fields["skin_celsius"][1]
    whole = [character + at for base, at in CHARACTER.fields.values() if base.base.kind == "i"]
    for at in [*whole, *range(HEAD_BYTES, HEAD_BYTES + 72, 8), character - SPECIES.itemsize]:
        forged = resealed(good[:at] + struct.pack("<q", -7) + good[at + 8 :])
        refused += crowd.status("restore", forged, len(forged)) == "damaged"
    assert refused == len(whole) + 10 and snapshot_of(crowd) == good


def test_a_body_gets_no_policy_until_its_pose_is_reported_and_no_action_that_is_not_finite(library, crowd):
    bodiless = crowd.spawn("bodiless")
    crowd.call("tick", 1 / 30)
    crowd.call("observe", batches := np.zeros(3, RECORDS["Batch"].dtype))
    assert batches["rows"].tolist() == [1, 0, 0] and read(crowd, bodiless)["skill"] == -1
    action = ctypes.c_float.from_address(int(batches["actions"][0]))
    action.value = np.nan
    assert crowd.status("act") == "bad_number"
    action.value = 0
    crowd.call("act")
    assert np.isfinite(read(crowd, 0, "drives", "Drives")["target_rad"]).all()


def test_posing_the_regions_agrees_with_mujoco(library):
    import mujoco

    from lodur.mujoco.mannequin import pattern

    rig, pose, chance = Rig(1.5, 50), record("Pose"), np.random.default_rng(1)
    model = pattern(rig, False)
    data = mujoco.MjData(model)
    data.qpos = chance.uniform(-1, 1, model.nq)
    pose["positions"][PELVIS], pose["rotations"][PELVIS] = data.qpos[:3], data.qpos[3:7]
    pose["angles"] = [data.joint(muscle).qpos[0] for muscle in lodur.MUSCLES]
    mujoco.mj_kinematics(model, data)
    assert library.pose_regions(rig_file(rig), pose.ctypes.data) == 0
    assert pose["positions"] == pytest.approx(np.array([data.body(each).xpos for each in lodur.REGIONS]))
    assert pose["rotations"] == pytest.approx(np.array([data.body(each).xquat for each in lodur.REGIONS]))
    pose["rotations"] = 0
    assert library.pose_regions(None, pose.ctypes.data) == STATUS["bad_number"]
