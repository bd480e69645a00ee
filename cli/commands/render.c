#include "graph/film.h"
#include "motion.h"
#include "progress.h"
#include "text.h"

#include <render.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_SIDE = 4096, MAX_TILES = 256, MAX_GIF_FRAMES = 3000, DEFAULT_FPS = 25, GAP = 2 };

#define MAX_GIF_PIXELS 268435456.0 /* All frames are held until the palette is known. */

typedef struct render_arguments {
    const char *output, *caption;
    cli_numbers times;
    uint32_t sheet, columns, size[2], ground;
    double fps, yaw, pitch, zoom;
    bool skeleton, xray, follow;
    cli_motion_arguments motion;
    cli_script_arguments script;
    cli_load_arguments load;
} render_arguments;

#define FIELD(name) offsetof(render_arguments, name)

static const cli_option options[] = {
    {"output", "OUT.png|OUT.gif", CLI_TEXT, FIELD(output), .letter = 'o', .required = true,
     .help = "a still, or the whole clip as a loop"},
    {"time", "T1,T2,...", CLI_NUMBERS, FIELD(times), .min = -DBL_MAX, .max = DBL_MAX,
     .help = "PNG: seconds (default 0); several make a contact sheet"},
    {"sheet", "N", CLI_COUNT, FIELD(sheet), .min = 2, .max = MAX_TILES,
     .help = "PNG: a contact sheet of N times, from start to end"},
    {"columns", "N", CLI_COUNT, FIELD(columns), .min = 1, .max = MAX_TILES,
     .help = "of a contact sheet"},
    {"fps", "N", CLI_NUMBER, FIELD(fps), .min = 1, .max = 50,
     .help = "GIF: frames a second (default 25)"},
    {"size", "WxH", CLI_SIZE, FIELD(size), .min = 16, .max = MAX_SIDE,
     .help = "of one picture; one number for a square (default 512, or 256 on a sheet)"},
    {"skeleton", NULL, CLI_SWITCH, FIELD(skeleton), .help = "draw the bones, not the surfaces"},
    {"xray", NULL, CLI_SWITCH, FIELD(xray), .help = "draw the bones over the surfaces"},
    {"yaw", "DEGREES", CLI_NUMBER, FIELD(yaw), .min = -360, .max = 360,
     .help = "0 is the front, 90 the character's left (default 30)"},
    {"pitch", "DEGREES", CLI_NUMBER, FIELD(pitch), .min = -90, .max = 90,
     .help = "above the horizon (default 14)"},
    {"zoom", "FACTOR", CLI_NUMBER, FIELD(zoom), .min = 0.05, .max = 50,
     .help = "1 just fits all the poses (default)"},
    {"follow", NULL, CLI_SWITCH, FIELD(follow),
     .help = "keep a travelling character in the middle"},
    {"ground", "plain|checker|grid|none|" CLI_TERRAINS, CLI_CHOICE, FIELD(ground),
     .help = "the floor (default checker), or from flat on, ground for a graph to walk on"},
    {"caption", "TEXT", CLI_TEXT, FIELD(caption), .help = "a line of text on each picture"},
    {0}};

/* One run of the command. */
typedef struct shoot {
    const render_arguments *arguments;
    bool gif;
    uint32_t count, width, height, columns; /* Of the poses, and of their pictures. */
    double fps, duration;
    const cli_asset *asset;
    cli_motion motion; /* With a stage it has no clips, and gives the rest pose. */
    cli_stage stage;
    cli_still *stills; /* The stage's poses. */
    render_context *context;
    sinew_matrix placement;
    render_figure figure;
    render_scene scene;
    render_image *pictures, sheet;
} shoot;

/* The terrains follow the floor's styles among the choices of --ground. */
static uint32_t terrain_of(const render_arguments *arguments) {
    return arguments->ground > RENDER_GROUND_NONE ? arguments->ground - RENDER_GROUND_NONE
                                                  : CLI_NO_TERRAIN;
}

