/* Exported GLBs load back as what was exported. */
#include "fixture.h"

#include <string.h>

static void expect_same_point(sinew_vec3 a, sinew_vec3 b, double tolerance) {
    expect_vec3(a, b.x, b.y, b.z, tolerance);
}

static void expect_same_moment(moment got, moment want, double tolerance) {
    for (int32_t i = 0; i < (int32_t)sinew_mesh_bone_count(want.mesh); i++) {
        int32_t bone = sinew_mesh_find_bone(got.mesh, bone_name(want.mesh, i)).index;
        assert_int_not_equal(bone, SINEW_NONE);
        for (int k = 0; k < 12; k++)
            expect_near(got.model[bone].rows[k / 4][k % 4], want.model[i].rows[k / 4][k % 4],
                        tolerance);
    }
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(want.mesh); i++) {
        const char *name = sinew_mesh_get_socket(want.mesh, i).name;
        expect_same_point(socket_of(got, name), socket_of(want, name), tolerance);
    }
    assert_int_equal(sinew_mesh_morph_count(got.mesh), sinew_mesh_morph_count(want.mesh));
    for (uint32_t i = 0; i < sinew_mesh_morph_count(want.mesh); i++)
        expect_near(got.weights[i], want.weights[i], tolerance);
}

static const sinew_model *round_trip(const sinew_model *model, double tolerance) {
    options.exact = true;
    const sinew_model *back = load(export_of(model));
    assert_int_equal(sinew_model_clip_count(back), sinew_model_clip_count(model));
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        assert_string_equal(sinew_clip_name(sinew_model_clip(back, i)), sinew_clip_name(clip));
        expect_near(sinew_clip_duration(sinew_model_clip(back, i)), sinew_clip_duration(clip),
                    1e-6);
        for (int step = 0; step <= 40; step++)
            expect_same_moment(moment_of(back, (int32_t)i, step * 0.0625),
                               moment_of(model, (int32_t)i, step * 0.0625), tolerance);
    }
    return back;
}

static const sinew_model *with_clip(const sinew_mesh *mesh, sinew_clip_desc desc) {
    sinew_clip *clip = NULL;
    sinew_model *model = NULL;
    desc.skeleton = sinew_mesh_skeleton(mesh);
    desc.name = "made";
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    sinew_model_desc parts = {.mesh = mesh, .clips = (const sinew_clip *[]){clip}, .clip_count = 1};
    expect_ok(sinew_model_create(&parts, &model, &last_error));
    sinew_clip_release(clip);
    return keep(model);
}

static sinew_track track_of(const char *name, sinew_channel channel, sinew_interpolation how,
                            const float *times, size_t times_size, const float *values) {
    return (sinew_track){.name = name,
                         .channel = channel,
                         .interpolation = how,
                         .key_count = (uint32_t)(times_size / sizeof *times),
                         .times = times,
                         .values = values};
}

static void a_character_comes_back_whole(void **state) {
    (void)state;
    const char *body = add_character();
    for (int exact = 0; exact < 2; exact++) {
        options.exact = exact;
        options.keep_vertex_order = false;
        const sinew_model *model = load_gltf(body), *back = round_trip(model, exact ? 1e-6 : 2e-3);
        moment end = moment_of(back, 0, 1);
        assert_int_equal(sinew_mesh_bone_count(end.mesh), 4);
        assert_int_equal(sinew_mesh_skin_count(end.mesh), 2);
        for (uint32_t i = 0; i < 6; i++)
            expect_same_point(vertices_of(end, i / 3)[i % 3],
                              vertices_of(moment_of(model, 0, 1), i / 3)[i % 3], 2e-3);
        sinew_surface surface = sinew_mesh_get_surface(end.mesh, 0);
        for (uint32_t i = 0; i < 3; i++)
            assert_int_equal(surface.source_vertices[surface.indices[i]], i);
        assert_string_equal(sinew_mesh_get_morph(end.mesh, 0).name, "smile");
        expect_near(sinew_mesh_get_material(end.mesh, 0).base_color[1], 0.5, 0);
        assert_memory_equal(sinew_mesh_get_image(end.mesh, 0).bytes, "\x89PNG and so on", 14);
    }
    assert_int_equal(warning_count, 0);
}

