#include "job.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MEBIBYTE (UINT64_C(1) << 20)
#define BASE_ALLOWANCE (64 * MEBIBYTE)
#define ALLOWANCE_PER_INPUT_BYTE 256
#define HEADER_BYTES 64

struct sio_block {
    sio_block *previous, *next;
};

void sio_begin(sio_job *job, const char *name, const sinew_load_options *options) {
    *job = (sio_job){.name = name, .allowance = UINT64_MAX};
    job->host_float_mode = sinew_float_mode_enter();
    if (options) job->options = *options;
    sio_check_reserved(job, job->options.reserved, SIO_COUNT(job->options.reserved));
}

sinew_result sio_end(sio_job *job, sinew_error *error) {
    while (job->blocks) {
        sio_block *block = job->blocks;
        job->blocks = block->next;
        sinew_free(job->options.allocator, block);
    }
    sinew_float_mode_leave(job->host_float_mode);
    if (error && !sio_ok(job)) {
        *error = job->failure;
        if (job->name) sinew_error_prefix(error, "%s", job->name);
    }
    return job->failure.code;
}

bool sio_fail(sio_job *job, sinew_result code, const char *format, ...) {
    if (!sio_ok(job)) return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->failure.message, sizeof job->failure.message, format, arguments);
    va_end(arguments);
    job->failure.code = code;
    return false;
}

void sio_warn(sio_job *job, const char *format, ...) {
    if (!job->options.warning || !sio_ok(job)) return;
    char message[2048];
    int start = job->name ? snprintf(message, sizeof message, "%.900s: ", job->name) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + start, sizeof message - (size_t)start, format, arguments);
    va_end(arguments);

    sio_enter_host(job);
    job->options.warning(message, job->options.user);
    sio_leave_host(job);
}

void sio_forgive(sio_job *job, const char *outcome) {
    sinew_result code = job->failure.code;
    if (!code || code == SINEW_ERROR_OUT_OF_MEMORY || code == SINEW_ERROR_LIMIT) return;
    job->failure.code = SINEW_OK;
    sio_warn(job, "%s; %s", job->failure.message, outcome);
}

bool sio_check_reserved(sio_job *job, const uint64_t *reserved, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (reserved[i])
            return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                            "options.reserved is not zero; zero the options before filling them");
    }
    return true;
}

void sio_enter_host(sio_job *job) {
    sinew_float_mode_leave(job->host_float_mode);
}

void sio_leave_host(sio_job *job) {
    job->host_float_mode = sinew_float_mode_enter();
}

bool sio_progress(sio_job *job, float done) {
    if (!job->options.progress) return true;
    sio_enter_host(job);
    bool go_on = job->options.progress(done, job->options.user);
    sio_leave_host(job);
    return go_on || sio_fail(job, SINEW_ERROR_CANCELLED, "cancelled");
}

bool sio_host_read(sio_job *job, const char *uri, const void **bytes, size_t *size) {
    sio_enter_host(job);
    bool found = job->options.read(uri, bytes, size, job->options.user);
    sio_leave_host(job);
    return (found && (*bytes || !*size)) ||
           sio_fail(job, SINEW_ERROR_NOT_FOUND, "the read callback has no such file");
}

void sio_limit_memory(sio_job *job) {
    job->spent = 0;
    job->allowance = job->options.memory_limit ? job->options.memory_limit : BASE_ALLOWANCE;
}

void sio_count_input(sio_job *job, size_t bytes) {
    if (!job->options.memory_limit && job->allowance != UINT64_MAX)
        job->allowance += (uint64_t)bytes * ALLOWANCE_PER_INPUT_BYTE;
}

bool sio_charge(sio_job *job, uint64_t count, size_t item_size) {
    if (count > (job->allowance - job->spent) / item_size)
        return sio_fail(
            job, SINEW_ERROR_LIMIT,
            "the file unpacks to more than the limit of %.4g MiB (if it is sound, raise "
            "memory_limit, or --memory-limit on the command line)",
            (double)job->allowance / (double)MEBIBYTE);
    job->spent += count * item_size;
    return sio_ok(job);
}

void *sio_allocate(sio_job *job, uint64_t count, size_t item_size) {
    if (!sio_charge(job, count, item_size) || !sio_charge(job, 1, HEADER_BYTES)) return NULL;
    uint64_t bytes = count * item_size;
    sio_block *block = NULL;
    if (bytes < SIZE_MAX - HEADER_BYTES)
        block = sinew_allocate(job->options.allocator, (size_t)bytes + HEADER_BYTES, 1);
    if (!block) {
        sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }

    block->next = job->blocks;
    if (block->next) block->next->previous = block;
    job->blocks = block;
    return (char *)block + HEADER_BYTES;
}

void *sio_copy(sio_job *job, const void *items, size_t count, size_t item_size) {
    void *copy = sio_allocate(job, count, item_size);
    if (copy && count) memcpy(copy, items, count * item_size);
    return copy;
}

void sio_free(sio_job *job, void *memory) {
    if (!memory) return;
    sio_block *block = (void *)((char *)memory - HEADER_BYTES);
    *(block->previous ? &block->previous->next : &job->blocks) = block->next;
    if (block->next) block->next->previous = block->previous;
    sinew_free(job->options.allocator, block);
}

char *sio_format(sio_job *job, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = sio_allocate(job, size, 1);
    if (!text) return NULL;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *sio_append(sio_job *job, sio_list *list, size_t count, size_t item_size) {
    if (!sio_ok(job)) return NULL;
    if (!list->items || count > list->capacity - list->count) {
        uint64_t capacity = (uint64_t)list->count * 2 + count + 4;
        void *items = sio_allocate(job, capacity, item_size);
        if (!items) return NULL;
        if (list->items) memcpy(items, list->items, list->count * item_size);
        sio_free(job, list->items);
        list->items = items;
        list->capacity = (size_t)capacity;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * item_size;
}

void *sio_hand_over(sio_job *job, const sio_list *text, size_t *size) {
    char *copy = sio_ok(job) ? sinew_allocate(job->options.allocator, text->count + 1, 1) : NULL;
    if (!copy) {
        sio_fail(job, SINEW_ERROR_OUT_OF_MEMORY, "out of memory");
        return NULL;
    }
    if (size) *size = text->count;
    return memcpy(copy, text->items, text->count);
}
