#include "json.h"
#include "motion.h"
#include "platform.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_CLIPS = 3, WARM_UP_FRAMES = 2, MIN_FRAMES = 5, MAX_FRAMES = 301 };

#define ENOUGH_SECONDS 0.5
#define MAX_CROWD_BYTES (2ull << 30)

typedef struct bench_arguments {
    uint32_t characters, threads;
    cli_texts clips;
    bool json;
    cli_isa_choice isa;
    cli_load_arguments load;
} bench_arguments;

#define FIELD(name) offsetof(bench_arguments, name)

static const cli_option options[] = {
    {"characters", "N", CLI_COUNT, FIELD(characters), .min = 1, .max = 1e6,
     .help = "the size of the crowd (default 1000)"},
    {"threads", "N", CLI_COUNT, FIELD(threads), .min = 1, .max = SINEW_MAX_WORKERS,
     .help = "how many share the work (default 1)"},
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "blend this clip, by index or name; repeatable (default: the three longest)"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print JSON"},
    {0}};

typedef struct crowd {
    const cli_asset *asset;
    uint32_t count, threads;
    sinew_isa isa;
    sinew_evaluator *evaluator;
    sinew_evaluation *evaluations;
    sinew_op *ops;
    sinew_matrix *matrices;
    uint32_t frames; /* Timed. */
    double seconds;  /* Of the median frame. */
} crowd;

/* The longest, because files often start with a still pose, which would flatter the figure. */
static sinew_result use_default_clips(cli_asset *asset, sinew_error *error) {
    while (asset->clip_count < DEFAULT_CLIPS) {
        const sinew_clip *longest = NULL;
        for (uint32_t i = 0; i < sinew_model_clip_count(asset->model); i++) {
            const sinew_clip *clip = sinew_model_clip(asset->model, i);
            bool usable = !sinew_clip_get_info(clip).additive;
            for (uint32_t used = 0; used < asset->clip_count; used++) {
                usable = usable && asset->clips[used] != clip;
            }
            if (usable && (!longest || sinew_clip_duration(clip) > sinew_clip_duration(longest))) {
                longest = clip;
            }
        }
        if (!longest) break;
        CLI_TRY(cli_asset_use(asset, longest, error));
    }
    if (asset->clip_count > 0) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                           "%s: no clip to play; add some with --clips OTHER_FILE", asset->path);
}

static uint64_t character_bytes(const cli_asset *asset) {
    return sinew_mesh_bone_count(asset->mesh) * sizeof(sinew_matrix) +
           asset->clip_count * sizeof(sinew_op) + sizeof(sinew_evaluation);
}

/* From 0 to just under 1. */
static double next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 11) / (double)(1ull << 53);
}

static sinew_result populate(crowd *all, sinew_error *error) {
    const cli_asset *asset = all->asset;
    size_t bones = sinew_mesh_bone_count(asset->mesh), layers = asset->clip_count;
    if (all->count * character_bytes(asset) > MAX_CROWD_BYTES) {
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "%s: %u characters need %s, and the limit is %s", asset->path,
                               all->count, cli_bytes(all->count * character_bytes(asset)).text,
                               cli_bytes(MAX_CROWD_BYTES).text);
    }
    all->evaluations = sinew_allocate(NULL, all->count, sizeof *all->evaluations);
    all->ops = sinew_allocate(NULL, all->count, layers * sizeof *all->ops);
    all->matrices = sinew_allocate(NULL, all->count, bones * sizeof *all->matrices);
    if (!all->evaluations || !all->ops || !all->matrices) return cli_out_of_memory(error);

    uint64_t random = 1;
    for (size_t i = 0; i < all->count; i++) {
        sinew_op *ops = all->ops + i * layers;
        for (size_t k = 0; k < layers; k++) {
            double time = next_random(&random) * sinew_clip_duration(asset->clips[k]);
            ops[k] = sinew_op_clip(asset->clips[k], time, (float)(0.1 + next_random(&random)));
        }
        all->evaluations[i] = (sinew_evaluation){.mesh = asset->mesh,
                                                 .ops = ops,
                                                 .op_count = asset->clip_count,
                                                 .model = all->matrices + i * bones};
    }
    sinew_evaluator_desc desc = {.threads = all->threads, .isa = all->isa};
    return sinew_evaluator_create(&desc, &all->evaluator, error);
}

