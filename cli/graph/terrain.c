/* Lengths are in metres. There is no trigonometry, so that runs keep their bits on any platform. */
#include "terrain.h"

#include "../../common/results.h"

#include <math.h>

#define RISE 0.17
#define TREAD 0.3
#define TAN_20_DEGREES 0.36397023426620234

/* From the origin, in treads: the floor, a flight, half a landing, then the same in reverse. */
enum { FLOOR = 3, STEPS = 8, LAP = 2 * (FLOOR + STEPS + 1) };

/* A height, and how fast it rises along each axis. */
typedef struct spot {
    double height, per_x, per_z;
} spot;

static spot stairs(double z) {
    double treads = fabs(remainder(z / TREAD, LAP));
    return (spot){.height = RISE * fmin(fmax(floor(treads) - FLOOR + 1, 0), STEPS)};
}

/* Rolls from 0 at each whole `phase` to 1 halfway between. */
static double swell(double phase, double *rate) {
    double t = phase - floor(phase), arch = 4 * t * (1 - t);
    *rate = 8 * arch * (1 - 2 * t);
    return arch * arch;
}

static spot hills(double x, double z) {
    static const struct {
        double height, per_x, per_z; /* Waves a metre. */
    } waves[] = {{0.45, 0.06, 0.17}, {0.16, -0.3, 0.23}};
    spot sum = {0};
    for (size_t i = 0; i < LENGTH_OF(waves); i++) {
        double rate;
        sum.height += waves[i].height * swell(x * waves[i].per_x + z * waves[i].per_z, &rate);
        sum.per_x += waves[i].height * rate * waves[i].per_x;
        sum.per_z += waves[i].height * rate * waves[i].per_z;
    }
    return sum;
}

static spot survey(const cli_terrain *terrain, double x, double z) {
    x /= terrain->metre;
    z /= terrain->metre;
    spot found = {0};
    if (terrain->shape == CLI_STAIRS) found = stairs(z);
    if (terrain->shape == CLI_SLOPE) found = (spot){-TAN_20_DEGREES * x, -TAN_20_DEGREES, 0};
    if (terrain->shape == CLI_HILLS) found = hills(x, z);
    found.height *= terrain->metre;
    return found;
}

cli_terrain cli_terrain_for(uint32_t shape, const sinew_mesh *mesh) {
    /* The size is a diagonal, which depends on how the arms are held. Any person in metres gets
     * the ground as it is written here. */
    double size = sinew_mesh_size(mesh);
    return (cli_terrain){shape, size > 1.5 && size < 3 ? 1 : size / 2.2};
}

double cli_terrain_tread(const cli_terrain *terrain) {
    return TREAD * terrain->metre;
}

double cli_terrain_height(const cli_terrain *terrain, double x, double z) {
    return survey(terrain, x, z).height;
}

/* The ray meets the plane that touches the ground under its origin: exact if it points down. */
void cli_terrain_answer(const cli_terrain *terrain, sinew_ground_query *query) {
    spot under = survey(terrain, query->origin.x, query->origin.z);
    sinew_vec3 way = query->direction;
    double closing = under.per_x * way.x + under.per_z * way.z - way.y;
    double distance = (query->origin.y - under.height) / closing;
    if (!(closing > 0 && distance >= 0 && distance <= query->length)) return;
    query->hit = true;
    query->distance = (float)distance;
    query->normal = (sinew_vec3){(float)-under.per_x, 1, (float)-under.per_z};
}
