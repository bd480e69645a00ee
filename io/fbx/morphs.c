/* Blend shapes. Each shape of a channel is a morph, in-between shapes included. */
#include "fbx.h"

#include <math.h>
#include <string.h>

#define CONTESTED UINT32_MAX

/* A shape is whole at its peak and gone at the next peak on either side, 0 among them. Beyond the
 * outermost peaks, the last two carry on. */
float sio_fbx_morph_weight(const fbx_channel *channel, uint32_t morph, double time) {
    double percent[3];
    sio_fbx_evaluate(&channel->percent, false, time, percent);
    double side = percent[0] < 0 ? -1 : 1, inner = 0, outer = 0;
    for (int tries = 0; tries < 2 && outer == 0; tries++) {
        if (tries) side = -side;
        for (uint32_t i = 0; i < channel->morph_count; i++) {
            double peak = channel->peaks[side > 0 ? i : channel->morph_count - 1 - i];
            if (peak * side <= outer * side || (outer != 0 && outer * side > percent[0] * side))
                continue;
            inner = outer;
            outer = peak;
        }
    }
    double own = channel->peaks[morph],
           share = outer == 0 ? 0 : (percent[0] - inner) / (outer - inner);
    if (own == outer) return (float)share;
    return own == inner ? (float)(1 - share) : 0;
}

/* Maya puts the deformer's name before the channel's. */
static const char *channel_name(fbx *f, const fbx_object *deformer, const fbx_object *channel) {
    const char *name = sio_fbx_name(f, channel), *prefix = sio_fbx_name(f, deformer);
    size_t length = strlen(prefix);
    if (!strncmp(name, prefix, length) && name[length] == '.') name += length + 1;
    return *name ? name : "morph";
}

static void add_morphs(fbx *f, const fbx_node *node, const fbx_channel *channel, const char *name) {
    sinew_morph *morphs =
        sio_append(f->job, &f->scene->morphs, channel->morph_count, sizeof *morphs);
    for (uint32_t i = 0; morphs && i < channel->morph_count; i++) {
        morphs[i] = (sinew_morph){.name = name,
                                  .default_weight = sio_fbx_morph_weight(channel, i, 0),
                                  .tag = (uint32_t)(node - f->nodes) + 1};
        if (i + 1 < channel->morph_count)
            morphs[i].name = sio_format(f->job, "%s_%.0f", name, round(channel->peaks[i]));
    }
}

static fbx_channel *add_channel(fbx *f, const fbx_node *node, uint32_t shape_count) {
    fbx_channel *channel = sio_allocate(f->job, 1, sizeof *channel);
    const fbx_record **shapes = sio_allocate(f->job, shape_count, sizeof(const fbx_record *));
    double *peaks = sio_allocate(f->job, shape_count, sizeof *peaks);
    fbx_channel **listed = sio_append(f->job, &f->channels, 1, sizeof(fbx_channel *));
    if (!channel || !shapes || !peaks || !listed) return NULL;
    *channel = (fbx_channel){.first_morph = (uint32_t)f->scene->morphs.count,
                             .peaks = peaks,
                             .shapes = shapes,
                             .geometry = node->geometry};
    return *listed = channel;
}

static void add_shape(fbx_channel *channel, const fbx_record *shape, double peak) {
    uint32_t at = channel->morph_count++;
    for (; at > 0 && channel->peaks[at - 1] > peak; at--) {
        channel->peaks[at] = channel->peaks[at - 1];
        channel->shapes[at] = channel->shapes[at - 1];
    }
    channel->peaks[at] = peak;
    channel->shapes[at] = shape;
}

