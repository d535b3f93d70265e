"""A training run in a folder: it starts or resumes, and keeps a checkpoint and the policy so far."""

import copy
import hashlib
import re
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from boltons.fileutils import atomic_save
from threadpoolctl import threadpool_limits

from lodur.body.policy import SHIPPED_FOLDER, description_of, observations_in
from lodur.body.tracking.observation import LAYOUTS
from lodur.body.tracking.record import RISE, SKILLS, WALK
from lodur.common.envelope import layout_of
from lodur.core.model.targets import CLIMBING, FOLLOWING, LIFTING, WALKING
from lodur.motion import Clip, read_bvh, read_gltf
from lodur.training.envs.reference_motions import augmented_table, reference_table
from lodur.training.envs.reset_states import reset_states
from lodur.training.envs.rollout import TASKS
from lodur.training.learning.export import Expert, read_policy, write_policy
from lodur.training.learning.ppo import PpoTrainer
from lodur.training.learning.settings import TRAINABLE, Settings
from lodur.training.learning.stored_names import changed_settings, first_release_fields, restored_batch, stored_settings
from lodur.training.workers import Workers

FORMAT_VERSION = 1
NEAREST_GAIT = {LIFTING: CLIMBING}  # from whose expert a new one starts, if not the walk's
NEW_GAIT_WIDENING = 1.7  # of the inputs' limits, since another gait goes beyond the walk's
LARGEST_CHECKPOINT_BYTES = 256 * 2**20


def _split(clip: Path) -> tuple[Path, str]:
    """The file and the animation's name, from `moves.glb#Jog`."""
    found = re.fullmatch(r"(.*\.(?:glb|gltf))#(.+)", str(clip), re.IGNORECASE)
    return (Path(found[1]), found[2]) if found else (clip, "")


def _read_clip(clip: Path) -> Clip:
    file, name = _split(clip)
    return read_gltf(file, name or None) if file.suffix.lower() in (".glb", ".gltf") else read_bvh(file)


def _digest(clip: Path) -> str:
    file, name = _split(clip)
    return hashlib.sha256(file.read_bytes() + name.encode()).hexdigest()