static sinew_result check_arguments(const render_arguments *arguments, sinew_error *error) {
    bool gif = cli_has_extension(arguments->output, ".gif");
    const char *fault = NULL;
    if (cli_script_given(&arguments->script) && cli_motion_given(&arguments->motion)) {
        fault = "give the options of a graph or those of a motion, such as --clip, not both";
    } else if (terrain_of(arguments) && cli_motion_given(&arguments->motion)) {
        fault = "that --ground is for a graph; to walk a clip over it, use --play and --travel";
    } else if (!gif && !cli_has_extension(arguments->output, ".png")) {
        fault = "the output must end in .png or .gif";
    } else if (gif && (arguments->times.count || arguments->sheet || arguments->columns)) {
        fault = "--time, --sheet and --columns are for PNG; to show part of a clip, use --trim";
    } else if (!gif && arguments->fps > 0) {
        fault = "--fps is for GIF";
    } else if (arguments->times.count && arguments->sheet) {
        fault = "give --time or --sheet, not both";
    } else if (arguments->times.count > MAX_TILES) {
        fault = "a contact sheet holds at most 256 times";
    } else if (arguments->skeleton && arguments->xray) {
        fault = "give --skeleton or --xray, not both";
    }
    if (!fault) return SINEW_OK;
    return sinew_error_set(error, CLI_WRONG_USAGE, "%s: %s", arguments->output, fault);
}

static const char *how_to_shorten(const shoot *job) {
    if (job->motion.performance.clip) return "add the motion with --clips and cut it with --trim";
    return job->stage.world ? "give a shorter --duration" : "cut the clip with --trim";
}

static sinew_result lay_out_gif(shoot *job, sinew_error *error) {
    double frames = fmax(round(job->duration * job->fps), 1);
    double most = fmin(MAX_GIF_FRAMES, floor(MAX_GIF_PIXELS / job->width / job->height));
    if (frames > most) {
        return sinew_error_set(error, SINEW_ERROR_LIMIT,
                               "%s: %g s make %.10g frames, and the limit at %ux%u is %.0f; lower "
                               "--fps or --size, or %s",
                               job->arguments->output, job->duration, frames, job->width,
                               job->height, most, how_to_shorten(job));
    }
    job->count = (uint32_t)frames;
    return SINEW_OK;
}

static sinew_result lay_out_sheet(shoot *job, sinew_error *error) {
    job->columns = job->arguments->columns;
    if (job->columns == 0) {
        uint32_t rows = (uint32_t)fmax(round(sqrt(job->count / 2.0)), 1);
        job->columns = (job->count + rows - 1) / rows;
    }
    if (job->columns > job->count) job->columns = job->count;
    uint32_t rows = (job->count + job->columns - 1) / job->columns;
    sinew_result result = render_image_create(job->columns * (job->width + GAP) - GAP,
                                              rows * (job->height + GAP) - GAP, &job->sheet, error);
    if (result) sinew_error_prefix(error, "%s", job->arguments->output);
    return result;
}

static sinew_result lay_out(shoot *job, sinew_error *error) {
    const render_arguments *arguments = job->arguments;
    job->count = arguments->times.count ? arguments->times.count : arguments->sheet;
    if (job->count == 0) job->count = 1;
    uint32_t side = job->count > 1 ? 256 : 512;
    job->width = arguments->size[0] ? arguments->size[0] : side;
    job->height = arguments->size[1] ? arguments->size[1] : side;
    return job->gif ? lay_out_gif(job, error) : lay_out_sheet(job, error);
}

static double time_of(const shoot *job, uint32_t index) {
    double duration = job->duration;
    if (job->arguments->times.count) {
        return fmin(fmax(job->arguments->times.items[index], 0), duration);
    }
    /* A loop leaves out its end, which is its start again. */
    return index == 0 ? 0 : duration * index / (job->gif ? job->count : job->count - 1);
}

static sinew_result strike_pose(shoot *job, uint32_t index, sinew_error *error) {
    if (job->stills) {
        job->figure.model = job->stills[index].model;
        job->figure.morph_weights = job->stills[index].morph_weights;
    } else {
        TRY(cli_motion_evaluate(&job->motion, time_of(job, index), error));
    }
    if (!job->arguments->follow) return SINEW_OK;

    /* The mean of the bones is steadier than any one of them. A glTF's root stays behind. */
    uint32_t count = sinew_mesh_bone_count(job->figure.mesh), first = count > 1;
    double x = 0, y = 0, z = 0;
    for (uint32_t i = first; i < count; i++) {
        x += job->figure.model[i].rows[0][3];
        y += job->figure.model[i].rows[1][3];
        z += job->figure.model[i].rows[2][3];
    }
    job->scene.ground.travel_x = (float)(x / (count - first));
    job->scene.ground.travel_z = (float)(z / (count - first));
    job->placement.rows[0][3] = -job->scene.ground.travel_x;
    job->placement.rows[2][3] = -job->scene.ground.travel_z;
    if (job->stage.terrain.shape) {
        job->scene.ground.height = job->placement.rows[1][3] = (float)(-y / (count - first));
    }
    return SINEW_OK;
}

