/* A clip as BVH text. A joint's rotation there is its turn from the reference pose, in model axes,
 * so bones keep their places whatever their own axes and scales are. */
#include "../names.h"
#include "bvh.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_INDENT = 40 };

typedef struct joint {
    const char *name;
    int32_t parent, first_child, next_sibling;
    sinew_quat rest, rotation, turn; /* In model space. */
    sinew_vec3 offset, position;     /* From the parent, in its turned axes. */
    sinew_vec3 tip;
    bool has_tip, slides;
    double angles[3]; /* About Z, X and Y, in the last frame. */
} joint;

typedef struct writer {
    sio_job *job;
    const sinew_mesh *mesh;
    const sinew_clip *clip;
    sinew_pose *pose;
    sinew_matrix *model;
    joint *joints;
    int32_t count, *order; /* That of the file. */
    int decimals;          /* Of lengths. */
    sio_frames frames;
    sio_list text;
} writer;

static void put(writer *w, const char *text) {
    size_t length = strlen(text);
    char *end = sio_append(w->job, &w->text, length, 1);
    for (size_t i = 0; end && i < length; i++) end[i] = text[i];
}

/* As whole numbers, which no locale changes. */
static void put_number(writer *w, double value, int decimals) {
    if (!(fabs(value) < 1e18)) sio_fail(w->job, SINEW_ERROR_LIMIT, "a position is out of range");
    unsigned long long unit = 1;
    for (int i = 0; i < decimals && fabs(value) * (double)unit < 1e17; i++) unit *= 10;
    unsigned long long all =
        sio_ok(w->job) ? (unsigned long long)round(fabs(value) * (double)unit) : 0;
    char text[64], fraction[32];
    int length = snprintf(fraction, sizeof fraction, "%llu", unit + all % unit);
    while (length > 1 && fraction[length - 1] == '0') fraction[--length] = 0;
    snprintf(text, sizeof text, "%s%llu%s%s", value < 0 && all ? "-" : "", all / unit,
             length > 1 ? "." : "", fraction + 1);
    put(w, text);
}

static void put_three(writer *w, const double values[3], int decimals) {
    for (int i = 0; i < 3; i++) {
        if (i) put(w, " ");
        put_number(w, values[i], decimals);
    }
}

static void put_vector(writer *w, sinew_vec3 v) {
    put_three(w, (double[]){v.x, v.y, v.z}, w->decimals);
}

