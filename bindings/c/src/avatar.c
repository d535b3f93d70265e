/* The skeleton mapper, over the contents of an .avatar file in the caller's memory. */
#include <math.h>

#include "crowd.h"

#define TRANSFORM_NUMBERS (sizeof(LodurTransform) / sizeof(double))
#define FARTHEST 1e15 /* a loose limb's bones are a thousand times as far apart, in any unit */

/* The start of the file. The tables that `Avatar` points to follow it, in that order. */
typedef struct {
    FileHead file; /* its checksum stops at `mark` */
    int64_t bone_count, driven_count;
    double height, metres_per_unit;
    Fit fit;
} Head;

typedef struct {
    const Head *head;
    const BoneRow *bones;
    const DrivenRow *driven;
    const LodurTransform *rest;
    const char (*names)[BONE_NAME_BYTES];
    uint64_t *mark; /* of having been checked */
    Array work;
} Avatar;

static bool is_index(int64_t index, int64_t least, int64_t count) { return least <= index && index < count; }

static bool has_counts(const Head *head) {
    return is_index(head->bone_count, 1, MOST_BONES + 1) && is_index(head->driven_count, 1, head->bone_count + 1);
}

static Avatar laid_out(const Head *head) {
    Avatar avatar = {.head = head, .bones = (const BoneRow *)(head + 1)};
    avatar.driven = (const DrivenRow *)(avatar.bones + head->bone_count);
    avatar.rest = (const LodurTransform *)(avatar.driven + head->driven_count);
    avatar.names = (const void *)(avatar.rest + head->bone_count);
    avatar.mark = (uint64_t *)(avatar.names + head->bone_count);
    avatar.work = TABLE((double *)(avatar.mark + 1), FIXED_WORK_ROWS + head->bone_count + head->driven_count, 7);
    return avatar;
}

static uint64_t mark_for(const Head *head) { return head->file.checksum | 1; }

/* The kernels check no bounds. */
static bool has_sound_indices(Avatar avatar) {
    const Fit *fit = &avatar.head->fit;
    int64_t bones = avatar.head->bone_count, rows = avatar.head->driven_count;
    bool is_good = is_index(fit->root_count, 1, bones + 1) && is_index(fit->trunk_rows, 1, rows + 1);
    for (int region = 0; region < LODUR_REGION_COUNT; region++) is_good &= is_index(fit->region_row[region], 0, rows);
    for (int64_t bone = 0; bone < bones; bone++)
        is_good &= is_index(avatar.bones[bone].parent, -1, bone) && !avatar.names[bone][BONE_NAME_BYTES - 1];
    for (const DrivenRow *row = avatar.driven; row < avatar.driven + rows; row++)
        is_good &= is_index(row->bone, 0, bones) && is_index(row->frame, 0, FRAME_COUNT) &&
                   is_index(row->other_frame, 0, FRAME_COUNT) && is_index(row->joined_to, -1, rows) &&
                   is_index(row->carrier, -1, rows) && is_index(row->limb, row->heads_limb ? 0 : -1, LODUR_LIMB_COUNT);
    return is_good;
}

static LodurStatus find_opened(const void *memory, Avatar *avatar) {
    const Head *head = memory;
    if (!head) return LODUR_NULL_POINTER;
    if ((uintptr_t)head % 8 || memcmp(head, AVATAR_TAG, sizeof head->file.tag) || head->file.layout != LODUR_LAYOUT ||
        !has_counts(head))
        return LODUR_BAD_MEMORY;
    *avatar = laid_out(head);
    return *avatar->mark == mark_for(head) ? LODUR_OK : LODUR_BAD_MEMORY;
}

static int64_t bone_of(Avatar avatar, int region) { return avatar.driven[avatar.head->fit.region_row[region]].bone; }

