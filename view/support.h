/* Small things that all of the view uses. JSON helpers take over the references that they are
 * given, and accept the NULL that a lack of memory leaves. */
#ifndef SINEW_VIEW_SUPPORT_H
#define SINEW_VIEW_SUPPORT_H

#include "../common/items.h"
#include "../common/results.h"
#include "../os/os.h"

#include <sinew/sinew.h>

#include <jansson.h>

/* For the caller to free. NULL counts as "". */
char *sv_copy(const char *text);

/* NULL is null. If it is not UTF-8, bytes outside ASCII become "?". */
json_t *sv_text(const char *text);
json_t *sv_text_part(const char *text, size_t length);
/* What is not finite is 0. */
json_t *sv_number(double number);
json_t *sv_floats(const float *values, size_t count);
json_t *sv_vector(sinew_vec3 vector);
json_t *sv_transform(sinew_transform transform);
json_t *sv_box(sinew_box box);

static inline void sv_append(json_t *list, json_t *value) {
    json_array_append_new(list, value);
}

static inline bool sv_same_character(sinew_character a, sinew_character b) {
    return a.world == b.world && a.index == b.index && a.generation == b.generation;
}

#endif
