#include "progress.h"

#include "platform.h"

#include <stdio.h>
#include <string.h>

cli_progress cli_progress_begin(const char *activity) {
    bool terminal = cli_stderr_is_terminal();
    return (cli_progress){activity, sos_seconds() + (terminal ? 0.3 : 1), terminal ? 0.1 : 3,
                          terminal, false};
}

void cli_progress_report(cli_progress *progress, double done) {
    double now = sos_seconds();
    if (now < progress->next_report) return;
    fprintf(stderr, "%s: %3.0f%%%c", progress->activity, 100 * done,
            progress->terminal ? '\r' : '\n');
    progress->next_report = now + progress->interval;
    progress->shown = true;
}

void cli_progress_end(const cli_progress *progress) {
    if (progress->terminal && progress->shown) {
        fprintf(stderr, "%*s\r", (int)(strlen(progress->activity) + sizeof ": 100%"), "");
    }
}
