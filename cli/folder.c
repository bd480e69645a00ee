#include "folder.h"

#include "../os/paths.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dirent.h>
#endif

typedef struct listing {
    const char *start; /* The folder and a slash. */
    const char *model;
    cli_texts *paths;
    sinew_result result;
} listing;

static void add_path(listing *l, char *path) {
    if (path && !cli_append_text(l->paths, path, NULL)) return;
    free(path);
    l->result = SINEW_ERROR_OUT_OF_MEMORY;
}

/* A name that starts with a dot is hidden, or is macOS's note about another file. */
static void add_entry(listing *l, const char *name) {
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

/* False if it is no folder that can be read. */
static bool add_entries(listing *l) {
#ifdef _WIN32
    wchar_t pattern[4096];
    char name[4 * MAX_PATH];
    WIN32_FIND_DATAW entry;
    if (!MultiByteToWideChar(CP_UTF8, 0, l->start, -1, pattern, 4095)) return false;
    HANDLE folder = FindFirstFileW(wcscat(pattern, L"*"), &entry);
    if (folder == INVALID_HANDLE_VALUE) return false;
    do {
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            add_entry(l, name);
    } while (FindNextFileW(folder, &entry));
    FindClose(folder);
#else
    DIR *folder = opendir(l->start);
    if (!folder) return false;
    for (const struct dirent *entry; (entry = readdir(folder));) add_entry(l, entry->d_name);
    closedir(folder);
#endif
    return true;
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
        if (!length || !add_entries(&l)) add_path(&l, cli_join("", 0, path));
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

void cli_free_paths(cli_texts *paths) {
    for (uint32_t i = 0; i < paths->count; i++) free((void *)paths->items[i]);
    free((void *)paths->items);
    *paths = (cli_texts){0};
}
