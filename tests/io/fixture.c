#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

sinew_load_options options;
char warnings[8192];
int warning_count;

typedef struct owned {
    struct owned *next;
    sinew_model *model;
    _Alignas(16) char bytes[];
} owned;

static owned *everything;
static const char *folder;

static owned *own(size_t size) {
    owned *item = calloc(1, sizeof *item + size);
    if (!item) abort();
    item->next = everything;
    return everything = item;
}

void *scratch(size_t size) {
    return own(size)->bytes;
}

const sinew_model *keep(sinew_model *model) {
    return own(0)->model = model;
}

const char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = scratch(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *replaced(const char *text, const char *old, const char *replacement) {
    const char *at = strstr(text, old);
    if (!at) fail_msg("the fixture has no %s", old);
    return at ? text_of("%.*s%s%s", (int)(at - text), text, replacement, at + strlen(old)) : text;
}

const char *repeated(const char *text, size_t count) {
    size_t length = strlen(text);
    char *all = scratch(length * count + 1);
    for (size_t i = 0; i < length * count; i++) all[i] = text[i % length];
    return all;
}

blob blob_of(const char *text) {
    return (blob){(uint8_t *)text_of("%s", text), strlen(text)};
}

void keep_warning(const char *message, void *user) {
    (void)user;
    size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", message);
    warning_count++;
}

void check_warning(const char *text, const char *file, int line) {
    if (strstr(warnings, text)) return;
    print_error("expected a warning with \"%s\", got: %s\n", text, warnings);
    _fail(file, line);
}

int fixture_begin(void **state) {
    (void)state;
    options = (sinew_load_options){.exact = true, .keep_vertex_order = true};
    options.warning = keep_warning;
    warnings[0] = 0;
    warning_count = 0;
    forget_accessors();
    return 0;
}

int fixture_end(void **state) {
    (void)state;
    int failed = folder ? remove_tree(folder) : 0;
    folder = NULL;
    while (everything) {
        owned *item = everything;
        everything = item->next;
        sinew_model_release(item->model);
        free(item);
    }
    return failed;
}

const char *path_of(const char *name) {
    if (!folder) folder = make_temporary_folder();
    assert_non_null(folder);
    return text_of("%s/%s", folder, name);
}

const char *write_file(const char *name, blob content) {
    const char *path = path_of(name);
    FILE *file = sos_open(path, "wb");
    if (!file) abort();
    assert_int_equal(fwrite(content.bytes, 1, content.size, file), content.size);
    assert_int_equal(fclose(file), 0);
    return path;
}

blob read_file(const char *path) {
    enum { MOST = 1 << 18 };
    blob content = {scratch(MOST + 1), 0};
    FILE *file = sos_open(path, "rb");
    if (!file) abort();
    content.size = fread(content.bytes, 1, MOST, file);
    fclose(file);
    return content;
}

/* An exact copy on the heap lets the sanitizer see a read past the end, or after the load. */
static sinew_result load_copy(blob file, sinew_model **model) {
    void *copy = file.size ? malloc(file.size) : NULL;
    if (copy) memcpy(copy, file.bytes, file.size);
    sinew_result result =
        sinew_load_memory(copy, file.size, "dir/test.file", &options, model, &last_error);
    free(copy);
    return result;
}

sinew_result try_load(blob file) {
    sinew_model *model = NULL;
    sinew_result result = load_copy(file, &model);
    assert_true(result ? !model : model != NULL);
    if (result) assert_memory_equal(last_error.message, "dir/test.file: ", 15);
    sinew_model_release(model);
    return result;
}

const sinew_model *load(blob file) {
    sinew_model *model = NULL;
    expect_ok(load_copy(file, &model));
    return keep(model);
}

const sinew_model *load_gltf(const char *body) {
    return load(blob_of(gltf_text(body, NULL)));
}

const sinew_mesh *load_mesh(const char *body) {
    return sinew_model_mesh(load_gltf(body));
}

sinew_result try_load_path(const char *path) {
    sinew_model *model = NULL;
    sinew_result result = sinew_load(path, &options, &model, &last_error);
    keep(model);
    return result;
}

const sinew_model *load_path(const char *path) {
    sinew_model *model = NULL;
    expect_ok(sinew_load(path, &options, &model, &last_error));
    return keep(model);
}

moment moment_of(const sinew_model *model, int32_t clip, double time) {
    moment at = {.mesh = sinew_model_mesh(model)};
    size_t size = sinew_pose_bytes(at.mesh);
    at.pose = sinew_pose_init(at.mesh, scratch(size), size);
    at.model = scratch(sinew_mesh_bone_count(at.mesh) * sizeof *at.model);
    at.weights = scratch(sinew_mesh_morph_count(at.mesh) * sizeof *at.weights);
    if (clip != SINEW_NONE)
        expect_ok(
            sinew_pose_sample(at.pose, sinew_model_clip(model, (uint32_t)clip), time, &last_error));
    sinew_pose_to_model(at.pose, at.model);
    sinew_pose_morph_weights(at.pose, at.weights);
    return at;
}

static sinew_mesh_bone need_bone(moment at, const char *name) {
    sinew_mesh_bone bone = sinew_mesh_find_bone(at.mesh, name);
    if (bone.index == SINEW_NONE) fail_msg("no bone is called %s", name);
    return bone;
}

sinew_transform local_of(moment at, const char *bone) {
    return sinew_pose_get_local(at.pose, need_bone(at, bone));
}

sinew_vec3 position_of(moment at, const char *bone) {
    return sinew_matrix_translation(&at.model[need_bone(at, bone).index]);
}

sinew_vec3 socket_of(moment at, const char *socket) {
    int32_t index = sinew_mesh_find_socket(at.mesh, socket);
    if (index == SINEW_NONE) fail_msg("no socket is called %s", socket);
    sinew_matrix matrix = sinew_socket_matrix(at.mesh, index, at.model);
    return sinew_matrix_translation(&matrix);
}

sinew_vec3 *vertices_of(moment at, uint32_t index) {
    assert_true(index < sinew_mesh_surface_count(at.mesh));
    sinew_surface surface = sinew_mesh_get_surface(at.mesh, index);
    sinew_matrix *matrices =
        scratch(sinew_mesh_get_skin(at.mesh, surface.skin).joint_count * sizeof *matrices);
    expect_ok(sinew_skin_matrices(at.mesh, surface.skin, at.model, matrices, &last_error));
    sinew_vec3 *sorted = scratch(surface.vertex_count * sizeof *sorted);
    sinew_skinning skinning = {.mesh = at.mesh, .surface = index, .skin_matrices = matrices};
    skinning.morph_weights = at.weights;
    skinning.positions = sorted;
    expect_ok(sinew_skin_vertices(&skinning, &last_error));
    sinew_vec3 *vertices = scratch(surface.vertex_count * sizeof *vertices);
    for (uint32_t i = 0; i < surface.vertex_count; i++)
        vertices[surface.source_vertices ? surface.source_vertices[i] : i] = sorted[i];
    return vertices;
}

const char *bone_name(const sinew_mesh *mesh, int32_t bone) {
    const char *name = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){bone}).name;
    return name ? name : "(none)";
}

blob pack_of(const sinew_model *model) {
    blob pack = {scratch(sinew_pack_size(model)), sinew_pack_size(model)};
    expect_ok(sinew_pack_write(model, pack.bytes, pack.size, &last_error));
    return pack;
}

blob export_of(const sinew_model *model) {
    sinew_export_options how = {.warning = keep_warning};
    void *bytes = NULL;
    size_t size = 0;
    expect_ok(sinew_export_glb(model, &how, &bytes, &size, &last_error));
    blob file = {memcpy(scratch(size), bytes, size), size};
    sinew_free(NULL, bytes);
    return file;
}
