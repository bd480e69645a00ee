/* The state of one load, binding or export: its scratch memory, its warnings and its failure.
 *
 * The first failure sticks, so a reader may make several calls and then ask sio_ok once. A function
 * that returns false or NULL has recorded why, unless its comment says otherwise. */
#ifndef SINEW_IO_JOB_H
#define SINEW_IO_JOB_H

#include <sinew/io.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define SIO_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define SIO_PRINTF(text, first)
#endif

#define SIO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct sio_block sio_block;

typedef struct sio_job {
    const char *name; /* Starts each message; may be NULL. */
    sinew_load_options options;
    sinew_error failure;
    sio_block *blocks;
    uint64_t spent, allowance; /* Bytes. Freeing refunds nothing, so this bounds time too. */
    uint64_t host_float_mode;
} sio_job;

/* Switches to the IEEE floating-point mode until sio_end. `options` may be NULL. */
void sio_begin(sio_job *job, const char *name, const sinew_load_options *options);
/* Frees the scratch memory and hands over the failure, if any. */
sinew_result sio_end(sio_job *job, sinew_error *error);

static inline bool sio_ok(const sio_job *job) {
    return job->failure.code == SINEW_OK;
}

/* Returns false. */
bool sio_fail(sio_job *job, sinew_result code, const char *format, ...) SIO_PRINTF(3, 4);
void sio_warn(sio_job *job, const char *format, ...) SIO_PRINTF(2, 3);
/* Turns the failure into a warning that ends in `outcome`, unless it is about memory. */
void sio_forgive(sio_job *job, const char *outcome);
bool sio_check_reserved(sio_job *job, const uint64_t *reserved, size_t count);

/* The host's callbacks run in the host's floating-point mode, so they go between this pair. */
void sio_enter_host(sio_job *job);
void sio_leave_host(sio_job *job);
bool sio_progress(sio_job *job, float done);
bool sio_host_read(sio_job *job, const char *uri, const void **bytes, size_t *size);

/* From now on holds scratch memory to the options' limit. The default grows with sio_count_input.
 */
void sio_limit_memory(sio_job *job);
void sio_count_input(sio_job *job, size_t bytes);
/* Counts memory that the model will take, for what is not copied here. */
bool sio_charge(sio_job *job, uint64_t count, size_t item_size);

/* Zeroed, aligned to 64, and freed by sio_end at the latest. NULL once the job has failed. */
void *sio_allocate(sio_job *job, uint64_t count, size_t item_size);
void *sio_copy(sio_job *job, const void *items, size_t count, size_t item_size);
void sio_free(sio_job *job, void *memory);
char *sio_format(sio_job *job, const char *format, ...) SIO_PRINTF(2, 3);

/* A growing array in scratch memory. Zero it to begin. */
typedef struct sio_list {
    void *items;
    size_t count, capacity;
} sio_list;

/* Appends `count` zeroed items and points at the first. Earlier items may move. */
void *sio_append(sio_job *job, sio_list *list, size_t count, size_t item_size);

/* A list of characters and a final 0, in memory that outlives the job. `size` may be NULL. */
void *sio_hand_over(sio_job *job, const sio_list *text, size_t *size);

#endif
