"""Runs the soak test: half in one level, where leaks have time to grow, and half with frequent loads."""

import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

import lodur
from lodur.content import ContentStore
from lodur_harness.sandbox import Room, Sandbox
from lodur_harness.sandbox.simulation.physical import PhysicsSimulation
from lodur_harness.server.game_loop import encode
from lodur_harness.server.protocol import Command, Message
from lodur_harness.server.protocol.inspector import Vocabulary
from lodur_harness.server.protocol.scene import Catalogue, Effect, Frame
from lodur_harness.server.protocol.shared import Clock, Notice, Pause, Timeline
from lodur_harness.soak import leaks
from lodur_harness.soak.random_player import Move, RandomPlayer

ROOM = Room(puppets=2, objects=6, links=2)
LEVEL = "Open ground"
TAB = 1
SAMPLES = 16  # in each half
LOAD_EVERY_S = 30.0
WARMING_UP_S = 120.0  # at the start of each half memory is not judged, since history and caches are filling
CLOCKS_APART_S = 0.01
_from_the_wire = msgspec.json.Decoder(Message).decode


@dataclass
class Report:
    seed: int
    minutes: float = 0.0
    frames: int = 0
    cpu_s: float = 0.0
    commands: dict[str, int] = field(default_factory=dict)  # accepted commands, by type
    refused: int = 0
    blasts: int = 0
    severings: int = 0
    blow_ups: list[str] = field(default_factory=list)  # that the player was told of
    memory_mb: list[float] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


class _FaultError(Exception):
    pass


def soak(minutes: float, seed: int, progress: Callable[[float], None] = lambda minutes: None) -> Report:
    """Plays at random for `minutes` of simulated time, or until the first fault. The user's content is not touched."""
    with TemporaryDirectory() as folder:
        return Soak(Sandbox(ContentStore(folder), LEVEL, ROOM), seed).run(minutes, progress)


class Soak:
    def __init__(self, world: Sandbox, seed: int) -> None:
        self._world = world
        self._player = RandomPlayer(seed, ROOM)
        self._report = Report(seed)
        self._scratch = lodur.Crowd()
        self._played_s = 0.0
        self._speed = 1.0
        self._is_paused = False

    def run(self, minutes: float, progress: Callable[[float], None] = lambda minutes: None) -> Report:
        report = self._report
        began = time.process_time()
        try:
            self._receive(self._world.join(TAB))
            self._receive_views()
            for is_loading in (False, True):
                if not report.faults:
                    self._play_half(30 * minutes, is_loading, progress)
        except _FaultError as fault:
            report.faults.append(f"At frame {report.frames}: {fault}")
        except Exception:
            report.faults.append(f"Crash at frame {report.frames}: {traceback.format_exc().rstrip()}")
        report.minutes = self._played_s / 60
        report.cpu_s = time.process_time() - began
        return report

    def _play_half(self, seconds: float, is_loading: bool, progress: Callable[[float], None]) -> None:
        start = load_due = self._played_s
        memory: list[float] = []
        tables: list[Counter[str]] = []
        for sample in range(1, SAMPLES + 1):
            while self._played_s < start + seconds * sample / SAMPLES:
                if is_loading and self._played_s >= load_due:
                    load_due = self._played_s + LOAD_EVERY_S
                    self._play_move(self._player.load())
                self._play_move(self._player.move())
                progress(self._played_s / 60)
            tables.append(leaks.table_sizes(self._world))
            is_warm = seconds >= 2 * WARMING_UP_S and seconds * sample / SAMPLES > WARMING_UP_S
            if is_warm or sample == SAMPLES:
                memory.append(leaks.memory_mb())
        self._report.memory_mb += [round(each, 1) for each in memory]
        self._report.faults += leaks.leaks(memory, tables)

    def _play_move(self, move: Move) -> None:
        for each in move:
            if isinstance(each, float):
                self._wait(each)
            else:
                self._command(each)
            self._receive_views()
        try:  # a restore checks every field of every character
            self._scratch.restore(self._world.simulation.crowd.snapshot())
        except ValueError as error:
            raise _FaultError(f"A character holds a NaN or a wrong index. {error}") from None

    def _command(self, command: Command) -> None:
        report = self._report
        name = type(command).__name__
        refused = report.refused
        self._world.handle(TAB, command)
        self._receive(post.message for post in self._world.news())
        if report.refused == refused:
            report.commands[name] = report.commands.get(name, 0) + 1
        self._check_physics()

    def _wait(self, seconds: float) -> None:
        if self._is_paused:
            self._command(Pause(False))
        for _ in range(round(seconds / (self._speed * self._world.frame_s))):
            self._world.step()
            self._report.frames += 1
            self._played_s += self._speed * self._world.frame_s
            self._check_physics()
        self._receive(post.message for post in self._world.news())

    def _check_physics(self) -> None:
        if isinstance(play := self._world.simulation, PhysicsSimulation):
            data = play.physics.data
            if not np.isfinite(data.qpos.sum() + data.qvel.sum()):
                raise _FaultError("The physics holds a NaN.")
            # Going back on purpose turns both clocks back. A reset turns only MuJoCo's.
            if abs(data.time - play.crowd.time) > CLOCKS_APART_S:
                raise _FaultError(
                    f"The physics was silently reset: it is at {data.time:.2f} s of {play.crowd.time:.2f}."
                )

    def _receive_views(self) -> None:
        self._receive(post.message for post in self._world.view())

    def _receive(self, messages: Iterable[Message]) -> None:
        report = self._report
        for sent in messages:
            try:  # JSON has null in place of a NaN, which does not decode as a number
                message = _from_the_wire(encode(sent))
            except msgspec.ValidationError as error:
                raise _FaultError(f"The page was sent a NaN in a {type(sent).__name__}: {error}") from None
            match message:
                case Frame():
                    self._player.frame = message
                case Catalogue():
                    self._player.catalogue = message
                case Vocabulary():
                    self._player.vocabulary = message
                case Clock():
                    self._speed = message.speed
                    self._is_paused = message.paused
                case Notice(level="warning"):
                    report.refused += 1
                case Notice(level="error"):
                    report.blow_ups.append(f"At frame {report.frames}: {message.text}")
                case Effect(kind="blast"):
                    report.blasts += 1
                case Timeline(replaces=False):
                    report.severings += sum(each.kind == "severed" for each in message.happenings)
