#include "records.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A rig of weighted curves with a key every four seconds takes about three quarters of these. */
enum { STEPS_PER_KEY = 65536, EARNABLE_STEPS_PER_BYTE = 2048 };
enum { FREE_STEPS_PER_BYTE = 64, BYTES_PER_STEP = 3 };

bool sio_fbx_is(sio_bytes bytes, const char *text) {
    return bytes.size == strlen(text) && (!bytes.size || sio_starts_with(bytes, text));
}

bool sio_fbx_same(sio_bytes a, sio_bytes b) {
    return a.size && a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

bool sio_fbx_fail(fbx_file *file, const fbx_record *record, const char *format, ...) {
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sio_bytes shown = {record->name.data, record->name.size < 40 ? record->name.size : 40};
    const char *name = sio_string(file->job, shown);
    return name && sio_fail(file->job, SINEW_ERROR_BAD_DATA, "%s %zu: %s: %s",
                            file->text ? "line" : "byte", record->place, name, cause);
}

bool sio_fbx_check_version(fbx_file *file) {
    unsigned major = file->version / 1000, minor = file->version / 100 % 10;
    return major == 7 ||
           sio_fail(file->job, SINEW_ERROR_UNSUPPORTED,
                    "this is FBX %u.%u, but sinew reads only version 7; export it again as FBX "
                    "2011 to 2020, or convert it with Autodesk's FBX Converter or FBX2glTF",
                    major, minor);
}

void sio_fbx_begin_steps(fbx_file *file, size_t bytes) {
    file->free_steps = (uint64_t)bytes * FREE_STEPS_PER_BYTE;
    file->earnable_steps = (uint64_t)bytes * EARNABLE_STEPS_PER_BYTE;
}

void sio_fbx_earn_steps(fbx_file *file, size_t keys) {
    uint64_t steps = (uint64_t)keys * STEPS_PER_KEY;
    if (steps > file->earnable_steps) steps = file->earnable_steps;
    file->earnable_steps -= steps;
    file->free_steps += steps;
}

bool sio_fbx_spend(fbx_file *file, uint64_t steps) {
    uint64_t covered = steps < file->free_steps ? steps : file->free_steps;
    file->free_steps -= covered;
    return sio_charge(file->job, steps - covered, BYTES_PER_STEP);
}

size_t sio_fbx_begin_record(fbx_file *file, sio_bytes name, size_t place) {
    fbx_record *record = sio_append(file->job, &file->records, 1, sizeof *record);
    if (record)
        *record = (fbx_record){.name = name, .place = place, .first_value = file->values.count};
    return file->records.count - 1;
}

bool sio_fbx_add_value(fbx_file *file, fbx_value value) {
    fbx_value *added = sio_append(file->job, &file->values, 1, sizeof *added);
    if (!added) return false;
    *added = value;
    ((fbx_record *)file->records.items)[file->records.count - 1].value_count++;
    return true;
}

bool sio_fbx_end_record(fbx_file *file, size_t record) {
    if (!sio_ok(file->job)) return false;
    ((fbx_record *)file->records.items)[record].descendants = file->records.count - record - 1;
    return true;
}

const fbx_record *sio_fbx_next_child(const fbx_record *parent, const fbx_record *child) {
    if (!parent) return NULL;
    const fbx_record *next = child ? child + child->descendants + 1 : parent + 1;
    return next <= parent + parent->descendants ? next : NULL;
}

const fbx_record *sio_fbx_child(const fbx_record *parent, const char *name) {
    FBX_EACH_CHILD(child, parent) {
        if (sio_fbx_is(child->name, name)) return child;
    }
    return NULL;
}

fbx_value sio_fbx_value(const fbx_file *file, const fbx_record *record, size_t index) {
    if (!record || index >= record->value_count) return (fbx_value){.kind = FBX_STRING};
    return ((const fbx_value *)file->values.items)[record->first_value + index];
}

double sio_fbx_number(fbx_file *file, const fbx_record *record, size_t index, double fallback) {
    if (!record || index >= record->value_count) return fallback;
    fbx_value value = sio_fbx_value(file, record, index);
    if (value.kind == FBX_NUMBER && fabs(value.number) <= FLT_MAX) return value.number;
    sio_fbx_fail(file, record, "value %zu is not a finite number", index + 1);
    return fallback;
}

sio_bytes sio_fbx_child_text(const fbx_file *file, const fbx_record *parent, const char *name) {
    return sio_fbx_value(file, sio_fbx_child(parent, name), 0).bytes;
}

static fbx_array read_array(fbx_file *file, const fbx_record *record, bool untidy) {
    if (!record || !record->value_count) return (fbx_array){0};
    fbx_value first = sio_fbx_value(file, record, 0);
    if (!sio_fbx_spend(file, first.bytes.size)) return (fbx_array){0};
    fbx_array array = {.count = first.count};
    if (first.kind == FBX_ARRAY) {
        array.items =
            (file->text ? sio_fbx_decode_text : sio_fbx_decode_binary)(file, record, &first);
    } else {
        array.items = sio_allocate(file->job, array.count = record->value_count, sizeof(double));
        for (size_t i = 0; array.items && i < array.count; i++)
            array.items[i] = sio_fbx_number(file, record, i, 0);
    }
    for (size_t i = 0; array.items && i < array.count; i++) {
        if (fabs(array.items[i]) <= FLT_MAX) continue;
        array.items[i] = 0;
        if (!untidy) sio_fbx_fail(file, record, "item %zu is not a finite number", i);
    }
    return array.items && sio_ok(file->job) ? array : (fbx_array){0};
}

fbx_array sio_fbx_array(fbx_file *file, const fbx_record *parent, const char *name) {
    return read_array(file, sio_fbx_child(parent, name), false);
}

fbx_array sio_fbx_untidy_array(fbx_file *file, const fbx_record *parent, const char *name) {
    return read_array(file, sio_fbx_child(parent, name), true);
}
