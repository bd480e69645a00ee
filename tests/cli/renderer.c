/* The renderer by itself, on an upright unit square that faces +Z. */
#include "pictures.h"

#include <stdlib.h>

enum { SIDE = 64 };

/* Two texels in a TGA file: solid green, then blue with no alpha. */
static const uint8_t two_texels[] = {0, 0, 2, 0,  0, 0, 0,   0, 0,   0,   0, 0, 2,
                                     0, 1, 0, 32, 8, 0, 255, 0, 255, 255, 0, 0, 0};

static sinew_mesh *make_square(sinew_material material, size_t image_size, const float *colors) {
    static const sinew_vec3 positions[] = {
        {-0.5f, 0, 0}, {0.5f, 0, 0}, {0.5f, 1, 0}, {-0.5f, 1, 0}};
    static const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    material.wrap_u = SINEW_WRAP_CLAMP;
    sinew_mesh_desc desc = {.bones = &(sinew_bone){.name = "root",
                                                   .parent = SINEW_NONE,
                                                   .reference = sinew_transform_identity()},
                            .skins =
                                &(sinew_skin){.bones = &(sinew_mesh_bone){0}, .joint_count = 1},
                            .surfaces = &(sinew_surface){.vertex_count = 4,
                                                         .index_count = 6,
                                                         .positions = positions,
                                                         .uvs = uvs,
                                                         .colors = colors,
                                                         .indices = indices},
                            .materials = &material,
                            .images = &(sinew_image){.bytes = two_texels, .size = image_size},
                            .bone_count = 1,
                            .skin_count = 1,
                            .surface_count = 1,
                            .material_count = 1,
                            .image_count = 1};
    sinew_mesh *mesh;
    expect_ok(sinew_mesh_create(&desc, &mesh, &last_error));
    return mesh;
}

static sinew_mesh *make_red_square(void) {
    return make_square((sinew_material){.base_color = {1, 0, 0, 1}}, 0, NULL);
}

/* Frames the camera on the figures, and draws them. */
static render_image draw(render_scene *scene) {
    render_context *context;
    render_image image;
    expect_ok(render_context_create(&context, &last_error));
    scene->camera.frame = render_empty_box();
    for (uint32_t i = 0; i < scene->figure_count; i++) {
        expect_ok(render_include(context, &scene->figures[i], &scene->camera.frame, &last_error));
    }
    expect_ok(render_image_create(SIDE, SIDE, &image, &last_error));
    expect_ok(render_draw(context, scene, &image, &last_error));
    render_context_destroy(context);
    return image;
}

static render_image draw_from_above(const sinew_mesh *mesh, float scale, render_ground ground) {
    sinew_matrix model = {{{scale, 0, 0, 0}, {0, scale, 0, 0}, {0, 0, scale, 0}}};
    return draw(&(render_scene){.figures = &(render_figure){.mesh = mesh, .model = &model},
                                .figure_count = 1,
                                .camera = {.pitch = 35, .zoom = 0.5f},
                                .ground = ground});
}

/* Takes over the mesh. */
static void find_colors(sinew_mesh *mesh, patch patches[3]) {
    render_image image = draw_from_above(mesh, 1, (render_ground){0});
    for (int channel = 0; channel < 3; channel++) patches[channel] = find_patch(&image, channel);
    render_image_destroy(&image);
    sinew_mesh_release(mesh);
}

static void textures_masks_and_vertex_colors_apply(void **state) {
    (void)state;
    patch seen[3];
    sinew_material white = {.base_color = {1, 1, 1, 1}, .textured = true, .alpha_cutoff = 0.5f};
    find_colors(make_square(white, sizeof two_texels, NULL), seen);
    assert_true(seen[GREEN].count > 100 && seen[BLUE].count > 100);
    assert_true(seen[GREEN].x < 0.5 * SIDE && seen[BLUE].x > 0.5 * SIDE);

    white.alpha_mode = SINEW_ALPHA_MASK;
    find_colors(make_square(white, sizeof two_texels, NULL), seen);
    assert_true(seen[GREEN].count > 100 && seen[BLUE].count == 0);

    const float red_below_blue[] = {1, 0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 1};
    find_colors(make_square(white, 0, red_below_blue), seen);
    assert_true(seen[BLUE].count > 100 && seen[RED].count > 100 && seen[RED].y > seen[BLUE].y);
}

static void a_broken_or_missing_image_leaves_the_color(void **state) {
    (void)state;
    sinew_material red = {.base_color = {1, 0, 0, 1}, .textured = true};
    patch plain[3], seen[3];
    find_colors(make_red_square(), plain);
    assert_true(render_reads_image(&(sinew_image){.bytes = two_texels, .size = sizeof two_texels}));
    for (size_t size = 0; size <= 5; size += 5) {
        assert_false(render_reads_image(&(sinew_image){.bytes = two_texels, .size = size}));
        find_colors(make_square(red, size, NULL), seen);
        assert_true(seen[RED].count > 100 && seen[RED].count == plain[RED].count);
    }
}

static void the_picture_is_the_same_at_any_scale(void **state) {
    (void)state;
    sinew_mesh *mesh = make_red_square();
    render_ground ground = {.style = RENDER_GROUND_CHECKER};
    render_image plain = draw_from_above(mesh, 1, ground);
    const float scales[] = {1e-20f, 1e-3f, 100, 1e20f};
    for (uint32_t i = 0; i < COUNT(scales); i++) {
        render_image scaled = draw_from_above(mesh, scales[i], ground);
        assert_in_range(difference(&plain, &scaled), 0, 3);
        render_image_destroy(&scaled);
    }
    render_image_destroy(&plain);
    sinew_mesh_release(mesh);
}

