/* The list of a model's clips, as `info` and `pack` give it. */
#ifndef SINEW_CLI_CLIP_REPORT_H
#define SINEW_CLI_CLIP_REPORT_H

#include "json.h"

#include <sinew/sinew.h>

/* Sums of bytes and tracks, and the largest error and tolerance. */
sinew_clip_info cli_clip_totals(const sinew_model *model);

void cli_print_clips(const sinew_model *model);

/* Adds the keys "clips" and "totals" to the open object. */
void cli_json_clips(cli_json *json, const sinew_model *model);

#endif
