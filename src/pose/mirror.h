#ifndef SN_POSE_MIRROR_H
#define SN_POSE_MIRROR_H

#include "pose/posing.h"
#include "pose/rigid.h"

#include <sinew/mirror.h>

/* How a bone's local transform comes from its partner's. The rotation is before * q * after, and
 * what the translation and scale have beyond the reference pose is carried over. */
typedef struct sn_reflection {
    int32_t partner; /* A mesh bone, or SINEW_NONE. */
    sinew_quat before, after;
    float stretch;   /* Of the translation, after it is turned by `before`. */
    uint8_t axes[3]; /* The partner's, for each of the scale's. */
} sn_reflection;

struct sinew_mirror {
    sn_asset asset;
    const sinew_mesh *mesh;
    sn_reflection *bones;   /* Per mesh bone. */
    uint32_t *curves;       /* Per curve of the mesh: its partner. */
    sinew_name_pair *pairs; /* Each both ways round. */
    sn_names pair_names;
    uint32_t axis; /* From 0. */
    float plane;   /* Where it crosses that axis: at the bone that the first pair hangs from. */
    uint32_t paired;

    /* For warnings: the bone that is furthest from its partner's image in the reference pose, and
     * one whose name has a partner that hangs elsewhere. Each may be SINEW_NONE. */
    int32_t most_lopsided, stray;
    float lopsidedness;
};

enum { SN_LONGEST_MIRRORED_NAME = 256 };

/* mirror_names.c: gives `name` itself or `buffer`. */
const char *sn_mirror_name(const sinew_mirror *mirror, const char *name,
                           char buffer[SN_LONGEST_MIRRORED_NAME]);
/* The bone whose name pairs with this one's, or else itself. */
int32_t sn_namesake(const sinew_mirror *mirror, int32_t bone);
/* Whether one is the other with its side swapped, apart from their numbers. */
bool sn_differ_in_side(const char *one, const char *other);

/* mirror_pairs.c: sets the partners and the axis. `model` is the reference pose. */
sinew_result sn_pair_bones(sinew_mirror *mirror, sinew_mirror_axis axis, const sinew_matrix *model,
                           sn_arena *scratch, sinew_error *error);

void sn_mirror_step(const sinew_mirror *mirror, sn_rigid *step);

/* Its arguments are a pointer to a mirror, and its weight must be 1. A plan has just one mirror. */
extern const sinew_operation sn_mirror_operation;

/* The id of the curve that a mirror swaps with this one. `index` is in `mesh`, which may be NULL.
 */
uint64_t sn_mirror_curve(const sinew_mirror *mirror, const sinew_mesh *mesh, uint32_t index,
                         const char *name);

#endif
