#include "base/blob.h"

#include "base/hash.h"
#include "base/platform.h"

#include <string.h>

/* Offsets are 32 bits, and this leaves their sums room. */
#define MAX_BLOB_BYTES (UINT64_C(1) << 31)

struct sn_storage {
    int32_t references;
    sinew_allocator allocator;
    void (*release)(void *user);
    void *user;
};
_Static_assert(sizeof(sn_storage) <= SN_CACHE_LINE, "owned bytes start one line in");

typedef struct span {
    uint32_t offset, size;
} span;

typedef struct blob_header {
    uint32_t section_count, unused;
    span sections[];
} blob_header;

sn_storage *sn_storage_create(const sinew_allocator *allocator, size_t size, uint8_t **bytes) {
    sn_storage *storage = sinew_allocate(allocator, SN_CACHE_LINE + size, 1);
    if (!storage) return NULL;
    storage->references = 1;
    if (allocator) storage->allocator = *allocator;
    *bytes = (uint8_t *)storage + SN_CACHE_LINE;
    return storage;
}

sn_storage *sn_storage_borrow(const sinew_allocator *allocator, void (*release)(void *),
                              void *user) {
    uint8_t *none;
    sn_storage *storage = sn_storage_create(allocator, 0, &none);
    if (!storage) return NULL;
    storage->release = release;
    storage->user = user;
    return storage;
}

void sn_storage_retain(sn_storage *storage) {
    sn_atomic_add(&storage->references, 1);
}

void sn_storage_release(sn_storage *storage) {
    if (!storage || sn_atomic_add(&storage->references, -1) > 1) return;
    if (storage->release) storage->release(storage->user);
    sinew_allocator allocator = storage->allocator;
    sinew_free(&allocator, storage);
}

const sinew_allocator *sn_storage_allocator(const sn_storage *storage) {
    return &storage->allocator;
}

sinew_result sn_blob_init(sn_blob *blob, sn_storage *storage, const uint8_t *bytes, size_t size,
                          sinew_error *error) {
    *blob = (sn_blob){storage, bytes, size, sn_hash(0, bytes, size)};
    const blob_header *header = (const void *)bytes;
    if (size < sizeof *header || size > MAX_BLOB_BYTES ||
        header->section_count > (size - sizeof *header) / sizeof(span)) {
        return FAIL(error, BAD_DATA, "the section table does not fit");
    }
    for (uint32_t i = 0; i < header->section_count; i++) {
        span section = header->sections[i];
        if (section.offset % SN_SECTION_ALIGNMENT || (uint64_t)section.offset + section.size > size)
            return FAIL(error, BAD_DATA, "section %u is misaligned or runs past the end", i);
    }
    uint32_t length;
    const char *strings = sn_blob_section(blob, SN_STRINGS, 1, &length);
    if (length && strings[length - 1]) return FAIL(error, BAD_DATA, "the last name has no end");
    return SINEW_OK;
}

const void *sn_blob_section(const sn_blob *blob, uint32_t section, size_t item_size,
                            uint32_t *count) {
    const blob_header *header = (const void *)blob->bytes;
    span found = section < header->section_count ? header->sections[section] : (span){0, 0};
    *count = (uint32_t)(found.size / item_size);
    return blob->bytes + found.offset;
}

const void *sn_blob_array(const sn_blob *blob, uint32_t section, uint32_t offset, uint64_t count,
                          size_t item_size) {
    uint32_t size;
    const uint8_t *bytes = sn_blob_section(blob, section, 1, &size);
    if (offset % 4 || offset > size || count > (size - offset) / item_size) return NULL;
    return bytes + offset;
}

const char *sn_blob_string(const sn_blob *blob, uint32_t offset) {
    uint32_t size;
    const char *strings = sn_blob_section(blob, SN_STRINGS, 1, &size);
    return offset < size ? strings + offset : "";
}

void sn_blob_begin(sn_blob_writer *writer, const sinew_allocator *allocator) {
    *writer = (sn_blob_writer){0};
    if (allocator) writer->allocator = *allocator;
    sn_blob_reserve(writer, SN_STRINGS, 1, 1, NULL); /* Offset 0 is "". */
}