/* A character that stands on y = 0 at rest keeps that floor, so that jumps leave it. */
static sinew_result find_floor(shoot *job, sinew_error *error) {
    const sinew_mesh *mesh = job->figure.mesh;
    sinew_evaluation rest = {.mesh = mesh, .model = job->motion.model};
    render_figure figure = {.mesh = mesh, .model = job->motion.model};
    sinew_box standing = render_empty_box(), *frame = &job->scene.camera.frame;
    TRY(sinew_evaluate(job->motion.evaluator, &rest, 1, error));
    TRY(render_include(job->context, &figure, &standing, error));

    float size = sinew_mesh_size(mesh);
    bool on_zero =
        fabsf(standing.min.y) < 0.02f * size && frame->min.y > -0.25f * size && frame->min.y < size;
    job->scene.ground.height = on_zero ? 0 : frame->min.y;
    frame->min.y = fminf(frame->min.y, job->scene.ground.height);
    return SINEW_OK;
}

static double relief(double x, double z, const void *terrain) {
    return cli_terrain_height(terrain, x, z);
}

static void lay_terrain(shoot *job) {
    render_ground *ground = &job->scene.ground;
    ground->relief = relief;
    ground->user = &job->stage.terrain;
    ground->cell = (float)cli_terrain_tread(&job->stage.terrain);
    job->scene.camera.frame.min.y -= ground->cell / 2;
}

/* The yaw from which the camera sees the face: a VRM 0.x has it towards -Z. */
static double front_of(const shoot *job) {
    sinew_humanoid *body;
    if ((!sinew_mesh_avatar(job->asset->mesh) && !job->motion.performance.clip) ||
        sinew_humanoid_create(job->asset->mesh, NULL, &body, NULL))
        return 0;
    sinew_vec3 ahead = sinew_quat_rotate(sinew_humanoid_facing(body), (sinew_vec3){0, 0, 1});
    sinew_humanoid_release(body);
    return fabsf(ahead.y) > 0.5f ? 0
                                 : round(atan2((double)ahead.x, (double)ahead.z) * 180 / SINEW_PI);
}

static sinew_result set_scene(shoot *job, sinew_error *error) {
    const render_arguments *arguments = job->arguments;
    render_style style = arguments->xray ? RENDER_BOTH : RENDER_SHADED;
    job->placement = sinew_matrix_identity();
    job->figure = (render_figure){.mesh = job->asset->mesh,
                                  .model = job->motion.model,
                                  .morph_weights = job->motion.morph_weights,
                                  .placement = &job->placement,
                                  .style = arguments->skeleton ? RENDER_SKELETON : style};
    job->scene =
        (render_scene){.figures = &job->figure,
                       .figure_count = 1,
                       .camera = {render_empty_box(), (float)(arguments->yaw + front_of(job)),
                                  (float)arguments->pitch, (float)arguments->zoom}};
    TRY(render_context_create(&job->context, error));
    render_limit_textures(job->context, cli_load_options_of(&arguments->load).memory_limit);
    for (uint32_t i = 0; i < job->count; i++) {
        TRY(strike_pose(job, i, error));
        TRY(render_include(job->context, &job->figure, &job->scene.camera.frame, error));
    }
    if (job->stage.terrain.shape) {
        lay_terrain(job);
        return SINEW_OK;
    }
    job->scene.ground.style = (render_ground_style)arguments->ground;
    return find_floor(job, error);
}

