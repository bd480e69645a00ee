/* State machines. */
#include "plain.h"

enum { MOST_TRANSITIONS = 16, MOST_LINKS = 8 };

typedef struct machine {
    plain *p;
    node *n;
    flow flow;
    item entered[MOST_LINKS]; /* By transitions, in this update. */
    uint32_t fired;
    bool starting; /* It had no state when this update began. */
} machine;

/* A way from a state, through any conduits, to a real one. */
typedef struct chain {
    item links[MOST_LINKS], visited[MOST_LINKS], target;
    uint32_t length, visited_count;
    double scale; /* Of the duration. */
} chain;

static const char *name_of(const activation *a) {
    return sinew_item_key(a->state);
}

static entry *newest(node *n) {
    return n->entry_count ? &n->entries[n->entry_count - 1] : NULL;
}

static void queue(plain *p, const node *n, plain_event event) {
    assert_true(p->event_count < MOST_EVENTS);
    event.machine = text(n->item, "name", "");
    p->events[p->event_count++] = event;
}

static void end_fade(plain *p, node *n, entry *e) {
    if (e->running) {
        queue(p, n,
              (plain_event){SINEW_EVENT_TRANSITION_ENDED, .name = name_of(e->target),
                            .from = e->from, .interrupted = e->interrupted});
    }
    e->running = false;
    e->fade = (fade){0};
}

static uint32_t first_entry_of(const node *n, const activation *a) {
    uint32_t i = 0;
    while (i < n->entry_count && n->entries[i].target != a) i++;
    return i;
}

static void update_activation(machine *m, activation *a, double share) {
    flow f = m->flow;
    f.weight *= share;
    if (!a->body && a->offset >= 0) f.offset = a->offset;
    update_node(m->p, &a->body, a->state, f);
    a->time += m->p->frame.dt;
}

static void free_activation(plain *p, activation *a) {
    free_node(p, a->body);
    free(a);
}

static void free_parting(plain *p, node *n) {
    for (uint32_t i = 0; i < n->parting_count; i++) free_activation(p, n->parting[i]);
    n->parting_count = 0;
}

/* `covered`: a fade over it is complete, so a state that plays out is due its last update. */
static void drop_oldest(plain *p, node *n, bool covered) {
    activation *a = n->entries[0].target;
    memmove(n->entries, n->entries + 1, --n->entry_count * sizeof(entry));
    if (first_entry_of(n, a) == n->entry_count) {
        if (covered && a->plays_out) {
            n->parting[n->parting_count++] = a;
        } else {
            free_activation(p, a);
        }
    }
    if (n->entry_count) end_fade(p, n, &n->entries[0]);
}

void clear_machine(plain *p, node *n) {
    free_parting(p, n);
    if (n->entry_count) newest(n)->interrupted = true;
    while (n->entry_count) drop_oldest(p, n, false);
}

double entry_share(const plain *p, const node *n, uint32_t index, int bone) {
    double share = fade_alpha(p, &n->entries[index].fade, bone);
    while (++index < n->entry_count) share *= 1 - fade_alpha(p, &n->entries[index].fade, bone);
    return share;
}

static double activation_share(const plain *p, const node *n, const activation *a) {
    double share = 0;
    for (uint32_t i = 0; i < n->entry_count; i++)
        share += n->entries[i].target == a ? entry_share(p, n, i, SINEW_NONE) : 0;
    return share;
}

typedef struct heaviest {
    const playhead *head;
    double weight, length;
    bool close; /* Another is so near in weight that rounding decides. */
} heaviest;

/* By weight within the state, which may itself have none yet. */
static void find_heaviest(const plain *p, const node *n, uint32_t frame, double share,
                          heaviest *best) {
    if (!n || n->updated_in != frame) return;
    for (uint32_t i = 0; i < n->playhead.count; i++) {
        double weight = share * n->playhead.shares[i];
        if (n->playhead.shares[i] == 0) continue;
        bool close = best->head && fabs(weight - best->weight) < 1e-5 * weight;
        if (best->head && weight <= best->weight) {
            best->close |= close && weight != best->weight;
        } else {
            *best = (heaviest){&n->playhead, weight, clip_length(p, n->playhead.clips[i]), close};
        }
    }
    for (int i = 0; i < MOST_CHILDREN; i++)
        find_heaviest(p, n->children[i], frame, share * n->shares[i], best);
    for (uint32_t i = 0; i < n->parting_count; i++)
        find_heaviest(p, n->parting[i]->body, frame, 0, best);
    for (uint32_t i = 0; i < n->entry_count; i++) {
        const activation *a = n->entries[i].target;
        if (first_entry_of(n, a) == i)
            find_heaviest(p, a->body, frame, share * activation_share(p, n, a), best);
    }
}

static bool is_timed(item transition) {
    return flag(transition, "at_end") || get(transition, "exit_time");
}

