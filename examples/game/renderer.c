#include "renderer.h"
#include "ground.h"
#include "shaders.h"

#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <math.h>
#include <render.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 1280, HEIGHT = 720, SHADOW_PIXELS = 2048, INFLUENCES = 4, MORPHS = 4 };
enum { HILLS_REACH = 128, HILLS_SIDE = 2 * HILLS_REACH + 1 }; /* Metres, and vertices. */
#define FOCAL 2.0f         /* Sees 53 degrees from top to bottom. */
#define SHADOW_REACH 16.0f /* Metres around a point in front of the camera. */
#define SUN_YAW 0.7
#define SUN_PITCH 0.85

typedef struct vertex {
    sinew_vec3 position, normal;
    uint16_t joints[INFLUENCES];
    float weights[INFLUENCES];
    sinew_vec3 morph_offsets[MORPHS];
} vertex;

/* As FIGURE_VERTEX reads it. */
typedef struct record {
    sinew_vec3 colour;
    float flash;
    float morph_weights[MORPHS];
    sinew_matrix place;
    sinew_matrix skin[];
} record;
enum { TEXEL = 4 * sizeof(float) };

struct renderer {
    renderer_desc desc;
    SDL_Window *window;
    SDL_GLContext context;
    int width, height;
    GLuint figure_program, shadow_program, ground_program, ground_shadow_program, sky_program;
    GLuint shadow_target, record_buffer, hills, steps;
    size_t record_size;
    char *records;
    GLuint surfaces[];
};

static sinew_result out_of_memory(sinew_error *error) {
    return sinew_error_set(error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
}

/* ---- Setting up ---- */

static sinew_result open_window(renderer *r, sinew_error *error) {
    if (SDL_Init(SDL_INIT_VIDEO) == 0) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
        SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
        for (int samples = 4; samples >= 0 && !r->window; samples -= 4) {
            SDL_GL_SetAttribute(SDL_GL_MULTISAMPLEBUFFERS, samples > 0);
            SDL_GL_SetAttribute(SDL_GL_MULTISAMPLESAMPLES, samples);
            r->window = SDL_CreateWindow("sinew", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                         WIDTH, HEIGHT, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
        }
    }
    if (r->window) r->context = SDL_GL_CreateContext(r->window);
    if (!r->context)
        return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "no window with OpenGL 3.3: %s",
                               SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_GL_GetDrawableSize(r->window, &r->width, &r->height);
    return SINEW_OK;
}

static sinew_result link_program(const char *vertex_text, const char *fragment_text, GLuint *out,
                                 sinew_error *error) {
    char log[200] = "";
    GLint good = GL_TRUE;
    *out = glCreateProgram();
    for (int stage = 0; stage < 2 && good; stage++) {
        GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, (const char *[]){COMMON, stage ? fragment_text : vertex_text},
                       NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &good);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(*out, shader);
    }
    if (good) {
        glLinkProgram(*out);
        glGetProgramiv(*out, GL_LINK_STATUS, &good);
        glGetProgramInfoLog(*out, sizeof log, NULL, log);
    }
    return good ? SINEW_OK : sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "a shader: %s", log);
}

static void describe(GLuint location, GLint size, GLenum type, size_t offset) {
    const void *at = (const void *)offset; /* NOLINT(performance-no-int-to-ptr): OpenGL's way. */
    glEnableVertexAttribArray(location);
    if (type == GL_FLOAT)
        glVertexAttribPointer(location, size, type, GL_FALSE, sizeof(vertex), at);
    else
        glVertexAttribIPointer(location, size, type, sizeof(vertex), at);
}

static GLuint upload(const vertex *vertices, size_t vertex_count, const uint32_t *indices,
                     size_t index_count) {
    GLuint array, buffers[2];
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(2, buffers);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(vertex_count * sizeof *vertices), vertices,
                 GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(index_count * sizeof *indices), indices,
                 GL_STATIC_DRAW);
    describe(0, 3, GL_FLOAT, offsetof(vertex, position));
    describe(1, 3, GL_FLOAT, offsetof(vertex, normal));
    describe(2, INFLUENCES, GL_UNSIGNED_SHORT, offsetof(vertex, joints));
    describe(3, INFLUENCES, GL_FLOAT, offsetof(vertex, weights));
    for (GLuint m = 0; m < MORPHS; m++)
        describe(4 + m, 3, GL_FLOAT, offsetof(vertex, morph_offsets) + m * sizeof(sinew_vec3));
    return array;
}

