#include "harness.h"

#include <ctype.h>

enum { MOST_KEPT = 256, MOST_TEXT = 1 << 15 };

test_stage stage;
sinew_character hero;

static struct {
    const sinew_clip *clips[MOST_KEPT];
    sinew_graph *graphs[MOST_KEPT];
    sinew_builder *builders[MOST_KEPT];
    uint32_t clip_count, graph_count, builder_count;
    sinew_model *model;
} kept;

static const char *const bone_names[] = {"root", "hip", "spine", "head", "hand", "tail"};

const sinew_clip *add_clip(const char *name, const sinew_track *tracks, uint32_t count) {
    assert_true(!kept.model && kept.clip_count < MOST_KEPT);
    sinew_clip_desc desc = {
        .mesh = stage.mesh, .name = name, .tracks = tracks, .track_count = count};
    sinew_clip *clip;
    expect_ok(sinew_clip_create(&desc, &clip, &last_error));
    return kept.clips[kept.clip_count++] = keep_clip(clip);
}

const sinew_clip *add_turn(const char *name, const char *bone, sinew_quat rotation) {
    sinew_track tracks[] = {
        track_of("hip", SINEW_CHANNEL_TRANSLATION, 2, FLOATS(0, 1), FLOATS(0, 1, 0, 0, 1, 0)),
        track_of(bone, SINEW_CHANNEL_ROTATION, 1, FLOATS(0),
                 FLOATS(rotation.x, rotation.y, rotation.z, rotation.w))};
    return add_clip(name, tracks, COUNT(tracks));
}

static void add_ramp(const char *name, float length, float from, float to) {
    const float times[] = {0, length}, values[] = {from, 1, 0, to, 1, 0};
    sinew_track tracks[BONE_COUNT - 1];
    for (int i = HIP; i < BONE_COUNT; i++)
        tracks[i - HIP] =
            track_of(bone_names[i], SINEW_CHANNEL_TRANSLATION, length > 0 ? 2 : 1, times, values);
    add_clip(name, tracks, COUNT(tracks));
}

static sinew_mesh *make_mesh(void) {
    sinew_bone bones[BONE_COUNT];
    for (int i = 0; i < BONE_COUNT; i++)
        bones[i] = bone_at(bone_names[i], i == TAIL ? HIP : i - 1, i == HIP ? 100 : 0,
                           i == ROOT ? 0 : 1, 0);
    sinew_morph morphs[] = {{.name = "smile"}, {.name = "frown"}};
    sinew_socket grip = {.name = "grip", .bone = {HAND}, .offset.translation.z = 1};
    return mesh_from((sinew_mesh_desc){.allocator = &stage.allocator,
                                       .bones = bones,
                                       .sockets = &grip,
                                       .morphs = morphs,
                                       .bone_count = BONE_COUNT,
                                       .socket_count = 1,
                                       .morph_count = COUNT(morphs)});
}

static void forward(const sinew_event *event, void *user) {
    if (stage.handler) stage.handler(event, user);
}

int stage_open(void **state) {
    (void)state;
    memset(&stage, 0, sizeof stage);
    stage.allocator = tallying_allocator(&stage.memory);
    stage.mesh = make_mesh();
    static const struct {
        const char *name;
        float length, from, to;
    } ramps[] = {{"x0", 1, 0, 0},    {"x1", 1, 1, 1},           {"x2", 1, 2, 2},
                 {"x3", 1, 3, 3},    {"x10", 1, 10, 10},        {"x20", 1, 20, 20},
                 {"ramp", 1, 0, 1},  {"ramp06", 0.6f, 0, 0.6f}, {"ramp08", 0.8f, 0, 0.8f},
                 {"ramp2", 2, 0, 2}, {"fast", 1, 0, 10},        {"point", 0, 3, 3}};
    for (uint32_t i = 0; i < COUNT(ramps); i++)
        add_ramp(ramps[i].name, ramps[i].length, ramps[i].from, ramps[i].to);
    sinew_world_desc desc = {.allocator = &stage.allocator, .on_event = forward, .user = &stage};
    expect_ok(sinew_world_create(&desc, &stage.world, &last_error));
    return 0;
}

