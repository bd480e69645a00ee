#include "asset.h"
#include "clip_report.h"
#include "text.h"

typedef struct pack_arguments {
    const char *output;
    cli_texts clips;
    bool json;
    cli_load_arguments load;
} pack_arguments;

#define FIELD(name) offsetof(pack_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.sinew", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the pack to write"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "keep this clip, by index or name; repeatable (default: all)"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print the report as JSON"},
    {0}};

static void print_json(const sinew_model *model, const char *output, uint64_t source_bytes) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_text(&json, "output", output);
    cli_json_count(&json, "bytes", sinew_pack_size(model));
    cli_json_count(&json, "source_clip_bytes", source_bytes);
    cli_json_float(&json, "size", sinew_mesh_size(sinew_model_mesh(model)));
    cli_json_clips(&json, model);
    cli_json_end(&json);
}

static void print_text(const sinew_model *model, const char *output, uint64_t source_bytes) {
    uint64_t bytes = sinew_pack_size(model);
    sinew_clip_info totals = cli_clip_totals(model);
    cli_put(stdout, output, 0);
    printf(": %s, with %s for the mesh and %s for %s", cli_bytes(bytes).text,
           cli_bytes(bytes > totals.bytes ? bytes - totals.bytes : 0).text,
           cli_bytes(totals.bytes).text, cli_count(sinew_model_clip_count(model), "clip").text);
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

static sinew_result pack(cli_asset *asset, const void *data, sinew_error *error) {
    const pack_arguments *arguments = data;
    CLI_TRY(cli_asset_use_named_or_all(asset, &arguments->clips, error));
    uint64_t source_bytes = cli_asset_used_bytes(asset);
    CLI_TRY(cli_asset_compress(asset, true, error));
    CLI_TRY(cli_asset_keep_used(asset, error));
    CLI_TRY(sinew_save_pack(asset->model, arguments->output, error));
    (arguments->json ? print_json : print_text)(asset->model, arguments->output, source_bytes);
    return SINEW_OK;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const pack_arguments *arguments = data;
    CLI_TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    static const char *const sources[] = {".glb", ".gltf", ".bvh", ".fbx", ".vrm"};
    for (size_t i = 0; i < sizeof sources / sizeof *sources; i++) {
        if (!cli_has_extension(arguments->output, sources[i])) continue;
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: a pack is not a %s file; end the name in .sinew, or use export",
                               arguments->output, sources[i]);
    }
    return cli_with_asset(path, &arguments->load, pack, data, error);
}

const cli_command cli_pack = {
    .name = "pack",
    .summary = "compress a model into a .sinew file that loads with no parsing",
    .about = "Compresses the clips and writes them with the mesh as a pack, which a game uses in "
             "place. Reports each clip's size and measured error, and how many of its moving "
             "tracks are fast (evenly keyed) or keep their own keys.",
    .examples = "  sinew pack hero.glb -o hero.sinew\n"
                "  sinew pack hero.glb --clips combat.glb --tolerance 0.001 -o hero.sinew\n"
                "  sinew pack take.bvh --scale 0.01 --trim hop=0:1.5:2.6 --clip hop -o hop.sinew\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .arguments_size = sizeof(pack_arguments),
    .run = run};
