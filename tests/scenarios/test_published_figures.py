"""Each figure in the manual, measured again. A change that moves one must change its page too."""

from functools import cache
from importlib.util import find_spec

import numpy as np
import pytest
from manual import PAGES

from lodur_harness.scenarios import start

FRAME = 0.017
# The page and its words; the scenario with its settings, and its seeds; then each measure's mean, and how near.
FIGURES = [
    ("README", "100 ms after touching it", "hot-plate", 1, {"withdrawal_latency_s": (0.1, 0.01)}),
    ("README", "96 % of 100 N·s shoves", "shove newton_seconds=100", 100, {"stayed_up": (0.96, 0.03)}),
    ("README", "gets up in 3.2 s", "get-up", 100, {"up_after_s": (3.2, 0.25)}),
    ("README", "0.36 m/s on one leg", "crawl without=leg_l start=prone metres=4", 1, {"speed": (0.36, 0.02)}),
    ("measurements", "20 to 32 cm clear", "hot-plate side=right", 1, {"clear_after_half_second_m": (0.2, 0.02)}),
    ("measurements", "20 to 32 cm clear", "hot-plate side=left", 1, {"clear_after_half_second_m": (0.32, 0.02)}),
    ("measurements", "133 ms, 250 ms", "hot-plate celsius=100", 1, {"withdrawal_latency_s": (0.133, FRAME)}),
    ("measurements", "250 ms, 583 ms", "hot-plate celsius=60", 1, {"withdrawal_latency_s": (0.25, 2 * FRAME)}),
    ("measurements", "583 ms and never", "hot-plate celsius=47", 1, {"withdrawal_latency_s": (0.583, 3 * FRAME)}),
    ("measurements", "41 cm at the first poke and 10 cm", "poke", 1,
     {"first_jump_m": (0.41, 0.02), "last_jump_m": (0.1, 0.02)}),
    ("measurements", "0.2 s before the hit", "thrown-ball", 1, {"arms_up_lead_s": (0.2, 2 * FRAME)}),
    ("measurements", "Startle at 67 ms", "gunshot", 1,
     {"startle_latency_s": (0.067, 0.01), "look_latency_s": (0.4, FRAME)}),
    ("measurements", "after 0.4, 4.2", "pain-box resolve=0.1", 1, {"held_s": (0.4, 0.1)}),
    ("measurements", "4.2, 12.2", "pain-box resolve=0.5", 1, {"held_s": (4.2, 0.2)}),
    ("measurements", "12.2 and 13.2 s", "pain-box resolve=0.9", 1, {"held_s": (12.2, 0.4)}),
    ("measurements", "and 13.2 s", "pain-box resolve=1", 1, {"held_s": (13.2, 0.4)}),
    ("measurements", "| 2.0 s |", "pain-box pull=0.5", 1, {"held_s": (2.0, 0.15)}),
    ("measurements", "crawls 4.7 m, slows from 0.33 to 0.07 m/s, and passes out 23 s after the wound with 48 %",
     "last-crawl", 1, {"crawled_m": (4.7, 0.4), "early_speed": (0.33, 0.04), "late_speed": (0.07, 0.025),
                       "passed_out_after_s": (23, 1.5), "blood": (0.52, 0.02)}),
    ("measurements", "arrives with 91 %", "last-crawl tourniquet_after_s=4", 1, {"blood": (0.91, 0.02)}),
    ("measurements", "arrives with 74 %", "last-crawl transfuse_after_s=10", 1, {"blood": (0.74, 0.04)}),
    ("measurements", "`nothing` | 0.35", "crawl without=nothing start=prone metres=4", 1, {"speed": (0.35, 0.02)}),
    ("measurements", "0.29, 0.29", "crawl without=arm_l start=prone metres=4", 1, {"speed": (0.29, 0.02)}),
    ("measurements", "`legs` | 0.22", "crawl without=legs start=prone metres=4", 1, {"speed": (0.22, 0.02)}),
    ("measurements", "20 of 20 | 14 |", "crawl without=nothing", 20, {"arrived": (1, 0.051), "took_s": (14, 2)}),
    ("measurements", "each | 12, 13", "crawl without=leg_l", 20, {"arrived": (1, 0.051), "took_s": (12, 2)}),
    ("measurements", "each | 13, 13", "crawl without=arm_r", 20, {"arrived": (1, 0.051), "took_s": (13, 2)}),
    ("measurements", "20 of 20 | 16 |", "crawl without=legs", 20, {"arrived": (1, 0.051), "took_s": (16, 2.5)}),
    ("walking", "shift their weight by about 1 cm", "shove newton_seconds=0 seconds=600", 1,
     {"steps": (0, 0), "moved_m": (0.008, 0.008)}),
    ("walking", "100 %, with 2 to 4 steps", "shove newton_seconds=60", 40,
     {"stayed_up": (1, 0.026), "steps": (3, 0.5)}),
    ("walking", "96 %, with 4.3 steps", "shove newton_seconds=100", 100, {"steps": (4.3, 0.4)}),
    ("walking", "125 steps a minute", "walk", 20,
     {"walked_briskly": (1, 0), "speed": (1.22, 0.05), "steps_a_minute": (125, 3), "slide_m_s": (0.008, 0.003)}),
    ("walking", "stays up and arrives in 100 %", "walk mishap=hot_hand", 20, {"withdrew": (1, 0), "stayed_up": (1, 0)}),
    ("walking", "0.77 m/s against 1.22", "limp", 15,
     {"arrived": (1, 0), "speed": (0.77, 0.05), "stance_unevenness": (0.15, 0.03)}),
    ("walking", "100 %, after 1.6 s", "hot-floor", 20, {"got_off": (1, 0), "off_after_s": (1.6, 0.2)}),
    ("walking", "on to its goal in 100 %", "get-up", 100, {"up_promptly": (1, 0.03)}),
    ("walking", "either leg, at 0.4 m/s", "hop without=leg_l", 20, {"hopped_there": (1, 0.051), "speed": (0.4, 0.03)}),
    ("walking", "8 to 25 cm | 100 %", "course ground=kerb", 12, {"crossed": (1, 0.09)}),
    ("walking", "35 cm | 95 %", "course ground=stairs", 20, {"crossed": (0.95, 0.11)}),
    ("walking", "8° to 20° | 100 %", "course ground=ramp", 20, {"crossed": (1, 0.1)}),
    ("survival", "Off within 4 s, and stays off, in 96 %", "escape", 10, {"out_in_time": (0.96, 0.1)}),
    ("survival", "10 m away after 6 s with no fall in 89 %", "blast seconds=8", 20, {"got_away": (0.89, 0.18)}),
    ("falling", "0.12 m/s | 4.48 m/s | 3 % | 0", "knock-down state=conscious", 100,
     {"head_hit_m_s": (0.12, 0.2), "conscious": (1, 0.04)}),
    ("falling", "4.48 m/s", "knock-down state=unconscious", 30, {"head_hit_m_s": (4.48, 0.4)}),
    ("falling", "1.13 m/s | 3.86 m/s | 29 % | 4", "stairs state=conscious", 50,
     {"head_hit_m_s": (1.13, 0.45), "conscious": (0.92, 0.13)}),
    ("falling", "3.86 m/s", "stairs state=unconscious", 30, {"head_hit_m_s": (3.86, 0.5)}),
    ("physx", "40 cm at the first poke and 10", "poke", 1, {"first_jump_m": (0.4, 0.02), "last_jump_m": (0.1, 0.02)}),
    ("physx", "4.2, 12.2", "pain-box resolve=0.5", 1, {"held_s": (4.2, 0.2)}),
    ("physx", "crawls 4.3 m", "last-crawl", 1, {"crawled_m": (4.3, 0.5), "passed_out_after_s": (22, 1.5)}),
    ("physx", "100 %, 1.20 m/s", "walk", 5, {"arrived": (1, 0), "speed": (1.2, 0.07)}),
    ("physx", "0.28 m/s against 0.35", "crawl start=prone metres=4 without=nothing", 1, {"speed": (0.28, 0.03)}),
]  # fmt: skip


@cache
def measures(command, seeds, host):
    scenario, *settings = command.split()
    settings = dict(each.split("=") for each in settings)
    return [start(scenario, seed, settings, host=host).play().measures() for seed in range(1, seeds + 1)]


@pytest.mark.parametrize(
    ("page", "words", "command", "seeds", "means"), FIGURES, ids=[f"{a}: {c}" for a, _, c, *_ in FIGURES]
)
def test_a_published_figure_still_holds(page, words, command, seeds, means):
    assert words in " ".join(PAGES[f"{page}.md"].read_text("utf-8").split())
    if page == "physx" and not find_spec("sapien"):
        pytest.skip("needs SAPIEN")
    runs = measures(command, seeds, "physx" if page == "physx" else "mujoco")
    for name, (published, margin) in means.items():
        assert np.mean([run[name] for run in runs if name in run]) == pytest.approx(published, abs=margin), name
