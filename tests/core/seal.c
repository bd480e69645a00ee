#include "seal.h"

#include <string.h>

static uint64_t mix(uint64_t state, uint64_t word) {
    uint64_t x = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return x ^ x >> 29;
}

static uint64_t word_at(const uint8_t *bytes, uint64_t offset) {
    uint64_t word;
    memcpy(&word, bytes + offset, sizeof word);
    return word;
}

static void put_word(uint8_t *bytes, uint64_t offset, uint64_t word) {
    memcpy(bytes + offset, &word, sizeof word);
}

static uint64_t checksum(uint64_t seed, const uint8_t *bytes, uint64_t size) {
    uint64_t lanes[] = {1, 2, 3, 4}, rest[4] = {0}, hash = mix(mix(0, seed), size);
    for (size_t i = 0; i < size / 32 * 4; i++)
        lanes[i % 4] = mix(lanes[i % 4], word_at(bytes, 8 * i));
    memcpy(rest, bytes + size / 32 * 32, (size_t)(size % 32));
    for (int i = 0; i < 4; i++) hash = mix(hash, mix(lanes[i], rest[i]));
    return mix(hash, 0);
}

void seal_pack(void *pack, size_t size) {
    enum { HEADER = 32, ENTRY = 32 };
    uint8_t *bytes = pack;
    if (size < HEADER) return;
    put_word(bytes, 16, size);
    uint64_t count = word_at(bytes, 8) >> 32, first_blob = (HEADER + count * ENTRY + 63) / 64 * 64;
    if (first_blob > size) return;
    for (uint64_t entry = HEADER; entry < HEADER + count * ENTRY; entry += ENTRY) {
        uint64_t offset = word_at(bytes, entry + 8), length = word_at(bytes, entry + 16);
        if (offset <= size && length <= size - offset)
            put_word(bytes, entry + 24, checksum(0, bytes + offset, length));
    }
    put_word(bytes, 24, checksum(count, bytes + HEADER, first_blob - HEADER));
}

void seal_save(void *save, size_t size) {
    if (size >= 16) put_word(save, 8, checksum(0, (uint8_t *)save + 16, size - 16));
}
