/* What loads is also played. */
#include "fuzz.h"

enum { CLIPS_PLAYED = 3, MONTAGES_PLAYED = 4 };

#define must(call) ((call) ? fuzz_stop(error.message, __FILE__, __LINE__) : (void)0)

static void step(sinew_world *world, double dt) {
    sinew_error error;
    must(sinew_world_step(world, dt, &error));
    for (sinew_event event; sinew_world_poll(world, &event);) continue;
}

static void skin(sinew_character character) {
    sinew_error error;
    const sinew_mesh *mesh = sinew_character_mesh(character);
    const sinew_matrix *bones = sinew_character_matrices(character);
    const float *weights = sinew_character_morph_weights(character);
    sinew_mesh_bounds(mesh, bones, weights);
    sinew_matrix *joints = sinew_allocate(NULL, sinew_mesh_joint_count(mesh) + 1, sizeof *joints);
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sinew_vec3 *out = sinew_allocate(NULL, 2 * (size_t)surface.vertex_count + 1, sizeof *out);
        sinew_skinning skinning = {.mesh = mesh,
                                   .surface = i,
                                   .skin_matrices = joints,
                                   .morph_weights = weights,
                                   .positions = out,
                                   .normals = out + surface.vertex_count};
        must(sinew_skin_matrices(mesh, surface.skin, bones, joints, &error));
        must(sinew_skin_vertices(&skinning, &error));
        sinew_free(NULL, out);
    }
    sinew_free(NULL, joints);
}

void fuzz_play_model(const sinew_model *model) {
    sinew_error error;
    sinew_world *world;
    sinew_character character;
    must(sinew_world_create(NULL, &world, &error));
    must(
        sinew_character_create(world, &(sinew_character_desc){.model = model}, &character, &error));
    for (uint32_t i = 0; i < sinew_model_clip_count(model) && i < CLIPS_PLAYED; i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        sinew_play_options options = {.fade = 0.1};
        if (!fuzz_accepted(sinew_character_play(character, sinew_clip_name(clip), &options, &error),
                           &error))
            continue;
        step(world, 1.0 / 60);
        step(world, 0.7);
    }
    step(world, 0.4);
    if (model != fuzz_mannequin()) skin(character);
    sinew_world_destroy(world);
}

static void set_params(sinew_character character, const sinew_graph *graph, uint32_t frame) {
    static const float choices[] = {0, 1, 0.5f, 3, -2, 1000, 1};
    for (uint32_t i = 0;; i++) {
        sinew_param_info param = sinew_graph_get_param(graph, i);
        if (!param.name) return;
        float values[10];
        for (uint32_t k = 0; k < param.size; k++)
            values[k] = choices[(frame + 2 * i + k) % (sizeof choices / sizeof *choices)];
        /* Not every value suits every type. */
        sinew_character_set_param(character, sinew_id_of(param.name), values, param.size, NULL);
    }
}

void fuzz_play_graph(const sinew_graph *graph) {
    static const double steps[] = {1.0 / 60, 0.1, 0, 0.35, 1.0 / 60, 2.5, 0.05};
    sinew_error error;
    sinew_world *world;
    sinew_character character;
    must(sinew_world_create(NULL, &world, &error));
    sinew_character_desc desc = {.graph = graph};
    bool made = fuzz_accepted(sinew_character_create(world, &desc, &character, &error), &error);
    for (uint32_t frame = 0; made && frame < sizeof steps / sizeof *steps; frame++) {
        set_params(character, graph, frame);
        const char *montage = sinew_graph_get_montage(graph, frame).name;
        if (montage && frame < MONTAGES_PLAYED)
            fuzz_accepted(sinew_montage_play(character, montage, NULL, NULL, &error), &error);
        step(world, steps[frame]);
    }
    if (made) sinew_character_dump_text(character, NULL, 0);
    sinew_world_destroy(world);
}

/* An avatar's expressions, gaze, constraints and springs run only in a graph that asks for them. */
static void play_avatar(const sinew_model *model) {
    static const char text[] = "{\"sinew\": 1, \"root\": {\"type\": \"avatar\", "
                               "\"input\": {\"type\": \"reference\"}}}";
    sinew_error error;
    sinew_graph *graph;
    sinew_graph_options options = {.model = model};
    if (!fuzz_accepted(
            sinew_load_graph_memory(text, sizeof text - 1, "g", &options, &graph, &error), &error))
        return;
    fuzz_play_graph(graph);
    sinew_graph_release(graph);
}

static void reopen(const sinew_model *model) {
    sinew_error error;
    size_t size = sinew_pack_size(model);
    void *pack = sinew_allocate(NULL, size, 1);
    sinew_model *again;
    must(sinew_pack_write(model, pack, size, &error));
    must(sinew_load_memory(pack, size, "pack", NULL, &again, &error));
    sinew_model_release(again);
    sinew_free(NULL, pack);
}

static void export_and_reload(const sinew_model *model, const sinew_load_options *options) {
    sinew_error error;
    void *bytes;
    size_t size;
    sinew_model *again;
    if (!fuzz_accepted(sinew_export_glb(model, NULL, &bytes, &size, &error), &error)) return;
    fuzz_accepted(sinew_load_memory(bytes, size, "export", options, &again, &error), &error);
    sinew_model_release(again);
    sinew_free(NULL, bytes);
}

/* A VRMA's clips are retargeted, and others' are bound to their own rig. */
static void add_clips(const sinew_model *model, const sinew_load_options *options) {
    sinew_error error;
    sinew_model *both;
    const sinew_avatar *avatar = sinew_mesh_avatar(sinew_model_mesh(model));
    const sinew_model *base = avatar ? fuzz_mannequin() : model;
    fuzz_accepted(sinew_bind_clips(base, model, options, &both, &error), &error);
    sinew_model_release(both);
}

bool fuzz_model_file(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_model *model;
    /* Compressing is the slow part, so only some sizes take it. The limit keeps each run short. */
    sinew_load_options options = {.exact = size % 4 != 0, .memory_limit = 8 << 20};
    if (!fuzz_accepted(sinew_load_memory(bytes, size, "file", &options, &model, &error), &error))
        return false;
    fuzz_play_model(model);
    if (sinew_mesh_avatar(sinew_model_mesh(model))) play_avatar(model);
    reopen(model);
    if (size % 3 == 0) export_and_reload(model, &options);
    options.exact = true;
    options.memory_limit = 1 << 20;
    if (size % 3 == 1) add_clips(model, &options);
    sinew_model_release(model);
    return true;
}
