/* The option --trim, which cuts new clips from a model's own. */
#include "asset.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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
    TRY(cli_asset_find_clip(asset, source_name, &source, error));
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

sinew_result cli_asset_trim(cli_asset *asset, const cli_texts *trims, sinew_error *error) {
    TRY(cli_asset_use_named_or_all(asset, NULL, error));
    for (uint32_t i = 0; i < trims->count; i++) {
        char *words = cli_join("", 0, trims->items[i]);
        if (!words) return FAIL_MEMORY(error);
        sinew_result result = add_trimmed(asset, trims->items[i], words, error);
        free(words);
        if (result) return result;
    }
    TRY(cli_asset_keep_used(asset, error));
    cli_asset_drop_used(asset);
    return SINEW_OK;
}
