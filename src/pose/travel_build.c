/* Taking the travel out of a clip.
 *
 * The motion is undone on the motion bone itself, and on the moving branches beside it, rather than
 * on the root. Otherwise a locked clip would have its root far behind and its hips far ahead, which
 * blends badly with any other. */
#include "base/motion_maths.h"
#include "base/pile.h"
#include "clip/format.h"
#include "pose/probe.h"
#include "pose/travel.h"

#include <string.h>

/* Between two keys of the clip, up to 2^this pieces keep the straight lines close to the truth. */
enum { MOST_HALVINGS = 6 };

typedef struct splitter {
    sn_probe probe;
    sn_pile pile;
    const sn_travel_settings *settings;
    int32_t bone;
    sinew_transform lock;
    int32_t *pinned; /* The motion bone, and then the branches. */
    float *times;
    uint32_t pinned_count, time_count;
} splitter;

static sinew_transform motion_at(const splitter *s, double time) {
    sinew_transform bone = sn_probe_model(&s->probe, s->bone, time),
                    motion = sinew_transform_identity();
    sinew_quat turn = sn_quat_between(bone.rotation, s->lock.rotation);
    motion.rotation =
        sinew_quat_normalize(s->settings->planar ? (sinew_quat){0, turn.y, 0, turn.w} : turn);
    motion.translation =
        sn_subtract(bone.translation, sinew_quat_rotate(motion.rotation, s->lock.translation));
    if (s->settings->planar) motion.translation.y = 0;
    return motion;
}

/* A pinned bone's model transform with the motion undone. */
static sinew_transform pinned_at(const splitter *s, int32_t bone, double time) {
    return sn_transform_relative(motion_at(s, time), sn_probe_model(&s->probe, bone, time));
}

static bool is_on_line(const splitter *s, sinew_transform from, sinew_transform to,
                       sinew_transform between, float share) {
    sinew_quat off = sn_quat_between(sn_nlerp(from.rotation, to.rotation, share), between.rotation);
    return sn_length(off.x, off.y, off.z) < 3e-5 &&
           sn_distance(sn_lerp(from.translation, to.translation, share), between.translation) <
               2e-5 * s->probe.mesh->size;
}

static bool is_straight(const splitter *s, double from, double to) {
    for (int quarter = 1; quarter < 4; quarter++) {
        float share = (float)quarter / 4;
        double time = from + (to - from) * share;
        if (!is_on_line(s, motion_at(s, from), motion_at(s, to), motion_at(s, time), share))
            return false;
        for (const int32_t *bone = s->pinned; bone < s->pinned + s->pinned_count; bone++) {
            if (!is_on_line(s, pinned_at(s, *bone, from), pinned_at(s, *bone, to),
                            pinned_at(s, *bone, time), share))
                return false;
        }
    }
    return true;
}

/* Adds the times after `from`, up to and including `to`. */
static void add_times(splitter *s, float from, float to, int halvings) {
    float middle = (from + to) / 2, *added;
    if (halvings > 0 && to - from > 1.0f / 2000 && !is_straight(s, from, to)) {
        add_times(s, from, middle, halvings - 1);
        add_times(s, middle, to, halvings - 1);
        return;
    }
    SN_APPEND(added, &s->pile, s->times, s->time_count);
    if (added) *added = to;
}

static bool is_above(const sinew_bone *bones, int32_t upper, int32_t bone) {
    while (bone > upper) bone = bones[bone].parent;
    return bone == upper;
}

static void find_pinned(splitter *s) {
    const sn_bones *bones = &s->probe.mesh->bones;
    s->pinned[s->pinned_count++] = s->bone;
    for (int32_t i = 1; i < (int32_t)bones->count; i++) {
        int32_t parent = bones->items[i].parent;
        if (parent == s->bone || is_above(bones->items, i, s->bone) ||
            !is_above(bones->items, parent, s->bone))
            continue;
        bool moves = false;
        for (int32_t below = i; !moves && below < (int32_t)bones->count; below++)
            moves = sn_probe_moves(&s->probe, below, SN_TRANSLATION) &&
                    is_above(bones->items, i, below);
        if (moves) s->pinned[s->pinned_count++] = i;
    }
}

