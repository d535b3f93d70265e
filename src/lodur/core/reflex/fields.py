"""What the reflexes write, and the numbers that tune them."""

from lodur.core.model.anatomy import MUSCLE_COUNT, PART_COUNT
from lodur.core.model.parameters import Parameter, per_muscle, pose

_PARTS = (PART_COUNT,)
STATE = [
    ("withdrawing_mask", "i8"),  # parts that are triggered, moving or letting go
    ("withdrawal_wait_s", "f8", _PARTS),  # until a triggered withdrawal moves the part
    ("withdrawal_left_s", "f8", _PARTS),  # until it starts to let go
    ("withdrawal_weight", "f8", _PARTS),  # 0..1
    ("withdrawal_region", "i8", _PARTS),
    ("withdrawal_cause", "i8", _PARTS),
    ("withdrawal_source", "i8", _PARTS),
    ("withdrawal_toward_world", "f8", (PART_COUNT, 3)),
    ("startle_age_s", "f8"),  # since the trigger; 0 when there is none
    ("startle_size", "f8"),  # 0..1
    ("startle_carry", "f8"),  # what was left of the one before
    ("startle_region", "i8"),
    ("startle_cause", "i8"),
    ("startle_source", "i8"),
    ("habituation", "f8"),  # 0 fresh .. 1 used to it
    ("brace_wait_s", "f8"),
    ("brace_left_s", "f8"),
    ("brace_weight", "f8"),
    ("brace_yaw_rad", "f8"),  # toward the thing
    # The overlay: limbs take these angles, and the spine adds them
    ("withdrawal_rad", "f8", (MUSCLE_COUNT,)),
]

PARAMETERS = [
    Parameter("withdrawal_threshold", 0.1, 0.01, 1, "Urge, after its gain, that triggers a withdrawal"),
    Parameter("withdrawal_delay_s", 0.03, 0, 1, "The part of its latency that is not nerve travel"),
    Parameter("nerve_speed", 22.0, 0.5, 120, "In m/s, along the reflex path"),
    Parameter("withdrawal_m", 0.3, 0.02, 0.6, "How far a hand or a foot is pulled"),
    Parameter("withdrawal_inward", 0.8, 0, 3, "Pull toward the body, beside the pull away from the hurt"),
    Parameter("withdrawal_flare", 0.3, 0, 2, "How far the elbow or knee swings outward"),
    Parameter("withdrawal_spine_rad", 0.13, 0, 0.6, "How far each joint of the trunk bends away"),
    Parameter("withdrawal_neck_rad", 0.5, 0, 1, "How far the head bends away"),
    Parameter("withdrawal_rise_s", 0.08, 0.02, 1, "Time to take over the part"),
    Parameter("withdrawal_hold_s", 0.7, 0.1, 10, "Time for which it keeps the part away"),
    Parameter("reflex_release_s", 0.6, 0.05, 5, "Time for a reflex to hand the part back"),
    Parameter("reflex_strength", 0.8, 0, 1, "Muscle strength under a reflex"),
    Parameter("support_withdrawal", 0.02, 0, 1, "Share of a withdrawal left to a limb that it needs for support"),
    pose(
        "recoil_rad", "Added as an arm is snatched back, given for the left arm",
        waist_bend=-3, chest_bend=2, chest_twist=11, chest_lean=-3, neck_bend=6, neck_twist=-8,
        shoulder_flex_r=-16, shoulder_out_r=14, elbow_r=30,
    ),
    Parameter("startle_threshold", 0.08, 0, 1, "Least size of startle that shows"),
    Parameter("startle_habituation", 0.2, 0, 1, "Share of the response that each startle wears off"),
    Parameter("habituation_fade_s", 60.0, 1, 3600, "Time constant of getting jumpy again"),
    per_muscle(
        "startle_delay_s", 0.075, 0, 1, "Latency of each muscle: the head moves first",
        neck_twist=0.05, neck_bend=0.05, neck_lean=0.05, hip_flex=0.1, knee=0.1, ankle_flex=0.1,
    ),
    Parameter("startle_rise_s", 0.09, 0.02, 1, "Time to the height of a startle"),
    Parameter("startle_fade_s", 0.9, 0.1, 10, "Time from its height to its end"),
    pose(
        "startle_rad", "Added at the height of a full startle",
        waist_bend=2, chest_bend=9, neck_bend=14, shoulder_flex=8, shoulder_out=24, shoulder_twist=15,
        elbow=100, wrist_flex=-20, hip_flex=13, knee=19, ankle_flex=8,
    ),
    Parameter("brace_delay_s", 0.08, 0, 1, "Latency of bracing"),
    Parameter("brace_rise_s", 0.14, 0.02, 1, "Time for bracing to take over the arms"),
    Parameter("brace_hold_s", 0.45, 0.05, 10, "Time for which the guard stays up after the danger"),
    Parameter("brace_turn_rad", 0.6, 0, 0.8, "Most that the chest turns to put the guard in the way"),
    pose(
        "brace_rad", "The guard: the arms take these angles, and the rest adds them",
        waist_bend=-4, chest_bend=5, neck_bend=24, shoulder_flex=82, shoulder_out=-4, shoulder_twist=24,
        elbow=112, wrist_twist=60, hip_flex=4, knee=9, ankle_flex=4,
    ),
]  # fmt: skip