LodurStatus lodur_open_avatar(void *memory, size_t bytes, LodurAvatarInfo *info) {
    const Head *head = memory;
    if (!head || !info) return LODUR_NULL_POINTER;
    if ((uintptr_t)head % 8) return LODUR_BAD_MEMORY;
    if (bytes < sizeof head->file || memcmp(head, AVATAR_TAG, sizeof head->file.tag)) return LODUR_DAMAGED;
    if (head->file.layout != LODUR_LAYOUT) return LODUR_OTHER_LAYOUT;
    if (bytes < sizeof *head || !has_counts(head)) return LODUR_DAMAGED;
    Avatar avatar = laid_out(head);
    size_t stored = (uintptr_t)avatar.mark - (uintptr_t)head;
    if (bytes != stored + sizeof *avatar.mark + (size_t)(avatar.work.shape[0] * avatar.work.strides[0]) ||
        head->file.checksum != checksum_of(&head->file + 1, stored - sizeof head->file) ||
        !has_sound_indices(avatar) || !within(head->height, LEAST_HEIGHT_M, MOST_HEIGHT_M))
        return LODUR_DAMAGED;
    *avatar.mark = mark_for(head);
    *info = (LodurAvatarInfo){head->height, head->metres_per_unit, (int32_t)head->bone_count, 0};
    return LODUR_OK;
}

LodurStatus lodur_avatar_bone(const void *memory, int32_t index, LodurBone *bone) {
    Avatar avatar;
    LodurStatus status = bone ? find_opened(memory, &avatar) : LODUR_NULL_POINTER;
    if (status != LODUR_OK) return status;
    if (!is_index(index, 0, avatar.head->bone_count)) return LODUR_BAD_CHOICE;
    *bone = (LodurBone){avatar.rest[index], (int32_t)avatar.bones[index].parent, LODUR_REGION_NONE, 0, 0};
    for (int64_t row = 0; row < avatar.head->driven_count; row++) bone->is_driven |= avatar.driven[row].bone == index;
    for (int region = 0; region < LODUR_REGION_COUNT; region++)
        if (bone_of(avatar, region) == index && (region != LODUR_REGION_ABDOMEN || avatar.head->fit.has_abdomen))
            bone->region = region;
    return LODUR_OK;
}

const char *lodur_bone_name(const void *memory, int32_t index) {
    Avatar avatar;
    bool is_known = find_opened(memory, &avatar) == LODUR_OK && is_index(index, 0, avatar.head->bone_count);
    return is_known ? avatar.names[index] : NULL;
}

static LodurStatus map(void *memory, const LodurRig *rig, const Pose *state, const int64_t *missing,
                       LodurTransform *transforms) {
    Avatar avatar;
    LodurStatus status = find_opened(memory, &avatar);
    if (status != LODUR_OK) return status;
    if (!all_within((const double *)state, sizeof *state / sizeof(double), LARGEST)) return LODUR_BAD_NUMBER;
    const Head *head = avatar.head;
    bool is_done = kernel_to_transforms(
        ROWS(&head->fit, 1), ROWS(avatar.bones, head->bone_count), ROWS(avatar.driven, head->driven_count),
        NUMBERS(avatar.rest, head->bone_count), NUMBERS(state, 1), TABLE(missing, 1, LODUR_REGION_COUNT),
        rig->height / REFERENCE_HEIGHT_M, rig->height / head->height, avatar.work,
        array_of(transforms, sizeof(double), 1, head->bone_count, TRANSFORM_NUMBERS));
    return is_done ? LODUR_OK : LODUR_BAD_NUMBER;
}

static LodurStatus check_rig(const LodurRig **rig) {
    if (!*rig) *rig = lodur_reference_rig();
    return (*rig)->layout != LODUR_LAYOUT ? LODUR_OTHER_LAYOUT : is_rig(*rig) ? LODUR_OK : LODUR_DAMAGED;
}

static void flag_limb(int64_t *regions, int limb, int64_t flag) {
    for (int bone = 0; bone < 3; bone++) regions[LIMB_ROOTS[limb] + bone] = flag;
}

LodurStatus lodur_map_pose(void *avatar, const LodurRig *rig, const LodurPose *pose, int32_t without,
                           LodurTransform *transforms) {
    LodurStatus status = pose && transforms ? check_rig(&rig) : LODUR_NULL_POINTER;
    if (status != LODUR_OK) return status;
    if (!is_index(without, 0, 1 << LODUR_LIMB_COUNT)) return LODUR_BAD_CHOICE;
    Pose state;
    take_joints(pose, &state, &(Speed){0});
    int64_t missing[LODUR_REGION_COUNT] = {0};
    for (int limb = 0; limb < LODUR_LIMB_COUNT; limb++) flag_limb(missing, limb, without >> limb & 1);
    return map(avatar, rig, &state, missing, transforms);
}

