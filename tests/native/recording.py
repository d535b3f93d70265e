"""Record tapes of the calls that a run makes to the Python API."""

import struct
from inspect import signature

import numpy as np
import pytest

import lodur
import lodur.debug
from lodur.body import Rig, Tracker
from lodur.native.api import ENUMS, LAYOUT, RECORDS
from lodur.native.files import rig_file
from lodur.native.loading import record
from lodur_harness.scenarios import start
from native.tapes import EVENT, NAMES, READING, Tape, entry

PELVIS = lodur.REGIONS.index("pelvis")
SHIPPED = ("human", "being")
CARE_AMOUNTS = {"feed": "amount", "think": "tokens", "block_airway": "blocked", "bleed": "ml_per_s", "cut": "severity"}
CARE_AMOUNTS |= {"shoot": "severity", "sever": None, "tourniquet": "on", "transfuse": "ml", "painkiller": "dose"}
CARE_AMOUNTS |= {"adrenaline_shot": "dose", "heal": None}


def kind_of(objective):
    kinds = lodur.debug.declarations().objectives.values()
    return next((each.name for each in kinds if each.python_class is type(objective)), "nothing")


def limb_bits(limbs):
    return sum(1 << lodur.LIMBS.index(limb) for limb in limbs)


def doubles(*parts):
    return b"".join(np.array(each, float).tobytes() for each in parts if each is not None)


