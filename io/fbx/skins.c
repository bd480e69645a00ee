/* Which bones a mesh's points follow. A skin has a cluster of points for each joint. */
#include "fbx.h"

enum { STEPS_PER_WARNING = 3000 };

typedef struct cluster {
    const fbx_object *object;
    fbx_node *joint;
    fbx_array points, weights;
} cluster;

typedef struct clusters {
    sio_list list;
    uint32_t *counts; /* Of the joints that each point follows. */
    uint32_t most;
    bool all_follow;
} clusters;

static bool counts(const cluster *c, size_t i, size_t point_count) {
    double point = c->points.items[i];
    return (float)c->weights.items[i] > 0 && point >= 0 && point < (double)point_count;
}

static bool read_clusters(fbx *f, const fbx_node *node, size_t point_count, clusters *all) {
    const fbx_object *skin = sio_fbx_input(node->geometry, "Deformer", "Skin");
    *all = (clusters){.counts = sio_allocate(f->job, point_count, sizeof *all->counts)};
    if (!all->counts || !sio_fbx_visit(f, node->geometry)) return false;
    for (const fbx_link *link = skin ? skin->inputs : NULL; link; link = link->next_input) {
        if (!sio_fbx_visit(f, link->from)) return false;
        const fbx_object *model = sio_fbx_input(link->from, "Model", NULL);
        if (!sio_fbx_is_a(link->from, "Deformer", "Cluster") || !model) continue;
        const fbx_record *record = link->from->record;
        cluster *c = sio_append(f->job, &all->list, 1, sizeof *c);
        if (!c) return false;
        *c = (cluster){.object = link->from, .joint = model->node};
        c->points = sio_fbx_array(&f->file, record, "Indexes");
        c->weights = sio_fbx_untidy_array(&f->file, record, "Weights");
        if (c->points.count != c->weights.count)
            return sio_fbx_fail(&f->file, record, "joint \"%s\" has %zu Indexes for %zu Weights",
                                c->joint->name, c->points.count, c->weights.count);
        for (size_t i = 0; i < c->points.count; i++) {
            if (counts(c, i, point_count)) all->counts[(size_t)c->points.items[i]]++;
        }
    }
    all->all_follow = true;
    for (size_t i = 0; i < point_count; i++) {
        if (all->counts[i] > all->most) all->most = all->counts[i];
        all->all_follow = all->all_follow && all->counts[i];
    }
    return all->list.count < UINT16_MAX
               ? sio_ok(f->job)
               : sio_fail(f->job, SINEW_ERROR_LIMIT,
                          "mesh \"%s\" has more joints than the limit of %d", node->name,
                          UINT16_MAX - 1);
}

static void free_clusters(fbx *f, clusters *all) {
    const cluster *list = all->list.items;
    for (size_t i = 0; i < all->list.count; i++) {
        sio_free(f->job, list[i].points.items);
        sio_free(f->job, list[i].weights.items);
    }
    sio_free(f->job, all->counts);
}

static bool has_dual_quaternions(fbx *f, const fbx_record *skin) {
    sio_bytes type = sio_fbx_child_text(&f->file, skin, "SkinningType");
    bool any = sio_fbx_is(type, "DualQuaternion");
    fbx_array shares =
        sio_fbx_untidy_array(&f->file, sio_fbx_is(type, "Blend") ? skin : NULL, "BlendWeights");
    for (size_t i = 0; i < shares.count; i++) any = any || shares.items[i] > 0;
    sio_free(f->job, shares.items);
    return any;
}

/* Whether more than one linear skin would be needed to match the file. */
static bool is_unusual(fbx *f, const fbx_object *geometry) {
    uint32_t skins = 0;
    FBX_EACH_INPUT(link, geometry) {
        if (!sio_fbx_visit(f, link->from)) break;
        skins += sio_fbx_is_a(link->from, "Deformer", "Skin");
        if (has_dual_quaternions(f, link->from->record) ||
            sio_fbx_is_a(link->from, "Deformer", "VertexCacheDeformer"))
            return true;
    }
    return skins > 1;
}

