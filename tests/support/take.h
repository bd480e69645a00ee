#ifndef SINEW_TESTS_TAKE_H
#define SINEW_TESTS_TAKE_H

#include <sinew/vmc_recording.h>

/* Where sinew_vmc_encode's packets go, through `record`. */
typedef struct take {
    sinew_vmc_recorder *recorder;
    double time;
} take;

static inline sinew_result record(const void *bytes, size_t size, void *user, sinew_error *error) {
    const take *own = user;
    return sinew_vmc_recorder_write(own->recorder, bytes, size, own->time, error);
}

#endif
