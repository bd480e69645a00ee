/* Work that takes no memory counts towards the memory limit all the same. */
#include "fbx_files.h"

#include <math.h>

enum { LOW_LIMIT = 2 << 20 };

/* A raised limit lets the same file through, so nothing else is wrong with it. */
static void expect_costly(const char *place) {
    options.memory_limit = LOW_LIMIT;
    blob file = blob_of(fbx_text());
    expect_error(try_load(file), SINEW_ERROR_LIMIT, "raise memory_limit");
    expect_error(try_load(file), SINEW_ERROR_LIMIT, place);
    options.memory_limit = 1 << 30;
    expect_ok(try_load(file));
    begin_fbx("");
}

static void expect_cheap(void) {
    options.memory_limit = LOW_LIMIT;
    expect_ok(try_load(blob_of(fbx_text())));
    begin_fbx("");
}

static void add_spin(double degrees, int flags, int layers) {
    int joint = add_joint("a", "", 0), take = add_take("spin", 0, 1);
    int node = add_curve_node(joint, "Lcl Rotation");
    int curve = add_curve(node, "X", KEYS({0, 0, flags}, {1, degrees, flags}), "");
    link_objects(curve, node, "d|Y");
    for (int i = 1; i < layers; i++) link_objects(node, add_layer(take, ""), NULL);
}

static void samples_count_by_their_curves_and_layers(void **state) {
    (void)state;
    add_spin(90, LINEAR, 5);
    expect_cheap();
    add_spin(1e6, LINEAR, 5);
    expect_costly("sampling take \"spin\"");
    add_spin(1e6, WEIGHTED, 1);
    expect_costly("sampling take \"spin\"");
}

/* Sparse keys on a whole rig take many samples too, but the file has those keys to show for it. */
static void keys_pay_for_the_samples_between_them(void **state) {
    (void)state;
    key keys[20];
    for (int i = 0; i < 20; i++) {
        const key own = {i * 2, i % 2 * 60, WEIGHTED, 0, 0, 5000 << 16 | 2000};
        for (int k = 0; k < KEY_FIELDS; k++) keys[i][k] = own[k];
    }
    int joint = add_joint("a", "", 0);
    add_take("wave", 0, 38);
    int node = add_curve_node(joint, "Lcl Rotation");
    const char *const axes[] = {"X", "Y", "Z"};
    for (int i = 0; i < 3; i++) add_curve(node, axes[i], (const key *)keys, COUNT(keys), "");
    expect_cheap();
}

static void repeated_links_count_as_their_product(void **state) {
    (void)state;
    int joint = add_joint("a", "", 0), take = add_take("take", 0, 1), layer = add_layer(take, "");
    int node = add_curve_node(joint, "Visibility");
    for (int i = 0; i < 60; i++) {
        link_objects(layer, take, NULL);
        link_objects(node, layer, NULL);
        link_objects(node, joint, "Visibility");
    }
    expect_costly("unpacks to more");
}

static void an_array_counts_each_time_that_it_is_read(void **state) {
    (void)state;
    const char *padded =
        text_of("LayerElementUV: 0 {\nUV: *2 {\na: 0,%s\n}\n}\n", repeated("0", 20000));
    int square = add_square(add_object("Model", "a", "Mesh", "", 0), padded);
    for (int i = 0; i < 100; i++)
        link_objects(square, add_object("Model", "a", "Mesh", "", 0), NULL);
    expect_costly("unpacks to more");
}

/* A disc has an ear at every corner, and a thin zigzag only at its ends. */
static void add_polygon(int count, bool zigzag) {
    const char *points = "", *corners = "";
    for (int i = 0; i < count; i++) {
        int back = i >= count / 2, step = back ? count - 1 - i : i;
        double angle = 2 * SINEW_PI * i / count;
        points = zigzag ? text_of("%s,%d,0,%d", points, step * 10, step % 2 * 10 + back)
                        : text_of("%s,%.4f,%.4f,0", points, 100 * cos(angle), 100 * sin(angle));
        corners = text_of("%s,%d", corners, i + 1 < count ? i : -count);
    }
    add_object("Geometry", "", "Mesh",
               text_of("Vertices: *%d {\na: %s\n}\nPolygonVertexIndex: *%d {\na: %s\n}\n",
                       3 * count, points + 1, count, corners + 1),
               add_object("Model", "cap", "Mesh", "", 0));
}

static void a_polygon_counts_as_the_search_for_its_ears(void **state) {
    (void)state;
    add_polygon(600, false);
    expect_cheap();
    add_polygon(1700, false);
    expect_costly("filling polygon 0 of \"cap\", which has 1700 corners");
    add_polygon(600, true);
    expect_costly("filling polygon 0 of \"cap\", which has 600 corners");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FBX_TEST(samples_count_by_their_curves_and_layers),
        FBX_TEST(keys_pay_for_the_samples_between_them),
        FBX_TEST(repeated_links_count_as_their_product),
        FBX_TEST(an_array_counts_each_time_that_it_is_read),
        FBX_TEST(a_polygon_counts_as_the_search_for_its_ears),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
