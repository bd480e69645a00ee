/* The graph's takes: finding their clips, and making those that are additive or have curves. */
#include "base/hash.h"
#include "graph/build/compiler.h"
#include "graph/build/parts.h"
#include "graph/build/tables.h"
#include "pose/bake.h"

#define OWNER sn_additive_keys
static const sinew_field additive_fields[] = {
    FIELD(clip, ANY,
          "The name of the clip to subtract, as it was authored. By default, or with true, the "
          "reference pose."),
    FIELD(time, NUMBER, "The moment of that clip.", SECONDS),
    FIELD(follow, FLAG, "Subtract that clip at the same normalised time, not at one moment."),
    FIELD(space, CHOICE, "\"model\" is for model_additive and aim_offset nodes.",
          .choices = "local|model"),
    {0}};
#undef OWNER

#define OWNER sn_motion_keys
static const sinew_field motion_fields[] = {
    FIELD(extract, FLAG, "Whether the clip has root motion.", .fallback = 1),
    FIELD(planar, FLAG,
          "Take only travel over the ground and turning, and leave height and tilt in the pose.",
          .fallback = 1),
    FIELD(lock, CHOICE, "Where the motion bone is pinned.",
          .choices = "reference|first_frame|identity"),
    FIELD(force_lock, FLAG, "Pin it even when the character's mode is \"off\"."),
    FIELD(bone, BONE, "The motion bone, in place of the graph's."),
    {0}};
#undef OWNER

#define OWNER sn_clip_keys
const sinew_field sn_clip_fields[] = {
    FIELD(name, TEXT, "Its name in its file. By default, its key."),
    FIELD(file, TEXT, "Another file to take it from, relative to this one."),
    FIELD(retarget, FLAG,
          "Carry it from its file's humanoid to the model's, rather than bind it by bone names. A "
          "VRMA always is."),
    FIELD(humanoid, TEXT, "A mapping file for the rig of its file. It implies \"retarget\"."),
    FIELD(hips, CHOICE, "Where the hips go if it is retargeted.",
          .choices = "auto|sent|scaled|grounded|rest"),
    FIELD(mirror, TEXT,
          "Makes it the mirror image of that clip, with its settings, curves, markers, notifies "
          "and root motion. It takes no other key."),
    FIELD(loop, FLAG, "Whether it repeats."),
    FIELD(rate, NUMBER, "Multiplies the rate of whatever plays it.", .fallback = 1, .min = -1000,
          .max = 1000),
    FIELD(additive, OBJECT, "Makes it a difference from another pose.",
          .flags = SINEW_FIELD_SHORTHAND, OF(sn_additive_keys, additive_fields)),
    FIELD(root_motion, OBJECT,
          "True moves its travel and turning out of the pose and into the character's root motion.",
          .flags = SINEW_FIELD_SHORTHAND, OF(sn_motion_keys, motion_fields)),
    MARKS_FIELDS,
    FIELD(contacts, BONE,
          "Markers to detect: for each name, the foot bone whose coming down it marks.",
          .flags = SINEW_FIELD_MAP),
    FIELD(curves, POINTS, "Curves to add: each a number, or a list of [time, value].",
          .flags = SINEW_FIELD_MAP),
    {0}};

bool sn_has_room_for_take(sinew_build *b, const sinew_item *item) {
    if (b->graph->take_count < SN_FIRST_GUEST - 1) return true;
    sn_refuse(b, item, SINEW_ERROR_LIMIT, "the graph has more clips than the limit of %u",
              b->graph->take_count);
    return false;
}

