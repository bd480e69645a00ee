/* Runs expressions, and says why one is false. */
#include "graph/machine/machine.h"
#include "graph/run/find.h"
#include "graph/run/notifies.h"
#include "graph/run/players.h"
#include "graph/run/values.h"

#include <string.h>

static float or_zero(double value) {
    return fabs(value) <= FLT_MAX ? (float)value : 0;
}

static float binary(const sn_code *code, double a, double b) {
    if (code->timed && code->op <= SN_GREATER && fabs(a - b) <= SN_TIME_EPSILON) b = a;
    switch (code->op) {
    case SN_EQUAL:
        return (float)(a == b);
    case SN_UNEQUAL:
        return (float)(a != b);
    case SN_AT_MOST:
        return (float)(a <= b);
    case SN_AT_LEAST:
        return (float)(a >= b);
    case SN_LESS:
        return (float)(a < b);
    case SN_GREATER:
        return (float)(a > b);
    case SN_PLUS:
        return or_zero(a + b);
    case SN_MINUS:
        return or_zero(a - b);
    case SN_PRODUCT:
        return or_zero(a * b);
    case SN_QUOTIENT:
        return b == 0 ? 0 : or_zero(a / b);
    case SN_MIN:
        return (float)sn_min(a, b);
    default:
        return (float)sn_max(a, b);
    }
}

static float call(const sinew_update *u, const sn_code *code) {
    float arguments[SINEW_MAX_FUNCTION_ARGUMENTS] = {0}, *next = arguments;
    for (const sn_code *argument = code->first; argument; argument = argument->next)
        *next++ = sn_run_code(u, argument);
    if (code->op == SN_CLAMP) return (float)sn_clamp(arguments[0], arguments[1], arguments[2]);
    const sinew_function *function = &u->graph->source.functions[code->index];
    return or_zero(function->call(arguments, u->instance->user, function->user));
}

static float ask_machine(const sinew_update *u, const sn_code *code, const uint8_t *frame) {
    const sn_machine *machine = sn_machine_of(code->node);
    const sn_machine_state *state = sn_state_of(code->node, frame);
    const sn_activation *current = sn_current_activation(u, state);
    if (!current || !sn_is_live(u, sn_header_of(code->node, frame))) return 0;
    if (code->op == SN_STATE_WEIGHT) return sn_state_weight(u, state, code->index);
    return (float)(code->op == SN_IN_STATE ? current->state == code->index
                                           : machine->states[current->state].final);
}

static float ask_node(const sinew_update *u, const sn_code *code) {
    const sinew_node *node = code->node;
    const uint8_t *frame = sn_frame_of(u, node);
    if (code->op >= SN_IN_STATE) return frame ? ask_machine(u, code, frame) : 0;
    sinew_player_info info = sn_describe_players(u, node, frame);
    switch (code->op) {
    case SN_PLAYER_TIME:
        return or_zero(info.time);
    case SN_PLAYER_PROGRESS:
        return or_zero(info.progress);
    case SN_PLAYER_LAPS:
        return (float)info.laps;
    case SN_PLAYER_REMAINING:
        return (float)sn_min(info.remaining, FLT_MAX);
    default:
        return sn_weight_of_node(u, node, frame);
    }
}

static bool is_in_window(const sn_instance *instance, const char *name) {
    for (uint32_t i = 0; i < sn_windows_on_record(instance); i++) {
        const sn_window *window = &sn_windows(instance)[i];
        if (window->status == SN_WINDOW_OPEN &&
            strcmp(sn_notify_of(instance, window->of_montage, window->source, window->index)->name,
                   name) == 0)
            return true;
    }
    return false;
}

