#include "bench/crowd.h"

#include "text.h"

#include <math.h>
#include <stdlib.h>

enum { WARM_UP_FRAMES = 2, MIN_FRAMES = 5, MAX_FRAMES = 301 };

#define ENOUGH_SECONDS 0.5

/* From 0 to just under 1. */
static double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) / (double)(1ull << 53);
}

sinew_result cli_crowd_populate(cli_crowd *crowd, sinew_error *error) {
    const cli_asset *asset = crowd->asset;
    size_t layers = asset->clip_count;
    crowd->evaluations = sinew_allocate(NULL, crowd->count, sizeof *crowd->evaluations);
    crowd->ops = sinew_allocate(NULL, crowd->count, layers * sizeof *crowd->ops);
    if (!crowd->evaluations || !crowd->ops) return FAIL_MEMORY(error);

    uint64_t random = 1;
    for (size_t i = 0; i < crowd->count; i++) {
        sinew_op *ops = crowd->ops + i * layers;
        for (size_t k = 0; k < layers; k++) {
            double time = next_random(&random) * sinew_clip_duration(asset->clips[k]);
            ops[k] = sinew_op_clip(asset->clips[k], time, (float)(0.1 + next_random(&random)));
        }
        crowd->evaluations[i] =
            (sinew_evaluation){.mesh = asset->mesh, .ops = ops, .op_count = asset->clip_count};
    }
    return SINEW_OK;
}

void cli_crowd_free(cli_crowd *crowd) {
    sinew_free(NULL, crowd->evaluations);
    sinew_free(NULL, crowd->ops);
}

static void advance(const cli_crowd *crowd) {
    for (size_t i = 0; i < (size_t)crowd->count * crowd->asset->clip_count; i++) {
        double duration = sinew_clip_duration(crowd->ops[i].source);
        crowd->ops[i].time = duration > 0 ? fmod(crowd->ops[i].time + 1.0 / 60, duration) : 0;
    }
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

sinew_result cli_crowd_measure(cli_crowd *crowd, cli_frame_fn run, void *user, sinew_error *error) {
    double times[CLI_CROWD_TIMES][MAX_FRAMES], seconds[CLI_CROWD_TIMES] = {0}, spent = 0;
    for (int i = 0; i < WARM_UP_FRAMES; i++) {
        advance(crowd);
        TRY(run(crowd, user, seconds, error));
    }
    uint32_t frames = 0;
    for (; frames < MIN_FRAMES || (frames < MAX_FRAMES && spent < ENOUGH_SECONDS); frames++) {
        advance(crowd);
        TRY(run(crowd, user, seconds, error));
        for (int k = 0; k < CLI_CROWD_TIMES; k++) times[k][frames] = seconds[k];
        spent += seconds[0];
    }
    for (int k = 0; k < CLI_CROWD_TIMES; k++) {
        qsort(times[k], frames, sizeof *times[k], compare_seconds);
        crowd->seconds[k] = times[k][frames / 2];
    }
    crowd->seconds[0] = fmax(crowd->seconds[0], 1e-9);
    crowd->frames = frames;
    return SINEW_OK;
}

void cli_crowd_start_json(const cli_crowd *crowd, cli_json *json) {
    const cli_asset *asset = crowd->asset;
    cli_json_object(json, NULL);
    cli_json_count(json, "characters", crowd->count);
    cli_json_float(json, "ns_per_character", (float)(crowd->seconds[0] * 1e9 / crowd->count));
    cli_json_float(json, "ms_per_frame", (float)(crowd->seconds[0] * 1e3));
    cli_json_count(json, "frames", crowd->frames);
    cli_json_count(json, "threads", crowd->cpu.threads);
    cli_json_text(json, "isa", sinew_isa_name(crowd->cpu.isa));
    cli_json_count(json, "bones", sinew_mesh_bone_count(asset->mesh));
    cli_json_array(json, "clips");
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        cli_json_text(json, NULL, sinew_clip_name(asset->clips[i]));
    }
    cli_json_end(json);
}

void cli_crowd_print_title(const cli_crowd *crowd) {
    const cli_asset *asset = crowd->asset;
    printf("%s of %s, each playing ", cli_count(crowd->count, "character").text,
           cli_count(sinew_mesh_bone_count(asset->mesh), "bone").text);
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        if (i > 0) fputs(" + ", stdout);
        cli_put(stdout, sinew_clip_name(asset->clips[i]), 0);
    }
    fputs("\n\n", stdout);
}
