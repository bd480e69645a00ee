#include "stage.h"

#include "actions.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static cli_happening *add_happening(cli_stage *stage) {
    if (stage->happening_count == stage->happening_capacity) {
        uint32_t capacity = 2 * stage->happening_capacity + 16;
        cli_happening *larger = realloc(stage->happenings, capacity * sizeof *larger);
        if (!larger) return NULL;
        stage->happenings = larger;
        stage->happening_capacity = capacity;
    }
    cli_happening *happening = &stage->happenings[stage->happening_count++];
    *happening = (cli_happening){0};
    return happening;
}

static void forget_happenings(cli_stage *stage) {
    while (stage->happening_count > 0) {
        const sinew_event *event = &stage->happenings[--stage->happening_count].event;
        free((void *)event->name);
        free((void *)event->machine);
        free((void *)event->from);
        free((void *)event->source);
        free((void *)event->section);
    }
    sinew_builder_destroy(stage->payloads);
    stage->payloads = NULL;
}

static sinew_result keep_payload(cli_stage *stage, sinew_event *event, sinew_error *error) {
    if (!stage->payloads) {
        TRY(sinew_builder_create(&(sinew_builder_desc){.model = stage->asset->model},
                                 &stage->payloads, error));
    }
    sinew_item *holder =
        sinew_item_list(sinew_item_list(sinew_builder_top(stage->payloads), "all"), NULL);
    cli_copy_item(holder, NULL, event->payload);
    event->payload = sinew_item_first(holder);
    return event->payload ? SINEW_OK : FAIL_MEMORY(error);
}

/* A refresh or a reload would end the life of what the event points to. */
static sinew_result keep_event(cli_stage *stage, const sinew_event *event, sinew_error *error) {
    cli_happening *happening = add_happening(stage);
    if (!happening) return FAIL_MEMORY(error);
    happening->event = *event;
    const char **texts[] = {&happening->event.name, &happening->event.machine,
                            &happening->event.from, &happening->event.source,
                            &happening->event.section};
    bool kept = true;
    for (size_t i = 0; i < LENGTH_OF(texts); i++) {
        if (!*texts[i]) continue;
        *texts[i] = cli_join(*texts[i], strlen(*texts[i]), "");
        kept = kept && *texts[i];
    }
    if (!kept) return FAIL_MEMORY(error);
    return event->payload ? keep_payload(stage, &happening->event, error) : SINEW_OK;
}

static sinew_result move_character(cli_stage *stage, sinew_error *error) {
    if (stage->script.is_recording) {
        return sinew_character_peek_motion(stage->character, &stage->motion, error);
    }
    sinew_transform step;
    TRY(sinew_character_peek_motion(stage->character, &step, error));
    stage->motion = sinew_transform_compose(stage->motion, step);
    return sinew_character_apply_motion(stage->character, NULL, error);
}

static sinew_result run_cue(cli_stage *stage, cli_cue *cue, sinew_error *error) {
    cue->done = true;
    EACH_ITEM(member, cue->item) {
        const cli_action *action = cli_find_action(sinew_item_key(member));
        if (!action) continue;
        cli_happening *happening = add_happening(stage);
        if (!happening) return FAIL_MEMORY(error);
        happening->action = member;
        sinew_result result = action->run ? action->run(stage, member, cue->item, error) : SINEW_OK;
        if (result == SINEW_OK || result == SINEW_DEFERRED) continue;
        cli_script_blame(&stage->script, member, error);
        return result;
    }
    return SINEW_OK;
}

static sinew_result handle(cli_stage *stage, const sinew_event *event, sinew_error *error) {
    TRY(keep_event(stage, event, error));
    const char *name = stage->happenings[stage->happening_count - 1].event.name;
    for (uint32_t i = 0; name && i < stage->script.handler_count; i++) {
        cli_cue *cue = &stage->script.cues[i];
        if (cue->done || cue->on != event->type || strcmp(cue->on_name, name) != 0) continue;
        /* The step came first, so a handler that places or resets the character must see it. */
        TRY(move_character(stage, error));
        TRY(run_cue(stage, cue, error));
    }
    return SINEW_OK;
}

static void on_event(const sinew_event *event, void *user) {
    cli_stage *stage = user;
    sinew_error error;
    if (!stage->handler_error.code && handle(stage, event, &error)) stage->handler_error = error;
}

static void answer(sinew_ground_query *queries, uint32_t count, void *user) {
    const cli_stage *stage = user;
    for (uint32_t i = 0; i < count; i++) cli_terrain_answer(&stage->terrain, &queries[i]);
}

sinew_result cli_stage_open(cli_stage *stage, cli_asset *asset, const cli_stage_desc *desc,
                            sinew_error *error) {
    *stage = (cli_stage){.asset = asset,
                         .terrain = cli_terrain_for(desc->terrain, asset->mesh),
                         .travel = desc->script->travel};
    sinew_load_options limits = cli_load_options_of(asset->arguments);
    TRY(cli_script_open(&stage->script, desc->script, &limits, asset->model, desc->dt,
                        desc->duration, error));
    if (stage->script.is_recording && stage->travel != 0) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "%s: a recording moves the character itself; leave out --travel",
                               stage->script.path);
    }
    stage->next_cue = stage->script.handler_count;
    TRY(cli_asset_open_packed_graph(asset, error));
    if (!asset->graph) {
        TRY(cli_asset_use_named_or_all(asset, NULL, error));
        TRY(cli_asset_compress(asset, false, error));
        TRY(cli_asset_keep_used(asset, error));
    }
    sinew_world_desc world = {.threads = desc->threads,
                              .isa = desc->isa,
                              .on_event = on_event,
                              .user = stage,
                              .ground = desc->terrain ? answer : NULL};
    TRY(sinew_world_create(&world, &stage->world, error));
    sinew_character_desc character = {
        .graph = asset->graph,
        .model = asset->graph ? NULL : asset->model,
        .seed = stage->script.seed,
        .max_events = desc->script->event_limit ? desc->script->event_limit : 4096};
    sinew_result result =
        sinew_character_create(stage->world, &character, &stage->character, error);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    return result;
}

