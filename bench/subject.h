/* The model under test, and the two sets of its clips that the workloads play. */
#ifndef BENCH_SUBJECT_H
#define BENCH_SUBJECT_H

#include "source.h"

enum { SET_SIZE = 3 };
typedef enum set_id { LOCO, DENSE, SET_COUNT } set_id;

typedef struct clip_set {
    sinew_clip *exact[SET_SIZE];
    source_clip source[SET_SIZE];
    source_clip linear[SET_SIZE];
    sinew_clip *compressed[SET_SIZE];
} clip_set;

typedef struct subject {
    sinew_mesh *mesh;
    sinew_bone *bones;
    uint32_t bone_count;
    double size;
    clip_set sets[SET_COUNT];
    source_clip overlay; /* Linear. The game workload adds it to its pose. */
} subject;

/* `name` is for messages. */
subject subject_create(const sinew_model *model, const char *name);
void subject_destroy(subject *s);

bool mentions(const char *text, const char *lower_case_word);

#endif
