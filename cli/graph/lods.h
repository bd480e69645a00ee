/* What `check` tells of a graph's levels of detail. */
#ifndef SINEW_CLI_GRAPH_LODS_H
#define SINEW_CLI_GRAPH_LODS_H

#include "command.h"
#include "json.h"

typedef struct cli_lods {
    uint32_t count, mesh_bones;
    struct {
        uint32_t bones;
        sinew_lod_info info;
    } levels[SINEW_MAX_LODS];
} cli_lods;

sinew_result cli_find_lods(const sinew_graph *graph, cli_lods *lods, sinew_error *error);
void cli_json_lods(cli_json *json, const cli_lods *lods);
void cli_print_lods(const cli_lods *lods);

#endif
