/* Dresses and places the actors, and draws them. */
#include "demo_support.h"

#include <render.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 720, HEIGHT = 320, MAX_PARTS = 16 };

/* Where the film starts, so that a viewer which shows one frame shows the wave and a jump. */
enum { POSTER_SHOT = 23 };

/* A copy of the mesh in another sweater. Its bones are the same, so it takes the same matrices. */
static sinew_mesh *dressed(const sinew_mesh *mesh, sinew_vec3 color) {
    sinew_bone bones[MAX_BONES];
    sinew_morph morphs[MAX_MORPHS];
    sinew_surface surfaces[MAX_PARTS];
    sinew_material materials[MAX_PARTS];
    sinew_skin skin = sinew_mesh_get_skin(mesh, 0);
    sinew_mesh_desc desc = {.bones = bones,
                            .bone_count = sinew_mesh_bone_count(mesh),
                            .morphs = morphs,
                            .morph_count = sinew_mesh_morph_count(mesh),
                            .surfaces = surfaces,
                            .surface_count = sinew_mesh_surface_count(mesh),
                            .materials = materials,
                            .material_count = sinew_mesh_material_count(mesh),
                            .skins = &skin,
                            .skin_count = 1};
    for (uint32_t i = 0; i < desc.bone_count; i++)
        bones[i] = sinew_mesh_get_bone(mesh, (sinew_mesh_bone){(int32_t)i});
    for (uint32_t i = 0; i < desc.morph_count; i++)
        morphs[i] = sinew_mesh_get_morph(mesh, (int32_t)i);
    for (uint32_t i = 0; i < desc.surface_count; i++) surfaces[i] = sinew_mesh_get_surface(mesh, i);
    for (uint32_t i = 0; i < desc.material_count; i++) {
        materials[i] = sinew_mesh_get_material(mesh, i);
        if (strcmp(materials[i].name, "sweater") == 0)
            memcpy(materials[i].base_color, &color, sizeof color);
    }
    sinew_mesh *copy;
    check(sinew_mesh_create(&desc, &copy, &last_error));
    return copy;
}

static sinew_quat heading(double turns) {
    return sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, 2 * SINEW_PI * turns);
}

static sinew_matrix placed(sinew_vec3 position, sinew_quat rotation) {
    return sinew_matrix_from_transform((sinew_transform){position, rotation, {1, 1, 1}});
}

static sinew_matrix standing_at(float x, float z, double turns) {
    return placed((sinew_vec3){x, 0, z}, heading(turns));
}

/* Leaning into the bend by `lean` radians. */
static sinew_matrix on_circle(double turns, double radius, double lean) {
    sinew_quat leaning = sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, -lean);
    return placed(sinew_quat_rotate(heading(turns), (sinew_vec3){(float)-radius, 0, 0}),
                  sinew_quat_multiply(heading(turns), leaning));
}

static void draw_shot(render_context *context, const sinew_mesh *const *meshes, const shot *moment,
                      double lap_length, render_image *image) {
    sinew_matrix placements[ACTOR_COUNT] = {
        on_circle(moment->distance / lap_length - 0.13, lap_length / (2 * SINEW_PI),
                  0.008 * moment->speed * moment->speed),
        standing_at(-0.55f, -0.1f, 0.21), standing_at(0.62f, 0.12f, -0.18)};
    render_figure figures[ACTOR_COUNT];
    for (int i = 0; i < ACTOR_COUNT; i++) {
        placements[i].rows[1][3] = moment->actors[i].height;
        figures[i] = (render_figure){.mesh = meshes[i],
                                     .model = moment->actors[i].model,
                                     .morph_weights = moment->actors[i].morph_weights,
                                     .placement = &placements[i]};
    }
    render_scene scene = {.figures = figures,
                          .figure_count = ACTOR_COUNT,
                          .camera = {.frame = {{-2.2f, -0.1f, -1.7f}, {2.2f, 2.18f, 1.7f}},
                                     .pitch = 10,
                                     .zoom = 1.02f},
                          .ground = {.style = RENDER_GROUND_CHECKER, .cell = 0.75f}};
    check(render_draw(context, &scene, image, &last_error));

    char caption[64];
    snprintf(caption, sizeof caption, "%s  speed %.2f", moment->state, moment->speed);
    render_text(
        image,
        &(render_label){
            .text = caption, .x = WIDTH - 14, .y = HEIGHT - 26, .align = RENDER_RIGHT, .size = 16});
}

/* A GIF pays for each pixel that changes, so one that is drifting waits until the change shows. One
 * that has come to rest catches up, and so nothing leaves a trail. */
static void skip_faint_changes(render_image *frames, uint32_t frame_count) {
    enum { FAINT = 6 };
    for (size_t at = 0; at < (size_t)3 * WIDTH * HEIGHT; at += 3) {
        uint8_t drawn_before[3];
        memcpy(drawn_before, frames[0].pixels + at, 3);
        for (uint32_t i = 1; i < frame_count; i++) {
            uint8_t *pixel = frames[i].pixels + at;
            const uint8_t *shown = frames[i - 1].pixels + at;
            bool waits = memcmp(pixel, drawn_before, 3) != 0;
            for (int c = 0; c < 3; c++) waits = waits && abs(pixel[c] - shown[c]) <= FAINT;
            memcpy(drawn_before, pixel, 3);
            if (waits) memcpy(pixel, shown, 3);
        }
    }
}

void save_film(const sinew_mesh *mesh, const shot *shots, uint32_t shot_count, double lap_length,
               const char *path) {
    const sinew_mesh *meshes[ACTOR_COUNT] = {sinew_mesh_retain(mesh),
                                             dressed(mesh, (sinew_vec3){0.03f, 0.46f, 0.38f}),
                                             dressed(mesh, (sinew_vec3){0.36f, 0.22f, 0.72f})};
    render_context *context;
    check(render_context_create(&context, &last_error));
    render_image *frames = allocate(shot_count, sizeof *frames);
    for (uint32_t i = 0; i < shot_count; i++) {
        check(render_image_create(WIDTH, HEIGHT, &frames[i], &last_error));
        draw_shot(context, meshes, &shots[(i + POSTER_SHOT) % shot_count], lap_length, &frames[i]);
    }
    skip_faint_changes(frames, shot_count);
    check(render_save_gif(frames, shot_count, FRAMES_PER_SECOND, path, &last_error));

    for (uint32_t i = 0; i < shot_count; i++) render_image_destroy(&frames[i]);
    sinew_free(NULL, frames);
    render_context_destroy(context);
    for (int i = 0; i < ACTOR_COUNT; i++) sinew_mesh_release(meshes[i]);
}
