#include "motion.h"

#include "bones.h"
#include "mirror.h"
#include "text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_motion_arguments, name)

enum { MAX_OVERLAY_OPS = 9 };

const cli_option cli_motion_options[] = {
    {"clip", "CLIP", CLI_TEXTS, FIELD(clips),
     .help = "a clip's index or name; repeat it to blend clips in step (default: the rest pose)"},
    {"weights", "W1,W2,...", CLI_NUMBERS, FIELD(weights), .max = 1e6,
     .help = "one for each --clip (default: equal)"},
    {"layer", "CLIP", CLI_TEXT, FIELD(layer.clip), .help = "play this clip over the blend"},
    {"layer-mask", "BONE[=W]", CLI_TEXTS, FIELD(layer.mask),
     .help = "only on this bone and those below it; repeatable"},
    {"layer-weight", "W", CLI_NUMBER, FIELD(layer.weight), .max = 1,
     .help = "from 0 to 1 (default 1)"},
    {"additive", "CLIP", CLI_TEXT, FIELD(additive.clip),
     .help = "add how this clip differs from its first frame"},
    {"additive-base", "CLIP", CLI_TEXT, FIELD(additive_base),
     .help = "measure from this clip's first frame instead"},
    {"additive-mask", "BONE[=W]", CLI_TEXTS, FIELD(additive.mask), .help = "as --layer-mask"},
    {"additive-weight", "W", CLI_NUMBER, FIELD(additive.weight), .max = 1,
     .help = "from 0 to 1 (default 1)"},
    {"mirror", NULL, CLI_SWITCH, FIELD(mirror), .help = "swap left and right in all those clips"},
    {"motion", "FILE", CLI_TEXT, FIELD(file),
     .help = "instead play a clip of another humanoid's file, such as a VRMA or a BVH"},
    {"no-springs", NULL, CLI_SWITCH, FIELD(no_springs),
     .help = "with --motion, keep an avatar's hair and clothes from swinging"},
    {0}};

const cli_option cli_isa_options[] = {{"isa", "best|scalar|sse2|avx2|avx512|neon", CLI_CHOICE, 0,
                                       .help = "the instruction set; all give the same bits"},
                                      {0}};

sinew_result cli_choose_isa(cli_isa_choice choice, sinew_isa *isa, sinew_error *error) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon"};
    *isa = sinew_isa_best();
    if (choice == 0) return SINEW_OK;
    for (*isa = SINEW_ISA_SCALAR; sinew_isa_name(*isa); ++*isa) {
        if (strcmp(sinew_isa_name(*isa), names[choice]) == 0 && sinew_isa_available(*isa))
            return SINEW_OK;
    }
    return sinew_error_set(
        error, SINEW_ERROR_UNSUPPORTED,
        "--isa %s: not supported by this processor or build; the best here is %s", names[choice],
        sinew_isa_name(sinew_isa_best()));
}

static bool asks_for_mixing(const cli_motion_arguments *arguments) {
    const cli_overlay_arguments *layer = &arguments->layer, *additive = &arguments->additive;
    return arguments->clips.count > 1 || arguments->weights.count || arguments->additive_base ||
           layer->clip || layer->mask.count || layer->weight != 1 || additive->clip ||
           additive->mask.count || additive->weight != 1;
}

bool cli_motion_given(const cli_motion_arguments *arguments) {
    return arguments->clips.count || arguments->file || arguments->mirror ||
           asks_for_mixing(arguments);
}

static sinew_result check_arguments(const cli_motion_arguments *arguments, sinew_error *error) {
    const cli_overlay_arguments *layer = &arguments->layer, *additive = &arguments->additive;
    const cli_numbers *weights = &arguments->weights;
    double sum = 0;
    for (uint32_t i = 0; i < weights->count; i++) sum += weights->items[i];

    const char *fault = NULL;
    if (arguments->file && asks_for_mixing(arguments)) {
        fault = "--motion plays one clip; to blend or layer it, add its file with --clips instead";
    } else if (arguments->file && arguments->mirror) {
        fault = "to mirror another file's motion, add it with --clips and --retarget instead";
    } else if (arguments->mirror && !arguments->clips.count && !layer->clip && !additive->clip) {
        fault = "--mirror needs --clip";
    } else if (arguments->no_springs && !arguments->file) {
        fault = "--no-springs needs --motion";
    } else if (weights->count && weights->count != arguments->clips.count) {
        fault = "--weights needs one number for each --clip";
    } else if (weights->count && sum == 0) {
        fault = "--weights are all 0";
    } else if (!layer->clip && (layer->mask.count || layer->weight != 1)) {
        fault = "--layer-mask and --layer-weight need --layer";
    } else if (!additive->clip &&
               (additive->mask.count || additive->weight != 1 || arguments->additive_base)) {
        fault = "--additive-base, --additive-mask and --additive-weight need --additive";
    }
    return fault ? sinew_error_set(error, CLI_WRONG_USAGE, "%s", fault) : SINEW_OK;
}

