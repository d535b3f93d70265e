"""A puppet follows a clip. This is `lodur track`, and is not listed with the others, since it needs a file."""

from pathlib import Path

import mujoco
import numpy as np

import lodur
from lodur.motion import FRAME_RATE, Clip, Pose
from lodur_harness.scenarios.base.on_foot import OnFootRun
from lodur_harness.scenarios.hosts import DEFAULT_HOST

JOINTS = [index for index, region in enumerate(lodur.REGIONS) if region != "pelvis"]
PELVIS = lodur.REGIONS.index("pelvis")


class Tracking(OnFootRun):
    name = "track"
    summary = "A puppet follows an animation by its own muscles."

    def __init__(self, clip: Clip, policies: Path | None = None, host: str = DEFAULT_HOST) -> None:
        self._clip = clip
        self._wanted = clip.joint_positions()
        super().__init__(1, {}, None, policies, host)

    def set_up(self) -> None:
        self.build()
        joe = self.spawn("joe")
        joe.animate(self.pose_at(0.0))
        self._start_as_the_clip_does(joe)
        self.measure_gait(joe)
        self._bodies = [self.host.body(joe, region).id for region in lodur.REGIONS]
        self._errors_m: list[float] = []
        self.seconds = max(self._clip.seconds, self.frame_s)

    def _start_as_the_clip_does(self, joe: lodur.Character) -> None:
        """Sets the clip's first pose and velocity before the run, since it may open in mid-stride."""
        model = self.stage.model
        data = self.stage.data
        clip = self._clip
        root = model.body_jntadr[self.host.body(joe, "pelvis").id]
        first, second = (np.r_[pose.root_position, pose.root_rotation, pose.angles] for pose in (
            clip.pose_at(0.0), clip.pose_at(1 / FRAME_RATE)))  # fmt: skip
        span = slice(model.jnt_qposadr[root], model.jnt_qposadr[root] + len(first))
        data.qpos[span], later = first, data.qpos.copy()
        later[span] = second
        mujoco.mj_differentiatePos(model, data.qvel, 1 / FRAME_RATE, data.qpos, later)
        mujoco.mj_forward(model, data)

    def pose_at(self, seconds: float) -> Pose | np.ndarray:
        return self._clip.pose_at(seconds)

    def direct(self) -> None:
        self.joe.animate(self.pose_at(self.time + self.frame_s))

    def observe(self) -> None:
        super().observe()
        frame = min(round(self.time * FRAME_RATE), len(self._wanted) - 1)
        data = self.stage.data
        found = _from_pelvis(data.xpos[self._bodies], data.xquat[self._bodies[PELVIS]])
        wanted = _from_pelvis(self._wanted[frame], self._clip.root_rotation[frame])
        self._errors_m.append(float(np.linalg.norm(found - wanted, axis=1).mean()))
        if self.fell_at is not None:
            self.end_in(1.5)

    def _pelvis_xy(self) -> np.ndarray:
        return np.asarray(self.stage.data.xpos[self._bodies[PELVIS], :2])

    def probes(self) -> dict[str, float]:
        return {"joint_error_m": self._errors_m[-1] if self._errors_m else 0.0, **super().probes()}

    def measures(self) -> dict[str, float]:
        followed_s = self._clip.seconds if self.fell_at is None else self.fell_at
        return {
            "followed_to_end": float(self.fell_at is None),
            "joint_error_m": float(np.mean(self._errors_m[: max(round(followed_s / self.frame_s), 1)])),
            "followed_s": followed_s,
            "clip_s": self._clip.seconds,
            "moved_m": self.moved_m(),
            "clip_moved_m": float(np.hypot(*(self._clip.root_position[-1] - self._clip.root_position[0])[:2])),
            "end_error_m": float(np.hypot(*(self._pelvis_xy() - self._clip.root_position[-1, :2]))),
            "clip_path_m": float(np.hypot(*np.diff(self._clip.root_position[:, :2], axis=0).T).sum()),
            "slide_m_s": self.footfalls.measures()["slide_m_s"],
        }


def _from_pelvis(positions: np.ndarray, rotation: np.ndarray) -> np.ndarray:
    """Returns the joints relative to the pelvis and its heading. Its tilt is kept, and so counts as error."""
    w, x, y, z = rotation
    yaw = np.arctan2(2 * (w * z - x * y), 1 - 2 * (x * x + z * z))
    turn = np.array([[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
    return (positions[JOINTS] - positions[PELVIS]) @ turn  # type: ignore[no-any-return]