/* Influences come heaviest first. A rigid surface has none, and follows its skin's first joint. */
static vertex vertex_of(const sinew_surface *surface, size_t index) {
    vertex v = {.position = surface->positions[index],
                .normal = surface->normals ? surface->normals[index] : (sinew_vec3){0, 1, 0},
                .weights = {1}};
    size_t first = index * surface->influence_count;
    size_t kept = SDL_min(surface->influence_count, INFLUENCES);
    float total = 0;
    for (size_t i = 0; i < kept; i++) total += surface->weights[first + i];
    for (size_t i = 0; i < kept; i++) {
        v.joints[i] = surface->joints[first + i];
        v.weights[i] = surface->weights[first + i] / total;
    }
    return v;
}

static sinew_result upload_surface(sinew_surface surface, GLuint *out, sinew_error *error) {
    vertex *vertices = calloc(surface.vertex_count, sizeof *vertices);
    if (!vertices) return out_of_memory(error);
    for (size_t i = 0; i < surface.vertex_count; i++) vertices[i] = vertex_of(&surface, i);
    for (uint32_t t = 0; t < surface.morph_target_count; t++) {
        const sinew_morph_target *target = &surface.morph_targets[t];
        for (uint32_t i = 0; target->morph < MORPHS && i < target->vertex_count; i++)
            vertices[target->first_vertex + i].morph_offsets[target->morph] = target->positions[i];
    }
    *out = upload(vertices, surface.vertex_count, surface.indices, surface.index_count);
    free(vertices);
    return SINEW_OK;
}

enum { HILLS_INDICES = 6 * (HILLS_SIDE - 1) * (HILLS_SIDE - 1) };

static GLuint upload_hills(void) {
    static vertex vertices[HILLS_SIDE * HILLS_SIDE];
    static uint32_t indices[HILLS_INDICES];
    uint32_t *next = indices;
    for (uint32_t i = 0; i < HILLS_SIDE * HILLS_SIDE; i++) {
        uint32_t column = i % HILLS_SIDE, row = i / HILLS_SIDE, beyond = i + HILLS_SIDE;
        float x = (float)column - HILLS_REACH, z = (float)row - HILLS_REACH;
        vertices[i].position = (sinew_vec3){x, ground_corner(x, z), z};
        vertices[i].normal = (sinew_vec3){ground_corner(x - 1, z) - ground_corner(x + 1, z), 2,
                                          ground_corner(x, z - 1) - ground_corner(x, z + 1)};
        if (column == HILLS_SIDE - 1 || row == HILLS_SIDE - 1) continue;
        memcpy(next, (uint32_t[]){i, beyond, i + 1, i + 1, beyond, beyond + 1}, 6 * sizeof *next);
        next += 6;
    }
    return upload(vertices, SDL_arraysize(vertices), indices, HILLS_INDICES);
}

enum { BLOCK_INDICES = 5 * 6, STEPS_INDICES = GROUND_STEPS * BLOCK_INDICES };

static GLuint upload_steps(void) {
    /* In a corner's number, 1, 2 and 4 stand for the most x, y and z. */
    static const struct {
        sinew_vec3 normal;
        int corners[6];
    } faces[] = {{{0, 1, 0}, {2, 6, 3, 3, 6, 7}},
                 {{1, 0, 0}, {1, 3, 5, 5, 3, 7}},
                 {{-1, 0, 0}, {0, 4, 2, 2, 4, 6}},
                 {{0, 0, 1}, {4, 5, 6, 6, 5, 7}},
                 {{0, 0, -1}, {0, 2, 1, 1, 2, 3}}};
    vertex vertices[STEPS_INDICES];
    uint32_t indices[STEPS_INDICES];
    for (int i = 0; i < STEPS_INDICES; i++) {
        sinew_box box = ground_step(i / BLOCK_INDICES);
        int face = i % BLOCK_INDICES / 6, corner = faces[face].corners[i % 6];
        vertices[i] = (vertex){.position = {corner & 1 ? box.max.x : box.min.x,
                                            corner & 2 ? box.max.y : box.min.y,
                                            corner & 4 ? box.max.z : box.min.z},
                               .normal = faces[face].normal};
        indices[i] = (uint32_t)i;
    }
    return upload(vertices, STEPS_INDICES, indices, STEPS_INDICES);
}

