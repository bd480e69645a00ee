/* Reading a graph's items, for the command and the viewer. */
#ifndef SINEW_COMMON_ITEMS_H
#define SINEW_COMMON_ITEMS_H

#include <sinew/sinew.h>

#include <string.h>

#define EACH_ITEM(child, parent)                                      \
    for (const sinew_item *(child) = sinew_item_first(parent); child; \
         (child) = sinew_item_next(child))

/* The entry of a table such as "clips", or NULL. One that a linked graph declares has that graph's
 * key before its name. */
static inline const sinew_item *find_entry(const sinew_item *document, const char *table,
                                           const char *name) {
    const sinew_item *entry = sinew_item_get(sinew_item_get(document, table), name);
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        size_t length = strlen(sinew_item_key(inner));
        if (!entry && strncmp(name, sinew_item_key(inner), length) == 0 && name[length] == '.')
            entry = find_entry(inner, table, name + length + 1);
    }
    return entry;
}

#endif
