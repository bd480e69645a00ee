#include "game.h"

static const char graph_text[] =
    "'params': {'speed': 0, 'x': 0, 'y': 0, 'go': 'trigger'},"
    "'clips': {'Slide': {'loop': true, 'root_motion': true, 'notifies': ["
    "  {'name': 'tap', 'time': 0.3}, {'name': 'open', 'time': 0.45, 'duration': 0.25}]}},"
    "'montages': {'grin': {'slot': 's', 'clip': 'Smile', 'blend_in': 0, 'blend_out': 0,"
    "  'sections': [{'name': 'a', 'time': 0}, {'name': 'b', 'time': 0.4}]}},"
    "'poses': {'pad': {'type': 'blend_space', 'x': 'x', 'y': 'y * 2', 'samples': ["
    "  {'clip': 'Lift', 'at': [-3, 0]}, {'clip': 'Turn', 'at': [1, 0]},"
    "  {'clip': 'Smile', 'at': [0, 5]}]}},"
    "'root': {'type': 'slot', 'name': 's', 'input': {'type': 'state_machine', 'name': 'm',"
    "  'states': {'rest': {'type': 'reference'}, 'slide': {'type': 'clip', 'clip': 'Slide'},"
    "    '<img onerror=\xc3\xa9>\\' -> x': {'type': 'cached', 'pose': 'pad'}},"
    "  'transitions': [{'from': 'slide', 'to': 'rest', 'when': 'speed < 1'},"
    "    {'from': 'rest', 'to': 'slide', 'when': 'speed > 3', 'duration': 0.5},"
    "    {'from': '*', 'to': '<img onerror=\xc3\xa9>\\' -> x', 'when': 'go'}]}}";

static sinew_graph *graph;
sinew_world *world;
sinew_character hero;
sinew_view *view;

int set_up(void **state) {
    if (enter_workspace(state)) return -1;
    write_graph("g.json", graph_text);
    return sinew_load_graph("g.json", NULL, &graph, NULL) ? -1 : 0;
}

int tear_down(void **state) {
    sinew_graph_release(graph);
    return leave_workspace(state);
}

static void idle(void) {
    sinew_view_idle(view);
}

sinew_character add_character(void) {
    sinew_character character;
    expect_ok(sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &character,
                                     &last_error));
    return character;
}

void start(sinew_view_desc desc) {
    expect_ok(sinew_world_create(NULL, &world, &last_error));
    hero = add_character();
    expect_ok(sinew_view_create(&desc, &view, &last_error));
    expect_ok(sinew_view_watch(view, hero, "hero", &last_error));
    aim_at(sinew_view_url(view));
    meanwhile = idle;
    open_page();
}

int stop(void **state) {
    (void)state;
    close_page();
    sinew_view_destroy(view);
    sinew_world_destroy(world);
    view = NULL;
    world = NULL;
    return 0;
}

void step_by(double dt) {
    expect_ok(sinew_world_step(world, dt, &last_error));
    expect_ok(sinew_character_apply_motion(hero, NULL, &last_error));
    for (sinew_event event; sinew_world_poll(world, &event);) sinew_view_note_event(view, &event);
    sinew_view_update(view, dt);
}

void step(int frames) {
    while (frames-- > 0) step_by(DT);
    catch_up();
}

void slide(void) {
    tell("{'type': 'set', 'param': 'speed', 'value': [4]}");
    tell("{'type': 'playState', 'machine': 'm', 'state': 'slide', 'fade': 0}");
}