/* The records stay on texture unit 0, and the shadow map on unit 1. */
static void create_textures(renderer *r) {
    GLuint textures[2];
    glGenTextures(2, textures);
    glGenBuffers(1, &r->record_buffer);
    glBindBuffer(GL_TEXTURE_BUFFER, r->record_buffer);
    glBindTexture(GL_TEXTURE_BUFFER, textures[0]);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, r->record_buffer);

    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, textures[1]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS, 0,
                 GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &r->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, r->shadow_target);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, textures[1], 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

static sinew_result set_up(renderer *r, sinew_error *error) {
    const sinew_mesh *mesh = r->desc.mesh;
    r->record_size = sizeof(record) + sinew_mesh_joint_count(mesh) * sizeof(sinew_matrix);
    r->records = calloc(r->desc.max_figures, r->record_size);
    sinew_result result = r->records ? open_window(r, error) : out_of_memory(error);
    if (!result) result = link_program(FIGURE_VERTEX, LIT_FRAGMENT, &r->figure_program, error);
    if (!result) result = link_program(FIGURE_VERTEX, DEPTH_FRAGMENT, &r->shadow_program, error);
    if (!result) result = link_program(GROUND_VERTEX, LIT_FRAGMENT, &r->ground_program, error);
    if (!result)
        result = link_program(GROUND_VERTEX, DEPTH_FRAGMENT, &r->ground_shadow_program, error);
    if (!result) result = link_program(SKY_VERTEX, SKY_FRAGMENT, &r->sky_program, error);
    for (uint32_t i = 0; !result && i < sinew_mesh_surface_count(mesh); i++)
        result = upload_surface(sinew_mesh_get_surface(mesh, i), &r->surfaces[i], error);
    if (result) return result;

    GLint texels;
    glGetIntegerv(GL_MAX_TEXTURE_BUFFER_SIZE, &texels);
    size_t room = (size_t)texels / (r->record_size / TEXEL);
    if (r->desc.max_figures > room)
        return sinew_error_set(error, SINEW_ERROR_LIMIT, "this GPU has room for %zu figures", room);
    r->hills = upload_hills();
    r->steps = upload_steps();
    create_textures(r);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glEnable(GL_CULL_FACE);
    return SINEW_OK;
}

sinew_result renderer_create(const renderer_desc *desc, renderer **out, sinew_error *error) {
    *out = NULL;
    renderer *r = calloc(1, sizeof *r + sinew_mesh_surface_count(desc->mesh) * sizeof(GLuint));
    if (!r) return out_of_memory(error);
    r->desc = *desc;
    sinew_result result = set_up(r, error);
    if (result)
        renderer_destroy(r);
    else
        *out = r;
    return result;
}

/* OpenGL's objects go with their context. */
void renderer_destroy(renderer *r) {
    if (r->context) SDL_GL_DeleteContext(r->context);
    if (r->window) SDL_DestroyWindow(r->window);
    SDL_Quit();
    free(r->records);
    free(r);
}

/* ---- Drawing ---- */

static sinew_quat looking(double yaw, double pitch) {
    return sinew_quat_multiply(sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, yaw),
                               sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, pitch));
}

static sinew_matrix into(sinew_transform frame) {
    sinew_matrix from = sinew_matrix_from_transform(frame), to = sinew_matrix_identity();
    sinew_matrix_invert(&from, &to);
    return to;
}

static sinew_matrix to_view(camera view) {
    return into((sinew_transform){view.eye, looking(view.yaw, view.pitch), {1, 1, 1}});
}

