/* Writes a VRM animation: the clip is retargeted to a standard body of the same proportions, which
 * gains a node for each expression and one for the gaze. */
#include "../glb/writer.h"
#include "human.h"

#include <math.h>
#include <string.h>

#define EXTENSION "VRMC_vrm_animation"
#define DEGREES (180 / SINEW_PI)

/* Node 0 is a root, and the human bones follow. */
enum { FIRST_EXTRA = 1 + SINEW_HUMAN_BONES };

static const char *const looks[] = {"lookLeft", "lookRight", "lookDown", "lookUp"};

typedef struct animation {
    sio_job *job;
    const sinew_mesh *mesh;
    const sinew_clip *clip;
    sinew_humanoid *source;
    sinew_pose *pose;
    sinew_capture *capture;
    sinew_clip *body; /* On the standard humanoid. */
    sio_list bones, tracks;
    sio_list expressions; /* Of names, in the order of their nodes. */
    sio_names node_names;
    bool has_gaze;
} animation;

static void add_track(animation *a, sinew_track track) {
    sinew_track *added = sio_append(a->job, &a->tracks, 1, sizeof *added);
    if (added) *added = track;
}

static const char *add_node(animation *a, const char *name, int32_t parent,
                            sinew_transform reference) {
    name = sio_names_unique(a->job, &a->node_names, name);
    sinew_bone *bone = sio_append(a->job, &a->bones, 1, sizeof *bone);
    if (bone) *bone = (sinew_bone){.name = name, .parent = parent, .reference = reference};
    return name;
}

static void retarget_body(animation *a, const sinew_mesh *standard) {
    sinew_humanoid *target = sio_humanoid(a->job, standard, NULL);
    sinew_retargeter_desc desc = {.source = a->source, .target = target, .hips = SINEW_HIPS_SCALED};
    if (target) a->body = sio_retarget_clip(a->job, desc, a->clip);
    sinew_humanoid_release(target);
}

static bool is_eye(int32_t bone) {
    return bone == SINEW_HUMAN_EYE || bone == SINEW_HUMAN_EYE + SINEW_HUMAN_RIGHT;
}

static bool add_body(animation *a) {
    /* VRMA is in metres, which a body of any other height cannot have been. */
    float height = sinew_humanoid_height(a->source);
    sinew_standard_desc desc = {.proportions = a->capture,
                                .height = height > 0.2f && height < 2.5f ? height : 0.9f,
                                .allocator = a->job->options.allocator};
    sinew_mesh *standard = NULL;
    if (sinew_humanoid_read(a->source, a->pose, NULL, a->capture, &a->job->failure) ||
        sinew_standard_humanoid(&desc, &standard, &a->job->failure))
        return false;
    add_node(a, "root", SINEW_NONE, sinew_transform_identity());
    for (int32_t i = 0; i < SINEW_HUMAN_BONES; i++) {
        sinew_bone bone = sinew_mesh_get_bone(standard, (sinew_mesh_bone){i});
        add_node(a, sinew_human_bone_name((sinew_human_bone)i), bone.parent + 1, bone.reference);
    }
    retarget_body(a, standard);
    sinew_mesh_release(standard);
    sinew_track track;
    for (uint32_t i = 0; a->body && (track = sinew_clip_get_track(a->body, i)).name; i++) {
        if (!is_eye(sinew_find_human_bone(track.name))) add_track(a, track);
    }
    return sio_ok(a->job);
}

/* NULL if the curve is none of the face's. */
static const char *expression_of(const sinew_mesh *mesh, const char *curve) {
    const sinew_avatar *avatar = sinew_mesh_avatar(mesh);
    size_t prefix = strlen(SINEW_EXPRESSION_PREFIX);
    if (strncmp(curve, SINEW_EXPRESSION_PREFIX, prefix) == 0) return curve + prefix;
    if (avatar && avatar->expression_count) return NULL;
    const char *preset = sio_preset_named(curve);
    return preset ? preset : curve;
}

