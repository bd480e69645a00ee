#include "text.h"

#include "../limit.h"
#include "../platform.h"

#include <string.h>

static bool check_limits(sio_job *job, json_t *value, int depth) {
    if (depth >= SINEW_MAX_ITEM_DEPTH)
        return sio_fail(job, SINEW_ERROR_LIMIT,
                        "the JSON is nested more than %d deep, which only a glTF may be",
                        SINEW_MAX_ITEM_DEPTH);
    if (json_object_size(value) > SINEW_MAX_ITEM_MEMBERS)
        return sio_fail(job, SINEW_ERROR_LIMIT, "an object has more than %d keys",
                        SINEW_MAX_ITEM_MEMBERS);
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!check_limits(job, json_array_get(value, i), depth + 1)) return false;
    }
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        if (!check_limits(job, json_object_iter_value(at), depth + 1)) return false;
    }
    return true;
}

sio_bytes sio_text_of_file(sio_job *job, sio_bytes bytes) {
    sio_check_file_size(job, bytes.size);
    sio_count_input(job, bytes.size);
    sio_bytes text = sio_decode_text(job, bytes);
    if (!text.size) sio_fail(job, SINEW_ERROR_BAD_DATA, "the file is empty");
    return text;
}

json_t *sio_parse_relaxed(sio_job *job, sio_bytes text) {
    json_t *root = sio_parse_json(job, text, SIO_JSON_OURS);
    if (root && check_limits(job, root, 0)) return root;
    json_decref(root);
    return NULL;
}

void sio_copy_json(sinew_item *parent, const char *key, json_t *value) {
    /* An object or a list that is there already would be added to. */
    if (key && sinew_item_get(parent, key)) sinew_item_set_null(parent, key);
    if (json_is_object(value)) {
        sinew_item *object = sinew_item_object(parent, key);
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
            sio_copy_json(object, json_object_iter_key(at), json_object_iter_value(at));
    } else if (json_is_array(value)) {
        sinew_item *list = sinew_item_list(parent, key);
        for (size_t i = 0; i < json_array_size(value); i++)
            sio_copy_json(list, NULL, json_array_get(value, i));
    } else if (json_is_string(value)) {
        sinew_item_set_text(parent, key, json_string_value(value));
    } else if (json_is_number(value)) {
        sinew_item_set_number(parent, key, json_number_value(value));
    } else if (json_is_boolean(value)) {
        sinew_item_set_bool(parent, key, json_is_true(value));
    } else {
        sinew_item_set_null(parent, key);
    }
}

static bool check_item_call(sio_job *job, const sinew_item *parent, const char *key,
                            const char *source) {
    if (source && sinew_item_get_kind(parent) == (key ? SINEW_ITEM_OBJECT : SINEW_ITEM_LIST))
        return sio_ok(job);
    sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
             "JSON is needed, and an object with a key or a list with none");
    return false;
}

static void set_item(sio_job *job, sinew_item *parent, const char *key, sio_bytes text) {
    json_t *value = sio_parse_relaxed(job, text);
    if (value) sio_copy_json(parent, key, value);
    json_decref(value);
}

sinew_result sinew_item_set_json(sinew_item *parent, const char *key, const char *json,
                                 sinew_error *error) {
    sio_job job;
    sio_begin(&job, NULL, NULL);
    if (check_item_call(&job, parent, key, json))
        set_item(&job, parent, key,
                 sio_decode_text(&job, (sio_bytes){(const uint8_t *)json, strlen(json)}));
    return sio_end(&job, error);
}

sinew_result sinew_item_load_json(sinew_item *parent, const char *key, const char *path,
                                  const sinew_load_options *options, sinew_error *error) {
    sio_job job;
    sio_begin(&job, path, options);
    sio_limit_memory(&job);
    size_t size = 0;
    void *bytes =
        check_item_call(&job, parent, key, path) ? sio_read_file(&job, path, &size) : NULL;
    if (bytes) set_item(&job, parent, key, sio_text_of_file(&job, (sio_bytes){bytes, size}));
    sinew_free(job.options.allocator, bytes);
    return sio_end(&job, error);
}
