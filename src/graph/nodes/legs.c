/* The keys that name a body's legs. */
#include "graph/nodes/control.h"

#define OWNER sn_leg_keys
const sinew_field sn_leg_fields[] = {
    LIMB_FIELDS("foot", "The bone at the ankle."),
    FIELD(heel, NUMBER, "How far the sole reaches behind the ankle. By default it is measured.",
          .min = 0, .max = 1e9),
    FIELD(toe, NUMBER, "The same, ahead of it.", .min = 0, .max = 1e9),
    FIELD(planted, INPUT,
          "For foot_placement: it is planted while this is a half or more. Left out or negative, "
          "its height and speed tell.",
          .fallback = -1),
    {0}};

bool sn_build_legs(sinew_build *b, const sn_legs_keys *keys, sn_legs *legs) {
    sinew_leg given[SINEW_MAX_LEGS];
    for (uint32_t i = 0; i < keys->legs.count; i++) {
        const sn_leg_keys *leg = (const sn_leg_keys *)keys->legs.items + i;
        given[i] = (sinew_leg){sn_limb_of(b, &leg->limb), (float)leg->heel, .toe = (float)leg->toe};
    }
    sinew_legs_desc desc = {sn_graph_mesh(b->graph), keys->legs.count ? given : NULL,
                            keys->spine.items,       keys->legs.count,
                            keys->spine.count,       .forward = sn_vector_of(&keys->forward)};
    sinew_error why_not = {0}, cause;
    const sinew_humanoid *humanoid = sn_try_humanoid(b, &why_not);
    return sn_node_passes(b, sn_prepare_legs(&desc, humanoid, why_not.message, legs, &cause),
                          &cause);
}
