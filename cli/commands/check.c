#include "asset.h"
#include "graph/lods.h"
#include "graph/timelines.h"
#include "text.h"

#include <string.h>

typedef struct check_arguments {
    bool verbose, strict, json;
    cli_load_arguments load;
} check_arguments;

#define FIELD(name) offsetof(check_arguments, name)

static const cli_option options[] = {
    {"verbose", NULL, CLI_SWITCH, FIELD(verbose), .letter = 'v',
     .help = "also list the parameters, clips, slots, montages and levels of detail, and the "
             "inputs that run code"},
    {"strict", NULL, CLI_SWITCH, FIELD(strict), .help = "fail on warnings too"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print all of it as JSON"},
    {0}};

typedef struct findings {
    cli_texts errors, warnings; /* Copies. */
    cli_lods lods;
    bool incomplete;
} findings;

static void keep(findings *found, cli_texts *list, const char *message) {
    if (!cli_keep_text(list, cli_join("", 0, message))) found->incomplete = true;
}

static void keep_warning(const char *message, void *user) {
    keep(user, &((findings *)user)->warnings, message);
}

/* The graph's warnings also arrive as the load's. */
static void keep_error(const sinew_error *problem, void *user) {
    if (problem->code) keep(user, &((findings *)user)->errors, problem->message);
}

typedef struct counts {
    uint32_t params, clips, nodes, machines, expressions;
} counts;

static counts count(const sinew_graph *graph) {
    counts n = {0};
    while (sinew_graph_get_param(graph, n.params).name) n.params++;
    while (sinew_graph_get_clip(graph, n.clips).name) n.clips++;
    while (sinew_graph_get_expression(graph, n.expressions)) n.expressions++;
    for (sinew_node_info node; (node = sinew_graph_get_node(graph, n.nodes)).type; n.nodes++) {
        n.machines += cli_is_machine(node);
    }
    return n;
}

static void json_texts(cli_json *json, const char *key, const cli_texts *list) {
    cli_json_array(json, key);
    for (uint32_t i = 0; i < list->count; i++) cli_json_text(json, NULL, list->items[i]);
    cli_json_end(json);
}

static void json_graph(cli_json *json, const sinew_graph *graph) {
    counts n = count(graph);
    cli_json_count(json, "state_bytes", sinew_graph_state_size(graph));
    cli_json_count(json, "nodes", n.nodes);
    cli_json_array(json, "params");
    for (uint32_t i = 0; i < n.params; i++) {
        sinew_param_info param = sinew_graph_get_param(graph, i);
        cli_json_object(json, NULL);
        cli_json_text(json, "name", param.name);
        cli_json_text(json, "type", cli_param_type_name(param.type));
        cli_json_floats(json, "default", param.defaults, param.size);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_array(json, "clips");
    for (uint32_t i = 0; i < n.clips; i++) {
        sinew_graph_clip_info clip = sinew_graph_get_clip(graph, i);
        cli_json_object(json, NULL);
        cli_json_text(json, "name", clip.name);
        cli_json_double(json, "duration", sinew_clip_duration(clip.clip));
        cli_json_bool(json, "loop", clip.loop);
        cli_json_bool(json, "used", clip.used);
        cli_json_clip_marks(json, graph, clip);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_montages(json, graph);
    cli_json_array(json, "expressions");
    for (uint32_t i = 0; i < n.expressions; i++) {
        const sinew_item *item = sinew_graph_get_expression(graph, i);
        cli_json_object(json, NULL);
        cli_json_text(json, "place", cli_item_path(item).text);
        cli_json_text(json, "text", sinew_item_text(item));
        cli_json_end(json);
    }
    cli_json_end(json);
}

static void print_json(const char *path, const sinew_graph *graph, const findings *found) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_text(&json, "file", path);
    json_texts(&json, "errors", &found->errors);
    json_texts(&json, "warnings", &found->warnings);
    if (graph) json_graph(&json, graph);
    if (graph) cli_json_lods(&json, &found->lods);
    cli_json_end(&json);
}

static void print_details(const sinew_graph *graph, counts n, const cli_lods *lods) {
    int width = 0;
    for (uint32_t i = 0; i < n.params; i++) {
        width = cli_widen(width, sinew_graph_get_param(graph, i).name);
    }
    for (uint32_t i = 0; i < n.clips; i++) {
        width = cli_widen(width, sinew_graph_get_clip(graph, i).name);
    }
    for (uint32_t i = 0; i < n.params; i++) {
        sinew_param_info param = sinew_graph_get_param(graph, i);
        fputs(i ? "  " : "\nparameters\n  ", stdout);
        cli_put(stdout, param.name, width);
        printf("  %s", cli_param_type_name(param.type));
        for (uint32_t f = 0; f < param.size && param.type != SINEW_PARAM_TRIGGER; f++) {
            printf("%s%g", f ? ", " : " = ", param.defaults[f]);
        }
        putchar('\n');
    }
    for (uint32_t i = 0; i < n.clips; i++) {
        sinew_graph_clip_info clip = sinew_graph_get_clip(graph, i);
        fputs(i ? "  " : "\nclips\n  ", stdout);
        cli_put(stdout, clip.name, width);
        printf("  %.3f s%s%s\n", sinew_clip_duration(clip.clip), clip.loop ? ", loops" : "",
               clip.used ? "" : ", played only on request");
        cli_print_clip_marks(graph, clip);
    }
    cli_print_montages(graph);
    cli_print_lods(lods);
    puts(n.expressions ? "\ninputs that run code" : "\nNo input runs code.");
    for (uint32_t i = 0; i < n.expressions; i++) {
        const sinew_item *item = sinew_graph_get_expression(graph, i);
        fputs("  ", stdout);
        cli_put(stdout, cli_item_path(item).text, 0);
        fputs(": ", stdout);
        cli_put(stdout, cli_item_brief(item).text, 0);
        putchar('\n');
    }
}

static void print_text(const char *path, const sinew_graph *graph, const findings *found,
                       bool verbose) {
    for (uint32_t i = 0; i < found->errors.count; i++) {
        fputs("sinew: error: ", stderr);
        cli_put(stderr, found->errors.items[i], 0);
        fputc('\n', stderr);
    }
    for (uint32_t i = 0; i < found->warnings.count; i++) cli_warn(found->warnings.items[i], NULL);
    if (!graph || found->errors.count) return;
    counts n = count(graph);
    cli_put(stdout, path, 0);
    printf(": no errors, %s; %s, %s, %s, %s", cli_count(found->warnings.count, "warning").text,
           cli_count(n.nodes, "node").text, cli_count(n.machines, "machine").text,
           cli_count(n.params, "parameter").text, cli_count(n.clips, "clip").text);
    uint32_t montages = cli_montage_count(graph);
    if (montages) printf(", %s", cli_count(montages, "montage").text);
    printf("; %s of state for each character\n", cli_bytes(sinew_graph_state_size(graph)).text);
    if (verbose) print_details(graph, n, &found->lods);
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const check_arguments *arguments = data;
    findings found = {0};
    sinew_load_options load = cli_load_options_of(&arguments->load);
    load.warning = keep_warning;
    load.user = &found;
    sinew_graph *graph;
    sinew_result result = sinew_load_graph(
        path, &(sinew_graph_options){.load = &load, .report = keep_error, .user = &found}, &graph,
        error);
    if (graph && cli_find_lods(graph, &found.lods, error)) {
        sinew_error_prefix(error, "%s", path);
        keep_error(error, &found);
        result = error->code;
    }
    if (arguments->json) {
        print_json(path, graph, &found);
    } else {
        print_text(path, graph, &found, arguments->verbose);
    }
    fflush(stdout);
    if (found.incomplete) {
        result = FAIL_MEMORY(error);
    } else if (result || (arguments->strict && found.warnings.count)) {
        result = sinew_error_set(error, SINEW_ERROR_BAD_DATA, "%s: %s, %s", path,
                                 cli_count(found.errors.count, "error").text,
                                 cli_count(found.warnings.count, "warning").text);
    }
    sinew_graph_release(graph);
    cli_free_texts(&found.errors);
    cli_free_texts(&found.warnings);
    return result;
}

const cli_command cli_check = {
    .name = "check",
    .summary = "list all of a graph's errors and warnings",
    .about = "Builds a graph file, or the graph in a pack, and lists all that is wrong with it. "
             "Warnings, such as a state that nothing leads to, do not fail the check.",
    .examples = "  sinew check hero.graph.json\n"
                "  sinew check hero.graph.json --strict --json\n",
    .operand = "GRAPH",
    .groups = {{"Options", options, 0}, {"Loading", cli_reading_options, FIELD(load)}},
    .arguments_size = sizeof(check_arguments),
    .run = run};
