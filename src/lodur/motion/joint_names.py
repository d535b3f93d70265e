"""Parses a joint's name for the bone that it may be, and for its side."""

import re
from typing import NamedTuple

# From a limb's end inward, and the likeliest word first. "Shoulder" is a collar bone in some skeletons, and "leg" a
# thigh in others.
LIMBS = (
    {
        "hand": ("hand", "wrist"),
        "forearm": ("forearm", "lowerarm", "loarm", "lowarm", "farm", "armlower", "elbow", "radius", "ulna"),
        "upper_arm": ("upperarm", "uparm", "uarm", "armupper", "humerus", "bicep", "shldr", "arm", "shoulder"),
    },
    {
        "foot": ("foot", "ankle"),
        "shin": ("shin", "calf", "lowerleg", "loleg", "lowleg", "leglower", "knee", "tibia", "shank", "leg"),
        "thigh": ("thigh", "upperleg", "upleg", "legupper", "femur", "leg", "hip"),
    },
)
PELVIS = ("pelvis", "hips", "hip")
_BONES = {*PELVIS, "spine", "neck", "head", *(word for limb in LIMBS for words in limb.values() for word in words)}
_SIDES = {"l": "l", "left": "l", "r": "r", "right": "r"}
_DECORATIONS = {"bend", "bone", "joint", "jnt", "stretch", "bind", "skin", "def"}
_CONTROLS = {"ik", "fk", "mch", "org", "ctrl", "vis"}  # an animator's handles, which repeat the real bones' names
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_NAME = 200


class Name(NamedTuple):
    bone: str  # one of the known words, or empty
    side: str
    is_control: bool


def parse_name(name: str) -> Name:
    """The bone and side of a name. The longest known ending counts, so "UpLeg" is no "Leg"."""
    name = re.split("[:|]", name[-_LONGEST_NAME:])[-1]
    words = [word.lower() for word in _WORD.findall(name)]
    is_control = name.startswith("__") or not _CONTROLS.isdisjoint(words)
    side = next((_SIDES[word] for word in reversed(words) if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES and word not in _DECORATIONS]
    for start in range(len(words)):
        ending = "".join(words[start:])
        if ending in _BONES:
            return Name(ending, side, is_control)
        for mark, meant in _SIDES.items():  # run together, as in "lfemur"
            if not side and ending.startswith(mark) and ending.removeprefix(mark) in _BONES:
                return Name(ending.removeprefix(mark), meant, is_control)
    return Name("", side, is_control)
