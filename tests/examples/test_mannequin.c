#include "check.h"
#include "mannequin.h"

#include <math.h>
#include <sinew/io.h>
#include <string.h>

enum { MAX_BONES = 64, MAX_MORPHS = 8, MAX_VERTICES = 16384 };

static const char *const clip_names[] = {"idle", "walk",   "run",      "wave",  "attack",
                                         "hit",  "crouch", "jump",     "land",  "leap",
                                         "jab",  "cross",  "uppercut", "lunge", "stumble"};

/* A model at one moment, with the vertices of all its surfaces in a row. */
typedef struct moment {
    sinew_matrix bones[MAX_BONES];
    float morphs[MAX_MORPHS];
    sinew_vec3 vertices[MAX_VERTICES];
    uint32_t vertex_count;
} moment;

static sinew_model *mannequin;
static moment first, second;

static int create_mannequin(void **state) {
    (void)state;
    return (int)mannequin_create(&mannequin, NULL);
}

static int release_mannequin(void **state) {
    (void)state;
    sinew_model_release(mannequin);
    return 0;
}

static const sinew_clip *clip_of(const sinew_model *model, const char *name) {
    const sinew_clip *clip = sinew_model_find_clip(model, name, NULL);
    assert_non_null(clip);
    return clip;
}

static double duration_of(const char *name) {
    return sinew_clip_duration(clip_of(mannequin, name));
}

static void skin(const sinew_mesh *mesh, moment *out) {
    out->vertex_count = 0;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sinew_matrix matrices[MAX_BONES];
        expect_ok(sinew_skin_matrices(mesh, surface.skin, out->bones, matrices, &last_error));
        sinew_skinning job = {.mesh = mesh,
                              .surface = i,
                              .skin_matrices = matrices,
                              .morph_weights = out->morphs,
                              .positions = out->vertices + out->vertex_count};
        out->vertex_count += surface.vertex_count;
        assert_true(out->vertex_count <= MAX_VERTICES);
        expect_ok(sinew_skin_vertices(&job, &last_error));
    }
}

/* `clip` NULL: the reference pose. */
static void capture(const sinew_model *model, const char *clip, double time, moment *out) {
    const sinew_mesh *mesh = sinew_model_mesh(model);
    assert_true(sinew_mesh_bone_count(mesh) <= MAX_BONES);
    assert_true(sinew_mesh_morph_count(mesh) <= MAX_MORPHS);
    sinew_pose *pose;
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));
    if (clip) expect_ok(sinew_pose_sample(pose, clip_of(model, clip), time, &last_error));
    sinew_pose_to_model(pose, out->bones);
    sinew_pose_morph_weights(pose, out->morphs);
    sinew_pose_destroy(pose);
    skin(mesh, out);
}

static double distance(sinew_vec3 a, sinew_vec3 b) {
    double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z;
    double result = sqrt(x * x + y * y + z * z);
    assert_true(isfinite(result));
    return result;
}

static double largest_move(const moment *from, const moment *to) {
    assert_int_equal(from->vertex_count, to->vertex_count);
    double largest = 0;
    for (uint32_t i = 0; i < from->vertex_count; i++)
        largest = fmax(largest, distance(from->vertices[i], to->vertices[i]));
    return largest;
}

static uint32_t lowest_vertex(const moment *at) {
    uint32_t lowest = 0;
    for (uint32_t i = 1; i < at->vertex_count; i++)
        if (at->vertices[i].y < at->vertices[lowest].y) lowest = i;
    return lowest;
}

static sinew_vec3 bone_at(const sinew_model *model, const moment *at, const char *name) {
    sinew_mesh_bone bone = sinew_mesh_find_bone(sinew_model_mesh(model), name);
    assert_int_not_equal(bone.index, SINEW_NONE);
    return sinew_matrix_translation(&at->bones[bone.index]);
}

