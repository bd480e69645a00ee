#include "timeline.h"

static void add_straight(const char *name, float metres) {
    const float times[] = {0, 1}, values[] = {0, 0, 0, 0, 0, metres};
    sinew_track track = track_of("root", SINEW_CHANNEL_TRANSLATION, 2, times, values);
    add_clip(name, &track, 1);
}

static void add_quarter(const char *name, double radius) {
    enum { KEYS = 21 };
    float times[KEYS];
    sinew_vec3 places[KEYS];
    sinew_quat turns[KEYS];
    for (int i = 0; i < KEYS; i++) {
        times[i] = (float)i / (KEYS - 1);
        double angle = SINEW_PI / 2 * i / (KEYS - 1);
        places[i] =
            (sinew_vec3){(float)(radius * (1 - cos(angle))), 0, (float)(radius * sin(angle))};
        turns[i] = yaw(90.0 * i / (KEYS - 1));
    }
    sinew_track tracks[] = {
        track_of("root", SINEW_CHANNEL_TRANSLATION, KEYS, times, (const float *)places),
        track_of("root", SINEW_CHANNEL_ROTATION, KEYS, times, (const float *)turns)};
    add_clip(name, tracks, COUNT(tracks));
}

int timeline_open(void **state) {
    int result = stage_open(state);
    add_straight("stroll", 1);
    add_straight("walk", 2);
    add_straight("sprint", 3);
    add_quarter("turn", 0);
    add_quarter("arc", 1);
    return result;
}

static void forward(const sinew_event *event, void *user) {
    if (stage.handler) stage.handler(event, user);
}

void reopen_world(sinew_world_desc desc) {
    assert_int_equal(sinew_world_character_count(stage.world), 0);
    sinew_world_destroy(stage.world);
    desc.allocator = &stage.allocator;
    desc.on_event = forward;
    desc.user = &stage;
    expect_ok(sinew_world_create(&desc, &stage.world, &last_error));
}

void append_news(char *text, size_t size, const sinew_event *event, int kinds) {
    static const char *const verbs[] = {"",         "end ", "begin ", "tick ", "start ",
                                        "section ", "in ",  "out ",   "done "};
    if (event->type < SINEW_EVENT_NOTIFY) {
        if (kinds & STATES) append_event(text, size, event);
        return;
    }
    if (!(kinds & (event->type < SINEW_EVENT_MONTAGE_START ? NOTIFIES : MONTAGES))) return;
    size_t length = strlen(text);
    bool moved = event->type == SINEW_EVENT_MONTAGE_SECTION;
    snprintf(text + length, size - length, "%s%s%s%s%s%s%s", length ? ", " : "",
             verbs[event->type - SINEW_EVENT_NOTIFY], event->name, moved ? "." : "",
             moved ? event->section : "", event->reason ? " " : "",
             event->reason ? sinew_reason_name(event->reason) : "");
}

const char *news(int kinds) {
    static char text[4096];
    text[0] = '\0';
    for (sinew_event event; sinew_world_poll(stage.world, &event);)
        append_news(text, sizeof text, &event, kinds);
    return text;
}

sinew_event next_event(sinew_event_type type) {
    sinew_event event = {0};
    while (event.type != type) assert_true(sinew_world_poll(stage.world, &event));
    return event;
}

uint32_t count_events(sinew_event_type type) {
    uint32_t count = 0;
    for (sinew_event event; sinew_world_poll(stage.world, &event);) count += event.type == type;
    return count;
}

sinew_montage perform(const char *name, const sinew_montage_options *options) {
    sinew_montage montage;
    expect_ok(sinew_montage_play(hero, name, options, &montage, &last_error));
    return montage;
}

sinew_montage_info info_of(sinew_montage montage) {
    sinew_montage_info info;
    expect_ok(sinew_montage_get_info(montage, &info, &last_error));
    return info;
}

bool has_ended(sinew_montage montage) {
    sinew_montage_info info;
    return sinew_montage_get_info(montage, &info, NULL) == SINEW_ERROR_NOT_FOUND;
}

void stop(sinew_montage montage, double fade) {
    expect_ok(sinew_montage_stop(montage, fade, &last_error));
}

void seek(double time) {
    expect_ok(sinew_character_seek(hero, NULL, time, &last_error));
}

void reload(const sinew_graph *graph) {
    expect_ok(sinew_character_set_graph(hero, graph, &last_error));
}

void set_motion_mode(sinew_motion_mode mode) {
    expect_ok(sinew_character_set_motion_mode(hero, mode, &last_error));
}

void aim_at(const char *target, float x, float y, float z, double degrees) {
    expect_ok(sinew_character_set_warp_target(hero, target, (sinew_vec3){x, y, z},
                                              (float)(degrees * SINEW_PI / 180), &last_error));
}

sinew_transform take_motion(void) {
    sinew_transform motion;
    expect_ok(sinew_character_take_motion(hero, &motion, &last_error));
    return motion;
}

void check_news(int kinds, double dt, const char *const *lists, uint32_t count, const char *file,
                int line) {
    for (uint32_t i = 0; i < count; i++) {
        check_ok(sinew_world_step(stage.world, dt, &last_error), file, line);
        const char *got = news(kinds);
        if (strcmp(got, lists[i]) == 0) continue;
        print_error("step %u gave \"%s\", not \"%s\"\n", i + 1, got, lists[i]);
        _fail(file, line);
    }
}

void check_strides(double dt, const double *strides, uint32_t count, const char *file, int line) {
    for (uint32_t i = 0; i < count; i++) {
        check_ok(sinew_world_step(stage.world, dt, &last_error), file, line);
        check_place(take_motion(), 0, 0, strides[i], 0, file, line);
    }
}

void check_place(sinew_transform got, double x, double y, double z, double degrees,
                 const char *file, int line) {
    check_vec3(got.translation, x, y, z, 1e-4, file, line);
    check_rotation(got.rotation, yaw(degrees), file, line);
    check_vec3(got.scale, 1, 1, 1, 1e-6, file, line);
}
