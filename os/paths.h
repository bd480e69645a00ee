/* The parts of a path, by this system's rules. */
#ifndef SINEW_OS_PATHS_H
#define SINEW_OS_PATHS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
enum { SOS_WINDOWS_PATHS = 1 };
#else
enum { SOS_WINDOWS_PATHS = 0 };
#endif

static inline bool sos_is_separator(char c) {
    return c == '/' || (SOS_WINDOWS_PATHS && c == '\\');
}

static inline bool sos_has_drive(const char *path) {
    return SOS_WINDOWS_PATHS && (path[0] | 32) >= 'a' && (path[0] | 32) <= 'z' && path[1] == ':';
}

/* Whether it would be wrong to put a folder before it. */
static inline bool sos_is_rooted(const char *path) {
    return sos_is_separator(path[0]) || sos_has_drive(path);
}

/* Of all that comes before the file's own name. */
static inline size_t sos_folder_length(const char *path) {
    size_t length = sos_has_drive(path) ? 2 : 0;
    for (size_t i = length; path[i]; i++) {
        if (sos_is_separator(path[i])) length = i + 1;
    }
    return length;
}

#endif
