/* The calls of montage.h. */
#include "graph/montage/montage.h"
#include "world/world.h"

#include <string.h>

#define DEFAULT_FADE 0.25

enum { MOST_OVERFLOWS = 256 };

/* One call's work on a play. */
typedef struct order {
    sinew_update u;
    sn_show *show;
    const sn_montage *montage;
    sn_montage_room room;
    uint64_t float_mode;
} order;

static sinew_result begin(order *o, sn_character *character, sinew_error *error) {
    sinew_world *world = sn_world_of(&character->instance);
    TRY(sn_reserve_events(world, sn_most_farewells(&character->instance), error));
    if (character->instance.event_count)
        sn_gather_events(world, character->instance.seat, &character->instance);
    sn_make_waiting_room(&character->instance);
    world->overflows += world->phase == SN_DELIVERING && character->instance.event_count;
    o->u = sn_update_at_rest(&character->instance);
    o->u.holds_events = true;
    o->float_mode = sinew_float_mode_enter();
    return SINEW_OK;
}

/* Events that found no room to wait in are delivered with the next ones. */
static sinew_result end(order *o, sinew_character handle) {
    sinew_float_mode_leave(o->float_mode);
    if (o->u.instance->event_count) sn_gather_events(handle.world, handle.index, o->u.instance);
    return SINEW_OK;
}

static sinew_result find(sinew_montage handle, order *o, sn_character **character,
                         sinew_error *error) {
    TRY(sn_character_get(handle.character, character, error));
    o->show = sn_find_show(&(*character)->instance, handle.id);
    if (!o->show) return FAIL(error, NOT_FOUND, "the montage has ended");
    o->montage = sn_montage_of(&(*character)->instance, o->show, &o->room);
    return SINEW_OK;
}

#define ORDER(name, character, handle, error) \
    order name;                               \
    sn_character *(character);                \
    TRY(find(handle, &(name), &(character), error))

static sinew_result find_section(const sn_montage *montage, const char *name, uint32_t *section,
                                 sinew_error *error) {
    int32_t index = sn_find_section(montage, name);
    *section = (uint32_t)index;
    if (index != SINEW_NONE) return SINEW_OK;
    uint32_t unnamed = !montage->sections[0].name[0];
    sn_names_missing(&SN_NAMES(montage->sections + unnamed, montage->section_count - unnamed),
                     "section", name, error);
    sinew_error_prefix(error, "montage \"%s\"", montage->name);
    return SINEW_ERROR_NOT_FOUND;
}

static sinew_result check_rate(float rate, sinew_error *error) {
    return fabsf(rate) <= 1e6f ? SINEW_OK
                               : FAIL(error, INVALID_ARGUMENT,
                                      "the rate is %g, but must be within 1e6 of 0", (double)rate);
}

static sinew_result find_interned(const sn_interned *set, const char *what, const char *name,
                                  uint16_t *out, sinew_error *error) {
    sn_names names = SN_NAMES(set->names, set->count);
    int32_t index = sn_names_find(&names, name);
    *out = (uint16_t)index;
    return index == SINEW_NONE ? sn_names_missing(&names, what, name, error) : SINEW_OK;
}

