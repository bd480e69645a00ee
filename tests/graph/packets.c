/* What a renderer gets: skin buffers, morphs, bounds and packets. */
#include "figure.h"

static void write_to(sinew_matrix *buffer) {
    expect_ok(sinew_character_set_skin_buffer(hero, buffer, &last_error));
}

/* For a pose in which each bone has that local x. */
#define expect_skin(matrices, x) check_skin(matrices, x, __LINE__)

static void check_skin(const sinew_matrix *matrices, double x, int line) {
    static const int depths[JOINT_COUNT] = {2, 1, 4, 3};
    for (int i = 0; i < JOINT_COUNT; i++)
        check_vec3(sinew_matrix_translation(&matrices[i]), depths[i] * x - 100, 0, 0, 1e-4,
                   __FILE__, line);
}

static void a_buffer_is_written_in_the_skins_order_when_it_or_the_pose_is_new(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .rate = 4);
    sinew_matrix first[JOINT_COUNT], second[JOINT_COUNT], blank[JOINT_COUNT] = {0};
    write_to(first);
    step(0.1);
    expect_skin(first, 1);
    memset(first, 0, sizeof first);
    write_to(first);
    step(0.1);
    write_to(second);
    step(0.1);
    expect_skin(second, 1);
    steps(2, 0.1);
    expect_skin(second, 5);
    write_to(NULL);
    steps(4, 0.1);
    expect_skin(second, 5);
    write_to(first);
    reload(graph_on(coat, "root: @fast"));
    steps(4, 0.1);
    assert_memory_equal(first, blank, sizeof first);
}

static void a_buffer_is_written_through_interpolation_hiding_and_a_reload(void **state) {
    (void)state;
    start("root: @fast");
    pace(hero, .rate = 2, .interpolate = true, .when_hidden = SINEW_HIDDEN_PAUSE);
    sinew_matrix buffers[2][JOINT_COUNT];
    static const double xs[] = {1, 1, 2, 3, 4, 4, 4};
    for (uint32_t i = 0; i < COUNT(xs); i++) {
        write_to(buffers[i % 2]);
        if (i == 3) reload(graph_of(LODS "root: @fast"));
        show(hero, i < 5);
        begin_frame(0.1);
        end_frame();
        expect_skin(buffers[i % 2], xs[i]);
    }
}

static void override(const char *morph, float weight) {
    expect_ok(sinew_character_override_morph(hero, morph, weight, &last_error));
}

