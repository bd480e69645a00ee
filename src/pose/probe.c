#include "pose/probe.h"

sinew_result sn_probe_open(sn_probe *probe, const sinew_mesh *mesh, const sinew_clip *clip,
                           sn_arena *scratch, sinew_error *error) {
    *probe = (sn_probe){.mesh = mesh};
    if (!sn_skeletons_fit(clip->skeleton, mesh->skeleton))
        return sn_clip_mismatch(clip, mesh->skeleton, error);
    if (sn_clip_is_additive(clip))
        return FAIL(error, MISMATCH,
                    "clip \"%s\" is additive, so its bones have no place of their own", clip->name);
    ALLOCATE(probe->tracks, scratch, mesh->bones.count, error);
    ALLOCATE(probe->chain, scratch, mesh->bones.count, error);
    sinew_clip *exact;
    TRY(sinew_clip_decompress(clip, &exact, error));
    probe->exact = exact;
    for (const sinew_track *track = exact->tracks; track < exact->tracks + exact->bone_track_count;
         track++) {
        int32_t bone = sinew_mesh_find_bone(mesh, track->name).index;
        if (bone != SINEW_NONE) probe->tracks[bone][track->channel] = track;
    }
    return SINEW_OK;
}

void sn_probe_close(const sn_probe *probe) {
    sinew_clip_release(probe->exact);
}

sinew_transform sn_probe_model(const sn_probe *probe, int32_t bone, double time) {
    const sinew_bone *bones = probe->mesh->bones.items;
    uint32_t count = 0;
    for (; bone != SINEW_NONE; bone = bones[bone].parent) probe->chain[count++] = bone;
    sinew_transform model = sinew_transform_identity();
    while (count--) {
        sinew_transform local = bones[probe->chain[count]].reference;
        for (uint32_t channel = 0; time >= 0 && channel < SN_CHANNELS; channel++) {
            const sinew_track *track = probe->tracks[probe->chain[count]][channel];
            if (track) sn_track_sample(track, time, (float *)&local + sn_channel_row(channel));
        }
        model = sinew_transform_compose(model, local);
    }
    return model;
}

bool sn_probe_moves(const sn_probe *probe, int32_t bone, uint32_t channel) {
    const sinew_track *track = probe->tracks[bone][channel];
    if (!track) return false;
    double spread = sn_track_spread(track, sn_key_value(track, 0));
    if (channel != SN_TRANSLATION) return spread > 1e-3;
    sinew_vec3 scale = sn_probe_model(probe, probe->mesh->bones.items[bone].parent, 0).scale;
    return spread * sn_length(scale.x, scale.y, scale.z) > 1e-4 * probe->mesh->size;
}
