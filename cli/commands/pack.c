#include "asset.h"
#include "clip_report.h"
#include "plot.h"
#include "text.h"

typedef struct pack_arguments {
    const char *output, *plot;
    cli_texts clips;
    bool json;
    cli_load_arguments load;
} pack_arguments;

#define FIELD(name) offsetof(pack_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.sinew", CLI_TEXT, FIELD(output), .letter = 'o', .help = "the pack to write"},
    {"plot", "OUT.svg", CLI_TEXT, FIELD(plot),
     .help = "in place of a pack, draw the clips' size against their error"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "keep this clip, by index or name; repeatable (default: all)"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print the report as JSON"},
    {0}};

static void print_json(const sinew_model *model, const char *output, uint64_t source_bytes) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_text(&json, "output", output);
    cli_json_count(&json, "bytes", sinew_pack_size(model));
    cli_json_bool(&json, "graph", sinew_model_has_graph(model));
    if (!sinew_model_has_graph(model)) cli_json_count(&json, "source_clip_bytes", source_bytes);
    cli_json_float(&json, "size", sinew_mesh_size(sinew_model_mesh(model)));
    cli_json_clips(&json, model);
    cli_json_end(&json);
}

static void print_text(const sinew_model *model, const char *output, uint64_t source_bytes) {
    uint64_t bytes = sinew_pack_size(model);
    sinew_clip_info totals = cli_clip_totals(model);
    cli_put(stdout, output, 0);
    printf(": %s, with %s for the mesh%s and %s for %s", cli_bytes(bytes).text,
           cli_bytes(bytes > totals.bytes ? bytes - totals.bytes : 0).text,
           sinew_model_has_graph(model) ? " and the graph," : "", cli_bytes(totals.bytes).text,
           cli_count(sinew_model_clip_count(model), "clip").text);
    if (totals.bytes != source_bytes) printf(" (%s before)", cli_bytes(source_bytes).text);
    putchar('\n');
    cli_print_clips(model);
    if (totals.compressed) {
        printf("\nError and tolerance are distances; the model measures %.3g across.\n",
               sinew_mesh_size(sinew_model_mesh(model)));
    }
    if (totals.bytes > source_bytes)
        puts("The clips grew because even keys, which are fast, take more room than sparse ones.");
}

static sinew_result save(const sinew_model *model, const pack_arguments *arguments,
                         uint64_t source_bytes, sinew_error *error) {
    TRY(sinew_save_pack(model, arguments->output, error));
    (arguments->json ? print_json : print_text)(model, arguments->output, source_bytes);
    return SINEW_OK;
}

static sinew_result pack_graph(const cli_asset *asset, const pack_arguments *arguments,
                               sinew_error *error) {
    if (arguments->clips.count) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: --clip does not apply to a graph, whose pack holds all of its "
                               "model's clips",
                               asset->path);
    }
    TRY(cli_asset_check_output(asset, arguments->output, error));
    sinew_model *model;
    sinew_result result = sinew_graph_to_model(asset->graph, &model, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    if (!result) result = save(model, arguments, cli_clip_totals(model).bytes, error);
    sinew_model_release(model);
    return result;
}

static sinew_result plot(cli_asset *asset, const void *data, sinew_error *error) {
    const pack_arguments *arguments = data;
    cli_plot measured;
    if (asset->graph)
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: --plot takes a model; give it the file that this graph names",
                               asset->path);
    if (cli_clip_totals(asset->model).compressed) {
        sinew_error note;
        sinew_error_set(&note, SINEW_OK,
                        "%s: its clips are already compressed, so these errors come on top of "
                        "their own; plot the original",
                        asset->path);
        cli_warn(note.message, NULL);
    }
    TRY(cli_asset_use_named_or_all(asset, &arguments->clips, error));
    TRY(cli_plot_clips(asset, arguments->plot, &measured, error));
    if (!arguments->json) {
        cli_print_plot(&measured);
        return SINEW_OK;
    }
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_text(&json, "output", arguments->plot);
    cli_json_plot(&json, &measured);
    cli_json_end(&json);
    return SINEW_OK;
}

static sinew_result run_plot(const char *path, const pack_arguments *arguments,
                             sinew_error *error) {
    if (arguments->output)
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --output or --plot, not both");
    if (!cli_has_extension(arguments->plot, ".svg"))
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: the plot is an SVG; end the name in .svg", arguments->plot);
    TRY(cli_check_output(path, &arguments->load, arguments->plot, error));
    return cli_with_asset_or_graph(path, &arguments->load, plot, arguments, error);
}

static sinew_result pack(cli_asset *asset, const void *data, sinew_error *error) {
    const pack_arguments *arguments = data;
    if (asset->graph) return pack_graph(asset, arguments, error);
    if (cli_asset_has_graph(asset)) {
        if (!arguments->clips.count && !cli_changes_model(&arguments->load)) {
            cli_asset_warn_of_stored_clips(asset, true);
            return save(asset->pack, arguments, cli_clip_totals(asset->pack).bytes, error);
        }
        sinew_error note;
        sinew_error_set(&note, SINEW_OK,
                        "%s: its graph is left out, as --clip, --clips, --hips and --trim change "
                        "what it was made for",
                        asset->path);
        cli_warn(note.message, NULL);
    }
    TRY(cli_asset_use_named_or_all(asset, &arguments->clips, error));
    uint64_t source_bytes = cli_asset_used_bytes(asset);
    TRY(cli_asset_compress(asset, true, error));
    TRY(cli_asset_keep_used(asset, error));
    return save(asset->model, arguments, source_bytes, error);
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const pack_arguments *arguments = data;
    if (arguments->plot) return run_plot(path, arguments, error);
    if (!arguments->output)
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --output OUT.sinew, or --plot");
    TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    static const char *const sources[] = {".glb", ".gltf", ".bvh", ".fbx", ".vrm"};
    for (size_t i = 0; i < LENGTH_OF(sources); i++) {
        if (!cli_has_extension(arguments->output, sources[i])) continue;
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: a pack is not a %s file; end the name in .sinew, or use export",
                               arguments->output, sources[i]);
    }
    return cli_with_asset_or_graph(path, &arguments->load, pack, data, error);
}

const cli_command cli_pack = {
    .name = "pack",
    .summary = "compress a model or a graph into a .sinew file that loads at once",
    .about = "Compresses the clips and writes them with the mesh as a pack, which a game uses in "
             "place. Reports each clip's size and measured error, and how many of its moving "
             "tracks are fast (evenly keyed) or keep their own keys. A graph file gives a pack "
             "with its model, the clips that it takes from other files, and the graph.",
    .examples = "  sinew pack hero.glb -o hero.sinew\n"
                "  sinew pack hero.graph.json -o hero.sinew\n"
                "  sinew pack hero.glb --clips combat.glb --tolerance 0.001 -o hero.sinew\n"
                "  sinew pack hero.glb --compact -o hero.sinew\n"
                "  sinew pack hero.glb --plot sizes.svg\n"
                "  sinew pack hero.fbx --clips animations -o hero.sinew\n"
                "  sinew pack take.bvh --scale 0.01 --trim hop=0:1.5:2.6 --clip hop -o hop.sinew\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .arguments_size = sizeof(pack_arguments),
    .run = run};