static sinew_result find_source(sinew_world *world, const sn_instance *instance, const char *name,
                                const sinew_montage_options *options, sn_show *show,
                                sinew_error *error) {
    const sinew_graph *graph = instance->graph;
    if (!name == !options->clip)
        return FAIL(error, INVALID_ARGUMENT, "give either a name or a clip");
    int32_t index = sn_names_find(&SN_NAMES(graph->montages, graph->montage_count), name);
    if (index != SINEW_NONE) {
        *show = (sn_show){.source = (uint16_t)index, .slot = SN_NO_INDEX};
        bool for_clips = options->slot || options->loop || options->root_motion;
        return for_clips
                   ? FAIL(error, INVALID_ARGUMENT,
                          "\"%s\" is a montage, but slot, loop and root_motion are for clips", name)
                   : SINEW_OK;
    }
    index = sn_find_take(graph, name);
    const sinew_clip *clip =
        name ? sinew_model_find_clip(graph->source.model, name, NULL) : options->clip;
    if (index == SINEW_NONE && !clip) return sn_missing_playable(graph, name, true, error);
    if (!graph->max_montages)
        return FAIL(error, NOT_FOUND, "the graph has no \"slot\" node to play it in");
    *show = (sn_show){.source = (uint16_t)index};
    if (options->slot) TRY(find_interned(&graph->slots, "slot", options->slot, &show->slot, error));
    sn_take take = index == SINEW_NONE ? sn_plain_take(clip) : graph->takes[index];
    if (index != SINEW_NONE && (!options->root_motion || take.travel)) return SINEW_OK;
    if (options->root_motion && take.kind != SN_FULL_POSE)
        return FAIL(error, MISMATCH, "clip \"%s\" is additive, so it has no root motion",
                    take.name);
    /* A clip from outside the graph has no marks, and these would be lost. */
    if (take.marks.notify_count || take.marks.marker_count || take.marks.warp_count)
        return FAIL(error, MISMATCH,
                    "clip \"%s\" has an entry in the graph; give that \"root_motion\"", take.name);
    take.motion = (sn_travel_settings){graph->motion_bone, SN_LOCK_REFERENCE, true};
    uint32_t number;
    TRY(sn_guest_acquire(world, instance->mesh, &take, options->root_motion, &number, error));
    show->source = (uint16_t)number;
    return SINEW_OK;
}

static sn_fade_use fade_for(const sn_show *show, const sn_montage *montage,
                            const sinew_montage_options *options, int out) {
    double asked = out ? options->blend_out : options->blend_in;
    bool own = show->slot == SN_NO_INDEX;
    double usual = own ? montage->fades[out].duration
                   : options->loop || options->hold
                       ? DEFAULT_FADE
                       : sn_min(DEFAULT_FADE, montage->length / fabsf(show->rate) / 2);
    bool inertial = options->inertial || (own && montage->fades[out].inertial);
    return (sn_fade_use){(float)(asked > 0 ? asked : usual),
                         own && !(asked > 0 && options->easing) ? show->source : SN_NO_INDEX,
                         (uint8_t)options->easing,
                         (uint8_t)(out | (inertial ? SN_FADE_INERTIAL : 0))};
}

static sinew_result prepare(const sn_instance *instance, const sinew_montage_options *options,
                            sn_show *show, sinew_error *error) {
    sn_montage_room room;
    const sn_montage *montage = sn_montage_of(instance, show, &room);
    show->rate =
        (float)sn_clamp((options->rate != 0 ? options->rate : 1) * montage->rate, -1e6, 1e6);
    show->kept = 1;
    show->flags = options->hold || montage->holds ? SN_SHOW_HOLDS : 0;
    show->sync = (uint16_t)montage->sync;
    if (options->sync) {
        TRY(find_interned(&instance->graph->sync_groups, "sync group", options->sync, &show->sync,
                          error));
        show->sync++;
    }
    for (int out = 0; out < 2; out++) show->fades[out] = fade_for(show, montage, options, out);
    uint32_t section = 0;
    if (options->section) TRY(find_section(montage, options->section, &section, error));
    const sn_section *own = &montage->sections[section];
    double last = options->section ? own->end : montage->length;
    show->position = (show->rate < 0) != (instance->state->rate < 0) && options->start == 0
                         ? last
                         : sn_min(own->time + options->start, last);
    show->section = (uint8_t)(options->section ? section : sn_section_at(montage, show->position));
    return SINEW_OK;
}

