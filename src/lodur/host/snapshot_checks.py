"""What must hold of any stage's snapshot. Call these under `refusing_damage`."""

from typing import Any

import numpy as np

from lodur.common import checks
from lodur.core.entries.reports import HOTTEST_CELSIUS
from lodur.core.model.anatomy import LIMBS, REGION_COUNT
from lodur.core.model.build import checked_build
from lodur.core.model.clock import LONGEST_FRAME_S
from lodur.core.perception.fields import NO_HEAT
from lodur.core.perception.heat import ZERO_CELSIUS_K
from lodur.core.state.ranges import MOST_COUNTED, check_within


def check_clock(facts: dict[str, Any], step_s: float) -> None:
    checks.number("carry_s", facts["carry_s"], 0, LONGEST_FRAME_S)
    checks.whole_number("substeps", facts["substeps"], 0, int(2 * LONGEST_FRAME_S / step_s))


def check_puppet(serial: Any, height: Any, weight: Any, missing: Any) -> None:
    checks.whole_number("A puppet's serial", serial, 1, MOST_COUNTED)
    checked_build(height, checks.number("weight", weight))
    if len([checks.whole_number("missing", each, 0, 1) for each in missing]) != REGION_COUNT:
        raise ValueError("a puppet has the wrong number of regions")


def check_lost_limb(owner: Any, height: Any, weight: Any, limb: Any) -> None:
    checks.whole_number("A loose limb's owner", owner, 1, MOST_COUNTED)
    checks.whole_number("A loose limb's kind", limb, 0, len(LIMBS) - 1)
    checked_build(height, checks.number("weight", weight))


def check_geoms(geoms: np.ndarray, count: int, labels: int, slots: int, farthest_m: float) -> None:
    if len(geoms) != count:
        raise ValueError("it has another number of geoms")
    check_within("a geom's source", geoms["source"], 0, labels - 1)
    check_within("the puppet that a geom struck", geoms["struck_slot"], 0, slots)
    celsius = geoms["celsius"]
    check_within("a geom's temperature", celsius[celsius != NO_HEAT], -ZERO_CELSIUS_K, HOTTEST_CELSIUS)
    check_within("a geom's position", geoms["position"], -farthest_m, farthest_m)
    for name in ("velocity", "speed"):
        check_within(f"a geom's {name}", geoms[name], -checks.LARGEST, checks.LARGEST)
