"""What perception writes, and the numbers that tune it."""

import numpy as np

from lodur.core.model.anatomy import REGION_COUNT
from lodur.core.model.ground import FAR_POINTS, GROUND_POINT_COUNT, RISING_POINT_COUNT
from lodur.core.model.parameters import Parameter, per_region
from lodur.core.model.stimuli import MOST_QUANTITIES

STIMULI_PER_CHARACTER = 32
NO_HEAT = -1000.0  # in a temperature field: nothing touches the skin

STIMULUS = np.dtype(
    (
        np.record,
        [
            ("serial", "i8"),
            ("kind", "i8"),
            ("region", "i8"),
            ("cause", "i8"),
            ("source", "i8"),
            ("steps_left", "i8"),
            ("noticed", "i8"),
            ("importance", "f8"),
            ("values", "f8", (MOST_QUANTITIES,)),  # its quantities in order; for a named one: startle, threat, pain
            ("toward_world", "f8", (3,)),  # where it comes from; zero if unknown
        ],
    )
)

# What reached one region from the host since the last step.
REPORT = np.dtype(
    (
        np.record,
        [
            ("support_ns", "f8"),  # expected contact
            ("push_ns", "f8"),  # any other contact
            ("push_speed", "f8"),  # of the thing that pushed
            ("push_source", "i8"),
            ("push_toward_world", "f8", (3,)),
            ("contact_celsius", "f8"),
            ("radiant_kw_m2", "f8"),
            ("heat_source", "i8"),
            ("heat_toward_world", "f8", (3,)),
        ],
    )
)

_REGIONS = (REGION_COUNT,)
STATE = [
    ("has_body", "i8"),  # a host has reported its pose
    ("upright", "i8"),  # on its feet
    ("effort", "f8"),  # 0..1, the mean share of their limit that the muscles exert
    ("velocity_world", "f8", (3,)),  # of the trunk's centre, lightly smoothed
    ("airborne_s", "f8"),  # since the host last reported any support
    ("trunk_world", "f8", (3,)),  # its centre in the last pose
    ("pose_age_s", "f8"),  # from that pose to the last step; negative if the pose is the later
    ("has_teleported", "i8"),  # that pose was far from where it was foreseen
    # The ground, if the host reports it
    ("has_ground", "i8"),
    ("ground_heights", "f8", (GROUND_POINT_COUNT,)),  # in the world, at `GROUND_POINTS`
    ("far_heights", "f8", (len(FAR_POINTS),)),  # likewise, while it runs
    ("has_rising_points", "i8"),
    ("rising_points_world", "f8", (RISING_POINT_COUNT, 3)),  # on the ground, while it gets up
    ("ground_velocity_world", "f8", (4,)),  # of what it stands on, and that thing's turn about z in rad/s
    # The strongest sudden thing in this step
    ("surprise", "f8"),  # 0..1
    ("surprise_region", "i8"),
    ("surprise_cause", "i8"),
    ("surprise_source", "i8"),
    # The worst recent thing
    ("threat", "f8"),  # 0..1, fading
    ("threat_region", "i8"),
    ("threat_toward_world", "f8", (3,)),
    # The soonest thing about to hit
    ("looming", "i8"),
    ("looming_quiet_s", "f8"),  # until the next one counts as new
    ("looming_region", "i8"),
    ("looming_source", "i8"),
    ("looming_toward_world", "f8", (3,)),
    # What the surroundings offer in this step
    ("has_food", "i8"),
    ("has_seat", "i8"),
    # Bit masks of regions, so that quiet skin costs nothing
    ("reported_mask", "i8"),
    ("sensing_mask", "i8"),
    ("supporting_mask", "i8"),
    ("heated_mask", "i8"),
    ("stimulus_count", "i8"),
    ("stimuli_dropped", "i8"),
    ("mover_s", "f8"),  # until the soonest reported mover hits; 0 if none does
    ("mover_m", "f8"),  # how far off that is
    ("mover_region", "i8"),
    ("mover_source", "i8"),
    ("mover_toward_world", "f8", (3,)),
    ("skin_celsius", "f8", _REGIONS),
    ("chill", "f8", _REGIONS),  # 0..1, how far cold has reached the nerves under the skin
    ("nociception", "f8", _REGIONS),  # 0..1, how much it hurts right now
    ("urge", "f8", _REGIONS),  # 0..1, the part of that which pulling away could stop
    ("blow_ns", "f8", _REGIONS),  # in this step, beyond what the region bears unhurt
    ("sting_ns", "f8", _REGIONS),  # recent blows, fading
    ("touch_quiet_s", "f8", _REGIONS),  # until the next touch counts as new
    ("blow_source", "i8", _REGIONS),  # of the last blow
    ("warmth_source", "i8", _REGIONS),  # of what last warmed the skin
    ("urge_cause", "i8", _REGIONS),
    ("urge_source", "i8", _REGIONS),
    ("urge_toward_world", "f8", (REGION_COUNT, 3)),
    ("position_world", "f8", (REGION_COUNT, 3)),
    ("rotation_world", "f8", (REGION_COUNT, 4)),
    ("reports", REPORT, _REGIONS),
    ("stimuli", STIMULUS, (STIMULI_PER_CHARACTER,)),
]

