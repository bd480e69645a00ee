#include "world/save.h"

#include "base/hash.h"
#include "graph/run/copy.h"
#include "graph/run/notifies.h"

#include <string.h>

sinew_result sinew_save_create(const sinew_allocator *allocator, sinew_save **out,
                               sinew_error *error) {
    REQUIRE_OUT(out, error);
    *out = sinew_allocate(allocator, 1, sizeof **out);
    if (!*out) return FAIL_MEMORY(error);
    if (allocator) (*out)->allocator = *allocator;
    return SINEW_OK;
}

static void release_clips(sinew_save *save) {
    while (save->guest_count) sinew_clip_release(save->clips[--save->guest_count]);
}

void sinew_save_destroy(sinew_save *save) {
    if (!save) return;
    release_clips(save);
    sinew_graph_release(save->graph);
    sinew_allocator allocator = save->allocator;
    void *blocks[] = {save->state, save->poses, save->guests, (void *)save->clips, save};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) sinew_free(&allocator, blocks[i]);
}

/* It keeps the contents, so that a later failure leaves the save as it was. */
static sinew_result grow(sinew_save *save, void *array, size_t *capacity, size_t size,
                         sinew_error *error) {
    if (size <= *capacity) return SINEW_OK;
    void *grown = sinew_allocate(&save->allocator, size, 1), *old;
    if (!grown) return FAIL_MEMORY(error);
    memcpy(&old, array, sizeof old);
    if (old) memcpy(grown, old, *capacity);
    sinew_free(&save->allocator, old);
    memcpy(array, &grown, sizeof grown);
    *capacity = size;
    return SINEW_OK;
}

sinew_result sn_save_prepare(sinew_save *save, const sinew_graph *graph, uint32_t guest_count,
                             size_t pose_size, sinew_error *error) {
    TRY(grow(save, &save->state, &save->state_capacity, graph->layout.size, error));
    TRY(grow(save, &save->poses, &save->pose_capacity, pose_size, error));
    /* Montages played from code come and go, and a steady game must not allocate. */
    size_t most = guest_count + 2 * (size_t)graph->max_montages;
    if (save->graph != graph || guest_count * sizeof(void *) > save->clip_capacity) {
        TRY(grow(save, &save->guests, &save->guest_capacity, most * sizeof(sn_saved_guest), error));
        TRY(grow(save, (void *)&save->clips, &save->clip_capacity, most * sizeof(void *), error));
    }
    release_clips(save);
    save->pose_size = pose_size;
    if (save->graph == graph) return SINEW_OK;
    sinew_graph_release(save->graph);
    save->graph = sinew_graph_retain(graph);
    memset(save->state, 0, graph->layout.size);
    return SINEW_OK;
}

typedef struct numbering {
    const sinew_world *world;
    sinew_save *save; /* Or NULL. */
    uint32_t count;
    uint64_t hash;
} numbering;

static void count_guest(uint16_t *number, void *context) {
    ((numbering *)context)->count++;
    (void)number;
}

static void renumber_guest(uint16_t *number, void *context) {
    numbering *n = context;
    const sn_take *take = &n->world->host.guests[*number - SN_FIRST_GUEST];
    sn_saved_guest guest = {sinew_clip_hash(take->clip),
                            take->rate,
                            take->motion.bone,
                            take->loop,
                            take->force_lock,
                            take->travel != NULL,
                            (uint8_t)take->motion.lock,
                            take->motion.planar,
                            {0}};
    n->hash = sn_hash(n->hash, &guest.hash, sizeof guest.hash);
    *number = (uint16_t)(SN_FIRST_GUEST + n->count++);
    if (!n->save) return;
    n->save->guests[n->save->guest_count] = guest;
    n->save->clips[n->save->guest_count++] = sinew_clip_retain(take->clip);
}

static void expect_next(sinew_character character, const sinew_graph *graph) {
    sn_expect_next(character, 0, sn_min_u32(graph->layout.slots + graph->layout.slot_size, 1024));
    if (graph->max_montages)
        sn_expect_next(character, graph->layout.shows, graph->layout.show_size);
}

sinew_result sinew_character_save(sinew_character character, sinew_save *save, uint32_t flags,
                                  sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(save, error);
    if (flags & ~(uint32_t)SINEW_SAVE_WITHOUT_POSES)
        return FAIL(error, INVALID_ARGUMENT,
                    "the only flag for saving is SINEW_SAVE_WITHOUT_POSES");
    const sinew_graph *graph = own->instance.graph;
    numbering n = {character.world, save, 0, 0};
    expect_next(character, graph);
    if (character.world->guest_count) sn_each_guest(graph, own->instance.state, count_guest, &n);
    TRY(sn_save_prepare(save, graph, n.count, flags ? 0 : sn_saved_pose_size(own), error));
    sn_copy_state(graph, save->state, own->instance.state);
    if (n.count)
        sn_each_guest(graph, save->state, renumber_guest,
                      &(numbering){character.world, save, 0, 0});
    if (flags) return SINEW_OK;
    save->mesh_hash = own->instance.mesh->hash;
    sn_save_poses(own, save->poses);
    return SINEW_OK;
}