static int32_t add_take(sinew_build *b, const sinew_item *item, const char *name,
                        const sinew_clip *clip) {
    sinew_graph *graph = b->graph;
    if (!sn_has_room_for_take(b, item)) return SINEW_NONE;
    sn_name_node *node = SN_PILE_NEW(&b->scratch, sn_name_node, 1);
    sn_take *take = NULL;
    if (node) SN_APPEND(take, b->pile, graph->takes, graph->take_count);
    b->pile->failed |= !take;
    if (!take) return SINEW_NONE;
    *take = clip ? sn_plain_take(sinew_clip_retain(clip)) : (sn_take){.kind = SN_ANY_POSE};
    *node = (sn_name_node){take->name = sn_scoped(b, name), .index = graph->take_count - 1};
    sn_name_tree_add(&b->takes_by_name, node);
    return (int32_t)node->index;
}

static const sinew_clip *model_clip(sinew_build *b, const sinew_item *item, const char *name) {
    const sinew_model *model = b->graph->source.model;
    const sinew_clip *clip = sinew_model_find_clip(model, name, NULL);
    if (!clip) sn_look_up(b, item, &SN_NAMES(model->clip_names, model->clip_count), "clip", name);
    return clip;
}

/* Among both the graph's names and the model's. */
static void report_missing(sinew_build *b, const sinew_item *item) {
    const sinew_graph *graph = b->graph;
    const sinew_model *model = graph->source.model;
    const char **names =
        SN_PILE_NEW(&b->scratch, const char *, graph->take_count + model->clip_count);
    if (!names) return;
    uint32_t count = 0;
    for (uint32_t i = 0; i < graph->take_count; i++) names[count++] = graph->takes[i].name;
    for (uint32_t i = 0; i < model->clip_count; i++) {
        if (sn_name_tree_find(b->takes_by_name, model->clip_names[i]) == SINEW_NONE)
            names[count++] = model->clip_names[i];
    }
    sn_look_up(b, item, &SN_NAMES(names, count), "clip", item->text);
}

static const sinew_clip *authored(sinew_build *b, const sinew_item *item,
                                  const sn_clip_keys *keys) {
    if (keys->mirror) return NULL;
    const sn_source *source = &b->graph->source;
    int32_t bound =
        sn_names_find(&SN_NAMES(source->clips, source->clip_count), sn_scoped(b, item->key));
    if (!keys->file && (keys->retarget || keys->humanoid || keys->hips))
        sn_refuse(b, item, SINEW_ERROR_BAD_DATA, "only a clip with a \"file\" can be retargeted");
    if (bound == SINEW_NONE && !keys->file)
        return model_clip(b, item, keys->name ? keys->name : item->key);
    if (bound == SINEW_NONE) {
        sn_refuse(b, item, SINEW_ERROR_NOT_FOUND, "no clip was loaded from \"%s\"", keys->file);
        return NULL;
    }
    const sinew_clip *clip = source->clips[bound].clip;
    const sinew_skeleton *skeleton = sinew_build_skeleton(b);
    if (sn_skeletons_fit(clip->skeleton, skeleton)) return clip;
    sinew_error cause;
    sn_passes(b, item, sn_clip_mismatch(clip, skeleton, &cause), &cause);
    return NULL;
}

static sinew_result subtract(const sinew_mesh *mesh, const sinew_clip *clip, const sinew_clip *base,
                             const sn_additive_keys *keys, sinew_clip **out, sinew_error *error) {
    if (sn_clip_is_additive(clip) || (base && sn_clip_is_additive(base)))
        return FAIL(error, MISMATCH, "the clip or its base is additive already");
    TRY(keys->follow || keys->space
            ? sn_bake_additive(&(sn_bake){mesh, clip, base, keys->time, keys->follow, keys->space},
                               out, error)
            : sinew_clip_make_additive(clip, base, keys->time, out, error));
    return sn_clip_compress_like(clip, out, error);
}

