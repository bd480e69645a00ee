/* Chooses which nodes become bones and which sockets, and names them. */
#include "fbx.h"

/* A bone's index is not known until all are chosen. */
#define CHOSEN INT32_MAX

/* Returns the number of roots among the bones. */
static uint32_t choose_bones(fbx *f) {
    bool has_joints = false;
    FBX_EACH_NODE(node, f) has_joints = has_joints || node->joint;
    for (fbx_node *node = f->nodes_end; node-- > f->nodes;) {
        if (!has_joints || node->joint || node->animated || node->carries) node->bone = CHOSEN;
        if (node->bone == CHOSEN && node->parent) node->parent->bone = CHOSEN;
    }
    uint32_t roots = 0;
    FBX_EACH_NODE(node, f) {
        fbx_node *parent = node->parent;
        roots += !parent && node->bone == CHOSEN;
        if (!parent || parent->bone != CHOSEN) continue;
        if (node->has_children) node->bone = CHOSEN;
        node->uneven = node->uneven || (node->scale_source && node->scale_source->uneven);
        if (parent->uneven && node->inherit != FBX_SCALES_AS_MATRIX &&
            (node->bone == CHOSEN || !node->geometry))
            parent->split = true;
    }
    return roots;
}

static int32_t add_bone(fbx *f, sinew_bone bone) {
    sio_within(f->job, SIO_BONES, (double)f->scene->bones.count + 1, "Objects: more bones");
    sinew_bone *added = sio_append(f->job, &f->scene->bones, 1, sizeof *added);
    if (added) *added = bone;
    return (int32_t)f->scene->bones.count - 1;
}

static int32_t bone_above(const fbx_node *node, int32_t above_roots) {
    if (!node->parent) return above_roots;
    return node->inherit == FBX_SCALES_AS_MATRIX ? node->parent->scaled_bone : node->parent->bone;
}

static void add_bones_of(fbx *f, fbx_node *node, int32_t above_roots) {
    fbx_local local = sio_fbx_local(f, node, 0);
    node->bone = node->scaled_bone =
        add_bone(f, (sinew_bone){.parent = bone_above(node, above_roots),
                                 .reference = local.bone,
                                 .tag = (uint32_t)(node - f->nodes) + 1});
    sinew_bone scaled = {.parent = node->bone, .reference = sinew_transform_identity()};
    scaled.reference.scale = local.split_scale;
    if (node->split) node->scaled_bone = add_bone(f, scaled);
}

/* Joints keep their names ahead of other nodes, and the file's names go before made-up ones. */
static bool name_bones(fbx *f) {
    sinew_bone *bones = f->scene->bones.items;
    sio_names names = {0};
    for (int joints = 1; joints >= 0; joints--) {
        FBX_EACH_NODE(node, f) {
            if (node->bone != SINEW_NONE && node->joint == joints &&
                sio_names_claim(f->job, &names, node->name))
                bones[node->bone].name = node->name;
        }
    }
    for (sinew_bone *bone = bones; bone < bones + f->scene->bones.count; bone++) {
        if (bone->name || !sio_ok(f->job)) continue;
        const char *wish = bone->tag ? f->nodes[bone->tag - 1].name : "root";
        if (!*wish)
            wish = sio_format(f->job, "node_%u", bone->tag - 1);
        else if (!bone->tag && bone > bones)
            wish = sio_format(f->job, "%s_scale", bones[bone->parent].name);
        bone->name = sio_names_unique(f->job, &names, wish);
    }
    return sio_ok(f->job);
}

static bool make_sockets(fbx *f) {
    sio_names names = {0};
    FBX_EACH_NODE(node, f) {
        int32_t above = bone_above(node, SINEW_NONE);
        if (node->bone != SINEW_NONE || above == SINEW_NONE || !*node->name ||
            sio_fbx_is(node->object->subtype, "Mesh"))
            continue;
        sinew_socket *socket = sio_append(f->job, &f->scene->sockets, 1, sizeof *socket);
        if (!socket) return false;
        *socket = (sinew_socket){.name = sio_names_unique(f->job, &names, node->name),
                                 .bone = {above},
                                 .offset = sio_fbx_local(f, node, 0).bone};
    }
    return sio_ok(f->job);
}

bool sio_fbx_make_bones(fbx *f) {
    int32_t above_roots = SINEW_NONE;
    if (choose_bones(f) > 1)
        above_roots = add_bone(
            f, (sinew_bone){.parent = SINEW_NONE, .reference = sinew_transform_identity()});
    FBX_EACH_NODE(node, f) {
        if (node->bone == CHOSEN) add_bones_of(f, node, above_roots);
    }
    return sio_ok(f->job) && name_bones(f) && make_sockets(f);
}
