"""Times whole frames on a stage, beside the physics that the game would pay for anyway."""

import tracemalloc
from functools import cache, lru_cache

import numpy as np

from lodur.mujoco import Stage
from lodur_harness.bench.core import FRAME_S
from lodur_harness.bench.figure import Figure
from lodur_harness.bench.scenes import ACTIVITIES, course_stage, empty_stage, fill
from lodur_harness.bench.timing import LAYERS, Timing, time_frames

FRAMES_AND_PLAYS = {1: (200, 9), 10: (100, 5), 20: (100, 3), 50: (100, 3), 200: (20, 3)}  # by how many puppets
MOST_RATIO_BY_COUNT = {1: 1.3, 50: 1.10}
FEW, BUSY, MANY = 20, 50, 200
MOST_GROWTH = 1.3


def beside_physics() -> list[Figure]:
    figures, kilobytes = [], {}
    for count in FRAMES_AND_PLAYS:
        figures += [figure for activity in ACTIVITIES for figure in row(activity, count, timed(activity, count))]
        stage, own_bytes = _reserved(count)
        kilobytes[count] = (own_bytes + stage.model.nbuffer + stage.data.nbuffer + _arena_in_use(stage)) / count / 1e3
        figures.append(Figure(f"memory_{count}_kb", f"Memory, a puppet, among {count}", kilobytes[count], "kB"))
    growth = {activity: _each(activity, MANY) / _each(activity, FEW) for activity in ACTIVITIES}
    for what, ratio in [*growth.items(), ("memory", kilobytes[MANY] / kilobytes[FEW])]:
        meaning = f"A puppet's {'memory' if what == 'memory' else f'frame, {what},'} among {MANY} over among {FEW}"
        figures.append(Figure(f"growth_{what}_ratio", meaning, ratio, "×", MOST_GROWTH))
    fitting = FRAME_S / max(_each(activity, BUSY) for activity in ("walking", "crawling"))
    return [*figures, Figure("active_puppets", "Active puppets that one core keeps at 60 Hz", fitting // 1, "")]


def on_the_course() -> list[Figure]:
    """All the puppets set off at once, so their searches for a route fill the first frames, which are timed apart."""
    stage = course_stage(BUSY)
    searching, routed = (time_frames(stage, *FRAMES_AND_PLAYS[BUSY]) for _ in range(2))
    ratio = float(searching.whole.max() / np.median(routed.whole))
    meaning = f"The slowest frame while {BUSY} search for routes, over an ordinary one"
    return [*row("climbing", BUSY, routed), Figure("search_ratio", meaning, ratio, "×", at_most=2)]


def beside_implicit() -> list[Figure]:
    """The baseline is what a level with a motor gets: `implicitfast`, at 1/180 s."""
    stages = [fill(empty_stage(BUSY, integrator), "walking", BUSY) for integrator in ("Euler", "implicitfast")]
    turns = [[time_frames(stage, *FRAMES_AND_PLAYS[BUSY]).whole.mean() for stage in stages] for _ in range(2)]
    own_s, implicit_s = np.min(turns, axis=0)
    meaning = f"A walking puppet among {BUSY} over the same under an implicit integrator"
    return [Figure("integrator_ratio", meaning, float(own_s / implicit_s), "×", at_most=0.7)]


def corpses() -> list[Figure]:
    dead = time_frames(fill(empty_stage(FEW), "dead", FEW), *FRAMES_AND_PLAYS[FEW]).whole.mean() / FEW
    meaning = f"A corpse over a standing puppet, among {FEW}"
    return [
        Figure("corpse_us", "A corpse at rest, a whole frame", dead * 1e6, "µs"),
        Figure("corpse_ratio", meaning, dead / _each("standing", FEW), "×", at_most=0.2),
    ]


@cache
def timed(activity: str, count: int) -> Timing:
    return time_frames(fill(_reserved(count)[0], activity, count), *FRAMES_AND_PLAYS[count])


def key(what: str, activity: str, count: int, unit: str = "us") -> str:
    return f"{what}_{count}_{unit}" if activity == "standing" else f"{what}_{count}_{activity}_{unit}"


def row(activity: str, count: int, timing: Timing) -> list[Figure]:
    """Ratios are of means: the policy decides in every other frame, and a median would count it twice or not at all."""

    def time(what: str, column: str, meaning: str, seconds: float) -> Figure:
        name, meaning = key(what, activity, count), f"{meaning}, a puppet a frame, {title}"
        return Figure(name, meaning, float(seconds / count * 1e6), "µs", cell=(title, column))

    def ratio(what: str, column: str, meaning: str, value: float, at_most: float | None) -> Figure:
        name = key(what, activity, count, "ratio")
        return Figure(name, f"{meaning}, {title}", float(value), "×", at_most, (title, column))

    title, whole, own = f"{count} {activity}", timing.whole, timing.own
    over_bare, spread = whole.mean() / timing.bare.mean(), np.percentile(own, 99) / np.median(own)
    return [
        time("physics", "Bare", "Bare mj_step", timing.bare.mean()),
        time("median", "Median", "The median whole frame", np.median(whole)),
        time("p99", "p99", "The 99th percentile of whole frames", np.percentile(whole, 99)),
        *(time(layer, layer.title(), layer.title(), timing.mean(layer)) for layer in LAYERS[:-1]),
        ratio("frame", "Ratio", "Whole frame over bare mj_step", over_bare, MOST_RATIO_BY_COUNT.get(count)),
        ratio("spread", "Spread", "Lodur's own 99th percentile over its median", spread, 2),
    ]


def _each(activity: str, count: int) -> float:
    return float(timed(activity, count).whole.mean() / count)


@lru_cache(maxsize=1)
def _reserved(count: int) -> tuple[Stage, int]:
    """A stage, and the bytes that Lodur holds for it in Python and NumPy."""
    empty_stage(1).spawn("first")  # what all stages share is loaded by the first
    tracemalloc.start()
    stage = empty_stage(count)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return stage, held


def _arena_in_use(stage: Stage) -> int:
    """The bytes of contacts and constraints. The rest of MuJoCo's arena is scratch space, mostly never touched."""
    return int(stage.data.parena)