static sinew_result draw_picture(shoot *job, uint32_t index, render_image *picture,
                                 sinew_error *error) {
    TRY(strike_pose(job, index, error));
    TRY(render_image_create(job->width, job->height, picture, error));
    TRY(render_draw(job->context, &job->scene, picture, error));

    /* The font is crisp at multiples of 12. */
    float size = 12 * fmaxf(roundf(fminf((float)job->width, (float)job->height) / 300), 1);
    render_text(picture,
                &(render_label){job->arguments->caption, (float)job->width / 2,
                                (float)job->height - 1.3f * size, size, RENDER_CENTRE, NULL});
    if (!job->gif && job->count > 1) {
        const cli_still *still = job->stills ? &job->stills[index] : NULL;
        char time[128];
        snprintf(time, sizeof time, "%.3f s  %s", still ? still->time : time_of(job, index),
                 still ? still->states : "");
        render_text(picture, &(render_label){time, size / 2, size / 2, size, RENDER_LEFT, NULL});
    }
    return SINEW_OK;
}

static sinew_result draw_pictures(shoot *job, sinew_error *error) {
    job->pictures = calloc(job->count, sizeof *job->pictures);
    if (!job->pictures) return FAIL_MEMORY(error);
    cli_progress progress = cli_progress_begin("rendering");
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; i < job->count && !result; i++) {
        cli_progress_report(&progress, (double)i / job->count);
        result = draw_picture(job, i, &job->pictures[i], error);
    }
    cli_progress_end(&progress);
    return result;
}

static sinew_result save(shoot *job, sinew_error *error) {
    const char *output = job->arguments->output;
    if (job->gif) return render_save_gif(job->pictures, job->count, job->fps, output, error);
    for (uint32_t i = 0; i < job->count; i++) {
        render_image_paste(&job->sheet, &job->pictures[i],
                           (int)(i % job->columns * (job->width + GAP)),
                           (int)(i / job->columns * (job->height + GAP)));
    }
    return render_save_png(&job->sheet, output, error);
}

static void warn_of_surprises(const shoot *job, const cli_asset *asset) {
    if (!job->stage.world && asset->clip_count == 0 && !job->motion.performance.clip &&
        (job->gif || job->count > 1)) {
        cli_warn("with no --clip this is the rest pose, which does not move", NULL);
    }
    for (uint32_t i = 0; i < sinew_mesh_image_count(asset->mesh); i++) {
        sinew_image image = sinew_mesh_get_image(asset->mesh, i);
        /* Loading has already told of a missing image. */
        if (job->arguments->skeleton || image.size == 0 || render_reads_image(&image)) continue;
        sinew_error note;
        sinew_error_set(&note, SINEW_OK,
                        "%s: image %u is left out: it is not a PNG or JPEG of at most %dx%d",
                        asset->path, i, RENDER_MAX_SIDE, RENDER_MAX_SIDE);
        cli_warn(note.message, NULL);
    }
}

static void warn_of_omissions(const shoot *job) {
    render_omissions omitted = render_omitted_textures(job->context);
    sinew_error note;
    if (omitted.past_limit) {
        sinew_error_set(&note, SINEW_OK,
                        "%s: drawn without %s, as the images unpack to more than the limit of "
                        "%.4g MiB (if the file is sound, raise --memory-limit)",
                        job->asset->path, cli_count(omitted.past_limit, "image").text,
                        (double)omitted.limit / (1 << 20));
        cli_warn(note.message, NULL);
    }
    if (omitted.undecoded) {
        sinew_error_set(
            &note, SINEW_OK,
            "%s: drawn without %s that could not be decoded, for damage or lack of memory",
            job->asset->path, cli_count(omitted.undecoded, "image").text);
        cli_warn(note.message, NULL);
    }
}

static sinew_result open_stage(shoot *job, cli_asset *asset, sinew_error *error) {
    const render_arguments *arguments = job->arguments;
    /* A script runs as `sinew run` would have it. Otherwise the frames fall on the pictures. */
    double dt = job->gif ? 1 / (job->fps * ceil(100 / job->fps)) : 0.01;
    cli_stage_desc desc = {.script = &arguments->script,
                           .dt = arguments->script.path ? 1.0 / 60 : dt,
                           .duration = arguments->script.path ? 1 : 2,
                           .terrain = terrain_of(arguments)};
    for (uint32_t i = 0; i < arguments->times.count; i++) {
        desc.duration = fmax(desc.duration, arguments->times.items[i]);
    }
    TRY(cli_stage_open(&job->stage, asset, &desc, error));
    job->duration = cli_script_duration(&job->stage.script);
    return SINEW_OK;
}