sinew_result sinew_montage_play(sinew_character character, const char *name,
                                const sinew_montage_options *options, sinew_montage *out,
                                sinew_error *error) {
    static const sinew_montage_options defaults;
    if (out) *out = (sinew_montage){0};
    CHARACTER(own, character, error);
    if (!options) options = &defaults;
    REQUIRE_DESC(options, error);
    TRY(check_rate(options->rate, error));
    TRY(sn_check_seconds(options->start, "start", error));
    TRY(sn_check_seconds(options->blend_in, "blend_in", error));
    TRY(sn_check_seconds(options->blend_out, "blend_out", error));
    if (options->easing > SINEW_EASING_OUT)
        return FAIL(error, INVALID_ARGUMENT, "the easing is unknown");
    sinew_world *world = character.world;
    if (world->overflows > MOST_OVERFLOWS + world->character_count)
        return FAIL(error, LIMIT,
                    "handlers keep playing montages in answer to the ends that this causes");
    sn_show show = {0};
    TRY(find_source(character.world, &own->instance, name, options, &show, error));
    uint64_t mode = sinew_float_mode_enter();
    sinew_result result = prepare(&own->instance, options, &show, error);
    if (!result && !sn_has_room_for(&own->instance, &show))
        result =
            FAIL(error, LIMIT, "%u montages are playing in other groups; raise \"max_montages\"",
                 own->instance.graph->max_montages);
    sinew_float_mode_leave(mode);
    TRY(result);
    order o;
    TRY(begin(&o, own, error));
    sn_start_show(&o.u, &show, options->loop);
    RECORD(own, "play_montage", "ssssnnnnnnnnn", name ? name : options->clip->name, options->slot,
           options->section, options->sync, (double)options->rate, options->start,
           options->blend_in, options->blend_out, (double)options->easing,
           (double)options->inertial, (double)options->hold, (double)options->loop,
           (double)options->root_motion);
    if (out)
        *out = (sinew_montage){character,
                               sn_show_at(&own->instance, sn_show_count(&own->instance) - 1)->id};
    return end(&o, character);
}

sinew_montage sinew_montage_find(sinew_character character, const char *name) {
    sn_character *own;
    for (uint32_t i = sn_character_get(character, &own, NULL) ? 0 : sn_show_count(&own->instance);
         i-- > 0;) {
        sn_montage_room room;
        const sn_show *show = sn_show_at(&own->instance, i);
        if (!name || strcmp(sn_montage_of(&own->instance, show, &room)->name, name) == 0)
            return (sinew_montage){character, show->id};
    }
    return (sinew_montage){character, 0};
}

uint32_t sinew_character_montages(sinew_character character, sinew_montage *montages,
                                  uint32_t capacity) {
    sn_character *own;
    uint32_t count = sn_character_get(character, &own, NULL) ? 0 : sn_show_count(&own->instance);
    for (uint32_t i = 0; montages && i < count && i < capacity; i++)
        montages[i] = (sinew_montage){character, sn_show_at(&own->instance, i)->id};
    return count;
}

sinew_result sinew_montage_stop(sinew_montage montage, double fade, sinew_error *error) {
    ORDER(o, character, montage, error);
    if (fade != SINEW_OWN_FADE) TRY(sn_check_seconds(fade, "fade", error));
    TRY(begin(&o, character, error));
    sn_fade_use use = o.show->fades[1];
    if (fade != SINEW_OWN_FADE) use.duration = (float)fade;
    sn_begin_blend_out(&o.u, o.show, use, SINEW_REASON_STOPPED);
    RECORD(character, "stop_montage", "nn", (double)montage.id, fade);
    return end(&o, montage.character);
}

sinew_result sinew_montage_jump(sinew_montage montage, const char *section, sinew_error *error) {
    ORDER(o, character, montage, error);
    uint32_t index;
    TRY(find_section(o.montage, section, &index, error));
    TRY(begin(&o, character, error));
    sn_jump(&o.u, o.montage, o.show, index);
    RECORD(character, "jump_montage", "ns", (double)montage.id, section);
    return end(&o, montage.character);
}

sinew_result sinew_montage_seek(sinew_montage montage, double time, sinew_error *error) {
    ORDER(o, character, montage, error);
    TRY(sn_check_seconds(time, "time", error));
    TRY(begin(&o, character, error));
    sn_move_show(&o.u, o.show, sn_section_at(o.montage, time), sn_min(time, o.montage->length));
    RECORD(character, "seek_montage", "nn", (double)montage.id, time);
    return end(&o, montage.character);
}

sinew_result sinew_montage_link(sinew_montage montage, const char *section, const char *next,
                                sinew_error *error) {
    ORDER(o, character, montage, error);
    uint32_t from, to = SN_THE_END;
    TRY(find_section(o.montage, section, &from, error));
    if (next) TRY(find_section(o.montage, next, &to, error));
    o.show->links[from] = (uint8_t)(to + 1);
    RECORD(character, "link_montage", "nss", (double)montage.id, section, next);
    return SINEW_OK;
}

