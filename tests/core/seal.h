/* Checksums as docs/pack-format.md gives them, so that altered bytes get past them. */
#ifndef SINEW_TESTS_SEAL_H
#define SINEW_TESTS_SEAL_H

#include <stddef.h>
#include <stdint.h>

/* Puts right the size, and the checksums of the directory and of each entry that lies within. */
void seal_pack(void *pack, size_t size);
void seal_save(void *save, size_t size);

#endif
