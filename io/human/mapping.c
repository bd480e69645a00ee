/* Mapping files, which give a mesh an avatar or correct the one that it has. */
#include "../graph/text.h"
#include "../platform.h"
#include "human.h"

#include <math.h>
#include <string.h>

#define EACH_MEMBER(at, object) \
    for (void *(at) = json_object_iter(object); at; (at) = json_object_iter_next(object, at))

typedef struct mapping {
    sio_job *job;
    const sinew_mesh *mesh;
    sinew_avatar avatar;
    sinew_mesh_bone bones[SINEW_HUMAN_BONES];
    sio_list expressions;
} mapping;

void sio_known_human_bones(sio_job *job, const sinew_mesh *mesh, sinew_mesh_bone *bones) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    if (avatar && avatar->human_bones)
        memcpy(bones, avatar->human_bones, SINEW_HUMAN_BONES * sizeof *bones);
    else if (sinew_mesh_guess_human_bones(mesh, bones, NULL) == SINEW_ERROR_OUT_OF_MEMORY)
        sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
}

static bool refuse_bone(const mapping *m, const char *key, const char *name) {
    /* This fails with the core's message, which offers the nearest name. */
    sinew_mesh *none;
    sinew_mesh_derive(m->mesh, &(sinew_mesh_changes){.hips = name}, &none, &m->job->failure);
    sinew_error_prefix(&m->job->failure, "bones.%s", key);
    return false;
}

static bool read_bone(mapping *m, const char *key, json_t *value, uint64_t *listed) {
    int32_t human = sinew_find_human_bone(key);
    if (human == SINEW_NONE)
        return sio_fail(m->job, SINEW_ERROR_NOT_FOUND,
                        "bones: \"%s\" is no human bone; they are named as in VRM 1.0, such as "
                        "\"hips\", \"leftUpperArm\" and \"rightIndexProximal\"",
                        key);
    if (!json_is_string(value) && !json_is_null(value))
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA, "bones.%s: expected a bone's name or null",
                        key);
    const char *name = json_string_value(value);
    sinew_mesh_bone bone =
        name ? sinew_mesh_find_bone(m->mesh, name) : (sinew_mesh_bone){SINEW_NONE};
    if (name && bone.index == SINEW_NONE) return refuse_bone(m, key, name);
    for (sinew_human_bone i = 0; name && i < SINEW_HUMAN_BONES; i++) {
        if (m->bones[i].index != bone.index) continue;
        if (*listed >> i & 1)
            return sio_fail(m->job, SINEW_ERROR_BAD_DATA, "bones.%s: \"%s\" is %s already", key,
                            name, sinew_human_bone_name(i));
        m->bones[i].index = SINEW_NONE;
    }
    m->bones[human] = bone;
    *listed |= UINT64_C(1) << human;
    return true;
}

static bool read_bones(mapping *m, json_t *bones) {
    if (!json_is_object(bones))
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "bones: expected an object, such as {\"hips\": \"Pelvis\"}");
    sio_known_human_bones(m->job, m->mesh, m->bones);
    uint64_t listed = 0;
    EACH_MEMBER(at, bones) {
        if (!sio_ok(m->job) ||
            !read_bone(m, json_object_iter_key(at), json_object_iter_value(at), &listed))
            return false;
    }
    const char *missing = "";
    for (sinew_human_bone i = 0; missing && i < SINEW_HUMAN_BONES; i++) {
        if (m->bones[i].index == SINEW_NONE && sinew_human_bone_is_required(i))
            missing = sio_format(m->job, "%s%s%s", missing, *missing ? ", " : "",
                                 sinew_human_bone_name(i));
    }
    m->avatar.human_bones = m->bones;
    if (missing && *missing)
        sio_fail(m->job, SINEW_ERROR_BAD_DATA, "bones: a humanoid also needs %s", missing);
    return sio_ok(m->job);
}

/* Every morph of the name is bound, as the parts of a face often share them. */
static bool read_bind(const mapping *m, const char *key, void *at, sio_list *binds) {
    const char *name = json_object_iter_key(at);
    json_t *weight = json_object_iter_value(at);
    if (!json_is_number(weight) || fabs(json_number_value(weight)) > 100)
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "expressions.%s.%s: expected a weight, such as 1", key, name);
    sio_mentions others = {0};
    size_t before = binds->count;
    for (uint32_t i = 0; i < sinew_mesh_morph_count(m->mesh); i++) {
        const char *own = sinew_mesh_get_morph(m->mesh, (int32_t)i).name;
        if (sinew_mesh_find_morph(m->mesh, own) == (int32_t)i) sio_mention(&others, own);
        if (strcmp(own, name) != 0) continue;
        sinew_morph_bind *bind = sio_append(m->job, binds, 1, sizeof *bind);
        if (bind) *bind = (sinew_morph_bind){i, (float)json_number_value(weight)};
    }
    return binds->count > before ||
           sio_fail(m->job, SINEW_ERROR_NOT_FOUND,
                    "expressions.%s: no morph named \"%s\"; the model has %s", key, name,
                    others.count ? sio_mentions_text(m->job, &others) : "none");
}

