/* The mannequin with the examples' locomotion graph, under a slot for their combo's montages. */
#include "show.h"

#include <mannequin.h>

#include <string.h>

#define GRAVITY 9.8

/* The build makes these. */
extern const unsigned char cli_locomotion_json[], cli_combo_json[];

static void add_missing(sinew_item *top, const sinew_item *from, const char *table) {
    sinew_item *own = sinew_item_object(top, table);
    EACH_ITEM(entry, sinew_item_get(from, table)) {
        if (!sinew_item_get(own, sinew_item_key(entry)))
            cli_copy_item(own, sinew_item_key(entry), entry);
    }
}

static sinew_result describe(sinew_item *top, sinew_item *store, sinew_error *error) {
    TRY(sinew_item_set_json(store, "walks", (const char *)cli_locomotion_json, error));
    TRY(sinew_item_set_json(store, "fights", (const char *)cli_combo_json, error));
    const sinew_item *walks = sinew_item_get(store, "walks");
    EACH_ITEM(member, walks) {
        if (strcmp(sinew_item_key(member), "root") != 0)
            cli_copy_item(top, sinew_item_key(member), member);
    }
    add_missing(top, sinew_item_get(store, "fights"), "clips");
    add_missing(top, sinew_item_get(store, "fights"), "montages");
    sinew_item *slot = sinew_item_node(top, "root", "slot");
    sinew_item_set_text(slot, "name", "action");
    cli_copy_item(slot, "input", sinew_item_get(walks, "root"));
    EACH_ITEM(montage, sinew_item_get(top, "montages")) {
        sinew_item_set_text((sinew_item *)montage, "slot", "action");
    }
    return SINEW_OK;
}

sinew_result cli_demo_graph(bool with_logic, cli_asset *asset, sinew_error *error) {
    TRY(mannequin_create(&asset->model, error));
    asset->mesh = sinew_model_mesh(asset->model);
    if (!with_logic) return SINEW_OK;
    sinew_builder_desc desc = {.model = asset->model};
    sinew_builder *builder = NULL, *store = NULL;
    sinew_result result = sinew_builder_create(&desc, &builder, error);
    if (!result) result = sinew_builder_create(&desc, &store, error);
    if (!result) result = describe(sinew_builder_top(builder), sinew_builder_top(store), error);
    if (!result) result = sinew_builder_finish(builder, NULL, NULL, &asset->graph, error);
    sinew_builder_destroy(builder);
    sinew_builder_destroy(store);
    return result;
}

/* It keeps nothing of its own, so that a rewind takes it back too. */
void cli_demo_move(sinew_character character, double dt) {
    float speed;
    sinew_state_info state;
    if (sinew_character_get_param(character, sinew_id_of("speed"), &speed, 1, NULL) ||
        sinew_character_get_state(character, "body", NULL, &state, NULL) || !state.name)
        return;
    sinew_transform place = sinew_character_placement(character);
    bool flies = strcmp(state.name, "air") == 0, was_up = place.translation.y > 0;
    double time = state.time + dt;
    double height = flies ? time * (MANNEQUIN_JUMP_SPEED - GRAVITY * time / 2) : 0;
    if ((height > 0) != was_up) sinew_character_set_bool(character, "grounded", was_up, NULL);

    /* A montage moves it by root motion instead. */
    sinew_montage_info montage = {0};
    sinew_montage_get_info(sinew_montage_find(character, NULL), &montage, NULL);
    bool walks = speed > 0 && (flies || strcmp(state.name, "move") == 0);
    if (!walks && !flies && !was_up) return;
    float stride = walks ? speed * (float)dt * (1 - montage.weight) : 0;
    sinew_vec3 step = sinew_quat_rotate(place.rotation, (sinew_vec3){0, 0, stride});
    place.translation = (sinew_vec3){place.translation.x + step.x, height > 0 ? (float)height : 0,
                                     place.translation.z + step.z};
    sinew_character_place(character, place, false, NULL);
}
