#include "palette.h"

#include <stdlib.h>
#include <string.h>

enum { COLOR_COUNT = 1 << 24, REFINEMENTS = 3 };

/* A colour that the frames use. */
typedef struct shade {
    uint8_t rgb[3];
    float weight;
} shade;

typedef struct moments {
    double weight, sums[3], squares[3];
} moments;

/* A run of shades that will share one colour. */
typedef struct cluster {
    shade *shades;
    size_t count;
    double mean[3];
    double spread; /* The weighted squared error along `axis`, where it is largest. */
    int axis;
} cluster;

static void add_moments(moments *total, const shade *one) {
    total->weight += one->weight;
    for (int c = 0; c < 3; c++) {
        total->sums[c] += (double)one->weight * one->rgb[c];
        total->squares[c] += (double)one->weight * one->rgb[c] * one->rgb[c];
    }
}

static cluster cluster_of(shade *shades, size_t count) {
    cluster result = {.shades = shades, .count = count};
    moments total = {0};
    for (size_t i = 0; i < count; i++) add_moments(&total, &shades[i]);
    for (int c = 0; c < 3 && count > 0; c++) {
        result.mean[c] = total.sums[c] / total.weight;
        double spread = total.squares[c] - total.sums[c] * result.mean[c];
        if (count > 1 && spread > result.spread) {
            result.spread = spread;
            result.axis = c;
        }
    }
    return result;
}

/* Cuts the cluster at its mean, and gives the upper part. */
static cluster split(cluster *whole) {
    shade *shades = whole->shades;
    size_t lower = 0, count = whole->count;
    for (size_t i = 0; i < count; i++) {
        shade one = shades[i];
        if (one.rgb[whole->axis] > whole->mean[whole->axis]) continue;
        shades[i] = shades[lower];
        shades[lower++] = one;
    }
    *whole = cluster_of(shades, lower);
    return cluster_of(shades + lower, count - lower);
}

static void first_guess(render_palette *palette, shade *shades, size_t count) {
    cluster clusters[RENDER_PALETTE_SIZE] = {cluster_of(shades, count)};
    for (int made = 1; made < RENDER_PALETTE_SIZE; made++) {
        cluster *worst = clusters;
        for (int i = 1; i < made; i++)
            worst = clusters[i].spread > worst->spread ? &clusters[i] : worst;
        if (worst->spread > 0) clusters[made] = split(worst);
    }
    for (int i = 0; i < RENDER_PALETTE_SIZE; i++) {
        for (int c = 0; c < 3; c++) palette->colors[i][c] = (uint8_t)lround(clusters[i].mean[c]);
    }
}

static uint16_t nearest(const render_palette *palette, const uint8_t rgb[3]) {
    int best = INT32_MAX; /* The distance, with the index in the low byte. */
    for (int i = 0; i < RENDER_PALETTE_SIZE; i++) {
        const uint8_t *color = palette->colors[i];
        int red = color[0] - rgb[0], green = color[1] - rgb[1], blue = color[2] - rgb[2];
        int score = (red * red + green * green + blue * blue) * 256 + i;
        if (score < best) best = score;
    }
    return (uint16_t)(best % 256);
}

/* Moves each colour to the mean of the shades that are nearest to it. */
static void refine(render_palette *palette, const shade *shades, size_t count) {
    moments totals[RENDER_PALETTE_SIZE] = {0};
    for (size_t i = 0; i < count; i++) {
        add_moments(&totals[nearest(palette, shades[i].rgb)], &shades[i]);
    }
    for (int i = 0; i < RENDER_PALETTE_SIZE; i++) {
        for (int c = 0; c < 3 && totals[i].weight > 0; c++) {
            palette->colors[i][c] = (uint8_t)lround(totals[i].sums[c] / totals[i].weight);
        }
    }
}

/* Counts each colour in `uses`, and lists those that occur. */
static bool list_shades(const render_image *frames, uint32_t frame_count, uint16_t *uses,
                        render_array *list) {
    for (uint32_t f = 0; f < frame_count; f++) {
        for (size_t i = 0; i < (size_t)frames[f].width * frames[f].height; i++) {
            const uint8_t *pixel = frames[f].pixels + 3 * i;
            uint16_t *count = &uses[render_color_key(pixel)];
            if (*count < UINT16_MAX && ++*count == 1) {
                shade *added = render_array_grow(list, 1, sizeof *added);
                if (!added) return false;
                memcpy(added->rgb, pixel, 3);
            }
        }
    }
    shade *shades = list->items;
    for (size_t i = 0; i < list->count; i++) {
        shades[i].weight = uses[render_color_key(shades[i].rgb)];
    }
    return true;
}

bool render_palette_choose(render_palette *palette, const render_image *frames,
                           uint32_t frame_count) {
    render_array list = {0};
    palette->indices = calloc(COLOR_COUNT, sizeof *palette->indices);
    bool listed = palette->indices && list_shades(frames, frame_count, palette->indices, &list);
    if (listed) {
        shade *shades = list.items;
        first_guess(palette, shades, list.count);
        for (int i = 0; i < REFINEMENTS; i++) refine(palette, shades, list.count);
        for (size_t i = 0; i < list.count; i++) {
            palette->indices[render_color_key(shades[i].rgb)] = nearest(palette, shades[i].rgb);
        }
    }
    render_array_free(&list);
    return listed;
}