sn_take sn_take_of_guest(const sn_saved_guest *guest, const sinew_clip *clip) {
    sn_take take = sn_plain_take(clip);
    take.rate = guest->rate;
    take.loop = guest->loop;
    take.force_lock = guest->force_lock;
    take.motion = (sn_travel_settings){guest->bone, guest->lock, guest->planar};
    return take;
}

static sinew_result admit_guest(sn_character *character, const sinew_save *save, uint32_t index,
                                uint32_t *number, sinew_error *error) {
    const sn_saved_guest *guest = &save->guests[index];
    sn_take take = sn_take_of_guest(guest, save->clips[index]);
    return sn_guest_acquire(sn_world_of(&character->instance), character->instance.mesh, &take,
                            guest->moves, number, error);
}

typedef struct admitting {
    sn_character *character;
    const sinew_save *save;
} admitting;

static void find_guest(uint16_t *number, void *context) {
    const admitting *a = context;
    uint32_t own = 0;
    admit_guest(a->character, a->save, *number - (uint32_t)SN_FIRST_GUEST, &own, NULL);
    *number = (uint16_t)own;
}

static bool has_window(const sn_instance *instance, const sn_instance *other,
                       const sn_window *theirs) {
    const sn_notify *notify =
        sn_notify_of(other, theirs->of_montage, theirs->source, theirs->index);
    for (uint32_t i = 0; i < sn_windows_on_record(instance); i++) {
        const sn_window *own = &sn_windows(instance)[i];
        const sn_notify *own_notify =
            sn_notify_of(instance, own->of_montage, own->source, own->index);
        if (own->status == SN_WINDOW_OPEN && own->playhead == theirs->playhead &&
            own_notify->id == notify->id && own_notify->time == notify->time &&
            strcmp(sn_source_name(instance, own->of_montage, own->source),
                   sn_source_name(other, theirs->of_montage, theirs->source)) == 0)
            return true;
    }
    return false;
}

/* Sends an event for each window that is open in `instance` and not in `other`. */
static void send_differences(const sn_instance *instance, const sn_instance *other,
                             sinew_event_type type) {
    for (uint32_t i = 0; i < sn_windows_on_record(instance); i++) {
        const sn_window *window = &sn_windows(instance)[i];
        if (window->status != SN_WINDOW_OPEN || has_window(other, instance, window)) continue;
        sn_event event = sn_window_event(window, type, 0);
        if (type == SINEW_EVENT_END) event.reason = SINEW_REASON_RESET;
        sn_queue_event(sn_world_of(instance), sn_expand_event(instance, &event));
    }
}

static sinew_result make_room(sn_character *character, const sinew_save *save, sinew_error *error) {
    uint32_t number;
    for (uint32_t i = 0; i < save->guest_count; i++)
        TRY(admit_guest(character, save, i, &number, error));
    return save->pose_size ? sn_make_room_for_poses(character, save, error) : SINEW_OK;
}

static sinew_result prepare_other_graph(const sn_character *own, const sinew_save *save,
                                        sn_character **successor, sinew_error *error) {
    sinew_world *world = sn_world_of(&own->instance);
    TRY(sn_world_get(world, error));
    TRY(sn_prepare_successor(own, save->graph, successor, error));
    sn_instance_init(&(*successor)->instance, 0);
    sinew_result result = make_room(*successor, save, error);
    if (result) sn_character_free(world, *successor);
    return result;
}

static void keep_detail(const sn_instance *instance, const sn_view *own) {
    sn_view *view = &instance->state->view, saved = *view;
    *view = *own;
    view->lod = (uint8_t)sn_min_u32(own->lod, instance->graph->lods.count - 1);
    view->turn = saved.turn;
    view->started = saved.started;
    view->teleported = saved.teleported;
    view->montages_stay = false;
}

/* As after a frame. In the middle of one, its end does this. */
static void show_restored_pose(sn_character *character) {
    sinew_world *world = sn_world_of(&character->instance);
    sn_replan(character);
    uint64_t mode = sinew_float_mode_enter();
    sn_refresh_skin(character, sn_callers_hands(world).worker->kernels);
    sinew_float_mode_leave(mode);
    if (world->phase != SN_OPEN && !world->links_are_stale && character->first_follower)
        sn_update_followers_of(character);
}

