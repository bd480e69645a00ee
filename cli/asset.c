#include "asset.h"

#include "folder.h"
#include "platform.h"
#include "progress.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_load_arguments, name)
#define AXES "x|y|z|-x|-y|-z"
#define OUTSIDE_OPTION                                                         \
    {                                                                          \
        "allow-outside-files", NULL, CLI_SWITCH, FIELD(allow_outside_files),   \
            .help = "let a glTF or FBX that you trust read outside its folder" \
    }
#define LIMIT_OPTION(name, value, most, text)                                           \
    {                                                                                   \
#name "-limit", value, CLI_COUNT, FIELD(name##_limit), .min = 1, .max = (most), \
                                                               .help = (text)           \
    }
#define LIMIT_OPTIONS                                                                             \
    LIMIT_OPTION(file, "MIB", 4095, "the largest file to read (default 1024)"),                   \
        LIMIT_OPTION(memory, "MIB", 1e7,                                                          \
                     "the most that a file may unpack to (default 64, plus 256 times its size)"), \
        LIMIT_OPTION(bone, "N", SINEW_MAX_BONES, "the most bones (default 16384)"),               \
        LIMIT_OPTION(key, "N", UINT32_MAX, "the most keys in a track (default 4194304)"),         \
        LIMIT_OPTION(duration, "SECONDS", UINT32_MAX, "the longest clip (default 86400)"),        \
        LIMIT_OPTION(depth, "N", 2000, "how deeply JSON or FBX may nest (default 200)")
#define MAP_OPTION                                                                  \
    {                                                                               \
        "map", "MAP.json", CLI_TEXT, FIELD(map),                                    \
            .help = "name the model's human bones and expressions; see 'sinew map'" \
    }
#define MOTION_MAP_OPTION                                                   \
    {                                                                       \
        "motion-map", "MAP.json", CLI_TEXT, FIELD(motion_map),              \
            .help = "the same for the rig of the motion that is retargeted" \
    }

#define HIPS_MODE_OPTION                                                                           \
    {                                                                                              \
        "hips-mode", CLI_HIPS_CHOICES, CLI_CHOICE, FIELD(hips_mode),                               \
            .min = SINEW_HIPS_AUTO,                                                                \
            .help = "where retargeted hips go: as in the motion, scaled by height, with the feet " \
                    "on the "                                                                      \
                    "ground, or nowhere (auto: scaled from a VRMA to a VRM, else grounded)"        \
    }

const cli_option cli_load_options[] = {
    {"scale", "METRES", CLI_NUMBER, FIELD(scale), .min = 1e-9, .max = 1e9,
     .help = "metres per file unit, such as 0.01 for centimetres"},
    {"up", AXES, CLI_CHOICE, FIELD(up), .min = SINEW_AXIS_X,
     .help = "the file's up axis (default y)"},
    {"forward", AXES, CLI_CHOICE, FIELD(forward), .min = SINEW_AXIS_X,
     .help = "where its character faces (default z; -y if up is z)"},
    {"clips", "OTHER_FILE", CLI_TEXTS, FIELD(clip_files),
     .help = "add the clips of another file or of a folder, bound by name; repeatable"},
    {"retarget", NULL, CLI_SWITCH, FIELD(retarget),
     .help = "retarget those clips from their humanoid instead, as a VRMA's always are"},
    MAP_OPTION,
    MOTION_MAP_OPTION,
    HIPS_MODE_OPTION,
    {"hips", "BONE", CLI_TEXT, FIELD(hips),
     .help = "keep the model's proportions below this bone, and scale its motion to fit"},
    {"trim", "NAME=CLIP:START:END", CLI_TEXTS, FIELD(trims),
     .help = "add a clip cut from another, in seconds (no END: to its end); repeatable"},
    {"exact", NULL, CLI_SWITCH, FIELD(exact), .help = "do not compress clips"},
    OUTSIDE_OPTION,
    LIMIT_OPTIONS,
    {0}};

const cli_option cli_reading_options[] = {OUTSIDE_OPTION, LIMIT_OPTIONS, {0}};

const cli_option cli_avatar_options[] = {MAP_OPTION, OUTSIDE_OPTION, LIMIT_OPTIONS, {0}};

const cli_option cli_mapping_options[] = {MAP_OPTION, MOTION_MAP_OPTION, HIPS_MODE_OPTION, {0}};

const cli_option cli_tolerance_options[] = {
    {"tolerance", "METRES", CLI_NUMBER, FIELD(tolerance), .min = 1e-12, .max = 1e9,
     .help = "the most that compression may move a point (default 1/4000 of the model's size)"},
    {"compact", NULL, CLI_SWITCH, FIELD(compact),
     .help = "compress clips to about a third of the size, at some cost in speed"},
    {0}};

