"""The sandbox's implementation of the server's `World`."""

import logging
from contextlib import suppress
from functools import partial

import msgspec
import mujoco

from lodur.content import ContentStore, LevelDocument
from lodur.mujoco import BlowUpError
from lodur_harness.inspector.inspection import vocabulary
from lodur_harness.inspector.subscriptions import Origin, Subscriptions
from lodur_harness.sandbox.physics.levels import open_level
from lodur_harness.sandbox.physics.model import Room
from lodur_harness.sandbox.physics.world import PhysicsWorld
from lodur_harness.sandbox.player import commands
from lodur_harness.sandbox.player.chat import SandboxChatHost
from lodur_harness.sandbox.recording.file import SUFFIX
from lodur_harness.sandbox.recording.inputs import Asked, Commanded, Input, Left, Spoke, Thought
from lodur_harness.sandbox.recording.recorder import Recorder
from lodur_harness.sandbox.simulation.core_only import CoreOnlySimulation
from lodur_harness.sandbox.simulation.physical import FRAME_S, PhysicsSimulation
from lodur_harness.sandbox.simulation.playback import Playback
from lodur_harness.sandbox.simulation.scenario import ScenarioRunner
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
# Commands that are not recorded: they change nothing, begin another run, or are recorded by their effects.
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
        self._store = store
        self._room = room
        self._subscriptions = Subscriptions(self._origin_of)
        self._chat_host = SandboxChatHost(lambda: self._playback, lambda asked: self._recorder.record(asked))
        self._chat = Chat(self._chat_host, endpoint)
        self._posts: list[Post] = []
        self._serial = 0
        self._speed = 1.0
        self._has_had_tab = False
        self._begin(level if isinstance(level, LoadLevel | Launch) else LoadLevel(level or store.names("level")[0]))
        self._posts.clear()  # `join` sends all of this

    @property
    def simulation(self) -> PhysicsSimulation | CoreOnlySimulation:
        return self._playback.simulation

    play = simulation  # its name in the first release

    def step(self) -> None:
        if self._has_had_tab and not self._playback.paused:
            frames = 1 if self._speed <= 1 else 2  # so that no frame is longer than usual
            try:
                for _ in range(frames):
                    self._playback.advance(self._speed / frames)
            finally:  # a frame that raises is the one most worth recording
                self._recorder.record_frame()

    def handle(self, tab: int, command: Command) -> None:
        try:
            self._apply_and_record(tab, checked(command))
        except (ValueError, msgspec.ValidationError, BlowUpError, mujoco.FatalError) as error:
            self._post(Notice("warning", str(error)), tab)
        self._collect_messages()  # before a new puppet can take a deleted one's name, and its conversation

    def join(self, tab: int) -> list[Message]:
        self._has_had_tab = True
        problems = [Notice("warning", problem) for problem in self._store.problems()]
        timeline = Timeline(list(self._playback.history.log_entries), replaces=True)
        scene = self.simulation.scene(self._serial)
        return [vocabulary(), catalogue(self._store), scene, timeline, *self._chat.greeting(), *problems]

    def leave(self, tab: int) -> None:
        self._subscriptions.watch(tab, None)
        if isinstance(self.simulation, PhysicsSimulation):
            self.simulation.physics.mouse_joints.release(tab)
            self._recorder.record(Left(tab))

    def redo(self, deed: Input) -> None:
        """Applies an input of a recording."""
        with suppress(ValueError):  # the input was refused when it was recorded, too
            match deed:
                case Commanded() if not isinstance(deed.command, UNRECORDED):
                    self.handle(deed.tab, deed.command)
                case Left():
                    self.leave(deed.tab)
                case Spoke():
                    self._playback.resume_here()
                case Asked():
                    self._chat_host.carry_out(deed.who, Request(deed.verb, deed.side))
                case Thought():
                    self.simulation.crowd[deed.who].think(deed.tokens)

    def news(self) -> list[Post]:
        self._collect_messages()
        if self.simulation.has_scene_changed():
            self._post(self.simulation.scene(self._serial))
        posts = self._posts
        self._posts = []
        return posts + self._subscriptions.news(self.simulation.crowd)

    def view(self) -> list[Post]:
        playback = self._playback
        snapshots = playback.history.snapshots
        clock = Clock(
            playback.time, snapshots[0][0], max(snapshots[-1][0], playback.time), playback.paused, self._speed
        )
        frame = self.simulation.frame(self._serial, playback.next_undo)
        return [Post(clock), Post(frame), *self._subscriptions.view(self.simulation.crowd, playback.history)]

    def _apply_and_record(self, tab: int, command: Command) -> None:
        if isinstance(command, Place):
            self._recorder.record_content(command.what, command.kind)
        try:
            self._apply(tab, command)
        finally:
            if not isinstance(command, UNRECORDED):
                self._recorder.record(Commanded(tab, command))

    def _apply(self, tab: int, command: Command) -> None:
        playback = self._playback
        match command:
            case Pause():
                playback.paused = command.paused
            case Step():
                playback.paused = True
                playback.advance(1.0)
            case SetSpeed():
                if not SPEEDS[0] <= command.speed <= SPEEDS[1]:
                    raise ValueError(f"The speed must be from {SPEEDS[0]:g} to {SPEEDS[1]:g}, not {command.speed:g}.")
                self._speed = command.speed
            case Scrub():
                playback.scrub(command.time)
            case Undo():
                playback.undo()
            case Say() | Hush():
                playback.handle_chat(command)
                if isinstance(command, Say):
                    self._recorder.record(Spoke())
            case Watch():
                self._subscriptions.watch(tab, command.who)
            case LoadLevel() | Launch():
                self._begin(command)
            case SaveRecording():
                self._post(Download(f"lodur-run{SUFFIX}", self._recorder.packed()), tab)
                if self._recorder.is_full:
                    self._post(
                        Notice("warning", "This run outgrew its recording, which holds only the first part."), tab
                    )
            case SaveLevel() | SaveSort():
                self._post(Notice("info", commands.save(self.simulation, self._store, command)), tab)
                self._post(catalogue(self._store))
            case _:
                commands.apply(playback, tab, command, partial(self._post, tab=tab))

    def _level(self, name: str) -> PhysicsSimulation:
        level = self._store.get("level", name)
        return PhysicsSimulation(open_level(level, self._store, self._room), level)

    def _scenario(self, command: Launch) -> PhysicsSimulation | CoreOnlySimulation:
        runner = ScenarioRunner(command, self._room)
        level = LevelDocument(command.scenario, runner.run.summary, SCENARIO_HINT, runner.camera())
        if runner.run.stage is None:
            return CoreOnlySimulation(level, runner)
        return PhysicsSimulation(PhysicsWorld(runner.run.stage, self._room, self._store), level, runner)

    def _begin(self, opening: LoadLevel | Launch) -> None:
        simulation = self._level(opening.name) if isinstance(opening, LoadLevel) else self._scenario(opening)
        self._recorder = Recorder(simulation, opening, self._store, self._room, self._speed)
        self._chat.abandon()
        self._playback = Playback(simulation, self._chat)
        self._serial += 1
        self._posts += [
            Post(catalogue(self._store)),
            Post(simulation.scene(self._serial)),
            Post(Timeline([], replaces=True)),
        ]

    def _post(self, message: Message, tab: int | None = None) -> None:
        self._drain_playback()
        self._posts.append(Post(message, tab))

    def _collect_messages(self) -> None:
        """Collects messages. Never call it during a command: a finished chat reply is an input, recorded in order."""
        self._drain_playback()
        said = self._chat.poll()
        self._posts += map(Post, said)
        thoughts = [Thought(each.who, each.line.tokens) for each in said if isinstance(each, Said) and each.line.tokens]
        for thought in thoughts:
            self._recorder.record(thought)

    def _drain_playback(self) -> None:
        self._posts += map(Post, self._playback.outbox)
        self._playback.outbox.clear()

    def _origin_of(self, name: str) -> Origin:
        info = self.simulation.info(name)
        return Origin(info.sort.name, info.species, info.sort.resolve)
