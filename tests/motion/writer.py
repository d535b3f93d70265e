"""Writes a clip of the rig as the BVH file that some other program would."""

from typing import NamedTuple

import numpy as np

from lodur import REGIONS
from lodur.core.model.anatomy import JOINT_IN_PARENT
from lodur.motion.rotations import axis_rotations
from motion.mannequin import clip_of, seen


class Naming(NamedTuple):
    """Chains of joints. `name=region` follows a region, and any other joint rides on the one before it."""

    trunk: str
    arm: str
    leg: str
    sides: tuple[str, str] = ("Left", "Right")
    prefix: str = ""
    arms_on: str = ""  # the chest, unless given
    legs_on: str = ""  # the pelvis, unless given
    lead_in: float = 0.5  # how far along the way to the next region a joint that rides is


_MIXAMO = Naming(
    "Hips=pelvis,Spine=abdomen,Spine1,Spine2=chest,Neck=head,Head,HeadTop_End",
    "%Shoulder,%Arm=upper_arm,%ForeArm=forearm,%Hand=hand,%HandIndex1,%HandIndex2",
    "%UpLeg=thigh,%Leg=shin,%Foot=foot,%ToeBase",
    prefix="mixamorig:",
)
NAMINGS = {
    "motionbuilder": Naming(
        "Hips=pelvis,LowerBack,Spine=abdomen,Spine1=chest,Neck,Neck1=head,Head",
        "%Shoulder,%Arm=upper_arm,%ArmRoll,%ForeArm=forearm,%ForeArmRoll,%Hand=hand,%FingerBase",
        "%HipJoint,%UpLeg=thigh,%UpLegRoll,%Leg=shin,%Foot=foot,%ToeBase",
    ),
    "mixamo": _MIXAMO,
    "mixamo, run together": _MIXAMO._replace(prefix="mixamorig1"),
    "cmu": Naming(
        "root=pelvis,lowerback=abdomen,upperback,thorax=chest,lowerneck,upperneck=head,head",
        "%clavicle,%humerus=upper_arm,%radius=forearm,%wrist=hand,%hand,%fingers",
        "%hipjoint,%femur=thigh,%tibia=shin,%foot=foot,%toes",
        ("l", "r"),
    ),
    "daz": Naming(
        "hip=pelvis,abdomenLower=abdomen,abdomenUpper,chestLower=chest,chestUpper,neckLower,head=head",
        "%Collar,%ShldrBend=upper_arm,%ShldrTwist,%ForearmBend=forearm,%ForearmTwist,%Hand=hand,%Mid1",
        "%Buttock,%ThighBend=thigh,%ThighTwist,%Shin=shin,%Foot=foot",
        ("l", "r"),
    ),
    "makehuman": Naming(
        "root=pelvis,spine05,spine04=abdomen,spine02=chest,spine01,neck01=head,neck02,head",
        "clavicle.%,shoulder01.%,upperarm01.%=upper_arm,upperarm02.%,lowerarm01.%=forearm,lowerarm02.%,wrist.%=hand",
        "pelvis.%,upperleg01.%=thigh,upperleg02.%,lowerleg01.%=shin,lowerleg02.%,foot.%=foot,toe1-1.%",
        ("L", "R"),
    ),
    "old makehuman": Naming(
        "Root=pelvis,Spine1=abdomen,Spine3=chest,Neck,Head=head",
        "__Clavicle_%,Clavicle_%,UpArm_%=upper_arm,LoArm_%=forearm,Hand_%=hand",
        "__UpLeg_%,UpLeg_%=thigh,LoLeg_%=shin,Foot_%=foot,Toe_%",
        ("L", "R"),
    ),
    "unreal": Naming(
        "pelvis=pelvis,spine_01=abdomen,spine_02,spine_03=chest,neck_01,head=head",
        "clavicle_%,upperarm_%=upper_arm,upperarm_twist_01_%,lowerarm_%=forearm,hand_%=hand,ik_hand_%",
        "thigh_%=thigh,thigh_twist_01_%,calf_%=shin,foot_%=foot,ball_%",
        ("l", "r"),
    ),
    "rigify": Naming(
        "spine=pelvis,spine.001=abdomen,spine.002,spine.003=chest,spine.004,spine.005,spine.006=head",
        "shoulder.%,upper_arm.%=upper_arm,upper_arm.%.001,forearm.%=forearm,forearm.%.001,hand.%=hand",
        "thigh.%=thigh,thigh.%.001,shin.%=shin,shin.%.001,foot.%=foot,toe.%",
        ("L", "R"),
        "DEF-",
    ),
    "biped": Naming(
        "Pelvis=pelvis,Spine,Spine1=abdomen,Spine2=chest,Neck,Head=head",
        "% Clavicle,% UpperArm=upper_arm,% Forearm=forearm,% Hand=hand,% Finger0",
        "% Thigh=thigh,% Calf=shin,% Foot=foot,% Toe0",
        ("L", "R"),
        "Bip01 ",
        arms_on="Neck",
        legs_on="Spine",
    ),
    "xsens": Naming(
        "Hips=pelvis,Chest,Chest2=abdomen,Chest3,Chest4=chest,Neck,Head=head",
        "%Collar,%Shoulder=upper_arm,%Elbow=forearm,%Wrist=hand",
        "%Hip=thigh,%Knee=shin,%Ankle=foot,%Toe",
    ),
    "rokoko": Naming(
        "Hips=pelvis,Spine1,Spine2=abdomen,Spine3,Spine4=chest,Neck,Head=head",
        "%Shoulder,%Arm=upper_arm,%ForeArm=forearm,%Hand=hand,%Finger2Metacarpal",
        "%Thigh=thigh,%Shin=shin,%Foot=foot,%Toe,%ToeTip",
    ),
    "perception neuron": Naming(
        "Hips=pelvis,Spine,Spine1=abdomen,Spine2,Spine3=chest,Neck,Head=head",
        "%Shoulder,%Arm=upper_arm,%ForeArm=forearm,%Hand=hand,%InHandIndex,%HandIndex1",
        "%UpLeg=thigh,%Leg=shin,%Foot=foot",
        prefix="Robot_",
    ),
    "optitrack": Naming(
        "Hip=pelvis,Ab=abdomen,Chest=chest,Neck,Head=head",
        "%Shoulder,%UArm=upper_arm,%FArm=forearm,%Hand=hand",
        "%Thigh=thigh,%Shin=shin,%Foot=foot,%Toe",
        ("L", "R"),
        "Skeleton_001_",
    ),
    "mocopi": Naming(
        "root=pelvis,torso_1,torso_3=abdomen,torso_7=chest,neck_1,neck_2,head=head",
        "%_shoulder,%_up_arm=upper_arm,%_low_arm=forearm,%_hand=hand",
        "%_up_leg=thigh,%_low_leg=shin,%_foot=foot,%_toes",
        ("l", "r"),
    ),
    "smpl": Naming(
        "pelvis=pelvis,spine1=abdomen,spine2,spine3=chest,neck,head=head",
        "%_collar,%_shoulder=upper_arm,%_elbow=forearm,%_wrist=hand,%_hand",
        "%_hip=thigh,%_knee=shin,%_ankle=foot,%_foot",
        ("left", "right"),
    ),
    "poser": Naming(
        "hip=pelvis,abdomen=abdomen,chest=chest,neck,head=head",
        "%Collar,%Shldr=upper_arm,%ForeArm=forearm,%Hand=hand",
        "%Buttock,%Thigh=thigh,%Shin=shin,%Foot=foot,%Toe",
        ("l", "r"),
    ),
    "biovision": Naming(
        "Hips=pelvis,Chest=abdomen,Chest2=chest,Neck,Head=head",
        "%Collar,%Shoulder=upper_arm,%Elbow=forearm,%Wrist=hand",
        "%Hip=thigh,%Knee=shin,%Ankle=foot,%Toe",
    ),
}
AXES = {
    "y up": np.array([[0.0, 1, 0], [0, 0, 1], [1, 0, 0]]),
    "z up": axis_rotations((0, 0, 1), -np.pi / 2),
    "x up": axis_rotations((0, 1, 0), np.pi / 2),
    "y down": axis_rotations((1, 0, 0), np.pi / 2),
}
_RESTS = {"T": {"shoulder_out": 90}, "A": {"shoulder_out": 45, "hip_out": 20}, "arms down": {}, "odd": {}}


