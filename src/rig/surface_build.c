/* Prepares a surface for skinning: tidy weights, vertices sorted by joints, blocks of eight. */
#include "base/maths.h"
#include "base/sort.h"
#include "rig/geometry_format.h"

#include <string.h>

typedef struct builder {
    sn_blob_writer *writer;
    sn_arena *scratch;
    const sinew_surface *surface;
    uint32_t joint_count;

    /* Tidied, in the caller's order. A rigid surface has one influence here. */
    uint32_t influence_count;
    uint16_t *joints;
    float *weights;

    uint32_t *source_vertices, *new_vertices; /* The new order, and its inverse. */
} builder;

/* Heaviest first, adding up to 1, with joint 0 wherever there is no weight. */
static void tidy_vertex(const builder *b, size_t start, sn_ranked *order) {
    const uint16_t *joints = b->surface->joints + start;
    const float *weights = b->surface->weights + start;
    uint32_t used = 0;
    double total = 0;
    for (uint32_t i = 0; i < b->influence_count; i++) {
        if (!(weights[i] > 0)) continue;
        order[used++] = (sn_ranked){~sn_key_from_double(weights[i]), i};
        total += weights[i];
    }
    sn_sort(order, used);
    for (uint32_t i = 0; i < used; i++) {
        b->joints[start + i] = joints[order[i].index];
        b->weights[start + i] = (float)(weights[order[i].index] / total);
    }
    if (used == 0) {
        b->joints[start] = joints[0] < b->joint_count ? joints[0] : 0;
        b->weights[start] = 1;
    }
}

static sinew_result tidy_influences(builder *b, sinew_error *error) {
    uint32_t count = b->surface->vertex_count;
    b->influence_count = sn_max_u32(b->surface->influence_count, 1);
    sn_ranked *order;
    ALLOCATE(order, b->scratch, b->influence_count, error);
    ALLOCATE(b->joints, b->scratch, (size_t)count * b->influence_count, error);
    ALLOCATE(b->weights, b->scratch, (size_t)count * b->influence_count, error);
    for (size_t vertex = 0; vertex < count; vertex++) {
        if (b->surface->influence_count) {
            tidy_vertex(b, vertex * b->influence_count, order);
        } else {
            b->weights[vertex] = 1;
        }
    }
    return SINEW_OK;
}

/* The four heaviest joints in ascending order, so that equal and similar sets end up together. */
static uint64_t joint_set_key(const builder *b, size_t vertex) {
    sn_ranked joints[4];
    uint32_t used = 0;
    for (; used < sn_min_u32(b->influence_count, 4); used++) {
        size_t at = vertex * b->influence_count + used;
        if (b->weights[at] == 0) break;
        joints[used] = (sn_ranked){b->joints[at] + 1u, 0};
    }
    sn_sort(joints, used);
    uint64_t key = 0;
    for (uint32_t i = 0; i < 4; i++) key = key << 16 | (i < used ? joints[i].key : 0);
    return key;
}

static sinew_result order_vertices(builder *b, bool keep_order, sinew_error *error) {
    uint32_t count = b->surface->vertex_count;
    sn_ranked *order;
    ALLOCATE(order, b->scratch, count, error);
    ALLOCATE(b->source_vertices, b->scratch, count, error);
    ALLOCATE(b->new_vertices, b->scratch, count, error);
    for (uint32_t i = 0; i < count; i++) order[i] = (sn_ranked){joint_set_key(b, i), i};
    if (!keep_order) sn_sort(order, count);
    for (uint32_t i = 0; i < count; i++) {
        b->source_vertices[i] = order[i].index;
        b->new_vertices[order[i].index] = i;
    }
    return SINEW_OK;
}

static uint32_t write_per_vertex(const builder *b, const void *items, size_t item_size) {
    if (!items || item_size == 0) return NO_ARRAY;
    uint32_t offset, count = b->surface->vertex_count;
    char *out = sn_blob_reserve(b->writer, SECTION_DATA, count, item_size, &offset);
    for (size_t i = 0; out && i < count; i++) {
        memcpy(out + i * item_size, (const char *)items + b->source_vertices[i] * item_size,
               item_size);
    }
    return offset;
}

