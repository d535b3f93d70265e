/* Lodur: a nervous system for simulated characters. Written by `lodur export`: do not edit.
 *
 * Units are SI, angles are radians and temperatures are Celsius. The world is right-handed, with z up.
 * The library allocates nothing and has no global state. Call one crowd from one thread at a time. */
#ifndef LODUR_H
#define LODUR_H

#include <stddef.h>
#include <stdint.h>

#ifndef LODUR_API
#define LODUR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define LODUR_LAYOUT INT64_C(0x5ea92a0a477c63)
#define LODUR_VERSION 1
#define LODUR_REGION_COUNT 16
#define LODUR_LIMB_COUNT 4
#define LODUR_MUSCLE_COUNT 32
#define LODUR_BEHAVIOUR_COUNT 22
#define LODUR_ORGAN_COUNT 5
#define LODUR_TRACK_SLOTS 8
#define LODUR_SKILL_COUNT 3
#define LODUR_MOST_CHARACTERS 100000
#define LODUR_MOST_ADDED_SPECIES 1022
#define LODUR_MOST_OWN_CAUSES 256
#define LODUR_LONGEST_NAME_BYTES 800
#define LODUR_HUMAN 0
#define LODUR_BEING 1

typedef struct LodurCrowd LodurCrowd;

/* What a call returns. Any but OK means that nothing has changed. */
typedef int32_t LodurStatus;
enum {
    LODUR_OK = 0, /* It was done. */
    LODUR_NULL_POINTER = 1, /* A pointer that is needed is null. */
    LODUR_OTHER_LAYOUT = 2, /* A header, a file or a snapshot comes from another export than this library. */
    LODUR_BAD_MEMORY = 3, /* The memory is too small, is not aligned to 8 bytes, or holds no crowd. */
    LODUR_NO_CHARACTER = 4, /* The slot holds no character. */
    LODUR_BAD_NUMBER = 5, /* A number is out of range, or is not finite. */
    LODUR_BAD_CHOICE = 6, /* A kind, region, limb, cause or species is not one of those allowed. */
    LODUR_FULL = 7, /* There is no room for more. */
    LODUR_DAMAGED = 8, /* A file or a snapshot is damaged. */
    LODUR_OUT_OF_TURN = 9, /* lodur_act needs a lodur_observe before it. */
};

/* The rig's bodies. */
typedef int32_t LodurRegion;
enum {
    LODUR_REGION_NONE = -1,
    LODUR_REGION_HEAD = 0,
    LODUR_REGION_CHEST = 1,
    LODUR_REGION_ABDOMEN = 2,
    LODUR_REGION_PELVIS = 3,
    LODUR_REGION_UPPER_ARM_L = 4,
    LODUR_REGION_FOREARM_L = 5,
    LODUR_REGION_HAND_L = 6,
    LODUR_REGION_UPPER_ARM_R = 7,
    LODUR_REGION_FOREARM_R = 8,
    LODUR_REGION_HAND_R = 9,
    LODUR_REGION_THIGH_L = 10,
    LODUR_REGION_SHIN_L = 11,
    LODUR_REGION_FOOT_L = 12,
    LODUR_REGION_THIGH_R = 13,
    LODUR_REGION_SHIN_R = 14,
    LODUR_REGION_FOOT_R = 15,
};

/* What can be severed or tied off. */
typedef int32_t LodurLimb;
enum {
    LODUR_LIMB_ARM_L = 0,
    LODUR_LIMB_ARM_R = 1,
    LODUR_LIMB_LEG_L = 2,
    LODUR_LIMB_LEG_R = 3,
};

