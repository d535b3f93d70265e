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
PROFILE_PER_LANE = (SAMPLES_PER_LANE + 1) // 2  # a policy sees every other sample
PROFILE_COUNT = 2 * PROFILE_PER_LANE
