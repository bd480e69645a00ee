/* Every asset's data is a blob: one run of bytes with no pointers, cut into numbered sections.
 * Builders write a blob and open it just as a pack's would be, so there is one path to trust.
 * docs/pack-format.md has the layout. */
#ifndef SN_BASE_BLOB_H
#define SN_BASE_BLOB_H

#include "base/memory.h"

enum {
    SN_STRINGS = 0, /* Section 0 of every blob. */
    SN_MAX_SECTIONS = 12,
    SN_SECTION_ALIGNMENT = 16
};

/* Keeps bytes alive for the blobs that lie in them. */
typedef struct sn_storage sn_storage;

/* Storage with `size` zeroed bytes of its own, or NULL. */
sn_storage *sn_storage_create(const sinew_allocator *allocator, size_t size, uint8_t **bytes);
/* Storage for another's bytes, or NULL. `release` may be NULL. */
sn_storage *sn_storage_borrow(const sinew_allocator *allocator, void (*release)(void *),
                              void *user);
void sn_storage_retain(sn_storage *storage);
void sn_storage_release(sn_storage *storage);
const sinew_allocator *sn_storage_allocator(const sn_storage *storage);

typedef struct sn_blob {
    sn_storage *storage;
    const uint8_t *bytes;
    size_t size;
    uint64_t hash;
} sn_blob;

/* Hashes the bytes, which must be aligned to 8, and checks the section table. */
sinew_result sn_blob_init(sn_blob *blob, sn_storage *storage, const uint8_t *bytes, size_t size,
                          sinew_error *error);

/* A section that the blob lacks is empty, so formats grow by adding sections. */
const void *sn_blob_section(const sn_blob *blob, uint32_t section, size_t item_size,
                            uint32_t *count);

/* `count` items at a byte offset in a section; NULL if they are misaligned or not all there. */
const void *sn_blob_array(const sn_blob *blob, uint32_t section, uint32_t offset, uint64_t count,
                          size_t item_size);

/* "" for an offset out of range. */
const char *sn_blob_string(const sn_blob *blob, uint32_t offset);

/* A failure sticks, and sn_blob_finish reports it. */
typedef struct sn_blob_writer {
    sinew_allocator allocator;
    struct {
        uint8_t *bytes;
        size_t size, capacity;
    } sections[SN_MAX_SECTIONS];
    sinew_result failure;
} sn_blob_writer;

void sn_blob_begin(sn_blob_writer *writer, const sinew_allocator *allocator);

/* Appends zeroed items and gives them, to be filled before the section grows again; NULL on
 * failure. Their size is padded to a multiple of 4. `offset` may be NULL. */
void *sn_blob_reserve(sn_blob_writer *writer, uint32_t section, uint64_t count, size_t item_size,
                      uint32_t *offset);

/* These append a copy and give its offset. A NULL string is "". */
uint32_t sn_blob_append(sn_blob_writer *writer, uint32_t section, const void *items, uint64_t count,
                        size_t item_size);
uint32_t sn_blob_append_string(sn_blob_writer *writer, const char *text);

/* Frees the writer. Unless `written` is a failure, which it passes on, it makes the blob, whose
 * storage the caller must release. */
sinew_result sn_blob_finish(sn_blob_writer *writer, sinew_result written, sn_blob *blob,
                            sinew_error *error);

#endif
