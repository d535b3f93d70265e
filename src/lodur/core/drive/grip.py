"""The force that each hand can bear. Damage, blood loss and tiredness lower it, and holding on spends it."""

from lodur.core.maths.vectors import length, load
from lodur.core.model.anatomy import ARM_L, ARM_R, HINGE, LIMB_MUSCLE, REFERENCE_MASS_KG
from lodur.core.model.clock import STEP_S
from lodur.core.state.rows import CharacterRow, SpeciesRow
from lodur.jit import kernel

# The share of the strength that tiredness takes: a strong will goes on squeezing with a hand that aches.
WEAKEST_WILL, STRONGEST_WILL = 1.5, 0.62


@kernel
def update_grips(me: CharacterRow, params: SpeciesRow) -> None:
    fresh_n = params.grip_n * me.mass_kg / REFERENCE_MASS_KG
    for arm in (ARM_L, ARM_R):
        first = LIMB_MUSCLE[arm]
        rested_n = fresh_n * min(me.available[first + HINGE], me.available[first + HINGE + 2])
        share = min(length(load(me.grip_force_world[arm])) / (rested_n + 1e-9), 1.0)
        if not me.frozen:
            spent = share * share * (1.0 + params.grip_pain_cost * me.pain) / params.grip_endurance_s
            regained = max(1.0 - 2.0 * share, 0.0) * (me.grip_fatigue[arm] + 0.05) / params.grip_recovery_s
            me.grip_fatigue[arm] = min(max(me.grip_fatigue[arm] + (spent - regained) * STEP_S, 0.0), 1.0)
        lost = me.grip_fatigue[arm] * (WEAKEST_WILL + (STRONGEST_WILL - WEAKEST_WILL) * me.resolve)
        me.grip_limit_n[arm] = rested_n * max(1.0 - lost, 0.0)
