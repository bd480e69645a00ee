/* Clip time, and the weights of blend spaces. */
#include "plain.h"

double clip_length(const plain *p, item clip) {
    return sinew_clip_duration(sinew_model_find_clip(p->model, text(clip, "name", ""), NULL));
}

static void weigh_line(const vec *at, uint32_t count, double x, double wrap, double *shares) {
    uint32_t below = 0, above = 0;
    double down = INFINITY, up = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double back = x - at[i].x;
        if (wrap > 0) back -= wrap * floor(back / wrap);
        double on = wrap > 0 ? wrap - back : -back;
        if (back >= 0 && back < down) down = back, below = i;
        if (on > 0 && on < up) up = on, above = i;
    }
    double share = isinf(down) ? 1 : down / (down + up);
    shares[below] += 1 - share;
    shares[above] += share;
}

static double area(vec a, vec b, vec c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_delaunay(plain *p, const vec *at, uint32_t count, const uint32_t corners[3]) {
    for (uint32_t i = 0; i < count; i++) {
        if (i == corners[0] || i == corners[1] || i == corners[2]) continue;
        vec a = plus(at[corners[0]], at[i], -1), b = plus(at[corners[1]], at[i], -1),
            c = plus(at[corners[2]], at[i], -1), o = {0};
        double inside =
            dot(a, a) * area(o, b, c) + dot(b, b) * area(o, c, a) + dot(c, c) * area(o, a, b);
        if (fabs(inside) < 1e-5) p->lost = "four samples on one circle";
        if (inside * area(a, b, c) > 0) return false;
    }
    return true;
}

/* Tries every triangle, and failing that takes the nearest point of any edge. */
static void weigh_plane(plain *p, vec *at, uint32_t count, vec x, double *shares) {
    vec low = at[0], high = at[0];
    for (uint32_t i = 0; i < count; i++) {
        low = (vec){.x = fmin(low.x, at[i].x), .y = fmin(low.y, at[i].y)};
        high = (vec){.x = fmax(high.x, at[i].x), .y = fmax(high.y, at[i].y)};
    }
    for (uint32_t i = 0; i <= count; i++) {
        vec *v = i < count ? &at[i] : &x;
        *v = (vec){.x = (v->x - low.x) / (high.x - low.x), .y = (v->y - low.y) / (high.y - low.y)};
    }
    for (uint32_t n = 0; n < count * count * count; n++) {
        uint32_t i = n % count, j = n / count % count, k = n / count / count;
        if (i >= j || j >= k) continue;
        double whole = area(at[i], at[j], at[k]);
        double u = area(x, at[j], at[k]) / whole, v = area(at[i], x, at[k]) / whole;
        if (u < 0 || v < 0 || u + v > 1 || !is_delaunay(p, at, count, (uint32_t[]){i, j, k}))
            continue;
        shares[i] = u, shares[j] = v, shares[k] = 1 - u - v;
        return;
    }
    double nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            vec edge = plus(at[j], at[i], -1), from = plus(x, at[i], -1);
            double u = clamp(dot(from, edge) / dot(edge, edge), 0, 1);
            vec gap = plus(from, edge, -u);
            if (dot(gap, gap) >= nearest) continue;
            nearest = dot(gap, gap);
            memset(shares, 0, count * sizeof *shares);
            shares[i] = 1 - u, shares[j] = u;
        }
    }
}

static void weigh_samples(plain *p, node *n) {
    static const char *const keys[2][4] = {{"x", "y", "smooth_x", "smooth_y"},
                                           {"yaw", "pitch", "smooth", "smooth"}};
    const char *const *key = keys[same(n->type, "aim_offset")];
    playhead *h = &n->playhead;
    for (int i = 0; i < 2; i++) {
        double input = read_input(p, get(n->item, key[i]), 0, 0);
        h->axes[i] =
            h->count ? follow(p, h->axes[i], input, number(n->item, key[2 + i], 0)) : input;
    }
    vec at[MOST_SAMPLES] = {0};
    bool plane = get(n->item, key[1]);
    h->count = 0;
    EACH_ITEM(sample, get(n->item, "samples")) {
        item place = get(sample, "at");
        at[h->count].x = sinew_item_number(plane ? nth(place, 0) : place);
        at[h->count].y = sinew_item_number(nth(place, 1));
        h->shares[h->count] = 0;
        h->clips[h->count++] = get(get(p->top, "clips"), text(sample, "clip", ""));
    }
    if (plane) {
        weigh_plane(p, at, h->count, (vec){.x = h->axes[0], .y = h->axes[1]}, h->shares);
    } else {
        weigh_line(at, h->count, h->axes[0], number(n->item, "wrap", 0), h->shares);
    }
    for (uint32_t i = 0; i < h->count; i++) h->shares[i] = snap_weight(p, h->shares[i]);
}

static void move(plain *p, playhead *h, double phase, double length) {
    if (!h->loops) {
        h->phase = clamp(phase, 0, 1);
        return;
    }
    /* Landing within a hair of the loop's end is landing on it. Leaving it is neither that, nor
     * the end of a lap. */
    bool backwards = phase < h->phase;
    bool leaves = fmin(h->phase, 1 - h->phase) * length <= EPSILON;
    bool wraps_at_once = leaves && backwards == (h->phase < 0.5);
    double laps = round(phase);
    if (leaves && backwards && laps == round(h->phase)) {
        laps = floor(phase);
    } else if (!at_least(p, phase * length, laps * length)) {
        laps--;
    }
    h->phase = fmax(0, phase - laps);
    h->laps += laps;
    h->lapped = fabs(laps) > wraps_at_once;
}

void update_playhead(plain *p, node *n, flow f) {
    playhead *h = &n->playhead;
    bool first = h->count == 0;
    if (get(n->item, "samples")) {
        weigh_samples(p, n);
    } else {
        h->clips[0] = get(get(p->top, "clips"), text(n->item, "clip", ""));
        h->shares[0] = h->count = 1;
    }
    double period = 0, length = 0;
    bool loops = false;
    for (uint32_t i = 0; i < h->count; i++) {
        length += h->shares[i] * clip_length(p, h->clips[i]);
        period += h->shares[i] * clip_length(p, h->clips[i]) / number(h->clips[i], "rate", 1);
        loops |= h->shares[i] > 0 && flag(h->clips[i], "loop");
    }
    h->loops = number(n->item, "loop", loops) != 0;
    h->lapped = false;
    if (same(n->type, "clip_at")) {
        double time = read_input(p, get(n->item, "time"), 0, 0);
        move(p, h, flag(n->item, "normalized") ? time : time / length, length);
        return;
    }
    h->speed = read_input(p, get(n->item, "rate"), 1, 0) / period;
    if (first) {
        double start = f.offset >= 0 ? f.offset : number(n->item, "start", -1);
        h->phase = start >= 0 ? start / length : h->speed < 0;
    }
    h->before = h->laps + h->phase;
    if (h->speed * p->frame.dt != 0) move(p, h, h->phase + h->speed * p->frame.dt, length);
}
