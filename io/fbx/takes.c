/* Each animation stack, or take, becomes a clip. */
#include "fbx.h"

#include <math.h>
#include <string.h>

static const fbx_curve *curve_of(fbx *f, fbx_object *object) {
    if (!object->curve) object->curve = sio_fbx_read_curve(&f->file, object->record, f->second);
    return object->curve && object->curve->count ? object->curve : NULL;
}

/* NULL if it is nothing that moves a pose, such as a light's colour. */
static fbx_property *property_at(fbx *f, const fbx_link *link, const fbx_object *own_layer,
                                 fbx_layer *layer) {
    if (link->to == own_layer && sio_fbx_is(link->property, "Weight")) return &layer->weight;
    if (link->to->channel && sio_fbx_is(link->property, "DeformPercent"))
        return &link->to->channel->percent;
    bool to_mesh =
        sio_fbx_is_a(link->to, "Geometry", "Mesh") && sio_fbx_spend(&f->file, f->channels.count);
    for (size_t i = 0; to_mesh && i < f->channels.count; i++) {
        fbx_channel *channel = ((fbx_channel **)f->channels.items)[i];
        if (channel->geometry == link->to && sio_fbx_same(channel->old_property, link->property))
            return &channel->percent;
    }
    for (int part = 0; link->to->node && part < FBX_PART_COUNT; part++) {
        if (sio_fbx_is(link->property, sio_fbx_part_names[part]))
            return &link->to->node->parts[part];
    }
    return NULL;
}

static void add_motion(fbx *f, const fbx_object *curve_node, const fbx_layer *layer,
                       const fbx_link *target, fbx_property *property) {
    static const char *const axes[] = {"d|X", "d|Y", "d|Z"};
    fbx_motion *motion = sio_allocate(f->job, 1, sizeof *motion);
    const char *target_name = sio_string(f->job, target->property);
    const char *single = target_name ? sio_format(f->job, "d|%s", target_name) : NULL;
    if (!motion || !single || !sio_fbx_visit(f, curve_node) ||
        !sio_fbx_spend(&f->file, sio_fbx_cost(property)))
        return;
    motion->layer = layer;
    for (int i = 0; i < (target->to->node ? 3 : 1); i++) {
        const char *name = target->to->node ? axes[i] : single;
        motion->values[i] = sio_fbx_scalar(f, curve_node, name, property->rest[i]);
        FBX_EACH_INPUT(link, curve_node) {
            if (sio_fbx_is_a(link->from, "AnimationCurve", NULL) &&
                (sio_fbx_is(link->property, name) || !target->to->node))
                motion->curves[i] = curve_of(f, link->from);
        }
    }

    fbx_motion **end = &property->motions;
    while (*end && (*end)->layer != layer && layer->blend != FBX_OVERRIDES) end = &(*end)->next;
    *end = motion;
    fbx_property **moved = property == &layer->weight
                               ? NULL
                               : sio_append(f->job, &f->moved, 1, sizeof(fbx_property *));
    if (moved) *moved = property;
}

static void add_layer(fbx *f, const fbx_object *object, bool lowest) {
    fbx_layer *layer = sio_allocate(f->job, 1, sizeof *layer);
    if (!layer || !sio_fbx_visit(f, object) ||
        (!lowest && sio_fbx_scalar(f, object, "Mute", 0) != 0))
        return;
    double mode = sio_fbx_scalar(f, object, "BlendMode", FBX_ADDS);
    bool blends = !lowest && (mode == FBX_ADDS || mode == FBX_MIXES);
    layer->blend = blends ? (fbx_blend)mode : FBX_OVERRIDES;
    layer->weight.rest[0] = sio_fbx_scalar(f, object, "Weight", 100);
    layer->whole_rotations =
        blends && sio_fbx_scalar(f, object, "RotationAccumulationMode", 0) == 0;
    layer->whole_scales = blends && sio_fbx_scalar(f, object, "ScaleAccumulationMode", 0) == 0;
    FBX_EACH_INPUT(input, object) {
        if (!sio_fbx_is_a(input->from, "AnimationCurveNode", NULL) || input->property.size)
            continue;
        FBX_EACH_OUTPUT(target, input->from) {
            if (!sio_fbx_spend(&f->file, FBX_PART_COUNT)) return;
            fbx_property *property = property_at(f, target, object, layer);
            if (property) add_motion(f, input->from, layer, target, property);
        }
    }
}

