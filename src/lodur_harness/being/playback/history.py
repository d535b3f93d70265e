"""A life's past: its log, its history, and moments to scrub back to as far as the server's start."""

from lodur_harness.being.playback.time_series import History, readings
from lodur_harness.being.simulation.body import TICKS_A_SECOND
from lodur_harness.being.simulation.life import Life, Moment
from lodur_harness.inspector.history import MOMENTS, SERIES, Past
from lodur_harness.server.protocol.inspector import Plots

PLOTTED_S = 30
EVEN_S = 10.0  # over the last so long, moments are kept about evenly


class Record(Past[Moment]):
    def __init__(self, history: History | None = None) -> None:
        super().__init__(1 / TICKS_A_SECOND)
        self.history = history or History()
        self.now = 0.0  # the life's time, which the core's is not after a restart

    def take_readings(self, life: Life) -> None:
        self.history.add(round(life.time), readings(life.who))

    def keep(self, time: float, moment: Moment) -> None:
        """When full, drop the moment that is missed least: gaps grow in step with how long ago they are."""
        if len(self.moments) == MOMENTS and not self.has_moment(time):
            times = [kept for kept, _ in self.moments]
            gaps = {n: (times[n + 1] - times[n - 1]) / (time - times[n] + EVEN_S) for n in range(1, MOMENTS - 1)}
            del self.moments[min(gaps, key=gaps.__getitem__)]
        super().keep(time, moment)

    def plots(self, who: str, until: float) -> Plots:
        times, series = self.history.window(PLOTTED_S, self.now)
        shown = {name: series[name] for name in SERIES} | {"brain_oxygen": series["brain.oxygen"]}
        return Plots(who, times, shown)

    def until(self, time: float) -> "Record":
        """A copy with nothing later."""
        copy = Record(self.history.until(time))
        copy.moments += self.moments
        copy.happenings += self.happenings
        copy.forget_after(time)
        return copy
