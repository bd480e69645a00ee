/* The calls of a recording: a name, and then its arguments in order. Released ones never change. */
#include "graph/build/builder.h"
#include "world/save.h"

#include <sinew/sinew.h>

#include <string.h>

enum { MOST_ARGUMENTS = 16 };

typedef struct call {
    sinew_character character;
    sn_character *own;
    const sinew_item *first;
    const char *texts[MOST_ARGUMENTS];
    double numbers[MOST_ARGUMENTS];
    float floats[MOST_ARGUMENTS];
    uint32_t wholes[MOST_ARGUMENTS], count;
    sinew_error *error;
} call;

static sinew_montage montage_of(const call *c) {
    return (sinew_montage){c->character, c->wholes[0]};
}

static sinew_result do_set(const call *c) {
    const sn_names *names = &c->own->instance.graph->param_names;
    if (sn_names_find(names, c->texts[0]) == SINEW_NONE)
        return sn_names_missing(names, "parameter", c->texts[0], c->error);
    return sinew_character_set_param(c->character, sinew_id_of(c->texts[0]), c->floats + 1,
                                     c->count - 1, c->error);
}

static sinew_result do_place(const call *c) {
    sinew_transform world;
    memcpy(&world, c->floats + 1, sizeof world);
    return sinew_character_place(c->character, world, c->wholes[0], c->error);
}

static sinew_result do_play(const call *c) {
    sinew_play_options options = {c->texts[1],
                                  c->numbers[2],
                                  c->numbers[3],
                                  c->wholes[4],
                                  c->wholes[5],
                                  c->wholes[6],
                                  .only_if_different = c->wholes[7]};
    return sinew_character_play(c->character, c->texts[0], &options, c->error);
}

static sinew_result do_play_montage(const call *c) {
    sinew_montage_options options = {.slot = c->texts[1],
                                     .section = c->texts[2],
                                     .sync = c->texts[3],
                                     .rate = c->floats[4],
                                     .start = c->numbers[5],
                                     .blend_in = c->numbers[6],
                                     .blend_out = c->numbers[7],
                                     .easing = c->wholes[8],
                                     .inertial = c->wholes[9],
                                     .hold = c->wholes[10],
                                     .loop = c->wholes[11],
                                     .root_motion = c->wholes[12]};
    return sinew_montage_play(c->character, c->texts[0], &options, NULL, c->error);
}

static sinew_result do_pacing(const call *c) {
    sinew_pacing pacing = {c->wholes[0], c->wholes[1], c->wholes[2],
                           c->wholes[3], c->wholes[4], .skip_in_montages = c->wholes[5]};
    return sinew_character_set_pacing(c->character, &pacing, c->error);
}

static sinew_result do_graph(const call *c) {
    if (c->first->kind != SINEW_ITEM_OBJECT) return FAIL(c->error, BAD_DATA, "expected a graph");
    sinew_builder *builder;
    sinew_graph *graph;
    TRY(sinew_builder_from_graph(c->own->instance.graph, &builder, c->error));
    sn_item_copy(sinew_builder_top(builder), c->first);
    sinew_result result = sinew_builder_finish(builder, NULL, NULL, &graph, c->error);
    sinew_builder_destroy(builder);
    if (!result) result = sn_move_one(c->character, graph, true, c->error);
    sinew_graph_release(graph);
    return result;
}

static sinew_result read_hex(const call *c, uint8_t *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    const char *text = c->texts[0];
    if (!text || strlen(text) != 2 * size || text[strspn(text, digits)])
        return FAIL(c->error, BAD_DATA, "expected pairs of hexadecimal digits");
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)((strchr(digits, text[2 * i]) - digits) << 4 |
                             (strchr(digits, text[2 * i + 1]) - digits));
    return SINEW_OK;
}

