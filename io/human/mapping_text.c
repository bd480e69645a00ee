/* Writes what is known of a mesh's human bones as a mapping file, for a person to correct. */
#include "human.h"

#include <jansson.h>
#include <string.h>

typedef struct text {
    sio_job *job;
    sio_list characters;
} text;

static int put_bytes(const char *bytes, size_t size, void *context) {
    text *t = context;
    char *end = sio_append(t->job, &t->characters, size, 1);
    if (end) memcpy(end, bytes, size);
    return end ? 0 : -1;
}

static void put(text *t, const char *words) {
    if (words) put_bytes(words, strlen(words), t);
}

/* In ASCII, so that nothing in a name acts on a terminal. */
static void put_name(text *t, const char *name) {
    json_t *string =
        json_string(sio_string(t->job, (sio_bytes){(const uint8_t *)name, strlen(name)}));
    if (json_dump_callback(string, put_bytes, t, JSON_ENCODE_ANY | JSON_ENSURE_ASCII))
        sio_fail(t->job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    json_decref(string);
}

static void put_mapping(text *t, const sinew_mesh *mesh) {
    sinew_mesh_bone bones[SINEW_HUMAN_BONES];
    sio_known_human_bones(t->job, mesh, bones);
    put(t, "{\n  \"bones\": {\n");
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES && sio_ok(t->job); i++) {
        const char *name = sinew_mesh_get_bone(mesh, bones[i]).name;
        put(t, sio_format(t->job, "    \"%s\": ", sinew_human_bone_name(i)));
        if (name) put_name(t, name);
        put(t, name ? "" : "null");
        put(t, i + 1 < SINEW_HUMAN_BONES ? "," : "");
        put(t, !name && sinew_human_bone_is_required(i) ? " // required\n" : "\n");
    }
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    put(t, "  },\n  \"expressions\": {},\n  \"t_pose\": ");
    put(t, avatar && avatar->t_pose ? "true\n}\n" : "false\n}\n");
}

sinew_result sinew_export_mapping(const sinew_mesh *mesh, const sinew_allocator *allocator,
                                  char **out, sinew_error *error) {
    sio_job job;
    sio_begin(&job, NULL, &(sinew_load_options){.allocator = allocator});
    if (out) *out = NULL;
    if (mesh && out) {
        text t = {.job = &job};
        put_mapping(&t, mesh);
        *out = sio_hand_over(&job, &t.characters, NULL);
    } else {
        sio_fail(&job, SINEW_ERROR_INVALID_ARGUMENT, "a required argument is NULL");
    }
    return sio_end(&job, error);
}
