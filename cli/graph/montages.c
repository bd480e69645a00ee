/* The actions on montages. All but playing act on the newest play of a name. */
#include "actions.h"
#include "text.h"

#include <string.h>

/* In the options, 0 means the default. */
static double fade_of(const sinew_item *value, const char *key) {
    double fade = cli_number_of(value, key, -1);
    return fade < 0 ? 0 : fade == 0 ? SINEW_INSTANT : fade;
}

sinew_result cli_do_play_montage(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    sinew_montage_options options = {.rate = (float)cli_number_of(value, "rate", 1),
                                     .start = cli_number_of(value, "start", 0),
                                     .section = cli_text_of(value, "section"),
                                     .blend_in = fade_of(value, "blend_in"),
                                     .blend_out = fade_of(value, "blend_out"),
                                     .easing = cli_easing_of(value),
                                     .inertial = cli_number_of(value, "inertial", 0) != 0,
                                     .hold = cli_number_of(value, "hold", 0) != 0,
                                     .loop = cli_number_of(value, "loop", 0) != 0,
                                     .root_motion = cli_number_of(value, "root_motion", 0) != 0,
                                     .slot = cli_text_of(value, "slot"),
                                     .sync = cli_text_of(value, "sync")};
    sinew_montage play;
    TRY(sinew_montage_play(stage->character, cli_name_in(value, "name"), &options, &play, error));
    return options.rate == 0 ? sinew_montage_set_rate(play, 0, error) : SINEW_OK;
}

static bool offer(cli_guess *guess, sinew_error *all, const char *name) {
    cli_guess_offer(guess, name);
    cli_list_word(all, name);
    return strcmp(name, guess->typed) == 0;
}

static sinew_result check_name(const sinew_graph *graph, const char *name, sinew_error *error) {
    cli_guess guess = {.typed = name, .length = strlen(name)};
    sinew_error all = {0};
    const char *own;
    for (uint32_t i = 0; (own = sinew_graph_get_montage(graph, i).name); i++) {
        if (offer(&guess, &all, own)) return SINEW_OK;
    }
    const sinew_model *model = sinew_graph_model(graph);
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++) {
        if (offer(&guess, &all, sinew_clip_name(sinew_model_clip(model, i)))) return SINEW_OK;
    }
    for (uint32_t i = 0; (own = sinew_graph_get_clip(graph, i).name); i++) {
        if (!sinew_model_find_clip(model, own, NULL) && offer(&guess, &all, own)) return SINEW_OK;
    }
    return cli_refuse_word("montage or clip", name, guess.best, all.message, error);
}

static sinew_result check_section(const sinew_graph *graph, const char *name, const char *section,
                                  sinew_error *error) {
    cli_guess guess = {.typed = section, .length = strlen(section)};
    sinew_error all = {0};
    const sinew_item *montage = cli_find_entry(graph, "montages", name);
    EACH_ITEM(own, sinew_item_get(montage, "sections")) {
        if (offer(&guess, &all, cli_text_of(own, "name"))) return SINEW_OK;
    }
    if (all.message[0]) return cli_refuse_word("section", section, guess.best, all.message, error);
    return sinew_error_set(error, SINEW_ERROR_NOT_FOUND, "\"%.200s\" has no sections", name);
}

/* Whether a play is over can hang on the step, so that is only a warning, and leaves an id of 0. A
 * name that could never work is an error either way. `sections` starts a run of names, or is NULL.
 */
static sinew_result find_play(const cli_stage *stage, const sinew_item *place, const char *name,
                              const sinew_item *sections, sinew_montage *play, sinew_error *error) {
    *play = sinew_montage_find(stage->character, name);
    if (play->id) return SINEW_OK;
    const sinew_graph *graph = sinew_character_graph(stage->character);
    TRY(check_name(graph, name, error));
    for (; sinew_item_text(sections); sections = sinew_item_next(sections)) {
        TRY(check_section(graph, name, sinew_item_text(sections), error));
    }
    sinew_error note;
    sinew_error_set(&note, SINEW_OK, "\"%.200s\" is not playing in frame %u", name, stage->frame);
    cli_script_blame(&stage->script, place, &note);
    cli_warn(note.message, NULL);
    return SINEW_OK;
}

sinew_result cli_do_stop_montage(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    sinew_montage play;
    TRY(find_play(stage, value, sinew_item_text(value), NULL, &play, error));
    double fade = cli_number_of(entry, "blend_out", SINEW_OWN_FADE);
    return play.id ? sinew_montage_stop(play, fade, error) : SINEW_OK;
}

sinew_result cli_do_jump_to_section(cli_stage *stage, const sinew_item *value,
                                    const sinew_item *entry, sinew_error *error) {
    (void)entry;
    const sinew_item *name = sinew_item_first(value), *section = sinew_item_next(name);
    sinew_montage play;
    TRY(find_play(stage, value, sinew_item_text(name), section, &play, error));
    return play.id ? sinew_montage_jump(play, sinew_item_text(section), error) : SINEW_OK;
}

sinew_result cli_do_link_section(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    const sinew_item *name = sinew_item_first(value), *section = sinew_item_next(name);
    if (!sinew_item_text(name) || !sinew_item_text(section)) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                               "expected [montage, section, next]; only the last may be null");
    }
    sinew_montage play;
    TRY(find_play(stage, value, sinew_item_text(name), section, &play, error));
    const char *next = sinew_item_text(sinew_item_next(section));
    return play.id ? sinew_montage_link(play, sinew_item_text(section), next, error) : SINEW_OK;
}

typedef sinew_result setter(sinew_montage play, double number, sinew_error *error);

/* `value` has a number or a bool for each name. */
static sinew_result set_each(const cli_stage *stage, const sinew_item *value, setter *set,
                             sinew_error *error) {
    EACH_ITEM(member, value) {
        sinew_montage play;
        TRY(find_play(stage, value, sinew_item_key(member), NULL, &play, error));
        if (play.id) TRY(set(play, sinew_item_number(member), error));
    }
    return SINEW_OK;
}

static sinew_result set_rate(sinew_montage play, double rate, sinew_error *error) {
    return sinew_montage_set_rate(play, (float)rate, error);
}

static sinew_result set_paused(sinew_montage play, double paused, sinew_error *error) {
    return sinew_montage_pause(play, paused != 0, error);
}

sinew_result cli_do_montage_rate(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    return set_each(stage, value, set_rate, error);
}

sinew_result cli_do_pause_montage(cli_stage *stage, const sinew_item *value,
                                  const sinew_item *entry, sinew_error *error) {
    (void)entry;
    return set_each(stage, value, set_paused, error);
}

sinew_result cli_do_seek_montage(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                                 sinew_error *error) {
    (void)entry;
    return set_each(stage, value, sinew_montage_seek, error);
}
