"""Lists what the page can offer: sorts of puppet, objects, levels and scenarios."""

from lodur.content import ContentStore, ObjectDocument
from lodur.content.behaviours import Burns, Douses
from lodur_harness.sandbox.physics.spawning import is_switched
from lodur_harness.sandbox.view.shapes import shape_of
from lodur_harness.sandbox.view.skins import key_of
from lodur_harness.scenarios import SCENARIOS
from lodur_harness.scenarios.base.settings import Choice, Number
from lodur_harness.server.protocol.scene import (
    Catalogue,
    ContentEntry,
    ObjectEntry,
    ScenarioEntry,
    Setting,
    SortEntry,
    TrashEntry,
)


def catalogue(store: ContentStore, trash: list[TrashEntry]) -> Catalogue:
    return Catalogue(
        [_sort(store, name) for name in store.names("puppet")],
        [_object(store.get("object", name)) for name in store.names("object")],
        [
            ContentEntry(name, store.get("level", name).description, store.origin("level", name))
            for name in store.names("level")
        ],
        [
            ScenarioEntry(name, scenario.summary, [_setting(*each) for each in scenario.declared.items()])
            for name, scenario in SCENARIOS.items()
        ],
        trash,
    )


def _sort(store: ContentStore, name: str) -> SortEntry:
    sort = store.get("puppet", name)
    avatar = key_of(store.get("avatar", sort.avatar)) if sort.avatar and store.has("avatar", sort.avatar) else None
    return SortEntry(sort.name, sort.description, store.origin("puppet", name), sort.colour, sort.height, avatar)


def _object(kind: ObjectDocument) -> ObjectEntry:
    return ObjectEntry(
        kind.name,
        kind.description,
        kind.group,
        [shape_of(part) for part in kind.parts],
        [type(each).__name__.lower() for each in kind.behaviours],
        is_switched(kind) or any(isinstance(each, Burns) for each in kind.behaviours),
        next((each.reach for each in kind.behaviours if isinstance(each, Douses) and not each.bursts), 0.0),
    )


def _setting(name: str, setting: Number | Choice) -> Setting:
    if isinstance(setting, Choice):
        return Setting(name, setting.default, 0.0, 0.0, list(setting.options), False)
    return Setting(name, setting.default, setting.low, setting.high, [], setting.may_be_never)