/* The driven joint axes, in the order of every array of them. */
typedef int32_t LodurMuscle;
enum {
    LODUR_MUSCLE_WAIST_BEND = 0,
    LODUR_MUSCLE_WAIST_LEAN = 1,
    LODUR_MUSCLE_CHEST_BEND = 2,
    LODUR_MUSCLE_CHEST_LEAN = 3,
    LODUR_MUSCLE_CHEST_TWIST = 4,
    LODUR_MUSCLE_NECK_TWIST = 5,
    LODUR_MUSCLE_NECK_BEND = 6,
    LODUR_MUSCLE_NECK_LEAN = 7,
    LODUR_MUSCLE_SHOULDER_FLEX_L = 8,
    LODUR_MUSCLE_SHOULDER_OUT_L = 9,
    LODUR_MUSCLE_SHOULDER_TWIST_L = 10,
    LODUR_MUSCLE_ELBOW_L = 11,
    LODUR_MUSCLE_WRIST_TWIST_L = 12,
    LODUR_MUSCLE_WRIST_FLEX_L = 13,
    LODUR_MUSCLE_SHOULDER_FLEX_R = 14,
    LODUR_MUSCLE_SHOULDER_OUT_R = 15,
    LODUR_MUSCLE_SHOULDER_TWIST_R = 16,
    LODUR_MUSCLE_ELBOW_R = 17,
    LODUR_MUSCLE_WRIST_TWIST_R = 18,
    LODUR_MUSCLE_WRIST_FLEX_R = 19,
    LODUR_MUSCLE_HIP_FLEX_L = 20,
    LODUR_MUSCLE_HIP_OUT_L = 21,
    LODUR_MUSCLE_HIP_TWIST_L = 22,
    LODUR_MUSCLE_KNEE_L = 23,
    LODUR_MUSCLE_ANKLE_FLEX_L = 24,
    LODUR_MUSCLE_ANKLE_ROLL_L = 25,
    LODUR_MUSCLE_HIP_FLEX_R = 26,
    LODUR_MUSCLE_HIP_OUT_R = 27,
    LODUR_MUSCLE_HIP_TWIST_R = 28,
    LODUR_MUSCLE_KNEE_R = 29,
    LODUR_MUSCLE_ANKLE_FLEX_R = 30,
    LODUR_MUSCLE_ANKLE_ROLL_R = 31,
};

/* What a character can be doing. */
typedef int32_t LodurBehaviour;
enum {
    LODUR_BEHAVIOUR_STAND = 0,
    LODUR_BEHAVIOUR_LIE = 1,
    LODUR_BEHAVIOUR_LOOK = 2,
    LODUR_BEHAVIOUR_HOLD = 3,
    LODUR_BEHAVIOUR_REACH = 4,
    LODUR_BEHAVIOUR_WRITHE = 5,
    LODUR_BEHAVIOUR_CLUTCH = 6,
    LODUR_BEHAVIOUR_CURL_UP = 7,
    LODUR_BEHAVIOUR_ROLL_OVER = 8,
    LODUR_BEHAVIOUR_CRAWL = 9,
    LODUR_BEHAVIOUR_PASS_OUT = 10,
    LODUR_BEHAVIOUR_DEAD = 11,
    LODUR_BEHAVIOUR_FALL = 12,
    LODUR_BEHAVIOUR_GET_UP = 13,
    LODUR_BEHAVIOUR_WALK = 14,
    LODUR_BEHAVIOUR_LIMP = 15,
    LODUR_BEHAVIOUR_HOP = 16,
    LODUR_BEHAVIOUR_STAGGER = 17,
    LODUR_BEHAVIOUR_STEP_OFF = 18,
    LODUR_BEHAVIOUR_BACK_AWAY = 19,
    LODUR_BEHAVIOUR_SAG = 20,
    LODUR_BEHAVIOUR_ANIMATE = 21,
};

/* What can happen, the least important first. */
typedef int32_t LodurEventKind;
enum {
    LODUR_EVENT_FELT = 0,
    LODUR_EVENT_STARTLE = 1,
    LODUR_EVENT_BRACE = 2,
    LODUR_EVENT_WITHDRAWAL = 3,
    LODUR_EVENT_BEHAVIOUR = 4,
    LODUR_EVENT_ARRIVED = 5,
    LODUR_EVENT_GAVE_UP = 6,
    LODUR_EVENT_RESOLVE_BROKE = 7,
    LODUR_EVENT_WOKE = 8,
    LODUR_EVENT_PASSED_OUT = 9,
    LODUR_EVENT_SEVERED = 10,
    LODUR_EVENT_DIED = 11,
};

