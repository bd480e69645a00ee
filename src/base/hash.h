/* A fast 64-bit hash. Packs store its results, so it can never change. It guards against
 * accidents, not against an adversary. */
#ifndef SN_BASE_HASH_H
#define SN_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

uint64_t sn_hash(uint64_t seed, const void *bytes, size_t size);

#endif
