#ifndef SN_POSE_MODEL_SPACE_H
#define SN_POSE_MODEL_SPACE_H

#include "pose/blend.h"

/* As sn_combine, with rotations taken in model space. It needs SN_SPARE_POSES spares. */
void sn_combine_in_model_space(const sn_blender *blender, const sinew_op *op, sn_locals *pose,
                               const sn_locals *other, sn_locals *spares);

#endif
