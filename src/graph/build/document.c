/* The top of a graph, and the order in which it is compiled. */
#include "base/hash.h"
#include "graph/build/builder.h"
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"

typedef struct document {
    const char *schema, *model;
    int32_t sinew, max_activations, max_montages, max_windows;
    uint32_t motion_mode;
    sinew_skeleton_bone motion_bone;
    sinew_list params, clips, masks, profiles, montages, slot_groups, poses;
    const sinew_node *root;
} document;

#define OWNER document
#define NAMED (SINEW_FIELD_MAP | SINEW_FIELD_SHORTHAND)

enum {
    SCHEMA,
    VERSION,
    MODEL,
    MAX_ACTIVATIONS,
    MAX_MONTAGES,
    MAX_WINDOWS,
    MOTION_MODE,
    MOTION_BONE,
    PARAMS,
    CLIPS,
    MASKS,
    PROFILES,
    MONTAGES
};

static const sinew_field fields[] = {
    [SCHEMA] = KEYED_FIELD("$schema", schema, TEXT, "For editors."),
    [VERSION] =
        FIELD(sinew, INTEGER, "The version of the format.", .fallback = 1, .min = 1, .max = 1e9),
    [MODEL] = FIELD(model, TEXT, "The model's file, relative to this one."),
    [MAX_ACTIVATIONS] = FIELD(max_activations, INTEGER,
                              "How many states a character can have playing, over all machines. 0: "
                              "enough for any one chain of nested machines to be full.",
                              .min = 0, .max = 4096),
    [MAX_MONTAGES] = FIELD(max_montages, INTEGER,
                           "How many montages a character can have playing. One more drops the "
                           "lightest that is fading out.",
                           .fallback = 6, .min = 1, .max = SN_MOST_MONTAGES),
    [MAX_WINDOWS] = FIELD(max_windows, INTEGER,
                          "How many notify windows a character can have open. Any more stay shut.",
                          .fallback = 16, .min = 1, .max = 1024),
    [MOTION_MODE] = FIELD(motion_mode, CHOICE, "What a new character does with root motion.",
                          .choices = "everything|montages|ignore|off"),
    [MOTION_BONE] = FIELD(motion_bone, BONE,
                          "The bone that carries root motion. By default, the topmost that moves "
                          "in the clips that have it."),
    [PARAMS] = FIELD(params, OBJECT,
                     "What the game sets. A default gives its type: a number, a bool, \"trigger\", "
                     "[x, y, z] or [x, y, z, w].",
                     .flags = NAMED, OF(sn_param_keys, sn_param_fields)),
    [CLIPS] = FIELD(clips, OBJECT,
                    "Settings for clips. The model's clips can also be played by name with none.",
                    .flags = NAMED, OF(sn_clip_keys, sn_clip_fields)),
    [MASKS] = FIELD(masks, ANY,
                    "Each maps bones to a weight, or to {\"weight\", \"depth\"}, for that bone and "
                    "all below it.",
                    .flags = SINEW_FIELD_MAP),
    [PROFILES] =
        FIELD(profiles, OBJECT, "Blend profiles, which let bones fade at different speeds.",
              .flags = SINEW_FIELD_MAP, OF(sn_profile_keys, sn_profile_fields)),
    [MONTAGES] = FIELD(montages, OBJECT, "Timelines that the game plays in \"slot\" nodes.",
                       .flags = SINEW_FIELD_MAP, OF(sn_montage_keys, sn_montage_fields)),
    FIELD(slot_groups, ANY,
          "Each a list of slots in which montages interrupt each other. Any other slot is a group "
          "of its own.",
          .flags = SINEW_FIELD_MAP),
    FIELD(poses, NODE, "Cached poses, which any number of \"cached\" nodes may read.",
          .flags = SINEW_FIELD_MAP),
    FIELD(root, NODE, "The node that gives the character's pose.",
          .flags = REQUIRED | SINEW_FIELD_FULL),
    {0}};

const sinew_field *sinew_graph_fields(void) {
    return fields;
}

static void index_nodes(sinew_build *b) {
    sinew_graph *graph = b->graph;
    graph->by_identity = SN_PILE_NEW(b->pile, sn_ranked, graph->node_count);
    graph->identities = SN_PILE_NEW(b->pile, uint64_t, graph->node_count);
    if (b->pile->failed) return;
    for (uint32_t i = 0; i < graph->node_count; i++)
        graph->by_identity[i] = (sn_ranked){graph->nodes[i]->identity, i};
    sn_sort(graph->by_identity, graph->node_count);
    for (uint32_t i = 0; i < graph->node_count; i++) {
        graph->identities[i] = graph->by_identity[i].key;
        const sinew_node *node = graph->nodes[graph->by_identity[i].index];
        if (i == 0 || graph->identities[i] != graph->identities[i - 1] || !node->name) continue;
        char path[256];
        sinew_item_path(graph->nodes[graph->by_identity[i - 1].index]->item, path, sizeof path);
        sn_refuse(b, node->item, SINEW_ERROR_BAD_DATA, "the name \"%s\" is taken by %s", node->name,
                  path);
    }
    sn_resolve_mentions(b);
}

