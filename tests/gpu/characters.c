/* A world's characters on the device, against their twins in a world that is simply stepped. */
#include "compare.h"

enum { PLAIN, LAYERED, SOLVING, SMOOTHED, FOLLOWER, EASED, GRIMACING, CAST };

#define CLIPS "clips: {gentle: {loop: true}, 'for other': {loop: true}}, "
#define MIX "{type: blend, alpha: v, inputs: [@gentle, {type: clip, clip: 'for other'}]}"
#define STATES(keys)                                                           \
    MACHINE("states: {one: " MIX ", two: @gentle}, transitions: [{from: one, " \
            "to: two, when: on, duration: 0.1" keys "}]")

static const sinew_graph *graph_on(const sinew_model *model, const char *root) {
    char text[1024];
    sinew_graph *graph;
    snprintf(text, sizeof text, PARAMS CLIPS "%s", root);
    expect_ok(try_graph_on(model, text, &graph));
    return graph;
}

static void cast(sinew_world *world, const sinew_graph *const *graphs, sinew_character *all) {
    for (int i = 0; i < CAST; i++)
        expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graphs[i]},
                                         &all[i], &last_error));
    expect_ok(sinew_character_follow(all[FOLLOWER], all[LAYERED], &last_error));
    expect_ok(sinew_character_set_pacing(
        all[EASED], &(sinew_pacing){.rate = 3, .interpolate = true}, &last_error));
    expect_ok(sinew_character_override_morph(all[GRIMACING], "morph1", 0.9f, &last_error));
}

static void direct(const sinew_character *all, int frame) {
    for (int i = 0; i < CAST; i++) {
        expect_ok(sinew_character_set_float(all[i], "v", 0.05f * (float)frame, &last_error));
        expect_ok(sinew_character_set_bool(all[i], "on", frame >= 4, &last_error));
        expect_ok(sinew_character_set_lod(all[i], frame >= 8, &last_error));
    }
}

static sinew_gpu_reason reason_for(int role, int frame) {
    if (role == SMOOTHED || (role == SOLVING && frame >= 4)) return SINEW_GPU_REASON_OPERATION;
    return role >= FOLLOWER ? SINEW_GPU_REASON_KEPT_POSE : SINEW_GPU_ON_DEVICE;
}

static void characters_show_what_a_step_would_publish(void **state) {
    (void)state;
    open_gpu((sinew_gpu_desc){0});
    const scene *s = scene_of(7);
    const sinew_clip *clips[] = {s->compressed[CLIP_GENTLE], s->compressed[CLIP_FOR_OTHER],
                                 s->compressed[CLIP_ADDITIVE]};
    sinew_model_desc desc = {.mesh = s->meshes[MESH_OTHER], .clips = clips, .clip_count = 3};
    sinew_model *model;
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    const sinew_graph *plain =
        graph_on(model, "lods: [{}, {without: [bone20]}], root: " STATES(""));
    const sinew_graph *graphs[CAST] = {
        plain,
        graph_on(model, "masks: {m: {bone4: {depth: 3}}}, root: {type: additive, weight: 0.3, "
                        "add: @additive, base: {type: layer, base: @gentle, mask: m, over: " STATES(
                            "") "}}"),
        graph_on(model, "root: {type: two_bone_ik, end: bone20, target: [0, 0.1, 0], alpha: on, "
                        "input: " MIX "}"),
        graph_on(model, "root: {type: inertial, input: " STATES(", inertial: true") "}"),
        plain,
        plain,
        plain};

    sinew_world *stepped;
    sinew_character all[CAST], twins[CAST];
    expect_ok(sinew_world_create(&(sinew_world_desc){.threads = 2}, &stepped, &last_error));
    cast(stage.world, graphs, all);
    cast(stepped, graphs, twins);
    sinew_gpu_crowd *crowd = crowd_of(desc.mesh, CAST, ALL_OUTPUTS);
    uint64_t revision = sinew_character_revision(all[PLAIN]);
    for (int frame = 0; frame < 12; frame++) {
        direct(all, frame);
        direct(twins, frame);
        expect_ok(sinew_world_step(stepped, 1.0 / 30, &last_error));
        expect_ok(sinew_world_update(stage.world, 1.0 / 30, &last_error));
        expect_ok(sinew_gpu_crowd_set_characters(crowd, all, CAST, &last_error));
        expect_ok(sinew_world_finish(stage.world, &last_error));
        expect_ok(sinew_gpu_crowd_run(crowd, &last_error));
        for (int i = 0; i < CAST; i++) {
            assert_int_equal(sinew_gpu_crowd_get_reason(crowd, (uint32_t)i), reason_for(i, frame));
            expect_pose(crowd, (uint32_t)i, desc.mesh, sinew_character_matrices(twins[i]),
                        sinew_character_morph_weights(twins[i]));
        }
    }
    assert_non_null(sinew_character_bones(all[PLAIN]));
    assert_int_equal(sinew_character_revision(all[PLAIN]), revision);

    all[2] = twins[2];
    expect_error(sinew_gpu_crowd_set_characters(crowd, all, CAST, &last_error),
                 SINEW_ERROR_MISMATCH, "characters[2]: it is in another world");
    sinew_character_destroy(all[1]);
    expect_error(sinew_gpu_crowd_set_characters(crowd, all, CAST, &last_error),
                 SINEW_ERROR_NOT_FOUND, "characters[1]");
    start("root: @ramp");
    expect_error(sinew_gpu_crowd_set_characters(crowd, &hero, 1, &last_error), SINEW_ERROR_MISMATCH,
                 "characters[0]: its mesh");
    sinew_world_destroy(stepped);
    sinew_model_release(model);
}

int test_characters(void) {
    const struct CMUnitTest tests[] = {GPU_TEST(characters_show_what_a_step_would_publish)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
