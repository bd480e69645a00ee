#include "asset.h"
#include "mirror.h"
#include "save.h"
#include "text.h"

typedef struct export_arguments {
    const char *output;
    cli_texts clips;
    bool mirror;
    uint32_t sample_limit;
    cli_load_arguments load;
} export_arguments;

#define FIELD(name) offsetof(export_arguments, name)

static const cli_option options[] = {
    {"output", "OUT", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the .glb, .bvh or .vrma file to write"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "export this clip, by index or name; repeatable (default: all)"},
    {"mirror", NULL, CLI_SWITCH, FIELD(mirror), .help = "swap left and right in the clips"},
    CLI_SAMPLE_LIMIT_OPTION(FIELD(sample_limit)),
    {0}};

static sinew_result export_model(cli_asset *asset, const void *data, sinew_error *error) {
    const export_arguments *arguments = data;
    if (cli_asset_has_graph(asset))
        cli_warn("the pack's graph is left out, as only a pack holds one", NULL);
    TRY(cli_asset_use_named_or_all(asset, &arguments->clips, error));
    if (arguments->mirror) TRY(cli_mirror_clips(asset, error));
    TRY(cli_asset_keep_used(asset, error));
    return cli_save_model(asset->model, arguments->output, arguments->sample_limit, error);
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const export_arguments *arguments = data;
    if (!cli_has_extension(arguments->output, ".glb") && !cli_holds_one_clip(arguments->output)) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: the output must end in .glb, .bvh or .vrma", arguments->output);
    }
    TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    return cli_with_asset(path, &arguments->load, export_model, data, error);
}

const cli_command cli_export = {
    .name = "export",
    .summary = "write a model and its clips as GLB, or a clip as BVH or VRMA",
    .about = "Writes the rig, its geometry and its clips as one GLB file. Clips keep their keys; "
             "those of a pack are decompressed. A BVH holds the bones and one clip. A VRMA holds "
             "one clip of a humanoid, for any VRM avatar.",
    .examples = "  sinew export take.bvh --scale 0.01 -o take.glb\n"
                "  sinew export hero.glb --clips combat.glb --clip Idle --clip Slash -o duel.glb\n"
                "  sinew export hero.glb --clip TurnLeft --mirror -o turn_right.glb\n"
                "  sinew export hero.glb --clip Wave -o wave.vrma\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0}, {"Loading", cli_load_options, FIELD(load)}},
    .arguments_size = sizeof(export_arguments),
    .run = run};