static void stands_on_the_ground_facing_forward(void **state) {
    (void)state;
    capture(mannequin, NULL, 0, &first);
    double top = 0;
    for (uint32_t i = 0; i < first.vertex_count; i++) top = fmax(top, first.vertices[i].y);
    expect_near(top, 1.8, 0.02);
    expect_near(first.vertices[lowest_vertex(&first)].y, 0, 1e-4);
    assert_true(bone_at(mannequin, &first, "LeftToes").z >
                bone_at(mannequin, &first, "LeftFoot").z);
    assert_true(bone_at(mannequin, &first, "LeftHand").x > 0.5f);
    assert_true(bone_at(mannequin, &first, "RightHand").x < -0.5f);
}

static void every_clip_is_exact_and_moves(void **state) {
    (void)state;
    assert_int_equal(sinew_model_clip_count(mannequin), COUNT(clip_names));
    for (uint32_t i = 0; i < COUNT(clip_names); i++) {
        assert_false(sinew_clip_get_info(clip_of(mannequin, clip_names[i])).compressed);
        capture(mannequin, clip_names[i], 0, &first);
        capture(mannequin, clip_names[i], 0.3 * duration_of(clip_names[i]), &second);
        assert_true(largest_move(&first, &second) > 0.03);
    }
}

static void loops_close_with_no_jump_in_place_or_speed(void **state) {
    (void)state;
    static moment before;
    const double step = 1.0 / 60;
    for (uint32_t i = 0; i < 3; i++) {
        const char *clip = clip_names[i];
        capture(mannequin, clip, 0, &first);
        capture(mannequin, clip, duration_of(clip), &second);
        expect_near(largest_move(&first, &second), 0, 1e-4);

        capture(mannequin, clip, duration_of(clip) - step, &before);
        capture(mannequin, clip, step, &second);
        for (uint32_t v = 0; v < first.vertex_count; v++) {
            sinew_vec3 a = before.vertices[v], b = first.vertices[v];
            sinew_vec3 carried_on = {2 * b.x - a.x, 2 * b.y - a.y, 2 * b.z - a.z};
            /* The foot lands here, so allow its change of speed: 2 m/s. */
            expect_near(distance(carried_on, second.vertices[v]), 0, 2 * step);
        }
    }
}

static void actions_start_and_end_in_the_first_pose_of_idle(void **state) {
    (void)state;
    capture(mannequin, "idle", 0, &first);
    for (uint32_t i = 3; i < 6; i++) {
        capture(mannequin, clip_names[i], 0, &second);
        expect_near(largest_move(&first, &second), 0, 1e-4);
        capture(mannequin, clip_names[i], duration_of(clip_names[i]), &second);
        expect_near(largest_move(&first, &second), 0, 1e-4);
    }
}

static void jumps_join_the_clips_around_them(void **state) {
    (void)state;
    const char *joins[][2] = {{"idle", "crouch"},
                              {"crouch", "jump"},
                              {"jump", "land"},
                              {"land", "idle"},
                              {"leap", "run"}};
    for (uint32_t i = 0; i < COUNT(joins); i++) {
        capture(mannequin, joins[i][0], duration_of(joins[i][0]), &first);
        capture(mannequin, joins[i][1], 0, &second);
        expect_near(largest_move(&first, &second), 0, 1e-4);
    }
    expect_near(duration_of("jump"), 2 * MANNEQUIN_JUMP_SPEED / 9.8, 1e-5);
    expect_near(duration_of("leap"), duration_of("jump"), 0);
}

static void gaits_start_as_the_left_foot_lands(void **state) {
    (void)state;
    for (uint32_t i = 1; i < 3; i++) {
        capture(mannequin, clip_names[i], 0, &first);
        sinew_vec3 left = bone_at(mannequin, &first, "LeftFoot");
        assert_true(left.z > 0.2f && bone_at(mannequin, &first, "RightFoot").z < -0.2f);
        expect_near(left.y, 0.1, 0.015);
    }
}

