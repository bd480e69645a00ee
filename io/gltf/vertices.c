/* The attributes and triangles of one primitive, from accessors or from Draco. */
#include "draco_shim.h"
#include "gltf.h"

#ifdef SINEW_DRACO

static bool open_draco(gltf_vertices *v, sio_json packing) {
    sio_bytes bytes = sio_gltf_view(v->g, sio_json_need(packing, "bufferView"));
    v->draco_ids = sio_json_need(packing, "attributes");
    sio_job *job = v->g->job;
    if (!sio_ok(job)) return false;
    sinew_error error;
    sio_draco_budget budget = {.most = job->allowance};
    v->draco = sio_draco_decode(bytes.data, bytes.size, &budget, &error);
    /* Its memory is soon freed, so only a share counts: enough to bound the time of many uses. */
    if (sio_charge(job, budget.needed > budget.most ? budget.needed : budget.needed / 8, 1) &&
        !v->draco)
        job->failure = error;
    if (!sio_ok(job)) return sio_json_blame(packing);
    v->count = sio_draco_vertex_count(v->draco);
    return v->count || sio_json_fail(packing, "the Draco data has no vertices");
}

void sio_gltf_close_vertices(gltf_vertices *v) {
    sio_draco_free(v->draco);
}

static float *draco_attribute(gltf_vertices *v, sio_json id, sio_json accessor, uint32_t width) {
    float divisor = sio_gltf_divisor(sio_json_follow(accessor, "accessors"));
    float *values = sio_allocate(v->g->job, v->count, width * sizeof *values);
    if (values && !sio_draco_attribute(v->draco, sio_json_size(id, 0), width, values))
        sio_json_fail(id, "the Draco data has no such attribute of type %s", sio_gltf_type(width));
    if (!values || !sio_ok(v->g->job)) return NULL;
    for (size_t i = 0; divisor > 1 && i < (size_t)v->count * width; i++)
        values[i] = values[i] < -divisor ? -1 : values[i] / divisor;
    return values;
}

static uint32_t *draco_triangles(gltf_vertices *v, uint32_t *count) {
    uint32_t triangles = sio_draco_triangle_count(v->draco);
    uint32_t *indices = sio_allocate(v->g->job, triangles, 3 * sizeof *indices);
    if (indices) sio_draco_triangles(v->draco, indices);
    *count = triangles * 3;
    return indices;
}

#else

/* A file may carry plain data too, for readers such as this one. */
static bool open_draco(gltf_vertices *v, sio_json packing) {
    (void)packing;
    sio_json positions = sio_json_follow(sio_json_get(v->attributes, "POSITION"), "accessors");
    return sio_json_get(positions, "bufferView").value != NULL;
}

void sio_gltf_close_vertices(gltf_vertices *v) {
    (void)v;
}

#endif

bool sio_gltf_open_vertices(gltf *g, sio_json primitive, gltf_vertices *v) {
    *v = (gltf_vertices){.g = g, .primitive = primitive};
    v->attributes = sio_json_need(primitive, "attributes");
    sio_json packing = sio_json_extension(primitive, "KHR_draco_mesh_compression");
    return sio_ok(g->job) && (!packing.value || open_draco(v, packing));
}

float *sio_gltf_attribute(gltf_vertices *v, sio_json owner, const char *name, uint32_t width) {
    sio_json index = sio_json_get(owner, name);
    if (!index.value) return NULL;
#ifdef SINEW_DRACO
    if (v->draco && owner.value == v->attributes.value && sio_json_get(v->draco_ids, name).value)
        return draco_attribute(v, sio_json_get(v->draco_ids, name), index, width);
#endif
    uint32_t count = 0;
    float *values = sio_gltf_floats(v->g, index, width, &count);
    if (!v->count) v->count = count;
    if (count == v->count) return values;
    sio_json_fail(index, "it has %u elements, but POSITION has %u", count, v->count);
    return NULL;
}

static uint32_t *read_corners(gltf_vertices *v, uint32_t *count) {
#ifdef SINEW_DRACO
    if (v->draco) return draco_triangles(v, count);
#endif
    sio_json index = sio_json_get(v->primitive, "indices");
    if (index.value) return sio_gltf_indices(v->g, index, count);
    uint32_t *corners = sio_allocate(v->g->job, v->count, sizeof *corners);
    for (uint32_t i = 0; corners && i < v->count; i++) corners[i] = i;
    *count = v->count;
    return corners;
}

/* The triangles that only join one strip to the next are dropped. */
static uint32_t *unroll(sio_job *job, const uint32_t *corners, uint32_t *count, bool fan) {
    uint32_t *indices = sio_allocate(job, *count, 3 * sizeof *indices), *end = indices;
    for (uint32_t i = 0; indices && i + 2 < *count; i++) {
        uint32_t odd = fan ? 0 : i % 2;
        uint32_t a = corners[fan ? 0 : i], b = corners[i + 1 + odd], c = corners[i + 2 - odd];
        if (a == b || b == c || c == a) continue;
        *end++ = a;
        *end++ = b;
        *end++ = c;
    }
    *count = indices ? (uint32_t)(end - indices) : 0;
    return indices;
}

uint32_t *sio_gltf_triangles(gltf_vertices *v, uint32_t *index_count) {
    sio_json mode_json = sio_json_get(v->primitive, "mode");
    uint32_t mode = sio_json_size(mode_json, GLTF_TRIANGLES), count = 0;
    *index_count = 0;
    if (mode > GLTF_TRIANGLE_FAN) sio_json_fail(mode_json, "%u is not a primitive mode", mode);
    uint32_t *corners = mode < GLTF_TRIANGLES ? NULL : read_corners(v, &count);
    if (!corners) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i] < v->count) continue;
        sio_json_fail(sio_json_get(v->primitive, "indices"),
                      "index %u is %u, but there are only %u vertices", i, corners[i], v->count);
        return NULL;
    }
    if (mode != GLTF_TRIANGLES && !v->draco)
        corners = unroll(v->g->job, corners, &count, mode == GLTF_TRIANGLE_FAN);
    *index_count = count - count % 3;
    return corners;
}
