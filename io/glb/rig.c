/* Nodes and skins: the bones, the sockets, and the nodes that carry the surfaces. */
#include "writer.h"

#include <string.h>

typedef struct bone_use {
    bool joint;       /* Of a skin that is written. */
    bool holds_mesh;  /* Its own node has one. */
    bool needed;      /* A reader would take it for a bone, even with no clip to move it. */
    uint32_t in_skin; /* The last skin to list it, plus 1. */
} bone_use;

typedef struct rig {
    glb *w;
    bone_use *bones;
    uint32_t bone_count;
    uint32_t *skins; /* Each of the mesh's skins in the file. */
} rig;

static json_t *node_at(glb *w, uint32_t node) {
    return json_array_get(json_object_get(w->root, "nodes"), node);
}

static uint32_t add_node(glb *w, const char *name, int32_t parent) {
    uint32_t node;
    sio_glb_item(w, "nodes", name, &node);
    if (parent == SINEW_NONE)
        sio_glb_add(w, json_array_get(json_object_get(w->root, "scenes"), 0), "nodes",
                    json_integer(node));
    else
        sio_glb_add(w, node_at(w, (uint32_t)parent), "children", json_integer(node));
    return node;
}

static void add_placed_node(glb *w, const char *name, int32_t parent, sinew_transform local) {
    json_t *node = node_at(w, add_node(w, name, parent));
    sinew_vec3 t = local.translation, s = local.scale;
    sinew_quat q = local.rotation;
    if (t.x != 0 || t.y != 0 || t.z != 0)
        sio_glb_set(w, node, "translation", sio_glb_numbers((float[]){t.x, t.y, t.z}, 3));
    if (q.x != 0 || q.y != 0 || q.z != 0)
        sio_glb_set(w, node, "rotation", sio_glb_numbers((float[]){q.x, q.y, q.z, q.w}, 4));
    if (s.x != 1 || s.y != 1 || s.z != 1)
        sio_glb_set(w, node, "scale", sio_glb_numbers((float[]){s.x, s.y, s.z}, 3));
}

static uint32_t write_skin(rig *r, uint32_t index) {
    glb *w = r->w;
    sinew_skin skin = sinew_mesh_get_skin(w->mesh, index);
    uint32_t written;
    json_t *json = sio_glb_item(w, "skins", skin.name, &written);
    float *columns = sio_allocate(w->job, skin.joint_count, 16 * sizeof *columns);
    for (size_t i = 0; columns && i < skin.joint_count; i++) {
        int32_t bone = skin.bones[i].index;
        /* glTF lists a node once in a skin, so a repeat gets a stand-in that moves with it. */
        bool repeat = r->bones[bone].in_skin == index + 1;
        sio_glb_add(w, json, "joints",
                    json_integer(repeat ? add_node(w, NULL, bone) : (uint32_t)bone));
        r->bones[bone].in_skin = index + 1;
        r->bones[bone].joint = true;
        sinew_matrix_to_columns(&skin.inverse_binds[i], columns + i * 16);
    }
    glb_data binds = {.values = columns, .count = skin.joint_count, .width = 16};
    sio_glb_set(w, json, "inverseBindMatrices", sio_glb_accessor(w, binds));
    return written;
}

/* A skin that only rigid surfaces use has no place in glTF, where they hang from their bone. */
static void write_skins(rig *r) {
    enum { RIGID = 1, SKINNED = 2 };
    const sinew_mesh *mesh = r->w->mesh;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        r->skins[surface.skin] |= surface.influence_count ? SKINNED : RIGID;
    }
    for (uint32_t i = 0; i < sinew_mesh_skin_count(mesh); i++) {
        if (r->skins[i] != RIGID) r->skins[i] = write_skin(r, i);
    }
}

/* Readers tell bones from other nodes by the skins, so any bone left over needs one. */
static void write_skeleton_skin(rig *r) {
    bool complete = true;
    for (int32_t i = (int32_t)r->bone_count; i-- > 0;) {
        const bone_use *bone = &r->bones[i];
        complete = complete && (bone->needed || bone->joint || bone->holds_mesh);
        if (i) r->bones[sinew_mesh_get_bone(r->w->mesh, (sinew_mesh_bone){i}).parent].needed = true;
    }
    bool has_skin = json_object_get(r->w->root, "skins") != NULL;
    if (complete && (has_skin || !sinew_mesh_socket_count(r->w->mesh))) return;
    json_t *skin = sio_glb_item(r->w, "skins", "skeleton", NULL);
    for (uint32_t i = 0; i < r->bone_count; i++) {
        if (!i || !r->bones[i].holds_mesh) sio_glb_add(r->w, skin, "joints", json_integer(i));
    }
}

