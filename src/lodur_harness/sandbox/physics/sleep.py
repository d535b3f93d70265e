"""Controls MuJoCo's sleeping, which makes pooled and resting bodies cost nothing."""

import mujoco

_READY = -1  # the tree falls asleep in the next step, before it can move
_WIDE_AWAKE = -1 - mujoco.mjMINAWAKE


class Sleep:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData) -> None:
        self._model = model
        self._data = data

    def allow(self, body: int, allowed: bool = True) -> None:
        policy = mujoco.mjtSleepPolicy.mjSLEEP_ALLOWED if allowed else mujoco.mjtSleepPolicy.mjSLEEP_NEVER
        self._model.tree_sleep_policy[self._model.body_treeid[body]] = policy

    def wake(self, body: int) -> None:
        """Wakes a body, along with whatever rests on it."""
        tree = self._model.body_treeid[body]
        if tree >= 0 and self._data.tree_asleep[tree] >= 0:
            self._data.qvel[self._model.tree_dofadr[tree]] = -0.0  # MuJoCo takes any set bit as a nudge
            mujoco.mj_kinematics(self._model, self._data)
        elif tree >= 0:
            self._data.tree_asleep[tree] = _WIDE_AWAKE

    def put_to_sleep(self, body: int) -> None:
        tree = self._model.body_treeid[body]
        first = self._model.tree_dofadr[tree]
        self._data.qvel[first : first + self._model.tree_dofnum[tree]] = 0
        if self._data.tree_asleep[tree] < 0:
            self._data.tree_asleep[tree] = _READY
