/* The actions that make the character do less. */
#include "actions.h"

sinew_result cli_do_lod(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                        sinew_error *error) {
    (void)entry;
    return sinew_character_set_lod(stage->character, (uint32_t)sinew_item_number(value), error);
}

sinew_result cli_do_visible(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    return sinew_character_set_visible(stage->character, sinew_item_number(value) != 0, error);
}

sinew_result cli_do_when_hidden(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                sinew_error *error) {
    (void)entry;
    sinew_pacing pacing = sinew_character_get_pacing(stage->character);
    pacing.when_hidden =
        (sinew_when_hidden)cli_choice_index(CLI_HIDDEN_MODES, sinew_item_text(value));
    return sinew_character_set_pacing(stage->character, &pacing, error);
}

sinew_result cli_do_pacing(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                           sinew_error *error) {
    (void)entry;
    sinew_pacing pacing = sinew_character_get_pacing(stage->character);
    bool bare = sinew_item_get_kind(value) == SINEW_ITEM_NUMBER;
    pacing.rate =
        (uint32_t)(bare ? sinew_item_number(value) : cli_number_of(value, "rate", pacing.rate));
    pacing.hidden_rate = (uint32_t)cli_number_of(value, "hidden_rate", pacing.hidden_rate);
    pacing.interpolate = cli_number_of(value, "interpolate", pacing.interpolate) != 0;
    pacing.evaluation_only = cli_number_of(value, "evaluation_only", pacing.evaluation_only) != 0;
    pacing.skip_in_montages =
        cli_number_of(value, "skip_in_montages", pacing.skip_in_montages) != 0;
    return sinew_character_set_pacing(stage->character, &pacing, error);
}
