"""What behaviour writes, and the numbers that tune it."""

from lodur.core.model.anatomy import MUSCLE_COUNT
from lodur.core.model.behaviours import BEHAVIOUR_COUNT
from lodur.core.model.motions import CRAWL_STRENGTH
from lodur.core.model.parameters import Parameter, per_muscle, pose

_MUSCLES = (MUSCLE_COUNT,)
STATE = [
    ("age_s", "f8"),
    ("chosen", "i8"),  # the behaviour that is gaining weight
    ("challenged_s", "f8"),  # for how long another has outscored it
    ("heaviest", "i8"),
    # The objective as behaviour knows it, a reaction time after it was set
    ("intent", "i8"),
    ("intent_serial", "i8"),
    ("intent_region", "i8"),
    ("intent_world", "f8", (3,)),
    ("intent_crawling", "i8"),
    ("intent_pull", "f8"),
    ("intent_speed", "f8"),
    ("intent_velocity_world", "f8", (2,)),
    ("has_intent_facing", "i8"),
    ("intent_facing_rad", "f8"),
    ("intent_crouch", "f8"),
    ("crouch", "f8"),  # 0..1, how far it has got into that
    ("intent_wait_s", "f8"),
    ("intent_age_s", "f8"),
    ("overcome_s", "f8"),  # for how long suffering has outweighed it
    ("arrived", "i8"),
    ("gave_up", "i8"),
    ("attention", "f8"),  # 0..1, the threat as behaviour knows it, a reaction time late
    ("attention_wait_s", "f8"),
    ("gaze_yaw_rad", "f8"),
    ("gaze_pitch_rad", "f8"),
    ("arm_weight", "f8", (2,)),  # how far each arm has left its rest for its goal
    ("hand_goal_world", "f8", (2, 3)),  # on its way to where the hand is wanted
    ("hand_trim_world", "f8", (2, 3)),  # makes up for sag
    ("pressure", "f8"),  # 0..1, how firmly a hand presses on the worst region
    ("footing", "f8"),  # 0..1, how far it is on its feet and means to stay there
    ("clutching", "f8"),  # 0..1, how far it clutches that region as it walks
    ("animating", "f8"),  # 0..1, how far the game's animation has replaced standing at ease
    ("was_upright", "i8"),
    ("fall_s", "f8"),  # since a fall began; 0 if it is not falling
    ("landed_s", "f8"),  # since more than its feet first met the ground in that fall
    ("flailing", "f8"),  # 0..1, like the next two: the weights of a fall's phases
    ("tumbling", "f8"),
    ("settling", "f8"),
    ("descent_s", "f8"),  # since it began to go down on purpose; 0 if it is not
    ("on_back", "i8"),  # or on its side: it must roll before it can crawl
    ("roll_side", "f8"),  # 1 over its left side, -1 over its right
    ("roll_phase", "f8"),  # in cycles
    ("crawl_phase", "f8"),
    ("crawled_s", "f8"),
    ("heading_x", "f8"),
    ("heading_y", "f8"),
    ("steer", "f8"),  # -1 hard right .. 1 hard left
    ("detour_rad", "f8"),  # off the line to the goal
    ("veers", "f8"),  # of late; negative if to the right
    # Where a crawler was when it last checked its progress
    ("checkpoint_x", "f8"),
    ("checkpoint_y", "f8"),
    ("checkpoint_rad", "f8"),
    ("checkpoint_cycles", "f8"),
    ("score", "f8", (BEHAVIOUR_COUNT,)),
    ("weight", "f8", (BEHAVIOUR_COUNT,)),
    ("draft_rad", "f8", _MUSCLES),  # the pose that one behaviour asks for
    ("draft_strength", "f8", _MUSCLES),
    ("blend_rad", "f8", _MUSCLES),  # the weighted sum of those poses
    ("blend_strength", "f8", _MUSCLES),
    # What the body is given, as described in `Targets`
    ("target_rad", "f8", _MUSCLES),
    ("strength", "f8", _MUSCLES),
    ("support", "i8"),
    ("target_velocity_heading", "f8", (3,)),
    ("has_target_velocity", "i8"),
    ("target_height_m", "f8"),
    ("gait_weights", "f8", (4,)),
    ("target_tilt", "f8", (2,)),
    ("foot_goal_world", "f8", (2, 3)),
    ("foot_goal_weight", "f8", (2,)),
    ("grip", "f8", (2,)),
]

_LEGS_FIRM = dict.fromkeys(("hip_flex", "hip_out", "hip_twist", "knee", "ankle_flex", "ankle_roll"), 1.0)
_TRUNK_FIRM = dict.fromkeys(("waist_bend", "waist_lean", "chest_bend", "chest_lean", "chest_twist"), 0.8)

