/* Maps poses as a game would: map AVATAR RIG POSES OUT. Each pose follows its lost limbs, and its loose limb or -1. */
#include <stdio.h>
#include <stdlib.h>

#include "lodur.h"

static void check(LodurStatus status) {
    if (status == LODUR_OK) return;
    fprintf(stderr, "%s\n", lodur_name(LODUR_WORDS_STATUS, status));
    exit(1);
}

static void *contents(const char *name, size_t *bytes) {
    FILE *file = fopen(name, "rb");
    if (!file || fseek(file, 0, SEEK_END)) exit(2);
    void *memory = malloc(*bytes = (size_t)ftell(file));
    rewind(file);
    if (fread(memory, 1, *bytes, file) != *bytes) exit(2);
    fclose(file);
    return memory;
}

int main(int count, char **arguments) {
    if (count != 5) return 2;
    size_t bytes;
    LodurAvatarInfo info;
    void *avatar = contents(arguments[1], &bytes);
    check(lodur_open_avatar(avatar, bytes, &info));
    LodurRig *rig = contents(arguments[2], &bytes);
    struct {
        int32_t without, limb;
        LodurPose pose;
    } *all = contents(arguments[3], &bytes), *each;

    FILE *out = fopen(arguments[4], "wb");
    LodurTransform *transforms = malloc((size_t)info.bone_count * sizeof *transforms);
    for (each = all; each < all + bytes / sizeof *all; each++) {
        LodurPose back = each->pose;
        if (each->limb >= 0) check(lodur_map_limb(avatar, rig, &each->pose, each->limb, transforms));
        else {
            check(lodur_map_pose(avatar, rig, &each->pose, each->without, transforms));
            for (int muscle = 0; muscle < LODUR_MUSCLE_COUNT; muscle++) back.angles[muscle] = 9;
            back.positions[LODUR_REGION_PELVIS][0] = back.rotations[LODUR_REGION_PELVIS][0] = 9;
            check(lodur_unmap_pose(avatar, transforms, &back));
        }
        fwrite(transforms, sizeof *transforms, (size_t)info.bone_count, out);
        fwrite(&back, sizeof back, 1, out);
    }
    fclose(out);
    free(transforms), free(all), free(rig), free(avatar);
}
