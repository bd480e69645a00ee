/* Reads a command line into a command's arguments, as its tables say. */
#include "command.h"
#include "text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 96 };

/* An option, joined to the field that it sets. */
typedef struct slot {
    const cli_option *option;
    void *field;
    bool given;
} slot;

typedef struct parser {
    slot slots[MAX_OPTIONS];
    int slot_count;
    const char *operand;
    cli_texts *further; /* NULL if the command takes none. */
} parser;

static void bind_slots(parser *state, const cli_command *command, char *arguments) {
    if (command->further) state->further = (void *)(arguments + command->further_offset);
    for (int g = 0; g < CLI_MAX_GROUPS && command->groups[g].options; g++) {
        const cli_group *group = &command->groups[g];
        for (const cli_option *option = group->options;
             option->name && state->slot_count < MAX_OPTIONS; option++) {
            state->slots[state->slot_count++] =
                (slot){option, arguments + group->offset + option->offset, false};
        }
    }
}

static void free_slots(const parser *state) {
    if (state->further) free((void *)state->further->items);
    for (const slot *s = state->slots; s < state->slots + state->slot_count; s++) {
        if (s->option->kind == CLI_TEXTS) free((void *)((cli_texts *)s->field)->items);
        if (s->option->kind == CLI_NUMBERS) free(((cli_numbers *)s->field)->items);
    }
}

static sinew_result read_number(const cli_option *option, const char *text, size_t length,
                                double *number, sinew_error *error) {
    bool whole = option->kind != CLI_NUMBER && option->kind != CLI_NUMBERS;
    if (!cli_read_number(text, text + length, number) || (whole && *number != floor(*number))) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--%s: \"%.*s\" is not a %snumber",
                               option->name, (int)length, text, whole ? "whole " : "");
    }
    if (*number < option->min || *number > option->max) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--%s: %.*s is outside the range from %.10g to %.10g", option->name,
                               (int)length, text, option->min, option->max);
    }
    return SINEW_OK;
}

static sinew_result read_count(const cli_option *option, const char *text, size_t length,
                               uint32_t *count, sinew_error *error) {
    double number;
    TRY(read_number(option, text, length, &number, error));
    *count = (uint32_t)number;
    return SINEW_OK;
}

static sinew_result read_size(const cli_option *option, const char *text, uint32_t size[2],
                              sinew_error *error) {
    size_t length = strcspn(text, "xX");
    const char *height = text[length] ? text + length + 1 : text;
    TRY(read_count(option, text, length, &size[0], error));
    return read_count(option, height, strlen(height), &size[1], error);
}

static sinew_result read_numbers(const cli_option *option, const char *text, cli_numbers *list,
                                 sinew_error *error) {
    list->items = calloc(strlen(text) / 2 + 1, sizeof *list->items);
    if (!list->items) return FAIL_MEMORY(error);
    for (;; text++) {
        size_t length = strcspn(text, ",");
        double number;
        TRY(read_number(option, text, length, &number, error));
        list->items[list->count++] = number;
        text += length;
        if (!*text) return SINEW_OK;
    }
}

static sinew_result read_choice(const cli_option *option, const char *text, uint32_t *choice,
                                sinew_error *error) {
    *choice = (uint32_t)option->min;
    for (const char *word = option->value; *word; ++*choice) {
        size_t length = strcspn(word, "|"), same = 0;
        while (same < length && tolower((unsigned char)text[same]) == word[same]) same++;
        if (same == length && !text[length]) return SINEW_OK;
        word += length + (word[length] == '|');
    }
    return sinew_error_set(error, CLI_WRONG_USAGE, "--%s: \"%s\" is not one of %s", option->name,
                           text, option->value);
}

static sinew_result store(const slot *target, const char *text, sinew_error *error) {
    const cli_option *option = target->option;
    switch (option->kind) {
    case CLI_SWITCH:
        *(bool *)target->field = true;
        break;
    case CLI_TEXT:
        *(const char **)target->field = text;
        break;
    case CLI_TEXTS:
        return cli_append_text(target->field, text, error);
    case CLI_NUMBER:
        return read_number(option, text, strlen(text), target->field, error);
    case CLI_NUMBERS:
        return read_numbers(option, text, target->field, error);
    case CLI_COUNT:
        return read_count(option, text, strlen(text), target->field, error);
    case CLI_OVERRIDE: {
        cli_override *count = target->field;
        count->given = true;
        return read_count(option, text, strlen(text), &count->value, error);
    }
    case CLI_SIZE:
        return read_size(option, text, target->field, error);
    case CLI_CHOICE:
        return read_choice(option, text, target->field, error);
    }
    return SINEW_OK;
}

