/* Many small pieces, side by side in an arena's blocks, so that reading them misses the cache less.
 */
#ifndef SN_BASE_PILE_H
#define SN_BASE_PILE_H

#include "base/memory.h"

typedef struct sn_pile {
    sn_arena *arena;
    char *next;
    size_t left;
    bool failed; /* It sticks. */
} sn_pile;

/* Zeroed and aligned to 8, or NULL. */
void *sn_pile_allocate(sn_pile *pile, size_t count, size_t item_size);
const char *sn_pile_text(sn_pile *pile, const char *text);

/* The three as one text; "" on failure. */
const char *sn_pile_join(sn_pile *pile, const char *a, const char *b, const char *c);

#define SN_PILE_NEW(pile, type, count) ((type *)sn_pile_allocate(pile, count, sizeof(type)))

/* Gives an array with room for one more than `count`: the same one, or a copy that is twice as
 * large. NULL on failure. */
void *sn_pile_grow(sn_pile *pile, void *items, uint32_t count, size_t item_size);

/* Points `added` at a new zeroed item at the end of `array`, or at NULL. Earlier items may move. */
#define SN_APPEND(added, pile, array, count)                                         \
    do {                                                                             \
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers. */ \
        void *grown_ = sn_pile_grow(pile, (void *)(array), count, sizeof *(array));  \
        if (grown_) (array) = grown_;                                                \
        (added) = grown_ ? &(array)[(count)++] : NULL;                               \
    } while (0)

#endif
