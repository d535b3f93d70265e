/* A cook holds a hot pan for as long as he can. From the export's folder:
 *   cc examples/hot_stove.c -Iinclude -Llib/linux-x64 -llodur -Wl,-rpath,lib/linux-x64 -o hot_stove && ./hot_stove */
#include <stdio.h>
#include <stdlib.h>

#include "lodur.h"

static LodurCrowd *crowd;

static void check(LodurStatus status) {
    if (status == LODUR_OK) return;
    fprintf(stderr, "%s\n", crowd ? lodur_error(crowd) : lodur_name(LODUR_WORDS_STATUS, status));
    exit(1);
}

int main(void) {
    LodurConfig config = {.layout = LODUR_LAYOUT, .seed = 1, .capacity = 8};
    size_t bytes;
    check(lodur_crowd_bytes(&config, &bytes));
    void *memory = malloc(bytes);
    check(lodur_create(&config, memory, bytes, &crowd));

    int32_t joe;
    check(lodur_spawn(crowd, "joe", &(LodurTraits){.species = LODUR_HUMAN, .resolve = 0.9, .tempo = 1}, NULL, &joe));
    check(lodur_want(crowd, joe, &(LodurObjective){.kind = LODUR_WANT_HOLD, .region = LODUR_REGION_HAND_R, .pull = 1}));

    LodurPose pose = {.rotations[LODUR_REGION_PELVIS] = {1, 0, 0, 0}};
    pose.positions[LODUR_REGION_PELVIS][2] = lodur_reference_rig()->segments[LODUR_REGION_PELVIS].joint_in_parent[2];
    for (int frame = 0; frame < 20 * 60; frame++) {
        /* An engine reads the pose from its bodies, and reports its contacts too. */
        check(lodur_pose_regions(NULL, &pose));
        check(lodur_report_pose(crowd, joe, &pose));
        if (pose.positions[LODUR_REGION_HAND_R][2] < 1.0)
            check(lodur_report_heat(crowd, joe, &(LodurHeat){.region = LODUR_REGION_HAND_R, .celsius = 60, .view = 1}));
        check(lodur_tick(crowd, 1.0 / 60));

        /* An engine gives these to its joint motors, and steps. Here each joint just eases toward its target. */
        LodurDrives drives;
        check(lodur_ragdoll_drives(crowd, joe, &drives));
        for (int muscle = 0; muscle < LODUR_MUSCLE_COUNT; muscle++)
            pose.angles[muscle] += 0.3 * (drives.target_rad[muscle] - pose.angles[muscle]);

        LodurEvent events[16];
        int32_t count;
        check(lodur_events(crowd, events, 16, &count));
        for (LodurEvent *event = events; event < events + count; event++)
            printf("%5.2f s  %s (%s)\n", event->time, lodur_name(LODUR_WORDS_EVENT_KIND, event->kind),
                   lodur_name(LODUR_WORDS_CAUSE, event->cause));
    }
    LodurState state;
    check(lodur_state(crowd, joe, &state));
    printf("Pain %.2f, heart %.0f a minute\n", state.pain, state.heart_bpm);
    free(memory);
}