/* Why it happened. Your own named stimuli take OWN, OWN + 1 and so on. */
typedef int32_t LodurCause;
enum {
    LODUR_CAUSE_NONE = 0,
    LODUR_CAUSE_STAND = 1,
    LODUR_CAUSE_LIE = 2,
    LODUR_CAUSE_LOOK = 3,
    LODUR_CAUSE_HOLD = 4,
    LODUR_CAUSE_REACH = 5,
    LODUR_CAUSE_WRITHE = 6,
    LODUR_CAUSE_CLUTCH = 7,
    LODUR_CAUSE_CURL_UP = 8,
    LODUR_CAUSE_ROLL_OVER = 9,
    LODUR_CAUSE_CRAWL = 10,
    LODUR_CAUSE_PASS_OUT = 11,
    LODUR_CAUSE_DEAD = 12,
    LODUR_CAUSE_FALL = 13,
    LODUR_CAUSE_GET_UP = 14,
    LODUR_CAUSE_WALK = 15,
    LODUR_CAUSE_LIMP = 16,
    LODUR_CAUSE_HOP = 17,
    LODUR_CAUSE_STAGGER = 18,
    LODUR_CAUSE_STEP_OFF = 19,
    LODUR_CAUSE_BACK_AWAY = 20,
    LODUR_CAUSE_SAG = 21,
    LODUR_CAUSE_ANIMATE = 22,
    LODUR_CAUSE_TOUCH = 23,
    LODUR_CAUSE_IMPACT = 24,
    LODUR_CAUSE_HEAT = 25,
    LODUR_CAUSE_NEAR = 26,
    LODUR_CAUSE_PAIN = 27,
    LODUR_CAUSE_GO_TO = 28,
    LODUR_CAUSE_BLOOD_LOSS = 29,
    LODUR_CAUSE_SUFFOCATION = 30,
    LODUR_CAUSE_STARVATION = 31,
    LODUR_CAUSE_HEAD_BLOW = 32,
    LODUR_CAUSE_SHOCK = 33,
    LODUR_CAUSE_WOUND = 34,
    LODUR_CAUSE_RECOVERY = 35,
    LODUR_CAUSE_GUNSHOT = 36,
    LODUR_CAUSE_EXPLOSION = 37,
    LODUR_CAUSE_SCREAM = 38,
    LODUR_CAUSE_ELECTRIC_SHOCK = 39,
    LODUR_CAUSE_CUT = 40,
    LODUR_CAUSE_SHOT = 41,
    LODUR_CAUSE_OWN = 42,
};

/* The order of the arrays of organs. */
typedef int32_t LodurOrgan;
enum {
    LODUR_ORGAN_BRAIN = 0,
    LODUR_ORGAN_HEART = 1,
    LODUR_ORGAN_LUNG = 2,
    LODUR_ORGAN_STOMACH = 3,
    LODUR_ORGAN_MUSCLE = 4,
};

/* The tracker's policies. A body under none is a ragdoll. */
typedef int32_t LodurSkill;
enum {
    LODUR_SKILL_NONE = -1,
    LODUR_SKILL_WALK = 0,
    LODUR_SKILL_RISE = 1,
    LODUR_SKILL_HOP = 2,
};

/* What a character can want. */
typedef int32_t LodurObjectiveKind;
enum {
    LODUR_WANT_NOTHING = 0,
    LODUR_WANT_HOLD = 1,
    LODUR_WANT_REACH = 2,
    LODUR_WANT_GO_TO = 3,
};

/* What a character can feel. */
typedef int32_t LodurStimulusKind;
enum {
    LODUR_FEEL_TOUCH = 0,
    LODUR_FEEL_IMPACT = 1,
    LODUR_FEEL_HEAT = 2,
    LODUR_FEEL_NEAR = 3,
    LODUR_FEEL_NAMED = 4,
};

/* What can be done to a body. */
typedef int32_t LodurCareKind;
enum {
    LODUR_CARE_FEED = 0,
    LODUR_CARE_THINK = 1,
    LODUR_CARE_BLOCK_AIRWAY = 2,
    LODUR_CARE_BLEED = 3,
    LODUR_CARE_CUT = 4,
    LODUR_CARE_SHOOT = 5,
    LODUR_CARE_SEVER = 6,
    LODUR_CARE_TOURNIQUET = 7,
    LODUR_CARE_TRANSFUSE = 8,
    LODUR_CARE_PAINKILLER = 9,
    LODUR_CARE_ADRENALINE = 10,
    LODUR_CARE_HEAL = 11,
};

