/* `sinew view`: a world that runs in real time, and serves itself through libsinew_view. */
#ifndef SINEW_CLI_VIEW_SESSION_H
#define SINEW_CLI_VIEW_SESSION_H

#include "graph/script.h"
#include "vmc/monitor.h"
#include "vmc/puppet.h"

typedef struct cli_view_arguments {
    const char *bind, *page, *avatar;
    uint32_t port, threads;
    bool no_open;
    cli_script_arguments script;
    cli_monitor_arguments vmc;
    cli_puppet_arguments puppet;
    cli_load_arguments load;
} cli_view_arguments;

/* For `port`: the usual one, or if that is taken, any. */
#define CLI_PORT_UNSAID UINT32_MAX
#define CLI_USUAL_PORT 7463

/* Until the user interrupts. `path` NULL: the demo. */
sinew_result cli_serve(const char *path, const cli_view_arguments *arguments, sinew_error *error);

#endif
