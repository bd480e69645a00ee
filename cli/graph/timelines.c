#include "timelines.h"

#include "bones.h"
#include "text.h"

#include <string.h>

enum { MOST_CONTACTS = 256 };

static const char *const kinds[] = {"sections", "notifies", "markers", "warps"};

/* Takes marks to JSON, or if that is NULL, to a line of text. */
typedef struct listing {
    cli_json *json;
    const char *kind;
    bool started;
} listing;

static void put_mark(listing *list, const char *name, double time, double duration) {
    if (list->json) {
        cli_json_object(list->json, NULL);
        cli_json_text(list->json, "name", name);
        cli_json_double(list->json, "time", time);
        if (duration > 0) cli_json_double(list->json, "duration", duration);
        cli_json_end(list->json);
        return;
    }
    if (!list->started) printf("    %s:", list->kind);
    fputs(list->started ? ", " : " ", stdout);
    list->started = true;
    cli_put(stdout, name, 0);
    printf(" %.3f", time);
    if (duration > 0) printf(" to %.3f", time + duration);
}

static void put_contacts(listing *list, const sinew_graph *graph, const sinew_item *owner,
                         const sinew_graph_clip_info *clip) {
    const sinew_mesh *mesh = sinew_model_mesh(sinew_graph_model(graph));
    EACH_ITEM(foot, sinew_item_get(owner, "contacts")) {
        double times[MOST_CONTACTS];
        uint32_t count = 0;
        sinew_clip_find_contacts(clip->clip, mesh, cli_bone_name(mesh, sinew_item_text(foot)),
                                 clip->loop, times, MOST_CONTACTS, &count, NULL);
        for (uint32_t i = 0; i < count && i < MOST_CONTACTS; i++) {
            put_mark(list, sinew_item_key(foot), times[i], 0);
        }
    }
}

/* `clip` is NULL for a montage. */
static void put_marks(cli_json *json, const sinew_graph *graph, const sinew_item *owner,
                      const sinew_graph_clip_info *clip) {
    for (size_t i = clip != NULL; i < LENGTH_OF(kinds); i++) {
        listing list = {.json = json, .kind = kinds[i]};
        if (json) cli_json_array(json, list.kind);
        EACH_ITEM(mark, sinew_item_get(owner, list.kind)) {
            const char *target = cli_text_of(mark, "target");
            put_mark(&list, target ? target : cli_text_of(mark, "name"),
                     cli_number_of(mark, "time", 0), cli_number_of(mark, "duration", 0));
        }
        if (clip && strcmp(list.kind, "markers") == 0) put_contacts(&list, graph, owner, clip);
        if (json) cli_json_end(json);
        if (list.started) putchar('\n');
    }
}

static const sinew_item *entry_of(const sinew_graph *graph, sinew_graph_clip_info clip) {
    return cli_find_entry(graph, "clips", clip.name);
}

static bool has_root_motion(const sinew_item *entry) {
    const sinew_item *motion = cli_member(entry, "root_motion");
    return sinew_item_get_kind(motion) == SINEW_ITEM_OBJECT
               ? cli_number_of(motion, "extract", 1) != 0
               : sinew_item_number(motion) != 0;
}

/* All the way through, so a loop's is that of one lap. */
static sinew_transform travel_of(const sinew_graph *graph, sinew_graph_clip_info clip) {
    sinew_transform travel = sinew_transform_identity();
    sinew_graph_get_motion(graph, clip.name, 0, sinew_clip_duration(clip.clip), &travel, NULL);
    return travel;
}

void cli_json_clip_marks(cli_json *json, const sinew_graph *graph, sinew_graph_clip_info clip) {
    if (has_root_motion(entry_of(graph, clip))) {
        cli_json_rigid(json, "root_motion", travel_of(graph, clip));
    }
    put_marks(json, graph, entry_of(graph, clip), &clip);
}