static bool same_part(const sinew_surface *a, const sinew_surface *b) {
    return a->skin == b->skin && a->tag == b->tag && strcmp(a->name, b->name) == 0 &&
           !a->influence_count == !b->influence_count;
}

/* A morph that moves no vertex is kept too, if it came from the same node. */
static void find_morphs(glb *w, glb_part *part, uint32_t tag) {
    uint32_t count = sinew_mesh_morph_count(w->mesh);
    uint32_t *morphs = sio_allocate(w->job, count, sizeof *morphs);
    for (uint32_t i = 0; morphs && i < part->surface_count; i++) {
        sinew_surface surface = sinew_mesh_get_surface(w->mesh, part->first_surface + i);
        for (uint32_t t = 0; t < surface.morph_target_count; t++)
            morphs[surface.morph_targets[t].morph] = 1;
    }
    for (uint32_t i = 0; morphs && i < count; i++) {
        if (morphs[i] || (tag && sinew_mesh_get_morph(w->mesh, (int32_t)i).tag == tag))
            morphs[part->morph_count++] = i;
    }
    part->morphs = sio_copy(w->job, morphs, part->morph_count, sizeof *morphs);
    if (!part->morphs) part->morph_count = 0;
    sio_free(w->job, morphs);
}

static bool is_identity(const sinew_matrix *matrix) {
    for (int i = 0; i < 12; i++) {
        if (matrix->rows[i / 4][i % 4] != (i / 4 == i % 4 ? 1.0f : 0.0f)) return false;
    }
    return true;
}

static void write_part(rig *r, glb_part *part, const sinew_surface *first) {
    glb *w = r->w;
    const sinew_matrix *bind = NULL;
    if (first->influence_count) {
        part->node = add_node(w, first->name, SINEW_NONE);
        sio_glb_set(w, node_at(w, part->node), "skin", json_integer(r->skins[first->skin]));
    } else {
        sinew_skin skin = sinew_mesh_get_skin(w->mesh, first->skin);
        int32_t bone = skin.bones[0].index;
        if (!is_identity(skin.inverse_binds)) bind = skin.inverse_binds;
        /* A bone that is no joint is the child node that an import made, so none is added. */
        bool taken = r->bones[bone].joint || r->bones[bone].holds_mesh;
        part->node = taken ? add_node(w, first->name, bone) : (uint32_t)bone;
        r->bones[bone].holds_mesh |= !taken;
    }
    find_morphs(w, part, first->tag);
    uint32_t mesh = sio_glb_write_mesh(w, part, bind);
    sio_glb_set(w, node_at(w, part->node), "mesh", json_integer(mesh));
}

static void write_parts(rig *r) {
    uint32_t count = sinew_mesh_surface_count(r->w->mesh);
    for (uint32_t i = 0; i < count;) {
        sinew_surface first = sinew_mesh_get_surface(r->w->mesh, i);
        glb_part part = {.first_surface = i++, .surface_count = 1};
        if (!first.vertex_count) continue;
        for (; i < count; i++, part.surface_count++) {
            sinew_surface next = sinew_mesh_get_surface(r->w->mesh, i);
            if (!next.vertex_count || !same_part(&first, &next)) break;
        }
        write_part(r, &part, &first);
        glb_part *kept = sio_append(r->w->job, &r->w->parts, 1, sizeof *kept);
        if (!kept) return;
        *kept = part;
    }
}

bool sio_glb_write_rig(glb *w) {
    rig r = {.w = w, .bone_count = sinew_mesh_bone_count(w->mesh)};
    r.bones = sio_allocate(w->job, r.bone_count, sizeof *r.bones);
    r.skins = sio_allocate(w->job, sinew_mesh_skin_count(w->mesh), sizeof *r.skins);
    if (!r.bones || !r.skins) return false;
    for (int32_t i = 0; i < (int32_t)r.bone_count; i++) {
        sinew_bone bone = sinew_mesh_get_bone(w->mesh, (sinew_mesh_bone){i});
        add_placed_node(w, bone.name, bone.parent, bone.reference);
    }
    for (int32_t i = 0; i < (int32_t)sinew_mesh_socket_count(w->mesh); i++) {
        sinew_socket socket = sinew_mesh_get_socket(w->mesh, i);
        socket.offset.rotation = sinew_quat_normalize(socket.offset.rotation);
        add_placed_node(w, socket.name, socket.bone.index, socket.offset);
    }
    write_skins(&r);
    write_parts(&r);
    write_skeleton_skin(&r);
    return sio_ok(w->job);
}
