/* Layer 5 without an engine: the rig, the tracker's observation and action steps, and the ragdoll. */
#include <math.h>

#include "crowd.h"

_Static_assert(sizeof(Pose) == sizeof((Tracked){0}.pose) && sizeof(Speed) == sizeof((Tracked){0}.speed),
               "as in Python");
_Static_assert(sizeof(LodurDrives) == sizeof((Tracked){0}.drives), "both hold the fields of JointDrives");

const LodurRig *lodur_reference_rig(void) { return &REFERENCE_RIG.rig; }

bool is_rig(const LodurRig *rig) {
    double squared = rig->height * rig->height;
    bool is_good = within(rig->height, LEAST_HEIGHT_M, MOST_HEIGHT_M) &&
                   within(rig->weight, LEAST_MASS_INDEX * squared - 0.5, MOST_MASS_INDEX * squared + 0.5);
    for (const LodurJoint *joint = rig->joints; joint < rig->joints + LODUR_MUSCLE_COUNT; joint++)
        is_good &= within(joint->torque_nm[0], 0, LARGEST) && within(joint->torque_nm[1], 0, LARGEST);
    return is_good;
}

static void fit_build(Tracked *body, double height, double weight, Array limits_nm) {
    *body = (Tracked){0};
    kernel_fit_tracked(ROWS(body, 1), 0, height, weight, limits_nm);
}

static void fit_record(Tracked *body, const LodurRig *rig) {
    fit_build(body, rig->height, rig->weight, COLUMNS(rig->joints, LODUR_MUSCLE_COUNT, torque_nm));
}

void refit_body(LodurCrowd *crowd, int32_t slot) {
    Tracked before = crowd->bodies[slot];
    fit_build(&crowd->bodies[slot], before.size * REFERENCE_HEIGHT_M, crowd->characters[slot].mass_kg,
              TABLE(before.limits_nm[0], LODUR_MUSCLE_COUNT, 2));
}

void fit_body(LodurCrowd *crowd, int32_t slot, const LodurRig *rig) {
    fit_record(&crowd->bodies[slot], rig);
    /* The tracker leaves alone a body that moves impossibly fast, so no policy runs until a pose is reported. */
    crowd->speeds[slot] = (Speed){.velocity = {LARGEST}};
    crowd->poses[slot] = (Pose){.rotation = {1}};
}

void take_joints(const LodurPose *given, Pose *pose, Speed *speed) {
    const double *turn = given->rotations[LODUR_REGION_PELVIS];
    double size = sqrt(turn[0] * turn[0] + turn[1] * turn[1] + turn[2] * turn[2] + turn[3] * turn[3]);
    for (int axis = 0; axis < 4; axis++) pose->rotation[axis] = turn[axis] / size;
    COPY(pose->position, given->positions[LODUR_REGION_PELVIS]);
    COPY(pose->angles, given->angles);
    COPY(speed->velocity, given->velocity);
    COPY(speed->spin, given->spin);
    COPY(speed->speeds, given->speeds);
}

LodurStatus lodur_pose_regions(const LodurRig *rig, LodurPose *pose) {
    if (!pose) return LODUR_NULL_POINTER;
    if (!rig) rig = lodur_reference_rig();
    if (rig->layout != LODUR_LAYOUT) return LODUR_OTHER_LAYOUT;
    if (!is_rig(rig)) return LODUR_DAMAGED;
    Pose joints;
    take_joints(pose, &joints, &(Speed){0});
    Tracked body;
    fit_record(&body, rig);
    COPY(body.pose, &joints);
    if (!all_within(body.pose, sizeof body.pose / sizeof(double), LARGEST)) return LODUR_BAD_NUMBER;
    kernel_pose_in_world(ROWS(&body, 1));
    COPY(pose->positions, body.positions);
    COPY(pose->rotations, body.rotations);
    return LODUR_OK;
}

LodurStatus lodur_observe(LodurCrowd *crowd, LodurBatch *batches) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(batches);
    Counters *now = &crowd->now;
    int64_t slots = now->slots_used;
    crowd->steps_to_act = kernel_steps_behind(now->steps, now->observed_step);
    now->observed_step = now->steps;

    Array rows[LODUR_SKILL_COUNT], inputs[LODUR_SKILL_COUNT];
    for (int skill = 0; skill < LODUR_SKILL_COUNT; skill++) {
        rows[skill] = TABLE(crowd->observations[skill], slots, OBSERVATION_COUNTS[skill]);
        inputs[skill] = TABLE(POLICY_INPUTS[skill], 3, OBSERVATION_COUNTS[skill]);
    }
    const Character *all = crowd->characters;
    float scratch[LONGEST_LAYOUT];
    kernel_observe_bodies(ROWS(crowd->bodies, slots), NUMBERS(crowd->poses, slots), NUMBERS(crowd->speeds, slots),
                          COLUMNS(all, slots, target_rad), COLUMNS(all, slots, strength), COLUMN(all, slots, support),
                          COLUMNS(all, slots, target_velocity_heading), COLUMN(all, slots, has_target_velocity),
                          COLUMNS(all, slots, ground_profile), COLUMNS(all, slots, ground_velocity_world),
                          COLUMNS(all, slots, gait_weights), COLUMNS(all, slots, target_tilt), now->steps,
                          crowd->steps_to_act, rows, inputs, ROWS(scratch, LONGEST_LAYOUT),
                          ROWS(crowd->batch_rows, LODUR_SKILL_COUNT));
    for (int skill = 0; skill < LODUR_SKILL_COUNT; skill++)
        batches[skill] =
            (LodurBatch){crowd->observations[skill],        crowd->actions[skill],     skill,
                         (int32_t)crowd->batch_rows[skill], OBSERVATION_COUNTS[skill], ACTION_COUNTS[skill]};
    return LODUR_OK;
}

LodurStatus lodur_act(LodurCrowd *crowd) {
    REQUIRE_CROWD();
    REQUIRE(crowd->steps_to_act >= 0, LODUR_OUT_OF_TURN, "lodur_act needs a lodur_observe before it.");
    Array actions[LODUR_SKILL_COUNT];
    for (int skill = 0; skill < LODUR_SKILL_COUNT; skill++) {
        actions[skill] = TABLE(crowd->actions[skill], crowd->batch_rows[skill], ACTION_COUNTS[skill]);
        for (int64_t index = 0; index < crowd->batch_rows[skill] * ACTION_COUNTS[skill]; index++)
            REQUIRE_NUMBER(crowd->actions[skill][index], -FLT_MAX, FLT_MAX, "A policy's action is not finite.");
    }
    kernel_apply_actions(ROWS(crowd->bodies, crowd->now.slots_used), crowd->steps_to_act, actions);
    crowd->steps_to_act = -1;
    return LODUR_OK;
}

LodurStatus lodur_drives(LodurCrowd *crowd, int32_t slot, LodurDrives *drives) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(drives);
    memcpy(drives, crowd->bodies[slot].drives, sizeof *drives);
    return LODUR_OK;
}

LodurStatus lodur_ragdoll_drives(LodurCrowd *crowd, int32_t slot, LodurDrives *drives) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(drives);
    const Character *me = &crowd->characters[slot];
    kernel_drive_joints(
        1, COLUMNS(me, 1, target_rad), COLUMNS(me, 1, strength),
        array_of(crowd->bodies[slot].limits_nm, sizeof(double), 1, LODUR_MUSCLE_COUNT, 2),
        array_of(drives, sizeof(double), sizeof *drives / sizeof drives->damping, 1, LODUR_MUSCLE_COUNT));
    return LODUR_OK;
}
