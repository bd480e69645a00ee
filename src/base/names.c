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

static sn_name_node **place_of(sn_name_node **place, const char *name) {
    for (uint64_t bits = sn_name_id(name); *place && strcmp((*place)->name, name) != 0; bits >>= 1)
        place = &(*place)->branches[bits & 1];
    return place;
}

void sn_name_tree_add(sn_name_node **root, sn_name_node *node) {
    sn_name_node **place = place_of(root, node->name);
    if (!*place) *place = node;
}

int32_t sn_name_tree_find(sn_name_node *root, const char *name) {
    const sn_name_node *node = name ? *place_of(&root, name) : NULL;
    return node ? (int32_t)node->index : SINEW_NONE;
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

/* The edits that turn one into the other, ignoring case. A swap of neighbours is one. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = compared_length(a), b_length = compared_length(b);
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i - 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = above[j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            row[j] = smaller(replace, smaller(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && folded(a[i - 1]) == folded(b[j - 2]) &&
                folded(a[i - 2]) == folded(b[j - 1]))
                row[j] = smaller(row[j], rows[(i - 2) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static bool contains(const char *whole, const char *part) {
    for (size_t start = 0; start < LONGEST_COMPARED && whole[start]; start++) {
        size_t i = 0;
        while (part[i] && folded(whole[start + i]) == folded(part[i])) i++;
        if (!part[i]) return true;
    }
    return false;
}

/* A name with a prefix or suffix left off ranks between one slip and two; the shortest wins. */
static const char *nearest_name(const sn_names *names, const char *name) {
    enum { SLIP = 2 * LONGEST_COMPARED };
    const char *nearest = NULL;
    size_t best = (compared_length(name) / 2 + 1) * SLIP;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *other = name_at(names, i);
        size_t cost = edit_distance(name, other) * SLIP;
        if (compared_length(name) > 2 && contains(other, name))
            cost = smaller(cost, SLIP + compared_length(other));
        if (cost >= best) continue;
        best = cost;
        nearest = other;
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
