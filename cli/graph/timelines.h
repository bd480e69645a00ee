/* What `check` tells of a graph's slots and montages, and of the marks on them and on its clips. */
#ifndef SINEW_CLI_GRAPH_TIMELINES_H
#define SINEW_CLI_GRAPH_TIMELINES_H

#include "items.h"
#include "json.h"

/* The keys and the lines that a clip's marks add to it. */
void cli_json_clip_marks(cli_json *json, const sinew_graph *graph, sinew_graph_clip_info clip);
void cli_print_clip_marks(const sinew_graph *graph, sinew_graph_clip_info clip);

void cli_json_montages(cli_json *json, const sinew_graph *graph);
void cli_print_montages(const sinew_graph *graph);

#endif
