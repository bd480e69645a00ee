#include "puppet.h"

#include "graph/actions.h"
#include "text.h"

#include <string.h>

#define FIELD(name) offsetof(cli_puppet_arguments, name)

const cli_option cli_puppet_options[] = {
    {"source", "A,B,...", CLI_TEXTS, FIELD(sources),
     .help = "the graph's live source for each port in turn; needed if it has several"},
    {"set", "NAME=VALUE", CLI_TEXTS, FIELD(sets),
     .help = "set one of the graph's parameters; repeatable"},
    {"bones", CLI_BONES_CHOICES, CLI_CHOICE, FIELD(bones), .min = CLI_BONES_NORMALISED,
     .help = "raw is for a tracker that has the same VRM 1.0 loaded; try it if the limbs twist"},
    {"hips-mode", CLI_HIPS_CHOICES, CLI_CHOICE, FIELD(hips), .min = 1,
     .help = "where the hips go (auto: as sent on a VRM, otherwise scaled to the avatar)"},
    {"no-springs", NULL, CLI_SWITCH, FIELD(no_springs), .help = "keep hair and clothes still"},
    {"no-smoothing", NULL, CLI_SWITCH, FIELD(no_smoothing),
     .help = "show each frame exactly, with no easing or fading"},
    {0}};

/* Each port's nodes lie over those of the ports before it, and change only what it sends. */
static void write_graph(sinew_builder *builder, uint32_t port_count) {
    sinew_item *node = sinew_item_node(sinew_builder_top(builder), "root", "avatar");
    for (uint32_t i = port_count; i-- > 0;) {
        char source[16];
        snprintf(source, sizeof source, "%u", i);
        node = sinew_item_node(node, "input", "live_morphs");
        sinew_item_set_text(node, "source", source);
        node = sinew_item_node(node, "input", "live_bones");
        sinew_item_set_text(node, "source", source);
        if (i > 0) sinew_item_set_text(node, "others", "input");
    }
}

static void apply_options(sinew_item *item, const cli_puppet_arguments *arguments) {
    static const char *const hips[] = {"auto", "sent", "scaled", "grounded", "rest"};
    const char *type = cli_text_of(item, "type");
    bool bones = type && !strcmp(type, "live_bones"), morphs = type && !strcmp(type, "live_morphs");
    if ((bones || morphs) && arguments->no_smoothing) {
        sinew_item_set_number(item, "latency", 0);
        sinew_item_set_number(item, "timeout", 0);
        sinew_item_set_number(item, "fade", 0);
    }
    if (bones && arguments->bones)
        sinew_item_set_text(item, "bones",
                            arguments->bones == CLI_BONES_RAW ? "raw" : "normalised");
    if (bones && arguments->hips) sinew_item_set_text(item, "hips", hips[arguments->hips - 1]);
    if (type && !strcmp(type, "avatar") && arguments->no_springs)
        sinew_item_set_bool(item, "springs", false);

    /* The items are a builder's, and so ours to change. */
    EACH_ITEM(child, item) apply_options((sinew_item *)child, arguments);
}

static sinew_result make_graph(cli_puppet *puppet, const cli_asset *asset,
                               const cli_puppet_arguments *arguments, uint32_t port_count,
                               sinew_error *error) {
    sinew_builder *builder;
    if (asset->graph) {
        TRY(sinew_builder_from_graph(asset->graph, &builder, error));
    } else {
        TRY(cli_asset_check_humanoid(asset, error));
        TRY(sinew_builder_create(&(sinew_builder_desc){.model = asset->model}, &builder, error));
        write_graph(builder, port_count);
    }
    apply_options(sinew_builder_top(builder), arguments);
    sinew_result result = sinew_builder_finish(builder, NULL, NULL, &puppet->graph, error);
    sinew_builder_destroy(builder);
    if (result) sinew_error_prefix(error, "%s", asset->path);
    return result;
}

static const char *find_source(const sinew_graph *graph, const char *name, size_t length) {
    const char *source;
    for (uint32_t i = 0; (source = sinew_graph_get_live_source(graph, i)); i++) {
        if (strncmp(source, name, length) == 0 && !source[length]) break;
    }
    return source;
}