/* Reads BONE or BONE=WEIGHT. The caller frees the branch's name. */
static sinew_result read_branch(const sinew_mesh *mesh, const char *text, sinew_mask_branch *branch,
                                sinew_error *error) {
    const char *end = strchr(text, 0), *equals = strrchr(text, '=');
    double weight = 1;
    if (equals && sinew_mesh_find_bone(mesh, text).index == SINEW_NONE) {
        if (!cli_read_number(equals + 1, end, &weight) || weight < 0 || weight > 1) {
            return sinew_error_set(error, CLI_WRONG_USAGE,
                                   "mask \"%s\": the weight must be from 0 to 1", text);
        }
        end = equals;
    }
    char *typed = cli_join(text, (size_t)(end - text), "");
    char *name = typed ? cli_join("", 0, cli_bone_name(mesh, typed)) : NULL;
    free(typed);
    if (!name) return FAIL_MEMORY(error);
    *branch = (sinew_mask_branch){.bone = name, .weight = (float)weight};
    return SINEW_OK;
}

static sinew_result make_mask(const cli_asset *asset, const cli_texts *texts, sinew_mask **mask,
                              sinew_error *error) {
    sinew_mask_branch *branches = calloc(texts->count, sizeof *branches);
    if (!branches) return FAIL_MEMORY(error);
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; i < texts->count && !result; i++) {
        result = read_branch(asset->mesh, texts->items[i], &branches[i], error);
    }
    sinew_mask_desc desc = {.skeleton = sinew_mesh_skeleton(asset->mesh),
                            .branches = branches,
                            .branch_count = texts->count};
    if (!result) result = sinew_mask_create(&desc, mask, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    for (uint32_t i = 0; i < texts->count; i++) free((void *)branches[i].bone);
    free(branches);
    return result;
}

static sinew_result choose_clips(cli_motion *motion, cli_asset *asset,
                                 const cli_motion_arguments *arguments, sinew_error *error) {
    const char *names[] = {arguments->layer.clip, arguments->additive.clip,
                           arguments->additive_base};
    const sinew_clip **clips[] = {&motion->layer.clip, &motion->additive.clip,
                                  &motion->additive_base};
    TRY(cli_asset_use_named(asset, arguments->clips.items, arguments->clips.count, error));
    for (int i = 0; i < 3; i++) {
        TRY(cli_asset_use_named(asset, &names[i], names[i] != NULL, error));
    }
    if (arguments->mirror) TRY(cli_mirror_clips(asset, error));
    TRY(cli_asset_compress(asset, false, error));
    uint32_t next = arguments->clips.count;
    for (int i = 0; i < 3; i++) *clips[i] = names[i] ? asset->clips[next++] : NULL;
    if (!motion->additive_base) motion->additive_base = motion->additive.clip;
    return SINEW_OK;
}

/* The clips share one phase, over the weighted mean of their durations. */
static void set_up_blend(cli_motion *motion, const cli_numbers *weights) {
    double sum = weights->count ? 0 : motion->blend_count;
    for (uint32_t i = 0; i < weights->count; i++) sum += weights->items[i];
    for (uint32_t i = 0; i < motion->blend_count; i++) {
        const sinew_clip *clip = motion->asset->clips[i];
        double share = (weights->count ? weights->items[i] : 1) / sum;
        motion->ops[i] = sinew_op_clip(clip, 0, (float)share);
        motion->blend_duration += share * sinew_clip_duration(clip);
    }
    motion->duration = motion->blend_duration;
}

static sinew_result set_up_overlay(cli_motion *motion, cli_overlay *overlay,
                                   const cli_overlay_arguments *arguments, sinew_error *error) {
    if (!overlay->clip) return SINEW_OK;
    overlay->weight = (float)arguments->weight;
    motion->duration = fmax(motion->duration, sinew_clip_duration(overlay->clip));
    if (arguments->mask.count == 0) return SINEW_OK;
    return make_mask(motion->asset, &arguments->mask, &overlay->mask, error);
}

