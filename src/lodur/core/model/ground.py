"""Where a character samples the ground's height: along two lanes, one for each foot, in its heading's frame."""

import numpy as np

# In metres for the reference body, from the pelvis. They scale with height.
LANE_OFFSET_M = 0.11
FIRST_SAMPLE_M = -0.42
SAMPLE_SPACING_M = 0.07
SAMPLES_PER_LANE = 19
DEEPEST_M = 2.0  # under the pelvis; a deeper drop reads as this

GROUND_POINTS = np.array(
    [
        (FIRST_SAMPLE_M + sample * SAMPLE_SPACING_M, side * LANE_OFFSET_M)
        for side in (1, -1)
        for sample in range(SAMPLES_PER_LANE)
    ]
)
GROUND_POINT_COUNT = len(GROUND_POINTS)
# A runner also samples one line far ahead, so that it can slow down before steps.
FAR_SPACING_M = 0.3
FAR_POINTS = np.array([(1.14 + sample * FAR_SPACING_M, 0.0) for sample in range(12)])
PROFILE_PER_LANE = (SAMPLES_PER_LANE + 1) // 2  # a policy sees every other sample
# It also sees the ground at these distances ahead of each ankle, which show where an edge lies under the foot.
FOOT_SAMPLES_M = np.array([-0.14, -0.07, 0.02, 0.11, 0.19, 0.26, 0.33, 0.42])
FIRST_FOOT_SAMPLE = 2 * PROFILE_PER_LANE
FIRST_RISING_SAMPLE = FIRST_FOOT_SAMPLE + 2 * len(FOOT_SAMPLES_M)
# One that is getting up samples a ring round its pelvis, and the ground under these points of its regions.
RING_COUNT = 8
_PROPS = {"hand": ("hand", (0.0, 0.0, -0.06)), "knee": ("shin", (0.0, 0.0, 0.0))}
_PROPS |= {"heel": ("foot", (-0.06, 0, -0.05)), "arch": ("foot", (0.06, 0, -0.05)), "toe": ("foot", (0.18, 0, -0.05))}
PROPS = {f"{name}_{side}": (f"{region}_{side}", at) for name, (region, at) in _PROPS.items() for side in "lr"}
RISING_POINT_COUNT = 1 + RING_COUNT + len(PROPS)
PROFILE_COUNT = FIRST_RISING_SAMPLE + 2 + len(PROPS)
