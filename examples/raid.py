"""A small game with no screen: a raider, on a stick, against guards who play the game's own animation.

python examples/raid.py [take.glb]
"""

import sys
from math import atan2, cos, dist, sin

import mujoco
import numpy as np

import lodur
from lodur.motion import Pose, Recorder
from lodur.mujoco import TIMESTEP_S, Stage

FRAME_S, SECONDS, PATROL_SPEED, FLOOR_M = 1 / 60, 50, 1.1, 1.28
COVER = (9.0, -4.5, 0.0)
SIGHT_M, RELOAD_S, DOWN_S = 9.0, 2.0, 3.0
BEATS = {  # each guard walks to and fro between two points
    "Abe": ((6, -1, 0), (6, 2, 0)),
    "Bea": ((11, 0, 0), (11, -3, 0)),
    "Cy": ((16, 3, FLOOR_M), (16, -3, FLOOR_M)),
    "Dot": ((18, -3, FLOOR_M), (18, 3, FLOOR_M)),
}
RESOLVES = {"Abe": 0.5, "Bea": 1.0, "Cy": 0.05, "Dot": 0.6}
AIMING = {"shoulder_flex_r": 1.45, "elbow_r": 0.15}


def level(*boxes: tuple[float, ...]) -> mujoco.MjSpec:
    geoms = "".join(f'<geom type="box" pos="{x} {y} {z}" size="{a} {b} {z}"/>' for x, y, z, a, b in boxes)
    pistol = '<body name="pistol" pos="0 3 .1"><freejoint/><geom type="box" size=".09 .015 .04" mass="1"/></body>'
    return mujoco.MjSpec.from_string(
        f'<mujoco><option timestep="{TIMESTEP_S}"/><worldbody><geom type="plane" size="0 0 1"/>{geoms}{pistol}'
        "</worldbody></mujoco>"
    )


def building() -> mujoco.MjSpec:
    walls = [(12, 7, 1.5, 9, 0.1), (12, -7, 1.5, 9, 0.1), (21, 0, 1.5, 0.1, 7), (7.5, -4.8, 1.0, 0.1, 1.4)]
    stairs = [(12.75 + 0.3 * step, 5, 0.08 * (step + 1), 0.15, 1.5) for step in range(8)]
    return level(*walls, *stairs, (18, 0, FLOOR_M / 2, 3, 7))


def step(stage: Stage) -> None:
    stage.tick(FRAME_S)
    mujoco.mj_step(stage.model, stage.data, stage.substeps)


def walk_cycle() -> list[Pose]:
    """Stands in for an animator's clip: two steps, recorded from a puppet."""
    stage, poses = Stage(level()), []
    stage.spawn("model").want(lodur.Move((PATROL_SPEED, 0)))
    for _ in range(300):
        step(stage)
        poses.append(stage.pose_of("model"))
    frames = min(range(45, 90), key=lambda count: np.abs(poses[200 + count].angles - poses[200].angles).sum())
    return poses[200 : 200 + frames]


