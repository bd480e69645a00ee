/* A plain body for motion that has no rig of its own. */
#include "human.h"

#include <math.h>

#define ADULT_HEIGHT 0.9f
#define ANKLE_SHARE 0.09f

/* clang-format off */
static const sinew_vec3 adult[SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT] = {
    [SINEW_HUMAN_SPINE] = {0, 0.09f, 0}, {0, 0.12f, 0}, {0, 0.12f, 0}, {0, 0.16f, 0}, {0, 0.09f, 0},
    [SINEW_HUMAN_JAW] = {0, 0.01f, 0.03f}, {0.032f, 0.07f, 0.08f},
    [SINEW_HUMAN_UPPER_LEG] = {0.09f, -0.04f, 0}, {0, -0.39f, 0}, {0, -0.39f, 0}, {0, -0.06f, 0.13f},
    [SINEW_HUMAN_SHOULDER] = {0.03f, 0.11f, 0}, {0.13f, 0, 0}, {0.27f, 0, 0}, {0.25f, 0, 0},
    [SINEW_HUMAN_THUMB] = {0.02f, -0.01f, 0.02f}, {0.028f, 0, 0.028f}, {0.022f, 0, 0.022f},
    [SINEW_HUMAN_INDEX] = {0.088f, 0, 0.022f}, {0.04f, 0, 0}, {0.024f, 0, 0},
    [SINEW_HUMAN_MIDDLE] = {0.09f, 0, 0}, {0.044f, 0, 0}, {0.027f, 0, 0},
    [SINEW_HUMAN_RING] = {0.085f, 0, -0.02f}, {0.04f, 0, 0}, {0.025f, 0, 0},
    [SINEW_HUMAN_LITTLE] = {0.078f, 0, -0.038f}, {0.032f, 0, 0}, {0.019f, 0, 0}};
/* clang-format on */

static sinew_vec3 moved(sinew_vec3 from, sinew_vec3 way, float times) {
    return (sinew_vec3){from.x + way.x * times, from.y + way.y * times, from.z + way.z * times};
}

static sinew_vec3 adult_offset(sinew_human_bone bone) {
    if (bone < SIO_COUNT(adult)) return adult[bone];
    sinew_vec3 left = adult[bone - SINEW_HUMAN_RIGHT];
    return (sinew_vec3){-left.x, left.y, left.z};
}

/* Many trackers send rotations alone. */
static uint64_t measured_bones(const sinew_capture *body) {
    const uint64_t leg = UINT64_C(7) << SINEW_HUMAN_UPPER_LEG;
    bool measured = body && (body->bones & leg) == leg &&
                    sio_length(body->positions[SINEW_HUMAN_LOWER_LEG]) > 0 &&
                    sio_length(body->positions[SINEW_HUMAN_FOOT]) > 0;
    return measured ? body->bones | 1 : 0;
}

static float own_height(const sinew_capture *body) {
    if (body && body->height > 0) return body->height;
    if (!measured_bones(body)) return ADULT_HEIGHT;
    const sinew_vec3 *leg = &body->positions[SINEW_HUMAN_UPPER_LEG];
    return (float)(fabsf(leg[0].y) + sio_length(leg[1]) + sio_length(leg[2])) / (1 - ANKLE_SHARE);
}

static float height_of(const sinew_bone *bones, int32_t bone) {
    float height = 0;
    for (; bone != SINEW_NONE; bone = bones[bone].parent)
        height += bones[bone].reference.translation.y;
    return height;
}

/* A capture's offset starts at the nearest bone above that it has. Toes that it lacks stay above
 * the ground. */
static void place_bones(const sinew_standard_desc *desc, sinew_bone *bones) {
    const sinew_capture *body = desc->proportions;
    uint64_t measured = measured_bones(body);
    float own = own_height(body), height = desc->height > 0 ? desc->height : own;
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        bones[i] = (sinew_bone){.name = sinew_human_bone_name(i),
                                .parent = sinew_human_bone_parent(i),
                                .reference = sinew_transform_identity()};
        sinew_vec3 *offset = &bones[i].reference.translation;
        if (i == SINEW_HUMAN_HIPS) {
            offset->y = height;
        } else if (measured >> i & 1) {
            *offset = moved(*offset, body->positions[i], height / own);
            for (int32_t up = bones[i].parent; !(measured >> up & 1); up = bones[up].parent)
                *offset = moved(*offset, bones[up].reference.translation, -1);
        } else {
            *offset = moved(*offset, adult_offset(i), height / ADULT_HEIGHT);
            if (i == SINEW_HUMAN_TOES || i == SINEW_HUMAN_TOES + SINEW_HUMAN_RIGHT)
                offset->y = fmaxf(offset->y, -fmaxf(0, height_of(bones, bones[i].parent)));
        }
    }
}

static void create(sio_job *job, const sinew_standard_desc *desc, sinew_mesh **out) {
    sinew_bone bones[SINEW_HUMAN_BONES];
    sinew_mesh_bone human_bones[SINEW_HUMAN_BONES];
    place_bones(desc, bones);
    for (int32_t i = 0; i < SINEW_HUMAN_BONES; i++) human_bones[i].index = i;

    sinew_expression *expressions = sio_allocate(job, desc->expression_count, sizeof *expressions);
    sinew_avatar avatar = {.human_bones = human_bones, .t_pose = true, .expressions = expressions};
    sio_names taken = {0};
    for (uint32_t i = 0; expressions && i < desc->expression_count; i++) {
        const char *given = desc->expressions[i] ? desc->expressions[i] : "";
        const char *preset = sio_preset_named(given), *name = preset ? preset : given;
        if (sio_names_claim(job, &taken, name))
            expressions[avatar.expression_count++] =
                (sinew_expression){.name = name, .preset = preset != NULL};
    }
    sinew_mesh_desc mesh = {.allocator = desc->allocator,
                            .bones = bones,
                            .bone_count = SINEW_HUMAN_BONES,
                            .avatar = &avatar};
    if (sio_ok(job)) sinew_mesh_create(&mesh, out, &job->failure);
}

sinew_result sinew_standard_humanoid(const sinew_standard_desc *desc, sinew_mesh **out,
                                     sinew_error *error) {
    static const sinew_standard_desc defaults;
    if (!desc) desc = &defaults;
    if (out) *out = NULL;
    sio_job job;
    sio_begin(&job, NULL, &(sinew_load_options){.allocator = desc->allocator});
    if (!out || (desc->expression_count && !desc->expressions))
        sio_fail(&job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL");
    else if (!(desc->height >= 0) || !isfinite(desc->height))
        sio_fail(&job, SINEW_ERROR_INVALID_ARGUMENT,
                 "the height is %g; it must be a positive distance", (double)desc->height);
    else if (sio_check_reserved(&job, desc->reserved, SIO_COUNT(desc->reserved)))
        create(&job, desc, out);
    return sio_end(&job, error);
}
