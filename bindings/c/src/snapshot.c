/* A crowd's state as bytes, for rewinding: a head, the counters, the species, and then each slot's rows. */
#include "crowd.h"

#define SNAPSHOT_TAG "LDRNATV1"
#define SLOT_BYTES (sizeof(Character) + sizeof(Log) + sizeof(Tracked) + sizeof(Pose) + sizeof(Speed) + sizeof(Figure))

/* Against accidents only. Each step can be undone, so a change to any one word changes the sum. */
uint64_t checksum_of(const void *bytes, size_t count) {
    uint64_t sum = count, word;
    for (size_t at = 0; at + sizeof word <= count; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        sum = (sum ^ word) * CHECKSUM_FACTOR;
        sum ^= sum >> 32;
    }
    return sum;
}

bool is_bounded(const void *record, const Bound *bounds) {
    const char *at = record;
    for (; bounds->words; bounds++)
        for (int32_t index = 0; index < bounds->words; index++, at += 8) {
            union {
                int64_t whole;
                double real;
            } word;
            memcpy(&word, at, sizeof word);
            if (!within(bounds->is_whole ? (double)word.whole : word.real, bounds->low, bounds->high)) return false;
        }
    return true;
}

static size_t bytes_for(const Counters *counters) {
    return sizeof(FileHead) + sizeof(Counters) + (size_t)counters->species_count * sizeof(Species) +
           (size_t)counters->slots_used * SLOT_BYTES;
}

LodurStatus lodur_snapshot_bytes(LodurCrowd *crowd, size_t *bytes) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(bytes);
    *bytes = bytes_for(&crowd->now);
    return LODUR_OK;
}

static void put(char **at, const void *from, size_t bytes) { *at = (char *)memcpy(*at, from, bytes) + bytes; }

static void get(const char **at, void *to, size_t bytes) {
    memcpy(to, *at, bytes);
    *at += bytes;
}

#define MOVE_SLOT(move, at, character, log, body, pose, speed, figure)                                                 \
    (move(at, character, sizeof(Character)), move(at, log, sizeof(Log)), move(at, body, sizeof(Tracked)),              \
     move(at, pose, sizeof(Pose)), move(at, speed, sizeof(Speed)), move(at, figure, sizeof(Figure)))
#define MOVE_SLOT_OF_CROWD(move, at, slot)                                                                             \
    MOVE_SLOT(move, at, crowd->characters + slot, crowd->logs + slot, crowd->bodies + slot, crowd->poses + slot,       \
              crowd->speeds + slot, crowd->figures + slot)

LodurStatus lodur_snapshot(LodurCrowd *crowd, void *snapshot, size_t bytes) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(snapshot);
    REQUIRE(bytes >= bytes_for(&crowd->now), LODUR_BAD_MEMORY, "There is too little room: see lodur_snapshot_bytes.");
    char *start = (char *)snapshot + sizeof(FileHead), *at = start;
    put(&at, &crowd->now, sizeof(Counters));
    put(&at, crowd->species, (size_t)crowd->now.species_count * sizeof(Species));
    for (int64_t slot = 0; slot < crowd->now.slots_used; slot++) MOVE_SLOT_OF_CROWD(put, &at, slot);
    FileHead head = {.layout = LODUR_LAYOUT, .checksum = checksum_of(start, (size_t)(at - start))};
    COPY(head.tag, SNAPSHOT_TAG);
    memcpy(snapshot, &head, sizeof head);
    return LODUR_OK;
}

static bool is_counted(int64_t value) { return 0 <= value && value <= MOST_COUNTED / 2; }

static bool are_counters(const Counters *then) {
    bool is_good = then->seed >= 0 && is_counted(then->last_serial) && is_counted(then->last_id) &&
                   is_counted(then->steps) && 0 <= then->observed_step && then->observed_step <= then->steps &&
                   within(then->carry_s, 0, STEP_S) && within(then->reported_s, 0, HUGE_NUMBER) &&
                   within((double)then->most_simulated, 1, LODUR_MOST_CHARACTERS) &&
                   within(then->frame_s, SHORTEST_FRAME_S, LONGEST_RUN_S);
    for (int index = 0; index < 3 * MEANING_COUNT; index++)
        is_good &= within(then->meanings[index / 3].amounts[index % 3], 0, 1);
    return is_good;
}

