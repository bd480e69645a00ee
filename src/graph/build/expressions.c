/* Parses expressions, with C's precedence. */
#include "graph/build/builder.h"
#include "graph/build/compiler.h"
#include "graph/expression.h"
#include "graph/machine/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Running one recurses as deep as it has parts. */
enum { MOST_PARTS = 500, MOST_CHARACTERS = 8000 };

typedef struct parser {
    sinew_build *b;
    const sinew_item *item;
    const char *at;
    uint32_t flags, parts;
    bool failed;
} parser;

static SN_PRINTF(2, 3) sn_code *fail(parser *p, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (!p->failed) {
        sn_refuse(p->b, p->item, SINEW_ERROR_BAD_DATA, "%s, at character %d of \"%s\"", cause,
                  (int)(p->at - p->item->text) + 1, p->item->text);
    }
    p->failed = true;
    return NULL;
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Any character outside ASCII counts as a letter. */
static size_t word_length(const char *text) {
    size_t length = 0;
    for (unsigned char c; (c = (unsigned char)text[length]); length++) {
        bool letter = c >= 0x80 || c == '_' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
        if (!letter && !(length && is_digit((char)c))) break;
    }
    return length;
}

bool sn_is_free_word(const char *name) {
    static const char *const reserved[] = {"true", "false", "at_end", "state_time"};
    return name[0] && !name[word_length(name)] &&
           sn_names_find(&SN_NAMES(reserved, 4), name) == SINEW_NONE;
}

static char peek(parser *p) {
    while (*p->at && (unsigned char)*p->at <= ' ') p->at++;
    return *p->at;
}

static bool take(parser *p, const char *symbol) {
    if (!peek(p) || strncmp(p->at, symbol, strlen(symbol)) != 0) return false;
    p->at += strlen(symbol);
    return true;
}

static bool need(parser *p, const char *symbol) {
    if (!take(p, symbol)) fail(p, "expected \"%s\"", symbol);
    return !p->failed;
}

/* A word, or any text in single quotes. */
static const char *parse_name(parser *p) {
    bool quoted = take(p, "'");
    size_t length = quoted ? strcspn(p->at, "'") : word_length(p->at);
    if (!length) fail(p, "expected a name");
    char *name = SN_PILE_NEW(p->b->pile, char, length + 1);
    p->failed |= !name;
    if (p->failed) return NULL;
    memcpy(name, p->at, length);
    p->at += length;
    return !quoted || need(p, "'") ? name : NULL;
}

static sn_code *make(parser *p, sn_opcode op, sn_code *first) {
    sn_code *code = p->failed ? NULL : SN_PILE_NEW(p->b->pile, sn_code, 1);
    p->failed |= !code;
    if (code) *code = (sn_code){.op = (uint8_t)op, .first = first};
    return code;
}

static sn_code *spanning(const parser *p, sn_code *code, const char *start) {
    const char *end = p->at;
    while (end > start && (unsigned char)end[-1] <= ' ') end--;
    if (!code || p->failed) return NULL;
    code->text = start;
    code->length = (uint16_t)(end - start);
    return code;
}

/* By hand, because strtod follows the locale. */
static sn_code *parse_number(parser *p) {
    double digits = 0, scale = 1;
    int exponent = 0, written = 0;
    for (; is_digit(*p->at); p->at++) digits = digits * 10 + (*p->at - '0');
    if (*p->at == '.') {
        for (p->at++; is_digit(*p->at); p->at++, exponent--) digits = digits * 10 + (*p->at - '0');
    }
    if ((*p->at | 0x20) == 'e') {
        bool negative = *++p->at == '-';
        p->at += negative || *p->at == '+';
        if (!is_digit(*p->at)) return fail(p, "expected the exponent's digits");
        for (; is_digit(*p->at); p->at++)
            written = written > 99 ? written : written * 10 + (*p->at - '0');
        exponent += negative ? -written : written;
    }
    for (int i = 0; i < exponent || i < -exponent; i++) scale *= 10;
    double value = exponent < 0 ? digits / scale : digits * scale;
    if (!(value <= FLT_MAX)) return fail(p, "the number is too large");
    sn_code *code = make(p, SN_NUMBER, NULL);
    if (code) code->number = (float)value;
    return code;
}

/* A parameter, or a member of one such as aim.x or target.rotation. */
static bool parse_param(parser *p, const char *name, uint32_t wanted, uint32_t *offset) {
    static const char *const members[] = {"translation", "rotation", "scale"}, *const axes[] = {
                                                                                   "x", "y", "z",
                                                                                   "w"};
    static const uint32_t member_offsets[] = {0, 3, 7, 10};
    sinew_graph *graph = p->b->graph;
    int32_t index =
        name ? sn_look_up(p->b, p->item, &graph->param_names, "parameter", sn_scoped(p->b, name))
             : SINEW_NONE;
    p->failed |= index == SINEW_NONE;
    if (p->failed) return false;
    sn_param *param = &graph->params[index];
    param->used = true;
    *offset = param->offset;
    uint32_t size = param->size;
    while (size > 1 && take(p, ".")) {
        const char *member = parse_name(p);
        sn_names names = size == 10 ? SN_NAMES(members, 3) : SN_NAMES(axes, size);
        index = member ? sn_look_up(p->b, p->item, &names, "member", member) : SINEW_NONE;
        p->failed |= index == SINEW_NONE;
        if (index == SINEW_NONE) return false;
        *offset += size == 10 ? member_offsets[index] : (uint32_t)index;
        size = size == 10 ? member_offsets[index + 1] - member_offsets[index] : 1;
    }
    if (size == wanted) return true;
    p->failed = true;
    sn_refuse(p->b, p->item, SINEW_ERROR_MISMATCH,
              "\"%s\" is of the type %s, but a %s is needed here%s", name,
              sn_param_type_names[param->type],
              wanted == 1   ? "number"
              : wanted == 3 ? "vector"
                            : "quaternion",
              size == 10    ? "; take a member, such as .translation"
              : wanted == 1 ? "; take a member, such as .x"
                            : "");
    return false;
}

static sn_code *parse_binary(parser *p, int level);

static sn_code *parse_arguments(parser *p, sn_code *call, const char *name, uint32_t wanted) {
    uint32_t count = 0;
    for (sn_code **last = &call->first; !p->failed && peek(p) != ')'; count++) {
        if (count) need(p, ",");
        *last = parse_binary(p, 0);
        if (*last) last = &(*last)->next;
    }
    if (count != wanted) return fail(p, "%s() takes %u arguments, not %u", name, wanted, count);
    return call;
}

static void parse_mention(parser *p, sn_code *call, bool with_state) {
    sn_mention mention = {call, p->item, sn_scoped(p->b, parse_name(p)), NULL}, *added;
    if (with_state && need(p, ",")) mention.state = parse_name(p);
    if (p->failed) return;
    SN_APPEND(added, &p->b->scratch, p->b->mentions, p->b->mention_count);
    if (added) *added = mention;
}

static const struct builtin {
    const char *name;
    sn_opcode op;
    uint32_t arguments;
} builtins[] = {{"min", SN_MIN, 2},
                {"max", SN_MAX, 2},
                {"abs", SN_ABS, 1},
                {"clamp", SN_CLAMP, 3},
                {"sqrt", SN_SQRT, 1},
                {"length", SN_LENGTH, 1},
                {"curve", SN_CURVE, 1},
                {"in_window", SN_IN_WINDOW, 1},
                {"exit_time", SN_EXIT_TIME, 1},
                {"time", SN_PLAYER_TIME, 1},
                {"progress", SN_PLAYER_PROGRESS, 1},
                {"laps", SN_PLAYER_LAPS, 1},
                {"remaining", SN_PLAYER_REMAINING, 1},
                {"weight", SN_NODE_WEIGHT, 1},
                {"in_state", SN_IN_STATE, 2},
                {"state_weight", SN_STATE_WEIGHT, 2},
                {"is_final", SN_IS_FINAL, 1}};

enum { BUILTIN_COUNT = sizeof builtins / sizeof *builtins };

/* A host's functions come first, so that a later built-in one cannot take a name from them. */
static struct builtin find_function(parser *p, const char *name, uint32_t *index) {
    const sn_source *source = &p->b->graph->source;
    uint32_t own = source->function_count;
    const char **names = SN_PILE_NEW(&p->b->scratch, const char *, own + BUILTIN_COUNT);
    for (uint32_t i = 0; names && i < own + BUILTIN_COUNT; i++)
        names[i] = i < own ? source->functions[i].name : builtins[i - own].name;
    int32_t found =
        names ? sn_look_up(p->b, p->item, &SN_NAMES(names, own + BUILTIN_COUNT), "function", name)
              : SINEW_NONE;
    p->failed |= found == SINEW_NONE;
    if (p->failed) return builtins[0];
    *index = (uint32_t)found;
    return *index < own
               ? (struct builtin){name, SN_FUNCTION, source->functions[found].argument_count}
               : builtins[*index - own];
}

static sn_code *parse_call(parser *p, const char *name) {
    uint32_t index = 0;
    struct builtin function = find_function(p, name, &index);
    sn_code *call = make(p, function.op, NULL);
    if (!call) return NULL;
    call->index = index;
    call->timed = function.op == SN_PLAYER_TIME || function.op == SN_PLAYER_REMAINING;
    if (function.op == SN_EXIT_TIME && !(p->flags & SN_FIELD_CONDITION))
        return fail(p, "exit_time() belongs in a transition's \"when\"");
    if (function.op == SN_LENGTH) {
        parse_param(p, parse_name(p), 3, &call->index);
    } else if (function.op == SN_CURVE) {
        call->index = sn_intern(p->b, &p->b->graph->curves, parse_name(p));
    } else if (function.op == SN_IN_WINDOW) {
        call->name = parse_name(p);
        sn_mention *mention = NULL;
        if (call->name) SN_APPEND(mention, &p->b->scratch, p->b->mentions, p->b->mention_count);
        if (mention) *mention = (sn_mention){call, p->item, NULL, NULL};
    } else if (function.op >= SN_PLAYER_TIME) {
        parse_mention(p, call, function.arguments == 2);
    } else {
        parse_arguments(p, call, name, function.arguments);
    }
    return need(p, ")") ? call : NULL;
}

static sn_code *parse_word(parser *p) {
    const char *name = parse_name(p);
    if (!name) return NULL;
    if (take(p, "(")) return parse_call(p, name);
    sn_code *code = make(p, SN_PARAM, NULL);
    bool condition = p->flags & SN_FIELD_CONDITION;
    if (!code) return NULL;
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        *code = (sn_code){.op = SN_NUMBER, .number = (float)(name[0] == 't')};
    } else if (strcmp(name, "state_time") == 0) {
        *code = (sn_code){.op = SN_STATE_TIME, .timed = true};
        if (!condition && !p->b->at.owner)
            return fail(p, "state_time belongs in a state or a transition");
    } else if (strcmp(name, "at_end") == 0) {
        code->op = SN_AT_END;
        if (!condition) return fail(p, "at_end belongs in a transition's \"when\"");
    } else {
        parse_param(p, name, 1, &code->index);
    }
    return code;
}

