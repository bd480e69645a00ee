/* Root motion on a real model, exact and compressed: a clip carries the character as far as it was
 * authored to, and a warped one lands on a moving target. */
#include <sinew/io.h>
#include <sinew/sinew.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MILLIMETRES 1.0
#define MOST_DEGREES 0.1
#define WARP_FROM 0.1 /* Shares of the clip. */
#define WARP_TO 0.7

typedef struct subject {
    const char *path, *bone, *travelling, *warped;
    sinew_vec3 authored;
} subject;

static sinew_error error;

static void must(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "data_root_motion: %s\n", error.message);
    exit(1);
}

static const sinew_clip *clip_named(const sinew_model *model, const char *name) {
    const sinew_clip *clip = sinew_model_find_clip(model, name, &error);
    must(clip);
    return clip;
}

/* From the first key of the bone's track to its last, over the ground. The bones above stand still.
 */
static sinew_vec3 authored_travel(const subject *s) {
    sinew_model *model;
    sinew_pose *reference;
    must(!sinew_load(s->path, &(sinew_load_options){.exact = true}, &model, &error));
    const sinew_mesh *mesh = sinew_model_mesh(model);
    must(!sinew_pose_create(mesh, &reference, &error));
    const sinew_clip *clip = clip_named(model, s->travelling);
    sinew_vec3 travel = {0};
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(clip, i)).name; i++) {
        if (track.channel != SINEW_CHANNEL_TRANSLATION || strcmp(track.name, s->bone) != 0 ||
            track.interpolation == SINEW_INTERPOLATION_CUBIC)
            continue;
        sinew_mesh_bone bone = sinew_mesh_find_bone(mesh, s->bone);
        sinew_transform local = sinew_pose_get_local(reference, bone);
        for (size_t end = 0; end < 2; end++) {
            memcpy(&local.translation, track.values + end * 3 * (track.key_count - 1),
                   sizeof(sinew_vec3));
            must(!sinew_pose_set_local(reference, bone, local, &error));
            sinew_vec3 at = sinew_pose_get_model(reference, bone).translation;
            travel = (sinew_vec3){at.x - travel.x, 0, at.z - travel.z};
        }
    }
    sinew_pose_destroy(reference);
    sinew_model_release(model);
    return travel;
}

/* The clip alone, as the graph's root or for its slot. */
static sinew_graph *make_graph(const sinew_model *model, const char *name, bool in_slot,
                               bool warps) {
    sinew_builder *builder;
    must(!sinew_builder_create(&(sinew_builder_desc){.model = model}, &builder, &error));
    sinew_item *top = sinew_builder_top(builder);
    sinew_item *clip = sinew_item_object(sinew_item_object(top, "clips"), name);
    sinew_item_set_bool(clip, "root_motion", true);
    if (warps) {
        double length = sinew_clip_duration(clip_named(model, name));
        sinew_item *warp = sinew_item_object(sinew_item_list(clip, "warps"), NULL);
        sinew_item_set_text(warp, "target", "foe");
        sinew_item_set_number(warp, "time", WARP_FROM * length);
        sinew_item_set_number(warp, "duration", (WARP_TO - WARP_FROM) * length);
    }
    sinew_item *root = sinew_item_node(top, "root", in_slot ? "slot" : "clip");
    sinew_item_set_text(root, in_slot ? "name" : "clip", in_slot ? "body" : name);
    /* In this mode a montage's fades take nothing from its travel. */
    if (in_slot) sinew_item_set_text(top, "motion_mode", "montages");
    sinew_graph *graph;
    must(!sinew_builder_finish(builder, NULL, NULL, &graph, &error));
    sinew_builder_destroy(builder);
    return graph;
}

static sinew_character start(const sinew_model *model, const char *name, bool in_slot, bool warps) {
    sinew_graph *graph = make_graph(model, name, in_slot, warps);
    sinew_world *world;
    sinew_character c;
    must(!sinew_world_create(NULL, &world, &error));
    must(!sinew_character_create(world, &(sinew_character_desc){.graph = graph}, &c, &error));
    if (in_slot) must(!sinew_montage_play(c, name, NULL, NULL, &error));
    sinew_graph_release(graph);
    return c;
}

