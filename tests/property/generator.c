/* Random graphs. Each comment that starts with "Open" names a case that the rules do not settle,
 * and that a settled graph therefore avoids.
 *
 * Each random number is drawn in a statement of its own: C leaves the order within one open. */
#include "generator_writer.h"

#include <string.h>

enum { MASKS = 3, PROFILES = 3, MOST_POSES = 2, MOST_STATES = 5, MOST_ACTIVATIONS = 400 };

typedef enum kind { FULL, ADDITIVE, MODEL_ADDITIVE } kind;

typedef struct place {
    kind kind;
    uint32_t depth;
    uint32_t copies; /* How many activations may hold this node at once. */
} place;

static void set_pair(sinew_item *item, const char *key, double first, double second) {
    sinew_item *list = sinew_item_list(item, key);
    sinew_item_set_number(list, NULL, first);
    sinew_item_set_number(list, NULL, second);
}

/* A number that is mostly from 0 to 1, and exact in floats. */
static void set_input(writer *w, sinew_item *item, const char *key) {
    if (CHANCE(5)) {
        sinew_item_set_number(item, key, BELOW(9) / 8.0);
    } else {
        sinew_item_set_text(item, key,
                            ONE_OF("f0", "f1", "f2", "f0", "f1", "f2", "b0", "1 - f1", "f0 * f2",
                                   "(f1 + f2) / 2", "f2 - 0.5 * b1"));
    }
}

static void set_alpha(writer *w, sinew_item *node, const char *key) {
    if (!CHANCE(3)) {
        set_input(w, node, key);
        return;
    }
    sinew_item *alpha = sinew_item_object(node, key);
    if (CHANCE(3)) {
        set_name(w, alpha, "value", "b", GEN_BOOLS);
        sinew_item_set_number(alpha, "blend_in", BETWEEN(0.05f, 0.4f));
        sinew_item_set_number(alpha, "blend_out", BETWEEN(0.05f, 0.4f));
        return;
    }
    set_input(w, alpha, "value");
    if (CHANCE(3)) set_pair(alpha, "from", -0.25, 1.75);
    if (sinew_item_get(alpha, "from") && CHANCE(2)) set_pair(alpha, "to", 1, 0.25);
    if (CHANCE(3)) sinew_item_set_number(alpha, "scale", 1.5);
    if (CHANCE(3)) sinew_item_set_number(alpha, "bias", -0.125);
    if (CHANCE(3)) set_pair(alpha, "clamp", 0.125, 0.75);
    if (CHANCE(2)) sinew_item_set_number(alpha, "smooth", BETWEEN(0.03f, 0.3f));
}

void set_fade(writer *w, sinew_item *item) {
    sinew_item_set_number(item, "duration", CHANCE(2) ? 0.05 * BELOW(8) : BETWEEN(0.02f, 0.6f));
    if (CHANCE(6)) {
        sinew_item *points = sinew_item_list(item, "curve");
        set_pair(points, NULL, 0, 0);
        set_pair(points, NULL, 0.375, BETWEEN(0.1f, 0.9f));
        set_pair(points, NULL, 1, 1);
    } else if (CHANCE(2)) {
        sinew_item_set_text(item, "curve", ONE_OF("linear", "smoothstep", "ease_in", "ease_out"));
    }
    bool inertial = CHANCE(4);
    if (inertial) sinew_item_set_bool(item, "inertial", true);
    /* The last profile is in weight mode, which an inertial switch does not take. */
    if (w->profiles && CHANCE(2)) set_name(w, item, "profile", "profile", PROFILES - inertial);
}

/* Open: whether a late start, or playing backwards, counts towards an exit time. */
static bool may_start_anywhere(const writer *w) {
    return w->open || !w->exit_times;
}

static void set_playing(writer *w, sinew_item *node) {
    if (CHANCE(3)) {
        sinew_item_set_text(node, "rate",
                            may_start_anywhere(w) ? ONE_OF("f0 * 2", "f1 - 0.5", "-1", "1.5")
                                                  : ONE_OF("f0 + 0.25", "b1", "1.5"));
    }
    if (CHANCE(4)) sinew_item_set_bool(node, "loop", CHANCE(2));
    maybe_sync(w, node);
}

