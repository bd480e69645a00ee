#include "items.h"

#include <math.h>
#include <string.h>

const sinew_item *cli_member(const sinew_item *object, const char *key) {
    const sinew_item *member = sinew_item_get(object, key);
    return sinew_item_get_kind(member) == SINEW_ITEM_NULL ? NULL : member;
}

const char *cli_text_of(const sinew_item *object, const char *key) {
    return sinew_item_text(sinew_item_get(object, key));
}

double cli_number_of(const sinew_item *object, const char *key, double otherwise) {
    const sinew_item *member = cli_member(object, key);
    return member ? sinew_item_number(member) : otherwise;
}

uint32_t cli_item_count(const sinew_item *parent) {
    uint32_t count = 0;
    EACH_ITEM(child, parent) count++;
    return count;
}

sinew_item *cli_copy_item(sinew_item *parent, const char *key, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_NULL) sinew_item_set_null(parent, key);
    if (kind == SINEW_ITEM_BOOL) sinew_item_set_bool(parent, key, sinew_item_number(item) != 0);
    if (kind == SINEW_ITEM_NUMBER) sinew_item_set_number(parent, key, sinew_item_number(item));
    if (kind == SINEW_ITEM_TEXT) sinew_item_set_text(parent, key, sinew_item_text(item));
    if (kind != SINEW_ITEM_LIST && kind != SINEW_ITEM_OBJECT) return NULL;

    bool list = kind == SINEW_ITEM_LIST;
    sinew_item *copy = list ? sinew_item_list(parent, key) : sinew_item_object(parent, key);
    EACH_ITEM(child, item) cli_copy_item(copy, list ? NULL : sinew_item_key(child), child);
    return copy;
}

cli_line cli_item_path(const sinew_item *item) {
    cli_line line;
    sinew_item_path(item, line.text, sizeof line.text);
    return line;
}

enum { BRIEF_BYTES = 200 };

/* Goes one byte past the limit, to show that there was more. */
static void add(cli_line *line, const char *text) {
    size_t used = strlen(line->text);
    snprintf(line->text + used, BRIEF_BYTES + 2 - used, "%s", text);
}

static void add_item(cli_line *line, const sinew_item *item) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    if (kind == SINEW_ITEM_NULL) add(line, "null");
    if (kind == SINEW_ITEM_BOOL) add(line, sinew_item_number(item) != 0 ? "true" : "false");
    if (kind == SINEW_ITEM_TEXT) add(line, sinew_item_text(item));
    if (kind == SINEW_ITEM_NUMBER) {
        char number[32];
        snprintf(number, sizeof number, "%.7g", sinew_item_number(item));
        add(line, number);
    }
    if (kind != SINEW_ITEM_LIST && kind != SINEW_ITEM_OBJECT) return;

    add(line, kind == SINEW_ITEM_LIST ? "[" : "{");
    EACH_ITEM(child, item) {
        if (strlen(line->text) > BRIEF_BYTES) return;
        if (kind == SINEW_ITEM_OBJECT) {
            add(line, sinew_item_key(child));
            add(line, ": ");
        }
        add_item(line, child);
        if (sinew_item_next(child)) add(line, ", ");
    }
    add(line, kind == SINEW_ITEM_LIST ? "]" : "}");
}

cli_line cli_item_brief(const sinew_item *item) {
    cli_line line = {""};
    add_item(&line, item);
    size_t end = strlen(line.text);
    if (end <= BRIEF_BYTES) return line;
    do end--;
    while (end > 0 && (line.text[end] & 0xc0) == 0x80);
    memcpy(line.text + end, "...", sizeof "...");
    return line;
}

/* Adding 0 turns -0 into 0. */
static double rounded(double value, double steps) {
    return round(value * steps) / steps + 0.0;
}

cli_line cli_place_brief(sinew_transform place) {
    sinew_vec3 at = place.translation,
               ahead = sinew_quat_rotate(place.rotation, (sinew_vec3){0, 0, 1});
    cli_line line;
    snprintf(line.text, sizeof line.text, "%.3f %.3f %.3f, yaw %.1f", rounded(at.x, 1000),
             rounded(at.y, 1000), rounded(at.z, 1000),
             rounded(atan2f(ahead.x, ahead.z) * (180 / SINEW_PI), 10));
    return line;
}

bool cli_is_machine(sinew_node_info node) {
    return node.type && strcmp(node.type->name, "state_machine") == 0;
}

bool cli_is_slot(sinew_node_info node) {
    return node.type && strcmp(node.type->name, "slot") == 0;
}

const sinew_item *cli_find_entry(const sinew_graph *graph, const char *table, const char *name) {
    return find_entry(sinew_graph_top(graph), table, name);
}

uint32_t cli_montage_count(const sinew_graph *graph) {
    uint32_t count = 0;
    while (sinew_graph_get_montage(graph, count).name) count++;
    return count;
}

const char *cli_montage_slot(const sinew_item *montage, uint32_t index) {
    if (cli_text_of(montage, "slot") && index-- == 0) return cli_text_of(montage, "slot");
    EACH_ITEM(track, sinew_item_get(montage, "tracks")) {
        if (index-- == 0) return cli_text_of(track, "slot");
    }
    return NULL;
}

const char *cli_param_type_name(sinew_param_type type) {
    static const char *const names[] = {"float",  "int",        "bool",     "trigger",
                                        "vector", "quaternion", "transform"};
    return type < LENGTH_OF(names) ? names[type] : "unknown";
}
