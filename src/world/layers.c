/* Joining graphs at run time. Each is an edit: it makes a new graph, and characters move to that.
 */
#include "graph/build/builder.h"
#include "world/world.h"

#include <sinew/compose.h>

#include <string.h>

#define POST_PROCESS "post_process"

static bool says(const sinew_item *object, const char *key, const char *text) {
    const char *own = sinew_item_text(sinew_item_get(object, key));
    return own && strcmp(own, text) == 0;
}

/* Points each layer node that `layers` has a body for at `name`, and frees any other that had it.
 */
static uint32_t relink(sinew_item *item, const char *name, const sinew_item *layers, double fade) {
    uint32_t count = 0;
    bool offered = sn_item_given(layers, sinew_item_text(sinew_item_get(item, "name")));
    if (says(item, "type", "linked_layer") && (offered || says(item, "graph", name))) {
        sinew_item_remove(item, sinew_item_get(item, "graph"));
        sinew_item_remove(item, sinew_item_get(item, "duration"));
        if (offered) sinew_item_set_text(item, "graph", name);
        if (fade > 0) sinew_item_set_number(item, "duration", fade);
        count += offered || !layers;
    }
    for (sinew_item *child = item->first; child; child = child->next) {
        if (!child->key || strcmp(child->key, "graphs") != 0)
            count += relink(child, name, layers, fade);
    }
    return count;
}

static bool mentions(const sinew_item *item, const char *key) {
    if (says(item, "graph", key)) return true;
    EACH_ITEM(child, item) {
        if ((!child->key || strcmp(child->key, "graphs") != 0) && mentions(child, key)) return true;
    }
    return false;
}

static void drop_unlinked_graphs(sinew_item *top) {
    sinew_item *graphs = (sinew_item *)sinew_item_get(top, "graphs");
    EACH_ITEM(graph, graphs) {
        if (!mentions(top, graph->key)) sinew_item_remove(graphs, graph);
    }
    if (graphs && !graphs->first) sinew_item_remove(top, graphs);
}

static sinew_result no_such_layer(const sinew_graph *own, const sinew_item *layers,
                                  sinew_error *error) {
    enum { MOST_OFFERED = 64 };
    const char *names[MOST_OFFERED];
    uint32_t count = 0;
    for (uint32_t i = 0; i < own->node_count && count < MOST_OFFERED; i++) {
        if (says(own->nodes[i]->item, "type", "linked_layer")) names[count++] = own->nodes[i]->name;
    }
    return sn_names_missing(&SN_NAMES(names, count), "linked_layer node",
                            layers->first ? layers->first->key : "", error);
}

/* With no `graph`, it unlinks. */
static sinew_result relinked(const sinew_graph *own, const char *name, const sinew_graph *graph,
                             double fade, sinew_graph **out, sinew_error *error) {
    const sinew_item *layers = graph ? sn_item_given(graph->source.tree.top, "layers") : NULL;
    if (graph && !layers) return FAIL(error, NOT_FOUND, "the graph has no \"layers\"");
    sinew_builder *builder;
    TRY(sinew_builder_from_graph(own, &builder, error));
    sinew_item *top = sinew_builder_top(builder);
    sinew_result result = SINEW_OK;
    if (!relink(top, name, layers, fade))
        result = graph ? no_such_layer(own, layers, error)
                       : FAIL(error, NOT_FOUND, "no layers are linked as \"%s\"", name);
    if (graph) sinew_builder_add_graph(builder, name, graph);
    drop_unlinked_graphs(top);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, out, error);
    sinew_builder_destroy(builder);
    return result;
}

/* Another graph under the same name has the same paths, and would take over the old one's state. */
static sinew_result swap_layers(sinew_character character, const char *name,
                                const sinew_graph *graph, double fade, sinew_error *error) {
    CHARACTER(own, character, error);
    REQUIRE(name, error);
    TRY(sn_check_seconds(fade, "the fade", error));
    const sinew_graph *present = own->instance.graph;
    sinew_graph *joined = NULL, *bare = NULL;
    TRY(relinked(present, name, graph, fade, &joined, error));
    const sinew_item *was =
                         sinew_item_get(sinew_item_get(present->source.tree.top, "graphs"), name),
                     *is = sinew_item_get(sinew_item_get(joined->source.tree.top, "graphs"), name);
    sinew_result result = SINEW_OK;
    if (was && is && sn_item_hash(0, was) != sn_item_hash(0, is))
        result = relinked(present, name, NULL, fade, &bare, error);
    if (!result)
        result = bare ? sn_move_through(character, bare, joined, error)
                      : sn_move_one(character, joined, true, error);
    sinew_graph_release(bare);
    sinew_graph_release(joined);
    return result;
}

sinew_result sinew_character_link_layers(sinew_character character, const char *name,
                                         const sinew_graph *graph, double fade,
                                         sinew_error *error) {
    REQUIRE(graph, error);
    return swap_layers(character, name, graph, fade, error);
}

