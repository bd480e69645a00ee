/* Orders to a character: play, pause, seek, and swap clips. */
#include "graph/run/players.h"
#include "world/states.h"

#include <string.h>

static bool is_under(const sinew_node *node, const sinew_node *top) {
    return top && node->index >= top->index && node->index < top->end;
}

/* Gives whether the state is being entered, in which case it takes the fade from those inside it.
 */
static bool order(const sinew_update *u, const sn_machine *machine, sn_command command) {
    const sinew_node *node = machine->node;
    sn_command outer = {.start = -1,
                        .fade = command.fade,
                        .state = (uint16_t)node->state,
                        .easing = command.easing,
                        .given = true,
                        .inertial = command.inertial,
                        .only_if_different = true};
    const sn_command *pending = node->owner ? sn_command_for(u, node->owner) : NULL;
    bool restarts =
        pending && pending->given && pending->state == node->state && !pending->only_if_different;
    bool entering = restarts || (node->owner && order(u, node->owner, outer));
    if (entering) command.fade = 0;
    for (uint32_t i = 0; i < u->graph->machine_count; i++) {
        const sn_machine *inner = u->graph->machines[i];
        if (is_under(inner->node, node) &&
            !is_under(inner->node, machine->states[command.state].node))
            *sn_command_for(u, inner) = (sn_command){0};
    }

    const uint8_t *frame = sn_frame_of(u, node);
    bool goes_on =
        !entering && frame && (machine->keep_state || sn_is_live(u, sn_header_of(node, frame)));
    const sn_activation *current =
        goes_on ? sn_current_activation(u, sn_state_of(node, frame)) : NULL;
    bool there = current && current->state == command.state;
    *sn_command_for(u, machine) = command;
    return !there;
}

static sinew_result play(sinew_character handle, sinew_id id, const char *name,
                         const sinew_play_options *options, sinew_error *error) {
    static const sinew_play_options defaults;
    CHARACTER(character, handle, error);
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    TRY(sn_check_seconds(options->fade, "the fade", error));
    TRY(sn_check_seconds(options->start, "the start", error));
    if (options->easing > SINEW_EASING_OUT || options->loop > SINEW_LOOP_NEVER)
        return FAIL(error, INVALID_ARGUMENT, "the easing or the loop is unknown");
    const sn_machine *machine;
    uint32_t state;
    TRY(sn_find_state(character, options->machine, id, name, &machine, &state, error));
    if (machine->states[state].conduit)
        return FAIL(error, MISMATCH, "\"%s\" is a conduit, which has no pose to play",
                    machine->states[state].name);
    sinew_update u = sn_update_at_rest(&character->instance);
    uint64_t mode = sinew_float_mode_enter();
    order(&u, machine,
          (sn_command){.start = options->start > 0 ? options->start : -1,
                       .fade = (float)options->fade,
                       .state = (uint16_t)state,
                       .easing = (uint8_t)options->easing,
                       .loop = (uint8_t)options->loop,
                       .given = true,
                       .inertial = options->inertial,
                       .only_if_different = options->only_if_different});
    sinew_float_mode_leave(mode);
    RECORD(character, "play", "ssnnnnnn", machine->states[state].name, machine->node->name,
           options->fade, options->start, (double)options->easing, (double)options->loop,
           (double)options->inertial, (double)options->only_if_different);
    return SINEW_OK;
}

sinew_result sinew_character_play(sinew_character character, const char *name,
                                  const sinew_play_options *options, sinew_error *error) {
    REQUIRE(name, error);
    return play(character, sinew_id_of(name), name, options, error);
}

sinew_result sinew_character_play_id(sinew_character character, sinew_id state,
                                     const sinew_play_options *options, sinew_error *error) {
    return play(character, state, NULL, options, error);
}

sinew_result sinew_character_pause(sinew_character character, bool paused, sinew_error *error) {
    CHARACTER(own, character, error);
    own->instance.state->paused = paused;
    RECORD(own, "pause", "n", (double)paused);
    return SINEW_OK;
}

sinew_result sinew_character_set_rate(sinew_character character, float rate, sinew_error *error) {
    CHARACTER(own, character, error);
    if (!(fabsf(rate) <= 1e6f))
        return FAIL(error, INVALID_ARGUMENT, "the rate is %g, but must be within 1e6 of 0",
                    (double)rate);
    own->instance.state->rate = rate;
    RECORD(own, "rate", "f", &rate, 1u);
    return SINEW_OK;
}

typedef struct seeking {
    double time;
    bool found;
} seeking;

static void seek_node(const sinew_update *u, const sinew_node *node, uint8_t *frame,
                      void *context) {
    seeking *seek = context;
    seek->found = true;
    const sn_machine *machine = sn_machine_of(node);
    if (machine && sn_command_for(u, machine)->given)
        sn_command_for(u, machine)->start = seek->time;
    const sn_command *pending = node->owner ? sn_command_for(u, node->owner) : NULL;
    if (!pending || !pending->given ||
        (pending->only_if_different && pending->state == node->state))
        sn_seek_players(u, node, frame, seek->time);
}