/* Gives the properties the motions of this take, or with NULL, of none. */
static bool make_current(fbx *f, const fbx_object *take) {
    fbx_property **moved = f->moved.items;
    for (; f->moved.count; f->moved.count--) moved[f->moved.count - 1]->motions = NULL;
    /* Each take looks at every node and channel. */
    sio_fbx_spend(&f->file, (uint64_t)(f->nodes_end - f->nodes) * 2 + f->channels.count);
    bool lowest = true;
    for (const fbx_link *link = take ? take->inputs : NULL; link; link = link->next_input) {
        if (!sio_fbx_is_a(link->from, "AnimationLayer", NULL)) continue;
        add_layer(f, link->from, lowest);
        lowest = false;
    }
    return sio_ok(f->job);
}

/* Compares the axes at each key of the curve, and halfway to the next. */
static bool is_ever_uneven(fbx *f, const fbx_property *scaling, const fbx_curve *curve) {
    double first[3], scale[3];
    uint64_t cost = sio_fbx_cost(scaling);
    if (!sio_fbx_spend(&f->file, cost)) return true;
    sio_fbx_evaluate(scaling, true, 0, first);
    for (size_t i = 0; curve && i + 1 < 2 * curve->count && sio_fbx_spend(&f->file, cost); i++) {
        double time = (curve->keys[i / 2].time + curve->keys[(i + 1) / 2].time) / 2;
        sio_fbx_evaluate(scaling, true, time, scale);
        if (sio_fbx_is_uneven(scale) || scale[0] * first[0] < 0) return true;
    }
    return sio_fbx_is_uneven(first);
}

static void survey_node(fbx *f, fbx_node *node) {
    for (int part = 0; part < FBX_PART_COUNT; part++)
        node->animated = node->animated || node->parts[part].motions;
    const fbx_property *scaling = &node->parts[FBX_SCALING];
    for (const fbx_motion *motion = scaling->motions; motion; motion = motion->next) {
        for (int i = 0; i < 3; i++)
            node->uneven = node->uneven || is_ever_uneven(f, scaling, motion->curves[i]);
    }
}

static void survey_channel(fbx_channel *channel, uint64_t take) {
    for (const fbx_motion *motion = channel->percent.motions; motion; motion = motion->next) {
        const fbx_curve *curve = motion->curves[0];
        channel->history =
            sio_hash(channel->history ^ take, curve ? (const void *)&curve->hash : motion->values,
                     sizeof(uint64_t));
    }
}

static bool has_curves(fbx *f, const fbx_object *take) {
    FBX_EACH_INPUT(layer, take) {
        FBX_EACH_INPUT(link, layer->from) {
            if (!sio_fbx_visit(f, link->from)) return false;
            FBX_EACH_INPUT(axis, link->from) {
                if (axis->from->curve && axis->from->curve->count) return true;
            }
        }
    }
    return false;
}

bool sio_fbx_survey_takes(fbx *f) {
    FBX_EACH_OBJECT(take, f) {
        if (!sio_fbx_is_a(take, "AnimationStack", NULL)) continue;
        if (!make_current(f, take)) return false;
        take->moves = has_curves(f, take);
        if (!f->moved.count) continue;
        FBX_EACH_NODE(node, f) survey_node(f, node);
        for (size_t i = 0; i < f->channels.count; i++)
            survey_channel(((fbx_channel **)f->channels.items)[i], take->id);
    }
    return make_current(f, NULL);
}

static bool range_from(fbx *f, const fbx_object *object, const char *start, const char *stop,
                       double range[2]) {
    range[0] = sio_fbx_scalar(f, object, start, 0);
    range[1] = sio_fbx_scalar(f, object, stop, 0);
    return range[1] > range[0] || (range[1] == range[0] && range[0] != 0);
}

static void span_keys(const fbx *f, double range[2]) {
    fbx_property *const *moved = f->moved.items;
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < f->moved.count; i++) {
        for (const fbx_motion *motion = moved[i]->motions; motion; motion = motion->next) {
            for (int axis = 0; axis < 3; axis++) {
                const fbx_curve *curve = motion->curves[axis];
                if (!curve || curve->count < 2) continue;
                range[0] = fmin(range[0], curve->keys[0].time);
                range[1] = fmax(range[1], curve->keys[curve->count - 1].time);
            }
        }
    }
    if (range[0] > range[1]) range[0] = range[1] = 0;
}