static sn_code *parse_unary(parser *p) {
    char first = peek(p);
    const char *start = p->at;
    if (++p->parts > MOST_PARTS)
        return fail(p, "the expression has more parts than the limit of %d", MOST_PARTS);
    if (p->failed) return NULL;
    if (take(p, "+")) return parse_unary(p);
    if (take(p, "!") || take(p, "-")) {
        sn_code *operand = parse_unary(p);
        if (!operand || first == '!' || operand->op != SN_NUMBER)
            return spanning(p, make(p, first == '!' ? SN_NOT : SN_NEGATE, operand), start);
        operand->number = -operand->number;
        return spanning(p, operand, start);
    }
    if (take(p, "(")) {
        sn_code *inner = parse_binary(p, 0);
        need(p, ")");
        return spanning(p, inner, start);
    }
    if (is_digit(first) || (first == '.' && is_digit(start[1])))
        return spanning(p, parse_number(p), start);
    return word_length(start) ? spanning(p, parse_word(p), start)
                              : fail(p, "expected a number, a name or \"(\"");
}

static sn_code *parse_choice(parser *p, sn_code *condition, const char *start) {
    sn_code *yes = parse_binary(p, 0), *no = need(p, ":") ? parse_binary(p, 0) : NULL;
    if (!yes || !no) return NULL;
    condition->next = yes;
    yes->next = no;
    return spanning(p, make(p, SN_CHOOSE, condition), start);
}

