"""One character, as a game sees it: a checked reference to one record of a crowd."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lodur.api.organs import Ledger, Organs, ledger_of, organs_of
from lodur.api.readings import Readings
from lodur.api.species import ParameterValue, Species
from lodur.api.tables import Tables
from lodur.api.why import Why, explain
from lodur.common import checks
from lodur.common.errors import StomachFullError
from lodur.core.drive.names import MOST_BLEEDS, RATE_TERMS
from lodur.core.entries import care, commands, grips, reports
from lodur.core.maths.vectors import Vector
from lodur.core.model import objectives
from lodur.core.model.anatomy import HANDS, LIMB_ROOT, LIMBS, MUSCLES, NOWHERE, PELVIS, REGIONS
from lodur.core.model.behaviours import BEHAVIOURS
from lodur.core.model.causes import WORDS
from lodur.core.model.clock import LONGEST_RUN_S
from lodur.core.model.objectives import Objective
from lodur.core.model.stimuli import Named, Stimulus
from lodur.core.model.surroundings import FOUND, MOST_WAYPOINTS
from lodur.core.state.records import CHARACTER
from lodur.jit import Array, Record

if TYPE_CHECKING:
    from lodur.motion.clip import Pose

MOST_TOKENS = 1e12  # in one call of `think`
_PLAIN_ROW = np.dtype(CHARACTER.descr)


class Ongoing:
    """A stimulus or a wound that can be ended early."""

    def __init__(self, end: Callable[[], None]) -> None:
        self._end = end

    def cancel(self) -> None:
        """End it now. This does nothing if it is already over."""
        self._end()


class Wound(NamedTuple):
    """The state of one region. All but the bleeding are 0..1."""

    bruise: float
    cut: float  # by blade or bullet
    burn: float  # 0.5 is second-degree, and 1 is through the skin
    stump: float  # 1 where a lost limb hung
    damage: float  # what they add up to, which weakens its muscles
    ml_per_s: float


class Character(Readings):
    """A handle from `Crowd.spawn`. Once the character is removed, using it raises `ValueError`.

    The dead take wounds but no food or medicine. The frozen take neither, though they can lose limbs.
    """

    __slots__ = ("_label", "_name", "_record", "_serial", "_slot", "_tables")

    def __init__(self, tables: Tables, slot: int) -> None:
        self._tables, self._slot = tables, slot
        # A plain row looks its fields up in C, many times faster than a NumPy record does.
        self._record: Record = tables.characters.view(_PLAIN_ROW)[slot]
        self._serial, self._label = int(self._record["serial"]), int(self._record["label"])
        self._name = str(tables.labels.texts[self._label])

    def __getstate__(self) -> tuple[Tables, int, int, int, str]:
        return self._tables, self._slot, self._serial, self._label, self._name

    def __setstate__(self, state: tuple[Tables, int, int, int, str]) -> None:
        """A copied record would be cut off from its table."""
        self._tables, self._slot, self._serial, self._label, self._name = state
        self._record = self._tables.characters.view(_PLAIN_ROW)[self._slot]

    @property
    def name(self) -> str:
        """Its name, unique in its crowd."""
        return self._name

    @property
    def slot(self) -> int:
        """Its row in the crowd's arrays."""
        self._me  # noqa: B018 (raises for a removed character)
        return self._slot

    def _is_current(self) -> bool:
        # After a rewind a serial can be given out again, so the name must match too.
        me = self._record
        return bool(me["serial"] == self._serial and self._tables.labels.texts[me["label"]] == self._name)

    @property
    def _me(self) -> Record:
        if not self._is_current():
            raise ValueError(f"The character {self._name!r} has been removed from its crowd.")
        return self._record

    @property
    def behaviour(self) -> str:
        """The name of the heaviest behaviour."""
        return BEHAVIOURS[int(self._me["heaviest"])]

    @property
    def targets(self) -> NDArray[np.float64]:
        """An angle for each of `lodur.MUSCLES`, from the rest pose."""
        return np.array(self._me["target_rad"])

    @property
    def strengths(self) -> NDArray[np.float64]:
        """A strength for each muscle: 0 slack .. 1 the human limit."""
        return np.array(self._me["strength"])

    @property
    def lost_limbs(self) -> tuple[str, ...]:
        """The limbs that have been severed."""
        missing = self._me["missing"]
        return tuple(limb for limb, root in zip(LIMBS, LIMB_ROOT, strict=True) if missing[root])

    @property
    def tourniquets(self) -> tuple[str, ...]:
        """The limbs that are tied off."""
        return tuple(limb for limb, is_tied in zip(LIMBS, self._me["tourniquet"], strict=True) if is_tied)

    @property
    def fractures(self) -> tuple[str, ...]:
        """The regions whose bones are broken."""
        mask = int(self._me["broken_mask"])
        return tuple(region for index, region in enumerate(REGIONS) if mask >> index & 1)

    @property
    def route(self) -> list[Vector]:
        """The waypoints that it has still to pass, on the ground."""
        me = self._me
        ahead = me["waypoints"][me["next_waypoint"] : me["waypoint_count"]] if me["is_routed"] else []
        return [(x, y, z) for x, y, z in np.asarray(ahead).tolist()]

    @property
    def cause_of_death(self) -> str | None:
        """What killed it, or None while it lives."""
        return WORDS[int(self._me["death_cause"])] or None

    @property
    def worst_region(self) -> str | None:
        """The region most worth clutching, by pain and bleeding."""
        region = int(self._me["worst_region"])
        return None if region == NOWHERE else REGIONS[region]

    @property
    def heart_drivers(self) -> dict[str, float]:
        """Heartbeats a minute by cause. The heart's rate eases toward their sum."""
        return dict(zip(RATE_TERMS, (60.0 * self._me["rate_terms"]).tolist(), strict=True))

    @property
    def organs(self) -> Organs:
        """Live views of the brain, heart, lung, stomach and muscle."""
        self._me  # noqa: B018 (raises for a removed character)
        return organs_of(self)

    @property
    def ledger(self) -> Ledger:
        """Where all its oxygen and glucose came from and went."""
        return ledger_of(self)

    @property
    def wounds(self) -> dict[str, Wound]:
        """By region, for each that is wounded or bleeding."""
        me = self._me
        rows = np.vstack([me["wound"], me["damage"], me["region_ml_s"]]).T.tolist()
        return {region: Wound(*row) for region, row in zip(REGIONS, rows, strict=True) if any(row)}

    @property
    def species(self) -> Species:
        """Its species, with any tuning."""
        return self._tables.species_by_row[self._me["species"]]  # type: ignore[no-any-return]

    @property
    def objective(self) -> Objective | None:
        """What it wants. A withdrawal of the part that an objective uses ends the objective."""
        me = self._me
        if me["abandoned_serial"] == me["objective_serial"]:
            return None
        numbers = [
            me[name].item()
            for name in ("objective_speed", "has_objective_facing", "objective_facing_rad", "objective_crouch")
        ]
        place = int(me["objective"]), int(me["objective_region"]), *me["objective_world"].tolist()
        encoded = objectives.Encoded._make([*place, int(me["objective_crawling"]), *numbers, 0])
        return objectives.decode(encoded, self._tables.labels.texts[me["objective_source"]])

    @property
    def holding(self) -> dict[str, str]:
        """By hand, the name of the thing or the character that it grips. That is the `source` of its events, or ""."""
        me, texts = self._me, self._tables.labels.texts
        mask, lost = int(me["holding_mask"] & ~me["releasing_mask"]), me["missing"][LIMB_ROOT]
        held = ((hand, arm) for arm, hand in enumerate(HANDS) if mask >> arm & 1 and not lost[arm])
        return {hand: texts[me["held_source"][arm]] or "" for hand, arm in held}

    def want(self, objective: Objective | None, pull: float = 1.0) -> None:
        """Set the one objective, or clear it with None. Setting the same one again changes only the pull."""
        slot, tables = self.slot, self._tables
        pull = checks.number("pull", pull, 0, 1)
        wish = *objectives.encode(objective, self._number_of_name), pull
        tables.last_serial = commands.take_objective(tables.characters, tables.species, slot, tables.last_serial, *wish)

    def _number_of_name(self, objective: Objective) -> int:
        tables, me = self._tables, self._me
        if isinstance(objective, objectives.Take):
            is_named = me["objective"] == objectives.WANT_TAKE
            if tables.name_thing and not (is_named and tables.labels.texts[me["objective_source"]] == objective.thing):
                tables.name_thing(objective.thing)
            return tables.labels.keep(objective.thing)
        used = tables.characters[: tables.slots_used]
        others = [tables.labels.texts[label] for label in used["label"][used["serial"] != 0] if label != me["label"]]
        if (who := cast(objectives.Drag, objective).who) == self.name:
            raise ValueError(f"{who!r} cannot drag itself.")
        checks.index_of("character", who, others)
        return tables.labels.number(who)

    def release(self, hand: str) -> None:
        """Let go of whatever a hand holds. Two hands that share a load both let go."""
        me = self._me
        me["releasing_mask"] |= me["holding_mask"] & (1 << checks.index_of("hand", hand, HANDS))

    def look_at(self, point: Vector | None) -> None:
        """Keep its head turned to a point in the world, over any objective, until this is called with None."""
        me = self._me
        if point is not None:
            me["look_world"] = checks.vector("point", point)
        me["has_look"] = point is not None

    def aim(self, hand: str, point: Vector | None) -> None:
        """Keep a hand, and so the +x of what it holds, pointed at a point in the world. None lowers it."""
        me, arm = self._me, checks.index_of("hand", hand, HANDS)
        if point is not None:
            me["aim_world"][arm] = checks.vector("point", point)
        me["aiming_mask"] = me["aiming_mask"] & ~(1 << arm) | (point is not None) << arm

    def follow_waypoints(self, waypoints: Sequence[Vector]) -> None:
        """Take these points of the ground, in order, on the way to its present `GoTo`. A stage then plans no route."""
        me, goal = self._me, self.objective
        if not isinstance(goal, objectives.GoTo):
            raise ValueError(f"{self.name!r} has no GoTo for the waypoints to lead to. Call want first.")
        if not isinstance(waypoints, Sequence | np.ndarray):
            raise ValueError(f"The waypoints must be a list of points, not {waypoints!r:.80}.")
        if len(waypoints) > MOST_WAYPOINTS - 2:
            raise ValueError(f"A route can have at most {MOST_WAYPOINTS - 2} waypoints, not {len(waypoints)}.")
        points = [checks.vector("A waypoint", each) for each in waypoints]
        is_same = np.array_equal(me["waypoints"][1 : me["waypoint_count"]], [*points, goal.point])
        if is_same and me["route_objective_serial"] == me["objective_serial"]:
            return
        if me["arrived"] and me["intent_serial"] == me["objective_serial"]:  # so it must set out afresh
            pull = self.pull
            self.want(None)
            self.want(goal, pull)
        start = *me["position_world"][PELVIS, :2], me["position_world"][:, 2].min()
        me["waypoints"][: len(points) + 2], me["waypoint_count"] = [start, *points, goal.point], len(points) + 2
        me["route_status"], me["route_danger"], me["route_objective_serial"] = FOUND, 0.0, me["objective_serial"]
        me["route_serial"] += 1

    def animate(self, pose: "ArrayLike | Pose | None", regions: Iterable[str] | None = None) -> None:
        """Give it a pose of the game's own in place of standing at ease, or take that back with None.

        Call this each frame to play an animation. Its reflexes, its drive and its objective stay on top.
        The pose is an angle for each muscle, or a `lodur.motion.Pose`, whose root motion it then follows too.

        With `regions`, only their muscles follow the pose, as a layer over any objective. Layers add up, until None
        takes back those regions, or with no regions everything.
        """
        if regions is not None:
            return self._animate_regions(pose, regions)
        if pose is None:
            self._me["is_animated"] = self._me["layered_mask"] = 0
            return
        root = None
        if hasattr(pose, "root_position"):  # importing `lodur.motion` for its class would slow every start
            pose, position, rotation = cast("Pose", pose)
            root = _checked_root(position, rotation)
        poses = checks.array("pose", pose, (len(MUSCLES),))[None]
        if reports.take_animation(self._tables.characters, self._tables.species, np.array([self.slot]), poses) >= 0:
            raise ValueError("A pose must hold only finite angles.")
        if root is not None:
            self._me["has_animation_root"], self._me["animation_root"] = 1, root

    def _animate_regions(self, pose: "ArrayLike | Pose | None", regions: Iterable[str]) -> None:
        mask = sum({1 << checks.index_of("region", each, REGIONS) for each in checks.names("regions", regions)})
        if pose is None:
            self._me["layered_mask"] &= ~mask
            return
        angles = checks.array("pose", getattr(pose, "angles", pose), (len(MUSCLES),))
        if not np.isfinite(angles).all():
            raise ValueError("A pose must hold only finite angles.")
        grips.take_layer(self._tables.characters, self.slot, mask, angles)

    def feel(self, stimulus: Stimulus, seconds: float | None = None) -> Ongoing:
        """Feel something. With no `seconds`, heat, food and a seat last until cancelled, and the rest an instant."""
        slot = self.slot
        span = commands.UNTIMED if seconds is None else checks.number("seconds", seconds, 0, LONGEST_RUN_S)
        row = self._tables.stimulus_row(stimulus)
        intensity = float(stimulus.intensity) if isinstance(stimulus, Named) else 1.0
        commands.give_stimulus(self._tables.characters, slot, row, intensity, span)
        return Ongoing(partial(self._cancel_stimulus, int(row["serial"][0])))

    def _cancel_stimulus(self, serial: int) -> None:
        commands.cancel_stimulus(self._tables.characters, self._slot, serial)

    def tune(
        self, species: str | Species | None = None, *, resolve: float | None = None, **changes: ParameterValue
    ) -> None:
        """Change its species, its resolve or single parameters in mid-run. No one else is affected."""
        me = self._me
        new_resolve = self.resolve if resolve is None else checks.number("resolve", resolve, 0, 1)
        base = as_species(self.species if species is None else species)
        me["species"] = self._tables.species_row(base.derive(base.name, **changes) if changes else base)
        me["resolve"] = new_resolve

    def why(self) -> Why:
        """Behaviour scores and weights, and reflex gains. It prints as a table."""
        return explain(self._me)

    def feed(self, amount: float = 1.0) -> None:
        """Stream food onto the stomach's track. It is refused if too much is already waiting its turn."""
        if not care.feed(*self._where(), checks.number("amount", amount, 0)):
            waiting, limit = self._me["food_waiting"], self._tables.species[self._me["species"]]["food_waiting_limit"]
            raise StomachFullError(
                f"{self.name!r} cannot take {amount:g} more food: {waiting:.2f} is waiting, and the limit is {limit:g}."
            )

    def think(self, tokens: float) -> None:
        """Charge the brain for tokens that a language model generated. It pays over the following beats."""
        care.think(*self._where(), checks.number("tokens", tokens, 0, MOST_TOKENS))

    def block_airway(self, blocked: bool = True) -> None:
        """Stop its breaths from bringing oxygen, as under water, until this is called with False."""
        care.block_airway(self._tables.characters, self.slot, int(checks.flag("blocked", blocked)))

    def bleed(self, region: str, ml_per_s: float) -> Ongoing:
        """Bleed at this rate while pressure is normal, with no other harm. A lost limb bleeds from its stump."""
        where, tables = self._where(), self._tables
        place, rate = checks.index_of("region", region, REGIONS), checks.number("ml_per_s", ml_per_s, 0)
        if not care.start_bleed(*where, place, rate, tables.last_serial + 1):
            raise ValueError(f"{self.name!r} already has {MOST_BLEEDS} bleeds, which is the most. Cancel one first.")
        return Ongoing(partial(self._cancel_bleed, tables.next_serial()))

    def _cancel_bleed(self, serial: int) -> None:
        care.cancel_bleed(self._tables.characters, self._tables.species, self._slot, serial)

    def cut(
        self, region: str, severity: float = 0.5, *, direction: Vector | None = None, source: str | None = None
    ) -> None:
        """A wound from a blade: 0 a scratch .. 1 to the bone. It is felt, aches, bleeds and weakens."""
        self._pierce("cut", region, severity, direction, source)

    def shoot(
        self, region: str, severity: float = 0.7, *, direction: Vector | None = None, source: str | None = None
    ) -> None:
        """Like a cut, but deeper: 0 a graze .. 1 right through. Any push is the host's to apply."""
        self._pierce("shot", region, severity, direction, source)

    def sever(self, limb: str, *, source: str | None = None) -> None:
        """Take off a limb and leave a bleeding stump. This does nothing if the limb is already gone."""
        characters, species, slot = self._where()
        tables, index = self._tables, checks.index_of("limb", limb, LIMBS)
        text = "" if source is None else checks.name("source", source)
        tables.labels.sweep_if_due()
        care.sever(characters, species, tables.logs, slot, tables.steps, index, tables.labels.number(text))

    def tourniquet(self, limb: str, on: bool = True) -> None:
        """Stop all bleeding from a limb or its stump, or with False let it start again."""
        care.tie_tourniquet(*self._where(), checks.index_of("limb", limb, LIMBS), int(checks.flag("on", on)))

    def transfuse(self, ml: float = 1000.0) -> None:
        """Give blood at once, up to the full volume."""
        care.transfuse(*self._where(), checks.number("ml", ml, 0))

    def painkiller(self, dose: float = 1.0) -> None:
        """Mask pain, starting within seconds. Doses add up to at most 1."""
        care.inject(self._tables.characters, self.slot, checks.number("dose", dose, 0, 1), 0.0)

    def adrenaline_shot(self, dose: float = 1.0) -> None:
        """Add to its adrenaline, up to 1."""
        care.inject(self._tables.characters, self.slot, 0.0, checks.number("dose", dose, 0, 1))

    def heal(self) -> None:
        """Make it whole, rested and awake, with all its limbs and blood. This alone revives the dead."""
        characters, species, slot = self._where()
        care.heal(characters, species, self._tables.logs, slot, self._tables.steps)

    def kill(self) -> None:
        """End its life now, with the cause "killed". This does nothing to the dead."""
        characters, species, slot = self._where()
        care.kill(characters, species, self._tables.logs, slot, self._tables.steps)

    def _pierce(self, kind: str, region: str, severity: float, direction: Vector | None, source: str | None) -> None:
        characters, species, slot = self._where()
        checks.index_of("region", region, REGIONS)
        depth = checks.number("severity", severity, 0, 1)
        stab = self._tables.stimulus_row(Named(kind, region=region, direction=direction, source=source))
        care.pierce(characters, species, self._tables.logs, slot, self._tables.steps, stab, depth, int(kind == "shot"))

    def _where(self) -> tuple[Array, Array, int]:
        return self._tables.characters, self._tables.species, self.slot

    def __repr__(self) -> str:
        return f"<Character {self.name!r}: {self.behaviour if self._is_current() else 'removed'}>"


def as_species(species: str | Species) -> Species:
    return species if isinstance(species, Species) else Species.named(species)


def _checked_root(position: ArrayLike, rotation: ArrayLike) -> tuple[float, ...]:
    quaternion = checks.array("root_rotation", rotation, (4,))
    if not abs(np.linalg.norm(quaternion) - 1.0) < 0.01:
        raise ValueError(f"root_rotation must be a quaternion of length 1, not {quaternion.tolist()}.")
    return *checks.vector("root_position", position), *quaternion.tolist()
