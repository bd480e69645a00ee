#include "import.h"

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/animation_optimizer.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>

#include <algorithm>
#include <cstring>

namespace offline = ozz::animation::offline;

namespace {

// What ozz's own importers set; the builder alone defaults to no i-frames.
constexpr float iframe_interval = 10;

// An SoaTransform is these ten floats, each for four joints.
constexpr size_t transform_floats = 10, lanes = 4;
static_assert(sizeof(sinew_transform) == transform_floats * sizeof(float));
static_assert(sizeof(ozz::math::SoaTransform) == lanes * sizeof(sinew_transform));

size_t soa_offset(size_t joint, size_t component) {
    return ((joint / lanes * transform_floats + component) * lanes + joint % lanes) * sizeof(float);
}

void fill_joint(const subject &s, uint32_t bone, offline::RawSkeleton::Joint &joint) {
    const auto &[t, r, scale] = s.bones[bone].reference;
    joint.name = s.bones[bone].name;
    joint.transform = {{t.x, t.y, t.z}, {r.x, r.y, r.z, r.w}, {scale.x, scale.y, scale.z}};
    for (uint32_t child = bone + 1; child < s.bone_count; child++)
        if (s.bones[child].parent == static_cast<int32_t>(bone))
            fill_joint(s, child, joint.children.emplace_back());
}

template <typename Keys> void fill_keys(const source_track &track, Keys &keys) {
    keys.resize(track.key_count);
    for (size_t i = 0; i < keys.size(); i++) {
        keys[i].time = static_cast<float>(track.times[i]);
        std::memcpy(&keys[i].value.x, track.values + i * track.width, sizeof keys[i].value);
    }
}

} // namespace

ozz_rig::ozz_rig(const subject &s) {
    offline::RawSkeleton raw;
    fill_joint(s, 0, raw.roots.emplace_back());
    skeleton_ = offline::SkeletonBuilder()(raw);
    if (!skeleton_) fail("ozz refused the skeleton");
    for (const char *name : skeleton_->joint_names())
        bone_of_joint_.push_back(static_cast<uint32_t>(sinew_mesh_find_bone(s.mesh, name).index));
}

int ozz_rig::joint_of(int32_t bone) const {
    auto joint =
        std::find(bone_of_joint_.begin(), bone_of_joint_.end(), static_cast<uint32_t>(bone));
    return static_cast<int>(joint - bone_of_joint_.begin());
}

ozz_clips ozz_rig::import_clips(const source_clip *linear, size_t count, uint32_t copies) const {
    std::vector<offline::RawAnimation> optimized(count);
    for (size_t i = 0; i < count; i++) {
        offline::RawAnimation raw;
        raw.duration = static_cast<float>(linear[i].duration);
        for (uint32_t bone : bone_of_joint_) {
            const source_track *channels = linear[i].tracks + bone * CHANNEL_COUNT;
            auto &track = raw.tracks.emplace_back();
            fill_keys(channels[SINEW_CHANNEL_TRANSLATION], track.translations);
            fill_keys(channels[SINEW_CHANNEL_ROTATION], track.rotations);
            fill_keys(channels[SINEW_CHANNEL_SCALE], track.scales);
        }
        if (!offline::AnimationOptimizer()(raw, *skeleton_, &optimized[i]))
            fail("ozz refused clip %zu of the workload", i);
    }

    offline::AnimationBuilder builder;
    builder.iframe_interval = iframe_interval;
    ozz_clips clips;
    for (size_t i = 0; i < copies * count; i++) {
        clips.push_back(builder(optimized[i % count]));
        if (!clips.back()) fail("ozz cannot build clip %zu of the workload", i % count);
    }
    return clips;
}

ozz_weights ozz_rig::import_mask(const bool *bones) const {
    float floats[ozz::animation::Skeleton::kMaxSoAJoints * lanes] = {};
    for (size_t joint = 0; joint < bone_of_joint_.size(); joint++)
        floats[joint] = bones[bone_of_joint_[joint]];
    ozz_weights weights;
    std::memcpy(&weights, floats, sizeof weights);
    return weights;
}

ozz_pose ozz_rig::import_pose(const sinew_transform *locals) const {
    ozz_pose pose(skeleton_->joint_rest_poses().begin(), skeleton_->joint_rest_poses().end());
    char *to = reinterpret_cast<char *>(pose.data());
    for (size_t joint = 0; locals && joint < bone_of_joint_.size(); joint++) {
        const char *from = reinterpret_cast<const char *>(&locals[bone_of_joint_[joint]]);
        for (size_t i = 0; i < transform_floats; i++)
            std::memcpy(to + soa_offset(joint, i), from + i * sizeof(float), sizeof(float));
    }
    return pose;
}

void ozz_rig::export_pose(const ozz_pose &pose, sinew_transform *locals) const {
    const char *from = reinterpret_cast<const char *>(pose.data());
    for (size_t joint = 0; joint < bone_of_joint_.size(); joint++) {
        char *to = reinterpret_cast<char *>(&locals[bone_of_joint_[joint]]);
        for (size_t i = 0; i < transform_floats; i++)
            std::memcpy(to + i * sizeof(float), from + soa_offset(joint, i), sizeof(float));
    }
}

void ozz_rig::export_matrices(const ozz::math::Float4x4 *matrices, sinew_matrix *model) const {
    for (size_t joint = 0; joint < bone_of_joint_.size(); joint++) {
        float columns[16];
        std::memcpy(columns, &matrices[joint], sizeof columns);
        model[bone_of_joint_[joint]] = sinew_matrix_from_columns(columns);
    }
}

ozz::math::Float4x4 ozz_matrix(const sinew_matrix &matrix) {
    float columns[16];
    sinew_matrix_to_columns(&matrix, columns);
    ozz::math::Float4x4 out;
    std::memcpy(&out, columns, sizeof columns);
    return out;
}
