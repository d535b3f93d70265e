"""Which kinematic characters need a body, and how much each simulated one matters."""

from lodur.core.maths.vectors import length
from lodur.core.model.anatomy import FOOT_L, FOOT_R, LIMB_ROOT, NOWHERE, PELVIS
from lodur.core.model.behaviours import ANIMATE, CLUTCH, EAT, LIE, LOOK, SAG, SIT, STAND
from lodur.core.model.causes import UNNAMED
from lodur.core.model.events import RECOVERED
from lodur.core.model.grips import DONE
from lodur.core.model.objectives import NO_OBJECTIVE, WANT_DRAG
from lodur.core.perception.motion import velocity_over_ground
from lodur.core.state.event_log import log_event
from lodur.core.state.rows import CharacterRow, Characters, LogRow, Logs
from lodur.host.kinematic.posing import is_in_use
from lodur.host.kinematic.records import MILD_NEED, NO_NEED, URGENT_NEED, FigureRow, Figures
from lodur.jit import entry, kernel
from lodur.jit.signatures import Ints1

NEW_PAIN, STEADY_S, RESTING_SPEED = 0.08, 0.5, 0.08
MOST_MILD_A_FRAME = 2  # a bang startles everyone at once, and each hand-over costs time
SPARE_BELOW = 1.0  # the importance under which a body is given up to a mild need
FALLING_SPEED, STRIDE_FLIGHT_S, LANDED_S, KNEELING_HIPS_M = 0.5, 0.2, 0.2, 0.5
LONGEST_FALL_S = 6.0  # after which it has left the level
_STARTLE, _BRACE, _WITHDRAWAL, _FLAMES = (1 << bit for bit in range(4))


@entry
def assess(figures: Figures, characters: Characters, logs: Logs, simulated: Ints1, needy: Ints1, dt: float) -> int:
    """Fills `needy` with the slots to give a body to, the urgent first, and returns how many there are."""
    for slot in simulated:
        figures[slot].is_dragged = 0
    for slot in simulated:
        me = characters[slot]
        for other in range(len(figures) if me.intent == WANT_DRAG and me.errand != DONE and me.conscious else 0):
            if characters[other].label == me.intent_source and is_in_use(figures[other], characters[other]):
                figures[other].is_dragged = 1
                figures[other].need = URGENT_NEED if figures[other].is_kinematic else NO_NEED
    count = mild_count = 0
    for slot in range(len(figures)):
        figure, me = figures[slot], characters[slot]
        if not is_in_use(figure, me):
            continue
        if not figure.is_kinematic:
            _weigh(figure, me, logs[slot], dt)
        elif figure.wedged_s > 0.0:
            _find_need(figure, me)
            figure.wedged_s = max(figure.wedged_s - dt, 0.0)
        elif _find_need(figure, me) == URGENT_NEED:
            needy[count] = slot
            count += 1
        else:
            mild_count += figure.need == MILD_NEED
        figure.seen_pain = min(figure.seen_pain, me.pain) if figure.is_kinematic else me.pain
        figure.seen_conscious, figure.seen_reflexes = me.conscious, _reflexes(me)
    wanted = count + min(mild_count, MOST_MILD_A_FRAME)
    for slot in range(len(figures)):
        if count == wanted:
            break
        figure = figures[slot]
        is_asking = figure.need == MILD_NEED and figure.wedged_s == 0.0
        if is_asking and figure.is_kinematic and is_in_use(figure, characters[slot]):
            needy[count] = slot
            count += 1
    return count


@kernel
def _reflexes(me: CharacterRow) -> int:
    sudden = _STARTLE * (0.0 < me.startle_age_s < 0.4) | _BRACE * (me.brace_weight > 0.0)
    return int(sudden | _WITHDRAWAL * (me.withdrawing_mask != 0) | _FLAMES * (me.flame_mask != 0))


