#ifndef SINEW_CLI_TEXT_LIST_H
#define SINEW_CLI_TEXT_LIST_H

#include <sinew/base.h>

typedef struct cli_texts {
    const char **items;
    uint32_t count;
} cli_texts;

/* The list keeps the pointer, not a copy. */
sinew_result cli_append_text(cli_texts *list, const char *text, sinew_error *error);

/* For a list that owns its texts. It takes one from malloc, and frees it at once if it cannot.
 * False if memory has run out, which a NULL also means. */
bool cli_keep_text(cli_texts *list, char *text);
void cli_free_texts(cli_texts *list);

#endif
