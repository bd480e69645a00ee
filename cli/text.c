#include "text.h"

#include "../os/paths.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint32_t cli_next_character(const char **text) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80) return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return CLI_NOT_UTF8;

    int more = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    uint32_t character = bytes[0] & (0x3fu >> more);
    for (int i = 1; i <= more; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return CLI_NOT_UTF8;
        character = character << 6 | (bytes[i] & 0x3fu);
    }
    bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < least[more] || character > 0x10ffff || surrogate) return CLI_NOT_UTF8;
    *text += more;
    return character;
}

bool cli_is_utf8(const char *text) {
    while (*text) {
        if (cli_next_character(&text) == CLI_NOT_UTF8) return false;
    }
    return true;
}

bool cli_is_control(uint32_t character) {
    bool reorders = (character >= 0x2028 && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    return character < 0x20 || (character >= 0x7f && character < 0xa0) || reorders;
}

/* Gives the columns used. With no file it only measures. */
static size_t show(FILE *file, const char *text) {
    size_t columns = 0;
    while (*text) {
        const char *start = text;
        uint32_t character = cli_next_character(&text);
        if (character != CLI_NOT_UTF8 && !cli_is_control(character)) {
            if (file) fwrite(start, 1, (size_t)(text - start), file);
            columns++;
            continue;
        }
        for (; start < text; start++, columns += 4) {
            if (file) fprintf(file, "\\x%02x", (unsigned char)*start);
        }
    }
    return columns;
}

void cli_put(FILE *file, const char *text, int width) {
    size_t columns = show(file, text);
    if (columns < (size_t)width) fprintf(file, "%*s", width - (int)columns, "");
}

int cli_widen(int width, const char *text) {
    size_t columns = show(NULL, text);
    return columns > (size_t)width && columns <= 48 ? (int)columns : width;
}

void cli_warn(const char *message, void *unused) {
    (void)unused;
    fputs("sinew: warning: ", stderr);
    cli_put(stderr, message, 0);
    fputc('\n', stderr);
}

cli_phrase cli_bytes(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    double amount = (double)bytes;
    int unit = 0;
    for (; amount >= 1024 && unit < 3; unit++) amount /= 1024;
    cli_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", unit > 0, amount, units[unit]);
    return phrase;
}

cli_phrase cli_count(uint64_t count, const char *noun) {
    cli_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%" PRIu64 " %s%s", count, noun,
             count == 1 ? "" : "s");
    return phrase;
}

char *cli_join(const char *start, size_t length, const char *rest) {
    size_t rest_size = strlen(rest) + 1;
    char *text = malloc(length + rest_size);
    if (!text) return NULL;
    memcpy(text, start, length);
    memcpy(text + length, rest, rest_size);
    return text;
}

char *cli_path_beside(const char *beside, const char *name) {
    return cli_join(beside, sos_is_rooted(name) ? 0 : sos_folder_length(beside), name);
}

char *cli_path_named(const char *beside, const char *name) {
    char *path = cli_path_beside(beside, name);
    if (!path) return NULL;
    for (char *at = path + strlen(path) - strlen(name); (at = strchr(at, '\\'));) *at = '/';
    return path;
}

bool cli_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    if (!dot) return false;
    while (*dot && tolower((unsigned char)*dot) == *extension) dot++, extension++;
    return !*dot && !*extension;
}

bool cli_read_number(const char *text, const char *end, double *number) {
    char *stop;
    *number = strtod(text, &stop);
    return stop != text && stop == end && isfinite(*number);
}

enum { LONGEST_GUESS = 32 };

/* Insertions, deletions, changes and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t steps[LONGEST_GUESS + 1][LONGEST_GUESS + 1];
    for (size_t i = 0; i <= a_length; i++) steps[i][0] = i;
    for (size_t j = 0; j <= b_length; j++) steps[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            size_t best = steps[i - 1][j - 1] + (tolower((unsigned char)a[i - 1]) != b[j - 1]);
            if (steps[i - 1][j] < best) best = steps[i - 1][j] + 1;
            if (steps[i][j - 1] < best) best = steps[i][j - 1] + 1;
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped && steps[i - 2][j - 2] < best) best = steps[i - 2][j - 2] + 1;
            steps[i][j] = best;
        }
    }
    return steps[a_length][b_length];
}

void cli_guess_offer(cli_guess *guess, const char *word) {
    size_t length = strlen(word);
    if (guess->length > LONGEST_GUESS || length > LONGEST_GUESS) return;
    size_t distance = edit_distance(guess->typed, guess->length, word, length);
    bool shortened = guess->length >= 3 && strncmp(guess->typed, word, guess->length) == 0;
    if ((distance <= (length + 2) / 3 || shortened) &&
        (!guess->best || distance < guess->distance)) {
        guess->best = word;
        guess->distance = distance;
    }
}
