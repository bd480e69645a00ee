#include "oracle.h"
#include "rigs.h"
#include "seal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct bytes {
    uint8_t *data;
    size_t size;
} bytes;

static bytes pack_of(const sinew_model *model) {
    bytes pack = {.size = sinew_pack_size(model)};
    pack.data = malloc(pack.size);
    expect_ok(sinew_pack_write(model, pack.data, pack.size, &last_error));
    return pack;
}

/* Plays, skins and reads everything in a model. Under a sanitizer, that finds what opening missed.
 */
static void use_model(const sinew_model *model, sinew_matrix matrices[SCENE_MOST_BONES]) {
    const sinew_mesh *mesh = sinew_model_mesh(model);
    assert_true(sinew_mesh_bone_count(mesh) <= SCENE_MOST_BONES);
    sinew_pose *pose;
    expect_ok(sinew_pose_create(mesh, &pose, &last_error));
    sinew_pose_to_model(pose, matrices);
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        for (int k = -1; k < 8; k++)
            expect_ok(sinew_pose_sample(pose, sinew_model_clip(model, i), k * 0.09, &last_error));
        if (i == CLIP_WILD) sinew_pose_to_model(pose, matrices);
    }
    sinew_pose_destroy(pose);
    sinew_mesh_bounds(mesh, matrices, NULL);
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sinew_matrix *skin =
            calloc(sinew_mesh_get_skin(mesh, surface.skin).joint_count, sizeof *skin);
        sinew_vec3 *out = calloc(2 * (size_t)surface.vertex_count + 1, sizeof *out);
        sinew_skinning skinning = {mesh, i, .skin_matrices = skin, .positions = out,
                                   .normals = out + surface.vertex_count};
        expect_ok(sinew_skin_matrices(mesh, surface.skin, matrices, skin, &last_error));
        expect_ok(sinew_skin_vertices(&skinning, &last_error));
        free(skin);
        free(out);
    }
}

static void count_release(void *user) {
    ++*(int *)user;
}

static void a_pack_is_used_in_place_until_its_last_asset_goes(void **state) {
    (void)state;
    const scene *s = scene_of(50);
    bytes pack = pack_of(s->model);
    int released = 0;
    sinew_model *model;
    sinew_pack_options options = {.release = count_release, .release_user = &released};
    expect_ok(sinew_pack_open(pack.data, pack.size, &options, &model, &last_error));

    const sinew_mesh *mesh = sinew_model_mesh(model);
    const uint8_t *image = sinew_mesh_get_image(mesh, 0).bytes;
    assert_true(image > pack.data && image < pack.data + pack.size);
    assert_memory_equal(image, "not decoded", 11);
    assert_int_equal(sinew_mesh_hash(mesh), sinew_mesh_hash(s->meshes[MESH_OTHER]));
    sinew_matrix got[SCENE_MOST_BONES] = {0}, want[SCENE_MOST_BONES] = {0};
    use_model(model, got);
    use_model(s->model, want);
    assert_memory_equal(got, want, sizeof got);
    bytes again = pack_of(model);
    assert_memory_equal(again.data, pack.data, pack.size);
    free(again.data);

    assert_null(sinew_model_find_clip(model, "Wilde", &last_error));
    expect_error(last_error.code, SINEW_ERROR_NOT_FOUND, "Did you mean \"wild\"?");
    sinew_clip *clip = sinew_clip_retain(sinew_model_find_clip(model, "wild", NULL));
    sinew_model_release(model);
    assert_int_equal(released, 0);
    assert_int_equal(sinew_clip_hash(clip), sinew_clip_hash(s->compressed[CLIP_WILD]));
    sinew_clip_release(clip);
    assert_int_equal(released, 1);
    free(pack.data);
}

