/* Samples a few bones of a clip, one track at a time, for work that is done once. */
#ifndef SN_POSE_PROBE_H
#define SN_POSE_PROBE_H

#include "clip/clip.h"
#include "rig/mesh.h"

/* How closely a foot is watched for its contacts. */
enum { SN_CONTACT_SAMPLES_A_SECOND = 120, SN_MOST_CONTACT_SAMPLES = 1 << 20 };

typedef struct sn_probe {
    const sinew_mesh *mesh;
    const sinew_clip *exact;
    const sinew_track *(*tracks)[SN_CHANNELS]; /* Per mesh bone; NULL where it has none. */
    int32_t *chain;
} sn_probe;

/* Close it even if this fails. */
sinew_result sn_probe_open(sn_probe *probe, const sinew_mesh *mesh, const sinew_clip *clip,
                           sn_arena *scratch, sinew_error *error);
void sn_probe_close(const sn_probe *probe);

/* Bones are the mesh's. A negative time is the reference pose, and no bone is the identity. */
sinew_transform sn_probe_model(const sn_probe *probe, int32_t bone, double time);

/* Whether the channel changes by more than rounding. */
bool sn_probe_moves(const sn_probe *probe, int32_t bone, uint32_t channel);

#endif
