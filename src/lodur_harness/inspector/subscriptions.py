"""Tracks which character each tab is inspecting, and builds that tab's messages."""

from collections.abc import Callable
from typing import Any, NamedTuple

import lodur
from lodur_harness.inspector.history import History
from lodur_harness.inspector.inspection import inspect, tuning
from lodur_harness.server.protocol import Post

VIEWS_PER_INSPECTION = 3
VIEWS_PER_PLOT = 6


class Origin(NamedTuple):
    """A character's sort, species and resolve before any tuning."""

    sort: str
    species: lodur.Species
    resolve: float


class Subscriptions:
    def __init__(self, origin_of: Callable[[str], Origin]) -> None:
        self._origin_of = origin_of
        self._watched: dict[int, str] = {}
        self._tuning_sent: dict[int, tuple[object, ...]] = {}
        self._views = 0

    def watch(self, tab: int, who: str | None) -> None:
        self._watched.pop(tab, None)
        self._tuning_sent.pop(tab, None)
        if who is not None:
            self._watched[tab] = who
            self._views = 0

    def news(self, crowd: lodur.Crowd) -> list[Post]:
        posts = []
        for tab, who in self._present(crowd):
            origin = self._origin_of(who.name)
            if self._tuning_sent.get(tab) != (now := (who.species, who.resolve, origin)):
                self._tuning_sent[tab] = now
                posts.append(Post(tuning(who, origin.species, origin.resolve), tab))
        return posts

    def view(self, crowd: lodur.Crowd, history: History[Any]) -> list[Post]:
        views = self._views
        self._views = self._views + 1
        if views % VIEWS_PER_INSPECTION:
            return []
        present = self._present(crowd)
        seen = {who: [inspect(crowd, who, self._origin_of(who.name).sort)] for who in {who for _, who in present}}
        plots = {who: [] if views % VIEWS_PER_PLOT else [history.plots(who.name, crowd.time)] for who in seen}
        return [Post(message, tab) for tab, who in present for message in (*seen[who], *plots[who])]  # type: ignore[arg-type]

    def _present(self, crowd: lodur.Crowd) -> list[tuple[int, lodur.Character]]:
        """Returns each tab with its character, if present. A removed one stays watched, for an undo to restore."""
        return [(tab, crowd[name]) for tab, name in self._watched.items() if name in crowd]
