#include "base/motion_maths.h"
#include "humanoid/humanoid.h"

#include <string.h>

/* Of an adult's hips, and how much of that is the ankle. */
#define USUAL_HEIGHT 0.9f
#define ANKLE_SHARE 0.09

static bool is_sane(const void *floats, size_t count) {
    bool sane = true;
    for (const float *value = floats; count--; value++) sane &= fabsf(*value) <= 1e9f;
    return sane;
}

sinew_result sn_check_capture(const sinew_capture *capture, sinew_error *error) {
    REQUIRE_DESC(capture, error);
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if ((capture->bones & sn_bit(i)) &&
            (!is_sane(&capture->rotations[i], 4) || !is_sane(&capture->positions[i], 3)))
            return FAIL(error, BAD_DATA, "the capture's %s is not finite, or beyond 1e9",
                        sinew_human_bone_name(i));
    }
    if (!is_sane(&capture->height, 8) || !(capture->age >= 0 && capture->interval >= 0))
        return FAIL(error, BAD_DATA, "the capture's height, root, age or interval is not valid");
    if (capture->expression_count > SINEW_MAX_CAPTURED_EXPRESSIONS)
        return FAIL(error, LIMIT, "the capture has more expressions than the limit of %d",
                    SINEW_MAX_CAPTURED_EXPRESSIONS);
    for (uint32_t i = 0; i < capture->expression_count; i++) {
        const sinew_captured_expression *own = &capture->expressions[i];
        if (!isfinite(own->weight) || !memchr(own->name, 0, sizeof own->name))
            return FAIL(error, BAD_DATA,
                        "the capture's expression %u is not finite, or its name has no end", i);
    }
    return SINEW_OK;
}

static float estimate_height(const sinew_capture *capture) {
    const sinew_vec3 *offsets = capture->positions;
    uint64_t leg =
        sn_bit(SINEW_HUMAN_UPPER_LEG) | sn_bit(SINEW_HUMAN_LOWER_LEG) | sn_bit(SINEW_HUMAN_FOOT);
    double length = sn_norm(offsets[SINEW_HUMAN_LOWER_LEG]) + sn_norm(offsets[SINEW_HUMAN_FOOT]);
    if ((capture->bones & leg) != leg || length < 0.01) return USUAL_HEIGHT;
    return (float)((length + fabsf(offsets[SINEW_HUMAN_UPPER_LEG].y)) / (1 - ANKLE_SHARE));
}

void sn_body_of(const sinew_capture *capture, sn_body *body) {
    *body =
        (sn_body){.bones = capture->bones & (sn_bit(SINEW_HUMAN_BONES) - 1),
                  .root_rotation = sinew_quat_normalize(capture->root_rotation),
                  .root_position = capture->root_position,
                  .height = capture->height > 1e-6f ? capture->height : estimate_height(capture)};
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++)
        body->rotations[i] = body->bones & sn_bit(i) ? sinew_quat_normalize(capture->rotations[i])
                                                     : sinew_quat_identity();
    body->has_hips = (body->bones & 1) && sn_norm(capture->positions[SINEW_HUMAN_HIPS]) > 0;
    if (body->has_hips) body->hips = capture->positions[SINEW_HUMAN_HIPS];
}

/* A rotation as a body that has been turned by `facing` would make it. */
static sinew_quat faced(sinew_quat facing, sinew_quat rotation) {
    return sn_product(sn_product(facing, rotation), sn_inverse(facing));
}

/* Raw values come in the axes of the sender's file, which only a VRM 0.x has turned. */
static sinew_quat raw_facing(const sinew_humanoid *h) {
    return h->declared ? h->facing : sinew_quat_identity();
}

static void raw_stance(const sinew_humanoid *h, const sn_body *body, bool moves,
                       sn_stance *stance) {
    stance->turned = body->bones;
    stance->moved = moves && body->has_hips;
    stance->root = sinew_transform_identity();
    stance->translations[SINEW_HUMAN_HIPS] = sn_rotate(raw_facing(h), body->hips);
    for (int i = 0; i < SINEW_HUMAN_BONES; i++)
        stance->rotations[i] = faced(raw_facing(h), body->rotations[i]);
}

void sn_stance_of(const sinew_humanoid *h, const sn_body *body,
                  const sinew_capture_options *options, sn_stance *stance) {
    sinew_hips_mode mode = options->hips;
    bool unscaled =
        options->raw || mode == SINEW_HIPS_SENT || (mode == SINEW_HIPS_AUTO && h->declared);
    double scale = unscaled ? 1 : h->height / body->height;
    if (options->raw) {
        raw_stance(h, body, mode != SINEW_HIPS_REST, stance);
    } else {
        sinew_quat turns[SINEW_HUMAN_BONES];
        uint64_t turned = sn_find_turns(h, body, !h->declared, turns);
        bool sent = body->has_hips && mode != SINEW_HIPS_REST;
        sinew_vec3 hips = sent ? sn_scale(body->hips, scale) : h->hips;
        if (mode == SINEW_HIPS_GROUNDED) hips.y = -sn_lowest_sole(h, turns);
        if (mode == SINEW_HIPS_AUTO && sent && !h->declared)
            hips.y = (float)sn_max(hips.y, -sn_lowest_sole(h, turns));
        sn_make_stance(h, turns, turned, hips, stance);
        if (!sent && mode != SINEW_HIPS_GROUNDED &&
            h->hips.y + h->ground == h->limbs[SINEW_HUMAN_HIPS].place.y)
            stance->moved &= ~sn_bit(SINEW_HUMAN_HIPS);
    }
    if (options->no_root) return;
    stance->root.translation = sn_rotate(h->facing, sn_scale(body->root_position, scale));
    stance->root.rotation = faced(h->facing, body->root_rotation);
}

