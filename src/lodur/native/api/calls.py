"""The calls of the C API."""

from typing import Literal, NamedTuple


class Argument(NamedTuple):
    """A type is i4, i8, f8, size, text (UTF-8, ended by a zero), bytes, Crowd, Crowd*, an enumeration or a record."""

    name: str
    type: str
    way: Literal["value", "in", "out"] = "value"  # the last two are pointers, and "in" is to const


class Call(NamedTuple):
    name: str  # after `lodur_`
    doc: str
    arguments: tuple[Argument, ...]
    result: str = "Status"  # a record comes as a pointer to const


def _call(name: str, doc: str, *arguments: Argument, result: str = "Status") -> Call:
    return Call(name, doc, arguments, result)


def _given(record: str) -> Argument:
    return Argument(record.lower(), record, "in")


def _filled(record: str) -> Argument:
    return Argument(record.lower(), record, "out")


def _numbers(*names: str) -> list[Argument]:
    return [Argument(name, "f8") for name in names]


_CROWD, _SEEN = Argument("crowd", "Crowd", "out"), Argument("crowd", "Crowd", "in")
_ONE = (_CROWD, Argument("slot", "i4"))
_BYTES, _ONGOING = Argument("bytes", "size"), Argument("ongoing", "i8", "out")

_CALLS = (
    _call("version", "The LODUR_VERSION that the library was built with.", result="i4"),
    _call(
        "name",
        'The word for a value, such as "hand_r", or for a status a sentence. Null if there is none.',
        *(Argument("words", "Words"), Argument("value", "i4")),
        result="text",
    ),
    _call("reference_rig", "The mannequin of 1.741 m and 73 kg.", result="Rig"),
    _call(
        "pose_regions",
        "Work out the position and the rotation of every other region from the pelvis's and the angles.",
        *(_given("Rig"), _filled("Pose")),
    ),
    _call("crowd_bytes", "How much memory a crowd needs.", _given("Config"), Argument("bytes", "size", "out")),
    _call(
        "create",
        "Make a crowd in memory of yours, aligned to 8 bytes, which must stay where it is. Free that to end it.",
        *(_given("Config"), Argument("memory", "bytes", "out"), _BYTES, Argument("crowd", "Crowd*", "out")),
    ),
    _call("error", "What was wrong with the crowd's last refused call, in a sentence.", _SEEN, result="text"),
    _call(
        "add_species",
        "Take in the contents of an exported .species file, and give its number.",
        *(_CROWD, Argument("file", "bytes", "in"), _BYTES, Argument("species", "i4", "out")),
    ),
    _call(
        "define",
        "Say how much a named stimulus startles, threatens and hurts, each 0..1. It is a shipped one or your own.",
        *(_CROWD, Argument("name", "Cause"), *_numbers("startle", "threat", "pain")),
    ),
    _call(
        "spawn",
        "Add a character in the lowest free slot. Its name seeds its quirks. A null rig is the reference one.",
        *(_CROWD, Argument("name", "text"), _given("Traits"), _given("Rig"), Argument("slot", "i4", "out")),
    ),
    _call("remove", "Free a slot. Its waiting events can still be drained.", *_ONE),
    _call("tune", "Change a character's species and resolve.", *_ONE, Argument("species", "i4"), *_numbers("resolve")),
    _call("want", "Set its objective. The same one again changes only the pull.", *_ONE, _given("Objective")),
    _call(
        "animate",
        "Give it an angle for each muscle in place of standing at ease, or with null take that back.",
        *(*_ONE, Argument("angles", "f8", "in")),
    ),
    _call(
        "animate_regions",
        "Lay angles over any objective, for the regions whose bits 1 << region are set. Null angles take those back.",
        *(*_ONE, Argument("angles", "f8", "in"), Argument("regions", "i4")),
    ),
    _call("look_at", "Keep its head turned to a point, or with null stop.", *_ONE, Argument("point", "f8", "in")),
    _call(
        "aim",
        "Keep a hand's fingers, which lie along its -z, pointed at a point. Null lowers it.",
        *(*_ONE, Argument("hand", "Region"), Argument("point", "f8", "in")),
    ),
    _call("release", "Have a hand let go. Its grip target falls to 0.", *_ONE, Argument("hand", "Region")),
    _call("feel", "Make it feel something. `ongoing` may be null.", *_ONE, _given("Stimulus"), _ONGOING),
    _call(
        "care", "Feed, wound or treat it. `ongoing` may be null; only BLEED has one.", *_ONE, _given("Care"), _ONGOING
    ),
    _call("cancel", "End a stimulus or a bleed, unless it is over.", *_ONE, Argument("ongoing", "i8")),
    _call("report_pose", "Say where its body is. This stands until the next report.", *_ONE, _given("Pose")),
    _call("report_contact", "Say what touched it, for the next tick.", *_ONE, _given("Contact")),
    _call("report_heat", "Say what heats it, for the next tick.", *_ONE, _given("Heat")),
    _call(
        "report_mover", "Say what moves fast. Each character picks out what it sees coming.", _CROWD, _given("Mover")
    ),
    _call("report_grip", "Say what a hand holds.", *_ONE, _given("Grip")),
    _call("report_handhold", "Offer a hand a place to take hold, for the next tick.", *_ONE, _given("Handhold")),
    _call("tick", "Advance by one frame, of up to a second.", _CROWD, *_numbers("dt")),
    _call("run", "Advance by a long span, of up to 40 days.", _CROWD, *_numbers("seconds")),
    _call("time", "Simulated seconds since the crowd was made.", _CROWD, Argument("seconds", "f8", "out")),
    _call("targets", "The core's targets and strengths.", *_ONE, _filled("Targets")),
    _call("state", "Its state.", *_ONE, _filled("State")),
    _call(
        "events",
        "Drain up to `room` events, oldest first. The rest go on waiting.",
        *(_CROWD, Argument("events", "Event", "out"), Argument("room", "i4"), Argument("count", "i4", "out")),
    ),
    _call(
        "observe",
        "After a tick, fill in LODUR_SKILL_COUNT batches. Run each that has rows through its policy, then act.",
        *(_CROWD, Argument("batches", "Batch", "out")),
    ),
    _call("act", "Turn the batches' actions into drives.", _CROWD),
    _call("drives", "The tracker's drives, as of the last lodur_act.", *_ONE, _filled("Drives")),
    _call("ragdoll_drives", "Drives that need no policy, and take no step to balance.", *_ONE, _filled("Drives")),
    _call("snapshot_bytes", "How big a snapshot would be now.", _CROWD, Argument("bytes", "size", "out")),
    _call(
        "snapshot",
        "Write the state of the crowd and the tracker, for rewinding with this library.",
        *(_CROWD, Argument("snapshot", "bytes", "out"), _BYTES),
    ),
    _call(
        "restore",
        "Rewind, in any crowd with room enough. All is checked before anything changes.",
        *(_CROWD, Argument("snapshot", "bytes", "in"), _BYTES),
    ),
)
CALLS = {each.name: each for each in _CALLS}
