/* Writes what a character is told as a script. replay.c reads the calls back. */
#include "base/text.h"
#include "world/save.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct sn_recording {
    sinew_world *world;
    char *entries; /* Each starts with a comma. */
    uint32_t length, capacity;
    uint32_t played; /* The length up to the last frame. */
    uint32_t frames;
    double dt;           /* Of the first frame. */
    uint64_t graph_hash; /* Only if it is from the start, as a save has its own. */
    uint8_t granted;
    bool from_start, interpolates, failed;
};

static void put_bytes(sn_recording *r, const char *bytes, size_t size) {
    r->failed |= size > INT32_MAX / 4 || sn_world_reserve(r->world, &r->entries, &r->capacity,
                                                          r->length + (uint32_t)size, 1, NULL);
    if (r->failed) return;
    memcpy(r->entries + r->length, bytes, size);
    r->length += (uint32_t)size;
}

static void put(sn_recording *r, const char *text) {
    put_bytes(r, text, strlen(text));
}

typedef struct numeral {
    char text[40];
} numeral;

/* With enough digits to read back, and a point whatever the locale has. */
static numeral numeral_of(double value, int digits) {
    numeral raw, clean = {""};
    snprintf(raw.text, sizeof raw.text, "%.*g", digits, value);
    char *to = clean.text;
    for (const char *from = raw.text; *from; from++) {
        bool plain = strchr("0123456789+-e", *from);
        if (plain || to == clean.text || to[-1] != '.') *to++ = (char)(plain ? *from : '.');
    }
    if (strcmp(clean.text, "-0") == 0) memcpy(clean.text, "-0.0", sizeof "-0.0");
    return clean;
}

static void put_text(sn_recording *r, const char *text) {
    put(r, text ? "\"" : "null");
    for (const char *at = text; at && *at; at++) {
        char escape[8];
        bool special = (unsigned char)*at < ' ' || *at == '"' || *at == '\\';
        if (special) snprintf(escape, sizeof escape, "\\u%04x", (unsigned)*at);
        put_bytes(r, special ? escape : at, special ? 6 : 1);
    }
    if (text) put(r, "\"");
}

static void open_entry(sn_recording *r, const char *key) {
    put(r, ",\n  {\"frame\": ");
    put(r, numeral_of(r->frames + 1, 17).text);
    put(r, key);
}

static void open_call(sn_recording *r, const char *name) {
    open_entry(r, ", \"call\": [");
    put_text(r, name);
}

void sn_record_call(sn_character *character, const char *name, const char *kinds, ...) {
    sn_recording *r = character->settings.recording;
    open_call(r, name);
    va_list arguments;
    va_start(arguments, kinds);
    for (; *kinds; kinds++) {
        put(r, ", ");
        if (*kinds == 's') put_text(r, va_arg(arguments, const char *));
        if (*kinds == 'n') put(r, numeral_of(va_arg(arguments, double), 17).text);
        if (*kinds != 'f') continue;
        const float *values = va_arg(arguments, const float *);
        for (uint32_t i = 0, count = va_arg(arguments, uint32_t); i < count; i++) {
            if (i) put(r, ", ");
            put(r, numeral_of(values[i], 9).text);
        }
    }
    va_end(arguments);
    put(r, "]}");
}

static void put_item(sn_recording *r, const sinew_item *item) {
    if (item->kind < SINEW_ITEM_LIST) {
        if (item->kind == SINEW_ITEM_TEXT || item->kind == SINEW_ITEM_NULL) put_text(r, item->text);
        if (item->kind == SINEW_ITEM_NUMBER) put(r, numeral_of(item->number, 17).text);
        if (item->kind == SINEW_ITEM_BOOL) put(r, item->number != 0 ? "true" : "false");
        return;
    }
    put(r, item->kind == SINEW_ITEM_LIST ? "[" : "{");
    EACH_ITEM(child, item) {
        if (child->index) put(r, ", ");
        if (child->key) put_text(r, child->key);
        if (child->key) put(r, ": ");
        put_item(r, child);
    }
    put(r, item->kind == SINEW_ITEM_LIST ? "]" : "}");
}

void sn_record_graph(sn_character *character) {
    sn_recording *r = character->settings.recording;
    open_call(r, "graph");
    put(r, ", ");
    put_item(r, character->instance.graph->source.tree.top);
    put(r, "]}");
}

static void record_bytes(sn_recording *r, const char *name, const uint8_t *bytes, size_t size) {
    open_call(r, name);
    put(r, ", \"");
    for (size_t i = 0; i < size; i++)
        put_bytes(r, (char[]){"0123456789abcdef"[bytes[i] >> 4], "0123456789abcdef"[bytes[i] & 15]},
                  2);
    put(r, "\"]}");
}

