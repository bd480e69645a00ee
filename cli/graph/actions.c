#include "actions.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define EASINGS "linear|smoothstep|ease_in|ease_out"

static sinew_result do_override(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                sinew_error *error) {
    (void)entry;
    sinew_override *overrides = calloc(cli_item_count(value) + 1, sizeof *overrides);
    if (!overrides) return FAIL_MEMORY(error);
    uint32_t count = 0;
    EACH_ITEM(pair, value) {
        overrides[count++] =
            (sinew_override){.clip = sinew_item_key(pair), .with = sinew_item_text(pair)};
    }
    sinew_result result = sinew_character_override(stage->character, overrides, count, error);
    free(overrides);
    return result;
}

const char *cli_name_in(const sinew_item *value, const char *key) {
    return sinew_item_text(value) ? sinew_item_text(value) : cli_text_of(value, key);
}

sinew_easing cli_easing_of(const sinew_item *value) {
    const char *curve = cli_text_of(value, "curve");
    return curve ? (sinew_easing)cli_choice_index(EASINGS, curve) : SINEW_EASING_LINEAR;
}

static sinew_result do_play(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    sinew_play_options options = {.machine = cli_text_of(value, "machine"),
                                  .fade = cli_number_of(value, "duration", 0),
                                  .start = cli_number_of(value, "start", 0),
                                  .easing = cli_easing_of(value),
                                  .inertial = cli_number_of(value, "inertial", 0) != 0,
                                  .only_if_different =
                                      cli_number_of(value, "only_if_different", 0) != 0};
    if (cli_member(value, "loop")) {
        options.loop = cli_number_of(value, "loop", 0) != 0 ? SINEW_LOOP_ALWAYS : SINEW_LOOP_NEVER;
    }
    return sinew_character_play(stage->character, cli_name_in(value, "state"), &options, error);
}

static sinew_result do_stop(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    return sinew_character_stop(stage->character, sinew_item_number(value), error);
}

static sinew_result do_seek(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    return sinew_character_seek(stage->character, cli_text_of(value, "name"),
                                cli_number_of(value, "time", sinew_item_number(value)), error);
}

static sinew_result do_pause(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                             sinew_error *error) {
    (void)entry;
    return sinew_character_pause(stage->character, sinew_item_number(value) != 0, error);
}

static sinew_result do_rate(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry;
    return sinew_character_set_rate(stage->character, (float)sinew_item_number(value), error);
}

static sinew_result do_reset(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                             sinew_error *error) {
    (void)entry;
    return sinew_item_number(value) != 0 ? sinew_character_reset(stage->character, error)
                                         : SINEW_OK;
}

static sinew_result do_capture(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                               sinew_error *error) {
    (void)entry;
    return sinew_character_snapshot(stage->character, sinew_item_text(value), NULL, error);
}

static sinew_result do_dump(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    (void)entry, (void)error;
    stage->dump = sinew_item_number(value) != 0;
    return SINEW_OK;
}

static sinew_result do_refresh(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                               sinew_error *error) {
    (void)entry;
    return sinew_item_number(value) != 0 ? sinew_world_step(stage->world, 0, error) : SINEW_OK;
}

#define NAME(key) \
    { key, CLI_STRING, .required = true }

static const cli_key a_name = {.kinds = CLI_STRING};
static const cli_key a_name_or_null = {.kinds = CLI_STRING | CLI_NULL};
static const cli_key an_object = {.kinds = CLI_OBJECT};
static const cli_key a_float = {.kinds = CLI_REAL, .min = -FLT_MAX, .max = FLT_MAX};

static const cli_key transform_keys[] = {{"translation", CLI_LIST, .each = &a_float, .length = 3},
                                         {"rotation", CLI_LIST, .each = &a_float, .length = 4},
                                         {"scale", CLI_LIST, .each = &a_float, .length = 3},
                                         {0}};
