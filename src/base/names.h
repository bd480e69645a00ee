/* Finding things by name, and helping when a name is wrong. */
#ifndef SN_BASE_NAMES_H
#define SN_BASE_NAMES_H

#include "base/memory.h"
#include "base/sort.h"

/* An array of structs that each start with a `const char *name`. */
typedef struct sn_names {
    const void *items;
    size_t stride;
    uint32_t count;

    /* Set by sn_names_index: the names' ids in order, and the item that has each. */
    uint64_t *ids;
    sn_ranked *by_id;
} sn_names;

#define SN_NAMES(array, length) ((sn_names){(array), sizeof *(array), (length), NULL, NULL})

/* The hash that stands for a name, as it does for curves at run time. */
uint64_t sn_name_id(const char *name);

/* Prepares for sn_names_find. Refuses an empty or repeated name; `what` is "bone" or the like. */
sinew_result sn_names_index(sn_names *names, const char *what, sn_arena *arena, sinew_error *error);

/* An index or SINEW_NONE. The name may be NULL. Names that are not indexed are tried in turn. */
int32_t sn_names_find(const sn_names *names, const char *name);

/* The same among indexed names. */
static inline int32_t sn_names_find_id(const sn_names *names, uint64_t id) {
    uint32_t at = 0;
    for (uint32_t left = names->count; left > 1; left -= left / 2)
        at += names->ids[at + left / 2] <= id ? left / 2 : 0;
    return names->count && names->ids[at] == id ? (int32_t)names->by_id[at].index : SINEW_NONE;
}

/* For names that are added one by one, or may repeat: a tree by the bits of their ids. */
typedef struct sn_name_node {
    const char *name;
    uint32_t index;
    struct sn_name_node *branches[2];
} sn_name_node;

/* `node` has no branches yet, and must last as long as the tree. The first of a name counts. */
void sn_name_tree_add(sn_name_node **root, sn_name_node *node);
int32_t sn_name_tree_find(sn_name_node *root, const char *name);

/* Fails with SINEW_ERROR_NOT_FOUND, offering the nearest name or else the first few. */
sinew_result sn_names_missing(const sn_names *names, const char *what, const char *name,
                              sinew_error *error);

#endif
