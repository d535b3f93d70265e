"""A training run in a folder: it starts or resumes, and keeps a checkpoint and the policy so far."""

import dataclasses
import hashlib
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from boltons.fileutils import atomic_save
from threadpoolctl import threadpool_limits

from lodur.body.policy import description_of
from lodur.body.tracking.record import RISE, SKILLS
from lodur.common.envelope import layout_of
from lodur.motion import read_bvh
from lodur.training.export import write_policy
from lodur.training.lessons.clips import table_of
from lodur.training.lessons.fallen import starting_states
from lodur.training.ppo import Trainer
from lodur.training.settings import Settings
from lodur.training.workers import Workers

FORMAT_VERSION = 1
LARGEST_CHECKPOINT_BYTES = 256 * 2**20


class Course:
    """`start` is another run's checkpoint, whose networks this one takes if it is not resuming its own."""

    def __init__(self, folder: Path, settings: Settings, clips: Sequence[Path] = (), start: Path | None = None) -> None:
        self.settings, self._skill = settings, SKILLS.index(settings.skill)
        self.checkpoint, self.policy = (folder / f"{settings.skill}.{kind}" for kind in ("checkpoint", "onnx"))
        if clips and settings.skill != "walk":
            raise ValueError("Only the walk policy learns from clips.")
        torch.set_num_threads(1)  # the networks are small, and the other cores are for rollouts
        threadpool_limits(1)  # as in a worker: NumPy's products round differently on more threads
        material = starting_states() if self._skill == RISE else table_of([read_bvh(clip) for clip in clips])
        self._trainer = Trainer(settings, material)
        self._clips = [hashlib.sha256(clip.read_bytes()).hexdigest() for clip in clips]
        self.curves: list[dict[str, float]] = []
        self._commands: list[str] = []
        if self.checkpoint.exists():
            self._resume(self._read(self.checkpoint))
        elif start is not None:
            self._take_networks(self._read(start))
        words = [*settings.as_arguments(), *(word for clip in clips for word in ("--clip", clip.name))]
        command = shlex.join(["lodur", "train", *words, *(("--from", start.name) if start else ())])
        self._commands += [command] * (command not in self._commands[-1:])

    @property
    def steps_done(self) -> int:
        return self._trainer.steps_done

    def learn(self, workers: Workers) -> dict[str, float]:
        self.curves.append(self._trainer.learn(workers.map))
        return self.curves[-1]

    def save(self) -> None:
        trainer = self._trainer
        state = {
            "version": FORMAT_VERSION,
            "description": description_of(self._skill),
            "settings": dataclasses.asdict(self.settings),
            "clips": self._clips,
            "commands": self._commands,
            "curves": self.curves,
            "schooling": trainer.steps_inherited + trainer.steps_done,
            "networks": [trainer.policy.state_dict(), trainer.critic.state_dict()],
            "optimisers": [optimiser.state_dict() for optimiser in trainer.optimisers],
            "pupil_layout": layout_of(trainer.classrooms[0].pupils.dtype.descr),
            "pupils": [torch.from_numpy(room.pupils.view(np.uint8)) for room in trainer.classrooms],
            "rows": [None if room.rows is None else torch.tensor(room.rows) for room in trainer.classrooms],
        }
        with atomic_save(str(self.checkpoint), overwrite_part=True) as saved:
            torch.save(state, saved)
        write_policy(self.policy, self._skill, trainer.policy.weights(), self._commands)

    def _read(self, file: Path) -> dict[str, Any]:
        try:
            if file.stat().st_size > LARGEST_CHECKPOINT_BYTES:
                raise ValueError(f"it is over {LARGEST_CHECKPOINT_BYTES >> 20} MB")
            try:
                state: dict[str, Any] = torch.load(file, weights_only=True)  # which runs no code from the file
                version, description = state["version"], dict(state["description"])
            except Exception:  # its errors share no base class
                raise ValueError("`lodur train` did not write it, or it is damaged") from None
            if version != FORMAT_VERSION:
                raise ValueError(f"its format is version {version}, and this release reads {FORMAT_VERSION}")
            for key, wanted in description_of(self._skill).items():
                if key != "lodur.skill" and description.get(key) != wanted:
                    raise ValueError(f"a {self.settings.skill} policy differs in its {key.removeprefix('lodur.')}")
        except (OSError, ValueError) as error:
            raise ValueError(f"The checkpoint {file} cannot be used: {getattr(error, 'strerror', error)}.") from None
        return state

    def _take_networks(self, state: dict[str, Any]) -> None:
        for network, weights in zip((self._trainer.policy, self._trainer.critic), state["networks"], strict=True):
            network.load_state_dict(weights)
        self._trainer.is_calibrated, self._commands = True, state["commands"]
        self._trainer.steps_inherited = state["schooling"]

    def _resume(self, state: dict[str, Any]) -> None:
        trainer, was = self._trainer, state["settings"] | {"clips": state["clips"], "steps": self.settings.steps}
        now = dataclasses.asdict(self.settings) | {"clips": self._clips}
        if changed := [name for name in now if was.get(name, now[name]) != now[name]]:
            raise ValueError(
                f"{self.checkpoint} is a run with other settings: {', '.join(changed)}. To resume it, change only "
                "--steps. To build on it, give it to --from, with another --out."
            )
        self._take_networks(state)
        for optimiser, memory in zip(trainer.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(memory)
        self.curves = state["curves"]
        trainer.steps_done = int(self.curves[-1]["steps"]) if self.curves else 0
        trainer.steps_inherited -= trainer.steps_done
        # Pupils from another release's lessons just start new episodes.
        kind = trainer.classrooms[0].pupils.dtype
        if state["pupil_layout"] == layout_of(kind.descr):
            trainer.classrooms = [
                room._replace(pupils=pupils.numpy().view(kind), rows=None if rows is None else rows.numpy())
                for room, pupils, rows in zip(trainer.classrooms, state["pupils"], state["rows"], strict=True)
            ]
