/* A span of the history as a script: a restore of the frame before it, and then the calls. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct script {
    json_t *entries;
    json_int_t frames;
    double dt; /* Of the first frame. */
} script;

static json_int_t frame_of(const json_t *entry) {
    return json_integer_value(json_object_get(entry, "frame"));
}

/* Each piece counts its frames from 1, and has a usual step of its own. */
static bool add_piece(script *s, const char *text) {
    json_t *piece = text ? json_loads(text, 0, NULL) : NULL;
    if (!piece) return false;
    json_int_t frames = json_integer_value(json_object_get(piece, "frames"));
    double dt = json_number_value(json_object_get(piece, "dt"));
    if (!s->frames) s->dt = dt;
    for (json_int_t i = 1; i <= frames && dt != s->dt; i++)
        sv_append(s->entries, json_pack("{sI sf}", "frame", s->frames + i, "dt", dt));
    json_t *entries = json_object_get(piece, "do");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        json_object_set_new(entry, "frame", json_integer(s->frames + frame_of(entry)));
        json_array_append(s->entries, entry);
    }
    s->frames += frames;
    json_decref(piece);
    return true;
}

static sinew_result add_start(script *s, sinew_view *view, const sv_moment *moment,
                              sinew_error *error) {
    sinew_character copy;
    TRY(sv_copy_at(view, moment, &copy, error));
    sinew_result result = sinew_character_record(copy, true, error);
    char *text = result ? NULL : sv_take_calls(copy);
    if (!result && !add_piece(s, text)) result = FAIL_MEMORY(error);
    free(text);
    sinew_character_destroy(copy);
    return result;
}

/* Whether it is the call that follows a frame at once, and moves the character by root motion. */
static bool carries(const json_t *entry, json_int_t next_frame) {
    const char *call = json_string_value(json_array_get(json_object_get(entry, "call"), 0));
    return frame_of(entry) == next_frame && call && strcmp(call, "apply_motion") == 0;
}

/* A script that is no recording moves the character by itself, before the frame's hash is printed.
 * Where the game did just that, this gives the hashes that the page shows. */
static bool drop_carrying(script *s) {
    json_t *rest = json_array();
    json_int_t next_frame = 2;
    bool always = true;
    for (size_t i = 0; always && i < json_array_size(s->entries); i++) {
        json_t *entry = json_array_get(s->entries, i);
        if (carries(entry, next_frame)) {
            next_frame++;
        } else {
            always = frame_of(entry) < next_frame && json_array_append(rest, entry) == 0;
        }
    }
    always = always && next_frame == s->frames + 2;
    json_decref(always ? s->entries : rest);
    if (always) s->entries = rest;
    return always;
}

typedef struct growing_text {
    char *bytes;
    size_t length, capacity;
} growing_text;

static int append(const char *bytes, size_t size, void *data) {
    growing_text *text = data;
    if (text->length + size > text->capacity) {
        char *larger = realloc(text->bytes, text->capacity = 2 * (text->length + size));
        if (!larger) return -1;
        text->bytes = larger;
    }
    if (size) memcpy(text->bytes + text->length, bytes, size);
    text->length += size;
    return 0;
}

static bool put(growing_text *text, const char *words) {
    return append(words, strlen(words), text) == 0;
}

static json_t *text_of(script *s) {
    char start[128];
    snprintf(start, sizeof start, "{%s\"dt\": %.17g, \"frames\": %lld, \"do\": [",
             drop_carrying(s) ? "" : "\"recording\": 1, ", s->dt, (long long)s->frames);
    growing_text text = {0};
    bool whole = put(&text, start);
    for (size_t i = 0; whole && i < json_array_size(s->entries); i++) {
        const json_t *entry = json_array_get(s->entries, i);
        if (frame_of(entry) > s->frames) continue;
        whole =
            put(&text, i ? ",\n  " : "\n  ") && json_dump_callback(entry, append, &text, 0) == 0;
    }
    json_t *json = whole && put(&text, "\n]}\n") ? sv_text_part(text.bytes, text.length) : NULL;
    free(text.bytes);
    return json;
}

static sinew_result refuse(sinew_error *error, const char *why) {
    sinew_error_set(error, SINEW_ERROR_UNSUPPORTED, "%s", why);
    return SINEW_ERROR_UNSUPPORTED;
}

sinew_result sv_export(sinew_view *view, double first, double last, json_t **out,
                       sinew_error *error) {
    const sv_subject *subject = sv_selected(view);
    const sv_history *history = &subject->history;
    if (view->desc.no_recording) return refuse(error, "this game keeps its own recordings");
    if (sinew_graph_get_live_source(sinew_character_graph(subject->character), 0))
        return refuse(error, "a script cannot hold live capture; use 'sinew vmc record'");
    const sv_moment *start = sv_history_near_frame(history, first - 1);
    const sv_moment *end = sv_history_near_frame(history, last);
    while (start && start->clock.frame < end->clock.frame &&
           start->clock.reloads != end->clock.reloads)
        start = sv_history_find(history, start->clock.frame + 1);
    if (!start || start->clock.frame >= end->clock.frame)
        return refuse(error, "there are no frames to export there");

    script s = {.entries = json_array()};
    sinew_result result = add_start(&s, view, start, error);
    for (uint64_t frame = start->clock.frame + 1; !result && frame <= end->clock.frame; frame++) {
        if (!add_piece(&s, sv_history_find(history, frame)->calls))
            result = refuse(error, "the game has stopped the character's recording");
    }
    if (!result) {
        *out = json_pack("{ss so sI sI}", "type", "script", "text", text_of(&s), "first",
                         (json_int_t)start->clock.frame + 1, "last", (json_int_t)end->clock.frame);
        if (!*out) result = FAIL_MEMORY(error);
    }
    json_decref(s.entries);
    return result;
}
