#include "names.h"

#include "bytes.h"

#include <string.h>

uint64_t sio_hash(uint64_t hash, const void *bytes, size_t size) {
    const uint8_t *at = bytes;
    for (size_t i = 0; i < size; i++) hash = (hash ^ at[i]) * UINT64_C(0x100000001b3);
    return hash;
}

static sio_name *find_slot(const sio_names *names, const char *text) {
    uint64_t hash = sio_hash(SIO_HASH_START, text, strlen(text));
    for (size_t at = (size_t)(hash ^ hash >> 32);; at++) {
        sio_name *slot = &names->slots[at & (names->capacity - 1)];
        if (!slot->text || strcmp(slot->text, text) == 0) return slot;
    }
}

static bool grow(sio_job *job, sio_names *names) {
    sio_names larger = {.count = names->count};
    larger.capacity = names->capacity ? names->capacity * 2 : 64;
    larger.slots = sio_allocate(job, larger.capacity, sizeof *larger.slots);
    if (!larger.slots) return false;
    for (size_t i = 0; i < names->capacity; i++) {
        if (names->slots[i].text) *find_slot(&larger, names->slots[i].text) = names->slots[i];
    }
    sio_free(job, names->slots);
    *names = larger;
    return true;
}

sio_name *sio_names_add(sio_job *job, sio_names *names, const char *text) {
    if (!text || (names->count * 2 >= names->capacity && !grow(job, names))) return NULL;
    sio_name *slot = find_slot(names, text);
    if (!slot->text) {
        slot->text = text;
        names->count++;
    }
    return slot;
}

bool sio_names_claim(sio_job *job, sio_names *names, const char *text) {
    size_t before = names->count;
    return text && *text && sio_names_add(job, names, text) && names->count > before;
}

const char *sio_names_unique(sio_job *job, sio_names *names, const char *text) {
    const char *candidate = text;
    while (candidate && !sio_names_claim(job, names, candidate)) {
        sio_name *taken = sio_names_add(job, names, text);
        candidate = taken ? sio_format(job, "%s_%u", text, ++taken->repeats + 1) : NULL;
    }
    return candidate;
}

const char *sio_name_after_file(sio_job *job) {
    const char *start = job->name;
    for (const char *at = start; *at; at++) {
        if (*at == '/' || *at == '\\') start = at + 1;
    }
    const char *dot = strrchr(start, '.');
    size_t length = dot && dot > start ? (size_t)(dot - start) : strlen(start);
    return length ? sio_string(job, (sio_bytes){(const uint8_t *)start, length}) : "clip_0";
}

void sio_mention(sio_mentions *mentions, const char *name) {
    if (mentions->count < SIO_COUNT(mentions->first)) mentions->first[mentions->count] = name;
    mentions->count++;
}

const char *sio_mentions_text(sio_job *job, const sio_mentions *mentions) {
    const char *text = "";
    uint32_t shown = 0;
    for (; text && shown < mentions->count && shown < SIO_COUNT(mentions->first); shown++) {
        const char *joint = shown + 1 == mentions->count ? " and " : ", ";
        text = sio_format(job, "%s%s\"%s\"", text, shown ? joint : "", mentions->first[shown]);
    }
    if (text && shown < mentions->count)
        text = sio_format(job, "%s and %u more", text, mentions->count - shown);
    return text ? text : "";
}

bool sio_same_letters(const char *a, const char *b) {
    for (; *a && *b; a++, b++) {
        bool letter = (*a | 0x20) >= 'a' && (*a | 0x20) <= 'z';
        if (letter ? (*a | 0x20) != (*b | 0x20) : *a != *b) return false;
    }
    return *a == *b;
}
