/* Writes the completion script for bash, from the same tables as the help. */
#include "command.h"

/* Where it offers nothing, bash completes file names. It splits "--name=value" into three words. */
static const char opening[] =
    "# Completion for sinew, written by 'sinew --bash-completion'.\n"
    "_sinew() {\n"
    "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local before=\"${COMP_WORDS[*]:1:COMP_CWORD-1} \" options='' words=''\n"
    "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    [[ $word != = ]] || word=''\n"
    "    before=${before#help }\n"
    "    case ${before:- } in\n";

static const char closing[] = "    esac\n"
                              "    [[ $word != -* ]] || words=$options\n"
                              "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
                              "}\n"
                              "complete -o bashdefault -o default -F _sinew sinew\n";

static void put_choices(const cli_option *option) {
    printf("        [[ $previous != --%s", option->name);
    if (option->letter) printf(" && $previous != -%c", option->letter);
    fputs(" ]] || words='", stdout);
    for (const char *c = option->value; *c; c++) putchar(*c == '|' ? ' ' : *c);
    puts("'");
}

static void put_case(const cli_command *command) {
    printf("    '%s '%s)\n        options='--help", command->name, command->commands ? "" : "*");
    for (int g = 0; g < CLI_MAX_GROUPS && command->groups[g].options; g++) {
        for (const cli_option *option = command->groups[g].options; option->name; option++)
            printf(" --%s", option->name);
    }
    puts("'");
    for (int g = 0; g < CLI_MAX_GROUPS && command->groups[g].options; g++) {
        for (const cli_option *option = command->groups[g].options; option->name; option++) {
            if (option->kind == CLI_CHOICE) put_choices(option);
        }
    }
    if (command->commands) {
        fputs("        words='", stdout);
        for (const cli_command *const *own = command->commands; *own; own++)
            printf("%s%s", cli_command_word(*own), own[1] ? " " : "'\n");
    }
    puts("        ;;");
    for (const cli_command *const *own = command->commands; own && *own; own++) put_case(*own);
}

void cli_print_bash_completion(const cli_command *program) {
    fputs(opening, stdout);
    put_case(program);
    fputs(closing, stdout);
}
