#include "palette.h"

#include <stdlib.h>
#include <string.h>

#include <gif_lib.h>

enum { UNCHANGED = RENDER_PALETTE_SIZE };

typedef struct encoder {
    GifFileType *file;
    render_palette palette;
    int width, height;
    uint8_t *shown, *next; /* Palette indices: what a viewer shows now, and the coming frame. */
    render_array bytes;
} encoder;

typedef struct rectangle {
    int left, top, right, bottom; /* All inside. */
} rectangle;

static int append_bytes(GifFileType *file, const GifByteType *bytes, int size) {
    void *room = render_array_grow(file->UserData, (size_t)size, 1);
    if (room) memcpy(room, bytes, (size_t)size);
    return room ? size : 0;
}

static bool put_header(const encoder *gif) {
    static const uint8_t loop_for_ever[3] = {1, 0, 0};
    GifColorType colors[256] = {{0}};
    for (int i = 0; i < RENDER_PALETTE_SIZE; i++) {
        const uint8_t *color = gif->palette.colors[i];
        colors[i] = (GifColorType){color[0], color[1], color[2]};
    }
    ColorMapObject map = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, gif->width, gif->height, 8, 0, &map) &&
           EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif->file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif->file, sizeof loop_for_ever, loop_for_ever) &&
           EGifPutExtensionTrailer(gif->file);
}

/* Fills gif->next, and gives the part of it that differs: at least a pixel. */
static rectangle index_frame(const encoder *gif, const render_image *frame) {
    rectangle changed = {gif->width, gif->height, 0, 0};
    for (int y = 0, at = 0; y < gif->height; y++) {
        for (int x = 0; x < gif->width; x++, at++) {
            gif->next[at] = (uint8_t)gif->palette.indices[render_color_key(frame->pixels + 3 * at)];
            if (gif->next[at] == gif->shown[at]) continue;
            if (x < changed.left) changed.left = x;
            if (x > changed.right) changed.right = x;
            if (y < changed.top) changed.top = y;
            changed.bottom = y;
        }
    }
    return changed.left < gif->width ? changed : (rectangle){0, 0, 0, 0};
}

/* Long runs compress best, so a pixel that stays may repeat the colour before it instead. */
static bool put_row(const encoder *gif, int start, int count) {
    uint8_t row[RENDER_MAX_SIDE], previous = UNCHANGED;
    for (int x = 0; x < count; x++) {
        uint8_t wanted = gif->next[start + x];
        bool stays = wanted == gif->shown[start + x] && wanted != previous;
        previous = row[x] = stays ? UNCHANGED : wanted;
        gif->shown[start + x] = wanted;
    }
    return EGifPutLine(gif->file, row, count);
}

static bool put_frame(const encoder *gif, const render_image *frame, int hundredths) {
    rectangle part = index_frame(gif, frame);
    int width = part.right - part.left + 1, height = part.bottom - part.top + 1;
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = hundredths, .TransparentColor = UNCHANGED};
    GifByteType block[4];
    int block_size = (int)EGifGCBToExtension(&control, block);
    bool ok = EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, block_size, block) &&
              EGifPutImageDesc(gif->file, part.left, part.top, width, height, false, NULL);
    for (int y = part.top; ok && y <= part.bottom; y++) {
        ok = put_row(gif, y * gif->width + part.left, width);
    }
    return ok;
}

/* Only a lack of memory can fail here. */
static bool encode(encoder *gif, const render_image *frames, uint32_t frame_count, double rate) {
    size_t area = (size_t)gif->width * (size_t)gif->height;
    gif->shown = malloc(2 * area);
    if (!gif->shown || !render_palette_choose(&gif->palette, frames, frame_count)) return false;
    gif->next = gif->shown + area;
    memset(gif->shown, UNCHANGED, area);

    int code;
    gif->file = EGifOpen(&gif->bytes, append_bytes, &code);
    if (!gif->file) return false;
    bool ok = put_header(gif);
    for (uint32_t i = 0; ok && i < frame_count; i++) {
        /* Rounding the running time, not each delay, keeps the speed right at any rate. */
        ok = put_frame(gif, &frames[i], (int)(round((i + 1) * 100 / rate) - round(i * 100 / rate)));
    }
    size_t before_trailer = gif->bytes.count;
    return EGifCloseFile(gif->file, &code) && ok && gif->bytes.count > before_trailer;
}

sinew_result render_save_gif(const render_image *frames, uint32_t frame_count,
                             double frames_per_second, const char *path, sinew_error *error) {
    bool valid = frame_count > 0 && frames_per_second >= 0.01 && frames_per_second <= 50;
    for (uint32_t i = 0; valid && i < frame_count; i++) {
        valid = frames[i].width == frames[0].width && frames[i].height == frames[0].height &&
                frames[i].width >= 1 && frames[i].width <= RENDER_MAX_SIDE &&
                frames[i].height >= 1 && frames[i].height <= RENDER_MAX_SIDE;
    }
    if (!valid) {
        return sinew_error_set(error, SINEW_ERROR_INVALID_ARGUMENT,
                               "%s: a GIF needs frames of one size, at 0.01 to 50 a second", path);
    }
    encoder gif = {.width = (int)frames[0].width, .height = (int)frames[0].height};
    sinew_result result = encode(&gif, frames, frame_count, frames_per_second)
                              ? sinew_save_bytes(path, gif.bytes.items, gif.bytes.count, error)
                              : render_out_of_memory(error);
    free(gif.shown);
    free(gif.palette.indices);
    render_array_free(&gif.bytes);
    return result;
}
