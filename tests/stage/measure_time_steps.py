"""Prints what each time step does to the scenarios: the table in docs/reference/speed.md. It takes a few minutes.

Run it as `python tests/stage/measure_time_steps.py`, with the names of some scenarios for those alone.
"""

import sys
from statistics import mean

from lodur_harness.scenarios import start

STEPS_A_SECOND = (240, 180, 120)
PRONE = {"start": "prone", "metres": 4}
TRIALS = [  # a scenario, its settings, how many seeds, and the measures
    ("hot-plate", {}, 1, ["withdrawal_latency_s", "clear_after_half_second_m"]),
    ("poke", {}, 1, ["first_jump_m"]),
    *(("crawl", {"without": part, **PRONE}, 1, ["speed"]) for part in ("nothing", "leg_l", "arm_l", "legs")),
    ("crawl", {"without": "leg_l", "height": 1.0, **PRONE}, 1, ["speed"]),
    ("knock-down", {}, 20, ["head_hit_m_s"]),
    ("stairs", {}, 20, ["head_hit_m_s"]),
    ("shove", {}, 20, ["stayed_up"]),
    ("walk", {}, 5, ["stayed_up", "speed"]),
    ("get-up", {}, 20, ["up_promptly"]),
    ("hop", {}, 10, ["stayed_up"]),
]


def measures(name, settings, seed, steps_a_second):
    run = start(name, seed, settings)
    run.stage.model.opt.timestep = 1 / steps_a_second
    return run.play().measures()


def main(names):
    print("| Scenario | Seeds | Measure |", " | ".join(f"1/{each} s" for each in STEPS_A_SECOND), "|")
    for name, settings, seeds, wanted in TRIALS:
        if names and name not in names:
            continue
        runs = [[measures(name, settings, seed + 1, rate) for seed in range(seeds)] for rate in STEPS_A_SECOND]
        title = " ".join([name, *(f"{key}={value}" for key, value in settings.items() if key not in PRONE)])
        for measure in wanted:
            means = " | ".join(f"{mean(each[measure] for each in column):.3f}" for column in runs)
            print(f"| `{title}` | {seeds} | `{measure}` | {means} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
