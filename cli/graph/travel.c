/* The actions on root motion, and on where the character stands. */
#include "actions.h"

sinew_result cli_do_motion_mode(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                sinew_error *error) {
    (void)entry;
    int32_t mode = cli_choice_index(CLI_MOTION_MODES, sinew_item_text(value));
    return sinew_character_set_motion_mode(stage->character, (sinew_motion_mode)mode, error);
}

/* A spot is [x, y, z], or {"position", "yaw"}. */
static sinew_vec3 position_of(const sinew_item *spot, sinew_vec3 otherwise) {
    bool bare = sinew_item_get_kind(spot) == SINEW_ITEM_LIST;
    const sinew_item *x = sinew_item_first(bare ? spot : cli_member(spot, "position"));
    if (!x) return otherwise;
    const sinew_item *y = sinew_item_next(x), *z = sinew_item_next(y);
    return (sinew_vec3){(float)sinew_item_number(x), (float)sinew_item_number(y),
                        (float)sinew_item_number(z)};
}

static double yaw_of(const sinew_item *spot) {
    return cli_number_of(spot, "yaw", 0) * (SINEW_PI / 180);
}

sinew_result cli_do_warp_target(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                sinew_error *error) {
    (void)entry;
    EACH_ITEM(spot, value) {
        const char *name = sinew_item_key(spot);
        if (sinew_item_get_kind(spot) == SINEW_ITEM_NULL) {
            TRY(sinew_character_clear_warp_target(stage->character, name, error));
        } else {
            TRY(sinew_character_set_warp_target(stage->character, name,
                                                position_of(spot, (sinew_vec3){0}),
                                                (float)yaw_of(spot), error));
        }
    }
    return SINEW_OK;
}

sinew_result cli_do_place(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                          sinew_error *error) {
    (void)entry;
    sinew_transform place = sinew_character_placement(stage->character);
    place.translation = position_of(value, place.translation);
    if (cli_member(value, "yaw")) {
        place.rotation = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, yaw_of(value));
    }
    return sinew_character_place(stage->character, place, cli_number_of(value, "teleport", 0) != 0,
                                 error);
}
