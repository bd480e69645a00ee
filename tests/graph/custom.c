/* Node types of the host's own. */
#include "harness.h"

typedef struct slide_node {
    const sinew_node *input;
    sinew_skeleton_bone bone;
    sinew_input speed;
    sinew_alpha alpha;
    double *origin;
} slide_node;

typedef struct slide_state {
    double distance;
    float alpha;
} slide_state;

typedef struct shift {
    sinew_skeleton_bone bone;
    float x;
} shift;

static void shift_bone(sinew_posing *posing, const void *arguments) {
    const shift *by = arguments;
    sinew_transform own = sinew_posing_local(posing, by->bone);
    own.translation.x += by->x;
    sinew_posing_set_local(posing, by->bone, own);
}

static const sinew_operation shift_operation = {.name = "shift", .bones = shift_bone};

static void slide_build(sinew_build *build, void *definition, sinew_node_needs *needs) {
    slide_node *node = definition;
    if (sinew_skeleton_get_bone(sinew_build_skeleton(build), node->bone).parent == SINEW_NONE)
        sinew_build_fail(build, "bone", "the %s cannot slide", "root");
    node->origin = sinew_build_allocate(build, 1, sizeof *node->origin);
    if (node->origin && sinew_build_has(build, "alpha")) *node->origin = 10;
    needs->state_size = sizeof(slide_state);
}

static void slide_latch(const void *definition, void *latched, void *character_user) {
    (void)definition;
    if (character_user) *(float *)latched = (*(float *)character_user)++;
}

static void slide_initialize(sinew_update *update, const void *definition, void *state) {
    (void)update;
    ((slide_state *)state)->distance += *((const slide_node *)definition)->origin;
}

static void slide_update(sinew_update *update, const void *definition, void *state) {
    const slide_node *node = definition;
    slide_state *s = state;
    s->distance += sinew_update_read(update, &node->speed) * sinew_update_dt(update);
    shift by = {node->bone, (float)s->distance + *(const float *)sinew_update_latched(update)};
    sinew_update_base(update, node->input);
    sinew_update_modify(update, &shift_operation, &by,
                        sinew_update_alpha(update, &node->alpha, &s->alpha));
}

static void slide_describe(const void *definition, const void *state, char *text, size_t size) {
    (void)definition;
    snprintf(text, size, "slid %g", ((const slide_state *)state)->distance);
}

static const sinew_field slide_fields[] = {
    {.name = "input", .kind = SINEW_FIELD_NODE, .offset = offsetof(slide_node, input)},
    {.name = "bone",
     .kind = SINEW_FIELD_BONE,
     .offset = offsetof(slide_node, bone),
     .flags = SINEW_FIELD_REQUIRED},
    {.name = "speed",
     .kind = SINEW_FIELD_INPUT,
     .offset = offsetof(slide_node, speed),
     .flags = SINEW_FIELD_BOUND},
    {.name = "alpha",
     .kind = SINEW_FIELD_ALPHA,
     .offset = offsetof(slide_node, alpha),
     .fallback = 1},
    {0}};

/* Moves a bone along X at a speed, from 10 if it has an alpha, plus what the character's user
 * counts. */
static const sinew_node_type slide_type = {
    .name = "slide",
    .fields = slide_fields,
    .definition_size = sizeof(slide_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.argument_size = sizeof(shift), .latched_size = sizeof(float)},
    .build = slide_build,
    .pre_update = slide_latch,
    .initialize = slide_initialize,
    .update = slide_update,
    .describe = slide_describe};

typedef struct pair_node {
    const sinew_node *input, *other;
    sinew_graph_clip clip;
    int32_t fault;
} pair_node;

static const sinew_field pair_fields[] = {
    {.name = "input", .kind = SINEW_FIELD_NODE, .offset = offsetof(pair_node, input)},
    {.name = "other", .kind = SINEW_FIELD_NODE, .offset = offsetof(pair_node, other)},
    {.name = "clip", .kind = SINEW_FIELD_CLIP, .offset = offsetof(pair_node, clip)},
    {.name = "fault", .kind = SINEW_FIELD_INTEGER, .offset = offsetof(pair_node, fault)},
    {0}};

