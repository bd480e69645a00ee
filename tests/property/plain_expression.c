/* Numbers: expressions, thresholds, alphas, fades and masks. */
#include "plain.h"

#include <ctype.h>

/* How far the library's floats may be from our doubles, on a weight and on a time. */
#define WEIGHT_NOISE 3e-7
#define TIME_NOISE 1e-6

typedef struct parser {
    plain *p;
    const char *at;
    double state_time;
    bool read_time;
} parser;

static bool take(parser *s, const char *word) {
    while (*s->at == ' ') s->at++;
    if (strncmp(s->at, word, strlen(word)) != 0) return false;
    s->at += strlen(word);
    return true;
}

static double either(parser *s);

static double operand(parser *s) {
    const generated_frame *frame = &s->p->frame;
    if (take(s, "!")) return operand(s) == 0;
    if (take(s, "-")) return -operand(s);
    if (take(s, "(")) {
        double value = either(s);
        assert_true(take(s, ")"));
        return value;
    }
    if (take(s, "state_time")) {
        s->read_time = true;
        return s->state_time;
    }
    if (take(s, "n")) return frame->n;
    if (take(s, "f")) return frame->floats[*s->at++ - '0'];
    if (take(s, "b")) return frame->bools[*s->at++ - '0'];
    if (take(s, "t")) return frame->triggers[*s->at++ - '0'];
    assert_true(isdigit((unsigned char)*s->at));
    char *end;
    double value = strtod(s->at, &end);
    s->at = end;
    return value;
}

static double product(parser *s) {
    double value = operand(s);
    if (take(s, "*")) return value * operand(s);
    return take(s, "/") ? value / operand(s) : value;
}

static double total(parser *s) {
    double value = product(s);
    if (take(s, "+")) return value + product(s);
    return take(s, "-") ? value - product(s) : value;
}

static double comparison(parser *s) {
    double left = total(s);
    if (take(s, "==")) return left == total(s);
    bool or_equal = take(s, ">="), above = or_equal || take(s, ">");
    if (!above && !take(s, "<")) return left;
    double right = total(s);
    if (s->read_time && fabs(left - right) < 2 * EPSILON) s->p->lost = "a time on its threshold";
    return left == right ? or_equal : (left > right) == above;
}

static double both(parser *s) {
    double value = comparison(s);
    return take(s, "&&") ? both(s) != 0 && value != 0 : value;
}

static double either(parser *s) {
    double value = both(s);
    return take(s, "||") ? either(s) != 0 || value != 0 : value;
}

double read_input(plain *p, item input, double otherwise, double state_time) {
    if (!input) return otherwise;
    if (!sinew_item_text(input)) return sinew_item_number(input);
    parser s = {p, sinew_item_text(input), state_time, false};
    double value = either(&s);
    assert_string_equal(s.at, "");
    return value;
}

void spend_triggers(plain *p, item condition) {
    const char *words = sinew_item_text(condition);
    for (uint32_t i = 0; words && i < GEN_TRIGGERS; i++) {
        if (strstr(words, numbered("t", i).text)) p->frame.triggers[i] = false;
    }
}

bool at_least(plain *p, double time, double limit) {
    if (fabs(time - limit + EPSILON) < TIME_NOISE) p->lost = "a time on its threshold";
    return time >= limit - EPSILON;
}

double snap_weight(plain *p, double weight) {
    if (fabs(fmin(weight, 1 - weight) - EPSILON) < WEIGHT_NOISE)
        p->lost = "a weight on its threshold";
    return weight <= EPSILON ? 0 : weight >= 1 - EPSILON ? 1 : weight;
}

double follow(const plain *p, double value, double target, double half_life) {
    return half_life > 0 ? value + (target - value) * (1 - exp2(-p->frame.dt / half_life)) : target;
}

static double part(item pair, uint32_t index) {
    return sinew_item_number(nth(pair, index));
}

double read_alpha(plain *p, node *n, const char *key, double otherwise) {
    item keys = get(n->item, key);
    if (sinew_item_get_kind(keys) != SINEW_ITEM_OBJECT)
        return snap_weight(p, read_input(p, keys, otherwise, 0));
    double value = read_input(p, get(keys, "value"), otherwise, 0);
    if (get(keys, "blend_in")) {
        double speed =
            1 / (value != 0 ? number(keys, "blend_in", 0) : -number(keys, "blend_out", 0));
        n->memory = n->updated_in ? clamp(n->memory + p->frame.dt * speed, 0, 1) : value != 0;
        return snap_weight(p, n->memory);
    }
    item from = get(keys, "from"), to = get(keys, "to"), limits = get(keys, "clamp");
    if (from) value = (value - part(from, 0)) / (part(from, 1) - part(from, 0));
    if (to) value = part(to, 0) + value * (part(to, 1) - part(to, 0));
    value = value * number(keys, "scale", 1) + number(keys, "bias", 0);
    if (limits) value = clamp(value, part(limits, 0), part(limits, 1));
    n->memory = n->updated_in ? follow(p, n->memory, value, number(keys, "smooth", 0)) : value;
    return snap_weight(p, n->memory);
}

fade fade_of(const plain *p, item keys) {
    static const char *const easings[] = {"linear", "smoothstep", "ease_in", "ease_out"};
    fade f = {.duration = number(keys, "duration", 0), .curve = get(keys, "curve")};
    if (get(keys, "profile")) f.profile = get(get(p->top, "profiles"), text(keys, "profile", ""));
    for (uint32_t i = 0; i < COUNT(easings); i++) {
        if (same(sinew_item_text(f.curve), easings[i])) f.easing = i;
    }
    return f;
}

static double shape(const fade *f, double u) {
    for (item a = sinew_item_first(f->curve), b; a && (b = sinew_item_next(a)); a = b) {
        if (u > part(b, 0)) continue;
        return part(a, 1) +
               (part(b, 1) - part(a, 1)) * (u - part(a, 0)) / (part(b, 0) - part(a, 0));
    }
    return (double[]){u, 3 * u * u - 2 * u * u * u, u * u, 1 - (1 - u) * (1 - u)}[f->easing];
}

/* The nearest entry at or above the bone, and how many levels up it is. */
static item branch_of(const plain *p, item branches, int bone, int *levels) {
    for (*levels = 0; branches && bone != SINEW_NONE; bone = p->parents[bone], ++*levels) {
        EACH_ITEM(branch, branches) {
            if ((int)index_in(sinew_item_key(branch)) == bone) return branch;
        }
    }
    return NULL;
}

double profile_factor(const plain *p, item profile, int bone) {
    int levels;
    item branch = branch_of(p, get(profile, "bones"), bone, &levels);
    return branch ? sinew_item_number(branch) : 1;
}

double fade_alpha(const plain *p, const fade *f, int bone) {
    double factor = profile_factor(p, f->profile, bone);
    bool by_weight = same(text(f->profile, "mode", ""), "weight");
    double duration = by_weight ? f->duration : factor * f->duration;
    double alpha = f->elapsed >= duration - EPSILON ? 1 : shape(f, f->elapsed / duration);
    return by_weight ? factor * alpha / (factor * alpha + 1 - alpha) : alpha;
}

double mask_weight(const plain *p, const char *mask, int bone) {
    if (!mask) return 1;
    int levels;
    item branch = branch_of(p, get(get(p->top, "masks"), mask), bone, &levels);
    double depth = number(branch, "depth", 0);
    if (!branch || depth < 0) return 0;
    return number(branch, "weight", 1) * (depth == 0 ? 1 : fmin(1, (levels + 1) / depth));
}
