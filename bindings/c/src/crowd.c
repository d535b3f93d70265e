/* Making a crowd, and advancing its time. */
#include "crowd.h"

static void *take(char *memory, size_t *used, size_t count, size_t item_bytes) {
    void *start = memory ? memory + *used : NULL;
    *used += (count * item_bytes + 7) / 8 * 8;
    return start;
}

/* Share out the memory, or with none only count it. */
static size_t lay_out(LodurCrowd *crowd, const LodurConfig *config, char *memory) {
    size_t used = sizeof *crowd, slots = (size_t)config->capacity;
    crowd->capacity = config->capacity;
    crowd->species_room = SHIPPED_SPECIES + config->added_species;
    crowd->species = take(memory, &used, (size_t)crowd->species_room, sizeof(Species));
    crowd->characters = take(memory, &used, slots, sizeof(Character));
    crowd->logs = take(memory, &used, slots, sizeof(Log));
    crowd->bodies = take(memory, &used, slots, sizeof(Tracked));
    crowd->poses = take(memory, &used, slots, sizeof(Pose));
    crowd->speeds = take(memory, &used, slots, sizeof(Speed));
    crowd->figures = take(memory, &used, slots, sizeof(Figure));
    crowd->simulated_slots = take(memory, &used, slots, sizeof(int64_t));
    crowd->needy_slots = take(memory, &used, slots, sizeof(int64_t));
    for (int skill = 0; skill < LODUR_SKILL_COUNT; skill++) {
        crowd->observations[skill] = take(memory, &used, slots, OBSERVATION_COUNTS[skill] * sizeof(float));
        crowd->actions[skill] = take(memory, &used, slots, ACTION_COUNTS[skill] * sizeof(float));
    }
    return used;
}

LodurStatus lodur_crowd_bytes(const LodurConfig *config, size_t *bytes) {
    if (!config || !bytes) return LODUR_NULL_POINTER;
    if (config->layout != LODUR_LAYOUT) return LODUR_OTHER_LAYOUT;
    if (config->seed < 0 || !within(config->capacity, 1, LODUR_MOST_CHARACTERS) ||
        !within(config->added_species, 0, LODUR_MOST_ADDED_SPECIES))
        return LODUR_BAD_NUMBER;
    LodurCrowd counted;
    *bytes = lay_out(&counted, config, NULL);
    return LODUR_OK;
}

LodurStatus lodur_create(const LodurConfig *config, void *memory, size_t bytes, LodurCrowd **made) {
    size_t needed;
    LodurStatus status = lodur_crowd_bytes(config, &needed);
    if (status != LODUR_OK) return status;
    if (!memory || !made) return LODUR_NULL_POINTER;
    if (bytes < needed || (uintptr_t)memory % 8) return LODUR_BAD_MEMORY;

    LodurCrowd *crowd = *made = memset(memory, 0, needed);
    lay_out(crowd, config, memory);
    crowd->self = crowd;
    crowd->error = "";
    crowd->steps_to_act = -1;
    crowd->now.seed = config->seed;
    crowd->now.most_simulated = LODUR_MOST_CHARACTERS;
    crowd->now.frame_s = STEP_S;
    crowd->now.species_count = SHIPPED_SPECIES;
    memcpy(crowd->species, SHIPPED_SPECIES_WORDS, SHIPPED_SPECIES * sizeof(Species));
    memcpy(crowd->now.meanings, SHIPPED_MEANINGS, (LODUR_CAUSE_OWN - FIRST_NAMED_CAUSE) * sizeof(Meaning));
    return LODUR_OK;
}

int32_t lodur_version(void) { return LODUR_VERSION; }

const char *lodur_error(const LodurCrowd *crowd) {
    if (!crowd) return lodur_name(LODUR_WORDS_STATUS, LODUR_NULL_POINTER);
    return crowd->self == crowd ? crowd->error : lodur_name(LODUR_WORDS_STATUS, LODUR_BAD_MEMORY);
}

static LodurStatus advance(LodurCrowd *crowd, double seconds) {
    Counters *now = &crowd->now;
    Split split = kernel_whole_steps(now->carry_s + seconds, STEP_S);
    now->reported_s += seconds;
    now->carry_s = split.left_s;
    bool has_kinematic = now->has_kinematic && seconds > 0;
    if (has_kinematic) sense_figures(crowd);
    if (split.steps) {
        kernel_tick(characters_of(crowd), species_of(crowd), logs_of(crowd), now->steps, split.steps,
                    now->reported_s > 0 ? now->reported_s : STEP_S);
        now->steps += split.steps;
        now->reported_s = 0;
    }
    if (has_kinematic) hand_over(crowd, seconds);
    return LODUR_OK;
}

LodurStatus lodur_tick(LodurCrowd *crowd, double dt) {
    REQUIRE_CROWD();
    REQUIRE_NUMBER(dt, 0, LONGEST_FRAME_S, "dt must be between 0 and 1 s. lodur_run takes long spans.");
    return advance(crowd, dt);
}

LodurStatus lodur_run(LodurCrowd *crowd, double seconds) {
    REQUIRE_CROWD();
    REQUIRE_NUMBER(seconds, 0, LONGEST_RUN_S, "seconds must be between 0 and 40 days.");
    return advance(crowd, seconds);
}

LodurStatus lodur_time(LodurCrowd *crowd, double *seconds) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(seconds);
    *seconds = (double)crowd->now.steps / STEPS_PER_SECOND + crowd->now.carry_s;
    return LODUR_OK;
}
