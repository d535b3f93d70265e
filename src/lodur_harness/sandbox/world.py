"""The sandbox's implementation of the server's `World`."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import get_args

import msgspec
import mujoco

from lodur.content import AvatarDocument, ContentStore, LevelDocument
from lodur.mujoco import BlowUpError
from lodur_harness.inspector.inspection import vocabulary
from lodur_harness.inspector.subscriptions import Origin, Subscriptions
from lodur_harness.sandbox.content.editor import ContentEditor
from lodur_harness.sandbox.content.importing import Uploads, documents_in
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
from lodur_harness.sandbox.view.skins import key_of, model_of
from lodur_harness.server.protocol import Command, Message, Post, checked
from lodur_harness.server.protocol.chat import Hush, Said, Say
from lodur_harness.server.protocol.inspector import Watch
from lodur_harness.server.protocol.scene import AvatarModel, Done, Download
from lodur_harness.server.protocol.shared import Clock, Notice, Pause, Scrub, SetSpeed, Step, Timeline
from lodur_harness.server.protocol.tools import (
    ContentCommand,
    DeleteContent,
    FetchAvatar,
    Import,
    Launch,
    LoadLevel,
    Place,
    Redo,
    RenameContent,
    Restart,
    RestoreContent,
    SaveLevel,
    SavePerformance,
    SaveRecording,
    SaveSort,
    Undo,
    Upload,
)
from lodur_harness.voice import Chat, Endpoint, Request

SPEEDS = (0.05, 2.0)
FULL_ROOM = Room()
SCENARIO_HINT = "Click a puppet to look inside it. You can interfere, and scrub back."
# Commands that are not recorded: they change nothing, begin another run, or are recorded by their effects.
_QUERIES = (Watch, SaveRecording, SavePerformance, FetchAvatar)
UNRECORDED = (*_QUERIES, *get_args(ContentCommand), LoadLevel, Restart, Launch, Say, Hush)
MOST_DOWNLOAD_BYTES = 90 * 2**20  # as base64, it must fit in a tab's queue
FRAMES_PER_POLL = 30  # of the content store, for other programs' saves


@dataclass
class Run:
    """One level or scenario, from its loading."""

    playback: Playback
    recorder: Recorder
    launch: Launch | None
    saved_revision: int | None = 0  # None once its level has been deleted

    @property
    def is_unsaved(self) -> bool:
        return self.launch is None and self.playback.revision != self.saved_revision

    def plays(self, command: RenameContent | DeleteContent) -> bool:
        return (command.kind, command.name, self.launch) == ("level", self.playback.simulation.level.name, None)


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
        self._editor = ContentEditor(store)
        self._uploads = Uploads()
        self._discarded: Run | None = None  # the last run that was left with unsaved edits, for `Undo`
        self._undone: tuple[Run, int, int] | None = None  # the run that replaced it, and when `Redo` may go on to that
        self._frames_to_poll = FRAMES_PER_POLL
        self._subscriptions = Subscriptions(self._origin_of)
        self._chat_host = SandboxChatHost(lambda: self._playback, lambda asked: self._recorder.record(asked))
        self._chat = Chat(self._chat_host, endpoint)
        self._posts: list[Post] = []
        self._speed = 1.0
        self._has_had_tab = False
        self._serial = 1
        self._run = self._open(
            level if isinstance(level, LoadLevel | Launch) else LoadLevel(level or store.names("level")[0])
        )

    @property
    def simulation(self) -> PhysicsSimulation | CoreOnlySimulation:
        return self._playback.simulation

    play = simulation  # its name in the first release

    @property
    def _playback(self) -> Playback:
        return self._run.playback

    @property
    def _recorder(self) -> Recorder:
        return self._run.recorder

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
        return [vocabulary(), self._editor.catalogue(), scene, timeline, *self._chat.greeting(), *problems]

    def leave(self, tab: int) -> None:
        self._subscriptions.watch(tab, None)
        self._uploads.discard(tab)
        self._let_go(tab)

    def close(self) -> None:
        """Keeps an unsaved level in the trash, so that stopping the server loses nothing."""
        if self._run.is_unsaved:
            self._editor.keep_unsaved(self._playback)

    def redo(self, deed: Input) -> None:
        """Applies an input of a recording."""
        self._apply_input(deed)

    def _apply_input(self, recorded: Input) -> None:
        with suppress(ValueError):  # the input was refused when it was recorded, too
            match recorded:
                case Commanded() if not isinstance(recorded.command, UNRECORDED):
                    self.handle(recorded.tab, recorded.command)
                case Left():
                    self.leave(recorded.tab)
                case Spoke():
                    self._playback.resume_here()
                case Asked():
                    self._chat_host.carry_out(recorded.who, Request(recorded.verb, recorded.side))
                case Thought():
                    self.simulation.crowd[recorded.who].think(recorded.tokens)

    def news(self) -> list[Post]:
        self._collect_messages()
        self._frames_to_poll = (self._frames_to_poll - 1) % FRAMES_PER_POLL
        if not self._frames_to_poll:
            self._posts += map(Post, self._editor.news())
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
        discarded = self._run_to_bring_back()
        undone = self._run_to_go_on_to()
        frame = self.simulation.frame(self._serial, _discarding(discarded) if discarded else playback.next_undo)
        frame.redo = _discarding(self._run) if undone else playback.next_redo
        frame.unsaved = self._run.is_unsaved
        return [Post(clock), Post(frame), *self._subscriptions.view(self.simulation.crowd, playback.history)]

    def _apply_and_record(self, tab: int, command: Command) -> None:
        if isinstance(command, Place):
            self._recorder.record_content(command.what, command.kind)
        run = self._run
        try:
            self._apply(tab, command)
        finally:
            if self._run is run and not isinstance(command, UNRECORDED):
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
            case Undo() if discarded := self._run_to_bring_back():
                self._discarded = None
                self._undone = self._run, discarded.playback.revision, discarded.playback.edit_count
                self._resume(discarded)
            case Undo():
                playback.undo()
            case Redo() if undone := self._run_to_go_on_to():
                self._discarded = self._run
                self._undone = None
                self._resume(undone)
            case Redo():
                playback.redo()
            case Say() | Hush():
                playback.handle_chat(command)
                if isinstance(command, Say):
                    self._recorder.record(Spoke())
            case Watch():
                self._subscriptions.watch(tab, command.who)
            case LoadLevel() | Launch():
                self._leave_for(self._open(command))
            case Restart():
                self._leave_for(self._open(self._run.launch or self._editor.reloading(self.simulation.level.name)))
            case SaveRecording():
                self._post(Download(f"lodur-run{SUFFIX}", self._recorder.packed()), tab)
                if self._recorder.is_full:
                    self._post(
                        Notice("warning", "This run outgrew its recording, which holds only the first part."), tab
                    )
            case SavePerformance():
                self._post(Download("lodur-performance.glb", self._performance()), tab)
            case FetchAvatar():
                self._send_avatar(tab, command.avatar)
            case Upload():
                self._uploads.add(tab, command)
                self._post(Done(), tab)
            case Import():
                self._import(tab)
            case SaveLevel():
                self._finish(tab, self._save_level(command))
            case SaveSort():
                self._finish(tab, self._editor.save_sort(self.simulation, command))
            case RenameContent():
                self._finish(tab, self._rename(command))
            case DeleteContent():
                self._finish(tab, self._delete(command))
            case RestoreContent():
                self._finish(tab, self._editor.restore(command.number))
            case _:
                commands.apply(playback, tab, command, partial(self._post, tab=tab))

    def _import(self, tab: int) -> None:
        documents = documents_in(self._uploads.take(tab))
        if any(isinstance(each, LevelDocument) for each in documents):
            names = self._editor.add(documents)
            self._finish(tab, f"Imported the level{'s' if names[1:] else ''} {', '.join(names):.200}.", level=names[0])
        else:
            name = self._editor.add_character(*documents)
            self._finish(tab, f"{name} is a new sort of puppet. Click the ground to place one.", sort=name)

    def _performance(self) -> bytes:
        if self._playback.performance is None:
            raise ValueError("This scenario has no bodies, so there is no motion to download.")
        if len(glb := self._playback.performance.glb()) > MOST_DOWNLOAD_BYTES:
            raise ValueError(f"That is over {MOST_DOWNLOAD_BYTES >> 20} MB. Download a recording, for `lodur replay`.")
        return glb

    def _send_avatar(self, tab: int, key: str) -> None:
        """Always answers, since the tab asks for one at a time."""
        model = AvatarModel(key, b"")
        try:
            if document := next((each for each in self._avatars() if key_of(each) == key), None):
                model = model_of(document)
        finally:
            self._post(model, tab)

    def _avatars(self) -> list[AvatarDocument]:
        """Returns the store's avatars and the world's, which may have been deleted from the store."""
        avatars = [self._store.get("avatar", name) for name in self._store.names("avatar")]
        if isinstance(self.simulation, PhysicsSimulation):
            state = self.simulation.physics.state
            avatars += [info.avatar for info in (*state.puppet_info.values(), *state.limbs.values()) if info.avatar]
        return avatars

    def _level(self, name: str) -> PhysicsSimulation:
        level = self._store.get("level", name)
        return PhysicsSimulation(open_level(level, self._store, self._room), level)

    def _scenario(self, command: Launch) -> PhysicsSimulation | CoreOnlySimulation:
        runner = ScenarioRunner(command, self._room)
        level = LevelDocument(command.scenario, runner.run.summary, SCENARIO_HINT, runner.camera())
        if runner.run.stage is None:
            return CoreOnlySimulation(level, runner)
        return PhysicsSimulation(PhysicsWorld(runner.run.stage, self._room, self._store), level, runner)

    def _open(self, opening: LoadLevel | Launch) -> Run:
        simulation = self._level(opening.name) if isinstance(opening, LoadLevel) else self._scenario(opening)
        recorder = Recorder(simulation, opening, self._store, self._room, self._speed)
        return Run(Playback(simulation, self._chat), recorder, opening if isinstance(opening, Launch) else None)

    def _leave_for(self, run: Run) -> None:
        if self._run.is_unsaved:
            self._discarded = self._run
        self._undone = None
        self._switch_to(run)

    def _resume(self, run: Run) -> None:
        self._switch_to(run)
        run.recorder.record(Commanded(0, SetSpeed(self._speed)))  # which may have changed since it was left

    def _switch_to(self, run: Run) -> None:
        if isinstance(self.simulation, PhysicsSimulation):
            for tab in [*self.simulation.physics.mouse_joints.by_tab, *self.simulation.sticks.by_tab]:
                self._let_go(tab)
        self._chat.abandon()
        self._drain_playback()
        self._run = run
        self._serial += 1
        self._post(self._editor.catalogue())
        self._post(self.simulation.scene(self._serial))
        self._post(Timeline(list(run.playback.history.log_entries), replaces=True))

    def _let_go(self, tab: int) -> None:
        if isinstance(self.simulation, PhysicsSimulation):
            self.simulation.physics.mouse_joints.release(tab)
            self.simulation.sticks.release(tab)
            self._recorder.record(Left(tab))

    def _run_to_bring_back(self) -> Run | None:
        return None if self._playback.has_undos else self._discarded

    def _run_to_go_on_to(self) -> Run | None:
        """Returns the run that `Undo` left, if the one that it brought back is as it was, and was not edited since."""
        run, revision, edit_count = self._undone or (None, None, None)
        return run if (revision, edit_count) == (self._playback.revision, self._playback.edit_count) else None

    def _save_level(self, command: SaveLevel) -> str:
        self.simulation.level = self._editor.save_level(self._playback, command)
        # A scrubbed-back world is saved as it is shown, which may be without the latest edits.
        self._run.saved_revision = self._playback.revision if self._playback.shows_every_edit else None
        self._post(self.simulation.scene(self._serial))
        return f"Saved the level {self.simulation.level.name}."

    def _rename(self, command: RenameContent) -> str:
        is_open = self._run.plays(command)
        notice = self._editor.rename(command)
        for run in self._runs_of(command):
            simulation = run.playback.simulation
            simulation.level = msgspec.structs.replace(simulation.level, name=command.to)
        if is_open:
            self._post(self.simulation.scene(self._serial))
        return notice

    def _delete(self, command: DeleteContent) -> str:
        notice = self._editor.delete(command)
        if not self._store.has("level", command.name):
            for run in self._runs_of(command):
                run.saved_revision = None
        return notice

    def _runs_of(self, command: RenameContent | DeleteContent) -> list[Run]:
        """Returns the runs of that level, among the open one and those that `Undo` and `Redo` can bring back."""
        runs = self._run, self._discarded, self._undone[0] if self._undone else None
        return [run for run in runs if run and run.plays(command)]

    def _finish(self, tab: int, notice: str, level: str | None = None, sort: str | None = None) -> None:
        self._post(Notice("info", notice), tab)
        for message in self._editor.news(has_saved=True):
            self._post(message)
        self._post(Done(level, sort), tab)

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
        return Origin(self._editor.name_of(info.sort), info.species, info.sort.resolve)


def _discarding(run: Run) -> str:
    return f"Discard the changes to {run.playback.simulation.level.name}"