static void set_clip(writer *w, sinew_item *item, kind k) {
    static const char *const stems[] = {"full", "added", "aim"};
    set_name(w, item, "clip", stems[k], k == ADDITIVE ? 3 : GEN_MOVING_CLIPS);
}

/* On two axes the samples lie around a rough circle, perhaps with one inside. So no triangle is a
 * sliver, and no four samples are on one circle, where rounding would pick the diagonal. */
static void set_samples(writer *w, sinew_item *node, kind k, bool plane) {
    sinew_item *samples = sinew_item_list(node, "samples");
    uint32_t count = plane ? 3 + BELOW(3) : 1 + BELOW(4), first = BELOW(count);
    uint32_t inside = plane && CHANCE(2);
    for (uint32_t i = 0; i < count + inside; i++) {
        sinew_item *sample = sinew_item_object(samples, NULL);
        set_clip(w, sample, k);
        double share = ((first + i) % count + (double)BETWEEN(0, 0.2f)) / count;
        if (!plane) {
            sinew_item_set_number(sample, "at", (float)share);
            continue;
        }
        float radius = i < count ? BETWEEN(0.5f, 0.7f) : 0.05f;
        sinew_quat q = sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, 12.566 * share);
        set_pair(sample, "at", 0.5f + radius * q.w, 0.5f + 1.5f * radius * q.x);
    }
}

static void write_space(writer *w, sinew_item *node, place at) {
    bool plane = CHANCE(2);
    set_input(w, node, "x");
    if (plane) set_input(w, node, "y");
    set_samples(w, node, at.kind, plane);
    set_playing(w, node);
    /* Open: which way round a wrapping axis is smoothed, and whose seconds a start is in. */
    bool wraps = !plane && CHANCE(3);
    if (wraps) sinew_item_set_number(node, "wrap", 1);
    if ((w->open || !wraps) && CHANCE(3)) sinew_item_set_number(node, "smooth_x", 0.125);
    if (plane && CHANCE(3)) sinew_item_set_number(node, "smooth_y", 0.25);
    if (w->open && CHANCE(4)) sinew_item_set_number(node, "start", 0.2);
}

static void write_clip(writer *w, sinew_item *node, place at) {
    set_clip(w, node, at.kind);
    set_playing(w, node);
    if (may_start_anywhere(w) && CHANCE(4)) sinew_item_set_number(node, "start", BETWEEN(0, 0.39f));
}

static void write_clip_at(writer *w, sinew_item *node, place at) {
    set_clip(w, node, at.kind);
    /* Off the clips' ends. Open: whether a seek to the end of a loop shows its end or its start. */
    sinew_item_set_text(node, "time", ONE_OF("f0 + 0.0078125", "f1 * 2 - 0.0078125"));
    maybe_flag(w, node, "normalized", 2);
    maybe_flag(w, node, "sweep", 2);
    maybe_sync(w, node);
}

static void write_random(writer *w, sinew_item *node, place at) {
    for (uint32_t i = 0, count = 1 + BELOW(3); i < count; i++)
        set_clip(w, sinew_item_object(sinew_item_list(node, "clips"), NULL), at.kind);
    sinew_item_set_number(node, "duration", 0.05 * BELOW(5));
}

static void write_cached(writer *w, sinew_item *node, place at) {
    (void)at;
    uint32_t pose = w->first_readable_pose + BELOW(w->poses - w->first_readable_pose);
    sinew_item_set_text(node, "pose", numbered("pose", pose).text);
}

static const char *write_node(writer *w, sinew_item *parent, const char *key, place at);

static void write_inputs(writer *w, sinew_item *node, uint32_t count, place at) {
    for (uint32_t i = 0; i < count; i++) write_node(w, sinew_item_list(node, "inputs"), NULL, at);
    maybe_flag(w, node, "reset", 3);
}

