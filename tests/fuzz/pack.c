/* Packs, whose checksums are put right first. */
#include "fuzz.h"

#include "puppet.h"
#include "rewind.h"
#include "seal.h"

#include <stdlib.h>
#include <string.h>

enum { CLIPS_READ = 3 };

static void seed_model(const sinew_model *model) {
    size_t size = sinew_pack_size(model);
    void *pack = malloc(size);
    expect_ok(sinew_pack_write(model, pack, size, &last_error));
    fuzz_seed(pack, size);
    free(pack);
}

static void seed_clip(const sinew_mesh *mesh, const sinew_clip *clip) {
    sinew_model *model;
    sinew_model_desc desc = {mesh, &clip, .clip_count = 1};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    seed_model(model);
    sinew_model_release(model);
}

static void seed_graph(const sinew_graph *graph) {
    sinew_model *model;
    expect_ok(sinew_graph_to_model(graph, &model, &last_error));
    seed_model(model);
    sinew_model_release(model);
}

/* Small packs, so that more of the changes fall on structure and fewer on keys. */
static void seed_each_form(const sinew_mesh *mesh, const sinew_clip *exact) {
    static const sinew_compress_options forms[] = {{.tolerance = 0}, {.tolerance = 1e-6f}};
    seed_clip(mesh, exact);
    for (uint32_t i = 0; i < COUNT(forms); i++) {
        sinew_clip *clip;
        expect_ok(sinew_clip_compress(exact, &forms[i], &clip, &last_error));
        seed_clip(mesh, clip);
        sinew_clip_release(clip);
    }
}

/* Long enough for several segments, with each channel moving. */
static void seed_compact(float tolerance) {
    enum { KEYS = 70 };
    sinew_vec3 places[KEYS], scales[KEYS];
    sinew_quat turns[KEYS];
    for (int i = 0; i < KEYS; i++) {
        turns[i] = yaw(i * i / 20.0);
        places[i] = (sinew_vec3){turns[i].y, 1, (float)i / 30};
        scales[i] = (sinew_vec3){1, 1 + turns[i].w / 4, 1};
    }
    sinew_track tracks[] = {{"root", SINEW_CHANNEL_TRANSLATION, .values = &places[0].x},
                            {"hip", SINEW_CHANNEL_ROTATION, .values = &turns[0].x},
                            {"head", SINEW_CHANNEL_ROTATION, .values = &turns[0].x},
                            {"tail", SINEW_CHANNEL_SCALE, .values = &scales[0].x}};
    for (uint32_t i = 0; i < COUNT(tracks); i++) {
        tracks[i].key_count = KEYS;
        tracks[i].frame_time = 1.0 / 30;
    }
    sinew_clip *clip;
    sinew_compress_options options = {tolerance, .compact = true};
    expect_ok(sinew_clip_compress(clip_of(stage.mesh, tracks, COUNT(tracks)), &options, &clip,
                                  &last_error));
    fuzz_require(sinew_clip_get_info(clip).compact);
    seed_clip(stage.mesh, keep_clip(clip));
}

void fuzz_begin(void) {
    timeline_open(NULL);
    const scene *s = scene_of(7);
    seed_each_form(s->meshes[MESH_OTHER], s->exact[CLIP_AWKWARD]);
    seed_each_form(s->meshes[MESH_PLAIN], s->exact[CLIP_GENTLE]);
    seed_clip(s->meshes[MESH_PLAIN], s->compressed[CLIP_ADDITIVE]);
    seed_each_form(stage.mesh, sinew_model_find_clip(stage_model(), "arc", NULL));
    seed_graph(graph_of("%s", duel));
    seed_compact(0.002f);
    seed_compact(0.05f);

    static puppet description;
    sinew_model *model;
    sinew_graph *graph;
    puppet_describe(&description, 5, false);
    expect_ok(puppet_model(&description, NULL, &model, &last_error));
    expect_ok(puppet_graph(model, &graph, &last_error));
    seed_graph(graph);
    seed_each_form(sinew_model_mesh(model), sinew_model_clip(model, 0));
    sinew_graph_release(graph);
    sinew_model_release(model);
}

static void read_clips(const sinew_model *model) {
    sinew_error error;
    sinew_pose *pose;
    fuzz_require(!sinew_pose_create(sinew_model_mesh(model), &pose, &error));
    for (uint32_t i = 0; i < sinew_model_clip_count(model) && i < CLIPS_READ; i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        for (sinew_isa isa = SINEW_ISA_SCALAR; sinew_isa_name(isa); isa++) {
            if (sinew_pose_set_isa(pose, isa, NULL)) continue;
            fuzz_require(!sinew_pose_sample(pose, clip, sinew_clip_duration(clip), &error));
        }
        sinew_clip *exact;
        if (fuzz_accepted(sinew_clip_decompress(clip, &exact, &error), &error))
            sinew_clip_release(exact);
    }
    sinew_pose_destroy(pose);
}

static void play_packed_graph(const sinew_model *model) {
    sinew_error error;
    sinew_builder *builder;
    sinew_graph *graph = NULL;
    sinew_builder_desc desc = {.model = model, .packed = true};
    if (fuzz_accepted(sinew_builder_create(&desc, &builder, &error), &error) &&
        fuzz_accepted(sinew_builder_finish(builder, NULL, NULL, &graph, &error), &error))
        fuzz_play_graph(graph);
    sinew_graph_release(graph);
    sinew_builder_destroy(builder);
}

bool fuzz_one(const uint8_t *bytes, size_t size) {
    sinew_error error;
    sinew_model *model;
    void *pack = memcpy(malloc(size + !size), bytes, size);
    seal_pack(pack, size);
    sinew_pack_options options = {.release = free, .release_user = pack};
    if (!fuzz_accepted(sinew_pack_open(pack, size, &options, &model, &error), &error)) return false;
    read_clips(model);
    fuzz_play_model(model);
    if (sinew_model_has_graph(model)) play_packed_graph(model);
    sinew_model_release(model);
    return true;
}
