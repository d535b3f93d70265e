from sandbox.player import Player

from lodur_harness.sandbox import Room
from lodur_harness.server.protocol.tools import Delete, Pin, Spot


def test_a_pin_on_the_oldest_loose_limb_does_not_catch_the_limb_that_replaces_it(tmp_path):
    player = Player(tmp_path, room=Room(puppets=1, objects=1, links=2))
    player.puppet(name="Joe")
    for region in ("hand_l", "hand_r", "foot_l", "foot_r"):
        player.strike("sever", "Joe", region)
    oldest, second = list(player.world.simulation.physics.loose_limbs())[:2]
    player.do(Pin(Spot((0.0, 0.0, 1.0), oldest)), Pin(Spot((0.0, 0.0, 1.0), second)), Delete("Joe"))

    player.puppet(x=5.0, name="Kit")
    player.strike("sever", "Kit", "hand_l")
    physics = player.world.simulation.physics
    assert list(physics.loose_limbs())[-1] == oldest
    assert [link.start.body for link in physics.state.links.values()] == [physics.find(second)]
