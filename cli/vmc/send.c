#include "graph/stage.h"
#include "outlet.h"
#include "puppet.h"

#include <math.h>

#define ADULT_HIPS 0.9 /* Metres above the ground. */
#define USUAL_STEP (1.0 / 60)

typedef struct send_arguments {
    const char *clip;
    double height;
    uint32_t bones;
    bool loop, new_names;
    cli_outlet_arguments outlet;
    cli_script_arguments script;
    cli_load_arguments load;
} send_arguments;

#define FIELD(name) offsetof(send_arguments, name)

static const cli_option options[] = {
    {"clip", "CLIP", CLI_TEXT, FIELD(clip), .help = "a model's clip, by index or name (default 0)"},
    {"loop", NULL, CLI_SWITCH, FIELD(loop),
     .help = "repeat that clip, or let a graph run on, until Ctrl-C"},
    {"height", "METRES", CLI_NUMBER, FIELD(height), .min = 0.01, .max = 100,
     .help = "of the performer's hips (default 0.9, but a VRM or VRMA keeps its size)"},
    {"bones", CLI_BONES_CHOICES, CLI_CHOICE, FIELD(bones), .min = CLI_BONES_NORMALISED,
     .help = "raw sends the bones' own local values, for a receiver with the same rig"},
    {"new-names", NULL, CLI_SWITCH, FIELD(new_names),
     .help = "use VRM 1.0's names for thumbs and expressions, not the protocol's 0.x ones"},
    {"output", "OUT.vmcrec", CLI_TEXT, FIELD(outlet.output), .letter = 'o',
     .help = "write a recording at once, in place of sending"},
    {"force", NULL, CLI_SWITCH, FIELD(outlet.force), .help = "replace that file if it exists"},
    {0}};

typedef struct performer {
    const send_arguments *arguments;
    sinew_humanoid *humanoid;
    sinew_pose *pose;
    cli_outlet outlet;
} performer;

static float scale_of(const performer *p) {
    const sinew_avatar *avatar = sinew_mesh_avatar(sinew_humanoid_mesh(p->humanoid));
    double height = p->arguments->height;
    if (height == 0 && (p->arguments->bones == CLI_BONES_RAW || (avatar && avatar->t_pose)))
        return 1;
    return (float)((height > 0 ? height : ADULT_HIPS) / sinew_humanoid_height(p->humanoid));
}

static sinew_vec3 scaled(sinew_vec3 v, float scale) {
    return (sinew_vec3){v.x * scale, v.y * scale, v.z * scale};
}

/* `world` is where root motion has taken the body, and goes out as the root. */
static sinew_result send_pose(performer *p, sinew_transform world, sinew_error *error) {
    sinew_capture capture;
    sinew_capture_options reading = {.raw = p->arguments->bones == CLI_BONES_RAW};
    TRY(sinew_humanoid_read(p->humanoid, p->pose, &reading, &capture, error));
    float scale = scale_of(p);
    sinew_quat facing = sinew_humanoid_facing(p->humanoid), back = sinew_quat_conjugate(facing);
    capture.root_position = scaled(sinew_quat_rotate(back, world.translation), scale);
    capture.root_rotation = sinew_quat_multiply(sinew_quat_multiply(back, world.rotation), facing);
    for (int i = 0; i < SINEW_HUMAN_BONES; i++)
        capture.positions[i] = scaled(capture.positions[i], scale);
    sinew_vmc_encode_options encoding = {.new_names = p->arguments->new_names};
    return sinew_vmc_encode(&capture, p->outlet.time, &encoding, cli_outlet_write, &p->outlet,
                            error);
}

static sinew_result send_clip(performer *p, cli_asset *asset, sinew_error *error) {
    const send_arguments *arguments = p->arguments;
    const cli_script_arguments *script = &arguments->script;
    if (!arguments->clip && sinew_model_clip_count(asset->model) == 0)
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                               "%s: the file has no clips; send a motion file, or add one to this "
                               "with --clips",
                               asset->path);
    const char *name = arguments->clip ? arguments->clip : "0";
    TRY(cli_asset_use_named(asset, &name, 1, error));
    double length = sinew_clip_duration(asset->clips[0]);
    double dt = script->dt > 0 ? script->dt : USUAL_STEP;
    double frames = script->frames         ? script->frames
                    : script->duration > 0 ? fmax(ceil(script->duration / dt - 1e-6), 1)
                    : arguments->loop      ? INFINITY
                                           : ceil(length / dt - 1e-3) + 1;
    TRY(cli_outlet_open(&p->outlet, &arguments->outlet, error));
    for (uint64_t i = 0; (double)i < frames && cli_outlet_wait(&p->outlet, (double)i * dt); i++) {
        double time = arguments->loop && length > 0 ? fmod(p->outlet.time, length) : p->outlet.time;
        TRY(sinew_pose_sample(p->pose, asset->clips[0], time, error));
        TRY(send_pose(p, sinew_transform_identity(), error));
    }
    return SINEW_OK;
}

