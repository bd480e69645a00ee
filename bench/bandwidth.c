#include "bandwidth.h"

#include "platform.h"
#include "support.h"

#include <math.h>
#include <pthread.h>

enum { ROUNDS = 7 };

typedef struct part {
    pthread_t thread;
    uint64_t *words;
    size_t count;
} part;

/* Plain stores, as the matrices get. memset may bypass the cache. */
static void *fill(void *context) {
    const part own = *(part *)context;
    for (size_t i = 0; i < own.count; i++) own.words[i] = i;
    return NULL;
}

double write_bandwidth(size_t bytes, uint32_t threads) {
    size_t each = bytes / sizeof(uint64_t) / threads;
    uint64_t *words = new_array(each * threads, sizeof *words);
    part *parts = new_array(threads, sizeof *parts);
    double least = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = wall_clock();
        for (uint32_t i = 0; i < threads; i++) {
            parts[i] = (part){.words = words + i * each, .count = each};
            if (pthread_create(&parts[i].thread, NULL, fill, &parts[i]))
                fail("cannot start a thread");
        }
        for (uint32_t i = 0; i < threads; i++) pthread_join(parts[i].thread, NULL);
        least = fmin(least, wall_clock() - start);
    }
    free_array(parts);
    free_array(words);
    return (double)(each * threads * sizeof *words) / least;
}
