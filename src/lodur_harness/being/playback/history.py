"""A life's history: its log, its time series, and snapshots as far back as the server's start."""

from lodur_harness.being.playback.time_series import TimeSeries, readings
from lodur_harness.being.simulation.body import TICKS_PER_SECOND
from lodur_harness.being.simulation.life import Life, Snapshot
from lodur_harness.inspector.history import MAX_SNAPSHOTS, VITALS, History
from lodur_harness.server.protocol.inspector import Plots

PLOTTED_S = 30
EVENLY_SPACED_S = 10.0  # snapshots of the last this many seconds are about evenly spaced


class LifeHistory(History[Snapshot]):
    def __init__(self, time_series: TimeSeries | None = None) -> None:
        super().__init__(1 / TICKS_PER_SECOND)
        self.time_series = time_series or TimeSeries()
        self.now = 0.0  # the life's time, which differs from the core's after a restart

    def take_readings(self, life: Life) -> None:
        self.time_series.add(round(life.time), readings(life.character))

    def add_snapshot(self, time: float, snapshot: Snapshot) -> None:
        """Adds a snapshot. When full, it drops one so that the gaps between snapshots grow with their age."""
        if len(self.snapshots) == MAX_SNAPSHOTS and not self.has_snapshot(time):
            times = [kept for kept, _ in self.snapshots]
            gaps = {
                n: (times[n + 1] - times[n - 1]) / (time - times[n] + EVENLY_SPACED_S)
                for n in range(1, MAX_SNAPSHOTS - 1)
            }
            del self.snapshots[min(gaps, key=gaps.__getitem__)]
        super().add_snapshot(time, snapshot)

    def plots(self, who: str, until: float) -> Plots:
        times, series = self.time_series.window(PLOTTED_S, self.now)
        shown = {name: series[name] for name in VITALS} | {"brain_oxygen": series["brain.oxygen"]}
        return Plots(who, times, shown)

    def until(self, time: float) -> "LifeHistory":
        """Returns a copy without anything after `time`."""
        copy = LifeHistory(self.time_series.until(time))
        copy.snapshots += self.snapshots
        copy.log_entries += self.log_entries
        copy.truncate(time)
        return copy
