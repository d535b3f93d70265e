"""A scenario's camera."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shot:
    """A camera that orbits a point, with the angles of MuJoCo's free camera."""

    look_at: tuple[float, float, float]
    distance: float  # metres
    azimuth: float  # degrees; 0 looks along +x, 90 along +y
    elevation: float  # degrees; negative looks down
