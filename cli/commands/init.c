#include "asset.h"
#include "folder.h"
#include "graph/starter.h"
#include "platform.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct init_arguments {
    const char *output;
    bool force;
    cli_texts clips;
    cli_load_arguments load;
} init_arguments;

#define FIELD(name) offsetof(init_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.json", CLI_TEXT, FIELD(output), .letter = 'o',
     .help = "the graph file to write (default: standard output)"},
    {"clips", "OTHER_FILE", CLI_TEXTS, FIELD(clips),
     .help = "also use the clips of another file or of a folder; repeatable"},
    {"force", NULL, CLI_SWITCH, FIELD(force), .help = "replace that file if it exists"},
    {0}};

static sinew_result save(const char *output, const char *text, const sinew_graph *graph,
                         uint32_t clips, sinew_error *error) {
    TRY(sinew_save_bytes(output, text, strlen(text), error));
    uint32_t params = 0;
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

/* A model with the clips of other files added, and where each came from. */
typedef struct gathered {
    sinew_model *model;
    cli_clip_source *sources;
    cli_texts texts; /* Owns the paths and names. */
    const char *output;
} gathered;

static sinew_result keep_text(gathered *g, char *text, const char **out, sinew_error *error) {
    *out = text;
    return cli_keep_text(&g->texts, text) ? SINEW_OK : FAIL_MEMORY(error);
}

static sinew_result path_in_graph(gathered *g, const char *path, const char **out,
                                  sinew_error *error) {
    char *relative = NULL;
    if (g->output) TRY(cli_relative_path(path, g->output, &relative, error));
    TRY(keep_text(g, relative ? relative : cli_join("", 0, path), out, error));
    if (cli_is_utf8(*out) && !strchr(*out, '\\')) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED,
                           "%s: a graph cannot name a file whose path has a backslash or is "
                           "not UTF-8; rename it",
                           path);
}

/* `own` has the file's clips under the names that a graph finds them by. */
static sinew_result add_clips(gathered *g, const char *path, const sinew_model *own,
                              sinew_error *error) {
    uint32_t before = sinew_model_clip_count(g->model), count = sinew_model_clip_count(own);
    cli_clip_source *sources = realloc(g->sources, ((size_t)before + count + 1) * sizeof *sources);
    if (!sources) return FAIL_MEMORY(error);
    if (!g->sources) memset(sources, 0, before * sizeof *sources);
    g->sources = sources;
    const char *file;
    TRY(path_in_graph(g, path, &file, error));
    for (uint32_t i = 0; i < count; i++) {
        const char *name = sinew_clip_name(sinew_model_clip(own, i));
        sources[before + i] = (cli_clip_source){file, NULL};
        if (count > 1) TRY(keep_text(g, cli_join("", 0, name), &sources[before + i].name, error));
    }
    sinew_model *both;
    TRY(sinew_bind_clips(g->model, own, &(sinew_load_options){.exact = true}, &both, error));
    sinew_model_release(g->model);
    g->model = both;
    return SINEW_OK;
}

static sinew_result gather(gathered *g, const cli_asset *asset, const cli_texts *clips,
                           sinew_error *error) {
    sinew_model *bare;
    TRY(sinew_model_create(&(sinew_model_desc){.mesh = asset->mesh}, &bare, error));
    sinew_load_options how = cli_load_options_of(asset->arguments);
    cli_texts files = {0};
    sinew_result result = cli_list_clip_files(clips, asset->path, &files, error);
    for (uint32_t i = 0; i < files.count && !result; i++) {
        sinew_model *own;
        result = sinew_load_clips(bare, files.items[i], &how, &own, error);
        if (!result) result = add_clips(g, files.items[i], own, error);
        sinew_model_release(own);
    }
    cli_free_texts(&files);
    sinew_model_release(bare);
    return result;
}

/* Those of the trial graph, and the other files' clips that it had no need to list. */
static uint32_t count_clips(const gathered *g, const sinew_graph *trial) {
    uint32_t listed = 0, more = 0;
    while (sinew_graph_get_clip(trial, listed).name) listed++;
    for (uint32_t i = 0; g->sources && i < sinew_model_clip_count(g->model); i++) {
        uint32_t at = 0;
        while (at < listed && sinew_graph_get_clip(trial, at).clip != sinew_model_clip(g->model, i))
            at++;
        more += g->sources[i].file && at == listed;
    }
    return listed + more;
}

static sinew_result write_graph(gathered *g, const char *path, sinew_error *error) {
    const char *model_path;
    char *text, *trial = NULL;
    TRY(path_in_graph(g, path, &model_path, error));
    TRY(cli_write_starter(g->model, model_path, g->sources, &text, error));

    /* A model may have more clips than a graph can hold, and then nothing is written. The trial
     * names no other files, as their clips are in the model already. */
    sinew_graph *graph = NULL;
    sinew_result result =
        g->sources ? cli_write_starter(g->model, model_path, NULL, &trial, error) : SINEW_OK;
    const char *tried = trial ? trial : text;
    if (!result)
        result = sinew_load_graph_memory(tried, strlen(tried), "its starter graph",
                                         &(sinew_graph_options){.model = g->model}, &graph, error);
    if (result) sinew_error_prefix(error, "%s", path);
    if (!result && g->output) result = save(g->output, text, graph, count_clips(g, graph), error);
    if (!result && !g->output) fputs(text, stdout);
    sinew_graph_release(graph);
    free(trial);
    free(text);
    return result;
}

static sinew_result init(cli_asset *asset, const void *data, sinew_error *error) {
    const init_arguments *arguments = data;
    gathered g = {.model = sinew_model_retain(asset->model), .output = arguments->output};
    sinew_result result = gather(&g, asset, &arguments->clips, error);
    if (!result) result = write_graph(&g, asset->path, error);
    sinew_model_release(g.model);
    free(g.sources);
    cli_free_texts(&g.texts);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const init_arguments *arguments = data;
    const char *output = arguments->output;
    if (output)
        TRY(cli_check_output(path, &(cli_load_arguments){.clip_files = arguments->clips}, output,
                             error));
    if (output) TRY(cli_check_new_file(output, arguments->force, error));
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
    .examples = "  sinew init hero.glb -o hero.graph.json\n"
                "  sinew init hero.fbx --clips animations -o hero.graph.json\n",
    .operand = "MODEL",
    .groups = {{"Options", options, 0}, {"Loading", cli_reading_options, FIELD(load)}},
    .arguments_size = sizeof(init_arguments),
    .run = run};