def _joints(naming):
    """Rows of name, parent row, region followed, and offset in the region that the parent follows."""
    rows = []

    def add(chain, parent, side="", word=""):
        entries = [entry.partition("=")[::2] for entry in chain.replace("%", word).split(",")]
        regions = [REGIONS.index(region + side) if region else None for _, region in entries]
        used = np.zeros(3)
        for index, ((name, _), region) in enumerate(zip(entries, regions, strict=True)):
            following = next((each for each in regions[index:] if each is not None), None)
            offset = tip(rows[parent][2]) if following is None else JOINT_IN_PARENT[following] - used
            if region is None and following is not None:
                offset = offset * naming.lead_in * (name not in (naming.arms_on, naming.legs_on))
            used = used + offset if region is None else np.zeros(3)
            rows.append((naming.prefix + name, parent, rows[parent][2] if region is None else region, offset))
            parent = len(rows) - 1
        rows.append(("", parent, rows[parent][2], tip(rows[parent][2])))

    def tip(region):
        return np.array({"foot": (0.13, 0, -0.04), "hand": (0, 0, -0.08), "head": (0, 0, 0.08)}[REGIONS[region][:4]])

    def row_of(name, region):
        return next(i for i, row in enumerate(rows) if (row[0] == naming.prefix + name if name else row[2] == region))

    add(naming.trunk, None)
    for side, word in zip(("_l", "_r"), naming.sides, strict=True):
        add(naming.arm, row_of(naming.arms_on, REGIONS.index("chest")), side, word)
        add(naming.leg, row_of(naming.legs_on, REGIONS.index("pelvis")), side, word)
    return rows


