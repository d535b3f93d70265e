"""The records and the calls by which an engine uses the rules that the Python hosts follow."""

from typing import Literal

from lodur.native.api.calls import Argument, Call
from lodur.native.api.records import Field, Record


def _number(name: str, doc: str = "", *shape: int | str) -> Field:
    return Field(name, "f8", doc, shape)


def _pointer(record: str, way: Literal["in", "out"] = "in") -> Argument:
    return Argument(record.lower(), record, way)


_THING = (
    Field("source", "i4", "Any number of yours from 1 up, or 0 for none. It comes back on events"),
    Field("is_solid", "flag", "One that is not solid heats what is inside it"),
    Field("is_heated", "flag"),
    Field("is_tracked", "flag", "Written by lodur_watch. Clear it when the thing is teleported"),
    _number("celsius", "If it is heated"),
    _number("centre", "Of the box that holds it, in the world", 3),
    _number("half_sizes", "Of that box", 3),
    _number("last_centre", "Written by lodur_watch", 3),
    _number("velocity", "Written by lodur_watch", 3),
    _number("speed", "Written by lodur_watch: the greater of the last two frames'"),
)
_TOUCH = (
    Field("region", "Region"),
    Field("other_slot", "i4", "Of the character whose puppet it touched, or -1"),
    _number("normal", "In the world, into the region", 3),
    _number("impulse", "On the region, in N s in the world", 3),
    _number("velocity", "Of the other thing, at the contact", 3),
)
_PROBES = (
    _number("points", "Written by lodur_place_probes: a few for each region, in the world", "probe_count", 3),
    _number(
        "nearest", "To fill in: the thing's nearest point to each, which from inside it is that point", "probe_count", 3
    ),
    _number("radii", "Written by lodur_place_probes: of each region's capsule", "region_count"),
)
HOSTING_RECORDS = (
    Record("Thing", "A shape of the game's, which characters can see coming or feel the heat of.", _THING),
    Record("Touch", "A contact of a region with a thing or a puppet, as the engine has it.", _TOUCH),
    Record("Probes", "The points of a body from which radiant heat is measured.", _PROBES),
)

_CROWD, _SLOT, _DT = Argument("crowd", "Crowd", "out"), Argument("slot", "i4"), Argument("dt", "f8")
HOSTING_CALLS = (
    Call(
        "take_frame",
        "Take the core's whole steps out of the time that waits to be ticked. Their length, up to a second, is dt.",
        (Argument("waiting_s", "f8", "out"), Argument("dt", "f8", "out")),
    ),
    Call(
        "watch",
        "Work out a thing's velocity from how far it has moved in a frame, and report it if it is solid and fast.",
        (_CROWD, _pointer("Thing", "out"), _DT),
    ),
    Call(
        "report_touch",
        "Report the contact and the heat that a touch comes to. One with the character's own puppet is not felt.",
        (_CROWD, _SLOT, _pointer("Touch"), _pointer("Thing")),
    ),
    Call(
        "heat_reach",
        "How near a pelvis must be to a heated thing for any region to feel it. Farther bodies need no probes.",
        (_pointer("Thing"), Argument("metres", "f8", "out")),
    ),
    Call(
        "place_probes",
        "Fill in the probes' points and radii for a pose. A null rig is the reference one.",
        (_pointer("Rig"), _pointer("Pose"), _pointer("Probes", "out")),
    ),
    Call(
        "report_radiation",
        "Report the heat that reaches each region from a thing without a contact.",
        (_CROWD, _SLOT, _pointer("Thing"), _pointer("Probes")),
    ),
    Call(
        "find_efforts",
        "For motors that report no torque: fill in a pose's efforts from its angles, its speeds and the drives.",
        (_pointer("Rig"), _pointer("Drives"), _pointer("Pose", "out")),
    ),
    Call(
        "find_force_limits",
        "For motors with one limit: for each muscle, that of the way it now pulls. A limp one gets the largest float.",
        (_pointer("Drives"), _pointer("Pose"), Argument("limits_nm", "f8", "out")),
    ),
    Call(
        "update_sleep",
        "Count a puppet's time limp, which you keep from 0, and say whether the engine may put it to sleep.",
        (_pointer("Drives"), _DT, Argument("limp_s", "f8", "out"), Argument("may_sleep", "i4", "out")),
    ),
    Call(
        "check_pose",
        "LODUR_BAD_NUMBER if the pelvis or a joint has blown up. Then put the puppet at rest in its last good pose.",
        (_pointer("Pose"),),
    ),
    Call(
        "lowest_point",
        "The height of the lowest point of a posed body, without these limbs: bit 1 << limb for each.",
        (_pointer("Rig"), _pointer("Pose"), Argument("without", "i4"), Argument("height", "f8", "out")),
    ),
    Call(
        "cut_segment",
        "The top segment of a loose limb, whose capsule is cut short to clear the trunk.",
        (_pointer("Rig"), Argument("limb", "Limb"), _pointer("Segment", "out")),
    ),
)