static uint32_t write_indices(const builder *b) {
    uint32_t offset, count = b->surface->index_count;
    uint32_t *out = sn_blob_reserve(b->writer, SECTION_DATA, count, sizeof *out, &offset);
    for (uint32_t i = 0; out && i < count; i++) out[i] = b->new_vertices[b->surface->indices[i]];
    return offset;
}

static bool moves(const sinew_vec3 *offsets, uint32_t index) {
    return offsets && (offsets[index].x != 0 || offsets[index].y != 0 || offsets[index].z != 0);
}

static uint32_t write_offsets(const builder *b, const sinew_morph_target *target,
                              const sinew_vec3 *offsets, const target_record *record) {
    if (!offsets) return NO_ARRAY;
    uint32_t offset;
    sinew_vec3 *out =
        sn_blob_reserve(b->writer, SECTION_DATA, record->vertex_count, sizeof *out, &offset);
    for (uint32_t i = 0; out && i < target->vertex_count; i++) {
        if (!moves(offsets, i)) continue;
        out[b->new_vertices[target->first_vertex + i] - record->first_vertex] = offsets[i];
    }
    return offset;
}

/* Keeps only the run of vertices that move. */
static target_record write_target(const builder *b, const sinew_morph_target *target) {
    uint32_t first = UINT32_MAX, end = 0;
    for (uint32_t i = 0; i < target->vertex_count; i++) {
        if (!moves(target->positions, i) && !moves(target->normals, i)) continue;
        uint32_t vertex = b->new_vertices[target->first_vertex + i];
        first = sn_min_u32(first, vertex);
        end = sn_max_u32(end, vertex + 1);
    }
    target_record record = {.morph = target->morph, .first_vertex = end ? first : 0};
    record.vertex_count = end - record.first_vertex;
    record.positions = write_offsets(b, target, target->positions, &record);
    record.normals = write_offsets(b, target, target->normals, &record);
    return record;
}

static sinew_result write_targets(const builder *b, surface_record *record, sinew_error *error) {
    target_record *targets;
    ALLOCATE(targets, b->scratch, record->target_count, error);
    for (uint32_t i = 0; i < record->target_count; i++)
        targets[i] = write_target(b, &b->surface->morph_targets[i]);
    record->targets =
        sn_blob_append(b->writer, SECTION_DATA, targets, record->target_count, sizeof *targets);
    return SINEW_OK;
}

/* Gives the number of items. With NULL arrays it only counts them. `ends` starts as zeros. */
static uint32_t fill_blocks(const builder *b, uint32_t *ends, uint32_t *starts, uint16_t *joints,
                            float *weights) {
    uint32_t item_count = 0;
    for (uint32_t vertex = 0; vertex < b->surface->vertex_count; vertex++) {
        uint32_t block = vertex / SN_LANES;
        size_t first = (size_t)b->source_vertices[vertex] * b->influence_count;
        for (size_t at = first; at < first + b->influence_count && b->weights[at] > 0; at++) {
            uint16_t joint = b->joints[at];
            /* ends[joint] is one past the joint's latest item, which may be an earlier block's. */
            if (ends[joint] <= starts[block]) ends[joint] = ++item_count;
            if (!joints) continue;
            size_t item = ends[joint] - 1;
            joints[item] = joint;
            weights[item * SN_LANES + vertex % SN_LANES] += b->weights[at];
        }
        starts[block + 1] = item_count;
    }
    return item_count;
}

