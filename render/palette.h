/* One palette for all frames of a GIF, so that nothing flickers. giflib's own quantiser keeps five
 * bits a channel, which shows as bands in soft light. */
#ifndef SINEW_RENDER_PALETTE_H
#define SINEW_RENDER_PALETTE_H

#include "support.h"

enum { RENDER_PALETTE_SIZE = 255 }; /* The last index of a GIF is left to mean "unchanged". */

typedef struct render_palette {
    uint8_t colors[RENDER_PALETTE_SIZE][3];
    uint16_t *indices; /* For each colour of the frames, by render_color_key. Free it. */
} render_palette;

static inline uint32_t render_color_key(const uint8_t *pixel) {
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

/* False if memory runs out. */
bool render_palette_choose(render_palette *palette, const render_image *frames,
                           uint32_t frame_count);

#endif