@kernel
def _is_calm(me: CharacterRow) -> bool:
    return me.chosen in (STAND, ANIMATE, LOOK, CLUTCH, SAG, EAT, SIT)


@kernel
def _has_errand(me: CharacterRow) -> bool:
    return bool(me.intent != NO_OBJECTIVE and not me.arrived)


@kernel
def _find_need(figure: FigureRow, me: CharacterRow) -> int:
    new_reflexes = _reflexes(me) & ~figure.seen_reflexes
    is_hit = (
        new_reflexes >= _WITHDRAWAL or me.pain > figure.seen_pain + NEW_PAIN or me.conscious != figure.seen_conscious
    )
    for root in LIMB_ROOT:
        is_hit |= me.missing[root] != figure.missing[root]
    if is_hit or figure.need == URGENT_NEED:
        figure.need = URGENT_NEED
    elif not me.conscious:
        figure.need = MILD_NEED if figure.steady_s < STEADY_S else NO_NEED
    elif figure.is_following:  # the game carries out its objective, and may have it lie down
        is_suffering = me.flame_mask != 0 or not (_is_calm(me) or _has_errand(me) or me.chosen == LIE)
        figure.need = MILD_NEED if new_reflexes or is_suffering else NO_NEED
    else:
        figure.need = MILD_NEED if new_reflexes or _has_errand(me) or not (_is_calm(me) and me.upright) else NO_NEED
    return int(figure.need)


@kernel
def _weigh(figure: FigureRow, me: CharacterRow, log: LogRow, dt: float) -> None:
    _time_fall(figure, me, dt)
    figure.parting_s = max(figure.parting_s - dt, 0.0)
    is_steady = length(velocity_over_ground(me)) < RESTING_SPEED and not is_falling(figure)
    if me.conscious:
        is_steady = bool(
            me.upright and me.unbalance == 0.0 and me.airborne_s < 0.3 and _is_calm(me) and not _reflexes(me)
        )
        is_steady &= not _has_errand(me) and me.pain <= figure.seen_pain + 0.01
    figure.simulated_s, figure.steady_s = figure.simulated_s + dt, figure.steady_s + dt if is_steady else 0.0
    if figure.steady_s < STEADY_S or is_falling(figure):
        figure.importance = 5.0 if not me.conscious else 2.0 if _has_errand(me) and me.fall_s == 0.0 else 3.0
        figure.importance += 1.0 / (1.0 + figure.simulated_s) + 0.5 * (me.rising_s > 0.0) + 4.0 * is_falling(figure)
        figure.has_recovered &= me.upright
    else:
        figure.importance = 0.6 if me.conscious else 0.2 * me.alive
        if me.conscious and figure.is_posed and not figure.has_recovered:
            figure.has_recovered = 1
            log_event(log, RECOVERED, NOWHERE, UNNAMED, UNNAMED)
    figure.importance += 1.5 * (me.holding_mask != 0) + 5.0 * figure.is_dragged


@kernel
def _time_fall(figure: FigureRow, me: CharacterRow, dt: float) -> None:
    if me.conscious and me.upright and me.fall_s == 0.0:
        is_borne = me.airborne_s < STRIDE_FLIGHT_S
    else:
        hips_m = me.position_world[PELVIS, 2] - min(me.position_world[FOOT_L, 2], me.position_world[FOOT_R, 2])
        is_standing = me.upright and hips_m > KNEELING_HIPS_M * me.size  # as one that has just gone limp is
        is_borne = not is_standing and length(velocity_over_ground(me)) < FALLING_SPEED
    figure.landed_s = min(figure.landed_s + dt, LANDED_S) if is_borne else 0.0
    figure.falling_s = figure.falling_s + dt if figure.landed_s < LANDED_S else 0.0


@kernel
def is_falling(figure: FigureRow) -> bool:
    """Whether it would hang in the air without its body."""
    return bool(0.0 < figure.falling_s < LONGEST_FALL_S)