/* The hip's x in the last update, and in this one. */
typedef struct lag_history {
    float before, now;
} lag_history;

static void lag_bones(sinew_posing *posing, const void *arguments) {
    lag_history *history = *(lag_history *const *)arguments;
    sinew_transform hip = sinew_posing_local(posing, (sinew_skeleton_bone){HIP});
    history->now = hip.translation.x;
    hip.translation.x = history->before;
    sinew_posing_set_local(posing, (sinew_skeleton_bone){HIP}, hip);
}

static void lag_update(sinew_update *update, const void *definition, void *state) {
    static const sinew_operation operation = {.bones = lag_bones};
    (void)state;
    lag_history *history = sinew_update_history(update);
    sinew_update_base(update, ((const pair_node *)definition)->input);
    if (!history) return;
    assert_int_equal((uintptr_t)history % 64, 0);
    history->before = history->now;
    sinew_update_modify(update, &operation, (const void *)&history, 1);
}

static size_t lag_size(const void *definition, const sinew_mesh *mesh) {
    (void)definition;
    (void)mesh;
    return sizeof(lag_history);
}

static const sinew_node_type lag_type = {.name = "lag",
                                         .fields = pair_fields,
                                         .definition_size = sizeof(pair_node),
                                         .needs.argument_size = sizeof(void *),
                                         .update = lag_update,
                                         .history_size = lag_size};

static void take_tail(sinew_posing *posing, const void *arguments) {
    (void)arguments;
    sinew_posing_set_local(posing, (sinew_skeleton_bone){HIP},
                           sinew_posing_other(posing, (sinew_skeleton_bone){TAIL}));
}

static void graft_update(sinew_update *update, const void *definition, void *state) {
    static const sinew_operation operation = {.bones = take_tail};
    (void)state;
    const pair_node *node = definition;
    sinew_update_base(update, node->input);
    sinew_update_over(update, node->other,
                      sinew_op_merge(sinew_update_call(update, &operation, NULL), 0.5f));
}

static const sinew_node_type graft_type = {.name = "graft",
                                           .fields = pair_fields,
                                           .definition_size = sizeof(pair_node),
                                           .update = graft_update};

enum {
    NO_FAULT,
    TOO_MANY_TERMS,
    TOO_MANY_PLAYS,
    TOO_MANY_CALLS,
    UNKNOWN_CLIP,
    BAD_TIME,
    ADDS_A_FULL_POSE,
    NO_OPERATION,
    OPENS_A_SUM,
    UPDATES_AGAIN,
    FAULT_COUNT
};

/* Half its input and half its clip, unless it is told to go wrong. */
static void half_update(sinew_update *update, const void *definition, void *state) {
    const pair_node *node = definition;
    sinew_weighted_clip clip = {{node->fault == UNKNOWN_CLIP ? 999 : node->clip.index}, 0.5f};
    sinew_playing playing = {&clip, state, 1, 1, 2, .time = node->fault == BAD_TIME ? NAN : 0};
    sinew_update_child(update, node->input, 0.5f);
    sinew_update_play(update, &playing);
    for (int i = 0; i < 1000; i++) {
        if (node->fault == TOO_MANY_TERMS) sinew_update_child(update, NULL, 0.5f);
        if (node->fault == TOO_MANY_PLAYS) sinew_update_play(update, &playing);
        if (node->fault == TOO_MANY_CALLS) sinew_update_modify(update, &shift_operation, NULL, 1);
        if (node->fault == UPDATES_AGAIN) sinew_update_child(update, node->input, 0.5f);
    }
    if (node->fault == ADDS_A_FULL_POSE)
        sinew_update_over(update, node->other, sinew_op_add(NULL, 1));
    if (node->fault == NO_OPERATION) sinew_update_modify(update, NULL, NULL, 1);
    if (node->fault == OPENS_A_SUM) sinew_update_over(update, node->other, sinew_op_reference(1));
}

