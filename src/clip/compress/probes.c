#include "clip/compress/probes.h"

#include "rig/groups.h"

enum { ORIGIN = 3 };

static sinew_transform with_difference(sinew_transform base, sinew_transform change) {
    sinew_vec3 t = base.translation, by = change.translation, s = base.scale;
    return (sinew_transform){{t.x + by.x, t.y + by.y, t.z + by.z},
                             sinew_quat_multiply(base.rotation, change.rotation),
                             {s.x * change.scale.x, s.y * change.scale.y, s.z * change.scale.z}};
}

static sinew_transform local_of(const sinew_clip *source, uint32_t bone, sinew_transform stored) {
    if (sn_clip_is_additive(source)) return with_difference(*sn_clip_ground(source, bone), stored);
    if (!source->ground) return stored;
    uint32_t slot = source->skeleton->slots[bone];
    const sinew_transform *ground = &source->ground[bone];
    return (sinew_transform){
        (sn_lane_is_set(source->present, slot, SN_TRANSLATION) ? &stored : ground)->translation,
        (sn_lane_is_set(source->present, slot, SN_ROTATION) ? &stored : ground)->rotation,
        (sn_lane_is_set(source->present, slot, SN_SCALE) ? &stored : ground)->scale};
}

void sn_place_bone(const sn_compressor *c, uint32_t bone, sinew_transform stored,
                   const sn_placed *parent, sn_placed *out) {
    static const sn_placed identity = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};
    sinew_matrix m = sinew_matrix_from_transform(local_of(c->source, bone, stored));
    const sn_placed above = parent ? *parent : identity;
    const double(*axes)[3] = above.columns;
    for (int j = 0; j < 4; j++) {
        for (int i = 0; i < 3; i++) {
            out->columns[j][i] = axes[0][i] * m.rows[0][j] + axes[1][i] * m.rows[1][j] +
                                 axes[2][i] * m.rows[2][j] + (j == ORIGIN ? axes[j][i] : 0);
        }
    }
}

void sn_place_probes(const sn_compressor *c, uint32_t bone, sinew_transform stored,
                     sn_probes *out) {
    const sinew_skeleton *skeleton = c->source->skeleton;
    sn_placed placed;
    sn_place_bone(c, bone, stored, bone ? &out[skeleton->bones.items[bone].parent].bone : NULL,
                  &placed);
    out[bone].bone = placed;
    const sinew_matrix *ground = &c->ground_model[bone];
    for (int j = 0; j < 3; j++) {
        const double *column = out[bone].bone.columns[j];
        double resting = sn_length(ground->rows[0][j], ground->rows[1][j], ground->rows[2][j]);
        double axis =
            sn_max(sn_length(column[0], column[1], column[2]), resting * SN_SMALLEST_PROBED_SCALE);
        out[bone].along[j] = axis > 0 ? c->options.model_size * SN_PROBE_SHARE / axis : 0;
    }
}

double sn_probe_error(const sn_probes *exact, const sn_placed *candidate) {
    const double(*a)[3] = exact->bone.columns, (*b)[3] = candidate->columns;
    double worst = 0;
    for (int j = 0; j < 4; j++) {
        double along = j == ORIGIN ? 0 : exact->along[j], squared = 0;
        for (int i = 0; i < 3; i++) {
            double apart = (a[ORIGIN][i] - b[ORIGIN][i]) + (a[j][i] - b[j][i]) * along;
            squared += apart * apart;
        }
        worst = isnan(squared) ? INFINITY : sn_max(worst, squared);
    }
    return worst;
}