static void find_times(splitter *s) {
    const sn_bones *bones = &s->probe.mesh->bones;
    sn_ranked *keys = NULL, *key;
    uint32_t count = 0;
    for (int32_t bone = 0; bone < (int32_t)bones->count; bone++) {
        bool matters = is_above(bones->items, bone, s->bone);
        for (uint32_t i = 0; i < s->pinned_count; i++) matters |= s->pinned[i] == bone;
        for (uint32_t channel = 0; matters && channel < SN_CHANNELS; channel++) {
            const sinew_track *track = s->probe.tracks[bone][channel];
            for (uint32_t i = 0; track && i < track->key_count; i++) {
                SN_APPEND(key, &s->pile, keys, count);
                if (key) key->key = sn_key_from_double(sn_key_time(track, i));
            }
        }
    }
    sn_sort(keys, count);
    double length = s->probe.exact->header.duration;
    float last = 0;
    add_times(s, 0, 0, 0);
    for (uint32_t i = 0; i < count; i++) {
        float time = (float)sn_key_to_double(keys[i].key);
        if (time <= last + SN_TIME_EPSILON || time >= length - SN_TIME_EPSILON) continue;
        add_times(s, last, time, MOST_HALVINGS);
        last = time;
    }
    add_times(s, last, (float)length, MOST_HALVINGS);
}

static void write_path(const splitter *s, sn_travel *travel) {

    for (uint32_t i = 0; i < s->time_count; i++) {
        sinew_transform motion = motion_at(s, s->times[i]);
        sn_travel_key *key = &travel->keys[i];
        *key = (sn_travel_key){s->times[i], motion.translation, motion.rotation, 0, 0};

        if (i == 0) continue;
        sinew_quat q = key->rotation;
        if (sn_quat_dot(q, key[-1].rotation) < 0)
            key->rotation = (sinew_quat){-q.x, -q.y, -q.z, -q.w};
        key->distance =
            (float)(key[-1].distance + sn_distance(key[-1].translation, key->translation));
        if (key->time - key[-1].time > 1e-9f) key[-1].pace = 1 / (key->time - key[-1].time);
    }
    travel->key_count = s->time_count;
    travel->length = s->probe.exact->header.duration;
    uint32_t buckets = SN_BUCKETS_A_KEY * (s->time_count - 1);
    if (travel->length > SN_TIME_EPSILON) travel->buckets_a_second = buckets / travel->length;
    for (uint32_t i = 0, key = 0; i <= buckets + 1; i++) {
        while (i && key + 2 < s->time_count &&
               travel->keys[key + 1].time * travel->buckets_a_second <= i)
            key++;
        travel->buckets[i] =
            (sn_bucket){key, key + 2 < s->time_count ? travel->keys[key + 1].time : INFINITY};
    }
    travel->start = sn_travel_at(travel, 0, NULL);
    travel->end = sn_travel_at(travel, travel->length, NULL);
}

static sinew_result write_level_path(sn_travel *travel, sinew_error *error) {
    for (const sn_travel_key *key = travel->keys; key < travel->keys + travel->key_count; key++) {
        if (key->rotation.x != 0 || key->rotation.z != 0) return SINEW_OK;
    }
    ALLOCATE(travel->level, &travel->asset.arena, travel->key_count - 1, error);
    for (uint32_t i = 0; i + 1 < travel->key_count; i++) {
        const sn_travel_key *keys = &travel->keys[i];
        double ends[2][SN_LEVEL_VALUES];
        for (int k = 0; k < 2; k++) {
            sinew_vec3 t = keys[k].translation;
            const double values[] = {t.x, t.y, t.z, keys[k].rotation.y, keys[k].rotation.w};
            memcpy(ends[k], values, sizeof values);
        }
        sn_level_key *key = &travel->level[i];
        key->time = keys[0].time;
        key->end = i + 2 < travel->key_count ? keys[1].time : INFINITY;
        for (int k = 0; k < SN_LEVEL_VALUES; k++) {
            key->values[k] = ends[0][k];
            key->slopes[k] = (ends[1][k] - ends[0][k]) * keys->pace;
        }
    }
    return SINEW_OK;
}

static bool is_replaced(const splitter *s, const sinew_track *track) {
    for (uint32_t i = 0; i < s->pinned_count; i++) {
        const sinew_track *const *own = s->probe.tracks[s->pinned[i]];
        if (track == own[SN_TRANSLATION] || track == own[SN_ROTATION]) return true;
    }
    return false;
}

