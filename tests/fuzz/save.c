/* Saves with a right checksum. An input is a list of changes to an honest save, as most of a save
 * is unused room, in which any change is refused at once. */
#include "fuzz.h"

#include "forgery.h"

#include <stdlib.h>
#include <string.h>

/* Two bytes choose a place, and one the part of its word and the way. Eight are the value. */
enum { CHANGE = 11 };

void fuzz_begin(void) {
    timeline_open(NULL);
    specimens_create();
    for (uint32_t i = 0; i < SPECIMENS; i++)
        fuzz_seed((uint8_t[1 + 2 *CHANGE]){(uint8_t)i}, 1 + 2 * CHANGE);
}

static void change(const specimen *own, uint8_t *save, const uint8_t *how) {
    uint32_t place = own->places[(uint32_t)(how[0] | how[1] << 8) % own->place_count];
    uint32_t width = 1u << (how[2] & 3), offset = (how[2] >> 2 & 7u) / width * width;
    uint8_t *at = save + place + offset;
    for (uint32_t i = 0; i < width; i++) at[i] = (uint8_t)(how[3 + i] + (how[2] & 32 ? 0 : at[i]));
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    if (!size) return false;
    const specimen *own = &specimens[bytes[0] % SPECIMENS];
    uint8_t *save = memcpy(malloc(own->size), own->bytes, own->size);
    for (size_t at = 1; at + CHANGE <= size; at += CHANGE) change(own, save, bytes + at);
    bool accepted = play_forgery(own, save);
    free(save);
    return accepted;
}
