"""The terms in which hands hold things: the steps of an errand, and what a host says of a handhold."""

from lodur.core.model.anatomy import MUSCLE_COUNT, REGION_COUNT
from lodur.core.model.parameters import Parameter, pose

BOTH_ARMS = 3  # as a mask
# An errand is an objective that a hand carries out: a `Reach`, a `Take` or a `Drag`.
NO_ERRAND, APPROACHING, LINING_UP, REACHING, RISING, HAULING, DONE = range(7)
TOUCH_M = 0.105  # a thing this near the middle of the palm is within the fingers, on the reference body
BODY_TOUCH_M = 0.16  # another character is also held by its clothes
TWO_HANDED_SHARE = 0.09  # of its own weight, from which it lifts a thing with both hands
UNCHANGED_STAND_M = 0.15  # a thing that has moved less is taken from the same spot

# The fields are declared here, apart from their kernels, so that an edit to those compiles little else again.
GAME_STATE = [
    ("objective_source", "i8"),  # the thing or the character that it names
    ("releasing_mask", "i8"),  # of the arms that the game has told to let go
    ("aiming_mask", "i8"),  # of arms
    ("layered_mask", "i8"),  # of the regions whose muscles follow `layer_rad`
    ("has_look", "i8"),
]
GAME_DETAIL = [
    ("look_world", "f8", (3,)),
    ("aim_world", "f8", (2, 3)),
    ("layer_rad", "f8", (MUSCLE_COUNT,)),
]
PERCEPTION_STATE = [
    ("holding_mask", "i8"),  # of arms, as the host reports it
    ("noticed_holding_mask", "i8"),
    ("expecting_mask", "i8"),  # of arms that hold something, or have only just let it go
    ("handhold_mask", "i8"),  # of the arms that the host has offered a handhold in this frame
    ("aid_pressure", "f8"),  # 0..1, of another's hand on `aided_region`
    ("aided_region", "i8"),
    ("held_source", "i8", (2,)),
    ("held_kg", "f8", (2,)),  # 0 if it is fixed or jointed
    ("grip_force_world", "f8", (2, 3)),  # on each hand
    ("noticed_source", "i8", (2,)),
    ("expected_s", "f8", (2,)),  # for which a loose thing that it held may still touch it unfelt
    ("handhold_world", "f8", (2, 3)),
    ("handhold_normal_world", "f8", (2, 3)),
    ("handhold_source", "i8", (2,)),
    ("handhold_kg", "f8"),
    ("is_handhold_flat", "i8"),  # it can be leant on, and not gripped
    # Where to stand for an errand, if the host says
    ("stand_serial", "i8"),  # the request that it answers
    ("stand_world", "f8", (3,)),
    ("stand_target_world", "f8", (3,)),  # while it hauls, where the held limb joins the trunk
    ("from_lying_world", "f8", (3,)),  # x and y of the way out from the nearest body on the ground, and its distance
    ("stand_region", "i8"),  # of a character that is to be dragged
]
REFLEX_STATE = [("grasp_wait_s", "f8"), ("grasp_left_s", "f8"), ("grasping_mask", "i8")]
DRIVE_STATE = [("grip_fatigue", "f8", (2,)), ("grip_limit_n", "f8", (2,))]
BEHAVIOUR_STATE = [
    ("errand", "i8"),
    ("has_hands_in_use", "i8"),  # something below is not at rest
    ("stoop", "f8"),  # 0 upright .. 1 with its hands at the floor
    ("lean_m", "f8"),
    ("lifting", "f8"),  # 0..1, the weight of the gait that stoops and hauls
    ("load_share", "f8"),  # the weight that it carries, over its own
    ("arm_use", "f8", (2,)),  # 0..1, how far each arm carries, aims, grasps or follows a layer
    ("is_turning", "i8"),  # on the spot, to face what it aims or looks at
]
BEHAVIOUR_DETAIL = [
    ("intent_source", "i8"),
    ("errand_serial", "i8"),  # of the intent
    ("errand_s", "f8"),  # in its present step
    ("errand_mask", "i8"),  # of the arms that it takes
    ("errand_tries", "f8"),
    ("unseen_s", "f8"),  # since the host last showed the thing
    ("stand_request_serial", "i8"),
    ("has_reach_goal", "i8"),
    ("reach_world", "f8", (3,)),
    ("haul_world", "f8", (3,)),
    ("is_past_haul_goal", "i8"),
    ("haul_steer_rad", "f8"),
    ("stalled_haul_s", "f8"),
    ("backing_left_s", "f8"),  # away from a shelf, so that it has room to turn with a load in both hands
    ("setting_down_s", "f8"),  # at the end of a haul. One that let go at once would fall backward
    ("step_velocity_world", "f8", (2,)),  # with the next, what lining up or hauling asks of the feet
    ("step_facing_rad", "f8"),
    ("stoop_trim", "f8"),
    ("carry_weight", "f8", (2,)),
    ("carry_half_width_m", "f8"),  # between the hands that share a load
    ("grasp_weight", "f8", (2,)),
    ("grasp_world", "f8", (2, 3)),
    ("hanging_s", "f8"),
    ("toppling_s", "f8"),  # for which it has been over an edge, where a step would only throw it farther
    ("look_weight", "f8"),
    ("look_rad", "f8", (2,)),
    ("aim_weight", "f8", (2,)),
    ("aim_twist_rad", "f8"),
    ("aim_limb", "f8", (2, 3)),  # the direction in limb space, on the step before
    ("aim_rate_limb", "f8", (2, 3)),
    ("aim_trim_limb", "f8", (2, 3)),
    ("aim_error_limb", "f8", (2, 3)),  # lagged, so that its rate is known
    ("layer_weight", "f8", (REGION_COUNT,)),
]

