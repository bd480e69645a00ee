/* What a graph puts along a clip or a montage: notifies, sync markers and warp windows. */
#ifndef SN_GRAPH_MARKS_H
#define SN_GRAPH_MARKS_H

#include <sinew/field.h>

enum { SN_NO_INDEX = 0xffff, SN_MOST_MARKERS = 250, SN_MOST_MARKER_NAMES = 64 };

typedef struct sn_branching {
    bool ask, stop;
    sinew_input when;
    const char *jump, *next;
    double rate; /* 0: as it is. */
} sn_branching;

typedef struct sn_notify {
    const char *name;
    double time, duration; /* An instant one has no duration. */
    double min_weight, chance;
    int32_t max_lod;
    bool followers, while_fading, branches;
    sinew_input when;
    sinew_id id;
    const sinew_item *payload, *item;
    sn_branching branch;
} sn_notify;

typedef struct sn_marker {
    double time;
    uint32_t name; /* Among the graph's marker names. */
} sn_marker;

/* From one of a loop's markers to the next. */
typedef struct sn_stride {
    double start, end, pace; /* The last is 1 over its length. */
    uint32_t names;          /* Of both, as one number. */
} sn_stride;

typedef struct sn_warp {
    const char *target;
    double time, duration;
    bool translation, vertical, yaw;
    uint32_t index; /* Among the graph's targets. */
} sn_warp;

/* Each list is in time order. The notifies are the instant ones, and then the windows. */
typedef struct sn_marks {
    const sn_notify *notifies;
    const sn_marker *markers;
    const sn_stride *strides; /* Of a clip: before each marker, and after the last. Or NULL. */
    const sn_warp *warps;
    uint64_t marker_names; /* A bit each. */
    uint16_t instant_count, notify_count, marker_count, warp_count;
} sn_marks;

#endif
