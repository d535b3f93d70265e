"""The body is the rig, and it moves by its muscles alone."""

import numpy as np
import pytest
from hosts.adapter import Thing
from hosts.suite import each_host

import lodur
from lodur.body import PdRagdoll, Rig
from lodur.motion.kinematics import forward_kinematics

JOINTS = Rig().joints
LOWEST, HIGHEST = np.array([joint.range_rad for joint in JOINTS]).T
CLEAR_POSE = np.array([0.5 * name.startswith(("shoulder_out", "hip_out")) for name in lodur.MUSCLES])


class Commanded(PdRagdoll):
    """The test takes the place of the layers above: it sets the targets, in row 0, and the strengths, in row 1."""

    def __init__(self, orders):
        super().__init__(1)
        self._orders = orders

    def follow(self, targets, strengths):
        return super().follow(self._orders[:1], self._orders[1:])


@pytest.fixture
def wanted():
    return np.array([CLEAR_POSE, np.ones(len(JOINTS))])


def afloat(host, wanted):
    world = host(gravity=0, capacity=1, body=Commanded(wanted))
    world.spawn("joe", at=(0, 0, 5))
    return world


def bend(world, muscle):
    """The angle of a segment's first hinge while its others are straight, the hinge's axis, and its two bodies."""
    joint = JOINTS[lodur.MUSCLES.index(muscle)]
    regions = joint.region, Rig().segments[lodur.REGIONS.index(joint.region)].parent
    child, parent = (world.part("joe", region).axes for region in regions)
    down = parent.T @ child[:, 2]
    angle = np.arctan2(np.cross((0, 0, 1), down) @ joint.axis, down[2])
    return angle, parent @ joint.axis, [world.stage.body("joe", region) for region in regions]


@each_host(build=[(1.741, 73), (1.2, 50)], needs_contacts=False)
def test_each_segment_has_the_rig_s_mass_centre_and_inertia(host, build):
    world = host()
    joe = world.spawn("joe", height=build[0], weight=build[1])
    for segment, part in zip(Rig(*build).segments, world.parts(joe), strict=True):
        assert (part.kilograms, *part.inertia) == pytest.approx((segment.mass_kg, *segment.inertia), rel=1e-5)
        assert (part.centre - part.origin) @ part.axes == pytest.approx(segment.centre_of_mass, abs=1e-5)


@each_host(end=[0, 1], needs_contacts=False)
def test_each_muscle_turns_its_segment_about_the_rig_s_axis_and_in_its_order(host, end, wanted):
    world, chance = afloat(host, wanted), np.random.default_rng(1)
    wanted[0] = np.where(CLEAR_POSE, CLEAR_POSE, chance.uniform(0.15, 0.3, len(JOINTS)) * (LOWEST, HIGHEST)[end])
    world.play(1)
    parts, pelvis = world.parts("joe"), world.part("joe", "pelvis")
    origins, axes = forward_kinematics(wanted[:1], pelvis.origin, pelvis.axes)
    assert np.array([part.origin for part in parts]) == pytest.approx(origins[0], abs=0.003)
    assert np.array([part.axes for part in parts]) == pytest.approx(axes[0], abs=0.01)


@each_host(end=[0, 1], needs_contacts=False)
def test_a_joint_stops_at_the_end_of_its_range(host, end, wanted):
    world, muscles = afloat(host, wanted), ("knee_l", "ankle_flex_r", "waist_bend")
    for index in map(lodur.MUSCLES.index, muscles):
        wanted[:, index] = JOINTS[index].range_rad[end] + (end - 0.5), 0.3
    world.play(1)
    for muscle in muscles:
        assert bend(world, muscle)[0] == pytest.approx(JOINTS[lodur.MUSCLES.index(muscle)].range_rad[end], abs=0.04)


