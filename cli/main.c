#include "command.h"
#include "platform.h"
#include "text.h"

#include <errno.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_view,     &cli_info,   &cli_pose,  &cli_render, &cli_pack,  &cli_export,
    &cli_retarget, &cli_map,    &cli_bench, &cli_init,   &cli_check, &cli_run_graph,
    &cli_graph,    &cli_schema, &cli_vmc,   NULL};

static const cli_option own_options[] = {
    {.name = "version", .help = "Print the version."},
    {.name = "man-page", .help = "Print this manual, in roff."},
    {.name = "bash-completion", .help = "Print the completion script for bash."},
    {0}};

static const cli_command program = {
    .name = "",
    .summary = "inspect, convert, render and debug skeletal animation",
    .about =
        "Skeletal animation from glTF, VRM, VRMA, FBX, BVH and .sinew files, and animation graphs.",
    .examples = "  sinew view hero.glb\n"
                "  sinew info hero.glb\n"
                "  sinew render hero.glb --clip Walk -o walk.gif\n"
                "  sinew pack hero.glb -o hero.sinew\n"
                "  sinew init hero.glb -o hero.graph.json\n"
                "  sinew run hero.graph.json --set speed=2\n",
    .groups = {{.options = own_options}},
    .commands = commands};

static void print_overview(FILE *file) {
    fprintf(file, "Usage: sinew COMMAND FILE [options]\n\n%s\n\nCommands:\n", program.about);
    for (const cli_command *const *command = commands; *command; command++) {
        fprintf(file, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fprintf(file,
            "\nExamples:\n%s\n"
            "'sinew COMMAND --help' lists the options, and 'sinew --version' the version.\n"
            "Exit status: " CLI_EXIT_STATUSES "\n",
            program.examples);
}

static const cli_command *find_command(const cli_command *const *list, const char *name,
                                       sinew_error *error) {
    cli_guess guess = {.typed = name, .length = strlen(name)};
    for (const cli_command *const *command = list; *command; command++) {
        if (strcmp(name, cli_command_word(*command)) == 0) return *command;
        cli_guess_offer(&guess, cli_command_word(*command));
    }
    cli_guess_offer(&guess, "--help");
    cli_guess_offer(&guess, "--version");
    sinew_error_set(error, CLI_WRONG_USAGE, "unknown command \"%s\"%s%s%s", name,
                    guess.best ? ". Did you mean " : "", guess.best ? guess.best : "",
                    guess.best ? "?" : "");
    return NULL;
}

/* Sets *command once it is known. */
static sinew_result dispatch(int count, char **words, const cli_command **command,
                             sinew_error *error) {
    if (strcmp(words[0], "--version") == 0) {
        printf("sinew %s\n", sinew_version());
        return SINEW_OK;
    }
    if (strcmp(words[0], "--man-page") == 0) {
        cli_print_man_page(&program);
        return SINEW_OK;
    }
    if (strcmp(words[0], "--bash-completion") == 0) {
        cli_print_bash_completion(&program);
        return SINEW_OK;
    }
    bool help = !strcmp(words[0], "--help") || !strcmp(words[0], "-h") || !strcmp(words[0], "help");
    if (help && (count == 1 || words[1][0] == '-')) {
        print_overview(stdout);
        return SINEW_OK;
    }
    int at = help;
    *command = find_command(commands, words[at++], error);
    if (!*command) return CLI_WRONG_USAGE;
    if ((*command)->commands && at < count &&
        (!strcmp(words[at], "--help") || !strcmp(words[at], "-h"))) {
        help = true;
    } else if ((*command)->commands && at < count) {
        const cli_command *own = find_command((*command)->commands, words[at++], error);
        if (!own) return CLI_WRONG_USAGE;
        *command = own;
    } else if ((*command)->commands && !help) {
        return sinew_error_set(error, CLI_WRONG_USAGE, "COMMAND is missing, such as \"%s\"",
                               cli_command_word(*(*command)->commands));
    }
    if (!help) return cli_run(*command, count - at, words + at, error);
    cli_print_help(*command);
    return SINEW_OK;
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return 2;
    }
    sinew_error error = {0};
    const cli_command *command = NULL;
    sinew_result result = dispatch(argc - 1, argv + 1, &command, &error);
    if (result == SINEW_OK && (fflush(stdout) != 0 || ferror(stdout))) {
        if (cli_reader_has_left(errno)) return 1; /* The reader, such as `head`, has seen enough. */
        result = sinew_error_set(&error, SINEW_ERROR_IO, "standard output: %s", strerror(errno));
    }
    if (result == SINEW_OK) return 0;

    fputs("sinew: ", stderr);
    cli_put(stderr, error.message, 0);
    fputc('\n', stderr);
    if (result != CLI_WRONG_USAGE) return 1;
    fprintf(stderr, "See 'sinew %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    return 2;
}

int main(int argc, char **argv) {
    return cli_with_system(run, argc, argv);
}
