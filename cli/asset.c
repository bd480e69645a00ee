#include "asset.h"

#include "folder.h"
#include "platform.h"

#include <stdlib.h>
#include <string.h>

sinew_result cli_asset_find_clip(const cli_asset *asset, const char *name, const sinew_clip **clip,
                                 sinew_error *error) {
    uint32_t count = sinew_model_clip_count(asset->model);
    bool is_number = *name && !name[strspn(name, "0123456789")];
    double index = is_number ? strtod(name, NULL) : count;
    *clip = index < count ? sinew_model_clip(asset->model, (uint32_t)index)
                          : sinew_model_find_clip(asset->model, name, error);
    if (*clip) return SINEW_OK;
    if (count == 0) {
        sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "no clip \"%s\": the file has no clips",
                        name);
    } else if (is_number) {
        sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "no clip %s: they are numbered from 0 to %u",
                        name, count - 1);
    }
    sinew_error_prefix(error, "%s", asset->path);
    return SINEW_ERROR_NOT_FOUND;
}

sinew_result cli_asset_use(cli_asset *asset, const sinew_clip *clip, sinew_error *error) {
    const sinew_clip **clips =
        realloc((void *)asset->clips, (asset->clip_count + 1) * sizeof(const sinew_clip *));
    if (!clips) return FAIL_MEMORY(error);
    clips[asset->clip_count++] = sinew_clip_retain(clip);
    asset->clips = clips;
    return SINEW_OK;
}

sinew_result cli_asset_use_named(cli_asset *asset, const char *const *names, uint32_t count,
                                 sinew_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        const sinew_clip *clip;
        TRY(cli_asset_find_clip(asset, names[i], &clip, error));
        TRY(cli_asset_use(asset, clip, error));
    }
    return SINEW_OK;
}

sinew_result cli_asset_use_named_or_all(cli_asset *asset, const cli_texts *names,
                                        sinew_error *error) {
    if (names && names->count) return cli_asset_use_named(asset, names->items, names->count, error);
    for (uint32_t i = 0; i < sinew_model_clip_count(asset->model); i++) {
        TRY(cli_asset_use(asset, sinew_model_clip(asset->model, i), error));
    }
    return SINEW_OK;
}

void cli_asset_drop_used(cli_asset *asset) {
    while (asset->clip_count > 0) sinew_clip_release(asset->clips[--asset->clip_count]);
}

static void set_model(cli_asset *asset, sinew_model *model) {
    sinew_model_release(asset->model);
    asset->model = model;
    asset->mesh = sinew_model_mesh(model);
}

static sinew_result remake_model(cli_asset *asset, const sinew_mesh *mesh, sinew_error *error) {
    sinew_model_desc desc = {.mesh = mesh, .clips = asset->clips, .clip_count = asset->clip_count};
    sinew_model *model;
    TRY(sinew_model_create(&desc, &model, error));
    set_model(asset, model);
    return SINEW_OK;
}

sinew_result cli_asset_keep_used(cli_asset *asset, sinew_error *error) {
    return remake_model(asset, asset->mesh, error);
}

sinew_result cli_asset_add_clips(cli_asset *asset, const char *path,
                                 const sinew_load_options *options, sinew_error *error) {
    sinew_model *model;
    TRY(sinew_load_clips(asset->model, path, options, &model, error));
    set_model(asset, model);
    return SINEW_OK;
}

sinew_result cli_asset_drop_first(cli_asset *asset, uint32_t count, sinew_error *error) {
    cli_asset rest = {.model = sinew_model_retain(asset->model), .mesh = asset->mesh};
    sinew_result result = SINEW_OK;
    for (uint32_t i = count; i < sinew_model_clip_count(asset->model) && !result; i++)
        result = cli_asset_use(&rest, sinew_model_clip(asset->model, i), error);
    if (!result) result = cli_asset_keep_used(&rest, error);
    set_model(asset, rest.model);
    cli_asset_drop_used(&rest);
    free((void *)rest.clips);
    return result;
}

sinew_result cli_asset_check_humanoid(const cli_asset *asset, sinew_error *error) {
    sinew_humanoid *humanoid;
    sinew_error cause;
    sinew_result result = sinew_humanoid_create(asset->mesh, NULL, &humanoid, &cause);
    sinew_humanoid_release(humanoid);
    if (!result) return SINEW_OK;
    return sinew_error_set(error, result, "%s: %s%s", asset->path, cause.message,
                           result == SINEW_ERROR_MISMATCH
                               ? "; if it is one, write its mapping with 'sinew map FILE -o "
                                 "MAP.json', name those bones there, and add --map MAP.json"
                               : "");
}

uint64_t cli_asset_used_bytes(const cli_asset *asset) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        bytes += sinew_clip_get_info(asset->clips[i]).bytes;
    }
    return bytes;
}