int stage_close(void **state) {
    stage.handler = NULL;
    sinew_world_destroy(stage.world);
    for (uint32_t i = 0; i < kept.builder_count; i++) sinew_builder_destroy(kept.builders[i]);
    for (uint32_t i = 0; i < kept.graph_count; i++) sinew_graph_release(kept.graphs[i]);
    sinew_model_release(kept.model);
    memset(&kept, 0, sizeof kept);
    hero = (sinew_character){0};
    rigs_release(state);
    if (stage.memory.live) print_error("%ld blocks leaked\n", stage.memory.live);
    return stage.memory.live != 0;
}

const sinew_model *stage_model(void) {
    sinew_model_desc desc = {
        .mesh = stage.mesh, .clips = kept.clips, .clip_count = kept.clip_count};
    if (!kept.model) expect_ok(sinew_model_create(&desc, &kept.model, &last_error));
    return kept.model;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_') length++;
    return length;
}

static bool is_bare(const char *word, size_t length) {
    static const char *const literals[] = {"true", "false", "null"};
    for (uint32_t i = 0; i < COUNT(literals); i++) {
        if (strlen(literals[i]) == length && strncmp(word, literals[i], length) == 0) return true;
    }
    return isdigit((unsigned char)word[0]);
}

const char *json(const char *text) {
    static char buffer[4 * MOST_TEXT];
    char *out = buffer;
    for (bool quoted = false; *text;) {
        bool clip = !quoted && *text == '@';
        size_t length = quoted ? 0 : word_length(text += clip);
        size_t room = (size_t)(buffer + sizeof buffer - out);
        assert_true(room > length + 64);
        if (length) {
            out += snprintf(out, room,
                            clip                    ? "{\"type\": \"clip\", \"clip\": \"%.*s\"}"
                            : is_bare(text, length) ? "%.*s"
                                                    : "\"%.*s\"",
                            (int)length, text);
            text += length;
        } else {
            quoted ^= *text == '\'';
            *out++ = (char)(*text == '\'' ? '"' : *text == '`' ? '\'' : *text);
            text++;
        }
    }
    *out = '\0';
    return buffer;
}

static void note_problem(const sinew_error *problem, void *user) {
    (void)user;
    size_t length = strlen(stage.problems);
    snprintf(stage.problems + length, sizeof stage.problems - length, "%s: %s\n",
             problem->code ? "error" : "warning", problem->message);
}

sinew_graph *keep_graph(sinew_graph *graph) {
    assert_true(kept.graph_count < MOST_KEPT);
    return kept.graphs[kept.graph_count++] = graph;
}

sinew_result try_graph(const char *text, sinew_graph **out) {
    return try_graph_on(stage_model(), text, out);
}

sinew_result try_graph_on(const sinew_model *model, const char *text, sinew_graph **out) {
    static char whole[MOST_TEXT];
    assert_true(snprintf(whole, sizeof whole, "{sinew: 1, %s}", text) < MOST_TEXT);
    text = json(whole);
    stage.problems[0] = '\0';
    sinew_graph_options options = {
        .model = model, .extensions = &stage.extensions, .report = note_problem};
    sinew_result result =
        sinew_load_graph_memory(text, strlen(text), "test.json", &options, out, &last_error);
    if (*out) keep_graph(*out);
    return result;
}

static __attribute__((format(printf, 1, 0))) sinew_graph *load(const char *format,
                                                               va_list arguments) {
    static char text[MOST_TEXT];
    assert_true(vsnprintf(text, sizeof text, format, arguments) < MOST_TEXT);
    sinew_graph *graph;
    expect_ok(try_graph(text, &graph));
    return graph;
}

sinew_graph *graph_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sinew_graph *graph = load(format, arguments);
    va_end(arguments);
    return graph;
}

sinew_character character_of(const sinew_graph *graph) {
    sinew_character character;
    expect_ok(sinew_character_create(stage.world, &(sinew_character_desc){.graph = graph},
                                     &character, &last_error));
    return character;
}

void start(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hero = character_of(load(format, arguments));
    va_end(arguments);
}

sinew_builder *edit_of_hero(void) {
    assert_true(kept.builder_count < MOST_KEPT);
    sinew_builder **builder = &kept.builders[kept.builder_count++];
    expect_ok(sinew_builder_from_graph(sinew_character_graph(hero), builder, &last_error));
    return *builder;
}

