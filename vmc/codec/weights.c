#include "weights.h"

#include "names.h"

#include <string.h>

/* A full table gives away a name that has not come for this long, so it recovers from a flood. */
#define STALE_SECONDS 10

_Static_assert(SINEW_MAX_CAPTURED_EXPRESSIONS <= 256, "a byte holds an entry's index");

/* Both spellings of every preset always have room. */
static uint32_t custom_room(void) {
    uint32_t room = SINEW_MAX_CAPTURED_EXPRESSIONS;
    for (uint32_t i = 0; sinew_preset_name(i, false); i++) room -= 2;
    return room;
}

static const char *find_preset(const char *name, bool any_case) {
    for (uint32_t i = 0; sinew_preset_name(i / 2, false); i++) {
        const char *preset = sinew_preset_name(i / 2, i % 2);
        if (preset && (any_case ? svmc_same_in_any_case(name, preset) : !strcmp(name, preset)))
            return preset;
    }
    return NULL;
}

/* These give a place in the order, or SINEW_NONE. A sender repeats its names in turn, so the next
 * one is usually the first. */
static int32_t find(const svmc_weights *weights, const char *name) {
    sinew_id id = sinew_id_of(name);
    for (int32_t i = 0; i < (int32_t)weights->count; i++) {
        const svmc_weight *entry = &weights->entries[weights->order[i]];
        if (entry->id == id && strcmp(entry->own.name, name) == 0) return i;
    }
    return SINEW_NONE;
}

static int32_t find_stale(const svmc_weights *weights, double time) {
    for (int32_t i = 0; i < (int32_t)weights->count; i++) {
        const svmc_weight *entry = &weights->entries[weights->order[i]];
        if (!entry->preset) return time - entry->time >= STALE_SECONDS ? i : SINEW_NONE;
    }
    return SINEW_NONE;
}

static int32_t find_or_add(svmc_weights *weights, const char *name, double time) {
    int32_t place = find(weights, name);
    if (place != SINEW_NONE) return place;
    bool preset = find_preset(name, false);
    if (preset || weights->custom_count < custom_room()) {
        place = (int32_t)weights->count++;
        weights->order[place] = (uint8_t)place;
        weights->custom_count += !preset;
    } else {
        place = find_stale(weights, time);
        if (place == SINEW_NONE) return SINEW_NONE;
    }
    svmc_weight *entry = &weights->entries[weights->order[place]];
    *entry = (svmc_weight){.id = sinew_id_of(name), .preset = preset};
    memcpy(entry->own.name, name, strlen(name));
    return place;
}

bool svmc_stage_weight(svmc_weights *weights, const char *name, float weight, double time) {
    if (!*name || strlen(name) >= SVMC_NAME_SIZE) return false;
    int32_t place = find_or_add(weights, name, time);

    /* "JOY" might be a custom expression, so it counts as the preset only for lack of room. */
    const char *preset = place == SINEW_NONE ? find_preset(name, true) : NULL;
    if (preset) place = find_or_add(weights, preset, time);
    if (place == SINEW_NONE) return false;

    uint8_t index = weights->order[place];
    memmove(weights->order + place, weights->order + place + 1,
            weights->count - (uint32_t)place - 1);
    weights->order[weights->count - 1] = index;
    weights->entries[index].own.weight = weight < 0 ? 0 : weight > 1 ? 1 : weight;
    weights->entries[index].time = time;
    return true;
}

void svmc_apply_weights(const svmc_weights *weights, sinew_capture *capture) {
    capture->expression_count = weights->count;
    for (uint32_t i = 0; i < weights->count; i++)
        capture->expressions[i] = weights->entries[weights->order[i]].own;
}
