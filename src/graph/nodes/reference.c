#include "graph/nodes/nodes.h"

static void update(sinew_update *u, const void *definition, void *state) {
    sinew_update_child(u, NULL, 1);
    (void)definition;
    (void)state;
}

static const sinew_field fields[] = {{0}};

const sinew_node_type sn_reference_node = {
    .name = "reference",
    .help = "The mesh's reference pose; among additives, no difference.",
    .fields = fields,
    .flags = SINEW_NODE_BLENDS,
    .update = update};
