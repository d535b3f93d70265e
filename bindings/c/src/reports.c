/* What an engine reports in each frame. The kernels check the numbers too, and say only that one is wrong. */
#include "crowd.h"

LodurStatus lodur_report_pose(LodurCrowd *crowd, int32_t slot, const LodurPose *pose) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(pose);
    REQUIRE_FINITE(pose->velocity, "The velocity");
    REQUIRE_FINITE(pose->spin, "The spin");
    REQUIRE_FINITE(pose->angles, "The angles");
    REQUIRE_FINITE(pose->speeds, "The speeds");
    const Figure *figure = &crowd->figures[slot];
    REQUIRE(!(figure->is_kinematic && figure->is_posed), LODUR_OUT_OF_TURN,
            "A character that follows lodur_set_pose has no body to report. See lodur_body_mode.");
    int64_t bad = kernel_take_poses(characters_of(crowd), species_of(crowd), crowd->now.carry_s, ONE(int64_t, slot),
                                    array_of(pose->positions, sizeof(double), 1, LODUR_REGION_COUNT, 3),
                                    array_of(pose->rotations, sizeof(double), 1, LODUR_REGION_COUNT, 4),
                                    TABLE(pose->efforts, 1, LODUR_MUSCLE_COUNT));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER, "A pose needs finite positions and efforts, and unit quaternions.");
    take_joints(pose, &crowd->poses[slot], &crowd->speeds[slot]);
    if (figure->is_kinematic) put_figure(crowd, slot, &crowd->poses[slot]);
    return LODUR_OK;
}

LodurStatus lodur_report_contact(LodurCrowd *crowd, int32_t slot, const LodurContact *contact) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(contact);
    REQUIRE_REGION(contact->region);
    REQUIRE_SOURCE(contact->source);
    int64_t bad = kernel_take_contacts(characters_of(crowd), species_of(crowd), SOURCE_COUNT, ONE(int64_t, slot),
                                       ONE(int64_t, contact->region), TABLE(contact->impulse, 1, 3),
                                       ROWS(&contact->speed, 1), ONE(int64_t, contact->source));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER, "A contact needs a finite impulse, and a speed of 0 or more.");
    return LODUR_OK;
}

LodurStatus lodur_report_heat(LodurCrowd *crowd, int32_t slot, const LodurHeat *heat) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(heat);
    REQUIRE_REGION(heat->region);
    REQUIRE_SOURCE(heat->source);
    REQUIRE_HEAT(heat);
    int64_t bad = kernel_take_heat(characters_of(crowd), species_of(crowd), SOURCE_COUNT, ONE(int64_t, slot),
                                   ONE(int64_t, heat->region), ROWS(&heat->celsius, 1), ROWS(&heat->view, 1),
                                   TABLE(heat->direction, 1, 3), ONE(int64_t, heat->source));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER, "Heat needs a finite direction.");
    return LODUR_OK;
}

LodurStatus lodur_report_mover(LodurCrowd *crowd, const LodurMover *mover) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(mover);
    REQUIRE_SOURCE(mover->source);
    int64_t bad =
        kernel_take_movers(characters_of(crowd), species_of(crowd), SOURCE_COUNT, TABLE(mover->position, 1, 3),
                           TABLE(mover->velocity, 1, 3), ROWS(&mover->radius, 1), ONE(int64_t, mover->source));
    REQUIRE(bad == ALL_GOOD, LODUR_BAD_NUMBER, "A mover needs finite numbers, and a radius of 0 or more.");
    return LODUR_OK;
}
