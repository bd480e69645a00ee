#include "view/session.h"

#define FIELD(name) offsetof(cli_view_arguments, name)

static const cli_option options[] = {
    {"port", "N", CLI_COUNT, FIELD(port), .max = 65535,
     .help = "to serve on; 0 for any (default: 7463, or any if that is taken)"},
    {"no-open", NULL, CLI_SWITCH, FIELD(no_open), .help = "do not open a browser"},
    {"bind", "ADDRESS", CLI_TEXT, FIELD(bind),
     .help = "serve on this IPv4 address, with no password (default: 127.0.0.1)"},
    {"script", "FILE", CLI_TEXT, FIELD(script.path),
     .help = "play a script or a game's recording, and pause at its end"},
    {"set", "NAME=VALUE", CLI_TEXTS, FIELD(script.sets),
     .help = "set a parameter at the start; repeatable"},
    {"avatar", "FILE", CLI_TEXT, FIELD(avatar), .help = "the humanoid to put a .vmcrec on"},
    {"threads", "N", CLI_COUNT, FIELD(threads), .min = 1, .max = 256,
     .help = "for the crowd (default 1)"},
    {"page", "FOLDER", CLI_TEXT, FIELD(page),
     .help = "for work on the viewer: serve the page's files from here"},
    {0}};

static const cli_option live_options[] = {
    {"vmc", "PORT,...", CLI_NUMBERS, FIELD(vmc.ports), .max = 65535,
     .help = "move the avatar by VMC from this UDP port, usually 39539; 0 for any"},
    {"vmc-bind", "ADDRESS", CLI_TEXT, FIELD(vmc.bind),
     .help = "0.0.0.0 lets a phone or another computer send (default: this machine only)"},
    {"source", "A,B,...", CLI_TEXTS, FIELD(puppet.sources),
     .help = "the graph's live source for each port in turn; needed if it has several"},
    {"bones", CLI_BONES_CHOICES, CLI_CHOICE, FIELD(puppet.bones), .min = CLI_BONES_NORMALISED,
     .help = "raw is for a tracker that has the same VRM 1.0 loaded"},
    {"no-springs", NULL, CLI_SWITCH, FIELD(puppet.no_springs),
     .help = "keep hair and clothes still"},
    {"no-smoothing", NULL, CLI_SWITCH, FIELD(puppet.no_smoothing),
     .help = "show each frame exactly, with no easing or fading"},
    {0}};

static sinew_result run(const char *path, const void *data, sinew_error *error) {
    const cli_view_arguments *a = data;
    if (!a->vmc.ports.count && (a->vmc.bind || a->puppet.sources.count || a->puppet.no_springs ||
                                a->puppet.no_smoothing)) {
        return sinew_error_set(error, CLI_WRONG_USAGE,
                               "--vmc-bind, --source, --no-springs and --no-smoothing need --vmc");
    }
    if (!path && cli_changes_model(&a->load))
        return sinew_error_set(error, CLI_WRONG_USAGE, "--clips, --hips and --trim need a FILE");
#ifdef CLI_VIEW_MISSING
    return sinew_error_set(error, SINEW_ERROR_UNSUPPORTED,
                           "this build has no viewer, as " CLI_VIEW_MISSING
                           "; 'make' builds it where civetweb, Node.js and npm are installed");
#else
    return cli_serve(path, a, error);
#endif
}

const cli_command cli_view = {
    .name = "view",
    .summary = "play with a character in the browser, and see why it does what it does",
    .about = "Prints an address, opens it, and runs the character until Ctrl-C. FILE is a model, a "
             "clip, an avatar, a graph file, a pack or a .vmcrec; with none, it is the demo's "
             "mannequin. Saving the file, or one that it names, reloads it in place.",
    .examples = "  sinew view\n"
                "  sinew view hero.graph.json\n"
                "  sinew view hero.graph.json --script bug.json\n"
                "  sinew view avatar.vrm --clips dance.vrma\n"
                "  sinew view avatar.vrm --vmc 39539\n",
    .operand = "FILE",
    .operand_is_optional = true,
    .groups = {{"Options", options, 0},
               {"Live capture", live_options, 0},
               {"Loading", cli_load_options, FIELD(load)},
               {NULL, cli_tolerance_options, FIELD(load)}},
    .defaults = &(const cli_view_arguments){.port = CLI_PORT_UNSAID},
    .arguments_size = sizeof(cli_view_arguments),
    .run = run};
