"""A step of the being's Gymnasium environment, with its observation."""

from importlib.util import find_spec
from time import thread_time

from lodur_harness.bench.figure import Figure

STEPS = 1000
PLAYS = 3


def cost() -> list[Figure]:
    """Empty without the `gym` extra. A millisecond for a simulated second is 1,000× real time."""
    if not find_spec("gymnasium"):
        return []
    import gymnasium

    env = gymnasium.make("lodur_harness.gym:Being-v0")
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(STEPS)]
    times = []
    for _ in range(PLAYS):
        start = thread_time()
        env.reset(seed=0)
        for action in actions:
            if env.step(action)[2]:
                env.reset()
        times.append(thread_time() - start)
    step_s = min(times) / STEPS
    meaning = "A simulated second of the being in Gymnasium, acting at random"
    return [
        Figure("being_step_us", meaning, step_s * 1e6, "µs", at_most=1000),
        Figure("being_speed", "The same, as a multiple of real time", 1 / step_s, "×"),
    ]
