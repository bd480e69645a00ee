/* Moves clips from one rig to another by the names of their bones. */
#include "bind.h"

#include "scene.h"

#include <math.h>
#include <string.h>

/* Half the angle, in radians, below which two armatures face the same way. */
#define LEAST_TURN 1e-4f

/* A bone's frame in the reference pose, and whether only armature nodes lead down to it. */
typedef struct frame {
    sinew_quat rotation;
    bool armature;
} frame;

typedef struct binder {
    binding b;
    const sinew_skeleton *own; /* The clips'. */
    sio_names curves, clip_names;
} binder;

/* NULL for a curve. */
static bind_bone *bone_of(const binder *r, const sinew_track *track) {
    if (track->channel == SINEW_CHANNEL_CURVE) return NULL;
    int32_t index = sinew_skeleton_find_bone(r->own, track->name).index;
    return index == SINEW_NONE ? NULL : &r->b.bones[index];
}

#define AMBIGUOUS UINT32_MAX

static const char *without_namespace(const char *name) {
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

/* Each name's value is its bone plus 1, unless it is AMBIGUOUS. */
static sio_names short_names(sio_job *job, const sinew_skeleton *skeleton) {
    sio_names names = {0};
    for (uint32_t i = 0; i < sinew_skeleton_bone_count(skeleton); i++) {
        sinew_bone bone = sinew_skeleton_get_bone(skeleton, (sinew_skeleton_bone){(int32_t)i});
        sio_name *name = sio_names_add(job, &names, without_namespace(bone.name));
        if (name) name->value = name->value ? AMBIGUOUS : i + 1;
    }
    return names;
}

/* Mixamo's files for one character may have "mixamorig:Hips", "mixamorig1:Hips" or "Hips". */
static bool match_across_namespaces(binder *r) {
    binding *b = &r->b;
    sio_names ours = short_names(b->job, r->own), theirs = short_names(b->job, b->skeleton);
    for (bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        if (bone->match.index != SINEW_NONE) continue;
        const char *name = without_namespace(bone->own.name);
        const sio_name *own = sio_names_add(b->job, &ours, name);
        const sio_name *other = sio_names_add(b->job, &theirs, name);
        if (own && other && own->value != AMBIGUOUS && other->value && other->value != AMBIGUOUS)
            bone->match.index = (int32_t)other->value - 1;
    }
    return sio_ok(b->job);
}

/* A clip may be made for a later skeleton than its mesh's, and the largest holds all the others. */
static bool list_bones(binder *r, const sinew_model *source) {
    const sinew_skeleton *own = sinew_mesh_skeleton(sinew_model_mesh(source));
    for (uint32_t i = 0; i < sinew_model_clip_count(source); i++) {
        const sinew_skeleton *other = sinew_clip_skeleton(sinew_model_clip(source, i));
        if (sinew_skeleton_bone_count(other) > sinew_skeleton_bone_count(own)) own = other;
    }
    r->own = own;
    binding *b = &r->b;
    b->bone_count = sinew_skeleton_bone_count(own);
    b->bones = sio_allocate(b->job, b->bone_count, sizeof *b->bones);
    for (uint32_t i = 0; b->bones && i < b->bone_count; i++) {
        bind_bone *bone = &b->bones[i];
        bone->own = sinew_skeleton_get_bone(own, (sinew_skeleton_bone){(int32_t)i});
        bone->match = sinew_skeleton_find_bone(b->skeleton, bone->own.name);
    }
    return b->bones && match_across_namespaces(r);
}

static void note_tracks(binder *r, const sinew_clip *clip) {
    binding *b = &r->b;
    for (uint32_t i = 0, count = sinew_clip_get_info(clip).track_count; i < count; i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        bind_bone *bone = bone_of(r, &track);
        if (bone) {
            bone->animated = true;
            b->matched_tracks += bone->match.index != SINEW_NONE;
        } else if (sinew_mesh_find_curve(b->mesh, track.name) != SINEW_NONE) {
            b->matched_tracks++;
        } else if (sio_names_claim(b->job, &r->curves, track.name)) {
            sio_mention(&b->unknown_curves, track.name);
        }
    }
}

/* Frames are stored one place on, so that a root finds its parent's at index 0. */
static frame *start_frames(sio_job *job, uint32_t bone_count) {
    frame *frames = sio_allocate(job, bone_count + 1, sizeof *frames);
    for (uint32_t i = 0; frames && i <= bone_count; i++)
        frames[i] = (frame){sinew_quat_identity(), true};
    return frames;
}

static void chain(frame *frames, int32_t index, const sinew_bone *bone) {
    frame parent = frames[bone->parent + 1], *own = &frames[index + 1];
    own->rotation = sinew_quat_multiply(parent.rotation, bone->reference.rotation);
    own->armature = own->armature && parent.armature;
}

/* In the model, a bone that vertices follow or that these clips move is no armature node. */
static frame *model_frames(const binding *b) {
    uint32_t count = sinew_skeleton_bone_count(b->skeleton);
    frame *frames = start_frames(b->job, count);
    if (!frames) return NULL;
    for (uint32_t i = 0; i < sinew_mesh_surface_count(b->mesh); i++) {
        sinew_skin skin = sinew_mesh_get_skin(b->mesh, sinew_mesh_get_surface(b->mesh, i).skin);
        for (uint32_t j = 0; j < skin.joint_count; j++)
            frames[sinew_mesh_to_skeleton(b->mesh, skin.bones[j]).index + 1].armature = false;
    }
    for (const bind_bone *bone = b->bones; bone < b->bones + b->bone_count; bone++) {
        if (bone->animated && bone->match.index != SINEW_NONE)
            frames[bone->match.index + 1].armature = false;
    }
    for (int32_t i = 0; i < (int32_t)count; i++) {
        sinew_bone bone = sinew_skeleton_get_bone(b->skeleton, (sinew_skeleton_bone){i});
        sinew_mesh_bone in_mesh = sinew_mesh_from_skeleton(b->mesh, (sinew_skeleton_bone){i});
        if (in_mesh.index != SINEW_NONE)
            bone.reference = sinew_mesh_get_bone(b->mesh, in_mesh).reference;
        chain(frames, i, &bone);
    }
    return frames;
}

/* Exporters put their up-axis fix in the nodes above the hips, and no two agree on it. */
static bool find_turns(binding *b) {
    frame *theirs = model_frames(b), *ours = start_frames(b->job, b->bone_count);
    for (int32_t i = 0; theirs && ours && i < (int32_t)b->bone_count; i++) {
        bind_bone *bone = &b->bones[i];
        ours[i + 1].armature = !bone->animated;
        chain(ours, i, &bone->own);
        if (!bone->animated || bone->match.index == SINEW_NONE) continue;
        frame from = ours[bone->own.parent + 1];
        frame to = theirs[sinew_skeleton_get_bone(b->skeleton, bone->match).parent + 1];
        sinew_quat turn = sinew_quat_normalize(
            sinew_quat_multiply(sinew_quat_conjugate(to.rotation), from.rotation));
        bone->top = from.armature && to.armature;
        bone->turned = bone->top && fabsf(turn.x) + fabsf(turn.y) + fabsf(turn.z) > LEAST_TURN;
        bone->turn = turn;
    }
    return sio_ok(b->job);
}

/* The proportions that the clip was animated on, for the model's translation modes to scale from.
 */
static const float *bone_lengths(const binding *b, const sinew_clip *clip) {
    float *lengths = sio_allocate(b->job, sinew_skeleton_bone_count(b->skeleton), sizeof *lengths);
    for (uint32_t i = 0; lengths && i < b->bone_count; i++) {
        int32_t match = b->bones[i].match.index;
        if (match != SINEW_NONE)
            lengths[match] = sinew_clip_bone_length(clip, (sinew_skeleton_bone){(int32_t)i});
    }
    return lengths;
}

/* `changed` tells whether the desc differs from the clip. */
static sinew_clip_desc describe(binder *r, const sinew_clip *clip, bool *changed) {
    sio_job *job = r->b.job;
    sinew_clip_info info = sinew_clip_get_info(clip);
    sinew_track *tracks = sio_allocate(job, info.track_count, sizeof *tracks);
    sinew_clip_desc desc = {.name = sinew_clip_name(clip), .tracks = tracks};
    desc.additive = info.additive;
    desc.bone_lengths = bone_lengths(&r->b, clip);
    desc.duration = sinew_clip_duration(clip);
    if (*desc.name && !sio_names_claim(job, &r->clip_names, desc.name)) {
        desc.name = sio_names_unique(job, &r->clip_names, desc.name);
        if (desc.name) sio_mention(&r->b.renamed_clips, desc.name);
        *changed = true;
    }
    for (uint32_t i = 0; tracks && i < info.track_count; i++) {
        sinew_track track = sinew_clip_get_track(clip, i);
        bind_bone *bone = bone_of(r, &track);
        if (bone && bone->match.index == SINEW_NONE) continue;
        if (bone) track.name = sinew_skeleton_get_bone(r->b.skeleton, bone->match).name;
        *changed = *changed || (bone && strcmp(track.name, bone->own.name) != 0);
        /* An additive rotation is in the bone's own frame, which does not turn. */
        if (bone && bone->turned && !(info.additive && track.channel == SINEW_CHANNEL_ROTATION)) {
            float *values = sio_copy(job, track.values, sio_track_floats(&track), sizeof *values);
            if (values) sio_turn_track(&track, values, bone->turn);
            track.values = values;
            *changed = true;
        }
        tracks[desc.track_count++] = track;
    }
    return desc;
}

/* A stored clip that fits already is used as it is, as compressing it again would add error. */
static bool fits_as_it_is(const binding *b, const sinew_clip *clip) {
    return sinew_skeleton_compatible(sinew_clip_skeleton(clip), b->skeleton) &&
           (b->job->options.exact || sinew_clip_get_info(clip).compressed);
}

static sinew_model *bind_exact(binder *r, const sinew_model *model, const sinew_model *source,
                               sinew_clip *const *exact, uint32_t count) {
    sio_job *job = r->b.job;
    for (uint32_t i = 0; i < count; i++) note_tracks(r, exact[i]);
    for (uint32_t i = 0; i < sinew_model_clip_count(model); i++)
        sio_names_claim(job, &r->clip_names, sinew_clip_name(sinew_model_clip(model, i)));

    sio_list list = {0};
    sinew_clip_desc *descs = sio_append(job, &list, count, sizeof *descs);
    const sinew_clip **ready = sio_allocate(job, count, sizeof(const sinew_clip *));
    if (!descs || !ready || !find_turns(&r->b)) return NULL;
    for (uint32_t i = 0; i < count; i++) {
        bool changed = false;
        descs[i] = describe(r, exact[i], &changed);
        const sinew_clip *stored = sinew_model_clip(source, i);
        if (!changed && fits_as_it_is(&r->b, stored)) ready[i] = stored;
    }
    if (!sio_ok(job) || !sio_report_binding(&r->b)) return NULL;
    return sio_build_model(job, r->b.mesh, model, &list, ready);
}

sinew_model *sio_bind(sio_job *job, const sinew_model *model, const sinew_model *source) {
    binder r = {.b = {.job = job, .mesh = sinew_model_mesh(model)}};
    r.b.skeleton = sinew_mesh_skeleton(r.b.mesh);
    uint32_t count = sinew_model_clip_count(source);
    if (!count) sio_fail(job, SINEW_ERROR_NOT_FOUND, "there are no clips in it to bind");
    sinew_clip **exact = sio_allocate(job, count, sizeof(sinew_clip *));
    if (!exact || !list_bones(&r, source)) return NULL;
    for (uint32_t i = 0; i < count && sio_ok(job); i++)
        sinew_clip_decompress(sinew_model_clip(source, i), &exact[i], &job->failure);
    sinew_model *bound = sio_ok(job) ? bind_exact(&r, model, source, exact, count) : NULL;
    for (uint32_t i = 0; i < count; i++) sinew_clip_release(exact[i]);
    return bound;
}