static void write_blend(writer *w, sinew_item *node, place at) {
    set_alpha(w, node, "alpha");
    write_inputs(w, node, 2, at);
}

static void write_mix(writer *w, sinew_item *node, place at) {
    uint32_t count = 1 + BELOW(4);
    for (uint32_t i = 0; i < count; i++) set_input(w, sinew_item_list(node, "weights"), NULL);
    write_inputs(w, node, count, at);
}

static void write_select(writer *w, sinew_item *node, place at) {
    sinew_item_set_text(node, "index", ONE_OF("n", "n", "b0", "f0 * 2 + 0.03125"));
    set_fade(w, node);
    write_inputs(w, node, 2 + BELOW(2), at);
}

static void set_overlay(writer *w, sinew_item *node, place at) {
    if (!CHANCE(8)) write_node(w, node, "base", at);
    if (!CHANCE(4)) set_alpha(w, node, "weight");
    if (!CHANCE(3)) set_name(w, node, "mask", "mask", MASKS);
}

static void write_layer(writer *w, sinew_item *node, place at) {
    set_overlay(w, node, at);
    write_node(w, node, "over", at);
    if (at.kind == FULL && CHANCE(2)) sinew_item_set_text(node, "space", "model");
    sinew_item_set_text(node, "curves", ONE_OF("blend", "override", "max", "base"));
    maybe_flag(w, node, "reset", 3);
}

static void write_additive(writer *w, sinew_item *node, place at) {
    set_overlay(w, node, at);
    bool local = strcmp(sinew_item_text(sinew_item_get(node, "type")), "additive") == 0;
    at.kind = local ? ADDITIVE : MODEL_ADDITIVE;
    write_node(w, node, "add", at);
    maybe_flag(w, node, "reset", 3);
}

static void write_difference(writer *w, sinew_item *node, place at) {
    at.kind = FULL;
    write_node(w, node, "input", at);
    if (!CHANCE(3)) write_node(w, node, "base", at);
}

static void write_aim(writer *w, sinew_item *node, place at) {
    bool plane = !CHANCE(3);
    set_overlay(w, node, at);
    set_input(w, node, "yaw");
    if (plane) set_input(w, node, "pitch");
    set_samples(w, node, MODEL_ADDITIVE, plane);
    if (CHANCE(3)) sinew_item_set_number(node, "smooth", 0.125);
}

static void write_inertial(writer *w, sinew_item *node, place at) {
    write_node(w, node, "input", at);
    if (CHANCE(2)) sinew_item_set_text(node, "method", "dead_blend");
    if (CHANCE(2)) sinew_item_set_number(node, "half_life", BETWEEN(0.02f, 0.15f));
    if (CHANCE(4)) set_name(w, sinew_item_list(node, "exclude_bones"), NULL, "bone", GEN_BONES);
    if (CHANCE(4)) set_name(w, sinew_item_list(node, "exclude_curves"), NULL, "curve", GEN_CURVES);
}

static void write_modify(writer *w, sinew_item *node, place at) {
    write_node(w, node, "input", at);
    set_name(w, node, "bone", "bone", GEN_BONES);
    set_alpha(w, node, "alpha");
    sinew_item_set_text(node, "mode", ONE_OF("add", "replace"));
    const char *space = ONE_OF("parent", "model", "world", "bone");
    sinew_item_set_text(node, "space", space);
    /* Open: whether a move in the bone's own frame comes before or after its turn and scaling. */
    uint32_t channels = 1 + BELOW(7);
    if (!w->open && strcmp(space, "bone") == 0 && channels != 1) channels &= 6;
    for (int i = 0; i < 3 && (channels & 1); i++)
        set_input(w, sinew_item_list(node, "translation"), NULL);
    if (channels & 2) sinew_item_set_text(node, "rotation", "turn");
    for (int i = 0; i < 3 && (channels & 4); i++)
        sinew_item_set_number(sinew_item_list(node, "scale"), NULL, BETWEEN(0.8f, 1.2f));
    if ((channels & 2) && CHANCE(3)) {
        sinew_item_set_text(node, "rotation_mode", ONE_OF("add", "replace"));
        sinew_item_set_text(node, "rotation_space", ONE_OF("parent", "model", "world", "bone"));
    }
}