static const cli_key a_value = {.kinds = CLI_BOOL | CLI_REAL | CLI_LIST | CLI_OBJECT,
                                .keys = transform_keys,
                                .each = &a_float,
                                .min = -FLT_MAX,
                                .max = FLT_MAX};

static const cli_key play_keys[] = {NAME("state"),
                                    {"machine", .kinds = CLI_STRING},
                                    {"duration", CLI_SECONDS},
                                    {"start", CLI_SECONDS},
                                    {"curve", CLI_STRING, .choices = EASINGS},
                                    {"loop", .kinds = CLI_BOOL},
                                    {"inertial", .kinds = CLI_BOOL},
                                    {"only_if_different", .kinds = CLI_BOOL},
                                    {0}};
static const cli_key seek_keys[] = {
    {"time", CLI_SECONDS, .required = true}, {"name", .kinds = CLI_STRING}, {0}};
static const cli_key new_state_keys[] = {NAME("machine"),
                                         NAME("name"),
                                         {"node", CLI_OBJECT, .required = true},
                                         {"transitions", CLI_LIST, .each = &an_object},
                                         {0}};
static const cli_key state_keys[] = {NAME("machine"), NAME("name"), {0}};
static const cli_key transition_keys[] = {NAME("machine"), NAME("from"), NAME("to"), {0}};

static const cli_key a_bool = {.kinds = CLI_BOOL};
static const cli_key a_time = {.kinds = CLI_SECONDS};
static const cli_key a_rate = {.kinds = CLI_REAL, .min = -1e6, .max = 1e6};
static const cli_key montage_keys[] = {NAME("name"),
                                       {"slot", .kinds = CLI_STRING},
                                       {"rate", CLI_REAL, .min = -1e6, .max = 1e6},
                                       {"start", CLI_SECONDS},
                                       {"section", .kinds = CLI_STRING},
                                       {"blend_in", CLI_SECONDS},
                                       {"blend_out", CLI_SECONDS},
                                       {"curve", CLI_STRING, .choices = EASINGS},
                                       {"inertial", .kinds = CLI_BOOL},
                                       {"hold", .kinds = CLI_BOOL},
                                       {"loop", .kinds = CLI_BOOL},
                                       {"root_motion", .kinds = CLI_BOOL},
                                       {"sync", .kinds = CLI_STRING},
                                       {0}};

static const cli_key a_coordinate = {.kinds = CLI_REAL, .min = -1e9, .max = 1e9};
static const cli_key target_keys[] = {
    {"position", CLI_LIST, .each = &a_coordinate, .length = 3, .required = true},
    {"yaw", CLI_REAL, .min = -1e6, .max = 1e6},
    {0}};
static const cli_key a_target = {.kinds = CLI_NULL | CLI_LIST | CLI_OBJECT,
                                 .keys = target_keys,
                                 .each = &a_coordinate,
                                 .length = 3};
static const cli_key place_keys[] = {{"position", CLI_LIST, .each = &a_coordinate, .length = 3},
                                     {"yaw", CLI_REAL, .min = -1e6, .max = 1e6},
                                     {"teleport", .kinds = CLI_BOOL},
                                     {0}};

#define UPDATE_RATE .max = SINEW_MAX_UPDATE_RATE, .whole = true
static const cli_key pacing_keys[] = {
    {"rate", CLI_REAL, UPDATE_RATE},         {"hidden_rate", CLI_REAL, UPDATE_RATE},
    {"interpolate", .kinds = CLI_BOOL},      {"evaluation_only", .kinds = CLI_BOOL},
    {"skip_in_montages", .kinds = CLI_BOOL}, {0}};

