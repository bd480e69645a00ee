/* A seeded scene that uses every feature of the core, with the same bits on every platform.
 * It needs no cmocka, so that the golden hash runs wherever there is a C compiler. */
#ifndef SINEW_TESTS_SCENE_H
#define SINEW_TESTS_SCENE_H

#include <sinew/sinew.h>

typedef struct rng {
    uint64_t state;
} rng;

uint32_t rng_below(rng *r, uint32_t limit);
float rng_between(rng *r, float low, float high);
sinew_vec3 rng_vec3(rng *r, float reach);
sinew_quat rng_turn(rng *r, float most_radians);

enum { SCENE_BONES = 37, SCENE_MOST_BONES = 48, SCENE_JOINTS = 12, SCENE_VERTICES = 45 };
enum { SCENE_MORPHS = 40, SCENE_MOST_OPS = 96 };

/* PLAIN made the skeleton. OTHER was merged in later: it has other proportions, translation modes,
 * new bones, and lacks some. */
enum { MESH_PLAIN, MESH_OTHER, SCENE_MESHES };

enum {
    CLIP_GENTLE,
    CLIP_WILD,      /* Keys far apart in angle, and changing scale. */
    CLIP_AWKWARD,   /* Steps, cubics and uneven keys. */
    CLIP_FOR_OTHER, /* Made for the merged skeleton. */
    CLIP_ADDITIVE,
    SCENE_CLIPS
};

typedef struct scene {
    sinew_mesh *meshes[SCENE_MESHES];
    sinew_bone_set *bone_sets[SCENE_MESHES];
    sinew_clip *exact[SCENE_CLIPS], *compressed[SCENE_CLIPS];
    sinew_mask *mask;
    sinew_model *model; /* OTHER with every clip. */
} scene;

/* Release the scene whether or not this fails. */
sinew_result scene_create(scene *s, uint64_t seed, const sinew_allocator *allocator,
                          sinew_error *error);
void scene_release(scene *s);

/* A random valid plan over `clips`, which is s->exact or s->compressed. Gives its length. */
uint32_t scene_plan(const scene *s, sinew_clip *const *clips, rng *r, sinew_op *ops);

#endif
