/* Where a body touches the ground, so that one with other feet can be stood on it. */
#include "base/motion_maths.h"
#include "humanoid/humanoid.h"

/* Vertices that move alike form a part. The one that is furthest along each of many directions
 * stands for the part as it rolls. */
enum { ANKLE, FOOT, BALL, TOES, PARTS };
enum { PITCHES = 18, ROLLS = 7, DIRECTIONS = PITCHES * ROLLS };

typedef struct outline {
    sn_sole points[DIRECTIONS];
    bool any;
} outline;

typedef struct survey {
    const sinew_humanoid *h;
    const sinew_matrix *model;
    uint8_t *owners; /* Per bone: 1 + SN_SOLE_LIMBS * side + its limb, or 0. */
    sinew_vec3 directions[DIRECTIONS];
    outline outlines[2 * PARTS];
} survey;

/* From straight behind, under the foot, to well above the toes. */
static void list_directions(sinew_vec3 *directions) {
    for (int pitch = 0; pitch < PITCHES; pitch++) {
        for (int roll = 0; roll < ROLLS; roll++) {
            sinew_quat turn = sn_product(
                sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, (7 - pitch) * SINEW_PI / 14),
                sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, (3 - roll) * SINEW_PI / 10));
            *directions++ = sn_rotate(turn, (sinew_vec3){0, -1, 0});
        }
    }
}

static void widen(survey *s, const sn_sole *point) {
    const float *weights = point->weights;
    uint32_t kind = weights[0] > 0.1f   ? ANKLE
                    : weights[2] < 0.1f ? FOOT
                    : weights[2] < 0.9f ? BALL
                                        : TOES;
    outline *part = &s->outlines[point->side * PARTS + kind];
    for (int i = 0; i < DIRECTIONS; i++) {
        if (!part->any ||
            sn_dot(sn_subtract(point->place, part->points[i].place), s->directions[i]) > 0)
            part->points[i] = *point;
    }
    part->any = true;
}

static void outline_surface(survey *s, const sinew_surface *surface) {
    const sinew_skin *skin = &s->h->mesh->geometry->skins[surface->skin];
    size_t count = surface->influence_count;
    for (size_t i = 0; i < surface->vertex_count; i++) {
        sn_sole point = {0};
        float total = 0;
        for (size_t k = 0; k < count || k == 0; k++) {
            uint32_t joint = count ? surface->joints[i * count + k] : 0;
            int32_t bone = skin->bones[joint].index;
            float weight = count ? surface->weights[i * count + k] : 1;
            if (!s->owners[bone] || !(weight > 0)) continue;
            sinew_vec3 bound =
                sinew_matrix_point(&skin->inverse_binds[joint], surface->positions[i]);
            point.place =
                sn_add(point.place, sn_scale(sinew_matrix_point(&s->model[bone], bound), weight));
            point.side = (s->owners[bone] - 1u) / SN_SOLE_LIMBS;
            point.weights[(s->owners[bone] - 1u) % SN_SOLE_LIMBS] += weight;
            total += weight;
        }
        if (total < 0.5f || !(point.weights[1] + point.weights[2] > 0)) continue;
        point.place = sn_rotate(sn_inverse(s->h->facing), sn_scale(point.place, 1 / total));
        for (int k = 0; k < SN_SOLE_LIMBS; k++) point.weights[k] /= total;
        widen(s, &point);
    }
}

/* Without `soles`, it only counts. */
static uint32_t list_distinct(const survey *s, sn_sole *soles) {
    uint32_t count = 0;
    for (const outline *part = s->outlines; part < s->outlines + 2 * (size_t)PARTS; part++) {
        for (int i = 0; part->any && i < DIRECTIONS; i++) {
            int first = 0;
            while (first < i && sn_distance(part->points[first].place, part->points[i].place) > 0)
                first++;
            if (first == i && soles) soles[count] = part->points[i];
            count += first == i;
        }
    }
    return count;
}

static sinew_result find_modelled_soles(sinew_humanoid *h, const sinew_matrix *model,
                                        sn_arena *scratch, sinew_error *error) {
    const sinew_mesh *mesh = h->mesh;
    survey *s;
    ALLOCATE(s, scratch, 1, error);
    ALLOCATE(s->owners, scratch, mesh->bones.count, error);
    s->h = h;
    s->model = model;
    list_directions(s->directions);
    for (int i = 0; i < 2 * SN_SOLE_LIMBS; i++) {
        int32_t bone = h->limbs[SINEW_HUMAN_LOWER_LEG + i % SN_SOLE_LIMBS +
                                i / SN_SOLE_LIMBS * SINEW_HUMAN_RIGHT]
                           .bone;
        if (bone != SINEW_NONE) s->owners[bone] = (uint8_t)(i + 1);
    }
    for (uint32_t i = 1; i < mesh->bones.count; i++) {
        if (!s->owners[i]) s->owners[i] = s->owners[mesh->bones.items[i].parent];
    }
    for (uint32_t i = 0; i < mesh->geometry->surface_count; i++)
        outline_surface(s, &mesh->geometry->surfaces[i]);
    bool shod[2] = {false, false};
    for (int i = 0; i < 2 * PARTS; i++) shod[i / PARTS] |= s->outlines[i].any;
    if (!shod[0] || !shod[1]) return SINEW_OK;
    h->sole_count = list_distinct(s, NULL);
    ALLOCATE(h->soles, &h->asset.arena, h->sole_count, error);
    list_distinct(s, h->soles);
    return SINEW_OK;
}