static bool grow(sn_blob_writer *writer, uint32_t section, size_t size) {
    size_t doubled = 2 * writer->sections[section].capacity + 256;
    size_t capacity = size > doubled ? size : doubled;
    uint8_t *bytes = sinew_allocate(&writer->allocator, capacity, 1);
    if (!bytes) return false;
    uint8_t *old = writer->sections[section].bytes;
    if (old) memcpy(bytes, old, writer->sections[section].size);
    sinew_free(&writer->allocator, old);
    writer->sections[section].bytes = bytes;
    writer->sections[section].capacity = capacity;
    return true;
}

void *sn_blob_reserve(sn_blob_writer *writer, uint32_t section, uint64_t count, size_t item_size,
                      uint32_t *offset) {
    size_t start = writer->sections[section].size;
    if (offset) *offset = (uint32_t)start;
    if (item_size && count > (MAX_BLOB_BYTES - start) / item_size)
        writer->failure = SINEW_ERROR_LIMIT;
    if (writer->failure) return NULL;

    size_t end = sn_round_up(start + (size_t)count * item_size, 4);
    bool full = end > writer->sections[section].capacity || !writer->sections[section].bytes;
    if (full && !grow(writer, section, end)) {
        writer->failure = SINEW_ERROR_OUT_OF_MEMORY;
        return NULL;
    }
    writer->sections[section].size = end;
    return writer->sections[section].bytes + start;
}

uint32_t sn_blob_append(sn_blob_writer *writer, uint32_t section, const void *items, uint64_t count,
                        size_t item_size) {
    uint32_t offset;
    void *copy = sn_blob_reserve(writer, section, count, item_size, &offset);
    if (copy && count) memcpy(copy, items, (size_t)count * item_size);
    return offset;
}

uint32_t sn_blob_append_string(sn_blob_writer *writer, const char *text) {
    return text && text[0] ? sn_blob_append(writer, SN_STRINGS, text, strlen(text) + 1, 1) : 0;
}

static sinew_result join_sections(const sn_blob_writer *writer, sn_blob *blob, sinew_error *error) {
    uint32_t count = SN_MAX_SECTIONS;
    while (count > 0 && writer->sections[count - 1].size == 0) count--;
    size_t offset = sn_round_up(sizeof(blob_header) + count * sizeof(span), SN_SECTION_ALIGNMENT);
    uint64_t total = offset;
    for (uint32_t i = 0; i < count; i++)
        total += sn_round_up(writer->sections[i].size, SN_SECTION_ALIGNMENT);
    if (writer->failure == SINEW_ERROR_LIMIT || total > MAX_BLOB_BYTES)
        return FAIL(error, LIMIT, "the data is over the limit of 2 GiB for one asset");
    if (writer->failure) return FAIL_MEMORY(error);

    size_t size = sn_round_up((size_t)total, SN_CACHE_LINE);
    uint8_t *bytes;
    sn_storage *storage = sn_storage_create(&writer->allocator, size, &bytes);
    if (!storage) return FAIL_MEMORY(error);
    blob_header *header = (void *)bytes;
    header->section_count = count;
    for (uint32_t i = 0; i < count; i++) {
        size_t length = writer->sections[i].size;
        header->sections[i] = (span){(uint32_t)offset, (uint32_t)length};
        if (length) memcpy(bytes + offset, writer->sections[i].bytes, length);
        offset += sn_round_up(length, SN_SECTION_ALIGNMENT);
    }
    *blob = (sn_blob){storage, bytes, size, sn_hash(0, bytes, size)};
    return SINEW_OK;
}

sinew_result sn_blob_finish(sn_blob_writer *writer, sinew_result written, sn_blob *blob,
                            sinew_error *error) {
    sinew_result result = written ? written : join_sections(writer, blob, error);
    for (uint32_t i = 0; i < SN_MAX_SECTIONS; i++)
        sinew_free(&writer->allocator, writer->sections[i].bytes);
    return result;
}
