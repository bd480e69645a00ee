#include "scene.h"

#include <stdio.h>
#include <string.h>

/* Each random number is drawn in a statement of its own: C leaves the order within one open. */

#define TRY(call)                      \
    do {                               \
        sinew_result result_ = (call); \
        if (result_) return result_;   \
    } while (0)

enum { KEYS = 13, INFLUENCES = 6, NAME = 16 };

uint32_t rng_below(rng *r, uint32_t limit) {
    r->state = r->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((r->state >> 32) * limit >> 32);
}

float rng_between(rng *r, float low, float high) {
    return low + (high - low) * ((float)rng_below(r, 1 << 24) / (1 << 24));
}

sinew_vec3 rng_vec3(rng *r, float reach) {
    sinew_vec3 v;
    v.x = rng_between(r, -reach, reach);
    v.y = rng_between(r, -reach, reach);
    v.z = rng_between(r, -reach, reach);
    return v;
}

sinew_quat rng_turn(rng *r, float most_radians) {
    sinew_vec3 v = rng_vec3(r, 1);
    sinew_quat axis = sinew_quat_normalize((sinew_quat){v.x, v.y, v.z, 0});
    return sinew_quat_from_axis_angle((sinew_vec3){axis.x, axis.y, axis.z},
                                      rng_between(r, 0, most_radians));
}

typedef struct parts {
    rng r;
    char bone_names[SCENE_MOST_BONES][NAME], morph_names[SCENE_MORPHS][NAME];
    sinew_bone bones[SCENE_MOST_BONES];
} parts;

static void make_bone(parts *p, uint32_t i, const char *prefix) {
    snprintf(p->bone_names[i], NAME, "%s%u", prefix, i);
    sinew_bone *bone = &p->bones[i];
    *bone = (sinew_bone){.name = p->bone_names[i], .reference = sinew_transform_identity()};
    bone->parent = i ? (int32_t)(i - 1 - rng_below(&p->r, i < 6 ? i : 6)) : SINEW_NONE;
    bone->reference.translation = rng_vec3(&p->r, 0.2f);
    bone->reference.rotation = rng_turn(&p->r, 3);
    if (i % 11 == 5) bone->reference.scale = (sinew_vec3){1.2f, -0.9f, 1};
}

static sinew_result make_mesh(parts *p, sinew_mesh_desc desc, sinew_mesh **out,
                              sinew_error *error) {
    sinew_mesh_bone joints[SCENE_JOINTS];
    sinew_matrix binds[SCENE_JOINTS];
    for (uint32_t i = 0; i < SCENE_JOINTS; i++) {
        joints[i].index = (int32_t)rng_below(&p->r, desc.bone_count);
        binds[i] = sinew_matrix_from_transform(p->bones[i].reference);
    }
    sinew_vec3 vectors[3][SCENE_VERTICES];
    uint16_t followed[SCENE_VERTICES * INFLUENCES];
    float weights[SCENE_VERTICES * INFLUENCES];
    uint32_t indices[SCENE_VERTICES];
    for (uint32_t i = 0; i < SCENE_VERTICES * INFLUENCES; i++) {
        vectors[i % 3][i / INFLUENCES] = rng_vec3(&p->r, 0.3f);
        followed[i] = (uint16_t)rng_below(&p->r, SCENE_JOINTS);
        weights[i] = rng_between(&p->r, -0.5f, 1);
        indices[i / INFLUENCES] = rng_below(&p->r, SCENE_VERTICES);
    }
    sinew_morph morphs[SCENE_MORPHS];
    for (uint32_t i = 0; i < SCENE_MORPHS; i++) {
        snprintf(p->morph_names[i], NAME, "morph%u", i);
        morphs[i] = (sinew_morph){.name = p->morph_names[i], .default_weight = i == 1 ? 0.25f : 0};
    }
    sinew_morph_target targets[] = {
        {.morph = 0,
         .vertex_count = SCENE_VERTICES,
         .positions = vectors[2],
         .normals = vectors[0]},
        {.morph = 1, .first_vertex = 7, .vertex_count = 9, .positions = vectors[1]}};
    sinew_surface surface = {.vertex_count = SCENE_VERTICES,
                             .index_count = SCENE_VERTICES,
                             .positions = vectors[0],
                             .normals = vectors[1],
                             .indices = indices,
                             .joints = followed,
                             .weights = weights,
                             .influence_count = INFLUENCES,
                             .morph_target_count = 2,
                             .morph_targets = targets};
    desc.bones = p->bones;
    desc.sockets = &(sinew_socket){.name = "grip", .bone = {9}, .offset = p->bones[1].reference};
    desc.morphs = morphs;
    desc.curves = &(sinew_curve){.name = "glow", .material = true};
    desc.skins =
        &(sinew_skin){.bones = joints, .inverse_binds = binds, .joint_count = SCENE_JOINTS};
    desc.surfaces = &surface;
    desc.materials =
        &(sinew_material){.name = "paint", .base_color = {1, 0, 0, 1}, .textured = true};
    desc.images = &(sinew_image){.name = "paint.png", .bytes = "not decoded", .size = 11};
    desc.morph_count = SCENE_MORPHS;
    desc.socket_count = desc.curve_count = desc.skin_count = desc.surface_count = 1;
    desc.material_count = desc.image_count = 1;
    return sinew_mesh_create(&desc, out, error);
}

