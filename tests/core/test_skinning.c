#include "rigs.h"

#include <math.h>

enum { BONES = 3, JOINTS = 14, MOST_VERTICES = 70, MOST_INFLUENCES = 12 };

static sinew_mesh_desc three_bones(const sinew_skin *skin, const sinew_surface *surface) {
    static sinew_bone bones[BONES];
    static const sinew_morph morph = {.name = "puff"};
    bones[0] = bone_at("hips", SINEW_NONE, 0, 0, 0);
    bones[1] = bone_at("spine", 0, 0, 1, 0);
    bones[2] = bone_at("head", 1, 0, 1, 0);
    return (sinew_mesh_desc){.bones = bones,
                             .morphs = &morph,
                             .skins = skin,
                             .surfaces = surface,
                             .bone_count = BONES,
                             .morph_count = 1,
                             .skin_count = 1,
                             .surface_count = surface != NULL};
}

static void skin_matrices_come_in_the_skins_own_order(void **state) {
    (void)state;
    sinew_matrix binds[] = {sinew_matrix_identity(), sinew_matrix_identity()};
    binds[0].rows[1][3] = -2;
    sinew_skin skin = {
        .bones = (sinew_mesh_bone[]){{2}, {0}}, .inverse_binds = binds, .joint_count = 2};
    sinew_mesh *mesh = mesh_from(three_bones(&skin, NULL));
    sinew_track tracks[] = {track_of("head", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(3, 1, 0)),
                            track_of("hips", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 0, 0)),
                            track_of("spine", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(0, 1, 0))};
    sinew_matrix model[BONES], matrices[2];
    sinew_pose_to_model(pose_at(mesh, compressed(clip_of(mesh, tracks, 3), 0), 0), model);
    expect_ok(sinew_skin_matrices(mesh, 0, model, matrices, &last_error));
    expect_vec3(sinew_matrix_point(&matrices[0], (sinew_vec3){1, 2, 3}), 4, 2, 3, 0);
    expect_vec3(sinew_matrix_point(&matrices[1], (sinew_vec3){1, 2, 3}), 1, 2, 3, 0);
    expect_error(sinew_skin_matrices(mesh, 1, model, matrices, &last_error), SINEW_ERROR_NOT_FOUND,
                 "no skin 1");
}

static void bounds_follow_the_pose_and_the_morphs(void **state) {
    (void)state;
    sinew_morph_target puff = {.vertex_count = 1, .positions = &(sinew_vec3){0, 0, 1}};
    sinew_skin skin = {.bones = &MESH_BONE(0), .joint_count = 1};
    sinew_surface point = {.vertex_count = 1,
                           .positions = &(sinew_vec3){0, 0, 0},
                           .morph_target_count = 1,
                           .morph_targets = &puff};
    sinew_mesh *mesh = mesh_from(three_bones(&skin, &point));
    sinew_track move = track_of("hips", SINEW_CHANNEL_TRANSLATION, 1, NULL, FLOATS(5, 0, 0));
    sinew_matrix model[BONES];
    sinew_pose_to_model(pose_at(mesh, clip_with(mesh, move), 0), model);
    sinew_box box = sinew_mesh_bounds(mesh, model, NULL);
    assert_true(box.min.x <= 5 && box.max.x >= 5);
    expect_vec3(box.min, 5, 0, 0, 1e-4);
    expect_vec3(box.max, 5, 0, 0, 1e-4);
    assert_true(sinew_mesh_bounds(mesh, model, FLOATS(-3)).min.z <= -3);
}

typedef struct soup {
    sinew_vec3 positions[MOST_VERTICES], normals[MOST_VERTICES], offsets[MOST_VERTICES];
    uint16_t joints[MOST_VERTICES * MOST_INFLUENCES];
    float weights[MOST_VERTICES * MOST_INFLUENCES], uvs[MOST_VERTICES * 2];
    uint32_t indices[3], count, influences;
} soup;

