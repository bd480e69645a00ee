#include "support.h"

#include <stdlib.h>
#include <string.h>

sinew_result render_image_create(uint32_t width, uint32_t height, render_image *out,
                                 sinew_error *error) {
    *out = (render_image){0};
    if (width < 1 || height < 1 || width > RENDER_MAX_SIDE || height > RENDER_MAX_SIDE) {
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "a picture of %u by %u pixels: each side must be from 1 to %d",
                               width, height, RENDER_MAX_SIDE);
    }
    uint8_t *pixels = calloc((size_t)width * height, 3);
    if (!pixels) return render_out_of_memory(error);
    *out = (render_image){width, height, pixels};
    return SINEW_OK;
}

void render_image_destroy(render_image *image) {
    if (!image) return;
    free(image->pixels);
    *image = (render_image){0};
}

void render_image_paste(render_image *image, const render_image *source, int x, int y) {
    int64_t left = x < 0 ? 0 : x;
    int64_t right = (int64_t)x + source->width;
    if (right > image->width) right = image->width;
    for (int64_t row = 0; row < source->height && left < right; row++) {
        if (y + row < 0 || y + row >= image->height) continue;
        memcpy(image->pixels + 3 * ((y + row) * image->width + left),
               source->pixels + 3 * (row * source->width + left - x), 3 * (size_t)(right - left));
    }
}
