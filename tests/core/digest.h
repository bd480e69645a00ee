/* Hashes of what a game can see, to compare runs bit for bit. It needs no cmocka. */
#ifndef SINEW_TESTS_DIGEST_H
#define SINEW_TESTS_DIGEST_H

#include <sinew/sinew.h>

#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

void absorb(uint64_t *hash, const void *bytes, size_t size);
void absorb_text(uint64_t *hash, const char *text); /* It may be NULL. */

/* Its published matrices and morph weights. */
void absorb_pose(uint64_t *hash, sinew_character character);
/* All but whose it is. */
void absorb_event(uint64_t *hash, const sinew_event *event);

/* One frame of one character. */
typedef struct digest {
    uint64_t state, pose, events, travel;
} digest;

/* Polls the world, whose other characters' events are dropped. */
digest digest_of(sinew_character character);
/* The same for a caller who polls: `events` is left empty. */
digest digest_without_events(sinew_character character);

/* The name of the first part that differs, or "nothing". */
const char *digest_difference(digest a, digest b);

#endif