static uint64_t hash_of(const sinew_graph *graph) {
    uint64_t hash = sn_item_hash(sn_graph_mesh(graph)->hash, graph->source.tree.top);
    for (uint32_t i = 0; i < graph->take_count; i++) {
        uint64_t clip = sinew_clip_hash(graph->takes[i].clip);
        hash = sn_hash(hash, &clip, sizeof clip);
    }
    return hash;
}

static void compile(sinew_build *b) {
    sinew_graph *graph = b->graph;
    const sinew_item *top = graph->source.tree.top;
    document own = {0};
    sn_read_field(b, top, &fields[VERSION], &own);
    if (own.sinew > SINEW_GRAPH_VERSION) {
        sn_refuse(b, sinew_item_get(top, "sinew"), SINEW_ERROR_UNSUPPORTED,
                  "the graph has version %d, and this sinew reads up to %d; update sinew",
                  own.sinew, SINEW_GRAPH_VERSION);
        return;
    }
    sn_check_keys(b, top, fields, NULL);
    for (int i = MODEL; i < PARAMS; i++) sn_read_field(b, top, &fields[i], &own);
    b->max_montages = (uint32_t)own.max_montages;
    graph->motion_mode = own.motion_mode;
    graph->motion_bone = own.motion_bone.index;
    sn_compile_params(b, sn_item_given(top, "params"), &fields[PARAMS]);
    sn_compile_clips(b, sn_item_given(top, "clips"), &fields[CLIPS]);
    sn_compile_masks(b, sn_item_given(top, "masks"));
    sn_compile_profiles(b, sn_item_given(top, "profiles"), &fields[PROFILES]);
    sn_declare_caches(b, sn_item_given(top, "poses"));
    if (b->pile->failed) return;

    if (!sn_item_given(top, "root")) sn_refuse(b, top, SINEW_ERROR_BAD_DATA, "\"root\" is missing");
    graph->root = sn_compile_node(b, sn_item_given(top, "root"), SN_FULL_POSE);
    sn_compile_caches(b);
    sn_compile_slot_groups(b, sn_item_given(top, "slot_groups"));
    sn_compile_montages(b, sn_item_given(top, "montages"), &fields[MONTAGES]);
    graph->max_montages = graph->slots.count ? b->max_montages : 0;
    graph->max_windows = graph->has_windows ? (uint32_t)own.max_windows : 0;
    index_nodes(b);
    if (b->error_count || b->pile->failed) return;

    for (const sn_param *param = graph->params; param && param < graph->params + graph->param_count;
         param++) {
        if (!param->used) sn_warn(b, param->item, "nothing reads this parameter");
    }
    sn_lay_out(b, (uint32_t)own.max_activations);
    graph->hash = hash_of(graph);
}

static sinew_result build(sinew_build *b, const sn_source *source, sinew_error *error) {
    TRY(sn_source_copy(&b->graph->source, &b->graph->asset.arena, source, error));
    b->pile = &b->graph->source.tree.pile;
    b->at.cache = SINEW_NONE;
    compile(b);
    if (b->pile->failed || b->scratch.failed) return FAIL_MEMORY(error);
    if (b->error_count && error) *error = b->first_error;
    return b->first_error.code;
}

sinew_result sinew_builder_finish(const sinew_builder *builder, sinew_problem_fn report, void *user,
                                  sinew_graph **out, sinew_error *error) {
    REQUIRE_OUT(out, error);
    REQUIRE(builder, error);
    sinew_error mistake;
    if (sn_tree_check(&builder->source.tree, &mistake)) {
        if (report) report(&mistake, user);
        if (error) *error = mistake;
        return mistake.code;
    }
    sinew_graph *graph = sn_asset_create(&builder->arena.allocator, sizeof *graph);
    if (!graph) return FAIL_MEMORY(error);
    sn_work work = sn_work_begin(&builder->arena.allocator);
    sinew_build b = {.graph = graph,
                     .origin = builder->origin,
                     .scratch.arena = &work.scratch,
                     .report = report,
                     .user = user};
    sinew_result result = sn_work_end(&work, build(&b, &builder->source, error));
    if (result) sinew_graph_release(graph);
    *out = result ? NULL : graph;
    return result;
}