sinew_result sinew_montage_set_rate(sinew_montage montage, float rate, sinew_error *error) {
    ORDER(o, character, montage, error);
    TRY(check_rate(rate, error));
    TRY(begin(&o, character, error));
    o.show->rate = (float)sn_clamp(rate * o.montage->rate, -1e6, 1e6);
    RECORD(character, "montage_rate", "nn", (double)montage.id, (double)rate);
    return end(&o, montage.character);
}

sinew_result sinew_montage_pause(sinew_montage montage, bool paused, sinew_error *error) {
    ORDER(o, character, montage, error);
    o.show->flags =
        (uint16_t)(paused ? o.show->flags | SN_SHOW_PAUSED : o.show->flags & ~SN_SHOW_PAUSED);
    RECORD(character, "pause_montage", "nn", (double)montage.id, (double)paused);
    return SINEW_OK;
}

/* Characters update whole, one after another, so no two may wait for each other. */
static bool waits_for(sinew_world *world, const sn_character *character, const sn_character *other,
                      uint32_t depth) {
    for (uint32_t i = 0; i < sn_show_count(&character->instance); i++) {
        const sn_show *show = sn_show_at(&character->instance, i);
        const sn_character *leader =
            sn_character_of((sinew_character){world, show->leader_seat, show->leader_generation});
        if (leader && leader != character &&
            (leader == other || depth == SN_LONGEST_CHAIN ||
             waits_for(world, leader, other, depth + 1)))
            return true;
    }
    return false;
}

static bool leads_back(const sn_character *character, const sn_show *leader, const sn_show *show) {
    /* Only a forged save could hold a cycle already. */
    for (uint32_t i = 0; leader && i < SN_MOST_MONTAGES; i++) {
        if (leader == show) return true;
        leader = leader->leader_generation ? NULL
                                           : sn_find_show(&character->instance, leader->leader_id);
    }
    return false;
}

sinew_result sinew_montage_follow(sinew_montage montage, sinew_montage leader, sinew_error *error) {
    ORDER(o, character, montage, error);
    sinew_world *world = montage.character.world;
    if (!leader.id) {
        o.show->leader_id = o.show->leader_seat = o.show->leader_generation = 0;
        RECORD(character, "follow_montage", "nn", (double)montage.id, 0.0);
        return SINEW_OK;
    }
    if (leader.character.world != world)
        return FAIL(error, MISMATCH, "the leader is in another world");
    sn_job_join(world);
    order lead;
    sn_character *other;
    TRY_AT(find(leader, &lead, &other, error), error, "the leader");
    if (other == character ? leads_back(character, lead.show, o.show)
                           : waits_for(world, other, character, 1))
        return FAIL(error, INVALID_ARGUMENT,
                    "that would make a cycle of followers, or a chain longer than %d",
                    SN_LONGEST_CHAIN);
    o.show->leader_id = leader.id;
    o.show->leader_seat = other == character ? 0 : leader.character.index;
    o.show->leader_generation = other == character ? 0 : leader.character.generation;
    if (other == character)
        RECORD(character, "follow_montage", "nn", (double)montage.id, (double)leader.id);
    if (other != character)
        world->seats[montage.character.index].on_caller = world->any_on_caller = true;
    return SINEW_OK;
}

sinew_result sinew_montage_get_info(sinew_montage montage, sinew_montage_info *out,
                                    sinew_error *error) {
    ORDER(o, character, montage, error);
    REQUIRE(out, error);
    uint64_t mode = sinew_float_mode_enter();
    *out = sn_describe_show(&character->instance, o.show);
    sinew_float_mode_leave(mode);
    return SINEW_OK;
}

sinew_result sinew_character_slot_weight(sinew_character character, const char *slot, float *weight,
                                         sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(weight, error);
    uint16_t index;
    TRY(find_interned(&own->instance.graph->slots, "slot", slot, &index, error));
    *weight = sn_slot_uses(&own->instance)[index].weight;
    return SINEW_OK;
}
