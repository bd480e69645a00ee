/* Each file in isa/ defines its wrappers and then includes this, which compiles every kernel with
 * them. Kernels use no fused multiply-add and no estimates, and never combine lanes, so their
 * results do not depend on the instruction set or its width. */
#include "kernels/kernels.h"

#include "kernels/lanes.h"

#include "kernels/basis.h"
#include "kernels/keys.h"
#include "kernels/matrix.h"

#include "kernels/combine.h"
#include "kernels/descend.h"
#include "kernels/skin.h"
#include "kernels/sum.h"
#include "kernels/to_model.h"
#include "kernels/to_model_batch.h"

#define KERNELS_WITH(batch_kernel, characters, half)                                          \
    {                                                                                         \
        .sum_poses = sum_poses, .sum_clips = sum_clips, .sum_fitting = sum_fitting,           \
        .keep_lanes = keep_lanes, .layer = layer, .add = add, .subtract = subtract,           \
        .to_model = to_model, .to_model_batch = (batch_kernel), .batch_size = (characters),   \
        .narrower = (half), .descend = descend, .skin_matrices = skin_matrices, .skin = skin, \
        .add_scaled = add_scaled                                                              \
    }

const sn_kernels KERNEL_TABLE = KERNELS_WITH(to_model_batch, WIDTH, NULL);
