"""A species' way of walking: its cadence and stride, a stoop, a sway, a limp, and how well it keeps its balance."""

from math import sin, tau

from lodur.core.maths.vectors import Vector, smooth
from lodur.core.model.anatomy import ANKLE_FLEX, ANKLE_ROLL, LEG_L, LEG_R, LIMB_MUSCLE, MUSCLE_COUNT
from lodur.core.model.parameters import Parameter, fixed_pose
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import Array, kernel

CADENCE_RANGE = (0.7, 1.3)
PARAMETERS = [
    Parameter("cadence", 1.0, *CADENCE_RANGE, "Rate of its steps in a walk, over the usual. Its speed follows"),
    Parameter("stride", 1.0, 0.3, 1.2, "Length of its steps in a walk, over the usual. Its speed follows"),
    Parameter("stoop", 0.0, 0, 1, "How far its back and knees are bent"),
    Parameter("sway", 0.0, 0, 1, "How far it reels as it stands, and weaves as it walks"),
    Parameter("balance", 1.0, 0, 1, "Skill in balancing. With less, its ankles are slack and its feet and arms spread"),
    Parameter("habitual_limp", 0.0, -1, 1, "A limp with no wound: up to 1 on the left leg, and to -1 on the right"),
]
SLACKEST_ANKLE = 0.6
SWAY_HZ = (0.31, 0.19, 0.43)  # no two line up, so the sway does not repeat
WEAVE = (0.25, 0.45, 1.1)  # the most that a sway adds to the pace
STOOP_RAD = fixed_pose(
    waist_bend=12, chest_bend=22, neck_bend=-8, shoulder_flex=22, elbow=22, hip_flex=17, knee=20, ankle_flex=3
)
UNSTEADY_RAD = fixed_pose(shoulder_out=16, elbow=12, hip_out=2.5, ankle_roll=2.5)
_REEL_AHEAD_RAD = fixed_pose(waist_bend=7, chest_bend=6, neck_bend=16)
_REEL_ASIDE_RAD = fixed_pose(waist_lean=7, chest_lean=7, neck_lean=14, shoulder_out_l=10, shoulder_out_r=-10)


@kernel
def has_style(params: SpeciesRow) -> bool:
    """Whether its steps differ from those of the plain walk."""
    return bool(params.cadence != 1.0 or params.sway > 0.0)


@kernel
def weave(me: CharacterRow, params: SpeciesRow, pace: Vector) -> Vector:
    share = params.sway * min(abs(pace[0]) + abs(pace[1]), 1.0)
    return (
        pace[0] + share * WEAVE[0] * _wave(me, 0),
        pace[1] + share * WEAVE[1] * _wave(me, 1),
        pace[2] + share * WEAVE[2] * _wave(me, 2),
    )


@kernel
def overlay_style(me: CharacterRow, params: SpeciesRow) -> None:
    if params.stoop == 0.0 and params.sway == 0.0 and params.balance == 1.0:
        return
    weight = smooth(me.footing) * (1.0 - smooth(me.animating))
    stoop, unsteadiness = params.stoop * (1.0 - max(me.crouch, me.stoop)) * (1.0 - me.sag), 1.0 - params.balance
    ahead, aside = params.sway * _wave(me, 0), params.sway * _wave(me, 1)
    for muscle in range(MUSCLE_COUNT):
        reel_rad = ahead * _REEL_AHEAD_RAD[muscle] + aside * _REEL_ASIDE_RAD[muscle]
        me.blend_rad[muscle] += weight * (stoop * STOOP_RAD[muscle] + unsteadiness * UNSTEADY_RAD[muscle] + reel_rad)
    slacken_ankles(me.blend_strength, weight * unsteadiness)


@kernel
def slacken_ankles(strengths: Array, unsteadiness: float) -> None:
    for leg in (LEG_L, LEG_R):
        for muscle in (LIMB_MUSCLE[leg] + ANKLE_FLEX, LIMB_MUSCLE[leg] + ANKLE_ROLL):
            strengths[muscle] *= 1.0 - unsteadiness * (1.0 - SLACKEST_ANKLE)


@kernel
def _wave(me: CharacterRow, which: int) -> float:
    angle = tau * (SWAY_HZ[which] * me.age_s + me.quirks[which])
    return sin(angle + 0.8 * sin(0.37 * angle))
