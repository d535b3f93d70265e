/* Characters on the game's own animation, and their passing to the physics and back. The kernels hold the rules. */
#include <math.h>

#include "crowd.h"

_Static_assert(sizeof(Pose) == sizeof((Figure){0}.shown) && sizeof(Speed) == sizeof((Figure){0}.speed), "as in Python");

static Array simulated_of(LodurCrowd *crowd) {
    int64_t count = 0;
    for (int64_t slot = 0; slot < crowd->now.slots_used; slot++)
        if (crowd->figures[slot].serial && !crowd->figures[slot].is_kinematic) crowd->simulated_slots[count++] = slot;
    return ROWS(crowd->simulated_slots, count);
}

static int64_t count_simulated(LodurCrowd *crowd) { return simulated_of(crowd).shape[0]; }

/* A body that has not been reported has an impossible speed, by which the tracker leaves it alone. */
static Speed reported_speed(const LodurCrowd *crowd, int64_t slot) {
    return crowd->speeds[slot].velocity[0] < LARGEST ? crowd->speeds[slot] : (Speed){0};
}

static void take_body(LodurCrowd *crowd, int64_t slot) {
    Speed speed = reported_speed(crowd, slot);
    COPY(crowd->figures[slot].shown, &crowd->poses[slot]);
    COPY(crowd->figures[slot].speed, &speed);
    kernel_become_kinematic(figures_of(crowd), characters_of(crowd), slot);
    crowd->speeds[slot] = (Speed){.velocity = {LARGEST}};
    crowd->now.has_kinematic = 1;
}

/* False if no body is free, and none may be taken. */
static bool lend_body(LodurCrowd *crowd, int64_t slot, bool is_forced) {
    Array simulated = simulated_of(crowd);
    if (simulated.shape[0] >= crowd->now.most_simulated) {
        int64_t lender = kernel_choose_lender(figures_of(crowd), simulated, slot, is_forced);
        if (lender < 0) return false;
        take_body(crowd, lender);
        kernel_settle_lender(figures_of(crowd), characters_of(crowd), lender);
    }
    kernel_find_start(figures_of(crowd), slot, crowd->now.frame_s);
    memcpy(&crowd->poses[slot], crowd->figures[slot].shown, sizeof(Pose));
    memcpy(&crowd->speeds[slot], crowd->figures[slot].speed, sizeof(Speed));
    kernel_become_simulated(figures_of(crowd), characters_of(crowd), logs_of(crowd), slot, crowd->now.steps);
    refit_body(crowd, slot); /* the tracker's memory of an earlier body would throw this one */
    return true;
}

void put_figure(LodurCrowd *crowd, int32_t slot, const Pose *pose) {
    crowd->poses[slot] = *pose;
    crowd->speeds[slot] = (Speed){0};
    take_body(crowd, slot);
    crowd->figures[slot].steady_s = STEADY_S;
    crowd->figures[slot].is_continuous = 0;
    kernel_pose_fresh(ROWS(&crowd->figures[slot], 1), ROWS(&crowd->characters[slot], 1));
}

void start_figure(LodurCrowd *crowd, int32_t slot, const LodurRig *rig) {
    const Character *me = &crowd->characters[slot];
    Figure *figure = &crowd->figures[slot];
    *figure = (Figure){.serial = me->serial};
    for (int region = 0; region < LODUR_REGION_COUNT; region++) {
        const LodurSegment *segment = &rig->segments[region];
        figure->shape_kind[region] = segment->shape == LODUR_SHAPE_BOX ? SHAPE_BOX : SHAPE_CAPSULE;
        figure->is_along_y[region] = segment->shape == LODUR_SHAPE_CAPSULE_Y;
        COPY(figure->shape_size[region], segment->shape_size);
        COPY(figure->shape_centre[region], segment->shape_centre);
    }
    if (crowd->now.slots_used <= crowd->now.most_simulated || count_simulated(crowd) <= crowd->now.most_simulated)
        return;
    Pose standing = {.rotation = {1}};
    COPY(standing.position, me->position_world[LODUR_REGION_PELVIS]);
    COPY(standing.angles, me->target_rad);
    put_figure(crowd, slot, &standing);
}

void sense_figures(LodurCrowd *crowd) {
    kernel_advance_poses(figures_of(crowd), characters_of(crowd));
    crowd->now.has_new_poses = 0;
    kernel_meet_bodies(figures_of(crowd), characters_of(crowd), simulated_of(crowd));
}

void hand_over(LodurCrowd *crowd, double dt) {
    dt = crowd->now.frame_s = dt > SHORTEST_FRAME_S ? dt : SHORTEST_FRAME_S;
    int64_t count = kernel_assess(figures_of(crowd), characters_of(crowd), logs_of(crowd), simulated_of(crowd),
                                  ROWS(crowd->needy_slots, crowd->now.slots_used), dt);
    for (int64_t index = 0; index < count; index++)
        if (!lend_body(crowd, crowd->needy_slots[index], false)) break;
    kernel_show_poses(figures_of(crowd), characters_of(crowd), dt);
}

