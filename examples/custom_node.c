/* A node of your own: "lean" rolls a bone towards an angle on a spring, so that a character sways
 * into a turn and settles. docs/custom-nodes.md walks through it. */
#include <mannequin.h>
#include <math.h>
#include <sinew/io.h>
#include <stddef.h>
#include <stdio.h>

/* The definition: what the graph says, shared by all characters. The table fills it. */
typedef struct lean_node {
    const sinew_node *input;
    sinew_skeleton_bone bone;
    sinew_input angle;
    double frequency, damping;
} lean_node;

static const sinew_field lean_fields[] = {
    {"input", SINEW_FIELD_NODE, offsetof(lean_node, input), .help = "The pose to lean."},
    {"bone", SINEW_FIELD_BONE, offsetof(lean_node, bone), .help = "Those below it follow.",
     .flags = SINEW_FIELD_REQUIRED},
    {"angle", SINEW_FIELD_INPUT, offsetof(lean_node, angle), .help = "Degrees to the right."},
    {"frequency", SINEW_FIELD_NUMBER, offsetof(lean_node, frequency), .help = "Swings a second.",
     .fallback = 1.5, .min = 0.01, .max = 10},
    {"damping", SINEW_FIELD_NUMBER, offsetof(lean_node, damping), .help = "Below 1, it overshoots.",
     .fallback = 0.5, .min = 0, .max = 10},
    {0}};

/* The state: one for each character, in its own block, and zero at the start. */
typedef struct lean_state {
    double angle, speed;
} lean_state;

/* The operation: it touches the bones, later and perhaps on another thread. */
typedef struct lean_arguments {
    sinew_skeleton_bone bone;
    sinew_quat turn;
} lean_arguments;

static void lean_bones(sinew_posing *posing, const void *arguments) {
    const lean_arguments *lean = arguments;
    sinew_transform bone = sinew_posing_model(posing, lean->bone);
    bone.rotation = sinew_quat_multiply(lean->turn, bone.rotation);
    sinew_posing_set_model(posing, lean->bone, bone);
}

static const sinew_operation lean_operation = {.name = "lean", .bones = lean_bones};

/* The trapezoid rule is stable at any step, and its plain arithmetic is the same everywhere. */
static void follow(const lean_node *node, lean_state *spring, double goal, double dt) {
    double half = fmin(dt, 0.1) / 2, rate = 2 * SINEW_PI * node->frequency;
    double pull = half * rate * rate, drag = half * (2 * node->damping * rate + pull);
    double speed = (spring->speed * (1 - drag) + 2 * pull * (goal - spring->angle)) / (1 + drag);
    spring->angle += half * (spring->speed + speed);
    spring->speed = speed;
}

/* The update: it decides, and writes the plan. */
static void lean_update(sinew_update *update, const void *definition, void *state) {
    const lean_node *node = definition;
    lean_state *spring = state;
    follow(node, spring, sinew_update_read(update, &node->angle), sinew_update_dt(update));

    lean_arguments arguments = {
        node->bone,
        sinew_quat_from_axis_angle((sinew_vec3){0, 0, 1}, spring->angle * SINEW_PI / 180)};
    sinew_update_base(update, node->input);
    sinew_update_modify(update, &lean_operation, &arguments, 1);
}

static void lean_describe(const void *definition, const void *state, char *text, size_t size) {
    (void)definition;
    snprintf(text, size, "%.1f degrees", ((const lean_state *)state)->angle);
}

static const sinew_node_type lean_type = {
    .name = "lean",
    .help = "Rolls a bone about the model's forward axis, on a spring.",
    .fields = lean_fields,
    .definition_size = sizeof(lean_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(lean_state), .argument_size = sizeof(lean_arguments)},
    .update = lean_update,
    .describe = lean_describe};

/* Graphs now use it like any other. With no "input", it leans the reference pose. */
static const char graph_file[] =
    "{\"sinew\": 1, \"params\": {\"turn\": 0},"
    " \"root\": {\"type\": \"lean\", \"bone\": \"Spine\", \"angle\": \"20 * turn\"}}";

static sinew_result sway(sinew_world *world, const sinew_graph *graph, sinew_error *error) {
    sinew_character hero;
    sinew_matrix head;
    if (sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &hero, error) ||
        sinew_character_set_float(hero, "turn", 1, error))
        return error->code;
    for (int frame = 1; frame <= 60; frame++) {
        if (sinew_world_step(world, 1.0 / 60, error) ||
            sinew_character_locate(hero, "Head", &head, error))
            return error->code;
        if (frame % 6 == 0)
            printf("%.1f s: the head is %.3f m to the right\n", frame / 60.0,
                   -sinew_matrix_translation(&head).x);
    }
    char dump[1024];
    sinew_character_dump_text(hero, dump, sizeof dump);
    fputs(dump, stdout);
    return SINEW_OK;
}

int main(void) {
    sinew_error error;
    sinew_model *model = NULL;
    sinew_graph *graph = NULL;
    sinew_world *world = NULL;
    const sinew_node_type *types[] = {&lean_type};
    sinew_extensions extensions = {.node_types = types, .node_type_count = 1};
    bool failed =
        mannequin_create(&model, &error) ||
        sinew_load_graph_memory(graph_file, sizeof graph_file - 1, "lean.json",
                                &(sinew_graph_options){.model = model, .extensions = &extensions},
                                &graph, &error) ||
        sinew_world_create(NULL, &world, &error) || sway(world, graph, &error);
    if (failed) fprintf(stderr, "%s\n", error.message);
    sinew_world_destroy(world);
    sinew_graph_release(graph);
    sinew_model_release(model);
    return failed;
}
