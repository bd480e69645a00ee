/* A character with no graph has this one: a slot over a machine with a state for each clip. */
#include "world/world.h"

#define MACHINE "main"
#define STOPPED "(stopped)"

static void describe(sinew_builder *builder, const sinew_model *model) {
    sinew_builder_add_param(builder, "x", SINEW_PARAM_FLOAT);
    sinew_builder_add_param(builder, "y", SINEW_PARAM_FLOAT);
    const sinew_avatar *avatar = sinew_mesh_avatar(model->mesh);
    sinew_item *top = sinew_builder_top(builder);
    sinew_item *slot =
        avatar && (avatar->constraint_count || avatar->spring_count)
            ? sinew_item_node(sinew_item_node(top, "root", "avatar"), "input", "slot")
            : sinew_item_node(top, "root", "slot");
    sinew_item_set_text(slot, "name", "default");
    sinew_item_set_bool(slot, "always_update", true);
    sinew_item *machine = sinew_item_node(slot, "input", "state_machine");
    sinew_item_set_text(machine, "name", MACHINE);
    sinew_item_set_bool(machine, "skip_first_fade", true);
    sinew_item_add_state(machine, STOPPED, "reference");
    const sinew_item *states = sinew_item_get(machine, "states");
    for (uint32_t i = 0; i < model->clip_count; i++) {
        const char *name = model->clip_names[i];
        bool nameable = name[0] && (name[0] != '*' || name[1]) && !sinew_item_get(states, name);
        if (nameable && !sn_clip_is_additive(sinew_model_find_clip(model, name, NULL)))
            sinew_item_set_text(sinew_item_add_state(machine, name, "clip"), "clip", name);
    }
}

sinew_result sn_automatic_graph(sinew_world *world, const sinew_model *model, sinew_graph **out,
                                sinew_error *error) {
    for (const sn_kit *kit = world->kits; kit; kit = kit->next) {
        if (!kit->automatic || kit->graph->source.model != model) continue;
        *out = sinew_graph_retain(kit->graph);
        return SINEW_OK;
    }
    sinew_builder *builder;
    TRY(sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, error));
    describe(builder, model);
    sinew_result result = sinew_builder_finish(builder, NULL, NULL, out, error);
    sinew_builder_destroy(builder);
    return result;
}

static sinew_result expect_automatic(const sn_character *character, sinew_error *error) {
    return character->settings.automatic
               ? SINEW_OK
               : FAIL(error, MISMATCH, "this is for a character that was created with no graph");
}

sinew_result sinew_character_stop(sinew_character character, double fade, sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(expect_automatic(own, error));
    return sinew_character_play(
        character, STOPPED, &(sinew_play_options){.fade = fade, .only_if_different = true}, error);
}

sinew_result sinew_character_add_blend_space(sinew_character character, const char *name,
                                             const sinew_blend_sample *samples, uint32_t count,
                                             sinew_error *error) {
    CHARACTER(own, character, error);
    TRY(expect_automatic(own, error));
    REQUIRE(name, error);
    REQUIRE_ARRAY(samples, count, error);
    sinew_builder *builder;
    TRY(sinew_builder_from_graph(own->instance.graph, &builder, error));
    sinew_item *space =
        sinew_item_add_state(sinew_builder_find_node(builder, MACHINE), name, "blend_space");
    sinew_item_set_text(space, "x", "x");
    sinew_item_set_text(space, "y", "y");
    sinew_item_set_bool(space, "loop", true);
    sinew_item *list = sinew_item_list(space, "samples");
    for (uint32_t i = 0; i < count; i++) {
        sinew_item *sample = sinew_item_object(list, NULL), *at = sinew_item_list(sample, "at");
        sinew_item_set_text(sample, "clip", samples[i].clip);
        sinew_item_set_number(at, NULL, samples[i].x);
        sinew_item_set_number(at, NULL, samples[i].y);
    }
    sinew_result result = sinew_character_edit(character, builder, error);
    sinew_builder_destroy(builder);
    return result;
}
