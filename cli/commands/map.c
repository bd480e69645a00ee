#include "asset.h"
#include "platform.h"
#include "save.h"
#include "text.h"

typedef struct map_arguments {
    const char *output;
    bool force;
    cli_load_arguments load;
} map_arguments;

#define FIELD(name) offsetof(map_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.json", CLI_TEXT, FIELD(output), .letter = 'o',
     .help = "the file to write (default: standard output)"},
    {"force", NULL, CLI_SWITCH, FIELD(force), .help = "replace that file if it exists"},
    {"map", "MAP.json", CLI_TEXT, FIELD(load.map), .help = "apply this mapping first"},
    {0}};

static sinew_result print_mapping(cli_asset *asset, const void *data, sinew_error *error) {
    const char *output = ((const map_arguments *)data)->output;
    char *text;
    TRY(sinew_export_mapping(asset->mesh, NULL, &text, error));
    sinew_result result = cli_save_text(text, output, error);
    sinew_free(NULL, text);
    sinew_humanoid *humanoid = NULL;
    sinew_error note;
    if (!result && sinew_humanoid_create(asset->mesh, NULL, &humanoid, &note)) {
        sinew_error_prefix(&note, "%s", asset->path);
        cli_warn(note.message, NULL);
    }
    sinew_humanoid_release(humanoid);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const map_arguments *arguments = data;
    const char *output = arguments->output;
    if (output) TRY(cli_check_output(path, &arguments->load, output, error));
    if (output) TRY(cli_check_new_file(output, arguments->force, error));
    return cli_with_asset(path, &arguments->load, print_mapping, data, error);
}

const cli_command cli_map = {
    .name = "map",
    .summary = "print which bones are a humanoid's, as a mapping file to edit",
    .about = "Prints the bone that the file declares, or that sinew guesses, for each of the 55 "
             "human bones. Correct what is wrong and give the file to --map, or to a graph's "
             "\"humanoid\". 'sinew info' lists the bones to choose from.",
    .examples = "  sinew map robot.glb -o robot.map.json\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0}, {"Loading", cli_reading_options, FIELD(load)}},
    .arguments_size = sizeof(map_arguments),
    .run = run};