static double cross(const double *a, const double *b, int axis) {
    return a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

/* Moves a pelvis back from one of its limbs' tops, whose place and rotation it has. */
static void step_to_pelvis(Pose *state, int top, double size) {
    const LodurSegment *segments = lodur_reference_rig()->segments;
    double offset[3] = {0}, twice[3];
    for (int region = top; region != LODUR_REGION_PELVIS; region = segments[region].parent)
        for (int axis = 0; axis < 3; axis++) offset[axis] += size * segments[region].joint_in_parent[axis];
    const double w = state->rotation[0], *xyz = state->rotation + 1;
    for (int axis = 0; axis < 3; axis++) twice[axis] = 2 * cross(xyz, offset, axis);
    for (int axis = 0; axis < 3; axis++)
        state->position[axis] -= offset[axis] + w * twice[axis] + cross(xyz, twice, axis);
}

LodurStatus lodur_map_limb(void *avatar, const LodurRig *rig, const LodurPose *pose, LodurLimb limb,
                           LodurTransform *transforms) {
    LodurStatus status = pose && transforms ? check_rig(&rig) : LODUR_NULL_POINTER;
    if (status != LODUR_OK) return status;
    if (!is_index(limb, 0, LODUR_LIMB_COUNT)) return LODUR_BAD_CHOICE;
    int top = LIMB_ROOTS[limb];
    LodurPose whole = {0};
    COPY(whole.positions[LODUR_REGION_PELVIS], pose->positions[top]);
    COPY(whole.rotations[LODUR_REGION_PELVIS], pose->rotations[top]);
    for (int muscle = 0; muscle < LODUR_MUSCLE_COUNT; muscle++)
        if (is_index(lodur_reference_rig()->joints[muscle].region, top + 1, top + 3))
            whole.angles[muscle] = pose->angles[muscle];
    Pose state;
    take_joints(&whole, &state, &(Speed){0});
    step_to_pelvis(&state, top, rig->height / REFERENCE_HEIGHT_M);
    int64_t missing[LODUR_REGION_COUNT];
    for (int region = 0; region < LODUR_REGION_COUNT; region++) missing[region] = 1;
    flag_limb(missing, limb, 0);
    return map(avatar, rig, &state, missing, transforms);
}

static double length_of(const double *v) { return sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

static double share_of_rest(Avatar avatar, const LodurTransform *transforms, int64_t bone) {
    return length_of(transforms[bone].scale) / length_of(avatar.rest[bone].scale);
}

LodurStatus lodur_unmap_pose(void *memory, const LodurTransform *transforms, LodurPose *pose) {
    Avatar avatar;
    LodurStatus status = pose && transforms ? find_opened(memory, &avatar) : LODUR_NULL_POINTER;
    if (status != LODUR_OK) return status;
    const Head *head = avatar.head;
    int64_t top = bone_of(avatar, LODUR_REGION_PELVIS), missing[LODUR_REGION_COUNT] = {0};
    while (avatar.bones[top].parent >= 0) top = avatar.bones[top].parent;
    double size = share_of_rest(avatar, transforms, top), height = size * head->height;
    if (!all_within((const double *)transforms, (size_t)head->bone_count * TRANSFORM_NUMBERS, FARTHEST) ||
        !within(height, LEAST_HEIGHT_M - 1e-6, MOST_HEIGHT_M + 1e-6))
        return LODUR_BAD_NUMBER;
    for (int limb = 0; limb < LODUR_LIMB_COUNT; limb++) {
        double share = share_of_rest(avatar, transforms, bone_of(avatar, LIMB_ROOTS[limb]));
        flag_limb(missing, limb, share < 10 * HIDDEN_SCALE);
    }

    Pose state;
    kernel_to_pose(ROWS(&head->fit, 1), ROWS(avatar.bones, head->bone_count), ROWS(avatar.driven, head->driven_count),
                   NUMBERS(transforms, head->bone_count), size, ROWS(missing, LODUR_REGION_COUNT), avatar.work,
                   ROWS((double *)&state, sizeof state / sizeof(double)));
    for (int axis = 0; axis < 3; axis++)
        pose->positions[LODUR_REGION_PELVIS][axis] = state.position[axis] * height / REFERENCE_HEIGHT_M;
    COPY(pose->rotations[LODUR_REGION_PELVIS], state.rotation);
    COPY(pose->angles, state.angles);
    return LODUR_OK;
}