/* Joins what binds at least as tightly as `level`. */
static sn_code *parse_binary(parser *p, int level) {
    static const struct {
        const char *symbol;
        int level;
    } operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<=", 4}, {">=", 4},
                     {"<", 4},  {">", 4},  {"+", 5},  {"-", 5},  {"*", 6},  {"/", 6}};
    peek(p);
    const char *start = p->at;
    sn_code *left = parse_unary(p);
    for (int i = 0; left && i <= SN_QUOTIENT - SN_OR; i++) {
        if (operators[i].level < level || !take(p, operators[i].symbol)) continue;
        sn_code *right = left->next = parse_binary(p, operators[i].level + 1);
        bool timed = left->timed || (right && right->timed);
        left = spanning(p, make(p, (sn_opcode)(SN_OR + i), left), start);
        if (left) left->timed = timed && left->op > SN_AND;
        i = -1;
    }
    return left && level == 0 && take(p, "?") ? parse_choice(p, left, start) : left;
}

static bool reached_end(parser *p) {
    if (peek(p)) fail(p, *p->at == '=' ? "expected \"==\"" : "expected an operator");
    return !p->failed;
}

void sn_compile_input(sinew_build *b, const sinew_item *item, uint32_t flags, sinew_input *input) {
    sn_code constant = {.op = SN_NUMBER,
                        .number = (float)sn_clamp(item->number, -FLT_MAX, FLT_MAX)},
            *code = &constant;
    if (item->kind != SINEW_ITEM_NUMBER && item->kind != SINEW_ITEM_BOOL) {
        if (!sn_expect(b, item, SINEW_ITEM_TEXT, "a number, a bool or an expression")) return;
        if (strlen(item->text) > MOST_CHARACTERS) {
            sn_refuse(b, item, SINEW_ERROR_LIMIT,
                      "the expression is longer than the limit of %d bytes", MOST_CHARACTERS);
            return;
        }
        parser p = {b, item, item->text, flags, 0, false};
        if (!peek(&p) && (flags & SN_FIELD_CONDITION)) return;
        code = parse_binary(&p, 0);
        if (!reached_end(&p) || !code) return;
    }
    if (code->op == SN_NUMBER) {
        *input = (sinew_input){.constant = code->number};
        if (flags & SINEW_FIELD_BOUND)
            sn_refuse(b, item, SINEW_ERROR_BAD_DATA,
                      "this must follow a parameter or a function, not be a constant");
    } else if (code->op == SN_PARAM) {
        *input = (sinew_input){.param = code->index + 1};
    } else {
        *input = (sinew_input){.code = code};
        const sinew_item **listed;
        SN_APPEND(listed, b->pile, b->graph->expressions, b->graph->expression_count);
        if (listed) *listed = item;
    }
}

