/* Prints the latest frame of a stage. */
#ifndef SINEW_CLI_GRAPH_TRACE_H
#define SINEW_CLI_GRAPH_TRACE_H

#include "stage.h"

typedef struct cli_trace {
    const cli_stage *stage;
    sinew_isa isa;
    bool vertices;   /* For JSON. */
    cli_texts bones; /* For people: bones and sockets to locate. */
} cli_trace;

sinew_result cli_json_frame(const cli_trace *trace, bool dump, sinew_error *error);
sinew_result cli_print_frame(const cli_trace *trace, bool dump, sinew_error *error);

#endif
