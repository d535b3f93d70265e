/* What a game tells a character to want, to show and to feel. */
#include "crowd.h"

LodurStatus lodur_want(LodurCrowd *crowd, int32_t slot, const LodurObjective *objective) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(objective);
    LodurObjectiveKind kind = objective->kind;
    REQUIRE_CHOICE(kind, OBJECTIVE_KIND_COUNT, "The kind must be one of the LODUR_WANT_ constants.");
    REQUIRE_SHARE(objective->pull, "pull");
    const ObjectiveRule *rule = &OBJECTIVE_RULES[kind];
    LodurRegion region = rule->region_mask ? objective->region : LODUR_REGION_NONE;
    if (rule->region_mask) REQUIRE_REGION(region);
    REQUIRE(accepts_region(kind, region), LODUR_BAD_CHOICE, rule->refusal);
    double point[3] = {0};
    if (rule->has_point || rule->has_to) COPY(point, objective->point);
    if (rule->has_velocity) memcpy(point, objective->velocity, 2 * sizeof *point);
    REQUIRE_FINITE(point, "The point or the velocity");
    bool has_facing = rule->has_facing && objective->has_facing;
    double speed = rule->has_speed ? objective->speed : 0, facing = has_facing ? objective->facing : 0;
    double crouch = rule->has_crouch ? objective->crouch : 0;
    if (speed != 0) REQUIRE_NUMBER(speed, LEAST_GOAL_SPEED, MOST_GOAL_SPEED, "speed must be 0, or from 0.01 to 100.");
    REQUIRE_NUMBER(facing, -LARGEST, LARGEST, "facing must be finite, and no larger than a million.");
    REQUIRE_SHARE(crouch, "crouch");
    bool has_source = rule->has_thing || rule->has_who;
    REQUIRE(!has_source || objective->source > 0, LODUR_BAD_NUMBER, "TAKE and DRAG need a source, from 1 up.");
    crowd->now.last_serial = kernel_take_objective(
        characters_of(crowd), species_of(crowd), slot, crowd->now.last_serial, kind, region, point[0], point[1],
        point[2], rule->has_crawling && objective->crawling, speed, has_facing, facing, crouch,
        has_source ? objective->source : 0, objective->pull);
    return LODUR_OK;
}

LodurStatus lodur_animate(LodurCrowd *crowd, int32_t slot, const double *angles) {
    REQUIRE_CHARACTER();
    if (!angles) {
        crowd->characters[slot].is_animated = crowd->characters[slot].layered_mask = 0;
        return LODUR_OK;
    }
    int64_t bad = kernel_take_animation(characters_of(crowd), species_of(crowd), ONE(int64_t, slot),
                                        TABLE(angles, 1, LODUR_MUSCLE_COUNT));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER, "A pose must hold only finite angles.");
    return LODUR_OK;
}

#define REQUIRE_NAMED(name)                                                                                            \
    REQUIRE_CHOICE((int64_t)(name) - FIRST_NAMED_CAUSE, MEANING_COUNT,                                                 \
                   "A stimulus' name must be a shipped one, or one of the 256 from LODUR_CAUSE_OWN up.")

LodurStatus lodur_define(LodurCrowd *crowd, LodurCause name, double startle, double threat, double pain) {
    REQUIRE_CROWD();
    REQUIRE_NAMED(name);
    REQUIRE_SHARE(startle, "startle");
    REQUIRE_SHARE(threat, "threat");
    REQUIRE_SHARE(pain, "pain");
    crowd->now.meanings[name - FIRST_NAMED_CAUSE] = (Meaning){1, {startle, threat, pain}};
    return LODUR_OK;
}

LodurStatus read_stimulus(LodurCrowd *crowd, const LodurStimulus *stimulus, Stimulus *row) {
    REQUIRE_CHOICE(stimulus->kind, STIMULUS_KIND_COUNT, "The kind must be one of the LODUR_FEEL_ constants.");
    const StimulusRule *rule = &STIMULUS_RULES[stimulus->kind];
    if (rule->needs_region || stimulus->region != LODUR_REGION_NONE) REQUIRE_REGION(stimulus->region);
    REQUIRE_SOURCE(stimulus->source);
    REQUIRE_NUMBER(stimulus->seconds, 0, LONGEST_RUN_S, "seconds must be between 0 and 40 days.");
    REQUIRE_FINITE(stimulus->direction, "The direction");
    *row = (Stimulus){.kind = stimulus->kind, .region = stimulus->region, .source = stimulus->source};
    COPY(row->toward_world, stimulus->direction);
    for (int index = 0; index < rule->quantity_count; index++) {
        const Quantity *quantity = &rule->quantities[index];
        memcpy(&row->values[index], (const char *)stimulus + quantity->offset, sizeof(double));
        REQUIRE_NUMBER(row->values[index], quantity->low, quantity->high, quantity->refusal);
    }
    if (stimulus->kind == LODUR_FEEL_NAMED) {
        REQUIRE_NAMED(stimulus->name);
        const Meaning *meaning = &crowd->now.meanings[stimulus->name - FIRST_NAMED_CAUSE];
        REQUIRE(meaning->is_defined, LODUR_BAD_CHOICE, "This stimulus has no meaning yet. Call lodur_define first.");
        COPY(row->values, meaning->amounts);
        row->cause = stimulus->name;
    }
    row->serial = ++crowd->now.last_serial;
    return LODUR_OK;
}

LodurStatus lodur_feel(LodurCrowd *crowd, int32_t slot, const LodurStimulus *stimulus, int64_t *ongoing) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(stimulus);
    Stimulus row;
    LodurStatus status = read_stimulus(crowd, stimulus, &row);
    if (status != LODUR_OK) return status;
    kernel_give_stimulus(characters_of(crowd), slot, ROWS(&row, 1),
                         stimulus->kind == LODUR_FEEL_NAMED ? stimulus->intensity : 1,
                         stimulus->seconds > 0 ? stimulus->seconds : UNTIMED);
    if (ongoing) *ongoing = row.serial;
    return LODUR_OK;
}

LodurStatus lodur_cancel(LodurCrowd *crowd, int32_t slot, int64_t ongoing) {
    REQUIRE_CHARACTER();
    if (ongoing <= 0) return LODUR_OK;
    kernel_cancel_stimulus(characters_of(crowd), slot, ongoing);
    kernel_cancel_bleed(characters_of(crowd), species_of(crowd), slot, ongoing);
    return LODUR_OK;
}
