#include "motion.h"
#include "sample.h"
#include "text.h"

#include <float.h>

typedef struct pose_arguments {
    cli_numbers times;
    bool vertices, json;
    cli_isa_choice isa;
    cli_motion_arguments motion;
    cli_load_arguments load;
} pose_arguments;

#define FIELD(name) offsetof(pose_arguments, name)

static const cli_option options[] = {
    {"time", "T1,T2,...", CLI_NUMBERS, FIELD(times), .min = -DBL_MAX, .max = DBL_MAX,
     .help = "seconds, clamped to the clip (default 0)"},
    {"vertices", NULL, CLI_SWITCH, FIELD(vertices), .help = "also print the skinned vertices"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print JSON, with whole matrices"},
    {0}};

static sinew_result print_json(cli_motion *motion, const cli_sample *sample, cli_numbers times,
                               sinew_error *error) {
    cli_json json = {0};
    cli_json_object(&json, NULL);
    const sinew_clip *clip =
        motion->blend_count ? motion->asset->clips[0] : motion->performance.clip;
    cli_json_text(&json, "clip", clip ? sinew_clip_name(clip) : NULL);
    cli_json_double(&json, "duration", motion->duration);
    cli_json_array(&json, "samples");
    for (uint32_t i = 0; i < times.count; i++) {
        TRY(cli_motion_evaluate(motion, times.items[i], error));
        cli_json_object(&json, NULL);
        cli_json_double(&json, "time", times.items[i]);
        TRY(cli_json_sample(&json, sample, error));
        cli_json_end(&json);
    }
    cli_json_end(&json);
    cli_json_end(&json);
    return SINEW_OK;
}

static sinew_result print_text(cli_motion *motion, const cli_sample *sample, cli_numbers times,
                               sinew_error *error) {
    const cli_asset *asset = motion->asset;
    for (uint32_t i = 0; i < times.count; i++) {
        TRY(cli_motion_evaluate(motion, times.items[i], error));
        if (i > 0) putchar('\n');
        for (uint32_t c = 0; c < asset->clip_count; c++) {
            if (c > 0) fputs(", ", stdout);
            cli_put(stdout, sinew_clip_name(asset->clips[c]), 0);
        }
        const sinew_clip *performed = motion->performance.clip;
        if (performed) cli_put(stdout, sinew_clip_name(performed), 0);
        if (asset->clip_count == 0 && !performed) {
            puts("rest pose");
        } else {
            printf(" at %g s of %g s\n", times.items[i], motion->duration);
        }
        TRY(cli_print_sample(sample, error));
    }
    return SINEW_OK;
}

static sinew_result print_poses(cli_motion *motion, const pose_arguments *arguments,
                                sinew_error *error) {
    double start = 0;
    cli_numbers times = arguments->times.count ? arguments->times : (cli_numbers){&start, 1};

    /* A failure must come before any output, not halfway through it. */
    for (uint32_t i = 0; i < times.count; i++) {
        TRY(cli_motion_evaluate(motion, times.items[i], error));
    }
    cli_sample sample = {motion->asset->mesh, motion->model, motion->morph_weights, motion->isa,
                         arguments->vertices};
    return (arguments->json ? print_json : print_text)(motion, &sample, times, error);
}

static sinew_result pose(cli_asset *asset, const void *data, sinew_error *error) {
    const pose_arguments *arguments = data;
    cli_motion motion;
    sinew_result result =
        cli_motion_open(&motion, asset, &arguments->motion, arguments->isa, error);
    if (!result) result = print_poses(&motion, arguments, error);
    cli_motion_close(&motion);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    return cli_with_asset(path, &((const pose_arguments *)data)->load, pose, data, error);
}

const cli_command cli_pose = {
    .name = "pose",
    .summary = "print the bones, morph weights and vertices at given times",
    .about = "Prints where the bones are in scene space, for a clip, a blend of clips, or another "
             "humanoid's motion.",
    .examples = "  sinew pose hero.glb --clip Walk --time 0,0.25 --vertices --json\n"
                "  sinew pose hero.glb --clip Walk --clip Run --weights 0.7,0.3 --time 0.2\n"
                "  sinew pose hero.glb --clip Walk --layer Wave --layer-mask Spine --time 0.5\n"
                "  sinew pose avatar.vrm --motion dance.vrma --time 1,2 --json\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {NULL, cli_isa_options, FIELD(isa)},
               {"Motion", cli_motion_options, FIELD(motion)},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .defaults = &(const pose_arguments){.motion = CLI_MOTION_DEFAULTS},
    .arguments_size = sizeof(pose_arguments),
    .run = run};
