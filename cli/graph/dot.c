/* Each node of the graph is a box named after its index. Labels are Graphviz's HTML, and users'
 * text reaches them through put_text alone. */
#include "dot.h"

#include "shape.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

#define POSE_EDGE "color=gray55, fontcolor=gray35"
#define STATE_EDGE "color=\"#1f5fa8\", fontcolor=\"#1f5fa8\""
#define MONTAGE_EDGE "color=\"#3c8a4a\", style=dashed"

enum { WRAP_COLUMN = 28, LONGEST_TEXT = 400, MOST_ROWS = 12, NAMES_IN_A_ROW = 4 };

typedef struct links {
    int32_t child, sibling;
} links;

typedef struct drawing {
    const sinew_graph *graph;
    links *links;
    int32_t count;
} drawing;

static sinew_node_info node_at(const drawing *d, int32_t index) {
    return sinew_graph_get_node(d->graph, (uint32_t)index);
}

static const sinew_item *top_member(const drawing *d, const char *key) {
    return sinew_item_get(sinew_graph_top(d->graph), key);
}

static void put_text(const char *text) {
    if (!*text) putchar(' '); /* Graphviz refuses an empty element. */
    for (int count = 0, column = 0; *text; count++, column++) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (count == LONGEST_TEXT) {
            fputs("...", stdout);
            return;
        }
        if (character == ' ' && column >= WRAP_COLUMN) {
            fputs("<br/>", stdout);
            column = 0;
        } else if (character == CLI_NOT_UTF8 || cli_is_control(character) ||
                   (character | 1) == 0xffff) {
            for (; start < text; start++) printf("\\\\x%02x", (unsigned char)*start);
        } else if (character == '\\') {
            fputs("\\\\", stdout);
        } else if (character < 0x80 && strchr("&<>\"", (int)character)) {
            printf("&#%u;", (unsigned)character);
        } else {
            fwrite(start, 1, (size_t)(text - start), stdout);
        }
    }
}

static void put_row(bool *first, const char *key, const char *value) {
    if (!*first) fputs("<br/>", stdout);
    *first = false;
    if (key) put_text(key);
    if (key && value) fputs(": ", stdout);
    if (value) put_text(value);
}

static bool holds_a_node(const sinew_item *item) {
    if (cli_text_of(item, "type")) return true;
    EACH_ITEM(child, item) {
        if (holds_a_node(child)) return true;
    }
    return false;
}

/* A row for each key but the `shown` ones, and for each object of a list such as "samples". */
static void put_settings(bool *first, const sinew_item *item, const char *shown) {
    EACH_ITEM(member, item) {
        const char *key = sinew_item_key(member);
        sinew_item_kind kind = sinew_item_get_kind(member);
        if (kind == SINEW_ITEM_NULL || cli_choice_index(shown, key) != SINEW_NONE ||
            holds_a_node(member)) {
            continue;
        }
        if (kind == SINEW_ITEM_BOOL && sinew_item_number(member) != 0) {
            put_row(first, key, NULL);
        } else if (kind == SINEW_ITEM_LIST &&
                   sinew_item_get_kind(sinew_item_first(member)) == SINEW_ITEM_OBJECT) {
            int rows = 0;
            EACH_ITEM(row, member) {
                if (rows++ > MOST_ROWS) break;
                put_row(first, NULL, rows > MOST_ROWS ? "..." : cli_item_brief(row).text);
            }
        } else {
            put_row(first, key, cli_item_brief(member).text);
        }
    }
}

static bool has_type(sinew_node_info node, const char *type) {
    return strcmp(node.type->name, type) == 0;
}

static bool is_state(const drawing *d, sinew_node_info node) {
    return node.parent != SINEW_NONE && cli_is_machine(node_at(d, node.parent));
}

static void put_box(const drawing *d, int32_t index, int indent) {
    sinew_node_info node = node_at(d, index);
    bool state = is_state(d, node), machine = cli_is_machine(node);
    bool cached = node.parent == SINEW_NONE && node.item != top_member(d, "root");
    const char *title = state || cached ? sinew_item_key(node.item) : node.name;
    printf("%*sn%d [label=<<b>", indent, "", index);
    put_text(title ? title : node.type->name);
    fputs("</b>", stdout);
    bool first = false;
    if (title && !sinew_item_get(node.item, node.type->name))
        put_row(&first, NULL, node.type->name);
    if (title && node.name && strcmp(node.name, title) != 0) put_row(&first, "name", node.name);
    put_settings(&first, node.item, machine ? "type|name|start|states|transitions" : "type|name");
    const char *look = has_type(node, "conduit") ? ", shape=diamond, fillcolor=\"#fdf0d0\""
                       : state             ? ", style=\"rounded,filled\", fillcolor=\"#dcebfb\""
                       : cli_is_slot(node) ? ", fillcolor=\"#dff2df\""
                                           : "";
    printf(">%s];\n", look);
}

