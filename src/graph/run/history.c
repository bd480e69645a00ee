#include "graph/run/history.h"

#include <string.h>

/* A place starts with this, on a cache line of its own. */
typedef struct tenant {
    uint32_t serial; /* Of the activation that has it. */
    uint32_t stamp;  /* Of the last update that used it. */
} tenant;

/* A node in a state has two places, so that the state can fade into itself. */
static uint32_t place_count(const sinew_node *node) {
    return node->owner ? 2 : 1;
}

void sn_history_lay_out(const sinew_graph *graph, const sinew_mesh *mesh, size_t *offsets) {
    offsets[0] = 0;
    for (uint32_t i = 0; i < graph->historian_count; i++) {
        const sinew_node *node = graph->historians[i];
        size_t size = sn_round_up(node->type->history_size(node->definition, mesh), SN_CACHE_LINE);
        offsets[i + 1] = offsets[i] + place_count(node) * (SN_CACHE_LINE + size);
    }
}

static size_t size_of(const sn_instance *instance, const sinew_node *node) {
    return instance->history_offsets[node->history + 1] - instance->history_offsets[node->history];
}

static uint8_t *start_of(const sn_instance *instance, const sinew_node *node) {
    return instance->history + instance->history_offsets[node->history];
}

/* The one that has gone unused for longer, or else the older activation's. */
static bool is_sooner_free(const sinew_update *u, const tenant *a, const tenant *b) {
    if (a->stamp != b->stamp) return u->stamp - a->stamp > u->stamp - b->stamp;
    return u->state->serial - a->serial > u->state->serial - b->serial;
}

void *sn_claim_history(const sinew_update *u, const sinew_node *node) {
    size_t size = size_of(u->instance, node) / place_count(node);
    tenant *place = (tenant *)start_of(u->instance, node),
           *other = place + (node->owner ? size / sizeof *place : 0);
    uint32_t serial = node->owner ? u->flow.activation->serial : 0;
    if (u->flow.newer > 1 || sn_is_beyond_lod(u)) return NULL;
    if (place->serial != serial && (other->serial == serial || is_sooner_free(u, other, place)))
        place = other;
    if (place->serial != serial && place->stamp == u->stamp && !u->preview) return NULL;
    bool lapsed = u->running->became_relevant || (place->stamp != u->previous_stamp && !u->preview);
    if (place->serial != serial || lapsed || u->state->view.teleported) memset(place, 0, size);
    *place = (tenant){serial, u->preview ? place->stamp : u->stamp};
    return (uint8_t *)place + SN_CACHE_LINE;
}

void *sinew_update_history(sinew_update *u) {
    return u->running->history;
}

void sn_migrate_history(const sn_instance *to, const sn_instance *from) {
    for (uint32_t i = 0; to->mesh->hash == from->mesh->hash && i < to->graph->historian_count;
         i++) {
        const sinew_node *node = to->graph->historians[i];
        const sinew_node *old = sn_graph_find_identity(from->graph, node->identity);
        if (old && old->type == node->type && size_of(from, old) == size_of(to, node))
            memcpy(start_of(to, node), start_of(from, old), size_of(to, node));
    }
}