static sinew_result refuse_sources(const cli_puppet *puppet, const char *path, sinew_error *error) {
    sinew_error_set(error, CLI_WRONG_USAGE,
                    "%s: give each --port a --source of its own, from the graph's:", path);
    const char *source;
    for (uint32_t i = 0; (source = sinew_graph_get_live_source(puppet->graph, i)); i++) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used, "%s \"%s\"", i ? "," : "",
                 source);
    }
    return CLI_WRONG_USAGE;
}

/* False unless each port gets a source of its own. A comma parts names, unless it is in one. */
static bool take_sources(cli_puppet *puppet, const cli_texts *names, uint32_t port_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < names->count; i++) {
        for (const char *at = names->items[i]; at;) {
            size_t length =
                find_source(puppet->graph, at, strlen(at)) ? strlen(at) : strcspn(at, ",");
            const char *source = find_source(puppet->graph, at, length);
            for (uint32_t k = 0; k < count; k++)
                source = puppet->sources[k] == source ? NULL : source;
            if (!source || count == port_count) return false;
            puppet->sources[count++] = source;
            at = at[length] ? at + length + 1 : NULL;
        }
    }
    return count == port_count;
}

static sinew_result choose_sources(cli_puppet *puppet, const cli_asset *asset,
                                   const cli_texts *names, uint32_t port_count,
                                   sinew_error *error) {
    const char *first = sinew_graph_get_live_source(puppet->graph, 0);
    if (!first)
        return sinew_error_set(error, SINEW_ERROR_MISMATCH,
                               "%s: the graph has no live_bones or live_morphs node", asset->path);
    if (!asset->graph && names->count)
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s: --source is for a graph", asset->path);
    if (asset->graph && (names->count || sinew_graph_get_live_source(puppet->graph, 1)))
        return take_sources(puppet, names, port_count) ? SINEW_OK
                                                       : refuse_sources(puppet, asset->path, error);
    if (asset->graph && port_count > 1) return refuse_sources(puppet, asset->path, error);
    for (uint32_t i = 0; i < port_count; i++) {
        char number[16];
        snprintf(number, sizeof number, "%u", i);
        puppet->sources[i] =
            asset->graph ? first : find_source(puppet->graph, number, strlen(number));
    }
    return SINEW_OK;
}

static sinew_result set_params(const cli_puppet *puppet, const cli_asset *asset,
                               const cli_texts *sets, sinew_error *error) {
    sinew_builder *store;
    TRY(sinew_builder_create(&(sinew_builder_desc){.model = asset->model}, &store, error));
    sinew_item *values = sinew_item_object(sinew_builder_top(store), "set");
    sinew_result result = SINEW_OK;
    for (uint32_t i = 0; i < sets->count && !result; i++)
        result = cli_read_setting(values, sets->items[i], error);
    if (!result) {
        result = cli_set_params(puppet->character, values, error);
        if (result) sinew_error_prefix(error, "%s: --set", asset->path);
    }
    sinew_builder_destroy(store);
    return result;
}

sinew_result cli_puppet_open(cli_puppet *puppet, cli_asset *asset,
                             const cli_puppet_arguments *arguments, uint32_t port_count,
                             sinew_error *error) {
    *puppet = (cli_puppet){0};
    if (port_count > SINEW_VMC_MAX_PORTS)
        return sinew_error_set(error, CLI_WRONG_USAGE, "--port: give at most %d",
                               SINEW_VMC_MAX_PORTS);
    TRY(cli_asset_open_packed_graph(asset, error));
    TRY(make_graph(puppet, asset, arguments, port_count, error));
    TRY(choose_sources(puppet, asset, &arguments->sources, port_count, error));
    sinew_humanoid_create(asset->mesh, NULL, &puppet->humanoid, NULL);
    puppet->has_default_hips =
        puppet->humanoid && !asset->graph && !arguments->hips && arguments->bones != CLI_BONES_RAW;
    TRY(sinew_world_create(NULL, &puppet->world, error));
    TRY(sinew_character_create(puppet->world, &(sinew_character_desc){.graph = puppet->graph},
                               &puppet->character, error));
    return set_params(puppet, asset, &arguments->sets, error);
}

void cli_puppet_close(cli_puppet *puppet) {
    sinew_world_destroy(puppet->world);
    sinew_humanoid_release(puppet->humanoid);
    sinew_graph_release(puppet->graph);
}