/* SINEW_NONE for "*", and the first for NULL. */
static int32_t find_state(const drawing *d, int32_t machine, const char *name) {
    int32_t state = d->links[machine].child;
    while (state != SINEW_NONE && name &&
           strcmp(sinew_item_key(node_at(d, state).item), name) != 0) {
        state = d->links[state].sibling;
    }
    return state;
}

static void put_transition(const drawing *d, int32_t machine, const sinew_item *transition,
                           const char *from, int indent) {
    int32_t source = find_state(d, machine, from);
    printf("%*s%s%d -> n%d [" STATE_EDGE, indent, "", source == SINEW_NONE ? "any" : "n",
           source == SINEW_NONE ? machine : source,
           find_state(d, machine, cli_text_of(transition, "to")));
    fputs(", label=<", stdout);
    const sinew_item *when = cli_member(transition, "when");
    bool first = true;
    if (when) {
        put_row(&first, NULL,
                sinew_item_text(when) ? sinew_item_text(when) : cli_item_brief(when).text);
    }
    put_settings(&first, transition, "from|to|when|duration|relative");
    if (first) put_row(&first, NULL, "always");
    double duration = cli_number_of(transition, "duration", 0);
    bool relative = cli_number_of(transition, "relative", 0) != 0;
    if (duration > 0) printf("<br/><i>%g %s</i>", duration, relative ? "of the clip" : "s");
    puts(">];");
}

static void put_machine(const drawing *d, int32_t machine, int indent) {
    const sinew_item *item = node_at(d, machine).item;
    printf("%*sn%d -> n%d [" STATE_EDGE ", style=dashed, label=\"start\"];\n", indent, "", machine,
           find_state(d, machine, cli_text_of(item, "start")));
    bool any = false;
    EACH_ITEM(transition, sinew_item_get(item, "transitions")) {
        const char *from = cli_text_of(transition, "from");
        if (!any && find_state(d, machine, from) == SINEW_NONE) {
            printf("%*sany%d [label=\"any state\", shape=ellipse, style=dashed];\n", indent, "",
                   machine);
            any = true;
        }
        put_transition(d, machine, transition, from, indent);
    }
}

/* The boxes of a node and of all below it. A machine's go in a frame. */
static void put_tree(const drawing *d, int32_t index, int indent) {
    bool machine = cli_is_machine(node_at(d, index));
    if (machine) printf("%*ssubgraph cluster%d {\n", indent, "", index);
    int inner = machine ? indent + 2 : indent;
    put_box(d, index, inner);
    for (int32_t child = d->links[index].child; child != SINEW_NONE;
         child = d->links[child].sibling) {
        put_tree(d, child, inner);
    }
    if (!machine) return;
    put_machine(d, index, inner);
    printf("%*s}\n", indent, "");
}

/* Such as "base" or "inputs[1]". */
static void put_role(const sinew_item *parent, const sinew_item *child) {
    EACH_ITEM(member, parent) {
        if (member == child) put_text(sinew_item_key(member));
        int place = 0;
        EACH_ITEM(inner, member) {
            bool found = inner == child;
            EACH_ITEM(deeper, inner) found = found || deeper == child;
            if (found) {
                put_text(sinew_item_key(member));
                printf("[%d]", place);
            }
            place++;
        }
    }
}

static bool holds(const sinew_item *parent, const sinew_item *item) {
    EACH_ITEM(child, parent) {
        if (child == item || holds(child, item)) return true;
    }
    return false;
}

/* The graph, linked or not, in which the item is written. */
static const sinew_item *document_of(const sinew_item *document, const sinew_item *item) {
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        if (holds(inner, item)) return document_of(inner, item);
    }
    return document;
}

static void put_cache_edge(const drawing *d, int32_t reader, const sinew_item *pose) {
    for (int32_t i = 0; i < d->count; i++) {
        if (node_at(d, i).item != pose) continue;
        printf("  n%d -> n%d [" POSE_EDGE ", dir=back, style=dashed];\n", reader, i);
    }
}

