#include "hike.h"

#include "../../common/results.h"

#include <math.h>
#include <stdlib.h>

#define RISE 0.17
#define RUN 0.30
#define RADIANS (SINEW_PI / 180)

double terrain_height(terrain kind, double x, double z) {
    return kind == STAIRS  ? RISE * floor(z / RUN)
           : kind == SLOPE ? x * tan(20 * RADIANS)
           : kind == HILLS ? 0.3 * sin(0.7 * x + 1) * cos(0.9 * z)
                           : 0;
}

static sinew_vec3 normal_at(terrain kind, double x, double z) {
    const double d = 1e-3;
    if (kind == STAIRS) return (sinew_vec3){0, 1, 0};
    return (sinew_vec3){(float)(terrain_height(kind, x - d, z) - terrain_height(kind, x + d, z)),
                        (float)(2 * d),
                        (float)(terrain_height(kind, x, z - d) - terrain_height(kind, x, z + d))};
}

void terrain_answer(sinew_ground_query *queries, uint32_t count, void *user) {
    terrain kind = *(const terrain *)user;
    for (sinew_ground_query *q = queries; q < queries + count; q++) {
        q->distance = (float)(q->origin.y - terrain_height(kind, q->origin.x, q->origin.z));
        q->hit = q->distance >= 0 && q->distance <= q->length;
        q->normal = normal_at(kind, q->origin.x, q->origin.z);
    }
}

/* Negative above the ground. Inside a step, the way out may be through its riser. */
static double depth_of(terrain kind, sinew_vec3 p) {
    double depth = terrain_height(kind, p.x, p.z) - p.y;
    if (kind != STAIRS || depth <= 0) return depth;
    return fmin(depth, hypot(p.z - RUN * floor(p.z / RUN), fmax(0, depth - RISE)));
}

enum { PLACED, TWIN };

typedef struct walker {
    const hike *h;
    const sinew_mesh *mesh;
    sinew_character characters[2];
    sinew_mesh_bone hips;
    uint32_t vertex_count;
    int8_t *sides;           /* Per vertex: the foot that carries it, or -1. */
    sinew_vec3 *skins[2][2]; /* In world space: of each character, now and a frame ago. */
    sinew_matrix *joints;
    double slides[2][3];
    double best_support[2];
    bool planted[2];
} walker;

static int8_t side_of(const sinew_mesh *mesh, const sinew_mesh_bone *human, sinew_mesh_bone bone) {
    for (; bone.index != SINEW_NONE; bone.index = sinew_mesh_get_bone(mesh, bone).parent) {
        if (bone.index == human[SINEW_HUMAN_FOOT].index) return 0;
        if (bone.index == human[SINEW_HUMAN_FOOT + SINEW_HUMAN_RIGHT].index) return 1;
    }
    return -1;
}

