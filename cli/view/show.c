#include "show.h"

#include "text.h"
#include "vmc/convert.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TEXT = 16384 };

typedef struct loading {
    cli_show *show;
    const cli_view_arguments *arguments;
} loading;

static void add_line(char **text, const char *line) {
    size_t used = *text ? strlen(*text) : 0, size = strlen(line) + 2;
    char *longer = used < MOST_TEXT ? realloc(*text, used + size) : NULL;
    if (!longer) return;
    snprintf(longer + used, size, "%s%s", used ? "\n" : "", line);
    *text = longer;
}

static void keep_problem(const sinew_error *problem, void *user) {
    cli_show *show = user;
    add_line(problem->code ? &show->errors : &show->warnings, problem->message);
}

static sinew_result take_puppet(const loading *l, cli_asset *asset, sinew_error *error) {
    cli_puppet_arguments arguments = l->arguments->puppet;
    if (l->arguments->load.hips_mode) arguments.hips = l->arguments->load.hips_mode + 1;
    cli_puppet puppet;
    sinew_result result =
        cli_puppet_open(&puppet, asset, &arguments, l->arguments->vmc.ports.count, error);
    if (!result) {
        l->show->graph = sinew_graph_retain(puppet.graph);
        memcpy((void *)l->show->sources, (const void *)puppet.sources, sizeof puppet.sources);
    }
    cli_puppet_close(&puppet);
    return result;
}

static sinew_result take_model(cli_show *show, const sinew_model *model, sinew_error *error) {
    sinew_world *world;
    sinew_character character;
    TRY(sinew_world_create(NULL, &world, error));
    sinew_result result =
        sinew_character_create(world, &(sinew_character_desc){.model = model}, &character, error);
    if (!result) show->graph = sinew_graph_retain(sinew_character_graph(character));
    show->is_just_clips = true;
    sinew_world_destroy(world);
    return result;
}

/* Clips are compressed as `sinew run` does it, or an exported script would not find its graph. */
static sinew_result take_asset(cli_asset *asset, const void *data, sinew_error *error) {
    const loading *l = data;
    if (l->arguments->vmc.ports.count) return take_puppet(l, asset, error);
    TRY(cli_asset_open_packed_graph(asset, error));
    if (asset->graph) {
        l->show->graph = sinew_graph_retain(asset->graph);
        return SINEW_OK;
    }
    TRY(cli_asset_use_named_or_all(asset, NULL, error));
    TRY(cli_asset_compress(asset, false, error));
    TRY(cli_asset_keep_used(asset, error));
    sinew_result result = take_model(l->show, asset->model, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    return result;
}

static sinew_result load_demo(const loading *l, sinew_error *error) {
    cli_asset asset = {.path = "the demo", .arguments = &l->arguments->load};
    sinew_result result = cli_demo_graph(!l->arguments->vmc.ports.count, &asset, error);
    if (!result) result = take_asset(&asset, l, error);
    sinew_graph_release(asset.graph);
    sinew_model_release(asset.model);
    return result;
}

static sinew_result load_take(const loading *l, const char *path, const cli_load_arguments *load,
                              sinew_error *error) {
    if (l->arguments->vmc.ports.count) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s: --vmc needs an avatar, not a recording",
                               path);
    }
    cli_convert_arguments converting = {.avatar = l->arguments->avatar,
                                        .bones = l->arguments->puppet.bones,
                                        .hips = load->hips_mode,
                                        .load = *load};
    sinew_model *model;
    TRY(cli_convert_take(path, &converting, &model, error));
    sinew_result result = take_model(l->show, model, error);
    sinew_model_release(model);
    return result;
}

static sinew_result load_any(const loading *l, const char *path, sinew_error *error) {
    cli_load_arguments load = l->arguments->load;
    load.report = keep_problem;
    load.user = l->show;
    if (path && cli_has_extension(path, ".vmcrec")) return load_take(l, path, &load, error);
    if (l->arguments->avatar) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--avatar is for a .vmcrec; to put other motion on an avatar, write "
                               "'sinew view AVATAR --clips MOTION --retarget'");
    }
    return path ? cli_with_asset_or_graph(path, &load, take_asset, l, error) : load_demo(l, error);
}

sinew_result cli_show_load(cli_show *show, const char *path, const cli_view_arguments *arguments,
                           sinew_error *error) {
    *show = (cli_show){0};
    sinew_result result = load_any(&(loading){show, arguments}, path, error);
    if (result && !show->errors) add_line(&show->errors, error->message);
    return result;
}

void cli_show_free(cli_show *show) {
    sinew_graph_release(show->graph);
    free(show->errors);
    free(show->warnings);
    *show = (cli_show){0};
}
