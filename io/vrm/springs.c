/* Spring bones and their colliders. */
#include "vrm.h"

#include <math.h>

/* How far a leaf of 0.x reaches, in metres. */
#define LEAF_LENGTH 0.07

typedef struct reader {
    vrm *v;
    sio_list *groups; /* For each of the file's collider groups, uint32_t indices of colliders. */
    uint32_t group_count;
    bool *swings; /* Per node. */
} reader;

static const sinew_vec3 origin = {0, 0, 0};

static void add_index(sio_job *job, sio_list *list, uint32_t index) {
    uint32_t *added = sio_append(job, list, 1, sizeof *added);
    if (added) *added = index;
}

/* Gives its index, or SINEW_NONE. */
static int32_t add_collider(vrm *v, sio_json json, sinew_collider_shape shape, int32_t node) {
    sinew_collider *added = sio_vrm_add_part(json, &v->colliders, sizeof *added);
    if (!added) return SINEW_NONE;
    *added = (sinew_collider){.shape = shape, .bone = sio_vrm_use(v, node)};
    added->offset = sio_vrm_vector(v, json, "offset", origin);
    added->radius = sio_vrm_number(json, "radius", 0, 0, VRM_LARGEST);
    added->inside = sio_vrm_flag(json, "inside");
    if (shape == SINEW_COLLIDER_CAPSULE) added->tail = sio_vrm_vector(v, json, "tail", origin);
    if (shape == SINEW_COLLIDER_PLANE)
        added->tail = sio_vrm_vector(v, json, "normal", (sinew_vec3){0, 0, 1});
    return (int32_t)v->colliders.count - 1;
}

static int32_t read_collider(vrm *v, sio_json json) {
    static const char *const names[] = {"sphere", "capsule", "plane"};
    int32_t node = sio_vrm_node(v, json, "collider");
    if (node == SINEW_NONE) return SINEW_NONE;
    sio_json extended = sio_vrm_extension(json, "VRMC_springBone_extended_collider", '1');
    sio_json holder = sio_vrm_object(extended, "shape");
    if (!holder.value) holder = sio_vrm_object(json, "shape");
    for (sinew_collider_shape shape = 0; shape < SIO_COUNT(names); shape++) {
        sio_json own = sio_vrm_object(holder, names[shape]);
        if (own.value) return add_collider(v, own, shape, node);
    }
    sio_json_warn(holder, "expected a sphere, a capsule or a plane; the collider is left out");
    return SINEW_NONE;
}

static void read_groups(reader *r, sio_json root) {
    vrm *v = r->v;
    sio_json list = sio_json_get(root, "colliders");
    uint32_t count = v->kind == VRM_OLD ? 0 : sio_vrm_count(list);
    int32_t *kept = sio_allocate(v->job, count, sizeof *kept);
    for (uint32_t i = 0; kept && i < count; i++) kept[i] = read_collider(v, sio_vrm_item(list, i));

    list = sio_json_get(root, "colliderGroups");
    r->group_count = sio_vrm_count(list);
    r->groups = sio_allocate(v->job, r->group_count, sizeof *r->groups);
    for (uint32_t i = 0; kept && r->groups && i < r->group_count; i++) {
        sio_json group = sio_vrm_item(list, i), members = sio_json_get(group, "colliders");
        int32_t node = v->kind == VRM_OLD ? sio_vrm_node(v, group, "group") : 0;
        for (uint32_t k = 0, size = node == SINEW_NONE ? 0 : sio_vrm_count(members); k < size;
             k++) {
            int32_t index = SINEW_NONE;
            if (v->kind == VRM_OLD) {
                sio_json sphere = sio_vrm_item(members, k);
                if (sphere.value) index = add_collider(v, sphere, SINEW_COLLIDER_SPHERE, node);
            } else if ((index = sio_vrm_index_at(members, k, count, "collider")) != SINEW_NONE) {
                index = kept[index];
            }
            if (index != SINEW_NONE) add_index(v->job, &r->groups[i], (uint32_t)index);
        }
    }
}

