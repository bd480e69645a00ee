#include "growth.h"

#include "platform.h"
#include "support.h"

#include <math.h>
#include <stdio.h>

enum { FRAMES = 600, FRAMES_BETWEEN_ORDERS = 30 };
enum { IMPORT, PACK, OPEN, PLAY, PHASES };

const growth_row growth_rows[] = {
    {"growth-joints", {100, 4, 1, 0, false}, {1000, 4, 1, 0, false}},
    {"growth-length", {20, 360, 1, 0, true}, {20, 3600, 1, 0, true}},
    {"growth-clips", {20, 1, 100, 0, false}, {20, 1, 1000, 0, false}},
    {"growth-states", {20, 1, 4, 100, false}, {20, 1, 4, 1000, false}},
    {0}};

/* One way from a file to a playing character. */
typedef struct journey {
    const growth_shape *shape;
    growth_file model_file, graph_file;
    sinew_model *imported, *opened;
    sinew_graph *graph, *opened_graph;
    void *pack;
    size_t pack_size;
    sinew_world *world;
    sinew_character character;
    sinew_error error;
} journey;

#define MUST(call) require(call, &j->error)

static void import(journey *j) {
    sinew_load_options load = {.exact = true};
    MUST(sinew_load_memory(j->model_file.bytes, j->model_file.size, "c0", &load, &j->imported,
                           &j->error));
    sinew_graph_options options = {&load, .model = j->imported};
    if (j->shape->states)
        MUST(sinew_load_graph_memory(j->graph_file.bytes, j->graph_file.size, "graph", &options,
                                     &j->graph, &j->error));
}

static sinew_model *compress(journey *j) {
    const sinew_mesh *mesh = sinew_model_mesh(j->imported);
    uint32_t count = sinew_model_clip_count(j->imported);
    sinew_clip **clips = new_array(count, sizeof(void *));
    sinew_compress_options options = {.model_size = sinew_mesh_size(mesh)};
    for (uint32_t i = 0; i < count; i++)
        MUST(sinew_clip_compress(sinew_model_clip(j->imported, i), &options, &clips[i], &j->error));
    sinew_model *model;
    sinew_model_desc desc = {mesh, (const sinew_clip *const *)clips, .clip_count = count};
    MUST(sinew_model_create(&desc, &model, &j->error));
    for (uint32_t i = 0; i < count; i++) sinew_clip_release(clips[i]);
    free_array((void *)clips);
    return model;
}

static void pack(journey *j) {
    sinew_model *model = j->graph ? NULL : compress(j);
    if (j->graph) MUST(sinew_graph_to_model(j->graph, &model, &j->error));
    j->pack_size = sinew_pack_size(model);
    j->pack = new_array(j->pack_size, 1);
    MUST(sinew_pack_write(model, j->pack, j->pack_size, &j->error));
    sinew_model_release(model);
}

static void open_pack(journey *j) {
    MUST(sinew_pack_open(j->pack, j->pack_size, NULL, &j->opened, &j->error));
    if (j->graph) {
        sinew_builder *builder;
        MUST(sinew_builder_create(&(sinew_builder_desc){j->opened, .packed = true}, &builder,
                                  &j->error));
        MUST(sinew_builder_finish(builder, NULL, NULL, &j->opened_graph, &j->error));
        sinew_builder_destroy(builder);
    }
    sinew_character_desc desc = {j->opened_graph, .model = j->graph ? NULL : j->opened};
    MUST(sinew_world_create(NULL, &j->world, &j->error));
    MUST(sinew_character_create(j->world, &desc, &j->character, &j->error));
}

static void play(journey *j) {
    uint32_t choices = j->graph ? j->shape->states : j->shape->clips;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        if (frame % FRAMES_BETWEEN_ORDERS == 0) {
            growth_name name = growth_name_of('c', (uint32_t)(random_at(0, frame) * choices));
            sinew_play_options options = {.fade = 0.1,
                                          .start = random_at(1, frame) * j->shape->seconds * 0.4};
            MUST(sinew_character_play(j->character, name.text, &options, &j->error));
        }
        MUST(sinew_world_step(j->world, 1.0 / 60, &j->error));
        for (sinew_event event; sinew_world_poll(j->world, &event);) continue;
    }
}