static void write_copy(writer *w, sinew_item *node, place at) {
    write_node(w, node, "input", at);
    uint32_t from = BELOW(GEN_BONES), to = (from + 1 + BELOW(GEN_BONES - 1)) % GEN_BONES;
    sinew_item_set_text(node, "from", numbered("bone", from).text);
    sinew_item_set_text(node, "to", numbered("bone", to).text);
    if (CHANCE(2)) sinew_item_set_bool(node, ONE_OF("translation", "rotation", "scale"), false);
    sinew_item_set_text(node, "space", ONE_OF("model", "parent"));
    set_alpha(w, node, "alpha");
}

static void write_set_curve(writer *w, sinew_item *node, place at) {
    write_node(w, node, "input", at);
    for (uint32_t i = 0, chosen = 1 + BELOW(7); i < GEN_CURVES; i++) {
        if (chosen >> i & 1)
            set_input(w, sinew_item_object(node, "curves"), numbered("curve", i).text);
    }
    sinew_item_set_text(node, "mode", ONE_OF("replace", "add", "scale"));
    set_alpha(w, node, "alpha");
}

static void write_slot(writer *w, sinew_item *node, place at) {
    set_name(w, node, "name", "slot", GEN_SLOTS);
    maybe_flag(w, node, "always_update", 3);
    write_node(w, node, "input", at);
}

static const char *some_condition(writer *w, bool in_conduit) {
    if (w->eventful && CHANCE(8)) return "in_window('window0')";
    /* Open: what the time in a conduit is. */
    if (!in_conduit && CHANCE(6)) return ONE_OF("state_time > 0.15625", "state_time >= 0.40625");
    return ONE_OF("t0", "t1", "t0", "t1", "b0", "!b0", "b1", "!b1", "t0 && b1", "t1 && !b0",
                  "t0 && t1", "f0 > 0.53125", "f1 < 0.28125", "n == 1", "n >= 2 || f2 > 0.90625");
}

typedef struct states {
    short_name names[MOST_STATES];
    const char *types[MOST_STATES];
    uint32_t count;
    bool conduits_reenter;
} states;

static bool is_a(const states *s, uint32_t state, const char *type) {
    return state < s->count && strcmp(s->types[state], type) == 0;
}

/* Open: what an offset does to a state that has several clips, or whose clips start later. */
static bool takes_offset(const writer *w, const states *s, uint32_t state) {
    return w->open || (may_start_anywhere(w) && is_a(s, state, "clip"));
}

/* `from` past the last state stands for any. */
static void write_transition(writer *w, sinew_item *machine, const states *s, uint32_t from) {
    uint32_t to = BELOW(s->count);
    bool leaves_conduit = is_a(s, from, "conduit"), enters_conduit = is_a(s, to, "conduit");
    bool timed = w->timed && !leaves_conduit && CHANCE(2);
    const char *when = CHANCE(timed ? 2 : 12) ? NULL : some_condition(w, leaves_conduit);
    sinew_item *t = sinew_item_add_transition(machine, from < s->count ? s->names[from].text : "*",
                                              s->names[to].text, when, 0);
    set_fade(w, t);
    if (CHANCE(2)) sinew_item_set_number(t, "priority", (double)BELOW(3) - 1);
    if (takes_offset(w, s, to) && CHANCE(3)) sinew_item_set_number(t, "offset", BETWEEN(0, 0.39f));
    bool by_exit_time = timed && w->exit_times && CHANCE(2);
    if (by_exit_time) sinew_item_set_number(t, "exit_time", BETWEEN(0.1f, 1.6f));

    /* Open: which link of a chain through conduits says whether it re-enters, how it may be
     * interrupted, and how long before the end it starts. */
    if (!w->open && (leaves_conduit || enters_conduit)) {
        sinew_item_set_bool(t, "reenter", s->conduits_reenter);
        return;
    }
    if (timed && !by_exit_time) sinew_item_set_bool(t, "at_end", true);
    if (timed) maybe_flag(w, t, "relative", 4);
    maybe_flag(w, t, "reenter", from == to ? 1 : 3);
    if (CHANCE(2)) {
        sinew_item_set_text(t, "interruption",
                            ONE_OF("source", "source_first", "target_first", "none"));
        maybe_flag(w, t, "ordered", 3);
    }
}