void sn_record_save(sn_character *character, const sinew_save *save, bool keeps_detail) {
    sn_recording *r = character->settings.recording;
    size_t size = sinew_save_size(save);
    uint8_t *bytes = sinew_allocate(&r->world->allocator, size, 1);
    r->failed |= !bytes || sinew_save_write(save, bytes, size, NULL);
    if (!r->failed)
        record_bytes(r, keeps_detail ? "restore_keeping_detail" : "restore", bytes, size);
    sinew_free(&r->world->allocator, bytes);
}

void sn_record_frame(sn_character *character, double dt, bool forced) {
    sn_recording *r = character->settings.recording;
    const sn_seat *seat = sn_seat_of(character);
    if (seat->granted != r->granted || seat->interpolates != r->interpolates)
        sn_record_call(character, "granted", "nn", (double)(r->granted = seat->granted),
                       (double)(r->interpolates = seat->interpolates));
    if (forced) {
        sn_record_call(character, "refresh", "n", dt);
        return;
    }
    if (!r->frames) r->dt = dt;
    if (dt != r->dt) {
        open_entry(r, ", \"dt\": ");
        put(r, numeral_of(dt, 17).text);
        put(r, "}");
    }
    r->frames++;
    r->played = r->length;
}

void sn_recording_free(sinew_world *world, sn_recording *recording) {
    if (recording) sinew_free(&world->allocator, recording->entries);
    sinew_free(&world->allocator, recording);
}

static void record_start(sinew_character handle, sn_character *character) {
    const sn_state *state = character->instance.state;
    if (character->settings.edited) sn_record_graph(character);
    if (!character->settings.touched && !state->updates && state->owed == 0) {
        character->settings.recording->from_start = true;
        character->settings.recording->graph_hash = character->instance.graph->hash;
        record_bytes(character->settings.recording, "seed", (const uint8_t *)&state->random,
                     sizeof state->random);
        sn_record_call(character, "turn", "n", (double)state->view.turn);
        return;
    }
    const sn_bones *bones = &character->instance.mesh->bones;
    for (uint32_t i = 0; i < bones->count; i++) {
        if (sn_pins_of(character)[i])
            sn_record_call(character, "pin", "sn", bones->items[i].name, 1.0);
    }
    sinew_save *save;
    if (sinew_save_create(&handle.world->allocator, &save, NULL) ||
        sinew_character_save(handle, save, 0, NULL)) {
        character->settings.recording->failed = true;
    } else {
        sn_record_save(character, save, false);
    }
    sinew_save_destroy(save);
}

sinew_result sinew_character_record(sinew_character character, bool on, sinew_error *error) {
    CHARACTER(own, character, error);
    sinew_world *world = character.world;
    sn_recording *old = own->settings.recording,
                 *recording = on ? sinew_allocate(&world->allocator, 1, sizeof *recording) : NULL;
    if (on && !recording) return FAIL_MEMORY(error);
    own->settings.recording = recording;
    if (recording) {
        recording->world = world;
        record_start(character, own);
    }
    bool failed = recording && recording->failed;
    if (failed) own->settings.recording = old;
    sn_recording_free(world, failed ? recording : old);
    sn_seat_character(world, character.index, own);
    return failed ? FAIL_MEMORY(error) : SINEW_OK;
}

static sn_recording *recording_of(sinew_character character) {
    const sn_character *own = sn_character_of(character);
    sn_recording *r = own ? own->settings.recording : NULL;
    return r && !r->failed ? r : NULL;
}

/* With the first `length` bytes of its entries. */
static size_t write_script(const sn_recording *r, uint32_t length, char *buffer, size_t size) {
    sn_text text = sn_text_in(buffer, size);
    if (!r) return 0;
    sn_write(&text, "{\"recording\": 1, ");
    if (r->from_start)
        sn_write(&text, "\"graph_hash\": \"%016llx\", ", (unsigned long long)r->graph_hash);
    sn_write(&text, "\"dt\": %s, \"frames\": %u, \"do\": [%.*s\n]}\n", numeral_of(r->dt, 17).text,
             r->frames, (int)(length ? length - 1 : 0), length ? r->entries + 1 : "");
    return text.length;
}

size_t sinew_character_recording(sinew_character character, char *buffer, size_t size) {
    const sn_recording *r = recording_of(character);
    return write_script(r, r ? r->played : 0, buffer, size);
}

size_t sinew_character_take_recording(sinew_character character, char *buffer, size_t size) {
    sn_recording *r = recording_of(character);
    size_t length = write_script(r, r ? r->length : 0, buffer, size);
    if (r && buffer && length < size) {
        r->length = r->played = r->frames = 0;
        r->from_start = false;
    }
    return length;
}