LodurStatus lodur_limit_simulated(LodurCrowd *crowd, int32_t most) {
    REQUIRE_CROWD();
    REQUIRE_NUMBER(most, 1, LODUR_MOST_CHARACTERS, "`most` must be from 1 to LODUR_MOST_CHARACTERS.");
    REQUIRE(count_simulated(crowd) <= most, LODUR_FULL, "More characters than that are simulated already.");
    crowd->now.most_simulated = most;
    return LODUR_OK;
}

LodurStatus lodur_set_pose(LodurCrowd *crowd, int32_t slot, const LodurPose *pose) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(pose);
    int64_t bad = kernel_take_game_poses(
        figures_of(crowd), characters_of(crowd), ONE(int64_t, slot), TABLE(pose->angles, 1, LODUR_MUSCLE_COUNT),
        TABLE(pose->positions[LODUR_REGION_PELVIS], 1, 3), TABLE(pose->rotations[LODUR_REGION_PELVIS], 1, 4));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER,
            "A pose needs finite angles in radians, and a finite position and a unit quaternion for its pelvis.");
    Figure *figure = &crowd->figures[slot];
    if (!figure->is_posed && crowd->characters[slot].conscious) { /* the unconscious wait for lodur_resume */
        if (!figure->is_kinematic) take_body(crowd, slot);
        figure->is_following = 1;
        figure->is_continuous = 0;
    }
    figure->is_posed = crowd->now.has_kinematic = crowd->now.has_new_poses = 1;
    return LODUR_OK;
}

LodurStatus lodur_simulate(LodurCrowd *crowd, int32_t slot) {
    REQUIRE_CHARACTER();
    if (crowd->figures[slot].is_kinematic) lend_body(crowd, slot, true);
    return LODUR_OK;
}

LodurStatus lodur_resume(LodurCrowd *crowd, int32_t slot) {
    REQUIRE_CHARACTER();
    REQUIRE(crowd->figures[slot].is_posed, LODUR_OUT_OF_TURN, "It has no pose to go back to. Call lodur_set_pose.");
    if (!crowd->figures[slot].is_kinematic) take_body(crowd, slot);
    kernel_fade_to_game(figures_of(crowd), slot);
    return LODUR_OK;
}

LodurStatus lodur_body_mode(LodurCrowd *crowd, int32_t slot, LodurBodyMode *mode) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(mode);
    const Figure *figure = &crowd->figures[slot];
    if (!figure->is_kinematic)
        *mode = LODUR_BODY_SIMULATED;
    else if (!figure->is_following)
        *mode = LODUR_BODY_STILL;
    else
        *mode = figure->fade_left_s > 0 ? LODUR_BODY_FADING : LODUR_BODY_POSED;
    return LODUR_OK;
}

LodurStatus lodur_pose_of(LodurCrowd *crowd, int32_t slot, LodurPose *pose) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(pose);
    const Figure *figure = &crowd->figures[slot];
    Pose joints = crowd->poses[slot];
    Speed speed = reported_speed(crowd, slot);
    if (figure->is_kinematic) {
        bool is_given = kernel_shows_given_pose(figures_of(crowd), slot);
        memcpy(&joints, is_given ? figure->given : figure->shown, sizeof joints);
        memcpy(&speed, figure->speed, sizeof speed);
    }
    Tracked body = {.size = crowd->characters[slot].size};
    COPY(body.pose, &joints);
    kernel_pose_in_world(ROWS(&body, 1));
    *pose = (LodurPose){0};
    COPY(pose->positions, body.positions);
    COPY(pose->rotations, body.rotations);
    COPY(pose->angles, joints.angles);
    COPY(pose->velocity, speed.velocity);
    COPY(pose->spin, speed.spin);
    COPY(pose->speeds, speed.speeds);
    return LODUR_OK;
}

LodurStatus lodur_cast_ray(LodurCrowd *crowd, const double *origin, const double *direction, int32_t ignored,
                           LodurHit *hit) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(origin);
    REQUIRE_POINTER(direction);
    REQUIRE_POINTER(hit);
    double length = sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
    REQUIRE(all_within(origin, 3, LARGEST) && within(length, DBL_MIN, DBL_MAX), LODUR_BAD_NUMBER,
            "A ray needs a finite origin, and a finite direction that is not zero.");
    double way[3] = {direction[0] / length, direction[1] / length, direction[2] / length};
    int64_t found[2];
    *hit = (LodurHit){0};
    if (crowd->now.has_new_poses) kernel_pose_fresh(figures_of(crowd), characters_of(crowd));
    crowd->now.has_new_poses = 0;
    hit->distance = kernel_cast_at_figures(figures_of(crowd), characters_of(crowd), ROWS(origin, 3), ROWS(way, 3),
                                           ignored, ROWS(hit->normal, 3), ROWS(found, 2));
    hit->slot = (int32_t)found[0];
    hit->region = (LodurRegion)found[1];
    return LODUR_OK;
}
