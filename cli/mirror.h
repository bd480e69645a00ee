#ifndef SINEW_CLI_MIRROR_H
#define SINEW_CLI_MIRROR_H

#include "asset.h"

/* Replaces the clips in use with their mirror images, under the same names. */
sinew_result cli_mirror_clips(cli_asset *asset, sinew_error *error);

#endif
