/* Builds the JSON document and joins it with the binary chunk. */
#include "writer.h"

#include "../platform.h"

#include <string.h>

static void note_failure(glb *w, int status) {
    if (status) sio_fail(w->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
}

void sio_glb_set(glb *w, json_t *object, const char *key, json_t *value) {
    note_failure(w, json_object_set_new(object, key, value));
}

uint32_t sio_glb_add(glb *w, json_t *object, const char *key, json_t *item) {
    if (!json_object_get(object, key)) sio_glb_set(w, object, key, json_array());
    json_t *array = json_object_get(object, key);
    uint32_t index = (uint32_t)json_array_size(array);
    note_failure(w, json_array_append_new(array, item));
    return index;
}

json_t *sio_glb_text(glb *w, const char *text) {
    return json_string(sio_string(w->job, (sio_bytes){(const uint8_t *)text, strlen(text)}));
}

json_t *sio_glb_item(glb *w, const char *list, const char *name, uint32_t *index) {
    uint32_t added = sio_glb_add(w, w->root, list, json_object());
    json_t *item = json_array_get(json_object_get(w->root, list), added);
    if (name && *name) sio_glb_set(w, item, "name", sio_glb_text(w, name));
    if (index) *index = added;
    return item;
}

json_t *sio_glb_numbers(const float *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        if (json_array_append_new(array, json_real(numbers[i])) == 0) continue;
        json_decref(array);
        return NULL;
    }
    return array;
}

typedef struct printing {
    glb *w;
    sio_list text;
} printing;

static int keep_text(const char *text, size_t size, void *context) {
    printing *p = context;
    char *end = sio_append(p->w->job, &p->text, size, 1);
    if (end) memcpy(end, text, size);
    return end ? 0 : -1;
}

/* Nine digits bring a float back to the same bits. */
static void print_document(void *context) {
    printing *p = context;
    note_failure(
        p->w, json_dump_callback(p->w->root, keep_text, p, JSON_COMPACT | JSON_REAL_PRECISION(9)));
}

static uint64_t chunk_size(const sio_list *content) {
    return content->count ? GLB_CHUNK_HEADER_BYTES + ((uint64_t)content->count + 3) / 4 * 4 : 0;
}

static uint8_t *put_chunk(uint8_t *at, uint32_t type, const sio_list *content, char padding) {
    if (!content->count) return at;
    size_t length = (size_t)chunk_size(content) - GLB_CHUNK_HEADER_BYTES;
    sio_write_unsigned(at, 4, (uint32_t)length);
    sio_write_unsigned(at + 4, 4, type);
    at += GLB_CHUNK_HEADER_BYTES;
    memcpy(at, content->items, content->count);
    memset(at + content->count, padding, length - content->count);
    return at + length;
}

static void *assemble(glb *w, size_t *size) {
    if (w->binary.count)
        sio_glb_add(w, w->root, "buffers",
                    json_pack("{sI}", "byteLength", (json_int_t)w->binary.count));
    printing p = {.w = w};
    if (!sio_in_c_locale(w->job, print_document, &p) || !sio_ok(w->job)) return NULL;

    uint64_t total = GLB_HEADER_BYTES + chunk_size(&p.text) + chunk_size(&w->binary);
    if (total > UINT32_MAX) {
        sio_fail(w->job, SINEW_ERROR_LIMIT, "the model is larger than a GLB's limit of 4 GiB");
        return NULL;
    }
    uint8_t *file = sinew_allocate(w->job->options.allocator, (size_t)total, 1);
    note_failure(w, !file);
    if (!file) return NULL;
    sio_write_unsigned(file, 4, GLB_MAGIC);
    sio_write_unsigned(file + 4, 4, 2);
    sio_write_unsigned(file + 8, 4, (uint32_t)total);
    uint8_t *end = put_chunk(file + GLB_HEADER_BYTES, GLB_CHUNK_JSON, &p.text, ' ');
    put_chunk(end, GLB_CHUNK_BINARY, &w->binary, 0);
    *size = (size_t)total;
    return file;
}

void sio_glb_begin(glb *w, sio_job *job, const sinew_model *model) {
    *w = (glb){.job = job, .model = model, .mesh = sinew_model_mesh(model)};
    w->root = json_pack("{s{ss+ss}sis[{}]}", "asset", "generator", "sinew ", sinew_version(),
                        "version", "2.0", "scene", 0, "scenes");
    note_failure(w, !w->root);
    if (sio_glb_write_materials(w) && sio_glb_write_rig(w)) sio_glb_write_clips(w);
}

void *sio_glb_finish(glb *w, size_t *size) {
    void *file = sio_ok(w->job) ? assemble(w, size) : NULL;
    json_decref(w->root);
    return file;
}

/* The credit at least has a place in glTF, and most avatars' licences ask for it. */
static void mention_avatar(glb *w, const sinew_avatar *avatar) {
    const char *parts[] = {avatar->title, avatar->authors, avatar->licence}, *credit = "";
    for (size_t i = 0; credit && i < SIO_COUNT(parts); i++) {
        if (*parts[i]) credit = sio_format(w->job, "%s%s%s", credit, *credit ? "; " : "", parts[i]);
    }
    if (credit && *credit)
        sio_glb_set(w, json_object_get(w->root, "asset"), "copyright", sio_glb_text(w, credit));

    const struct {
        bool present;
        const char *name;
    } lost[] = {{avatar->human_bones != NULL, "human bones"},
                {avatar->expression_count > 0, "expressions"},
                {avatar->gaze.kind || avatar->has_gaze_source, "gaze"},
                {avatar->constraint_count > 0, "constraints"},
                {avatar->spring_count > 0, "springs"}};
    const char *list = "";
    for (size_t i = 0; list && i < SIO_COUNT(lost); i++) {
        if (lost[i].present)
            list = sio_format(w->job, "%s%s%s", list, *list ? ", " : "", lost[i].name);
    }
    if (list && *list)
        sio_warn(w->job, "a GLB cannot hold the avatar (%s), so it was left out; a pack keeps it%s",
                 list,
                 avatar->expression_count && sinew_mesh_morph_count(w->mesh) &&
                         sinew_model_clip_count(w->model)
                     ? ". Expressions in clips were written as morph weights"
                     : "");
}

void *sio_write_glb(sio_job *job, const sinew_model *model, size_t *size) {
    glb w;
    sio_glb_begin(&w, job, model);
    const sinew_avatar *avatar = sinew_mesh_avatar(w.mesh);
    if (avatar) mention_avatar(&w, avatar);
    return sio_glb_finish(&w, size);
}
