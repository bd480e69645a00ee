#include "decode.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <stb/stb_image.h>

enum { MOST_DEFLATION = 1032, PNG_SIGNATURE = 8, CHUNK_HEAD = 8, CHUNK_TAIL = 4, IHDR_SIZE = 13 };

/* A small file may claim a huge picture. */
uint64_t render_decoded_size(const sinew_image *image) {
    int width, height, channels;
    bool readable =
        image->size > 0 && image->size <= INT_MAX &&
        stbi_info_from_memory(image->bytes, (int)image->size, &width, &height, &channels) &&
        width > 0 && height > 0 && (int64_t)width * height <= RENDER_MAX_SIDE * RENDER_MAX_SIDE;
    return readable ? 4 * (uint64_t)width * (uint64_t)height : 0;
}

bool render_reads_image(const sinew_image *image) {
    return render_decoded_size(image) > 0;
}

static uint32_t big_endian(const uint8_t *b) {
    return (uint32_t)b[0] << 24 | (uint32_t)b[1] << 16 | (uint32_t)b[2] << 8 | b[3];
}

/* The bytes of a PNG's rows, with room for interlacing and for the padding of some encoders. */
static uint64_t room_for_rows(const uint8_t *header) {
    static const uint8_t channels[8] = {1, 0, 3, 1, 2, 0, 4};
    uint64_t width = big_endian(header), height = big_endian(header + 4);
    uint64_t bytes = height * (width * header[8] * channels[header[9] % 8] / 8 + 4);
    return bytes + bytes / 8 + 4096;
}

/* stb inflates all that a PNG holds, however few pixels it claims. */
static bool inflates_in_proportion(const uint8_t *bytes, size_t size) {
    char *stream = malloc(size);
    if (!stream) return false;
    size_t length = 0;
    uint64_t room = 0;
    int (*inflate)(char *, int, const char *, int) = stbi_zlib_decode_buffer;
    for (size_t at = PNG_SIGNATURE; at + CHUNK_HEAD <= size;) {
        const uint8_t *type = bytes + at + 4, *data = bytes + at + CHUNK_HEAD;
        size_t part = big_endian(bytes + at);
        if (part > size - at - CHUNK_HEAD || !memcmp(type, "IEND", 4)) break;
        if (!memcmp(type, "IHDR", 4) && part == IHDR_SIZE && !room) room = room_for_rows(data);
        if (!memcmp(type, "CgBI", 4)) inflate = stbi_zlib_decode_noheader_buffer; /* Apple's. */
        if (!memcmp(type, "IDAT", 4)) {
            memcpy(stream + length, data, part);
            length += part;
        }
        at += CHUNK_HEAD + part + CHUNK_TAIL;
    }
    bool fits = (uint64_t)length * MOST_DEFLATION <= room;
    char *rows = !fits && room && room <= INT_MAX ? malloc((size_t)room) : NULL;
    if (rows) fits = inflate(rows, (int)room, stream, (int)length) >= 0;
    free(rows);
    free(stream);
    return fits;
}

/* A scan takes a dozen bytes, and a pass over every pixel. Encoders write about ten, and metadata
 * holds their marker now and then by chance. */
static bool has_few_scans(const uint8_t *bytes, size_t size) {
    size_t scans = 0;
    for (size_t i = 1; i < size; i++) scans += bytes[i - 1] == 0xff && bytes[i] == 0xda;
    return scans <= 32 + size / 8192;
}

render_texture render_decode(const sinew_image *image) {
    const uint8_t *bytes = image->bytes;
    render_texture texture = {0};
    bool png = image->size > PNG_SIGNATURE && !memcmp(bytes, "\x89PNG", 4), jpeg = bytes[0] == 0xff;
    if ((png && !inflates_in_proportion(bytes, image->size)) ||
        (jpeg && !has_few_scans(bytes, image->size)))
        return texture;
    int channels;
    texture.texels = stbi_load_from_memory(bytes, (int)image->size, &texture.width, &texture.height,
                                           &channels, 4);
    return texture;
}

void render_texture_free(render_texture texture) {
    stbi_image_free(texture.texels);
}