static const sinew_node_type half_type = {
    .name = "half",
    .fields = pair_fields,
    .definition_size = sizeof(pair_node),
    .needs = {.state_size = sizeof(sinew_player), .players = 1},
    .update = half_update};

static void offer_types(void) {
    static const sinew_node_type *const types[] = {&slide_type, &lag_type, &graft_type, &half_type};
    stage.extensions = (sinew_extensions){.node_types = types, .node_type_count = 4};
}

static void each_activation_and_character_has_its_own_state(void **state) {
    (void)state;
    offer_types();
    start("params: {v: 1}, root: " MACHINE(
        "states: {a: {type: slide, input: @x0, bone: hip, speed: v, alpha: 1}}"));
    expect_x(10);
    expect_xs(1, 11, 12);
    play("a", 4);
    expect_xs(1, 0.75 * 13 + 0.25 * 11);
    expect_text(dump(), "slide  weight 0.750  slid 13");
    expect_text(dump(), "slide  weight 0.250  slid 11");
    expect_text(dump(), "modify by shift");
    hero = character_of(sinew_character_graph(hero));
    expect_xs(1, 11);
    expect_ok(sinew_character_edit(hero, edit_of_hero(), &last_error));
    expect_xs(1, 12);
}

static void outside_data_is_latched_before_every_update(void **state) {
    (void)state;
    offer_types();
    float count = 0;
    sinew_character_desc desc = {
        .graph = graph_of(PARAMS "root: {type: select, index: on, "
                                 "inputs: [@x0, {type: slide, input: @x0, bone: hip, speed: v}]}"),
        .user = &count};
    expect_ok(sinew_character_create(stage.world, &desc, &hero, &last_error));
    count = 5;
    expect_xs(1, 0, 0);
    set("on", true);
    expect_xs(1, 7, 8);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_near(count, 9, 0);
}

static void a_history_lasts_until_a_teleport(void **state) {
    (void)state;
    offer_types();
    start("root: {type: lag, input: @fast}");
    expect_xs(0.1, 0, 1, 2);
    expect_ok(sinew_world_evaluate(stage.world, &last_error));
    expect_x(2);
    expect_ok(sinew_character_place(hero, sinew_transform_identity(), true, &last_error));
    expect_xs(0.1, 0, 4);
}

static void only_the_two_newest_activations_have_a_history(void **state) {
    (void)state;
    offer_types();
    start("root: " MACHINE("states: {a: {type: lag, input: @x10}}"));
    steps(2, 1);
    play("a", 4);
    expect_xs(1, 7.5);
    play("a", 4);
    expect_xs(1, 7.5, 10);
}

static void a_node_merges_two_inputs_inside_a_blend(void **state) {
    (void)state;
    offer_types();
    start("root: {type: blend, alpha: 0.5, inputs: [@x1, {type: graft, input: @x2, other: @x20}]}");
    expect_xs(0.1, (1 + 11) / 2.0);
    expect_near(local(TAIL).translation.x, 1.5, 1e-6);
}

static void a_node_plays_clips_that_can_be_sought_and_overridden(void **state) {
    (void)state;
    offer_types();
    start("root: {type: half, name: own, input: @x0, clip: ramp}");
    expect_xs(0.1, 0.1);
    expect_ok(sinew_character_seek(hero, "own", 0.5, &last_error));
    expect_ok(sinew_character_override(hero, &(sinew_override){.clip = "ramp", .with = "fast"}, 1,
                                       &last_error));
    expect_xs(0.1, 3.5);
}

static void a_node_that_breaks_its_plan_shows_the_reference_pose(void **state) {
    (void)state;
    offer_types();
    for (int fault = NO_FAULT + 1; fault < FAULT_COUNT; fault++) {
        start(PARAMS
              "poses: {p: @x1}, root: {type: select, index: on, "
              "inputs: [@x3, {type: half, fault: %d, clip: ramp, other: @x2, input: " MACHINE(
                  "states: {a: {type: blend, alpha: 0.5, inputs: [@x1, {type: cached, "
                  "pose: p}]}}, transitions: [{from: a, to: a, reenter: true, duration: 1}]") "}]}",
              fault);
        set("on", true);
        expect_xs(0.1, 100, 100);
        assert_int_equal(sinew_character_get_warnings(hero).broken_plans, 2);
        expect_text(dump(), "broke the plan");
        set("on", false);
        expect_xs(0.1, 3);
    }
}

