/* A crowd in the caller's memory, and the checks that every call makes. The kernels check no bounds. */
#ifndef LODUR_CROWD_H
#define LODUR_CROWD_H

#ifdef _WIN32
#define LODUR_API __declspec(dllexport)
#else
#define LODUR_API __attribute__((visibility("default")))
#endif

#include <float.h>
#include <stdbool.h>
#include <string.h>

#include "lodur.h"
#include "kernels.h"

#define MEANING_COUNT (LODUR_CAUSE_OWN + LODUR_MOST_OWN_CAUSES - FIRST_NAMED_CAUSE)
#define SHORTEST_FRAME_S 1e-9
#define SOURCE_COUNT (INT64_C(1) << 31)

/* A body as the tracker takes it in. */
typedef struct {
    double position[3], rotation[4], angles[LODUR_MUSCLE_COUNT];
} Pose;
typedef struct {
    double velocity[3], spin[3], speeds[LODUR_MUSCLE_COUNT];
} Speed;

/* The part of the state that is not a row for each slot or species. */
typedef struct {
    int64_t seed;
    int64_t slots_used; /* no character has ever had a higher slot */
    int64_t species_count;
    int64_t last_serial; /* of characters, objectives, stimuli and wounds alike */
    int64_t last_id;
    int64_t steps;
    int64_t observed_step; /* the last that the tracker saw */
    double carry_s;        /* frame time that is not yet a whole step */
    double reported_s;     /* frame time that the waiting reports cover */
    int64_t most_simulated;
    int64_t has_kinematic; /* now or earlier; until then a tick skips all that they need */
    int64_t has_new_poses; /* to which their regions have not yet been moved */
    double frame_s;        /* the last frame's length, over which the game's poses give speeds */
    Meaning meanings[MEANING_COUNT];
} Counters;

struct LodurCrowd {
    const LodurCrowd *self; /* differs once the memory has been moved or reused */
    const char *error;
    int64_t capacity, species_room;
    int64_t steps_to_act; /* from lodur_observe; -1 once they have been acted on */
    int64_t batch_rows[LODUR_SKILL_COUNT];
    Counters now;
    Species *species;
    Character *characters;
    Log *logs;
    Tracked *bodies;
    Pose *poses;
    Speed *speeds;
    Figure *figures;
    int64_t *simulated_slots, *needy_slots; /* scratch */
    float *observations[LODUR_SKILL_COUNT], *actions[LODUR_SKILL_COUNT];
};

#define COPY(to, from) memcpy(to, from, sizeof(to))

#define REQUIRE(condition, status, why)                                                                                \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            crowd->error = (why);                                                                                      \
            return (status);                                                                                           \
        }                                                                                                              \
    } while (0)

#define REQUIRE_CROWD()                                                                                                \
    do {                                                                                                               \
        if (!crowd) return LODUR_NULL_POINTER;                                                                         \
        if (crowd->self != crowd) return LODUR_BAD_MEMORY;                                                             \
    } while (0)

#define REQUIRE_CHARACTER()                                                                                            \
    REQUIRE_CROWD();                                                                                                   \
    REQUIRE(0 <= slot && slot < crowd->now.slots_used && crowd->characters[slot].serial, LODUR_NO_CHARACTER,           \
            "The slot holds no character.")

#define REQUIRE_POINTER(name) REQUIRE(name, LODUR_NULL_POINTER, "`" #name "` must not be null.")
#define REQUIRE_NUMBER(value, low, high, why) REQUIRE(within(value, low, high), LODUR_BAD_NUMBER, why)
#define REQUIRE_SHARE(value, name) REQUIRE_NUMBER(value, 0, 1, name " must be between 0 and 1.")
#define REQUIRE_CHOICE(value, count, why) REQUIRE(0 <= (value) && (value) < (count), LODUR_BAD_CHOICE, why)
#define REQUIRE_REGION(value) REQUIRE_CHOICE(value, LODUR_REGION_COUNT, "The region must be one of the sixteen.")
#define REQUIRE_HAND(value)                                                                                            \
    REQUIRE((value) == LODUR_REGION_HAND_L || (value) == LODUR_REGION_HAND_R, LODUR_BAD_CHOICE,                        \
            "The hand must be LODUR_REGION_HAND_L or LODUR_REGION_HAND_R.")
#define REQUIRE_SOURCE(value) REQUIRE((value) >= 0, LODUR_BAD_NUMBER, "A source must not be negative.")
#define REQUIRE_HEAT(heat)                                                                                             \
    REQUIRE_NUMBER((heat)->celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS, "celsius must be between -273.15 and 10,000.");  \
    REQUIRE_SHARE((heat)->view, "view")
#define REQUIRE_FINITE(values, name)                                                                                   \
    REQUIRE(all_within(values, sizeof(values) / sizeof(double), LARGEST), LODUR_BAD_NUMBER,                            \
            name " must be finite, and no larger than a million.")

static inline bool within(double value, double low, double high) {
    return low <= value && value <= high; /* false for NaN */
}

static inline bool all_within(const double *values, size_t count, double most) {
    for (size_t index = 0; index < count; index++)
        if (!within(values[index], -most, most)) return false;
    return true;
}

static inline bool accepts_region(int64_t objective, int64_t region) {
    int32_t mask = OBJECTIVE_RULES[objective].region_mask;
    return !mask || (region != LODUR_REGION_NONE && mask >> region & 1);
}

static inline int arm_of(LodurRegion hand) { return hand == LODUR_REGION_HAND_R; }

static inline Array characters_of(const LodurCrowd *crowd) { return ROWS(crowd->characters, crowd->now.slots_used); }
static inline Array species_of(const LodurCrowd *crowd) { return ROWS(crowd->species, crowd->now.species_count); }
static inline Array logs_of(const LodurCrowd *crowd) { return ROWS(crowd->logs, crowd->now.slots_used); }
static inline Array figures_of(const LodurCrowd *crowd) { return ROWS(crowd->figures, crowd->now.slots_used); }

LodurStatus read_stimulus(LodurCrowd *crowd, const LodurStimulus *stimulus, Stimulus *row);
bool is_rig(const LodurRig *rig);
void fit_body(LodurCrowd *crowd, int32_t slot, const LodurRig *rig);
void refit_body(LodurCrowd *crowd, int32_t slot);
void take_joints(const LodurPose *given, Pose *pose, Speed *speed);
void start_figure(LodurCrowd *crowd, int32_t slot, const LodurRig *rig);
void put_figure(LodurCrowd *crowd, int32_t slot, const Pose *pose);
void sense_figures(LodurCrowd *crowd);
void hand_over(LodurCrowd *crowd, double dt);
bool is_bounded(const void *record, const Bound *bounds);
uint64_t checksum_of(const void *bytes, size_t count);

#endif
