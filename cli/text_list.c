#include "text_list.h"

#include "../common/results.h"

#include <stdlib.h>

sinew_result cli_append_text(cli_texts *list, const char *text, sinew_error *error) {
    const char **items = realloc((void *)list->items, (list->count + 1) * sizeof *items);
    if (!items) return FAIL_MEMORY(error);
    items[list->count++] = text;
    list->items = items;
    return SINEW_OK;
}

bool cli_keep_text(cli_texts *list, char *text) {
    if (text && !cli_append_text(list, text, NULL)) return true;
    free(text);
    return false;
}

void cli_free_texts(cli_texts *list) {
    for (uint32_t i = 0; i < list->count; i++) free((void *)list->items[i]);
    free((void *)list->items);
    *list = (cli_texts){0};
}