class Recorder:
    """Each `on_` method is told of a call of that name once it has been made."""

    def __init__(self, patch):
        self.entries, self.states, self.events, self.ongoing = [], [], [], []
        self.causes, self.ids, self.slots, self.stage = dict(ENUMS["Cause"].values), {}, {}, None
        for name in ("__init__", "spawn", "remove", "define", "tick", "run", "events"):
            self._listen(patch, lodur.Crowd, name, getattr(self, f"on_{name.strip('_')}"))
        for name in (
            "report_poses",
            "report_contacts",
            "report_heat",
            "report_movers",
            "report_grip",
            "report_handhold",
        ):
            self._listen(patch, lodur.Crowd, name, getattr(self, f"on_{name}"))
        for name in ("want", "feel", "animate", "tune", "look_at", "aim", "release"):
            self._listen(patch, lodur.Character, name, getattr(self, f"on_{name}"))
        for name in CARE_AMOUNTS:
            self._listen(
                patch, lodur.Character, name, lambda *given, _name=name, **more: self.on_care(_name, *given, **more)
            )

    def _listen(self, patch, owner, name, listener):
        call = getattr(owner, name)
        declared = signature(call)

        def listening(*arguments, **options):
            result, given = call(*arguments, **options), declared.bind(*arguments, **options)
            given.apply_defaults()
            listener(given.arguments.pop("self"), result, **given.arguments)
            return result

        patch.setattr(owner, name, listening)

    def add(self, op, slot=0, *parts):
        self.entries.append(
            entry(op, slot, b"".join(each if isinstance(each, bytes) else each.tobytes() for each in parts))
        )

    def source(self, text):
        return self.crowd.source_id(text) if text else 0

    def on_init(self, crowd, _, capacity, seed, threads):
        self.crowd, self.tracker = crowd, Tracker(capacity)
        self.add("create", 0, record("Config", layout=LAYOUT, seed=seed, capacity=capacity))

    def on_spawn(self, _, me, name, species, resolve, frozen, tempo, height, weight, without):
        traits = {"resolve": resolve, "tempo": tempo, "frozen": frozen, "without": limb_bits(without)}
        rig = Rig(height, me.weight)
        self.add(
            "spawn", me.slot, record("Traits", species=SHIPPED.index(species), **traits), rig_file(rig), name.encode()
        )
        self.ids[name], self.slots[name] = len(self.ids) + 1, me.slot
        self._fit(me.slot, rig)

    def on_remove(self, _, __, character):
        self.add("remove", self.slots[character.name])
        self._fit(self.slots[character.name], Rig())

    def _fit(self, slot, rig):
        """The library runs no policy for a body until its pose has been reported."""
        self.tracker.fit(slot, rig)
        self.tracker.poses[slot] = self.tracker.speeds[slot] = 0
        self.tracker.speeds[slot, 0] = 1e6

    def on_tune(self, me, _, **__):
        self.add("tune", me.slot, np.array([SHIPPED.index(me.species.name), me.resolve]))

    def on_define(self, _, __, name, **amounts):
        cause = self.causes.setdefault(name, len(self.causes) - 1)
        self.add("define", 0, np.array([cause, *amounts.values()], float))

    def on_want(self, me, _, objective, pull):
        fields = {name: value for name, value in (vars(objective) if objective else {}).items() if value is not None}
        fields |= {"velocity": (*fields.get("velocity", (0, 0)), 0), "has_facing": "facing" in fields}
        if name := fields.pop("thing", None) or fields.pop("who", None):
            fields |= {"source": self.source(name), "point": fields.pop("to", (0, 0, 0))}
        self.add("want", me.slot, record("Objective", kind=kind_of(objective), pull=pull, **fields))

    def on_animate(self, me, _, pose, regions):
        if regions is None:
            self.add("animate", me.slot, doubles(pose))
        else:
            self.add("layer", me.slot, doubles(sum(1 << lodur.REGIONS.index(each) for each in regions), pose))

    def on_look_at(self, me, _, point):
        self.add("look", me.slot, doubles(point))

    def on_aim(self, me, _, hand, point):
        self.add("aim", me.slot, doubles(lodur.REGIONS.index(hand), point))

    def on_release(self, me, _, hand):
        self.add("release", me.slot, doubles(lodur.REGIONS.index(hand)))

    def on_report_grip(self, crowd, _, character, source, **fields):
        self.add(
            "grip", crowd[character].slot, record("Grip", is_holding=source is not None, source=source or 0, **fields)
        )

    def on_report_handhold(self, crowd, _, character, **fields):
        self.add("handhold", crowd[character].slot, record("Handhold", **fields))

    def on_feel(self, me, ongoing, stimulus, seconds):
        fields = {name: value for name, value in vars(stimulus).items() if value is not None}
        fields |= {"region": stimulus.region or "none", "source": self.source(stimulus.source), "seconds": seconds or 0}
        fields["name"] = self.causes[fields.get("name", "none")]
        self.add("feel", me.slot, record("Stimulus", kind=type(stimulus).__name__.lower(), **fields))
        self.ongoing.append((ongoing, me.slot))

    def on_care(self, name, me, ongoing, source=None, **given):
        amount = given.pop(CARE_AMOUNTS[name], 0)
        fields = {field: value for field, value in given.items() if value is not None}
        care = record("Care", kind=name.removesuffix("_shot"), amount=amount, source=self.source(source), **fields)
        self.add("care", me.slot, care)
        self.ongoing.append((ongoing, me.slot))

    def cancel(self, ongoing):
        ongoing.cancel()
        index = [each for each, _ in self.ongoing].index(ongoing)
        self.add("cancel", self.ongoing[index][1], struct.pack("<i", index))

    def on_report_poses(self, _, __, slots, positions, rotations, efforts):
        for row, slot in enumerate(slots):
            pose = record("Pose", positions=positions[row], rotations=rotations[row], efforts=efforts[row])
            if self.stage:
                model, data = self.stage.model, self.stage.data
                root = model.body_jntadr[self.stage.body(next(iter(self.crowd)), "pelvis").id]
                pose["angles"] = data.qpos[model.jnt_qposadr[root] + 7 :][: len(lodur.MUSCLES)]
                speeds = data.qvel[model.jnt_dofadr[root] :][: 6 + len(lodur.MUSCLES)]
                pose["velocity"], pose["spin"], pose["speeds"] = np.split(speeds, [3, 6])
            turn = pose["rotations"][PELVIS]
            self.tracker.poses[slot] = [*pose["positions"][PELVIS], *turn / np.sqrt(sum(turn * turn)), *pose["angles"]]
            self.tracker.speeds[slot] = [*pose["velocity"], *pose["spin"], *pose["speeds"]]
            self.add("pose", slot, pose)

    def on_report_contacts(self, _, __, slots, regions, impulses, speeds, sources):
        for slot, region, impulse, speed, source in zip(slots, regions, impulses, speeds, sources, strict=True):
            self.add("contact", slot, record("Contact", region=region, impulse=impulse, speed=speed, source=source))

    def on_report_heat(self, _, __, slots, regions, celsius, views, directions, sources):
        for row, slot in enumerate(slots):
            heat = {"celsius": celsius[row], "view": views[row], "direction": directions[row], "source": sources[row]}
            self.add("heat", slot, record("Heat", region=regions[row], **heat))

    def on_report_movers(self, _, __, positions, velocities, radii, sources):
        for position, velocity, radius, source in zip(positions, velocities, radii, sources, strict=True):
            self.add("mover", 0, record("Mover", position=position, velocity=velocity, radius=radius, source=source))

    def on_tick(self, crowd, _, dt):
        self.add("tick", 0, np.float64(dt))
        self._follow_and_read()

    def on_run(self, crowd, _, seconds):
        self.add("run", 0, np.float64(seconds))
        self._follow_and_read()

    def on_events(self, _, events):
        self.add("drain")
        for each in events:
            words = {"kind": each.kind, "region": each.region or "none", "cause": self.causes[each.cause or "none"]}
            who = {"slot": self.slots[each.who], "id": self.ids[each.who]}
            self.events.append(record("Event", time=each.time, source=self.source(each.source), **who, **words))

    def _follow_and_read(self):
        tracker = self.tracker
        tracker.time = self.crowd.time
        drives = tracker.track(self.crowd.body_targets)
        self.add(
            "follow", 0, *(actions[:rows] for actions, rows in zip(tracker._actions, tracker._counts, strict=True))
        )
        for me in self.crowd:
            self.add("read", me.slot)
            parts = [self._state_of(me), self._targets_of(me), *(each[me.slot] for each in drives)]
            self.states.append(b"".join(each.tobytes() for each in parts))

    def _targets_of(self, me):
        given = self.crowd.body_targets._asdict()
        return record("Targets", **{name: given[name][me.slot] for name in RECORDS["Targets"].dtype.names})

    def _state_of(self, me):
        organs, why, objective = me.organs, me.why(), me.objective
        readings = {name: getattr(me, name) for name in lodur.debug.declarations().readings}
        return record(
            "State",
            id=self.ids[me.name],
            objective=kind_of(objective),
            skill=self.tracker.skill(me.slot) or "none",
            lost_limbs=limb_bits(me.lost_limbs),
            cause_of_death=me.cause_of_death or "none",
            dropped_stimuli=me._me["stimuli_dropped"],
            dropped_events=me._tables.logs["dropped"][me.slot],
            behaviour=me.behaviour,
            **{name: list(each.values()) if isinstance(each, dict) else each for name, each in readings.items()},
            **{name: [getattr(each, name) for each in organs] for name in ("oxygen", "glucose", "activity")},
            track=organs.stomach.track,
            food_waiting=organs.stomach.waiting,
            scores=list(why.scores.values()),
            weights=list(why.weights.values()),
        )


