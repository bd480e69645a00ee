/* Files for the readers that take only a path. */
#include "fuzz.h"

#include "system.h"

#include <stdio.h>
#include <stdlib.h>

static char folder[512];

static void remove_folder(void) {
    remove_tree(folder);
}

const char *fuzz_path(const char *name) {
    static char path[sizeof folder + 64];
    if (!folder[0]) {
        const char *made = make_temporary_folder();
        fuzz_require(made && !atexit(remove_folder));
        snprintf(folder, sizeof folder, "%s", made);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *fuzz_file(const char *name, const uint8_t *bytes, size_t size) {
    const char *path = fuzz_path(name);
    /* Some file systems write a file out at once if it was emptied first. */
    remove(path);
    FILE *file = fopen(path, "wb");
    fuzz_require(file && fwrite(bytes, 1, size, file) == size);
    fuzz_require(!fclose(file));
    return path;
}