@each_host(muscle=["knee_l", "ankle_flex_r"], way=[-1, 1], strength=[1.0, 0.4], few=4, needs_contacts=False)
def test_a_muscle_holds_what_its_limit_that_way_allows_and_no_more(host, muscle, way, strength, wanted):
    index = lodur.MUSCLES.index(muscle)
    middle, limit_nm = (LOWEST[index] + HIGHEST[index]) / 2, strength * JOINTS[index].torque_nm[way > 0]
    wanted[:, index] = middle, strength
    world, given_rad = afloat(host, wanted), []
    world.play(0.4)
    for share in (0.5, 0.93, 1.07):
        for _ in range(40 if share > 1 else 15):
            _, axis, (child, parent) = bend(world, muscle)
            world.stage.tick(1 / 60)
            torque = way * share * limit_nm * axis
            world.step([(child, (0, 0, 0), -torque), (parent, (0, 0, 0), torque)])
        given_rad.append(way * (middle - bend(world, muscle)[0]))
    assert 0 < given_rad[0] < given_rad[1] < 0.2 and given_rad[2] > 0.45


@each_host(needs_contacts=False)
def test_a_limp_joint_is_slowed_by_its_flesh(host, wanted):
    index = lodur.MUSCLES.index("knee_l")
    world = afloat(host, wanted)
    world.play(0.4)
    wanted[1, index], angles = 0, []
    for _ in range(120):
        angle, axis, (child, parent) = bend(world, "knee_l")
        world.stage.tick(1 / 60)
        world.step([(child, (0, 0, 0), axis / 2), (parent, (0, 0, 0), -axis / 2)])
        angles.append(angle)
    assert 60 * (angles[-1] - angles[-2]) == pytest.approx(0.5 / JOINTS[index].damping, rel=0.05)


@each_host()
def test_with_no_strength_nothing_holds_a_puppet_up(host, wanted):
    world = host(capacity=1, body=Commanded(wanted))
    joe = world.spawn("joe")
    wanted[1] = 0
    world.play(1.5)
    assert world.part(joe, "head").centre[2] < 0.8


@each_host(needs_contacts=False)
def test_in_free_fall_a_thrashing_body_s_centre_falls_as_a_stone_does(host):
    world = host(Thing("stone", 0.1, (5, 0, 50), kilograms=1))
    joe = world.spawn("joe", at=(0, 0, 50))
    world.throw(world.stage.body(joe, "pelvis"), (3, 0, 0))
    world.throw(world.thing("stone"), (3, 0, 0))

    def from_the_stone():
        parts = world.parts(joe)
        centre = np.average([part.centre for part in parts], axis=0, weights=[part.kilograms for part in parts])
        return centre - world.look(world.thing("stone")).centre

    start, hand = from_the_stone(), world.part(joe, "hand_r").centre - world.part(joe, "pelvis").centre
    joe.feel(lodur.Heat("chest", celsius=400))
    assert max(np.linalg.norm(from_the_stone() - start) for _ in world.frames(1.5)) < 0.05
    assert np.linalg.norm(world.part(joe, "hand_r").centre - world.part(joe, "pelvis").centre - hand) > 0.2


@each_host(needs_contacts=False)
def test_a_tick_moves_nothing_until_the_game_steps_its_world(host):
    world = host(Thing("crate", (0.1, 0.1, 0.1), (0, 0, 2.6), kilograms=2))
    joe = world.spawn("joe")
    joe.feel(lodur.Named("gunshot"))
    before = world.centres(joe)
    for _ in range(30):
        world.stage.tick(1 / 60)
    assert np.array_equal(world.centres(joe), before) and world.look(world.thing("crate")).centre[2] == pytest.approx(
        2.6
    )


@each_host()
def test_a_hand_does_not_pass_through_its_own_body(host, wanted):
    world = afloat(host, wanted)
    wanted[:, lodur.MUSCLES.index("shoulder_out_l")] = -0.6, 0.3
    wanted[0, lodur.MUSCLES.index("hip_out_l")] = 0
    events = world.play(1)
    pelvis = world.part("joe", "pelvis")
    assert ((world.part("joe", "hand_l").centre - pelvis.centre) @ pelvis.axes)[1] > 0.1
    assert "felt" not in [event.kind for event in events]