class TrainingRun:
    """Resumes the folder's checkpoint if it has one. Otherwise it takes its networks from `start`, if given."""

    def __init__(self, folder: Path, settings: Settings, clips: Sequence[Path] = (), start: Path | None = None) -> None:
        self.settings, (self._skill, self._gait) = settings, TRAINABLE[settings.skill]
        self.checkpoint, self.policy = folder / f"{settings.skill}.checkpoint", folder / f"{SKILLS[self._skill]}.onnx"
        if clips and settings.skill not in ("walk", "clip"):
            raise ValueError("Only the walk and the clip expert learn from clips.")
        torch.set_num_threads(1)  # the networks are small, and the other cores are for rollouts
        threadpool_limits(1)  # as in a worker: NumPy's products round differently on more threads
        table_of = augmented_table if self._gait == FOLLOWING else reference_table
        dataset = reset_states() if self._skill == RISE else table_of([_read_clip(clip) for clip in clips])
        self._trainer = PpoTrainer(settings, dataset)
        self._clips = [_digest(clip) for clip in clips]
        self.curves: list[dict[str, float]] = []
        self._commands: list[str] = []
        if self.checkpoint.exists():
            self._resume(self._read(self.checkpoint))
        elif start is not None and start.suffix == ".onnx":
            experts = read_policy(start, self._skill)
            expert = experts.get(self._gait) or experts.get(NEAREST_GAIT.get(self._gait, WALKING), experts[WALKING])
            widening = 1.0 if self._gait in experts else NEW_GAIT_WIDENING
            self._trainer.start_from_policy(expert.weights(widening), expert.inputs)
            self._commands = expert.commands
        elif start is not None:
            self._load_networks(self._read(start))
        words = [*settings.as_arguments(), *(word for clip in clips for word in ("--clip", clip.name))]
        command = shlex.join(["lodur", "train", *words, *(("--from", start.name) if start else ())])
        self._commands += [command] * (command not in self._commands[-1:])

    @property
    def steps_done(self) -> int:
        return self._trainer.steps_done

    def iterate(self, workers: Workers) -> dict[str, float]:
        """One rollout and one update. Returns the new point of each learning curve."""
        self.curves.append(self._trainer.iterate(workers.map))
        return self.curves[-1]

    def save(self) -> None:
        """Write the checkpoint and the policy."""
        trainer = self._trainer
        exported = trainer.averaged_policy or trainer.policy
        env_fields = trainer.batches[0].envs.dtype.descr
        state = {
            "version": FORMAT_VERSION,
            "description": description_of(self._skill),
            "settings": stored_settings(self.settings),
            "clips": self._clips,
            "commands": self._commands,
            "curves": self.curves,
            "schooling": trainer.steps_inherited + trainer.steps_done,  # the networks' steps, over all their runs
            "networks": [trainer.policy.state_dict(), trainer.critic.state_dict()],
            "averaged": exported.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in trainer.optimisers],
            "env_fields": env_fields,
            "pupil_layout": layout_of(env_fields),  # the first release reads this in place of `env_fields`
            "pupils": [torch.from_numpy(batch.envs.view(np.uint8)) for batch in trainer.batches],
            "rows": [
                None if each.observations is None else torch.tensor(each.observations) for each in trainer.batches
            ],
        }
        with atomic_save(str(self.checkpoint), overwrite_part=True) as saved:
            torch.save(state, saved)
        expert = Expert.of(exported.weights(), LAYOUTS[self._skill], self._commands)
        write_policy(self.policy, self._skill, self._other_experts() | {self._gait: expert})

    def _other_experts(self) -> dict[int, Expert]:
        """The gaits that this run does not train come from the folder's policy, or else from the package's."""
        experts: dict[int, Expert] = {}
        for file in (SHIPPED_FOLDER / self.policy.name, self.policy):
            if self._skill == WALK and file.exists():
                experts |= read_policy(file, self._skill)
        return experts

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
                if key not in ("lodur.skill", "lodur.observations") and description.get(key) != wanted:
                    raise ValueError(f"a {self.settings.skill} policy differs in its {key.removeprefix('lodur.')}")
            state["observations"] = observations_in(description, self._skill)
        except (OSError, ValueError) as error:
            raise ValueError(f"The checkpoint {file} cannot be used: {getattr(error, 'strerror', error)}.") from None
        return state

    def _load_networks(self, state: dict[str, Any]) -> None:
        policy, critic = state["networks"]
        self._trainer.policy.load_by_name(policy, state["observations"])
        self._trainer.critic.load_by_name(critic, [*state["observations"], *TASKS[self._skill].privileged])
        self._trainer.has_normalisers, self._commands = True, state["commands"]
        self._trainer.steps_inherited = state["schooling"]

    def _resume(self, state: dict[str, Any]) -> None:
        trainer = self._trainer
        changed = changed_settings(state["settings"] | {"steps": self.settings.steps}, self.settings)
        changed += ["clips"] * (state["clips"] != self._clips)
        if changed:
            raise ValueError(
                f"{self.checkpoint} is a run with other settings: {', '.join(changed)}. To resume it, change only "
                "--steps. To build on it, give it to --from, with another --out."
            )
        self._load_networks(state)
        trainer.averaged_policy = copy.deepcopy(trainer.policy)
        trainer.averaged_policy.load_by_name(state.get("averaged", state["networks"][0]), state["observations"])
        has_grown = tuple(state["observations"]) != LAYOUTS[self._skill]
        for optimiser, saved in zip(trainer.optimisers, state["optimisers"], strict=True):
            # The moments of a layer that has gained inputs start afresh.
            shapes = [parameter.shape for parameter in optimiser.param_groups[0]["params"]]
            kept = {index: each for index, each in saved["state"].items() if each["mean"].shape == shapes[index]}
            optimiser.load_state_dict(saved | {"state": kept})
        self.curves = state["curves"]
        trainer.steps_done = int(self.curves[-1]["steps"]) if self.curves else 0
        trainer.steps_inherited -= trainer.steps_done
        dtype = np.dtype(state.get("env_fields") or first_release_fields(self.settings.skill))
        if state["pupil_layout"] == layout_of(dtype.descr):
            trainer.batches = [
                restored_batch(batch, envs.numpy().view(dtype), None if latest is None or has_grown else latest.numpy())
                for batch, envs, latest in zip(trainer.batches, state["pupils"], state["rows"], strict=True)
            ]
