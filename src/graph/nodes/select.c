#include "graph/build/compiler.h"
#include "graph/nodes/nodes.h"
#include "graph/run/fade.h"

typedef struct select_node {
    sinew_list inputs;
    sinew_input index;
    sn_fade fade;
    uint32_t classes; /* Of bones, if the fade has a profile. */
    bool reset;
} select_node;

typedef struct select_state {
    double elapsed;
    uint32_t chosen, unused;
    float from[]; /* The weights when the choice changed: the plain ones, then each class's. */
} select_state;

#define OWNER select_node
static const sinew_field fields[] = {
    FIELD(inputs, NODE, "The poses to choose from.", .flags = REQUIRED | SINEW_FIELD_LIST,
          .min_items = 1, .max_items = 1024),
    FIELD(index, INPUT, "Which, from 0, rounded to the nearest. False is 0 and true is 1.",
          .flags = REQUIRED),
    FADE_FIELDS,
    RESET_FIELD,
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    select_node *node = definition;
    sn_check_fade(b, b->at.node->item, &node->fade);
    if (node->fade.profile != SINEW_NONE && !node->fade.inertial) {
        node->classes = b->graph->class_count;
        sn_room_add(&b->frame.room, sn_room_for_fade(b->graph), node->inputs.count + 1);
    }
    needs->state_size =
        (uint32_t)(sizeof(select_state) + (1 + node->classes) * node->inputs.count * sizeof(float));
}

/* Row 0 is the plain weights. */
static float weight_of(const sinew_update *u, const select_node *node, const select_state *s,
                       uint32_t row, uint32_t input) {
    float alpha = row ? sn_fade_alpha_in_class(u->graph, &node->fade, s->elapsed, row - 1)
                      : sn_fade_alpha(&node->fade, s->elapsed);
    return (1 - alpha) * s->from[row * node->inputs.count + input] +
           (input == s->chosen ? alpha : 0);
}

static void choose(sinew_update *u, const select_node *node, select_state *s, uint32_t chosen) {
    bool at_once = u->running->first || node->fade.inertial;
    for (uint32_t row = 0; row <= node->classes; row++) {
        for (uint32_t i = 0; i < node->inputs.count; i++)
            s->from[row * node->inputs.count + i] =
                at_once ? (float)(i == chosen) : sn_snap_weight(weight_of(u, node, s, row, i));
    }
    s->chosen = chosen;
    s->elapsed = at_once ? node->fade.duration : 0;
    if (node->fade.inertial && node->fade.duration > 0 && !u->running->first)
        sn_request_inertia(u, node->fade.duration, node->fade.profile);
}

static void update(sinew_update *u, const void *definition, void *state) {
    const select_node *node = definition;
    select_state *s = state;
    uint32_t chosen = (uint32_t)sn_clamp(floor(sinew_update_read(u, &node->index) + 0.5), 0,
                                         node->inputs.count - 1);
    if (u->running->first || chosen != s->chosen) choose(u, node, s, chosen);
    s->elapsed += u->dt;
    if (sn_fade_is_over(s->elapsed, node->fade.duration)) {
        /* So that an edit to a longer duration does not bring the fade back. */
        s->elapsed = FLT_MAX;
        sn_update_input(u, sn_input_at(&node->inputs, chosen), 1, node->reset);
        return;
    }
    sn_mix mix;
    sn_mix_begin(u, &mix, node->classes > 0);
    for (uint32_t i = 0; i < node->inputs.count; i++) {
        float *classes = sn_mix_classes(u, &mix);
        for (uint32_t k = 0; classes && k < node->classes; k++)
            classes[k] = weight_of(u, node, s, k + 1, i);
        if (sn_mix_enter(u, &mix, weight_of(u, node, s, 0, i), classes))
            sn_update_input(u, sn_input_at(&node->inputs, i), 1, node->reset);
        sn_mix_leave(u, &mix);
    }
}

static void describe(const void *definition, const void *state, char *text, size_t size) {
    const sn_fade *fade = &((const select_node *)definition)->fade;
    const select_state *s = state;
    snprintf(text, size, "index %u  alpha %.3f", s->chosen,
             (double)sn_fade_alpha(fade, s->elapsed));
}

static bool check_state(const void *definition, const void *state) {
    const select_node *node = definition;
    const select_state *s = state;
    bool sound = s->elapsed >= 0;
    for (uint32_t i = 0; i < (1 + node->classes) * node->inputs.count; i++)
        sound &= s->from[i] >= 0 && s->from[i] <= 1;
    return sound;
}

const sinew_node_type sn_select_node = {
    .name = "select",
    .help = "Plays one of its inputs, and fades when the choice changes.",
    .fields = fields,
    .definition_size = sizeof(select_node),
    .flags = SINEW_NODE_BLENDS | SN_NODE_FADES,
    .build = build,
    .update = update,
    .describe = describe,
    .check_state = check_state};
