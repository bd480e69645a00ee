/* Bones in model space, in doubles so that a take far from the origin is judged fairly. */
#ifndef SN_CLIP_COMPRESS_PROBES_H
#define SN_CLIP_COMPRESS_PROBES_H

#include "clip/compress/compressor.h"

typedef struct sn_placed {
    double columns[4][3];
} sn_placed;

/* A bone as the source has it. */
typedef struct sn_probes {
    sn_placed bone;
    double along[3]; /* Where the probe lies on each axis, as a share of that axis. */
} sn_probes;

/* `stored` is what a clip holds for the bone. `parent` is NULL for the root. */
void sn_place_bone(const sn_compressor *c, uint32_t bone, sinew_transform stored,
                   const sn_placed *parent, sn_placed *out);

/* Places a bone of the source's pose. `out` is of all the bones, and has its parent already. */
void sn_place_probes(const sn_compressor *c, uint32_t bone, sinew_transform stored, sn_probes *out);

/* The square of the largest distance; infinite if a pose is not finite. */
double sn_probe_error(const sn_probes *exact, const sn_placed *candidate);

#endif
