#include "asset.h"
#include "graph/starter.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct init_arguments {
    const char *output;
    bool force;
    cli_load_arguments load;
} init_arguments;

#define FIELD(name) offsetof(init_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.json", CLI_TEXT, FIELD(output), .letter = 'o',
     .help = "the graph file to write (default: standard output)"},
    {"force", NULL, CLI_SWITCH, FIELD(force), .help = "replace that file if it exists"},
    {0}};

static sinew_result save(const char *output, const char *text, const sinew_graph *graph,
                         sinew_error *error) {
    CLI_TRY(sinew_save_bytes(output, text, strlen(text), error));
    uint32_t clips = 0, params = 0;
    while (sinew_graph_get_clip(graph, clips).name) clips++;
    while (sinew_graph_get_param(graph, params).name) params++;
    cli_put(stdout, output, 0);
    printf(": %s, %s\nTry: sinew run ", cli_count(clips, "clip").text,
           cli_count(params, "parameter").text);
    cli_put(stdout, output, 0);
    sinew_param_info first = sinew_graph_get_param(graph, 0);
    if (first.name) {
        printf(" --set %s=%s", first.name, first.type == SINEW_PARAM_FLOAT ? "1" : "true");
    }
    fputs("\nAdd --montage NAME to play any of the model's clips over it.\n", stdout);
    return SINEW_OK;
}

static sinew_result write_graph(const cli_asset *asset, const char *model_path, const char *output,
                                sinew_error *error) {
    if (!cli_is_utf8(model_path) || strchr(model_path, '\\')) {
        return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED,
                               "%s: a graph cannot name a file whose path has a backslash or is "
                               "not UTF-8; rename it",
                               asset->path);
    }
    char *text;
    CLI_TRY(cli_write_starter(asset->model, model_path, &text, error));

    /* A model may have more clips than a graph can hold, and then nothing is written. */
    sinew_graph *graph;
    sinew_result result =
        sinew_load_graph_memory(text, strlen(text), "its starter graph",
                                &(sinew_graph_options){.model = asset->model}, &graph, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    if (!result && output) result = save(output, text, graph, error);
    if (!result && !output) fputs(text, stdout);
    sinew_graph_release(graph);
    free(text);
    return result;
}

static sinew_result init(cli_asset *asset, const void *data, sinew_error *error) {
    const char *output = ((const init_arguments *)data)->output;
    if (!output) return write_graph(asset, asset->path, NULL, error);
    char *relative;
    CLI_TRY(cli_relative_path(asset->path, output, &relative, error));
    sinew_result result = write_graph(asset, relative, output, error);
    free(relative);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const init_arguments *arguments = data;
    const char *output = arguments->output;
    if (output) CLI_TRY(cli_check_output(path, &arguments->load, output, error));
    if (output) CLI_TRY(cli_check_new_file(output, arguments->force, error));
    return cli_with_asset(path, &arguments->load, init, data, error);
}

const cli_command cli_init = {
    .name = "init",
    .summary = "write a starter graph from a model's clips",
    .about =
        "Writes a graph that works as it is, for you to edit. Clips that sound like idle, walk "
        "and run are blended by \"speed\", a jump plays on the trigger \"jump\", and any other "
        "clip plays by its name in the slot \"body\". Clips that travel get root motion. "
        "An avatar gets its constraints and springs, and one with no clips follows live capture.",
    .examples = "  sinew init hero.glb -o hero.graph.json\n",
    .operand = "MODEL",
    .groups = {{"Options", options, 0}, {"Loading", cli_reading_options, FIELD(load)}},
    .arguments_size = sizeof(init_arguments),
    .run = run};
