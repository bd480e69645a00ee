/* Local transforms to model matrices, for one character. */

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
