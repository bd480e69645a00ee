/* A mesh's avatar, with the tables that running it needs. */
#ifndef SN_RIG_AVATAR_H
#define SN_RIG_AVATAR_H

#include "base/blob.h"

#include <sinew/avatar.h>

/* A bone that springs need: one that swings, lies below one that does, or is above any such. */
typedef struct sn_swing {
    const sinew_spring_joint *joint; /* NULL if it only follows. */
    const sinew_spring *spring;
    sinew_vec3 axis;
    int32_t bone;
    int32_t parent; /* Among these, or SINEW_NONE. */
    int32_t anchor,
        center; /* Among the anchors: its parent if that does not move, and its centre. */
    bool moves;
    bool is_posed; /* An anchor needs its place in the pose before any swinging. */
} sn_swing;

typedef struct sn_avatar {
    sinew_avatar own;
    const sinew_mesh *mesh;   /* Whose bones the springs name. Borrowed. */
    const char **curve_names; /* Per expression. */
    const sinew_constraint **ordered_constraints;

    /* An anchor is one of the swings whose posed place the springs read. */
    sn_swing *swings; /* By depth. */
    int32_t *anchors, *collider_anchors;
    uint32_t swing_count, anchor_count;
} sn_avatar;

enum { SN_MOUTH, SN_BLINK, SN_LOOK, SN_FACE_GROUPS };

/* An expression, or on a mesh with none, a curve. */
typedef struct sn_face_entry {
    uint64_t id;        /* Of the name; 0 for a preset. */
    uint64_t folded[2]; /* Of that in lower case, and of a preset's other spelling. */
    uint32_t curve;
    uint8_t group; /* SN_FACE_GROUPS for none. */
    bool preset;
} sn_face_entry;

typedef struct sn_face {
    sn_face_entry *entries;
    uint32_t count;
    bool of_expressions;
} sn_face;

sinew_result sn_avatar_write(sn_blob_writer *writer, const sinew_avatar *avatar,
                             sinew_error *error);

/* The mesh has its bones and morphs. */
sinew_result sn_avatar_open(sinew_mesh *mesh, sn_arena *scratch, sinew_error *error);
sinew_result sn_avatar_check(const sinew_mesh *mesh, const sinew_avatar *avatar, sn_arena *scratch,
                             sinew_error *error);
sinew_result sn_avatar_plan(sinew_mesh *mesh, sn_avatar *avatar, sn_arena *scratch,
                            sinew_error *error);
/* The part of that for its springs alone. */
sinew_result sn_plan_springs(const sinew_mesh *mesh, sn_avatar *avatar, sn_arena *arena,
                             sn_arena *scratch, sinew_error *error);
sinew_result sn_check_human_bones(const sinew_mesh *mesh, const sinew_mesh_bone *bones,
                                  sinew_error *error);

/* The mesh has its curves. */
sinew_result sn_face_open(sinew_mesh *mesh, sinew_error *error);
void sn_add_expressions(const sinew_mesh *mesh, const float *curves, const bool *present,
                        float *morph_weights);

/* An entry, or SINEW_NONE. */
int32_t sn_face_find(const sn_face *face, const char *name);

static inline char sn_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
