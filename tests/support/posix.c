#define _XOPEN_SOURCE 700

#include "system.h"

#include <dirent.h>
#include <ftw.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

void *allocate_aligned(size_t size, size_t alignment) {
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

void free_aligned(void *memory) {
    free(memory);
}

const char *make_temporary_folder(void) {
    static char path[4096];
    const char *parent = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/sinew-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(path);
}

int make_folder(const char *path) {
    return mkdir(path, 0700);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int remove_tree(const char *path) {
    return nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int count_files(const char *folder) {
    DIR *entries = opendir(folder);
    int count = -2;
    while (entries && readdir(entries)) count++;
    if (entries) closedir(entries);
    return count;
}

long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

bool use_decimal_comma(void) {
    return setlocale(LC_NUMERIC, "comma") || setlocale(LC_NUMERIC, "de_DE.UTF-8");
}
