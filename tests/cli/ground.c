/* --ground and --travel. The grounds' heights are worked out here from what the manual says. */
#include "pictures.h"

#include <mannequin.h>
#include <math.h>
#include <stdlib.h>

#define ANKLE 0.09 /* The mannequin's, above its sole. */
#define TAN_20 tan(20 * SINEW_PI / 180)

static int enter_with_mannequin(void **state) {
    if (enter_workspace(state)) return -1;
    sinew_model *model;
    if (mannequin_create(&model, NULL) || sinew_save_glb(model, "mannequin.glb", NULL, NULL))
        return -1;
    sinew_model_release(model);
    size_t size;
    char *graph = read_file(FEET_GRAPH, &size);
    write_file("feet.json", graph, size);
    free(graph);
    return 0;
}

static double place_in(size_t sample, int axis) {
    char path[64];
    snprintf(path, sizeof path, "samples.%zu.place.translation.%d", sample, axis);
    return number_at(path);
}

static sinew_vec3 in_world(size_t sample, const char *bone) {
    sinew_vec3 local = joint_position(sample, bone);
    return (sinew_vec3){local.x + (float)place_in(sample, 0), local.y + (float)place_in(sample, 1),
                        local.z + (float)place_in(sample, 2)};
}

static void a_character_travels_up_the_stairs_and_down(void **state) {
    (void)state;
    write_json("s.json", "{'do': [{'frame': 1, 'place': [0, 0, -0.15]}]}");
    run_lines(0, "run feet.json --exact --script s.json --ground stairs --travel 0.3 --dt 1 "
                 "--frames 24 --json");
    static const int steps[24] = {0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 8,
                                  8, 8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0};
    for (size_t i = 0; i < 24; i++) {
        expect_near(place_in(i, 2), 0.15 + 0.3 * (double)i, 1e-5);
        expect_near(place_in(i, 1), 0.17 * steps[i], 1e-6);
    }
}

static void root_motion_follows_the_slope(void **state) {
    (void)state;
    write_graph("g.json", "'clips': {'Slide': {'root_motion': true}}, 'root': {'type': 'clip', "
                          "'clip': 'Slide'}");
    run_lines(0, "run g.json --exact --ground slope --dt 0.25 --frames 2 --json");
    expect_near(place_in(1, 0), 1, 1e-5);
    expect_near(place_in(1, 1), -TAN_20, 1e-5);
    expect_near(number_at("samples.1.root_motion.translation.0"), 0.5, 1e-5);
}

static void the_ground_is_scaled_to_the_model(void **state) {
    (void)state;
    const double metre = 100 / 2.2; /* Its size is the distance from Tip to Tail. */
    run_lines(0, "run take.bvh --ground stairs --travel 165 --dt 1 --frames 1 --json");
    expect_near(place_in(0, 1), 8 * 0.17 * metre, 1e-3);
}

/* How far the ankle is from the slope, along its normal, once the mannequin has settled. */
static double over_the_slope(const char *bone) {
    sinew_vec3 ankle = in_world(9, bone);
    return (ankle.y + TAN_20 * ankle.x) / hypot(1, TAN_20);
}

static void feet_find_the_slope(void **state) {
    (void)state;
#define STAND "run feet.json --exact --ground slope --set speed=0 --dt 0.1 --frames 10 --json"
    run_lines(0, STAND);
    expect_near(over_the_slope("LeftFoot"), ANKLE, 0.005);
    expect_near(over_the_slope("RightFoot"), ANKLE, 0.005);
    run_lines(0, STAND " --set feet=false");
    assert_true(over_the_slope("LeftFoot") > ANKLE + 0.02);
    assert_true(over_the_slope("RightFoot") < ANKLE - 0.02);
}

/* The first row, from the top, in which a column is not the backdrop. */
static int skyline(const render_image *image, size_t column) {
    int row = 0;
    while (row < (int)image->height &&
           image->pixels[3 * ((size_t)row * image->width + column) + BLUE] == image->pixels[BLUE])
        row++;
    return row;
}

static void the_slope_is_drawn_at_its_angle(void **state) {
    (void)state;
    run(0, "render arm.gltf --ground slope --yaw 0 --pitch 0 --zoom 0.7 --size 200 -o slope.png");
    render_image image = read_png("slope.png");
    /* The quad is 64 pixels wide. */
    expect_near((skyline(&image, 155) - skyline(&image, 45)) / 110.0, TAN_20, 0.05);
    render_image_destroy(&image);
}

static void what_cannot_walk_is_refused(void **state) {
    (void)state;
    refused(2, "run arm.gltf --ground lava", "flat|stairs|slope|hills");
    refused(2, "render arm.gltf --clip Slide --ground hills -o x.png", "--play and --travel");
    write_json("s.json", "{'recording': 1, 'frames': 1}");
    refused(2, "run arm.gltf --script s.json --travel 1", "leave out --travel");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_character_travels_up_the_stairs_and_down),
                                       cmocka_unit_test(root_motion_follows_the_slope),
                                       cmocka_unit_test(the_ground_is_scaled_to_the_model),
                                       cmocka_unit_test(feet_find_the_slope),
                                       cmocka_unit_test(the_slope_is_drawn_at_its_angle),
                                       cmocka_unit_test(what_cannot_walk_is_refused)};
    return cmocka_run_group_tests(tests, enter_with_mannequin, leave_workspace);
}
