#include "support.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static void print_message(const char *format, va_list arguments) {
    fflush(stdout);
    fputs("sinew-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    exit(1);
}

void require(sinew_result result, const sinew_error *error) {
    if (result != SINEW_OK) fail("%s", error->message);
}

void *new_array(size_t count, size_t item_size) {
    void *memory = sinew_allocate(NULL, count ? count : 1, item_size);
    if (!memory) fail("out of memory for %zu items of %zu bytes", count, item_size);
    return memory;
}

void free_array(void *memory) {
    sinew_free(NULL, memory);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
}

/* SplitMix64's output function. */
static uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

double random_at(uint64_t stream, uint64_t index) {
    return (double)(scramble(scramble(stream) + index) >> 11) * 0x1p-53;
}

static _Atomic uint64_t allocation_count, allocated_bytes, held_bytes;

/* Before each allocation, for its size. */
enum { HEADER = 64 };

static void *counted_allocate(size_t size, size_t alignment, void *user) {
    (void)user;
    allocation_count += 1;
    allocated_bytes += size;
    if (alignment > HEADER || size > SIZE_MAX - HEADER) return NULL;
    size_t *header = sinew_allocate(NULL, HEADER + size, 1);
    if (!header) return NULL;
    *header = size;
    held_bytes += size;
    return (char *)header + HEADER;
}

static void counted_free(void *memory, void *user) {
    (void)user;
    size_t *header = (size_t *)memory - HEADER / sizeof *header;
    held_bytes -= *header;
    sinew_free(NULL, header);
}

const sinew_allocator counting_allocator = {counted_allocate, counted_free, NULL};

uint64_t counting_allocator_held(void) {
    return held_bytes;
}

tally counting_allocator_tally(void) {
    return (tally){allocation_count, allocated_bytes};
}
