/* Stored images as texels, at a cost that is known beforehand. */
#ifndef SINEW_RENDER_DECODE_H
#define SINEW_RENDER_DECODE_H

#include "support.h"

typedef struct render_texture {
    int width, height;
    uint8_t *texels; /* sRGB and alpha. NULL if the image is missing or cannot be decoded. */
} render_texture;

/* The bytes of its texels, or 0 if its format or size cannot be drawn. */
uint64_t render_decoded_size(const sinew_image *image);

/* For an image that has such a size. It fails on one that would cost far more than that. */
render_texture render_decode(const sinew_image *image);
void render_texture_free(render_texture texture);

#endif
