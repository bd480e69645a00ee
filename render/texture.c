#include "texture.h"

#include <stdlib.h>
#include <string.h>

/* Deflate packs a plain colour 1,032 times, or 1,376 with no alpha, and real avatars have those. */
enum { BASE_ALLOWANCE = 64 << 20, ALLOWANCE_PER_BYTE = 2048 };
#define MOST_ALLOWANCE (UINT64_C(4) << 30)

typedef struct entry {
    uint32_t original; /* The one image that is decoded for all with the same bytes. */
    bool tried;
    render_texture texture;
} entry;

typedef struct album {
    const sinew_mesh *mesh;
    entry *entries;
    uint64_t limit, spent;
} album;

typedef struct stored {
    const uint8_t *bytes;
    size_t size;
    uint32_t index;
} stored;

static int compare_stored(const void *first, const void *second) {
    const stored *a = first, *b = second;
    size_t size = a->size < b->size ? a->size : b->size;
    int order = size ? memcmp(a->bytes, b->bytes, size) : 0;
    return order ? order : (a->size > b->size) - (a->size < b->size);
}

/* A file can name the same bytes many times over, so what images start alike with counts once. */
static bool match_images(album *a, uint32_t count, uint64_t *distinct_bytes) {
    stored *images = calloc(count, sizeof *images);
    if (!images) return false;
    for (uint32_t i = 0; i < count; i++) {
        sinew_image image = sinew_mesh_get_image(a->mesh, i);
        images[i] = (stored){image.bytes, image.size, i};
    }
    qsort(images, count, sizeof *images, compare_stored);
    for (uint32_t i = 0; i < count; i++) {
        const stored *own = &images[i], *last = i ? own - 1 : NULL;
        size_t alike = 0;
        while (last && alike < last->size && alike < own->size &&
               own->bytes[alike] == last->bytes[alike])
            alike++;
        bool repeated = last && alike == own->size;
        a->entries[own->index].original = repeated ? a->entries[last->index].original : own->index;
        *distinct_bytes += own->size - alike;
    }
    free(images);
    return true;
}

static album *album_of(render_textures *textures, const sinew_mesh *mesh) {
    album *albums = textures->albums.items;
    for (size_t i = 0; i < textures->albums.count; i++) {
        if (albums[i].mesh == mesh) return &albums[i];
    }
    if (textures->albums.count == 0) {
        for (int i = 0; i < 256; i++) textures->linear[i] = render_from_srgb((uint8_t)i);
    }
    uint32_t count = sinew_mesh_image_count(mesh);
    uint64_t bytes = 0;
    album made = {.mesh = mesh, .entries = calloc(count, sizeof(entry))};
    album *added = made.entries && match_images(&made, count, &bytes)
                       ? render_array_grow(&textures->albums, 1, sizeof *added)
                       : NULL;
    if (!added) {
        free(made.entries);
        return NULL;
    }
    uint64_t usual = BASE_ALLOWANCE + bytes * ALLOWANCE_PER_BYTE;
    made.limit = textures->limit          ? textures->limit
                 : usual < MOST_ALLOWANCE ? usual
                                          : MOST_ALLOWANCE;
    made.mesh = sinew_mesh_retain(mesh);
    *added = made;
    return added;
}

render_texture render_textures_get(render_textures *textures, const sinew_mesh *mesh,
                                   uint32_t image) {
    album *a = album_of(textures, mesh);
    if (!a) return (render_texture){0};
    entry *own = &a->entries[a->entries[image].original];
    if (own->tried) return own->texture;
    own->tried = true;
    sinew_image source = sinew_mesh_get_image(mesh, image);
    uint64_t bytes = render_decoded_size(&source);
    if (bytes > a->limit - a->spent) {
        textures->omitted.past_limit++;
        textures->omitted.limit = a->limit;
    } else if (bytes) {
        a->spent += bytes; /* A failure takes the time too. */
        own->texture = render_decode(&source);
        textures->omitted.undecoded += !own->texture.texels;
    }
    return own->texture;
}

void render_textures_free(render_textures *textures) {
    const album *albums = textures->albums.items;
    for (size_t i = 0; i < textures->albums.count; i++) {
        for (uint32_t k = 0; k < sinew_mesh_image_count(albums[i].mesh); k++)
            render_texture_free(albums[i].entries[k].texture);
        free(albums[i].entries);
        sinew_mesh_release(albums[i].mesh);
    }
    render_array_free(&textures->albums);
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
