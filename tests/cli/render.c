#include "pictures.h"

#include <stdio.h>

/* Renders a PNG with these options, and finds what is red or orange in it. */
static patch red_in(const char *options, uint32_t width, uint32_t height) {
    char words[256];
    snprintf(words, sizeof words, "render %s -o picture.png", options);
    run(0, words);
    render_image image = read_png("picture.png");
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    patch red = find_patch(&image, RED);
    render_image_destroy(&image);
    return red;
}

static void a_still_is_framed_on_the_character(void **state) {
    (void)state;
    /* The quad is half as wide as it is tall, and should nearly fill the height. */
    patch front = red_in("arm.gltf --size 120x80 --yaw 0 --pitch 0", 120, 80);
    assert_in_range(front.count, 68 * 34, 80 * 40);
    expect_near(front.x, 60, 1);
    expect_near(front.y, 40, 1);
    assert_int_equal(red_in("arm.gltf --size 80 --yaw 90 --pitch 0", 80, 80).count, 0);
    patch far = red_in("arm.gltf --size 120x80 --yaw 0 --pitch 0 --zoom 0.5", 120, 80);
    expect_near((double)far.count / front.count, 0.25, 0.03);
}

static void morphs_show(void **state) {
    (void)state;
    assert_true(red_in("arm.gltf --clip Smile --time 1 --size 80 --yaw 90", 80, 80).count > 500);
}

static void skeletons_show_on_request_and_without_geometry(void **state) {
    (void)state;
    assert_in_range(red_in("arm.gltf --skeleton --size 160", 160, 160).count, 20, 800);
    assert_in_range(red_in("arm.gltf --xray --yaw 90 --size 160", 160, 160).count, 20, 800);
    assert_in_range(red_in("take.bvh --size 160", 160, 160).count, 20, 800);
}

static void a_sheet_lays_out_its_times(void **state) {
    (void)state;
    red_in("arm.gltf --clip Slide --sheet 5 --columns 2 --size 40x30", 82, 94);

    /* One camera covers all the times, so a later middle picture shifts the quad in it. */
    const char *form = "arm.gltf --clip Slide --time %s --columns 3 --size 60 --yaw 0 --pitch 0";
    char options[128];
    snprintf(options, sizeof options, form, "0,0,1");
    patch early = red_in(options, 184, 60);
    snprintf(options, sizeof options, form, "0,1,1");
    assert_true(red_in(options, 184, 60).x > early.x + 10);
}

static void a_gif_loops_at_the_clips_speed(void **state) {
    (void)state;
    run(0, "render arm.gltf --clip Slide --fps 6 --size 96x48 --yaw 0 -o slide.gif");
    movie film = read_gif("slide.gif");
    assert_true(film.loops);
    assert_int_equal(film.frame_count, 6);
    assert_int_equal(film.hundredths, 100);
    for (int i = 1; i < film.frame_count; i++) {
        assert_true(find_patch(&film.frames[i], RED).x >
                    find_patch(&film.frames[i - 1], RED).x + 5);
    }
    free_movie(&film);

    run(0, "render arm.gltf --clip Slide --fps 3 --size 64 --yaw 0 --follow -o slide.gif");
    film = read_gif("slide.gif");
    expect_near(find_patch(&film.frames[2], RED).x, find_patch(&film.frames[0], RED).x, 12);
    free_movie(&film);
}

static void too_much_is_refused_before_any_drawing(void **state) {
    (void)state;
    refused(1, "render arm.gltf --clip Lift --size 4096 -o large.gif", "--fps or --size");
    refused(1, "render arm.gltf --clip Lift --size 4096 --sheet 9 -o large.png", "8192");
    assert_false(file_exists("large.gif") || file_exists("large.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_is_framed_on_the_character),
        cmocka_unit_test(morphs_show),
        cmocka_unit_test(skeletons_show_on_request_and_without_geometry),
        cmocka_unit_test(a_sheet_lays_out_its_times),
        cmocka_unit_test(a_gif_loops_at_the_clips_speed),
        cmocka_unit_test(too_much_is_refused_before_any_drawing)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