/* An older list of the takes has their ranges too. */
static bool range_from_list(fbx *f, const fbx_object *take, double range[2]) {
    const char *name = sio_fbx_name(f, take);
    FBX_EACH_CHILD(entry, sio_fbx_child(f->file.records.items, "Takes")) {
        if (!sio_fbx_spend(&f->file, 1 + entry->descendants)) return false;
        if (!sio_fbx_is(sio_fbx_value(&f->file, entry, 0).bytes, name)) continue;
        for (size_t i = 0; i < 2; i++)
            range[i] = sio_fbx_number(&f->file, sio_fbx_child(entry, "LocalTime"), i, 0);
        if (range[1] > range[0]) return true;
    }
    return false;
}

/* A take that declares no range spans its keys. */
static bool find_range(fbx *f, const fbx_object *take, double range[2]) {
    if (!range_from(f, take, "LocalStart", "LocalStop", range) &&
        !range_from(f, take, "ReferenceStart", "ReferenceStop", range) &&
        !range_from_list(f, take, range))
        span_keys(f, range);
    const char *name = sio_fbx_name(f, take);
    return sio_ok(f->job) && sio_check_duration(f->job, name, (range[1] - range[0]) / f->second);
}

static bool is_inexact(fbx *f, const fbx_node *node) {
    const fbx_motion *lowest = node->parts[FBX_ROTATION].motions;
    for (const fbx_motion *motion = lowest; motion && motion->next; motion = motion->next) {
        if (motion->layer->whole_rotations && !motion->next->layer->whole_rotations) return true;
    }
    return lowest && sio_fbx_scalar(f, node->object, "QuaternionInterpolate", 0) != 0;
}

static bool add_clip(fbx *f, const fbx_object *take, const char *name) {
    double range[2];
    sio_list tracks = {0};
    if (!make_current(f, take) || !find_range(f, take, range)) return false;
    if (!sio_fbx_bake(f, range[0], range[1], &tracks)) {
        sinew_error_prefix(&f->job->failure, "sampling take \"%.200s\"", name);
        return false;
    }
    sio_mentions inexact = {0};
    FBX_EACH_NODE(node, f) {
        if (is_inexact(f, node)) sio_mention(&inexact, node->name);
    }
    if (inexact.count)
        sio_warn(
            f->job,
            "take \"%s\" turns %s only roughly as authored, because of quaternion interpolation or "
            "of layers that mix rotations in two ways; export it with the animation baked",
            sio_fbx_name(f, take), sio_mentions_text(f->job, &inexact));
    sinew_clip_desc *clip = sio_append(f->job, &f->scene->clips, 1, sizeof *clip);
    if (!clip) return false;
    *clip = (sinew_clip_desc){.name = name,
                              .tracks = tracks.items,
                              .track_count = (uint32_t)tracks.count,
                              .duration = (range[1] - range[0]) / f->second};
    return true;
}

/* Blender makes it "Armature|mixamo.com|Layer0". */
static bool is_from_mixamo(const char *name) {
    return strstr(name, "mixamo.com") != NULL;
}

static bool is_stock_name(const char *name) {
    return !strcmp(name, "Take 001") || !strcmp(name, "Unreal Take");
}

bool sio_fbx_read_takes(fbx *f) {
    size_t moving = 0;
    bool skip_empty = f->source->for_another_model;
    FBX_EACH_OBJECT(take, f) {
        if (!sio_fbx_is_a(take, "AnimationStack", NULL)) continue;
        moving += take->moves;
        skip_empty = skip_empty || is_from_mixamo(sio_fbx_name(f, take));
    }
    sio_names names = {0};
    FBX_EACH_OBJECT(take, f) {
        if (!sio_fbx_is_a(take, "AnimationStack", NULL) || (skip_empty && !take->moves)) continue;
        const char *name = sio_fbx_name(f, take);
        if (!*name || is_from_mixamo(name) || (take->moves && moving == 1 && is_stock_name(name)))
            name = sio_name_after_file(f->job);
        if (!add_clip(f, take, sio_names_unique(f->job, &names, name))) return false;
    }
    return sio_ok(f->job);
}
