#ifndef SINEW_RENDER_TEXTURE_H
#define SINEW_RENDER_TEXTURE_H

#include "decode.h"

typedef struct render_textures {
    render_array albums; /* One for each mesh. */
    uint64_t limit;
    render_omissions omitted;
    float linear[256]; /* Filled along with the first album. */
} render_textures;

/* Decodes the image on first use if the limit allows, and keeps the mesh alive from then on. */
render_texture render_textures_get(render_textures *textures, const sinew_mesh *mesh,
                                   uint32_t image);
void render_textures_free(render_textures *textures);

/* Multiplies a linear RGBA colour by the texture, filtered. */
void render_texture_apply(const render_textures *textures, const render_texture *texture,
                          const sinew_wrap wrap[2], const float uv[2], float color[4]);

#endif
