/* Where the three numbers of a solver's target or pole come from, as its graph was written. */
#ifndef SINEW_VIEW_DESCRIBE_SOURCES_H
#define SINEW_VIEW_DESCRIBE_SOURCES_H

#include "support.h"

typedef struct sv_sources {
    /* An axis whose parameter has no name is a number in the node. */
    struct sv_source {
        sinew_param_info param;
        uint32_t slot; /* Among the parameter's floats. */
    } axes[3];
    bool has_constant;
    char fixed[256]; /* Why it cannot be moved, for people; or "". */
} sv_sources;

/* `key` is "target" or "pole". Without `may_edit`, a constant is fixed. */
sv_sources sv_find_sources(const sinew_graph *graph, const sinew_item *node, const char *key,
                           bool may_edit);

/* The item of `copy` that is where `item` is in `tree`; NULL if it is not in there. */
const sinew_item *sv_counterpart(const sinew_item *tree, const sinew_item *item,
                                 const sinew_item *copy);

#endif