static void write_machine(writer *w, sinew_item *machine, place at) {
    short_name name = numbered("m", w->machines++);
    sinew_item_set_text(machine, "name", name.text);
    uint32_t most = at.copies > 1 || CHANCE(2) ? 2 + BELOW(3) : 8;
    if (most != 8) sinew_item_set_number(machine, "max_active", most);
    if (CHANCE(3)) sinew_item_set_number(machine, "max_transitions", 1 + BELOW(4));
    maybe_flag(w, machine, "keep_state", 3);
    maybe_flag(w, machine, "skip_first_fade", 3);
    /* Open: which copy of a nested machine takes a command, and how the states around it fade. */
    bool playable = w->open || at.copies == 1;
    at.copies *= most;
    w->activations += at.copies;

    states s = {.count = 2 + BELOW(MOST_STATES - 1)};
    s.conduits_reenter = CHANCE(2);
    sinew_item *nodes = sinew_item_object(machine, "states");
    for (uint32_t i = 0; i < s.count; i++) {
        snprintf(s.names[i].text, GEN_NAME, "%.8s_%c", name.text, (char)('a' + i));
        if (i >= 2 && CHANCE(3)) {
            sinew_item *conduit = sinew_item_node(nodes, s.names[i].text, s.types[i] = "conduit");
            if (CHANCE(2)) sinew_item_set_text(conduit, "when", ONE_OF("b0", "f2 > 0.28125"));
            continue;
        }
        s.types[i] = write_node(w, nodes, s.names[i].text, at);
        maybe_flag(w, sinew_item_object(nodes, s.names[i].text), "resume", 4);
        if (!playable || w->out->playable_count == GEN_MOST_STATES) continue;
        generated_state *state = &w->out->playable[w->out->playable_count++];
        memcpy(state->machine, name.text, GEN_NAME);
        memcpy(state->name, s.names[i].text, GEN_NAME);
        state->takes_offset = takes_offset(w, &s, i);
    }
    if (CHANCE(2)) sinew_item_set_text(machine, "start", s.names[BELOW(s.count)].text);
    for (uint32_t i = 0, extra = BELOW(2 * s.count); i < s.count + extra; i++)
        write_transition(w, machine, &s, i < s.count ? i : BELOW(s.count + 1));
}

enum { LEAF = 1, ONLY_FULL = 2, ONLY_ADDITIVE = 4 };

static const struct node_writer {
    const char *type;
    void (*write)(writer *w, sinew_item *node, place at);
    uint32_t share, flags;
} node_writers[] = {{"clip", write_clip, 10, LEAF},
                    {"clip_at", write_clip_at, 2, LEAF},
                    {"blend_space", write_space, 4, LEAF},
                    {"cached", write_cached, 4, LEAF | ONLY_FULL},
                    {"reference", NULL, 1, LEAF},
                    {"blend", write_blend, 3, 0},
                    {"mix", write_mix, 2, 0},
                    {"select", write_select, 3, 0},
                    {"state_machine", write_machine, 8, 0},
                    {"layer", write_layer, 3, 0},
                    {"additive", write_additive, 2, ONLY_FULL},
                    {"model_additive", write_additive, 2, ONLY_FULL},
                    {"difference", write_difference, 10, ONLY_ADDITIVE},
                    {"aim_offset", write_aim, 2, ONLY_FULL},
                    {"inertial", write_inertial, 5, ONLY_FULL},
                    {"modify_bone", write_modify, 2, ONLY_FULL},
                    {"copy_bone", write_copy, 1, ONLY_FULL},
                    {"set_curve", write_set_curve, 2, 0},
                    {"random", write_random, 3, LEAF},
                    {"slot", write_slot, 6, ONLY_FULL}};

