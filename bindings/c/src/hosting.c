/* The rules that the Python hosts follow, for an engine that calls the library. The kernels hold every formula. */
#include "crowd.h"

#define ALL_OF(values) ROWS(values, sizeof(values) / sizeof *(values))
#define ROWS_OF(table) TABLE((table)[0], sizeof(table) / sizeof *(table), sizeof *(table) / sizeof(double))
#define IS_FINITE(values) all_within((const double *)(values), sizeof(values) / sizeof(double), LARGEST)
#define DRIVE_TABLE(drives) TABLE((drives)->target_rad, sizeof *(drives) / sizeof(drives)->damping, LODUR_MUSCLE_COUNT)

#define REQUIRE_RIG()                                                                                                  \
    do {                                                                                                               \
        if (!rig) rig = lodur_reference_rig();                                                                         \
        if (rig->layout != LODUR_LAYOUT) return LODUR_OTHER_LAYOUT;                                                    \
        if (!is_rig(rig)) return LODUR_DAMAGED;                                                                        \
    } while (0)

#define REQUIRE_THING()                                                                                                \
    REQUIRE_POINTER(thing);                                                                                            \
    REQUIRE_SOURCE(thing->source);                                                                                     \
    REQUIRE(is_thing(thing), LODUR_BAD_NUMBER,                                                                         \
            "A thing needs half sizes and a speed of 0 or more, and if heated a celsius from -273.15 to 10,000.")

/* A puppet's shapes, as the kernels take them. */
typedef struct {
    int32_t kinds[LODUR_REGION_COUNT];
    double sizes[LODUR_REGION_COUNT][3], positions[LODUR_REGION_COUNT][3], axes[LODUR_REGION_COUNT][9];
} Shapes;

static bool is_thing(const LodurThing *thing) {
    bool is_good = within(thing->speed, 0, LARGEST);
    for (int axis = 0; axis < 3; axis++) is_good &= within(thing->half_sizes[axis], 0, LARGEST);
    return is_good && (!thing->is_heated || within(thing->celsius, -ZERO_CELSIUS_K, HOTTEST_CELSIUS));
}

static bool are_drives(const LodurDrives *drives) {
    return all_within((const double *)drives, sizeof *drives / sizeof(double), DBL_MAX);
}

static ShapeRecord record_of(const LodurThing *thing) {
    ShapeRecord record = {.celsius = thing->is_heated ? thing->celsius : NO_HEAT, .speed = thing->speed};
    COPY(record.position, thing->is_tracked ? thing->last_centre : thing->centre);
    if (thing->is_tracked) COPY(record.velocity, thing->velocity);
    return record;
}

/* False if the pose is not finite. */
static bool pose_shapes(const LodurRig *rig, const LodurPose *pose, Shapes *shapes) {
    for (int region = 0; region < LODUR_REGION_COUNT; region++) {
        const LodurSegment *segment = &rig->segments[region];
        shapes->kinds[region] = segment->shape == LODUR_SHAPE_BOX ? SHAPE_BOX : SHAPE_CAPSULE;
        COPY(shapes->sizes[region], segment->shape_size);
        kernel_pose_shape(ALL_OF(segment->shape_centre), segment->shape == LODUR_SHAPE_CAPSULE_Y,
                          ALL_OF(pose->positions[region]), ALL_OF(pose->rotations[region]),
                          ALL_OF(shapes->positions[region]), ALL_OF(shapes->axes[region]));
    }
    return IS_FINITE(pose->positions) && IS_FINITE(pose->rotations);
}

LodurStatus lodur_take_frame(double *waiting_s, double *dt) {
    if (!waiting_s || !dt) return LODUR_NULL_POINTER;
    if (!within(*waiting_s, 0, LONGEST_RUN_S)) return LODUR_BAD_NUMBER;
    Split split = kernel_whole_steps(*waiting_s, STEP_S);
    *waiting_s = split.left_s;
    *dt = split.steps * STEP_S < LONGEST_FRAME_S ? split.steps * STEP_S : LONGEST_FRAME_S;
    return LODUR_OK;
}