static bool is_hips_mode(const char *word) {
    char barred[16];
    snprintf(barred, sizeof barred, "|%s|", word);
    return strstr("|" CLI_HIPS_CHOICES "|", barred) && !strchr(word, '|');
}

static sinew_result keep_proportions(cli_asset *asset, const char *hips, sinew_error *error) {
    TRY(cli_asset_use_named_or_all(asset, NULL, error));
    sinew_mesh *fitted;
    if (sinew_mesh_derive(asset->mesh, &(sinew_mesh_changes){.hips = hips}, &fitted, error)) {
        if (is_hips_mode(hips))
            sinew_error_set(error, error->code,
                            "no bone named \"%s\". Did you mean --hips-mode %s?", hips, hips);
        sinew_error_prefix(error, "%s: --hips", asset->path);
        return error->code;
    }
    sinew_result result = remake_model(asset, fitted, error);
    sinew_mesh_release(fitted);
    cli_asset_drop_used(asset);
    return result;
}

static bool is_pack(const char *path) {
    FILE *file = cli_is_regular_file(path) ? sos_open(path, "rb") : NULL;
    if (!file) return false;
    char start[256];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return sinew_pack_detect(start, size);
}

static sinew_result load_graph_file(cli_asset *asset, bool wanted, sinew_error *error) {
    if (!wanted) {
        return sinew_error_set(
            error, SINEW_ERROR_MISMATCH,
            "%s: this is a graph file, not a model; give it to view, check, run, "
            "graph, render or pack",
            asset->path);
    }
    if (!cli_is_regular_file(asset->path)) {
        return sinew_error_set(error, SINEW_ERROR_IO,
                               "%s: a graph file cannot come from a pipe; save it first",
                               asset->path);
    }
    TRY(cli_load_graph(asset->path, asset->arguments, &asset->graph, error));
    set_model(asset, sinew_model_retain(sinew_graph_model(asset->graph)));
    return SINEW_OK;
}

static sinew_result load_files(cli_asset *asset, bool takes_graphs, sinew_error *error) {
    const cli_load_arguments *load = asset->arguments;
    TRY(cli_check_load_arguments(load, error));
    sinew_load_options options = cli_load_options_of(load);
    options.warning = cli_load_warn;
    options.user = (void *)load;
    sinew_model *model;
    sinew_result result = sinew_load(asset->path, &options, &model, error);
    if (result == SINEW_ERROR_MISMATCH && !is_pack(asset->path)) {
        return load_graph_file(asset, takes_graphs, error);
    }
    if (result) return result;
    set_model(asset, model);
    if (is_pack(asset->path) || sinew_model_has_graph(model))
        asset->pack = sinew_model_retain(model);
    options.mapping = load->motion_map;
    options.retarget = load->retarget;
    cli_texts files = {0};
    result = cli_list_clip_files(&load->clip_files, asset->path, &files, error);
    for (uint32_t i = 0; i < files.count && !result; i++)
        result = cli_asset_add_clips(asset, files.items[i], &options, error);
    cli_free_texts(&files);
    if (result) return result;
    if (load->hips) TRY(keep_proportions(asset, load->hips, error));
    return load->trims.count ? cli_asset_trim(asset, &load->trims, error) : SINEW_OK;
}

static sinew_result with_asset(cli_asset asset, bool takes_graphs, cli_asset_fn work,
                               const void *arguments, sinew_error *error) {
    sinew_result result = load_files(&asset, takes_graphs, error);
    if (result == SINEW_OK) result = work(&asset, arguments, error);
    cli_asset_drop_used(&asset);
    free((void *)asset.clips);
    sinew_model_release(asset.model);
    sinew_model_release(asset.pack);
    sinew_graph_release(asset.graph);
    return result;
}

sinew_result cli_with_asset(const char *path, const cli_load_arguments *load, cli_asset_fn work,
                            const void *arguments, sinew_error *error) {
    return with_asset((cli_asset){.path = path, .arguments = load}, false, work, arguments, error);
}

sinew_result cli_with_asset_or_graph(const char *path, const cli_load_arguments *load,
                                     cli_asset_fn work, const void *arguments, sinew_error *error) {
    return with_asset((cli_asset){.path = path, .arguments = load}, true, work, arguments, error);
}

sinew_result cli_check_output(const char *path, const cli_load_arguments *load, const char *output,
                              sinew_error *error) {
    bool is_input = cli_same_file(path, output) ||
                    (load->map && cli_same_file(load->map, output)) ||
                    (load->motion_map && cli_same_file(load->motion_map, output));
    cli_texts files = {0};
    cli_list_clip_files(&load->clip_files, path, &files, NULL);
    for (uint32_t i = 0; i < files.count; i++)
        is_input = is_input || cli_same_file(files.items[i], output);
    cli_free_texts(&files);
    if (!is_input) return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE,
                           "%s: the output would replace an input; choose another name", output);
}