/* Each collider once, in the order of the groups. */
static sio_list gather_colliders(const reader *r, sio_json list) {
    bool taken[SINEW_MAX_AVATAR_PARTS] = {0};
    sio_list all = {0};
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        int32_t group = sio_vrm_index_at(list, i, r->group_count, "collider group");
        if (group == SINEW_NONE || !sio_charge(list.job, r->groups[group].count, 1)) continue;
        const uint32_t *members = r->groups[group].items;
        for (size_t k = 0; k < r->groups[group].count; k++) {
            if (!taken[members[k]]) add_index(list.job, &all, members[k]);
            taken[members[k]] = true;
        }
    }
    return all;
}

static sinew_spring_joint read_settings(const vrm *v, sio_json json) {
    const char *stiffness = v->kind == VRM_OLD ? "stiffiness" : "stiffness";
    sinew_spring_joint joint = {0};
    joint.stiffness = sio_vrm_number(json, stiffness, 1, 0, VRM_LARGEST);
    joint.drag = sio_vrm_number(json, "dragForce", v->kind == VRM_OLD ? 0.4f : 0.5f, 0, 1);
    joint.radius = sio_vrm_number(json, "hitRadius", 0, 0, VRM_LARGEST);
    sinew_vec3 way = sio_vrm_vector(v, json, "gravityDir", (sinew_vec3){0, -1, 0});
    float most = VRM_LARGEST / (float)fmax(1, sio_length(way));
    float power = sio_vrm_number(json, "gravityPower", 0, -most, most);
    joint.gravity = (sinew_vec3){way.x * power, way.y * power, way.z * power};
    return joint;
}

/* From the frame of `node` to that of `above`, or with SINEW_NONE to the scene's. False if the one
 * is not below the other. */
static bool find_matrix(const gltf *g, int32_t node, int32_t above, sinew_matrix *out) {
    *out = sinew_matrix_identity();
    for (; node != above && node != SINEW_NONE && sio_charge(g->job, 1, 8);
         node = g->nodes[node].parent) {
        sinew_transform local = g->nodes[node].local;
        local.rotation = sinew_quat_normalize(local.rotation);
        sinew_matrix own = sinew_matrix_from_transform(local);
        *out = sinew_matrix_multiply(&own, out);
    }
    return node == above;
}

static void add_joint(reader *r, sio_list *joints, sinew_spring_joint joint, int32_t node,
                      sinew_vec3 tail) {
    r->swings[node] = true;
    joint.bone = sio_vrm_use(r->v, node);
    joint.tail = sio_length(tail) <= VRM_LARGEST ? tail : origin;
    sinew_spring_joint *added = sio_append(r->v->job, joints, 1, sizeof *added);
    if (added) *added = joint;
}

/* Each joint swings towards the next, so the last is only a tail. */
static sio_list read_chain(reader *r, sio_json spring) {
    sio_list joints = {0};
    sio_json list = sio_json_get(spring, "joints"), head = list;
    int32_t head_node = SINEW_NONE;
    for (uint32_t i = 0, count = sio_vrm_count(list); i < count; i++) {
        sio_json json = sio_vrm_item(list, i);
        int32_t node = sio_vrm_use(r->v, sio_vrm_node(r->v, json, "joint")).index;
        if (node == SINEW_NONE) continue;
        sinew_matrix place;
        if (head_node == SINEW_NONE) {
            /* The first has nothing above it to swing. */
        } else if (node == head_node || !find_matrix(r->v->g, node, head_node, &place)) {
            sio_json_warn(head, "the next joint is not below nodes[%d]; the joint is left out",
                          head_node);
        } else if (r->swings[head_node]) {
            sio_json_warn(head, "nodes[%d] is in an earlier spring; the joint is left out",
                          head_node);
        } else {
            add_joint(r, &joints, read_settings(r->v, head), head_node,
                      sinew_matrix_translation(&place));
        }
        head = json;
        head_node = node;
    }
    return joints;
}

