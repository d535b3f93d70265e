/* What a game tells a character to want, to show and to feel. */
#include "crowd.h"

LodurStatus lodur_want(LodurCrowd *crowd, int32_t slot, const LodurObjective *objective) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(objective);
    LodurObjectiveKind kind = objective->kind;
    REQUIRE_CHOICE(kind, LODUR_WANT_GO_TO + 1, "The kind must be NOTHING, HOLD, REACH or GO_TO.");
    REQUIRE_SHARE(objective->pull, "pull");
    LodurRegion region = LODUR_REGION_NONE;
    if (kind == LODUR_WANT_HOLD || kind == LODUR_WANT_REACH) {
        region = objective->region;
        REQUIRE_REGION(region);
        REQUIRE(kind == LODUR_WANT_HOLD || region == LODUR_REGION_HAND_L || region == LODUR_REGION_HAND_R,
                LODUR_BAD_CHOICE, "Only a hand can reach.");
    }
    double point[3] = {0};
    if (kind == LODUR_WANT_REACH || kind == LODUR_WANT_GO_TO) COPY(point, objective->point);
    REQUIRE_FINITE(point, "The point");
    crowd->now.last_serial = kernel_take_objective(characters_of(crowd), species_of(crowd), slot,
                                                   crowd->now.last_serial, kind, region, point[0], point[1], point[2],
                                                   kind == LODUR_WANT_GO_TO && objective->crawling, objective->pull);
    return LODUR_OK;
}

LodurStatus lodur_animate(LodurCrowd *crowd, int32_t slot, const double *angles) {
    REQUIRE_CHARACTER();
    if (!angles) {
        crowd->characters[slot].is_animated = 0;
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

static LodurStatus read_values(LodurCrowd *crowd, const LodurStimulus *stimulus, Stimulus *row) {
    switch (stimulus->kind) {
    case LODUR_FEEL_TOUCH:
        return LODUR_OK;
    case LODUR_FEEL_IMPACT:
        REQUIRE_NUMBER(stimulus->newton_seconds, 0, LARGEST, "newton_seconds must be between 0 and a million.");
        row->values[0] = stimulus->newton_seconds;
        return LODUR_OK;
    case LODUR_FEEL_HEAT:
        REQUIRE_HEAT(stimulus);
        row->values[0] = stimulus->celsius;
        row->values[1] = stimulus->view;
        return LODUR_OK;
    case LODUR_FEEL_NEAR:
        REQUIRE_NUMBER(stimulus->metres, 0, LARGEST, "metres must be between 0 and a million.");
        REQUIRE_NUMBER(stimulus->speed, -LARGEST, LARGEST, "speed must be finite, and no larger than a million.");
        row->values[0] = stimulus->metres;
        row->values[1] = stimulus->speed;
        return LODUR_OK;
    default: {
        REQUIRE_NAMED(stimulus->name);
        const Meaning *meaning = &crowd->now.meanings[stimulus->name - FIRST_NAMED_CAUSE];
        REQUIRE(meaning->is_defined, LODUR_BAD_CHOICE, "This stimulus has no meaning yet. Call lodur_define first.");
        REQUIRE_SHARE(stimulus->intensity, "intensity");
        for (int part = 0; part < 3; part++) row->values[part] = stimulus->intensity * meaning->amounts[part];
        row->cause = stimulus->name;
        return LODUR_OK;
    }
    }
}

LodurStatus lodur_feel(LodurCrowd *crowd, int32_t slot, const LodurStimulus *stimulus, int64_t *ongoing) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(stimulus);
    REQUIRE_CHOICE(stimulus->kind, LODUR_FEEL_NAMED + 1, "The kind must be TOUCH, IMPACT, HEAT, NEAR or NAMED.");
    if (stimulus->kind != LODUR_FEEL_NAMED || stimulus->region != LODUR_REGION_NONE) REQUIRE_REGION(stimulus->region);
    REQUIRE_SOURCE(stimulus->source);
    REQUIRE_NUMBER(stimulus->seconds, 0, LONGEST_RUN_S, "seconds must be between 0 and 40 days.");
    REQUIRE_FINITE(stimulus->direction, "The direction");
    Stimulus row = {.kind = stimulus->kind, .region = stimulus->region, .source = stimulus->source};
    LodurStatus status = read_values(crowd, stimulus, &row);
    if (status != LODUR_OK) return status;

    COPY(row.toward_world, stimulus->direction);
    row.serial = ++crowd->now.last_serial;
    kernel_give_stimulus(characters_of(crowd), slot, ROWS(&row, 1),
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