static void a_bare_skeleton_keeps_bones_and_sockets_apart(void **state) {
    (void)state;
    const sinew_mesh *mesh = sinew_model_mesh(round_trip(load(blob_of(two_joint_bvh)), 1e-6));
    assert_int_equal(sinew_mesh_bone_count(mesh), 2);
    assert_int_equal(sinew_mesh_socket_count(mesh), 1);
}

static void cubic_step_and_equal_keys_survive(void **state) {
    (void)state;
    const sinew_track tracks[] = {
        track_of("hips", SINEW_CHANNEL_TRANSLATION, SINEW_INTERPOLATION_CUBIC, ARRAY(float, 0, 1),
                 (float[]){0, 0, 0, 1, 2, 3, 4, 5, 6, -1, -2, -3, 0, 1, 0, 7, 7, 7}),
        track_of("head", SINEW_CHANNEL_SCALE, SINEW_INTERPOLATION_STEP, ARRAY(float, 0, 0.5f),
                 (float[]){1, 1, 1, 2, -1, 3}),
        track_of("hat", SINEW_CHANNEL_SCALE, SINEW_INTERPOLATION_CUBIC, ARRAY(float, 0.5f),
                 (float[]){9, 9, 9, 2, 2, 2, 9, 9, 9}),
        track_of("smile", SINEW_CHANNEL_CURVE, SINEW_INTERPOLATION_LINEAR,
                 ARRAY(float, 0, 0.5f, 0.5f, 1), (float[]){0, 1, 0.25f, 0.5f})};
    const sinew_mesh *mesh = load_mesh(add_character());
    sinew_clip_desc desc = {.tracks = tracks, .track_count = COUNT(tracks), .duration = 2};
    const sinew_clip *clip = sinew_model_clip(round_trip(with_clip(mesh, desc), 1e-5), 0);
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < COUNT(tracks); i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        kinds |= 1u << track.interpolation;
        for (uint32_t key = 1; track.times && key < track.key_count; key++)
            assert_true(track.times[key] > track.times[key - 1]);
    }
    assert_int_equal(kinds, 7);

    desc.duration = 0.75;
    round_trip(with_clip(mesh, desc), 1e-5);
    round_trip(with_clip(mesh, (sinew_clip_desc){.duration = 1.5}), 0);
}

static void curves_with_different_keys_share_one_channel(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'POSITION':4}", "{'POSITION':4},{},{},{}");
    body = replaced(body, "['smile']}", "['a','b','c','d']},'weights':[0,0,0,0.75]");
    const sinew_mesh *mesh = load_mesh(replaced(body, "'node':3,", ""));
    const sinew_track tracks[] = {track_of("a", SINEW_CHANNEL_CURVE, SINEW_INTERPOLATION_STEP,
                                           ARRAY(float, 0, 0.25f, 2), (float[]){0, 1, 0.5f}),
                                  track_of("b", SINEW_CHANNEL_CURVE, SINEW_INTERPOLATION_LINEAR,
                                           ARRAY(float, 0.1f, 0.9f), (float[]){1, 0}),
                                  track_of("c", SINEW_CHANNEL_CURVE, SINEW_INTERPOLATION_CUBIC,
                                           ARRAY(float, 0, 1.1f), (float[]){0, 0, 0, 0, 1, 0})};
    for (uint32_t count = 1; count <= COUNT(tracks); count++)
        round_trip(with_clip(mesh, (sinew_clip_desc){.tracks = tracks, .track_count = count}),
                   count < 3 ? 1e-6 : 1e-3);
}

