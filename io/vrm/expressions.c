/* Expressions: their names, what they move, and in a VRMA their curves. */
#include "../human/human.h"
#include "vrm.h"

#include <string.h>

typedef struct reader {
    vrm *v;
    sio_names names;
    sio_list morphs, materials; /* The binds of the expression in hand. */
} reader;

static uint32_t list_size(const reader *r, const char *list) {
    return (uint32_t)json_array_size(sio_json_list(r->v->root, list).value);
}

/* A node outside the scene has lost its mesh, and that has been mentioned. */
static void bind_morph(reader *r, sio_json bind, const gltf_node *node, float weight) {
    if (node->mesh == SINEW_NONE && sio_json_get(bind, "node").value &&
        sio_json_get(sio_json_follow(sio_json_get(bind, "node"), "nodes"), "mesh").value)
        return;
    int32_t target =
        sio_vrm_index(sio_json_get(bind, "index"), node->morph_count, "morph target", "bind");
    sinew_morph_bind *added =
        target == SINEW_NONE ? NULL : sio_append(bind.job, &r->morphs, 1, sizeof *added);
    if (added) *added = (sinew_morph_bind){node->first_morph + (uint32_t)target, weight};
}

static void bind_material(reader *r, int32_t material, const char *property, const float *target) {
    if (material == SINEW_NONE || r->v->g->source->clips_only) return;
    sinew_material_bind *added = sio_append(r->v->job, &r->materials, 1, sizeof *added);
    /* The model keeps a copy too, for each material of the name. */
    if (!added || !sio_charge(r->v->job, strlen(property), 3)) return;
    added->property = sio_format(r->v->job, "%s", property);
    added->material = (uint32_t)material;
    memcpy(added->target, target, sizeof added->target);
}

static int32_t material_of(const reader *r, sio_json bind) {
    if (!bind.value) return SINEW_NONE;
    return sio_vrm_index(sio_json_get(bind, "material"), list_size(r, "materials"), "material",
                         "bind");
}

static void read_binds(reader *r, sio_json json) {
    sio_json list = sio_json_get(json, "morphTargetBinds");
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        sio_json bind = sio_vrm_item(list, i);
        int32_t node = sio_vrm_node(r->v, bind, "bind");
        float weight = sio_vrm_number(bind, "weight", 1, -VRM_LARGEST, VRM_LARGEST);
        if (node != SINEW_NONE) bind_morph(r, bind, &r->v->g->nodes[node], weight);
    }
    list = sio_json_get(json, "materialColorBinds");
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        sio_json bind = sio_vrm_item(list, i);
        float target[4] = {0, 0, 0, 1};
        sio_vrm_numbers(bind, "targetValue", target, 4);
        const char *property = sio_vrm_text(bind, "type");
        bind_material(r, material_of(r, bind), *property ? property : "color", target);
    }
    list = sio_json_get(json, "textureTransformBinds");
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        sio_json bind = sio_vrm_item(list, i);
        float target[4] = {1, 1, 0, 0};
        sio_vrm_numbers(bind, "scale", target, 2);
        sio_vrm_numbers(bind, "offset", target + 2, 2);
        bind_material(r, material_of(r, bind), "textureTransform", target);
    }
}

static void read_old_morph_bind(reader *r, sio_json bind) {
    const gltf *g = r->v->g;
    int32_t mesh =
        sio_vrm_index(sio_json_get(bind, "mesh"), list_size(r, "meshes"), "mesh", "bind");
    float weight = sio_vrm_number(bind, "weight", 100, -VRM_LARGEST, VRM_LARGEST) / 100;
    if (!sio_charge(g->job, g->mesh_node_count, 1)) return;
    for (uint32_t i = 0; i < g->mesh_node_count; i++) {
        const gltf_node *node = &g->nodes[g->mesh_nodes[i]];
        if (node->mesh == mesh) bind_morph(r, bind, node, weight);
    }
}

static void read_old_material_bind(reader *r, sio_json bind) {
    static const char *const renamed[][2] = {
        {"_Color", "color"},           {"_EmissionColor", "emissionColor"},
        {"_ShadeColor", "shadeColor"}, {"_OutlineColor", "outlineColor"},
        {"_RimColor", "rimColor"},     {"_MainTex_ST", "textureTransform"}};
    const char *name = sio_vrm_text(bind, "materialName");
    const char *property = sio_vrm_text(bind, "propertyName");
    float target[4] = {0, 0, 0, 1};
    sio_vrm_numbers(bind, "targetValue", target, 4);
    /* Unity's textures start at the bottom. */
    if (strcmp(property, "_MainTex_ST") == 0) target[3] = 1 - target[3] - target[1];
    for (size_t i = 0; i < SIO_COUNT(renamed); i++) {
        if (strcmp(property, renamed[i][0]) == 0) property = renamed[i][1];
    }
    json_t *materials = sio_json_list(bind, "materials").value;
    bool found = false;
    if (!sio_charge(bind.job, json_array_size(materials), 1)) return;
    for (size_t i = 0; i < json_array_size(materials); i++) {
        const char *own = json_string_value(json_object_get(json_array_get(materials, i), "name"));
        if (!own || strcmp(own, name) != 0) continue;
        bind_material(r, (int32_t)i, property, target);
        found = true;
    }
    if (!found) sio_json_warn(bind, "there is no material \"%s\"; the bind is left out", name);
}

static void read_each(reader *r, sio_json list, void (*read)(reader *, sio_json)) {
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        sio_json item = sio_vrm_item(list, i);
        if (item.value) read(r, item);
    }
}

