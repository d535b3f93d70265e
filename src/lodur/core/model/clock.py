"""The core's fixed rate."""

STEPS_PER_SECOND = 60
STEP_S = 1 / STEPS_PER_SECOND
LONGEST_FRAME_S = 1.0
LONGEST_RUN_S = 40 * 86_400.0
TEMPO_RANGE = (0.01, 100.0)


def whole_steps(seconds: float, step_s: float) -> tuple[int, float]:
    """Split a span into whole steps and the seconds left over."""
    # The allowance keeps three frames of 1/180 s from falling a rounding error short of a step.
    steps = int(seconds / step_s + 1e-6)
    left_s = seconds - steps * step_s
    return steps, left_s if left_s > 1e-6 * step_s else 0.0
