/* Bakes a file's units and axes into its scene. Every length is scaled, so no bone gains a scale;
 * only the root is turned, so the other bones keep the frames that the artist gave them. */
#include "scene.h"

#include <math.h>
#include <string.h>

double sio_length(sinew_vec3 v) {
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

uint32_t sio_channel_width(sinew_channel channel) {
    if (channel == SINEW_CHANNEL_CURVE) return 1;
    return channel == SINEW_CHANNEL_ROTATION ? 4 : 3;
}

uint32_t sio_values_per_key(const sinew_track *track) {
    return track->interpolation == SINEW_INTERPOLATION_CUBIC ? 3 : 1;
}

size_t sio_track_floats(const sinew_track *track) {
    return (size_t)track->key_count * sio_values_per_key(track) * sio_channel_width(track->channel);
}

sio_frames sio_frames_of(sio_job *job, const sinew_clip *clip, double rate) {
    enum { LEAST_OWN_RATE = 10, USUAL_RATE = 30, MOST_FRAMES = 1 << 22 };
    double duration = sinew_clip_duration(clip), spans = round(duration * rate);
    if (rate == 0) {
        sinew_track densest = {.key_count = 1}, track;
        for (uint32_t i = 0; (track = sinew_clip_get_track(clip, i)).name; i++) {
            if (track.key_count > densest.key_count) densest = track;
        }
        spans = densest.key_count - 1;
        bool even = spans > 0 && spans >= duration * LEAST_OWN_RATE;
        for (uint32_t i = 0; even && i < densest.key_count; i++) {
            double time = densest.times ? densest.times[i] : i * densest.frame_time;
            even = fabs(time * spans - i * duration) <= 0.01 * duration;
        }
        if (!even) spans = fmax(spans, ceil(duration * USUAL_RATE - 0.01));
        if (duration == 0) spans = 0;
        rate = spans > 0 ? spans / duration : USUAL_RATE;
    }
    if (spans < MOST_FRAMES) return (sio_frames){(uint32_t)spans + 1, 1 / rate};
    sio_fail(job, SINEW_ERROR_LIMIT, "clip \"%s\" would take more frames than the limit of %d",
             sinew_clip_name(clip), MOST_FRAMES);
    return (sio_frames){0};
}

/* Both are linear maps, so they suit cubic tangents too. */
void sio_turn_track(const sinew_track *track, float *values, sinew_quat turn) {
    float *end = values + sio_track_floats(track);
    if (track->channel == SINEW_CHANNEL_TRANSLATION) {
        for (float *v = values; v < end; v += 3) {
            sinew_vec3 turned = sinew_quat_rotate(turn, (sinew_vec3){v[0], v[1], v[2]});
            memcpy(v, &turned, sizeof turned);
        }
    } else if (track->channel == SINEW_CHANNEL_ROTATION) {
        for (float *v = values; v < end; v += 4) {
            sinew_quat turned = sinew_quat_multiply(turn, (sinew_quat){v[0], v[1], v[2], v[3]});
            memcpy(v, &turned, sizeof turned);
        }
    }
}

static bool asks_for_turn(const sinew_load_options *options) {
    return (options->up && options->up != SINEW_AXIS_Y) ||
           (options->forward && options->forward != SINEW_AXIS_Z);
}

static bool asks_for_scale(const sinew_load_options *options) {
    return options->scale != 0 && options->scale != 1;
}

bool sio_asks_for_conversion(const sinew_load_options *options) {
    return asks_for_scale(options) || asks_for_turn(options);
}

static bool find_turn(sio_job *job, sinew_quat *turn) {
    sinew_space_desc desc = {.up = job->options.up, .forward = job->options.forward};
    sinew_space to_file;
    if (sinew_space_init(&desc, &to_file, &job->failure)) return false;
    sinew_matrix from_file = {0};
    for (int i = 0; i < 3; i++) from_file.rows[to_file.source[i]][i] = to_file.sign[i];
    *turn = sinew_matrix_to_transform(&from_file).rotation;
    return true;
}

bool sio_check_conversion(sio_job *job) {
    if (!(job->options.scale >= 0) || !isfinite(job->options.scale))
        return sio_fail(job, SINEW_ERROR_INVALID_ARGUMENT,
                        "the scale is %g; it must be a positive number", job->options.scale);
    sinew_quat turn;
    return sio_ok(job) && find_turn(job, &turn);
}

/* The scene owns its arrays; they are const only because the builders' structs are. */
static void scale_vectors(const sinew_vec3 *owned, size_t count, float scale) {
    sinew_vec3 *vectors = (sinew_vec3 *)owned;
    for (size_t i = 0; i < count; i++)
        vectors[i] = (sinew_vec3){vectors[i].x * scale, vectors[i].y * scale, vectors[i].z * scale};
}

static void scale_skin(const sinew_skin *skin, float scale) {
    sinew_matrix *binds = (sinew_matrix *)skin->inverse_binds;
    for (uint32_t joint = 0; binds && joint < skin->joint_count; joint++) {
        for (int row = 0; row < 3; row++) binds[joint].rows[row][3] *= scale;
    }
}

static void scale_surface(const sinew_surface *surface, float scale) {
    scale_vectors(surface->positions, surface->vertex_count, scale);
    for (uint32_t i = 0; i < surface->morph_target_count; i++) {
        const sinew_morph_target *target = &surface->morph_targets[i];
        scale_vectors(target->positions, target->vertex_count, scale);
    }
}

static void scale_rig(sio_scene *scene, float scale) {
    const sinew_bone *bones = scene->bones.items;
    const sinew_socket *sockets = scene->sockets.items;
    const sinew_skin *skins = scene->skins.items;
    const sinew_surface *surfaces = scene->surfaces.items;
    for (size_t i = 0; i < scene->bones.count; i++)
        scale_vectors(&bones[i].reference.translation, 1, scale);
    for (size_t i = 0; i < scene->sockets.count; i++)
        scale_vectors(&sockets[i].offset.translation, 1, scale);
    for (size_t i = 0; i < scene->skins.count; i++) scale_skin(&skins[i], scale);
    for (size_t i = 0; i < scene->surfaces.count; i++) scale_surface(&surfaces[i], scale);
}

/* Stiffness and gravity are speeds, so they scale too. */
static void convert_avatar(sinew_avatar *avatar, float scale, sinew_quat turn) {
    scale_vectors(&avatar->gaze.offset, 1, scale);
    for (uint32_t i = 0; i < avatar->collider_count; i++) {
        sinew_collider *collider = (sinew_collider *)&avatar->colliders[i];
        scale_vectors(&collider->offset, 1, scale);
        if (collider->shape != SINEW_COLLIDER_PLANE) scale_vectors(&collider->tail, 1, scale);
        collider->radius *= scale;
    }
    for (uint32_t i = 0; i < avatar->spring_count; i++) {
        for (uint32_t k = 0; k < avatar->springs[i].joint_count; k++) {
            sinew_spring_joint *joint = (sinew_spring_joint *)&avatar->springs[i].joints[k];
            joint->gravity = sinew_quat_rotate(turn, joint->gravity);
            scale_vectors(&joint->gravity, 1, scale);
            scale_vectors(&joint->tail, 1, scale);
            joint->stiffness *= scale;
            joint->radius *= scale;
        }
    }
    /* Only a half turn about Y leaves it upright and facing along Z. */
    if (fabsf(turn.w) < 0.99f && fabsf(turn.y) < 0.99f) avatar->t_pose = false;
}

static void convert_track(const sinew_load_options *options, const sinew_track *track,
                          const char *root, sinew_quat turn) {
    float *values = (float *)track->values;
    if (asks_for_scale(options) && track->channel == SINEW_CHANNEL_TRANSLATION) {
        for (size_t i = sio_track_floats(track); i-- > 0;) values[i] *= options->scale;
    }
    if (asks_for_turn(options) && strcmp(track->name, root) == 0)
        sio_turn_track(track, values, turn);
}

bool sio_convert(sio_job *job, sio_scene *scene) {
    sinew_quat turn;
    if (!find_turn(job, &turn)) return false;
    if (asks_for_scale(&job->options)) scale_rig(scene, job->options.scale);
    if (scene->avatar && sio_asks_for_conversion(&job->options))
        convert_avatar(scene->avatar, asks_for_scale(&job->options) ? job->options.scale : 1, turn);

    sinew_bone *root = scene->bones.items;
    if (asks_for_turn(&job->options)) {
        root->reference.translation = sinew_quat_rotate(turn, root->reference.translation);
        root->reference.rotation =
            sinew_quat_multiply(turn, sinew_quat_normalize(root->reference.rotation));
    }
    const sinew_clip_desc *clips = scene->clips.items;
    for (size_t clip = 0; clip < scene->clips.count; clip++) {
        for (uint32_t i = 0; i < clips[clip].track_count; i++)
            convert_track(&job->options, &clips[clip].tracks[i], root->name, turn);
    }
    return true;
}
