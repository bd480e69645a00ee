/* What has arrived, on standard output. */
#ifndef SINEW_CLI_VMC_PRINT_H
#define SINEW_CLI_VMC_PRINT_H

#include "json.h"

#include <sinew/vmc_udp.h>

/* Adds "root", "bones" and "expressions" to the open object. */
void cli_json_capture(cli_json *json, const sinew_capture *capture);

/* A line with the values as they are on the wire. It fits a receiver's `on_osc`. */
void cli_print_osc(const sinew_osc_message *message, const sinew_vmc_arrival *arrival,
                   void *unused);

#endif