const cli_action cli_actions[] = {
    {{"set", CLI_OBJECT, .each = &a_value}, .run = cli_do_set},
    {{"trigger", CLI_STRING | CLI_LIST, .each = &a_name}, .run = cli_do_trigger},
    {{"dt", CLI_SECONDS}, .only = CLI_IN_FRAMES},
    {{"play", CLI_STRING | CLI_OBJECT, .keys = play_keys}, .run = do_play},
    {{"stop", CLI_SECONDS}, .run = do_stop},
    {{"seek", CLI_REAL | CLI_OBJECT, .keys = seek_keys, .max = 1e6}, .run = do_seek},
    {{"pause", .kinds = CLI_BOOL}, .run = do_pause},
    {{"rate", CLI_REAL, .min = -1e6, .max = 1e6}, .run = do_rate},
    {{"reset", .kinds = CLI_BOOL}, .run = do_reset},
    {{"override", CLI_OBJECT, .each = &a_name_or_null}, .run = do_override},
    {{"capture", .kinds = CLI_STRING}, .run = do_capture},
    {{"add_state", CLI_OBJECT, .keys = new_state_keys}, .run = cli_do_add_state},
    {{"remove_state", CLI_OBJECT, .keys = state_keys}, .run = cli_do_remove_state},
    {{"add_transition", CLI_OBJECT, .keys = transition_keys, .open = true},
     .run = cli_do_add_transition},
    {{"remove_transition", CLI_OBJECT, .keys = transition_keys}, .run = cli_do_remove_transition},
    {{"reload", .kinds = CLI_STRING}, .run = cli_do_reload},
    {{"play_montage", CLI_STRING | CLI_OBJECT, .keys = montage_keys}, .run = cli_do_play_montage},
    {{"stop_montage", .kinds = CLI_STRING}, .run = cli_do_stop_montage},
    {{"blend_out", CLI_SECONDS}, .beside = "stop_montage"},
    {{"jump_to_section", CLI_LIST, .each = &a_name, .length = 2}, .run = cli_do_jump_to_section},
    {{"link_section", CLI_LIST, .each = &a_name_or_null, .length = 3}, .run = cli_do_link_section},
    {{"montage_rate", CLI_OBJECT, .each = &a_rate}, .run = cli_do_montage_rate},
    {{"pause_montage", CLI_OBJECT, .each = &a_bool}, .run = cli_do_pause_montage},
    {{"seek_montage", CLI_OBJECT, .each = &a_time}, .run = cli_do_seek_montage},
    {{"motion_mode", CLI_STRING, .choices = CLI_MOTION_MODES}, .run = cli_do_motion_mode},
    {{"warp_target", CLI_OBJECT, .each = &a_target}, .run = cli_do_warp_target},
    {{"place", CLI_LIST | CLI_OBJECT, .keys = place_keys, .each = &a_coordinate, .length = 3},
     .run = cli_do_place},
    {{"lod", CLI_REAL, .max = 255, .whole = true}, .run = cli_do_lod},
    {{"visible", .kinds = CLI_BOOL}, .run = cli_do_visible},
    {{"when_hidden", CLI_STRING, .choices = CLI_HIDDEN_MODES}, .run = cli_do_when_hidden},
    {{"pacing", CLI_REAL | CLI_OBJECT, .keys = pacing_keys, UPDATE_RATE}, .run = cli_do_pacing},
    {{"snapshot", .kinds = CLI_STRING}, .run = cli_do_snapshot},
    {{"restore", .kinds = CLI_STRING}, .run = cli_do_restore},
    {{"reconcile", .kinds = CLI_BOOL}, .beside = "restore"},
    {{"call", .kinds = CLI_LIST}, .run = cli_do_call},
    {{"dump", .kinds = CLI_BOOL}, .run = do_dump},
    {{"refresh", .kinds = CLI_BOOL}, .run = do_refresh, .only = CLI_IN_HANDLERS},
    {.run = NULL}};

const cli_action *cli_find_action(const char *name) {
    for (const cli_action *action = cli_actions; action->key.name; action++) {
        if (strcmp(action->key.name, name) == 0) return action;
    }
    return NULL;
}
