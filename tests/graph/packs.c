/* Packs that hold a graph. */
#include "everything.h"
#include "seal.h"

static uint64_t words[1 << 14];

static size_t write_pack(const sinew_graph *graph) {
    sinew_model *model;
    expect_ok(sinew_graph_to_model(graph, &model, &last_error));
    assert_true(sinew_model_has_graph(model));
    size_t size = sinew_pack_size(model);
    expect_ok(sinew_pack_write(model, words, sizeof words, &last_error));
    sinew_model_release(model);
    return size;
}

static sinew_result open_pack(size_t size, sinew_graph **out) {
    sinew_model *model;
    sinew_builder *builder = NULL;
    *out = NULL;
    sinew_result result = sinew_pack_open(
        words, size, &(sinew_pack_options){&stage.allocator, .copy = true}, &model, &last_error);
    if (!result)
        result = sinew_builder_create(&(sinew_builder_desc){.model = model, .packed = true},
                                      &builder, &last_error);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, out, &last_error);
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return result;
}

static uint32_t version(void) {
    return (uint32_t)words[1];
}

/* The shared graph, with one clip from outside the model. */
static const sinew_graph *graph_with_outside_clip(void) {
    start("%s", everything);
    sinew_builder *builder = edit_of_hero();
    sinew_builder_add_clip(
        builder, "x3",
        clip_with(stage.mesh, track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1),
                                       FLOATS(0, 1, 0, -4, 1, 0))));
    expect_ok(sinew_character_edit(hero, builder, &last_error));
    return sinew_character_graph(hero);
}

static void a_packed_graph_plays_the_same_and_packs_the_same_again(void **state) {
    (void)state;
    const sinew_graph *original = graph_with_outside_clip();
    size_t size = write_pack(original);
    assert_int_equal(version(), 2);
    uint64_t checksum = words[3];
    sinew_graph *graph;
    expect_ok(open_pack(size, &graph));
    sinew_character twin = character_of(keep_graph(graph));
    assert_int_equal(sinew_graph_hash(graph), sinew_graph_hash(original));
    for (uint32_t frame = 0; frame < 200; frame++) {
        drive(hero, 2, frame);
        drive(twin, 2, frame);
        step(0.04);
        assert_memory_equal(sinew_character_matrices(hero), sinew_character_matrices(twin),
                            sizeof(sinew_matrix[BONE_COUNT]));
    }
    assert_int_equal(write_pack(graph), size);
    assert_int_equal(words[3], checksum);
}

static void a_model_with_no_graph_is_still_packed_as_version_1(void **state) {
    (void)state;
    assert_false(sinew_model_has_graph(stage_model()));
    expect_ok(sinew_pack_write(stage_model(), words, sizeof words, &last_error));
    assert_int_equal(version(), 1);
    sinew_graph *graph;
    expect_error(open_pack(sinew_pack_size(stage_model()), &graph), SINEW_ERROR_NOT_FOUND,
                 "no graph");
}

static void a_pack_of_version_2_opens_and_plays(void **state) {
    (void)state;
    sinew_graph *graph;
    expect_ok(sinew_load_graph(DATA_FOLDER "/version-2.sinew", NULL, &graph, &last_error));
    hero = character_of(keep_graph(graph));

    /* Idle picks among clips, of which "x3" came from outside the model and goes from 0 to -4. */
    for (int i = 0; i < 100 && hip_x() > -3; i++) step(0.05);
    assert_true(hip_x() <= -3);

    /* Move's hip follows a blend space: here half of a 1 s ramp and half of a 2 s one. */
    set("w", 0.5f);
    trigger("go");
    expect_xs(0.75, 0.75);
    expect_state("move");
    assert_string_equal(current("arms"), "swing");
    expect_near(local(HAND).translation.x, 0.75 + 7.5 - 1.5, 1e-3);
    expect_near(curve("smile"), 0.25, 1e-4);
}

static void a_cut_or_damaged_pack_is_refused(void **state) {
    (void)state;
    size_t size = write_pack(graph_with_outside_clip());
    sinew_graph *graph;
    for (size_t at = 0; at < size; at += 37) {
        assert_int_not_equal(open_pack(at, &graph), SINEW_OK);
        ((uint8_t *)words)[at] ^= 4;
        assert_int_not_equal(open_pack(size, &graph), SINEW_OK);
        ((uint8_t *)words)[at] ^= 4;
    }
}

static void a_damaged_graph_with_a_good_checksum_is_refused_or_safe(void **state) {
    (void)state;
    size_t size = write_pack(graph_with_outside_clip());
    uint64_t *entry = words + 4;
    while ((uint32_t)entry[0] != 5) entry += 4;
    rng r = {5};
    int played = 0, refused = 0;
    for (int n = 0; n < 2500; n++) {
        uint8_t *victim =
            (uint8_t *)words + entry[1] + 4 * rng_below(&r, n % 20 ? (uint32_t)entry[2] / 4 : 10);
        uint32_t old;
        memcpy(&old, victim, 4);
        const uint32_t values[] = {
            0, UINT32_MAX, 0x7ff80000, old + 1, old ^ 1u << rng_below(&r, 32), rng_below(&r, 8)};
        memcpy(victim, &values[rng_below(&r, COUNT(values))], 4);
        seal_pack(words, size);
        sinew_graph *graph;
        refused += open_pack(size, &graph) != SINEW_OK;
        memcpy(victim, &old, 4);
        if (!graph) continue;
        sinew_character_destroy(hero);
        hero = character_of(graph);
        sinew_graph_release(graph);
        for (int i = 0; i < 3; i++) {
            sinew_character_play(hero, (const char *[]){"move", "point", "odd"}[i],
                                 &(sinew_play_options){.fade = 0.5}, NULL);
            step(0.1);
            assert_true(isfinite(model_position(HAND).x));
        }
        played++;
    }
    assert_true(played > 250 && refused > 250);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_packed_graph_plays_the_same_and_packs_the_same_again),
        GRAPH_TEST(a_model_with_no_graph_is_still_packed_as_version_1),
        GRAPH_TEST(a_pack_of_version_2_opens_and_plays),
        GRAPH_TEST(a_cut_or_damaged_pack_is_refused),
        GRAPH_TEST(a_damaged_graph_with_a_good_checksum_is_refused_or_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
