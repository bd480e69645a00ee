/* The update: which nodes are relevant, and with what weights. */
#include "plain.h"

plain *plain_create(const sinew_graph *graph) {
    plain *p = calloc(1, sizeof *p);
    if (!p) abort();
    p->top = sinew_graph_top(graph);
    p->model = sinew_graph_model(graph);
    p->mesh = sinew_model_mesh(p->model);
    expect_ok(sinew_pose_create(p->mesh, &p->scratch, &last_error));
    expect_ok(sinew_pose_set_isa(p->scratch, SINEW_ISA_SCALAR, &last_error));
    for (int32_t i = 0; i < GEN_BONES; i++)
        p->parents[i] = sinew_mesh_get_bone(p->mesh, MESH_BONE(i)).parent;
    return p;
}

void free_node(plain *p, node *n) {
    if (!n) return;
    for (int i = 0; i < MOST_CHILDREN; i++) free_node(p, n->children[i]);
    clear_machine(p, n);
    free(n->inertia);
    free(n);
}

void plain_destroy(plain *p) {
    free_node(p, p->root);
    for (int i = 0; i < MOST_CACHED; i++) free_node(p, p->cached[i].body);
    sinew_pose_destroy(p->scratch);
    free(p);
}

static bool was_relevant(const plain *p, const node *n) {
    return n && n->updated_in && n->updated_in + 1 == p->frame.number;
}

static void restart(plain *p, node **slot) {
    free_node(p, *slot);
    *slot = NULL;
}

static void update_child(plain *p, node *n, uint32_t index, item keys, double share, flow f) {
    n->shares[index] = share = snap_weight(p, share);
    /* Under a blend profile, some bones may show an input that has no plain weight. */
    bool shows = share > 0;
    for (int bone = 0; bone < GEN_BONES && n->fade.profile; bone++)
        shows |= snap_weight(p, selected_share(p, n, (int)index, bone)) > 0;
    if (!shows || !keys) return;
    if (flag(n->item, "reset") && keys != get(n->item, "base") &&
        !was_relevant(p, n->children[index]))
        restart(p, &n->children[index]);
    f.weight *= share;
    update_node(p, &n->children[index], keys, f);
}

void request_inertia(plain *p, flow f, fade request) {
    for (uint32_t i = 0; i < f.smoother_count && request.duration > 0; i++) {
        inertia *s = f.smoothers[i]->inertia;
        if (s->requested && fabs(request.duration - s->request.duration) < EPSILON &&
            request.profile != s->request.profile)
            p->lost = "two inertial requests of one length";
        if (!s->requested || request.duration < s->request.duration) s->request = request;
        s->requested = true;
    }
}

double selected_share(const plain *p, const node *n, int input, int bone) {
    double alpha = fade_alpha(p, &n->fade, bone);
    return (1 - alpha) * n->old_shares[input][1 + bone] + alpha * (input == n->chosen);
}

static void choose_input(plain *p, node *n, uint32_t count, flow f, double *shares) {
    int chosen = (int)clamp(round(read_input(p, get(n->item, "index"), 0, 0)), 0, count - 1);
    if (n->updated_in && chosen != n->chosen) {
        for (int i = 0; i < MOST_CHILDREN; i++) {
            for (int bone = SINEW_NONE; bone < GEN_BONES; bone++)
                n->old_shares[i][1 + bone] = selected_share(p, n, i, bone);
        }
        n->fade = fade_of(p, n->item);
        if (flag(n->item, "inertial")) {
            request_inertia(p, f, n->fade);
            n->fade = (fade){0};
        }
    }
    n->chosen = chosen;
    n->fade.elapsed += p->frame.dt;
    at_least(p, n->fade.elapsed, n->fade.duration);
    for (int i = 0; i < MOST_CHILDREN; i++) shares[i] = selected_share(p, n, i, SINEW_NONE);
}

