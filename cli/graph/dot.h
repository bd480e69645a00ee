/* Draws a graph in the DOT language of Graphviz. */
#ifndef SINEW_CLI_GRAPH_DOT_H
#define SINEW_CLI_GRAPH_DOT_H

#include "command.h"

sinew_result cli_print_dot(const sinew_graph *graph, sinew_error *error);

#endif