class Guard:
    def __init__(self, stage: Stage, name: str, cycle: list[Pose]) -> None:
        self.stage, self.beat, self.cycle = stage, list(BEATS[name]), cycle
        self.me = stage.spawn(name, at=self.beat[0], resolve=RESOLVES[name])
        self.at, self.heading, self.frame, self.fired_at = np.array(self.beat[0], float), 0.0, 0, 0.0
        self.stood_at = 0.0

    def animate(self, target: np.ndarray | None) -> None:
        """Patrols, or stands and aims. While the physics has it, it is given a pose to come back to."""
        is_own = not self.stage.is_simulated(self.me)
        if not is_own:
            self.at[:2] = self.stage.pose_of(self.me).root_position[:2]
        elif target is None and dist(self.at[:2], self.beat[1][:2]) < 0.4:
            self.beat.reverse()
        x, y, _ = (self.beat[1] if target is None else target) - self.at
        turn = (atan2(y, x) - self.heading + np.pi) % (2 * np.pi) - np.pi
        self.heading += np.clip(turn, -3 * FRAME_S, 3 * FRAME_S) * is_own
        angles = np.zeros(len(lodur.MUSCLES))
        if is_own and target is None:
            self.frame += 1
            self.at[:2] += PATROL_SPEED * FRAME_S * np.array([cos(self.heading), sin(self.heading)])
            angles = self.cycle[self.frame % len(self.cycle)].angles
        elif is_own:
            angles[[lodur.MUSCLES.index(each) for each in AIMING]] = list(AIMING.values())
        rotation = np.array([cos(self.heading / 2), 0, 0, sin(self.heading / 2)])
        self.stage.set_pose(self.me, Pose(angles, self.at + np.array([0, 0, 0.91]), rotation))

    def is_down(self) -> bool:
        if self.me.conscious and self.me.upright:
            self.stood_at = self.stage.crowd.time
        return bool(self.me.wounds) and self.stage.crowd.time > self.stood_at + DOWN_S

    def fire(self, target: np.ndarray, random: np.random.Generator) -> None:
        if not self.stage.is_simulated(self.me) and self.stage.crowd.time > self.fired_at + RELOAD_S:
            self.fired_at, muzzle = self.stage.crowd.time, self.at + np.array([0, 0, 1.4])
            self.stage.shoot(muzzle, target - muzzle + random.normal(0, 0.9, 3), severity=0.1, by=self.me)


def stick(time: float) -> tuple[float, float]:
    """Stands in for a gamepad."""
    return (1.0, 0.0) if 2 < time < 5 else (0.0, 0.0)


def play(seed: int = 1) -> tuple[Stage, list[lodur.Event], Recorder]:
    stage, cycle, random = Stage(building(), seed, capacity=16, simulated=4), walk_cycle(), np.random.default_rng(seed)
    raider = stage.spawn("raider", at=(-4, 0, 0), resolve=1.0)
    stage.attach(raider, "hand_r", "pistol")
    guards = [Guard(stage, name, cycle) for name in BEATS]
    recorder, log, fired_at, is_ordered = Recorder(stage), [], 3.0, False

    while (time := stage.crowd.time) < SECONDS:
        chest = stage.pose_of(raider).root_position + np.array([0, 0, 0.35])
        for guard in guards:
            is_seen = guard.me.conscious and raider.conscious and dist(chest, guard.at) < SIGHT_M
            guard.animate(chest if is_seen else None)
            if is_seen:
                guard.fire(chest, random)

        # The raider shoots the nearest guard that stands in range, until one is down.
        fallen = [each.me for each in guards if each.is_down()]
        nearest = min(guards, key=lambda each: dist(each.at, chest))
        is_fighting = not fallen and dist(nearest.at, chest) < SIGHT_M
        raider.want(lodur.Move(stick(time)))
        raider.aim("hand_r", stage.pose_of(nearest.me).root_position + np.array([0, 0, 0.4]) if is_fighting else None)
        if is_fighting and raider.holding and time > fired_at + RELOAD_S:
            pistol, fired_at = stage.data.body("pistol"), time
            stage.shoot(pistol.xpos, pistol.xmat[::3], severity=0.8, by=raider)

        # The bravest guard goes for the first to fall.
        if fallen and not is_ordered:
            medic = max((each.me for each in guards if each.me not in fallen), key=lambda me: me.resolve)
            is_ordered = True
            stage.simulate(medic)
            medic.want(lodur.Drag(fallen[0].name, to=COVER))

        step(stage)
        recorder.record()
        for event in stage.crowd.events():
            log.append(event)
            if event.kind == "recovered":
                stage.resume(event.who)
    return stage, log, recorder


if __name__ == "__main__":
    _, events, take = play()
    for each in events:
        if each.kind not in ("felt", "startle", "brace"):
            print(f"{each.time:5.1f} s  {each.who:7}{each.kind:11}{each.cause or ''}")
    if sys.argv[1:]:
        take.write(sys.argv[1])