static sinew_result make_other_mesh(parts *p, scene *s, sinew_error *error) {
    for (uint32_t i = 0; i < SCENE_BONES; i++) {
        if (i % 2) p->bones[i].reference.translation = rng_vec3(&p->r, 0.3f);
        if (i % 7 == 3) p->bones[i].reference.rotation = rng_turn(&p->r, 3);
        p->bones[i].translation_mode = i % 3;
    }
    for (uint32_t i = SCENE_BONES - 4; i < SCENE_MOST_BONES - 4; i++) make_bone(p, i, "extra");
    sinew_mesh_desc desc = {.skeleton = sinew_mesh_skeleton(s->meshes[MESH_PLAIN]),
                            .bone_count = SCENE_MOST_BONES - 4};
    return make_mesh(p, desc, &s->meshes[MESH_OTHER], error);
}

typedef struct keys {
    float times[KEYS], values[KEYS * 3 * 4];
} keys;

static void fill_track(rng *r, sinew_transform at, float vigour, sinew_track *track, keys *k) {
    size_t width = track->channel == SINEW_CHANNEL_CURVE ? 1 : 3 + (track->channel == 1);
    size_t stride = track->interpolation == SINEW_INTERPOLATION_CUBIC ? 3 * width : width;
    for (size_t i = 0; i < KEYS * stride; i++) k->values[i] = rng_between(r, -0.4f, 0.4f);
    for (size_t key = 0; key < KEYS && width > 1; key++) {
        sinew_vec3 by = rng_vec3(r, 0.05f * vigour);
        at.rotation = sinew_quat_multiply(at.rotation, rng_turn(r, vigour));
        sinew_vec3 v = track->channel == SINEW_CHANNEL_SCALE ? at.scale : at.translation;
        v = (sinew_vec3){v.x + by.x, v.y + by.y, v.z + by.z};
        memcpy(k->values + key * stride + (stride > width ? width : 0),
               width == 4 ? (void *)&at.rotation : (void *)&v, width * sizeof(float));
    }
    track->values = k->values;
}

static sinew_result make_clip(parts *p, const sinew_mesh *mesh, int which, sinew_clip **out,
                              sinew_error *error) {
    enum { MOST = 3 * SCENE_MOST_BONES + 4 };
    static const char *const names[] = {"gentle", "wild", "awkward", "for other"};
    static const char *const curves[] = {"morph0", "morph37", "glow", "undeclared"};
    sinew_track tracks[MOST];
    keys all[MOST];
    const sinew_skeleton *skeleton = sinew_mesh_skeleton(mesh);
    uint32_t count = 0, channels = 3 * sinew_skeleton_bone_count(skeleton);
    for (uint32_t i = 0; i < channels + 4; i++) {
        sinew_bone bone = sinew_skeleton_get_bone(skeleton, (sinew_skeleton_bone){(int32_t)i / 3});
        sinew_channel channel = i < channels ? i % 3 : SINEW_CHANNEL_CURVE;
        uint32_t shares[] = {3, 8, which == CLIP_WILD, 7};
        if (rng_below(&p->r, 10) >= shares[channel]) continue;
        sinew_track *track = &tracks[count];
        *track = (sinew_track){.name = i < channels ? bone.name : curves[i - channels],
                               .channel = channel,
                               .key_count = rng_below(&p->r, 4) ? KEYS : 1,
                               .frame_time = 1.0 / 24};
        if (which == CLIP_AWKWARD) {
            track->interpolation = rng_below(&p->r, 3);
            for (int key = 0; key < KEYS; key++)
                all[count].times[key] = ((float)key + rng_between(&p->r, 0, 0.9f)) / 24;
            if (rng_below(&p->r, 4) == 0) track->times = all[count].times;
        }
        fill_track(&p->r, bone.reference, which == CLIP_WILD ? 1.2f : 0.1f, track, &all[count++]);
    }
    sinew_clip_desc desc = {
        .mesh = mesh, .name = names[which], .tracks = tracks, .track_count = count};
    return sinew_clip_create(&desc, out, error);
}

static sinew_result make_clips(parts *p, scene *s, sinew_error *error) {
    for (int i = 0; i < CLIP_ADDITIVE; i++) {
        const sinew_mesh *mesh = s->meshes[i == CLIP_FOR_OTHER ? MESH_OTHER : MESH_PLAIN];
        TRY(make_clip(p, mesh, i, &s->exact[i], error));
    }
    sinew_clip *part;
    TRY(sinew_clip_trim(s->exact[CLIP_GENTLE], 0.03, 0.47, "additive", &part, error));
    sinew_result result = sinew_clip_make_additive(part, s->exact[CLIP_AWKWARD], 0.2,
                                                   &s->exact[CLIP_ADDITIVE], error);
    sinew_clip_release(part);
    TRY(result);
    for (int i = 0; i < SCENE_CLIPS; i++)
        TRY(sinew_clip_compress(s->exact[i], NULL, &s->compressed[i], error));
    return SINEW_OK;
}