/* The poses that are handed to a linked graph are cached poses too. */
static void put_cache_edges(const drawing *d, int32_t reader) {
    sinew_node_info node = node_at(d, reader);
    if (has_type(node, "cached")) {
        const sinew_item *document = document_of(sinew_graph_top(d->graph), node.item);
        put_cache_edge(
            d, reader,
            sinew_item_get(sinew_item_get(document, "poses"), cli_text_of(node.item, "pose")));
    } else if (node.item == top_member(d, "post_process")) {
        put_cache_edge(d, reader, top_member(d, "root"));
    } else if (has_type(node, "link") || has_type(node, "linked_layer")) {
        EACH_ITEM(input, sinew_item_get(node.item, "inputs")) put_cache_edge(d, reader, input);
    }
}

static void put_pose_edges(const drawing *d) {
    const sinew_item *post = cli_member(sinew_graph_top(d->graph), "post_process");
    for (int32_t i = 0; i < d->count; i++) {
        sinew_node_info node = node_at(d, i);
        if (node.item == (post ? post : top_member(d, "root"))) {
            printf("  pose -> n%d [" POSE_EDGE ", dir=back];\n", i);
        }
        put_cache_edges(d, i);
        if (node.parent == SINEW_NONE || is_state(d, node)) continue;
        printf("  n%d -> n%d [" POSE_EDGE ", dir=back, label=<", node.parent, i);
        put_role(node_at(d, node.parent).item, node.item);
        puts(" >];");
    }
}

/* Such as "hit", or "jab, cross" for segments. */
static void put_names(const sinew_item *list) {
    int count = 0;
    EACH_ITEM(item, list) {
        static const char *const keys[] = {"name", "target", "slot", "clip"};
        const char *name = sinew_item_text(item);
        for (size_t i = 0; !name && i < LENGTH_OF(keys); i++) name = cli_text_of(item, keys[i]);
        if (count) fputs(count % NAMES_IN_A_ROW ? ", " : ",<br/>", stdout);
        put_text(count == MOST_ROWS || !name ? "..." : name);
        if (count++ == MOST_ROWS) return;
    }
}

static void put_montage(const drawing *d, uint32_t number) {
    const char *name = sinew_graph_get_montage(d->graph, number).name;
    const sinew_item *montage = cli_find_entry(d->graph, "montages", name);
    printf("  m%u [shape=note, fillcolor=\"#dff2df\", label=<<b>", number);
    put_text(name);
    fputs("</b><br/>montage", stdout);
    bool first = false;
    EACH_ITEM(member, montage) {
        if (!sinew_item_first(member) || sinew_item_get_kind(member) != SINEW_ITEM_LIST) continue;
        put_row(&first, sinew_item_key(member), NULL);
        fputs(": ", stdout);
        put_names(member);
    }
    put_settings(&first, montage, "slot|segments|tracks|sections|notifies|markers|warps");
    puts(">];");
    const char *slot;
    for (uint32_t track = 0; (slot = cli_montage_slot(montage, track)); track++) {
        for (int32_t i = 0; i < d->count; i++) {
            sinew_node_info node = node_at(d, i);
            if (!cli_is_slot(node) || strcmp(node.name, slot) != 0) continue;
            printf("  n%d -> m%u [" MONTAGE_EDGE ", dir=back];\n", i, number);
        }
    }
}

sinew_result cli_print_dot(const sinew_graph *graph, sinew_error *error) {
    drawing d = {.graph = graph};
    while (node_at(&d, d.count).type) d.count++;
    d.links = calloc((size_t)d.count + 1, sizeof *d.links);
    if (!d.links) return FAIL_MEMORY(error);
    for (int32_t i = 0; i < d.count; i++) d.links[i] = (links){SINEW_NONE, SINEW_NONE};
    for (int32_t i = d.count - 1; i >= 0; i--) {
        int32_t parent = node_at(&d, i).parent;
        if (parent == SINEW_NONE) continue;
        d.links[i].sibling = d.links[parent].child;
        d.links[parent].child = i;
    }
    puts("digraph sinew {\n"
         "  graph [rankdir=LR, style=rounded, color=\"#8fb3dc\", bgcolor=white];\n"
         "  node [shape=box, style=filled, fillcolor=gray95, fontname=Helvetica, fontsize=11];\n"
         "  edge [fontname=Helvetica, fontsize=10];\n"
         "  pose [shape=ellipse];");
    for (int32_t i = 0; i < d.count; i++) {
        if (node_at(&d, i).parent == SINEW_NONE) put_tree(&d, i, 2);
    }
    put_pose_edges(&d);
    for (uint32_t i = 0; sinew_graph_get_montage(graph, i).name; i++) put_montage(&d, i);
    puts("}");
    free(d.links);
    return SINEW_OK;
}