static sinew_result add_curves(sinew_build *b, const sinew_clip *clip, const sinew_list *curves,
                               sinew_clip **out, sinew_error *error) {
    sinew_track *tracks = SN_PILE_NEW(&b->scratch, sinew_track, curves->count);
    if (!tracks) return FAIL_MEMORY(error);
    for (uint32_t i = 0; i < curves->count; i++) {
        const sinew_shape *shape = (const sinew_shape *)curves->items + i;
        tracks[i] = (sinew_track){curves->names[i], SINEW_CHANNEL_CURVE, .key_count = shape->count,
                                  .times = shape->x, .values = shape->y};
    }
    return sn_clip_add_curves(clip, tracks, curves->count, out, error);
}

/* Steps through the takes of the graphs that were copied into the builder. Start at zeros. */
static const sn_take *next_old_take(const sinew_build *b, uint32_t at[2]) {
    for (; at[0] < b->origin_count; at[0]++, at[1] = 0) {
        if (at[1] < b->origins[at[0]]->take_count) return &b->origins[at[0]]->takes[at[1]++];
    }
    return NULL;
}

static void replace_clip(sn_take *take, const sinew_clip *clip) {
    sinew_clip_release(take->clip);
    take->clip = clip;
}

static bool reuse_clip(const sinew_build *b, sn_take *take) {
    uint32_t at[2] = {0};
    for (const sn_take *old; (old = next_old_take(b, at));) {
        if (old->recipe != take->recipe) continue;
        replace_clip(take, sinew_clip_retain(old->clip));
        return true;
    }
    return false;
}

static void derive(sinew_build *b, const sinew_item *item, const sn_clip_keys *keys,
                   const sinew_clip *base, sn_take *take) {
    const sinew_item *additive = sn_item_given(item, "additive"),
                     *curves = sn_item_given(item, "curves");
    if (!additive && !curves) return;
    uint64_t hashes[] = {sinew_clip_hash(take->clip), base ? sinew_clip_hash(base) : 0,
                         additive ? sn_item_hash(0, additive) : 0,
                         curves ? sn_item_hash(0, curves) : 0};
    take->recipe = sn_hash(0, hashes, sizeof hashes);
    if (reuse_clip(b, take)) return;
    sinew_error cause;
    sinew_clip *made = NULL;
    if (additive && sn_passes(b, additive,
                              subtract(sn_graph_mesh(b->graph), take->clip, base, &keys->additive,
                                       &made, &cause),
                              &cause))
        replace_clip(take, made);
    if (curves &&
        sn_passes(b, curves, add_curves(b, take->clip, &keys->curves, &made, &cause), &cause))
        replace_clip(take, made);
}

static bool has_motion(const sinew_item *item, const sn_clip_keys *keys, const sn_take *take) {
    return sn_item_given(item, "root_motion") && keys->root_motion.extract && take->clip &&
           take->kind == SN_FULL_POSE;
}

static void split_motion(sinew_build *b, const sinew_item *item, const sn_motion_keys *keys,
                         sn_take *take) {
    int32_t bone = keys->bone.index != SINEW_NONE ? keys->bone.index : b->graph->motion_bone;
    take->motion = (sn_travel_settings){bone == SINEW_NONE ? 0 : bone, keys->lock, keys->planar};
    take->force_lock = keys->force_lock;
    b->graph->has_motion = true;
    uint32_t at[2] = {0};
    for (const sn_take *old; (old = next_old_take(b, at));) {
        if (old->clip != take->clip || !old->travel || old->motion.bone != take->motion.bone ||
            old->motion.lock != keys->lock || old->motion.planar != keys->planar)
            continue;
        take->travel = sn_asset_retain(old->travel);
        return;
    }
    sn_travel *travel;
    sinew_error cause;
    sn_passes(b, item,
              sn_travel_create(sn_graph_mesh(b->graph), take->clip, &take->motion, &travel, &cause),
              &cause);
    take->travel = travel;
}

