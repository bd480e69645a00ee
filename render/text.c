#include "support.h"

#include <string.h>

#include <stb/stb_easy_font.h>

enum { LINE_HEIGHT = 12, MAX_CHARACTERS = 200, MAX_WIDTH = MAX_CHARACTERS * 10 };

/* A line of text at the font's own size. */
typedef struct lettering {
    int width;
    bool ink[LINE_HEIGHT][MAX_WIDTH];
} lettering;

static void add_character(lettering *line, char character) {
    char text[2] = {character, 0};
    float quads[32][16]; /* Four corners, each x, y, z and a colour. */
    int count = stb_easy_font_print((float)line->width, 0, text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        for (int y = (int)quads[i][1]; y < (int)quads[i][9] && y < LINE_HEIGHT; y++) {
            for (int x = (int)quads[i][0]; x < (int)quads[i][8] && x < MAX_WIDTH; x++) {
                line->ink[y][x] = true;
            }
        }
    }
    line->width += stb_easy_font_width(text);
}

static void letter(lettering *line, const char *text) {
    memset(line, 0, sizeof *line);
    for (int count = 0; *text && count < MAX_CHARACTERS; text++) {
        unsigned char byte = (unsigned char)*text;
        if ((byte & 0xc0) == 0x80) continue; /* The rest of a UTF-8 character. */
        add_character(line, (char)(byte >= ' ' && byte <= '~' ? byte : '?'));
        count++;
    }
}

/* The inked share of a square of the lettering. */
static float coverage(const lettering *line, float left, float top, float side) {
    enum { STEPS = 4 };
    int inked = 0;
    for (int row = 0; row < STEPS; row++) {
        for (int column = 0; column < STEPS; column++) {
            float x = left + side * ((float)column + 0.5f) / STEPS;
            float y = top + side * ((float)row + 0.5f) / STEPS;
            bool inside = x >= 0 && y >= 0 && x < MAX_WIDTH && y < LINE_HEIGHT;
            inked += inside && line->ink[(int)y][(int)x];
        }
    }
    return (float)inked / (STEPS * STEPS);
}

static void tint_pixel(uint8_t *pixel, vec3 color, float share) {
    vec3 old = {render_from_srgb(pixel[0]), render_from_srgb(pixel[1]), render_from_srgb(pixel[2])};
    vec3 mixed = vec_mix(old, color, share);
    pixel[0] = render_to_srgb(mixed.x);
    pixel[1] = render_to_srgb(mixed.y);
    pixel[2] = render_to_srgb(mixed.z);
}

void render_text(render_image *image, const render_label *label) {
    lettering line;
    letter(&line, label->text ? label->text : "");
    vec3 color = label->color ? *label->color : (vec3){0.72f, 0.76f, 0.84f};
    float scale = (label->size > 0 ? label->size : 14) / LINE_HEIGHT;
    float width = (float)line.width * scale;
    float before = label->align == RENDER_RIGHT ? 1 : label->align == RENDER_CENTRE ? 0.5f : 0;
    float left = roundf(label->x - width * before), top = roundf(label->y);

    uint32_t right = (uint32_t)clamp(left + width + 1, 0, (float)image->width);
    uint32_t bottom = (uint32_t)clamp(top + scale * LINE_HEIGHT + 1, 0, (float)image->height);
    for (uint32_t y = (uint32_t)clamp(top, 0, RENDER_MAX_SIDE); y < bottom; y++) {
        for (uint32_t x = (uint32_t)clamp(left, 0, RENDER_MAX_SIDE); x < right; x++) {
            float share =
                coverage(&line, ((float)x - left) / scale, ((float)y - top) / scale, 1 / scale);
            if (share > 0) tint_pixel(image->pixels + 3 * (y * image->width + x), color, share);
        }
    }
}
