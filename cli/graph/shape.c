#include "shape.h"

#include "text.h"

#include <math.h>
#include <string.h>

int32_t cli_choice_index(const char *choices, const char *word) {
    for (int32_t index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (strlen(word) == length && memcmp(word, choices, length) == 0) return index;
        choices += length + (choices[length] == '|');
    }
    return SINEW_NONE;
}

sinew_result cli_refuse_word(const char *what, const char *word, const char *nearest,
                             const char *choices, sinew_error *error) {
    if (nearest) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                               "unknown %s \"%.200s\". Did you mean \"%s\"?", what, word, nearest);
    }
    return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "unknown %s \"%.200s\"; expected one of %s",
                           what, word, choices);
}

void cli_list_word(sinew_error *list, const char *word) {
    size_t used = strlen(list->message);
    snprintf(list->message + used, sizeof list->message - used, "%s%s", used ? ", " : "", word);
}

static sinew_result refuse_kind(uint32_t kinds, sinew_error *error) {
    static const char *const names[] = {"null",     "true or false", "a number",
                                        "a string", "a list",        "an object"};
    char expected[96] = "";
    for (uint32_t kind = 0; kind <= SINEW_ITEM_OBJECT; kind++) {
        size_t used = strlen(expected);
        if (!(kinds >> kind & 1)) continue;
        snprintf(expected + used, sizeof expected - used, "%s%s", used ? ", or " : "", names[kind]);
    }
    return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "expected %s", expected);
}

static sinew_result check_number(double number, const cli_key *key, sinew_error *error) {
    if (!(key->min < key->max)) return SINEW_OK;
    if (number >= key->min && number <= key->max && (!key->whole || number == floor(number))) {
        return SINEW_OK;
    }
    return sinew_error_set(error, SINEW_ERROR_BAD_DATA,
                           "expected a %snumber from %.10g to %.10g, found %.10g",
                           key->whole ? "whole " : "", key->min, key->max, number);
}

static sinew_result refuse_key(const char *name, const cli_key *keys, sinew_error *error) {
    cli_guess guess = {.typed = name, .length = strlen(name)};
    sinew_error all = {0};
    for (const cli_key *key = keys; key->name; key++) {
        cli_guess_offer(&guess, key->name);
        cli_list_word(&all, key->name);
    }
    return cli_refuse_word("key", name, guess.best, all.message, error);
}

static sinew_result check_members(const sinew_item *object, const cli_key *shape,
                                  const sinew_item **place, sinew_error *error) {
    EACH_ITEM(member, object) {
        const cli_key *key = shape->keys;
        while (key->name && strcmp(key->name, sinew_item_key(member)) != 0) key++;
        *place = object;
        if (!key->name && !shape->open) {
            return refuse_key(sinew_item_key(member), shape->keys, error);
        }
        if (key->name && sinew_item_get_kind(member) != SINEW_ITEM_NULL) {
            TRY(cli_check_shape(member, key, place, error));
        }
    }
    *place = object;
    for (const cli_key *key = shape->keys; key->name; key++) {
        if (!key->required || cli_member(object, key->name)) continue;
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "\"%s\" is missing", key->name);
    }
    return SINEW_OK;
}

sinew_result cli_check_shape(const sinew_item *item, const cli_key *key, const sinew_item **place,
                             sinew_error *error) {
    sinew_item_kind kind = sinew_item_get_kind(item);
    const char *text = sinew_item_text(item);
    *place = item;
    if (!(key->kinds >> kind & 1)) return refuse_kind(key->kinds, error);
    if (kind == SINEW_ITEM_NUMBER) return check_number(sinew_item_number(item), key, error);
    if (text && key->choices && cli_choice_index(key->choices, text) == SINEW_NONE) {
        return cli_refuse_word("word", text, NULL, key->choices, error);
    }
    if (kind == SINEW_ITEM_OBJECT && key->keys) return check_members(item, key, place, error);
    if (kind == SINEW_ITEM_LIST && key->length && cli_item_count(item) != key->length) {
        return sinew_error_set(error, SINEW_ERROR_BAD_DATA, "expected %u values, found %u",
                               key->length, cli_item_count(item));
    }
    if (!key->each) return SINEW_OK;
    EACH_ITEM(child, item) TRY(cli_check_shape(child, key->each, place, error));
    return SINEW_OK;
}
