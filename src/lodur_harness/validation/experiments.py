"""Experiments on a resting human at tempo 1, and the readings that they give."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

import lodur
from lodur import debug
from lodur_harness.validation.published import SCALD_S

Curves = dict[str, NDArray[np.float64]]  # "time" and each reading

READINGS = ("blood", "heart_bpm", "breaths_per_minute", "shock", "pain", "adrenaline", "conscious", "alive")
BLEEDS_ML_S = (5, 15, 45)
HEAT_S = 10.0
BURNT_REGIONS = {9: lodur.REGIONS[4:7], 91: lodur.REGIONS[1:]}  # an arm, and all but the head
# The published figures are for people who get no first aid, even their own.
SUBJECT = lodur.Species.named("human").derive("unaided", hand_stanching=0)


@dataclass(frozen=True)
class Results:
    rest: Curves
    flat_out: Curves
    bleeds: dict[int, Curves]  # by ml a second
    pains: dict[str, Curves]  # by what was done
    fright: Curves
    scalds: dict[int, tuple[float, float]]  # as in `SCALD_S`
    head_shot: Curves
    furnace: Curves
    burns: dict[int, Curves]  # by the per cent of its skin, for an hour


def run_experiments() -> Results:
    def bleed(ml_per_s: int) -> Curves:
        return _watch(lambda joe: joe.bleed("thigh_l", ml_per_s), 700, 0.5)

    return Results(
        rest=_watch(lambda joe: None, 120, 1),
        flat_out=_watch(lambda joe: debug.set_variable(joe, "effort", 1), 120, 1),
        bleeds={ml_per_s: bleed(ml_per_s) for ml_per_s in BLEEDS_ML_S},
        pains={
            f"50 °C for {HEAT_S:g} s": _watch(lambda joe: joe.feel(lodur.Heat("forearm_l", 50), HEAT_S), 120, 0.25),
            "a blow": _watch(lambda joe: joe.feel(lodur.Impact("forearm_l", 30)), 120, 0.25),
            "a cut": _watch(lambda joe: joe.cut("forearm_l"), 120, 0.25),
        },
        fright=_watch(lambda joe: joe.feel(lodur.Named("gunshot")), 360, 0.1),
        scalds={celsius: _scald(celsius) for celsius in SCALD_S},
        head_shot=_watch(lambda joe: joe.shoot("head", 1.0), 2, 0.05),
        furnace=_watch(lambda joe: [joe.feel(lodur.Heat(region, 1000)) for region in lodur.REGIONS], 300, 1),
        burns={share: _watch(partial(_burn, regions), 3600, 60) for share, regions in BURNT_REGIONS.items()},
    )


def _burn(regions: tuple[str, ...], joe: lodur.Character) -> None:
    for region in regions:
        joe.feel(lodur.Heat(region, 200), seconds=2)


def _subject() -> tuple[lodur.Crowd, lodur.Character]:
    crowd = lodur.Crowd(capacity=1, seed=1)
    return crowd, crowd.spawn("joe", SUBJECT)


def _watch(act: Callable[[lodur.Character], object], seconds: float, every_s: float) -> Curves:
    crowd, joe = _subject()
    act(joe)
    rows = []
    while crowd.time <= seconds:
        rows.append([crowd.time, *(getattr(joe, name) for name in READINGS)])
        crowd.run(every_s)
    return dict(zip(("time", *READINGS), np.array(rows, float).T, strict=True))


def _scald(celsius: int) -> tuple[float, float]:
    crowd, joe = _subject()
    joe.feel(lodur.Heat("forearm_l", celsius))
    published_s = SCALD_S[celsius][1]

    def seconds_to(depth: float) -> float:
        while max((wound.burn for wound in joe.wounds.values()), default=0) < depth and crowd.time < 10 * published_s:
            crowd.run(published_s / 200)
        return crowd.time

    return seconds_to(0.5), seconds_to(0.999)