static bool is_look(const char *name) {
    bool found = false;
    for (size_t i = 0; i < SIO_COUNT(looks); i++) found |= strcmp(name, looks[i]) == 0;
    return found;
}

/* A weight is its node's translation along X. */
static void add_expressions(animation *a) {
    sio_names taken = {0};
    sio_mentions lost = {0};
    sinew_track track;
    for (uint32_t i = 0; (track = sinew_clip_get_track(a->clip, i)).name; i++) {
        if (track.channel != SINEW_CHANNEL_CURVE) continue;
        const char *name = expression_of(a->mesh, track.name);
        if (name && is_look(name)) continue;
        if (!name || !sio_names_claim(a->job, &taken, name)) {
            sio_mention(&lost, track.name);
            continue;
        }
        size_t count = sio_track_floats(&track);
        float *values = sio_allocate(a->job, count, 3 * sizeof *values);
        const char **listed = sio_append(a->job, &a->expressions, 1, sizeof *listed);
        if (!values || !listed) return;
        for (size_t k = 0; k < count; k++) values[3 * k] = track.values[k];
        *listed = name;
        track.name = add_node(a, name, 0, sinew_transform_identity());
        track.channel = SINEW_CHANNEL_TRANSLATION;
        track.values = values;
        add_track(a, track);
    }
    if (lost.count)
        sio_warn(a->job, "VRMA has no curves apart from expressions, so these were left out: %s",
                 sio_mentions_text(a->job, &lost));
}

/* The degrees of gaze that give the output. */
static double unmapped(sinew_gaze_range range, double output) {
    return range.output > 0 ? fmax(-90, fmin(90, output / range.output * range.input)) : 0;
}

/* Works back from the eyes or the gaze expressions, through the avatar's ranges. */
static sinew_quat gaze_of(animation *a) {
    const sinew_avatar *avatar = sinew_mesh_avatar(a->mesh);
    if (avatar && avatar->has_gaze_source)
        return sinew_pose_get_local(a->pose, avatar->gaze_source).rotation;
    sinew_gaze_kind kind = avatar ? avatar->gaze.kind : SINEW_GAZE_DEFAULT;
    sinew_gaze_range same = {1, 1}, full = {90, 1};
    sinew_gaze usual = {.outer = full, .down = full, .up = full};
    const sinew_gaze *gaze = kind == SINEW_GAZE_EXPRESSIONS ? &avatar->gaze : &usual;
    float weights[SIO_COUNT(looks)];
    for (size_t i = 0; i < SIO_COUNT(looks); i++)
        sinew_pose_get_curve(a->pose, sinew_mesh_find_expression(a->mesh, looks[i]), &weights[i]);
    double yaw = unmapped(gaze->outer, weights[0] - weights[1]);
    double pitch = unmapped(gaze->down, weights[2]) - unmapped(gaze->up, weights[3]);

    sinew_humanoid_read(a->source, a->pose, NULL, a->capture, &a->job->failure);
    if (yaw == 0 && pitch == 0 && (a->capture->bones >> SINEW_HUMAN_EYE & 1)) {
        usual = (sinew_gaze){.inner = same, .outer = same, .down = same, .up = same};
        gaze = kind == SINEW_GAZE_BONES ? &avatar->gaze : &usual;
        sinew_vec3 d =
            sinew_quat_rotate(a->capture->rotations[SINEW_HUMAN_EYE], (sinew_vec3){0, 0, 1});
        yaw = unmapped(d.x > 0 ? gaze->outer : gaze->inner, atan2f(d.x, d.z) * DEGREES);
        pitch = unmapped(d.y < 0 ? gaze->down : gaze->up, atan2f(-d.y, hypotf(d.x, d.z)) * DEGREES);
    }
    return sinew_quat_multiply(sinew_quat_from_axis_angle((sinew_vec3){0, 1, 0}, yaw / DEGREES),
                               sinew_quat_from_axis_angle((sinew_vec3){1, 0, 0}, pitch / DEGREES));
}