static sinew_result write_blocks(const builder *b, surface_record *record, sinew_error *error) {
    uint32_t start_count = sn_group_count(record->vertex_count) + 1;
    uint32_t *ends, *starts;
    uint16_t *joints;
    float *weights;
    ALLOCATE(ends, b->scratch, b->joint_count, error);
    ALLOCATE(starts, b->scratch, start_count, error);
    size_t items = record->block_item_count = fill_blocks(b, ends, starts, NULL, NULL);
    ALLOCATE(joints, b->scratch, items, error);
    ALLOCATE(weights, b->scratch, items * SN_LANES, error);
    memset(ends, 0, b->joint_count * sizeof *ends);
    fill_blocks(b, ends, starts, joints, weights);

    sn_blob_writer *writer = b->writer;
    record->block_starts =
        sn_blob_append(writer, SECTION_DATA, starts, start_count, sizeof *starts);
    record->block_joints = sn_blob_append(writer, SECTION_DATA, joints, items, sizeof *joints);
    record->block_weights =
        sn_blob_append(writer, SECTION_DATA, weights, items * SN_LANES, sizeof *weights);
    return SINEW_OK;
}

static sinew_result widen_extents(const builder *b, sn_joint_extent *extents, sinew_error *error) {
    const sinew_surface *surface = b->surface;
    double *reach;
    ALLOCATE(reach, b->scratch, surface->vertex_count, error);
    for (uint32_t t = 0; t < surface->morph_target_count; t++) {
        const sinew_morph_target *target = &surface->morph_targets[t];
        for (uint32_t i = 0; i < target->vertex_count; i++)
            reach[target->first_vertex + i] += sn_distance(target->positions[i], (sinew_vec3){0});
    }
    for (size_t at = 0; at < (size_t)surface->vertex_count * b->influence_count; at++) {
        if (b->weights[at] == 0) continue;
        sn_joint_extent *extent = &extents[b->joints[at]];
        size_t vertex = at / b->influence_count;
        sn_box_add(&extent->box, surface->positions[vertex]);
        extent->morph_reach = (float)sn_clamp(reach[vertex], extent->morph_reach, FLT_MAX);
    }
    return SINEW_OK;
}

static sinew_result write_surface(builder *b, bool keep_order, sn_joint_extent *extents,
                                  sinew_error *error) {
    TRY(tidy_influences(b, error));
    TRY(order_vertices(b, keep_order, error));
    TRY(widen_extents(b, extents, error));

    const sinew_surface *surface = b->surface;
    surface_record record = {.name = sn_blob_append_string(b->writer, surface->name),
                             .tag = surface->tag,
                             .subtag = surface->subtag,
                             .skin = surface->skin,
                             .material = surface->material,
                             .vertex_count = surface->vertex_count,
                             .index_count = surface->index_count,
                             .influence_count = surface->influence_count,
                             .target_count = surface->morph_target_count};
    record.positions = write_per_vertex(b, surface->positions, sizeof(sinew_vec3));
    record.normals = write_per_vertex(b, surface->normals, sizeof(sinew_vec3));
    record.uvs = write_per_vertex(b, surface->uvs, sizeof(float[2]));
    record.colors = write_per_vertex(b, surface->colors, sizeof(float[4]));
    record.joints = write_per_vertex(b, b->joints, surface->influence_count * sizeof(uint16_t));
    record.weights = write_per_vertex(b, b->weights, surface->influence_count * sizeof(float));
    record.indices = write_indices(b);
    record.source_vertices = sn_blob_append(b->writer, SECTION_DATA, b->source_vertices,
                                            surface->vertex_count, sizeof(uint32_t));
    TRY(write_targets(b, &record, error));
    TRY(write_blocks(b, &record, error));
    sn_blob_append(b->writer, SECTION_SURFACES, &record, 1, sizeof record);
    return SINEW_OK;
}

sinew_result sn_surface_write(sn_blob_writer *writer, const sinew_surface *surface,
                              uint32_t joint_count, bool keep_order, sn_joint_extent *extents,
                              sinew_error *error) {
    sn_work work = sn_work_begin(&writer->allocator);
    builder b = {writer, &work.scratch, surface, joint_count, 0, NULL, NULL, NULL, NULL};
    return sn_work_end(&work, write_surface(&b, keep_order, extents, error));
}