static void compile_motion(sinew_build *b, const sinew_item *object, const sn_clip_keys *keys,
                           uint32_t first) {
    sinew_graph *graph = b->graph;
    uint32_t depth = graph->motion_bone == SINEW_NONE ? UINT32_MAX : 0;
    EACH_ITEM(item, object) {
        const sn_take *take = &graph->takes[first + item->index];
        sinew_error cause;
        if (depth && has_motion(item, &keys[item->index], take))
            sn_passes(b, item,
                      sn_find_motion_bone(sn_graph_mesh(graph), take->clip, &graph->motion_bone,
                                          &depth, &cause),
                      &cause);
    }
    EACH_ITEM(item, object) {
        sn_take *take = &graph->takes[first + item->index];
        if (has_motion(item, &keys[item->index], take))
            split_motion(b, item, &keys[item->index].root_motion, take);
        sn_take_complete(take);
        sn_advise_on_clip(b, item, take);
    }
}

static void compile_marks(sinew_build *b, const sinew_item *item, const sn_clip_keys *keys,
                          sn_take *take) {
    sn_compile_marks(b, item, &keys->marks, take->length, &take->marks);
    sn_detect_markers(b, sn_item_given(item, "contacts"), take);
    sn_list_strides(b, take);
    for (uint32_t i = 0; i < take->marks.notify_count; i++) {
        if (take->marks.notifies[i].branches)
            sn_refuse(b, take->marks.notifies[i].item, SINEW_ERROR_BAD_DATA,
                      "only a montage's notify can branch");
    }
}

static void mirror_clip(sinew_build *b, const sinew_item *item, sn_take *take) {
    const sinew_item *settings = sn_item_given(b->graph->source.tree.top, "mirror");
    uint64_t hashes[] = {sinew_clip_hash(take->clip), sn_graph_mesh(b->graph)->hash,
                         settings ? sn_item_hash(0, settings) : 0, sn_name_id(item->key)};
    take->recipe = sn_hash(1, hashes, sizeof hashes);
    if (reuse_clip(b, take)) return;
    sinew_error cause;
    sinew_clip *made;
    sinew_result result = sinew_clip_mirror(take->clip, b->graph->mirror, item->key, &made, &cause);
    if (!result) result = sn_clip_compress_like(take->clip, &made, &cause);
    if (sn_passes(b, item, result, &cause)) replace_clip(take, made);
}

/* `list` is of the entries, whose takes start at `first`. */
static void compile_mirrored(sinew_build *b, const sinew_item *item, const sinew_list *list,
                             uint32_t first) {
    const sn_clip_keys *keys = list->items;
    const char *name = keys[item->index].mirror;
    const sinew_item *key = sinew_item_get(item, "mirror");
    int32_t declared = sn_names_find(&SN_NAMES(list->names, list->count), name);
    sn_take *take = &b->graph->takes[first + item->index], source = {0};
    if (declared != SINEW_NONE) {
        b->graph->takes[first + (uint32_t)declared].used = true;
        source = b->graph->takes[first + (uint32_t)declared];
    } else if (model_clip(b, key, name)) {
        source = sn_plain_take(model_clip(b, key, name));
    }
    const char *fault =
        item->count > 1 ? "it takes all else from the clip that it mirrors, so it has no other key"
        : declared != SINEW_NONE && keys[declared].mirror ? "that clip is a mirror image itself"
        : source.kind == SN_MODEL_ADDITIVE
            ? "that clip is a model-space additive; put a \"mirror\" node above what applies it"
            : NULL;
    if (fault) sn_refuse(b, key, SINEW_ERROR_BAD_DATA, "%s", fault);
    if (fault || !source.clip || !sn_build_mirror(b, item)) return;
    const char *own_name = take->name;
    *take = source;
    take->name = own_name;
    take->used = false;
    take->travel = NULL;
    sinew_clip_retain(take->clip);
    mirror_clip(b, item, take);
    take->authored = take->clip;
    if (source.travel) split_motion(b, item, &keys[declared].root_motion, take);
    sn_mirror_marks(b, item, take);
}

