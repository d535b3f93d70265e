/* Grips, and the layers that lie over any objective. */
#include "crowd.h"

LodurStatus lodur_animate_regions(LodurCrowd *crowd, int32_t slot, const double *angles, int32_t regions) {
    REQUIRE_CHARACTER();
    REQUIRE_CHOICE(regions, 1 << LODUR_REGION_COUNT, "regions may hold only the bits 1 << region.");
    if (!angles) {
        crowd->characters[slot].layered_mask &= ~regions;
        return LODUR_OK;
    }
    REQUIRE(all_within(angles, LODUR_MUSCLE_COUNT, LARGEST), LODUR_BAD_NUMBER, "A pose must hold only finite angles.");
    kernel_take_layer(characters_of(crowd), slot, regions, ROWS(angles, LODUR_MUSCLE_COUNT));
    return LODUR_OK;
}

#define REQUIRE_POINT_OR_NULL(point)                                                                                   \
    REQUIRE(!(point) || all_within(point, 3, LARGEST), LODUR_BAD_NUMBER,                                               \
            "The point must be finite, and no larger than a million.")

LodurStatus lodur_look_at(LodurCrowd *crowd, int32_t slot, const double *point) {
    REQUIRE_CHARACTER();
    REQUIRE_POINT_OR_NULL(point);
    Character *me = &crowd->characters[slot];
    if (point) COPY(me->look_world, point);
    me->has_look = point != NULL;
    return LODUR_OK;
}

LodurStatus lodur_aim(LodurCrowd *crowd, int32_t slot, LodurRegion hand, const double *point) {
    REQUIRE_CHARACTER();
    REQUIRE_HAND(hand);
    REQUIRE_POINT_OR_NULL(point);
    Character *me = &crowd->characters[slot];
    int arm = arm_of(hand);
    if (point) COPY(me->aim_world[arm], point);
    me->aiming_mask = (me->aiming_mask & ~(1 << arm)) | (point != NULL) << arm;
    return LODUR_OK;
}

LodurStatus lodur_release(LodurCrowd *crowd, int32_t slot, LodurRegion hand) {
    REQUIRE_CHARACTER();
    REQUIRE_HAND(hand);
    Character *me = &crowd->characters[slot];
    me->releasing_mask |= me->holding_mask & 1 << arm_of(hand);
    return LODUR_OK;
}

LodurStatus lodur_report_grip(LodurCrowd *crowd, int32_t slot, const LodurGrip *grip) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(grip);
    REQUIRE_HAND(grip->hand);
    if (grip->is_holding) {
        REQUIRE_SOURCE(grip->source);
        REQUIRE_NUMBER(grip->kilograms, 0, LARGEST, "kilograms must be between 0 and a million.");
        REQUIRE_FINITE(grip->force, "The force");
    }
    kernel_take_grip(characters_of(crowd), species_of(crowd), slot, arm_of(grip->hand), grip->is_holding != 0,
                     grip->source, grip->kilograms, grip->force[0], grip->force[1], grip->force[2]);
    return LODUR_OK;
}

LodurStatus lodur_report_handhold(LodurCrowd *crowd, int32_t slot, const LodurHandhold *handhold) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(handhold);
    REQUIRE_HAND(handhold->hand);
    REQUIRE_SOURCE(handhold->source);
    REQUIRE_NUMBER(handhold->kilograms, 0, LARGEST, "kilograms must be between 0 and a million.");
    REQUIRE_FINITE(handhold->point, "The point");
    REQUIRE_FINITE(handhold->normal, "The normal");
    const double *point = handhold->point, *normal = handhold->normal;
    kernel_take_handhold(characters_of(crowd), slot, arm_of(handhold->hand), handhold->source, handhold->kilograms,
                         handhold->is_flat != 0, point[0], point[1], point[2], normal[0], normal[1], normal[2]);
    return LODUR_OK;
}
