"""Prints how long three policies keep a being alive in Gymnasium: python tests/being/measure_survival.py"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium

sys.path.insert(0, str(Path(__file__).parents[1]))
from being.painted import forage, paint_world

SEEDS = range(10)


def lifetime(world, seed, policy):
    env = gymnasium.make("lodur_harness.gym:Being-v0", world=world)
    env.action_space.seed(seed)
    seen, info = env.reset(seed=seed)
    terminated = truncated = False
    while not (terminated or truncated):
        seen, _, terminated, truncated, info = env.step(policy(seen) if policy else env.action_space.sample())
    return info["age_s"]


with TemporaryDirectory() as scratch:
    for land in ("default", "painted"):
        ages = {"stand": [], "random": [], "forage": []}
        for seed in SEEDS:
            world = paint_world(Path(scratch), seed) if land == "painted" else None
            for name, policy in zip(ages, (lambda _: 0, None, forage), strict=True):
                ages[name].append(lifetime(world, seed, policy))
        for name, each in ages.items():
            print(f"{land} land, {name}: {min(each):.0f} to {max(each):.0f} s, mean {sum(each) / len(each):.0f}")