static sinew_result do_restore(const call *c, uint32_t flags) {
    sinew_world *world = c->character.world;
    size_t size = c->texts[0] ? strlen(c->texts[0]) / 2 : 0;
    uint8_t *bytes = sinew_allocate(&world->allocator, size, 1);
    sinew_save *save = NULL;
    sinew_result result = bytes ? read_hex(c, bytes, size) : FAIL_MEMORY(c->error);
    if (!result) result = sinew_save_create(&world->allocator, &save, c->error);
    if (!result) result = sinew_save_read(save, world, bytes, size, c->error);
    if (!result) result = sinew_character_restore(c->character, save, flags, c->error);
    sinew_save_destroy(save);
    sinew_free(&world->allocator, bytes);
    return result;
}

static sinew_result do_granted(const call *c) {
    sn_seat *seat = sn_seat_of(c->own);
    seat->granted = (uint8_t)sn_min_u32(c->wholes[0], SINEW_MAX_UPDATE_RATE);
    seat->interpolates = c->wholes[1];
    sn_mark_stale(c->own);
    return SINEW_OK;
}

/* The first pose came from the seed that it was created with. */
static sinew_result do_seed(const call *c) {
    const sn_instance *instance = &c->own->instance;
    TRY(read_hex(c, (uint8_t *)&instance->state->random, sizeof(uint64_t)));
    memset(instance->history, 0, instance->history_offsets[instance->graph->historian_count]);
    sn_replan(c->own);
    c->own->snaps = true;
    sn_pose_now(c->own);
    return SINEW_OK;
}

/* A reset is two calls, because the second may have waited for a delivery to finish. */
static sinew_result do_forget_orders(const call *c) {
    sn_instance_forget_orders(&c->own->instance);
    return SINEW_OK;
}

static sinew_result do_wind_down(const call *c) {
    if (c->character.world->phase != SN_IDLE) return sinew_character_reset(c->character, c->error);
    sn_character_of(c->character)->settings.to_reset = true;
    sn_character_wind_down(c->character);
    sn_world_deliver(c->character.world);
    return SINEW_OK;
}

/* Each: its name, its arguments (s: text, n: number, *: it looks itself), and what it does. */
#define CALLS(X)                                                                                  \
    X(set, "sn", do_set(c))                                                                       \
    X(place, "nnnnnnnnnnn", do_place(c))                                                          \
    X(play, "ssnnnnnn", do_play(c))                                                               \
    X(pause, "n", sinew_character_pause(c->character, c->wholes[0], c->error))                    \
    X(rate, "n", sinew_character_set_rate(c->character, c->floats[0], c->error))                  \
    X(seek, "sn", sinew_character_seek(c->character, c->texts[0], c->numbers[1], c->error))       \
    X(override, "ss",                                                                             \
      sinew_character_override(c->character, &(sinew_override){c->texts[0], .with = c->texts[1]}, \
                               1, c->error))                                                      \
    X(snapshot, "s", sinew_character_snapshot(c->character, c->texts[0], NULL, c->error))         \
    X(forget_orders, "", do_forget_orders(c))                                                     \
    X(wind_down, "", do_wind_down(c))                                                             \
    X(graph, "*", do_graph(c))                                                                    \
    X(play_montage, "ssssnnnnnnnnn", do_play_montage(c))                                          \
    X(stop_montage, "nn", sinew_montage_stop(montage_of(c), c->numbers[1], c->error))             \
    X(jump_montage, "ns", sinew_montage_jump(montage_of(c), c->texts[1], c->error))               \
    X(seek_montage, "nn", sinew_montage_seek(montage_of(c), c->numbers[1], c->error))             \
    X(link_montage, "nss", sinew_montage_link(montage_of(c), c->texts[1], c->texts[2], c->error)) \
    X(montage_rate, "nn", sinew_montage_set_rate(montage_of(c), c->floats[1], c->error))          \
    X(pause_montage, "nn", sinew_montage_pause(montage_of(c), c->wholes[1], c->error))            \
    X(follow_montage, "nn",                                                                       \
      sinew_montage_follow(montage_of(c), (sinew_montage){c->character, c->wholes[1]}, c->error)) \
    X(motion_mode, "n", sinew_character_set_motion_mode(c->character, c->wholes[0], c->error))    \
    X(take_motion, "",                                                                            \
      sinew_character_take_motion(c->character, &(sinew_transform){.scale.x = 0}, c->error))      \
    X(apply_motion, "", sinew_character_apply_motion(c->character, NULL, c->error))               \
    X(warp_target, "snnnn",                                                                       \
      sinew_character_set_warp_target(c->character, c->texts[0],                                  \
                                      (sinew_vec3){c->floats[1], c->floats[2], c->floats[3]},     \
                                      c->floats[4], c->error))                                    \
    X(clear_warp_target, "s",                                                                     \
      sinew_character_clear_warp_target(c->character, c->texts[0], c->error))                     \
    X(lod, "n", sinew_character_set_lod(c->character, c->wholes[0], c->error))                    \
    X(pin, "sn", sinew_character_pin_bone(c->character, c->texts[0], c->wholes[1], c->error))     \
    X(visible, "n", sinew_character_set_visible(c->character, c->wholes[0], c->error))            \
    X(pacing, "nnnnnn", do_pacing(c))                                                             \
    X(turn, "n", sinew_character_set_turn(c->character, c->wholes[0], c->error))                  \
    X(granted, "nn", do_granted(c))                                                               \
    X(post_process, "n",                                                                          \
      sinew_character_enable_post_process(c->character, c->wholes[0], c->error))                  \
    X(morph, "snn",                                                                               \
      c->wholes[1]                                                                                \
          ? sinew_character_override_morph(c->character, c->texts[0], c->floats[2], c->error)     \
          : sinew_character_clear_morph_override(c->character, c->texts[0], c->error))            \
    X(refresh, "n", sinew_character_refresh(c->character, c->numbers[0], c->error))               \
    X(evaluate, "", sinew_character_evaluate(c->character, c->error))                             \
    X(seed, "s", do_seed(c))                                                                      \
    X(restore, "s", do_restore(c, 0))                                                             \
    X(restore_keeping_detail, "s", do_restore(c, SINEW_RESTORE_KEEP_DETAIL))

