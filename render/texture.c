#include "texture.h"

#include <limits.h>

#include <stb/stb_image.h>

typedef struct entry {
    const sinew_mesh *mesh;
    uint32_t image;
    render_texture texture;
} entry;

bool render_reads_image(const sinew_image *image) {
    int width, height, channels;
    /* A small file may claim a huge picture. */
    return image->size > 0 && image->size <= INT_MAX &&
           stbi_info_from_memory(image->bytes, (int)image->size, &width, &height, &channels) &&
           width > 0 && height > 0 && (int64_t)width * height <= RENDER_MAX_SIDE * RENDER_MAX_SIDE;
}

static render_texture decode(sinew_image image) {
    render_texture texture = {0};
    int channels;
    if (!render_reads_image(&image)) return texture;
    texture.texels = stbi_load_from_memory(image.bytes, (int)image.size, &texture.width,
                                           &texture.height, &channels, 4);
    return texture;
}

render_texture render_textures_get(render_textures *textures, const sinew_mesh *mesh,
                                   uint32_t image) {
    const entry *entries = textures->entries.items;
    for (size_t i = 0; i < textures->entries.count; i++) {
        if (entries[i].mesh == mesh && entries[i].image == image) return entries[i].texture;
    }
    if (textures->entries.count == 0) {
        for (int i = 0; i < 256; i++) textures->linear[i] = render_from_srgb((uint8_t)i);
    }
    entry *added = render_array_grow(&textures->entries, 1, sizeof *added);
    if (!added) return (render_texture){0};
    *added = (entry){sinew_mesh_retain(mesh), image, decode(sinew_mesh_get_image(mesh, image))};
    return added->texture;
}

void render_textures_free(render_textures *textures) {
    const entry *entries = textures->entries.items;
    for (size_t i = 0; i < textures->entries.count; i++) {
        stbi_image_free(entries[i].texture.texels);
        sinew_mesh_release(entries[i].mesh);
    }
    render_array_free(&textures->entries);
}

static size_t wrapped(int index, int size, sinew_wrap wrap) {
    if (index >= 0 && index < size) return (size_t)index;
    if (wrap == SINEW_WRAP_CLAMP) return index < 0 ? 0 : (size_t)size - 1;
    int period = wrap == SINEW_WRAP_MIRROR ? 2 * size : size;
    index = (index % period + period) % period;
    return (size_t)(index < size ? index : period - 1 - index);
}

void render_texture_apply(const render_textures *textures, const render_texture *texture,
                          const sinew_wrap wrap[2], const float uv[2], float color[4]) {
    float x = clamp(uv[0] * (float)texture->width - 0.5f, -1e8f, 1e8f);
    float y = clamp(uv[1] * (float)texture->height - 0.5f, -1e8f, 1e8f);
    float left = floorf(x), top = floorf(y);
    float sum[4] = {0};
    for (int corner = 0; corner < 4; corner++) {
        int across = corner & 1, down = corner >> 1;
        float weight = (across ? x - left : 1 - (x - left)) * (down ? y - top : 1 - (y - top));
        size_t column = wrapped((int)left + across, texture->width, wrap[0]);
        size_t row = wrapped((int)top + down, texture->height, wrap[1]);
        const uint8_t *texel = texture->texels + 4 * (row * (size_t)texture->width + column);
        for (int c = 0; c < 3; c++) sum[c] += weight * textures->linear[texel[c]];
        sum[3] += weight * (float)texel[3] / 255;
    }
    for (int c = 0; c < 4; c++) color[c] *= sum[c];
}
