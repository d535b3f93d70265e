"""Hits a character that walks or runs on a clip, and measures its passing to the physics and back.

python tests/stage/measure_handover.py [SEEDS [FIRST]]
"""

import sys
from functools import cache
from math import cos, sin, tau
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from playing import frames, stage_with

import lodur
from lodur.motion import Clip, Pose, Recorder

SECONDS, HEALED_AT_S, AROUND = 22, 5, 3


@cache
def clip_at(speed):
    stage = stage_with()
    stage.spawn("model").want(lodur.Move((speed, 0)))
    recorder = Recorder(stage)
    for _ in frames(stage, SECONDS + 4):
        recorder.record()
    return recorder.clip("model")


def turned(pose, heading, origin):
    (x, y, z), (w, i, j, k), c, s = pose.root_position, pose.root_rotation, cos(heading / 2), sin(heading / 2)
    position = np.array([x * cos(heading) - y * sin(heading), x * sin(heading) + y * cos(heading), z]) + origin
    return Pose(pose.angles, position, np.array([c * w - s * k, c * i - s * j, c * j + s * i, c * k + s * w]))


def measure(seed):
    """A jump is how much farther a joint goes in one frame than in both the frame before and the frame after."""
    random = np.random.default_rng(seed)
    clip, heading, stage = clip_at(random.choice([1.3, 3.2])), random.uniform(0, tau), stage_with(simulated=1)
    joe, origin, hit_at = stage.spawn("joe", resolve=0.9), np.zeros(3), random.uniform(0.5, 1.5)
    poses, flags, kinds, fell = [], [], [], False
    stage.set_pose(joe, turned(clip.pose_at(3), heading, origin))
    for time in frames(stage, SECONDS):
        poses.append(stage.pose_of(joe))
        flags.append(stage.is_simulated(joe))
        kinds += (now := [each.kind for each in stage.crowd.events()])
        fell |= not joe.upright
        if "recovered" in now:  # a game starts its clip again from where the character is
            origin[:2] += (poses[-1].root_position - turned(clip.pose_at(3 + time), heading, origin).root_position)[:2]
        stage.set_pose(joe, turned(clip.pose_at(3 + time), heading, origin))
        if "recovered" in now:
            stage.resume(joe)
        if time > HEALED_AT_S and joe.pain > 0.3:  # or one that a blast has felled would lie and writhe
            joe.heal()
        if hit_at < time:
            bearing, hit_at = random.uniform(0, tau), np.inf
            way = np.array([cos(bearing), sin(bearing), 0])
            start = stage.pose_of(joe).root_position + np.array([0, 0, random.uniform(-0.1, 0.4)]) - 2.5 * way
            stage.shoot(start, way, 0.15) if seed % 2 else stage.blast(start, random.uniform(250, 520), radius=6)
        if "recovered" in kinds and not any(flags[-120:]):
            break
    joints = Clip(*map(np.array, zip(*poses, strict=True))).joint_positions()
    steps = np.linalg.norm(np.diff(joints, axis=0), axis=2)
    jumps = (steps[1:-1] - np.maximum(steps[:-2], steps[2:])).max(axis=1)
    changes = np.flatnonzero(np.diff(flags))
    is_passing = np.zeros(len(jumps), bool)
    for change in changes:
        is_passing[max(change - 1 - AROUND, 0) : change + (AROUND if flags[change + 1] else 60)] = True
    passed_back = "simulated" in kinds and "recovered" in kinds and not flags[-1]
    return {"passed_back": passed_back, "fell": fell, "jump_m": jumps[is_passing].max(initial=0.0)}


if __name__ == "__main__":
    count, first = (int(each) for each in [*sys.argv[1:], *["100", "1"][len(sys.argv) - 1 :]])
    runs = [measure(seed) for seed in range(first, first + count)]
    for key in runs[0]:
        values = np.array([run[key] for run in runs], float)
        print(f"{key}: mean {values.mean():.3f}, most {values.max():.3f}")
    print(f"a jump of over 3 cm: {sum(run['jump_m'] > 0.03 for run in runs)} of {count}")