/* It moves by whole pixels, so that the edges of shadows do not crawl. */
static sinew_matrix to_shadow(camera view) {
    sinew_vec3 middle = {view.eye.x + 0.7f * SHADOW_REACH * sinf(view.yaw), view.eye.y,
                         view.eye.z + 0.7f * SHADOW_REACH * cosf(view.yaw)};
    sinew_matrix to = into((sinew_transform){
        middle, looking(SUN_YAW, SUN_PITCH), {-SHADOW_REACH, SHADOW_REACH, 4 * SHADOW_REACH}});
    for (int i = 0; i < 2; i++)
        to.rows[i][3] = roundf(to.rows[i][3] * SHADOW_PIXELS / 2) * 2 / SHADOW_PIXELS;
    return to;
}

on_screen renderer_project(const renderer *r, camera view, sinew_vec3 point, float radius) {
    sinew_matrix matrix = to_view(view);
    sinew_vec3 v = sinew_matrix_point(&matrix, point);
    float width = (float)r->width, height = (float)r->height;
    float metre = FOCAL / 2 / fmaxf(v.z, 0.1f), across = width / height / FOCAL, up = 1 / FOCAL;
    return (on_screen){.x = width / 2 - v.x * metre * height,
                       .y = height / 2 - v.y * metre * height,
                       .metre = metre,
                       .visible = fabsf(v.x) - v.z * across < radius * hypotf(1, across) &&
                                  fabsf(v.y) - v.z * up < radius * hypotf(1, up)};
}

static void set_matrix(GLuint program, const char *name, sinew_matrix matrix) {
    float columns[16];
    sinew_matrix_to_columns(&matrix, columns);
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, columns);
}

static void set_int(GLuint program, const char *name, size_t value) {
    glUniform1i(glGetUniformLocation(program, name), (GLint)value);
}

static void use(const renderer *r, GLuint program, camera view) {
    sinew_vec3 sun = sinew_quat_rotate(looking(SUN_YAW, SUN_PITCH), (sinew_vec3){0, 0, -1});
    glUseProgram(program);
    set_matrix(program, "to_view", to_view(view));
    set_matrix(program, "to_shadow", to_shadow(view));
    glUniform2f(glGetUniformLocation(program, "focal"), FOCAL * (float)r->height / (float)r->width,
                FOCAL);
    glUniform3f(glGetUniformLocation(program, "sun"), sun.x, sun.y, sun.z);
    set_int(program, "shadow_map", 1);
    set_int(program, "stride", r->record_size / TEXEL);
    set_int(program, "from_sun",
            program == r->shadow_program || program == r->ground_shadow_program);
}

static void write_record(const renderer *r, const figure *f, uint32_t index) {
    record *to = (record *)(r->records + index * r->record_size);
    to->colour = f->colour;
    to->flash = f->flash;
    for (uint32_t m = 0; m < SDL_min(sinew_mesh_morph_count(r->desc.mesh), MORPHS); m++)
        to->morph_weights[m] = f->morph_weights[m];
    to->place = sinew_matrix_from_transform(f->place);
    memcpy(to->skin, f->skin, r->record_size - sizeof *to);
}

/* Those near enough to cast a shadow go first. Gives their count. */
static uint32_t upload_records(const renderer *r, camera view, const figure *figures,
                               uint32_t count) {
    sinew_matrix shadow = to_shadow(view);
    uint32_t casters = 0, others = count;
    for (const figure *f = figures; f < figures + count; f++) {
        sinew_vec3 s = sinew_matrix_point(&shadow, f->place.translation);
        write_record(r, f, fmaxf(fabsf(s.x), fabsf(s.y)) < 1.1f ? casters++ : --others);
    }
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(count * r->record_size), r->records,
                 GL_STREAM_DRAW);
    return casters;
}

/* A draw call for each surface, however many figures there are. */
static void draw_figures(const renderer *r, GLuint program, camera view, uint32_t count) {
    const sinew_mesh *mesh = r->desc.mesh;
    use(r, program, view);
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        sinew_material material = sinew_mesh_get_material(mesh, surface.material);
        set_int(program, "first_joint", sinew_mesh_get_skin(mesh, surface.skin).first_joint);
        set_int(program, "dyed", !material.name || strcmp(material.name, r->desc.dyed) == 0);
        glUniform3fv(glGetUniformLocation(program, "base_colour"), 1, material.base_color);
        glBindVertexArray(r->surfaces[i]);
        glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)surface.index_count, GL_UNSIGNED_INT, NULL,
                                (GLsizei)count);
    }
}

