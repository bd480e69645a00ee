/* A subcommand is a table: its help, its options and a function. To add one, write a file in
 * commands/, declare it here and list it in main.c. */
#ifndef SINEW_CLI_COMMAND_H
#define SINEW_CLI_COMMAND_H

#include "../common/results.h"
#include "text_list.h"

#include <sinew/io.h>

#include <stdio.h>

/* A result beside the library's own, and the only one that gives exit status 2. */
#define CLI_WRONG_USAGE 0x10000u

#define CLI_EXIT_STATUSES "0 done, 1 bad input or failure, 2 wrong usage."

typedef struct cli_numbers {
    double *items;
    uint32_t count;
} cli_numbers;

/* For an option whose 0 is not the same as leaving it out. */
typedef struct cli_override {
    uint32_t value;
    bool given;
} cli_override;

/* Each says which type of field the option sets. */
typedef enum cli_kind {
    CLI_SWITCH,   /* bool */
    CLI_TEXT,     /* const char * */
    CLI_TEXTS,    /* cli_texts: the option may be repeated. */
    CLI_NUMBER,   /* double, from `min` to `max` */
    CLI_NUMBERS,  /* cli_numbers: the same, with commas between. */
    CLI_COUNT,    /* uint32_t, from `min` to `max` */
    CLI_OVERRIDE, /* cli_override: a count too. */
    CLI_SIZE,     /* uint32_t[2]: two counts as WIDTHxHEIGHT, or one for both. */
    CLI_CHOICE    /* uint32_t: `min` plus the place of the word in `value`, which is "a|b|c". */
} cli_kind;

typedef struct cli_option {
    const char *name;  /* Without dashes. NULL ends a table. */
    const char *value; /* What the help calls it; NULL for a switch. */
    cli_kind kind;
    uint32_t offset;
    const char *help;
    double min, max;
    char letter;
    bool required;
} cli_option;

/* A table of options, and where the struct that it fills lies in the command's arguments. */
typedef struct cli_group {
    const char *title; /* NULL: goes on under the last one. */
    const cli_option *options;
    size_t offset;
} cli_group;

enum { CLI_MAX_GROUPS = 8 };

typedef struct cli_command {
    const char *name, *summary, *about, *examples;
    const char *operand; /* What the help calls the one file. NULL: it takes none. */
    bool operand_is_optional;
    const char *further; /* The same for one or more files after it, which go to a cli_texts. */
    size_t further_offset;
    cli_group groups[CLI_MAX_GROUPS];
    const void *defaults; /* The arguments before any option is read. NULL: zeros. */
    size_t arguments_size;
    sinew_result (*run)(const char *operand, const void *arguments, sinew_error *error);

    /* In place of options and `run`: commands of its own, each named "NAME WORD", then NULL. */
    const struct cli_command *const *commands;
} cli_command;

extern const cli_command cli_bench, cli_check, cli_export, cli_graph, cli_info, cli_init, cli_map,
    cli_pack, cli_pose, cli_render, cli_retarget, cli_run_graph, cli_schema, cli_view;
extern const cli_command cli_vmc, cli_vmc_convert, cli_vmc_listen, cli_vmc_record, cli_vmc_relay,
    cli_vmc_replay, cli_vmc_send;

/* Reads the words after the command's name, and runs the command or prints its help. */
sinew_result cli_run(const cli_command *command, int count, char **words, sinew_error *error);

void cli_print_help(const cli_command *command);

/* `program` has an empty name, and all the others as its commands. */
void cli_print_man_page(const cli_command *program);
void cli_print_bash_completion(const cli_command *program);

/* The last word of its name. */
const char *cli_command_word(const cli_command *command);

#endif
