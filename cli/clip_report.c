#include "clip_report.h"

#include "text.h"

#include <math.h>

sinew_clip_info cli_clip_totals(const sinew_model *model) {
    sinew_clip_info totals = {0};
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        sinew_clip_info info = sinew_clip_get_info(sinew_model_clip(model, i));
        totals.bytes += info.bytes;
        totals.track_count += info.track_count;
        totals.fast_tracks += info.fast_tracks;
        totals.keyed_tracks += info.keyed_tracks;
        totals.error = fmaxf(totals.error, info.error);
        totals.tolerance = fmaxf(totals.tolerance, info.tolerance);
        totals.compressed = totals.compressed || info.compressed;
    }
    return totals;
}

static void print_figures(double duration, sinew_clip_info info) {
    printf(" %8.3f %7u %10s", duration, info.track_count, cli_bytes(info.bytes).text);
    if (info.compressed) {
        printf(" %9.3g %9.3g %6u %6u", info.error, info.tolerance, info.fast_tracks,
               info.keyed_tracks);
    }
    printf("%s%s\n", info.compact ? "  compact" : "", info.additive ? "  additive" : "");
}

void cli_print_clips(const sinew_model *model) {
    uint32_t count = sinew_model_clip_count(model);
    if (count == 0) return;
    int width = 5;
    for (uint32_t i = 0; i < count; i++) {
        width = cli_widen(width, sinew_clip_name(sinew_model_clip(model, i)));
    }
    sinew_clip_info totals = cli_clip_totals(model);
    printf("\n%4s  %-*s %8s %7s %10s", "clip", width, "name", "seconds", "tracks", "size");
    if (totals.compressed) printf(" %9s %9s %6s %6s", "error", "tolerance", "fast", "keyed");
    putchar('\n');

    double seconds = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        printf("%4u  ", i);
        cli_put(stdout, sinew_clip_name(clip), width);
        print_figures(sinew_clip_duration(clip), sinew_clip_get_info(clip));
        seconds += sinew_clip_duration(clip);
    }
    if (count == 1) return;
    printf("%4s  %-*s", "", width, "total");
    print_figures(seconds, totals);
}

static void json_figures(cli_json *json, sinew_clip_info info) {
    cli_json_count(json, "tracks", info.track_count);
    cli_json_count(json, "bytes", info.bytes);
    if (!info.compressed) return;
    cli_json_float(json, "error", info.error);
    cli_json_float(json, "tolerance", info.tolerance);
    cli_json_count(json, "fast_tracks", info.fast_tracks);
    cli_json_count(json, "keyed_tracks", info.keyed_tracks);
}

void cli_json_clips(cli_json *json, const sinew_model *model) {
    cli_json_array(json, "clips");
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        const sinew_clip *clip = sinew_model_clip(model, i);
        sinew_clip_info info = sinew_clip_get_info(clip);
        cli_json_object(json, NULL);
        cli_json_text(json, "name", sinew_clip_name(clip));
        cli_json_double(json, "duration", sinew_clip_duration(clip));
        cli_json_bool(json, "additive", info.additive);
        cli_json_bool(json, "compressed", info.compressed);
        cli_json_bool(json, "compact", info.compact);
        json_figures(json, info);
        cli_json_end(json);
    }
    cli_json_end(json);
    cli_json_object(json, "totals");
    json_figures(json, cli_clip_totals(model));
    cli_json_end(json);
}
