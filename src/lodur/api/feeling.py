"""Turn a game's stimulus into a row of a character's buffer."""

import numpy as np

from lodur.api.stimuli import Heat, Impact, Named, Near, Stimulus, Touch
from lodur.api.tables import Tables
from lodur.common import checks
from lodur.core.maths.vectors import ZERO, Vector
from lodur.core.model.anatomy import NOWHERE, REGIONS
from lodur.core.perception import fields
from lodur.jit import Array


def stimulus_row(tables: Tables, stimulus: Stimulus) -> Array:
    """For `give_stimulus`, which works out the rest."""
    kind, region, values = _describe(tables, stimulus)
    tables.labels.sweep_if_due()
    cause = tables.labels.number(stimulus.name if isinstance(stimulus, Named) else "")
    source = tables.labels.number(stimulus.source or "")
    place = NOWHERE if region is None else REGIONS.index(region)
    row = (tables.next_serial(), kind, place, cause, source, 0, 0, 0.0, values, stimulus.direction or ZERO)
    return np.array([row], fields.STIMULUS)


def _describe(tables: Tables, stimulus: Stimulus) -> tuple[int, str | None, Vector]:
    """Its kind, region and values."""
    match stimulus:
        case Touch(region):
            return fields.TOUCH_STIMULUS, region, ZERO
        case Impact(region, impulse):
            return fields.IMPACT_STIMULUS, region, (impulse, 0.0, 0.0)
        case Heat(region, celsius, view):
            return fields.HEAT_STIMULUS, region, (celsius, view, 0.0)
        case Near(region, metres, speed):
            return fields.NEAR_STIMULUS, region, (metres, speed, 0.0)
        case Named(name, region=region, intensity=intensity):
            if name not in tables.meanings:
                checks.index_of("stimulus", name, tables.meanings)
            startle, threat, pain = (intensity * value for value in tables.meanings[name])
            return fields.NAMED_STIMULUS, region, (startle, threat, pain)
    raise ValueError(f"Unknown stimulus {stimulus!r}. Choose from: Touch, Impact, Heat, Near, Named.")
