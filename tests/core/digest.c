#include "digest.h"

#include <string.h>

#define PRIME UINT64_C(0x100000001b3)

void absorb(uint64_t *hash, const void *bytes, size_t size) {
    uint64_t own = *hash;
    for (size_t i = 0; i < size; i++) own = (own ^ ((const uint8_t *)bytes)[i]) * PRIME;
    *hash = own;
}

void absorb_text(uint64_t *hash, const char *text) {
    absorb(hash, text ? text : "", text ? strlen(text) + 1 : 1);
}

/* Four bytes at a time, as crowds have many. */
static void absorb_words(uint64_t *hash, const void *words, size_t size) {
    uint64_t own = *hash;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t bits;
        memcpy(&bits, (const char *)words + at, sizeof bits);
        own = (own ^ bits) * PRIME;
        own ^= own >> 32;
    }
    *hash = own;
}

void absorb_pose(uint64_t *hash, sinew_character character) {
    const sinew_mesh *mesh = sinew_character_mesh(character);
    absorb_words(hash, sinew_character_matrices(character),
                 sinew_mesh_bone_count(mesh) * sizeof(sinew_matrix));
    absorb_words(hash, sinew_character_morph_weights(character),
                 sinew_mesh_morph_count(mesh) * sizeof(float));
}

void absorb_event(uint64_t *hash, const sinew_event *e) {
    uint64_t numbers[] = {e->type, e->reason, e->montage, e->interrupted, e->key, e->playhead};
    double times[] = {e->weight, e->time, e->duration, e->dt};
    const char *texts[] = {e->name,    e->machine, e->from,
                           e->section, e->source,  sinew_item_text(e->payload)};
    absorb_words(hash, numbers, sizeof numbers);
    absorb_words(hash, times, sizeof times);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) absorb_text(hash, texts[i]);
}

digest digest_without_events(sinew_character character) {
    digest d = {sinew_character_hash(character), EMPTY_HASH, EMPTY_HASH, EMPTY_HASH};
    absorb_pose(&d.pose, character);
    sinew_transform travel[2] = {sinew_character_placement(character)};
    sinew_character_peek_motion(character, &travel[1], NULL);
    absorb_words(&d.travel, travel, sizeof travel);
    return d;
}

digest digest_of(sinew_character character) {
    digest d = digest_without_events(character);
    for (sinew_event event; sinew_world_poll(character.world, &event);) {
        if (event.character.index == character.index) absorb_event(&d.events, &event);
    }
    return d;
}

const char *digest_difference(digest a, digest b) {
    if (a.events != b.events) return "events";
    if (a.travel != b.travel) return "travel";
    if (a.state != b.state) return "state";
    return a.pose != b.pose ? "pose" : "nothing";
}