/* With only bones to go by: the toes, and a heel under the ankle that is level with them. */
static sinew_result assume_soles(sinew_humanoid *h, sinew_error *error) {
    ALLOCATE(h->soles, &h->asset.arena, 4, error);
    for (uint32_t side = 0; side < 2; side++) {
        const sn_limb *ankle = &h->limbs[SINEW_HUMAN_FOOT + side * SINEW_HUMAN_RIGHT],
                      *toes = ankle + 1;
        sinew_vec3 drop = {0, 0, 0};
        if (toes->bone != SINEW_NONE) {
            drop.y = sn_rotate(ankle->straightening, sn_subtract(toes->place, ankle->place)).y;
            h->soles[h->sole_count++] = (sn_sole){toes->place, {0, 0, 1}, side};
        }
        drop = sn_rotate(sn_inverse(ankle->straightening), drop);
        h->soles[h->sole_count++] = (sn_sole){sn_add(ankle->place, drop), {0, 1, 0}, side};
    }
    return SINEW_OK;
}

void sn_place_limbs(const sinew_humanoid *h, const sinew_quat *turns, sinew_vec3 hips,
                    sinew_vec3 *places) {
    places[SINEW_HUMAN_HIPS] = hips;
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

    /* A limb takes a standing point to the height dot(up, point) + base. */
    sinew_vec3 ups[2][SN_SOLE_LIMBS] = {0};
    double bases[2][SN_SOLE_LIMBS] = {0}, lowest = INFINITY;
    for (int side = 0; side < 2; side++) {
        for (int i = 0, limb = SINEW_HUMAN_LOWER_LEG + side * SINEW_HUMAN_RIGHT; i < SN_SOLE_LIMBS;
             i++, limb++) {
            if (h->limbs[limb].bone == SINEW_NONE) continue;
            ups[side][i] = sn_rotate(sn_inverse(turns[limb]), (sinew_vec3){0, 1, 0});
            bases[side][i] = places[limb].y - sn_dot(ups[side][i], h->limbs[limb].place);
        }
    }
    for (const sn_sole *sole = h->soles; sole < h->soles + h->sole_count; sole++) {
        double height = 0;
        for (int i = 0; i < SN_SOLE_LIMBS; i++)
            height +=
                sole->weights[i] * (sn_dot(ups[sole->side][i], sole->place) + bases[sole->side][i]);
        lowest = sn_min(lowest, height);
    }
    return (float)lowest;
}

sinew_result sn_find_soles(sinew_humanoid *h, const sinew_matrix *model, sn_arena *scratch,
                           sinew_error *error) {
    TRY(find_modelled_soles(h, model, scratch, error));
    bool modelled = h->sole_count;
    if (!modelled) TRY(assume_soles(h, error));
    const sn_limb *limbs = h->limbs;
    h->leg =
        (float)(sn_distance(limbs[SINEW_HUMAN_UPPER_LEG].place,
                            limbs[SINEW_HUMAN_LOWER_LEG].place) +
                sn_distance(limbs[SINEW_HUMAN_LOWER_LEG].place, limbs[SINEW_HUMAN_FOOT].place));
    sinew_quat none[SINEW_HUMAN_BONES], straight[SINEW_HUMAN_BONES];
    for (int i = 0; i < SINEW_HUMAN_BONES; i++) {
        none[i] = sinew_quat_identity();
        straight[i] = limbs[i].straightening;
    }

    /* Soles that are just above y = 0 are taken to reach it. A model that is built elsewhere has
     * its ground there, but motion capture is put in place by its motion. */
    h->hips = limbs[SINEW_HUMAN_HIPS].place;
    float gap = h->hips.y + sn_lowest_sole(h, none);
    bool stands = gap >= 0 && gap < 0.25f * h->leg;
    for (sn_sole *sole = h->soles; stands && sole < h->soles + h->sole_count; sole++)
        sole->place.y -= gap;
    h->sole_drop = stands ? gap : 0;
    if (modelled && !stands && !h->declared) h->ground = gap;
    h->height =
        h->declared && h->hips.y > 0.25f * h->leg ? h->hips.y : -sn_lowest_sole(h, straight);
    h->hips.y = modelled || stands || h->declared ? h->hips.y - h->ground : h->height;
    if (!(h->height > 1e-6f) && !h->declared)
        return FAIL(error, MISMATCH, "it is no humanoid: its hips are not above its feet");
    return SINEW_OK;
}
