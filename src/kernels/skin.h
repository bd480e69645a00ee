/* Skin matrices, morphs and linear blend skinning. */

static void skin_matrices(const sinew_matrix *model, const int32_t *bones,
                          const sinew_matrix *inverse_binds, uint32_t count, sinew_matrix *out) {
    for (uint32_t i = 0; i < count; i++)
        multiply_matrices(&model[bones[i]], &inverse_binds[i], &out[i]);
}

static void add_scaled(float *values, const float *offsets, float weight, size_t count) {
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH) {
        vf moved = vf_add_product(vf_load(values + i), vf_load(offsets + i), vf_splat(weight));
        vf_store(values + i, moved);
    }
    for (; i < count; i++) values[i] += offsets[i] * weight;
}

SN_INLINE void blend_matrices(const sn_skin_blocks *blocks, uint32_t block, uint32_t lane,
                              const sinew_matrix *matrices, vf m[3][4]) {
    size_t item = blocks->starts[block], end = blocks->starts[block + 1];
    const sinew_matrix *joint = &matrices[blocks->joints[item]];
    vf weight = vf_load(blocks->weights + item * SN_LANES + lane);
    EACH(k, 12) m[k / 4][k % 4] = vf_mul(vf_splat(joint->rows[k / 4][k % 4]), weight);
    for (item++; item < end; item++) {
        joint = &matrices[blocks->joints[item]];
        weight = vf_load(blocks->weights + item * SN_LANES + lane);
        EACH(k, 12) {
            vf element = vf_splat(joint->rows[k / 4][k % 4]);
            m[k / 4][k % 4] = vf_add_product(m[k / 4][k % 4], element, weight);
        }
    }
}

/* Skins the eight vertices that start at float `offset` of the arrays. */
SN_INLINE void skin_block(const sn_skin_blocks *blocks, uint32_t block,
                          const sinew_matrix *matrices, const sn_vertex_arrays *vertices,
                          size_t offset) {
    EACH_VECTOR(lane) {
        size_t at = offset + 3 * lane;
        vf m[3][4], in[3], out[3];
        blend_matrices(blocks, block, lane, matrices, m);
        vf_load_triples(vertices->positions + at, in);
        EACH(i, 3) out[i] = vf_add(row_times(m[i], in[0], in[1], in[2]), m[i][3]);
        vf_store_triples(vertices->out_positions + at, out);
        if (!vertices->normals) continue;
        vf_load_triples(vertices->normals + at, in);
        EACH(i, 3) out[i] = row_times(m[i], in[0], in[1], in[2]);
        vf_store_triples(vertices->out_normals + at, out);
    }
}

static void skin(const sn_skin_blocks *skin_blocks, const sinew_matrix *matrices,
                 const sn_vertex_arrays *vertex_arrays) {
    /* Copies, which the stores cannot alias. */
    const sn_skin_blocks blocks = *skin_blocks;
    const sn_vertex_arrays vertices = *vertex_arrays;
    uint32_t whole = vertices.count / SN_LANES;
    for (uint32_t block = 0; block < whole; block++)
        skin_block(&blocks, block, matrices, &vertices, (size_t)block * 3 * SN_LANES);

    /* The last few go through a copy, to stay inside the caller's arrays. */
    size_t at = (size_t)whole * 3 * SN_LANES, bytes = vertices.count % SN_LANES * sizeof(float[3]);
    if (bytes == 0) return;
    float positions[3 * SN_LANES] = {0}, normals[3 * SN_LANES] = {0};
    memcpy(positions, vertices.positions + at, bytes);
    if (vertices.normals) memcpy(normals, vertices.normals + at, bytes);
    sn_vertex_arrays tail = {positions, normals, positions, normals, SN_LANES};
    skin_block(&blocks, whole, matrices, &tail, 0);
    memcpy(vertices.out_positions + at, positions, bytes);
    if (vertices.normals) memcpy(vertices.out_normals + at, normals, bytes);
}
