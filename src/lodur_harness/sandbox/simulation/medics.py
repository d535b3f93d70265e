"""Gives objectives to the puppets whose sort tends the wounded."""

from math import dist

import numpy as np

import lodur
from lodur_harness.sandbox.objects.queries import objects_near
from lodur_harness.sandbox.physics.holding import free_hand
from lodur_harness.sandbox.physics.spawning import ground_under
from lodur_harness.sandbox.physics.state import Floats, vector
from lodur_harness.sandbox.physics.world import PhysicsWorld

NOTICED_M, PULL = 20.0, 0.9
WORTH_TENDING_ML_S = 0.3
NEAR_HEAT_M, HOT_CELSIUS, DRAGGED_M = 0.8, 100.0, 3.0
MOVED_M = 0.04
TRUNK, TRUNK_M, LIMB_M = ("head", "chest", "abdomen", "pelvis"), 0.16, 0.1  # from a region's middle to the palm's


def act(physics: PhysicsWorld) -> None:
    """A medic that has been given another objective follows that."""
    given = physics.state.tending
    for medic in [each for each in physics.crowd if physics.info(each.name).sort.tends]:
        own, patient = given.pop(medic.name, (None, None))
        if medic.objective not in (None, own, physics.state.finished.get(medic.name)):
            continue
        is_hauling = isinstance(own, lodur.Drag) and medic.objective == own != physics.state.finished.get(medic.name)
        if is_hauling and own and patient and patient in physics.crowd:
            given[medic.name] = own, patient
        elif found := _patient_for(physics, medic, patient):
            wanted = _objective(physics, medic, found, own)
            medic.want(wanted, PULL)
            given[medic.name] = wanted, found.name
        elif own and medic.objective == own:
            medic.want(None)


def _patient_for(physics: PhysicsWorld, medic: lodur.Character, before: str | None) -> lodur.Character | None:
    """It stays with a patient for as long as that needs it, and otherwise takes the nearest that nobody else has."""
    if not medic.conscious or {"arm_l", "arm_r"} <= set(medic.lost_limbs):
        return None
    taken = {medic.name, *(patient for _, patient in physics.state.tending.values())}
    away_m = {
        each.name: dist(_place(physics, each, "pelvis"), _place(physics, medic, "pelvis"))
        for each in physics.crowd
        if each.alive and each.name not in taken
        if _worst_wound(physics, each, 0.0 if each.name == before else WORTH_TENDING_ML_S) or _heat_by(physics, each)
    }
    name = min(away_m, key=lambda name: (name != before, away_m[name]), default=None)
    return physics.crowd[name] if name and away_m[name] < NOTICED_M else None


def _objective(
    physics: PhysicsWorld, medic: lodur.Character, patient: lodur.Character, before: lodur.Objective | None
) -> lodur.Objective:
    if heat := _heat_by(physics, patient):
        here = np.array(ground_under(physics, patient))
        away = (here - heat) * (1, 1, 0)
        return lodur.Drag(patient.name, to=vector(here + DRAGGED_M * away / (np.linalg.norm(away) + 1e-9)))
    region = _worst_wound(physics, patient, 0.0) or "chest"
    middle = _place(physics, patient, region)
    outward = (_place(physics, medic, "chest") - middle) * (1, 1, 0) if patient.upright else np.array([0.0, 0.0, 1.0])
    point = vector(middle + (TRUNK_M if region in TRUNK else LIMB_M) * outward / (np.linalg.norm(outward) + 1e-9))
    if isinstance(before, lodur.Reach) and dist(before.point, point) < MOVED_M:
        return before
    return lodur.Reach(free_hand(medic), point)


def _worst_wound(physics: PhysicsWorld, puppet: lodur.Character, least_ml_s: float) -> str | None:
    regions = physics.regions(puppet) if puppet.bleeding > 0 else {}
    rates = {region: wound.ml_per_s for region, wound in puppet.wounds.items() if region in regions} if regions else {}
    return max((each for each in rates if rates[each] > least_ml_s), key=rates.__getitem__, default=None)


def _heat_by(physics: PhysicsWorld, puppet: lodur.Character) -> tuple[float, float, float] | None:
    """Where the hot thing is that an unconscious puppet lies by."""
    near = [] if puppet.conscious else objects_near(physics, _place(physics, puppet, "abdomen"), NEAR_HEAT_M)
    hot = (each for each in near if any(celsius and celsius > HOT_CELSIUS for celsius in each.celsius))
    return next((vector(physics.centre(each)) for each in hot), None)


def _place(physics: PhysicsWorld, puppet: lodur.Character, region: str) -> Floats:
    return physics.data.xipos[physics.bodies(puppet)[lodur.REGIONS.index(region)]]  # type: ignore[no-any-return]
