/* Text that comes from users and their files. */
#ifndef SINEW_CLI_TEXT_H
#define SINEW_CLI_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CLI_NOT_UTF8 0xffffffffu

/* Steps over one character, or over one byte that is not UTF-8. */
uint32_t cli_next_character(const char **text);

bool cli_is_utf8(const char *text);

/* Whether a terminal might act on the character rather than show it. */
bool cli_is_control(uint32_t character);

/* Prints with control characters spelt out, then pads to `width` columns. */
void cli_put(FILE *file, const char *text, int width);

/* The width of a table's column once it also holds `text`. Very long names just overflow. */
int cli_widen(int width, const char *text);

/* A line on standard error. It fits sinew_warning_fn. */
void cli_warn(const char *message, void *unused);

typedef struct cli_phrase {
    char text[48];
} cli_phrase;

/* Such as "12.3 KiB". */
cli_phrase cli_bytes(uint64_t bytes);
/* Such as "1 clip" and "2 clips". */
cli_phrase cli_count(uint64_t count, const char *noun);

/* The first `length` bytes of `start`, then `rest`, for the caller to free. NULL without memory. */
char *cli_join(const char *start, size_t length, const char *rest);

/* The same for the path that `name` means when the file `beside` gives it. */
char *cli_path_beside(const char *beside, const char *name);
/* The same for a name in a graph or a model, where a backslash is a slash on every system. */
char *cli_path_named(const char *beside, const char *name);

/* Ignores the case of `path`. */
bool cli_has_extension(const char *path, const char *extension);

/* A finite number that fills the text up to `end`. */
bool cli_read_number(const char *text, const char *end, double *number);

/* Finds what a mistyped word was meant to be: set `typed` and `length`, then offer each word. */
typedef struct cli_guess {
    const char *typed;
    size_t length;
    const char *best; /* NULL while none is near enough. */
    size_t distance;
} cli_guess;

void cli_guess_offer(cli_guess *guess, const char *word);

#endif
