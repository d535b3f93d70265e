"""CMA-ES over the sines of one ground motion."""

import json
from collections.abc import Iterator
from math import pi
from pathlib import Path

import numpy as np
from boltons.fileutils import atomic_save

from lodur.core.model import motions
from lodur.core.model.anatomy import MUSCLE_COUNT, MUSCLES
from lodur.core.model.motions import CRAWL_STRENGTH, MOTION_LENGTH, RATE
from lodur.training.search.climb_search import search_climb
from lodur.training.search.costs import ahead_cost, roll_cost, turn_cost
from lodur.training.search.initial_guesses import crawl_guess, mirrored, roll_guess
from lodur.training.search.trial import FIXED_MUSCLES, SYMMETRIC_BODIES, Conditions, Floats, Trial

POPULATION = 20
TRIALS_PER_CANDIDATE = 2  # with one, motions that tip over from some starts get through
CRAWL_S, ROLL_S = 5.4, 2.8
INITIAL_SIGMA_RAD = 0.16
RATE_RANGE_HZ = {"crawl": (0.5, 0.8), "roll": (0.28, 0.5)}
DEVIATION_COST = 0.9  # for a mean square of one radian from the starting motion

# A symmetric body's motions to the right are the mirror images of those to the left. A climb's search finds its turns.
SEARCHES = tuple(
    f"{body} {manoeuvre}"
    for body in motions.BODIES
    for manoeuvre in motions.MANOEUVRES
    if not (body in SYMMETRIC_BODIES and manoeuvre.endswith("right")) and not manoeuvre.startswith("climb_")
)


def search_into_file(file: Path, name: str, generations: int, seed: int) -> Iterator[float]:
    """Run one of `SEARCHES`, giving each generation's median cost, and save the result."""
    table = motions.read_motions(file) if file.exists() else np.zeros_like(motions.shipped_motions())
    body, manoeuvre = name.split()
    own = table[motions.BODIES.index(body)]
    if manoeuvre in ("left", "right", "climb") and not own[motions.AHEAD, RATE]:
        raise ValueError(f"A turn or a climb starts from the straight crawl, so search for '{body} ahead' first.")
    if manoeuvre == "climb":
        yield from search_climb(own, body, generations, seed)
    else:
        yield from _search(table, body, manoeuvre, generations, seed)
    write_motions(table, file)


def write_motions(table: Floats, file: Path) -> None:
    """Save a table in the form that `motions.read_motions` reads, with a line for each motion."""
    rows = ",\n".join(
        f'"{body} {move}": {json.dumps((table[at, index].round(3) + 0.0).tolist(), separators=(",", ":"))}'
        for at, body in enumerate(motions.BODIES)
        for index, move in enumerate(motions.MANOEUVRES)
    )
    text = f'{{"version": {motions.FORMAT_VERSION},\n"muscles": {json.dumps(MUSCLES)},\n"motions": {{\n{rows}\n}}}}\n'
    with atomic_save(str(file), overwrite_part=True) as saved:
        saved.write(text.encode())


def _search(table: Floats, body: str, manoeuvre: str, generations: int, seed: int) -> Iterator[float]:
    """Improve one motion of the table in place, starting from its present value or else from its initial guess."""
    import cma

    own = table[motions.BODIES.index(body)]
    index, is_roll = motions.MANOEUVRES.index(manoeuvre), manoeuvre.startswith("roll")
    side = 1 if manoeuvre.endswith("left") else -1
    # Turns are blended with the straight crawl in play, so they stay near it and keep its rate.
    anchor = roll_guess(side > 0) if is_roll else crawl_guess(body) if manoeuvre == "ahead" else own[motions.AHEAD]
    start = (own[index] if own[index, RATE] else anchor).copy()
    trial = Trial(body)
    basis = _basis(trial, body, manoeuvre)

    def motion_of(change: Floats) -> Floats:
        motion = start + change @ basis
        motion[RATE] = np.clip(motion[RATE], *RATE_RANGE_HZ["roll" if is_roll else "crawl"])
        motion[RATE] = anchor[RATE] if manoeuvre in ("left", "right") else motion[RATE]
        return motion

    def cost_of(motion: Floats) -> float:
        trajectory, rate_hz = trial.play(motion, ROLL_S if is_roll else CRAWL_S), motion[RATE]
        deviation = DEVIATION_COST * float(np.mean((motion - anchor) ** 2))
        if is_roll:
            return deviation + roll_cost(trajectory)
        return deviation + (
            ahead_cost(trajectory, rate_hz, body) if manoeuvre == "ahead" else turn_cost(trajectory, rate_hz, side)
        )

    random = np.random.default_rng(seed)
    sigma_rad = INITIAL_SIGMA_RAD / (2 if own[index, RATE] else 1)
    strategy = cma.CMAEvolutionStrategy(
        np.zeros(len(basis)), sigma_rad, {"popsize": POPULATION, "seed": seed + 1, "verbose": -9}
    )
    for generation in range(generations):
        changes, costs = strategy.ask(), np.zeros(POPULATION)
        for attempt in range(TRIALS_PER_CANDIDATE):
            trial.set_up(_conditions(random, side if is_roll else 0, TRIALS_PER_CANDIDATE * generation + attempt))
            costs += [cost_of(motion_of(change)) / TRIALS_PER_CANDIDATE for change in changes]
        strategy.tell(changes, costs.tolist())
        yield float(np.median(costs))

    own[index] = motion_of(strategy.mean)
    if body in SYMMETRIC_BODIES and manoeuvre != "ahead":
        own[index + 1] = mirrored(own[index], half_a_cycle=not is_roll)


def _conditions(random: np.random.Generator, roll_side: int, attempt: int) -> Conditions:
    strength, friction = CRAWL_STRENGTH * random.uniform(0.7, 1.0), random.uniform(0.8, 1.0)
    if roll_side == 0:
        return Conditions(strength, friction, phase_rad=random.uniform(0, 2 * pi))
    # Mostly from flat on its back, and now and then from part way over.
    return Conditions(strength, friction, roll_rad=-roll_side * (pi if attempt % 4 else 0.6 * pi))


def _basis(trial: Trial, body: str, manoeuvre: str) -> Floats:
    """The directions in which the search may move. A symmetric crawl stays symmetric."""
    free = [each for each in trial.muscles.tolist() if not MUSCLES[each].startswith(FIXED_MUSCLES)]
    axes = np.eye(MOTION_LENGTH)[[term * MUSCLE_COUNT + muscle for term in range(3) for muscle in free]]
    if body in SYMMETRIC_BODIES and manoeuvre == "ahead":
        paired = np.array([np.sign(axis + mirrored(axis, half_a_cycle=True)) for axis in axes])
        axes = np.unique(paired[paired.any(axis=1)], axis=0)
    axes[:, :RATE] *= np.tile([0.5 if name.startswith(("waist", "chest", "neck")) else 1.0 for name in MUSCLES], 3)
    return np.vstack([axes, 0.3 * np.eye(MOTION_LENGTH)[RATE]])
