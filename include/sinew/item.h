/* A graph is described by a tree of items with the shape of its JSON file, so the keys of
 * docs/graph-files.md serve C too. Items belong to a builder or a graph, and last as long as it.
 *
 * Writing never fails on the spot: a mistake or a lack of memory gives NULL, which every function
 * here accepts, and sinew_builder_finish reports it. */
#ifndef SINEW_ITEM_H
#define SINEW_ITEM_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SINEW_MAX_ITEM_DEPTH 200
#define SINEW_MAX_ITEM_MEMBERS 16384 /* Of one object. */

typedef struct sinew_item sinew_item;

typedef uint32_t sinew_item_kind;
enum {
    SINEW_ITEM_NULL = 0,
    SINEW_ITEM_BOOL = 1,
    SINEW_ITEM_NUMBER = 2,
    SINEW_ITEM_TEXT = 3,
    SINEW_ITEM_LIST = 4,
    SINEW_ITEM_OBJECT = 5
};

/* Each sets a member of an object, or with a NULL key appends to a list. Text is copied. */
SINEW_API void sinew_item_set_null(sinew_item *parent, const char *key);
SINEW_API void sinew_item_set_bool(sinew_item *parent, const char *key, bool value);
SINEW_API void sinew_item_set_number(sinew_item *parent, const char *key, double value);
SINEW_API void sinew_item_set_text(sinew_item *parent, const char *key, const char *text);

/* The same, but a member that is an object or a list already is kept, so that you can add to it. */
SINEW_API sinew_item *sinew_item_object(sinew_item *parent, const char *key);
SINEW_API sinew_item *sinew_item_list(sinew_item *parent, const char *key);

/* Sets a new object whose "type" is `type`. */
SINEW_API sinew_item *sinew_item_node(sinew_item *parent, const char *key, const char *type);

SINEW_API void sinew_item_remove(sinew_item *parent, const sinew_item *child);

/* For a "state_machine" node. The first gives the state's node, and the second the transition, to
 * set their other keys on. `when` may be NULL. */
SINEW_API sinew_item *sinew_item_add_state(sinew_item *machine, const char *name, const char *type);
SINEW_API sinew_item *sinew_item_add_transition(sinew_item *machine, const char *from,
                                                const char *to, const char *when, double duration);

/* A state goes with its transitions. Removing what is not there is a mistake. */
SINEW_API void sinew_item_remove_state(sinew_item *machine, const char *name);
SINEW_API void sinew_item_remove_transitions(sinew_item *machine, const char *from, const char *to);

/* Reading. Whatever is absent or of another kind gives 0 or NULL. */
SINEW_API sinew_item_kind sinew_item_get_kind(const sinew_item *item);
SINEW_API const char *sinew_item_key(const sinew_item *item);
SINEW_API double sinew_item_number(const sinew_item *item); /* A bool is 0 or 1. */
SINEW_API const char *sinew_item_text(const sinew_item *item);
SINEW_API const sinew_item *sinew_item_get(const sinew_item *object, const char *key);
SINEW_API const sinew_item *sinew_item_first(const sinew_item *parent);
SINEW_API const sinew_item *sinew_item_next(const sinew_item *item);

/* Writes its place, such as "root.states.run.clip", cut to fit. Like snprintf, it returns the
 * length that the whole would have. */
SINEW_API size_t sinew_item_path(const sinew_item *item, char *buffer, size_t size);

#ifdef __cplusplus
}
#endif
#endif