static bool is_character(const Character *me, const Counters *then) {
    if (!me->serial) {
        const char *bytes = (const char *)me;
        return !memcmp(bytes, bytes + 1, sizeof *me - 1); /* all zeros, as the serial is */
    }
    bool is_good = is_bounded(me, CHARACTER_BOUNDS) && me->species < then->species_count &&
                   accepts_region(me->objective, me->objective_region) && accepts_region(me->intent, me->intent_region);
    for (size_t index = 0; is_good && index < sizeof me->stimuli / sizeof *me->stimuli; index++)
        is_good = !STIMULUS_RULES[me->stimuli[index].kind].needs_region || me->stimuli[index].region != LODUR_REGION_NONE;
    return is_good;
}

static bool is_log(const Log *log) {
    if (log->count < 0 || (size_t)log->count > sizeof log->events / sizeof *log->events) return false;
    bool is_good = is_counted(log->dropped);
    for (const Event *event = log->events; event < log->events + log->count; event++)
        is_good &= is_counted(event->step) && lodur_name(LODUR_WORDS_EVENT_KIND, event->kind) &&
                   lodur_name(LODUR_WORDS_REGION, event->region);
    return is_good;
}

static bool is_figure(const Figure *figure, const Character *me) {
    return is_bounded(figure, FIGURE_BOUNDS) && figure->serial == me->serial && (me->serial || !figure->is_kinematic) &&
           within(figure->fade_left_s, 0, figure->fade_s);
}

/* A right checksum does not make the contents so, and the kernels trust every index. */
static bool are_rows(const char *at, const Counters *then) {
    bool is_good = true;
    for (int64_t row = 0; row < then->species_count; row++, at += sizeof(Species))
        is_good &= is_bounded(at, SPECIES_BOUNDS);
    for (int64_t slot = 0; is_good && slot < then->slots_used; slot++) {
        Character me;
        Log log;
        Tracked body;
        Figure figure;
        double pose[sizeof(Pose) / sizeof(double)], speed[sizeof(Speed) / sizeof(double)];
        MOVE_SLOT(get, &at, &me, &log, &body, pose, speed, &figure);
        is_good = is_character(&me, then) && is_log(&log) && is_bounded(&body, TRACKED_BOUNDS) &&
                  is_figure(&figure, &me) &&
                  all_within(pose, sizeof pose / sizeof *pose, HUGE_NUMBER) &&
                  all_within(speed, sizeof speed / sizeof *speed, HUGE_NUMBER);
    }
    return is_good;
}

LodurStatus lodur_restore(LodurCrowd *crowd, const void *snapshot, size_t bytes) {
    REQUIRE_CROWD();
    REQUIRE_POINTER(snapshot);
    FileHead head;
    Counters then;
    const char *at = snapshot;
    REQUIRE(bytes >= sizeof head && !memcmp(at, SNAPSHOT_TAG, sizeof head.tag), LODUR_DAMAGED,
            "This is not a snapshot from the native library, or its start is damaged.");
    get(&at, &head, sizeof head);
    REQUIRE(head.layout == LODUR_LAYOUT, LODUR_OTHER_LAYOUT, "This snapshot is from another release of Lodur.");
    REQUIRE(bytes >= sizeof head + sizeof then, LODUR_DAMAGED, "This snapshot is cut short.");
    memcpy(&then, at, sizeof then);
    REQUIRE(within((double)then.slots_used, 0, LODUR_MOST_CHARACTERS) &&
                within((double)then.species_count, SHIPPED_SPECIES, SHIPPED_SPECIES + LODUR_MOST_ADDED_SPECIES) &&
                bytes >= bytes_for(&then) && head.checksum == checksum_of(at, bytes_for(&then) - sizeof head),
            LODUR_DAMAGED, "This snapshot is damaged or cut short: it does not match its checksum.");
    at += sizeof then;
    REQUIRE(are_counters(&then) && are_rows(at, &then), LODUR_DAMAGED,
            "This snapshot is damaged: a number is out of range.");
    REQUIRE(then.slots_used <= crowd->capacity && then.species_count <= crowd->species_room, LODUR_FULL,
            "This snapshot has more characters or species than the crowd has room for.");

    for (int64_t slot = then.slots_used; slot < crowd->now.slots_used; slot++) {
        memset(crowd->characters + slot, 0, sizeof(Character));
        memset(crowd->logs + slot, 0, sizeof(Log));
        memset(crowd->figures + slot, 0, sizeof(Figure));
    }
    get(&at, crowd->species, (size_t)then.species_count * sizeof(Species));
    for (int64_t slot = 0; slot < then.slots_used; slot++) MOVE_SLOT_OF_CROWD(get, &at, slot);
    crowd->now = then;
    crowd->steps_to_act = -1;
    return LODUR_OK;
}