void step(double dt) {
    expect_ok(sinew_world_step(stage.world, dt, &last_error));
}

void steps(int count, double dt) {
    while (count-- > 0) step(dt);
}

void set(const char *param, float value) {
    expect_ok(sinew_character_set_param(hero, sinew_id_of(param), &value, 1, &last_error));
}

void trigger(const char *param) {
    expect_ok(sinew_character_trigger(hero, param, &last_error));
}

void play(const char *state, double fade) {
    expect_ok(sinew_character_play(hero, state, &(sinew_play_options){.fade = fade}, &last_error));
}

double hip_x(void) {
    return model_position(HIP).x;
}

sinew_vec3 model_position(int bone) {
    return sinew_matrix_translation(&sinew_character_matrices(hero)[bone]);
}

sinew_quat model_rotation(int bone) {
    return sinew_matrix_to_transform(&sinew_character_matrices(hero)[bone]).rotation;
}

sinew_transform local(int bone) {
    static char memory[1 << 14];
    sinew_pose *pose = sinew_pose_init(sinew_character_mesh(hero), memory, sizeof memory);
    expect_ok(sinew_character_get_pose(hero, pose, &last_error));
    return sinew_pose_get_local(pose, MESH_BONE(bone));
}

double curve(const char *name) {
    float value;
    return sinew_character_curve(hero, name, &value) ? value : NAN;
}

sinew_player_info player(const char *name) {
    sinew_player_info info;
    expect_ok(sinew_character_get_player(hero, name, &info, &last_error));
    return info;
}

sinew_state_info state_of(const char *machine, const char *state) {
    sinew_state_info info;
    expect_ok(sinew_character_get_state(hero, machine, state, &info, &last_error));
    return info;
}

const char *current(const char *machine) {
    const char *name = state_of(machine, NULL).name;
    return name ? name : "";
}

const char *dump(void) {
    static char text[MOST_TEXT];
    assert_true(sinew_character_dump_text(hero, text, sizeof text) < sizeof text);
    return text;
}

void append_event(char *text, size_t size, const sinew_event *event) {
    static const char *const verbs[] = {"", "exit", "start", "enter", "end"};
    size_t length = strlen(text);
    snprintf(text + length, size - length, "%s%s %s%s%s%s", length ? ", " : "",
             event->type < COUNT(verbs) ? verbs[event->type] : sinew_event_type_name(event->type),
             event->from ? event->from : "", event->from ? ">" : "", event->name,
             event->interrupted ? "!" : "");
}

const char *events(void) {
    static char text[4096];
    text[0] = '\0';
    for (sinew_event event; sinew_world_poll(stage.world, &event);)
        append_event(text, sizeof text, &event);
    return text;
}

sinew_quat pitch(double degrees) {
    double half = degrees * SINEW_PI / 360;
    return (sinew_quat){(float)sin(half), 0, 0, (float)cos(half)};
}

void check_xs(double dt, const double *xs, uint32_t count, const char *file, int line) {
    for (uint32_t i = 0; i < count; i++) {
        check_ok(sinew_world_step(stage.world, dt, &last_error), file, line);
        check_near(hip_x(), xs[i], 1e-4, file, line);
    }
}

void check_rotation(sinew_quat got, sinew_quat want, const char *file, int line) {
    check_quat(got, want.x, want.y, want.z, want.w, 8e-5, file, line);
}

void check_text(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("expected \"%s\" in:\n%s\n", part, text);
    _fail(file, line);
}

void fail_each_allocation(sinew_result (*attempt)(void), void (*check)(void)) {
    static char before[8192];
    snprintf(before, sizeof before, "%s", dump());
    uint32_t characters = sinew_world_character_count(stage.world);
    for (long at = 1;; at++) {
        stage.memory.fail_at = stage.memory.allocations + at;
        sinew_result result = attempt();
        bool failed = stage.memory.allocations >= stage.memory.fail_at;
        stage.memory.fail_at = 0;
        if (!failed) {
            expect_ok(result);
            assert_true(at > 1);
            return;
        }
        expect_error(result, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        assert_string_equal(dump(), before);
        assert_int_equal(sinew_world_character_count(stage.world), characters);
        if (check) check();
    }
}
