#include "base/hash.h"

#include <string.h>

/* One-to-one in either argument, so a change to a single word always changes the hash. */
static uint64_t mix(uint64_t state, uint64_t word) {
    uint64_t product = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return product ^ (product >> 29);
}

uint64_t sn_hash(uint64_t seed, const void *bytes, size_t size) {
    /* Four independent lanes hide the multiply's latency. */
    uint64_t lanes[4] = {1, 2, 3, 4};
    uint64_t words[4];
    const unsigned char *next = bytes;
    size_t left = size;
    for (; left >= sizeof words; left -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
        for (int i = 0; i < 4; i++) lanes[i] = mix(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    if (left) memcpy(words, next, left);

    uint64_t hash = mix(mix(0, seed), size);
    for (int i = 0; i < 4; i++) hash = mix(hash, mix(lanes[i], words[i]));
    return mix(hash, 0);
}