static void draw_ground(const renderer *r, GLuint program, camera view) {
    use(r, program, view);
    set_int(program, "tiled", false);
    glUniform3f(glGetUniformLocation(program, "base_colour"), 0.4f, 0.39f, 0.38f);
    glBindVertexArray(r->steps);
    glDrawElements(GL_TRIANGLES, STEPS_INDICES, GL_UNSIGNED_INT, NULL);
    if (program == r->ground_shadow_program) return; /* The hills are too gentle to cast any. */
    set_int(program, "tiled", true);
    glUniform3f(glGetUniformLocation(program, "base_colour"), 0.24f, 0.31f, 0.19f);
    glBindVertexArray(r->hills);
    glDrawElements(GL_TRIANGLES, HILLS_INDICES, GL_UNSIGNED_INT, NULL);
}

static void fill(const renderer *r, float x, float y, float width, float height,
                 sinew_vec3 colour) {
    glScissor((GLint)x, r->height - (GLint)y - (GLint)height, (GLint)width, (GLint)height);
    glClearColor(colour.x, colour.y, colour.z, 1);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void draw_bar(const renderer *r, camera view, const figure *f) {
    sinew_vec3 above = f->place.translation;
    above.y += 2.05f;
    on_screen at = renderer_project(r, view, above, 0);
    if (!at.visible) return;
    float width = 0.6f * at.metre * (float)r->height, height = width / 12, x = at.x - width / 2;
    fill(r, x - 1, at.y - 1, width + 2, height + 2, (sinew_vec3){0.12f, 0.14f, 0.16f});
    fill(r, x, at.y, width * f->bar, height, (sinew_vec3){0.45f, 0.9f, 0.4f});
}

void renderer_draw(renderer *r, camera view, const figure *figures, uint32_t count) {
    SDL_GL_GetDrawableSize(r->window, &r->width, &r->height);
    count = SDL_min(count, r->desc.max_figures);
    uint32_t casters = upload_records(r, view, figures, count);

    glBindFramebuffer(GL_FRAMEBUFFER, r->shadow_target);
    glViewport(0, 0, SHADOW_PIXELS, SHADOW_PIXELS);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_figures(r, r->shadow_program, view, casters);
    draw_ground(r, r->ground_shadow_program, view);

    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, r->width, r->height);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_figures(r, r->figure_program, view, count);
    draw_ground(r, r->ground_program, view);
    use(r, r->sky_program, view);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (const figure *f = figures; f < figures + count; f++)
        if (f->has_bar) draw_bar(r, view, f);
}

sinew_result renderer_save(const renderer *r, const char *png, sinew_error *error) {
    render_image image;
    sinew_result result =
        render_image_create((uint32_t)r->width, (uint32_t)r->height, &image, error);
    if (result) return result;
    size_t row = 3 * (size_t)r->width;
    uint8_t *upside_down = malloc(row * image.height);
    if (upside_down) {
        glPixelStorei(GL_PACK_ALIGNMENT, 1);
        glReadPixels(0, 0, r->width, r->height, GL_RGB, GL_UNSIGNED_BYTE, upside_down);
        for (size_t y = 0; y < image.height; y++)
            memcpy(image.pixels + y * row, upside_down + (image.height - 1 - y) * row, row);
    }
    GLenum fault = glGetError();
    if (fault)
        result = sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "OpenGL error 0x%x", fault);
    else
        result = upside_down ? render_save_png(&image, png, error) : out_of_memory(error);
    free(upside_down);
    render_image_destroy(&image);
    return result;
}

void renderer_show(renderer *r, const char *title) {
    if (strcmp(title, SDL_GetWindowTitle(r->window)) != 0) SDL_SetWindowTitle(r->window, title);
    SDL_GL_SwapWindow(r->window);
}