/* A segment's solid. A capsule lies along y or z. */
typedef int32_t LodurShape;
enum {
    LODUR_SHAPE_BOX = 0,
    LODUR_SHAPE_CAPSULE_Y = 1,
    LODUR_SHAPE_CAPSULE_Z = 2,
};

/* The enumerations that lodur_name knows. */
typedef int32_t LodurWords;
enum {
    LODUR_WORDS_STATUS = 0,
    LODUR_WORDS_REGION = 1,
    LODUR_WORDS_LIMB = 2,
    LODUR_WORDS_MUSCLE = 3,
    LODUR_WORDS_BEHAVIOUR = 4,
    LODUR_WORDS_EVENT_KIND = 5,
    LODUR_WORDS_CAUSE = 6,
    LODUR_WORDS_ORGAN = 7,
    LODUR_WORDS_SKILL = 8,
};

/* What a crowd has room for. */
typedef struct LodurConfig {
    int64_t layout; /* LODUR_LAYOUT, by which the library knows its own header */
    int64_t seed; /* 0 or more. The same seed and the same calls give the same run */
    int32_t capacity; /* Characters, from 1 to LODUR_MOST_CHARACTERS */
    int32_t added_species; /* How many times lodur_add_species may be called */
} LodurConfig;

/* Who a new character is. Its height and weight are those of its rig. */
typedef struct LodurTraits {
    double resolve; /* Strength of will, 0..1 */
    double tempo; /* How much faster than life its slow physiology runs, 0.01..100 */
    int32_t species; /* LODUR_HUMAN, LODUR_BEING, or a number from lodur_add_species */
    int32_t frozen; /* Whether its drive stands still. Its reflexes work either way */
    int32_t without; /* Bit 1 << limb for each limb that it lost long ago */
    int32_t unused; /* Fills a gap */
} LodurTraits;

/* One region as a rigid body. Its frame sits at its joint; at rest x is forward, y left and z up. */
typedef struct LodurSegment {
    LodurRegion parent;
    LodurShape shape;
    double joint_in_parent[3]; /* For the pelvis, above the ground */
    double mass_kg;
    double centre_of_mass[3];
    double inertia[3]; /* kg m^2, about x, y and z through the centre of mass */
    double shape_size[3]; /* A box's half sizes, or a capsule's radius and half its length between the caps */
    double shape_centre[3];
} LodurSegment;

/* One muscle as a hinge. A segment's hinges turn in the order of the muscles. */
typedef struct LodurJoint {
    LodurRegion region; /* The segment that it turns */
    int32_t unused; /* Fills a gap */
    double axis[3]; /* A positive angle turns about it by the right-hand rule */
    double range_rad[2]; /* The least and the most */
    double torque_nm[2]; /* The most toward each end of the range; both are positive */
    double armature; /* kg m^2 added about the axis, which keeps a light part on a stiff muscle stable */
    double damping; /* N m s per radian, of the flesh: a limp body has only this */
} LodurJoint;

/* The mannequin for one height and weight. An exported .rig file holds one of these. */
typedef struct LodurRig {
    int64_t layout; /* LODUR_LAYOUT */
    double height; /* In metres */
    double weight; /* In kilograms */
    LodurSegment segments[LODUR_REGION_COUNT];
    LodurJoint joints[LODUR_MUSCLE_COUNT];
} LodurRig;

/* The one thing that a character wants. */
typedef struct LodurObjective {
    LodurObjectiveKind kind;
    LodurRegion region; /* HOLD: any region. REACH: a hand */
    double point[3]; /* REACH and GO_TO: in the world */
    double pull; /* How badly, 0..1 */
    int32_t crawling; /* GO_TO: crawl there even if it can walk */
    int32_t unused; /* Fills a gap */
} LodurObjective;