void cli_stage_close(cli_stage *stage) {
    sinew_world_destroy(stage->world);
    forget_happenings(stage);
    free(stage->happenings);
    cli_forget_saves(stage);
    cli_script_close(&stage->script);
}

/* A recording is seeded once it has the graph that it began with, which may be an edited one. */
static void check_graph(const cli_stage *stage, const cli_cue *cue) {
    const char *call = sinew_item_text(sinew_item_first(cli_member(cue->item, "call")));
    if (!stage->script.graph_hash || !call || strcmp(call, "seed") != 0) return;
    char own[17];
    snprintf(own, sizeof own, "%016" PRIx64,
             sinew_graph_hash(sinew_character_graph(stage->character)));
    if (strcmp(own, sinew_item_text(stage->script.graph_hash)) == 0) return;
    sinew_error note;
    sinew_error_set(&note, SINEW_OK,
                    "it was recorded with another graph, model or compression, so the replay may "
                    "differ; load the graph as the game did");
    cli_script_blame(&stage->script, stage->script.graph_hash, &note);
    cli_warn(note.message, NULL);
}

static sinew_result carry_character(cli_stage *stage, double dt, sinew_error *error) {
    TRY(move_character(stage, error));
    sinew_transform step = sinew_transform_identity();
    step.translation.z = (float)(stage->travel * dt);
    sinew_transform place =
        sinew_transform_compose(sinew_character_placement(stage->character), step);
    sinew_vec3 *at = &place.translation;
    if (stage->terrain.shape) at->y = (float)cli_terrain_height(&stage->terrain, at->x, at->z);
    return sinew_character_place(stage->character, place, false, error);
}

static sinew_result step_world(cli_stage *stage, double dt, sinew_error *error) {
    if (stage->script.is_recording || (!stage->terrain.shape && stage->travel == 0)) {
        return sinew_world_step(stage->world, dt, error);
    }
    /* Feet are placed for where the character stands as its pose is evaluated. */
    TRY(sinew_world_update(stage->world, dt, error));
    TRY(carry_character(stage, dt, error));
    TRY(sinew_world_evaluate(stage->world, error));
    return sinew_world_finish(stage->world, error);
}

sinew_result cli_stage_step(cli_stage *stage, sinew_error *error) {
    cli_script *script = &stage->script;
    forget_happenings(stage);
    stage->dump = false;
    stage->motion = sinew_transform_identity();
    stage->frame++;
    while (stage->next_cue < script->cue_count &&
           script->cues[stage->next_cue].frame == stage->frame) {
        check_graph(stage, &script->cues[stage->next_cue]);
        TRY(run_cue(stage, &script->cues[stage->next_cue++], error));
    }
    double dt = cli_script_dt(script, stage->frame);
    stage->time += dt;
    sinew_result result = step_world(stage, dt, error);
    if (result) {
        sinew_error_prefix(error, "%s: frame %u", stage->asset->path, stage->frame);
        return result;
    }
    TRY(move_character(stage, error));
    if (stage->handler_error.code) *error = stage->handler_error;
    return stage->handler_error.code;
}

void cli_stage_warn(const cli_stage *stage) {
    sinew_error note;
    for (uint32_t i = 0; i < stage->script.handler_count; i++) {
        const cli_cue *cue = &stage->script.cues[i];
        if (cue->done) continue;
        sinew_error_set(&note, SINEW_OK, "\"%s\" never happened", cli_text_of(cue->item, "on"));
        cli_script_blame(&stage->script, cue->item, &note);
        cli_warn(note.message, NULL);
    }
    sinew_warnings warnings = sinew_character_get_warnings(stage->character);
    const struct {
        uint32_t count;
        const char *what;
    } troubles[] = {
        {warnings.inertial_cuts, "an inertial switch was a cut, as no inertial node is above it"},
        {warnings.early_drops,
         "a state or montage was dropped while it faded out, for lack of room"},
        {warnings.broken_plans, "a node broke its plan, so the reference pose showed"},
        {warnings.dropped_events, "a notify or a section change was lost, or a window stayed shut, "
                                  "for lack of room; see --event-limit and \"max_windows\""},
        {warnings.cut_steps,
         "a montage changed section over 1024 times, and lost the rest of a step"},
        {warnings.bad_branches, "a branch named a section that is not there"}};
    for (size_t i = 0; i < LENGTH_OF(troubles); i++) {
        if (troubles[i].count == 0) continue;
        sinew_error_set(&note, SINEW_OK, "%s: %s (%s)", stage->asset->path, troubles[i].what,
                        cli_count(troubles[i].count, "time").text);
        cli_warn(note.message, NULL);
    }
}

bool cli_stage_next_state(const cli_stage *stage, uint32_t *node, const char **machine,
                          const char **state) {
    const sinew_graph *graph = sinew_character_graph(stage->character);
    for (sinew_node_info info; graph && (info = sinew_graph_get_node(graph, (*node)++)).type;) {
        sinew_state_info current;
        if (!cli_is_machine(info) ||
            sinew_character_get_state(stage->character, info.name, NULL, &current, NULL) ||
            !current.name) {
            continue;
        }
        *machine = info.name;
        *state = current.name;
        return true;
    }
    return false;
}
