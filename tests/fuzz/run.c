#include "run.h"

#include "graph/trace.h"
#include "rewind.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FRAMES = 16 };

#define RELOADED "other.json"

static cli_load_arguments load;
static cli_asset asset = {.path = "duel.json", .arguments = &load};

const sinew_graph *fuzz_begin_running(void) {
    fuzz_require(freopen("/dev/null", "w", stdout));
    timeline_open(NULL);
    asset.graph = graph_of("%s", duel);
    asset.model = (sinew_model *)stage_model();
    asset.mesh = stage.mesh;

    sinew_model *other;
    expect_ok(sinew_graph_to_model(graph_of("max_windows: 1, %s", duel), &other, &last_error));
    expect_ok(sinew_save_pack(other, fuzz_path(RELOADED), &last_error));
    sinew_model_release(other);
    return asset.graph;
}

/* A script may name any file, and the fuzzer must read none but its own. */
static bool stays_at_home(const cli_script *script) {
    for (uint32_t i = 0; i < script->cue_count; i++) {
        const char *file = cli_text_of(script->cues[i].item, "reload");
        if (file && strcmp(file, RELOADED) != 0) return false;
    }
    return true;
}

bool fuzz_run_script(const uint8_t *bytes, size_t size) {
    sinew_error error;
    cli_stage own;
    cli_script_arguments arguments = {.path = fuzz_file("script.json", bytes, size)};
    cli_stage_desc desc = {.script = &arguments, .dt = 1.0 / 60, .duration = 0.05};
    bool runs = fuzz_accepted(cli_stage_open(&own, &asset, &desc, &error), &error) &&
                stays_at_home(&own.script);
    while (runs && own.frame < own.script.frames && own.frame < MOST_FRAMES) {
        runs = fuzz_accepted(cli_stage_step(&own, &error), &error);
        if (!runs || (own.frame + size) % 4 > 1) continue;
        sinew_result result = (size % 2 ? cli_json_frame : cli_print_frame)(
            &(cli_trace){.stage = &own}, own.dump, &error);
        runs = fuzz_accepted(result, &error);
    }
    cli_stage_close(&own);
    return runs;
}