void sn_compile_clips(sinew_build *b, const sinew_item *object, const sinew_field *field) {
    sinew_graph *graph = b->graph;
    sinew_list list = {0};
    uint32_t errors = b->error_count, first = graph->take_count;
    sn_read_value(b, object, field, &list);
    bool readable = errors == b->error_count;
    const sn_clip_keys *keys = list.items;
    const sinew_clip **sources = SN_PILE_NEW(&b->scratch, const sinew_clip *, list.count);
    if (!sources || !list.count) return;
    EACH_ITEM(item, object) {
        sources[item->index] = authored(b, item, &keys[item->index]);
        if (add_take(b, item, item->key, sources[item->index]) == SINEW_NONE) return;
    }
    readable = readable && sn_affords_clips(b, object, &list, sources);
    EACH_ITEM(item, object) {
        const sn_clip_keys *own = &keys[item->index];
        sn_take *take = &graph->takes[first + item->index];
        take->loop = own->loop;
        take->rate = (float)own->rate;
        const sinew_item *additive = sn_item_given(item, "additive");
        if (additive) take->kind = own->additive.space ? SN_MODEL_ADDITIVE : SN_LOCAL_ADDITIVE;
        const sinew_clip *base = NULL;
        const sinew_item *from = own->additive.clip;
        if (from && !(from->kind == SINEW_ITEM_BOOL && from->number != 0) &&
            sn_expect(b, from, SINEW_ITEM_TEXT, "a clip's name, or true")) {
            int32_t declared = sn_names_find(&SN_NAMES(list.names, list.count), from->text);
            base = declared == SINEW_NONE ? model_clip(b, additive, from->text) : sources[declared];
        }
        if (!readable || !take->clip || b->pile->failed) continue;
        derive(b, item, own, base, take);
        compile_marks(b, item, own, take);
    }
    if (!readable || b->pile->failed) return;
    compile_motion(b, object, keys, first);
    EACH_ITEM(item, object) {
        if (keys[item->index].mirror) compile_mirrored(b, item, &list, first);
    }
}

sinew_graph_clip sn_use_clip(sinew_build *b, const sinew_item *name, sn_kind kind) {
    const sinew_graph_clip none = {UINT32_MAX};
    sinew_graph *graph = b->graph;
    if (!name || !sn_expect(b, name, SINEW_ITEM_TEXT, "a clip's name")) return none;
    int32_t index = sn_name_tree_find(b->takes_by_name, sn_scoped(b, name->text));
    if (index == SINEW_NONE) {
        const sinew_clip *clip = sinew_model_find_clip(graph->source.model, name->text, NULL);
        if (!clip) report_missing(b, name);
        if (clip) index = add_take(b, name, name->text, clip);
        if (index == SINEW_NONE) return none;
    }
    sn_take *take = &graph->takes[index];
    take->used = true;
    sn_clip_use *use = NULL;
    if (b->at.node && b->report) SN_APPEND(use, &b->scratch, b->uses, b->use_count);
    if (use) *use = (sn_clip_use){b->at.node, name, (uint32_t)index};
    if (kind != SN_ANY_POSE && take->kind != SN_ANY_POSE && take->kind != kind) {
        const char *advice =
            kind == SN_FULL_POSE ? take->kind == SN_LOCAL_ADDITIVE
                                       ? "play it in an \"additive\" node"
                                       : "play it in a \"model_additive\" or \"aim_offset\" node"
            : kind == SN_LOCAL_ADDITIVE
                ? "give it \"additive\": {\"clip\": ...} under \"clips\""
                : "give it \"additive\": {\"clip\": ..., \"space\": \"model\"} under \"clips\"";
        sn_refuse(b, name, SINEW_ERROR_MISMATCH, "clip \"%s\" is %s, but %s is needed here; %s",
                  take->name, sn_kind_name(take->kind), sn_kind_name(kind), advice);
    }
    return (sinew_graph_clip){(uint32_t)index};
}