void sn_match_expressions(const sn_face *face, const sinew_capture *capture,
                          void (*set)(uint32_t entry, float weight, void *context), void *context) {
    for (uint32_t i = 0; i < capture->expression_count; i++) {
        int32_t entry = sn_face_find(face, capture->expressions[i].name);
        if (entry != SINEW_NONE)
            set((uint32_t)entry, (float)sn_clamp(capture->expressions[i].weight, 0, 1), context);
    }
}

static void set_curve(uint32_t entry, float weight, void *context) {
    sinew_pose *pose = context;
    sinew_pose_set_curve(pose, (int32_t)pose->mesh->face.entries[entry].curve, weight, NULL);
}

static sinew_result check_options(const sinew_capture_options **given, sinew_error *error) {
    static const sinew_capture_options defaults;
    const sinew_capture_options *options = *given = *given ? *given : &defaults;
    REQUIRE_DESC(options, error);
    return options->hips > SINEW_HIPS_REST
               ? FAIL(error, INVALID_ARGUMENT, "the hips' mode is unknown")
               : SINEW_OK;
}

sinew_result sinew_humanoid_write(const sinew_humanoid *humanoid, const sinew_capture *capture,
                                  const sinew_capture_options *options, sinew_pose *pose,
                                  sinew_error *error) {
    TRY(sn_check_pose(humanoid, pose, error));
    TRY(sn_check_capture(capture, error));
    TRY(check_options(&options, error));
    uint64_t mode = sinew_float_mode_enter();
    sn_body body;
    sn_stance stance;
    sn_body_of(capture, &body);
    sn_stance_of(humanoid, &body, options, &stance);
    sn_take_stance(humanoid, &stance, pose);
    sn_match_expressions(&pose->mesh->face, capture, set_curve, pose);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

static void read_expressions(const sinew_pose *pose, sinew_capture *capture) {
    const sinew_mesh *mesh = pose->mesh;
    for (uint32_t i = 0;
         i < mesh->face.count && capture->expression_count < SINEW_MAX_CAPTURED_EXPRESSIONS; i++) {
        sinew_captured_expression *out = &capture->expressions[capture->expression_count];
        const char *name = mesh->face.of_expressions ? mesh->avatar->own.expressions[i].name
                                                     : mesh->curves[i].name;
        size_t size = strlen(name) + 1;
        if (size > sizeof out->name) continue;
        memcpy(out->name, name, size);
        out->weight = pose->curves.values[mesh->face.entries[i].curve];
        capture->expression_count++;
    }
}

sinew_result sinew_humanoid_read(const sinew_humanoid *humanoid, const sinew_pose *pose,
                                 const sinew_capture_options *options, sinew_capture *capture,
                                 sinew_error *error) {
    TRY(sn_check_pose(humanoid, pose, error));
    TRY(check_options(&options, error));
    REQUIRE(capture, error);
    if (sn_pose_is_additive(pose)) return FAIL(error, MISMATCH, "the pose is additive");
    const sinew_humanoid *h = humanoid;
    uint64_t mode = sinew_float_mode_enter();
    sn_body body;
    sinew_quat turns[SINEW_HUMAN_BONES], back = sn_inverse(raw_facing(h));
    sn_read_body(h, &pose->locals, !h->declared, &body, turns);
    memset(capture, 0, sizeof *capture);
    capture->bones = body.bones;
    capture->height = h->height;
    capture->root_rotation = body.root_rotation;
    for (const uint8_t *i = h->order; i < h->order + h->limb_count; i++) {
        const sn_limb *limb = &h->limbs[*i], *parent = &h->limbs[*i ? limb->parent : 0];
        sinew_transform local = sinew_pose_get_local(pose, (sinew_mesh_bone){limb->bone});
        sinew_vec3 offset = sn_subtract(limb->place, parent->place);
        capture->rotations[*i] = options->raw ? faced(back, local.rotation) : body.rotations[*i];
        capture->positions[*i] = options->raw             ? sn_rotate(back, local.translation)
                                 : *i == SINEW_HUMAN_HIPS ? body.hips
                                 : h->declared            ? offset
                                               : sn_rotate(parent->straightening, offset);
    }
    read_expressions(pose, capture);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}
