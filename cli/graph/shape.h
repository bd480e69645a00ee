/* Tables of what a script may hold, so that a mistake is found before the first frame. */
#ifndef SINEW_CLI_GRAPH_SHAPE_H
#define SINEW_CLI_GRAPH_SHAPE_H

#include "items.h"

/* The kinds of item that a key takes. */
enum {
    CLI_NULL = 1 << SINEW_ITEM_NULL,
    CLI_BOOL = 1 << SINEW_ITEM_BOOL,
    CLI_REAL = 1 << SINEW_ITEM_NUMBER,
    CLI_STRING = 1 << SINEW_ITEM_TEXT,
    CLI_LIST = 1 << SINEW_ITEM_LIST,
    CLI_OBJECT = 1 << SINEW_ITEM_OBJECT
};

typedef struct cli_key {
    const char *name; /* NULL ends a table. */
    uint32_t kinds;
    const struct cli_key *keys; /* Of an object. NULL: any. */
    const struct cli_key
        *each;           /* What a list holds, or an object with no `keys`. NULL: anything. */
    const char *choices; /* Of a string: "a|b|c". */
    double min, max;     /* Of a number, if min < max. */
    uint32_t length;     /* Of a list. 0: any. */
    bool whole, required;
    bool open; /* An object may have more than its `keys`, which the graph checks. */
} cli_key;

#define CLI_SECONDS CLI_REAL, .max = 1e6

/* Sets *place to the item at fault. */
sinew_result cli_check_shape(const sinew_item *item, const cli_key *key, const sinew_item **place,
                             sinew_error *error);

/* The place of the word in "a|b|c", or SINEW_NONE. */
int32_t cli_choice_index(const char *choices, const char *word);

/* Such as: unknown key "sat". Did you mean "set"? `nearest` may be NULL. */
sinew_result cli_refuse_word(const char *what, const char *word, const char *nearest,
                             const char *choices, sinew_error *error);

/* Adds to a list for a message, as in "a, b, c". */
void cli_list_word(sinew_error *list, const char *word);

#endif
