/* For Windows alone: between our UTF-8 and its UTF-16. The caller frees what these give. They give
 * NULL on failure, and GetLastError says why. */
#ifndef SINEW_OS_WIDE_H
#define SINEW_OS_WIDE_H

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOGDI
#define NOGDI
#endif
#include <stdint.h>
#include <windows.h>

char *sos_narrow(const wchar_t *text);

/* In full, and in the form that is not held to 260 characters if it needs that. */
wchar_t *sos_wide_path(const char *path);

/* With links followed, and forward slashes. The file or folder must exist. */
char *sos_real_path(const char *path);

/* CreateFileW, leaving others free to read, write or replace the file. Folders open too. */
HANDLE sos_create_file(const char *path, DWORD access, DWORD disposition);

/* In one step, even if `to` exists. */
BOOL sos_move_file(const char *from, const char *to);
BOOL sos_delete_file(const char *path);

#endif