static void fill_soup(soup *s, rng *r) {
    s->count = 1 + rng_below(r, MOST_VERTICES);
    s->influences = 1 + rng_below(r, MOST_INFLUENCES);
    for (uint32_t i = 0; i < s->count; i++) {
        s->positions[i] = rng_vec3(r, 1);
        s->normals[i] = rng_vec3(r, 1);
        s->offsets[i] = rng_vec3(r, i % 3 ? 0.2f : 0);
        s->uvs[2 * i] = s->uvs[2 * i + 1] = (float)i;
    }
    for (int i = 0; i < 3; i++) s->indices[i] = rng_below(r, s->count);
    /* Weights that do not add up to 1, joints that repeat, and nonsense where there is no weight.
     */
    for (uint32_t i = 0; i < s->count * s->influences; i++) {
        bool used = i % s->influences == s->influences - 1 || rng_below(r, 3);
        s->weights[i] = used ? rng_between(r, 0.1f, 2) : 0;
        s->joints[i] = (uint16_t)(used ? rng_below(r, JOINTS) : 999);
    }
}

static void expect_skinned(const soup *s, uint32_t vertex, const sinew_matrix *matrices,
                           sinew_vec3 base, float morph, int w, sinew_vec3 got) {
    sinew_vec3 by = s->offsets[vertex];
    double in[4] = {base.x + morph * by.x, base.y + morph * by.y, base.z + morph * by.z, w};
    double out[3] = {0}, total = 0;
    for (uint32_t i = vertex * s->influences; i < (vertex + 1) * s->influences; i++) {
        total += s->weights[i];
        for (int k = 0; k < 12 && s->weights[i] > 0; k++)
            out[k / 4] += s->weights[i] * matrices[s->joints[i]].rows[k / 4][k % 4] * in[k % 4];
    }
    expect_vec3(got, out[0] / total, out[1] / total, out[2] / total, 1e-5);
}

static void check_soup(const soup *s, const sinew_mesh *mesh, sinew_isa isa, rng *r) {
    sinew_matrix model[BONES], matrices[JOINTS];
    for (int i = 0; i < BONES; i++) {
        sinew_transform t = {.translation = rng_vec3(r, 2), .scale = {1.5f, -1, 0.5f}};
        t.rotation = rng_turn(r, 3);
        model[i] = sinew_matrix_from_transform(t);
    }
    expect_ok(sinew_skin_matrices(mesh, 0, model, matrices, &last_error));
    float morph = rng_below(r, 2) ? rng_between(r, -1, 2) : 0;
    sinew_skinning skinning = {.mesh = mesh,
                               .isa = isa,
                               .skin_matrices = matrices,
                               .morph_weights = &morph,
                               .positions = test_malloc(s->count * sizeof(sinew_vec3)),
                               .normals = test_malloc(s->count * sizeof(sinew_vec3))};
    expect_ok(sinew_skin_vertices(&skinning, &last_error));

    sinew_box box = sinew_mesh_bounds(mesh, model, &morph);
    sinew_surface surface = sinew_mesh_get_surface(mesh, 0);
    for (uint32_t i = 0; i < s->count; i++) {
        uint32_t source = surface.source_vertices[i];
        sinew_vec3 p = skinning.positions[i];
        expect_skinned(s, source, matrices, s->positions[source], morph, 1, p);
        expect_skinned(s, source, matrices, s->normals[source], morph, 0, skinning.normals[i]);
        expect_near(surface.uvs[2 * i], source, 0);
        assert_true(p.x >= box.min.x && p.y >= box.min.y && p.z >= box.min.z);
        assert_true(p.x <= box.max.x && p.y <= box.max.y && p.z <= box.max.z);
    }
    for (int i = 0; i < 3; i++)
        assert_int_equal(surface.source_vertices[surface.indices[i]], s->indices[i]);
    test_free(skinning.positions);
    test_free(skinning.normals);
}

