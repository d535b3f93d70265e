"""The pixel being as a Gymnasium environment: `gymnasium.make("lodur_harness.gym:Being-v0")`."""

from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, get_args

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from lodur_harness.being.land import WIDTH
from lodur_harness.headless import ActionRefusedError, Being, Side
from lodur_harness.server.protocol.being import State

__all__ = ["ACTIONS", "STATES", "BeingEnv"]

STEP_S = 1
STATES: tuple[str, ...] = get_args(State)
TOKENS_PER_THOUGHT = 40
EPISODE_STEPS = 3600
READINGS = {"heart_bpm": 300.0, "breaths_per_minute": 100.0, "fatigue": 1.0, "pain": 1.0}  # and their upper bounds
MOST_FOOD = 11.0  # helpings: a full track, and all that can wait for it

Observation: TypeAlias = dict[str, Any]


def _halt(being: Being) -> None:
    if being.state != "sitting":
        being.stand()


def _think(being: Being) -> None:
    _halt(being)
    being.think(TOKENS_PER_THOUGHT)


# A move ends at the next fruit, since one step could carry the being past every place from which to eat it.
_ACTIONS: dict[str, Callable[[Being], None]] = {
    "stand": Being.stand,
    "walk_left": lambda being: being.walk(-(being.surroundings.left.fruit or WIDTH)),
    "walk_right": lambda being: being.walk(being.surroundings.right.fruit or WIDTH),
    "run_left": lambda being: being.run(-(being.surroundings.left.fruit or WIDTH)),
    "run_right": lambda being: being.run(being.surroundings.right.fruit or WIDTH),
    "sit": Being.sit,
    "eat": Being.eat,
    "think": _think,
}
ACTIONS = tuple(_ACTIONS)


class BeingEnv(gymnasium.Env[Observation, np.int64]):
    """Each episode is a new life in the land of `world`, or in the default land. Each step survived earns 1.

    An action is an index into `ACTIONS`, and lasts for one step, which is a simulated second.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012 (Gymnasium's own)

    def __init__(self, world: str | PathLike[str] | None = None, render_mode: str | None = None) -> None:
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"Unknown render mode {render_mode!r}. Choose from: None, 'rgb_array'.")
        self.render_mode = render_mode
        self._world = None if world is None else Path(world).expanduser().absolute()
        self.being: Being = Being(self._world)  # this episode's; `reset` replaces it
        self.action_space = spaces.Discrete(len(ACTIONS))
        organs = len(self.being.character.organs)
        self.observation_space = spaces.Dict(
            {level: _box(organs) for level in ("oxygen", "glucose", "activity")}
            | {name: _box(1, most) for name, most in (READINGS | {"food": MOST_FOOD}).items()}
            | {thing: _box(2) for thing in Side._fields}
            | {flag: spaces.Discrete(2) for flag in ("hungry", "airway_blocked", "has_fruit_in_reach")}
            | {"state": spaces.Discrete(len(STATES))}
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Starts a new life, in the folder's land as it is now."""
        if options:
            raise ValueError(f"The being takes no options, and was given: {', '.join(map(str, options))}.")
        super().reset(seed=seed)
        self.being = Being(self._world, int(self.np_random.integers(2**63)))
        return self._observe(), self._info("")

    def step(self, action: np.int64 | int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """A refused action leaves the being where it is for the step, and `info["refusal"]` says why."""
        if action not in self.action_space:
            choices = ", ".join(f"{index} ({name})" for index, name in enumerate(ACTIONS))
            raise ValueError(f"Unknown action {action!r}. Choose from: {choices}.")
        being = self.being
        refusal = ""
        try:
            _ACTIONS[ACTIONS[action]](being)
        except ActionRefusedError as error:
            refusal = str(error)
            with suppress(ActionRefusedError):
                _halt(being)
        being.advance(STEP_S)
        alive = being.character.alive
        return self._observe(), float(alive), not alive, False, self._info(refusal)

    def render(self) -> Any:
        """In the mode `rgb_array`, 512 rows of 1024 RGB pixels."""
        return self.being.render() if self.render_mode else None

    def _observe(self) -> Observation:
        character = self.being.character
        organs = character.organs
        left, right, has_fruit_in_reach = self.being.surroundings
        food = sum(organs.stomach.track) + organs.stomach.waiting
        return {
            "oxygen": _array([each.oxygen for each in organs]),
            "glucose": _array([each.glucose for each in organs]),
            "activity": _array([each.activity for each in organs]),
            **{name: _array([getattr(character, name)], most) for name, most in READINGS.items()},
            "food": _array([food], MOST_FOOD),
            **{
                thing: _array([1.0 if pixels is None else pixels / WIDTH for pixels in sides])
                for thing, *sides in zip(Side._fields, left, right, strict=True)
            },
            "hungry": np.int64(character.hungry),
            "airway_blocked": np.int64(character.airway_blocked),
            "has_fruit_in_reach": np.int64(has_fruit_in_reach),
            "state": np.int64(STATES.index(self.being.state)),
        }

    def _info(self, refusal: str) -> dict[str, Any]:
        cause = self.being.character.cause_of_death or ""
        return {"age_s": self.being.age_s, "refusal": refusal, "cause_of_death": cause}


def _box(size: int, most: float = 1.0) -> spaces.Space[Any]:
    return spaces.Box(0.0, most, (size,), np.float32)


def _array(values: list[float], most: float = 1.0) -> NDArray[np.float32]:
    """A being that has been tuned can pass the bounds."""
    return np.array([most if each > most else each for each in values], np.float32)


gymnasium.register("Being-v0", f"{__name__}:BeingEnv", max_episode_steps=EPISODE_STEPS)
