#ifndef SVMC_RECORDING_H
#define SVMC_RECORDING_H

#include "codec/support.h"

#include <sinew/vmc_recording.h>

#define SVMC_MEBIBYTE 1048576.0

/* Ends a message, in the words of the other formats' limits. */
#define SVMC_RAISE(name) \
    " (if the file is sound, raise " name "_limit, or --" name "-limit on the command line)"

/* The bytes that it has read since it was rewound. */
uint64_t svmc_reader_offset(const sinew_vmc_reader *reader);
const char *svmc_reader_path(const sinew_vmc_reader *reader);
const sinew_allocator *svmc_reader_allocator(const sinew_vmc_reader *reader);

#endif
