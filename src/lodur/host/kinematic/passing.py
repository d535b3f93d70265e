"""The rules by which a character takes a simulated body and gives it up, which Python and the native library share."""

from math import acos, inf

from lodur.core.maths.vectors import (
    clamp,
    clear,
    compose,
    copy_into,
    inverse,
    length,
    load,
    load_quaternion,
    store,
    subtract,
)
from lodur.core.model.anatomy import NOWHERE, REGION_COUNT
from lodur.core.model.causes import UNNAMED
from lodur.core.model.events import SIMULATED
from lodur.core.perception.motion import forget_motion
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import Characters, Logs
from lodur.host.kinematic.needs import LANDED_S, SPARE_BELOW, is_falling
from lodur.host.kinematic.records import NO_NEED, POSE_COUNT, URGENT_NEED, FigureRow, Figures
from lodur.jit import entry, kernel
from lodur.jit.signatures import Ints1

SHORTEST_FADE_S, LONGEST_FADE_S, FADING_SPEED = 0.45, 4.0, 1.0
SHORTEST_LOAN_S, JUST_HIT_IMPORTANCE = 0.5, 4.0


@entry
def choose_lender(figures: Figures, simulated: Ints1, slot: int, is_forced: bool) -> int:
    """The least important simulated character that must give its body to this one, or -1."""
    lender, least = -1, inf if is_forced or figures[slot].need == URGENT_NEED else SPARE_BELOW
    for other in simulated:
        figure = figures[other]
        has_had_turn = figure.simulated_s >= SHORTEST_LOAN_S and not is_falling(figure)
        if (has_had_turn or is_forced or figure.importance < SPARE_BELOW) and figure.importance < least:
            lender, least = other, figure.importance
    return lender


@entry
def become_simulated(figures: Figures, characters: Characters, logs: Logs, slot: int, step: int) -> None:
    figure, me = figures[slot], characters[slot]
    store(me.velocity_world, load(figure.speed))
    figure.is_kinematic = figure.is_following = figure.has_recovered = figure.struck_source = 0
    figure.simulated_s = figure.steady_s = figure.falling_s = figure.fade_left_s = me.airborne_s = 0.0
    figure.landed_s, figure.wedged_s = LANDED_S, 0.0
    figure.need, figure.importance, logs[slot].step = NO_NEED, JUST_HIT_IMPORTANCE, step
    log_event(logs[slot], SIMULATED, NOWHERE, UNNAMED, UNNAMED)


@entry
def become_kinematic(figures: Figures, characters: Characters, slot: int) -> None:
    """It keeps the pose in `shown`. The game moves it from now on, so it neither falls nor senses the ground."""
    figure, me = figures[slot], characters[slot]
    figure.is_kinematic, figure.is_following, figure.is_continuous, figure.need = 1, 0, 1, NO_NEED
    figure.seen_pain, figure.seen_conscious = me.pain, me.conscious
    for region in range(REGION_COUNT):
        figure.missing[region] = me.missing[region]
    forget_motion(me)


@entry
def settle_lender(figures: Figures, characters: Characters, slot: int) -> None:
    """After its body has been taken: one on its feet goes back to the game's poses, and any other stays as it is."""
    figure, me = figures[slot], characters[slot]
    if figure.is_posed and me.conscious and me.upright and me.fall_s == 0.0:
        _start_fade(figure)
    elif is_falling(figure):  # the game has forced this; it falls on with the next body that it can get
        figure.need = URGENT_NEED
    else:
        clear(figure.speed)


@entry
def fade_to_game(figures: Figures, slot: int) -> None:
    if not figures[slot].is_following:
        _start_fade(figures[slot])


@kernel
def _start_fade(figure: FigureRow) -> None:
    shown, given, widest_rad = figure.shown, figure.given, 0.0
    copy_into(figure.faded, shown)
    copy_into(figure.faded_speed, figure.speed)
    copy_into(figure.fade_end, shown[3:])
    for index in range(7, POSE_COUNT):
        widest_rad = max(widest_rad, abs(shown[index] - given[index]))
    cosine = compose(inverse(load_quaternion(shown[3:])), load_quaternion(given[3:]))[0]
    turn_rad = 2.0 * acos(min(abs(cosine), 1.0))
    farthest_m = length(subtract(load(shown), load(given))) + 0.7 * turn_rad + 0.4 * widest_rad
    figure.fade_s = figure.fade_left_s = clamp(farthest_m / FADING_SPEED, SHORTEST_FADE_S, LONGEST_FADE_S)
    figure.is_following, figure.is_continuous, figure.need = 1, 1, NO_NEED