static sinew_result find_clip(const cli_asset *asset, const char *name, const sinew_clip **clip,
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
        TRY(find_clip(asset, names[i], &clip, error));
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

static void drop_used(cli_asset *asset) {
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
    drop_used(&rest);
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

/* Splits NAME=CLIP:START:END in place. Clip names often hold colons, so times are taken last.
 * A time that is left out stays as it was. */
static bool split_trim(char *text, const char **source, double times[2]) {
    char *equals = strchr(text, '=');
    if (!equals || equals == text) return false;
    *equals = 0;
    *source = equals + 1;
    for (int i = 1; i >= 0; i--) {
        char *colon = strrchr(equals + 1, ':');
        if (!colon) return false;
        if (colon[1] && !cli_read_number(colon + 1, strchr(colon, 0), &times[i])) return false;
        *colon = 0;
    }
    return times[0] >= 0 && times[0] <= times[1];
}

/* The new clip takes the place of the model's clip of that name, or else goes last. */
static sinew_result place_trimmed(cli_asset *asset, const sinew_clip *clip, sinew_error *error) {
    const char *name = sinew_clip_name(clip);
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        if (strcmp(name, sinew_clip_name(asset->clips[i])) != 0) continue;
        if (asset->clips[i] != sinew_model_clip(asset->model, i)) {
            return sinew_error_set(error, CLI_WRONG_USAGE, "--trim: \"%s\" is made twice", name);
        }
        sinew_clip_release(asset->clips[i]);
        asset->clips[i] = sinew_clip_retain(clip);
        return SINEW_OK;
    }
    return cli_asset_use(asset, clip, error);
}

/* `words` is a copy of `trim` to take apart. */
static sinew_result add_trimmed(cli_asset *asset, const char *trim, char *words,
                                sinew_error *error) {
    const char *source_name;
    double times[2] = {0, INFINITY};
    if (!split_trim(words, &source_name, times)) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--trim: \"%s\" is not NAME=CLIP:START:END with 0 <= START <= END, "
                               "such as step=0:1.5:2.6",
                               trim);
    }
    const sinew_clip *source;
    TRY(find_clip(asset, source_name, &source, error));
    if (isinf(times[1])) times[1] = sinew_clip_duration(source);
    sinew_clip *clip;
    sinew_result result = sinew_clip_trim(source, times[0], times[1], words, &clip, error);
    if (result) {
        sinew_error_prefix(error, "%s: --trim %s", asset->path, trim);
        return result;
    }
    result = place_trimmed(asset, clip, error);
    sinew_clip_release(clip);
    return result;
}

static sinew_result apply_trims(cli_asset *asset, const cli_texts *trims, sinew_error *error) {
    TRY(cli_asset_use_named_or_all(asset, NULL, error));
    for (uint32_t i = 0; i < trims->count; i++) {
        size_t size = strlen(trims->items[i]) + 1;
        char *words = malloc(size);
        if (!words) return FAIL_MEMORY(error);
        memcpy(words, trims->items[i], size);
        sinew_result result = add_trimmed(asset, trims->items[i], words, error);
        free(words);
        if (result) return result;
    }
    TRY(cli_asset_keep_used(asset, error));
    drop_used(asset);
    return SINEW_OK;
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
    drop_used(asset);
    return result;
}

static sinew_result check_arguments(const cli_load_arguments *load, sinew_error *error) {
    if (load->exact && (load->tolerance > 0 || load->compact)) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --exact or --%s, not both",
                               load->compact ? "compact" : "tolerance");
    }
    sinew_space space;
    if (sinew_space_init(&(sinew_space_desc){.up = load->up, .forward = load->forward}, &space,
                         NULL)) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--up and --forward lie along one line");
    }
    return SINEW_OK;
}

static bool is_pack(const char *path) {
    FILE *file = cli_is_regular_file(path) ? sos_open(path, "rb") : NULL;
    if (!file) return false;
    char start[256];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return sinew_pack_detect(start, size);
}

void cli_load_warn(const char *message, void *load) {
    const cli_load_arguments *arguments = load;
    sinew_error note;
    cli_warn(message, NULL);
    sinew_error_set(&note, SINEW_OK, "%s", message);
    if (arguments->report) arguments->report(&note, arguments->user);
}

sinew_load_options cli_load_options_of(const cli_load_arguments *load) {
    return (sinew_load_options){.exact = true,
                                .scale = (float)load->scale,
                                .up = load->up,
                                .forward = load->forward,
                                .allow_outside_files = load->allow_outside_files,
                                .memory_limit = (uint64_t)load->memory_limit << 20,
                                .file_limit = (uint64_t)load->file_limit << 20,
                                .duration_limit = load->duration_limit,
                                .bone_limit = load->bone_limit,
                                .key_limit = load->key_limit,
                                .depth_limit = load->depth_limit,
                                .mapping = load->map,
                                .hips = load->hips_mode,
                                .warning = cli_warn};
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
    TRY(check_arguments(load, error));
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
    cli_free_paths(&files);
    if (result) return result;
    if (load->hips) TRY(keep_proportions(asset, load->hips, error));
    return load->trims.count ? apply_trims(asset, &load->trims, error) : SINEW_OK;
}

static sinew_result with_asset(cli_asset asset, bool takes_graphs, cli_asset_fn work,
                               const void *arguments, sinew_error *error) {
    sinew_result result = load_files(&asset, takes_graphs, error);
    if (result == SINEW_OK) result = work(&asset, arguments, error);
    drop_used(&asset);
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
    cli_free_paths(&files);
    if (!is_input) return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE,
                           "%s: the output would replace an input; choose another name", output);
}