static bool has_end(const send_arguments *arguments) {
    return !arguments->loop || arguments->script.frames || arguments->script.duration > 0;
}

static sinew_result run_stage(performer *p, cli_stage *stage, sinew_error *error) {
    bool endless = !has_end(p->arguments);
    TRY(cli_outlet_open(&p->outlet, &p->arguments->outlet, error));
    while ((endless || stage->frame < stage->script.frames) &&
           cli_outlet_wait(&p->outlet, stage->time)) {
        TRY(cli_stage_step(stage, error));
        TRY(sinew_character_get_pose(stage->character, p->pose, error));
        TRY(send_pose(p, sinew_character_placement(stage->character), error));
    }
    cli_stage_warn(stage);
    return SINEW_OK;
}

static sinew_result perform(performer *p, cli_asset *asset, sinew_error *error) {
    const cli_script_arguments *script = &p->arguments->script;
    TRY(cli_asset_check_humanoid(asset, error));
    TRY(sinew_humanoid_create(asset->mesh, NULL, &p->humanoid, error));
    TRY(sinew_pose_create(asset->mesh, &p->pose, error));
    if (!cli_asset_has_graph(asset) && !script->path && !script->play && !script->montage &&
        !script->sets.count)
        return send_clip(p, asset, error);
    if (p->arguments->clip)
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--clip is for a model alone; with a graph or a script, use --play");
    cli_stage stage;
    cli_stage_desc desc = {.script = script, .dt = USUAL_STEP, .duration = 10};
    sinew_result result = cli_stage_open(&stage, asset, &desc, error);
    if (!result) result = run_stage(p, &stage, error);
    cli_stage_close(&stage);
    return result;
}

static sinew_result send_asset(cli_asset *asset, const void *data, sinew_error *error) {
    performer p = {.arguments = data};
    sinew_result result = perform(&p, asset, error);
    if (!result) result = cli_outlet_finish(&p.outlet, error);
    if (!result) cli_print_traffic(p.outlet.name, p.outlet.packets, p.outlet.time, false);
    cli_outlet_close(&p.outlet);
    sinew_pose_destroy(p.pose);
    sinew_humanoid_release(p.humanoid);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const send_arguments *arguments = data;
    const cli_outlet_arguments *outlet = &arguments->outlet;
    if (outlet->output && (outlet->host || outlet->port))
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --output or a receiver, not both");
    if (outlet->output && !has_end(arguments))
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--loop into a file needs --frames or --duration");
    if (arguments->script.frames && arguments->script.duration > 0)
        return sinew_error_set(error, CLI_WRONG_USAGE, "give --frames or --duration, not both");
    return cli_with_asset_or_graph(path, &arguments->load, send_asset, data, error);
}

const cli_command cli_vmc_send = {
    .name = "vmc send",
    .summary = "play a clip or a graph as a tracker would",
    .about = "Sends a humanoid's motion to any VMC receiver, scaled to human size, at 60 frames a "
             "second unless there is a --dt. A clip plays once. A graph runs for its script's "
             "length or ten seconds, and its root motion goes out as the root.",
    .examples = "  sinew vmc send walk.bvh --loop\n"
                "  sinew vmc send hero.glb --clip Dance --to 192.168.1.20\n"
                "  sinew vmc send hero.graph.json --set speed=2 --duration 5 -o run.vmcrec\n",
    .operand = "FILE",
    .groups = {{"Options", cli_outlet_options, FIELD(outlet)},
               {NULL, options, 0},
               {"What happens", cli_script_options, FIELD(script)},
               {"Loading", cli_load_options, FIELD(load)}},
    .arguments_size = sizeof(send_arguments),
    .run = run};
