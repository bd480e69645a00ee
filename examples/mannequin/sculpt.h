/* Collects curved patches into one surface per material. */
#ifndef MANNEQUIN_SCULPT_H
#define MANNEQUIN_SCULPT_H

#include "bones.h"

enum { SKIN, HAIR, SWEATER, TROUSERS, SHOES, TRIM, EYES, MOUTH, MATERIAL_COUNT };
enum { SMILE, BLINK, FROWN, MORPH_COUNT };
enum { INFLUENCES = 2 };

extern const char *const morph_names[MORPH_COUNT];

typedef struct patch_point {
    sinew_vec3 position;
    int bones[INFLUENCES];
    float blend; /* The second bone's weight. */
    sinew_vec3 morph_offsets[MORPH_COUNT];
} patch_point;

/* A grid over u and v from 0 to 1. Seen from outside with u running right, v runs up. */
typedef struct patch {
    patch_point (*point)(const void *shape, float u, float v);
    const void *shape;
    int material;
    uint32_t columns, rows;
    bool paired; /* It is on the left, and the right side gets its mirror image. */
} patch;

typedef struct sculpture sculpture;

/* NULL if there is no memory. Free it with sinew_free. */
sculpture *sculpture_create(void);
void sculpture_add(sculpture *work, patch grid);

/* Fills one surface per material. They point into the sculpture. */
sinew_result sculpture_surfaces(sculpture *work, sinew_surface *surfaces, sinew_error *error);

void sculpt_body(sculpture *work);
void sculpt_head(sculpture *work);

#endif
