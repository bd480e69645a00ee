/* The top of a graph, and the order in which it is compiled. */
#include "base/hash.h"
#include "graph/build/builder.h"
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"

#include <string.h>

typedef struct document {
    const char *schema, *model, *humanoid;
    int32_t sinew, max_activations, max_montages, max_windows;
    uint32_t motion_mode;
    sinew_skeleton_bone motion_bone;
    sinew_list params, clips, masks, profiles, montages, slot_groups, poses, graphs, layers;
    sinew_list lods, curve_lods, physics_bones;
    int32_t max_lod;
    sn_mirror_keys mirror;
    const sinew_node *root, *post_process;
} document;

#define OWNER document
#define NAMED (SINEW_FIELD_MAP | SINEW_FIELD_SHORTHAND)

enum {
    SCHEMA,
    VERSION,
    MODEL,
    HUMANOID,
    MAX_ACTIVATIONS,
    MAX_MONTAGES,
    MAX_WINDOWS,
    MOTION_MODE,
    MOTION_BONE,
    LODS,
    CURVE_LODS,
    PHYSICS_BONES,
    MAX_LOD,
    MIRROR,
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
    [HUMANOID] = FIELD(
        humanoid, TEXT,
        "A mapping file that names the model's human bones and expressions, relative to this one."),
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
    [LODS] = FIELD(
        lods, OBJECT,
        "Levels of detail, from the finest. By default, four that are suggested from the skeleton.",
        .flags = SINEW_FIELD_LIST | SINEW_FIELD_SHORTHAND, OF(sn_lod, sn_lod_fields),
        .min_items = 1, .max_items = SINEW_MAX_LODS),
    [CURVE_LODS] = FIELD(curve_lods, OBJECT, "When curves are dropped, by name.", .flags = NAMED,
                         OF(sn_curve_lod, sn_curve_lod_fields)),
    [PHYSICS_BONES] =
        FIELD(physics_bones, BONE, "Bones with a body, which every level of detail keeps.",
              .flags = SINEW_FIELD_LIST),
    [MAX_LOD] =
        FIELD(max_lod, INTEGER,
              "As a mesh's post-process graph, it is switched off beyond this level of detail.",
              .fallback = 255, .min = 0, .max = 255),
    [MIRROR] = FIELD(mirror, OBJECT, "How left and right are swapped, where the names do not tell.",
                     OF(sn_mirror_keys, sn_mirror_fields)),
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
    FIELD(graphs, ANY, "Graphs to link: each a file, relative to this one, or written out here.",
          .flags = SINEW_FIELD_MAP),
    FIELD(layers, NODE, "Bodies for another graph's \"linked_layer\" nodes, by their names.",
          .flags = SINEW_FIELD_MAP),
    FIELD(post_process, NODE,
          "A \"link\" node whose graph runs after the root, and has that for its input."),
    FIELD(root, NODE,
          "The node that gives the character's pose. Only a graph of \"layers\" can do without.",
          .flags = SINEW_FIELD_FULL),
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

/* A linked graph's settings for the whole character are checked, but its owner's count. */
static bool declare(sinew_build *b, sn_scope *scope, document *own) {
    const sinew_item *top = scope->document;
    b->at.scope = scope;
    sn_read_field(b, top, &fields[VERSION], own);
    if (own->sinew > SINEW_GRAPH_VERSION) {
        sn_refuse(b, sinew_item_get(top, "sinew"), SINEW_ERROR_UNSUPPORTED,
                  "the graph has version %d, and this sinew reads up to %d; update sinew",
                  own->sinew, SINEW_GRAPH_VERSION);
        return false;
    }
    sn_check_keys(b, top, fields, NULL);
    for (int i = MODEL; i < PARAMS; i++) sn_read_field(b, top, &fields[i], own);
    if (!scope->owner) b->graph->motion_bone = own->motion_bone.index;
    if (!scope->owner) b->mirror = own->mirror;
    sn_compile_params(b, sn_item_given(top, "params"), &fields[PARAMS]);
    sn_compile_clips(b, sn_item_given(top, "clips"), &fields[CLIPS]);
    sn_compile_masks(b, sn_item_given(top, "masks"));
    sn_compile_profiles(b, sn_item_given(top, "profiles"), &fields[PROFILES]);
    sn_declare_caches(b, sn_item_given(top, "poses"));
    return !b->pile->failed;
}

static void take_settings(sinew_build *b, const document *own) {
    sinew_graph *graph = b->graph;
    b->max_montages = (uint32_t)own->max_montages;
    graph->motion_mode = own->motion_mode;
    graph->lods = own->lods;
    graph->curve_lods = own->curve_lods;
    graph->physics_bones = own->physics_bones;
    sn_complete_lods(b);
    if (graph->profile_count) sn_find_classes(b);
    sinew_error cause;
    if (!b->error_count)
        sn_passes(b, graph->source.tree.top,
                  sn_names_index(&graph->param_names, "parameter", &graph->asset.arena, &cause),
                  &cause);
}

/* Layers that nothing links yet are compiled too, so that their mistakes show now. They never run.
 */
static void compile_nodes(sinew_build *b, sn_scope *scope) {
    const sinew_item *top = scope->document, *post = sn_item_given(top, "post_process"),
                     *layers = sn_item_given(top, "layers");
    b->at.scope = scope;
    if (!sn_item_given(top, "root") && !layers)
        sn_refuse(b, top, SINEW_ERROR_BAD_DATA, "\"root\" is missing");
    const char *type = sinew_item_text(sinew_item_get(post, "type"));
    if (post && (!type || strcmp(type, "link") != 0 || sn_item_given(post, "inputs"))) {
        sn_refuse(b, post, SINEW_ERROR_BAD_DATA, "expected a \"link\" node with no \"inputs\"");
        post = NULL;
    }
    b->graph->root = sn_compile_node(b, post ? post : sn_item_given(top, "root"), SN_FULL_POSE);
    EACH_ITEM(layer, layers && sn_expect(b, layers, SINEW_ITEM_OBJECT, "an object") ? layers : NULL)
        sn_compile_node(b, layer, SN_ANY_POSE);
    sn_compile_caches(b);
}

static void compile(sinew_build *b) {
    sinew_graph *graph = b->graph;
    sn_scope *scopes = sn_list_scopes(b);
    document own = {0};
    if (!scopes) return;
    for (sn_scope *scope = scopes; scope; scope = scope->next) {
        if (!declare(b, scope, scope->owner ? &(document){0} : &own)) return;
    }
    take_settings(b, &own);
    if (b->pile->failed) return;
    compile_nodes(b, scopes);
    sn_compile_slot_groups(b, scopes);
    for (b->at.scope = scopes; b->at.scope; b->at.scope = b->at.scope->next)
        sn_compile_montages(b, sn_item_given(b->at.scope->document, "montages"), &fields[MONTAGES]);
    if (b->mirrors_voices && !b->error_count) sn_add_twins(b);
    graph->max_montages = graph->slots.count ? b->max_montages : 0;
    graph->max_windows = graph->has_windows ? (uint32_t)own.max_windows : 0;
    index_nodes(b);
    if (b->error_count || b->pile->failed) return;

    for (const sn_param *param = graph->params; param && param < graph->params + graph->param_count;
         param++) {
        if (!param->used) sn_warn(b, param->item, "nothing reads this parameter");
    }
    sn_advise(b, scopes);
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
                     .origins = builder->origins,
                     .origin_count = builder->origin_count,
                     .memory_limit = builder->memory_limit,
                     .scratch.arena = &work.scratch,
                     .report = report,
                     .user = user};
    sinew_result result = sn_work_end(&work, build(&b, &builder->source, error));
    if (result) sinew_graph_release(graph);
    *out = result ? NULL : graph;
    return result;
}
