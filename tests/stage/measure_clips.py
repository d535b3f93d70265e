"""Tracks every motion capture under a folder, and says which pass.

python tests/stage/measure_clips.py FOLDER [POLICIES]
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

from lodur.motion import read_bvh
from lodur.training.envs.dances import dance
from lodur.training.recipes import MORE_CLIPS, WALK_CLIPS
from lodur_harness.scenarios.locomotion.tracking import Tracking

FIRST_UNTRAINED_DANCE = 1000


def groups_of(folder):
    for file in sorted(folder.rglob("*.bvh")):
        if re.search("lie|crawl", file.stem, re.I):
            continue
        is_trained = file.stem in WALK_CLIPS + MORE_CLIPS
        is_jump = re.search("jump|hop|leap", file.stem, re.I)
        yield "jumps and hops" if is_jump else "trained on" if is_trained else "held out", file.stem, read_bvh(file)
    for seed in range(FIRST_UNTRAINED_DANCE, FIRST_UNTRAINED_DANCE + 10):
        yield "dances", f"dance {seed}", dance(seed)


if __name__ == "__main__":
    results = defaultdict(list)
    for group, name, clip in groups_of(Path(sys.argv[1])):
        found = Tracking(clip, Path(sys.argv[2]) if sys.argv[2:] else None).play().measures()
        is_near = found["end_error_m"] < 0.3 + 0.1 * found["clip_path_m"]
        has_passed = found["followed_to_end"] and found["joint_error_m"] < 0.08 and is_near
        results[group].append((found["followed_to_end"], has_passed))
        if not has_passed:
            print(
                f"{name}:", *(f"{key} {found[key]:.2f}" for key in ("followed_to_end", "joint_error_m", "end_error_m"))
            )
    for group, rows in results.items():
        followed, passed = (int(sum(column)) for column in zip(*rows, strict=True))
        print(f"{group}: {len(rows)} clips, {followed} followed to the end, {passed} pass")