REFLEX_PARAMETERS = [
    Parameter("grasp_delay_s", 0.08, 0, 60, "Latency of putting a hand out to a wall, a ledge or a rail"),
]
DRIVE_PARAMETERS = [
    Parameter("grip_n", 668.0, 0, 5000, "Force that pulls a fresh hand off a bar, at 73 kg"),
    Parameter("grip_endurance_s", 30.0, 1, 3600, "Time in which a grip at its limit would be spent"),
    Parameter("grip_recovery_s", 90.0, 1, 3600, "Time constant of a grip getting its strength back"),
    Parameter("grip_pain_cost", 0.8, 0, 10, "How much faster full pain spends it"),
]
BEHAVIOUR_PARAMETERS = [
    Parameter("hang_score", 1.8, 0, 2, "Score of hanging on"),
    Parameter("catch_strength", 0.9, 0, 1, "Strength of an arm that takes up a fall"),
    Parameter("catch_arm_m", 0.3, 0.2, 0.63, "Length, from the shoulder to the palm, toward which that arm pulls"),
    Parameter("haul_speed", 0.62, 0.1, 0.7, "In m/s, dragging another"),
    Parameter("aim_lead_s", 0.07, 0, 0.5, "How far ahead it aims, to make up for the arm's lag"),
    Parameter("aim_trim_s", 0.2, 0.05, 60, "Time constant of correcting its aim"),
    Parameter("aim_damping_s", 0.05, 0, 0.5, "Feedback on the rate of its error, with 2 kg or more in the hand"),
    Parameter("aim_pain_rad", 0.11, 0, 1, "How far its aim wanders in the worst pain"),
    Parameter("aim_fatigue_rad", 0.06, 0, 1, "How far it wanders when it is spent or gasping"),
    Parameter("aim_fear_rad", 0.06, 0, 1, "How far it shakes in the worst fear"),
    pose(
        "carry_rad", "An arm that carries a light thing, level and ahead",
        shoulder_flex=8, shoulder_out=12, elbow=80,
    ),
    pose("lug_rad", "An arm that carries a heavy thing at its side", shoulder_out=20, elbow=10),
    pose("hang_rad", "Hanging by its hands", neck_bend=-25, hip_flex=14, hip_out=5, knee=28, ankle_flex=-25),
]  # fmt: skip
