/* A character that live capture moves: through its own graph, or one made for a plain humanoid. */
#ifndef SINEW_CLI_VMC_PUPPET_H
#define SINEW_CLI_VMC_PUPPET_H

#include "asset.h"

#include <sinew/vmc_udp.h>

/* For a CLI_CHOICE whose `min` is CLI_BONES_NORMALISED. */
enum { CLI_BONES_UNSAID, CLI_BONES_NORMALISED, CLI_BONES_RAW };
#define CLI_BONES_CHOICES "normalised|raw"

typedef struct cli_puppet_arguments {
    cli_texts sources, sets;
    bool no_springs, no_smoothing;
    uint32_t bones;
    uint32_t hips; /* A sinew_hips_mode plus 1; 0 if it was not given. */
} cli_puppet_arguments;

extern const cli_option cli_puppet_options[];

typedef struct cli_puppet {
    sinew_graph *graph;
    sinew_humanoid *humanoid; /* NULL for a graph whose mesh is none. */
    bool has_default_hips;    /* Neither a graph nor an option says where they go. */
    sinew_world *world;
    sinew_character character;
    const char *sources[SINEW_VMC_MAX_PORTS]; /* Of each port. */
} cli_puppet;

/* Close it even if opening fails. */
sinew_result cli_puppet_open(cli_puppet *puppet, cli_asset *asset,
                             const cli_puppet_arguments *arguments, uint32_t port_count,
                             sinew_error *error);
void cli_puppet_close(cli_puppet *puppet);

#endif