LodurStatus lodur_watch(LodurCrowd *crowd, LodurThing *thing, double dt) {
    REQUIRE_CROWD();
    REQUIRE_THING();
    REQUIRE_NUMBER(dt, DBL_MIN, LONGEST_FRAME_S, "dt must be over 0, and at most a second.");
    ShapeRecord record = record_of(thing);
    bool is_seen = kernel_watch_thing(ROWS(&record, 1), ALL_OF(thing->centre), thing->is_solid != 0, dt);
    /* A thing that has fallen out of the world, or jumped, must not stop the game. */
    thing->is_tracked = IS_FINITE(thing->centre) && IS_FINITE(record.velocity) && within(record.speed, 0, LARGEST);
    if (!thing->is_tracked) record = (ShapeRecord){0};
    COPY(thing->last_centre, record.position);
    COPY(thing->velocity, record.velocity);
    thing->speed = record.speed;
    record.source = thing->source;
    if (crowd->now.has_kinematic && thing->is_solid && thing->is_tracked)
        kernel_meet_box(figures_of(crowd), characters_of(crowd), species_of(crowd), ROWS(&record, 1),
                        ALL_OF(thing->half_sizes));
    if (!is_seen || !thing->is_tracked) return LODUR_OK;

    LodurMover mover = {.source = thing->source};
    COPY(mover.position, thing->centre);
    COPY(mover.velocity, thing->velocity);
    for (int axis = 0; axis < 3; axis++)
        if (thing->half_sizes[axis] > mover.radius) mover.radius = thing->half_sizes[axis];
    return lodur_report_mover(crowd, &mover);
}

LodurStatus lodur_report_touch(LodurCrowd *crowd, int32_t slot, const LodurTouch *touch, const LodurThing *thing) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(touch);
    REQUIRE_THING();
    REQUIRE_REGION(touch->region);
    REQUIRE_FINITE(touch->normal, "The normal");
    REQUIRE_FINITE(touch->impulse, "The impulse");
    REQUIRE_FINITE(touch->velocity, "The velocity");
    ShapeRecord record = record_of(thing);
    LodurContact contact = {.region = touch->region, .source = thing->source};
    COPY(contact.impulse, touch->impulse);
    int64_t sorted =
        kernel_sort_touch(ROWS(&record, 1), slot, touch->other_slot, ALL_OF(touch->velocity), ROWS(&contact.speed, 1));
    LodurStatus status = sorted & FELT ? lodur_report_contact(crowd, slot, &contact) : LODUR_OK;
    if (status != LODUR_OK || !(sorted & HEATS)) return status;

    LodurHeat heat = {.region = touch->region, .source = thing->source, .celsius = thing->celsius, .view = 1};
    for (int axis = 0; axis < 3; axis++) heat.direction[axis] = -touch->normal[axis];
    return lodur_report_heat(crowd, slot, &heat);
}

LodurStatus lodur_heat_reach(const LodurThing *thing, double *metres) {
    if (!thing || !metres) return LODUR_NULL_POINTER;
    if (!is_thing(thing)) return LODUR_BAD_NUMBER;
    *metres = thing->is_heated ? kernel_heat_reach(ALL_OF(thing->half_sizes), thing->celsius) : 0;
    return LODUR_OK;
}

LodurStatus lodur_place_probes(const LodurRig *rig, const LodurPose *pose, LodurProbes *probes) {
    if (!pose || !probes) return LODUR_NULL_POINTER;
    REQUIRE_RIG();
    Shapes shapes;
    if (!pose_shapes(rig, pose, &shapes)) return LODUR_BAD_NUMBER;
    kernel_place_probes(ALL_OF(shapes.kinds), ROWS_OF(shapes.sizes), ROWS_OF(shapes.positions), ROWS_OF(shapes.axes),
                        ROWS_OF(probes->points), ALL_OF(probes->radii));
    return LODUR_OK;
}

LodurStatus lodur_report_radiation(LodurCrowd *crowd, int32_t slot, const LodurThing *thing,
                                   const LodurProbes *probes) {
    REQUIRE_CHARACTER();
    REQUIRE_THING();
    REQUIRE_POINTER(probes);
    REQUIRE(IS_FINITE(probes->points) && IS_FINITE(probes->nearest) && IS_FINITE(probes->radii), LODUR_BAD_NUMBER,
            "The probes must be finite, and no larger than a million.");
    LodurStatus status = LODUR_OK;
    for (int region = 0; region < LODUR_REGION_COUNT && thing->is_heated && status == LODUR_OK; region++) {
        LodurHeat heat = {.region = region, .source = thing->source, .celsius = thing->celsius};
        heat.view = kernel_expose_region(ALL_OF(thing->half_sizes), thing->celsius, thing->is_solid != 0,
                                         ROWS_OF(probes->points), ROWS_OF(probes->nearest), ALL_OF(probes->radii),
                                         region, ALL_OF(heat.direction));
        if (heat.view > 0) status = lodur_report_heat(crowd, slot, &heat);
    }
    return status;
}

