/* Replays a tape through the C API. tapes.py describes the format. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lodur.h"

enum { CREATE, SPAWN, REMOVE, TUNE, DEFINE, WANT, ANIMATE, FEEL, CARE, CANCEL };
enum { POSE = CANCEL + 1, CONTACT, HEAT, MOVER, TICK, RUN, FOLLOW, READ, DRAIN, REWIND };
enum { LAYER = REWIND + 1, LOOK, AIM, RELEASE, GRIP, HANDHOLD };

static union {
    LodurConfig config;
    struct { LodurTraits traits; LodurRig rig; char name[LODUR_LONGEST_NAME_BYTES + 1]; } spawn;
    LodurObjective objective;
    LodurStimulus stimulus;
    LodurCare care;
    LodurPose pose;
    LodurContact contact;
    LodurHeat heat;
    LodurMover mover;
    LodurGrip grip;
    LodurHandhold handhold;
    double numbers[1 + LODUR_MUSCLE_COUNT];
    float actions[1024];
    int32_t index;
    char bytes[8192];
} given;

static LodurCrowd *crowd;
static void *memory;
static FILE *states, *events;
static int64_t ongoing[1024];
static int ongoing_count;

static void check(LodurStatus status) {
    if (status == LODUR_OK) return;
    fprintf(stderr, "%s %s\n", lodur_name(LODUR_WORDS_STATUS, status), lodur_error(crowd));
    exit(1);
}

static void follow(size_t bytes) {
    LodurBatch batches[LODUR_SKILL_COUNT];
    size_t used = 0;
    check(lodur_observe(crowd, batches));
    for (LodurBatch *batch = batches; batch < batches + LODUR_SKILL_COUNT; batch++) {
        size_t count = (size_t)(batch->rows * batch->action_count);
        memcpy(batch->actions, given.actions + used, count * sizeof(float));
        used += count;
    }
    check(used * sizeof(float) == bytes ? lodur_act(crowd) : LODUR_DAMAGED);
}

static void read_out(int32_t slot) {
    struct { LodurState state; LodurTargets targets; LodurDrives drives; } reading;
    check(lodur_state(crowd, slot, &reading.state));
    check(lodur_targets(crowd, slot, &reading.targets));
    check(lodur_drives(crowd, slot, &reading.drives));
    fwrite(&reading, sizeof reading, 1, states);
}

static void drain(void) {
    LodurEvent few[3]; /* so that a drain often takes several calls */
    for (int32_t count = 3; count == 3; fwrite(few, sizeof *few, (size_t)count, events))
        check(lodur_events(crowd, few, 3, &count));
}

static void rewind_a_second(void) {
    size_t bytes;
    check(lodur_snapshot_bytes(crowd, &bytes));
    void *snapshot = malloc(bytes);
    check(lodur_snapshot(crowd, snapshot, bytes));
    check(lodur_tick(crowd, 1));
    check(lodur_restore(crowd, snapshot, bytes));
    free(snapshot);
}

static void play(int32_t op, int32_t slot, size_t bytes) {
    const double *n = given.numbers, *rest = bytes > sizeof *n ? n + 1 : NULL;
    switch (op) {
    case CREATE:
        check(lodur_crowd_bytes(&given.config, &bytes));
        memory = malloc(bytes);
        check(lodur_create(&given.config, memory, bytes, &crowd));
        break;
    case SPAWN: check(lodur_spawn(crowd, given.spawn.name, &given.spawn.traits, &given.spawn.rig, &slot)); break;
    case REMOVE: check(lodur_remove(crowd, slot)); break;
    case TUNE: check(lodur_tune(crowd, slot, (int32_t)n[0], n[1])); break;
    case DEFINE: check(lodur_define(crowd, (LodurCause)n[0], n[1], n[2], n[3])); break;
    case WANT: check(lodur_want(crowd, slot, &given.objective)); break;
    case ANIMATE: check(lodur_animate(crowd, slot, bytes ? n : NULL)); break;
    case FEEL: check(lodur_feel(crowd, slot, &given.stimulus, &ongoing[ongoing_count++])); break;
    case CARE: check(lodur_care(crowd, slot, &given.care, &ongoing[ongoing_count++])); break;
    case CANCEL: check(lodur_cancel(crowd, slot, ongoing[given.index])); break;
    case POSE: check(lodur_report_pose(crowd, slot, &given.pose)); break;
    case CONTACT: check(lodur_report_contact(crowd, slot, &given.contact)); break;
    case HEAT: check(lodur_report_heat(crowd, slot, &given.heat)); break;
    case MOVER: check(lodur_report_mover(crowd, &given.mover)); break;
    case TICK: check(lodur_tick(crowd, n[0])); break;
    case RUN: check(lodur_run(crowd, n[0])); break;
    case FOLLOW: follow(bytes); break;
    case READ: read_out(slot); break;
    case DRAIN: drain(); break;
    case REWIND: rewind_a_second(); break;
    case LAYER: check(lodur_animate_regions(crowd, slot, rest, (int32_t)n[0])); break;
    case LOOK: check(lodur_look_at(crowd, slot, bytes ? n : NULL)); break;
    case AIM: check(lodur_aim(crowd, slot, (LodurRegion)n[0], rest)); break;
    case RELEASE: check(lodur_release(crowd, slot, (LodurRegion)n[0])); break;
    case GRIP: check(lodur_report_grip(crowd, slot, &given.grip)); break;
    case HANDHOLD: check(lodur_report_handhold(crowd, slot, &given.handhold)); break;
    default: check(LODUR_BAD_CHOICE);
    }
}

int main(int count, char **files) {
    if (count != 4) return fputs("Usage: replay TAPE STATES EVENTS\n", stderr), 2;
    FILE *tape = fopen(files[1], "rb");
    states = fopen(files[2], "wb");
    events = fopen(files[3], "wb");
    if (!tape || !states || !events) return perror("replay"), 2;
    /* With buffers of ours, the files allocate nothing in mid-run. */
    static char buffers[3][1 << 16];
    FILE *opened[] = {tape, states, events};
    for (int index = 0; index < 3; index++) setvbuf(opened[index], buffers[index], _IOFBF, sizeof *buffers);

    for (int32_t head[3]; fread(head, sizeof head, 1, tape);) {
        size_t bytes = (size_t)head[2];
        if (bytes >= sizeof given || fread(&given, 1, bytes, tape) != bytes) check(LODUR_DAMAGED);
        given.bytes[bytes] = 0;
        play(head[0], head[1], bytes);
    }
    free(memory);
    return fclose(tape) | fclose(states) | fclose(events);
}
