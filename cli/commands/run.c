#include "bones.h"
#include "graph/trace.h"
#include "motion.h"
#include "text.h"

#include <math.h>

typedef struct run_arguments {
    cli_numbers dumps;
    cli_texts bones;
    uint32_t threads, ground;
    bool vertices, json;
    cli_isa_choice isa;
    cli_script_arguments script;
    cli_load_arguments load;
} run_arguments;

#define FIELD(name) offsetof(run_arguments, name)

static const cli_option options[] = {
    {"dump", "F1,F2,...", CLI_NUMBERS, FIELD(dumps), .min = 1, .max = 1e7,
     .help = "after these frames, show the nodes, the plan and what holds each transition back"},
    {"bone", "NAME", CLI_TEXTS, FIELD(bones),
     .help = "also print where this bone or socket is; repeatable"},
    {"json", NULL, CLI_SWITCH, FIELD(json), .help = "print JSON, a line a frame, with every bone"},
    {"vertices", NULL, CLI_SWITCH, FIELD(vertices), .help = "add the skinned vertices to the JSON"},
    {"ground", CLI_TERRAINS, CLI_CHOICE, FIELD(ground), .min = CLI_FLAT,
     .help = "keep the character on this ground, and let its feet find it"},
    {"threads", "N", CLI_COUNT, FIELD(threads), .min = 1, .max = 256,
     .help = "of the world (default 1); all give the same bits"},
    {0}};

static sinew_result check_requests(const cli_stage *stage, const run_arguments *arguments,
                                   sinew_error *error) {
    for (uint32_t i = 0; i < arguments->dumps.count; i++) {
        double frame = arguments->dumps.items[i];
        if (frame == floor(frame) && frame <= stage->script.frames) continue;
        return sinew_error_set(error, CLI_WRONG_USAGE, "--dump: no frame %.10g in a run of %s",
                               frame, cli_count(stage->script.frames, "frame").text);
    }
    for (uint32_t i = 0; i < arguments->bones.count; i++) {
        sinew_matrix matrix;
        const char *name = cli_bone_name(stage->asset->mesh, arguments->bones.items[i]);
        if (sinew_character_locate(stage->character, name, &matrix, error)) {
            sinew_error_prefix(error, "%s: --bone", stage->asset->path);
            return error->code;
        }
    }
    return SINEW_OK;
}

static bool wants_dump(const cli_stage *stage, const cli_numbers *frames) {
    for (uint32_t i = 0; i < frames->count; i++) {
        if (frames->items[i] == stage->frame) return true;
    }
    return stage->dump;
}

static sinew_result run_frames(cli_stage *stage, const run_arguments *arguments, sinew_isa isa,
                               sinew_error *error) {
    TRY(check_requests(stage, arguments, error));
    if (!stage->asset->graph && !arguments->script.path && !arguments->script.play &&
        !arguments->script.montage) {
        cli_warn("with no graph, no --play and no --script this is the rest pose", NULL);
    }
    cli_trace trace = {stage, isa, arguments->vertices, arguments->bones};
    while (stage->frame < stage->script.frames) {
        if (ferror(stdout)) return SINEW_OK; /* main tells why. */
        TRY(cli_stage_step(stage, error));
        bool dump = wants_dump(stage, &arguments->dumps);
        TRY((arguments->json ? cli_json_frame : cli_print_frame)(&trace, dump, error));
    }
    cli_stage_warn(stage);
    return SINEW_OK;
}

static sinew_result run_asset(cli_asset *asset, const void *data, sinew_error *error) {
    const run_arguments *arguments = data;
    cli_stage_desc desc = {.script = &arguments->script,
                           .dt = 1.0 / 60,
                           .duration = 1,
                           .threads = arguments->threads,
                           .terrain = arguments->ground};
    TRY(cli_choose_isa(arguments->isa, &desc.isa, error));
    cli_stage stage;
    sinew_result result = cli_stage_open(&stage, asset, &desc, error);
    if (!result) result = run_frames(&stage, arguments, desc.isa, error);
    cli_stage_close(&stage);
    return result;
}

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const run_arguments *arguments = data;
    if (arguments->vertices && !arguments->json) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--vertices needs --json");
    }
    if (arguments->bones.count && arguments->json) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--json has every bone; leave out --bone");
    }
    return cli_with_asset_or_graph(path, &arguments->load, run_asset, data, error);
}

const cli_command cli_run_graph = {
    .name = "run",
    .summary = "run a graph, and print its states, clips and events frame by frame",
    .about = "Runs one character, by default for a second at 60 frames a second. GRAPH is a graph "
             "file, a pack that holds one, or a model, whose clips are then played by name. A "
             "script looks like {\"dt\": 0.05, \"frames\": 20, \"do\": [{\"frame\": 3, \"set\": "
             "{\"speed\": 1.5}}, {\"frame\": 9, \"trigger\": \"jump\"}]}.",
    .examples = "  sinew run hero.graph.json --set speed=2 --frames 10 --dump 10\n"
                "  sinew run hero.graph.json --script jump.json --json\n"
                "  sinew run hero.graph.json --montage attack --dt 0.1\n"
                "  sinew run hero.graph.json --ground stairs --travel 1.2 --bone LeftFoot\n"
                "  sinew run hero.glb --play Walk --dt 0.1 --bone Hips\n",
    .operand = "GRAPH",
    .groups = {{"Options", options, 0},
               {NULL, cli_isa_options, FIELD(isa)},
               {"What happens", cli_script_options, FIELD(script)},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .arguments_size = sizeof(run_arguments),
    .run = run};
