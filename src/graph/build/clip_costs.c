/* A few bytes of a graph can ask for a clip of any size, so all of them are priced first. */
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "pose/bake.h"
#include "pose/probe.h"

/* In bytes, with time counted as the memory that could be filled in it. */
enum {
    BONE_COST = 32,
    TRACK_COST = 128,
    KEY_COST = 16,
    BAKED_KEY_COST = 4,
    CONTACT_SAMPLE_COST = 64
};

#define MEBIBYTE 1048576.0

/* Of spelling out its keys, and of compressing something like it. */
static double cost_of(const sinew_clip *clip) {
    if (!clip) return 0;
    sinew_clip_info info = sinew_clip_get_info(clip);
    return (double)info.bytes + (double)info.frame_count * info.fast_tracks * KEY_COST +
           (double)info.track_count * TRACK_COST + (double)clip->bone_count * BONE_COST;
}

typedef struct entries {
    const sinew_build *b;
    const sinew_list *list;
    const sinew_clip *const *sources;
} entries;

static double cost_of_named(const entries *all, const char *name) {
    int32_t declared = sn_names_find(&SN_NAMES(all->list->names, all->list->count), name);
    return cost_of(declared == SINEW_NONE
                       ? sinew_model_find_clip(all->b->graph->source.model, name, NULL)
                       : all->sources[declared]);
}

static double cost_of_entry(const entries *all, const sinew_item *item) {
    const sn_clip_keys *keys = (const sn_clip_keys *)all->list->items + item->index;
    const sinew_clip *clip = all->sources[item->index];
    if (keys->mirror) return cost_of_named(all, keys->mirror);
    if (!clip) return 0;
    double cost = 0, length = clip->header.duration;
    static const char *const deriving[] = {"additive", "curves", "root_motion"};
    for (size_t i = 0; i < sizeof deriving / sizeof *deriving; i++)
        cost += sn_item_given(item, deriving[i]) ? cost_of(clip) : 0;
    if (keys->additive.clip) cost += cost_of_named(all, keys->additive.clip->text);
    if (keys->additive.follow || keys->additive.space)
        cost +=
            sn_min(length * SN_BAKED_KEYS_A_SECOND, (double)SN_MOST_BAKED_KEYS / clip->bone_count) *
            (clip->bone_count + sinew_clip_get_info(clip).track_count) * BAKED_KEY_COST;
    const sinew_item *contacts = sn_item_given(item, "contacts");
    if (!contacts) return cost;
    double samples = sn_min(length * SN_CONTACT_SAMPLES_A_SECOND, SN_MOST_CONTACT_SAMPLES);
    return cost + contacts->count * (cost_of(clip) + samples * CONTACT_SAMPLE_COST);
}

bool sn_affords_clips(sinew_build *b, const sinew_item *object, const sinew_list *list,
                      const sinew_clip *const *sources) {
    if (!b->memory_limit) return true;
    EACH_ITEM(item, object) {
        b->clip_cost += cost_of_entry(&(entries){b, list, sources}, item);
        if (b->clip_cost <= (double)b->memory_limit) continue;
        sn_refuse(b, item, SINEW_ERROR_LIMIT,
                  "the clips made up to here come to more than the limit of %.4g MiB (if the graph "
                  "is sound, raise memory_limit, or --memory-limit on the command line)",
                  (double)b->memory_limit / MEBIBYTE);
        return false;
    }
    return true;
}
