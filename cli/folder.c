#include "folder.h"

#include "../os/paths.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct listing {
    const char *start; /* The folder and a slash. */
    const char *model;
    cli_texts *paths;
    sinew_result result;
} listing;

static void add_path(listing *l, char *path) {
    if (!cli_keep_text(l->paths, path)) l->result = SINEW_ERROR_OUT_OF_MEMORY;
}

/* A name that starts with a dot is hidden, or is macOS's note about another file. */
static void add_entry(const char *name, void *user) {
    listing *l = user;
    static const char *const extensions[] = {".fbx", ".glb", ".gltf", ".bvh", ".vrma"};
    for (size_t i = 0; name[0] != '.' && i < LENGTH_OF(extensions); i++) {
        if (!cli_has_extension(name, extensions[i])) continue;
        char *path = cli_join(l->start, strlen(l->start), name);
        if (path && cli_same_file(path, l->model))
            free(path);
        else
            add_path(l, path);
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

sinew_result cli_list_clip_files(const cli_texts *paths, const char *model, cli_texts *out,
                                 sinew_error *error) {
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        size_t length = strlen(path);
        char *start =
            cli_join(path, length, !length || sos_is_separator(path[length - 1]) ? "" : "/");
        if (!start) return FAIL_MEMORY(error);
        listing l = {start, model, out, SINEW_OK};
        uint32_t first = out->count;
        if (!length || !cli_list_folder(start, add_entry, &l)) add_path(&l, cli_join("", 0, path));
        free(start);
        if (l.result) return FAIL_MEMORY(error);
        if (out->count == first)
            return sinew_error_set(
                error, SINEW_ERROR_NOT_FOUND,
                "%s: this folder has no .fbx, .glb, .gltf, .bvh or .vrma files of clips", path);
        qsort((void *)(out->items + first), out->count - first, sizeof *out->items, by_name);
    }
    return SINEW_OK;
}