static void a_type_checks_its_own_keys(void **state) {
    (void)state;
    offer_types();
    sinew_graph *graph;
    expect_error(try_graph(PARAMS "root: {type: slide, bone: root, speed: v}", &graph),
                 SINEW_ERROR_BAD_DATA, "root.bone: the root cannot slide");
    expect_error(try_graph("root: {type: slide, bone: hip, speed: 1}", &graph),
                 SINEW_ERROR_BAD_DATA, "root.speed: this must follow a parameter");
    expect_error(try_graph("root: {type: slid}", &graph), SINEW_ERROR_NOT_FOUND,
                 "Did you mean \"slide\"?");

    sinew_node_type type = half_type;
    const sinew_node_type *types[] = {&type};
    stage.extensions = (sinew_extensions){.node_types = types, .node_type_count = 1};
    type.needs.players = 2;
    expect_error(try_graph("root: {type: half}", &graph), SINEW_ERROR_INVALID_ARGUMENT,
                 "no room for its players");
    type.update = NULL;
    expect_error(try_graph("root: @x0", &graph), SINEW_ERROR_INVALID_ARGUMENT, "update");
}

static void fields_must_lie_inside_their_struct(void **state) {
    (void)state;
    sinew_field fields[] = {{.name = "pair", .kind = SINEW_FIELD_OBJECT, .fields = pair_fields},
                            {0}};
    sinew_node_type type = graft_type;
    const sinew_node_type *types[] = {&type};
    stage.extensions = (sinew_extensions){.node_types = types, .node_type_count = 1};
    sinew_graph *graph;
    for (const sinew_field *field = pair_fields; field->name; field++) {
        type.definition_size = field->offset;
        char cause[100];
        snprintf(cause, sizeof cause, "node type \"graft\": field \"%s\" lies outside",
                 field->name);
        expect_error(try_graph("root: {type: graft}", &graph), SINEW_ERROR_INVALID_ARGUMENT, cause);
    }
    type.definition_size = sizeof(pair_node);
    type.fields = fields;
    expect_error(try_graph("root: {type: graft}", &graph), SINEW_ERROR_INVALID_ARGUMENT, "`size`");
    fields[0].size = sizeof(pair_node);
    graph_of("root: {type: graft}");
}

static void arguments_with_no_room_break_the_plan(void **state) {
    (void)state;
    static sinew_node_type type;
    static const sinew_node_type *const types[] = {&type};
    type = slide_type;
    type.needs.argument_size = 0;
    stage.extensions = (sinew_extensions){.node_types = types, .node_type_count = 1};
    start("params: {v: 1}, root: {type: slide, input: @x0, bone: hip, speed: v}");
    expect_xs(1, 100, 100);
    assert_int_equal(sinew_character_get_warnings(hero).broken_plans, 2);
    expect_text(dump(), "broke the plan");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(each_activation_and_character_has_its_own_state),
        GRAPH_TEST(outside_data_is_latched_before_every_update),
        GRAPH_TEST(a_history_lasts_until_a_teleport),
        GRAPH_TEST(only_the_two_newest_activations_have_a_history),
        GRAPH_TEST(a_node_merges_two_inputs_inside_a_blend),
        GRAPH_TEST(a_node_plays_clips_that_can_be_sought_and_overridden),
        GRAPH_TEST(a_node_that_breaks_its_plan_shows_the_reference_pose),
        GRAPH_TEST(a_type_checks_its_own_keys),
        GRAPH_TEST(fields_must_lie_inside_their_struct),
        GRAPH_TEST(arguments_with_no_room_break_the_plan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
