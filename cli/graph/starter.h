/* Writes a first graph for a model, as JSON laid out for people to edit. */
#ifndef SINEW_CLI_GRAPH_STARTER_H
#define SINEW_CLI_GRAPH_STARTER_H

#include "command.h"

/* `model_path` goes into the graph as it is. The caller frees *text. */
sinew_result cli_write_starter(const sinew_model *model, const char *model_path, char **text,
                               sinew_error *error);

#endif