PARAMETERS = [
    Parameter("skin_rest_celsius", 33.0, 20, 40, "Skin temperature with nothing warming it"),
    Parameter("skin_limit_celsius", 100.0, 60, 200, "Skin gets no hotter than this"),
    Parameter("skin_contact_lag_s", 0.22, 0.01, 30, "Time constant of skin following what it touches"),
    Parameter("skin_cooling_lag_s", 1.5, 0.01, 120, "Time constant of skin returning to rest in air"),
    Parameter("radiant_warming", 3.5, 0, 50, "°C a second that each kW/m² of radiant heat adds"),
    Parameter("warmth_felt_celsius", 3.0, 0.1, 50, "Rise over the resting skin that is noticed as heat"),
    Parameter("heat_pain_celsius", 43.0, 36, 90, "Skin temperature at which heat starts to hurt"),
    Parameter("heat_half_pain_celsius", 12.0, 1, 200, "Further rise at which nociception is a half"),
    Parameter("cold_felt_celsius", 15.0, 0.1, 50, "Fall under the resting skin that is noticed as cold"),
    Parameter("cold_pain_celsius", 12.0, -50, 19, "Skin temperature at which cold starts to hurt"),
    Parameter("cold_half_pain_celsius", 20.0, 1, 200, "Further fall at which nociception is a half"),
    Parameter("numb_celsius", 2.0, -50, 19, "Skin temperature that in time numbs a region fully"),
    Parameter("numbing_lag_s", 20.0, 0.1, 3600, "Time constant of a region going numb, and of feeling coming back"),
    Parameter("numb_masking", 0.9, 0, 1, "Share of nociception that full numbness hides"),
    Parameter("numb_to_touch", 0.6, 0, 1, "Numbness above which a touch is not felt"),
    Parameter("touch_felt_n", 0.5, 0.01, 500, "Least force that is felt as a touch"),
    Parameter("touch_gap_s", 0.25, 0.02, 10, "Quiet time after which a touch or a near miss is a new one"),
    Parameter("poke_speed", 0.1, 0, 10, "A thing slower than this, in m/s, is bumped into, not poked by"),
    Parameter("jostle_speed", 10.0, 0, 100, "What full effort adds to that speed, for a body on the ground"),
    Parameter("poke_surprise", 0.7, 0, 1, "How surprising an unexpected touch is"),
    Parameter("support_slope", 0.5, 0, 1, "Upward share of a contact above which it can be support"),
    per_region(
        "bearable_n", 2000, 10, 50_000, "Force that a region bears as support with no hurt",
        head=700, pelvis=2400, hand=1200, foot=8000,
    ),
    Parameter("struck_share", 0.1, 0, 1, "Share of that force which it bears when struck"),
    per_region(
        "blow_half_pain_ns", 25, 0.1, 1000, "Blow, in N s beyond the bearable, that gives nociception 0.5",
        head=12, forearm=12, hand=6, foot=15,
    ),
    Parameter("sting_fade_s", 0.3, 0.02, 30, "Time constant of a blow's sting"),
    Parameter("threat_fade_s", 2.5, 0.1, 120, "Time constant of a threat being forgotten"),
    Parameter("surprise_threat", 0.5, 0, 1, "Threat that each unit of surprise brings"),
    Parameter("looming_threat", 0.6, 0, 1, "Threat of something about to hit"),
    Parameter("looming_s", 0.7, 0.05, 5, "Something this close in time is about to hit"),
    Parameter("looming_speed", 1.5, 0.1, 100, "Least closing speed, in m/s, that alarms"),
    Parameter("looming_miss_m", 0.35, 0, 5, "A path that passes this near the head or chest alarms"),
    Parameter("looming_bulk", 0.3, 0, 10, "Radius times speed, in m²/s, below which it guards only its face"),
    Parameter("looming_face_m", 0.17, 0, 5, "A path that passes this near the head is bound for the face"),
    Parameter("sight_rad", 1.9, 0, 3.15, "How far from straight ahead a moving thing is seen"),
    Parameter("upright_share", 0.6, 0, 1, "Share of standing hip height above which it is on its feet"),
    Parameter("velocity_lag_s", 0.03, 0.001, 2, "Time constant of its sense of its own velocity"),
    Parameter("teleport_m", 0.3, 0.01, 1000, "One pose this far from where it was foreseen is a move by the host"),
]  # fmt: skip
