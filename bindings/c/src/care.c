/* What a game does to a character's body: feed it, wound it and treat it. */
#include "crowd.h"

#define REQUIRE_AMOUNT(most) REQUIRE_NUMBER(care->amount, 0, most, "The amount is negative, too large or not finite.")
#define REQUIRE_SWITCH()                                                                                               \
    REQUIRE(care->amount == 0 || care->amount == 1, LODUR_BAD_NUMBER, "The amount must be 1 for on, or 0 for off.")
#define REQUIRE_LIMB() REQUIRE_CHOICE(care->limb, LODUR_LIMB_COUNT, "The limb must be ARM_L, ARM_R, LEG_L or LEG_R.")

static LodurStatus pierce(LodurCrowd *crowd, int32_t slot, const LodurCare *care) {
    REQUIRE_REGION(care->region);
    REQUIRE_SHARE(care->amount, "A wound's amount");
    bool is_shot = care->kind == LODUR_CARE_SHOOT;
    LodurStimulus stab = {.kind = LODUR_FEEL_NAMED, .region = care->region, .source = care->source};
    stab.name = is_shot ? LODUR_CAUSE_SHOT : LODUR_CAUSE_CUT;
    COPY(stab.direction, care->direction);
    Stimulus row;
    LodurStatus status = read_stimulus(crowd, &stab, &row);
    if (status == LODUR_OK)
        kernel_pierce(characters_of(crowd), species_of(crowd), logs_of(crowd), slot, crowd->now.steps, ROWS(&row, 1),
                      care->amount, is_shot);
    return status;
}

static LodurStatus apply(LodurCrowd *crowd, int32_t slot, const LodurCare *care) {
    Array characters = characters_of(crowd), species = species_of(crowd);
    Counters *now = &crowd->now;
    switch (care->kind) {
    case LODUR_CARE_FEED:
        REQUIRE_AMOUNT(LARGEST);
        REQUIRE(kernel_feed(characters, species, slot, care->amount), LODUR_FULL,
                "It cannot take so much food: too much is already waiting its turn.");
        break;
    case LODUR_CARE_THINK:
        REQUIRE_AMOUNT(MOST_TOKENS);
        kernel_think(characters, species, slot, care->amount);
        break;
    case LODUR_CARE_BLOCK_AIRWAY:
        REQUIRE_SWITCH();
        kernel_block_airway(characters, slot, care->amount == 1);
        break;
    case LODUR_CARE_BLEED:
        REQUIRE_REGION(care->region);
        REQUIRE_AMOUNT(LARGEST);
        REQUIRE(kernel_start_bleed(characters, species, slot, care->region, care->amount, now->last_serial + 1),
                LODUR_FULL, "It has as many bleeds as it can. Cancel one first.");
        now->last_serial++;
        break;
    case LODUR_CARE_CUT:
    case LODUR_CARE_SHOOT:
        return pierce(crowd, slot, care);
    case LODUR_CARE_SEVER:
        REQUIRE_LIMB();
        REQUIRE_SOURCE(care->source);
        kernel_sever(characters, species, logs_of(crowd), slot, now->steps, care->limb, care->source);
        break;
    case LODUR_CARE_TOURNIQUET:
        REQUIRE_LIMB();
        REQUIRE_SWITCH();
        kernel_tie_tourniquet(characters, species, slot, care->limb, care->amount == 1);
        break;
    case LODUR_CARE_TRANSFUSE:
        REQUIRE_AMOUNT(LARGEST);
        kernel_transfuse(characters, species, slot, care->amount);
        break;
    case LODUR_CARE_PAINKILLER:
        REQUIRE_SHARE(care->amount, "A dose");
        kernel_inject(characters, slot, care->amount, 0);
        break;
    case LODUR_CARE_ADRENALINE:
        REQUIRE_SHARE(care->amount, "A dose");
        kernel_inject(characters, slot, 0, care->amount);
        break;
    case LODUR_CARE_HEAL:
        kernel_heal(characters, species, logs_of(crowd), slot, now->steps);
        break;
    case LODUR_CARE_KILL:
        kernel_kill(characters, species, logs_of(crowd), slot, now->steps);
        break;
    default:
        REQUIRE(false, LODUR_BAD_CHOICE, "The kind must be one of LODUR_CARE_FEED to LODUR_CARE_KILL.");
    }
    return LODUR_OK;
}

LodurStatus lodur_care(LodurCrowd *crowd, int32_t slot, const LodurCare *care, int64_t *ongoing) {
    REQUIRE_CHARACTER();
    REQUIRE_POINTER(care);
    LodurStatus status = apply(crowd, slot, care);
    if (status == LODUR_OK && ongoing) *ongoing = care->kind == LODUR_CARE_BLEED ? crowd->now.last_serial : 0;
    return status;
}
