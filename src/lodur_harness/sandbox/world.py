"""The sandbox as a world that the server can run."""

import logging
from contextlib import suppress
from functools import partial

import msgspec
import mujoco

from lodur.content import ContentStore, LevelDocument
from lodur.mujoco import BlowUpError
from lodur_harness.inspector.inspection import vocabulary
from lodur_harness.inspector.subscriptions import Origin, Watchers
from lodur_harness.sandbox.physics.levels import open_level
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.physics.world import Arena
from lodur_harness.sandbox.player import commands
from lodur_harness.sandbox.player.chat import Stagehand
from lodur_harness.sandbox.recording.file import SUFFIX
from lodur_harness.sandbox.recording.inputs import Asked, Commanded, Deed, Left, Spoke, Thought
from lodur_harness.sandbox.recording.recorder import Recorder
from lodur_harness.sandbox.simulation.core_only import Bodiless
from lodur_harness.sandbox.simulation.physical import FRAME_S, Play
from lodur_harness.sandbox.simulation.playback import Reel
from lodur_harness.sandbox.simulation.scenario import Script
from lodur_harness.sandbox.view.catalogue import catalogue
from lodur_harness.server.protocol import Command, Message, Post, checked
from lodur_harness.server.protocol.chat import Hush, Said, Say
from lodur_harness.server.protocol.inspector import Watch
from lodur_harness.server.protocol.scene import Download
from lodur_harness.server.protocol.shared import Clock, Notice, Pause, Scrub, SetSpeed, Step, Timeline
from lodur_harness.server.protocol.tools import Launch, LoadLevel, Place, SaveLevel, SaveRecording, SaveSort, Undo
from lodur_harness.voice import Chat, Endpoint, Request

SPEEDS = (0.05, 2.0)
FULL_ROOM = Room()
SCENARIO_HINT = "Click a puppet to look inside it. You can interfere, and scrub back."
# These change nothing in the run, begin another, or are recorded by their effects.
UNRECORDED = (Watch, SaveLevel, SaveSort, SaveRecording, LoadLevel, Launch, Say, Hush)


