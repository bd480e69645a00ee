/* Progress on standard error: nothing for quick work, one changing line on a terminal, and a line
 * now and then in a log. */
#ifndef SINEW_CLI_PROGRESS_H
#define SINEW_CLI_PROGRESS_H

#include <stdbool.h>

typedef struct cli_progress {
    const char *activity;
    double next_report, interval;
    bool terminal, shown;
} cli_progress;

cli_progress cli_progress_begin(const char *activity);
/* `done` runs from 0 to 1. */
void cli_progress_report(cli_progress *progress, double done);
void cli_progress_end(const cli_progress *progress);

#endif
