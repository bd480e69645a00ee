#ifndef SN_GRAPH_ITEM_H
#define SN_GRAPH_ITEM_H

#include "base/blob.h"
#include "base/pile.h"

#include <sinew/item.h>

typedef struct sn_tree {
    sn_pile pile;
    sinew_item *top;
    sinew_error mistake; /* The first. */
} sn_tree;

struct sinew_item {
    sinew_item_kind kind;
    uint32_t count, depth;
    uint32_t index; /* Among its siblings. */
    const char *key, *text;
    sinew_id key_id;
    double number;
    sinew_item *parent, *first, *last, *next;
    /* An object's members are also a tree under the first, by the bits of their keys' ids. */
    sinew_item *branches[2];
    sn_tree *tree;
};

#define EACH_ITEM(child, parent) \
    for (const sinew_item *(child) = sinew_item_first(parent); (child); (child) = (child)->next)

/* Starts with a copy of `top`, or if that is NULL, an empty object. */
sinew_result sn_tree_init(sn_tree *tree, sn_arena *arena, const sinew_item *top,
                          sinew_error *error);

/* The first mistake made in writing it, if any. */
sinew_result sn_tree_check(const sn_tree *tree, sinew_error *error);

/* Keeps `cause`, with the item's place, unless there was a mistake before. */
void sn_item_mistake(const sinew_item *item, const sinew_error *cause);

/* Sets an empty item of any kind. */
sinew_item *sn_item_set(sinew_item *parent, const char *key, sinew_item_kind kind);

/* Makes `to` a copy of `from`, which may be of another tree. */
void sn_item_copy(sinew_item *to, const sinew_item *from);

uint64_t sn_item_hash(uint64_t seed, const sinew_item *item);

/* A member, unless it is null. */
const sinew_item *sn_item_given(const sinew_item *object, const char *key);

#endif
