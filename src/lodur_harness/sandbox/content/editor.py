"""Changes the content store for the page. Whatever a change would lose goes to the trash first."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count

from msgspec.structs import replace

from lodur.content import (
    AvatarDocument,
    ContentStore,
    Document,
    LevelDocument,
    PuppetDocument,
    SpeciesDocument,
    dependencies,
)
from lodur.content.documents import Camera
from lodur.content.values import composed
from lodur_harness.sandbox.content.trash import Trash
from lodur_harness.sandbox.physics.levels import as_level, as_sort
from lodur_harness.sandbox.physics.state import PuppetInfo
from lodur_harness.sandbox.physics.world import MAX_NAME_LENGTH, PhysicsWorld
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.sandbox.simulation.playback import Playback
from lodur_harness.sandbox.view.catalogue import catalogue
from lodur_harness.server.protocol import Message
from lodur_harness.server.protocol.scene import Catalogue, TrashReason
from lodur_harness.server.protocol.shared import Notice
from lodur_harness.server.protocol.tools import DeleteContent, LoadLevel, RenameContent, SaveLevel, SaveSort

WORDS = {"level": "level", "puppet": "sort"}


class ContentEditor:
    def __init__(self, store: ContentStore) -> None:
        self._store = store
        self._trash = Trash(store.folder / "trash")
        self._stamp = store.stamp()
        self._problems = store.problems()
        self._renamed: dict[PuppetDocument, str] = {}  # puppets in the world keep the document that they were made from

    def catalogue(self) -> Catalogue:
        return catalogue(self._store, self._trash.entries())

    def news(self, has_saved: bool = False) -> list[Message]:
        """Returns the catalogue and any new problems, if any program has saved since the last call."""
        stamp = self._store.stamp()
        if stamp == self._stamp and not has_saved:
            return []
        self._stamp = stamp
        told = self._problems
        self._problems = self._store.problems()
        return [self.catalogue(), *(Notice("warning", each) for each in self._problems if each not in told)]

    def name_of(self, sort: PuppetDocument) -> str:
        return self._renamed.get(sort, sort.name)

    def reloading(self, name: str) -> LoadLevel:
        if not self._store.has("level", name):
            raise ValueError(f"The level {name} has been deleted, so it cannot start again. Save it, or restore it.")
        return LoadLevel(name)

    def save_level(self, playback: Playback, command: SaveLevel) -> LevelDocument:
        base = playback.simulation.level
        with self._store.locked():
            name = command.name
            if self._store.has("level", name):
                stored = self._store.get("level", name)
                name = stored.name
                # A level that is saved over itself keeps what was changed in the store since it was loaded.
                if (stored.name, stored.mjcf) == (base.name, base.mjcf):
                    base = stored
            level = self._as_level(playback, base, name, command.camera)
            with self._trashing("level", name, "replaced"):
                self._store.put(level)
        return level

    def keep_unsaved(self, playback: Playback) -> None:
        base = playback.simulation.level
        with self._store.locked():
            name = self._free_name("level", f"{base.name:.40} (unsaved)")
            self._trash.add(self._with_needs(self._as_level(playback, base, name, None)), "unsaved")
            self._trash.prune()

    def save_sort(self, simulation: PhysicsSimulation | CoreOnlySimulation, command: SaveSort) -> str:
        store = self._store
        name = command.name
        character = simulation.crowd[command.who]
        info = simulation.info(character.name)
        species, sort = as_sort(character, info.sort, name)
        with store.locked():
            if store.has("species", name) and not store.has("puppet", name):
                raise ValueError(f"{name!r} is the name of a species that other sorts may use. Choose another.")
            with self._trashing("puppet", name, "replaced"):
                store.put(*self._with_own_species(sort, species), *self._lost_avatar(info))
        return f"Saved the sort {name}."

    def add(self, documents: list[Document]) -> list[str]:
        """Adds imported documents, and returns the levels' names. A level whose name is taken is numbered."""
        store = self._store
        with store.locked():
            for each in documents:
                if each.KIND != "level" and store.has(each.KIND, each.name) and store.get(each.KIND, each.name) != each:
                    raise ValueError(self._conflict_with(each))
            needs = [each for each in documents if each.KIND != "level" and not store.has(each.KIND, each.name)]
            levels: list[Document] = []
            for level in (each for each in documents if each.KIND == "level"):
                levels.append(replace(level, name=self._free_name("level", level.name, [each.name for each in levels])))
            store.put(*needs, *levels)
        return [each.name for each in levels]

    def add_character(self, sort: Document, avatar: Document) -> str:
        """Adds an imported character, and returns its sort's name. One whose name is taken is numbered."""
        with self._store.locked():
            name = self._free_name("puppet", sort.name)
            self._store.put(replace(sort, name=name), avatar)
        return name

    def rename(self, command: RenameContent) -> str:
        store = self._store
        kind = command.kind
        with store.locked():
            old = store.get(kind, command.name)
            if store.origin(kind, old.name) != "own":
                raise ValueError(f"The {WORDS[kind]} {old.name} ships with Lodur. Save a copy under the new name.")
            if store.has(kind, command.to):
                raise ValueError(f"There is already a {WORDS[kind]} named {command.to}.")
            if isinstance(old, PuppetDocument):
                self._rename_sort(old, command.to)
            else:
                store.put(replace(old, name=command.to))
                store.delete(kind, old.name)
        return f"Renamed the {WORDS[kind]} {old.name} to {command.to}."

    def delete(self, command: DeleteContent) -> str:
        store = self._store
        kind = command.kind
        with store.locked():
            old = store.get(kind, command.name)
            with self._trashing(kind, old.name, "deleted"):
                store.delete(kind, old.name)
            if isinstance(old, PuppetDocument):
                self._delete_unused_species(old)
        if store.has(kind, old.name):
            return f"The {WORDS[kind]} {old.name} is as shipped again. Your version is in the trash."
        return f"Moved the {WORDS[kind]} {old.name} to the trash."

    def restore(self, number: int) -> str:
        store = self._store
        with store.locked():
            subject, *needs = self._trash.read(number)
            documents = [subject, *(each for each in needs if not store.has(each.KIND, each.name))]
            species = next((each for each in needs if isinstance(each, SpeciesDocument)), None)
            if isinstance(subject, PuppetDocument) and species:
                avatars = [each for each in documents if isinstance(each, AvatarDocument)]
                documents = [*self._with_own_species(subject, species), *avatars]
            is_taken = self._is_users(subject.KIND, subject.name)
            with self._trashing(subject.KIND, subject.name, "replaced"):
                store.put(*documents)
            self._trash.remove(number)
        notice = f"Restored the {WORDS[subject.KIND]} {subject.name}."
        return f"{notice} The one that had its name is in the trash." if is_taken else notice

    def _conflict_with(self, imported: Document) -> str:
        """Says why a store is refused, and what can be done. The page can rename only the user's own sorts."""
        kind = imported.KIND
        advice = "`lodur content import FILE --replace` imports it, in place of all that has the same names here."
        if kind == "puppet" and self._store.origin(kind, imported.name) == "own":
            advice = "Rename yours under Levels first."
        return f"The store's {WORDS.get(kind, kind)} {imported.name} differs from the one here. {advice}"

    def _is_users(self, kind: str, name: str) -> bool:
        return self._store.has(kind, name) and self._store.origin(kind, name) != "shipped"

    def _as_level(self, playback: Playback, base: LevelDocument, name: str, camera: Camera | None) -> LevelDocument:
        simulation = playback.simulation
        if isinstance(simulation, CoreOnlySimulation) or simulation.runner:
            raise ValueError("A scenario cannot be saved as a level.")
        self._put_back_missing(simulation.physics)
        return replace(as_level(simulation.physics, base, name, camera, self._stored_sort), paused=playback.paused)

    def _put_back_missing(self, physics: PhysicsWorld) -> None:
        """Stores again the sorts and objects that were deleted while the world used them, which a level needs."""
        store = self._store
        state = physics.state
        for info in (*state.puppet_info.values(), *state.limbs.values()):
            if not store.has("puppet", name := self.name_of(info.sort)):
                documents = self._with_own_species(replace(info.sort, name=name), SpeciesDocument.of(info.species))
                store.put(*documents, *self._lost_avatar(info))
        if missing := {each.kind for each in state.objects.values() if not store.has("object", each.kind.name)}:
            store.put(*missing)

    def _lost_avatar(self, info: PuppetInfo) -> list[Document]:
        """Returns a puppet's avatar, if that has left the store since the puppet was placed."""
        return [info.avatar] if info.avatar and not self._store.has("avatar", info.avatar.name) else []

    def _stored_sort(self, info: PuppetInfo) -> PuppetDocument:
        return self._store.get("puppet", self.name_of(info.sort))

    def _with_own_species(self, sort: PuppetDocument, species: SpeciesDocument) -> list[Document]:
        """Returns what to store for a sort. Its species takes a new name rather than change any other sort."""
        store = self._store
        name = species.name
        if store.has("species", name):
            if store.get("species", name).parameters == species.parameters:
                return [replace(sort, species=name)]
            others = [each for each in store.names("puppet") if composed(each) != composed(sort.name)]
            is_shared = any(composed(store.get("puppet", each).species) == composed(name) for each in others)
            if is_shared or store.origin("species", name) != "own":
                name = self._free_name("species", name)
        return [replace(sort, species=name), replace(species, name=name)]

    def _rename_sort(self, old: PuppetDocument, to: str) -> None:
        store = self._store
        changed: list[Document] = [replace(old, name=to)]
        if old.species == old.name and not store.has("species", to):
            changed = [replace(old, name=to, species=to), replace(store.get("species", old.species), name=to)]
        for name in store.names("level"):
            level = store.get("level", name)
            puppets, limbs = (
                tuple(replace(each, sort=to) if composed(each.sort) == composed(old.name) else each for each in placed)
                for placed in (level.puppets, level.limbs)
            )
            if (puppets, limbs) != (level.puppets, level.limbs):
                changed.append(replace(level, puppets=puppets, limbs=limbs))
        store.put(*changed)
        store.delete("puppet", old.name)
        self._delete_unused_species(old)
        self._renamed = {each: to if name == old.name else name for each, name in self._renamed.items()} | {old: to}

    def _delete_unused_species(self, sort: PuppetDocument) -> None:
        """Deletes the species that was saved with a sort, which would otherwise keep its name taken."""
        if sort.species == sort.name and self._store.origin("species", sort.species) == "own":
            with suppress(ValueError):  # another sort needs it
                self._store.delete("species", sort.species)

    @contextmanager
    def _trashing(self, kind: str, name: str, reason: TrashReason) -> Iterator[None]:
        """Copies the user's document of this name to the trash, if there is one, unless the block fails.

        A sort takes its avatar along, which is large, unless another sort still uses that.
        """
        store = self._store
        if not self._is_users(kind, name):
            yield
            return
        old = store.get(kind, name)
        number = self._trash.add(self._with_needs(old), reason)
        try:
            yield
        except ValueError:
            self._trash.remove(number)
            raise
        self._trash.prune()
        if isinstance(old, PuppetDocument) and old.avatar:
            with suppress(ValueError):
                store.delete("avatar", old.avatar)

    def _with_needs(self, document: Document) -> list[Document]:
        """Returns a document, and then those of the user's that it refers to."""
        found = {(document.KIND, document.name): document}
        waiting = dependencies(document)
        while waiting:
            key = waiting.pop()
            if key not in found and self._is_users(*key):
                found[key] = self._store.get(*key)
                waiting += dependencies(found[key])
        return list(found.values())

    def _free_name(self, kind: str, name: str, also_taken: Collection[str] = ()) -> str:
        numbered = (f"{name[: MAX_NAME_LENGTH - 5].rstrip()} {number}" for number in count(2))
        return next(each for each in chain([name], numbered) if not (self._store.has(kind, each) or each in also_taken))
