#include "fuzz.h"

#include "fixture.h"

#include <string.h>

static void seed(const char *text) {
    fuzz_seed(text, strlen(text));
}

void fuzz_begin(void) {
    seed(two_joint_bvh);
    seed(replaced(replaced(two_joint_bvh, "0.5\n0", "0,5\r\n0"), "JOINT head", "joint the head"));
    seed(replaced(two_joint_bvh, "MOTION", "ROOT prop { OFFSET 1 0 0 CHANNELS 0 }\nMOTION"));

    size_t length = strlen(two_joint_bvh);
    uint8_t *wide = scratch(2 * length + 2);
    wide[0] = 0xFF, wide[1] = 0xFE;
    for (size_t i = 0; i < length; i++) wide[2 + 2 * i] = (uint8_t)two_joint_bvh[i];
    fuzz_seed(wide, 2 * length + 2);
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_model_file(bytes, size);
}