sinew_result sinew_character_unlink_layers(sinew_character character, const char *name, double fade,
                                           sinew_error *error) {
    return swap_layers(character, name, NULL, fade, error);
}

/* With no `post`, it takes out the one that a world put in. */
static sinew_result join(const sinew_graph *graph, const sinew_graph *post, sinew_graph **out,
                         sinew_error *error) {
    const sinew_item *own = sn_item_given(graph->source.tree.top, POST_PROCESS);
    if (post && own && !says(own, "graph", POST_PROCESS))
        return FAIL(error, MISMATCH,
                    "the graph has a \"post_process\" of its own, so its mesh cannot have one");
    sinew_builder *builder;
    TRY(sinew_builder_from_graph(graph, &builder, error));
    sinew_item *top = sinew_builder_top(builder);
    if (post || says(sinew_item_get(top, POST_PROCESS), "graph", POST_PROCESS))
        sinew_item_remove(top, sinew_item_get(top, POST_PROCESS));
    drop_unlinked_graphs(top);
    if (post) {
        const sinew_item *max_lod =
            sn_item_given(sinew_builder_add_graph(builder, POST_PROCESS, post), "max_lod");
        sinew_item *link = sinew_item_node(top, POST_PROCESS, "link");
        sinew_item_set_text(link, "graph", POST_PROCESS);
        if (max_lod) sinew_item_set_number(link, "max_lod", max_lod->number);
    }
    sinew_result result = sinew_builder_finish(builder, NULL, NULL, out, error);
    sinew_builder_destroy(builder);
    return result;
}

static sinew_result join_remembering(sn_post *post, const sinew_graph *graph, sinew_graph **out,
                                     sinew_error *error) {
    for (int i = 0; i < SN_REMEMBERED_POSTS; i++) {
        if (!post->given[i] || !sn_graphs_equal(post->given[i], graph)) continue;
        *out = sinew_graph_retain(post->joined[i]);
        return SINEW_OK;
    }
    TRY(join(graph, post->graph, out, error));
    uint32_t place = post->next++ % SN_REMEMBERED_POSTS;
    sinew_graph_release(post->given[place]);
    sinew_graph_release(post->joined[place]);
    post->given[place] = sinew_graph_retain(graph);
    post->joined[place] = sinew_graph_retain(*out);
    return SINEW_OK;
}

static sn_post *post_for(const sinew_world *world, const sinew_mesh *mesh) {
    for (uint32_t i = 0; i < world->post_count; i++) {
        if (world->posts[i].mesh->hash == mesh->hash) return &world->posts[i];
    }
    return NULL;
}

sinew_result sn_with_post_process(sinew_world *world, const sinew_graph *graph,
                                  const sinew_mesh *mesh, sinew_graph **out, sinew_error *error) {
    sn_post *post = post_for(world, mesh);
    if (post) return join_remembering(post, graph, out, error);
    *out = sinew_graph_retain(graph);
    return SINEW_OK;
}

void sn_post_release(const sn_post *post) {
    for (int i = 0; i < SN_REMEMBERED_POSTS; i++) {
        sinew_graph_release(post->given[i]);
        sinew_graph_release(post->joined[i]);
    }
    sinew_graph_release(post->graph);
    sinew_mesh_release(post->mesh);
}

static sinew_result choose_joined(const sn_character *character, const void *context,
                                  sinew_graph **out, sinew_error *error) {
    sn_post *post = (sn_post *)context;
    return character->instance.mesh->hash == post->mesh->hash
               ? join_remembering(post, character->instance.graph, out, error)
               : SINEW_OK;
}

sinew_result sinew_world_set_post_process(sinew_world *world, const sinew_mesh *mesh,
                                          const sinew_graph *graph, sinew_error *error) {
    TRY(sn_world_get(world, error));
    REQUIRE(mesh, error);
    if (graph && !sn_item_given(graph->source.tree.top, "root"))
        return FAIL(error, NOT_FOUND, "the graph has no \"root\"");
    TRY(sn_world_reserve(world, &world->posts, &world->post_capacity, world->post_count + 1,
                         sizeof(sn_post), error));
    sn_post post = {.mesh = sinew_mesh_retain(mesh), .graph = sinew_graph_retain(graph)};
    sinew_result result = sn_move_all(world, choose_joined, &post, true, error);
    sn_post *old = result ? NULL : post_for(world, mesh);
    if (old) {
        sn_post_release(old);
        *old = world->posts[--world->post_count];
    }
    if (graph && !result) {
        world->posts[world->post_count++] = post;
    } else {
        sn_post_release(&post);
    }
    sn_world_deliver(world);
    return result;
}

sinew_result sinew_character_enable_post_process(sinew_character character, bool enabled,
                                                 sinew_error *error) {
    CHARACTER(own, character, error);
    own->instance.state->view.no_post_process = !enabled;
    RECORD(own, "post_process", "n", (double)enabled);
    return SINEW_OK;
}
