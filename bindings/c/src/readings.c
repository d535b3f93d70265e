/* What comes out of a crowd: targets, state, events, and the words for them. */
#include "crowd.h"

const char *lodur_name(LodurWords words, int32_t value) {
    if (words < 0 || words >= WORD_LIST_COUNT) return NULL;
    int64_t index = (int64_t)value - WORD_LISTS[words].first;
    return 0 <= index && index < WORD_LISTS[words].count ? WORD_LISTS[words].words[index] : NULL;
}

LodurStatus lodur_targets(LodurCrowd *crowd, int32_t slot, LodurTargets *targets) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(targets);
    const Character *me = &crowd->characters[slot];
    COPY(targets->angles, me->target_rad);
    COPY(targets->strengths, me->strength);
    targets->support = (LodurSupport)me->support;
    targets->has_pelvis_velocity = me->has_target_velocity != 0;
    COPY(targets->pelvis_velocity, me->target_velocity_heading);
    targets->pelvis_height = me->target_height_m;
    COPY(targets->grips, me->grip);
    COPY(targets->grip_newtons, me->grip_limit_n);
    return LODUR_OK;
}

LodurStatus lodur_state(LodurCrowd *crowd, int32_t slot, LodurState *state) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(state);
    const Character *me = &crowd->characters[slot];
    *state = (LodurState){
        .id = (int32_t)me->label,
        .behaviour = (LodurBehaviour)me->heaviest,
        .objective = me->abandoned_serial == me->objective_serial ? LODUR_WANT_NOTHING : (int32_t)me->objective,
        .skill = (LodurSkill)crowd->bodies[slot].skill,
        .cause_of_death = (LodurCause)me->death_cause,
        .dropped_stimuli = me->stimuli_dropped,
        .dropped_events = crowd->logs[slot].dropped,
        .food_waiting = me->food_waiting,
    };
    for (int limb = 0; limb < LODUR_LIMB_COUNT; limb++)
        state->lost_limbs |= (me->missing[LIMB_ROOTS[limb]] != 0) << limb;
    copy_readings(me, state);
    COPY(state->oxygen, me->oxygen);
    COPY(state->glucose, me->glucose);
    COPY(state->activity, me->activity);
    COPY(state->track, me->track);
    COPY(state->scores, me->score);
    COPY(state->weights, me->weight);
    return LODUR_OK;
}

static int64_t oldest_step(const LodurCrowd *crowd) {
    int64_t oldest = INT64_MAX;
    for (const Log *log = crowd->logs; log < crowd->logs + crowd->now.slots_used; log++)
        if (log->count && log->events[0].step < oldest) oldest = log->events[0].step;
    return oldest;
}

/* Take from the front of a log what happened on this step. */
static int32_t drain(Log *log, int32_t slot, int64_t step, LodurEvent *events, int32_t room) {
    int32_t taken = 0;
    for (; taken < room && taken < log->count && log->events[taken].step == step; taken++) {
        const Event *event = &log->events[taken];
        events[taken] = (LodurEvent){
            (double)step / STEPS_PER_SECOND, slot, event->who, event->kind, event->region, event->cause, event->source};
    }
    if (taken) {
        log->count -= taken;
        memmove(log->events, log->events + taken, (size_t)log->count * sizeof(Event));
        memset(log->events + log->count, 0, (size_t)taken * sizeof(Event)); /* so that equal states have equal bytes */
    }
    return taken;
}

LodurStatus lodur_events(LodurCrowd *crowd, LodurEvent *events, int32_t room, int32_t *count) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(events);
    REQUIRE_POINTER(count);
    REQUIRE(room >= 0, LODUR_BAD_NUMBER, "room must not be negative.");
    int32_t taken = 0;
    for (int64_t step; taken < room && (step = oldest_step(crowd)) != INT64_MAX;)
        for (int32_t slot = 0; slot < crowd->now.slots_used && taken < room; slot++)
            taken += drain(&crowd->logs[slot], slot, step, events + taken, room - taken);
    *count = taken;
    return LODUR_OK;
}