static void misaligned_bytes_are_copied(void **state) {
    (void)state;
    const scene *s = scene_of(51);
    size_t size = sinew_pack_size(s->model);
    uint8_t *memory = malloc(size + 1);
    expect_error(sinew_pack_write(s->model, memory + 1, size - 1, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "needs");
    expect_ok(sinew_pack_write(s->model, memory + 1, size, &last_error));
    sinew_model *model;
    sinew_pack_options options = {.release = free, .release_user = memory};
    expect_ok(sinew_pack_open(memory + 1, size, &options, &model, &last_error));
    sinew_matrix matrices[SCENE_MOST_BONES];
    use_model(model, matrices);
    sinew_model_release(model);
}

static void any_truncation_or_damaged_byte_is_refused(void **state) {
    (void)state;
    bytes pack = pack_of(scene_of(52)->model);
    sinew_model *model;
    for (size_t at = 0; at < pack.size; at += at < 600 ? 1 : 97) {
        expect_error(sinew_pack_open(pack.data, at, NULL, &model, &last_error),
                     SINEW_ERROR_BAD_DATA, at < 6 ? "not a sinew pack" : "truncated");
        pack.data[at] ^= 0x10;
        expect_error(sinew_pack_open(pack.data, pack.size, NULL, &model, &last_error),
                     at / 4 == 2 ? SINEW_ERROR_UNSUPPORTED : SINEW_ERROR_BAD_DATA, "byte");
        assert_null(model);
        pack.data[at] ^= 0x10;
    }
    free(pack.data);
}

static bytes read_stored(const char *name) {
    enum { MOST_BYTES = 1 << 18 };
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", DATA_FOLDER, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    bytes pack = {.data = malloc(MOST_BYTES)};
    pack.size = fread(pack.data, 1, MOST_BYTES, file);
    fclose(file);
    return pack;
}

static sinew_model *open_stored(const char *name) {
    bytes pack = read_stored(name);
    sinew_model *model;
    sinew_pack_options options = {.release = free, .release_user = pack.data};
    expect_ok(sinew_pack_open(pack.data, pack.size, &options, &model, &last_error));
    return model;
}

/* Its clip has 1,300 frames of 0.02 s in several segments. Root moves along X and turns about Z
 * until frame 150. Tip, which starts 1 above it, is upside down and swings about X until frame 60.
 */
static void a_stored_compact_clip_plays_as_it_was_made(void **state) {
    (void)state;
    sinew_model *model = open_stored("compact.sinew");
    const sinew_mesh *mesh = sinew_model_mesh(model);
    assert_true(sinew_clip_get_info(sinew_model_clip(model, 0)).compact);
    for (int i = 0; i < 1300; i += 7) {
        double early = fmin(i, 150), turn = 0.5 * sin(0.3 * early),
               swing = 3 + 0.4 * cos(0.2 * fmin(i, 60));
        sinew_pose *pose = pose_at(mesh, sinew_model_clip(model, 0), 0.02 * i);
        expect_vec3(position_of(pose, "Tip"), sin(0.1 * early) - sin(turn), cos(turn), 0, 1e-4);
        expect_quat(local_of(pose, "Tip").rotation, sin(swing / 2), 0, 0, cos(swing / 2), 1e-3);
    }
    sinew_model_release(model);
}

static void a_pack_of_version_1_opens_whole(void **state) {
    (void)state;
    sinew_model *model = open_stored("version-1.sinew");
    const sinew_mesh *mesh = sinew_model_mesh(model);
    assert_int_equal(sinew_mesh_bone_count(mesh), 44);
    assert_int_equal(sinew_mesh_get_bone(mesh, MESH_BONE(2)).translation_mode,
                     SINEW_TRANSLATION_SCALED);
    assert_int_equal(sinew_mesh_get_socket(mesh, sinew_mesh_find_socket(mesh, "grip")).bone.index,
                     9);
    expect_near(sinew_mesh_get_morph(mesh, 1).default_weight, 0.25, 0);
    assert_true(sinew_mesh_get_curve(mesh, sinew_mesh_find_curve(mesh, "glow")).material);
    assert_int_equal(sinew_mesh_get_surface(mesh, 0).influence_count, 6);
    assert_true(sinew_mesh_get_material(mesh, 0).textured);
    assert_string_equal(sinew_mesh_get_image(mesh, 0).name, "paint.png");
    assert_true(sinew_clip_get_info(sinew_model_clip(model, 6)).additive);

    sinew_vec3 own = sinew_mesh_get_bone(mesh, MESH_BONE(5)).reference.translation;
    expect_near(sinew_clip_bone_length(sinew_model_clip(model, 3), (sinew_skeleton_bone){5}),
                sqrt((double)own.x * own.x + own.y * own.y + own.z * own.z), 1e-6);

    /* Three exact clips are each followed by their compressed form. */
    sinew_matrix got[SCENE_MOST_BONES];
    for (uint32_t i = 0; i < 30; i++) {
        oracle_pose pose;
        oracle_matrix want[SCENE_MOST_BONES];
        sinew_op op = sinew_op_clip(sinew_model_clip(model, i % 3 * 2), i * 0.0171, 1);
        oracle_plan(mesh, &op, 1, &pose);
        oracle_model(mesh, &pose, want);
        sinew_pose_to_model(pose_at(mesh, sinew_model_clip(model, i % 3 * 2 + 1), op.time), got);
        expect_near(oracle_gap(want, got, 44), 0, 2e-3);
    }
    use_model(model, got);
    sinew_model_release(model);
}

static void forge(bytes good, int tries) {
    uint64_t *words = malloc(good.size);
    rng r = {53};
    int opened = 0, refused = 0;
    for (int n = 0; n < tries; n++) {
        memcpy(words, good.data, good.size);
        uint32_t entry_count = (uint32_t)(words[1] >> 32);
        uint64_t *entry = words + 4 + 4 * rng_below(&r, entry_count);
        /* Mostly the start of a blob, where its structure is. */
        uint32_t reach = (uint32_t)entry[2] / 4, near = n % 3 ? (n % 2 ? 264u : 64u) : reach;
        uint8_t *victim =
            (uint8_t *)words + entry[1] + 4 * rng_below(&r, near < reach ? near : reach);
        uint32_t old, values[6] = {0, UINT32_MAX, 0x7fc00000};
        memcpy(&old, victim, 4);
        values[3] = old + 4;
        values[4] = old ^ 1u << rng_below(&r, 32);
        values[5] = rng_below(&r, 64);
        memcpy(victim, &values[rng_below(&r, 6)], 4);
        seal_pack(words, good.size);

        sinew_model *model;
        sinew_matrix matrices[SCENE_MOST_BONES];
        if (sinew_pack_open(words, good.size, NULL, &model, &last_error)) {
            assert_null(strstr(last_error.message, "make the pack again"));
            refused++;
            continue;
        }
        use_model(model, matrices);
        sinew_model_release(model);
        opened++;
    }
    assert_true(opened > tries / 12 && refused > tries / 12);
    free(words);
    free(good.data);
}

static void packs_with_forged_checksums_are_refused_or_safe(void **state) {
    (void)state;
    forge(pack_of(scene_of(53)->model), 6000);
    forge(read_stored("compact.sinew"), 3000);
}

/* Builds, packs, opens and evaluates. Gives the first failure. */
static sinew_result do_everything(const sinew_allocator *allocator) {
    scene s;
    sinew_model *model = NULL;
    sinew_evaluator *evaluator = NULL;
    sinew_mesh *derived = NULL;
    sinew_clip *plain = NULL;
    sinew_pose *pose = NULL;
    sinew_result result = scene_create(&s, 54, allocator, &last_error);
    if (!result) {
        bytes pack = pack_of(s.model);
        sinew_pack_options options = {allocator, .release = free, .release_user = pack.data};
        result = sinew_pack_open(pack.data, pack.size, &options, &model, &last_error);
    }
    sinew_evaluator_desc desc = {.allocator = allocator};
    if (!result)
        result = sinew_mesh_derive(s.meshes[0], &(sinew_mesh_changes){0}, &derived, &last_error);
    if (!result) result = sinew_clip_decompress(s.compressed[0], &plain, &last_error);
    if (!result) result = sinew_pose_create(derived, &pose, &last_error);
    if (!result) result = sinew_evaluator_create(&desc, &evaluator, &last_error);
    sinew_evaluation evaluation = {.mesh = derived, .local = pose};
    if (!result) result = sinew_evaluate(evaluator, &evaluation, 1, &last_error);
    sinew_evaluator_destroy(evaluator);
    sinew_pose_destroy(pose);
    sinew_clip_release(plain);
    sinew_mesh_release(derived);
    sinew_model_release(model);
    scene_release(&s);
    return result;
}

static void a_failed_allocation_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    tally t = {0};
    sinew_allocator allocator = tallying_allocator(&t);
    expect_ok(do_everything(&allocator));
    /* SINEW_EXHAUSTIVE=1 tries every allocation, which takes ten times as long. */
    long step = getenv("SINEW_EXHAUSTIVE") ? 1 : 11;
    for (long total = t.allocations, at = total; at > 0; at -= step) {
        t.allocations = 0;
        t.fail_at = at;
        expect_error(do_everything(&allocator), SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        assert_int_equal(t.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_pack_is_used_in_place_until_its_last_asset_goes),
        RIG_TEST(a_pack_of_version_1_opens_whole),
        RIG_TEST(a_stored_compact_clip_plays_as_it_was_made),
        RIG_TEST(misaligned_bytes_are_copied),
        RIG_TEST(any_truncation_or_damaged_byte_is_refused),
        RIG_TEST(packs_with_forged_checksums_are_refused_or_safe),
        RIG_TEST(a_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
