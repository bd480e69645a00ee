/* Local transforms to model matrices, with a character in each lane. */

/* Four slots of a batch, turned so that each lane is a character. */
typedef struct turned_slots {
    vf rows[SN_ROWS][4];
} turned_slots;

SN_INLINE void turn_channel(const float *const poses[WIDTH], uint32_t slot, uint32_t channel,
                            turned_slots *out) {
    size_t start = (size_t)(slot / SN_LANES) * SN_ROWS * SN_LANES + slot % SN_LANES;
    EACH(i, sn_channel_width(channel)) {
        uint32_t row = sn_channel_row(channel) + i;
        vf_load_columns(poses, start + row * SN_LANES, out->rows[row]);
    }
}

/* A slot's local matrices. Channels that are not `live` come from the reference pose. */
SN_INLINE void batch_local(const sn_hierarchy *hierarchy, const turned_slots *turned, uint32_t slot,
                           unsigned live, vf m[3][4]) {
    const sinew_matrix *rest = &hierarchy->rest_matrices[slot];
    uint32_t at = slot % 4, group = slot / SN_LANES, lane = slot % SN_LANES;
    if (live & SN_ROTATION_BIT) {
        vf q[4], scale[3];
        EACH(i, 4) q[i] = turned->rows[SN_ROTATION_ROW + i][at];
        rotation_to_basis(q, m);
        if (live & SN_SCALE_BIT) {
            EACH(i, 3) scale[i] = turned->rows[SN_SCALE_ROW + i][at];
            scale_basis(m, scale);
        } else if (hierarchy->scaled[group] >> lane & 1) {
            EACH(i, 3) scale[i] = vf_splat(hierarchy->rest[group].rows[SN_SCALE_ROW + i][lane]);
            scale_basis(m, scale);
        }
    } else {
        EACH(i, 3) {
            EACH(j, 3) m[i][j] = vf_splat(rest->rows[i][j]);
        }
    }
    EACH(i, 3) {
        m[i][3] = live & SN_TRANSLATION_BIT ? turned->rows[SN_TRANSLATION_ROW + i][at]
                                            : vf_splat(rest->rows[i][3]);
    }
}

/* A column at a time, which fits the registers. The parent is read whole before anything is
 * written, so a last child may take its place. */
SN_INLINE void batch_step(sn_step step, vf m[3][4], sn_place *places, float *const models[WIDTH]) {
    if (step.parent != SINEW_NONE) {
        const float *parent = (const float *)&places[step.parent_place];
        EACH(j, 4) {
            vf x = m[0][j], y = m[1][j], z = m[2][j];
            EACH(i, 3) {
                vf row[4];
                EACH(k, 4) row[k] = vf_load(parent + (4 * i + k) * WIDTH);
                m[i][j] = row_times(row, x, y, z);
                if (j == 3) m[i][j] = vf_add(m[i][j], row[3]);
            }
            SN_FORGET(parent);
        }
    }
    if (step.place != SINEW_NONE) {
        EACH(k, 12) vf_store(places[step.place].elements + k * WIDTH, m[k / 4][k % 4]);
    }
    vf_store_matrices(models, (size_t)step.bone * 12, m);
}

static void to_model_batch(const sn_hierarchy *hierarchy, const sn_batch *batch, sn_place *places) {
    const float *inputs[WIDTH];
    float *outputs[WIDTH];
    bool prefetching = batch->upcoming[0] != NULL;
    EACH(i, WIDTH) {
        inputs[i] = (const float *)batch->poses[i]->groups;
        outputs[i] = (float *)batch->models[i];
    }
    for (uint32_t first = 0; first < hierarchy->slot_count; first += 4) {
        unsigned live = 0;
        EACH(i, WIDTH) live |= batch->poses[i]->live[first / SN_LANES];
        /* The reference matrices have the reference scale multiplied in. */
        if (live & SN_SCALE_BIT) live |= SN_ROTATION_BIT;

        turned_slots turned;
        EACH(channel, SN_CHANNELS) {
            if (live >> channel & 1) turn_channel(inputs, first, channel, &turned);
        }
        for (uint32_t slot = first; slot < first + 4; slot++) {
            sn_step step = hierarchy->steps[slot];
            if (step.bone == SINEW_NONE) continue;
            /* A crowd's matrices outgrow the cache, and writing them is what it waits for. */
            if (prefetching) {
                EACH(i, WIDTH) sn_prefetch(batch->upcoming[i], slot * sizeof(sinew_matrix));
            }
            vf local[3][4];
            batch_local(hierarchy, &turned, slot, live, local);
            batch_step(step, local, places, outputs);
        }
    }
}
