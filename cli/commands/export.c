#include "asset.h"
#include "text.h"

typedef struct export_arguments {
    const char *output;
    cli_texts clips;
    cli_load_arguments load;
} export_arguments;

#define FIELD(name) offsetof(export_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.glb", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the file to write"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "export this clip, by index or name; repeatable (default: all)"},
    {0}};

static sinew_result export_glb(cli_asset *asset, const void *data, sinew_error *error) {
    const export_arguments *arguments = data;
    if (cli_asset_has_graph(asset))
        cli_warn("the pack's graph is left out, as glTF has none", NULL);
    CLI_TRY(cli_asset_use_named_or_all(asset, &arguments->clips, error));
    CLI_TRY(cli_asset_keep_used(asset, error));
    CLI_TRY(sinew_save_glb(asset->model, arguments->output,
                           &(sinew_export_options){.warning = cli_warn}, error));
    cli_put(stdout, arguments->output, 0);
    printf(": %s, %s, %s\n", cli_count(sinew_mesh_bone_count(asset->mesh), "bone").text,
           cli_count(sinew_mesh_surface_count(asset->mesh), "surface").text,
           cli_count(asset->clip_count, "clip").text);
    return SINEW_OK;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const export_arguments *arguments = data;
    if (!cli_has_extension(arguments->output, ".glb")) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s: the output must end in .glb",
                               arguments->output);
    }
    CLI_TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    return cli_with_asset(path, &arguments->load, export_glb, data, error);
}

const cli_command cli_export = {
    .name = "export",
    .summary = "write a model and its clips as GLB",
    .about = "Writes the rig, its geometry and its clips as one GLB file. Clips keep their keys; "
             "those of a pack are decompressed.",
    .examples = "  sinew export take.bvh --scale 0.01 -o take.glb\n"
                "  sinew export hero.glb --clips combat.glb --clip Idle --clip Slash -o duel.glb\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0}, {"Loading", cli_load_options, FIELD(load)}},
    .arguments_size = sizeof(export_arguments),
    .run = run};
