#include "pictures.h"

#include <gif_lib.h>
#include <stb/stb_image.h>
#include <stdlib.h>
#include <string.h>

render_image read_png(const char *path) {
    int width, height, channels;
    uint8_t *pixels = stbi_load(path, &width, &height, &channels, 3);
    assert_non_null(pixels);
    return (render_image){(uint32_t)width, (uint32_t)height, pixels};
}

static void paint(render_image *frame, const SavedImage *part, const ColorMapObject *colors,
                  int transparent) {
    const GifImageDesc *place = &part->ImageDesc;
    for (int i = 0; i < place->Width * place->Height; i++) {
        if (part->RasterBits[i] == transparent) continue;
        int x = place->Left + i % place->Width, y = place->Top + i / place->Width;
        memcpy(frame->pixels + 3 * (y * (int)frame->width + x),
               &colors->Colors[part->RasterBits[i]], 3);
    }
}

movie read_gif(const char *path) {
    int code;
    GifFileType *gif = DGifOpenFileName(path, &code);
    assert_non_null(gif);
    assert_int_equal(DGifSlurp(gif), GIF_OK);
    movie film = {.frame_count = gif->ImageCount};
    assert_in_range(film.frame_count, 1, COUNT(film.frames));
    const ExtensionBlock *blocks = gif->SavedImages[0].ExtensionBlocks;
    film.loops = blocks[0].ByteCount == 11 && !memcmp(blocks[0].Bytes, "NETSCAPE2.0", 11) &&
                 !memcmp(blocks[1].Bytes, "\1\0\0", 3);
    for (int i = 0; i < film.frame_count; i++) {
        GraphicsControlBlock control;
        assert_int_equal(DGifSavedExtensionToGCB(gif, i, &control), GIF_OK);
        film.hundredths += control.DelayTime;
        expect_ok(render_image_create((uint32_t)gif->SWidth, (uint32_t)gif->SHeight,
                                      &film.frames[i], &last_error));
        if (i > 0) render_image_paste(&film.frames[i], &film.frames[i - 1], 0, 0);
        paint(&film.frames[i], &gif->SavedImages[i], gif->SColorMap, control.TransparentColor);
    }
    DGifCloseFile(gif, &code);
    return film;
}

void free_movie(movie *film) {
    for (int i = 0; i < film->frame_count; i++) render_image_destroy(&film->frames[i]);
}

patch find_patch(const render_image *image, int channel) {
    patch found = {0};
    const uint8_t *pixel = image->pixels;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++, pixel += 3) {
            int own = pixel[channel] - 50;
            if (own < pixel[(channel + 1) % 3] || own < pixel[(channel + 2) % 3]) continue;
            found.count++;
            found.x += (x + 0.5 - found.x) / found.count;
            found.y += (y + 0.5 - found.y) / found.count;
        }
    }
    return found;
}

int difference(const render_image *a, const render_image *b) {
    assert_int_equal(a->width, b->width);
    assert_int_equal(a->height, b->height);
    int largest = 0;
    for (size_t i = 0; i < 3 * (size_t)a->width * a->height; i++) {
        int gap = abs(a->pixels[i] - b->pixels[i]);
        if (gap > largest) largest = gap;
    }
    return largest;
}