static void read_channel(fbx *f, const fbx_node *node, const fbx_object *deformer,
                         fbx_object *object) {
    uint32_t count = 0;
    FBX_EACH_INPUT(link, object) count += sio_fbx_is_a(link->from, "Geometry", "Shape");
    fbx_array stated = sio_fbx_array(&f->file, object->record, "FullWeights");
    fbx_channel *channel = object->channel = add_channel(f, node, count);
    /* Sorting the shapes and weighing each both pass over all the others. */
    if (!channel || !sio_fbx_spend(&f->file, (uint64_t)count * count)) return;
    if (count == 1 && stated.count > 1) channel->point_shares = stated;
    FBX_EACH_INPUT(link, object) {
        uint32_t at = channel->morph_count;
        if (sio_fbx_is_a(link->from, "Geometry", "Shape"))
            add_shape(channel, link->from->record,
                      stated.count == count ? stated.items[at] : 100.0 * (at + 1) / count);
    }
    double rest = sio_fbx_number(&f->file, sio_fbx_child(object->record, "DeformPercent"), 0, 0);
    channel->percent.rest[0] = sio_fbx_scalar(f, object, "DeformPercent", rest);
    add_morphs(f, node, channel, channel_name(f, deformer, object));
}

/* FBX 7.1 keeps shapes inside their geometry. */
static void read_old_channels(fbx *f, const fbx_node *node) {
    FBX_EACH_CHILD(record, node->geometry->record) {
        sio_bytes property = sio_fbx_value(&f->file, record, 0).bytes;
        if (!sio_fbx_is(record->name, "Shape") || !property.size) continue;
        const char *name = sio_string(f->job, property);
        fbx_channel *channel = add_channel(f, node, 1);
        if (!channel) return;
        add_shape(channel, record, 100);
        channel->old_property = property;
        channel->percent.rest[0] = sio_fbx_scalar(f, node->geometry, name, 0);
        add_morphs(f, node, channel, *name ? name : "morph");
    }
}

static bool is_channel(const fbx_object *deformer, const fbx_object *object) {
    return sio_fbx_is_a(deformer, "Deformer", "BlendShape") &&
           sio_fbx_is_a(object, "Deformer", "BlendShapeChannel");
}

bool sio_fbx_read_channels(fbx *f) {
    FBX_EACH_NODE(node, f) {
        if (!node->geometry || node->geometry->has_morphs) continue;
        node->geometry->has_morphs = true;
        read_old_channels(f, node);
        FBX_EACH_INPUT(deformer, node->geometry) {
            if (!sio_fbx_visit(f, deformer->from)) return false;
            FBX_EACH_INPUT(link, deformer->from) {
                if (is_channel(deformer->from, link->from) && !link->from->channel)
                    read_channel(f, node, deformer->from, link->from);
            }
        }
    }
    return sio_ok(f->job);
}

bool sio_fbx_name_morphs(fbx *f) {
    fbx_channel *const *channels = f->channels.items;
    sinew_morph *morphs = f->scene->morphs.items;

    /* Each name's value is its first channel plus 1, until two cannot share it. */
    sio_names names = {0};
    for (uint32_t c = 0; c < f->channels.count; c++) {
        for (uint32_t i = 0; i < channels[c]->morph_count; i++) {
            const sinew_morph *morph = &morphs[channels[c]->first_morph + i];
            sio_name *name = sio_names_add(f->job, &names, morph->name);
            if (!name || name->value == CONTESTED) continue;
            const fbx_channel *other = name->value ? channels[name->value - 1] : NULL;
            if (!other)
                name->value = c + 1;
            else if (other->history != channels[c]->history ||
                     morphs[other->first_morph].tag == morph->tag)
                name->value = CONTESTED;
        }
    }
    for (size_t i = 0; i < f->scene->morphs.count; i++) {
        sio_name *name = sio_names_add(f->job, &names, morphs[i].name);
        if (!name || name->value != CONTESTED) continue;
        const char *owner = f->nodes[morphs[i].tag - 1].name;
        if (!sio_fbx_spend(&f->file, strlen(owner))) break;
        morphs[i].name =
            sio_names_unique(f->job, &names, sio_format(f->job, "%s.%s", owner, morphs[i].name));
    }
    return sio_ok(f->job);
}

typedef struct shape {
    fbx_array points, positions, normals;
    uint32_t *places; /* For each of the mesh's points, its place in those plus 1. */
} shape;