static sinew_result run_frame(const crowd *all, double *seconds, sinew_error *error) {
    for (size_t i = 0; i < (size_t)all->count * all->asset->clip_count; i++) {
        double duration = sinew_clip_duration(all->ops[i].source);
        all->ops[i].time = duration > 0 ? fmod(all->ops[i].time + 1.0 / 60, duration) : 0;
    }
    double start = cli_seconds();
    sinew_result result = sinew_evaluate(all->evaluator, all->evaluations, all->count, error);
    *seconds = cli_seconds() - start;
    if (result) sinew_error_prefix(error, "%s", all->asset->path);
    return result;
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static sinew_result measure(crowd *all, sinew_error *error) {
    double times[MAX_FRAMES], spent = 0;
    for (int i = 0; i < WARM_UP_FRAMES; i++) CLI_TRY(run_frame(all, &times[0], error));
    while (all->frames < MIN_FRAMES || (all->frames < MAX_FRAMES && spent < ENOUGH_SECONDS)) {
        CLI_TRY(run_frame(all, &times[all->frames], error));
        spent += times[all->frames++];
    }
    qsort(times, all->frames, sizeof *times, compare_seconds);
    all->seconds = fmax(times[all->frames / 2], 1e-9);
    return SINEW_OK;
}

static void print_json(const crowd *all) {
    const cli_asset *asset = all->asset;
    cli_json json = {0};
    cli_json_object(&json, NULL);
    cli_json_count(&json, "characters", all->count);
    cli_json_float(&json, "ns_per_character", (float)(all->seconds * 1e9 / all->count));
    cli_json_float(&json, "ms_per_frame", (float)(all->seconds * 1e3));
    cli_json_count(&json, "frames", all->frames);
    cli_json_count(&json, "threads", all->threads);
    cli_json_text(&json, "isa", sinew_isa_name(all->isa));
    cli_json_count(&json, "bones", sinew_mesh_bone_count(asset->mesh));
    cli_json_array(&json, "clips");
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        cli_json_text(&json, NULL, sinew_clip_name(asset->clips[i]));
    }
    cli_json_end(&json);
    cli_json_count(&json, "bytes_per_character", character_bytes(asset));
    cli_json_count(&json, "clip_bytes", cli_asset_used_bytes(asset));
    cli_json_end(&json);
}

static void print_text(const crowd *all) {
    const cli_asset *asset = all->asset;
    printf("%s of %s, each playing ", cli_count(all->count, "character").text,
           cli_count(sinew_mesh_bone_count(asset->mesh), "bone").text);
    for (uint32_t i = 0; i < asset->clip_count; i++) {
        if (i > 0) fputs(" + ", stdout);
        cli_put(stdout, sinew_clip_name(asset->clips[i]), 0);
    }
    printf("\n\n  a character   %.0f ns\n", all->seconds * 1e9 / all->count);
    printf("  a frame       %.3f ms on %s (%s; median of %u)\n", all->seconds * 1e3,
           cli_count(all->threads, "thread").text, sinew_isa_name(all->isa), all->frames);
    printf("  in 1 ms       %.0f characters\n", all->count * 1e-3 / all->seconds);
    printf("  memory        %s a character, %s in all, and %s of shared clips\n",
           cli_bytes(character_bytes(asset)).text,
           cli_bytes(all->count * character_bytes(asset)).text,
           cli_bytes(cli_asset_used_bytes(asset)).text);
}

static sinew_result bench(cli_asset *asset, const void *data, sinew_error *error) {
    const bench_arguments *arguments = data;
    crowd all = {.asset = asset, .count = arguments->characters, .threads = arguments->threads};
    CLI_TRY(cli_choose_isa(arguments->isa, &all.isa, error));
    CLI_TRY(cli_asset_use_named(asset, arguments->clips.items, arguments->clips.count, error));
    if (asset->clip_count == 0) CLI_TRY(use_default_clips(asset, error));
    CLI_TRY(cli_asset_compress(asset, false, error));

    sinew_result result = populate(&all, error);
    if (!result) result = measure(&all, error);
    if (!result) (arguments->json ? print_json : print_text)(&all);
    sinew_evaluator_destroy(all.evaluator);
    sinew_free(NULL, all.evaluations);
    sinew_free(NULL, all.ops);
    sinew_free(NULL, all.matrices);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    return cli_with_asset(path, &((const bench_arguments *)data)->load, bench, data, error);
}

const cli_command cli_bench = {
    .name = "bench",
    .summary = "measure what a crowd of this character costs",
    .about = "Times a crowd in which every character blends the clips at its own phases and "
             "weights, and writes its own model matrices. Skinning is not included.",
    .examples = "  sinew bench hero.glb\n"
                "  sinew bench hero.glb --clip Walk --clip Run --characters 10000 --threads 4\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {NULL, cli_isa_options, FIELD(isa)},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .defaults = &(const bench_arguments){.characters = 1000, .threads = 1},
    .arguments_size = sizeof(bench_arguments),
    .run = run};
