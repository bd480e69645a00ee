#include "graph/machine/machine.h"

static bool plays(const sn_activation *a) {
    return a && (a->flags & SN_ACTIVATION_PLAYS);
}

static bool loops(const sn_activation *a) {
    return (a->flags & SN_ACTIVATION_LOOPS) && a->length > SN_TIME_EPSILON;
}

/* Whether its last step reached this many seconds into a lap. */
static bool crossed(const sn_activation *a, double seconds) {
    double from = SN_TIME_EPSILON - seconds;
    return floor((a->covered + from) / a->length) > floor((a->before + from) / a->length);
}

static double remaining(const sn_activation *a) {
    double left =
        loops(a) ? (floor((a->covered + SN_TIME_EPSILON) / a->length) + 1) * a->length - a->covered
                 : a->left;
    return a->rate == 0 ? INFINITY : left <= SN_TIME_EPSILON ? 0 : left / fabsf(a->rate);
}

bool sn_is_at_end(const sn_activation *a, double duration) {
    return plays(a) && (remaining(a) <= duration + SN_TIME_EPSILON || (loops(a) && crossed(a, 0)));
}

bool sn_has_reached(const sn_activation *a, double lengths) {
    if (!plays(a)) return false;
    return loops(a) && lengths < 1 ? crossed(a, lengths * a->length)
                                   : a->covered >= lengths * a->length - SN_TIME_EPSILON;
}

void sn_explain_timing(const sn_activation *a, sn_text *text) {
    if (!plays(a)) {
        sn_write(text, " (the state has played no clip)");
    } else {
        sn_write(text, " (the clip is at %.3g of its length, with %.3g s left)",
                 a->length > 0 ? a->covered / a->length : 0, remaining(a));
    }
}