sinew_result cli_motion_open(cli_motion *motion, cli_asset *asset,
                             const cli_motion_arguments *arguments, cli_isa_choice isa,
                             sinew_error *error) {
    *motion =
        (cli_motion){.asset = asset, .blend_count = arguments->file ? 0 : arguments->clips.count};
    TRY(check_arguments(arguments, error));
    TRY(cli_choose_isa(isa, &motion->isa, error));
    if (!arguments->file) TRY(choose_clips(motion, asset, arguments, error));

    motion->ops = calloc(motion->blend_count + MAX_OVERLAY_OPS, sizeof *motion->ops);
    motion->model = calloc(sinew_mesh_bone_count(asset->mesh), sizeof *motion->model);
    motion->morph_weights = calloc(sinew_mesh_morph_count(asset->mesh) + 1, sizeof(float));
    if (!motion->ops || !motion->model || !motion->morph_weights) return FAIL_MEMORY(error);

    set_up_blend(motion, &arguments->weights);
    TRY(set_up_overlay(motion, &motion->layer, &arguments->layer, error));
    TRY(set_up_overlay(motion, &motion->additive, &arguments->additive, error));
    if (arguments->file) {
        cli_performance *performance = &motion->performance;
        TRY(cli_performance_open(performance, asset, arguments->file,
                                 arguments->clips.count ? arguments->clips.items[0] : NULL,
                                 !arguments->no_springs, error));
        TRY(sinew_pose_set_isa(performance->source, motion->isa, error));
        TRY(sinew_pose_set_isa(performance->pose, motion->isa, error));
        motion->duration = sinew_clip_duration(performance->clip);
    }
    return sinew_evaluator_create(&(sinew_evaluator_desc){.isa = motion->isa}, &motion->evaluator,
                                  error);
}

void cli_motion_close(cli_motion *motion) {
    cli_performance_close(&motion->performance);
    sinew_evaluator_destroy(motion->evaluator);
    sinew_mask_release(motion->layer.mask);
    sinew_mask_release(motion->additive.mask);
    free(motion->ops);
    free(motion->model);
    free(motion->morph_weights);
}

/* A part that is shorter than the whole motion loops. */
static double looped(double time, double duration) {
    return time <= duration ? time : duration > 0 ? fmod(time, duration) : 0;
}

static sinew_op *begin_overlay(sinew_op *op, const cli_overlay *overlay, double time) {
    *op++ = sinew_op_begin();
    *op++ = sinew_op_clip(overlay->clip, looped(time, sinew_clip_duration(overlay->clip)), 1);
    return op;
}

static uint32_t write_plan(const cli_motion *motion, double time) {
    sinew_op *op = motion->ops;
    for (; op < motion->ops + motion->blend_count; op++) {
        double period = motion->blend_duration;
        op->time =
            period > 0 ? looped(time, period) * (sinew_clip_duration(op->source) / period) : 0;
    }
    if (motion->layer.clip) {
        op = begin_overlay(op, &motion->layer, time);
        *op++ = sinew_op_layer(motion->layer.mask, motion->layer.weight);
    }
    if (motion->additive.clip) {
        op = begin_overlay(op, &motion->additive, time);
        if (!sinew_clip_get_info(motion->additive.clip).additive) {
            *op++ = sinew_op_begin();
            *op++ = sinew_op_clip(motion->additive_base, 0, 1);
            *op++ = sinew_op_subtract();
        }
        *op++ = sinew_op_add(motion->additive.mask, motion->additive.weight);
    }
    return (uint32_t)(op - motion->ops);
}

sinew_result cli_check_finite(const sinew_mesh *mesh, const sinew_matrix *model,
                              sinew_error *error) {
    for (int32_t bone = 0; bone < (int32_t)sinew_mesh_bone_count(mesh); bone++) {
        for (int i = 0; i < 12; i++) {
            if (isfinite(model[bone].rows[i / 4][i % 4])) continue;
            return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                                   "bone \"%s\": its transform is too large for a float",
                                   sinew_mesh_get_bone(mesh, (sinew_mesh_bone){bone}).name);
        }
    }
    return SINEW_OK;
}

static sinew_result play(cli_motion *motion, double time, sinew_error *error) {
    if (motion->performance.clip) {
        TRY(cli_performance_seek(&motion->performance, time, error));
        sinew_pose_to_model(motion->performance.pose, motion->model);
        sinew_pose_morph_weights(motion->performance.pose, motion->morph_weights);
        return SINEW_OK;
    }
    sinew_evaluation evaluation = {.mesh = motion->asset->mesh,
                                   .ops = motion->ops,
                                   .op_count = write_plan(motion, time),
                                   .model = motion->model,
                                   .morph_weights = motion->morph_weights};
    return sinew_evaluate(motion->evaluator, &evaluation, 1, error);
}

sinew_result cli_motion_evaluate(cli_motion *motion, double time, sinew_error *error) {
    sinew_result result = play(motion, fmin(fmax(time, 0), motion->duration), error);
    if (!result) result = cli_check_finite(motion->asset->mesh, motion->model, error);
    if (result) sinew_error_prefix(error, "%s: at %g s", motion->asset->path, time);
    return result;
}
