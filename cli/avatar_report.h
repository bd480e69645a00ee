/* What `sinew info` says of a mesh's avatar. */
#ifndef SINEW_CLI_AVATAR_REPORT_H
#define SINEW_CLI_AVATAR_REPORT_H

#include "json.h"

/* Adds "avatar" to the open object; it is null if there is none. */
void cli_json_avatar(cli_json *json, const sinew_mesh *mesh);

void cli_print_avatar(const sinew_mesh *mesh);

#endif
