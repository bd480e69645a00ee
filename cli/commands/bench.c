#include "bench/gpu.h"
#include "motion.h"
#include "platform.h"
#include "text.h"

enum { DEFAULT_CLIPS = 3 };

#define MAX_CROWD_BYTES (2ull << 30)

typedef struct bench_arguments {
    uint32_t characters, threads;
    cli_texts clips;
    bool json;
    cli_gpu_arguments gpu;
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
        TRY(cli_asset_use(asset, longest, error));
    }
    if (asset->clip_count > 0) return SINEW_OK;
    return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                           "%s: no clip to play; add some with --clips OTHER_FILE", asset->path);
}

static uint64_t character_bytes(const cli_asset *asset) {
    return sinew_mesh_bone_count(asset->mesh) * sizeof(sinew_matrix) +
           asset->clip_count * sizeof(sinew_op) + sizeof(sinew_evaluation);
}

static sinew_result evaluate(const cli_crowd *crowd, void *evaluator, double *seconds,
                             sinew_error *error) {
    double start = sos_seconds();
    sinew_result result = sinew_evaluate(evaluator, crowd->evaluations, crowd->count, error);
    *seconds = sos_seconds() - start;
    return result;
}

static sinew_result measure(cli_crowd *crowd, sinew_error *error) {
    const cli_asset *asset = crowd->asset;
    if (crowd->count * character_bytes(asset) > MAX_CROWD_BYTES) {
        return sinew_error_set(
            error, SINEW_ERROR_LIMIT, "%u characters need %s, and the limit is %s", crowd->count,
            cli_bytes(crowd->count * character_bytes(asset)).text, cli_bytes(MAX_CROWD_BYTES).text);
    }
    TRY(cli_crowd_populate(crowd, error));
    size_t bones = sinew_mesh_bone_count(asset->mesh);
    sinew_matrix *matrices = sinew_allocate(NULL, crowd->count, bones * sizeof *matrices);
    if (!matrices) return FAIL_MEMORY(error);
    for (size_t i = 0; i < crowd->count; i++) crowd->evaluations[i].model = matrices + i * bones;

    sinew_evaluator *evaluator;
    sinew_result result = sinew_evaluator_create(&crowd->cpu, &evaluator, error);
    if (!result) result = cli_crowd_measure(crowd, evaluate, evaluator, error);
    sinew_evaluator_destroy(evaluator);
    sinew_free(NULL, matrices);
    return result;
}

static void print_json(const cli_crowd *all) {
    const cli_asset *asset = all->asset;
    cli_json json = {0};
    cli_crowd_start_json(all, &json);
    cli_json_count(&json, "bytes_per_character", character_bytes(asset));
    cli_json_count(&json, "clip_bytes", cli_asset_used_bytes(asset));
    cli_json_end(&json);
}

static void print_text(const cli_crowd *all) {
    const cli_asset *asset = all->asset;
    cli_crowd_print_title(all);
    printf("  a character   %.0f ns\n", all->seconds[0] * 1e9 / all->count);
    printf("  a frame       %.3f ms on %s (%s; median of %u)\n", all->seconds[0] * 1e3,
           cli_count(all->cpu.threads, "thread").text, sinew_isa_name(all->cpu.isa), all->frames);
    printf("  in 1 ms       %.0f characters\n", all->count * 1e-3 / all->seconds[0]);
    printf("  memory        %s a character, %s in all, and %s of shared clips\n",
           cli_bytes(character_bytes(asset)).text,
           cli_bytes(all->count * character_bytes(asset)).text,
           cli_bytes(cli_asset_used_bytes(asset)).text);
}

static sinew_result bench_cpu(cli_crowd *all, bool json, sinew_error *error) {
    sinew_result result = measure(all, error);
    if (result) sinew_error_prefix(error, "%s", all->asset->path);
    if (!result) (json ? print_json : print_text)(all);
    return result;
}

static sinew_result bench(cli_asset *asset, const void *data, sinew_error *error) {
    const bench_arguments *arguments = data;
    cli_crowd all = {
        .asset = asset, .count = arguments->characters, .cpu.threads = arguments->threads};
    TRY(cli_choose_isa(arguments->isa, &all.cpu.isa, error));
    TRY(cli_asset_use_named(asset, arguments->clips.items, arguments->clips.count, error));
    if (asset->clip_count == 0) TRY(use_default_clips(asset, error));
    TRY(cli_asset_compress(asset, false, error));

    sinew_result result = arguments->gpu.on
                              ? cli_bench_gpu(&all, &arguments->gpu, arguments->json, error)
                              : bench_cpu(&all, arguments->json, error);
    cli_crowd_free(&all);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const bench_arguments *arguments = data;
    if (!arguments->gpu.on && (arguments->gpu.skin || arguments->gpu.device))
        return sinew_error_set(error, CLI_WRONG_USAGE, "--skin and --device need --gpu");
    return cli_with_asset(path, &arguments->load, bench, data, error);
}

const cli_command cli_bench = {
    .name = "bench",
    .summary = "measure what a crowd of this character costs",
    .about =
        "Times a crowd in which every character blends the clips at its own phases and "
        "weights, and writes its own model matrices. Skinning is included only with --gpu --skin.",
    .examples = "  sinew bench hero.glb\n"
                "  sinew bench hero.glb --clip Walk --clip Run --characters 10000 --threads 4\n"
                "  sinew bench hero.glb --gpu --characters 100000\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {NULL, cli_isa_options, FIELD(isa)},
               {"On a GPU", cli_gpu_options, FIELD(gpu)},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .defaults = &(const bench_arguments){.characters = 1000, .threads = 1},
    .arguments_size = sizeof(bench_arguments),
    .run = run};