class Sandbox:
    """Opens on the named level or a scenario, or else the store's first level. Time starts when the first tab joins."""

    frame_s = FRAME_S

    def __init__(
        self,
        store: ContentStore,
        level: str | LoadLevel | Launch | None = None,
        room: Room = FULL_ROOM,
        endpoint: Endpoint | None = None,
    ) -> None:
        # Left to itself, MuJoCo writes its warnings to a file in the working folder.
        mujoco.set_mju_user_warning(logging.getLogger(__name__).debug)
        self._store, self._room = store, room
        self._watchers = Watchers(self._origin_of)
        self._stagehand = Stagehand(lambda: self._reel, lambda asked: self._recorder.note(asked))
        self._chat = Chat(self._stagehand, endpoint)
        self._posts: list[Post] = []
        self._serial, self._speed, self._is_attended = 0, 1.0, False
        self._begin(level if isinstance(level, LoadLevel | Launch) else LoadLevel(level or store.names("level")[0]))
        self._posts.clear()  # the greeting has it all

    @property
    def play(self) -> Play | Bodiless:
        return self._reel.play

    def step(self) -> None:
        if self._is_attended and not self._reel.paused:
            frames = 1 if self._speed <= 1 else 2  # so that no frame is longer than usual
            try:
                for _ in range(frames):
                    self._reel.advance(self._speed / frames)
            finally:  # a frame that meets a bug is the one most worth having
                self._recorder.note_frame()

    def handle(self, tab: int, command: Command) -> None:
        try:
            self._obey_on_record(tab, checked(command))
        except (ValueError, msgspec.ValidationError, BlowUpError, mujoco.FatalError) as error:
            self._post(Notice("warning", str(error)), tab)
        self._gather()  # before a new puppet can take a deleted one's name, and its conversation

    def join(self, tab: int) -> list[Message]:
        self._is_attended = True
        problems = [Notice("warning", problem) for problem in self._store.problems()]
        timeline = Timeline(list(self._reel.past.happenings), replaces=True)
        scene = self.play.scene(self._serial)
        return [vocabulary(), catalogue(self._store), scene, timeline, *self._chat.greeting(), *problems]

    def leave(self, tab: int) -> None:
        self._watchers.watch(tab, None)
        if isinstance(self.play, Play):
            self.play.arena.hands.release(tab)
            self._recorder.note(Left(tab))

    def redo(self, deed: Deed) -> None:
        """Do again what a recording says was done."""
        with suppress(ValueError):  # it was refused the first time too
            match deed:
                case Commanded() if not isinstance(deed.command, UNRECORDED):
                    self.handle(deed.tab, deed.command)
                case Left():
                    self.leave(deed.tab)
                case Spoke():
                    self._reel.play_on()
                case Asked():
                    self._stagehand.carry_out(deed.who, Request(deed.verb, deed.side))
                case Thought():
                    self.play.crowd[deed.who].think(deed.tokens)

    def news(self) -> list[Post]:
        self._gather()
        if self.play.has_new_looks():
            self._post(self.play.scene(self._serial))
        posts, self._posts = self._posts, []
        return posts + self._watchers.news(self.play.crowd)

    def view(self) -> list[Post]:
        reel, moments = self._reel, self._reel.past.moments
        clock = Clock(reel.time, moments[0][0], max(moments[-1][0], reel.time), reel.paused, self._speed)
        frame = self.play.frame(self._serial, reel.next_undo)
        return [Post(clock), Post(frame), *self._watchers.view(self.play.crowd, reel.past)]

    def _obey_on_record(self, tab: int, command: Command) -> None:
        if isinstance(command, Place):
            self._recorder.note_need(command.what, command.kind)
        try:
            self._obey(tab, command)
        finally:
            if not isinstance(command, UNRECORDED):
                self._recorder.note(Commanded(tab, command))

    def _obey(self, tab: int, command: Command) -> None:
        reel = self._reel
        match command:
            case Pause():
                reel.paused = command.paused
            case Step():
                reel.paused = True
                reel.advance(1.0)
            case SetSpeed():
                if not SPEEDS[0] <= command.speed <= SPEEDS[1]:
                    raise ValueError(f"The speed must be from {SPEEDS[0]:g} to {SPEEDS[1]:g}, not {command.speed:g}.")
                self._speed = command.speed
            case Scrub():
                reel.scrub(command.time)
            case Undo():
                reel.undo()
            case Say() | Hush():
                reel.converse(command)
                if isinstance(command, Say):
                    self._recorder.note(Spoke())
            case Watch():
                self._watchers.watch(tab, command.who)
            case LoadLevel() | Launch():
                self._begin(command)
            case SaveRecording():
                self._post(Download(f"lodur-run{SUFFIX}", self._recorder.packed()), tab)
                if self._recorder.is_full:
                    self._post(
                        Notice("warning", "This run outgrew its recording, which holds only the first part."), tab
                    )
            case SaveLevel() | SaveSort():
                self._post(Notice("info", commands.save(self.play, self._store, command)), tab)
                self._post(catalogue(self._store))
            case _:
                commands.obey(reel, tab, command, partial(self._post, tab=tab))

    def _level(self, name: str) -> Play:
        level = self._store.get("level", name)
        return Play(open_level(level, self._store, self._room), level)

    def _scenario(self, command: Launch) -> Play | Bodiless:
        script = Script(command, self._room)
        level = LevelDocument(command.scenario, script.run.summary, SCENARIO_HINT, script.camera())
        if script.run.stage is None:
            return Bodiless(level, script)
        return Play(Arena(script.run.stage, self._room, self._store), level, script)

    def _begin(self, opening: LoadLevel | Launch) -> None:
        play = self._level(opening.name) if isinstance(opening, LoadLevel) else self._scenario(opening)
        self._recorder = Recorder(play, opening, self._store, self._room, self._speed)
        self._chat.abandon()
        self._reel, self._serial = Reel(play, self._chat), self._serial + 1
        self._posts += [Post(catalogue(self._store)), Post(play.scene(self._serial)), Post(Timeline([], replaces=True))]

    def _post(self, message: Message, tab: int | None = None) -> None:
        self._take_reel_news()
        self._posts.append(Post(message, tab))

    def _gather(self) -> None:
        """Never in the middle of a command: a reply that ends is charged to its brain, which is recorded in order."""
        self._take_reel_news()
        said = self._chat.poll()
        self._posts += map(Post, said)
        thoughts = [Thought(each.who, each.line.tokens) for each in said if isinstance(each, Said) and each.line.tokens]
        for thought in thoughts:
            self._recorder.note(thought)

    def _take_reel_news(self) -> None:
        self._posts += map(Post, self._reel.news)
        self._reel.news.clear()

    def _origin_of(self, name: str) -> Origin:
        role = self.play.role(name)
        return Origin(role.sort.name, role.species, role.sort.resolve)
