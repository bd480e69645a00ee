/* Reading a node's inputs. */
#ifndef SN_GRAPH_RUN_VALUES_H
#define SN_GRAPH_RUN_VALUES_H

#include "graph/expression.h"
#include "graph/run/update.h"

/* An input beyond this reads as this, which keeps poses and clocks finite. */
#define SN_LARGEST_INPUT 1e9f

static inline float sn_limit_input(float value) {
    return fabsf(value) <= SN_LARGEST_INPUT ? value
           : value < 0                      ? -SN_LARGEST_INPUT
                                            : SN_LARGEST_INPUT;
}

/* For an input that runs no code. */
static inline float sn_read_direct(const sinew_update *u, const sinew_input *input) {
    return sn_limit_input(input->param ? u->state->params[input->param - 1] : input->constant);
}

static inline float sn_read(const sinew_update *u, const sinew_input *input) {
    return input->code && !input->param ? sn_limit_input(sn_run_code(u, input->code))
                                        : sn_read_direct(u, input);
}

/* Moves `*value` towards `target`, halving the gap every `half_life`. A first update jumps. */
float sn_ease_towards(const sinew_update *u, float target, double half_life, float *value);
static inline float sn_smooth(const sinew_update *u, float target, double half_life, float *value) {
    return half_life == 0 || u->running->first ? *value = target
                                               : sn_ease_towards(u, target, half_life, value);
}

sinew_result sn_store_param(sn_state *state, const sn_param *param, const void *values,
                            sinew_error *error);

/* Checks a parameter's new floats, and normalises its rotation. */
sinew_result sn_complete_value(const sn_param *param, float *values, sinew_error *error);

#endif
