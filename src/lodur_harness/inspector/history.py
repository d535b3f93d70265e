"""A world's recent history: snapshots for scrubbing, the event log, and samples for plots."""

from collections import deque
from collections.abc import Iterable
from itertools import takewhile
from typing import Generic, TypeVar

from msgspec.structs import replace

import lodur
from lodur_harness.server.protocol.inspector import Plots
from lodur_harness.server.protocol.shared import LogEntry
from lodur_harness.trace.captions import (
    BURST_S,
    INJURIES,
    REPEAT_S,
    continues,
    declared,
    describe,
    is_frequent,
    newsworthy,
)

MAX_SNAPSHOTS = 200
FRAMES_PER_SNAPSHOT = 12  # 40 s at 60 frames a second
SAMPLES = 450
FRAMES_PER_SAMPLE = 6
PLOTTED_SAMPLES = 300  # samples
MAX_LOG_ENTRIES = 1000
VITALS = tuple(name for name, reading in declared().readings.items() if reading.vital)
# Changes to these are not worth a caption. Those that are slack have events of their own.
IDLE_BEHAVIOURS = {name for name, each in declared().behaviours.items() if each.resting or each.minor or each.slack}
MINOR_KINDS = {name for name, each in declared().events.items() if each.minor}
_EPSILON_S = 1e-6

M = TypeVar("M")


class History(Generic[M]):
    def __init__(self, frame_s: float) -> None:
        self._frame_s = frame_s
        self.snapshots: deque[tuple[float, M]] = deque(maxlen=MAX_SNAPSHOTS)
        self.log_entries: deque[LogEntry] = deque(maxlen=MAX_LOG_ENTRIES)
        self._samples: deque[tuple[float, dict[str, list[float]]]] = deque(maxlen=SAMPLES)
        self._logged_at: dict[str, float] = {}

    def is_snapshot_due(self, time: float) -> bool:
        return not self.snapshots or time >= self.snapshots[-1][0] + FRAMES_PER_SNAPSHOT * self._frame_s - _EPSILON_S

    def has_snapshot(self, time: float) -> bool:
        return bool(self.snapshots) and time <= self.snapshots[-1][0] + _EPSILON_S

    def add_snapshot(self, time: float, snapshot: M) -> None:
        if self.has_snapshot(time):
            self.snapshots.pop()
        self.snapshots.append((time, snapshot))

    def nearest(self, time: float) -> M:
        return min(self.snapshots, key=lambda each: abs(each[0] - time))[1]

    def sample(self, crowd: lodur.Crowd) -> None:
        if not self._samples or crowd.time >= self._samples[-1][0] + FRAMES_PER_SAMPLE * self._frame_s - _EPSILON_S:
            rows = {who.name: [*(getattr(who, name) for name in VITALS), who.organs.brain.oxygen] for who in crowd}
            self._samples.append((crowd.time, rows))

    def plots(self, who: str, until: float) -> Plots:
        rows = [(time, *found[who]) for time, found in self._samples if who in found and time <= until + _EPSILON_S]
        columns = [[round(row[index], 3) for row in rows[-PLOTTED_SAMPLES:]] for index in range(len(VITALS) + 2)]
        return Plots(who, columns[0], dict(zip((*VITALS, "brain_oxygen"), columns[1:], strict=True)))

    def add_log_entries(self, log_entries: Iterable[LogEntry]) -> list[LogEntry]:
        """Adds entries to the log, and returns those that do not repeat a recent one."""
        fresh = []
        for each in log_entries:
            if each.kind in INJURIES or each.time - self._logged_at.get(each.caption, -REPEAT_S) >= REPEAT_S:
                self._logged_at[each.caption] = each.time
                fresh.append(self._merged(each))
                self.log_entries.append(fresh[-1])
        if len(self._logged_at) > MAX_LOG_ENTRIES:
            self._logged_at = {each.caption: each.time for each in fresh}
        return fresh

    def restore_log(self, log_entries: Iterable[LogEntry]) -> None:
        """Takes back a saved log, which does not hold its bursts' captions."""
        for each in log_entries:
            self.log_entries.append(self._merged(each))

    def _merged(self, entry: LogEntry) -> LogEntry:
        """Returns the entry, with its burst's caption if it continues one. After an injury, a startle is minor."""
        recent = list(takewhile(lambda each: entry.time - each.time < BURST_S, reversed(self.log_entries)))
        if entry.kind in MINOR_KINDS and any(each.who == entry.who and each.kind in INJURIES for each in recent):
            entry = replace(entry, notable=False)
        burst = [entry]
        for earlier in recent:
            if continues(earlier, entry):
                burst.insert(0, earlier)
                if earlier.burst_caption is None:
                    return replace(entry, burst_caption=describe(*burst))
        return entry

    def truncate_log(self, last: LogEntry | None) -> None:
        """Drops the log entries after `last`. An undo needs this, since a change and its effects share a time."""
        if last is None or any(each is last for each in self.log_entries):
            while self.log_entries and self.log_entries[-1] is not last:
                self.log_entries.pop()

    def truncate(self, time: float) -> None:
        for kept in (self.snapshots, self._samples):
            while kept and kept[-1][0] > time + _EPSILON_S:
                kept.pop()
        while self.log_entries and self.log_entries[-1].time > time + _EPSILON_S:
            self.log_entries.pop()
        self._logged_at = {each.caption: each.time for each in self.log_entries}


def log_entry(event: lodur.Event, source: str | None) -> LogEntry:
    is_quiet = event.cause in IDLE_BEHAVIOURS if event.kind == "behaviour" else is_frequent(event)
    if event.kind == "felt" and (named := declared().named_stimuli.get(event.cause or "")):
        is_quiet = not named.meaning.pain or named.wounded is not None  # pain that leaves no wound has no other entry
    notable = not is_quiet and bool(newsworthy([event]))
    return LogEntry(event.time, event.who, event.kind, event.region, event.cause, source, describe(event), notable)
