#ifndef SN_RIG_SKINNING_H
#define SN_RIG_SKINNING_H

#include "rig/mesh.h"

#include <sinew/skinning.h>

/* Writes the matrices of all skins, in the caller's floating-point mode. */
void sn_all_skin_matrices(const sn_kernels *kernels, const sinew_mesh *mesh,
                          const sinew_matrix *model, sinew_matrix *out);

#endif
