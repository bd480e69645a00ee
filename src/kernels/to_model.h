/* Local transforms to model matrices. Both paths follow sinew_matrix_from_transform and
 * sinew_matrix_multiply step for step, skipping only multiplications by 1, so their bits agree. */

SN_INLINE void rotation_to_basis(const vf q[4], vf m[3][4]) {
    vf x2 = vf_add(q[0], q[0]), y2 = vf_add(q[1], q[1]), z2 = vf_add(q[2], q[2]);
    vf xx = vf_mul(q[0], x2), yy = vf_mul(q[1], y2), zz = vf_mul(q[2], z2);
    vf one_less_xx = vf_sub(vf_splat(1), xx);
    m[0][0] = vf_sub(vf_sub(vf_splat(1), yy), zz);
    m[1][1] = vf_sub(one_less_xx, zz);
    m[2][2] = vf_sub(one_less_xx, yy);
    vf xy = vf_mul(q[0], y2), wz = vf_mul(q[3], z2);
    m[0][1] = vf_sub(xy, wz);
    m[1][0] = vf_add(xy, wz);
    vf xz = vf_mul(q[0], z2), wy = vf_mul(q[3], y2);
    m[0][2] = vf_add(xz, wy);
    m[2][0] = vf_sub(xz, wy);
    vf yz = vf_mul(q[1], z2), wx = vf_mul(q[3], x2);
    m[1][2] = vf_sub(yz, wx);
    m[2][1] = vf_add(yz, wx);
}

SN_INLINE void scale_basis(vf m[3][4], const vf scale[3]) {
    EACH(j, 3) {
        EACH(i, 3) m[i][j] = vf_mul(m[i][j], scale[j]);
    }
}

SN_INLINE void group_to_matrices(const sn_group *group, bool scaled, sinew_matrix out[SN_LANES]) {
    EACH_VECTOR(lane) {
        vf rows[SN_ROWS], m[3][4];
        load_rows((const float *)group + lane, SN_ROWS, rows);
        rotation_to_basis(rows + SN_ROTATION_ROW, m);
        if (scaled) scale_basis(m, rows + SN_SCALE_ROW);
        float *targets[WIDTH];
        EACH(i, WIDTH) targets[i] = (float *)&out[lane + i];
        EACH(i, 3) m[i][3] = rows[SN_TRANSLATION_ROW + i];
        vf_store_matrices(targets, 0, m);
    }
}

static void to_model(const sn_hierarchy *hierarchy, const sn_locals *pose, sinew_matrix *model) {
    bool additive = pose->rest != hierarchy->rest;
    for (uint32_t g = 0; g < hierarchy->group_count; g++) {
        sinew_matrix posed[SN_LANES];
        const sinew_matrix *locals = hierarchy->rest_matrices + g * SN_LANES;
        if (pose->live[g] || additive) {
            bool scaled = (pose->live[g] & SN_SCALE_BIT) || hierarchy->scaled[g];
            group_to_matrices(&pose->groups[g], scaled, posed);
            locals = posed;
        }
        for (uint32_t lane = 0; lane < SN_LANES; lane++) {
            sn_step step = hierarchy->steps[g * SN_LANES + lane];
            if (step.parent != SINEW_NONE) {
                multiply_matrices(&model[step.parent], &locals[lane], &model[step.bone]);
            } else if (step.bone != SINEW_NONE) {
                model[step.bone] = locals[lane];
            }
        }
    }
}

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
                load_rows(parent + 4 * SN_LANES * i, 4, row);
                m[i][j] = row_times(row, x, y, z);
                if (j == 3) m[i][j] = vf_add(m[i][j], row[3]);
            }
            SN_FORGET(parent);
        }
    }
    if (step.place != SINEW_NONE) {
        EACH(i, 3) store_rows((float *)places[step.place].elements[i], 4, m[i]);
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
