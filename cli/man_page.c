/* Writes sinew(1) in roff, from the same tables as the help. */
#include "command.h"

static void put_roff(const char *text) {
    for (bool starts_line = true; *text; starts_line = *text++ == '\n') {
        if (starts_line && (*text == '.' || *text == '\'')) fputs("\\&", stdout);
        if (*text == '\\') {
            fputs("\\e", stdout);
        } else if (*text == '\'') {
            fputs("\\(aq", stdout);
        } else {
            if (*text == '-') putchar('\\');
            putchar(*text);
        }
    }
}

static void put_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    put_roff(text);
    fputs(after, stdout);
}

static void put_option_name(const cli_option *option) {
    put_between("\\fB\\-\\-", option->name, "\\fR");
    if (option->value) put_between(" \\fI", option->value, "\\fR");
}

static void put_usage(const cli_command *command) {
    put_between("\\fBsinew ", command->name, "\\fR");
    bool optional = command->operand_is_optional;
    if (command->commands) fputs(" \\fICOMMAND\\fR", stdout);
    if (command->operand)
        put_between(optional ? " [\\fI" : " \\fI", command->operand, optional ? "\\fR]" : "\\fR");
    if (command->further) put_between(" \\fI", command->further, "\\fR...");
    for (const cli_option *option = command->groups[0].options; option && option->name; option++) {
        if (!option->required) continue;
        putchar(' ');
        put_option_name(option);
    }
    puts(" [\\fIoptions\\fR]");
}

static void put_command(const cli_command *command) {
    put_between(".SS \"sinew ", command->name, "\"\n");
    put_usage(command);
    put_between(".PP\n", command->about, "\n");
    for (int g = 0; g < CLI_MAX_GROUPS && command->groups[g].options; g++) {
        const cli_group *group = &command->groups[g];
        if (group->title) put_between(".PP\n", group->title, ":\n");
        for (const cli_option *option = group->options; option->name; option++) {
            puts(".TP");
            if (option->letter) printf("\\fB\\-%c\\fR, ", option->letter);
            put_option_name(option);
            put_between("\n", option->help, "\n");
        }
    }
    put_between(".PP\nExamples:\n.PP\n.EX\n", command->examples, ".EE\n");
    for (const cli_command *const *own = command->commands; own && *own; own++) put_command(*own);
}

void cli_print_man_page(const cli_command *program) {
    printf(".TH SINEW 1 \"\" \"sinew %s\" \"User Commands\"\n.nh\n.ad l\n", sinew_version());
    put_between(".SH NAME\nsinew \\- ", program->summary, "\n");
    puts(".SH SYNOPSIS\n\\fBsinew\\fR \\fICOMMAND\\fR \\fIFILE\\fR [\\fIoptions\\fR]");
    put_between(".SH DESCRIPTION\n", program->about, "\n");
    for (const cli_command *const *command = program->commands; *command; command++) {
        put_between(".TP 10\n.B ", (*command)->name, "\n");
        put_between("", (*command)->summary, "\n");
    }
    puts(".SH OPTIONS");
    for (const cli_option *option = program->groups[0].options; option->name; option++) {
        puts(".TP");
        put_option_name(option);
        put_between("\n", option->help, "\n");
    }
    puts(".SH COMMANDS");
    for (const cli_command *const *command = program->commands; *command; command++)
        put_command(*command);
    puts(".SH \"EXIT STATUS\"\n" CLI_EXIT_STATUSES);
    put_between(".SH EXAMPLES\n.EX\n", program->examples, ".EE\n");
}
