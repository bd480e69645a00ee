/* Which names are the two sides of one thing. */
#include "pose/mirror.h"

#include <stdio.h>
#include <string.h>

/* In pairs. The last are Japanese, as rigs from MMD have them. */
static const char *const sides[] = {"left",         "right",       "Left", "Right", "LEFT",
                                    "RIGHT",        "l",           "r",    "L",     "R",
                                    "\xe5\xb7\xa6", "\xe5\x8f\xb3"};
enum { SIDES = sizeof sides / sizeof *sides, FIRST_FOREIGN = SIDES - 2 };

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* Words part at anything but a letter, and where a capital starts one. */
static bool words_part_at(const char *name, const char *at) {
    if (at == name || !(is_upper(at[-1]) || is_lower(at[-1]))) return true;
    return is_upper(*at) ? is_lower(at[-1]) || is_lower(at[1]) : !is_lower(*at);
}

static int32_t side_at(const char *name, const char *at) {
    for (int32_t i = 0; i < SIDES; i++) {
        size_t length = strlen(sides[i]);
        if (strncmp(at, sides[i], length) == 0 &&
            (i >= FIRST_FOREIGN || (words_part_at(name, at) && words_part_at(name, at + length))))
            return i;
    }
    return SINEW_NONE;
}

/* False if the name has no word for a side. Half the buffer leaves room for any that it gives. */
static bool swap_sides(const char *name, char buffer[SN_LONGEST_MIRRORED_NAME]) {
    bool any = false;
    if (strlen(name) >= SN_LONGEST_MIRRORED_NAME / 2) return false;
    for (const char *at = name; *at;) {
        int32_t side = side_at(name, at);
        if (side == SINEW_NONE) {
            *buffer++ = *at++;
            continue;
        }
        for (const char *other = sides[side ^ 1]; *other;) *buffer++ = *other++;
        at += strlen(sides[side]);
        any = true;
    }
    *buffer = 0;
    return any;
}

static const char *given_partner(const sinew_mirror *mirror, const char *name) {
    int32_t index = sn_names_find(&mirror->pair_names, name);
    return index == SINEW_NONE ? NULL : mirror->pairs[index].other;
}

const char *sn_mirror_name(const sinew_mirror *mirror, const char *name,
                           char buffer[SN_LONGEST_MIRRORED_NAME]) {
    const char *given = given_partner(mirror, name);
    if (given) return given;
    if (!swap_sides(name, buffer) || given_partner(mirror, buffer)) return name;
    /* A curve of the mesh, such as "color.r", pairs only with another. */
    const sn_names *curves = &mirror->mesh->curve_names;
    return (sn_names_find(curves, name) == SINEW_NONE) ==
                   (sn_names_find(curves, buffer) == SINEW_NONE)
               ? buffer
               : name;
}

size_t sinew_mirror_name(const sinew_mirror *mirror, const char *name, char *buffer, size_t size) {
    char own[SN_LONGEST_MIRRORED_NAME];
    return (size_t)snprintf(buffer, buffer ? size : 0, "%s",
                            mirror && name ? sn_mirror_name(mirror, name, own) : "");
}

/* A side that is run together with the rest, as in "lfemur", counts if the other bone is there. */
static int32_t run_together(const sn_names *bones, const char *name) {
    const char *colon = strrchr(name, ':');
    size_t length = strlen(name), start = colon ? (size_t)(colon - name) + 1 : 0;
    for (int32_t i = 0; i < 2 * FIRST_FOREIGN && length < SN_LONGEST_MIRRORED_NAME / 2; i++) {
        size_t side = strlen(sides[i / 2]);
        if (side > length - start) continue;
        size_t at = i % 2 ? length - side : start;
        if (strncmp(name + at, sides[i / 2], side) != 0) continue;
        char other[SN_LONGEST_MIRRORED_NAME];
        snprintf(other, sizeof other, "%.*s%s%s", (int)at, name, sides[i / 2 ^ 1],
                 name + at + side);
        int32_t found = sn_names_find(bones, other);
        if (found != SINEW_NONE) return found;
    }
    return SINEW_NONE;
}

static int32_t named_partner(const sinew_mirror *mirror, int32_t bone) {
    const sn_names *bones = &mirror->mesh->bones.names;
    char buffer[SN_LONGEST_MIRRORED_NAME];
    const char *name = mirror->mesh->bones.items[bone].name, *given = given_partner(mirror, name);
    if (given) return sn_names_find(bones, given);
    return swap_sides(name, buffer) ? sn_names_find(bones, buffer) : run_together(bones, name);
}

int32_t sn_namesake(const sinew_mirror *mirror, int32_t bone) {
    int32_t partner = named_partner(mirror, bone);
    return partner != SINEW_NONE && named_partner(mirror, partner) == bone ? partner : bone;
}

bool sn_differ_in_side(const char *one, const char *other) {
    char buffer[SN_LONGEST_MIRRORED_NAME];
    if (!swap_sides(one, buffer)) return false;
    for (one = buffer;; one++, other++) {
        one += strspn(one, "0123456789");
        other += strspn(other, "0123456789");
        if (*one != *other || !*one) return *one == *other;
    }
}

uint64_t sn_mirror_curve(const sinew_mirror *mirror, const sinew_mesh *mesh, uint32_t index,
                         const char *name) {
    char buffer[SN_LONGEST_MIRRORED_NAME];
    return mesh == mirror->mesh ? mesh->curve_names.ids[mirror->curves[index]]
                                : sn_name_id(sn_mirror_name(mirror, name, buffer));
}
