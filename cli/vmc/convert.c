#include "convert.h"

#include "../../os/paths.h"
#include "fit.h"
#include "outlet.h"
#include "puppet.h"
#include "save.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define FIELD(name) offsetof(cli_convert_arguments, name)

static const cli_option options[] = {
    {"output", "OUT", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "the .glb, .bvh, .vrma or .sinew file to write"},
    {"avatar", "FILE", CLI_TEXT, FIELD(avatar),
     .help = "the humanoid to put it on (default: a skeleton of the performer's proportions)"},
    {"name", "NAME", CLI_TEXT, FIELD(name), .help = "of the clip (default: the recording's)"},
    {"bones", CLI_BONES_CHOICES, CLI_CHOICE, FIELD(bones), .min = CLI_BONES_NORMALISED,
     .help = "raw is for a tracker that had the same VRM 1.0 loaded"},
    {"hips-mode", CLI_HIPS_CHOICES, CLI_CHOICE, FIELD(hips), .min = SINEW_HIPS_AUTO,
     .help = "where the hips go (auto: as sent on a VRM, otherwise scaled to the avatar)"},
    CLI_SAMPLE_LIMIT_OPTION(FIELD(sample_limit)),
    {0}};

typedef struct conversion {
    const cli_convert_arguments *arguments;
    const char *path;
    sinew_model **out;
    sinew_vmc_reader *reader;
    sinew_vmc_decoder *decoder; /* It has read the whole recording, unless that is past a limit. */
    uint64_t keys;
    double start;
    float last_key;
} conversion;

/* Frames that come together are one key. */
static void count_key(const sinew_capture *capture, double time, void *user) {
    (void)capture;
    conversion *c = user;
    if (c->keys == 0) c->start = time;
    float key = (float)(time - c->start);
    c->keys += c->keys == 0 || key > c->last_key;
    c->last_key = key;
}

/* Whether the clip will be refused on any humanoid, so that hours more need not be read. */
static bool is_past_limits(const conversion *c) {
    const cli_load_arguments *load = &c->arguments->load;
    uint64_t least_bytes = c->keys * SINEW_HUMAN_BONES * sizeof(sinew_vec3);
    return (load->key_limit && c->keys > load->key_limit) ||
           (load->memory_limit && least_bytes >> 20 > load->memory_limit);
}

static sinew_result survey(conversion *c, sinew_error *error) {
    sinew_vmc_record record;
    do {
        TRY(sinew_vmc_reader_next(c->reader, &record, error));
        if (record.bytes)
            sinew_vmc_decoder_feed(c->decoder, record.bytes, record.size, record.time, NULL);
    } while (record.bytes && !is_past_limits(c));
    sinew_vmc_decoder_advance(c->decoder, record.time + 2 * SINEW_VMC_SILENCE);
    if (record.cut_short && sinew_vmc_decoder_status(c->decoder)->packets)
        cli_warn_of_cut(c->path, record.time);
    return SINEW_OK;
}

static sinew_result make_clip(const conversion *c, const sinew_mesh *mesh, sinew_clip **out,
                              sinew_error *error) {
    const cli_convert_arguments *arguments = c->arguments;
    const char *file = c->path + sos_folder_length(c->path);
    const char *dot = strrchr(file, '.');
    char *stem = cli_join(file, dot && dot > file ? (size_t)(dot - file) : strlen(file), "");
    if (!stem) return FAIL_MEMORY(error);
    sinew_humanoid *humanoid;
    sinew_result result = sinew_humanoid_create(mesh, NULL, &humanoid, error);
    sinew_capture_options writing = {arguments->hips, .raw = arguments->bones == CLI_BONES_RAW};
    sinew_vmc_clip_desc desc = {c->reader, humanoid, &writing,
                                .name = arguments->name     ? arguments->name
                                        : cli_is_utf8(stem) ? stem
                                                            : NULL};
    sinew_load_options limits = cli_load_options_of(&arguments->load);
    desc.memory_limit = limits.memory_limit;
    desc.key_limit = limits.key_limit;
    if (!result) result = sinew_vmc_clip_create(&desc, out, error);
    sinew_humanoid_release(humanoid);
    free(stem);
    return result;
}

static sinew_result put_on(const conversion *c, const sinew_mesh *mesh, sinew_error *error) {
    sinew_clip *clip;
    TRY(make_clip(c, mesh, &clip, error));
    sinew_model_desc desc = {mesh, (const sinew_clip *[]){clip}, .clip_count = 1};
    sinew_result result = sinew_model_create(&desc, c->out, error);
    sinew_clip_release(clip);
    return result;
}

