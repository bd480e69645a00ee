/* Prints one pose of a mesh: joints, morph weights and, on request, skinned vertices. */
#ifndef SINEW_CLI_SAMPLE_H
#define SINEW_CLI_SAMPLE_H

#include "json.h"

#include <sinew/sinew.h>

typedef struct cli_sample {
    const sinew_mesh *mesh;
    const sinew_matrix *model;
    const float *morph_weights;
    sinew_isa isa;
    bool vertices;
} cli_sample;

/* Adds "joints", "morphs" and "meshes" to the open object. */
sinew_result cli_json_sample(cli_json *json, const cli_sample *sample, sinew_error *error);

sinew_result cli_print_sample(const cli_sample *sample, sinew_error *error);

/* The glTF node that a tag stands for, or -1. */
static inline int64_t cli_node(uint32_t tag) {
    return (int64_t)tag - 1;
}

#endif
