/* Where a body touches the ground, so that one with other feet can be stood on it. */
#include "base/motion_maths.h"
#include "humanoid/humanoid.h"

enum { PARTS = 4, DIRECTIONS = 9 };

static const sinew_human_bone parts[PARTS] = {SINEW_FOOT, SINEW_TOES, SINEW_FOOT + SINEW_RIGHT,
                                              SINEW_TOES + SINEW_RIGHT};

/* The vertex that is furthest along each of these stands for the part as it rolls. */
static const sinew_vec3 directions[DIRECTIONS] = {{0, -1, 0},    {0, -1, 0.2f}, {0, -1, 0.6f},
                                                  {0, -1, 1.5f}, {0, -0.1f, 1}, {0, -1, -0.2f},
                                                  {0, -1, -1},   {0.4f, -1, 0}, {-0.4f, -1, 0}};

_Static_assert(PARTS *DIRECTIONS <= SN_MOST_SOLES, "room for them all");

typedef struct outline {
    sinew_vec3 points[DIRECTIONS];
    bool any;
} outline;

static void widen(outline *part, sinew_vec3 point) {
    for (int i = 0; i < DIRECTIONS; i++) {
        if (!part->any || sn_dot(point, directions[i]) > sn_dot(part->points[i], directions[i]))
            part->points[i] = point;
    }
    part->any = true;
}

static void outline_surface(const sinew_humanoid *h, const sinew_surface *surface,
                            const sinew_matrix *model, const uint8_t *owners, outline *outlines) {
    const sinew_skin *skin = &h->mesh->geometry->skins[surface->skin];
    for (size_t i = 0; i < surface->vertex_count; i++) {
        uint32_t joint =
            surface->influence_count ? surface->joints[i * surface->influence_count] : 0;
        int32_t bone = skin->bones[joint].index;
        if (!owners[bone]) continue;
        sinew_vec3 point = sinew_matrix_point(
            &model[bone], sinew_matrix_point(&skin->inverse_binds[joint], surface->positions[i]));
        widen(&outlines[owners[bone] - 1], sn_rotate(sn_inverse(h->facing), point));
    }
}

static sinew_result find_modelled_soles(sinew_humanoid *h, const sinew_matrix *model,
                                        sn_arena *scratch, sinew_error *error) {
    const sinew_mesh *mesh = h->mesh;
    uint8_t *owners; /* A part, plus 1. */
    ALLOCATE(owners, scratch, mesh->bones.count, error);
    for (int i = 0; i < PARTS; i++) {
        if (h->limbs[parts[i]].bone != SINEW_NONE)
            owners[h->limbs[parts[i]].bone] = (uint8_t)(i + 1);
    }
    for (uint32_t i = 1; i < mesh->bones.count; i++) {
        if (!owners[i]) owners[i] = owners[mesh->bones.items[i].parent];
    }
    outline outlines[PARTS] = {0};
    for (uint32_t i = 0; i < mesh->geometry->surface_count; i++)
        outline_surface(h, &mesh->geometry->surfaces[i], model, owners, outlines);
    if (!(outlines[0].any || outlines[1].any) || !(outlines[2].any || outlines[3].any))
        return SINEW_OK;
    for (int i = 0; i < PARTS * DIRECTIONS; i++) {
        sinew_human_bone limb = parts[i / DIRECTIONS];
        const outline *part = &outlines[i / DIRECTIONS];
        if (part->any)
            h->soles[h->sole_count++] =
                (sn_sole){limb, sn_subtract(part->points[i % DIRECTIONS], h->limbs[limb].place)};
    }
    return SINEW_OK;
}

/* With only bones to go by: the toes, and a heel under the ankle that is level with them. */
static void assume_soles(sinew_humanoid *h) {
    for (sinew_human_bone foot = SINEW_FOOT; foot < SINEW_HUMAN_BONES; foot += SINEW_RIGHT) {
        const sn_limb *ankle = &h->limbs[foot], *toes = ankle + 1;
        float drop = 0;
        if (toes->bone != SINEW_NONE) {
            drop = sn_rotate(ankle->straightening, sn_subtract(toes->place, ankle->place)).y;
            h->soles[h->sole_count++] = (sn_sole){foot + 1, {0, 0, 0}};
        }
        h->soles[h->sole_count++] =
            (sn_sole){foot, sn_rotate(sn_inverse(ankle->straightening), (sinew_vec3){0, drop, 0})};
    }
}

void sn_place_limbs(const sinew_humanoid *h, const sinew_quat *turns, sinew_vec3 hips,
                    sinew_vec3 *places) {
    places[SINEW_HIPS] = hips;
    for (int i = 1; i < SINEW_HUMAN_BONES; i++) {
        const sn_limb *limb = &h->limbs[i];
        if (limb->bone == SINEW_NONE) continue;
        sinew_vec3 offset = sn_subtract(limb->place, h->limbs[limb->parent].place);
        places[i] = sn_add(places[limb->parent], sn_rotate(turns[limb->parent], offset));
    }
}

float sn_lowest_sole(const sinew_humanoid *h, const sinew_quat *turns) {
    sinew_vec3 places[SINEW_HUMAN_BONES];
    sn_place_limbs(h, turns, (sinew_vec3){0, 0, 0}, places);
    double lowest = INFINITY;
    for (const sn_sole *sole = h->soles; sole < h->soles + h->sole_count; sole++)
        lowest =
            sn_min(lowest, places[sole->limb].y + sn_rotate(turns[sole->limb], sole->offset).y);
    return (float)lowest;
}

sinew_result sn_find_soles(sinew_humanoid *h, const sinew_matrix *model, sn_arena *scratch,
                           sinew_error *error) {
    TRY(find_modelled_soles(h, model, scratch, error));
    bool modelled = h->sole_count;
    if (!modelled) assume_soles(h);
    const sn_limb *limbs = h->limbs;
    h->leg = (float)(sn_distance(limbs[SINEW_UPPER_LEG].place, limbs[SINEW_LOWER_LEG].place) +
                     sn_distance(limbs[SINEW_LOWER_LEG].place, limbs[SINEW_FOOT].place));
    sinew_quat none[SINEW_HUMAN_BONES], straight[SINEW_HUMAN_BONES];
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        none[i] = sinew_quat_identity();
        straight[i] = limbs[i].straightening;
    }

    /* Soles that are just above y = 0 are taken to reach it. A model that is built elsewhere has
     * its ground there, but motion capture is put in place by its motion. */
    h->hips = limbs[SINEW_HIPS].place;
    float gap = h->hips.y + sn_lowest_sole(h, none);
    bool stands = gap >= 0 && gap < 0.25f * h->leg;
    for (sn_sole *sole = h->soles; stands && sole < h->soles + h->sole_count; sole++)
        sole->offset.y -= gap;
    if (modelled && !stands && !h->declared) h->ground = gap;
    h->height =
        h->declared && h->hips.y > 0.25f * h->leg ? h->hips.y : -sn_lowest_sole(h, straight);
    h->hips.y = modelled || stands || h->declared ? h->hips.y - h->ground : h->height;
    if (!(h->height > 1e-6f) && !h->declared)
        return FAIL(error, MISMATCH, "it is no humanoid: its hips are not above its feet");
    return SINEW_OK;
}