static sinew_result write_locked(splitter *s, const sinew_clip *like, sinew_clip **out,
                                 sinew_error *error) {
    const sinew_clip *exact = s->probe.exact;
    sinew_track *tracks =
        SN_PILE_NEW(&s->pile, sinew_track, exact->track_count + (size_t)2 * s->pinned_count);
    if (!tracks) return FAIL_MEMORY(error);
    sn_clip_parts parts = sn_clip_parts_of(exact);
    parts.tracks = tracks;
    for (uint32_t i = 0; i < exact->track_count; i++) {
        if (!is_replaced(s, &exact->tracks[i])) tracks[parts.track_count++] = exact->tracks[i];
    }
    for (uint32_t i = 0; i < s->pinned_count; i++) {
        const sinew_bone *bone = &s->probe.mesh->bones.items[s->pinned[i]];
        sinew_vec3 *translations = SN_PILE_NEW(&s->pile, sinew_vec3, s->time_count);
        sinew_quat *rotations = SN_PILE_NEW(&s->pile, sinew_quat, s->time_count);
        if (!translations || !rotations) return FAIL_MEMORY(error);
        for (uint32_t k = 0; k < s->time_count; k++) {
            sinew_transform local =
                sn_transform_relative(sn_probe_model(&s->probe, bone->parent, s->times[k]),
                                      pinned_at(s, s->pinned[i], s->times[k]));
            translations[k] = local.translation;
            rotations[k] = local.rotation;
        }
        sinew_track track = {bone->name, SINEW_CHANNEL_TRANSLATION, .key_count = s->time_count,
                             .times = s->times, .values = (const float *)translations};
        tracks[parts.track_count++] = track;
        track.channel = SINEW_CHANNEL_ROTATION;
        track.values = (const float *)rotations;
        tracks[parts.track_count++] = track;
    }
    TRY(sn_clip_build(&parts, out, error));
    return sn_clip_compress_like(like, out, error);
}

static sinew_result split(splitter *s, const sinew_clip *clip, sn_travel *travel,
                          sinew_error *error) {
    const sinew_mesh *mesh = s->probe.mesh;
    s->bone = sinew_mesh_from_skeleton(mesh, (sinew_skeleton_bone){s->settings->bone}).index;
    if (s->bone == SINEW_NONE) return FAIL(error, NOT_FOUND, "the mesh lacks the motion bone");
    uint32_t lock = s->settings->lock;
    s->lock = sn_probe_model(&s->probe, lock == SN_LOCK_IDENTITY ? SINEW_NONE : s->bone,
                             lock == SN_LOCK_FIRST_FRAME ? 0 : -1);
    ALLOCATE(s->pinned, s->pile.arena, mesh->bones.count, error);
    find_pinned(s);
    find_times(s);
    if (s->pile.failed) return FAIL_MEMORY(error);
    ALLOCATE(travel->keys, &travel->asset.arena, s->time_count, error);
    ALLOCATE(travel->buckets, &travel->asset.arena, SN_BUCKETS_A_KEY * (size_t)s->time_count + 1,
             error);
    write_path(s, travel);
    if (!sn_all_finite(travel->keys, s->time_count * (sizeof *travel->keys / sizeof(float))))
        return FAIL(error, BAD_DATA, "the motion bone's path is not finite");
    TRY(write_level_path(travel, error));
    sinew_clip *locked = NULL;
    sinew_result result = write_locked(s, clip, &locked, error);
    travel->locked = locked;
    return result;
}

sinew_result sn_travel_create(const sinew_mesh *mesh, const sinew_clip *clip,
                              const sn_travel_settings *settings, sn_travel **out,
                              sinew_error *error) {
    *out = sn_asset_create(sn_asset_allocator(clip), sizeof **out);
    if (!*out) return FAIL_MEMORY(error);
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    splitter s = {.pile.arena = &work.scratch, .settings = settings};
    sinew_result result = sn_probe_open(&s.probe, mesh, clip, &work.scratch, error);
    if (!result) result = split(&s, clip, *out, error);
    sn_probe_close(&s.probe);
    if (result) {
        sn_travel_release(*out);
        *out = NULL;
    }
    return sn_work_end(&work, result);
}

sinew_result sn_find_motion_bone(const sinew_mesh *mesh, const sinew_clip *clip, int32_t *bone,
                                 uint32_t *depth, sinew_error *error) {
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    sn_probe probe;
    sinew_result result = sn_probe_open(&probe, mesh, clip, &work.scratch, error);
    for (int32_t i = 0; !result && i < (int32_t)mesh->bones.count; i++) {
        bool shifts = sn_probe_moves(&probe, i, SN_TRANSLATION);
        if (!shifts && !sn_probe_moves(&probe, i, SN_ROTATION)) continue;
        uint32_t own = shifts ? 0 : SINEW_MAX_BONES;
        for (int32_t above = i; above > 0; above = mesh->bones.items[above].parent) own++;
        if (own >= *depth) continue;
        *depth = own;
        *bone = mesh->binding.to_skeleton[i];
    }
    sn_probe_close(&probe);
    return sn_work_end(&work, result);
}
