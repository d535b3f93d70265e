"""Scenarios. Each sets up a world and lets the layers do the rest, and is a demo, a test and a benchmark."""

from collections.abc import Mapping
from pathlib import Path

from lodur_harness.scenarios.base.run import Run
from lodur_harness.scenarios.base.shot import Shot
from lodur_harness.scenarios.falls.get_up import GetUp
from lodur_harness.scenarios.falls.knock_down import KnockDown
from lodur_harness.scenarios.falls.stairs import Stairs
from lodur_harness.scenarios.hands.aim import Aim
from lodur_harness.scenarios.hands.carry import Carry
from lodur_harness.scenarios.hands.hot_pan import HotPan
from lodur_harness.scenarios.hands.ledge import Ledge
from lodur_harness.scenarios.hands.rescue import Rescue
from lodur_harness.scenarios.hosts import DEFAULT_HOST
from lodur_harness.scenarios.locomotion.course import Course
from lodur_harness.scenarios.locomotion.hop import Hop
from lodur_harness.scenarios.locomotion.hot_floor import HotFloor
from lodur_harness.scenarios.locomotion.limp import Limp
from lodur_harness.scenarios.locomotion.shove import ShoveScenario
from lodur_harness.scenarios.locomotion.stick import Stick
from lodur_harness.scenarios.locomotion.walk import Walk
from lodur_harness.scenarios.physiology.bleed_out import BleedOut
from lodur_harness.scenarios.physiology.burn import Burn
from lodur_harness.scenarios.physiology.crawl import Crawl
from lodur_harness.scenarios.physiology.exertion import Exertion
from lodur_harness.scenarios.physiology.last_crawl import LastCrawl
from lodur_harness.scenarios.physiology.starve import Starve
from lodur_harness.scenarios.physiology.two_wills import TwoWills
from lodur_harness.scenarios.reflexes.gunshot import Gunshot
from lodur_harness.scenarios.reflexes.hot_plate import HotPlate
from lodur_harness.scenarios.reflexes.pain_box import PainBox
from lodur_harness.scenarios.reflexes.poke import Poke
from lodur_harness.scenarios.reflexes.thrown_ball import ThrownBall
from lodur_harness.scenarios.survival.blast import Blast
from lodur_harness.scenarios.survival.building import Building
from lodur_harness.scenarios.survival.coals import Coals
from lodur_harness.scenarios.survival.escape import Escape
from lodur_harness.scenarios.survival.handled import Handled
from lodur_harness.scenarios.survival.high_fall import HighFall
from lodur_harness.scenarios.survival.throng import Throng

__all__ = ["SCENARIOS", "Run", "Shot", "scenario_named", "start"]

_REFLEXES: list[type[Run]] = [HotPlate, Poke, PainBox, ThrownBall, Gunshot]
_PHYSIOLOGY: list[type[Run]] = [LastCrawl, TwoWills, BleedOut, Burn, Crawl, Exertion, Starve]
_FALLS: list[type[Run]] = [KnockDown, Stairs, GetUp]
_LOCOMOTION: list[type[Run]] = [ShoveScenario, Walk, Limp, HotFloor, Hop, Course, Stick]
_SURVIVAL: list[type[Run]] = [Escape, Handled, Blast, Coals, Building, Throng, HighFall]
_HANDS: list[type[Run]] = [HotPan, Carry, Aim, Ledge, Rescue]
SCENARIOS = {each.name: each for each in _REFLEXES + _PHYSIOLOGY + _LOCOMOTION + _FALLS + _SURVIVAL + _HANDS}


def scenario_named(name: str) -> type[Run]:
    if name not in SCENARIOS:
        raise ValueError(f"Unknown scenario {name!r}. Choose from: {', '.join(SCENARIOS)}.")
    return SCENARIOS[name]


def start(
    name: str,
    seed: int = 1,
    settings: Mapping[str, object] | None = None,
    level: Path | None = None,
    policies: Path | None = None,
    host: str = DEFAULT_HOST,
) -> Run:
    return scenario_named(name)(seed, settings or {}, level, policies, host)
