"""The records and the calls of the skeleton mapper."""

from lodur.native.api.calls import Argument, Call
from lodur.native.api.records import Field, Record

_TRANSFORM = (
    Field("translation", "f8", "In the file's unit", (3,)),
    Field("rotation", "f8", "w, x, y, z", (4,)),
    Field("scale", "f8", "", (3,)),
)
_BONE = (
    Field("rest", "Transform", "As the skin was bound"),
    Field("parent", "i4", "An earlier bone, or -1"),
    Field("region", "Region", "The region that starts at it, or none"),
    Field("is_driven", "flag", "Whether the mapper turns it. Fingers, for one, keep their rest pose"),
    Field("unused", "i4", "Fills a gap"),
)
_INFO = (
    Field("height", "f8", "In metres"),
    Field("metres_per_unit", "f8", "The scale at which to place the model, at the world's origin"),
    Field("bone_count", "i4"),
    Field("unused", "i4", "Fills a gap"),
)
AVATAR_RECORDS = (
    Record("Transform", "A bone in its parent's space, in glTF's axes: (x, y, z) is Lodur's (y, z, x).", _TRANSFORM),
    Record("Bone", "One node of an avatar's skeleton.", _BONE),
    Record("AvatarInfo", "What an .avatar file holds.", _INFO),
)

_AVATAR, _SEEN = Argument("avatar", "bytes", "out"), Argument("avatar", "bytes", "in")
_POSED = (_AVATAR, Argument("rig", "Rig", "in"), Argument("pose", "Pose", "in"))
_INDEX, _TRANSFORMS = Argument("index", "i4"), Argument("transforms", "Transform", "out")
AVATAR_CALLS = (
    Call(
        "open_avatar",
        "Check the contents of an exported .avatar file, aligned to 8 bytes. The calls below then use them, and work "
        "in their last part, so each thread needs a copy.",
        (_AVATAR, Argument("bytes", "size"), Argument("info", "AvatarInfo", "out")),
    ),
    Call("avatar_bone", "One of its bones. Parents come first.", (_SEEN, _INDEX, Argument("bone", "Bone", "out"))),
    Call("bone_name", "The name of that bone's node. Null if there is no such bone.", (_SEEN, _INDEX), "text"),
    Call(
        "map_pose",
        "Write a transform for each bone, from the pose's pelvis and angles. The avatar is scaled to the rig, which "
        "may be null, and lacks the limbs in `without`: bit 1 << limb for each.",
        (*_POSED, Argument("without", "i4"), _TRANSFORMS),
    ),
    Call(
        "map_limb",
        "The same, for a copy of the model that shows only a loose limb. It reads the position and the rotation of "
        "the limb's top region, and the angles of the other two.",
        (*_POSED, Argument("limb", "Limb"), _TRANSFORMS),
    ),
    Call(
        "unmap_pose",
        "Undo lodur_map_pose: write the pelvis and the angles for a transform of each bone, such as from the game's "
        "own animation.",
        (_AVATAR, Argument("transforms", "Transform", "in"), Argument("pose", "Pose", "out")),
    ),
)