static sinew_result make_scene(scene *s, uint64_t seed, const sinew_allocator *allocator,
                               sinew_error *error) {
    parts p = {.r = {seed}};
    for (uint32_t i = 0; i < SCENE_BONES; i++) make_bone(&p, i, "bone");
    sinew_mesh_desc plain = {.allocator = allocator, .bone_count = SCENE_BONES};
    TRY(make_mesh(&p, plain, &s->meshes[MESH_PLAIN], error));
    TRY(make_other_mesh(&p, s, error));
    TRY(make_clips(&p, s, error));
    for (int i = 0; i < SCENE_MESHES; i++)
        TRY(sinew_bone_set_create(s->meshes[i], &(sinew_mesh_bone){20}, 1, &s->bone_sets[i],
                                  error));

    sinew_mask_branch branches[] = {{"bone4", 1, 3}, {"bone15", 0.5f, 0}, {"bone24", 1, -1}};
    sinew_mask_desc mask = {.skeleton = sinew_mesh_skeleton(s->meshes[MESH_PLAIN]),
                            .branches = branches,
                            .branch_count = 3};
    TRY(sinew_mask_create(&mask, &s->mask, error));

    const sinew_clip *clips[2 * SCENE_CLIPS];
    for (int i = 0; i < 2 * SCENE_CLIPS; i++)
        clips[i] = i < SCENE_CLIPS ? s->compressed[i] : s->exact[i - SCENE_CLIPS];
    sinew_model_desc model = {
        .mesh = s->meshes[MESH_OTHER], .clips = clips, .clip_count = 2 * SCENE_CLIPS};
    return sinew_model_create(&model, &s->model, error);
}

sinew_result scene_create(scene *s, uint64_t seed, const sinew_allocator *allocator,
                          sinew_error *error) {
    *s = (scene){0};
    return make_scene(s, seed, allocator, error);
}

void scene_release(scene *s) {
    for (int i = 0; i < SCENE_MESHES; i++) {
        sinew_mesh_release(s->meshes[i]);
        sinew_bone_set_release(s->bone_sets[i]);
    }
    for (int i = 0; i < SCENE_CLIPS; i++) {
        sinew_clip_release(s->exact[i]);
        sinew_clip_release(s->compressed[i]);
    }
    sinew_mask_release(s->mask);
    sinew_model_release(s->model);
}

typedef struct planner {
    const scene *s;
    sinew_clip *const *clips;
    rng *r;
    sinew_op *ops;
    uint32_t count;
} planner;

static float some_weight(rng *r) {
    uint32_t kind = rng_below(r, 10);
    return kind == 0 ? 0 : kind == 1 ? 1 : rng_between(r, -0.05f, 1.1f);
}

static void plan_sum(planner *p, bool additive, int depth);

static void plan_nested(planner *p, bool additive, int depth, sinew_op closing) {
    p->ops[p->count++] = sinew_op_begin();
    plan_sum(p, additive, depth + 1);
    p->ops[p->count++] = closing;
}

static void plan_sum(planner *p, bool additive, int depth) {
    if (additive && depth < 3 && rng_below(p->r, 3) == 0) {
        plan_sum(p, false, depth + 1);
        plan_nested(p, false, depth, sinew_op_subtract());
    }
    for (uint32_t n = rng_below(p->r, 4) + (depth == 0); n > 0; n--) {
        uint32_t choice = rng_below(p->r, depth < 3 && p->count < SCENE_MOST_OPS / 3 ? 12 : 7);
        float weight = some_weight(p->r);
        const sinew_mask *mask = rng_below(p->r, 2) ? p->s->mask : NULL;
        if (choice < 6) {
            uint32_t clip = additive ? CLIP_ADDITIVE : rng_below(p->r, CLIP_ADDITIVE);
            double time = rng_between(p->r, -0.1f, 0.6f);
            p->ops[p->count++] = sinew_op_clip(p->clips[clip], time, weight);
        } else if (choice == 6) {
            p->ops[p->count++] = sinew_op_reference(weight);
        } else if (choice < 9) {
            plan_nested(p, additive, depth, sinew_op_end(weight));
        } else if (choice == 9 || additive) {
            plan_nested(p, additive, depth, sinew_op_layer(mask, weight));
        } else {
            plan_nested(p, true, depth, sinew_op_add(mask, weight));
        }
    }
}

uint32_t scene_plan(const scene *s, sinew_clip *const *clips, rng *r, sinew_op *ops) {
    planner p = {s, clips, r, ops, 0};
    plan_sum(&p, false, 0);
    return p.count;
}
