/* The evaluation: a pose for each node, from what the update left. */
#include "plain.h"

static const transform identity = {.q = {.w = 1}, .s = {1, 1, 1, 0}};

vec plus(vec a, vec b, double times) {
    return (vec){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times, a.w + b.w * times};
}

double dot(vec a, vec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

vec multiply(vec a, vec b) {
    return (vec){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                 a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                 a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                 a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

vec inverse(vec q) {
    return (vec){-q.x, -q.y, -q.z, q.w};
}

static vec unit(vec q) {
    return plus((vec){0}, q, 1 / sqrt(dot(q, q)));
}

static vec times(vec a, vec b) {
    return (vec){a.x * b.x, a.y * b.y, a.z * b.z, 0};
}

static vec over(vec a, vec b) {
    return (vec){a.x / b.x, a.y / b.y, a.z / b.z, 0};
}

static vec rotate(vec q, vec v) {
    return multiply(multiply(q, v), inverse(q));
}

static transform compose(transform parent, transform child) {
    return (transform){plus(parent.t, rotate(parent.q, times(parent.s, child.t)), 1),
                       multiply(parent.q, child.q), times(parent.s, child.s)};
}

/* The child that composes with `parent` to give `whole`. */
static transform relative(transform parent, transform whole) {
    return (transform){over(rotate(inverse(parent.q), plus(whole.t, parent.t, -1)), parent.s),
                       multiply(inverse(parent.q), whole.q), over(whole.s, parent.s)};
}

static transform widen(sinew_transform x) {
    return (transform){{x.translation.x, x.translation.y, x.translation.z, 0},
                       {x.rotation.x, x.rotation.y, x.rotation.z, x.rotation.w},
                       {x.scale.x, x.scale.y, x.scale.z, 0}};
}

static transform in_model(const plain *p, const pose *x, int bone) {
    return bone < 0 ? identity : compose(in_model(p, x, p->parents[bone]), x->bones[bone]);
}

static void rotations_to_model(const plain *p, pose *x) {
    for (int i = 1; i < GEN_BONES; i++)
        x->bones[i].q = multiply(x->bones[p->parents[i]].q, x->bones[i].q);
}

static void rotations_to_local(const plain *p, pose *x) {
    for (int i = GEN_BONES - 1; i > 0; i--)
        x->bones[i].q = multiply(inverse(x->bones[p->parents[i]].q), x->bones[i].q);
}

static void add_bone(transform *total, transform x, double weight, bool *doubtful) {
    double side = dot(total->q, x.q);
    *doubtful |= weight > 0 && fabs(side) < 0.002 * sqrt(dot(total->q, total->q));
    *total =
        (transform){plus(total->t, x.t, weight), plus(total->q, x.q, side < 0 ? -weight : weight),
                    plus(total->s, x.s, weight)};
}

transform blend_bone(transform a, transform b, double share, bool *doubtful) {
    transform total = {0};
    add_bone(&total, a, 1 - share, doubtful);
    add_bone(&total, b, share, doubtful);
    total.q = unit(total.q);
    return total;
}

static pose rest(const plain *p, pose_kind kind) {
    pose x = {0};
    for (int32_t i = 0; i < GEN_BONES; i++)
        x.bones[i] = kind ? identity : widen(sinew_mesh_get_bone(p->mesh, MESH_BONE(i)).reference);
    return x;
}

static pose sample(const plain *p, const char *name, double time) {
    const sinew_clip *clip = sinew_model_find_clip(p->model, name, NULL);
    pose x = rest(p, FULL_POSE);
    if (sinew_clip_get_info(clip).compressed) {
        /* No rule gives these more closely than their tolerance, so the library samples them. */
        expect_ok(sinew_pose_sample(p->scratch, clip, time, &last_error));
        for (int32_t i = 0; i < GEN_BONES; i++)
            x.bones[i] = widen(sinew_pose_get_local(p->scratch, MESH_BONE(i)));
        for (uint32_t i = 0; i < GEN_CURVES; i++) {
            float value;
            if (sinew_clip_curve(clip, numbered("curve", i).text, time, &value))
                x.curves[i] = value, x.present[i] = PRESENT;
        }
        return x;
    }
    for (uint32_t i = 0, count = sinew_clip_get_info(clip).track_count; i < count; i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        uint32_t at = index_in(track.name);
        double v[4];
        oracle_track(&track, time, v);
        if (track.channel == SINEW_CHANNEL_CURVE) {
            x.curves[at] = v[0], x.present[at] = PRESENT;
        } else {
            transform *bone = &x.bones[at];
            *(vec *[]){&bone->t, &bone->q, &bone->s}[track.channel] = (vec){v[0], v[1], v[2], v[3]};
        }
    }
    return x;
}

static void add_curve(pose *x, int curve, double value, presence present) {
    x->curves[curve] += value;
    if (present > x->present[curve]) x->present[curve] = present;
}

static pose difference(const plain *p, pose x, pose base, pose_kind kind) {
    if (kind == MODEL_ADDITIVE) rotations_to_model(p, &x), rotations_to_model(p, &base);
    for (int i = 0; i < GEN_BONES; i++) {
        transform a = x.bones[i], b = base.bones[i];
        vec q = kind == MODEL_ADDITIVE ? multiply(a.q, inverse(b.q)) : multiply(inverse(b.q), a.q);
        x.bones[i] = (transform){plus(a.t, b.t, -1), q, over(a.s, b.s)};
        x.doubtful |= fmin(fabs(b.s.x), fmin(fabs(b.s.y), fabs(b.s.z))) < 0.2;
    }
    for (int i = 0; i < GEN_CURVES; i++) add_curve(&x, i, -base.curves[i], base.present[i]);
    x.doubtful |= base.doubtful;
    return x;
}

static pose play(const plain *p, item clip, double phase, pose_kind kind) {
    pose x = sample(p, text(clip, "name", ""), phase * clip_length(p, clip));
    if (kind == FULL_POSE) return x;
    item base = get(clip, "additive");
    return difference(p, x,
                      get(base, "clip") ? sample(p, text(base, "clip", ""), number(base, "time", 0))
                                        : rest(p, FULL_POSE),
                      kind);
}

static void add_curves(pose *total, const pose *x, double weight) {
    for (int i = 0; i < GEN_CURVES && weight > EPSILON; i++)
        add_curve(total, i, weight * x->curves[i], x->present[i]);
    total->doubtful |= x->doubtful;
}

static void add_pose(pose *total, pose x, double weight) {
    total->doubtful |= fabs(weight - EPSILON) < 0.03 * EPSILON;
    if (weight <= EPSILON) return;
    total->weight += weight;
    for (int i = 0; i < GEN_BONES; i++)
        add_bone(&total->bones[i], x.bones[i], weight, &total->doubtful);
    add_curves(total, &x, weight);
}

static pose close_sum(pose total) {
    for (int i = 0; i < GEN_BONES; i++) {
        transform *bone = &total.bones[i];
        *bone = (transform){plus((vec){0}, bone->t, 1 / total.weight), unit(bone->q),
                            plus((vec){0}, bone->s, 1 / total.weight)};
    }
    for (int i = 0; i < GEN_CURVES; i++) total.curves[i] /= total.weight;
    return total;
}

static void add_node(plain *p, node *n, pose_kind kind, double weight, pose *total);

static pose evaluate(plain *p, node *n, pose_kind kind) {
    pose total = {0};
    add_node(p, n, kind, 1, &total);
    return close_sum(total);
}

static void add_clips(plain *p, const playhead *h, pose_kind kind, double weight, pose *total) {
    for (uint32_t i = 0; i < h->count; i++) {
        if (h->shares[i] > 0)
            add_pose(total, play(p, h->clips[i], h->phase, kind), weight * h->shares[i]);
    }
}

static pose layer(plain *p, node *n, pose_kind kind) {
    pose x = evaluate(p, n->children[0], kind);
    if (n->alpha == 0) return x;
    pose top = evaluate(p, n->children[1], kind);
    bool model = same(text(n->item, "space", ""), "model");
    if (model) rotations_to_model(p, &x), rotations_to_model(p, &top);
    for (int i = 0; i < GEN_BONES; i++) {
        double share = n->alpha * mask_weight(p, text(n->item, "mask", NULL), i);
        x.bones[i] = blend_bone(x.bones[i], top.bones[i], share, &x.doubtful);
    }
    if (model) rotations_to_local(p, &x);
    const char *rule = text(n->item, "curves", "blend");
    for (int i = 0; i < GEN_CURVES && !same(rule, "base"); i++) {
        if (!top.present[i]) continue;
        double change = top.curves[i] - x.curves[i];
        change = same(rule, "max")     ? fmax(change, 0)
                 : same(rule, "blend") ? change * n->alpha
                                       : change;
        x.doubtful |= top.present[i] == EITHER;
        /* Open: whether the larger of an absent curve and a negative one is 0. */
        x.doubtful |= same(rule, "max") && x.present[i] != PRESENT && top.curves[i] < 0;
        add_curve(&x, i, change, top.present[i]);
    }
    x.doubtful |= top.doubtful;
    return x;
}

static pose additive(plain *p, node *n) {
    pose x = evaluate(p, n->children[0], FULL_POSE), delta = {0};
    if (n->alpha == 0) return x;
    bool model = !same(n->type, "additive");
    if (same(n->type, "aim_offset")) {
        add_clips(p, &n->playhead, MODEL_ADDITIVE, 1, &delta);
    } else {
        add_node(p, n->children[1], model ? MODEL_ADDITIVE : LOCAL_ADDITIVE, 1, &delta);
    }
    delta = close_sum(delta);
    if (model) rotations_to_model(p, &x);
    for (int i = 0; i < GEN_BONES; i++) {
        double share = n->alpha * mask_weight(p, text(n->item, "mask", NULL), i);
        transform a = x.bones[i], d = blend_bone(identity, delta.bones[i], share, &x.doubtful);
        x.bones[i] = (transform){plus(a.t, d.t, 1), model ? multiply(d.q, a.q) : multiply(a.q, d.q),
                                 times(a.s, d.s)};
    }
    if (model) rotations_to_local(p, &x);
    add_curves(&x, &delta, n->alpha);
    return x;
}

static vec read_vector(plain *p, item list) {
    return (vec){read_input(p, nth(list, 0), 0, 0), read_input(p, nth(list, 1), 0, 0),
                 read_input(p, nth(list, 2), 0, 0), 0};
}

/* Each channel in turn: into its frame, changed there, and back. */
static transform modified(plain *p, item keys, const pose *x, int bone) {
    static const char *const channels[][3] = {{"scale", "scale_mode", "scale_space"},
                                              {"rotation", "rotation_mode", "rotation_space"},
                                              {"translation", "mode", "space"}};
    transform parent = in_model(p, x, p->parents[bone]), local = x->bones[bone];
    vec turn = widen((sinew_transform){.rotation = p->frame.turn}).q;
    for (int i = 0; i < 3; i++) {
        item value = get(keys, channels[i][0]);
        if (!value) continue;
        bool adds = same(text(keys, channels[i][1], text(keys, "mode", "add")), "add");
        const char *space = text(keys, channels[i][2], text(keys, "space", "parent"));
        transform above = same(space, "world")   ? compose(widen(p->frame.place), parent)
                          : same(space, "model") ? parent
                                                 : identity;
        transform there = same(space, "bone") ? identity : compose(above, local);
        if (i == 0) there.s = times(read_vector(p, value), adds ? there.s : identity.s);
        if (i == 1) there.q = multiply(turn, adds ? there.q : identity.q);
        if (i == 2) there.t = plus(read_vector(p, value), there.t, adds);
        local = same(space, "bone") ? compose(local, there) : relative(above, there);
    }
    return local;
}

static transform copied(plain *p, item keys, const pose *x, int bone) {
    int from = (int)index_in(text(keys, "from", ""));
    transform source = x->bones[from], own = x->bones[bone];
    if (same(text(keys, "space", "model"), "model"))
        source = relative(in_model(p, x, p->parents[bone]), in_model(p, x, from));
    return (transform){number(keys, "translation", 1) != 0 ? source.t : own.t,
                       number(keys, "rotation", 1) != 0 ? source.q : own.q,
                       number(keys, "scale", 1) != 0 ? source.s : own.s};
}

static void control(plain *p, node *n, pose *x) {
    bool copies = same(n->type, "copy_bone");
    int bone = (int)index_in(text(n->item, copies ? "to" : "bone", ""));
    transform result = (copies ? copied : modified)(p, n->item, x, bone);
    x->bones[bone] = blend_bone(x->bones[bone], result, n->alpha, &x->doubtful);
}

static void set_curves(plain *p, node *n, pose *x) {
    const char *mode = text(n->item, "mode", "replace");
    EACH_ITEM(input, get(n->item, "curves")) {
        int i = (int)index_in(sinew_item_key(input));
        double value = read_input(p, input, 0, 0), old = x->curves[i];
        value = same(mode, "add") ? old + value : same(mode, "scale") ? old * value : value;
        add_curve(x, i, n->alpha * (value - old), same(mode, "scale") ? EITHER : PRESENT);
    }
}

static pose operate(plain *p, node *n, pose_kind kind) {
    if (same(n->type, "cached")) {
        cached_pose *c = &p->cached[index_in(text(n->item, "pose", ""))];
        if (c->evaluated_in != p->frame.number) c->pose = evaluate(p, c->body, kind);
        c->evaluated_in = p->frame.number;
        return c->pose;
    }
    if (same(n->type, "layer")) return layer(p, n, kind);
    if (!get(n->item, "input")) return additive(p, n);
    if (same(n->type, "difference")) {
        pose x = evaluate(p, n->children[0], FULL_POSE);
        return difference(p, x, evaluate(p, n->children[1], FULL_POSE), kind);
    }
    pose x = evaluate(p, n->children[0], kind);
    if (same(n->type, "inertial")) {
        inertialize(p, n, &x);
    } else if (n->alpha > 0) {
        (same(n->type, "set_curve") ? set_curves : control)(p, n, &x);
    }
    return x;
}

/* One input of a blend: its plain share first, then each bone's. */
typedef struct term {
    node *node;
    double share, bones[GEN_BONES];
} term;

/* With a blend profile, inputs are folded in one at a time, each by its part of the weight so far.
 */
static pose fold(plain *p, const term *terms, uint32_t count, pose_kind kind) {
    pose x = rest(p, kind);
    double so_far[GEN_BONES] = {0};
    for (const term *t = terms; t < terms + count; t++) {
        double most = t->share;
        for (int i = 0; i < GEN_BONES; i++) most = fmax(most, t->bones[i]);
        if (most == 0) continue;
        pose next = evaluate(p, t->node, kind);
        for (int i = 0; i < GEN_BONES; i++) {
            so_far[i] += t->bones[i];
            if (t->bones[i] == 0) continue;
            x.bones[i] =
                blend_bone(x.bones[i], next.bones[i], t->bones[i] / so_far[i], &x.doubtful);
        }
        add_curves(&x, &next, t->share);
    }
    return x;
}

static uint32_t machine_terms(plain *p, node *n, term *terms, bool *profiled) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < n->entry_count; i++) *profiled |= n->entries[i].fade.profile != NULL;
    for (uint32_t i = 0; i < n->entry_count; i++) {
        term *t = terms;
        while (t < terms + count && t->node != n->entries[i].target->body) t++;
        if (t == terms + count) terms[count++] = (term){.node = n->entries[i].target->body};
        t->share += entry_share(p, n, i, SINEW_NONE);
        for (int bone = 0; bone < GEN_BONES && *profiled; bone++)
            t->bones[bone] += entry_share(p, n, i, bone);
    }
    return count;
}

static uint32_t input_terms(plain *p, node *n, term *terms, bool *profiled) {
    uint32_t count = 0;
    *profiled = n->fade.profile && n->fade.elapsed < n->fade.duration - EPSILON;
    for (int i = 0; i < MOST_CHILDREN; i++) {
        if (!n->children[i] || n->children[i]->updated_in != p->frame.number) continue;
        term *t = &terms[count++];
        *t = (term){.node = n->children[i], .share = n->shares[i]};
        for (int bone = 0; bone < GEN_BONES && *profiled; bone++)
            t->bones[bone] = selected_share(p, n, i, bone);
    }
    return count;
}

/* Plain blends within one another are one sum. Anything else is finished before it joins. */
static void add_node(plain *p, node *n, pose_kind kind, double weight, pose *total) {
    term terms[MOST_ENTRIES];
    uint32_t count = 0;
    bool profiled = false;
    if (n && same(n->type, "state_machine")) {
        count = machine_terms(p, n, terms, &profiled);
    } else if (n && get(n->item, "inputs")) {
        count = input_terms(p, n, terms, &profiled);
    } else if (n && (get(n->item, "clip") || same(n->type, "blend_space"))) {
        add_clips(p, &n->playhead, kind, weight, total);
        return;
    } else if (n && !same(n->type, "reference")) {
        add_pose(total, operate(p, n, kind), weight);
        return;
    }
    if (!count || profiled) {
        add_pose(total, fold(p, terms, count, kind), weight);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (terms[i].share > 0) add_node(p, terms[i].node, kind, weight * terms[i].share, total);
    }
}

pose plain_evaluate(plain *p) {
    return evaluate(p, p->root, FULL_POSE);
}

void plain_matrices(const plain *p, const pose *local, oracle_matrix *model) {
    oracle_pose wide;
    for (int i = 0; i < GEN_BONES; i++) memcpy(wide.bones[i], &local->bones[i], sizeof(transform));
    oracle_model(p->mesh, &wide, model);
}