sinew_result sinew_character_restore(sinew_character character, const sinew_save *save,
                                     uint32_t flags, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(save, error);
    if (flags & ~(uint32_t)(SINEW_RESTORE_RECONCILE | SINEW_RESTORE_KEEP_DETAIL))
        return FAIL(
            error, INVALID_ARGUMENT,
            "the flags for restoring are SINEW_RESTORE_RECONCILE and SINEW_RESTORE_KEEP_DETAIL");
    if (!save->graph) return FAIL(error, INVALID_ARGUMENT, "the save is empty");
    sinew_world *world = character.world;
    expect_next(character, own->instance.graph);
    uint32_t events = own->instance.event_count;
    if (flags & SINEW_RESTORE_RECONCILE)
        events += own->instance.graph->max_windows + save->graph->max_windows;
    if (events) TRY(sn_reserve_events(world, events, error));
    sn_character *target = own;
    bool same_graph =
        save->graph == own->instance.graph || sn_graphs_equal(save->graph, own->instance.graph);
    TRY(same_graph ? make_room(own, save, error) : prepare_other_graph(own, save, &target, error));
    if (own->instance.event_count) sn_gather_events(world, character.index, &own->instance);
    const sn_view detail = own->instance.state->view;
    if (flags & SINEW_RESTORE_RECONCILE) {
        sn_instance saved = target->instance;
        saved.state = save->state;
        send_differences(&own->instance, &saved, SINEW_EVENT_END);
        send_differences(&saved, &own->instance, SINEW_EVENT_BEGIN);
    }
    sn_copy_state(save->graph, target->instance.state, save->state);
    if (save->guest_count)
        sn_each_guest(save->graph, target->instance.state, find_guest, &(admitting){target, save});
    if (flags & SINEW_RESTORE_KEEP_DETAIL) keep_detail(&target->instance, &detail);
    target->plan_is_stale = true;
    if (!same_graph) {
        bool same_mesh = target->instance.mesh->hash == own->instance.mesh->hash;
        sn_succeed(target, own);
        target->settings.edited = true;
        if (target->settings.recording) sn_record_graph(target);
        if (!same_mesh) sn_pose_now(target);
    }
    sn_restore_poses(target, save);
    sn_seat_character(world, character.index, target);
    const sn_view *view = &target->instance.state->view;
    if ((view->interpolate || view->granted_interpolation) &&
        !(target->extras && target->extras->poses[SN_TARGET]))
        sn_mark_stale(target);
    if (save->pose_size) show_restored_pose(target);
    target->settings.touched = true;
    if (target->settings.recording) sn_record_save(target, save, flags & SINEW_RESTORE_KEEP_DETAIL);
    if (flags & SINEW_RESTORE_RECONCILE) sn_world_deliver(world);
    return SINEW_OK;
}

uint64_t sinew_character_hash(sinew_character character) {
    sn_character *own;
    if (sn_character_get(character, &own, NULL)) return 0;
    const sinew_graph *graph = own->instance.graph;
    sn_state *state = own->instance.state;
    numbering n = {character.world, NULL, 0, 0};
    if (character.world->guest_count) {
        state = memcpy(character.world->scratch, state, graph->layout.size);
        sn_each_guest(graph, state, renumber_guest, &n);
    }
    return sn_hash_state(graph, state) ^ n.hash;
}

uint64_t sinew_save_hash(const sinew_save *save) {
    if (!save || !save->graph) return 0;
    uint64_t guests = 0;
    for (uint32_t i = 0; i < save->guest_count; i++)
        guests = sn_hash(guests, &save->guests[i].hash, sizeof guests);
    return sn_hash_state(save->graph, save->state) ^ guests;
}

static sn_take *takes_of(const sinew_save *save) {
    sn_take *takes = sinew_allocate(&save->allocator, save->guest_count, sizeof *takes);
    for (uint32_t i = 0; takes && i < save->guest_count; i++)
        takes[i] = sn_take_of_guest(&save->guests[i], save->clips[i]);
    return takes;
}

size_t sinew_save_diff(const sinew_save *a, const sinew_save *b, char *buffer, size_t size) {
    sn_text text = sn_text_in(buffer, size);
    if (sinew_save_hash(a) == sinew_save_hash(b)) return 0;
    if (!a || !b || !a->graph || !b->graph || a->graph->hash != b->graph->hash) {
        sn_write(&text, "the graph, or its mesh or clips\n");
        return text.length;
    }
    const sn_host hosts[] = {{.guests = takes_of(a)}, {.guests = takes_of(b)}};
    uint64_t mode = sinew_float_mode_enter();
    if (hosts[0].guests && hosts[1].guests) {
        sn_diff_states(&(sn_instance){.graph = a->graph, .state = a->state, .host = &hosts[0]},
                       &(sn_instance){.graph = a->graph, .state = b->state, .host = &hosts[1]},
                       &text);
    }
    sinew_float_mode_leave(mode);
    if (!text.length) sn_write(&text, "a clip from outside the graph\n");
    sinew_free(&a->allocator, hosts[0].guests);
    sinew_free(&b->allocator, hosts[1].guests);
    return text.length;
}
