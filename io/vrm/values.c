/* Getters that mend what they can. */
#include "vrm.h"

#include <math.h>

static bool forgiven(sio_json at) {
    bool failed = !sio_ok(at.job);
    sio_forgive(at.job, "it is ignored");
    return failed;
}

static sio_json as_object(sio_json value) {
    if (value.value && !json_is_object(value.value)) sio_json_fail(value, "expected an object");
    if (forgiven(value)) value.value = NULL;
    return value;
}

sio_json sio_vrm_object(sio_json parent, const char *key) {
    return as_object(sio_json_get(parent, key));
}

uint32_t sio_vrm_count(sio_json array) {
    uint32_t count = sio_json_count(array);
    return forgiven(array) ? 0 : count;
}

sio_json sio_vrm_item(sio_json array, uint32_t index) {
    return as_object(sio_json_item(array, index));
}

bool sio_vrm_flag(sio_json parent, const char *key) {
    bool flag = sio_json_bool(sio_json_get(parent, key));
    return !forgiven(parent) && flag;
}

const char *sio_vrm_text(sio_json parent, const char *key) {
    const char *text = sio_json_string(sio_json_get(parent, key));
    return forgiven(parent) ? "" : text;
}

uint32_t sio_vrm_choice(sio_json parent, const char *key, const char *const *words) {
    uint32_t choice = sio_json_choice(sio_json_get(parent, key), words);
    return forgiven(parent) ? 0 : choice;
}

static float clamped(sio_json value, float fallback, float least, float most) {
    float number = sio_json_float(value, fallback), kept = fminf(fmaxf(number, least), most);
    if (kept != number)
        sio_json_warn(value, "%g is too %s; %g is used", number, kept < number ? "large" : "small",
                      kept);
    return kept;
}

float sio_vrm_number(sio_json parent, const char *key, float fallback, float least, float most) {
    float number = clamped(sio_json_get(parent, key), fallback, least, most);
    return forgiven(parent) ? fallback : number;
}

void sio_vrm_numbers(sio_json parent, const char *key, float *out, uint32_t count) {
    sio_json array = sio_json_get(parent, key);
    float numbers[4];
    sio_json_floats(array, numbers, count);
    if (forgiven(array) || !array.value) return;
    for (uint32_t i = 0; i < count; i++)
        out[i] = clamped(sio_json_item(array, i), 0, -VRM_LARGEST, VRM_LARGEST);
}

sinew_vec3 sio_vrm_vector(const vrm *v, sio_json parent, const char *key, sinew_vec3 fallback) {
    float n[3] = {fallback.x, fallback.y, fallback.z};
    if (v->kind != VRM_OLD) {
        sio_vrm_numbers(parent, key, n, 3);
        return (sinew_vec3){n[0], n[1], n[2]};
    }
    static const char *const keys[] = {"x", "y", "z"};
    sio_json object = sio_vrm_object(parent, key);
    if (!object.value) return fallback;
    for (int i = 0; i < 3; i++)
        n[i] = sio_vrm_number(object, keys[i], 0, -VRM_LARGEST, VRM_LARGEST);
    return (sinew_vec3){n[0], n[1], 0 - n[2]};
}

int32_t sio_vrm_index(sio_json value, uint32_t count, const char *what, const char *part) {
    double number = json_number_value(value.value);
    if (!json_is_number(value.value))
        sio_json_warn(value, "expected the index of a %s; the %s is left out", what, part);
    else if (number < 0 || number >= count || number != floor(number))
        sio_json_warn(value, "there is no %s %.10g; the %s is left out", what, number, part);
    else if (sio_ok(value.job))
        return (int32_t)number;
    return SINEW_NONE;
}

int32_t sio_vrm_index_at(sio_json array, uint32_t at, uint32_t count, const char *what) {
    sio_json item = sio_json_item(array, at);
    return forgiven(item) ? SINEW_NONE : sio_vrm_index(item, count, what, "entry");
}

int32_t sio_vrm_node(const vrm *v, sio_json object, const char *part) {
    if (!object.value) return SINEW_NONE;
    return sio_vrm_index(sio_json_get(object, "node"), v->g->node_count, "node", part);
}

sio_json sio_vrm_extension(sio_json owner, const char *name, char major) {
    /* Whatever else "extensions" may be, it is not for these readers to mention. */
    if (!json_object_get(json_object_get(owner.value, "extensions"), name)) owner.value = NULL;
    sio_json extension = sio_vrm_object(sio_json_get(owner, "extensions"), name);
    const char *version = sio_vrm_text(extension, "specVersion");
    if (*version && (version[0] != major || (version[1] && version[1] != '.'))) {
        sio_json_warn(sio_json_get(extension, "specVersion"),
                      "sinew reads version %c.x, not \"%s\"; the extension is left out", major,
                      version);
        extension.value = NULL;
    }
    return extension;
}

void *sio_vrm_add_part(sio_json at, sio_list *list, size_t item_size) {
    if (list->count < SINEW_MAX_AVATAR_PARTS) return sio_append(at.job, list, 1, item_size);
    sio_json_warn(at, "an avatar can have only %d of these; it is left out",
                  SINEW_MAX_AVATAR_PARTS);
    return NULL;
}