static void random_surfaces_skin_as_the_formula_says(void **state) {
    (void)state;
    rng r = {40};
    for (int n = 0; n < 100; n++) {
        soup s;
        fill_soup(&s, &r);
        sinew_mesh_bone bones[JOINTS];
        sinew_matrix binds[JOINTS];
        for (int i = 0; i < JOINTS; i++) {
            bones[i].index = i % BONES;
            binds[i] = sinew_matrix_from_transform(
                (sinew_transform){rng_vec3(&r, 1), yaw(i * 25), {1, 1, 1}});
        }
        sinew_skin skin = {.bones = bones, .inverse_binds = binds, .joint_count = JOINTS};
        sinew_morph_target target = {
            .vertex_count = s.count, .positions = s.offsets, .normals = s.offsets};
        sinew_surface surface = {.vertex_count = s.count,
                                 .index_count = 3,
                                 .positions = s.positions,
                                 .normals = s.normals,
                                 .uvs = s.uvs,
                                 .indices = s.indices,
                                 .joints = s.joints,
                                 .weights = s.weights,
                                 .influence_count = s.influences,
                                 .morph_target_count = 1,
                                 .morph_targets = &target};
        sinew_mesh_desc desc = three_bones(&skin, &surface);
        desc.keep_vertex_order = n % 2;
        sinew_mesh *mesh = mesh_from(desc);
        for (uint32_t i = 0; i < s.count && desc.keep_vertex_order; i++)
            assert_int_equal(sinew_mesh_get_surface(mesh, 0).source_vertices[i], i);
        for (sinew_isa isa = 0; sinew_isa_name(isa); isa++) {
            if (sinew_isa_available(isa)) check_soup(&s, mesh, isa, &r);
        }
    }
}

static void expect_bad_surface(sinew_surface surface, const char *text) {
    sinew_skin skin = {.bones = &MESH_BONE(0), .joint_count = 1};
    surface.name = "body";
    surface.vertex_count = 1;
    static const sinew_vec3 origin;
    if (!surface.positions) surface.positions = &origin;
    sinew_mesh_desc desc = three_bones(&skin, &surface);
    sinew_mesh *mesh;
    expect_error(sinew_mesh_create(&desc, &mesh, &last_error), SINEW_ERROR_BAD_DATA, text);
}

static void inconsistent_surfaces_are_refused_with_their_place(void **state) {
    (void)state;
    expect_bad_surface((sinew_surface){.skin = 1}, "surface 0 \"body\": there is no skin 1");
    expect_bad_surface((sinew_surface){.positions = &(sinew_vec3){0, NAN, 0}}, "positions[0]");
    expect_bad_surface((sinew_surface){.index_count = 3, .indices = (uint32_t[]){0, 0, 1}},
                       "indices[2] is 1, but there are 1 vertices");
    expect_bad_surface(
        (sinew_surface){.joints = (uint16_t[]){4}, .weights = FLOATS(1), .influence_count = 1},
        "vertex 0 follows joint 4");
    sinew_morph_target past = {.first_vertex = 1, .vertex_count = 1};
    expect_bad_surface((sinew_surface){.morph_target_count = 1, .morph_targets = &past},
                       "morph target 0: it runs past");
}

static void an_evaluation_writes_all_skins_one_after_another(void **state) {
    (void)state;
    sinew_skin skins[] = {{.bones = (sinew_mesh_bone[]){{2}, {0}}, .joint_count = 2},
                          {.bones = &MESH_BONE(1), .joint_count = 1}};
    sinew_mesh_desc desc = three_bones(skins, NULL);
    desc.skin_count = 2;
    sinew_mesh *mesh = mesh_from(desc);
    assert_int_equal(sinew_mesh_joint_count(mesh), 3);
    assert_int_equal(sinew_mesh_get_skin(mesh, 1).first_joint, 2);

    sinew_matrix model[BONES], evaluated[3], direct[3];
    sinew_evaluator *evaluator;
    sinew_evaluation evaluation = {.mesh = mesh, .model = model, .skin_matrices = evaluated};
    expect_ok(sinew_evaluator_create(NULL, &evaluator, &last_error));
    expect_ok(sinew_evaluate(evaluator, &evaluation, 1, &last_error));
    sinew_evaluator_destroy(evaluator);
    expect_ok(sinew_skin_matrices(mesh, SINEW_ALL_SKINS, model, direct, &last_error));
    assert_memory_equal(evaluated, direct, sizeof direct);
    const double heights[] = {2, 0, 1};
    for (int i = 0; i < 3; i++) expect_near(direct[i].rows[1][3], heights[i], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(skin_matrices_come_in_the_skins_own_order),
        RIG_TEST(an_evaluation_writes_all_skins_one_after_another),
        RIG_TEST(bounds_follow_the_pose_and_the_morphs),
        RIG_TEST(random_surfaces_skin_as_the_formula_says),
        RIG_TEST(inconsistent_surfaces_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
