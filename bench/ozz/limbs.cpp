// The two-bone workload as a user of ozz writes it.
#include "../limbs.h"
#include "job.h"

#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/base/maths/simd_quaternion.h>

using namespace ozz::animation;
using namespace ozz::math;
using ozz::make_span;

namespace {

struct joint_range {
    int from, to;
};

struct chain {
    int root, middle, end;
    std::vector<joint_range> ranges; // Converting these in turn gives the three their matrices.
};

// The joints above `end` and no others, as runs of consecutive joints.
std::vector<joint_range> ranges_above(const Skeleton &skeleton, int end) {
    std::vector<joint_range> ranges;
    for (int joint = end; joint != Skeleton::kNoParent; joint = skeleton.joint_parents()[joint]) {
        if (!ranges.empty() && ranges.front().from == joint + 1)
            ranges.front().from = joint;
        else
            ranges.insert(ranges.begin(), {joint, joint});
    }
    return ranges;
}

SimdFloat4 load(const sinew_vec3 &v) {
    return simd_float4::Load3PtrU(&v.x);
}

// A joint's rotation is one lane of four vectors, so it is turned by way of a transposition.
void turn(ozz_pose &pose, int joint, const SimdQuaternion &correction) {
    SimdFloat4 *lanes = &pose[joint / 4].rotation.x, rotations[4];
    Transpose4x4(lanes, rotations);
    rotations[joint % 4] = (SimdQuaternion{rotations[joint % 4]} * correction).xyzw;
    Transpose4x4(rotations, lanes);
}

class limb_job : public job {
  public:
    limb_job(const ozz_rig &rig, const workload &w, bool ancestors_only)
        : rig_(rig), given_(*w.limbs), poses_(given_.count), model_(w.subject->bone_count) {
        for (int k = 0; k < LIMB_COUNT; k++) {
            const limb &l = w.subject->limbs[k];
            int end = rig.joint_of(l.end);
            chains_[k] = {rig.joint_of(l.root), rig.joint_of(l.middle), end, {{0, end}}};
            if (ancestors_only) chains_[k].ranges = ranges_above(rig.skeleton(), end);
        }
    }

    void seek() override {
        for (uint32_t i = 0; i < given_.count; i++)
            poses_[i] = rig_.import_pose(given_.items[i].locals);
    }

    void run(uint32_t first, uint32_t count) override {
        for (uint32_t item = first; item < first + count; item++) {
            const chain &c = convert(item);
            solve(item, model_[c.root], model_[c.middle], model_[c.end]);
        }
    }

    void read(uint32_t item, void *out) const override {
        rig_.export_pose(poses_[item / LIMB_COUNT], static_cast<sinew_transform *>(out));
    }

  protected:
    const chain &convert(uint32_t item) {
        const chain &c = chains_[item % LIMB_COUNT];
        LocalToModelJob conversion;
        conversion.skeleton = &rig_.skeleton();
        conversion.input = make_span(poses_[item / LIMB_COUNT]);
        conversion.output = make_span(model_);
        for (joint_range range : c.ranges) {
            conversion.from = range.from;
            conversion.to = range.to;
            run_job(conversion);
        }
        return c;
    }

    void solve(uint32_t item, const Float4x4 &root, const Float4x4 &middle, const Float4x4 &end) {
        uint32_t pose = item / LIMB_COUNT, k = item % LIMB_COUNT;
        const limb_goal &r = given_.items[pose].goals[k];
        SimdQuaternion root_correction, middle_correction;
        IKTwoBoneJob ik;
        ik.target = load(r.target);
        ik.pole_vector = load(r.pole_direction);
        ik.mid_axis = load(r.opening_axis);
        ik.start_joint = &root;
        ik.mid_joint = &middle;
        ik.end_joint = &end;
        ik.start_joint_correction = &root_correction;
        ik.mid_joint_correction = &middle_correction;
        run_job(ik);
        turn(poses_[pose], chains_[k].root, root_correction);
        turn(poses_[pose], chains_[k].middle, middle_correction);
    }

    const ozz_rig &rig_;
    const limb_poses &given_;
    chain chains_[LIMB_COUNT];
    std::vector<ozz_pose> poses_;
    std::vector<Float4x4> model_;
};

// Its matrices are worked out before the clock starts.
class prepared_limb_job : public limb_job {
  public:
    prepared_limb_job(const ozz_rig &rig, const workload &w)
        : limb_job(rig, w, true), matrices_(w.desc.items) {
    }

    void seek() override {
        limb_job::seek();
        for (uint32_t item = 0; item < matrices_.size(); item++) {
            const chain &c = convert(item);
            matrices_[item] = {model_[c.root], model_[c.middle], model_[c.end]};
        }
    }

    void run(uint32_t first, uint32_t count) override {
        for (uint32_t item = first; item < first + count; item++)
            solve(item, matrices_[item].root, matrices_[item].middle, matrices_[item].end);
    }

  private:
    struct joints {
        Float4x4 root, middle, end;
    };
    std::vector<joints> matrices_;
};

} // namespace

job *start_limb_job(const ozz_rig &rig, const workload &w, uint32_t variant) {
    if (w.desc.playback == PREPARED) return variant == 0 ? new prepared_limb_job(rig, w) : nullptr;
    return variant < 2 ? new limb_job(rig, w, variant == 1) : nullptr;
}