#define DEFINE(name, kinds, ...)                     \
    static sinew_result call_##name(const call *c) { \
        return __VA_ARGS__;                          \
    }
CALLS(DEFINE)

#define LIST(name, kinds, ...) {#name, kinds, call_##name},
static const struct {
    const char *name, *kinds;
    sinew_result (*run)(const call *c);
} calls[] = {CALLS(LIST)};

/* Either of null and 0 stands for a default. */
static bool fits(const sinew_item *argument, int kind) {
    return kind == '*' || (argument->kind < SINEW_ITEM_LIST &&
                           (kind == 'n' ? !argument->text : argument->number == 0));
}

sinew_result sinew_character_perform(sinew_character character, const sinew_item *item,
                                     sinew_error *error) {
    CHARACTER(own, character, error);
    const char *name = sinew_item_text(sinew_item_first(item));
    if (!name || item->kind != SINEW_ITEM_LIST || item->count > MOST_ARGUMENTS + 1)
        return FAIL(error, BAD_DATA, "expected a list of a call's name and its arguments");
    sn_names names = SN_NAMES(calls, sizeof calls / sizeof *calls);
    int32_t index = sn_names_find(&names, name);
    if (index == SINEW_NONE) return sn_names_missing(&names, "call", name, error);
    call c = {character, own, item->first->next, .error = error};
    const char *kinds = calls[index].kinds;
    uint32_t least = (uint32_t)strlen(kinds);
    for (const sinew_item *argument = c.first; argument; argument = argument->next, c.count++) {
        int kind = c.count < least ? kinds[c.count] : calls[index].run == call_set ? 'n' : '*';
        if (!fits(argument, kind))
            return FAIL(error, BAD_DATA, "argument %u of \"%s\" must be %s", c.count + 1, name,
                        kind == 'n' ? "a number" : "text");
        c.texts[c.count] = argument->text;
        c.numbers[c.count] = argument->number;
        c.floats[c.count] = (float)sn_clamp(argument->number, -FLT_MAX, FLT_MAX);
        c.wholes[c.count] = (uint32_t)sn_clamp(argument->number, 0, UINT32_MAX);
    }
    if (c.count < least)
        return FAIL(error, BAD_DATA, "\"%s\" needs %u arguments, but has %u", name, least, c.count);
    return calls[index].run(&c);
}
