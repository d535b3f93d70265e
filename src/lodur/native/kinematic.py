"""The kinematic characters' kernels, as the entries that bindings/c/src/kinematic.c calls."""

import numpy as np

from lodur.core.maths.vectors import length, load, subtract
from lodur.core.model.anatomy import PELVIS
from lodur.core.state.rows import Characters, SpeciesRows
from lodur.host.kinematic import needs, passing, posing, senses
from lodur.host.kinematic.records import Figures
from lodur.host.sensing.records import ShapeRecords
from lodur.host.shapes import BOX, PUPPET_RADIUS_M
from lodur.jit import entry
from lodur.jit.signatures import Floats1, Ints1

GUESSED_KG_M3 = 500.0  # a game does not say what its things weigh
_LEVEL_AXES = np.eye(3).ravel()


@entry
def meet_box(
    figures: Figures, characters: Characters, species: SpeciesRows, things: ShapeRecords, half: Floats1
) -> None:
    thing = things[0]
    speed, kilograms = length(load(thing.velocity)), 8.0 * half[0] * half[1] * half[2] * GUESSED_KG_M3
    reach_m = PUPPET_RADIUS_M + length(load(half)) + speed * senses.FORESIGHT_S
    for slot in range(len(figures) if senses.is_hard(speed, kilograms) else 0):
        figure, me = figures[slot], characters[slot]
        if figure.is_kinematic and length(subtract(load(me.position_world[PELVIS]), load(thing.position))) < reach_m:
            shape = BOX, half, senses.NO_BOUNDS, _LEVEL_AXES
            senses.meet_thing(figure, me, species[me.species], thing, shape, kilograms)


@entry
def meet_bodies(figures: Figures, characters: Characters, simulated: Ints1) -> None:
    for other in simulated:
        for slot in range(len(figures) if senses.is_thrown(characters[other]) else 0):
            if figures[slot].is_kinematic:
                senses.meet_body(figures[slot], characters[slot], characters[other])


@entry
def cast_at_figures(
    figures: Figures, characters: Characters, origin: Floats1, way: Floats1, ignored: int, normal: Floats1, hit: Ints1
) -> float:
    distance, hit[0], hit[1] = senses.first_figure_hit(figures, characters, origin, way, ignored, normal)
    return distance


KINEMATIC_ENTRIES = (
    *(meet_box, meet_bodies, posing.shows_given_pose, cast_at_figures, needs.assess),
    *(posing.take_game_poses, posing.pose_fresh, posing.advance_poses, posing.show_poses, posing.find_start),
    *(passing.choose_lender, passing.become_simulated, passing.become_kinematic),
    *(passing.settle_lender, passing.fade_to_game),
)