def every_call(recorder):
    """What the three scenarios leave out."""
    crowd = lodur.Crowd(capacity=4, seed=2**63 - 1)
    joe = crowd.spawn("joe", resolve=0.8)
    zoe = crowd.spawn("Zoë 李", species="being", tempo=3.0, height=1.2, weight=25, without=["arm_l"])
    statue = crowd.spawn("statue " * 20, frozen=True)
    crowd.define("siren", startle=0.6, threat=0.4, pain=0.2)
    heat = joe.feel(lodur.Heat("hand_r", celsius=58, direction=(3, 0, -4), source="pan"))
    bleed = zoe.bleed("thigh_r", ml_per_s=4)
    mug, rail = crowd.source_id("mug"), crowd.source_id("rail")
    calls = [
        lambda: joe.want(lodur.Hold("hand_r"), pull=0.9),
        lambda: zoe.want(lodur.Reach("hand_r", (0.3, -0.2, 0.8)), pull=0.4),
        lambda: statue.feel(lodur.Touch("chest", source="finger")),
        lambda: statue.animate(np.linspace(-1, 1, len(lodur.MUSCLES))),
        lambda: zoe.feel(lodur.Named("siren", region="head", intensity=0.7), seconds=0.3),
        lambda: joe.feel(lodur.Named("gunshot", direction=(0, 1, 0))),
        lambda: recorder.cancel(heat),
        lambda: [statue.feel(lodur.Impact("head", index / 4), seconds=0.1) for index in range(50)],
        lambda: zoe.feel(lodur.Near("head", metres=1, speed=6), seconds=0.2),
        lambda: joe.feel(lodur.Heat("chest", celsius=900, view=0.2), seconds=0.4),
        lambda: crowd.report_movers([(2, 0, 1.6)], [(-9, 0, 0)], [0.1], [crowd.source_id("ball")]),
        lambda: crowd.report_contacts([1], [1], [(2, 0, 0)], [3], [crowd.source_id("rod")]),
        lambda: (zoe.feed(0.7), zoe.think(150), recorder.cancel(bleed), statue.animate(None)),
        lambda: (joe.cut("forearm_l", 0.4, source="knife"), zoe.shoot("shin_l", direction=(1, 1, 0))),
        lambda: joe.want(lodur.GoTo((9, 9, 0), speed=0.7)),
        lambda: (joe.look_at((3, -2, 2)), joe.aim("hand_l", (5, 1, 1)), zoe.look_at((0, 4, 0))),
        lambda: (zoe.look_at(None), joe.animate(np.full(len(lodur.MUSCLES), 0.3), regions=["chest", "forearm_r"])),
        lambda: (joe.aim("hand_l", None), joe.animate(None, regions=["chest"])),
        lambda: (
            joe.want(lodur.Take("hand_r", "mug")),
            crowd.report_handhold(joe, "hand_r", mug, (0.4, -0.2, 1), kilograms=1),
        ),
        lambda: crowd.report_grip(joe, "hand_r", mug, kilograms=1, force=(0, 1, -10)),
        lambda: (joe.release("hand_r"), joe.animate(None)),
        lambda: (crowd.report_grip(joe, "hand_r", None), joe.want(lodur.Drag(zoe.name, to=(5, 0, 0)))),
        lambda: crowd.report_handhold(zoe, "hand_r", rail, (0.2, 0, 1.5), (-1, 0, 0), is_flat=True),
        lambda: joe.want(lodur.Move((0.5, -1))),
        lambda: joe.want(lodur.Move((-1, 0), facing=2.0, crouch=0.6), pull=0.5),
        lambda: (joe.sever("leg_r", source="saw"), joe.want(lodur.GoTo((4, 1, 0), crawling=True))),
        lambda: recorder.add("rewind"),
        lambda: (joe.tourniquet("leg_r"), joe.painkiller(0.5), zoe.adrenaline_shot(0.3), zoe.block_airway()),
        lambda: (joe.transfuse(300), joe.tune("being", resolve=0.2), zoe.block_airway(False)),
        lambda: (statue.feel(lodur.Touch("foot_l")), crowd.tick(0.2), crowd.remove(statue)),
        lambda: crowd.spawn("heir", height=2.1).feel(lodur.Heat("foot_l", celsius=300), seconds=1),
        lambda: (joe.heal(), joe.want(None), crowd.run(20)),
    ]
    for call in calls:
        call()
        for dt in (1 / 144, 1 / 30, 0.0, 0.25, 1 / 60):
            crowd.tick(dt)
        crowd.events()


def record_tapes(folder):
    for name in NAMES:
        with pytest.MonkeyPatch.context() as patch:
            recorder = Recorder(patch)
            if name == "every-call":
                every_call(recorder)
            else:
                run = start(name)
                recorder.stage = run.stage
                run.play()
        tape = Tape(folder, name)
        tape.file.write_bytes(b"".join(recorder.entries))
        np.frombuffer(b"".join(recorder.states), READING).tofile(tape.states)
        np.array(recorder.events, EVENT).tofile(tape.events)
