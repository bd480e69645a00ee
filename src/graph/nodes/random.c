#include "graph/nodes/nodes.h"
#include "graph/run/fade.h"

typedef struct option {
    sinew_graph_clip clip;
    double chance;
} option;

typedef struct random_node {
    sinew_list clips;
    sinew_input rate;
    sn_fade fade;
    bool repeat;
} random_node;

/* The old clip, and the new one that fades in over it. */
typedef struct random_state {
    sinew_player players[2];
    double elapsed, duration;
    uint32_t options[2];
} random_state;

#define OWNER option
static const sinew_field option_fields[] = {
    FIELD(clip, CLIP, "One of \"clips\", or of the model's.", .flags = REQUIRED),
    FIELD(chance, NUMBER, "How likely it is, against the others.", .fallback = 1, .min = 1e-6,
          .max = 1e6),
    {0}};
#undef OWNER

#define OWNER random_node
static const sinew_field fields[] = {
    FIELD(clips, OBJECT, "Each a clip's name, or {\"clip\", \"chance\"}.",
          .flags = REQUIRED | SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, OF(option, option_fields),
          .min_items = 1),
    RATE_FIELD,
    KEYED_FIELD("duration", fade.duration, NUMBER,
                "Seconds of fade from each clip to the next; at most half of either.", SECONDS),
    KEYED_FIELD("curve", fade.curve, FADE, "The fade's shape."),
    FIELD(repeat, FLAG, "A clip may follow itself."),
    {0}};

static uint32_t pick(sinew_update *u, const random_node *node, uint32_t barred) {
    const option *options = node->clips.items;
    double total = 0;
    for (uint32_t i = 0; i < node->clips.count; i++) total += i == barred ? 0 : options[i].chance;
    double left = sinew_update_random(u) * total;
    uint32_t picked = 0;
    for (uint32_t i = 0; i < node->clips.count && left >= 0; i++) {
        if (i == barred) continue;
        picked = i;
        left -= options[i].chance;
    }
    return picked;
}

/* An edit may have shortened the list. */
static sinew_graph_clip clip_of(const random_node *node, uint32_t index) {
    return ((const option *)node->clips.items)[index % node->clips.count].clip;
}

static void move_on_if_ending(sinew_update *u, const random_node *node, random_state *s) {
    const sinew_player *current = &s->players[1];
    if (!current->id || current->rate == 0 || u->preview ||
        !sn_fade_is_over(s->elapsed, s->duration))
        return;
    double speed = fabsf(current->rate),
           left = (current->rate < 0 ? current->time : current->length - current->time) / speed;
    if (left > sn_min(node->fade.duration, current->length / speed / 2) + SN_TIME_EPSILON) return;
    s->options[0] = s->options[1];
    s->options[1] = pick(u, node, node->repeat ? UINT32_MAX : s->options[0]);
    s->players[0] = *current;
    s->players[1] = (sinew_player){0};
    s->elapsed = 0;
    double next_length = sinew_clip_duration(sinew_update_clip(u, clip_of(node, s->options[1])));
    s->duration =
        sn_min(node->fade.duration, sn_min(s->players[0].length, next_length) / speed / 2);
}

static void update(sinew_update *u, const void *definition, void *state) {
    const random_node *node = definition;
    random_state *s = state;
    if (u->running->first) s->options[1] = pick(u, node, UINT32_MAX);
    move_on_if_ending(u, node, s);
    sn_fade fade = {.duration = s->duration, .curve = node->fade.curve};
    s->elapsed = sn_min(s->elapsed + u->dt, s->duration);
    float alpha = sn_snap_weight(sn_fade_alpha(&fade, s->elapsed)),
          rate = sinew_update_read(u, &node->rate);
    for (uint32_t i = alpha == 1; i < 2; i++) {
        sinew_weighted_clip clip = {clip_of(node, s->options[i]), i ? alpha : 1 - alpha};
        sinew_update_play(
            u, &(sinew_playing){&clip, &s->players[i], 1, 1, rate, SINEW_LOOP_NEVER, .time = -1});
    }
    if (alpha == 1) s->players[0] = (sinew_player){0};
}

static bool check_state(const void *definition, const void *state) {
    const random_state *s = state;
    (void)definition;
    return s->elapsed >= 0 && s->duration >= 0 && isfinite(s->elapsed + s->duration);
}

const sinew_node_type sn_random_node = {
    .name = "random",
    .help = "Plays one clip after another, chosen by the character's seed.",
    .fields = fields,
    .definition_size = sizeof(random_node),
    .flags = SINEW_NODE_BLENDS,
    .needs = {.state_size = sizeof(random_state), .players = 2},
    .update = update,
    .check_state = check_state};
