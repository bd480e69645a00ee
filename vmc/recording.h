#ifndef SVMC_RECORDING_H
#define SVMC_RECORDING_H

#include "codec/support.h"

#include <sinew/vmc_recording.h>

const char *svmc_reader_path(const sinew_vmc_reader *reader);
const sinew_allocator *svmc_reader_allocator(const sinew_vmc_reader *reader);

#endif