static void the_ground_scrolls_and_takes_a_shadow(void **state) {
    (void)state;
    sinew_mesh *mesh = make_red_square();
    render_image images[3];
    for (int i = 0; i < 3; i++) {
        render_ground ground = {RENDER_GROUND_CHECKER, .cell = 0.25f, .travel_z = 0.25f * (float)i};
        images[i] = draw_from_above(mesh, 1, ground);
    }
    assert_true(difference(&images[0], &images[1]) > 5);
    assert_in_range(difference(&images[0], &images[2]), 0, 1);
    for (int i = 0; i < 3; i++) render_image_destroy(&images[i]);

    /* The key light is in front and to the left, so the floor is darker behind on the right. */
    render_image image = draw_from_above(mesh, 1, (render_ground){0});
    render_camera camera = {{{-0.5f, 0, 0}, {0.5f, 1, 0}}, .pitch = 35, .zoom = 0.5f};
    int blue[2];
    for (int side = 0; side < 2; side++) {
        float x, y;
        render_project(&camera, &image, (sinew_vec3){side ? 0.62f : -0.62f, 0, -0.4f}, &x, &y);
        blue[side] = image.pixels[3 * ((int)y * SIDE + (int)x) + BLUE];
    }
    assert_true(blue[1] + 15 < blue[0]);
    render_image_destroy(&image);
    sinew_mesh_release(mesh);
}

static void figures_are_placed_tinted_and_hide_each_other(void **state) {
    (void)state;
    sinew_mesh *mesh = make_square((sinew_material){.base_color = {1, 1, 1, 1}}, 0, NULL);
    sinew_matrix model = sinew_matrix_identity(), behind = model;
    behind.rows[0][3] = 0.5f;
    behind.rows[2][3] = -0.01f;
    render_figure figures[] = {
        {.mesh = mesh, .model = &model, .tint = &(sinew_vec3){1, 0, 0}},
        {.mesh = mesh, .model = &model, .tint = &(sinew_vec3){0, 1, 0}, .placement = &behind}};
    render_scene scene = {.figures = figures, .figure_count = 2};
    render_image image = draw(&scene);
    patch red = find_patch(&image, RED), green = find_patch(&image, GREEN);
    expect_near((double)green.count / red.count, 0.5, 0.06);

    float x, y;
    render_project(&scene.camera, &image, (sinew_vec3){0.75f, 0.5f, 0}, &x, &y);
    expect_near(green.x, x, 1);
    expect_near(green.y, y, 1);
    render_image_destroy(&image);
    sinew_mesh_release(mesh);
}

static void text_is_aligned_and_clipped(void **state) {
    (void)state;
    render_image image;
    expect_ok(render_image_create(SIDE, SIDE, &image, &last_error));
    const sinew_vec3 red = {1, 0, 0}, green = {0, 1, 0};
    render_text(&image, &(render_label){"HHHH", 32, 24, 12, RENDER_CENTRE, &red});
    expect_near(find_patch(&image, RED).x, 32, 1.5);
    expect_near(find_patch(&image, RED).y, 28, 2);
    render_text(&image, &(render_label){"\xff\n\xc3\xa9 off the edge", -9, 50, 48, 0, &green});
    assert_true(find_patch(&image, GREEN).count > 0 && find_patch(&image, GREEN).y > 50);
    render_image_destroy(&image);
}

static void a_gif_keeps_soft_light_smooth(void **state) {
    (void)state;
    sinew_mesh *mesh = make_red_square();
    render_image frames[4];
    for (int i = 0; i < 4; i++) { /* The middle two are alike. */
        float travel = i == 0 ? 0 : i == 3 ? 0.2f : 0.1f;
        frames[i] =
            draw_from_above(mesh, 1, (render_ground){RENDER_GROUND_GRID, .travel_x = travel});
    }
    expect_ok(render_save_gif(frames, 4, 30, "square.gif", &last_error));
    movie film = read_gif("square.gif");
    assert_int_equal(film.frame_count, 4);
    assert_int_equal(film.hundredths, 13);
    for (int i = 0; i < 4; i++) assert_in_range(difference(&film.frames[i], &frames[i]), 0, 4);
    expect_error(render_save_gif(frames, 4, 60, "fast.gif", &last_error),
                 SINEW_ERROR_INVALID_ARGUMENT, "50 a second");
    for (int i = 0; i < 4; i++) render_image_destroy(&frames[i]);
    free_movie(&film);
    sinew_mesh_release(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textures_masks_and_vertex_colors_apply),
        cmocka_unit_test(a_broken_or_missing_image_leaves_the_color),
        cmocka_unit_test(the_picture_is_the_same_at_any_scale),
        cmocka_unit_test(the_ground_scrolls_and_takes_a_shadow),
        cmocka_unit_test(figures_are_placed_tinted_and_hide_each_other),
        cmocka_unit_test(text_is_aligned_and_clipped),
        cmocka_unit_test(a_gif_keeps_soft_light_smooth)};
    return cmocka_run_group_tests(tests, enter_workspace, leave_workspace);
}