static sinew_vec3 minus(sinew_vec3 a, sinew_vec3 b) {
    return (sinew_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static void read_pose(writer *w, bool at_rest) {
    sinew_pose_to_model(w->pose, w->model);
    for (int32_t i = 0; i < w->count; i++) {
        joint *own = &w->joints[i];
        own->rotation = sinew_pose_get_local(w->pose, (sinew_mesh_bone){i}).rotation;
        own->position = sinew_matrix_translation(&w->model[i]);
        if (i) {
            const joint *parent = &w->joints[own->parent];
            own->rotation = sinew_quat_multiply(parent->rotation, own->rotation);
            own->position = sinew_quat_rotate(
                sinew_quat_conjugate(parent->turn),
                minus(own->position, sinew_matrix_translation(&w->model[own->parent])));
        }
        if (at_rest) own->rest = own->rotation;
        own->turn = sinew_quat_normalize(
            sinew_quat_multiply(own->rotation, sinew_quat_conjugate(own->rest)));
    }
}

static bool read_frame(writer *w, uint32_t frame) {
    if (!sio_ok(w->job) ||
        sinew_pose_sample(w->pose, w->clip, frame * w->frames.step, &w->job->failure))
        return false;
    read_pose(w, false);
    return true;
}

/* Most readers end a name at a space, and all at a brace. */
static const char *plain_name(sio_job *job, sio_names *names, const char *name) {
    char *plain = sio_format(job, "%s", name);
    for (char *at = plain; at && *at; at++) {
        if ((uint8_t)*at <= ' ' || *at == '{' || *at == '}') *at = '_';
    }
    return sio_names_unique(job, names, plain);
}

static void find_joints(writer *w) {
    sio_names names = {0};
    for (int32_t i = 0; i < w->count; i++) {
        sinew_bone bone = sinew_mesh_get_bone(w->mesh, (sinew_mesh_bone){i});
        w->joints[i] = (joint){
            .name = plain_name(w->job, &names, bone.name), .parent = bone.parent, .slides = i == 0};
    }
    read_pose(w, true);
    /* The root's offset stays 0, as some readers add it to the position and some do not. */
    for (int32_t i = w->count - 1; i > 0; i--) {
        joint *own = &w->joints[i];
        own->offset = own->position;
        own->tip = (sinew_vec3){own->offset.x / 2, own->offset.y / 2, own->offset.z / 2};
        own->next_sibling = w->joints[own->parent].first_child;
        w->joints[own->parent].first_child = i;
    }
    for (uint32_t i = 0; i < sinew_mesh_socket_count(w->mesh); i++) {
        sinew_socket socket = sinew_mesh_get_socket(w->mesh, (int32_t)i);
        joint *own = &w->joints[socket.bone.index];
        if (!own->has_tip)
            own->tip =
                sinew_matrix_direction(&w->model[socket.bone.index], socket.offset.translation);
        own->has_tip = true;
    }
    double slack = 1e-5 * sinew_mesh_size(w->mesh);
    for (uint32_t frame = 0; frame < w->frames.count && read_frame(w, frame); frame++) {
        for (joint *own = w->joints; own < w->joints + w->count; own++)
            own->slides |= sio_length(minus(own->position, own->offset)) > slack;
    }
}

static void put_line(writer *w, int depth, const char *text) {
    put(w, "\n");
    for (int i = 0; i < depth && i < DEEPEST_INDENT; i++) put(w, "\t");
    put(w, text);
}

static void open_block(writer *w, int depth, const char *kind, const char *name,
                       sinew_vec3 offset) {
    put_line(w, depth, kind);
    put(w, name);
    put_line(w, depth, "{");
    put_line(w, depth + 1, "OFFSET ");
    put_vector(w, offset);
}

static void put_hierarchy(writer *w) {
    put(w, "HIERARCHY");
    for (int32_t at = 0, depth = 0, done = 0; done < w->count && sio_ok(w->job);) {
        const joint *own = &w->joints[at];
        w->order[done++] = at;
        open_block(w, depth++, at ? "JOINT " : "ROOT ", own->name, own->offset);
        put_line(w, depth, own->slides ? "CHANNELS 6 Xposition Yposition Zposition" : "CHANNELS 3");
        put(w, " Zrotation Xrotation Yrotation");
        at = own->first_child;
        if (at) continue;
        open_block(w, depth, "End ", "Site", own->tip);
        put_line(w, depth, "}");
        while (!at && depth > 0) {
            put_line(w, --depth, "}");
            at = own->next_sibling;
            if (depth) own = &w->joints[own->parent];
        }
    }
}

/* Of the angles that give the rotation, those nearest the last frame's: tools interpolate them. */
static void update_angles(sinew_quat q, double angles[3]) {
    const double degrees = 180 / SINEW_PI;
    double w = q.w, x = q.x, y = q.y, z = q.z;
    /* From half the sum and half the difference of the outer two, which stays exact at a pole. */
    double sum = atan2(z + y, w + x) * degrees, difference = atan2(z - y, w - x) * degrees;
    double middle = 2 * atan2(hypot(w + x, z + y), hypot(w - x, z - y)) * degrees - 90;
    double options[2][3] = {{sum + difference, middle, sum - difference},
                            {sum + difference + 180, 180 - middle, sum - difference + 180}};
    double costs[2] = {0, 0};
    for (int i = 0; i < 6; i++) {
        double *angle = &options[i / 3][i % 3], change = remainder(*angle - angles[i % 3], 360);
        *angle = angles[i % 3] + change;
        costs[i / 3] += fabs(change);
    }
    memcpy(angles, options[costs[1] < costs[0]], sizeof options[0]);
}

static void put_motion(writer *w) {
    put(w, "\nMOTION\nFrames: ");
    put_number(w, w->frames.count, 0);
    put(w, "\nFrame Time: ");
    put_number(w, w->frames.step, 10);
    for (uint32_t frame = 0; frame < w->frames.count && read_frame(w, frame); frame++) {
        for (int32_t i = 0; i < w->count; i++) {
            joint *own = &w->joints[w->order[i]];
            put(w, i ? " " : "\n");
            if (own->slides) {
                put_vector(w, own->position);
                put(w, " ");
            }
            sinew_quat above = i ? w->joints[own->parent].turn : sinew_quat_identity();
            update_angles(sinew_quat_multiply(sinew_quat_conjugate(above), own->turn), own->angles);
            put_three(w, own->angles, 4);
        }
    }
    put(w, "\n");
}

static void warn_of_curves(const writer *w) {
    sio_mentions lost = {0};
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(w->clip, i)).name; i++) {
        if (track.channel == SINEW_CHANNEL_CURVE) sio_mention(&lost, track.name);
    }
    if (lost.count)
        sio_warn(w->job, "BVH has no curves, so these were left out: %s",
                 sio_mentions_text(w->job, &lost));
}

void *sio_write_bvh(sio_job *job, const sinew_mesh *mesh, const sinew_clip *clip, double rate,
                    size_t *size) {
    uint32_t count = sinew_mesh_bone_count(mesh);
    writer w = {.job = job, .mesh = mesh, .clip = clip, .count = (int32_t)count};
    w.decimals = (int)fmin(15, fmax(4, 6 - floor(log10((double)sinew_mesh_size(mesh)))));
    w.frames = sio_frames_of(job, clip, rate);
    w.model = sio_allocate(job, count, sizeof *w.model);
    w.joints = sio_allocate(job, count, sizeof *w.joints);
    w.order = sio_allocate(job, count, sizeof *w.order);
    if (!w.model || !w.joints || !w.order || sinew_pose_create(mesh, &w.pose, &job->failure))
        return NULL;
    find_joints(&w);
    put_hierarchy(&w);
    put_motion(&w);
    warn_of_curves(&w);
    sinew_pose_destroy(w.pose);
    return sio_hand_over(job, &w.text, size);
}
