/* Masks and blend profiles: both give numbers to branches of the skeleton. */
#include "base/hash.h"
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"

typedef struct branch_keys {
    double weight;
    int32_t depth;
} branch_keys;

#define OWNER branch_keys
static const sinew_field branch_fields[] = {
    FIELD(weight, NUMBER, "", .fallback = 1, .min = 0, .max = 1), FIELD(depth, INTEGER, ""), {0}};
#undef OWNER

static const sinew_field mask_field = {.kind = SINEW_FIELD_OBJECT,
                                       .flags = SINEW_FIELD_MAP | SINEW_FIELD_SHORTHAND,
                                       OF(branch_keys, branch_fields)};

#define OWNER sn_profile_keys
const sinew_field sn_profile_fields[] = {
    FIELD(mode, CHOICE,
          "\"time\": a bone fades in its factor, from 0 to 1, times the duration. \"weight\": the "
          "incoming pose counts that many times as much.",
          .choices = "time|weight"),
    FIELD(bones, NUMBER, "A factor for each bone and all below it. The rest have 1.",
          .flags = SINEW_FIELD_MAP | REQUIRED, .min = 0, .max = 1000),
    {0}};

static const sinew_mask *make_mask(sinew_build *b, const sinew_item *item) {
    sinew_list list = {0};
    sn_read_value(b, item, &mask_field, &list);
    if (!list.items) return NULL;
    uint32_t count;
    const sn_ranked *order = sn_find_branches(b, item, &count);
    sinew_mask_branch *branches = SN_PILE_NEW(&b->scratch, sinew_mask_branch, count);
    if (!branches) return NULL;
    sinew_mask_desc desc = {
        .skeleton = sinew_build_skeleton(b), .branches = branches, .branch_count = count};
    for (uint32_t i = 0; i < count; i++) {
        const branch_keys *keys = (const branch_keys *)list.items + order[i].index;
        branches[i] = (sinew_mask_branch){desc.skeleton->bones.items[order[i].key].name,
                                          (float)keys->weight, keys->depth};
    }
    sinew_mask *mask;
    sinew_error cause;
    sn_passes(b, item, sinew_mask_create(&desc, &mask, &cause), &cause);
    return mask;
}

void sn_compile_masks(sinew_build *b, const sinew_item *object) {
    if (!object || !sn_expect(b, object, SINEW_ITEM_OBJECT, "an object")) return;
    EACH_ITEM(item, object) {
        sn_named_mask *named;
        SN_APPEND(named, b->pile, b->graph->masks, b->graph->mask_count);
        if (named) *named = (sn_named_mask){sn_scoped(b, item->key), make_mask(b, item)};
    }
}

static const float *spread_factors(sinew_build *b, const sinew_item *bones,
                                   const sn_profile_keys *keys) {
    const sinew_skeleton *skeleton = sinew_build_skeleton(b);
    float *factors = SN_PILE_NEW(b->pile, float, b->graph->slot_count);
    if (!factors || !keys->bones.items) return factors;
    EACH_ITEM(member, bones) {
        if (keys->mode ? member->number <= 0 : member->number > 1)
            sn_refuse(b, member, SINEW_ERROR_BAD_DATA, "a factor of %s must be %s",
                      keys->mode ? "weight" : "time", keys->mode ? "above 0" : "from 0 to 1");
    }
    uint32_t count, next = 0;
    const sn_ranked *order = sn_find_branches(b, bones, &count);
    for (uint32_t i = 0; i < skeleton->bones.count; i++) {
        float *own = &factors[skeleton->slots[i]];
        *own = i ? factors[skeleton->slots[skeleton->bones.items[i].parent]] : 1;
        while (next < count && order[next].key == i)
            *own = (float)((const double *)keys->bones.items)[order[next++].index];
    }
    return factors;
}

/* Class 0 has the factor 1 in every profile, as bones that were merged in later do. */
void sn_find_classes(sinew_build *b) {
    sinew_graph *graph = b->graph;
    uint16_t *classes = SN_PILE_NEW(b->pile, uint16_t, graph->slot_count);
    uint64_t *signatures = SN_PILE_NEW(&b->scratch, uint64_t, graph->slot_count + 1);
    if (!signatures || b->pile->failed) return;
    graph->slot_classes = classes;
    graph->class_count = 1;
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        uint64_t signature = 0;
        for (uint32_t i = 0; i < graph->profile_count; i++) {
            const float *factor = &graph->profiles[i].slot_factors[slot];
            if (*factor != 1) signature = sn_hash(signature + i, factor, sizeof *factor);
        }
        signatures[graph->class_count] = signature;
        while (signatures[classes[slot]] != signature) classes[slot]++;
        graph->class_count += classes[slot] == graph->class_count;
    }
    graph->profile_slots = SN_PILE_NEW(b->pile, const float *, graph->profile_count);
    for (uint32_t i = 0; graph->profile_slots && i < graph->profile_count; i++) {
        sn_profile *profile = &graph->profiles[i];
        float *factors = SN_PILE_NEW(b->pile, float, graph->class_count);
        if (!factors) return;
        factors[0] = 1;
        for (uint32_t slot = 0; slot < graph->slot_count; slot++)
            factors[classes[slot]] = profile->slot_factors[slot];
        profile->class_factors = factors;
        graph->profile_slots[i] = profile->slot_factors;
    }
}

void sn_compile_profiles(sinew_build *b, const sinew_item *object, const sinew_field *field) {
    sinew_graph *graph = b->graph;
    graph->slot_count = sinew_build_skeleton(b)->bones.count;
    sinew_list list = {0};
    sn_read_value(b, object, field, &list);
    EACH_ITEM(item, list.count ? object : NULL) {
        const sn_profile_keys *keys = (const sn_profile_keys *)list.items + item->index;
        sn_profile *profile;
        SN_APPEND(profile, b->pile, graph->profiles, graph->profile_count);
        if (profile)
            *profile = (sn_profile){sn_scoped(b, item->key), keys->mode,
                                    spread_factors(b, sinew_item_get(item, "bones"), keys), NULL};
    }
}