float sn_run_code(const sinew_update *u, const sn_code *code) {
    const sn_code *first = code->first;
    const float *params = u->state->params;
    switch (code->op) {
    case SN_NUMBER:
        return code->number;
    case SN_PARAM:
        return params[code->index];
    case SN_OR:
        return (float)(sn_run_code(u, first) != 0 || sn_run_code(u, first->next) != 0);
    case SN_AND:
        return (float)(sn_run_code(u, first) != 0 && sn_run_code(u, first->next) != 0);
    case SN_NOT:
        return (float)(sn_run_code(u, first) == 0);
    case SN_NEGATE:
        return -sn_run_code(u, first);
    case SN_ABS:
        return fabsf(sn_run_code(u, first));
    case SN_SQRT:
        return (float)sqrt(sn_max(0, sn_run_code(u, first)));
    case SN_CHOOSE:
        return sn_run_code(u, sn_run_code(u, first) != 0 ? first->next : first->next->next);
    case SN_CLAMP:
    case SN_FUNCTION:
        return call(u, code);
    case SN_LENGTH:
        return or_zero(
            sn_length(params[code->index], params[code->index + 1], params[code->index + 2]));
    case SN_CURVE:
        return or_zero(((const float *)sn_part(u->state, u->graph->layout.curves))[code->index]);
    case SN_IN_WINDOW:
        return is_in_window(u->instance, code->name);
    case SN_STATE_TIME:
        return u->tested            ? or_zero(u->tested->time)
               : u->flow.activation ? or_zero(u->flow.activation->time)
                                    : 0;
    case SN_AT_END:
        return sn_is_at_end(u->tested, u->tested_duration);
    case SN_EXIT_TIME:
        return sn_has_reached(u->tested, sn_run_code(u, first));
    default:
        if (code->op >= SN_PLAYER_TIME) return ask_node(u, code);
        float left = sn_run_code(u, first);
        return binary(code, left, sn_run_code(u, first->next));
    }
}

bool sn_waits_for_clip(const sn_code *code) {
    for (; code; code = code->next) {
        if (code->op == SN_AT_END || code->op == SN_EXIT_TIME || sn_waits_for_clip(code->first))
            return true;
    }
    return false;
}

static void spend(const sinew_update *u, uint32_t offset) {
    for (uint32_t i = 0; i < u->graph->trigger_count; i++) {
        if (u->graph->triggers[i] == offset) u->state->params[offset] = 0;
    }
}

static void spend_all(const sinew_update *u, const sn_code *code) {
    for (; code; code = code->next) {
        if (code->op == SN_PARAM) spend(u, code->index);
        spend_all(u, code->first);
    }
}

void sn_spend_triggers(const sinew_update *u, const sinew_input *condition) {
    if (condition->param) spend(u, condition->param - 1);
    spend_all(u, condition->code);
}

static void write_values(const sinew_update *u, const sn_code *code, bool *any, sn_text *text) {
    if (code->op < SN_PARAM) {
        for (const sn_code *part = code->first; part; part = part->next)
            write_values(u, part, any, text);
        return;
    }
    sn_write(text, "%s%.*s is %g", *any ? ", " : " (", code->length, code->text,
             (double)sn_run_code(u, code));
    *any = true;
}

static void explain(const sinew_update *u, const sn_code *code, sn_text *text) {
    if (code->op == SN_AND || code->op == SN_OR) {
        bool left = sn_run_code(u, code->first) == 0,
             right = sn_run_code(u, code->first->next) == 0;
        bool bracket = code->text[0] == '(' && left && right;
        if (bracket) sn_write(text, "[");
        if (left) explain(u, code->first, text);
        if (left && right) sn_write(text, code->op == SN_AND ? " and " : " or ");
        if (right) explain(u, code->first->next, text);
        if (bracket) sn_write(text, "]");
        return;
    }
    sn_write(text, "%.*s", code->length, code->text);
    bool any = false;
    if (code->op == SN_AT_END || code->op == SN_EXIT_TIME) {
        sn_explain_timing(u->tested, text);
    } else {
        write_values(u, code, &any, text);
    }
    if (any) sn_write(text, ")");
}

void sn_explain(const sinew_update *u, const sinew_input *condition, const sinew_item *item,
                sn_text *text) {
    if (condition->code) {
        explain(u, condition->code, text);
    } else if (condition->param) {
        sn_write(text, "%s (%s is 0)", item->text, item->text);
    } else {
        sn_write(text, "a condition that is never true");
    }
}