static void update_inputs(plain *p, node *n, flow f) {
    item inputs = get(n->item, "inputs");
    double shares[MOST_CHILDREN] = {0}, total = 0;
    uint32_t count = 0;
    while (count < MOST_CHILDREN && nth(inputs, count)) count++;
    if (same(n->type, "blend")) {
        shares[1] = read_alpha(p, n, "alpha", 0);
        shares[0] = 1 - shares[1];
    } else if (same(n->type, "select")) {
        choose_input(p, n, count, f, shares);
    } else {
        for (uint32_t i = 0; i < count; i++)
            shares[i] = fmax(0, read_input(p, nth(get(n->item, "weights"), i), 0, 0));
    }
    for (uint32_t i = 0; i < count; i++) total += shares[i];
    for (uint32_t i = 0; i < count; i++)
        update_child(p, n, i, nth(inputs, i), total > EPSILON ? shares[i] / total : 0, f);
}

static void update_reader(plain *p, node *n, flow f) {
    cached_pose *c = &p->cached[index_in(text(n->item, "pose", ""))];
    c->reset |= !n->updated_in && !was_relevant(p, c->body);
    c->weight += f.weight;
    assert_true(c->readers + f.smoother_count < MOST_READERS);
    c->smoothers[c->readers++] = NULL;
    for (uint32_t i = 0; i < f.smoother_count; i++) c->smoothers[c->readers++] = f.smoothers[i];
}

static void update_inertial(plain *p, node *n, flow f) {
    if (!n->inertia || !was_relevant(p, n)) {
        free(n->inertia);
        n->inertia = calloc(1, sizeof *n->inertia);
        if (!n->inertia) abort();
        n->inertia->evaluated_in = p->frame.number - 1;
    }
    n->inertia->since += p->frame.dt;
    f.smoothers = &n;
    f.smoother_count = 1;
    update_child(p, n, 0, get(n->item, "input"), 1, f);
}

void update_node(plain *p, node **slot, item keys, flow f) {
    if (!*slot) *slot = calloc(1, sizeof **slot);
    node *n = *slot;
    if (!n) abort();
    n->item = keys;
    n->type = text(keys, "type", "");

    if (get(keys, "inputs")) {
        update_inputs(p, n, f);
    } else if (same(n->type, "state_machine")) {
        if (!was_relevant(p, n) && !flag(keys, "keep_state")) clear_machine(p, n);
        update_machine(p, n, f);
    } else if (get(keys, "clip") || same(n->type, "blend_space")) {
        update_playhead(p, n, f);
    } else if (same(n->type, "cached")) {
        update_reader(p, n, f);
    } else if (same(n->type, "inertial")) {
        update_inertial(p, n, f);
    } else if (same(n->type, "difference")) {
        update_child(p, n, 0, get(keys, "input"), 1, f);
        update_child(p, n, 1, get(keys, "base"), 1, f);
    } else if (get(keys, "input")) {
        n->alpha = read_alpha(p, n, "alpha", 1);
        update_child(p, n, 0, get(keys, "input"), 1, f);
    } else if (!same(n->type, "reference")) {
        n->alpha = read_alpha(p, n, "weight", 1);
        update_child(p, n, 0, get(keys, "base"), 1, f);
        update_child(p, n, 1, get(keys, get(keys, "over") ? "over" : "add"), n->alpha, f);
        if (same(n->type, "aim_offset")) update_playhead(p, n, f);
    }
    n->updated_in = p->frame.number;
}

void plain_update(plain *p, const generated_frame *frame) {
    p->frame = *frame;
    p->event_count = 0;
    if (frame->play)
        p->commands[index_in(frame->play->machine)] = (command){frame->play, frame->options};
    update_node(p, &p->root, get(p->top, "root"), (flow){.weight = 1, .offset = -1});

    /* A generated pose reads only later ones, so this is after all the readers of each. */
    for (uint32_t i = 0; i < MOST_CACHED; i++) {
        cached_pose *c = &p->cached[i];
        if (!c->readers) continue;
        flow f = {.weight = fmin(c->weight, 1), .offset = -1, .smoothers = c->smoothers};
        for (uint32_t k = 0; k < c->readers; k++) {
            if (c->smoothers[k]) c->smoothers[f.smoother_count++] = c->smoothers[k];
        }
        if (c->reset) restart(p, &c->body);
        update_node(p, &c->body, nth(get(p->top, "poses"), i), f);
        c->weight = c->readers = c->reset = 0;
    }
}
