/* A mesh as the shaders read it. */
#ifndef SGPU_TABLES_H
#define SGPU_TABLES_H

#include "support.h"

/* The shaders' push constants. All but the counts say where a table starts, in its own items. */
typedef struct sgpu_push {
    uint32_t count;       /* Of the page's characters. */
    uint32_t ancestors;   /* Words: for each round r and bone, the bone 2^r levels up. */
    uint32_t joint_bones; /* Words. */
    uint32_t inverse_binds, vertices; /* Quads. */
    uint32_t vertex_count;
    uint32_t influences;  /* Pairs of words: a joint among those of all skins, and its weight. */
    uint32_t offsets;     /* Quads, two for each: a position and its morph, and a normal. */
    uint32_t morph_count; /* 0 if no vertex is morphed. */
} sgpu_push;

typedef struct sgpu_tables {
    sgpu_push push;
    uint32_t rounds;
    uint32_t plain_bones; /* As sgpu_translator has it. */
    uint64_t bytes;
} sgpu_tables;

sgpu_tables sgpu_tables_lay_out(const sinew_mesh *mesh, bool with_vertices);
void sgpu_tables_write(const sgpu_tables *tables, const sinew_mesh *mesh, sgpu_quad *out);

#endif
