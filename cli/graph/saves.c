/* The actions that save and restore the character, and the one that recordings are made of. */
#include "actions.h"
#include "text.h"

#include <stdlib.h>
#include <string.h>

struct cli_save {
    const char *label; /* The script's. */
    sinew_save *save;
    cli_save *next;
};

static cli_save *find_save(const cli_stage *stage, const char *label) {
    cli_save *saved = stage->saves;
    while (saved && strcmp(saved->label, label) != 0) saved = saved->next;
    return saved;
}

void cli_forget_saves(cli_stage *stage) {
    for (cli_save *saved; (saved = stage->saves); free(saved)) {
        stage->saves = saved->next;
        sinew_save_destroy(saved->save);
    }
}

sinew_result cli_do_snapshot(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                             sinew_error *error) {
    (void)entry;
    cli_save *saved = find_save(stage, sinew_item_text(value));
    if (!saved) {
        saved = malloc(sizeof *saved);
        if (!saved) return FAIL_MEMORY(error);
        *saved = (cli_save){sinew_item_text(value), .next = stage->saves};
        stage->saves = saved;
        TRY(sinew_save_create(NULL, &saved->save, error));
    }
    return sinew_character_save(stage->character, saved->save, 0, error);
}

static sinew_result refuse_label(const cli_stage *stage, const char *label, sinew_error *error) {
    if (!stage->saves) {
        return sinew_error_set(error, SINEW_ERROR_NOT_FOUND,
                               "no snapshot \"%.200s\"; none has been taken by frame %u", label,
                               stage->frame);
    }
    cli_guess guess = {.typed = label, .length = strlen(label)};
    sinew_error all = {0};
    for (const cli_save *saved = stage->saves; saved; saved = saved->next) {
        cli_guess_offer(&guess, saved->label);
        cli_list_word(&all, saved->label);
    }
    return cli_refuse_word("snapshot", label, guess.best, all.message, error);
}

sinew_result cli_do_restore(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                            sinew_error *error) {
    const cli_save *saved = find_save(stage, sinew_item_text(value));
    if (!saved) return refuse_label(stage, sinew_item_text(value), error);
    uint32_t flags = cli_number_of(entry, "reconcile", 0) != 0 ? SINEW_RESTORE_RECONCILE : 0;
    return sinew_character_restore(stage->character, saved->save, flags, error);
}

sinew_result cli_do_call(cli_stage *stage, const sinew_item *value, const sinew_item *entry,
                         sinew_error *error) {
    (void)entry;
    sinew_result result = sinew_character_perform(stage->character, value, error);
    const char *name = sinew_item_text(sinew_item_first(value));
    if (result == SINEW_ERROR_NOT_FOUND && name && strcmp(name, "restore") == 0) {
        size_t used = strlen(error->message);
        snprintf(error->message + used, sizeof error->message - used,
                 " (load the same files as the game did, with the same compression)");
    }
    return result;
}
