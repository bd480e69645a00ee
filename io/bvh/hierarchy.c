/* The HIERARCHY half of a BVH file: bones, sockets and the layout of a frame. */
#include "../names.h"
#include "bvh.h"

#include <string.h>

typedef struct reader {
    bvh_scanner scanner;
    sio_job *job;
    sio_scene *scene;
    sio_list columns;
    int32_t open; /* The bone whose braces we are in; 0 outside all of them. */
    uint32_t root_count;
} reader;

static sinew_bone *bone_at(const reader *r, int32_t index) {
    return (sinew_bone *)r->scene->bones.items + index;
}

static bool add_bone(reader *r, const char *name, int32_t parent) {
    sinew_bone *bone = sio_append(r->job, &r->scene->bones, 1, sizeof *bone);
    if (!bone) return false;
    *bone = (sinew_bone){.name = name, .parent = parent, .reference = sinew_transform_identity()};
    r->open = (int32_t)r->scene->bones.count - 1;
    return true;
}

static sinew_vec3 read_offset(reader *r) {
    sio_bvh_keyword(&r->scanner, "offset", "OFFSET");
    float offset[3];
    for (int i = 0; i < 3; i++)
        offset[i] = (float)sio_bvh_number(&r->scanner, "a number of OFFSET");
    return (sinew_vec3){offset[0], offset[1], offset[2]};
}

static bool read_column(reader *r) {
    static const char *const names[3][3] = {
        [SINEW_CHANNEL_TRANSLATION] = {"xposition", "yposition", "zposition"},
        [SINEW_CHANNEL_ROTATION] = {"xrotation", "yrotation", "zrotation"},
        [SINEW_CHANNEL_SCALE] = {"xscale", "yscale", "zscale"}};
    sio_bvh_next(&r->scanner);
    for (uint32_t i = 0; i < 9; i++) {
        if (!sio_bvh_is(&r->scanner, names[i / 3][i % 3])) continue;
        bvh_column *column = sio_append(r->job, &r->columns, 1, sizeof *column);
        if (column) *column = (bvh_column){(uint32_t)r->open, i / 3, i % 3};
        return column != NULL;
    }
    return sio_bvh_unexpected(&r->scanner, "a channel such as Xposition or Zrotation");
}

static bool read_joint(reader *r) {
    r->root_count += r->open == 0;
    /* The bone above the roots stays only if there are several. */
    size_t bones = r->scene->bones.count + (r->root_count > 1);
    if (!sio_within(r->job, SIO_BONES, (double)bones, "line %zu: more joints", r->scanner.line))
        return false;
    const char *name = sio_string(r->job, sio_bvh_name(&r->scanner));
    if (!sio_bvh_keyword(&r->scanner, "{", "\"{\"") || !add_bone(r, name, r->open)) return false;
    bone_at(r, r->open)->reference.translation = read_offset(r);

    bvh_scanner ahead = r->scanner;
    if (sio_bvh_next(&ahead) && sio_bvh_is(&ahead, "channels")) {
        r->scanner = ahead;
        uint32_t count = sio_bvh_count(&r->scanner, BVH_MAX_CHANNELS, "0 to 9 CHANNELS");
        while (count > 0 && read_column(r)) count--;
    }
    return sio_ok(r->job);
}

static bool read_end_site(reader *r) {
    sio_bvh_name(&r->scanner);
    sinew_socket *socket = sio_append(r->job, &r->scene->sockets, 1, sizeof *socket);
    if (!socket || !sio_bvh_keyword(&r->scanner, "{", "\"{\"")) return false;
    *socket = (sinew_socket){.bone = {r->open}, .offset = sinew_transform_identity()};
    socket->offset.translation = read_offset(r);
    return sio_bvh_keyword(&r->scanner, "}", "\"}\"");
}

/* Stops after the word MOTION. */
static bool read_joints(reader *r) {
    bvh_scanner *s = &r->scanner;
    while (sio_ok(r->job)) {
        sio_bvh_next(s);
        if (sio_bvh_is(s, r->open ? "joint" : "root"))
            read_joint(r);
        else if (r->open && (sio_bvh_is(s, "end") || sio_bvh_is(s, "endsite")))
            read_end_site(r);
        else if (r->open && sio_bvh_is(s, "}"))
            r->open = bone_at(r, r->open)->parent;
        else if (r->open)
            sio_bvh_unexpected(s, "JOINT, End Site or \"}\"");
        else if (r->root_count && sio_bvh_is(s, "motion"))
            return true;
        else if (!sio_bvh_is(s, "hierarchy"))
            sio_bvh_unexpected(s, r->root_count ? "MOTION or another ROOT" : "ROOT");
    }
    return false;
}

static bool name_bones(reader *r) {
    sio_names names = {0}, socket_names = {0};
    int32_t count = (int32_t)r->scene->bones.count;
    bool *named = sio_allocate(r->job, (size_t)count, sizeof *named);
    if (!named) return false;
    for (int32_t i = 1; i < count; i++)
        named[i] = sio_names_claim(r->job, &names, bone_at(r, i)->name);
    for (int32_t i = 0; i < count && sio_ok(r->job); i++) {
        const char **name = &bone_at(r, i)->name;
        if (!**name) *name = sio_format(r->job, "joint_%d", i - 1);
        if (!named[i]) *name = sio_names_unique(r->job, &names, *name);
    }
    sinew_socket *sockets = r->scene->sockets.items;
    for (size_t i = 0; i < r->scene->sockets.count && sio_ok(r->job); i++) {
        const char *joint = bone_at(r, sockets[i].bone.index)->name;
        /* A joint may have thousands of End Sites, each with its name. */
        if (!sio_charge(r->job, strlen(joint), 4)) break;
        const char *name = sio_format(r->job, "%s_end", joint);
        sockets[i].name = sio_names_unique(r->job, &socket_names, name);
    }
    return sio_ok(r->job);
}

static void drop_added_root(reader *r) {
    sio_scene *scene = r->scene;
    memmove(bone_at(r, 0), bone_at(r, 1), --scene->bones.count * sizeof(sinew_bone));
    sinew_socket *sockets = scene->sockets.items;
    bvh_column *columns = r->columns.items;
    for (size_t i = 0; i < scene->bones.count; i++) bone_at(r, (int32_t)i)->parent--;
    for (size_t i = 0; i < scene->sockets.count; i++) sockets[i].bone.index--;
    for (size_t i = 0; i < r->columns.count; i++) columns[i].bone--;
}

bool sio_read_bvh(sio_job *job, sio_bytes text, sio_scene *scene) {
    reader r = {.scanner = {.job = job, .rest = text, .line = 1}, .job = job, .scene = scene};
    if (!add_bone(&r, "root", SINEW_NONE) || !read_joints(&r) || !name_bones(&r)) return false;
    if (r.root_count == 1) drop_added_root(&r);
    return sio_bvh_motion(&r.scanner, &r.columns, r.root_count > 1, scene);
}