static void add_gaze(animation *a) {
    sio_frames frames = sio_frames_of(a->job, a->clip, 0);
    sinew_quat *keys = sio_allocate(a->job, frames.count, sizeof *keys);
    for (uint32_t i = 0; keys && i < frames.count && sio_ok(a->job); i++) {
        if (sinew_pose_sample(a->pose, a->clip, i * frames.step, &a->job->failure)) return;
        keys[i] = gaze_of(a);
        a->has_gaze |= fabsf(keys[i].x) + fabsf(keys[i].y) > 1e-4f;
    }
    if (a->has_gaze)
        add_track(a, (sinew_track){.name = add_node(a, "lookAt", 0, sinew_transform_identity()),
                                   .channel = SINEW_CHANNEL_ROTATION,
                                   .key_count = frames.count,
                                   .frame_time = frames.step,
                                   .values = (const float *)keys});
}

static json_t *member(glb *w, json_t *object, const char *key) {
    if (!json_object_get(object, key)) sio_glb_set(w, object, key, json_object());
    return json_object_get(object, key);
}

static void name_node(glb *w, json_t *object, const char *key, size_t node) {
    key = sio_string(w->job, (sio_bytes){(const uint8_t *)key, strlen(key)});
    sio_glb_set(w, object, key, json_pack("{sI}", "node", (json_int_t)node));
}

static void write_extension(const animation *a, glb *w) {
    json_object_del(w->root, "skins");
    sio_glb_add(w, w->root, "extensionsUsed", json_string(EXTENSION));
    json_t *own = member(w, member(w, w->root, "extensions"), EXTENSION);
    sio_glb_set(w, own, "specVersion", json_string("1.0"));
    json_t *bones = member(w, member(w, own, "humanoid"), "humanBones");
    for (sinew_human_bone i = 0; i < SINEW_HUMAN_BONES; i++) {
        if (!is_eye((int32_t)i) && sinew_humanoid_bone(a->source, i).index != SINEW_NONE)
            name_node(w, bones, sinew_human_bone_name(i), i + 1);
    }
    const char *const *names = a->expressions.items;
    for (size_t i = 0; i < a->expressions.count; i++) {
        const char *preset = sio_preset_named(names[i]);
        const char *group = preset && strcmp(preset, names[i]) == 0 ? "preset" : "custom";
        name_node(w, member(w, member(w, own, "expressions"), group), names[i], FIRST_EXTRA + i);
    }
    if (a->has_gaze) name_node(w, own, "lookAt", a->bones.count - 1);
}

static void *write_file(const animation *a, size_t *size) {
    sio_job *job = a->job;
    sio_scene scene = {.bones = a->bones};
    sinew_clip_desc *clip = sio_append(job, &scene.clips, 1, sizeof *clip);
    if (!clip) return NULL;
    *clip = (sinew_clip_desc){.name = sinew_clip_name(a->clip),
                              .tracks = a->tracks.items,
                              .track_count = (uint32_t)a->tracks.count,
                              .duration = sinew_clip_duration(a->clip)};
    job->options.exact = true;
    sinew_model *model = sio_build_scene(job, &scene);
    if (!model) return NULL;
    glb w;
    sio_glb_begin(&w, job, model);
    if (sio_ok(job)) write_extension(a, &w);
    void *file = sio_glb_finish(&w, size);
    sinew_model_release(model);
    return file;
}

void *sio_write_vrma(sio_job *job, const sinew_mesh *mesh, const sinew_clip *clip, size_t *size) {
    animation a = {.job = job, .mesh = mesh, .clip = clip};
    a.capture = sio_allocate(job, 1, sizeof *a.capture);
    a.source = sio_humanoid(job, mesh, "the model");
    void *file = NULL;
    if (a.source && !sinew_pose_create(mesh, &a.pose, &job->failure) && add_body(&a)) {
        add_expressions(&a);
        add_gaze(&a);
        file = write_file(&a, size);
    }
    sinew_clip_release(a.body);
    sinew_pose_destroy(a.pose);
    sinew_humanoid_release(a.source);
    return file;
}