def _euler_degrees(rotations, order):
    i, j, k = ("XYZ".index(axis) for axis in order)
    sign = 1 if (j - i) % 3 == 1 else -1
    first = np.arctan2(-sign * rotations[:, j, k], rotations[:, k, k])
    rest = axis_rotations(np.eye(3)[i], -first) @ rotations
    second, third = np.arctan2(sign * rest[:, i, k], rest[:, k, k]), np.arctan2(sign * rest[:, j, i], rest[:, j, j])
    return np.degrees([first, second, third])


def bvh_text(
    clip, naming=_MIXAMO, order="ZXY", units_a_metre=100.0, axes="y up", rest="T", facing=0.0, positions=None, rate=60
):
    """`positions` puts position channels on every joint, which "replace" the offset or "add" to it."""
    if rate != 60:
        poses = [clip.pose_at(frame / rate) for frame in range(round(clip.seconds * rate) + 1)]
        clip = type(clip)(*zip(*poses, strict=True))
    rows, posed = _joints(naming), seen(clip)
    to_file = AXES[axes] @ axis_rotations((0, 0, 1), facing)
    own_axes = AXES[axes] @ seen(clip_of(1, **_RESTS[rest])).rotations[0]
    if rest == "odd":  # as when an exporter drops the joints' orientations: each limb's axes point anywhere
        turns = np.random.default_rng(1).uniform(-3, 3, (3, 16))[:, [0, 1, 2, 3, 4, 4, 4, 7, 7, 7, *range(10, 16)]]
        own_axes = (
            axis_rotations((1, 0, 0), turns[0])
            @ axis_rotations((0, 1, 0), turns[1])
            @ axis_rotations((0, 0, 1), turns[2])
        )
    world = to_file @ posed.rotations @ own_axes.swapaxes(1, 2)
    lines, columns = ["HIERARCHY"], []

    def write(index):
        name, parent, region, offset = rows[index]
        is_root = parent is None
        offset = np.zeros(3) if is_root else units_a_metre * own_axes[rows[parent][2]] @ offset
        lines.extend([f"{'ROOT' if is_root else 'JOINT'} {name}" if name else "End Site", "{"])
        lines.append("OFFSET {:.7g} {:.7g} {:.7g}".format(*offset))
        if name:
            turn = world[:, region] if is_root else world[:, rows[parent][2]].swapaxes(1, 2) @ world[:, region]
            channels = dict(zip((f"{axis}rotation" for axis in order), _euler_degrees(turn, order), strict=True))
            if is_root or positions:
                moved = np.tile(offset * (positions == "replace"), (len(turn), 1))
                moved = units_a_metre * (clip.root_position + np.array([2, -3, 0])) @ to_file.T if is_root else moved
                shifts = {f"{axis}position": moved[:, "XYZ".index(axis)] for axis in order}
                channels = channels | shifts if positions else shifts | channels
            lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            columns.extend(channels.values())
        for child in (child for child, row in enumerate(rows) if row[1] == index):
            write(child)
        lines.append("}")

    write(0)
    lines += ["MOTION", f"Frames: {len(clip.angles)}", f"Frame Time: {1 / rate:.8f}"]
    return "\n".join([*lines, *(" ".join(f"{value:.7g}" for value in row) for row in np.array(columns).T.tolist()), ""])