enum { ONLY_EVENTFUL = 2 }; /* The last of those. */

static bool fits(const writer *w, const struct node_writer *n, place at) {
    if (n->flags & (at.kind == FULL ? ONLY_ADDITIVE : ONLY_FULL)) return false;
    if (n->flags & LEAF ? at.depth < 2 && w->budget > 0 : at.depth > 4 || w->budget <= 0)
        return false;
    if (n->write == write_cached) return w->first_readable_pose < w->poses;
    /* Open: whose activation goes when a character has no room for another. */
    if (n->write == write_machine) return w->activations + 8 * at.copies <= MOST_ACTIVATIONS;
    if (w->open || at.copies == 1) return true;
    /* Only two copies of a node keep a history. */
    if (n->write == write_inertial) return at.copies == 2;
    /* Open: whether a clip that does not run by itself is one that a transition waits for. */
    return !w->timed || (n->write != write_clip_at && n->write != write_aim);
}

static float count_update(const float *arguments, void *character_user, void *count) {
    (void)arguments;
    (void)character_user;
    return (float)++*(uint64_t *)count;
}

static sinew_item *watch(const writer *w, sinew_item *node) {
    if (w->updates) sinew_item_set_text(node, "on_update", "count");
    return node;
}

static const char *write_node(writer *w, sinew_item *parent, const char *key, place at) {
    const struct node_writer *n;
    do {
        n = &node_writers[BELOW(COUNT(node_writers) - (w->eventful ? 0 : ONLY_EVENTFUL))];
    } while (BELOW(10) >= n->share || !fits(w, n, at));
    w->budget -= !(n->flags & LEAF);
    at.depth++;
    sinew_item *node = watch(w, sinew_item_node(parent, key, n->type));
    if (n->write) n->write(w, node, at);
    return n->type;
}

static void write_params(sinew_builder *builder) {
    for (uint32_t i = 0; i < GEN_FLOATS; i++)
        sinew_builder_add_param(builder, numbered("f", i).text, SINEW_PARAM_FLOAT);
    for (uint32_t i = 0; i < GEN_BOOLS; i++)
        sinew_builder_add_param(builder, numbered("b", i).text, SINEW_PARAM_BOOL);
    for (uint32_t i = 0; i < GEN_TRIGGERS; i++)
        sinew_builder_add_param(builder, numbered("t", i).text, SINEW_PARAM_TRIGGER);
    sinew_builder_add_param(builder, "n", SINEW_PARAM_INT);
    sinew_builder_add_param(builder, "turn", SINEW_PARAM_QUATERNION);
}

/* Model-space additives are made from still clips, as moving ones are only kept to a tolerance. */
static void write_clips(writer *w, sinew_item *clips) {
    static const char *const stems[] = {"full", "added", "aim"};
    for (kind k = FULL; k <= MODEL_ADDITIVE; k++) {
        for (uint32_t i = 0; i < (k == ADDITIVE ? 3 : GEN_MOVING_CLIPS); i++) {
            sinew_item *clip = sinew_item_object(clips, numbered(stems[k], i).text);
            sinew_item_set_text(clip, "name",
                                numbered(k == MODEL_ADDITIVE ? "still" : "moving", i).text);
            maybe_flag(w, clip, "loop", 2);
            if (CHANCE(4)) sinew_item_set_number(clip, "rate", CHANCE(2) ? 0.5 : 1.25);
            if (k == FULL) continue;
            sinew_item *additive = sinew_item_object(clip, "additive");
            sinew_item_set_text(additive, "space", k == ADDITIVE ? "local" : "model");
            if (CHANCE(3)) continue;
            set_name(w, additive, "clip", "moving", 3);
            sinew_item_set_number(additive, "time", BETWEEN(0, 0.39f));
        }
    }
}

