#include "roles.h"

#include "shape.h"

#include <ctype.h>
#include <string.h>

/* The command never leaves the C locale, so ctype.h knows ASCII alone. */
static bool starts_word(unsigned char before, unsigned char c) {
    return !isalnum(before) || (islower(before) && isupper(c)) || (isalpha(before) && isdigit(c));
}

cli_words cli_words_of(const char *name) {
    /* Blender puts the armature's name first, and sometimes a layer's last. */
    const char *bar = strchr(name, '|');
    while (bar && strncmp(name, bar + 1, (size_t)(bar - name) + 1) == 0) {
        name = bar + 1;
        bar = strchr(name, '|');
    }
    if (bar && bar[1]) name = bar + 1;

    cli_words words = {""};
    size_t length = 0;
    unsigned char before = 0;
    for (; *name && length + 2 < sizeof words.text; before = (unsigned char)*name++) {
        unsigned char c = (unsigned char)*name;
        if (!isalnum(c)) continue;
        if (length && starts_word(before, c)) words.text[length++] = '_';
        words.text[length++] = (char)tolower(c);
    }
    return words;
}

/* Copies the next word out, and gives false after the last. */
static bool next_word(const char **rest, cli_words *word) {
    size_t length = strcspn(*rest, "_");
    snprintf(word->text, sizeof word->text, "%.*s", (int)length, *rest);
    *rest += length + ((*rest)[length] == '_');
    return length > 0;
}

static bool has_word(const cli_words *words, const char *choices) {
    cli_words word;
    for (const char *rest = words->text; next_word(&rest, &word);) {
        if (cli_choice_index(choices, word.text) != SINEW_NONE) return true;
    }
    return false;
}

/* A part of a jump has no other words than these. */
static int part_cost(cli_role role, const cli_words *words) {
    static const char *const parts[] = {"idle|loop|air|fall|falling", "start|begin|takeoff",
                                        "land|landing|end"};
    static const char plain[] = "jump|jumping|anim|in";
    const char *own = parts[role - CLI_ROLE_AIR];
    if (!has_word(words, own) ||
        !has_word(words, "jump|jumping|air|fall|falling|land|landing|takeoff"))
        return -1;
    cli_words word;
    for (const char *rest = words->text; next_word(&rest, &word);) {
        if (!has_word(&word, own) && !has_word(&word, plain) && word.text[1] &&
            !isdigit((unsigned char)word.text[0]))
            return -1;
    }
    return !has_word(words, "jump|jumping");
}

int cli_role_cost(cli_role role, const cli_words *words) {
    if (role >= CLI_ROLE_AIR && role < CLI_ROLE_JUMP) return part_cost(role, words);

    /* The likeliest first. */
    static const char *const names[] = {"idle|idling|stand|standing|survey", "walk|walking",
                                        "run|running|jog|jogging|gallop|sprint|sprinting",
                                        [CLI_ROLE_JUMP] = "jump|jumping|hop|leap"};
    static const char fillers[] = "loop|cycle|fwd|forward|full|short|anim|base|layer";
    static const char other_ways[] = "back|backward|backwards|bwd|left|right|strafe|turn|stop|end|"
                                     "to|up|down|land|landing";
    if (has_word(words, other_ways)) return -1;
    if (role != CLI_ROLE_JUMP && has_word(words, "start|jump")) return -1;

    int rank = SINEW_NONE, extras = 0;
    cli_words word;
    for (const char *rest = words->text; next_word(&rest, &word);) {
        int index = cli_choice_index(names[role], word.text);
        bool filler = !word.text[1] || isdigit((unsigned char)word.text[0]) ||
                      cli_choice_index(fillers, word.text) != SINEW_NONE;
        if (index != SINEW_NONE && rank == SINEW_NONE) {
            rank = index;
        } else {
            extras += filler ? 1 : 20;
        }
    }
    if (rank == SINEW_NONE) return -1;
    /* A part of a jump serves only if there is no whole one. */
    bool part = role == CLI_ROLE_JUMP && has_word(words, "idle|loop|air|start|walk|run");
    return 2 * rank + extras + (part ? 100 : 0) + (part && !has_word(words, "start") ? 50 : 0);
}

bool cli_sounds_looping(const cli_words *words) {
    if (has_word(words, "loop|cycle")) return true;
    if (has_word(words, "start|stop|enter|exit|end|to|hit|react|jump")) return false;
    return cli_sounds_like_gait(words) ||
           has_word(words, "idle|blocking|aiming|shooting|spinning|casting|spellcasting|dancing|"
                           "talking|falling") ||
           (has_word(words, "holding") && !has_word(words, "shoot"));
}

bool cli_sounds_like_gait(const cli_words *words) {
    return has_word(
        words,
        "walk|walking|run|running|jog|jogging|sprint|sprinting|gallop|sneak|strafe|fwd|bwd|move");
}

bool cli_sounds_final(const cli_words *words) {
    return has_word(words, "death|die|dying|dead");
}