static bool is_time(plain *p, item t, const activation *source, double *scale) {
    heaviest best = {0};
    if (source->body) find_heaviest(p, source->body, source->body->updated_in, 1, &best);
    const playhead *h = best.head;
    if (!h) return false;
    if (best.close) p->lost = "two clips of nearly one weight";
    if (flag(t, "relative")) *scale = best.length;
    if (flag(t, "at_end")) {
        if (h->lapped) return true;
        double left = h->speed > 0 ? 1 - h->phase : h->phase;
        if (h->loops && h->speed != 0 && left * best.length <= EPSILON)
            p->lost = "a loop that rests on its seam, with all or none of a lap left";
        return h->speed != 0 &&
               at_least(p, number(t, "duration", 0) * *scale, left / fabs(h->speed));
    }
    double exit = number(t, "exit_time", 0), covered = h->laps + h->phase;
    if (h->loops && exit < 1) {
        exit += floor(h->before);
        if (at_least(p, h->before * best.length, exit * best.length)) exit++;
    }
    return at_least(p, covered * best.length, exit * best.length);
}

/* By priority, then as written. */
static uint32_t ways_out(const machine *m, const char *from, item *list) {
    uint32_t count = 0;
    EACH_ITEM(t, get(m->n->item, "transitions")) {
        if (!same(text(t, "from", ""), from)) continue;
        uint32_t at = count++;
        for (; at && number(list[at - 1], "priority", 0) > number(t, "priority", 0); at--)
            list[at] = list[at - 1];
        list[at] = t;
    }
    return count;
}

static item state_named(const machine *m, const char *name) {
    return get(get(m->n->item, "states"), name);
}

static bool is_conduit(item state) {
    return same(text(state, "type", ""), "conduit");
}

static bool is_among(item wanted, const item *list, uint32_t count) {
    while (count && list[count - 1] != wanted) count--;
    return count > 0;
}

static bool leads_on(machine *m, item t, const activation *source, chain *c);

static bool passes_through(machine *m, item conduit, chain *c) {
    if (is_among(conduit, c->visited, c->visited_count)) return false;
    c->visited[c->visited_count++] = conduit;
    if (read_input(m->p, get(conduit, "when"), 1, 0) == 0) return false;
    item list[MOST_TRANSITIONS];
    for (uint32_t i = 0, count = ways_out(m, sinew_item_key(conduit), list); i < count; i++) {
        if (leads_on(m, list[i], NULL, c)) return true;
    }
    return false;
}

static bool leads_on(machine *m, item t, const activation *source, chain *c) {
    item target = state_named(m, text(t, "to", ""));
    const entry *current = newest(m->n);
    if (current && target == current->target->state && !flag(t, "reenter")) return false;
    if (is_among(target, m->entered, m->fired)) return false;
    if (read_input(m->p, get(t, "when"), 1, source ? source->time : 0) == 0) return false;
    if (source && is_timed(t) && !is_time(m->p, t, source, &c->scale)) return false;
    c->links[c->length++] = t;
    c->target = target;
    if (!is_conduit(target) || passes_through(m, target, c)) return true;
    c->length--;
    return false;
}

/* `running` is the entry whose source's list this is, or NULL. */
static bool try_list(machine *m, const char *from, const activation *source, const entry *running,
                     chain *c) {
    item list[MOST_TRANSITIONS], skipped = running ? running->transition : NULL;
    uint32_t count = ways_out(m, from, list);
    bool ordered = flag(skipped, "ordered");
    if (ordered && same(text(skipped, "from", ""), "*")) return false;
    for (uint32_t i = 0; i < count && !(ordered && list[i] == skipped); i++) {
        *c = (chain){.scale = 1};
        if (list[i] == skipped || !leads_on(m, list[i], source, c)) continue;
        if (ordered && !is_among(skipped, list, count))
            m->p->lost = "an order between the transitions of two states";
        return true;
    }
    return false;
}

static bool find_transition(machine *m, chain *c) {
    const entry *e = newest(m->n);
    if (try_list(m, "*", e->target, NULL, c)) return true;
    bool fading = e->running && !at_least(m->p, e->fade.elapsed, e->fade.duration);
    const char *rule = fading ? text(e->transition, "interruption", "target") : "target";
    bool target_first = same(rule, "target") || same(rule, "target_first");
    if (target_first && try_list(m, name_of(e->target), e->target, NULL, c)) return true;
    if (same(rule, "target") || same(rule, "none")) return false;
    if (try_list(m, name_of(e[-1].target), e[-1].target, e, c)) return true;
    return same(rule, "source_first") && try_list(m, name_of(e->target), e->target, NULL, c);
}

