"""Prints what each integrator and time step do to the scenarios: the table in docs/reference/speed.md.

Run it as `python tests/stage/measure_time_steps.py`, with the names of some scenarios for those alone.
It takes a quarter of an hour.
"""

import sys
from statistics import mean

import mujoco

from lodur_harness.scenarios import start

EULER, IMPLICIT_FAST = mujoco.mjtIntegrator.mjINT_EULER, mujoco.mjtIntegrator.mjINT_IMPLICITFAST
COLUMNS = [(IMPLICIT_FAST, 180), (IMPLICIT_FAST, 120), (EULER, 120)]  # with the steps in a second
PRONE = {"start": "prone", "metres": 4}
TRIALS = [  # a scenario, its settings, how many seeds, and the measures
    ("hot-plate", {}, 1, ["withdrawal_latency_s", "clear_after_half_second_m"]),
    ("poke", {}, 1, ["first_jump_m"]),
    *(("crawl", {"without": part, **PRONE}, 1, ["speed"]) for part in ("nothing", "leg_l", "arm_l", "legs")),
    ("crawl", {"without": "leg_l", "height": 1.0, **PRONE}, 1, ["speed"]),
    ("knock-down", {}, 100, ["head_hit_m_s"]),
    ("stairs", {}, 100, ["head_hit_m_s"]),
    ("shove", {}, 100, ["stayed_up"]),
    ("walk", {}, 20, ["stayed_up", "speed", "slide_m_s"]),
    ("stick", {"drill": "ahead", "speed": 4}, 20, ["speed", "slide_m_s"]),
    ("course", {"ground": "stairs"}, 100, ["crossed", "slide_m_s"]),
    ("ledge", {}, 100, ["caught"]),
    ("carry", {"kilograms": 15}, 100, ["delivered"]),
    ("get-up", {}, 100, ["up_promptly"]),
    ("hop", {}, 20, ["stayed_up"]),
]


def measures(name, settings, seed, integrator, steps_a_second):
    run = start(name, seed, settings)
    run.stage.model.opt.integrator, run.stage.model.opt.timestep = integrator, 1 / steps_a_second
    return run.play().measures()


def main(names):
    print("| Scenario | Seeds | Measure |", " | ".join(f"{kind.name} 1/{rate} s" for kind, rate in COLUMNS), "|")
    for name, settings, seeds, wanted in TRIALS:
        if names and name not in names:
            continue
        runs = [[measures(name, settings, seed + 1, *column) for seed in range(seeds)] for column in COLUMNS]
        title = " ".join([name, *(f"{key}={value}" for key, value in settings.items() if key not in PRONE)])
        for measure in wanted:
            means = " | ".join(f"{mean(each[measure] for each in column if measure in each):.3f}" for column in runs)
            print(f"| `{title}` | {seeds} | `{measure}` | {means} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
