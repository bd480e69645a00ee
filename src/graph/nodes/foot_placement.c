#include "graph/nodes/control.h"

#include <string.h>

typedef struct feet_node {
    const sinew_node *input, *node;
    sinew_alpha alpha;
    sn_legs_keys keys;
    sn_footing footing;
    sn_legs legs;
    double max_step, lock_height, lock_speed, max_slip, max_tilt, smooth;
    bool lock, corners;
} feet_node;

/* Two footfalls follow it: the one that a frame starts from, and the one that it leaves. */
typedef struct history {
    double pending; /* Seconds between those. */
    uint32_t before, has_run;
} history;

typedef struct arguments {
    const feet_node *node;
    const sn_instance *instance;
    history *history;
    uint8_t told, planted;
} arguments;

#define OWNER feet_node
#define POSITIVE .min = 1e-6, .max = 1e9
static const sinew_field fields[] = {
    FIELD(input, NODE, "The pose to change. Its floor is at y = 0."),
    LEGS_FIELDS,
    FIELD(max_step, NUMBER,
          "The ground is looked for this far above and below the character. By default, 0.6 of a "
          "leg.",
          POSITIVE),
    FIELD(corners, FLAG, "Always ask under a sole's four corners, not only near edges or at rest."),
    FIELD(max_tilt, NUMBER, "The most degrees that a sole tilts.", .fallback = 45, .min = 0.001,
          .max = 90),
    FIELD(smooth, NUMBER, "The half-life of the pelvis's easing, in seconds.", .fallback = 0.07,
          POSITIVE),
    FIELD(lock, FLAG, "Whether a planted foot stays where it is in the world.", .fallback = 1),
    FIELD(lock_height, NUMBER,
          "A foot is planted while its sole is below this. By default, 0.03 of a leg.", POSITIVE),
    FIELD(lock_speed, NUMBER,
          "And while it is slower than this plus half the body's speed. By default, half a leg a "
          "second.",
          POSITIVE),
    FIELD(max_slip, NUMBER,
          "A planted foot is dragged once the input is this far from it. By default, 0.3 of a leg.",
          POSITIVE),
    FIELD(alpha, ALPHA, "How much of the change to apply. Let it fall to 0 in the air.",
          .fallback = 1),
    {0}};

static void build(sinew_build *b, void *definition, sinew_node_needs *needs) {
    feet_node *node = definition;
    node->node = b->at.node;
    sinew_feet_options options = {(float)node->max_step,
                                  (float)node->lock_height,
                                  (float)node->lock_speed,
                                  (float)node->max_slip,
                                  (float)(node->max_tilt * SN_DEGREE),
                                  (float)node->smooth,
                                  .no_lock = !node->lock,
                                  .corners = node->corners};
    sinew_error cause;
    if (sn_build_legs(b, &node->keys, &node->legs))
        sn_node_passes(b, sn_prepare_footing(&options, &node->legs, &node->footing, &cause),
                       &cause);
    (void)needs;
}

static size_t history_size(const void *definition, const sinew_mesh *mesh) {
    (void)mesh;
    return sizeof(history) + 2 * sn_footfall_size(&((const feet_node *)definition)->legs);
}

static sn_footfall *footfall_of(const arguments *a, uint32_t which) {
    return (sn_footfall *)((char *)(a->history + 1) +
                           (which & 1) * sn_footfall_size(&a->node->legs));
}

/* An activation that has no history places its feet afresh in each frame. */
typedef struct memo {
    sn_step_memo own;
    uint32_t spare[(sizeof(sn_footfall) + SINEW_MAX_LEGS * sizeof(sn_foot)) / sizeof(uint32_t)];
} memo;

_Static_assert(sizeof(memo) <= SN_MEMO_BYTES, "the memo fits");

static memo *memo_of(const sinew_posing *posing) {
    return (void *)posing->asking->memo;
}

static uint32_t ask(const sinew_posing *posing, const void *data, sinew_ground_query *queries) {
    const arguments *a = data;
    memo *m = memo_of(posing);
    sn_stepping *step = &m->own.step;
    /* Field by field, as gcc clears a literal first with an instruction that is slow to start. */
    step->legs = &a->node->legs;
    step->footing = &a->node->footing;
    step->world = sn_drawn_at(a->instance);
    step->dt = 0;
    step->told = a->told;
    step->planted = a->planted;
    step->user = a->instance->user;
    if (a->history) {
        step->before = footfall_of(a, a->history->before);
        step->after = footfall_of(a, !a->history->before);
        step->dt = a->history->pending;
        a->history->has_run = true;
    } else {
        step->before = step->after = memset(m->spare, 0, sizeof m->spare);
    }
    return sn_ask_ground(posing, &m->own, queries);
}

static void place(sinew_posing *posing, const void *data) {
    (void)data;
    sn_place_feet(posing, &memo_of(posing)->own, posing->asking->queries);
}

static const sinew_operation operation = {.name = "foot_placement", .bones = place, .ask = ask};

bool sn_placed_feet(const sinew_call *call, const sinew_node **node, const sn_legs **legs,
                    const sn_footfall **footfall) {
    const arguments *a = call->arguments;
    if (call->operation != &operation || !a->history) return false;
    *node = a->node->node;
    *legs = &a->node->legs;
    *footfall = footfall_of(a, a->history->before ^ a->history->has_run);
    return (*footfall)->started;
}

static void update(sinew_update *u, const void *definition, void *state) {
    const feet_node *node = definition;
    float alpha = sinew_update_alpha(u, &node->alpha, state);
    arguments a = {node, u->instance, .history = sinew_update_history(u)};
    for (uint32_t i = 0; i < node->keys.legs.count; i++) {
        float planted = sn_read(u, &((const sn_leg_keys *)node->keys.legs.items)[i].planted);
        a.told |= (uint8_t)((planted >= 0) << i);
        a.planted |= (uint8_t)((planted >= 0.5f) << i);
    }
    history *h = a.history;
    if (h && alpha <= SN_WEIGHT_EPSILON) memset(h, 0, history_size(node, NULL));
    if (h && !u->preview)
        *h = (history){(h->has_run ? 0 : h->pending) + u->dt, h->before ^ h->has_run, false};
    /* They arrive while the rest of the graph runs. */
    for (size_t at = SN_CACHE_LINE; h && at < history_size(node, NULL); at += SN_CACHE_LINE)
        sn_prefetch(h, at);
    sinew_update_base(u, node->input);
    sinew_update_modify(u, &operation, &a, alpha);
}

const sinew_node_type sn_foot_placement_node = {
    .name = "foot_placement",
    .help = "Puts the feet on the game's ground, lowers the pelvis, and keeps planted feet still.",
    .fields = fields,
    .definition_size = sizeof(feet_node),
    .flags = SINEW_NODE_FULL,
    .needs = {.state_size = sizeof(float), .argument_size = sizeof(arguments)},
    .build = build,
    .update = update,
    .describe = sn_describe_alpha,
    .history_size = history_size};