void sn_bind_vector(sinew_build *b, const sinew_item *item, uint32_t size,
                    sinew_vector_input *input) {
    parser p = {b, item, item->text, 0, 0, false};
    uint32_t offset;
    if (!parse_param(&p, parse_name(&p), size, &offset) || !reached_end(&p)) return;
    for (; input->count < size; input->count++)
        input->parts[input->count].param = offset + input->count + 1;
}

/* Only a warning, since layers that are linked later may bring the window. */
static void check_window(sinew_build *b, const sn_mention *mention) {
    sn_names names = SN_NAMES(b->windows.names, b->windows.count);
    sinew_error cause;
    if (b->error_count || sn_names_find(&names, mention->code->name) != SINEW_NONE) return;
    sn_explain_missing(b, &names, "window", mention->code->name, &cause);
    sn_warn(b, mention->item, "%s", cause.message);
}

static void resolve(sinew_build *b, const sn_mention *mention) {
    sn_code *code = mention->code;
    sinew_error cause;
    code->node = sn_graph_find_node(b->graph, mention->node);
    if (!code->node) {
        sn_passes(b, mention->item, sn_graph_missing_node(b->graph, mention->node, &cause), &cause);
        return;
    }
    const sn_machine *machine = sn_machine_of(code->node);
    if (code->op >= SN_IN_STATE && !machine) {
        sn_refuse(b, mention->item, SINEW_ERROR_MISMATCH, "\"%s\" is a %s, not a state_machine",
                  mention->node, code->node->type->name);
    } else if (code->op < SN_NODE_WEIGHT && !code->node->needs.players && !b->error_count) {
        sn_refuse(b, mention->item, SINEW_ERROR_MISMATCH,
                  "\"%s\" is a %s, which plays no clip itself", mention->node,
                  code->node->type->name);
    } else if (mention->state && machine && machine->nodes.names) {
        code->index = (uint32_t)sn_look_up(b, mention->item,
                                           &SN_NAMES(machine->nodes.names, machine->nodes.count),
                                           "state", mention->state);
    }
}

void sn_resolve_mentions(sinew_build *b) {
    for (uint32_t i = 0; i < b->mention_count; i++)
        (b->mentions[i].code->op == SN_IN_WINDOW ? check_window : resolve)(b, &b->mentions[i]);
}