static void read_effects(reader *r, sio_json json, sinew_expression *out) {
    static const char *const overrides[] = {"none", "block", "blend", NULL};
    r->morphs = r->materials = (sio_list){0};
    if (r->v->kind == VRM_OLD) {
        read_each(r, sio_json_get(json, "binds"), read_old_morph_bind);
        read_each(r, sio_json_get(json, "materialValues"), read_old_material_bind);
    } else {
        read_binds(r, json);
        out->mouth = sio_vrm_choice(json, "overrideMouth", overrides);
        out->blink = sio_vrm_choice(json, "overrideBlink", overrides);
        out->look = sio_vrm_choice(json, "overrideLookAt", overrides);
    }
    out->binary = sio_vrm_flag(json, "isBinary");
    out->morphs = r->morphs.items;
    out->morph_count = (uint32_t)r->morphs.count;
    out->materials = r->materials.items;
    out->material_count = (uint32_t)r->materials.count;
}

static void add_expression(reader *r, sio_json json, const char *name, bool preset) {
    vrm *v = r->v;
    int32_t node = v->kind == VRM_MOTION ? sio_vrm_node(v, json, "expression") : 0;
    if (!json.value || node == SINEW_NONE) return;
    if (!*name) {
        sio_json_warn(json, "it has no name; the expression is left out");
        return;
    }
    if (v->kind == VRM_MOTION && preset && strncmp(name, "look", 4) == 0) {
        sio_json_warn(json, "a VRMA moves the gaze with \"lookAt\"; the expression is left out");
        return;
    }
    const char *unique = sio_names_unique(v->job, &r->names, sio_format(v->job, "%s", name));
    sinew_expression *added = sio_vrm_add_part(json, &v->expressions, sizeof *added);
    if (!unique || !added) return;
    bool renamed = strcmp(unique, name) != 0;
    if (renamed)
        sio_json_warn(json, "another expression is called \"%s\"; this one is now \"%s\"", name,
                      unique);
    *added = (sinew_expression){.name = unique, .preset = preset && !renamed};
    if (v->kind != VRM_MOTION) {
        read_effects(r, json, added);
        return;
    }
    int32_t *kept = sio_append(v->job, &v->expression_nodes, 1, sizeof *kept);
    if (kept) *kept = node;
}

/* Presets go first, so that they keep their names. */
static void read_old_groups(reader *r) {
    sio_json groups =
        sio_json_get(sio_vrm_object(r->v->root, "blendShapeMaster"), "blendShapeGroups");
    uint32_t count = sio_vrm_count(groups);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            json_t *word = json_object_get(json_array_get(groups.value, i), "presetName");
            const char *preset =
                json_is_string(word) ? sio_preset_named(json_string_value(word)) : NULL;
            if ((preset == NULL) != pass) continue;
            sio_json group = sio_vrm_item(groups, i);
            add_expression(r, group, preset ? preset : sio_vrm_text(group, "name"), preset);
        }
    }
}

static void read_map(reader *r, sio_json map, bool presets) {
    for (void *at = json_object_iter(map.value); at; at = json_object_iter_next(map.value, at)) {
        const char *name = json_object_iter_key(at);
        sio_json json = sio_vrm_object(map, name);
        const char *preset = presets ? sio_preset_named(name) : NULL;
        if (presets && !preset)
            sio_json_warn(json, "there is no such preset; it is taken as a custom expression");
        add_expression(r, json, preset ? preset : name, preset);
    }
}

void sio_vrm_read_expressions(vrm *v) {
    reader r = {.v = v};
    if (v->kind == VRM_OLD) {
        read_old_groups(&r);
        return;
    }
    sio_json expressions = sio_vrm_object(v->root, "expressions");
    read_map(&r, sio_vrm_object(expressions, "preset"), true);
    read_map(&r, sio_vrm_object(expressions, "custom"), false);
}

/* The weight is the x of the translation. */
static void add_curve(sio_job *job, sio_list *tracks, sinew_track track, const char *expression) {
    size_t count = sio_track_floats(&track) / 3;
    float *values = sio_allocate(job, count, sizeof *values);
    sinew_track *added = sio_append(job, tracks, 1, sizeof *added);
    if (!values || !added) return;
    for (size_t i = 0; i < count; i++) values[i] = track.values[i * 3];
    *added = track;
    added->name = sio_format(job, SINEW_EXPRESSION_PREFIX "%s", expression);
    added->channel = SINEW_CHANNEL_CURVE;
    added->values = values;
}

void sio_vrm_add_curves(vrm *v) {
    const sinew_bone *bones = v->g->scene->bones.items;
    const int32_t *nodes = v->expression_nodes.items;
    sinew_clip_desc *clips = v->g->scene->clips.items;
    for (sinew_clip_desc *clip = clips; clip < clips + v->g->scene->clips.count; clip++) {
        if (!clip->track_count) continue;
        sio_list tracks = {0};
        sinew_track *own = sio_append(v->job, &tracks, clip->track_count, sizeof *own);
        if (!own) return;
        memcpy(own, clip->tracks, clip->track_count * sizeof *own);
        for (size_t i = 0; i < v->expression_nodes.count; i++) {
            int32_t bone = v->g->nodes[nodes[i]].bone;
            for (uint32_t k = 0; bone != SINEW_NONE && k < clip->track_count; k++) {
                const sinew_track *track = &clip->tracks[k];
                if (track->channel == SINEW_CHANNEL_TRANSLATION && track->name == bones[bone].name)
                    add_curve(v->job, &tracks, *track, v->avatar->expressions[i].name);
            }
        }
        clip->tracks = tracks.items;
        clip->track_count = (uint32_t)tracks.count;
    }
}
