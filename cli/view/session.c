#include "../../os/paths.h"
#include "crowd.h"
#include "graph/stage.h"
#include "platform.h"
#include "reloader.h"
#include "text.h"

#include <math.h>
#include <string.h>

#define TICK (1.0 / 60)

/* The most seconds that the world catches up on. Beyond them it runs slow. */
#define MOST_OWED 0.1
#define LEAST_OWED 1e-9 /* Less is rounding. */

typedef struct session {
    const char *path;
    const cli_view_arguments *arguments;
    cli_reloader *reloader;
    cli_show show;
    cli_asset asset; /* The stage's, which keeps the first graph. */
    cli_stage stage;
    bool is_recording;
    cli_crowd crowd;
    cli_monitor monitor;
    sinew_view *view;
} session;

static void show_errors(const session *s, const char *errors) {
    for (const char *line = errors; *line; line += *line == '\n') {
        sinew_error one;
        int length = (int)strcspn(line, "\n");
        sinew_error_set(&one, SINEW_OK, "%.*s", length, line);
        fputs("sinew: ", stderr);
        cli_put(stderr, one.message, 0);
        fputc('\n', stderr);
        line += length;
    }
    sinew_view_set_problems(s->view, errors, s->show.warnings);
}

static void show_first_clip(const session *s) {
    sinew_view_preview(s->view, sinew_model_clip(sinew_graph_model(s->show.graph), 0), NULL);
}

static void take_reload(session *s) {
    cli_show next;
    sinew_error error;
    if (!s->reloader || !cli_reloader_take(s->reloader, &next)) return;
    if (!next.graph) {
        show_errors(s, next.errors ? next.errors : "out of memory");
    } else if (sinew_character_set_graph(s->stage.character, next.graph, &error)) {
        sinew_error_prefix(&error, "%s", s->path);
        show_errors(s, error.message);
    } else {
        bool had_clip = sinew_view_get_wishes(s->view).clip;
        cli_show old = s->show;
        s->show = next;
        next = old;
        sinew_view_note_reload(s->view);
        if (had_clip && s->show.is_just_clips && !sinew_view_get_wishes(s->view).clip)
            show_first_clip(s);
        sinew_view_set_problems(s->view, NULL, s->show.warnings);
        fputs("Reloaded.\n", stderr);
    }
    cli_show_free(&next);
}

static void report_vmc(const session *s) {
    sinew_vmc_port_status status;
    if (s->monitor.receiver && sinew_vmc_receiver_status(s->monitor.receiver, 0, &status))
        sinew_view_report_vmc(s->view, sinew_vmc_receiver_port(s->monitor.receiver, 0), &status);
}

static bool follows_script(const session *s, uint64_t frames_done) {
    return s->arguments->script.path && frames_done < s->stage.script.frames;
}

/* The view's frame counts, as a rewind takes the script back too. */
static void cue_script(session *s, uint64_t frames_done) {
    cli_stage *stage = &s->stage;
    const cli_script *script = &stage->script;
    if (stage->frame > frames_done) stage->next_cue = script->handler_count;
    stage->frame = (uint32_t)frames_done;
    while (stage->next_cue < script->cue_count &&
           script->cues[stage->next_cue].frame <= frames_done)
        stage->next_cue++;
    stage->script.is_recording = s->is_recording && follows_script(s, frames_done);
    stage->handler_error.code = SINEW_OK;
}

/* Of *dt seconds, unless the script says otherwise. */
static sinew_result step(session *s, double *dt, sinew_error *error) {
    cli_stage *stage = &s->stage;
    uint64_t done = sinew_view_get_wishes(s->view).frame;
    cue_script(s, done);
    double usual = stage->script.dt;
    if (!follows_script(s, done)) stage->script.dt = *dt;
    *dt = cli_script_dt(&stage->script, stage->frame + 1);
    for (uint32_t i = 0; i < s->monitor.port_count; i++)
        sinew_vmc_receiver_feed(s->monitor.receiver, i, stage->character, s->show.sources[i], NULL);
    if (!s->path && !s->arguments->script.path) cli_demo_move(stage->character, *dt);

    double start = sos_seconds();
    sinew_result result = cli_stage_step(stage, error);
    cli_crowd_step(&s->crowd, *dt);
    sinew_view_report_cost(s->view, sos_seconds() - start);
    stage->script.dt = usual;

    for (uint32_t i = 0; i < stage->happening_count; i++) {
        if (!stage->happenings[i].action)
            sinew_view_note_event(s->view, &stage->happenings[i].event);
    }
    if (result || (follows_script(s, done) && !follows_script(s, done + 1)))
        sinew_view_pause(s->view, true);
    cli_crowd_place(&s->crowd, s->view, stage->character);
    sinew_view_update(s->view, *dt);
    return result;
}

/* A script's frames have lengths of their own, so time is owed to them. Otherwise each tick is one
 * frame, which keeps slow motion smooth. */
