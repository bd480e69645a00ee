/* Where datagrams go: to a port, each at its time, or to a recording at once. */
#ifndef SINEW_CLI_VMC_OUTLET_H
#define SINEW_CLI_VMC_OUTLET_H

#include "load_arguments.h"

#include <sinew/vmc_recording.h>
#include <sinew/vmc_udp.h>

typedef struct cli_outlet_arguments {
    const char *host, *output;
    uint32_t port;
    bool force;
} cli_outlet_arguments;

/* All but the output. */
extern const cli_option cli_outlet_options[];

typedef struct cli_outlet {
    sinew_vmc_sender *sender;
    sinew_vmc_recorder *recorder;
    char *draft,
        *target; /* The recording grows in the one, and takes the other's place when whole. */
    char name[1024];
    double start, time;
    uint64_t packets;
} cli_outlet;

/* Close it even if opening fails. */
sinew_result cli_outlet_open(cli_outlet *outlet, const cli_outlet_arguments *arguments,
                             sinew_error *error);
/* Puts a recording in place, unless it is empty or was interrupted. Without this, closing leaves
 * none. */
sinew_result cli_outlet_finish(cli_outlet *outlet, sinew_error *error);
void cli_outlet_close(cli_outlet *outlet);

/* Moves on to that many seconds after opening. False if the user has interrupted. */
bool cli_outlet_wait(cli_outlet *outlet, double time);

/* A sinew_vmc_datagram_fn. */
sinew_result cli_outlet_write(const void *bytes, size_t size, void *outlet, sinew_error *error);

sinew_result cli_check_recording_output(const char *path, bool force, sinew_error *error);

/* Under the limits, to be read more than once. Destroy *out even if this fails. */
sinew_result cli_open_recording(const char *path, const cli_load_arguments *load,
                                sinew_vmc_reader **out, sinew_error *error);

/* A line on standard output for what went to a file or a port. */
void cli_print_traffic(const char *name, uint64_t packets, double seconds, bool json);

/* For a recording that ends within a record. */
void cli_warn_of_cut(const char *path, double time);

#endif
