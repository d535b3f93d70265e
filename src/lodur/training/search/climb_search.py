"""An evolution strategy for a body's climb and its two turns, which are found together.

A climb's cost varies far more with the ground than with the motion, so candidates are compared only with those that
played from the same state. They come in mirrored pairs, and the step is the gradient that their costs estimate.
"""

from collections.abc import Iterator

import numpy as np

from lodur.core.model.anatomy import HIGHEST_RAD, LOWEST_RAD, MUSCLE_COUNT, MUSCLES
from lodur.core.model.motions import AHEAD, CLIMB, CLIMB_RIGHT, COSINE, MOTION_LENGTH, RATE
from lodur.training.search.climb_trial import ClimbTrial
from lodur.training.search.costs import climb_cost
from lodur.training.search.initial_guesses import CLIMBS_IN_TURN, climb_guess, mirrored
from lodur.training.search.trial import FIXED_MUSCLES, SYMMETRIC_BODIES, Floats, Trial

# Each generation plays one round of an attempt at each of these. Where there is a choice, an attempt draws one.
GROUNDS = (("kerb",), ("stairs",), ("stairs",), ("ramp", "stairs_down", "stairs_down"))
PAIRS = 4  # of candidates in a round
SIGMA_RAD = {"new": (0.2, 0.12), "resumed": (0.12, 0.07)}  # in the first generation and in the last
LEARNING_RATE = 1.0
DEVIATION_COST = 0.3  # for a mean square of one radian from the initial guess
WORST_COST = 0.8  # over the round's median, so that one tumble does not outweigh all else
LEAST_DIFFICULTY, DIFFICULTY_STEP, PASSING_M = 0.4, 0.015, 0.2
_STEERING_MUSCLES = ("waist", "chest", "shoulder_flex", "shoulder_out", "elbow", "hip_flex", "hip_out", "knee")


def search_climb(own: Floats, body: str, generations: int, seed: int) -> Iterator[float]:
    """Improve the climbs among one body's motions in place, giving each generation's median cost."""
    random, anchor, basis = np.random.default_rng(seed), climb_guess(body), _basis(body)
    is_new = not own[CLIMB, RATE]
    climbs = anchor if is_new else own[CLIMB : CLIMB_RIGHT + 1]
    # A blocked candidate says nothing of the way up, so obstacles start low and grow as it gets over them.
    difficulty = np.full(len(GROUNDS), 0.5 if is_new else 0.9)
    trials: dict[int, ClimbTrial] = {}
    history = []
    for sigma_rad in np.geomspace(*SIGMA_RAD["new" if is_new else "resumed"], generations):
        gradient, medians = np.zeros_like(climbs), []
        for index, kinds in enumerate(GROUNDS):
            if index not in trials:
                trials[index] = ClimbTrial(body, random.choice(kinds), difficulty[index], own[AHEAD], random)
            trial = trials[index]
            changes = sigma_rad * np.tensordot(random.standard_normal((PAIRS, len(basis))), basis, 1)
            changes = np.concatenate([changes, -changes])
            played = trial.play(climbs + changes)
            costs = np.array([climb_cost(each, trial.terrain, trial.goal_rad, trial.size) for each in played])
            costs += DEVIATION_COST * ((climbs + changes - anchor) ** 2).mean(axis=(1, 2))
            medians.append(np.median(costs))
            capped = costs.clip(None, medians[-1] + WORST_COST)
            gradient += np.tensordot((capped - capped.mean()) / (capped.std() + 0.05), changes, 1) / len(changes)

            gained_m = np.median([each.centres["abdomen"][-1, 0] - each.centres["abdomen"][0, 0] for each in played])
            change = DIFFICULTY_STEP if gained_m > PASSING_M else -DIFFICULTY_STEP
            difficulty[index] = np.clip(difficulty[index] + change, LEAST_DIFFICULTY, 1.0)
            if not trial.go_on_from(int(np.argsort(costs)[PAIRS // 2])):
                del trials[index]
        climbs = climbs - LEARNING_RATE * gradient / len(GROUNDS)
        climbs[:, :COSINE] = climbs[:, :COSINE].clip(LOWEST_RAD, HIGHEST_RAD)  # past a limit there is no gradient
        history.append(climbs)
        yield float(np.median(medians))
    own[CLIMB : CLIMB_RIGHT + 1] = np.mean(history[-max(generations // 4, 1) :], axis=0)  # the steps are noisy


def _basis(body: str) -> Floats:
    """The directions in which the search may move, each for the straight climb, the left turn and the right."""
    muscles = [each for each in Trial(body).muscles.tolist() if not MUSCLES[each].startswith(FIXED_MUSCLES)]
    scales = np.zeros(MUSCLE_COUNT)
    scales[muscles] = [0.5 if MUSCLES[each].startswith(("waist", "chest", "neck")) else 1.0 for each in muscles]
    scales = np.append(np.tile(scales, 3), 0.0)

    def paired(sign: int) -> Floats:
        axes = np.eye(MOTION_LENGTH)[scales > 0]
        pairs = scales * np.sign([axis + sign * mirrored(axis, half_a_cycle=body in CLIMBS_IN_TURN) for axis in axes])
        pairs = pairs[pairs.any(axis=1)]
        leading = pairs[np.arange(len(pairs)), (pairs != 0).argmax(axis=1)]
        return np.unique(pairs * np.sign(leading)[:, None] + 0.0, axis=0)

    shared, opposed = paired(1), paired(-1)
    if body not in SYMMETRIC_BODIES:
        shared = np.vstack([shared, 0.7 * np.array([axis for axis in opposed if not (shared == axis).all(1).any()])])
    steers = np.append(np.tile([name.startswith(_STEERING_MUSCLES) for name in MUSCLES], 3), False)
    turning = opposed[(opposed * steers).any(axis=1)]
    return np.concatenate([shared[:, None] * np.c_[[1, 1, 1]], turning[:, None] * np.c_[[0, 1, -1]]])
