/* The model under test, and the two sets of its clips that the workloads play. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "source.h"

enum { SET_SIZE = 3 };
/* The last two are the first two in the compact form. */
typedef enum set_id { LOCO, DENSE, COMPACT_LOCO, COMPACT_DENSE, SET_COUNT } set_id;
enum { STANDARD_SETS = COMPACT_LOCO };

typedef struct clip_set {
    sinew_clip *exact[SET_SIZE];
    source_clip source[SET_SIZE];
    source_clip linear[SET_SIZE];
    sinew_clip *compressed[SET_SIZE];
} clip_set;

/* The legs come first. */
enum { LEG_COUNT = 2, LIMB_COUNT = 4 };

typedef struct limb {
    int32_t root, middle, end;
} limb;

typedef struct subject {
    sinew_mesh *mesh;
    sinew_bone *bones;
    uint32_t bone_count;
    double size;
    clip_set sets[SET_COUNT];
    source_clip overlay; /* Linear. The game workload adds it to its pose. */
    bool humanoid;       /* If not, it has no limbs. */
    limb limbs[LIMB_COUNT];
} subject;

/* `name` is for messages. */
subject subject_create(const sinew_model *model, const char *name);
void subject_destroy(subject *s);

/* A bone counts as below itself. */
bool is_below(const subject *s, int32_t bone, int32_t top);

bool mentions(const char *text, const char *lower_case_word);

#endif