PARAMETERS = [
    Parameter("reaction_s", 0.2, 0.02, 5, "Latency of deliberate behaviour"),
    Parameter("blend_s", 0.35, 0.05, 5, "Time for one behaviour to take over from another"),
    Parameter("hysteresis", 0.04, 0, 0.5, "Lead in score that a challenger needs"),
    Parameter("target_speed", 9.0, 0.5, 60, "Fastest that a target moves, in rad/s"),
    Parameter("strength_speed", 8.0, 0.5, 60, "Fastest that a strength changes, per second"),
    Parameter("rest_score", 0.1, 0, 1, "Score of standing or lying"),
    Parameter("look_score", 0.22, 0, 2, "Score that a full threat adds to looking at it"),
    Parameter("look_threshold", 0.12, 0, 1, "Least threat that draws the eye"),
    Parameter("objective_score", 0.45, 0, 2, "Score of any objective"),
    Parameter("will_score", 1.15, 0, 2, "Score that full will adds to it"),
    Parameter("writhe_score", 0.95, 0, 2, "Score of writhing in the worst pain"),
    Parameter("writhe_from_pain", 0.55, 0, 1, "Pain at which writhing starts to score"),
    Parameter("writhe_full_pain", 0.72, 0, 1, "Pain at which it scores in full"),
    Parameter("pain_wave_s", 5.0, 0.5, 60, "Period of the waves in which pain makes it writhe"),
    Parameter("pain_wave_share", 0.45, 0, 1, "How far writhing's score falls between waves"),
    Parameter("clutch_score", 0.75, 0, 2, "Score of clutching the worst pain"),
    Parameter("clutch_from_pain", 0.14, 0, 1, "Pain at which clutching starts to score"),
    Parameter("clutch_blood_share", 0.5, 0, 1, "Pain that the sight of heavy bleeding counts as"),
    Parameter("curl_score", 0.85, 0, 2, "Score of curling up in deep shock"),
    Parameter("curl_from_shock", 0.35, 0, 1, "Shock at which curling up starts to score"),
    Parameter("curl_full_shock", 0.7, 0, 1, "Shock at which it scores in full"),
    Parameter("give_up_s", 0.6, 0, 60, "Time for which suffering outweighs an objective before it has given up"),
    pose(
        "stand_rad", "Standing at ease",
        shoulder_out=7, shoulder_twist=10, elbow=14, wrist_twist=15, wrist_flex=8, hip_flex=2, hip_out=3,
        hip_twist=-5, knee=4, ankle_flex=2.2, ankle_roll=3,
    ),
    per_muscle("stand_strength", 0.35, 0, 1, "Strength when standing", **_LEGS_FIRM, **_TRUNK_FIRM),
    pose("lie_rad", "Lying at ease", shoulder_out=16, elbow=12, hip_flex=3, hip_out=5, knee=6, ankle_flex=-40),
    Parameter("lie_strength", 0.04, 0, 1, "Strength when lying at ease"),
    Parameter("gaze_lag_s", 0.12, 0.02, 3, "Time constant of turning the head"),
    Parameter("gaze_chest_share", 0.3, 0, 1, "Share of a look that the chest turns"),
    Parameter("gaze_pitch_share", 0.6, 0, 1, "Share of looking up or down that the head does"),
    Parameter("reach_lag_s", 0.22, 0.02, 5, "Time constant of a hand closing on its goal"),
    Parameter("reach_speed", 0.9, 0.05, 5, "Fastest that a reaching hand moves, in m/s"),
    Parameter("reach_arc", 0.8, 0, 3, "Height of the approach for each metre still to go"),
    Parameter("reach_arc_m", 0.14, 0, 0.5, "Most height of the approach"),
    Parameter("reach_flare", 0.35, 0, 2, "How far the elbow swings outward"),
    Parameter("reach_palm_rad", 1.2, -1.4, 1.4, "Turn of the wrist that puts the palm down"),
    Parameter("reach_strength", 0.6, 0, 1, "Strength of an arm at work"),
    Parameter("reach_trim_m", 0.04, 0, 0.2, "Most sag that the arm makes up for"),
    Parameter("reach_trim_s", 0.5, 0.05, 10, "Time constant of making up for it"),
    Parameter("reach_arrival_m", 0.05, 0.005, 0.5, "A hand this near its goal has arrived"),
    Parameter("tremor_hz", 3.5, 0.5, 12, "Rate of the tremor that shows strain"),
    pose(
        "tremor_rad", "Size of the tremor at full strain",
        chest_twist=1.2, neck_twist=2.5, neck_bend=1.5, shoulder_flex=2, shoulder_twist=5, elbow=7,
        wrist_flex=9,
    ),
    pose(
        "strain_rad", "Added at full strain, to all but an arm at work",
        waist_bend=3, chest_bend=9, neck_bend=14, shoulder_out=10, shoulder_flex=-8, elbow=70, wrist_flex=35,
        hip_flex=12, knee=16, ankle_flex=6,
    ),
    pose(
        "writhe_rad", "The middle of writhing",
        waist_bend=18, chest_bend=12, neck_bend=10, shoulder_flex=35, shoulder_out=8, shoulder_twist=55,
        elbow=105, wrist_flex=25, hip_flex=55, hip_out=6, knee=80, ankle_flex=-10,
    ),
    pose(
        "writhe_swing_rad", "How far each joint swings about that",
        waist_bend=16, waist_lean=10, chest_bend=10, chest_lean=8, chest_twist=24, neck_twist=30, neck_bend=28,
        shoulder_flex=18, elbow=18, hip_flex_l=32, hip_flex_r=-32, knee_l=38, knee_r=-38, ankle_flex=15,
    ),
    Parameter("writhe_hz", 0.45, 0.05, 3, "Rate of writhing"),
    Parameter("writhe_strength", 0.35, 0, 1, "Strength when writhing"),
    pose(
        "clutch_rad", "Added to standing, to hunch over a wound",
        waist_bend=7, chest_bend=14, neck_bend=20, wrist_flex=15, hip_flex=16, knee=16, ankle_flex=3.5,
    ),
    pose(
        "clutch_down_rad", "Lying hunched over a wound",
        waist_bend=22, chest_bend=16, neck_bend=25, hip_flex=45, hip_out=5, knee=75, ankle_flex=-15,
    ),
    Parameter("clutch_strength", 0.3, 0, 1, "Strength when clutching"),
    Parameter("clutch_flare", 0.9, 0, 2, "How far the elbows swing outward"),
    Parameter("clutch_near_m", 0.12, 0.01, 0.5, "A hand this near a wound presses on it in full"),
    pose(
        "curl_rad", "Curled up",
        waist_bend=32, chest_bend=22, neck_bend=35, shoulder_flex=55, shoulder_twist=35, elbow=130, wrist_flex=30,
        hip_flex=100, hip_out=3, knee=120, ankle_flex=-15,
    ),
    pose(
        "tip_rad", "Tipping from its belly onto its right side",
        waist_bend=25, chest_bend=15, waist_lean=-15, chest_twist=40, neck_twist=30, shoulder_flex_l=60,
        shoulder_out_l=20, elbow_l=40, shoulder_flex_r=170, elbow_r=20, hip_flex_l=85, hip_flex_r=45, hip_out_r=-20,
        knee=90, ankle_flex=-35,
    ),
    Parameter("curl_strength", 0.15, 0, 1, "Strength when curled up"),
    pose(
        "stoop_rad", "Getting down, first: bent over until it tips forward",
        waist_bend=17, chest_bend=28, neck_bend=-35, shoulder_flex=112, shoulder_out=30, elbow=40, wrist_twist=70,
        wrist_flex=-50, hip_flex=67, hip_out=12, knee=53, ankle_flex=22,
    ),
    pose(
        "landing_rad", "Getting down, next: on its hands and knees",
        chest_bend=-12, neck_bend=-40, shoulder_flex=128, shoulder_out=5, elbow=15, wrist_twist=70,
        wrist_flex=-50, hip_flex=100, hip_out=26, knee=97, ankle_flex=20,
    ),
    Parameter("stoop_s", 0.7, 0.1, 5, "Time to stoop"),
    Parameter("landing_s", 1.0, 0.1, 5, "Time from that to its hands and knees"),
    Parameter("stretch_s", 0.8, 0.1, 5, "Time from those to whatever it means to do on the ground"),
    Parameter("descent_strength", 0.6, 0, 1, "Strength when getting down"),
    Parameter("prone_share", 0.6, 0, 1, "How squarely its chest must face down for a roll to be over"),
    Parameter("rolled_share", 0.3, -1, 2, "With less of its chest and hips facing down than this, it must roll"),
    Parameter("roll_tries", 2.0, 1, 10, "Tries at rolling one way before it tries the other"),
    Parameter("crawl_strength", CRAWL_STRENGTH, 0, 1, "Strength when crawling and rolling"),
    Parameter("crawl_pace", 1.0, 0.1, 2, "Rate of its strokes, as a share of the rate that they were found at"),
    Parameter("crawl_spread_s", 1.1, 0.05, 5, "Time for which it keeps its arms wide as it starts"),
    Parameter("crawl_slowest", 0.2, 0, 1, "Share of that rate left when it is spent"),
    Parameter("crawl_spent_vigour", 0.2, 0, 1, "Vigour at which it is spent"),
    Parameter("crawl_arrival_m", 0.3, 0.05, 5, "With its chest or hips this near the goal, it has arrived"),
    Parameter("heading_lag_s", 0.5, 0.05, 5, "Time constant of its sense of heading"),
    Parameter("full_steer_rad", 0.9, 0.05, 3, "Error in heading at which it turns on the spot"),
    Parameter("stuck_cycles", 2.0, 1, 20, "Strokes between checks on its progress"),
    Parameter("stuck_m", 0.16, 0, 2, "With less ground gained than this, it is blocked"),
    Parameter("stuck_rad", 0.12, 0, 2, "With less of a turn made than this, it is blocked"),
    Parameter("detour_rad", 0.95, 0, 1.6, "How far it veers each time that it is blocked"),
    Parameter("detour_fade_rad", 1.1, 0.05, 20, "How much of that it takes back for each metre gained"),
]  # fmt: skip
