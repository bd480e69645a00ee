/* The page's commands. They come from a socket, so each is checked against its row first. */
#include "state.h"

#include <math.h>
#include <string.h>

#define MOST_FRAMES 9e15
#define PREVIEW_STEP (1.0 / 60)

enum { MOST_STEPS = 600, MOST_FLOATS = sizeof(sinew_transform) / sizeof(float) };

typedef struct order {
    sinew_view *view;
    sv_subject *subject;
    const json_t *json;
    json_t *reply;
    sinew_error *error;
} order;

static const char *text(const order *o, const char *key) {
    return json_string_value(json_object_get(o->json, key));
}

static double number(const order *o, const char *key, double otherwise) {
    const json_t *value = json_object_get(o->json, key);
    return json_is_number(value) ? json_number_value(value) : otherwise;
}

static uint32_t floats(const order *o, const char *key, float values[MOST_FLOATS]) {
    const json_t *list = json_object_get(o->json, key);
    for (size_t i = 0; i < json_array_size(list); i++)
        values[i] = (float)json_number_value(json_array_get(list, i));
    return (uint32_t)json_array_size(list);
}

/* In a past that can be resumed, the page tries things out on the copy. */
static sinew_character target(const order *o) {
    if (!sv_shows_past(o->view) || !o->view->desc.can_rewind) return o->subject->character;
    o->view->past.altered = true;
    return o->view->past.copy;
}

static sinew_result do_set(order *o) {
    float values[MOST_FLOATS];
    uint32_t count = floats(o, "value", values);
    sinew_result result = sinew_character_set_param(target(o), sinew_id_of(text(o, "param")),
                                                    values, count, o->error);
    if (!result) return sv_solve_again(target(o), o->error);
    if (result != SINEW_ERROR_NOT_FOUND) return result;
    return sinew_error_set(o->error, result, "no parameter named \"%.200s\"", text(o, "param"));
}

static sinew_result do_move_target(order *o) {
    const json_t *list = json_object_get(o->json, "value");
    if (json_array_size(list) != 3)
        return sinew_error_set(o->error, SINEW_ERROR_BAD_DATA, "value: expected three numbers");
    sv_move move = {text(o, "node"), .key = text(o, "key")};
    for (size_t i = 0; i < 3; i++) move.value[i] = json_number_value(json_array_get(list, i));
    return sv_move_target(o->view, target(o), &move, o->error);
}

static sinew_result do_trigger(order *o) {
    TRY(sinew_character_trigger(target(o), text(o, "param"), o->error));
    if (!o->view->past.altered)
        sv_timeline_add_instant(&o->subject->timeline, SV_MARK_TRIGGER, "", text(o, "param"));
    return SINEW_OK;
}

static sinew_result do_play_montage(order *o) {
    sinew_montage_options options = {.section = text(o, "section")};
    return sinew_montage_play(target(o), text(o, "name"), &options, NULL, o->error);
}

static sinew_result do_stop_montage(order *o) {
    sinew_montage play = sinew_montage_find(target(o), text(o, "name"));
    return play.id ? sinew_montage_stop(play, SINEW_OWN_FADE, o->error) : SINEW_OK;
}

static sinew_result do_play_state(order *o) {
    sinew_play_options options = {text(o, "machine"), .fade = number(o, "fade", 0.2)};
    return sinew_character_play(target(o), text(o, "state"), &options, o->error);
}

static sinew_result do_reset(order *o) {
    return sinew_character_reset(target(o), o->error);
}

/* A world that really stops needs no copy to show its latest frame. */
static sinew_result go_to(const order *o, const sv_moment *moment) {
    sinew_view_pause(o->view, true);
    if (moment && !(o->view->desc.can_pause && moment->clock.frame == o->view->clock.frame))
        return sv_show_past(o->view, moment, o->error);
    sv_show_present(o->view);
    sv_preview_close(&o->view->preview);
    return SINEW_OK;
}

