"""The record and the calls for characters that play the game's own animation."""

from lodur.native.api.calls import Argument, Call
from lodur.native.api.records import Field, Record

_HIT = (
    Field("slot", "i4", "Of the character, or -1 if the ray meets none"),
    Field("region", "Region"),
    Field("distance", "f8", "From the origin, in metres"),
    Field("normal", "f8", "In the world, out of the region", (3,)),
)
KINEMATIC_RECORDS = (Record("Hit", "Where a ray enters a kinematic character.", _HIT),)

_CROWD, _SLOT = Argument("crowd", "Crowd", "out"), Argument("slot", "i4")
KINEMATIC_CALLS = (
    Call(
        "limit_simulated",
        "Let at most so many characters be simulated at once. One that is spawned past that starts out kinematic.",
        (_CROWD, Argument("most", "i4")),
    ),
    Call(
        "set_pose",
        "Give it the game's pelvis and angles for this frame. From the first call it is kinematic.",
        (_CROWD, _SLOT, Argument("pose", "Pose", "in")),
    ),
    Call("simulate", "Have it simulated from now. Another character may have to give up its body.", (_CROWD, _SLOT)),
    Call("resume", "Have it give up its body, and fade back to the game's poses.", (_CROWD, _SLOT)),
    Call(
        "body_mode",
        "What moves it. Your engine should have a body for it only while this is SIMULATED.",
        (_CROWD, _SLOT, Argument("mode", "BodyMode", "out")),
    ),
    Call(
        "pose_of",
        "Its pose and speeds: to draw, or to start its body from. A simulated one's are those last reported.",
        (_CROWD, _SLOT, Argument("pose", "Pose", "out")),
    ),
    Call(
        "cast_ray",
        "The first kinematic character that a ray enters, other than the ignored slot, which may be -1.",
        (
            *(_CROWD, Argument("origin", "f8", "in"), Argument("direction", "f8", "in")),
            *(Argument("ignored", "i4"), Argument("hit", "Hit", "out")),
        ),
    ),
)
