#include "asset.h"
#include "save.h"
#include "text.h"

typedef struct retarget_arguments {
    const char *output;
    cli_texts motions, clips;
    bool keep;
    uint32_t sample_limit;
    cli_load_arguments load;
} retarget_arguments;

#define FIELD(name) offsetof(retarget_arguments, name)

static const cli_option options[] = {
    {"output", "OUT", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the .glb, .sinew, .bvh or .vrma file to write"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "take this one of the motions' clips, by index or name; repeatable (default: all)"},
    {"keep", NULL, CLI_SWITCH, FIELD(keep), .help = "also write the target's own clips"},
    {"exact", NULL, CLI_SWITCH, FIELD(load.exact), .help = "do not compress the clips of a pack"},
    CLI_SAMPLE_LIMIT_OPTION(FIELD(sample_limit)),
    {0}};

/* Leaves the clips to write in use, and the model with the new ones alone. */
static sinew_result add_motions(cli_asset *asset, const retarget_arguments *arguments,
                                sinew_error *error) {
    if (arguments->keep) TRY(cli_asset_use_named_or_all(asset, NULL, error));
    TRY(cli_asset_keep_used(asset, error));
    uint32_t kept = asset->clip_count;
    sinew_load_options load = cli_load_options_of(&arguments->load);
    load.mapping = arguments->load.motion_map;
    load.retarget = true;
    for (uint32_t i = 0; i < arguments->motions.count; i++)
        TRY(cli_asset_add_clips(asset, arguments->motions.items[i], &load, error));
    TRY(cli_asset_drop_first(asset, kept, error));
    if (arguments->motions.count == 1) asset->path = arguments->motions.items[0];
    return cli_asset_use_named_or_all(asset, &arguments->clips, error);
}

static sinew_result retarget(cli_asset *asset, const void *data, sinew_error *error) {
    const retarget_arguments *arguments = data;
    TRY(cli_asset_check_humanoid(asset, error));
    if (cli_asset_has_graph(asset)) cli_warn("the pack's graph is left out", NULL);
    TRY(add_motions(asset, arguments, error));
    if (cli_has_extension(arguments->output, ".sinew")) TRY(cli_asset_compress(asset, true, error));
    TRY(cli_asset_keep_used(asset, error));
    return cli_save_model(asset->model, arguments->output, arguments->sample_limit, error);
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const retarget_arguments *arguments = data;
    TRY(cli_check_model_output(arguments->output, error));
    if (arguments->keep && cli_holds_one_clip(arguments->output))
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: this format holds one clip, so --keep does not apply",
                               arguments->output);
    TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    for (uint32_t i = 0; i < arguments->motions.count; i++)
        TRY(cli_check_output(arguments->motions.items[i], &arguments->load, arguments->output,
                             error));
    return cli_with_asset(path, &arguments->load, retarget, data, error);
}

const cli_command cli_retarget = {
    .name = "retarget",
    .summary = "put the motion of one humanoid on another",
    .about =
        "Writes the target with the clips of the motion files, which may be BVH, VRMA, glTF or "
        "packs. Their rigs may differ from the target's in names, rest pose, axes, units and "
        "proportions. 'sinew map' shows which bones are used.",
    .examples = "  sinew retarget hero.glb walk.bvh wave.vrma -o hero-moves.glb\n"
                "  sinew retarget hero.glb library.glb --clip Roll --keep -o hero.sinew\n"
                "  sinew retarget robot.glb walk.bvh --map robot.map.json -o robot-walk.glb\n",
    .operand = "TARGET",
    .further = "MOTION",
    .further_offset = FIELD(motions),
    .groups = {{"Options", options, 0},
               {NULL, cli_tolerance_options, FIELD(load)},
               {"Loading", cli_mapping_options, FIELD(load)},
               {NULL, cli_reading_options, FIELD(load)}},
    .arguments_size = sizeof(retarget_arguments),
    .run = run};