/* Follows the body's lowest point over ground that moves at `speed`, on and between the keys.
 * Gives the share of the time that the body is in the air. */
static double check_footing(const char *clip, double speed) {
    const int samples = 97;
    const double instant = 0.002;
    double airborne = 0, slip = 0;
    for (int i = 0; i < samples; i++) {
        double time = duration_of(clip) * i / samples;
        capture(mannequin, clip, time, &first);
        capture(mannequin, clip, time + instant, &second);
        uint32_t lowest = lowest_vertex(&first);
        sinew_vec3 from = first.vertices[lowest], to = second.vertices[lowest];
        assert_true(from.y > -0.004f);
        if (from.y > 0.003f)
            airborne++;
        else
            slip += hypot(to.x - from.x, to.z - from.z + speed * instant) / instant;
    }
    /* A foot that rolls cannot be quite still, but stays within 3% of the ground's speed. */
    expect_near(slip / (samples - airborne), 0, fmax(0.03 * speed, 0.01));
    return airborne / samples;
}

static void walking_keeps_a_foot_planted(void **state) {
    (void)state;
    expect_near(check_footing("walk", MANNEQUIN_WALK_SPEED), 0, 0);
}

static void running_flies_between_planted_feet(void **state) {
    (void)state;
    expect_near(check_footing("run", MANNEQUIN_RUN_SPEED), 0.35, 0.1);
}

static void standing_clips_keep_a_foot_planted(void **state) {
    (void)state;
    const char *clips[] = {"idle", "wave", "attack", "hit",      "crouch",
                           "land", "jab",  "cross",  "uppercut", "stumble"};
    for (uint32_t i = 0; i < COUNT(clips); i++) expect_near(check_footing(clips[i], 0), 0, 0);
}

static void the_lunge_flies_between_planted_feet(void **state) {
    (void)state;
    expect_near(check_footing("lunge", 0) * duration_of("lunge"), 0.54 - 0.3, 0.03);
}

static void blows_carry_one_pose_along_on_the_root(void **state) {
    (void)state;
    const char *clips[][2] = {{"jab", "jab"},
                              {"cross", "jab"},
                              {"uppercut", "jab"},
                              {"lunge", "jab"},
                              {"stumble", "idle"}};
    const float step = MANNEQUIN_BLOW_DISTANCE,
                distances[] = {step, step, step, MANNEQUIN_LUNGE_DISTANCE, -step};
    for (uint32_t i = 0; i < COUNT(clips); i++) {
        capture(mannequin, clips[i][1], 0, &first);
        capture(mannequin, clips[i][0], 0, &second);
        expect_near(largest_move(&first, &second), 0, 1e-4);
        capture(mannequin, clips[i][0], duration_of(clips[i][0]), &second);
        expect_vec3(bone_at(mannequin, &second, "Root"), 0, 0, distances[i], 1e-5);
        for (uint32_t v = 0; v < first.vertex_count; v++) first.vertices[v].z += distances[i];
        expect_near(largest_move(&first, &second), 0, 1e-4);
    }
}

static void each_morph_moves_the_face_alone(void **state) {
    (void)state;
    const sinew_mesh *mesh = sinew_model_mesh(mannequin);
    const char *names[] = {"smile", "blink", "frown"};
    capture(mannequin, NULL, 0, &first);
    for (uint32_t i = 0; i < COUNT(names); i++) {
        int32_t morph = sinew_mesh_find_morph(mesh, names[i]);
        assert_int_not_equal(morph, SINEW_NONE);
        second = first;
        second.morphs[morph] = 1;
        skin(mesh, &second);
        assert_true(largest_move(&first, &second) > 0.01);
        for (uint32_t v = 0; v < first.vertex_count; v++) {
            bool on_face = first.vertices[v].y > 1.5f && first.vertices[v].z > 0.05f;
            if (!on_face) expect_near(distance(first.vertices[v], second.vertices[v]), 0, 0);
        }
    }
}