LodurStatus lodur_find_efforts(const LodurRig *rig, const LodurDrives *drives, LodurPose *pose) {
    if (!drives || !pose) return LODUR_NULL_POINTER;
    REQUIRE_RIG();
    if (!are_drives(drives) || !IS_FINITE(pose->angles) || !IS_FINITE(pose->speeds)) return LODUR_BAD_NUMBER;
    double torques[LODUR_MUSCLE_COUNT], limits_nm[LODUR_MUSCLE_COUNT][2];
    for (int muscle = 0; muscle < LODUR_MUSCLE_COUNT; muscle++) COPY(limits_nm[muscle], rig->joints[muscle].torque_nm);
    kernel_find_torques(DRIVE_TABLE(drives), ALL_OF(pose->angles), ALL_OF(pose->speeds), ALL_OF(torques));
    kernel_find_efforts(array_of(limits_nm, sizeof(double), 1, LODUR_MUSCLE_COUNT, 2),
                        TABLE(pose->efforts, 1, LODUR_MUSCLE_COUNT), ONE(int64_t, 0),
                        TABLE(torques, 1, LODUR_MUSCLE_COUNT));
    return LODUR_OK;
}

LodurStatus lodur_find_force_limits(const LodurDrives *drives, const LodurPose *pose, double *limits_nm) {
    if (!drives || !pose || !limits_nm) return LODUR_NULL_POINTER;
    if (!are_drives(drives) || !IS_FINITE(pose->angles) || !IS_FINITE(pose->speeds)) return LODUR_BAD_NUMBER;
    kernel_find_force_limits(DRIVE_TABLE(drives), ALL_OF(pose->angles), ALL_OF(pose->speeds),
                             ROWS(limits_nm, LODUR_MUSCLE_COUNT));
    return LODUR_OK;
}

LodurStatus lodur_update_sleep(const LodurDrives *drives, double dt, double *limp_s, int32_t *may_sleep) {
    if (!drives || !limp_s || !may_sleep) return LODUR_NULL_POINTER;
    if (!are_drives(drives) || !within(dt, 0, LONGEST_FRAME_S) || !within(*limp_s, 0, LARGEST)) return LODUR_BAD_NUMBER;
    int64_t flag;
    kernel_update_sleep(ROWS(limp_s, 1), ROWS(&flag, 1), ONE(int64_t, 0),
                        TABLE(drives->least_nm, 1, LODUR_MUSCLE_COUNT), TABLE(drives->most_nm, 1, LODUR_MUSCLE_COUNT),
                        dt);
    *may_sleep = (int32_t)flag;
    return LODUR_OK;
}

LodurStatus lodur_check_pose(const LodurPose *pose) {
    if (!pose) return LODUR_NULL_POINTER;
    Pose joints;
    Speed speed;
    take_joints(pose, &joints, &speed);
    bool is_sound = kernel_is_sound(ROWS((double *)&joints, sizeof joints / sizeof(double)),
                                    ROWS((double *)&speed, sizeof speed / sizeof(double)));
    return is_sound ? LODUR_OK : LODUR_BAD_NUMBER;
}

LodurStatus lodur_lowest_point(const LodurRig *rig, const LodurPose *pose, int32_t without, double *height) {
    if (!pose || !height) return LODUR_NULL_POINTER;
    REQUIRE_RIG();
    if (without < 0 || without >= 1 << LODUR_LIMB_COUNT) return LODUR_BAD_CHOICE;
    Shapes shapes;
    if (!pose_shapes(rig, pose, &shapes)) return LODUR_BAD_NUMBER;
    int64_t regions[LODUR_REGION_COUNT], count = kernel_list_regions(without, ALL_OF(regions));
    *height = kernel_lowest_point(ALL_OF(shapes.kinds), ROWS_OF(shapes.sizes), ROWS_OF(shapes.positions),
                                  ROWS_OF(shapes.axes), ROWS(regions, count));
    return LODUR_OK;
}

LodurStatus lodur_cut_segment(const LodurRig *rig, LodurLimb limb, LodurSegment *segment) {
    if (!segment) return LODUR_NULL_POINTER;
    REQUIRE_RIG();
    if (limb < 0 || limb >= LODUR_LIMB_COUNT) return LODUR_BAD_CHOICE;
    *segment = rig->segments[kernel_limb_root(limb)];
    kernel_cut_capsule(ALL_OF(segment->shape_size), ALL_OF(segment->shape_centre));
    return LODUR_OK;
}
