"""The heights and weights that a character may have."""

from lodur.common import checks
from lodur.core.model.anatomy import REFERENCE_HEIGHT_M, REFERENCE_MASS_KG

HEIGHT_RANGE_M = (0.9, 2.5)
BODY_MASS_INDEX_RANGE = (8.0, 80.0)


def checked_build(height: float, weight: float | None) -> tuple[float, float]:
    """Height in metres and weight in kilograms. A missing weight is chosen to suit the height."""
    height = checks.number("height", height, *HEIGHT_RANGE_M)
    if weight is None:
        return height, REFERENCE_MASS_KG * (height / REFERENCE_HEIGHT_M) ** 2.5
    lightest, heaviest = (round(index * height**2) for index in BODY_MASS_INDEX_RANGE)
    return height, checks.number(f"weight at a height of {height:g} m", weight, lightest, heaviest)
