/* Shorthand for the usual changes to a builder's items. */
#include "graph/build/builder.h"

#include <string.h>

/* Gathers names to offer when one is wrong. */
typedef struct offers {
    const char *names[256];
    uint32_t count;
} offers;

static void offer(offers *list, const char *name) {
    if (list->count < sizeof list->names / sizeof *list->names) list->names[list->count++] = name;
}

static void miss(const sinew_item *at, const offers *list, const char *what, const char *name) {
    sinew_error cause;
    sn_names_missing(&SN_NAMES(list->names, list->count), what, name, &cause);
    sn_item_mistake(at, &cause);
}

static bool says(const sinew_item *object, const char *key, const char *text) {
    const char *own = sinew_item_text(sinew_item_get(object, key));
    return own && text && strcmp(own, text) == 0;
}

static sinew_item *find_node(sinew_item *item, const char *name, offers *others) {
    const char *own = sinew_item_text(sinew_item_get(item, "name"));
    if (own && sinew_item_text(sinew_item_get(item, "type"))) {
        if (says(item, "name", name)) return item;
        offer(others, own);
    }
    for (sinew_item *child = item->first; child; child = child->next) {
        sinew_item *found = find_node(child, name, others);
        if (found) return found;
    }
    return NULL;
}

sinew_item *sinew_builder_find_node(sinew_builder *builder, const char *name) {
    if (!builder) return NULL;
    offers others = {.count = 0};
    sinew_item *node = find_node(builder->source.tree.top, name, &others);
    if (!node && !builder->source.tree.mistake.code)
        sn_names_missing(&SN_NAMES(others.names, others.count), "node", name,
                         &builder->source.tree.mistake);
    return node;
}

sinew_item *sinew_item_add_state(sinew_item *machine, const char *name, const char *type) {
    sinew_item *states = sinew_item_object(machine, "states");
    if (!sinew_item_get(states, name)) return sinew_item_node(states, name, type);
    sinew_error cause;
    sinew_error_set(&cause, SINEW_ERROR_INVALID_ARGUMENT, "there is a state \"%s\" already", name);
    sn_item_mistake(states, &cause);
    return NULL;
}

sinew_item *sinew_item_add_transition(sinew_item *machine, const char *from, const char *to,
                                      const char *when, double duration) {
    sinew_item *transition = sinew_item_object(sinew_item_list(machine, "transitions"), NULL);
    sinew_item_set_text(transition, "from", from);
    sinew_item_set_text(transition, "to", to);
    if (when) sinew_item_set_text(transition, "when", when);
    sinew_item_set_number(transition, "duration", duration);
    return transition;
}

/* Those that go from one to the other, or with `either`, that do one or the other. */
static bool remove_transitions(sinew_item *machine, const char *from, const char *to, bool either) {
    sinew_item *transitions = sinew_item_list(machine, "transitions");
    bool any = false;
    EACH_ITEM(transition, transitions) {
        if (says(transition, "from", from) + says(transition, "to", to) < (either ? 1 : 2))
            continue;
        sinew_item_remove(transitions, transition);
        any = true;
    }
    return any;
}

void sinew_item_remove_state(sinew_item *machine, const char *name) {
    sinew_item *states = sinew_item_object(machine, "states");
    if (!states) return;
    const sinew_item *state = sinew_item_get(states, name);
    if (!state) {
        offers others = {.count = 0};
        EACH_ITEM(other, states) offer(&others, other->key);
        miss(states, &others, "state", name);
    } else if (sn_item_given(machine, "start") ? says(machine, "start", name)
                                               : state == states->first) {
        sinew_error cause;
        sinew_error_set(&cause, SINEW_ERROR_INVALID_ARGUMENT,
                        "the machine starts in this state, so it cannot be removed");
        sn_item_mistake(state, &cause);
    } else {
        sinew_item_remove(states, state);
        remove_transitions(machine, name, name, true);
    }
}

void sinew_item_remove_transitions(sinew_item *machine, const char *from, const char *to) {
    if (!machine || remove_transitions(machine, from, to, false)) return;
    sinew_error cause;
    sinew_error_set(&cause, SINEW_ERROR_NOT_FOUND, "there is no transition from \"%s\" to \"%s\"",
                    from ? from : "", to ? to : "");
    sn_item_mistake(machine, &cause);
}
