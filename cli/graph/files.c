/* The part of asset.h that is about graphs. */
#include "../../common/workers.h"
#include "asset.h"
#include "clip_report.h"
#include "items.h"
#include "platform.h"
#include "progress.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

typedef struct loading {
    cli_progress progress;
    const cli_load_arguments *load;
    uint32_t errors;
} loading;

static bool report_progress(float done, void *user) {
    cli_progress_report(&((loading *)user)->progress, done);
    return true;
}

static void count_error(const sinew_error *problem, void *user) {
    loading *work = user;
    work->errors += problem->code != SINEW_OK;
    if (problem->code && work->load->report) work->load->report(problem, work->load->user);
}

static void warn(const char *message, void *user) {
    cli_load_warn(message, (void *)((loading *)user)->load);
}

static sinew_result refuse_changes(const char *path, const cli_load_arguments *load,
                                   sinew_error *error) {
    if (!cli_changes_model(load)) return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE,
                           "%s: --clips, --hips and --trim do not apply to a graph; pack the model "
                           "with them, and make that pack the graph's \"model\"",
                           path);
}

sinew_result cli_load_graph(const char *path, const cli_load_arguments *load, sinew_graph **out,
                            sinew_error *error) {
    *out = NULL;
    TRY(refuse_changes(path, load, error));
    loading work = {.progress = cli_progress_begin("compressing"), .load = load};
    sinew_load_options options = cli_load_options_of(load);
    options.exact = load->exact;
    options.tolerance = (float)load->tolerance;
    options.compact = load->compact;
    options.threads = most_workers();
    options.progress = report_progress;
    options.warning = warn;
    options.user = &work;
    sinew_result result = sinew_load_graph(
        path, &(sinew_graph_options){.load = &options, .report = count_error, .user = &work}, out,
        error);
    cli_progress_end(&work.progress);
    if (work.errors > 1) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used,
                 " (and %s; 'sinew check' lists all)",
                 cli_count(work.errors - 1, "more error").text);
    }
    return result;
}

bool cli_asset_has_graph(const cli_asset *asset) {
    return asset->graph || (asset->pack && sinew_model_has_graph(asset->pack));
}

void cli_asset_warn_of_stored_clips(const cli_asset *asset, bool repacking) {
    const cli_load_arguments *load = asset->arguments;
    bool compressed = cli_clip_totals(asset->pack).compressed;
    bool would_compress = repacking && !compressed && sinew_model_clip_count(asset->pack) > 0;
    if (!(load->exact ? compressed : cli_compression_option(load) || would_compress)) return;
    sinew_error note;
    sinew_error_set(&note, SINEW_OK,
                    "%s: the clips of a pack with a graph stay as they were stored; start from the "
                    "graph file to change their compression",
                    asset->path);
    cli_warn(note.message, NULL);
}

sinew_result cli_asset_open_packed_graph(cli_asset *asset, sinew_error *error) {
    if (asset->graph || !cli_asset_has_graph(asset)) return SINEW_OK;
    TRY(refuse_changes(asset->path, asset->arguments, error));
    cli_asset_warn_of_stored_clips(asset, false);
    sinew_builder *builder;
    sinew_result result = sinew_builder_create(
        &(sinew_builder_desc){.model = asset->pack, .packed = true}, &builder, error);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, &asset->graph, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    sinew_builder_destroy(builder);
    return result;
}

static sinew_result check_named(const cli_asset *asset, const char *name, const char *output,
                                sinew_error *error) {
    if (!name) return SINEW_OK;
    char *path = cli_path_named(asset->path, name);
    if (!path) return FAIL_MEMORY(error);
    sinew_result result = cli_check_output(path, asset->arguments, output, error);
    free(path);
    return result;
}

static sinew_result check_clips(const cli_asset *asset, const sinew_item *document,
                                const char *output, sinew_error *error) {
    EACH_ITEM(clip, sinew_item_get(document, "clips")) {
        TRY(check_named(asset, cli_text_of(clip, "file"), output, error));
        TRY(check_named(asset, cli_text_of(clip, "humanoid"), output, error));
    }
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        TRY(check_clips(asset, inner, output, error));
    }
    return SINEW_OK;
}

sinew_result cli_asset_check_output(const cli_asset *asset, const char *output,
                                    sinew_error *error) {
    if (!asset->graph) return SINEW_OK;
    const sinew_item *top = sinew_graph_top(asset->graph);
    /* A loaded graph no longer names the files that it linked. */
    if (cli_member(top, "graphs") && cli_has_extension(output, ".json")) {
        return sinew_error_set(
            error, CLI_WRONG_USAGE,
            "%s: the output could replace a linked graph; choose a name that does not end in .json",
            output);
    }
    TRY(check_clips(asset, top, output, error));
    TRY(check_named(asset, cli_text_of(top, "humanoid"), output, error));
    return check_named(asset, cli_text_of(top, "model"), output, error);
}
