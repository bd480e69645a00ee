#ifndef SN_RIG_SKINNING_H
#define SN_RIG_SKINNING_H

#include "rig/mesh.h"

#include <sinew/skinning.h>

sinew_result sn_check_skin(const sinew_mesh *mesh, uint32_t skin, sinew_error *error);

/* sinew_skin_matrices for a checked skin, in the caller's floating-point mode. */
void sn_skin_matrices(const sn_kernels *kernels, const sinew_mesh *mesh, uint32_t skin,
                      const sinew_matrix *model, sinew_matrix *out);

#endif
