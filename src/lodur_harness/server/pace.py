"""Keeps a fixed rate against the wall clock, and measures how much of it the machine manages."""

MAX_LAG_S = 0.1
WINDOW_S = 1.0
KEEPING_UP = 0.97  # the rest is the scheduler's jitter


class Pacer:
    """Catches up after a short stall. A longer one is dropped, so the world slows and never races."""

    def __init__(self, frame_s: float, now: float) -> None:
        self._frame_s = frame_s
        self.share = 1.0
        self.restart(now)

    def restart(self, now: float) -> None:
        """Resets the schedule after a wait that says nothing of the machine's speed, such as loading a level."""
        self._due = self._window_start = now
        self._frames = 0

    def finish_frame(self, now: float) -> float:
        """Counts a frame, and returns how long to sleep before the next."""
        self._due = max(self._due + self._frame_s, now - MAX_LAG_S)
        self._frames += 1
        rest_s = max(self._due - now, 0.0)
        if (elapsed_s := now + rest_s - self._window_start) >= WINDOW_S:
            share = self._frames * self._frame_s / elapsed_s
            self.share = 1.0 if share >= KEEPING_UP else round(share, 2)
            self._window_start = now + rest_s
            self._frames = 0
        return rest_s
