#include "terrain.h"

#include <math.h>

#define WAVELENGTH 4        /* In sizes. */
#define STEEPEST_WAVE 0.257 /* Two of them, at right angles, make 20 degrees. */

terrain terrain_for(double size) {
    double wavelength = WAVELENGTH * size;
    return (terrain){(float)(STEEPEST_WAVE * wavelength / 8), (float)(1 / wavelength)};
}

typedef struct wave {
    float height, slope;
} wave;

static wave wave_at(const terrain *t, float place) {
    float cycles = place * t->frequency, phase = 2 * (cycles - floorf(cycles)) - 1;
    return (wave){4 * t->amplitude * phase * (1 - fabsf(phase)),
                  8 * t->amplitude * t->frequency * (1 - 2 * fabsf(phase))};
}

float terrain_height(const terrain *t, float x, float z) {
    return wave_at(t, x).height + wave_at(t, z).height;
}

void terrain_answer(sinew_ground_query *queries, uint32_t count, void *user) {
    for (sinew_ground_query *q = queries; q < queries + count; q++) {
        wave x = wave_at(user, q->origin.x), z = wave_at(user, q->origin.z);
        q->distance = q->origin.y - (x.height + z.height);
        q->hit = q->distance >= 0 && q->distance <= q->length;
        q->normal = (sinew_vec3){-x.slope, 1, -z.slope};
    }
}
