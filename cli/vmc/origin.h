/* Any site that the user visits can make the browser open a WebSocket to a local port, but the
 * browser gives away its Origin. */
#ifndef SINEW_CLI_VMC_ORIGIN_H
#define SINEW_CLI_VMC_ORIGIN_H

#include "command.h"

/* Whether a page from there is one of this machine's own, or among `allowed`. */
bool cli_admits_origin(const char *origin, cli_texts allowed);

/* Whether it has the form of an Origin header, which a page's whole address has not. */
bool cli_is_origin(const char *text);

#endif
