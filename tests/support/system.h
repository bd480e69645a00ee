/* What tests need beyond standard C and os/os.h, from posix.c or windows.c. Paths are UTF-8. */
#ifndef SINEW_TESTS_SYSTEM_H
#define SINEW_TESTS_SYSTEM_H

#include "../../os/os.h"

void *allocate_aligned(size_t size, size_t alignment);
void free_aligned(void *memory);

/* An empty one. Its path lasts until the next call. NULL on failure. */
const char *make_temporary_folder(void);

/* These give 0 on success. */
int make_folder(const char *path);
int remove_tree(const char *path);

int count_files(const char *folder);

long peak_kilobytes(void);

/* Sets LC_NUMERIC to a locale with a decimal comma, if there is one. */
bool use_decimal_comma(void);

#endif
