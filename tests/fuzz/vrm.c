/* VRM 0.x, VRM 1.0 and VRMA. */
#include "fuzz.h"

#include "vrm_files.h"

void fuzz_begin(void) {
    for (vrm_version version = VRM0; version <= VRMA; version++) {
        size_t size;
        vrm_begin(version);
        const uint8_t *bytes = vrm_bytes(&size);
        fuzz_seed(bytes, size);
    }
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    return fuzz_model_file(bytes, size);
}