static void warn_of(const conversion *c, sinew_error *note) {
    sinew_error_prefix(note, "%s", c->arguments->avatar);
    cli_load_warn(note->message, (void *)&c->arguments->load);
}

static void warn_of_misfit(const conversion *c, const sinew_mesh *mesh) {
    const sinew_capture *last = sinew_vmc_decoder_capture(c->decoder);
    sinew_humanoid *humanoid = NULL;
    sinew_error note;
    if (cli_face_misfit(mesh, last, &note)) warn_of(c, &note);
    if (c->arguments->hips == SINEW_HIPS_AUTO && c->arguments->bones != CLI_BONES_RAW &&
        !sinew_humanoid_create(mesh, NULL, &humanoid, NULL) &&
        cli_hips_misfit(humanoid, last, &note))
        warn_of(c, &note);
    sinew_humanoid_release(humanoid);
}

static sinew_result put_on_avatar(cli_asset *asset, const void *data, sinew_error *error) {
    TRY(cli_asset_check_humanoid(asset, error));
    warn_of_misfit(data, asset->mesh);
    return put_on(data, asset->mesh, error);
}

static sinew_result put_on_skeleton(const conversion *c, sinew_error *error) {
    const sinew_capture *last = sinew_vmc_decoder_capture(c->decoder);
    const char *names[SINEW_MAX_CAPTURED_EXPRESSIONS];
    sinew_standard_desc desc = {.proportions = last, .expressions = names};
    for (uint32_t i = 0; i < last->expression_count; i++) {
        const char *name = last->expressions[i].name;
        if (cli_is_utf8(name)) names[desc.expression_count++] = name;
    }
    sinew_mesh *mesh;
    sinew_result result = sinew_standard_humanoid(&desc, &mesh, error);
    if (result) sinew_error_prefix(error, "%s", c->path);
    if (!result) result = put_on(c, mesh, error);
    sinew_mesh_release(mesh);
    return result;
}

static sinew_result convert(conversion *c, sinew_error *error) {
    const cli_convert_arguments *arguments = c->arguments;
    TRY(cli_open_recording(c->path, &arguments->load, &c->reader, error));
    sinew_vmc_decoder_desc counting = {.on_frame = count_key, .user = c};
    TRY(sinew_vmc_decoder_create(&counting, &c->decoder, error));
    TRY(survey(c, error));
    if (!arguments->avatar) return put_on_skeleton(c, error);
    return cli_with_asset(arguments->avatar, &arguments->load, put_on_avatar, c, error);
}

sinew_result cli_convert_take(const char *path, const cli_convert_arguments *arguments,
                              sinew_model **out, sinew_error *error) {
    *out = NULL;
    if (!arguments->avatar && (arguments->bones == CLI_BONES_RAW || arguments->load.map))
        return sinew_error_set(error, CLI_WRONG_USAGE, "--bones raw and --map need --avatar");
    conversion c = {.arguments = arguments, .path = path, .out = out};
    sinew_result result = convert(&c, error);
    sinew_vmc_decoder_destroy(c.decoder);
    sinew_vmc_reader_destroy(c.reader);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const cli_convert_arguments *arguments = data;
    TRY(cli_check_model_output(arguments->output, error));
    TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    if (arguments->avatar)
        TRY(cli_check_output(arguments->avatar, &arguments->load, arguments->output, error));
    sinew_model *model;
    TRY(cli_convert_take(path, arguments, &model, error));
    sinew_result result = cli_save_model(model, arguments->output, arguments->sample_limit, error);
    sinew_model_release(model);
    return result;
}

const cli_command cli_vmc_convert = {
    .name = "vmc convert",
    .summary = "turn a recording into a GLB, BVH or VRMA",
    .about = "Makes a clip with a key for each frame of a recording. A VRMA keeps the face and "
             "plays on any humanoid; a BVH has just the body.",
    .examples = "  sinew vmc convert take.vmcrec -o take.vrma\n"
                "  sinew vmc convert take.vmcrec --avatar hero.glb -o hero-take.glb\n",
    .operand = "RECORDING",
    .groups = {{"Options", options, 0}, {"Loading", cli_avatar_options, FIELD(load)}},
    .arguments_size = sizeof(cli_convert_arguments),
    .run = run};
