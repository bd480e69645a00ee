/* Small helpers for the items that graphs and scripts are made of. */
#ifndef SINEW_CLI_GRAPH_ITEMS_H
#define SINEW_CLI_GRAPH_ITEMS_H

#include "../../common/items.h"
#include "command.h"

/* NULL if the member is absent or null. */
const sinew_item *cli_member(const sinew_item *object, const char *key);
const char *cli_text_of(const sinew_item *object, const char *key);
double cli_number_of(const sinew_item *object, const char *key, double otherwise);
uint32_t cli_item_count(const sinew_item *parent);

/* Gives the copy if it is an object or a list. */
sinew_item *cli_copy_item(sinew_item *parent, const char *key, const sinew_item *item);

typedef struct cli_line {
    char text[256];
} cli_line;

cli_line cli_item_path(const sinew_item *item);

/* The value on one line for people, with no quotes, and cut to fit. */
cli_line cli_item_brief(const sinew_item *item);

/* Such as "0.000 0.000 1.500, yaw 90.0". */
cli_line cli_place_brief(sinew_transform place);

bool cli_is_machine(sinew_node_info node);
bool cli_is_slot(sinew_node_info node);

/* The entry of "clips" or "montages" with that name, which has a prefix if a linked graph declares
 * it. NULL if there is none. */
const sinew_item *cli_find_entry(const sinew_graph *graph, const char *table, const char *name);

uint32_t cli_montage_count(const sinew_graph *graph);
/* NULL past the last. */
const char *cli_montage_slot(const sinew_item *montage, uint32_t index);

const char *cli_param_type_name(sinew_param_type type);

#endif
