#include "demo_support.h"

#include "../os/os.h"
#include "../os/paths.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#ifdef _WIN32
#include <direct.h>
#define mkdir(path, mode) _mkdir(path)
#define chdir _chdir
#else
#include <unistd.h>
#endif

sinew_error last_error;

void check(sinew_result result) {
    if (result == SINEW_OK) return;
    fprintf(stderr, "sinew-demo: %s\n", last_error.message);
    exit(1);
}

void *allocate(size_t count, size_t item_size) {
    void *memory = sinew_allocate(NULL, count, item_size);
    if (!memory) check(sinew_error_set(&last_error, SINEW_ERROR_OUT_OF_MEMORY, "out of memory"));
    return memory;
}

static void check_system(int status, const char *path) {
    if (status != 0)
        check(sinew_error_set(&last_error, SINEW_ERROR_IO, "%s: %s", path, strerror(errno)));
}

void enter_folder(const char *path) {
    size_t length = strlen(path);
    char *parent = allocate(length + 1, 1);
    for (size_t i = 0; i < length; i++) {
        parent[i] = path[i];
        if ((path[i + 1] && !sos_is_separator(path[i + 1])) || (i == 1 && sos_has_drive(path)))
            continue;
        if (mkdir(parent, 0777) != 0) check_system(errno != EEXIST, parent);
    }
    sinew_free(NULL, parent);
    check_system(chdir(path), path);
}

void copy_file(const char *from, const char *to) {
    struct stat status;
    check_system(stat(from, &status), from);
    size_t size = (size_t)status.st_size;
    void *bytes = allocate(size + 1, 1);
    FILE *file = fopen(from, "rb");
    check_system(!file || fread(bytes, 1, size, file) != size || fclose(file) != 0, from);
    check(sinew_save_bytes(to, bytes, size, &last_error));
    sinew_free(NULL, bytes);
}

double file_kilobytes(const char *path) {
    struct stat status;
    check_system(stat(path, &status), path);
    return (double)status.st_size / 1000;
}

double seconds_now(void) {
    return sos_seconds();
}
