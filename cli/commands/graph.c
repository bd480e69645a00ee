#include "asset.h"
#include "graph/dot.h"

typedef struct graph_arguments {
    cli_load_arguments load;
} graph_arguments;

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    sinew_graph *graph;
    TRY(cli_load_graph(path, &((const graph_arguments *)data)->load, &graph, error));
    sinew_result result = cli_print_dot(graph, error);
    sinew_graph_release(graph);
    return result;
}

const cli_command cli_graph = {
    .name = "graph",
    .summary = "print a graph as Graphviz DOT, to draw it",
    .about = "Prints a graph file, or the graph in a pack, in the DOT language of Graphviz. Each "
             "state machine is a frame, with its transitions as blue arrows. Grey arrows show "
             "where poses go.",
    .examples = "  sinew graph hero.graph.json | dot -Tsvg -o hero.svg\n",
    .operand = "GRAPH",
    .groups = {{"Loading", cli_reading_options, offsetof(graph_arguments, load)}},
    .defaults = &(const graph_arguments){.load.exact = true},
    .arguments_size = sizeof(graph_arguments),
    .run = run};