static void waving_raises_a_hand_and_smiles(void **state) {
    (void)state;
    const sinew_mesh *mesh = sinew_model_mesh(mannequin);
    capture(mannequin, "wave", 1, &first);
    expect_near(first.morphs[sinew_mesh_find_morph(mesh, "smile")], 1, 1e-5);
    sinew_matrix grip =
        sinew_socket_matrix(mesh, sinew_mesh_find_socket(mesh, "RightGrip"), first.bones);
    sinew_vec3 held = sinew_matrix_translation(&grip);
    assert_true(held.y > bone_at(mannequin, &first, "Head").y);
    expect_near(distance(held, bone_at(mannequin, &first, "RightMiddleProximal")), 0, 0.04);
}

static void check_round_trip(bool exact, double tolerance) {
    void *bytes;
    size_t size;
    sinew_model *imported;
    sinew_load_options options = {.exact = exact};
    expect_ok(sinew_export_glb(mannequin, NULL, &bytes, &size, &last_error));
    expect_ok(sinew_load_memory(bytes, size, "mannequin.glb", &options, &imported, &last_error));
    sinew_free(NULL, bytes);

    const sinew_mesh *mesh = sinew_model_mesh(mannequin);
    for (uint32_t i = 0; i < 7 * COUNT(clip_names); i++) {
        const char *clip = clip_names[i / 7];
        double time = duration_of(clip) * (i % 7) / 6.1;
        capture(mannequin, clip, time, &first);
        capture(imported, clip, time, &second);
        for (sinew_mesh_bone bone = {0}; bone.index < (int32_t)sinew_mesh_bone_count(mesh);
             bone.index++) {
            const char *name = sinew_mesh_get_bone(mesh, bone).name;
            expect_near(
                distance(bone_at(mannequin, &first, name), bone_at(imported, &second, name)), 0,
                tolerance);
        }
        for (int32_t morph = 0; morph < (int32_t)sinew_mesh_morph_count(mesh); morph++) {
            int32_t twin = sinew_mesh_find_morph(sinew_model_mesh(imported),
                                                 sinew_mesh_get_morph(mesh, morph).name);
            assert_int_not_equal(twin, SINEW_NONE);
            expect_near(second.morphs[twin], first.morphs[morph], exact ? 1e-5 : 0.01);
        }
        if (exact) expect_near(largest_move(&first, &second), 0, tolerance);
    }
    sinew_model_release(imported);
}

static void export_and_import_keep_the_poses(void **state) {
    (void)state;
    check_round_trip(true, 1e-5);
    check_round_trip(false, SINEW_DEFAULT_TOLERANCE * sinew_mesh_size(sinew_model_mesh(mannequin)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stands_on_the_ground_facing_forward),
        cmocka_unit_test(every_clip_is_exact_and_moves),
        cmocka_unit_test(loops_close_with_no_jump_in_place_or_speed),
        cmocka_unit_test(actions_start_and_end_in_the_first_pose_of_idle),
        cmocka_unit_test(jumps_join_the_clips_around_them),
        cmocka_unit_test(gaits_start_as_the_left_foot_lands),
        cmocka_unit_test(walking_keeps_a_foot_planted),
        cmocka_unit_test(running_flies_between_planted_feet),
        cmocka_unit_test(standing_clips_keep_a_foot_planted),
        cmocka_unit_test(the_lunge_flies_between_planted_feet),
        cmocka_unit_test(blows_carry_one_pose_along_on_the_root),
        cmocka_unit_test(each_morph_moves_the_face_alone),
        cmocka_unit_test(waving_raises_a_hand_and_smiles),
        cmocka_unit_test(export_and_import_keep_the_poses),
    };
    return cmocka_run_group_tests(tests, create_mannequin, release_mannequin);
}