static activation *activate(machine *m, item state, double offset) {
    const entry *current = newest(m->n);
    bool resumes = current && flag(state, "resume") && current->target->state != state;
    for (uint32_t i = m->n->entry_count; resumes && i-- > 0;) {
        activation *old = m->n->entries[i].target;
        if (old->state != state) continue;
        if (offset >= 0)
            old->offset = offset; /* It matters only if its clocks have yet to start. */
        return old;
    }
    activation *a = calloc(1, sizeof *a);
    if (!a) abort();
    *a = (activation){.state = state, .offset = offset};
    return a;
}

static void start(machine *m, item state, double offset) {
    activation *a = activate(m, state, offset);
    m->n->entries[m->n->entry_count++] = (entry){.target = a};
    queue(m->p, m->n, (plain_event){SINEW_EVENT_STATE_ENTERED, .name = name_of(a)});
}

static void go(machine *m, item state, item transition, fade f, bool inertial, double offset) {
    plain *p = m->p;
    node *n = m->n;
    if (m->starting && flag(n->item, "skip_first_fade")) f = (fade){0};
    inertial = inertial && f.duration > 0;
    if (inertial) {
        request_inertia(p, m->flow, f);
        f = (fade){0};
    }
    const char *from = name_of(newest(n)->target), *to = sinew_item_key(state);
    newest(n)->target->plays_out = is_timed(transition) && !inertial;
    newest(n)->interrupted = true;

    queue(p, n, (plain_event){SINEW_EVENT_STATE_EXITED, .name = from});
    queue(p, n, (plain_event){SINEW_EVENT_TRANSITION_STARTED, .name = to, .from = from});
    queue(p, n, (plain_event){SINEW_EVENT_STATE_ENTERED, .name = to});
    /* A state that waits for its last update counts towards the limit, and is the oldest. */
    if (n->entry_count + n->parting_count == number(n->item, "max_active", 8)) {
        if (n->parting_count) {
            free_activation(p, n->parting[0]);
            for (uint32_t i = 1; i < n->parting_count; i++) n->parting[i - 1] = n->parting[i];
            n->parting_count--;
        } else {
            drop_oldest(p, n, false);
        }
    }
    activation *a = activate(m, state, offset);
    a->plays_out = false;
    n->entries[n->entry_count++] = (entry){a, f, transition, from, .running = true};
    while (f.duration == 0 && n->entry_count > 1) drop_oldest(p, n, true);
}

static void fire(machine *m, const chain *c) {
    for (uint32_t i = 0; i < c->length; i++) spend_triggers(m->p, get(c->links[i], "when"));
    item last = c->links[c->length - 1];
    fade f = fade_of(m->p, last);
    f.duration *= c->scale;
    if (m->n->entry_count) {
        m->entered[m->fired++] = c->target;
        go(m, c->target, c->links[0], f, flag(last, "inertial"), number(last, "offset", -1));
    } else {
        start(m, c->target, number(last, "offset", -1));
    }
}

static bool obey(machine *m, command order) {
    item state = state_named(m, order.state->name);
    const sinew_play_options *o = &order.options;
    double offset = o->start > 0 ? o->start : -1;
    if (!m->n->entry_count) {
        start(m, state, offset);
        return true;
    }
    if (o->only_if_different && newest(m->n)->target->state == state) return false;
    go(m, state, NULL, (fade){.duration = o->fade, .easing = o->easing}, o->inertial, offset);
    return true;
}

static void choose(machine *m) {
    node *n = m->n;
    const char *first = sinew_item_key(sinew_item_first(get(n->item, "states")));
    item entry_state = state_named(m, text(n->item, "start", first));
    if (!n->entry_count && !is_conduit(entry_state)) start(m, entry_state, -1);

    command *order = &m->p->commands[index_in(text(n->item, "name", ""))];
    bool obeyed = order->state && obey(m, *order);
    order->state = NULL;
    if (obeyed) return;
    chain c = {.scale = 1};
    if (!n->entry_count && passes_through(m, entry_state, &c)) fire(m, &c);
    while (n->entry_count && m->fired < number(n->item, "max_transitions", 3) &&
           find_transition(m, &c))
        fire(m, &c);
}

void update_machine(plain *p, node *n, flow f) {
    machine m = {.p = p, .n = n, .flow = f, .starting = !n->entry_count};
    free_parting(p, n);
    choose(&m);
    uint32_t covered = 0;
    for (uint32_t i = 0; i < n->entry_count; i++) {
        fade *running = &n->entries[i].fade;
        running->elapsed += p->frame.dt;
        if (at_least(p, running->elapsed, running->duration)) covered = i;
    }
    while (covered--) drop_oldest(p, n, true);
    for (uint32_t i = 0; i < n->parting_count; i++) update_activation(&m, n->parting[i], 0);
    for (uint32_t i = 0; i < n->entry_count; i++) {
        activation *a = n->entries[i].target;
        if (first_entry_of(n, a) == i) update_activation(&m, a, activation_share(p, n, a));
    }
}
