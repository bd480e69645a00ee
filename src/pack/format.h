/* A pack is a header, a directory and the assets' blobs; docs/pack-format.md describes it. */
#ifndef SN_PACK_FORMAT_H
#define SN_PACK_FORMAT_H

#include "base/hash.h"
#include "pack/model.h"

#include <sinew/pack.h>

/* As PNG's does, it shows when a transfer dropped high bits or changed line ends. */
#define PACK_MAGIC "\x89sinew\r\n"

typedef struct pack_header {
    char magic[8];
    uint32_t version;
    uint32_t entry_count;
    uint64_t size;           /* Of the whole pack. */
    uint64_t directory_hash; /* Of the rest of the bytes before the first blob. */
} pack_header;

enum { ENTRY_SKELETON = 1, ENTRY_GEOMETRY, ENTRY_MESH, ENTRY_CLIP, ENTRY_GRAPH };

typedef struct pack_entry {
    uint32_t kind;
    uint32_t skeleton; /* Of a mesh or clip: an earlier entry. */
    uint64_t offset, size, hash;
} pack_entry;

static inline uint64_t first_blob_offset(uint32_t entry_count) {
    uint64_t end = sizeof(pack_header) + (uint64_t)entry_count * sizeof(pack_entry);
    return (end + SN_CACHE_LINE - 1) / SN_CACHE_LINE * SN_CACHE_LINE;
}

static inline uint64_t directory_hash(const void *pack, uint32_t entry_count) {
    return sn_hash(entry_count, (const char *)pack + sizeof(pack_header),
                   (size_t)first_blob_offset(entry_count) - sizeof(pack_header));
}

#endif
