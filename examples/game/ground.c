#include "ground.h"

#include <math.h>

/* The platform crowns a hill, which buries some of its lowest steps. */
#define SUMMIT_X (-2.4f)
#define SUMMIT_Z 6.6f
#define RISE 0.17f
#define TREAD 0.3f

float ground_corner(float x, float z) {
    x -= SUMMIT_X;
    z -= SUMMIT_Z;
    float knolls = 0.55f * cosf(0.3f * x) * cosf(0.33f * z) + 0.2f * cosf(0.5f * x + 0.35f * z);
    float downs = (1 - cosf(0.11f * x)) * (1.2f + 0.6f * sinf(0.13f * z)) + 1 - cosf(0.09f * z);
    return knolls + downs - 0.85f;
}

sinew_box ground_step(int index) {
    float reach = 2.6f - TREAD * (float)index, top = RISE * (float)(index - 2);
    return (sinew_box){{SUMMIT_X - reach, -2, SUMMIT_Z - reach},
                       {SUMMIT_X + reach, top, SUMMIT_Z + reach}};
}

static ground_spot hills_at(float x, float z) {
    float x0 = floorf(x), z0 = floorf(z), way = 1;
    if (x - x0 + z - z0 > 1) x0++, z0++, way = -1;
    float corner = ground_corner(x0, z0);
    float per_x = way * (ground_corner(x0 + way, z0) - corner);
    float per_z = way * (ground_corner(x0, z0 + way) - corner);
    return (ground_spot){corner + per_x * (x - x0) + per_z * (z - z0), {-per_x, 1, -per_z}};
}

ground_spot ground_at(float x, float z) {
    ground_spot spot = hills_at(x, z);
    for (int i = 0; i < GROUND_STEPS; i++) {
        sinew_box step = ground_step(i);
        if (x < step.min.x || x > step.max.x || z < step.min.z || z > step.max.z) break;
        if (step.max.y > spot.height) spot = (ground_spot){step.max.y, {0, 1, 0}};
    }
    return spot;
}
