/* An avatar as data: what is refused, what a pack keeps, and running out of memory. */
#include "seal.h"
#include "studio.h"

#include <stdlib.h>

#define expect_refused(change, code, text)                                       \
    do {                                                                         \
        sinew_model *model;                                                      \
        new_doll(false);                                                         \
        change;                                                                  \
        expect_error(puppet_model(&doll, &stage.allocator, &model, &last_error), \
                     SINEW_ERROR_##code, text);                                  \
    } while (0)

static void bad_bones_gaze_and_expressions_are_refused(void **state) {
    (void)state;
    expect_refused(doll.human_bones[SINEW_HUMAN_JAW].index = 99, BAD_DATA, "jaw");
    expect_refused(doll.human_bones[SINEW_HUMAN_JAW].index = P_HEAD, BAD_DATA, "head");
    expect_refused(doll.avatar.gaze.kind = 3, BAD_DATA, "gaze: its kind");
    expect_refused(doll.avatar.gaze.up.output = NAN, BAD_DATA, "gaze: a number");
    expect_refused((doll.avatar.has_gaze_source = true, doll.avatar.gaze_source.index = -1),
                   BAD_DATA, "gaze: there is no bone -1");
    expect_refused(doll.expressions[P_OH].name = "aa", BAD_DATA, "\"aa\"");
    expect_refused(doll.expressions[P_OH].name = NULL, BAD_DATA, "expression 3");
    expect_refused(doll.expressions[P_OH].look = 3, BAD_DATA,
                   "expression \"oh\": a kind of override");
    expect_refused(doll.binds[P_AA][1].morph = PUPPET_EXPRESSIONS, BAD_DATA,
                   "\"aa\": there is no morph 12");
    expect_refused(doll.binds[P_AA][1].weight = INFINITY, BAD_DATA, "\"aa\": a number");
    expect_refused(doll.tint.material = 1, BAD_DATA, "\"angry\": there is no material 1");
    expect_refused(doll.tint.target[3] = NAN, BAD_DATA, "\"angry\": a number");
}

static void bad_constraints_colliders_and_springs_are_refused(void **state) {
    (void)state;
    expect_refused(doll.constraints[1].kind = 3, BAD_DATA, "constraint 1: its kind");
    expect_refused(doll.constraints[1].bone.index = -1, BAD_DATA, "constraint 1: there is no bone");
    expect_refused(doll.constraints[2].source.index = PUPPET_BONES, BAD_DATA,
                   "constraint 2: there is no bone");
    expect_refused(doll.constraints[0].weight = 1.5f, BAD_DATA, "the weight is 1.5");
    expect_refused(doll.constraints[0].axis.z = NAN, BAD_DATA, "constraint 0: a number");
    expect_refused(doll.colliders[2].shape = 3, BAD_DATA, "collider 2: its shape");
    expect_refused(doll.colliders[2].bone.index = 1000, BAD_DATA, "collider 2: there is no bone");
    expect_refused(doll.colliders[4].radius = 1e20f, BAD_DATA, "collider 4: a number");
    expect_refused(doll.collider_list[1] = PUPPET_COLLIDERS, BAD_DATA,
                   "spring 0: there is no collider 5");
    expect_refused(doll.springs[1].center.index = PUPPET_BONES, BAD_DATA,
                   "spring 1: there is no bone");
    expect_refused(doll.joints[3].bone.index = P_HAIR, BAD_DATA,
                   "spring 1: bone \"hair\" is a joint already");
    expect_refused(doll.joints[0].drag = -0.1f, BAD_DATA, "the drag is -0.1");
    expect_refused(doll.joints[4].radius = NAN, BAD_DATA, "spring 1: a number");
}

static void missing_lists_reserved_fields_and_too_many_parts_are_refused(void **state) {
    (void)state;
    static const sinew_collider many[SINEW_MAX_AVATAR_PARTS + 1];
    expect_refused(doll.avatar.springs = NULL, INVALID_ARGUMENT, "springs");
    expect_refused(doll.springs[0].joints = NULL, INVALID_ARGUMENT, "joints");
    expect_refused(doll.expressions[0].morphs = NULL, INVALID_ARGUMENT, "morphs");
    expect_refused(doll.avatar.reserved[7] = 1, INVALID_ARGUMENT, "reserved");
    expect_refused(doll.joints[2].reserved[0] = 1, INVALID_ARGUMENT, "reserved");
    expect_refused((doll.avatar.colliders = many, doll.avatar.collider_count = COUNT(many)), LIMIT,
                   "1024");
}

#define expect_same(a, b, first, last)          \
    assert_memory_equal(&(a).first, &(b).first, \
                        (size_t)((const char *)(&(a).last + 1) - (const char *)&(a).first))

static void expect_face(const sinew_avatar *got) {
    for (int i = 0; i < PUPPET_EXPRESSIONS; i++) {
        const sinew_expression *own = &got->expressions[i];
        assert_string_equal(own->name, doll.expressions[i].name);
        expect_same(*own, doll.expressions[i], morph_count, binary);
        assert_memory_equal(own->morphs, doll.binds[i], own->morph_count * sizeof *own->morphs);
    }
    assert_string_equal(got->expressions[P_ANGRY].materials->property, "color");
    expect_same(*got->expressions[P_ANGRY].materials, doll.tint, material, target);
}

static void expect_doll(const sinew_avatar *got) {
    assert_string_equal(got->title, "Puppet");
    assert_string_equal(got->authors, "The tests");
    assert_string_equal(got->licence, "MIT");
    assert_true(got->t_pose && !got->motion_only && !got->has_gaze_source);
    assert_memory_equal(got->human_bones, doll.human_bones, sizeof doll.human_bones);
    expect_same(got->gaze, doll.avatar.gaze, kind, up);
    expect_same(*got, doll.avatar, expression_count, collider_count);
    expect_face(got);
    for (int i = 0; i < 3; i++) expect_same(got->constraints[i], doll.constraints[i], kind, weight);
    for (int i = 0; i < PUPPET_COLLIDERS; i++)
        expect_same(got->colliders[i], doll.colliders[i], shape, inside);
    for (int i = 0; i < 2; i++) {
        assert_string_equal(got->springs[i].name, doll.springs[i].name);
        expect_same(got->springs[i], doll.springs[i], joint_count, collider_count);
        for (uint32_t k = 0; k < doll.springs[i].joint_count; k++)
            expect_same(got->springs[i].joints[k], doll.springs[i].joints[k], bone, radius);
    }
    assert_memory_equal(got->springs[0].colliders, doll.collider_list, sizeof doll.collider_list);
    assert_true(!got->springs[0].has_center && got->springs[1].has_center);
    assert_int_equal(got->springs[1].center.index, P_HIPS);
}

static uint64_t packed[1 << 13];

static size_t pack_doll(void) {
    expect_ok(sinew_pack_write(doll_model(), packed, sizeof packed, &last_error));
    return sinew_pack_size(doll_model());
}

/* Runs all of an avatar for some frames, and gives a hash of its poses. */
static sinew_result act(const sinew_model *model, uint64_t *hash) {
    sinew_graph *graph;
    sinew_character character = {0};
    sinew_result result = puppet_graph(model, &graph, &last_error);
    if (!result)
        result = sinew_character_create(stage.world, &(sinew_character_desc){.graph = graph},
                                        &character, &last_error);
    rng r = {1};
    *hash = EMPTY_HASH;
    for (int frame = 0; !result && frame < 4; frame++) {
        sinew_capture capture;
        puppet_capture(&r, &capture);
        result = sinew_character_set_capture(character, frame % 2 ? "face" : "body", &capture,
                                             &last_error);
        if (!result) result = sinew_character_step(character, 0.025, &last_error);
        absorb_pose(hash, character);
    }
    sinew_character_destroy(character);
    sinew_graph_release(graph);
    return result;
}

static void a_pack_keeps_all_of_it(void **state) {
    (void)state;
    expect_doll(sinew_mesh_avatar(doll_mesh()));
    size_t size = pack_doll();
    sinew_model *model;
    uint64_t want, got;
    static uint64_t again[COUNT(packed)];
    expect_ok(sinew_pack_open(packed, size, NULL, &model, &last_error));
    expect_doll(sinew_mesh_avatar(sinew_model_mesh(model)));
    expect_ok(act(doll_model(), &want));
    expect_ok(act(model, &got));
    assert_int_equal(got, want);
    expect_ok(sinew_pack_write(model, again, sizeof again, &last_error));
    assert_memory_equal(again, packed, size);
    sinew_model_release(model);
}

static sinew_mesh *derived(const sinew_mesh *mesh, const sinew_avatar *avatar) {
    sinew_mesh *own;
    expect_ok(sinew_mesh_derive(mesh, &(sinew_mesh_changes){.avatar = avatar}, &own, &last_error));
    return keep_mesh(own);
}

static void a_derived_mesh_keeps_its_avatar_or_takes_another(void **state) {
    (void)state;
    assert_null(sinew_mesh_avatar(stage.mesh));
    expect_doll(sinew_mesh_avatar(derived(doll_mesh(), NULL)));
    const sinew_mesh *bare = derived(doll_mesh(), &(sinew_avatar){0});
    const sinew_avatar *empty = sinew_mesh_avatar(bare);
    assert_string_equal(empty->title, "");
    assert_true(!empty->human_bones && !empty->expression_count && !empty->spring_count);
    assert_int_not_equal(sinew_mesh_hash(bare), sinew_mesh_hash(doll_mesh()));
    expect_doll(sinew_mesh_avatar(derived(bare, &doll.avatar)));
}

/* The entry of the pack's table whose blob holds the avatar's title. */
static size_t find_mesh_entry(void) {
    for (size_t at = 4; at < 4 + 4 * (packed[1] >> 32); at += 4) {
        const char *blob = (const char *)packed + packed[at + 1];
        for (size_t i = 0; i + 6 <= packed[at + 2]; i++) {
            if (memcmp(blob + i, "Puppet", 6) == 0) return at;
        }
    }
    fail_msg("no blob has the title");
    return 0;
}

static void any_damaged_word_under_a_good_checksum_is_refused_or_safe(void **state) {
    (void)state;
    size_t size = pack_doll(), at = find_mesh_entry();
    uint64_t *words = malloc(size), *entry = words + at, hash;
    uint32_t opened = 0, refused = 0;
    for (size_t n = 0; n < packed[at + 2] / 4 * 4; n++) {
        memcpy(words, packed, size);
        uint8_t *victim = (uint8_t *)words + entry[1] + n / 4 * 4;
        uint32_t old;
        memcpy(&old, victim, 4);
        const uint32_t values[] = {0, UINT32_MAX, old + 4, (uint32_t)(n / 4 % PUPPET_BONES)};
        if (values[n % 4] == old) continue;
        memcpy(victim, &values[n % 4], 4);
        seal_pack(words, size);
        sinew_model *model;
        if (sinew_pack_open(words, size, NULL, &model, &last_error)) {
            assert_null(strstr(last_error.message, "make the pack again"));
            refused++;
            continue;
        }
        opened += act(model, &hash) == SINEW_OK;
        sinew_model_release(model);
    }
    assert_true(opened > 500 && refused > 500);
    free(words);
}

static sinew_result make_everything(void) {
    sinew_model *model, *opened = NULL;
    sinew_springs *springs = NULL;
    sinew_humanoid *humanoid = NULL;
    uint64_t hash;
    sinew_pack_options options = {&stage.allocator, .copy = true};
    sinew_result result = puppet_model(&doll, &stage.allocator, &model, &last_error);
    if (!result)
        result = sinew_pack_open(packed, sinew_pack_size(model), &options, &opened, &last_error);
    if (!result) result = sinew_springs_create(sinew_model_mesh(opened), &springs, &last_error);
    if (!result)
        result = sinew_humanoid_create(sinew_model_mesh(opened), NULL, &humanoid, &last_error);
    if (!result) result = act(opened, &hash);
    sinew_humanoid_release(humanoid);
    sinew_springs_destroy(springs);
    sinew_model_release(opened);
    sinew_model_release(model);
    return result;
}

static void a_failed_allocation_is_an_error_and_leaks_nothing(void **state) {
    (void)state;
    pack_doll();
    for (long at = 1;; at++) {
        stage.memory.fail_at = stage.memory.allocations + at;
        sinew_result result = make_everything();
        if (stage.memory.allocations < stage.memory.fail_at) {
            expect_ok(result);
            assert_true(at > 10);
            break;
        }
        expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    stage.memory.fail_at = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        AVATAR_TEST(bad_bones_gaze_and_expressions_are_refused),
        AVATAR_TEST(bad_constraints_colliders_and_springs_are_refused),
        AVATAR_TEST(missing_lists_reserved_fields_and_too_many_parts_are_refused),
        AVATAR_TEST(a_pack_keeps_all_of_it),
        AVATAR_TEST(a_derived_mesh_keeps_its_avatar_or_takes_another),
        AVATAR_TEST(any_damaged_word_under_a_good_checksum_is_refused_or_safe),
        AVATAR_TEST(a_failed_allocation_is_an_error_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
