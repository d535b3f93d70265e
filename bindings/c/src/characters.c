/* Who is in a crowd: species, spawning, tuning and removal. */
#include "crowd.h"

#define REQUIRE_SPECIES(value)                                                                                         \
    REQUIRE_CHOICE(value, crowd->now.species_count,                                                                    \
                   "The species must be a shipped one, or come from lodur_add_species.")

LodurStatus lodur_add_species(LodurCrowd *crowd, const void *file, size_t bytes, int32_t *species) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(file);
    REQUIRE_POINTER(species);
    FileHead head;
    REQUIRE(bytes >= sizeof head && !memcmp(file, SPECIES_TAG, sizeof head.tag), LODUR_DAMAGED,
            "This is not a .species file.");
    memcpy(&head, file, sizeof head);
    REQUIRE(head.layout == LODUR_LAYOUT, LODUR_OTHER_LAYOUT,
            "This species was exported by another release of Lodur. Export it again.");
    const char *record = (const char *)file + sizeof head;
    REQUIRE(bytes == sizeof head + sizeof(Species) && head.checksum == checksum_of(record, sizeof(Species)) &&
                is_bounded(record, SPECIES_BOUNDS),
            LODUR_DAMAGED, "This .species file is damaged or cut short.");
    REQUIRE(crowd->now.species_count < crowd->species_room, LODUR_FULL,
            "The crowd has no room for another species. Raise `added_species` in its config.");
    *species = (int32_t)crowd->now.species_count++;
    memcpy(&crowd->species[*species], record, sizeof(Species));
    return LODUR_OK;
}

LodurStatus lodur_spawn(LodurCrowd *crowd, const char *name, const LodurTraits *traits, const LodurRig *rig,
                        int32_t *slot) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(name);
    REQUIRE_POINTER(traits);
    REQUIRE_POINTER(slot);
    size_t length = 0;
    while (length <= LODUR_LONGEST_NAME_BYTES && name[length]) length++;
    REQUIRE_NUMBER((double)length, 1, LODUR_LONGEST_NAME_BYTES, "A name must have from 1 to 800 bytes.");
    REQUIRE_SHARE(traits->resolve, "resolve");
    REQUIRE_NUMBER(traits->tempo, LEAST_TEMPO, MOST_TEMPO, "tempo must be between 0.01 and 100.");
    REQUIRE_SPECIES(traits->species);
    REQUIRE_CHOICE(traits->without, 1 << LODUR_LIMB_COUNT, "`without` may have only a bit for each of the four limbs.");
    if (!rig) rig = lodur_reference_rig();
    REQUIRE(rig->layout == LODUR_LAYOUT, LODUR_OTHER_LAYOUT,
            "This is not a rig, or it was exported by another release of Lodur. Export it again.");
    REQUIRE(is_rig(rig), LODUR_DAMAGED, "This rig is damaged: a number is out of range.");

    Counters *now = &crowd->now;
    int32_t place = 0;
    while (place < now->slots_used && crowd->characters[place].serial) place++;
    REQUIRE(place < crowd->capacity, LODUR_FULL, "The crowd is full. Remove someone, or raise its capacity.");
    if (place == now->slots_used) now->slots_used++;

    Character *me = &crowd->characters[place];
    me->serial = ++now->last_serial;
    me->label = crowd->logs[place].who = now->last_id = now->last_id % INT32_MAX + 1;
    me->species = traits->species;
    me->resolve = traits->resolve;
    me->tempo = traits->tempo;
    me->frozen = traits->frozen != 0;
    me->size = rig->height / REFERENCE_HEIGHT_M;
    me->mass_kg = rig->weight;
    kernel_draw_quirks(characters_of(crowd), place, now->seed, ROWS(name, (int64_t)length));
    kernel_start_character(characters_of(crowd), species_of(crowd), place, traits->without);
    fit_body(crowd, place, rig);
    start_figure(crowd, place, rig);
    *slot = place;
    return LODUR_OK;
}

LodurStatus lodur_remove(LodurCrowd *crowd, int32_t slot) {
    REQUIRE_CHARACTER();
    memset(&crowd->characters[slot], 0, sizeof(Character));
    memset(&crowd->figures[slot], 0, sizeof(Figure));
    fit_body(crowd, slot, lodur_reference_rig());
    return LODUR_OK;
}

LodurStatus lodur_tune(LodurCrowd *crowd, int32_t slot, int32_t species, double resolve) {
    REQUIRE_CHARACTER();
    REQUIRE_SPECIES(species);
    REQUIRE_SHARE(resolve, "resolve");
    crowd->characters[slot].species = species;
    crowd->characters[slot].resolve = resolve;
    return LODUR_OK;
}
