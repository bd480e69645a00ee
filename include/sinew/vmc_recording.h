/* libsinew_vmc: .vmcrec files, which hold datagrams as they came. docs/live.md has the format.
 * Recorders and readers belong to one thread at a time, and their errors start with the path. */
#ifndef SINEW_VMC_RECORDING_H
#define SINEW_VMC_RECORDING_H

#include "vmc.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sinew_vmc_recorder sinew_vmc_recorder;

typedef struct sinew_vmc_recorder_desc {
    const char *path; /* Required. */

    /* A file that is there already stays whole until the recorder finishes, and meanwhile the take
     * grows beside it, as "take.part1.vmcrec". Without this, such a file is an error. */
    bool replace;
    const sinew_allocator *allocator;
    uint64_t reserved[6];
} sinew_vmc_recorder_desc;

SINEW_API sinew_result sinew_vmc_recorder_create(const sinew_vmc_recorder_desc *desc,
                                                 sinew_vmc_recorder **out, sinew_error *error);

/* Ends the take, flushes it to the disk, and puts it in the old file's place unless it is empty or
 * a write failed. Destroying does the same, but cannot tell of a failure. */
SINEW_API sinew_result sinew_vmc_recorder_finish(sinew_vmc_recorder *recorder, sinew_error *error);
SINEW_API void sinew_vmc_recorder_destroy(sinew_vmc_recorder *recorder);

/* Hands a datagram to the system at once, so it outlasts a crash of the program. Times are seconds
 * from any origin, and the first becomes 0. An empty datagram is skipped. After a write has failed,
 * so do all later ones, which keeps the file readable. */
SINEW_API sinew_result sinew_vmc_recorder_write(sinew_vmc_recorder *recorder, const void *bytes,
                                                size_t size, double time, sinew_error *error);

typedef struct sinew_vmc_reader sinew_vmc_reader;

typedef struct sinew_vmc_reader_desc {
    const char *path; /* Required. */
    const sinew_allocator *allocator;

    /* Opening or reading past one of these fails with SINEW_ERROR_LIMIT; see docs/live.md. */
    uint64_t file_limit;   /* Bytes. 0: none, as the file is never held in memory. */
    double duration_limit; /* Seconds. 0: a day. */
    uint64_t reserved[4];
} sinew_vmc_reader_desc;

typedef struct sinew_vmc_record {
    const void *bytes; /* They last until the next call. NULL: the recording has ended. */
    size_t size;
    double time;
    bool cut_short; /* It ended within a record, as an interrupted one may. */
    uint64_t reserved[4];
} sinew_vmc_record;

SINEW_API sinew_result sinew_vmc_reader_create(const sinew_vmc_reader_desc *desc,
                                               sinew_vmc_reader **out, sinew_error *error);
SINEW_API void sinew_vmc_reader_destroy(sinew_vmc_reader *reader);

SINEW_API sinew_result sinew_vmc_reader_next(sinew_vmc_reader *reader, sinew_vmc_record *record,
                                             sinew_error *error);
SINEW_API sinew_result sinew_vmc_reader_rewind(sinew_vmc_reader *reader, sinew_error *error);

typedef struct sinew_vmc_clip_desc {
    sinew_vmc_reader *reader;             /* Required. It is rewound, and read twice. */
    const sinew_humanoid *humanoid;       /* Required. */
    const sinew_capture_options *options; /* Optional. */
    const char *name;                     /* NULL: "capture". */

    /* A recording past one of these is refused with SINEW_ERROR_LIMIT, before any key is posed. */
    uint64_t memory_limit; /* Bytes of keys. 0: 64 MiB plus 256 times the recording's size. */
    uint64_t key_limit;    /* 0: 4,194,304. */
    uint64_t reserved[6];
} sinew_vmc_clip_desc;

/* An exact clip with a key for each frame, at the time when it came. The first is at 0. */
SINEW_API sinew_result sinew_vmc_clip_create(const sinew_vmc_clip_desc *desc, sinew_clip **out,
                                             sinew_error *error);

#ifdef __cplusplus
}
#endif
#endif
