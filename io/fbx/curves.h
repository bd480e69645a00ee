/* An animation curve: one number over time, which is counted in the file's ticks. */
#ifndef SINEW_IO_FBX_CURVES_H
#define SINEW_IO_FBX_CURVES_H

#include "records.h"

/* What a curve does on one side of its keys. */
typedef struct fbx_beyond {
    int mode; /* The file's letter. */
    double most_cycles;
} fbx_beyond;

typedef struct fbx_key {
    double time, value;
    double slope_in, slope_out;   /* Per tick. */
    double weight_in, weight_out; /* The tangent's share of its span. */
    uint32_t flags;
} fbx_key;

typedef struct fbx_curve {
    fbx_key *keys;
    size_t count;
    fbx_beyond before, after;
    bool cubic, weighted, jumps; /* Anywhere. */
    uint64_t hash;
} fbx_curve;

/* `second` is in ticks. A curve that never changes gets one key, and one may have none. */
fbx_curve *sio_fbx_read_curve(fbx_file *file, const fbx_record *record, double second);

/* The curve must have a key. */
double sio_fbx_curve_at(const fbx_curve *curve, double time);

/* Appends to a list of doubles the times of the keys between the two, repeated ones included. */
bool sio_fbx_curve_times(sio_job *job, const fbx_curve *curve, double start, double stop,
                         sio_list *times);

#endif