void cli_print_clip_marks(const sinew_graph *graph, sinew_graph_clip_info clip) {
    if (has_root_motion(entry_of(graph, clip))) {
        printf("    root motion: %s\n", cli_place_brief(travel_of(graph, clip)).text);
    }
    put_marks(NULL, graph, entry_of(graph, clip), &clip);
}

/* Steps through the names of the slot nodes, each once; start with *node 0. NULL after the last. */
static const char *next_slot(const sinew_graph *graph, uint32_t *node) {
    for (sinew_node_info info; (info = sinew_graph_get_node(graph, (*node)++)).type;) {
        bool first = cli_is_slot(info);
        for (uint32_t i = 0; first && i + 1 < *node; i++) {
            sinew_node_info earlier = sinew_graph_get_node(graph, i);
            first = !cli_is_slot(earlier) || strcmp(earlier.name, info.name) != 0;
        }
        if (first) return info.name;
    }
    return NULL;
}

/* NULL for a slot on its own. */
static const char *group_of(const sinew_item *document, const char *slot) {
    EACH_ITEM(group, sinew_item_get(document, "slot_groups")) {
        EACH_ITEM(name, group) {
            if (strcmp(sinew_item_text(name), slot) == 0) return sinew_item_key(group);
        }
    }
    EACH_ITEM(inner, sinew_item_get(document, "graphs")) {
        const char *group = group_of(inner, slot);
        if (group) return group;
    }
    return NULL;
}

void cli_json_montages(cli_json *json, const sinew_graph *graph) {
    cli_json_array(json, "slots");
    uint32_t node = 0;
    for (const char *slot; (slot = next_slot(graph, &node));) {
        cli_json_object(json, NULL);
        cli_json_text(json, "name", slot);
        cli_json_text(json, "group", group_of(sinew_graph_top(graph), slot));
        cli_json_end(json);
    }
    cli_json_end(json);

    cli_json_array(json, "montages");
    sinew_montage_info info;
    for (uint32_t index = 0; (info = sinew_graph_get_montage(graph, index)).name; index++) {
        const sinew_item *montage = cli_find_entry(graph, "montages", info.name);
        cli_json_object(json, NULL);
        cli_json_text(json, "name", info.name);
        cli_json_double(json, "duration", info.duration);
        cli_json_array(json, "slots");
        const char *slot;
        for (uint32_t i = 0; (slot = cli_montage_slot(montage, i)); i++) {
            cli_json_text(json, NULL, slot);
        }
        cli_json_end(json);
        put_marks(json, graph, montage, NULL);
        cli_json_end(json);
    }
    cli_json_end(json);
}

void cli_print_montages(const sinew_graph *graph) {
    const char *slot;
    for (uint32_t node = 0, count = 0; (slot = next_slot(graph, &node)); count++) {
        fputs(count ? "  " : "\nslots\n  ", stdout);
        cli_put(stdout, slot, 0);
        const char *group = group_of(sinew_graph_top(graph), slot);
        if (group) {
            fputs(", in group ", stdout);
            cli_put(stdout, group, 0);
        }
        putchar('\n');
    }
    int width = 0;
    for (uint32_t i = 0; sinew_graph_get_montage(graph, i).name; i++) {
        width = cli_widen(width, sinew_graph_get_montage(graph, i).name);
    }
    if (sinew_graph_get_montage(graph, 0).name) puts("\nmontages");
    sinew_montage_info info;
    for (uint32_t index = 0; (info = sinew_graph_get_montage(graph, index)).name; index++) {
        const sinew_item *montage = cli_find_entry(graph, "montages", info.name);
        fputs("  ", stdout);
        cli_put(stdout, info.name, width);
        printf("  %.3f s", info.duration);
        for (uint32_t i = 0; (slot = cli_montage_slot(montage, i)); i++) {
            fputs(i ? " and " : ", in ", stdout);
            cli_put(stdout, slot, 0);
        }
        putchar('\n');
        put_marks(NULL, graph, montage, NULL);
    }
}