/* In the past it stays at that moment, to show what another was doing then. */
static sinew_result do_select(order *o) {
    sinew_view *view = o->view;
    double index = number(o, "character", 0), frame = (double)view->past.clock.frame;
    if (index >= view->subject_count)
        return sinew_error_set(o->error, SINEW_ERROR_NOT_FOUND, "no character %.0f", index);
    bool in_past = sv_shows_past(view);
    sv_select(view, (uint32_t)index);
    return in_past ? go_to(o, sv_history_near_frame(&sv_selected(view)->history, frame)) : SINEW_OK;
}

static sinew_result do_pause(order *o) {
    bool paused = json_is_true(json_object_get(o->json, "paused"));
    sinew_view_pause(o->view, paused);
    if (!paused || o->view->preview.graph || sv_shows_past(o->view)) return SINEW_OK;
    return go_to(o, sv_history_near_frame(&o->subject->history, MOST_FRAMES));
}

static sinew_result do_step(order *o) {
    sinew_view *view = o->view;
    double frames = number(o, "frames", 0), now = (double)view->clock.frame;
    if (view->preview.graph) {
        sinew_view_pause(view, true);
        sv_preview_advance(&view->preview, frames * PREVIEW_STEP);
        return SINEW_OK;
    }
    double wanted =
        frames + (sv_shows_past(view) ? (double)view->past.clock.frame : now + view->wishes.steps);
    TRY(go_to(o, sv_history_near_frame(&o->subject->history, wanted)));
    if (view->desc.can_pause && wanted > now)
        view->wishes.steps = (uint32_t)fmin(wanted - now, MOST_STEPS);
    return SINEW_OK;
}

static sinew_result do_speed(order *o) {
    o->view->wishes.speed = number(o, "speed", 1);
    return SINEW_OK;
}

static sinew_result do_scrub(order *o) {
    const sv_history *history = &o->subject->history;
    double time = number(o, "time", NAN);
    return go_to(o, isnan(time) ? sv_history_near_frame(history, number(o, "frame", MOST_FRAMES))
                                : sv_history_near_time(history, time));
}

static sinew_result do_resume(order *o) {
    TRY(sv_rewind(o->view, o->error));
    sinew_view_pause(o->view, false);
    return SINEW_OK;
}

static sinew_result do_clip(order *o) {
    double index = number(o, "index", -1);
    if (index < 0) return sinew_view_preview(o->view, NULL, o->error);
    TRY(sv_preview_open(&o->view->preview, o->subject->character, (uint32_t)index,
                        number(o, "time", 0), o->error));
    sv_show_present(o->view);
    return SINEW_OK;
}

static sinew_result do_crowd(order *o) {
    double count = number(o, "count", 0);
    if (count > o->view->desc.max_crowd) {
        return sinew_error_set(o->error, SINEW_ERROR_LIMIT, "the most for a crowd here is %u",
                               o->view->desc.max_crowd);
    }
    o->view->wishes.crowd = (uint32_t)count;
    return SINEW_OK;
}

static sinew_result do_camera(order *o) {
    float at[MOST_FLOATS] = {0};
    if (floats(o, "position", at) != 3)
        return sinew_error_set(o->error, SINEW_ERROR_BAD_DATA, "position: expected three numbers");
    o->view->wishes.camera = (sinew_vec3){at[0], at[1], at[2]};
    o->view->wishes.field_of_view = (float)(number(o, "fov", 0) * SINEW_PI / 180);
    return SINEW_OK;
}

static sinew_result do_export(order *o) {
    return sv_export(o->view, number(o, "first", 0), number(o, "last", MOST_FRAMES), &o->reply,
                     o->error);
}

typedef struct key {
    const char *name;
    enum { TEXT, FLAG, NUMBER, WHOLE, NUMBERS } kind;
    bool optional;
    double min, max;
} key;

#define FRAME(name) \
    { name, NUMBER, true, -MOST_FRAMES, MOST_FRAMES }

