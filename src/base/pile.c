#include "base/pile.h"

#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 4096 };

void *sn_pile_allocate(sn_pile *pile, size_t count, size_t item_size) {
    bool large = item_size && count > BLOCK_BYTES / 4 / item_size;
    size_t size = large ? 0 : sn_round_up(count * item_size, 8);
    if (large || !pile->next || size > pile->left) {
        char *block =
            sn_arena_allocate(pile->arena, large ? count : 1, large ? item_size : BLOCK_BYTES);
        pile->failed |= !block;
        if (large || !block) return block;
        pile->next = block;
        pile->left = BLOCK_BYTES;
    }
    pile->next += size;
    pile->left -= size;
    return pile->next - size;
}

const char *sn_pile_text(sn_pile *pile, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = sn_pile_allocate(pile, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void *sn_pile_grow(sn_pile *pile, void *items, uint32_t count, size_t item_size) {
    if (count & (count - 1)) return items;
    void *grown = sn_pile_allocate(pile, count ? 2 * (size_t)count : 1, item_size);
    return grown && count ? memcpy(grown, items, count * item_size) : grown;
}

const char *sn_pile_join(sn_pile *pile, const char *a, const char *b, const char *c) {
    size_t size = strlen(a) + strlen(b) + strlen(c) + 1;
    char *text = sn_pile_allocate(pile, size, 1);
    if (text) snprintf(text, size, "%s%s%s", a, b, c);
    return text ? text : "";
}
