/* What a character's graph is doing, mostly from its dump. */
#include "describe.h"

enum { MOST_MONTAGES = 64, DEEPEST = 2 * SINEW_MAX_ITEM_DEPTH };

typedef struct report {
    sinew_character character;
    const sinew_graph *graph;
    json_t *nodes, *machines, *windows, *warnings;

    /* The dump is a tree, in which each line belongs to the last node above its depth. */
    json_t *owners[DEEPEST];
} report;

static json_t *owner_of(const report *r, const sinew_dump_line *line) {
    return line->depth - 1 < DEEPEST ? r->owners[line->depth - 1] : NULL;
}

static json_t *add_machine(report *r, int32_t node) {
    int index = 0;
    for (uint32_t i = 0; i < (uint32_t)node; i++)
        index += sv_node_is(sinew_graph_get_node(r->graph, i), "state_machine");
    json_t *why = json_array();
    EACH_ITEM(transition,
              sinew_item_get(sinew_graph_get_node(r->graph, (uint32_t)node).item, "transitions"))
        sv_append(why, json_null());
    sv_append(r->machines,
              json_pack("{si sn s[] so}", "machine", index, "current", "active", "why", why));
    return json_array_get(r->machines, json_array_size(r->machines) - 1);
}

static void add_node(report *r, const sinew_dump_line *line) {
    sv_append(r->nodes,
              json_pack("{si so so s[]}", "node", line->node, "weight", sv_number(line->weight),
                        "detail", sv_text(line->detail), "clips"));
    if (line->depth >= DEEPEST) return;
    r->owners[line->depth] = strcmp(line->name, "state_machine") == 0
                                 ? add_machine(r, line->node)
                                 : json_array_get(r->nodes, json_array_size(r->nodes) - 1);
}

static void add_clip(const report *r, const sinew_dump_line *line) {
    sv_append(json_object_get(owner_of(r, line), "clips"),
              json_pack("{so so so so}", "name", sv_text(line->name), "weight",
                        sv_number(line->weight), "time", sv_number(line->time), "duration",
                        sv_number(line->duration)));
}

/* Among those of the line's machine, or -1. */
static int transition_of(const report *r, const sinew_dump_line *line) {
    const sinew_item *machine = sinew_graph_get_node(r->graph, (uint32_t)line->node).item;
    int index = 0;
    EACH_ITEM(transition, sinew_item_get(machine, "transitions")) {
        if (transition == line->item) return index;
        index++;
    }
    return -1;
}

static void add_state(const report *r, const sinew_dump_line *line) {
    json_t *machine = owner_of(r, line);
    json_t *fade = line->duration > 0 ? json_pack("{so so}", "elapsed", sv_number(line->faded),
                                                  "duration", sv_number(line->duration))
                                      : json_null();
    if (line->current) json_object_set_new(machine, "current", sv_text(line->name));
    sv_append(json_object_get(machine, "active"),
              json_pack("{so so so so si}", "state", sv_text(line->name), "weight",
                        sv_number(line->weight), "time", sv_number(line->time), "fade", fade,
                        "transition", transition_of(r, line)));
}

static void add_transition(const report *r, const sinew_dump_line *line) {
    size_t index = (size_t)transition_of(r, line);
    json_array_set_new(json_object_get(owner_of(r, line), "why"), index, sv_text(line->detail));
}

static void add_line(const sinew_dump_line *line, void *user) {
    report *r = user;
    if (line->kind == SINEW_DUMP_NODE) add_node(r, line);
    if (line->kind == SINEW_DUMP_CLIP) add_clip(r, line);
    if (line->kind == SINEW_DUMP_STATE) add_state(r, line);
    if (line->kind == SINEW_DUMP_TRANSITION) add_transition(r, line);
    if (line->kind == SINEW_DUMP_WINDOW) sv_append(r->windows, sv_text(line->name));
    if (line->kind == SINEW_DUMP_WARNING) sv_append(r->warnings, sv_text(line->detail));
}

static json_t *params_of(const report *r) {
    json_t *params = json_array();
    sinew_param_info param;
    for (uint32_t i = 0; (param = sinew_graph_get_param(r->graph, i)).name; i++) {
        float values[sizeof(sinew_transform) / sizeof(float)] = {0};
        sinew_character_get_param(r->character, sinew_id_of(param.name), values, param.size, NULL);
        sv_append(params, sv_floats(values, param.size));
    }
    return params;
}

static json_t *montages_of(sinew_character character) {
    json_t *montages = json_array();
    sinew_montage plays[MOST_MONTAGES];
    uint32_t count = sinew_character_montages(character, plays, MOST_MONTAGES);
    for (uint32_t i = 0; i < count && i < MOST_MONTAGES; i++) {
        sinew_montage_info info;
        if (sinew_montage_get_info(plays[i], &info, NULL)) continue;
        const char *phase = info.phase == SINEW_MONTAGE_BLENDING_IN    ? "blending in"
                            : info.phase == SINEW_MONTAGE_BLENDING_OUT ? "blending out"
                                                                       : "playing";
        sv_append(montages, json_pack("{so so so so so ss}", "name", sv_text(info.name), "section",
                                      sv_text(info.section), "time", sv_number(info.time),
                                      "duration", sv_number(info.duration), "weight",
                                      sv_number(info.weight), "phase", phase));
    }
    return montages;
}

void sv_describe_logic(json_t *frame, sinew_character character) {
    report r = {character,
                sinew_character_graph(character),
                .nodes = json_array(),
                .machines = json_array(),
                .windows = json_array(),
                .warnings = json_array()};
    sinew_character_dump(character, add_line, &r, NULL);
    json_object_set_new(frame, "params", params_of(&r));
    json_object_set_new(frame, "nodes", r.nodes);
    json_object_set_new(frame, "machines", r.machines);
    json_object_set_new(frame, "montages", montages_of(character));
    json_object_set_new(frame, "windows", r.windows);
    json_object_set_new(frame, "warnings", r.warnings);
}