/* A leaf carries on in the direction from its parent to it. */
static sinew_vec3 leaf_tail(const gltf *g, int32_t node) {
    sinew_matrix parent, own, back;
    find_matrix(g, g->nodes[node].parent, SINEW_NONE, &parent);
    find_matrix(g, node, SINEW_NONE, &own);
    sinew_vec3 way = sinew_matrix_direction(&parent, g->nodes[node].local.translation);
    if (!(sio_length(way) > 1e-9) || !sinew_matrix_invert(&own, &back)) return origin;
    float gain = (float)(LEAF_LENGTH / sio_length(way));
    return sinew_matrix_direction(&back, (sinew_vec3){way.x * gain, way.y * gain, way.z * gain});
}

/* In 0.x a root and all below it swing, each towards its first child. */
static void read_tree(reader *r, sio_json at, int32_t root, sinew_spring_joint settings,
                      sio_list *joints) {
    const gltf *g = r->v->g;
    sio_list queue = {0};
    add_index(g->job, &queue, (uint32_t)root);
    for (size_t next = 0; next < queue.count; next++) {
        uint32_t node = ((const uint32_t *)queue.items)[next];
        if (r->swings[node]) {
            sio_json_warn(at, "nodes[%u] swings already; it keeps its first settings", node);
            continue;
        }
        sio_json children =
            sio_json_get(sio_json_item(sio_json_get(g->root, "nodes"), node), "children");
        uint32_t count = sio_json_count(children);
        for (uint32_t i = 0; i < count; i++)
            add_index(g->job, &queue, sio_json_size(sio_json_item(children, i), 0));
        add_joint(r, joints, settings, (int32_t)node,
                  count ? g->nodes[sio_json_size(sio_json_item(children, 0), 0)].local.translation
                        : leaf_tail(g, (int32_t)node));
    }
    sio_free(g->job, queue.items);
}

static sio_list read_trees(reader *r, sio_json group) {
    sio_list joints = {0};
    sio_json roots = sio_json_get(group, "bones");
    sinew_spring_joint settings = read_settings(r->v, group);
    for (uint32_t i = 0, count = sio_vrm_count(roots); i < count; i++) {
        int32_t root = sio_vrm_index_at(roots, i, r->v->g->node_count, "node");
        if (root != SINEW_NONE) read_tree(r, sio_json_item(roots, i), root, settings, &joints);
    }
    return joints;
}

static void read_spring(reader *r, sio_json json) {
    vrm *v = r->v;
    bool old = v->kind == VRM_OLD;
    sio_list joints = old ? read_trees(r, json) : read_chain(r, json);
    if (!joints.count) return;
    sio_list colliders = gather_colliders(r, sio_json_get(json, "colliderGroups"));
    sio_json center = sio_json_get(json, "center");
    int32_t node = !center.value || json_number_value(center.value) == -1
                       ? SINEW_NONE
                       : sio_vrm_index(center, v->g->node_count, "node", "centre");
    const char *name = sio_format(v->job, "%s", sio_vrm_text(json, old ? "comment" : "name"));
    sinew_spring *added = sio_append(v->job, &v->springs, 1, sizeof *added);
    if (added)
        *added = (sinew_spring){.name = name,
                                .joints = joints.items,
                                .joint_count = (uint32_t)joints.count,
                                .colliders = colliders.items,
                                .collider_count = (uint32_t)colliders.count,
                                .center = sio_vrm_use(v, node),
                                .has_center = node != SINEW_NONE};
}

void sio_vrm_read_springs(vrm *v) {
    bool old = v->kind == VRM_OLD;
    sio_json root = old ? sio_vrm_object(v->root, "secondaryAnimation")
                        : sio_vrm_extension(v->g->root, "VRMC_springBone", '1');
    reader r = {.v = v, .swings = sio_allocate(v->job, v->g->node_count, sizeof(bool))};
    read_groups(&r, root);
    sio_json list = sio_json_get(root, old ? "boneGroups" : "springs");
    for (uint32_t i = 0, count = sio_vrm_count(list); r.swings && r.groups && i < count; i++)
        read_spring(&r, sio_vrm_item(list, i));
}
