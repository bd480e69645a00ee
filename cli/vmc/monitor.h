/* A receiver, and a running account on standard error of what reaches it. */
#ifndef SINEW_CLI_VMC_MONITOR_H
#define SINEW_CLI_VMC_MONITOR_H

#include "command.h"

#include <sinew/vmc_udp.h>

typedef struct cli_monitor_arguments {
    cli_numbers ports;
    const char *bind;
    uint32_t frames;
    double duration;
} cli_monitor_arguments;

extern const cli_option cli_monitor_options[];

#define CLI_LAN_HELP                                                                           \
    "Only programs on this machine can reach it. For a phone or another computer, add --bind " \
    "0.0.0.0, enter this machine's LAN address and the port in the tracker, and let that UDP " \
    "port "                                                                                    \
    "through the firewall. Anyone on that network can then send too."

typedef struct cli_watch cli_watch;

typedef struct cli_monitor {
    const cli_monitor_arguments *arguments;
    sinew_vmc_receiver *receiver;
    uint32_t port_count;
    const sinew_humanoid *humanoid; /* To say what the avatar lacks. Optional. */
    const sinew_mesh *mesh;         /* Likewise. */
    bool judges_height;             /* Whether to say if that humanoid floats or sinks. */
    bool redraws;                   /* Whether the status may stay in place on a terminal. */

    double start, reported;
    uint32_t lines_shown;
    cli_watch *watches;
} cli_monitor;

uint32_t cli_port_count(const cli_monitor_arguments *arguments);

/* `desc` gives the callbacks and the queue. Close it even if opening fails. */
sinew_result cli_monitor_open(cli_monitor *monitor, const cli_monitor_arguments *arguments,
                              sinew_vmc_receiver_desc desc, sinew_error *error);
void cli_monitor_close(cli_monitor *monitor);

/* Says where it listens, and starts the clock. */
void cli_monitor_begin(cli_monitor *monitor, bool json);

/* Call it often. False once the time is up, or the user has interrupted. */
bool cli_monitor_tick(cli_monitor *monitor);

/* Gives the last notes, and a line of totals for each port unless `totals` is NULL. */
void cli_monitor_end(cli_monitor *monitor, FILE *totals);

#endif