/* Bones are listed parents first, so that "later wins" and "deeper wins" agree. */
static void write_masks_and_profiles(writer *w, sinew_item *top) {
    for (uint32_t i = 0; i < MASKS; i++) {
        sinew_item *mask =
            sinew_item_object(sinew_item_object(top, "masks"), numbered("mask", i).text);
        for (uint32_t bone = BELOW(3); bone < GEN_BONES; bone += 1 + BELOW(6)) {
            sinew_item *branch = sinew_item_object(mask, numbered("bone", bone).text);
            sinew_item_set_number(branch, "weight", CHANCE(2) ? 1 : BELOW(8) / 8.0);
            sinew_item_set_number(branch, "depth", (double)BELOW(5) - 1);
        }
    }
    for (uint32_t i = 0; w->profiles && i < PROFILES; i++) {
        bool by_weight = i == PROFILES - 1;
        sinew_item *profile =
            sinew_item_object(sinew_item_object(top, "profiles"), numbered("profile", i).text);
        sinew_item_set_text(profile, "mode", by_weight ? "weight" : "time");
        for (uint32_t bone = BELOW(3); bone < GEN_BONES; bone += 1 + BELOW(6)) {
            double factor = by_weight ? (2 + BELOW(10)) / 4.0 : BELOW(5) / 4.0;
            sinew_item_set_number(sinew_item_object(profile, "bones"), numbered("bone", bone).text,
                                  factor);
        }
    }
}

/* Most eventful graphs have a slot that is always relevant. */
static void write_root(writer *w, sinew_item *top) {
    place at = {FULL, 0, 1};
    if (w->eventful && !CHANCE(5)) {
        write_slot(w, watch(w, sinew_item_node(top, "root", "slot")), at);
    } else {
        write_node(w, top, "root", at);
    }
}

static void write_graph(writer *w, const sinew_model *model, uint64_t seed) {
    generated_graph *out = w->out;
    *out = (generated_graph){0};
    w->r = (rng){seed * UINT64_C(0x9e3779b97f4a7c15)};
    w->timed = !CHANCE(3);
    w->exit_times = w->timed && CHANCE(2);
    w->profiles = CHANCE(2);
    w->poses = BELOW(MOST_POSES + 1);

    sinew_builder *builder;
    sinew_function count = {"count", count_update, w->updates, .argument_count = 2};
    sinew_extensions extensions = {.functions = &count, .function_count = 1};
    sinew_builder_desc desc = {.model = model, .extensions = w->updates ? &extensions : NULL};
    expect_ok(sinew_builder_create(&desc, &builder, &last_error));
    sinew_item *top = sinew_builder_top(builder);
    write_params(builder);
    write_clips(w, sinew_item_object(top, "clips"));
    write_masks_and_profiles(w, top);
    write_timelines(w, model, top);
    w->budget = 1 + (int)BELOW(9);
    write_root(w, top);
    for (uint32_t i = 0; i < w->poses; i++) {
        w->first_readable_pose = i + 1;
        w->budget = (int)BELOW(3);
        write_node(w, sinew_item_object(top, "poses"), numbered("pose", i).text,
                   (place){FULL, 1, 1});
    }
    if (!w->open) sinew_item_set_number(top, "max_activations", 2 * w->activations);
    sinew_result result = sinew_builder_finish(builder, NULL, NULL, &out->graph, &last_error);
    if (result) print_item(stderr, top);
    sinew_builder_destroy(builder);
    expect_ok(result);
}

void generate_graph(const sinew_model *model, uint64_t seed, bool settled, generated_graph *out) {
    write_graph(&(writer){.out = out, .open = !settled}, model, seed);
}

void generate_eventful_graph(const sinew_model *model, uint64_t seed, generated_graph *out) {
    write_graph(&(writer){.out = out, .open = true, .eventful = true}, model, seed);
}

void generate_watched_graph(const sinew_model *model, uint64_t seed, uint64_t *updates,
                            generated_graph *out) {
    write_graph(&(writer){.out = out, .open = true, .eventful = true, .updates = updates}, model,
                seed);
}