static sinew_result record(shoot *job, sinew_error *error) {
    job->stills = calloc(job->count, sizeof *job->stills);
    if (!job->stills) return FAIL_MEMORY(error);
    /* Frames end at dt, 2 dt and so on, so a GIF takes each picture at the end of its time. */
    for (uint32_t i = 0; i < job->count; i++) job->stills[i].time = time_of(job, i + job->gif);
    return cli_record(&job->stage, job->stills, job->count, error);
}

static sinew_result shoot_all(shoot *job, cli_asset *asset, sinew_error *error) {
    const render_arguments *arguments = job->arguments;
    bool motion = cli_motion_given(&arguments->motion);
    if (motion && asset->graph) {
        return sinew_error_set(
            error, CLI_WRONG_USAGE,
            "%s: --clip, --layer, --additive, --mirror and --motion are for a model; for a graph, "
            "use --play, --set or --script",
            asset->path);
    }
    TRY(cli_motion_open(&job->motion, asset, &arguments->motion, 0, error));
    job->duration = job->motion.duration;
    bool staged = !motion && (cli_asset_has_graph(asset) || cli_script_given(&arguments->script) ||
                              terrain_of(arguments));
    if (staged) TRY(open_stage(job, asset, error));
    TRY(lay_out(job, error));
    if (staged) TRY(record(job, error));
    warn_of_surprises(job, asset);
    TRY(set_scene(job, error));
    TRY(draw_pictures(job, error));
    warn_of_omissions(job);
    TRY(save(job, error));

    const render_image *saved = job->gif ? job->pictures : &job->sheet;
    cli_put(stdout, job->arguments->output, 0);
    printf(": %ux%u, %s\n", saved->width, saved->height,
           cli_count(job->count, job->gif ? "frame" : "pose").text);
    return SINEW_OK;
}

static sinew_result render(cli_asset *asset, const void *data, sinew_error *error) {
    const render_arguments *arguments = data;
    shoot job = {.arguments = arguments,
                 .asset = asset,
                 .gif = cli_has_extension(arguments->output, ".gif"),
                 .fps = arguments->fps > 0 ? arguments->fps : DEFAULT_FPS};
    sinew_result result = shoot_all(&job, asset, error);
    for (uint32_t i = 0; job.pictures && i < job.count; i++) render_image_destroy(&job.pictures[i]);
    free(job.pictures);
    render_image_destroy(&job.sheet);
    render_context_destroy(job.context);
    cli_free_stills(job.stills, job.count);
    cli_stage_close(&job.stage);
    cli_motion_close(&job.motion);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const render_arguments *arguments = data;
    TRY(check_arguments(arguments, error));
    TRY(cli_check_output(path, &arguments->load, arguments->output, error));
    if (arguments->motion.file)
        TRY(cli_check_output(arguments->motion.file, &arguments->load, arguments->output, error));
    return cli_with_asset_or_graph(path, &arguments->load, render, data, error);
}

const cli_command cli_render = {
    .name = "render",
    .summary = "draw a pose as PNG, or a clip or a graph as a contact sheet or GIF",
    .about = "Draws the character without a GPU. A file with no geometry, such as a BVH, shows its "
             "skeleton. A graph file, or a pack with a graph and no --clip, runs as in 'sinew "
             "run', by default for 2 seconds.",
    .examples = "  sinew render hero.glb --clip Walk -o walk.gif\n"
                "  sinew render hero.glb --clip Jump --time 0.4 --yaw 90 --xray -o jump.png\n"
                "  sinew render take.bvh --clip 0 --sheet 12 --follow -o take.png\n"
                "  sinew render avatar.vrm --motion dance.vrma -o dance.gif\n"
                "  sinew render hero.graph.json --set speed=2 --duration 3 -o run.gif\n"
                "  sinew render hero.graph.json --ground stairs --travel 1.2 --follow -o up.gif\n",
    .operand = "FILE",
    .groups = {{"Options", options, 0},
               {"Motion", cli_motion_options, FIELD(motion)},
               {"Graphs", cli_script_options, FIELD(script)},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .defaults =
        &(const render_arguments){
            .ground = RENDER_GROUND_CHECKER, .yaw = 30, .pitch = 14, .motion = CLI_MOTION_DEFAULTS},
    .arguments_size = sizeof(render_arguments),
    .run = run};
