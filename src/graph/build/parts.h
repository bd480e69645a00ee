/* What a user writes for the named things at the top of a graph. */
#ifndef SN_GRAPH_BUILD_PARTS_H
#define SN_GRAPH_BUILD_PARTS_H

#include "graph/run/fade.h"

typedef struct sn_param_keys {
    const sinew_item *value;
    uint32_t type;
} sn_param_keys;

typedef struct sn_additive_keys {
    const sinew_item *clip;
    double time;
    uint32_t space;
    bool follow;
} sn_additive_keys;

typedef struct sn_marker_keys {
    const char *name;
    double time;
} sn_marker_keys;

typedef struct sn_marks_keys {
    sinew_list notifies, markers, warps;
} sn_marks_keys;

#define MARKS_FIELDS                                                                        \
    KEYED_FIELD("notifies", marks.notifies, OBJECT,                                         \
                "Moments and windows that the game is told of.", .flags = SINEW_FIELD_LIST, \
                OF(sn_notify, sn_notify_fields), .max_items = 10000),                       \
        KEYED_FIELD("markers", marks.markers, OBJECT,                                       \
                    "Moments, such as footfalls, by which clips keep in step.",             \
                    .flags = SINEW_FIELD_LIST, OF(sn_marker_keys, sn_marker_fields),        \
                    .max_items = SN_MOST_MARKERS),                                          \
        KEYED_FIELD("warps", marks.warps, OBJECT,                                           \
                    "Windows in which root motion is bent to reach a target.",              \
                    .flags = SINEW_FIELD_LIST, OF(sn_warp, sn_warp_fields), .max_items = 100)

typedef struct sn_motion_keys {
    bool extract, planar, force_lock;
    uint32_t lock;
    sinew_skeleton_bone bone;
} sn_motion_keys;

typedef struct sn_clip_keys {
    const char *name, *file, *humanoid, *mirror;
    double rate;
    bool loop, retarget;
    uint32_t hips;
    sn_additive_keys additive;
    sn_motion_keys root_motion;
    sinew_list curves, contacts;
    sn_marks_keys marks;
} sn_clip_keys;

typedef struct sn_track_keys {
    const char *slot;
    sinew_graph_clip clip;
    sinew_list segments;
} sn_track_keys;

typedef struct sn_blend_keys {
    sn_fade fade;
} sn_blend_keys;

typedef struct sn_montage_keys {
    sn_track_keys track;
    sinew_list tracks, sections;
    sn_blend_keys blends[2];
    double blend_out_at, rate;
    bool hold;
    const char *sync;
    sn_marks_keys marks;
} sn_montage_keys;

typedef struct sn_profile_keys {
    uint32_t mode;
    sinew_list bones;
} sn_profile_keys;

extern const sinew_field sn_param_fields[], sn_clip_fields[], sn_profile_fields[],
    sn_montage_fields[], sn_lod_fields[], sn_curve_lod_fields[], sn_notify_fields[],
    sn_marker_fields[], sn_warp_fields[], sn_mirror_fields[];

void sn_compile_marks(sinew_build *b, const sinew_item *owner, const sn_marks_keys *keys,
                      double length, sn_marks *marks);
void sn_add_marker(sinew_build *b, const sinew_item *item, sn_marks *marks, sn_marker marker);
void sn_detect_markers(sinew_build *b, const sinew_item *contacts, sn_take *take);
void sn_list_strides(sinew_build *b, sn_take *take);

#endif