/* One that the avatar has already keeps all but its morphs. */
static bool read_expression(mapping *m, const char *key, json_t *morphs) {
    if (!json_is_object(morphs) || !*key)
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "expressions.%s: expected a name with morphs and their weights, such as "
                        "\"happy\": {\"smile\": 1}",
                        key);
    sio_list binds = {0};
    EACH_MEMBER(at, morphs) {
        if (!read_bind(m, key, at, &binds)) return false;
    }
    const char *preset = sio_preset_named(key);
    sinew_expression *all = m->expressions.items, *own = NULL;
    for (size_t i = 0; i < m->expressions.count; i++) {
        if (strcmp(all[i].name, key) == 0 || (!own && preset && strcmp(all[i].name, preset) == 0))
            own = &all[i];
    }
    if (!own) {
        own = sio_append(m->job, &m->expressions, 1, sizeof *own);
        if (!own) return false;
        *own = (sinew_expression){.name = preset ? preset : key, .preset = preset != NULL};
    }
    own->morphs = binds.items;
    own->morph_count = (uint32_t)binds.count;
    return true;
}

static bool read_expressions(mapping *m, json_t *expressions) {
    if (!json_is_object(expressions))
        return sio_fail(m->job, SINEW_ERROR_BAD_DATA,
                        "expressions: expected an object, such as {\"happy\": {\"smile\": 1}}");
    size_t count = m->avatar.expression_count;
    sinew_expression *kept = sio_append(m->job, &m->expressions, count, sizeof *kept);
    if (!kept) return false;
    if (count) memcpy(kept, m->avatar.expressions, count * sizeof *kept);
    EACH_MEMBER(at, expressions) {
        if (!read_expression(m, json_object_iter_key(at), json_object_iter_value(at))) return false;
    }
    m->avatar.expressions = m->expressions.items;
    m->avatar.expression_count = (uint32_t)m->expressions.count;
    return true;
}

static bool read_key(mapping *m, const char *key, json_t *value) {
    if (strcmp(key, "bones") == 0) return read_bones(m, value);
    if (strcmp(key, "expressions") == 0) return read_expressions(m, value);
    if (strcmp(key, "t_pose") != 0)
        return sio_fail(
            m->job, SINEW_ERROR_BAD_DATA,
            "unknown key \"%s\"; a mapping has \"bones\", \"expressions\" and \"t_pose\"", key);
    m->avatar.t_pose = json_is_true(value);
    return json_is_boolean(value) ||
           sio_fail(m->job, SINEW_ERROR_BAD_DATA, "t_pose: expected true or false");
}

static sinew_mesh *read_mapping(sio_job *job, const sinew_mesh *mesh, sio_bytes bytes) {
    mapping m = {.job = job, .mesh = mesh};
    if (sinew_mesh_avatar(mesh)) m.avatar = *sinew_mesh_avatar(mesh);
    json_t *root = sio_parse_relaxed(job, sio_text_of_file(job, bytes));
    if (!json_is_object(root))
        sio_fail(job, SINEW_ERROR_BAD_DATA, "a mapping is one JSON object, in curly brackets");
    EACH_MEMBER(at, root) {
        if (!read_key(&m, json_object_iter_key(at), json_object_iter_value(at))) break;
    }
    sinew_mesh *mapped = NULL;
    if (sio_ok(job))
        sinew_mesh_derive(mesh, &(sinew_mesh_changes){.avatar = &m.avatar}, &mapped, &job->failure);
    json_decref(root);
    return mapped;
}

sinew_model *sio_map(sio_job *job, const sinew_model *model, sio_bytes text) {
    const sinew_mesh *own = sinew_model_mesh(model);
    sinew_mesh *mesh = read_mapping(job, own, text);
    if (!mesh) return NULL;
    sinew_model *mapped = NULL;
    uint32_t count = sinew_model_clip_count(model);
    const sinew_clip **clips = sio_allocate(job, count, sizeof(const sinew_clip *));
    for (uint32_t i = 0; clips && i < count; i++) clips[i] = sinew_model_clip(model, i);
    if (clips && sinew_mesh_hash(mesh) == sinew_mesh_hash(own)) {
        mapped = sinew_model_retain(model);
    } else if (clips) {
        if (sinew_model_has_graph(model))
            sio_warn(job, "the pack's graph is left out, as it was made without the mapping");
        sinew_model_create(&(sinew_model_desc){.mesh = mesh, .clips = clips, .clip_count = count},
                           &mapped, &job->failure);
    }
    sinew_mesh_release(mesh);
    return mapped;
}

sinew_model *sio_map_from_file(sio_job *job, const sinew_model *model, const char *path) {
    const void *given = NULL;
    void *owned = NULL;
    size_t size = 0;
    if (job->options.read)
        sio_host_read(job, path, &given, &size);
    else
        given = owned = sio_read_file(job, path, &size);
    sinew_model *mapped =
        sio_ok(job) ? sio_map(job, model, (sio_bytes){size ? given : "", size}) : NULL;
    sinew_free(job->options.allocator, owned);
    return mapped;
}