static sinew_transform step(sinew_character c, double dt) {
    sinew_transform place;
    must(!sinew_world_step(c.world, dt, &error));
    must(!sinew_character_apply_motion(c, &place, &error));
    return place;
}

static double millimetres(sinew_vec3 a, sinew_vec3 b) {
    return 1000 * hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z);
}

static double travel_error(const subject *s, const sinew_model *model, bool in_slot, int hertz) {
    sinew_character c = start(model, s->travelling, in_slot, false);
    sinew_transform place = sinew_transform_identity();
    for (int left = 2 + (int)(hertz * sinew_clip_duration(clip_named(model, s->travelling))); left;
         left--)
        place = step(c, 1.0 / hertz);
    sinew_world_destroy(c.world);
    return millimetres(place.translation, s->authored);
}

/* The target circles and turns until the window closes, where the last step is cut to end. */
static double warp_error(const subject *s, const sinew_model *model, bool in_slot, int hertz,
                         double *degrees) {
    sinew_character c = start(model, s->warped, in_slot, true);
    sinew_transform place = sinew_transform_identity();
    place.translation = (sinew_vec3){4, 0, -7};
    place.rotation = sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, 0.6);
    must(!sinew_character_place(c, place, true, &error));
    double end = WARP_TO * sinew_clip_duration(clip_named(model, s->warped)), yaw = 0;
    sinew_vec3 target = {0};
    for (int frame = 0; frame < end * hertz; frame++) {
        double time = (double)frame / hertz;
        target = (sinew_vec3){(float)(6 + sin(2 * time)), (float)(0.3 * time),
                              (float)(cos(2 * time) - 5)};
        yaw = 1.5 - 2 * time;
        must(!sinew_character_set_warp_target(c, "foe", target, (float)yaw, &error));
        place = step(c, fmin(1.0 / hertz, end - time));
    }
    sinew_world_destroy(c.world);
    sinew_vec3 ahead = sinew_quat_rotate(place.rotation, (sinew_vec3){0, 0, 1});
    *degrees = fabs(remainder(atan2f(ahead.x, ahead.z) - yaw, 2 * SINEW_PI)) * 180 / SINEW_PI;
    return millimetres(place.translation, target);
}

static bool check(const subject *s, bool exact) {
    static const int rates[] = {30, 60, 144};
    sinew_model *model;
    must(!sinew_load(s->path, &(sinew_load_options){.exact = exact}, &model, &error));
    bool all = true;
    for (int i = 0; i < 6; i++) {
        bool in_slot = i >= 3;
        double degrees, travel = travel_error(s, model, in_slot, rates[i % 3]);
        double warp = warp_error(s, model, in_slot, rates[i % 3], &degrees);
        bool ok = travel <= MOST_MILLIMETRES && warp <= MOST_MILLIMETRES && degrees <= MOST_DEGREES;
        printf("%-10s %-7s %3d Hz: travel off by %.4f mm, warp by %.4f mm and %.4f degrees: %s\n",
               exact ? "exact" : "compressed", in_slot ? "montage" : "player", rates[i % 3], travel,
               warp, degrees, ok ? "ok" : "TOO FAR");
        all &= ok;
    }
    sinew_model_release(model);
    return all;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: data_root_motion MODEL MOTION_BONE TRAVELLING_CLIP CLIP_TO_WARP\n", stderr);
        return 2;
    }
    subject s = {argv[1], argv[2], argv[3], .warped = argv[4]};
    s.authored = authored_travel(&s);
    double metres = hypotf(s.authored.x, s.authored.z);
    printf("In %s, %s travels %.6f m.\n", s.travelling, s.bone, metres);
    if (metres < 0.1) {
        fputs("data_root_motion: that is too short to show anything\n", stderr);
        return 1;
    }
    bool exact = check(&s, true), compressed = check(&s, false);
    return !(exact && compressed);
}
