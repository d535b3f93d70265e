"""Refusals that a game may want to handle. Any other bad call raises a plain `ValueError`."""


class CrowdFullError(ValueError):
    """A spawn was refused because every slot of the crowd or the stage is taken."""


class StomachFullError(ValueError):
    """Food was refused because too much is already waiting for the stomach."""


class NoRoomError(ValueError):
    """A spawn was refused because there is no free spot for the body near the given point."""
