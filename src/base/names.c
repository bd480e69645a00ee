#include "base/names.h"

#include "base/hash.h"

#include <string.h>

enum { LONGEST_COMPARED = 64, MOST_LISTED = 8 };

static const char *name_at(const sn_names *names, uint32_t index) {
    const char *name;
    memcpy(&name, (const char *)names->items + index * names->stride, sizeof name);
    return name;
}

uint64_t sn_name_id(const char *name) {
    return sn_hash(0, name, strlen(name));
}

sinew_id sinew_id_of(const char *name) {
    return name ? sn_name_id(name) : 0;
}

sinew_result sn_names_index(sn_names *names, const char *what, sn_arena *arena,
                            sinew_error *error) {
    sn_ranked *by_id;
    ALLOCATE(by_id, arena, names->count, error);
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = name_at(names, i);
        if (!name || !name[0]) return FAIL(error, BAD_DATA, "%s %u has no name", what, i);
        by_id[i] = (sn_ranked){sn_name_id(name), i};
    }
    sn_sort(by_id, names->count);
    for (uint32_t i = 1; i < names->count; i++) {
        if (by_id[i].key != by_id[i - 1].key) continue;
        return FAIL(error, BAD_DATA, "%ss %u and %u are both named \"%s\"; names must be unique",
                    what, by_id[i - 1].index, by_id[i].index, name_at(names, by_id[i].index));
    }
    names->by_id = by_id;
    ALLOCATE(names->ids, arena, names->count, error);
    for (uint32_t i = 0; i < names->count; i++) names->ids[i] = by_id[i].key;
    return SINEW_OK;
}

int32_t sn_names_find_id(const sn_names *names, uint64_t id) {
    uint32_t at = sn_first_id_from(names->ids, names->count, id);
    return at < names->count && names->ids[at] == id ? (int32_t)names->by_id[at].index : SINEW_NONE;
}

int32_t sn_names_find(const sn_names *names, const char *name) {
    if (!name) return SINEW_NONE;
    if (names->ids) {
        int32_t index = sn_names_find_id(names, sn_name_id(name));
        return index != SINEW_NONE && strcmp(name_at(names, (uint32_t)index), name) == 0
                   ? index
                   : SINEW_NONE;
    }
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(name_at(names, i), name) == 0) return (int32_t)i;
    }
    return SINEW_NONE;
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t compared_length(const char *text) {
    size_t length = strlen(text);
    return length < LONGEST_COMPARED ? length : LONGEST_COMPARED;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The edits that turn one into the other, ignoring case. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = compared_length(a), b_length = compared_length(b);
    size_t row[LONGEST_COMPARED + 1] = {0};
    for (size_t j = 0; j <= b_length; j++) row[j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t diagonal = row[0];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = diagonal + (folded(a[i - 1]) != folded(b[j - 1]));
            diagonal = row[j];
            row[j] = smaller(replace, smaller(row[j], row[j - 1]) + 1);
        }
    }
    return row[b_length];
}

static const char *nearest_name(const sn_names *names, const char *name) {
    const char *nearest = NULL;
    size_t best = compared_length(name) / 2 + 1;
    for (uint32_t i = 0; i < names->count; i++) {
        size_t distance = edit_distance(name, name_at(names, i));
        if (distance >= best) continue;
        best = distance;
        nearest = name_at(names, i);
    }
    return nearest;
}

sinew_result sn_names_missing(const sn_names *names, const char *what, const char *name,
                              sinew_error *error) {
    if (!error) return SINEW_ERROR_NOT_FOUND;
    if (!name) return FAIL(error, NOT_FOUND, "the %s's name is NULL", what);
    const char *nearest = nearest_name(names, name);
    if (nearest) {
        return FAIL(error, NOT_FOUND, "no %s named \"%s\". Did you mean \"%s\"?", what, name,
                    nearest);
    }
    sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "no %s named \"%s\"; there %s", what, name,
                    names->count == 0   ? "are none"
                    : names->count == 1 ? "is"
                                        : "are");
    for (uint32_t i = 0; i < names->count && i < MOST_LISTED; i++) {
        sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "%s%s \"%s\"", error->message, i ? "," : "",
                        name_at(names, i));
    }
    if (names->count <= MOST_LISTED) return SINEW_ERROR_NOT_FOUND;
    return FAIL(error, NOT_FOUND, "%s and %u more", error->message, names->count - MOST_LISTED);
}
