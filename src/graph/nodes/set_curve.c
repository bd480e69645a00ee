#include "graph/nodes/nodes.h"

enum { REPLACE, ADD, SCALE };
enum { MOST_CURVES = 256 };

typedef struct set_curve_node {
    const sinew_node *input;
    sinew_list curves;
    sinew_id *ids;
    uint32_t mode;
    sinew_alpha alpha;
} set_curve_node;

/* Only the values that are used are copied into the plan. */
typedef struct arguments {
    const set_curve_node *node;
    float values[MOST_CURVES];
} arguments;

#define OWNER set_curve_node
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change."),
    FIELD(curves, INPUT, "A value for each curve, by name.", .flags = REQUIRED | SINEW_FIELD_MAP,
          .min_items = 1, .max_items = MOST_CURVES),
    FIELD(mode, CHOICE, "What the value does to the curve.", .choices = "replace|add|scale"),
    FIELD(alpha, ALPHA, "How much of the change to apply.", .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    set_curve_node *node = definition;
    node->ids = sinew_build_allocate(b, node->curves.count, sizeof *node->ids);
    for (uint32_t i = 0; node->ids && i < node->curves.count; i++)
        node->ids[i] = sinew_id_of(node->curves.names[i]);
    needs->argument_size =
        (uint32_t)(offsetof(arguments, values) + node->curves.count * sizeof(float));
}

static void curve(sinew_curve_step *step, const void *data) {
    const set_curve_node *node = *(const set_curve_node *const *)data;
    const float *values = (const float *)((const char *)data + offsetof(arguments, values));
    for (uint32_t i = 0; i < node->curves.count; i++) {
        if (node->ids[i] != step->id) continue;
        float goal = node->mode == REPLACE ? values[i]
                     : node->mode == ADD   ? step->value + values[i]
                                           : step->value * values[i];
        step->value = step->value * (1 - step->weight) + goal * step->weight;
        step->present |= node->mode != SCALE;
    }
}

static const sinew_operation operation = {.name = "set_curve", .curve = curve};

static void update(sinew_update *u, const void *definition, void *state) {
    const set_curve_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a;
    a.node = node;
    for (uint32_t i = 0; i < node->curves.count; i++)
        a.values[i] = sinew_update_read(u, (const sinew_input *)node->curves.items + i);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &a, alpha);
}

const sinew_node_type sn_set_curve_node = {.name = "set_curve",
                                           .help = "Sets curves, and so morphs, from expressions.",
                                           .fields = fields,
                                           .definition_size = sizeof(set_curve_node),
                                           .needs.state_size = sizeof(float),
                                           .build = build,
                                           .update = update,
                                           .describe = sn_describe_alpha};
