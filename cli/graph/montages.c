/* The actions on montages. */
#include "actions.h"

sinew_result cli_do_play_montage(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    return sinew_montage_play(stage->character, sinew_item_text(value), NULL, NULL, error);
}

sinew_result cli_do_stop_montage(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    return sinew_montage_stop(sinew_montage_find(stage->character, sinew_item_text(value)),
                              cli_number_of(entry, "blend_out", SINEW_OWN_FADE), error);
}

sinew_result cli_do_jump_to_section(cli_stage *stage, const sinew_item *value,
                                    const sinew_item *entry, sinew_error *error) {
    (void)entry;
    const sinew_item *name = sinew_item_first(value);
    return sinew_montage_jump(sinew_montage_find(stage->character, sinew_item_text(name)),
                              sinew_item_text(sinew_item_next(name)), error);
}