static void an_override_shows_at_once_and_hides_the_curve_until_it_is_cleared(void **state) {
    (void)state;
    start(RISING);
    pace(hero, .when_hidden = SINEW_HIDDEN_PAUSE);
    step(0.1);
    uint64_t revision = sinew_character_revision(hero);
    override("smile", -2);
    override("frown", 0);
    expect_morph(hero, SMILE, -2);
    assert_true(sinew_character_revision(hero) > revision);
    expect_ok(sinew_character_reset(hero, &last_error));
    reload(graph_of(LODS RISING));
    steps(2, 0.1);
    expect_morph(hero, SMILE, -2);
    expect_morph(hero, FROWN, 0);
    expect_near(curve("smile"), 2, 1e-5);
    show(hero, false);
    step(0.1);
    expect_ok(sinew_character_clear_morph_override(hero, "smile", &last_error));
    expect_ok(sinew_character_clear_morph_override(hero, "frown", &last_error));
    expect_morph(hero, SMILE, 2);
    expect_morph(hero, FROWN, 0.1);
    expect_error(sinew_character_override_morph(hero, "smle", 1, &last_error),
                 SINEW_ERROR_NOT_FOUND, "\"smile\"");
    expect_error(sinew_character_override_morph(hero, "smile", NAN, &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "finite");
    assert_true(sinew_character_clear_morph_override(hero, NULL, NULL));
}

static void an_override_is_not_interpolated_or_copied_into_snapshots(void **state) {
    (void)state;
    start(PARAMS "root: {type: select, index: on, inputs: [@x1, {type: snapshot, pose: held}]}");
    pace(hero, .rate = 4, .interpolate = true);
    step(0.1);
    override("smile", 1);
    for (int i = 0; i < 5; i++) {
        step(0.1);
        expect_morph(hero, SMILE, 1);
    }
    expect_ok(sinew_character_snapshot(hero, "held", NULL, &last_error));
    expect_ok(sinew_character_clear_morph_override(hero, "smile", &last_error));
    set("on", 1);
    steps(12, 0.1);
    expect_morph(hero, SMILE, 0);
}

static void bounds_hold_the_skinned_and_morphed_vertices(void **state) {
    (void)state;
    start("root: @x1");
    sinew_box box = sinew_character_bounds(hero);
    assert_true(box.min.x <= 1 && box.min.y <= 1 && box.max.x >= 4 && box.max.y >= 4);
    expect_vec3(box.min, 1, 1, 0, 0.2);
    expect_vec3(box.max, 4, 4, 0, 0.2);
    override("smile", 2);
    expect_near(sinew_character_bounds(hero).max.z, 2.1, 0.1);
}

static void at_the_bind_pose_every_skin_matrix_is_the_identity(void **state) {
    (void)state;
    start("root: {type: reference}");
    const sinew_packet *packet = packet_of(hero);
    sinew_matrix identity = sinew_matrix_identity();
    for (int i = 0; i < JOINT_COUNT; i++) {
        for (int k = 0; k < 12; k++)
            expect_near(((const float *)&packet->current.skin_matrices[i])[k],
                        ((const float *)&identity)[k], 1e-6);
    }
}

static void a_packet_has_the_frame_and_outlives_its_character_and_world(void **state) {
    (void)state;
    start("lods: [{}, {}], clips: {fast: {curves: {smile: 0.5, glow: 3}}}, root: @fast");
    set_lod(1);
    move_to(7, false);
    step(0.1);
    const sinew_packet *packet = packet_of(hero);
    assert_int_equal(packet->revision, sinew_character_revision(hero));
    sinew_matrix pack;
    expect_ok(sinew_character_locate(hero, "pack", &pack, &last_error));
    expect_vec3(sinew_matrix_translation(&pack), 9, 2, 1, 1e-5);
    for (int i = 0; i < 5; i++) {
        const sinew_packet *later;
        step(0.1);
        expect_ok(sinew_character_hand_off(hero, &later, &last_error));
        sinew_packet_release(later);
    }
    reload(graph_on(coat, "root: @x0"));
    sinew_world_destroy(stage.world);
    stage.world = NULL;
    assert_true(packet->mesh == stage.mesh && packet->lod == 1);
    expect_skin(packet->current.skin_matrices, 1);
    expect_skin(packet->previous.skin_matrices, 1);
    expect_vec3(packet->current.world.translation, 7, 0, 0, 0);
    expect_vec3(sinew_matrix_translation(packet->sockets), 2, 2, 1, 1e-5);
    expect_near(packet->bounds.min.x, 1, 1e-2);
    expect_near(packet->bounds.max.z, 0.6, 0.1);
    expect_near(packet->current.morph_weights[SMILE], 0.5, 0);
    expect_near(packet->curves[sinew_mesh_find_curve(packet->mesh, "glow")], 3, 0);
    sinew_packet_release(NULL);
}

#define expect_packet(before, now) check_packet(before, now, __LINE__)

/* For RISING. */
static const sinew_packet *check_packet(double before, double now, int line) {
    const sinew_packet *packet = packet_of(hero);
    check_skin(packet->previous.skin_matrices, before, line);
    check_skin(packet->current.skin_matrices, now, line);
    check_near(packet->previous.morph_weights[SMILE], before, 1e-4, __FILE__, line);
    check_near(packet->current.morph_weights[SMILE], now, 1e-4, __FILE__, line);
    return packet;
}

static void previous_is_the_packet_before_however_often_it_was_evaluated(void **state) {
    (void)state;
    start(RISING);
    move_to(5, false);
    step(0.1);
    expect_packet(1, 1);
    move_to(6, false);
    step(0.1);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    const sinew_packet *packet = expect_packet(1, 2);
    assert_true(packet->previous.world.translation.x == 5 &&
                packet->current.world.translation.x == 6);
    pace(hero, .rate = 3);
    step(0.1);
    expect_packet(2, 2);
    reload(graph_of(LODS RISING));
    step(0.1);
    expect_packet(2, 4);
}

static void the_first_frame_moves_from_a_packet_of_the_first_pose(void **state) {
    (void)state;
    start(RISING);
    expect_packet(0, 0);
    step(0.1);
    expect_packet(0, 1);
}

static void previous_is_current_after_each_kind_of_jump(void **state) {
    (void)state;
    start(RISING);
    pace(hero, .when_hidden = SINEW_HIDDEN_UPDATE);
    step(0.1);
    expect_packet(1, 1);
    move_to(50, true);
    step(0.1);
    expect_near(expect_packet(2, 2)->previous.world.translation.x, 50, 0);
    step(0.1);
    expect_packet(2, 3);
    show(hero, false);
    step(0.1);
    show(hero, true);
    step(0.1);
    expect_packet(5, 5);
    expect_ok(sinew_character_reset(hero, &last_error));
    step(0.1);
    expect_packet(1, 1);
    reload(graph_on(coat, RISING));
    step(0.1);
    const sinew_packet *packet = packet_of(hero);
    assert_ptr_equal(packet->mesh, coat);
    expect_near(matrix_x(packet->previous.skin_matrices[1]), 4, 1e-4);
}

static void a_teleport_between_runs_cuts_one_packet(void **state) {
    (void)state;
    start(RISING);
    pace(hero, .rate = 3);
    step(0.1);
    expect_packet(1, 1);
    for (int i = 0; i < 3; i++) {
        move_to(50 + (float)i, i == 0);
        step(0.1);
        expect_near(packet_of(hero)->previous.world.translation.x, i ? 49 + i : 50, 0);
    }
}

static void a_followers_packets_jump_with_its_leader(void **state) {
    (void)state;
    start("root: @fast");
    sinew_character follower = coat_for(hero);
    static const double befores[] = {1, 1, 3, 3};
    for (uint32_t i = 0; i < COUNT(befores); i++) {
        move_to(0, i == 2);
        step(0.1);
        expect_near(matrix_x(packet_of(follower)->previous.skin_matrices[1]), 2 * befores[i], 1e-4);
    }
}

static void start_without_the_hand(void) {
    start(LODS "root: @fast");
    set_lod(1);
    step(0.1);
    packet_of(hero);
}

static void expect_only_the_hand_to_be_still(double hip_before) {
    const sinew_packet *packet = packet_of(hero);
    expect_near(matrix_x(packet->previous.skin_matrices[HIP_JOINT]), hip_before - 100, 1e-4);
    assert_memory_equal(&packet->previous.skin_matrices[HAND_JOINT],
                        &packet->current.skin_matrices[HAND_JOINT], sizeof(sinew_matrix));
}

static void a_bone_that_comes_back_has_no_motion(void **state) {
    (void)state;
    start_without_the_hand();
    set_lod(0);
    step(0.1);
    expect_only_the_hand_to_be_still(1);
}

static void a_pin_leaves_the_other_bones_their_motion(void **state) {
    (void)state;
    start_without_the_hand();
    pin(hero, "hand", true);
    step(0.1);
    expect_only_the_hand_to_be_still(1);
}

static void a_bone_that_comes_back_between_runs_has_no_motion_when_it_shows(void **state) {
    (void)state;
    start_without_the_hand();
    pace(hero, .rate = 2, .interpolate = true);
    steps(2, 0.1);
    set_lod(0);
    step(0.1);
    assert_int_equal(packet_of(hero)->lod, 1);
    step(0.1);
    expect_only_the_hand_to_be_still(3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIGURE_TEST(a_buffer_is_written_in_the_skins_order_when_it_or_the_pose_is_new),
        FIGURE_TEST(a_buffer_is_written_through_interpolation_hiding_and_a_reload),
        FIGURE_TEST(an_override_shows_at_once_and_hides_the_curve_until_it_is_cleared),
        FIGURE_TEST(an_override_is_not_interpolated_or_copied_into_snapshots),
        FIGURE_TEST(bounds_hold_the_skinned_and_morphed_vertices),
        FIGURE_TEST(at_the_bind_pose_every_skin_matrix_is_the_identity),
        FIGURE_TEST(a_packet_has_the_frame_and_outlives_its_character_and_world),
        FIGURE_TEST(previous_is_the_packet_before_however_often_it_was_evaluated),
        FIGURE_TEST(the_first_frame_moves_from_a_packet_of_the_first_pose),
        FIGURE_TEST(previous_is_current_after_each_kind_of_jump),
        FIGURE_TEST(a_teleport_between_runs_cuts_one_packet),
        FIGURE_TEST(a_followers_packets_jump_with_its_leader),
        FIGURE_TEST(a_bone_that_comes_back_has_no_motion),
        FIGURE_TEST(a_pin_leaves_the_other_bones_their_motion),
        FIGURE_TEST(a_bone_that_comes_back_between_runs_has_no_motion_when_it_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
