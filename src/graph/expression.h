/* Expressions, compiled to small trees. All values are floats, and true is 1. */
#ifndef SN_GRAPH_EXPRESSION_H
#define SN_GRAPH_EXPRESSION_H

#include "base/text.h"
#include "graph/graph.h"

typedef enum sn_opcode {
    SN_NUMBER,

    /* Arithmetic on the arguments. */
    SN_OR,
    SN_AND,
    SN_EQUAL,
    SN_UNEQUAL,
    SN_AT_MOST,
    SN_AT_LEAST,
    SN_LESS,
    SN_GREATER,
    SN_PLUS,
    SN_MINUS,
    SN_PRODUCT,
    SN_QUOTIENT,
    SN_NOT,
    SN_NEGATE,
    SN_MIN,
    SN_MAX,
    SN_ABS,
    SN_CLAMP,
    SN_SQRT,
    SN_CHOOSE,

    /* Values that a dump shows. */
    SN_PARAM,
    SN_LENGTH,
    SN_CURVE,
    SN_IN_WINDOW,
    SN_FUNCTION,
    SN_STATE_TIME,
    SN_AT_END,
    SN_EXIT_TIME,
    SN_PLAYER_TIME,
    SN_PLAYER_PROGRESS,
    SN_PLAYER_LAPS,
    SN_PLAYER_REMAINING,
    SN_NODE_WEIGHT,
    SN_IN_STATE,
    SN_STATE_WEIGHT,
    SN_IS_FINAL
} sn_opcode;

typedef struct sn_code sn_code;
struct sn_code {
    uint8_t op;
    bool timed; /* It is in seconds, so comparing it allows for rounding. */
    uint16_t length;
    float number;
    uint32_t index;        /* A float's offset, a curve, a function or a state. */
    sn_code *first, *next; /* Its arguments, and its parent's next one. */
    const sinew_node *node;
    const char *name; /* Of a window. */
    const char *text; /* `length` bytes of the source. */
};

/* Whether an expression could use it as a parameter's name. */
bool sn_is_free_word(const char *name);

float sn_run_code(const sinew_update *u, const sn_code *code);

/* Whether a condition waits for a clip. */
bool sn_waits_for_clip(const sn_code *code);

/* Clears the triggers that a condition mentions. */
void sn_spend_triggers(const sinew_update *u, const sinew_input *condition);

/* Writes the parts that make a condition false, with their values. `item` is its source. */
void sn_explain(const sinew_update *u, const sinew_input *condition, const sinew_item *item,
                sn_text *text);

#endif
