// Turns the subject into ozz's types, with ozz's default import settings.
#ifndef BENCH_OZZ_IMPORT_H
#define BENCH_OZZ_IMPORT_H

#include "../contender.h"

#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_math.h>
#include <ozz/base/maths/soa_transform.h>
#include <ozz/base/memory/unique_ptr.h>

#include <vector>

using ozz_pose = std::vector<ozz::math::SoaTransform>;
using ozz_clips = std::vector<ozz::unique_ptr<ozz::animation::Animation>>;

struct ozz_weights {
    ozz::math::SimdFloat4 soa[ozz::animation::Skeleton::kMaxSoAJoints];
};

// ozz orders joints depth first, which a mesh need not.
class ozz_rig {
  public:
    explicit ozz_rig(const subject &s);

    const ozz::animation::Skeleton &skeleton() const {
        return *skeleton_;
    }

    int joint_of(int32_t bone) const;

    ozz_clips import_clips(const source_clip *linear, size_t count, uint32_t copies) const;
    // 1 for each joint that is set, and otherwise 0.
    ozz_weights import_mask(const bool *bones) const;
    ozz_pose import_pose(const sinew_transform *locals) const;
    void export_pose(const ozz_pose &pose, sinew_transform *locals) const;
    void export_matrices(const ozz::math::Float4x4 *matrices, sinew_matrix *model) const;

  private:
    ozz::unique_ptr<ozz::animation::Skeleton> skeleton_;
    std::vector<uint32_t> bone_of_joint_;
};

ozz::math::Float4x4 ozz_matrix(const sinew_matrix &matrix);

#endif