bool sio_fbx_survey_skins(fbx *f) {
    sio_mentions unusual = {0};
    FBX_EACH_NODE(node, f) {
        if (!node->geometry) continue;
        const fbx_record *vertices = sio_fbx_child(node->geometry->record, "Vertices");
        fbx_value first = sio_fbx_value(&f->file, vertices, 0);
        size_t numbers = first.kind == FBX_ARRAY || !vertices ? first.count : vertices->value_count;
        clusters all;
        if (!read_clusters(f, node, numbers / 3, &all)) return false;
        for (size_t i = 0; i < all.list.count; i++)
            ((cluster *)all.list.items)[i].joint->joint = true;
        node->carries = !all.all_follow;
        free_clusters(f, &all);
        if (is_unusual(f, node->geometry)) sio_mention(&unusual, node->name);
    }
    if (unusual.count && !f->source->for_another_model)
        sio_warn(f->job,
                 "dual quaternions, second skins and vertex caches are not read, so %s may bend "
                 "differently; the bones are not affected",
                 sio_mentions_text(f->job, &unusual));
    return sio_ok(f->job);
}

static bool read_matrix(fbx *f, const cluster *c, const char *name, sinew_matrix *out) {
    fbx_array numbers = sio_fbx_array(&f->file, c->object->record, name);
    if (numbers.count != 16) return false;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            out->rows[row][column] =
                (float)(numbers.items[column * 4 + row] * (column == 3 ? f->unit : 1));
    }
    sio_free(f->job, numbers.items);
    return true;
}

/* Transform goes from the mesh's node to the joint, as they were when they were bound. */
static bool add_skin(fbx *f, const fbx_node *node, const clusters *all) {
    const cluster *list = all->list.items;
    size_t count = all->most ? all->list.count : 0;
    sinew_mesh_bone *bones = sio_allocate(f->job, count + 1, sizeof *bones);
    sinew_matrix *binds = sio_allocate(f->job, count + 1, sizeof *binds);
    sinew_skin *skin = sio_append(f->job, &f->scene->skins, 1, sizeof *skin);
    if (!bones || !binds || !skin) return false;
    sinew_matrix geometric = sio_fbx_geometric_matrix(f, node);
    for (size_t i = 0; i < count; i++) {
        sinew_matrix bind = sinew_matrix_identity();
        if (!read_matrix(f, &list[i], "Transform", &bind) && list[i].points.count &&
            sio_fbx_spend(&f->file, STEPS_PER_WARNING))
            sio_warn(
                f->job,
                "joint \"%.200s\" has no bind matrix, so its part of \"%.200s\" may be misplaced",
                list[i].joint->name, node->name);
        bones[i].index = list[i].joint->scaled_bone;
        binds[i] = sinew_matrix_multiply(&bind, &geometric);
    }
    bones[count].index = node->scaled_bone;
    binds[count] = geometric;
    *skin = (sinew_skin){.name = node->name,
                         .bones = bones,
                         .inverse_binds = binds,
                         .joint_count = (uint32_t)count + node->carries};
    return sio_ok(f->job);
}

bool sio_fbx_read_skin(fbx *f, const fbx_node *node, size_t point_count, fbx_weights *out) {
    clusters all;
    if (!read_clusters(f, node, point_count, &all) || !add_skin(f, node, &all)) return false;
    *out = (fbx_weights){.skin = (uint32_t)f->scene->skins.count - 1, .width = all.most};
    out->joints = sio_allocate(f->job, (uint64_t)point_count * all.most, sizeof *out->joints);
    out->weights = sio_allocate(f->job, (uint64_t)point_count * all.most, sizeof *out->weights);
    if (!out->joints || !out->weights) return false;

    /* A point that no joint moves stays with the mesh's node, which is the skin's last joint. */
    for (size_t point = 0; all.most && point < point_count; point++) {
        if (all.counts[point]) continue;
        out->joints[point * all.most] = (uint16_t)all.list.count;
        out->weights[point * all.most] = 1;
    }
    for (size_t joint = 0; joint < all.list.count; joint++) {
        const cluster *c = (const cluster *)all.list.items + joint;
        for (size_t i = 0; i < c->points.count; i++) {
            if (!counts(c, i, point_count)) continue;
            size_t point = (size_t)c->points.items[i],
                   slot = point * all.most + --all.counts[point];
            out->joints[slot] = (uint16_t)joint;
            out->weights[slot] = (float)c->weights.items[i];
        }
    }
    free_clusters(f, &all);
    return true;
}
