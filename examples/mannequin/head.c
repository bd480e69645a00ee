/* The skull, the hair, and a face that is drawn on the skull in thin raised shapes. */
#include "loft.h"
#include "spline.h"

static const sinew_vec3 centre = {0, 1.62f, 0.012f};
static const sinew_vec3 radii = {0.122f, 0.148f, 0.13f};

/* Where a direction from the centre meets the skull: a ball with full cheeks and a chin. */
static sinew_vec3 skull_at(sinew_vec3 direction, float height) {
    float jaw = ease(0.1f, -1.2f, direction.y);
    sinew_vec3 skin = {direction.x * radii.x * (1 + 0.08f * jaw),
                       direction.y * radii.y * (1 - 0.05f * jaw),
                       direction.z * radii.z * (1 - 0.04f * jaw) + 0.02f * jaw};
    return add(add(centre, skin), scale(direction, height));
}

/* Both in turns: around from the back of the head, and up from its equator. */
static sinew_vec3 direction_at(float around, float up) {
    return vec(-sine(around) * cosine(up), sine(up), -cosine(around) * cosine(up));
}

static patch_point on_head(sinew_vec3 position) {
    return (patch_point){.position = position, .bones = {HEAD}};
}

static patch_point skull_point(const void *shape, float u, float v) {
    (void)shape;
    return on_head(skull_at(direction_at(u, mix(-0.25f, 0.25f, v)), 0));
}

static patch_point hair_point(const void *shape, float u, float v) {
    (void)shape;
    /* Up from the nape, over the right ear, down its sideburn, across the brow and back again. */
    float hairline = KEYED(u, {0, -0.125f}, {0.15f, -0.09f}, {0.25f, 0.015f}, {0.295f, -0.015f},
                           {0.35f, 0.065f}, {0.45f, 0.085f}, {0.6f, 0.105f}, {0.65f, 0.075f},
                           {0.705f, -0.015f}, {0.75f, 0.015f}, {0.85f, -0.09f}, {1, -0.125f});
    /* Rows crowd towards the hairline, where the hair curves most. */
    float rise = v * (0.15f + 0.85f * v);
    sinew_vec3 direction = direction_at(u, mix(hairline, 0.25f, rise));
    float quiff = ease(0.6f, 1.02f, dot(direction, unit(vec(-0.22f, 0.72f, 0.68f))));
    float thickness = 0.012f + 0.014f * ease(0, 0.8f, direction.y) + 0.036f * quiff;
    float edge = 1 - clamp(v / 0.4f, 0, 1);
    return on_head(skull_at(direction, mix(thickness, -0.002f, edge * edge * edge)));
}

/* An oval on the face, in metres from its middle. */
typedef struct oval {
    float x, y;
    float width, height; /* Radii. */
    float curl;          /* How far both ends rise. */
    float tilt;          /* How far the outer end rises, and the inner one drops. */
} oval;

typedef struct feature {
    int material;
    float base, dome; /* Heights above the skin: of its edge, and of its middle above that. */
    oval rest;
    oval morphed[MORPH_COUNT]; /* One with no width is left at rest. */
} feature;

static const feature features[] = {
    /* Eye, and its glint, which a blink shrinks to nothing. */
    {EYES,
     0.001f,
     0.003f,
     {0.046f, -0.002f, 0.0135f, 0.021f, 0, 0},
     {[SMILE] = {0.046f, 0.001f, 0.0142f, 0.0195f, -0.002f, 0},
      [BLINK] = {0.046f, -0.01f, 0.018f, 0.004f, 0.005f, 0},
      [FROWN] = {0.046f, -0.003f, 0.0142f, 0.0195f, 0, 0.003f}}},
    {TRIM,
     0.0045f,
     0.0005f,
     {0.049f, 0.007f, 0.0042f, 0.0048f, 0, 0},
     {[BLINK] = {0.048f, -0.01f, 0.0001f, 0.0001f, 0, 0}}},
    /* Brow. */
    {HAIR,
     0.001f,
     0.004f,
     {0.048f, 0.041f, 0.022f, 0.0055f, -0.005f, -0.001f},
     {[SMILE] = {0.049f, 0.048f, 0.022f, 0.0055f, -0.007f, -0.002f},
      [BLINK] = {0.048f, 0.037f, 0.022f, 0.0055f, -0.005f, -0.001f},
      [FROWN] = {0.044f, 0.03f, 0.023f, 0.006f, -0.001f, 0.009f}}},
    /* Nose. */
    {SKIN, -0.002f, 0.022f, {0, -0.03f, 0.018f, 0.017f, 0, 0}, {{0, 0, 0, 0, 0, 0}}},
    /* Mouth, and the teeth that a smile shows. */
    {MOUTH,
     0.0015f,
     0.0005f,
     {0, -0.074f, 0.028f, 0.004f, 0.008f, 0},
     {[SMILE] = {0, -0.079f, 0.04f, 0.016f, 0.021f, 0},
      [FROWN] = {0, -0.072f, 0.024f, 0.007f, -0.006f, 0}}},
    {TRIM,
     0.0026f,
     0.0002f,
     {0, -0.074f, 0.001f, 0.0001f, 0, 0},
     {[SMILE] = {0, -0.069f, 0.029f, 0.0048f, 0.007f, 0}}},
};

/* u goes round the oval, and v from its edge to its middle. */
static sinew_vec3 oval_at(const feature *part, oval outline, float u, float v) {
    float across = cosine(u) * cosine(v / 4), up = sine(u) * cosine(v / 4);
    float x = (outline.x + across * outline.width) / radii.x;
    float bend = (outline.curl * across + outline.tilt) * across;
    float y = (outline.y + up * outline.height + bend) / radii.y;
    return skull_at(vec(x, y, sqrtf(1 - x * x - y * y)), part->base + part->dome * sine(v / 4));
}

static patch_point feature_point(const void *shape, float u, float v) {
    const feature *part = shape;
    patch_point point = on_head(oval_at(part, part->rest, u, v));
    for (int morph = 0; morph < MORPH_COUNT; morph++) {
        if (part->morphed[morph].width == 0) continue;
        sinew_vec3 moved = oval_at(part, part->morphed[morph], u, v);
        point.morph_offsets[morph] = subtract(moved, point.position);
    }
    return point;
}

static const loft ear = {
    .origin = {0.108f, 1.605f, 0.012f},
    .axis = {0.96f, 0, -0.28f},
    .front = {0, 1, 0},
    RINGS({0, 0.01f, 0.018f, 0}, {0.016f, 0.016f, 0.03f, 0.002f}, {0.034f, 0.012f, 0.024f, 0.006f},
          {0.034f, 0, 0, 0.006f}),
    .chain = {{HEAD, 0}},
    .material = SKIN,
    .sides = 12,
    .paired = true,
};

void sculpt_head(sculpture *work) {
    sculpture_add(work, (patch){skull_point, NULL, SKIN, 32, 22, false});
    sculpture_add(work, (patch){hair_point, NULL, HAIR, 60, 14, false});
    sculpt_loft(work, &ear);
    for (uint32_t i = 0; i < LENGTH_OF(features); i++) {
        const feature *part = &features[i];
        sculpture_add(work, (patch){feature_point, part, part->material, 16, 4, part->rest.x > 0});
    }
}
