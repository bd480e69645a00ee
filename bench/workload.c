#include "workload.h"

#include "limbs.h"
#include "recording.h"

#include <math.h>

/* Streams of random numbers. Each frame of random playback has its own, from FRAME_STREAMS up. */
enum { PHASES, WEIGHTS, COPIES, POSES, FRAME_STREAMS };

static void draw_weights(size_t first, uint32_t count, float *weights) {
    double total = 0;
    for (uint32_t i = 0; i < count; i++) total += 0.1 + random_at(WEIGHTS, first + i);
    for (uint32_t i = 0; i < count; i++)
        weights[i] = (float)((0.1 + random_at(WEIGHTS, first + i)) / total);
}

/* Layer i plays clip i % 3: a character's three layers play one each, and lone layers take turns.
 */
static void create_layers(workload *w) {
    w->layer_count = (size_t)w->desc.items * w->desc.inputs;
    w->layers = new_array(w->layer_count, sizeof *w->layers);
    for (size_t first = 0; first < w->layer_count; first += w->desc.inputs) {
        float weights[MAX_INPUTS];
        draw_weights(first, w->desc.inputs, weights);
        for (uint32_t k = 0; k < w->desc.inputs; k++) {
            size_t i = first + k;
            uint32_t copy = (uint32_t)(random_at(COPIES, i) * w->desc.copies);
            w->layers[i] = (layer){copy * SET_SIZE + (uint32_t)(i % SET_SIZE), weights[k], 0};
        }
    }
}

void workload_seek(const workload *w, uint32_t frame) {
    if (w->recording) recording_seek(w->recording, frame);
    if (w->limbs) limb_poses_draw(w->limbs, frame);
    for (size_t i = 0; i < w->layer_count; i++) {
        double duration = w->set->source[i % SET_SIZE].duration, phase;
        if (w->desc.playback == SWEEP) {
            size_t step = i / SET_SIZE, last_step = w->layer_count / SET_SIZE - 1;
            phase = (double)step / (double)last_step;
        } else if (w->desc.playback == RANDOM) {
            phase = random_at(FRAME_STREAMS + frame, i);
        } else {
            phase = random_at(PHASES, i) + frame * FRAME_TIME / duration;
            phase -= floor(phase);
        }
        w->layers[i].time = phase * duration;
    }
}

static float jitter(uint64_t *draw, float reach) {
    return reach * (float)(2 * random_at(POSES, (*draw)++) - 1);
}

static sinew_vec3 jitter_vector(uint64_t *draw, sinew_vec3 v) {
    float reach = 1e-4f + 0.03f * (fabsf(v.x) + fabsf(v.y) + fabsf(v.z));
    v.x += jitter(draw, reach);
    v.y += jitter(draw, reach);
    v.z += jitter(draw, reach);
    return v;
}

/* Every channel of every bone differs from the rest pose and from the other poses, so that no
 * contender can skip any. */
static void create_poses(workload *w) {
    uint64_t draw = 0;
    draw_weights(0, w->desc.inputs, w->weights);
    for (uint32_t k = 0; k < w->desc.inputs; k++) {
        w->poses[k] = new_array(w->subject->bone_count, sizeof *w->poses[k]);
        for (uint32_t bone = 0; bone < w->subject->bone_count; bone++) {
            sinew_transform local = w->subject->bones[bone].reference;
            sinew_quat turn = {.w = k % 2 ? -1.0f : 1.0f}; /* Both signs, for the shorter arc. */
            turn.x = jitter(&draw, 0.3f);
            turn.y = jitter(&draw, 0.3f);
            turn.z = jitter(&draw, 0.3f);
            local.rotation = sinew_quat_normalize(sinew_quat_multiply(local.rotation, turn));
            local.translation = jitter_vector(&draw, local.translation);
            local.scale = jitter_vector(&draw, local.scale);
            w->poses[k][bone] = local;
        }
    }
}

static int32_t largest_skinned_surface(const sinew_mesh *mesh) {
    int32_t largest = SINEW_NONE;
    uint32_t most = 0;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(mesh); i++) {
        sinew_surface surface = sinew_mesh_get_surface(mesh, i);
        if (surface.influence_count == 0 || !surface.normals || surface.vertex_count <= most)
            continue;
        largest = (int32_t)i;
        most = surface.vertex_count;
    }
    return largest;
}

static void create_palette(workload *w) {
    const sinew_mesh *mesh = w->subject->mesh;
    w->surface_index = (uint32_t)largest_skinned_surface(mesh);
    w->surface = sinew_mesh_get_surface(mesh, w->surface_index);
    w->joint_count = sinew_mesh_get_skin(mesh, w->surface.skin).joint_count;
    w->palette = new_array(w->joint_count, sizeof *w->palette);

    sinew_error error;
    sinew_pose *pose;
    sinew_matrix *model = new_array(w->subject->bone_count, sizeof *model);
    require(sinew_pose_create(mesh, &pose, &error), &error);
    require(sinew_pose_sample(pose, w->set->exact[0], w->set->source[0].duration / 3, &error),
            &error);
    sinew_pose_to_model(pose, model);
    require(sinew_skin_matrices(mesh, w->surface.skin, model, w->palette, &error), &error);
    sinew_pose_destroy(pose);
    free_array(model);
}

const char *workload_lack(workload_desc desc, const subject *s) {
    if (desc.kind == SKIN && largest_skinned_surface(s->mesh) == SINEW_NONE)
        return "skinned surface with normals";
    if ((desc.kind == LIMBS || desc.playback == UNEVEN) && !s->humanoid)
        return "human arms and legs that are chains of bones";
    return NULL;
}

workload workload_create(workload_desc desc, const subject *s, sinew_isa isa) {
    workload w = {.desc = desc,
                  .subject = s,
                  .set = &s->sets[desc.set],
                  .isa = isa,
                  .threads = 1,
                  .clock = thread_clock};
    if (desc.kind == SAMPLE || desc.kind == CROWD) create_layers(&w);
    if (desc.kind == BLEND || desc.kind == TO_MODEL) create_poses(&w);
    if (desc.kind == SKIN) create_palette(&w);
    if (desc.kind == LIMBS) w.limbs = limb_poses_create(s, desc.items / LIMB_COUNT);
    if (desc.kind == GAME) {
        w.game = game_create(s, desc.playback == UNEVEN);
        w.recording = recording_create(w.game, desc.items, desc.playback == FAR);
    }
    workload_seek(&w, 0);
    return w;
}

void workload_destroy(workload *w) {
    free_array(w->layers);
    for (int k = 0; k < MAX_INPUTS; k++) free_array(w->poses[k]);
    free_array(w->palette);
    if (w->recording) recording_destroy(w->recording);
    if (w->limbs) limb_poses_destroy(w->limbs);
    if (w->game) game_destroy(w->game);
}