/* Something to feel. A kind reads only its own fields. */
typedef struct LodurStimulus {
    LodurStimulusKind kind;
    LodurRegion region; /* Only NAMED may have none, and its pain needs one */
    LodurCause name; /* NAMED: GUNSHOT or another that is shipped, or one from lodur_define */
    int32_t source; /* Any number of yours from 1 up, or 0 for none. It comes back on events */
    double seconds; /* How long it lasts. With 0, heat lasts until it is cancelled and the rest for an instant */
    double newton_seconds; /* IMPACT: how hard. Any push is the engine's to apply */
    double celsius; /* HEAT */
    double view; /* HEAT: 1 for contact, or the share of the skin's view that a glowing thing fills */
    double metres; /* NEAR: how far */
    double speed; /* NEAR: how fast it closes */
    double intensity; /* NAMED: 0..1 */
    double direction[3]; /* In the world, from the character toward it; zero if it has none */
} LodurStimulus;

/* Something done to a body. A kind reads only its own fields. */
typedef struct LodurCare {
    LodurCareKind kind;
    LodurRegion region; /* BLEED, CUT and SHOOT */
    LodurLimb limb; /* SEVER and TOURNIQUET */
    int32_t source; /* Any number of yours from 1 up, or 0 for none. It comes back on events */
    /* FEED: helpings. THINK: tokens. BLEED: ml a second. TRANSFUSE: ml. CUT, SHOOT, PAINKILLER and ADRENALINE: 0..1.
     * BLOCK_AIRWAY and TOURNIQUET: 1 for on, 0 for off */
    double amount;
    double direction[3]; /* In the world, from the character toward it; zero if it has none */
} LodurCare;

/* A body as the engine has it now. */
typedef struct LodurPose {
    double positions[LODUR_REGION_COUNT][3]; /* Each region's joint, in the world */
    double rotations[LODUR_REGION_COUNT][4]; /* Each region's unit quaternion in the world: w, x, y, z */
    double velocity[3]; /* Of the pelvis's joint, in the world */
    double spin[3]; /* Of the pelvis, in its own frame */
    double angles[LODUR_MUSCLE_COUNT]; /* Radians from the rest pose */
    double speeds[LODUR_MUSCLE_COUNT]; /* Radians a second */
    double efforts[LODUR_MUSCLE_COUNT]; /* Each muscle's torque as a share of its limit */
} LodurPose;

/* One contact of the last frame. Report the ground's too. */
typedef struct LodurContact {
    LodurRegion region;
    int32_t source; /* Any number of yours from 1 up, or 0 for none. It comes back on events */
    double impulse[3]; /* On the body, in N s in the world */
    double speed; /* Of the other thing, which tells a poke from bumping into scenery */
} LodurContact;

/* A hot or cold thing that reaches a region in this frame. */
typedef struct LodurHeat {
    LodurRegion region;
    int32_t source; /* Any number of yours from 1 up, or 0 for none. It comes back on events */
    double celsius;
    double view; /* 1 for contact, or the share of the skin's view that it fills */
    double direction[3]; /* In the world, from the character toward it; zero if it has none */
} LodurHeat;

/* A fast thing in the world in this frame. */
typedef struct LodurMover {
    int32_t source; /* Any number of yours from 1 up, or 0 for none. It comes back on events */
    int32_t unused; /* Fills a gap */
    double position[3];
    double velocity[3];
    double radius;
} LodurMover;

/* All that the core gives a body. */
typedef struct LodurTargets {
    double angles[LODUR_MUSCLE_COUNT]; /* Radians from the rest pose */
    double strengths[LODUR_MUSCLE_COUNT]; /* 0 limp .. 1 the human limit */
} LodurTargets;

/* For the joint motors: torque = clamp(stiffness * (target - angle) - damping * speed, least, most). */
typedef struct LodurDrives {
    double target_rad[LODUR_MUSCLE_COUNT];
    double stiffness[LODUR_MUSCLE_COUNT]; /* N m per radian */
    double damping[LODUR_MUSCLE_COUNT]; /* N m s per radian */
    double least_nm[LODUR_MUSCLE_COUNT]; /* 0 or less */
    double most_nm[LODUR_MUSCLE_COUNT]; /* 0 or more */
} LodurDrives;

