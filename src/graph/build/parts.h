/* What a user writes for the named things at the top of a graph. */
#ifndef SN_GRAPH_BUILD_PARTS_H
#define SN_GRAPH_BUILD_PARTS_H

#include <sinew/field.h>

typedef struct sn_param_keys {
    const sinew_item *value;
    uint32_t type;
} sn_param_keys;

typedef struct sn_additive_keys {
    const char *clip;
    double time;
    uint32_t space;
    bool follow;
} sn_additive_keys;

typedef struct sn_clip_keys {
    const char *name, *file;
    double rate;
    bool loop;
    sn_additive_keys additive;
    sinew_list curves;
} sn_clip_keys;

typedef struct sn_profile_keys {
    uint32_t mode;
    sinew_list bones;
} sn_profile_keys;

extern const sinew_field sn_param_fields[], sn_clip_fields[], sn_profile_fields[];

#endif
