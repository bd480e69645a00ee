/* Compresses the clips that a command uses, on every processor. */
#include "../common/workers.h"
#include "asset.h"
#include "progress.h"
#include "text.h"

#include <stdlib.h>

static bool report_progress(float done, void *progress) {
    cli_progress_report(progress, done);
    return true;
}

sinew_result cli_compress(const cli_asset *asset, const sinew_clip *const *clips, uint32_t count,
                          sinew_compress_options options, sinew_clip **out, sinew_error *error) {
    cli_progress progress = cli_progress_begin("compressing");
    options.model_size = sinew_mesh_size(asset->mesh);
    options.threads = most_workers();
    options.progress = report_progress;
    options.progress_user = &progress;
    sinew_result result = sinew_clips_compress(clips, count, &options, out, error);
    cli_progress_end(&progress);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    return result;
}

static bool is_from_pack(const cli_asset *asset, const sinew_clip *clip) {
    for (uint32_t i = 0; asset->pack && i < sinew_model_clip_count(asset->pack); i++) {
        if (sinew_model_clip(asset->pack, i) == clip) return true;
    }
    return false;
}

static void warn_if_compressed(const cli_asset *asset) {
    const char *option = cli_compression_option(asset->arguments);
    for (uint32_t i = 0; option && i < asset->clip_count; i++) {
        if (!sinew_clip_get_info(asset->clips[i]).compressed) continue;
        sinew_error note;
        sinew_error_set(&note, SINEW_OK, "%s: --%s cannot change clips that are already compressed",
                        asset->path, option);
        cli_warn(note.message, NULL);
        return;
    }
}

/* `places` says where each of the `exact` clips came from. */
static sinew_result replace_exact(cli_asset *asset, bool repacking, uint32_t *places,
                                  const sinew_clip **exact, sinew_clip **compressed,
                                  sinew_error *error) {
    const cli_load_arguments *load = asset->arguments;
    bool keeps_pack = !repacking && !cli_compression_option(load);
    uint32_t count = 0;
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        const sinew_clip *clip = asset->clips[i];
        if (sinew_clip_get_info(clip).compressed || (keeps_pack && is_from_pack(asset, clip)))
            continue;
        places[count] = i;
        exact[count++] = clip;
    }
    sinew_compress_options options = {.tolerance = (float)load->tolerance,
                                      .compact = load->compact};
    TRY(cli_compress(asset, exact, count, options, compressed, error));
    for (uint32_t i = 0; i < count; i++) {
        sinew_clip_release(exact[i]);
        asset->clips[places[i]] = compressed[i];
    }
    return SINEW_OK;
}

sinew_result cli_asset_compress(cli_asset *asset, bool repacking, sinew_error *error) {
    warn_if_compressed(asset);
    if (asset->arguments->exact || asset->clip_count == 0) return SINEW_OK;
    uint32_t *places = calloc(asset->clip_count, sizeof *places);
    const sinew_clip **exact = calloc(asset->clip_count, sizeof(const sinew_clip *));
    sinew_clip **compressed = calloc(asset->clip_count, sizeof(sinew_clip *));
    sinew_result result = places && exact && compressed
                              ? replace_exact(asset, repacking, places, exact, compressed, error)
                              : FAIL_MEMORY(error);
    free(places);
    free(exact);
    free(compressed);
    return result;
}
