#include "command.h"

#include <string.h>

enum { HELP_COLUMN = 26, LINE_WIDTH = 80 };

/* Goes on from column `indent`, and ends the line. */
static void print_wrapped(const char *text, int indent) {
    for (int column = indent; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > LINE_WIDTH) {
            printf("\n%*s", indent, "");
            column = indent;
        }
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
    }
    putchar('\n');
}

static void print_option(const cli_option *option) {
    int column = printf("  ");
    if (option->letter) column += printf("-%c, ", option->letter);
    column += printf("--%s", option->name);
    if (option->value) column += printf(" %s", option->value);
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(option->help, HELP_COLUMN);
}

const char *cli_command_word(const cli_command *command) {
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

static void print_commands(const cli_command *command) {
    printf("Usage: sinew %s COMMAND [options]\n\n", command->name);
    print_wrapped(command->about, 0);
    printf("\nCommands:\n");
    for (const cli_command *const *own = command->commands; *own; own++)
        printf("  %-8s %s\n", cli_command_word(*own), (*own)->summary);
    printf("\nExamples:\n%s", command->examples);
}

void cli_print_help(const cli_command *command) {
    if (command->commands) {
        print_commands(command);
        return;
    }
    printf("Usage: sinew %s", command->name);
    if (command->operand) printf(command->operand_is_optional ? " [%s]" : " %s", command->operand);
    if (command->further) printf(" %s...", command->further);
    for (const cli_option *option = command->groups[0].options; option->name; option++) {
        if (option->required) printf(" --%s %s", option->name, option->value);
    }
    printf(" [options]\n\n");
    print_wrapped(command->about, 0);
    for (int g = 0; g < CLI_MAX_GROUPS && command->groups[g].options; g++) {
        const cli_group *group = &command->groups[g];
        if (group->title) printf("\n%s:\n", group->title);
        for (const cli_option *option = group->options; option->name; option++) {
            print_option(option);
        }
    }
    printf("\nExamples:\n%s", command->examples);
}
