"""The pixel world as a world that the server can run."""

from contextlib import ExitStack, closing
from pathlib import Path

import msgspec

import lodur.debug
from lodur.content.being_file import BeingFile
from lodur_harness.being import commands, view
from lodur_harness.being.land.folder import WorldFolder, create_world
from lodur_harness.being.playback.playback import Reel
from lodur_harness.being.simulation.body import TICKS_A_SECOND
from lodur_harness.being.simulation.terrain import Terrain
from lodur_harness.being.storage import document
from lodur_harness.being.storage.lineage import Lives
from lodur_harness.inspector.inspection import vocabulary
from lodur_harness.inspector.subscriptions import Origin, Watchers
from lodur_harness.server.protocol import Command, Message, Post, checked
from lodur_harness.server.protocol import being as wire
from lodur_harness.server.protocol.chat import Hush, Say
from lodur_harness.server.protocol.inspector import Inspection, Watch
from lodur_harness.server.protocol.shared import Clock, Notice, Pause, Scrub, SetSpeed, Step
from lodur_harness.voice import Chat, Endpoint

TICKS_A_FRAME = 2
SLOWEST = 0.05
VIEWS_A_HISTORY = 15
ORIGIN = Origin("being", document.SPECIES, 0.5)
KEPT, DROPPED = "The what-if is now the saved life.", "Back in the saved life, paused."


class PixelWorld:
    """Holds its folder until `close`. The being lives whether or not anyone is watching."""

    frame_s = TICKS_A_FRAME / TICKS_A_SECOND

    def __init__(self, folder: Path, endpoint: Endpoint | None = None) -> None:
        self._posts: list[Post] = []
        self._speed, self._part_tick, self._views = 1.0, 0.0, 0
        self._spans: dict[int, float] = {}  # of the history that each tab watches
        self._watchers = Watchers(lambda _: ORIGIN)
        self._chat = Chat(commands.Listener(lambda: self.reel), endpoint)
        with ExitStack() as held:
            file = held.enter_context(closing(BeingFile(folder.expanduser().absolute())))
            create_world(file.folder)
            self._folder = held.enter_context(WorldFolder(file.folder))
            self._lives = held.enter_context(closing(Lives(file, Terrain(self._folder.now.land), self._chat)))
            self.repair, self._keeper, self._held = file.repair, self._lives.keeper, held.pop_all()

    @property
    def reel(self) -> Reel:
        return self._lives.reel

    def close(self) -> None:
        self._held.close()

    def step(self) -> None:
        self._take_in_folder()
        if not self.reel.paused:
            ticks, self._part_tick = divmod(self._part_tick + self._speed * TICKS_A_FRAME, 1.0)
            self._advance(int(ticks))
        problem = self._keeper.problem
        self._lives.take_down()
        self._keeper.work()
        if self._keeper.problem != problem:
            text = self._keeper.problem
            self._post(Notice("error", text) if text else Notice("info", "The being is being saved again."))

    def handle(self, tab: int, command: Command) -> None:
        try:
            self._obey(tab, checked(command))
        except (ValueError, msgspec.ValidationError) as error:
            self._post(Notice("warning", str(error)), tab)

    def join(self, tab: int) -> list[Message]:
        now = self._folder.now
        scene = (
            view.landscape(now.land),
            view.sprite_sheet(now.sprites),
            wire.FolderProblems(list(now.problems)),
        )
        warnings = [Notice("warning", text) for text in (self.repair, self._keeper.problem) if text]
        past = (self.reel.timeline(), self._ancestors(), *self._chat.greeting())
        return [vocabulary(), view.habitat(self._folder.folder), *scene, *past, *warnings]

    def leave(self, tab: int) -> None:
        self._watchers.watch(tab, None)
        self._spans.pop(tab, None)

    def news(self) -> list[Post]:
        self._gather()
        said = self._chat.poll()
        self._keeper.is_behind |= bool(said)
        posts, self._posts = self._posts, []
        return [*posts, *map(Post, said), *self._watchers.news(self.reel.life.crowd)]

    def view(self) -> list[Post]:
        reel, life, record = self.reel, self.reel.life, self.reel.record
        record.now = life.time
        clock = Clock(life.time, record.moments[0][0], max(record.moments[-1][0], life.time), reel.paused, self._speed)
        posts = [Post(clock), Post(view.being(life, self._folder.now.sprites, reel.what_if))]
        for message, tab in self._watchers.view(life.crowd, record):
            posts.append(Post(view.with_state(message, life) if isinstance(message, Inspection) else message, tab))
        if self._views % VIEWS_A_HISTORY == 0:
            for tab, span in self._spans.items():
                posts.append(Post(wire.History(span, *record.history.window(span, life.time)), tab))
        self._views += 1
        return posts

    def _obey(self, tab: int, command: Command) -> None:
        reel, life = self.reel, self.reel.life
        match command:
            case Pause():
                reel.paused = command.paused
            case Step():
                reel.paused = True
                self._advance(TICKS_A_FRAME)
            case wire.StepBeat():
                reel.paused = True
                self._post(view.beat_stages(life.time, lodur.debug.step_beat(life.who)))
                self._changed()
            case SetSpeed():
                if command.speed < SLOWEST:
                    raise ValueError(f"The speed must be from {SLOWEST:g} to 1000, not {command.speed:g}.")
                self._speed = command.speed
            case Scrub():
                self._lives.take_down(at_once=True)
                reel.scrub(command.time)
            case wire.EndWhatIf():
                self._lives.end_what_if(command.keep)
                self._post(Notice("info", KEPT if command.keep else DROPPED))
            case wire.NewBeing():
                self._lives.start_another(command.name)
                self._speed = 1.0  # or it could starve before it was seen
                self._posts += [Post(self.reel.timeline()), Post(self._ancestors())]
            case Watch():
                self._watchers.watch(tab, command.who)
            case wire.WatchHistory(seconds=None):
                self._spans.pop(tab, None)
            case wire.WatchHistory(seconds=float(seconds)):
                self._spans[tab], self._views = seconds, 0
            case wire.ExportHistory():
                name = f"being-{'what-if' if reel.what_if is not None else 'history'}-{life.time:.0f}s.csv"
                self._post(wire.HistoryFile(name, reel.record.history.as_csv(command.seconds, life.time)), tab)
            case Hush():
                self._chat.handle(command)
            case Say():
                self._chat.handle(command)
                self._changed()
            case _:
                commands.obey(life, command)
                self._changed()

    def _advance(self, ticks: int) -> None:
        before = self.reel.life.time
        self.reel.advance(ticks)
        self._keeper.is_behind |= self.reel.life.time != before

    def _changed(self) -> None:
        self.reel.changed()
        self._keeper.is_behind = True

    def _take_in_folder(self) -> None:
        before, now = self._folder.now, self._folder.poll()
        if now is None:
            return
        if now.land is not before.land:
            self.reel.life.take_in(Terrain(now.land))
            self.reel.land_changed()
            self._post(view.landscape(now.land))
        if now.sprites is not before.sprites:
            self._post(view.sprite_sheet(now.sprites))
        if now.problems != before.problems:
            self._post(wire.FolderProblems(list(now.problems)))

    def _ancestors(self) -> wire.Ancestors:
        return wire.Ancestors(msgspec.convert(self._lives.ancestors, list[wire.Ancestor], from_attributes=True))

    def _post(self, message: Message, tab: int | None = None) -> None:
        self._gather()
        self._posts.append(Post(message, tab))

    def _gather(self) -> None:
        self._posts += map(Post, self.reel.news)
        self.reel.news.clear()
