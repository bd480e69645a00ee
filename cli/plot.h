/* What each tolerance costs: the clips' size against their error, in both compressed forms. */
#ifndef SINEW_CLI_PLOT_H
#define SINEW_CLI_PLOT_H

#include "asset.h"
#include "json.h"

enum { CLI_PLOT_FORMS = 2, CLI_PLOT_STEPS = 7 };

typedef struct cli_plot_point {
    float tolerance, error;
    uint64_t bytes;
} cli_plot_point;

typedef struct cli_plot {
    cli_plot_point points[CLI_PLOT_FORMS][CLI_PLOT_STEPS]; /* The default form, then compact. */
} cli_plot;

/* Compresses the clips in use at tolerances around the one asked for, and draws an SVG. */
sinew_result cli_plot_clips(const cli_asset *asset, const char *path, cli_plot *plot,
                            sinew_error *error);

void cli_print_plot(const cli_plot *plot);
void cli_json_plot(cli_json *json, const cli_plot *plot);

#endif