static sinew_result find_feet(walker *w, sinew_error *error) {
    sinew_mesh_bone human[SINEW_HUMAN_BONES];
    TRY(sinew_mesh_guess_human_bones(w->mesh, human, error));
    w->hips = human[SINEW_HUMAN_HIPS];
    for (uint32_t i = 0, at = 0; i < sinew_mesh_surface_count(w->mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(w->mesh, i);
        const sinew_mesh_bone *bones = sinew_mesh_get_skin(w->mesh, surface.skin).bones;
        for (size_t k = 0; k < surface.vertex_count; k++) {
            uint32_t joint =
                surface.influence_count ? surface.joints[k * surface.influence_count] : 0;
            w->sides[at++] = side_of(w->mesh, human, bones[joint]);
        }
    }
    return SINEW_OK;
}

static sinew_result skin(walker *w, int who, sinew_error *error) {
    sinew_vec3 *out = w->skins[who][1];
    w->skins[who][1] = w->skins[who][0];
    w->skins[who][0] = out;
    sinew_matrix world = sinew_matrix_from_transform(sinew_character_placement(w->characters[who]));
    for (uint32_t i = 0; i < sinew_mesh_surface_count(w->mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(w->mesh, i);
        TRY(sinew_skin_matrices(w->mesh, surface.skin, sinew_character_matrices(w->characters[who]),
                                w->joints, error));
        TRY(sinew_skin_vertices(
            &(sinew_skinning){w->mesh, i, .skin_matrices = w->joints, .positions = out}, error));
        for (uint32_t k = 0; k < surface.vertex_count; k++, out++) {
            if (w->sides[out - w->skins[who][0]] >= 0) *out = sinew_matrix_point(&world, *out);
        }
    }
    return SINEW_OK;
}

static void widen(double range[2], double value) {
    range[0] = fmin(range[0], value);
    range[1] = fmax(range[1], value);
}

static void measure_foot(walker *w, int side, hike_result *result) {
    const hike *h = w->h;
    const sinew_vec3 *now = w->skins[PLACED][0], *before = w->skins[PLACED][1],
                     *twin = w->skins[TWIN][0], *twin_before = w->skins[TWIN][1];
    uint32_t bearing = 0;
    double lowest = INFINITY, depth = -INFINITY, rise = 0, count = 0;
    double borne[2] = {INFINITY, -INFINITY}, whole[2] = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < w->vertex_count; i++) {
        if (w->sides[i] != side) continue;
        double own = depth_of(h->ground, now[i]);
        depth = fmax(depth, own);
        rise += now[i].y - before[i].y;
        count++;
        widen(whole, now[i].z);
        if (own > -0.03) widen(borne, now[i].z);
        if (fmaxf(twin[i].y, twin_before[i].y) >= lowest) continue;
        lowest = fmaxf(twin[i].y, twin_before[i].y);
        bearing = i;
    }
    double moved =
        hypotf(twin[bearing].x - twin_before[bearing].x, twin[bearing].z - twin_before[bearing].z);
    bool planted = lowest < h->contact && moved <= 0.35 * h->speed * h->dt;
    double *slide = w->slides[side];
    if (planted && w->planted[side]) {
        slide[0] += now[bearing].x - before[bearing].x;
        slide[1] += now[bearing].y - before[bearing].y;
        slide[2] += now[bearing].z - before[bearing].z;
        result->drift = fmax(result->drift, hypot(hypot(slide[0], slide[1]), slide[2]));
    } else {
        slide[0] = slide[1] = slide[2] = 0;
    }
    result->stances += planted && !w->planted[side];
    result->perches += !planted && w->planted[side] && w->best_support[side] < 1.0 / 3;
    w->best_support[side] =
        planted ? fmax(w->best_support[side], (borne[1] - borne[0]) / (whole[1] - whole[0])) : 0;
    result->leap = fmax(result->leap, fabs(rise / count));
    w->planted[side] = planted;
    double *worst = planted ? &result->sink : &result->swing_sink;
    if (!(depth <= *worst)) *worst = depth;
    if (planted) result->hover = fmax(result->hover, -depth);
}

static sinew_result walk(walker *w, sinew_world *world, hike_result *result, sinew_error *error) {
    const hike *h = w->h;
    for (int who = 0; who < 2; who++) {
        TRY(sinew_character_create(world, &(sinew_character_desc){.graph = h->graph},
                                   &w->characters[who], error));
        TRY(sinew_character_set_float(w->characters[who], "feet", who == PLACED && !h->unplaced,
                                      error));
    }
    TRY(find_feet(w, error));
    double heading = h->heading * RADIANS, x = h->start * sin(heading), z = h->start * cos(heading),
           heights[3] = {0};
    for (int frame = 0; frame * h->dt < h->seconds; frame++) {
        heading += h->turning * RADIANS * h->dt;
        x += h->speed * h->dt * sin(heading);
        z += h->speed * h->dt * cos(heading);
        sinew_transform place = {{(float)x, 0, (float)z},
                                 sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, heading),
                                 {1, 1, 1}};
        TRY(sinew_character_place(w->characters[TWIN], place, false, error));
        place.translation.y = (float)terrain_height(h->ground, x, z);
        TRY(sinew_character_place(w->characters[PLACED], place, false, error));
        TRY(sinew_world_step(world, h->dt, error));
        for (int who = 0; who < 2; who++) TRY(skin(w, who, error));
        heights[frame % 3] =
            place.translation.y +
            sinew_character_matrices(w->characters[PLACED])[w->hips.index].rows[1][3];
        if (frame < 2) continue;
        double twin = sinew_character_matrices(w->characters[TWIN])[w->hips.index].rows[1][3];
        result->crouch = fmax(result->crouch, twin + place.translation.y - heights[frame % 3]);
        result->jolt = fmax(result->jolt, fabs(heights[frame % 3] - 2 * heights[(frame - 1) % 3] +
                                               heights[(frame - 2) % 3]));
        for (int side = 0; side < 2; side++) measure_foot(w, side, result);
    }
    return SINEW_OK;
}

sinew_result hike_measure(const hike *h, hike_result *result, sinew_error *error) {
    *result = (hike_result){0};
    walker w = {h, .mesh = sinew_model_mesh(sinew_graph_model(h->graph))};
    for (uint32_t i = 0; i < sinew_mesh_surface_count(w.mesh); i++)
        w.vertex_count += sinew_mesh_get_surface(w.mesh, i).vertex_count;
    sinew_vec3 *places = calloc(4 * (size_t)w.vertex_count + 1, sizeof *places);
    w.sides = calloc(w.vertex_count + 1, 1);
    w.joints = calloc(sinew_mesh_joint_count(w.mesh) + 1, sizeof *w.joints);
    terrain ground = h->ground;
    sinew_world *world = NULL;
    sinew_result outcome =
        places && w.sides && w.joints
            ? sinew_world_create(&(sinew_world_desc){.ground = terrain_answer, .user = &ground},
                                 &world, error)
            : sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    for (size_t i = 0; !outcome && i < 4; i++) w.skins[i / 2][i % 2] = places + i * w.vertex_count;
    if (!outcome) outcome = walk(&w, world, result, error);
    sinew_world_destroy(world);
    free(w.joints);
    free(w.sides);
    free(places);
    return outcome;
}