/* The last clip or state must show what was imported, within the tolerance. */
static bool shows_the_source(journey *j) {
    uint32_t last = (j->graph ? j->shape->states : j->shape->clips) - 1;
    const sinew_mesh *mesh = sinew_model_mesh(j->imported);
    double time = j->graph ? 0.1 : 0.9 * j->shape->seconds, worst = 0;
    sinew_pose *pose;
    MUST(sinew_character_play(j->character, growth_name_of('c', last).text, NULL, &j->error));
    MUST(sinew_world_step(j->world, time, &j->error));
    MUST(sinew_pose_create(mesh, &pose, &j->error));
    MUST(sinew_pose_sample(pose, sinew_model_clip(j->imported, last % j->shape->clips), time,
                           &j->error));
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(mesh); i++) {
        sinew_vec3 want = sinew_pose_get_model(pose, (sinew_mesh_bone){i}).translation,
                   got = sinew_matrix_translation(&sinew_character_matrices(j->character)[i]);
        double gap = hypotf(hypotf(want.x - got.x, want.y - got.y), want.z - got.z);
        if (!(gap <= worst)) worst = gap;
    }
    sinew_pose_destroy(pose);
    return worst <= (SINEW_DEFAULT_TOLERANCE + 2e-5) * sinew_mesh_size(mesh);
}

/* Lowers each phase's best time. */
static bool travel(const journey *files, double *best) {
    static void (*const phases[PHASES])(journey *) = {import, pack, open_pack, play};
    journey j = *files;
    for (int i = 0; i < PHASES; i++) {
        double start = thread_clock();
        phases[i](&j);
        best[i] = fmin(best[i], thread_clock() - start);
    }
    bool right = shows_the_source(&j);
    sinew_world_destroy(j.world);
    sinew_graph_release(j.graph);
    sinew_graph_release(j.opened_graph);
    sinew_model_release(j.imported);
    sinew_model_release(j.opened);
    free_array(j.pack);
    return right;
}

static void print(report *r, const char *row, const double *usual, const double *large) {
    static const char *const names[PHASES] = {"import", "pack", "open", "play"};
    report_begin(r, row);
    for (int i = 0; i < PHASES; i++) {
        char key[32], unit[32];
        snprintf(key, sizeof key, "%s_ms", names[i]);
        snprintf(unit, sizeof unit, "%s, ms", names[i]);
        report_value(r, key, unit, large[i] / 1e6);
        snprintf(key, sizeof key, "%s_growth", names[i]);
        report_value(r, key, "  times the usual size's", large[i] / usual[i]);
    }
    report_end(r);
}

bool measure_growth(const growth_row *row, uint32_t rounds, report *r) {
    journey sizes[] = {{.shape = &row->usual}, {.shape = &row->large}};
    double best[2][PHASES];
    bool right = true;
    for (int i = 0; i < 2; i++) {
        sizes[i].model_file = write_growth_model(sizes[i].shape);
        if (sizes[i].shape->states) sizes[i].graph_file = write_growth_graph(sizes[i].shape);
        for (int k = 0; k < PHASES; k++) best[i][k] = INFINITY;
    }
    for (uint32_t turn = 0; turn < 2 * rounds; turn++)
        right &= travel(&sizes[turn % 2], best[turn % 2]);
    for (int i = 0; i < 2; i++) {
        sinew_free(NULL, sizes[i].model_file.bytes);
        sinew_free(NULL, sizes[i].graph_file.bytes);
    }
    if (right) print(r, row->name, best[0], best[1]);
    if (!right) note("%s: the pose is not the source's", row->name);
    return right;
}
