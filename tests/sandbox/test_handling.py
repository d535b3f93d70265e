import numpy as np
from sandbox.player import Player

from lodur_harness.server.protocol.tools import Drag, Grab, Pin, Release, Spot

TABLE_M = 0.85


def drag_hand_to_plate(player, seed, firm=False):
    """Returns the puppet, once its hand has been dragged onto a hot plate at the speed of a mouse."""
    random = np.random.default_rng(seed)
    bearing, metres = random.uniform(0, 2 * np.pi), random.uniform(1.1, 2.2)
    x, y = metres * np.cos(bearing), metres * np.sin(bearing)
    plate = player.thing("Hot plate", x, y, TABLE_M)
    for corner in ((0.4, 0, 0), (-0.2, 0.35, 0), (-0.2, -0.35, 0)):
        player.do(Pin(Spot(tuple((player.where(plate) + corner).tolist()), plate, None)))
    joe, hand = player.puppet(), f"hand_{random.choice(['l', 'r'])}"
    player.wait(0.5)
    start, over = player.where(joe.name, hand), np.array([x, y, TABLE_M + 0.3])
    over[:2] *= 1 - 0.2 / metres
    player.do(Grab(player.spot(joe.name, hand), firm))
    for share in np.linspace(0, 1, 10):
        player.do(Drag(tuple((start + min(2 * share, 1) * (over - start) * (share, share, 1)).tolist())))
        player.wait(0.15)
    player.wait(1)
    player.do(Drag((*over[:2].tolist(), TABLE_M + 0.04)))
    player.wait(2.5)
    return joe


def trunk_is_burnt(joe):
    return any(region in joe.wounds and joe.wounds[region].burn for region in ("chest", "abdomen", "pelvis"))


def test_a_hand_that_is_dragged_onto_a_hot_table_is_wrenched_free(tmp_path):
    """Now and then the table stops the body while the hand is still short of the plate."""
    wrenched = 0
    for seed in range(1, 5):
        player = Player(tmp_path / str(seed))
        joe = drag_hand_to_plate(player, seed)
        has_withdrawn = bool(player.happened(kind="withdrawal"))
        assert has_withdrawn == (not player.world.simulation.physics.mouse_joints.by_tab)
        assert joe.upright
        assert not trunk_is_burnt(joe)
        wrenched += has_withdrawn
    assert wrenched >= 3


def test_a_firm_grab_holds_on_regardless(player):
    drag_hand_to_plate(player, 1, firm=True)
    assert player.happened(kind="withdrawal")
    assert player.world.simulation.physics.mouse_joints.by_tab
    player.do(Release())


def test_the_yard_shows_each_way_of_staying_alive_and_a_death_within_a_minute(tmp_path):
    player, done = Player(tmp_path, "The yard"), set()
    crowd = player.world.simulation.crowd
    for _ in range(120):
        player.wait(0.5)
        done |= {each.behaviour for each in crowd}
    assert {"roll_away", "struggle", "flee", "dead"} <= done
    assert player.happened(kind="arrived", who="Eve")
    assert any(wound.burn for wound in crowd["Eve"].wounds.values())