static const sinew_vec3 *offsets_of(fbx *f, const shape *s, const double *numbers, double scale,
                                    const uint32_t *points, uint32_t count) {
    sinew_vec3 *offsets = sio_allocate(f->job, count, sizeof *offsets);
    for (uint32_t i = 0; offsets && i < count; i++) {
        if (!s->places[points[i]]) continue;
        const double *v = numbers + (size_t)(s->places[points[i]] - 1) * 3;
        offsets[i] =
            (sinew_vec3){(float)(v[0] * scale), (float)(v[1] * scale), (float)(v[2] * scale)};
    }
    return offsets;
}

/* Keeps only the run of vertices that move. */
static void add_target(fbx *f, const shape *s, uint32_t morph, fbx_piece *piece) {
    uint32_t first = 0, end = piece->surface.vertex_count;
    if (!sio_fbx_spend(&f->file, 1 + end / 8)) return;
    while (first < end && !s->places[piece->points[first]]) first++;
    while (first < end && !s->places[piece->points[end - 1]]) end--;
    sinew_morph_target *target =
        first < end ? sio_append(f->job, &piece->targets, 1, sizeof *target) : NULL;
    if (!target) return;
    *target =
        (sinew_morph_target){.morph = morph, .first_vertex = first, .vertex_count = end - first};
    target->positions =
        offsets_of(f, s, s->positions.items, f->unit, piece->points + first, end - first);
    if (s->normals.count && piece->surface.normals)
        target->normals = offsets_of(f, s, s->normals.items, 1, piece->points + first, end - first);
    piece->surface.morph_targets = piece->targets.items;
    piece->surface.morph_target_count = (uint32_t)piece->targets.count;
}

static bool read_shape(fbx *f, const fbx_record *record, fbx_array shares, size_t point_count,
                       shape *s) {
    if (!sio_fbx_spend(&f->file, record->descendants + point_count / 8)) return false;
    s->points = sio_fbx_array(&f->file, record, "Indexes");
    s->positions = sio_fbx_array(&f->file, record, "Vertices");
    s->normals = sio_fbx_untidy_array(&f->file, record, "Normals");
    if (s->positions.count != s->points.count * 3)
        return sio_fbx_fail(&f->file, record, "%zu Indexes for %zu numbers in Vertices",
                            s->points.count, s->positions.count);
    for (size_t i = 0; shares.count == s->points.count && i < s->positions.count; i++)
        s->positions.items[i] *= shares.items[i / 3] / 100;
    bool turns = false;
    for (size_t i = 0; i < s->normals.count; i++) turns = turns || s->normals.items[i] != 0;
    if (!turns || s->normals.count != s->positions.count) s->normals.count = 0;

    memset(s->places, 0, point_count * sizeof *s->places);
    for (uint32_t i = 0; i < s->points.count; i++) {
        double point = s->points.items[i];
        if (point >= 0 && point < (double)point_count) s->places[(size_t)point] = i + 1;
    }
    return sio_ok(f->job);
}

bool sio_fbx_add_morph_targets(fbx *f, const fbx_object *geometry, size_t point_count,
                               fbx_piece *pieces, size_t piece_count) {
    shape s = {.places = sio_allocate(f->job, point_count, sizeof *s.places)};
    if (!s.places || !sio_fbx_spend(&f->file, f->channels.count)) return false;
    for (size_t c = 0; c < f->channels.count; c++) {
        const fbx_channel *channel = ((fbx_channel **)f->channels.items)[c];
        for (uint32_t i = 0; channel->geometry == geometry && i < channel->morph_count; i++) {
            if (!read_shape(f, channel->shapes[i], channel->point_shares, point_count, &s))
                return false;
            for (size_t p = 0; p < piece_count; p++)
                add_target(f, &s, channel->first_morph + i, &pieces[p]);
            sio_free(f->job, s.points.items);
            sio_free(f->job, s.positions.items);
            sio_free(f->job, s.normals.items);
        }
    }
    sio_free(f->job, s.places);
    return sio_ok(f->job);
}
