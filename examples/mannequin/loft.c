#include "loft.h"

static loft_ring mix_rings(loft_ring a, loft_ring b, float share) {
    return (loft_ring){mix(a.along, b.along, share), mix(a.width, b.width, share),
                       mix(a.depth, b.depth, share), mix(a.shift, b.shift, share)};
}

/* A quadratic B-spline: each inner ring bends the stretch between the middles of its two sides. */
static loft_ring ring_at(const loft *tube, float v) {
    uint32_t spans = tube->ring_count - 2;
    float place = v * (float)spans;
    uint32_t span = v < 1 ? (uint32_t)place : spans - 1;
    float t = place - (float)span;
    const loft_ring *rings = tube->rings + span;
    loft_ring from = span == 0 ? rings[0] : mix_rings(rings[0], rings[1], 0.5f);
    loft_ring to = span == spans - 1 ? rings[2] : mix_rings(rings[1], rings[2], 0.5f);
    return mix_rings(mix_rings(from, rings[1], t), mix_rings(rings[1], to, t), t);
}

static patch_point weigh(const loft *tube, float along) {
    patch_point point = {.bones = {tube->chain[0].bone}};
    for (uint32_t i = 1; i < LENGTH_OF(tube->chain) && tube->chain[i].blend > 0; i++) {
        loft_link link = tube->chain[i];
        float joint = dot(subtract(bone_position(link.bone), tube->origin), tube->axis);
        float share = ease(joint - link.blend, joint + link.blend, along);
        if (share > 0)
            point = (patch_point){.bones = {tube->chain[i - 1].bone, link.bone}, .blend = share};
    }
    return point;
}

static patch_point loft_point(const void *shape, float u, float v) {
    const loft *tube = shape;
    loft_ring ring = ring_at(tube, v);
    float x = -sine(u), y = -cosine(u); /* The seam is at the back. */
    float bulge = mix(1, 1 / sqrtf(sqrtf(x * x * x * x + y * y * y * y)), tube->squareness);
    sinew_vec3 across = scale(cross(tube->axis, tube->front), x * bulge * ring.width);
    sinew_vec3 forward = scale(tube->front, y * bulge * ring.depth + ring.shift);

    patch_point point = weigh(tube, ring.along);
    point.position = add(add(tube->origin, scale(tube->axis, ring.along)), add(across, forward));
    return point;
}

void sculpt_loft(sculpture *work, const loft *tube) {
    uint32_t rows_per_span = tube->sides > 12 ? 3 : 2;
    sculpture_add(work, (patch){loft_point, tube, tube->material, tube->sides,
                                rows_per_span * (tube->ring_count - 2), tube->paired});
}