static const struct command {
    const char *type;
    sinew_result (*run)(order *o);
    key keys[3];
} commands[] = {
    {"select", do_select, {{"character", WHOLE, .max = 1e9}}},
    {"set", do_set, {{"param", .kind = TEXT}, {"value", NUMBERS, .min = -1e30, .max = 1e30}}},
    {"moveTarget",
     do_move_target,
     {{"node", .kind = TEXT},
      {"key", .kind = TEXT},
      {"value", NUMBERS, .min = -1e30, .max = 1e30}}},
    {"trigger", do_trigger, {{"param", .kind = TEXT}}},
    {"playMontage", do_play_montage, {{"name", .kind = TEXT}, {"section", TEXT, .optional = true}}},
    {"stopMontage", do_stop_montage, {{"name", .kind = TEXT}}},
    {"playState",
     do_play_state,
     {{"machine", .kind = TEXT}, {"state", .kind = TEXT}, {"fade", NUMBER, true, .max = 60}}},
    {"reset", .run = do_reset},
    {"pause", do_pause, {{"paused", .kind = FLAG}}},
    {"step", do_step, {{"frames", WHOLE, .min = -MOST_STEPS, .max = MOST_STEPS}}},
    {"speed", do_speed, {{"speed", NUMBER, .min = 0.01, .max = 8}}},
    {"scrub", do_scrub, {FRAME("frame"), FRAME("time")}},
    {"resume", .run = do_resume},
    {"clip", do_clip, {{"index", WHOLE, true, .max = 1e9}, {"time", NUMBER, true, .max = 1e9}}},
    {"crowd", do_crowd, {{"count", WHOLE, .max = 1e9}}},
    {"camera",
     do_camera,
     {{"position", NUMBERS, .min = -1e15, .max = 1e15}, {"fov", NUMBER, .min = 0.1, .max = 179}}},
    {"export", do_export, {FRAME("first"), FRAME("last")}}};

static bool is_in_range(const json_t *value, const key *k) {
    double n = json_number_value(value);
    return json_is_number(value) && n >= k->min && n <= k->max &&
           (k->kind != WHOLE || n == floor(n));
}

static bool fits(const json_t *value, const key *k) {
    if (!value || json_is_null(value)) return k->optional;
    if (k->kind == TEXT) return json_is_string(value);
    if (k->kind == FLAG) return json_is_boolean(value);
    if (k->kind != NUMBERS) return is_in_range(value, k);
    bool all = json_is_array(value) && json_array_size(value) <= MOST_FLOATS;
    for (size_t i = 0; all && i < json_array_size(value); i++)
        all = is_in_range(json_array_get(value, i), k);
    return all;
}

static sinew_result check(const order *o, const key *k) {
    static const char *const kinds[] = {"text", "true or false", "a number", "a whole number",
                                        "a short list of numbers"};
    if (!k->name || fits(json_object_get(o->json, k->name), k)) return SINEW_OK;
    return sinew_error_set(o->error, SINEW_ERROR_BAD_DATA,
                           k->kind < NUMBER ? "%s: expected %s" : "%s: expected %s from %g to %g",
                           k->name, kinds[k->kind], k->min, k->max);
}

static sinew_result carry_out(order *o) {
    for (const struct command *c = commands; c < commands + LENGTH_OF(commands); c++) {
        if (strcmp(c->type, text(o, "type")) != 0) continue;
        for (size_t i = 0; i < LENGTH_OF(c->keys); i++) TRY(check(o, &c->keys[i]));
        if (o->subject) return c->run(o);
        return sinew_error_set(o->error, SINEW_ERROR_NOT_FOUND, "no character is watched");
    }
    return sinew_error_set(o->error, SINEW_ERROR_NOT_FOUND, "there is no such command");
}

void sv_obey(sinew_view *view, json_t *command, sv_page sender) {
    sinew_error error;
    sv_forget_the_destroyed(view); /* A reset runs the game's handlers, which may destroy one. */
    order o = {view, sv_selected(view), command, .error = &error};
    sinew_result result = carry_out(&o);
    view->published.frame_is_stale = true;
    sv_post_reply(view->server.post, sender,
                  result && result != SINEW_DEFERRED ? sv_refusal(text(&o, "type"), error.message)
                                                     : sv_message_of(o.reply));
    json_decref(command);
}