/* One policy's work for this frame. The arrays lie in the crowd's memory, one row after another. */
typedef struct LodurBatch {
    float *observations; /* To read: the model's input `observations` */
    float *actions; /* To fill in: the model's output `actions` */
    LodurSkill skill;
    int32_t rows; /* Often 0 */
    int32_t observation_count; /* In a row */
    int32_t action_count; /* In a row */
} LodurBatch;

/* What can be read of a character. Levels are 0..1. */
typedef struct LodurState {
    int32_t id; /* Counts the crowd's spawns from 1, so it tells apart those who have had a slot */
    LodurBehaviour behaviour; /* The heaviest */
    LodurObjectiveKind objective; /* NOTHING once a withdrawal has ended it */
    LodurSkill skill; /* The policy that its body is under */
    int32_t lost_limbs; /* Bit 1 << limb for each */
    LodurCause cause_of_death;
    int32_t alive;
    int32_t conscious;
    int32_t upright;
    int32_t hungry;
    int64_t dropped_stimuli; /* Pushed out of its buffer by a flood */
    int64_t dropped_events; /* Likewise, from its slot */
    double resolve;
    double pull;
    double pain;
    double shock;
    double adrenaline;
    double strain;
    double daze;
    double vigour;
    double fatigue;
    double breathlessness;
    double blood; /* As a share of the full volume */
    double blood_pressure; /* As a share of the normal */
    double bleeding; /* In ml a second, before tempo */
    double heart_bpm;
    double breaths_per_minute;
    double beat_phase;
    double breath_phase;
    double skin_celsius[LODUR_REGION_COUNT];
    double pain_by_region[LODUR_REGION_COUNT];
    double oxygen[LODUR_ORGAN_COUNT];
    double glucose[LODUR_ORGAN_COUNT];
    double activity[LODUR_ORGAN_COUNT];
    double track[LODUR_TRACK_SLOTS]; /* The food in the stomach, from the mouth on */
    double food_waiting; /* Given, and not yet on the track */
    double scores[LODUR_BEHAVIOUR_COUNT]; /* Why it does what it does: each behaviour's score */
    double weights[LODUR_BEHAVIOUR_COUNT]; /* And its share of the targets */
} LodurState;

/* Something that happened to a character. */
typedef struct LodurEvent {
    double time; /* In simulated seconds */
    int32_t slot;
    int32_t id; /* As in its state */
    LodurEventKind kind;
    LodurRegion region;
    LodurCause cause;
    int32_t source; /* As it was given */
} LodurEvent;

/* The LODUR_VERSION that the library was built with. */
LODUR_API int32_t lodur_version(void);

/* The word for a value, such as "hand_r", or for a status a sentence. Null if there is none. */
LODUR_API const char *lodur_name(LodurWords words, int32_t value);

/* The mannequin of 1.741 m and 73 kg. */
LODUR_API const LodurRig *lodur_reference_rig(void);

/* Work out the position and the rotation of every other region from the pelvis's and the angles. */
LODUR_API LodurStatus lodur_pose_regions(const LodurRig *rig, LodurPose *pose);

/* How much memory a crowd needs. */
LODUR_API LodurStatus lodur_crowd_bytes(const LodurConfig *config, size_t *bytes);

/* Make a crowd in memory of yours, aligned to 8 bytes, which must stay where it is. Free that to end it. */
LODUR_API LodurStatus lodur_create(const LodurConfig *config, void *memory, size_t bytes, LodurCrowd **crowd);

/* What was wrong with the crowd's last refused call, in a sentence. */
LODUR_API const char *lodur_error(const LodurCrowd *crowd);

/* Take in the contents of an exported .species file, and give its number. */
LODUR_API LodurStatus lodur_add_species(LodurCrowd *crowd, const void *file, size_t bytes, int32_t *species);

/* Say how much a named stimulus startles, threatens and hurts, each 0..1. It is a shipped one or your own. */
LODUR_API LodurStatus lodur_define(LodurCrowd *crowd, LodurCause name, double startle, double threat, double pain);

/* Add a character in the lowest free slot. Its name seeds its quirks. A null rig is the reference one. */
LODUR_API LodurStatus lodur_spawn(LodurCrowd *crowd, const char *name, const LodurTraits *traits, const LodurRig *rig,
    int32_t *slot);