static void what_gltf_cannot_hold_is_reported(void **state) {
    (void)state;
    const char *body = replaced(add_character(), "{'bufferView':9}", "{'uri':'gone.png'}");
    const sinew_track tracks[] = {
        track_of("head", SINEW_CHANNEL_TRANSLATION, 0, ARRAY(float, 0), (float[]){1, 0, 0}),
        track_of("glow", SINEW_CHANNEL_CURVE, 0, ARRAY(float, 0), (float[]){1})};
    sinew_clip_desc desc = {.tracks = tracks, .track_count = 2, .additive = true};
    moment at = moment_of(load(export_of(with_clip(load_mesh(body), desc))), 0, 0);
    expect_vec3(position_of(at, "head"), 1, 1.5, 0, 0);
    assert_false(sinew_mesh_get_material(at.mesh, 0).textured);
    expect_warning("were left out: \"glow\"");
    expect_warning("added onto the reference pose: \"made\"");
    expect_warning("image 0 \"gone.png\" was left out: its file was missing");
}

static const sinew_model *model_of(sinew_mesh *mesh, const sinew_clip *clip) {
    sinew_model *model = NULL;
    sinew_model_desc desc = {.mesh = mesh, .clips = &clip, .clip_count = clip != NULL};
    expect_ok(sinew_model_create(&desc, &model, &last_error));
    sinew_mesh_release(mesh);
    return keep(model);
}

static void translation_modes_are_baked(void **state) {
    (void)state;
    const sinew_model *tall = load(blob_of(two_joint_bvh));
    options.skeleton = sinew_mesh_skeleton(sinew_model_mesh(tall));
    const sinew_model *small = load(blob_of(replaced(two_joint_bvh, "0 1 0", "0 0.5 0")));
    options.skeleton = NULL;
    for (uint32_t mode = SINEW_TRANSLATION_REFERENCE; mode <= SINEW_TRANSLATION_SCALED; mode++) {
        sinew_mesh *mesh = NULL;
        sinew_mesh_changes changes = {.translation_modes = (sinew_translation_mode[]){mode, mode}};
        expect_ok(sinew_mesh_derive(sinew_model_mesh(small), &changes, &mesh, &last_error));
        const sinew_model *back = round_trip(model_of(mesh, sinew_model_clip(tall, 0)), 1e-6);
        expect_vec3(position_of(moment_of(back, 0, 1), "hips"), 0, 0.5,
                    mode == SINEW_TRANSLATION_SCALED, 1e-6);
    }
}

static void built_surfaces_keep_their_place(void **state) {
    (void)state;
    sinew_bone bone = {.name = "only \"one\"", .parent = SINEW_NONE};
    bone.reference = sinew_transform_identity();
    bone.reference.translation.y = 1;
    sinew_matrix binds[6];
    for (int i = 0; i < 6; i++) binds[i] = (sinew_matrix){{{1, 2, 0, (float)i}, {0, 1}, {0, 0, 1}}};
    sinew_skin skin = {
        .bones = (sinew_mesh_bone[6]){{0}}, .inverse_binds = binds, .joint_count = 6};
    sinew_surface surfaces[2] = {{.vertex_count = 1, .positions = &(sinew_vec3){0, 1, 0}}};
    surfaces[1] = surfaces[0];
    surfaces[1].joints = (uint16_t[]){0, 1, 2, 3, 4, 5};
    surfaces[1].weights = (float[]){1, 1, 1, 1, 1, 1};
    surfaces[1].influence_count = 6;
    sinew_mesh_desc desc = {.bones = &bone, .bone_count = 1, .skins = &skin, .skin_count = 1};
    desc.surfaces = surfaces;
    desc.surface_count = 2;
    sinew_mesh *mesh = NULL;
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    moment rest = moment_of(load(export_of(model_of(mesh, NULL))), SINEW_NONE, 0);
    assert_string_equal(bone_name(rest.mesh, 0), bone.name);
    expect_vec3(vertices_of(rest, 0)[0], 2, 2, 0, 1e-6);
    expect_vec3(vertices_of(rest, 1)[0], 4.5, 2, 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_character_comes_back_whole),
        FIXTURE_TEST(a_bare_skeleton_keeps_bones_and_sockets_apart),
        FIXTURE_TEST(cubic_step_and_equal_keys_survive),
        FIXTURE_TEST(curves_with_different_keys_share_one_channel),
        FIXTURE_TEST(what_gltf_cannot_hold_is_reported),
        FIXTURE_TEST(translation_modes_are_baked),
        FIXTURE_TEST(built_surfaces_keep_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