static void tick(session *s, double elapsed, double *owed) {
    sinew_error error;
    sinew_view_wishes wishes = sinew_view_get_wishes(s->view);
    *owed = wishes.paused ? 0 : fmin(*owed + elapsed * wishes.speed, MOST_OWED * wishes.speed);
    double deadline = sos_seconds() + TICK;
    bool stepped = false;
    do {
        if (cli_crowd_follow(&s->crowd, s->view, s->stage.character, &error))
            show_errors(s, error.message);
        if (wishes.paused ? !wishes.steps : *owed < LEAST_OWED) break;
        double dt = wishes.paused ? TICK : TICK * wishes.speed;
        if (step(s, &dt, &error)) show_errors(s, error.message);
        *owed -= dt;
        stepped = true;
        wishes = sinew_view_get_wishes(s->view);
    } while (sos_seconds() < deadline);
    if (stepped) return;
    cli_crowd_place(&s->crowd, s->view, s->stage.character);
    sinew_view_idle(s->view);
}

static void run(session *s) {
    double owed = 0;
    for (double due = sos_seconds(); !cli_interrupted();) {
        cli_sleep_until(due + TICK);
        double ticks = fmax(floor((sos_seconds() - due) / TICK), 1);
        due += ticks * TICK;
        take_reload(s);
        report_vmc(s);
        tick(s, ticks * TICK, &owed);
    }
}

static sinew_result open_view(session *s, sinew_error *error) {
    const cli_view_arguments *a = s->arguments;
    const char *title = s->path ? s->path + sos_folder_length(s->path) : "mannequin";
    sinew_view_desc desc = {.title = title,
                            .address = a->bind,
                            .port = a->port == CLI_PORT_UNSAID ? CLI_USUAL_PORT : (uint16_t)a->port,
                            .can_pause = true,
                            .can_rewind = true,
                            .max_crowd = CLI_MOST_IN_CROWD,
                            .page_folder = a->page};
    sinew_result result = sinew_view_create(&desc, &s->view, error);
    desc.port = 0;
    if (result == SINEW_ERROR_IO && a->port == CLI_PORT_UNSAID)
        result = sinew_view_create(&desc, &s->view, error);
    if (result == SINEW_ERROR_INVALID_ARGUMENT) sinew_error_prefix(error, "--bind");
    if (result) return result == SINEW_ERROR_INVALID_ARGUMENT ? CLI_WRONG_USAGE : result;
    sinew_view_set_problems(s->view, NULL, s->show.warnings);
    TRY(sinew_view_watch(s->view, s->stage.character, title, error));
    if (s->show.is_just_clips && !cli_script_given(&a->script)) show_first_clip(s);
    return SINEW_OK;
}

static sinew_result open_stage(session *s, sinew_error *error) {
    TRY(cli_show_load(&s->show, s->path, s->arguments, error));
    sinew_graph *graph = sinew_graph_retain(s->show.graph);
    const sinew_model *model = sinew_graph_model(graph);
    s->asset = (cli_asset){s->path ? s->path : "the demo", &s->arguments->load,
                           (sinew_model *)model, sinew_model_mesh(model), .graph = graph};
    cli_stage_desc desc = {.script = &s->arguments->script, .dt = TICK, .duration = 1};
    TRY(cli_stage_open(&s->stage, &s->asset, &desc, error));
    s->is_recording = s->stage.script.is_recording;
    return SINEW_OK;
}

static sinew_result serve(session *s, sinew_error *error) {
    const cli_view_arguments *a = s->arguments;
    if (s->path && cli_is_regular_file(s->path))
        TRY(cli_reloader_create(s->path, a, &s->reloader, error));
    TRY(open_stage(s, error));
    if (a->vmc.ports.count)
        TRY(cli_monitor_open(&s->monitor, &a->vmc, (sinew_vmc_receiver_desc){0}, error));
    TRY(open_view(s, error));
    report_vmc(s);
    /* The command line acts in the first frame, and a mistake in it is fatal. */
    TRY(step(s, &(double){TICK}, error));

    cli_catch_interrupt();
    printf("%s\n", sinew_view_url(s->view));
    fflush(stdout);
    if (a->bind && strncmp(a->bind, "127.", 4) != 0)
        cli_warn("whoever reaches this port can fetch the model and steer it", NULL);
    if (!a->no_open && !cli_open_browser(sinew_view_url(s->view)))
        fputs("Open that address in a browser.\n", stderr);
    if (a->vmc.ports.count) {
        cli_monitor_begin(&s->monitor, false);
    } else {
        fputs("Ctrl-C stops.\n", stderr);
    }
    run(s);
    return SINEW_OK;
}

sinew_result cli_serve(const char *path, const cli_view_arguments *arguments, sinew_error *error) {
    session s = {path, arguments, .crowd.threads = arguments->threads};
    sinew_result result = serve(&s, error);
    sinew_view_destroy(s.view);
    cli_reloader_destroy(s.reloader);
    cli_monitor_close(&s.monitor);
    cli_crowd_close(&s.crowd);
    cli_stage_close(&s.stage);
    cli_show_free(&s.show);
    sinew_graph_release(s.asset.graph);
    return result;
}