/* Free a slot. Its waiting events can still be drained. */
LODUR_API LodurStatus lodur_remove(LodurCrowd *crowd, int32_t slot);

/* Change a character's species and resolve. */
LODUR_API LodurStatus lodur_tune(LodurCrowd *crowd, int32_t slot, int32_t species, double resolve);

/* Set its objective. The same one again changes only the pull. */
LODUR_API LodurStatus lodur_want(LodurCrowd *crowd, int32_t slot, const LodurObjective *objective);

/* Give it an angle for each muscle in place of standing at ease, or with null take that back. */
LODUR_API LodurStatus lodur_animate(LodurCrowd *crowd, int32_t slot, const double *angles);

/* Make it feel something. `ongoing` may be null. */
LODUR_API LodurStatus lodur_feel(LodurCrowd *crowd, int32_t slot, const LodurStimulus *stimulus, int64_t *ongoing);

/* Feed, wound or treat it. `ongoing` may be null; only BLEED has one. */
LODUR_API LodurStatus lodur_care(LodurCrowd *crowd, int32_t slot, const LodurCare *care, int64_t *ongoing);

/* End a stimulus or a bleed, unless it is over. */
LODUR_API LodurStatus lodur_cancel(LodurCrowd *crowd, int32_t slot, int64_t ongoing);

/* Say where its body is. This stands until the next report. */
LODUR_API LodurStatus lodur_report_pose(LodurCrowd *crowd, int32_t slot, const LodurPose *pose);

/* Say what touched it, for the next tick. */
LODUR_API LodurStatus lodur_report_contact(LodurCrowd *crowd, int32_t slot, const LodurContact *contact);

/* Say what heats it, for the next tick. */
LODUR_API LodurStatus lodur_report_heat(LodurCrowd *crowd, int32_t slot, const LodurHeat *heat);

/* Say what moves fast. Each character picks out what it sees coming. */
LODUR_API LodurStatus lodur_report_mover(LodurCrowd *crowd, const LodurMover *mover);

/* Advance by one frame, of up to a second. */
LODUR_API LodurStatus lodur_tick(LodurCrowd *crowd, double dt);

/* Advance by a long span, of up to 40 days. */
LODUR_API LodurStatus lodur_run(LodurCrowd *crowd, double seconds);

/* Simulated seconds since the crowd was made. */
LODUR_API LodurStatus lodur_time(LodurCrowd *crowd, double *seconds);

/* The core's targets and strengths. */
LODUR_API LodurStatus lodur_targets(LodurCrowd *crowd, int32_t slot, LodurTargets *targets);

/* Its state. */
LODUR_API LodurStatus lodur_state(LodurCrowd *crowd, int32_t slot, LodurState *state);

/* Drain up to `room` events, oldest first. The rest go on waiting. */
LODUR_API LodurStatus lodur_events(LodurCrowd *crowd, LodurEvent *events, int32_t room, int32_t *count);

/* After a tick, fill in LODUR_SKILL_COUNT batches. Run each that has rows through its policy, then act. */
LODUR_API LodurStatus lodur_observe(LodurCrowd *crowd, LodurBatch *batches);

/* Turn the batches' actions into drives. */
LODUR_API LodurStatus lodur_act(LodurCrowd *crowd);

/* The tracker's drives, as of the last lodur_act. */
LODUR_API LodurStatus lodur_drives(LodurCrowd *crowd, int32_t slot, LodurDrives *drives);

/* Drives that need no policy, and take no step to balance. */
LODUR_API LodurStatus lodur_ragdoll_drives(LodurCrowd *crowd, int32_t slot, LodurDrives *drives);

/* How big a snapshot would be now. */
LODUR_API LodurStatus lodur_snapshot_bytes(LodurCrowd *crowd, size_t *bytes);

/* Write the state of the crowd and the tracker, for rewinding with this library. */
LODUR_API LodurStatus lodur_snapshot(LodurCrowd *crowd, void *snapshot, size_t bytes);

/* Rewind, in any crowd with room enough. All is checked before anything changes. */
LODUR_API LodurStatus lodur_restore(LodurCrowd *crowd, const void *snapshot, size_t bytes);

#ifdef __cplusplus
}
#endif
#endif
