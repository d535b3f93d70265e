/* The data that `lodur export` builds into the library. */
#ifndef LODUR_TABLES_H
#define LODUR_TABLES_H

#include "lodur.h"

/* The start of a .species file or of a snapshot. */
typedef struct {
    char tag[8];
    int64_t layout;
    uint64_t checksum; /* of all that follows */
} FileHead;

typedef struct {
    int64_t is_defined;
    double amounts[3]; /* startle, threat, pain */
} Meaning;

/* What a run of a record's 8-byte words may hold. A list of these ends with an empty run. */
typedef struct {
    int32_t words, is_whole;
    double low, high;
} Bound;

typedef struct {
    int32_t first, count;
    const char *const *words;
} WordList;

/* One number of a kind of stimulus: where it lies in a LodurStimulus, and what it may be. */
typedef struct {
    size_t offset;
    double low, high;
    const char *refusal;
} Quantity;

typedef struct {
    int32_t needs_region, quantity_count;
    Quantity quantities[3];
} StimulusRule;

typedef struct {
    int32_t region_mask; /* a bit for each region that it accepts; 0 if it has no region */
    int32_t has_point, has_crawling, has_speed, has_velocity, has_facing, has_crouch, has_to, has_thing, has_who;
    const char *refusal; /* of another region */
} ObjectiveRule;

typedef union {
    LodurRig rig;
    uint64_t words[sizeof(LodurRig) / sizeof(uint64_t)];
} RigWords;

extern const uint64_t SHIPPED_SPECIES_WORDS[];
extern const RigWords REFERENCE_RIG;
extern const Meaning SHIPPED_MEANINGS[];
extern const StimulusRule STIMULUS_RULES[];
extern const ObjectiveRule OBJECTIVE_RULES[];
extern const int32_t LIMB_ROOTS[], OBSERVATION_COUNTS[], ACTION_COUNTS[];
extern const float *const POLICY_INPUTS[]; /* for each skill, three rows: the observations, their least, their most */
extern const WordList WORD_LISTS[];
extern const Bound CHARACTER_BOUNDS[], SPECIES_BOUNDS[], TRACKED_BOUNDS[], FIGURE_BOUNDS[];

#endif
