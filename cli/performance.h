/* Another file's motion, played exactly on a humanoid with its constraints and springs. */
#ifndef SINEW_CLI_PERFORMANCE_H
#define SINEW_CLI_PERFORMANCE_H

#include "asset.h"

/* Start with zeros. */
typedef struct cli_performance {
    sinew_clip *clip; /* The motion file's. NULL if there is no performance. */
    sinew_pose *source, *pose;
    sinew_humanoid *performer, *body;
    sinew_retargeter *retargeter; /* NULL for a motion of the face alone. */
    sinew_springs *springs;       /* NULL if nothing swings. */
    double clock;                 /* How far the springs have come. */
    int64_t step;                 /* The last whole step that they took, or -1. */
} cli_performance;

/* `clip` is an index or a name in the motion file, or NULL for its first. Close it even if opening
 * fails. */
sinew_result cli_performance_open(cli_performance *p, const cli_asset *asset, const char *path,
                                  const char *clip, bool springs, sinew_error *error);
void cli_performance_close(cli_performance *p);

/* Sets `pose`. Times may come in any order, though rising ones are the quickest. */
sinew_result cli_performance_seek(cli_performance *p, double time, sinew_error *error);

#endif
