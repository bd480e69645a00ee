#include "save.h"

typedef struct schema_arguments {
    const char *output;
} schema_arguments;

static const cli_option options[] = {{"output", "OUT.json", CLI_TEXT,
                                      offsetof(schema_arguments, output), .letter = 'o',
                                      .help = "the file to write (default: standard output)"},
                                     {0}};

static sinew_result run(const char *unused, const void *data, sinew_error *error) {
    (void)unused;
    const char *output = ((const schema_arguments *)data)->output;
    char *text;
    TRY(sinew_graph_schema(NULL, NULL, &text, error));
    sinew_result result = cli_save_text(text, output, error);
    sinew_free(NULL, text);
    return result;
}

const cli_command cli_schema = {
    .name = "schema",
    .summary = "print the JSON Schema of graph files, for editors",
    .about = "Prints the JSON Schema of graph files. Name it in a graph, as in \"$schema\": "
             "\"graph.schema.json\", and an editor completes, explains and checks the keys.",
    .examples = "  sinew schema -o graph.schema.json\n",
    .groups = {{"Options", options, 0}},
    .arguments_size = sizeof(schema_arguments),
    .run = run};
