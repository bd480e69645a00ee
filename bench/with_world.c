#include "with_world.h"

#include <math.h>

static const char *const players[SET_SIZE] = {"a", "b", "c"};
static const char *const weights[SET_SIZE] = {"weight_a", "weight_b", "weight_c"};

/* One mix of the set's clips, with a parameter for each weight. */
static sinew_graph *create_graph(const workload *w) {
    sinew_error error;
    sinew_model *model;
    sinew_builder *builder;
    sinew_graph *graph;
    require(sinew_model_create(&(sinew_model_desc){.mesh = w->subject->mesh}, &model, &error),
            &error);
    require(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &error), &error);
    sinew_item *mix = sinew_item_node(sinew_builder_top(builder), "root", "mix");
    for (int k = 0; k < SET_SIZE; k++) {
        sinew_builder_add_param(builder, weights[k], SINEW_PARAM_FLOAT);
        sinew_item_set_bool(sinew_builder_add_clip(builder, players[k], w->set->compressed[k]),
                            "loop", true);
        sinew_item *player = sinew_item_node(sinew_item_list(mix, "inputs"), NULL, "clip");
        sinew_item_set_text(player, "name", players[k]);
        sinew_item_set_text(player, "clip", players[k]);
        sinew_item_set_text(sinew_item_list(mix, "weights"), NULL, weights[k]);
    }
    require(sinew_builder_finish(builder, NULL, NULL, &graph, &error), &error);
    sinew_builder_destroy(builder);
    sinew_model_release(model);
    return graph;
}

sinew_world *world_of_crowd(const workload *w, sinew_character *characters) {
    sinew_error error;
    sinew_world *world;
    sinew_world_desc settings = {
        .threads = w->threads, .isa = w->isa, .allocator = &counting_allocator};
    require(sinew_world_create(&settings, &world, &error), &error);
    sinew_graph *graph = create_graph(w);
    for (uint32_t i = 0; i < w->desc.items; i++) {
        require(sinew_character_create(world, &(sinew_character_desc){.graph = graph},
                                       &characters[i], &error),
                &error);
        for (int k = 0; k < SET_SIZE; k++) {
            const layer *l = &w->layers[(size_t)i * SET_SIZE + (size_t)k];
            double duration = w->set->source[k].duration, time = l->time - FRAME_TIME;
            time -= duration * floor(time / duration);
            require(sinew_character_set_float(characters[i], weights[k], l->weight, &error),
                    &error);
            require(sinew_character_seek(characters[i], players[k], time, &error), &error);
        }
    }
    sinew_graph_release(graph);
    return world;
}