/* `word` is "--name" or "-n", and ends after `length` bytes. */
static slot *find_slot(parser *state, const char *word, size_t length, sinew_error *error) {
    size_t dashes = word[1] == '-' ? 2 : 1;
    cli_guess guess = {.typed = word + dashes, .length = length - dashes};
    for (slot *s = state->slots; s < state->slots + state->slot_count; s++) {
        const char *name = s->option->name;
        bool is_name = strlen(name) == guess.length && !memcmp(name, guess.typed, guess.length);
        if (dashes == 2 ? is_name : length == 2 && word[1] == s->option->letter) return s;
        cli_guess_offer(&guess, name);
    }
    cli_guess_offer(&guess, "help");
    sinew_error_set(error, CLI_WRONG_USAGE, "unknown option %.*s%s%s%s", (int)length, word,
                    guess.best ? ". Did you mean --" : "", guess.best ? guess.best : "",
                    guess.best ? "?" : "");
    return NULL;
}

/* Reads the option at words[*at], and steps onto its value if that is the next word. */
static sinew_result read_option(parser *state, int count, char **words, int *at,
                                sinew_error *error) {
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    slot *target = find_slot(state, word, length, error);
    if (!target) return CLI_WRONG_USAGE;

    const cli_option *option = target->option;
    const char *value = word[length] ? word + length + 1 : "";
    if (option->kind == CLI_SWITCH) {
        if (!word[length]) return store(target, value, error);
        return sinew_error_set(error, CLI_WRONG_USAGE, "--%s takes no value", option->name);
    }
    if (!word[length] && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0) {
        value = words[++*at];
    }
    if (!*value) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--%s needs a value: %s", option->name,
                               option->value);
    }
    if (target->given && option->kind != CLI_TEXTS) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "--%s is given twice", option->name);
    }
    target->given = true;
    return store(target, value, error);
}

static sinew_result read_words(parser *state, const cli_command *command, int count, char **words,
                               sinew_error *error) {
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        if (!options_ended && strcmp(words[at], "--") == 0) {
            options_ended = true;
        } else if (!options_ended && words[at][0] == '-' && words[at][1]) {
            TRY(read_option(state, count, words, &at, error));
        } else if (!command->operand) {
            return sinew_error_set(error, CLI_WRONG_USAGE, "expected no file, got \"%s\"",
                                   words[at]);
        } else if (!state->operand) {
            state->operand = words[at];
        } else if (state->further) {
            TRY(cli_append_text(state->further, words[at], error));
        } else {
            return sinew_error_set(error, CLI_WRONG_USAGE, "expected one %s, got \"%s\" and \"%s\"",
                                   command->operand, state->operand, words[at]);
        }
    }
    if (command->operand && !state->operand && !command->operand_is_optional) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s is missing", command->operand);
    }
    if (state->further && !state->further->count) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "%s is missing", command->further);
    }
    for (const slot *s = state->slots; s < state->slots + state->slot_count; s++) {
        if (s->option->required && !s->given) {
            return sinew_error_set(error, CLI_WRONG_USAGE, "--%s %s is missing", s->option->name,
                                   s->option->value);
        }
    }
    return SINEW_OK;
}

sinew_result cli_run(const cli_command *command, int count, char **words, sinew_error *error) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0) {
            cli_print_help(command);
            return SINEW_OK;
        }
    }
    void *arguments = calloc(1, command->arguments_size);
    if (!arguments) return FAIL_MEMORY(error);
    if (command->defaults) memcpy(arguments, command->defaults, command->arguments_size);

    parser state = {0};
    bind_slots(&state, command, arguments);
    sinew_result result = read_words(&state, command, count, words, error);
    if (result == SINEW_OK) result = command->run(state.operand, arguments, error);
    free_slots(&state);
    free(arguments);
    return result;
}
