/* A software renderer for the command and the examples: characters in, PNG or GIF out, no GPU.
 * Errors and zeroed defaults work as in the library. Colours are linear unless marked sRGB. */
#ifndef SINEW_RENDER_H
#define SINEW_RENDER_H

#include <sinew/io.h>

#define RENDER_MAX_SIDE 8192

typedef struct render_image {
    uint32_t width, height;
    uint8_t *pixels; /* sRGB, three bytes a pixel, top row first. */
} render_image;

sinew_result render_image_create(uint32_t width, uint32_t height, render_image *out,
                                 sinew_error *error);
void render_image_destroy(render_image *image);

/* Copies `source` so that its top left corner lands on x, y. What falls outside is dropped. */
void render_image_paste(render_image *image, const render_image *source, int x, int y);

typedef enum render_style {
    RENDER_SHADED = 0, /* A mesh without geometry shows its skeleton. */
    RENDER_SKELETON,
    RENDER_BOTH /* The skeleton shows through the surfaces. */
} render_style;

/* One character in a scene. */
typedef struct render_figure {
    const sinew_mesh *mesh;
    const sinew_matrix *model;     /* One per mesh bone. */
    const float *morph_weights;    /* NULL: the default weights. */
    const sinew_matrix *placement; /* From model space to the scene. NULL: the identity. */
    const sinew_vec3 *tint;        /* Multiplies the surfaces' colours. NULL: white. */
    render_style style;
} render_figure;

/* The camera stands just far enough away to show all of `frame`. The lights turn with it. */
typedef struct render_camera {
    sinew_box frame;
    float yaw;   /* Degrees. 0 looks at a character's face, from +Z; 90 looks from +X. */
    float pitch; /* Degrees above the horizon, from -90 to 90. */
    float zoom;  /* Above 1 crops the frame, below 1 leaves more room. 0: 1. */
} render_camera;

typedef enum render_ground_style {
    RENDER_GROUND_PLAIN = 0, /* Shadows only. */
    RENDER_GROUND_CHECKER,
    RENDER_GROUND_GRID,
    RENDER_GROUND_NONE
} render_ground_style;

typedef struct render_ground {
    render_ground_style style;
    float height;
    float cell;               /* The side of a square. 0: a round number that suits the frame. */
    float travel_x, travel_z; /* How far a character walking in place has gone. A checker repeats
                                 every two cells, and a grid every cell. */

    /* Optional: uneven ground, in place of the style. It gives what to add to `height`, and may
     * jump where z is a multiple of `cell`, which must be set. x and z include the travel. */
    double (*relief)(double x, double z, const void *user);
    const void *user;
} render_ground;

typedef struct render_scene {
    const render_figure *figures;
    uint32_t figure_count;
    render_camera camera;
    render_ground ground;
} render_scene;

/* Holds buffers and decoded textures between pictures. Use it from one thread at a time. */
typedef struct render_context render_context;

sinew_result render_context_create(render_context **out, sinew_error *error);
void render_context_destroy(render_context *context);

/* Whether the image has a format and size that can be drawn. If not, the plain colour shows. */
bool render_reads_image(const sinew_image *image);

/* The most bytes that one mesh's images may decode to, at four a pixel. Those past it leave the
 * plain colour. 0, as at first: 64 MiB plus 2,048 times their stored size, up to 4 GiB. Call it
 * before drawing. */
void render_limit_textures(render_context *context, uint64_t limit);

/* Of the images that were wanted so far and that render_reads_image accepts. */
typedef struct render_omissions {
    uint32_t past_limit, undecoded;
    uint64_t limit; /* The one that they were past. */
} render_omissions;

render_omissions render_omitted_textures(const render_context *context);

/* A box that holds nothing yet, for render_include. */
sinew_box render_empty_box(void);

/* Grows `box` to just hold what the figure draws. Call it for every frame to get a steady
 * camera.frame; then frame.min.y is a good ground.height. */
sinew_result render_include(render_context *context, const render_figure *figure, sinew_box *box,
                            sinew_error *error);

/* Fills the whole image. */
sinew_result render_draw(render_context *context, const render_scene *scene, render_image *image,
                         sinew_error *error);

/* Where a point of the scene appears in an image of that size, in pixels from the top left. */
void render_project(const render_camera *camera, const render_image *image, sinew_vec3 point,
                    float *x, float *y);

typedef enum render_align { RENDER_LEFT = 0, RENDER_CENTRE, RENDER_RIGHT } render_align;

/* One line of text. Characters outside ASCII show as '?'. */
typedef struct render_label {
    const char *text;
    float x, y; /* Pixels: where it is aligned, and its top. */
    float size; /* The height of a line, in pixels. 0: 14. */
    render_align align;
    const sinew_vec3 *color; /* NULL: one that reads well on the background. */
} render_label;

void render_text(render_image *image, const render_label *label);

/* Both replace the file in one step, so a failure leaves the old one whole. */
sinew_result render_save_png(const render_image *image, const char *path, sinew_error *error);

/* The frames share one size and one palette, and loop. GIF counts in hundredths of a second, so 20,
 * 25 and 50 frames a second play evenly, and 50 is the most. */
sinew_result render_save_gif(const render_image *frames, uint32_t frame_count,
                             double frames_per_second, const char *path, sinew_error *error);

#endif
