#include "../../os/wide.h"
#include "system.h"

#include <locale.h>
#include <malloc.h>
#include <psapi.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 2048 };

void *allocate_aligned(size_t size, size_t alignment) {
    return _aligned_malloc(size, alignment);
}

void free_aligned(void *memory) {
    _aligned_free(memory);
}

const char *make_temporary_folder(void) {
    static char path[LONGEST_PATH];
    wchar_t wide[MAX_PATH + 1];
    char *parent = GetTempPathW(ARRAYSIZE(wide), wide) ? sos_narrow(wide) : NULL;
    for (char *at = parent; at && (at = strchr(at, '\\'));) *at = '/';
    bool made = false;
    for (int attempt = 0; parent && !made && attempt < 100; attempt++) {
        snprintf(path, sizeof path, "%ssinew-%lu-%d", parent, GetCurrentProcessId(), attempt);
        made = make_folder(path) == 0;
    }
    free(parent);
    return made ? path : NULL;
}

int make_folder(const char *path) {
    wchar_t *wide = sos_wide_path(path);
    bool made = wide && CreateDirectoryW(wide, NULL);
    free(wide);
    return !made;
}

/* Gives the sum of what `visit` gives. */
static int each_entry(const char *folder, int (*visit)(const char *path)) {
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/*", folder);
    wchar_t *pattern = sos_wide_path(path);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    free(pattern);
    if (search == INVALID_HANDLE_VALUE) return 0;
    int sum = 0;
    do {
        if (!wcscmp(entry.cFileName, L".") || !wcscmp(entry.cFileName, L"..")) continue;
        char *name = sos_narrow(entry.cFileName);
        snprintf(path, sizeof path, "%s/%s", folder, name);
        free(name);
        sum += visit(path);
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    return sum;
}

int remove_tree(const char *path) {
    if (sos_delete_file(path)) return 0;
    wchar_t *wide = sos_wide_path(path);
    bool failed = each_entry(path, remove_tree) || !RemoveDirectoryW(wide);
    free(wide);
    return failed;
}

static int count_one(const char *path) {
    (void)path;
    return 1;
}

int count_files(const char *folder) {
    return each_entry(folder, count_one);
}

long peak_kilobytes(void) {
    PROCESS_MEMORY_COUNTERS counters = {0};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
    return (long)(counters.PeakWorkingSetSize / 1024);
}

bool use_decimal_comma(void) {
    return setlocale(LC_NUMERIC, "German") != NULL;
}