sinew_result sinew_character_seek(sinew_character character, const char *name, double time,
                                  sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(sn_check_seconds(time, "the time", error));
    seeking seek = {time, false};
    TRY(sn_visit_named(own, name, seek_node, &seek, error));

    /* A state that was asked for since the last update will start there. */
    sinew_update u = sn_update_at_rest(&own->instance);
    for (uint32_t i = 0; name && i < u.graph->machine_count; i++) {
        sn_command *command = sn_command_for(&u, u.graph->machines[i]);
        if (!command->given || strcmp(u.graph->machines[i]->states[command->state].name, name) != 0)
            continue;
        command->start = time;
        seek.found = true;
    }
    if (name && !seek.found) return FAIL(error, NOT_FOUND, "\"%s\" is not playing", name);
    RECORD(own, "seek", "sn", name, time);
    return SINEW_OK;
}

static sinew_result find_replacement(sinew_world *world, const sn_instance *instance,
                                     const sinew_override *override, const sn_take *own,
                                     uint32_t *number, sinew_error *error) {
    const sinew_graph *graph = instance->graph;
    const sinew_clip *clip = override->with_clip;
    if (override->with && clip)
        return FAIL(error, INVALID_ARGUMENT, "set \"with\" or \"with_clip\", not both");
    if (override->with) {
        int32_t index = sn_names_find(&SN_NAMES(graph->takes, graph->take_count), override->with);
        *number = (uint32_t)index;
        if (index == SINEW_NONE)
            clip = sinew_model_find_clip(graph->source.model, override->with, error);
        if (index == SINEW_NONE && !clip) return SINEW_ERROR_NOT_FOUND;
    }
    sn_take take = clip ? sn_plain_take(clip) : graph->takes[*number];
    if (take.kind != own->kind) {
        return FAIL(error, MISMATCH, "\"%s\" is %s, but \"%s\" is %s", own->name,
                    sn_kind_name(own->kind), take.name, sn_kind_name(take.kind));
    }
    if (!clip) return SINEW_OK;
    take.loop = own->loop;
    take.rate = own->rate;
    take.motion = own->motion;
    take.force_lock = own->force_lock;
    return sn_guest_acquire(world, instance->mesh, &take, own->travel != NULL, number, error);
}

/* With no table it only checks, after which it cannot fail. */
static sinew_result apply(sinew_world *world, const sn_instance *instance,
                          const sinew_override *override, uint16_t *table, sinew_error *error) {
    REQUIRE_DESC(override, error);
    sn_names names = SN_NAMES(instance->graph->takes, instance->graph->take_count);
    int32_t index = sn_find_take(instance->graph, override->clip);
    if (index == SINEW_NONE) return sn_names_missing(&names, "clip", override->clip, error);
    uint32_t number = (uint32_t)index;
    TRY(find_replacement(world, instance, override, &instance->graph->takes[index], &number,
                         error));
    if (table) table[index] = number == (uint32_t)index ? 0 : (uint16_t)(number + 1);
    return SINEW_OK;
}

sinew_result sinew_character_override(sinew_character character, const sinew_override *overrides,
                                      uint32_t count, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE_ARRAY(overrides, count, error);

    for (uint32_t i = 0; i < count; i++)
        TRY(apply(character.world, &own->instance, &overrides[i], NULL, error));
    for (const sinew_override *override = overrides; override < overrides + count; override++) {
        apply(character.world, &own->instance, override, sn_overrides(&own->instance), NULL);
        own->instance.state->view.montages_stay = false;
        RECORD(own, "override", "ss", override->clip,
               override->with_clip ? override->with_clip->name : override->with);
    }
    return SINEW_OK;
}

sinew_result sinew_character_snapshot(sinew_character character, const char *name,
                                      const sinew_pose *pose, sinew_error *error) {
    CHARACTER(own, character, error);
    const sn_instance *instance = &own->instance;
    sn_names names = SN_NAMES(instance->graph->snapshots.names, instance->graph->snapshots.count);
    int32_t index = sn_names_find(&names, name);
    if (index == SINEW_NONE) return sn_names_missing(&names, "snapshot", name, error);
    if (pose && pose->mesh->hash != instance->mesh->hash)
        return FAIL(error, MISMATCH, "the pose is of another mesh");
    if (pose && sn_pose_is_additive(pose))
        return FAIL(error, MISMATCH, "a snapshot must be a full pose, but this one is additive");
    if (!pose) RECORD(own, "snapshot", "s", name);
    const sinew_pose *held = sn_hold_pose(own);
    if (!pose && (sn_is_follower(own) || sn_departs_from_plan(own)))
        return sinew_character_get_pose(character, instance->snapshots[index], error);
    sn_pose_copy(instance->snapshots[index], pose ? pose : held);
    return SINEW_OK;
}
