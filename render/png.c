#include "support.h"

#include <stb/stb_image_write.h>

typedef struct png_target {
    const char *path;
    sinew_error *error;
    sinew_result result;
} png_target;

/* stb encodes the whole file in memory, and hands it over in one call. */
static void save_encoded(void *user, void *bytes, int size) {
    png_target *target = user;
    target->result = sinew_save_bytes(target->path, bytes, (size_t)size, target->error);
}

sinew_result render_save_png(const render_image *image, const char *path, sinew_error *error) {
    png_target target = {path, error, SINEW_OK};
    if (!stbi_write_png_to_func(save_encoded, &target, (int)image->width, (int)image->height, 3,
                                image->pixels, 0)) {
        return render_out_of_memory(error);
    }
    return target.result;
}
