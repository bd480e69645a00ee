// The workloads as a user of ozz writes them.
#include "../recording.h"
#include "job.h"

#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/base/containers/vector.h>
#include <ozz/base/memory/allocator.h>
#include <ozz/geometry/runtime/skinning_job.h>

#include <algorithm>
#include <optional>

using namespace ozz::animation;
using ozz::make_span;
using ozz::math::Float4x4;

namespace {

class counting_ozz_allocator : public ozz::memory::Allocator {
  public:
    void *Allocate(size_t size, size_t alignment) override {
        total.allocations++;
        total.bytes += size;
        return inner->Allocate(size, alignment);
    }
    void Deallocate(void *memory) override {
        inner->Deallocate(memory);
    }

    ozz::memory::Allocator *inner = nullptr;
    tally total = {};
};

counting_ozz_allocator allocator;
std::optional<ozz_rig> rig;

void local_to_model(const ozz_pose &pose, Float4x4 *matrices) {
    LocalToModelJob conversion;
    conversion.skeleton = &rig->skeleton();
    conversion.input = make_span(pose);
    conversion.output = {matrices, static_cast<size_t>(rig->skeleton().num_joints())};
    run_job(conversion);
}

class pose_job : public job {
  public:
    explicit pose_job(const workload &w)
        : w_(w), joints_(w.subject->bone_count), layers_(w.layer_count), contexts_(w.layer_count),
          local_(rig->import_pose(nullptr)) {
        for (uint32_t k = 0; k < w.desc.inputs; k++) inputs_[k] = rig->import_pose(w.poses[k]);
        if (w.layers) clips_ = rig->import_clips(w.set->linear, SET_SIZE, w.desc.copies);
        // A context caches the keys around its last time, so each playing layer needs its own.
        for (auto &context : contexts_) context.Resize(static_cast<int>(joints_));
        if (w.desc.kind == TO_MODEL || w.desc.kind == CROWD)
            matrices_ = static_cast<Float4x4 *>(new_array(w.desc.outputs, joints_ * 64));
    }
    ~pose_job() override {
        free_array(matrices_);
    }

    void seek() override {
        for (size_t i = 0; i < layers_.size(); i++) {
            const layer &l = w_.layers[i];
            const Animation *clip = clips_[l.clip].get();
            layers_[i] = {clip, static_cast<float>(l.time / clip->duration()), l.weight};
        }
    }

    void run(uint32_t first, uint32_t count) override {
        for (uint32_t item = first; item < first + count; item++) {
            if (w_.desc.kind == SAMPLE) sample(item, local_);
            if (w_.desc.kind == BLEND) blend(w_.weights);
            if (w_.desc.kind == TO_MODEL) local_to_model(inputs_[0], output(item));
            if (w_.desc.kind == CROWD) animate(item);
        }
    }

    void read(uint32_t item, void *out) const override {
        if (matrices_)
            rig->export_matrices(output(item), static_cast<sinew_matrix *>(out));
        else
            rig->export_pose(local_, static_cast<sinew_transform *>(out));
    }

    uint64_t clip_bytes() const {
        uint64_t bytes = 0;
        for (size_t i = 0; i < SET_SIZE; i++) bytes += clips_[i]->size();
        return bytes;
    }

  private:
    struct playing {
        const Animation *clip;
        float ratio, weight;
    };

    Float4x4 *output(uint32_t item) const {
        return matrices_ + item % w_.desc.outputs * joints_;
    }

    void sample(size_t index, ozz_pose &pose) {
        SamplingJob sampling;
        sampling.animation = layers_[index].clip;
        sampling.context = &contexts_[index];
        sampling.ratio = layers_[index].ratio;
        sampling.output = make_span(pose);
        run_job(sampling);
    }

    void blend(const float *weights) {
        BlendingJob::Layer layers[MAX_INPUTS];
        for (uint32_t k = 0; k < w_.desc.inputs; k++) {
            layers[k].weight = weights[k];
            layers[k].transform = make_span(inputs_[k]);
        }
        BlendingJob blending;
        blending.layers = {layers, w_.desc.inputs};
        blending.rest_pose = rig->skeleton().joint_rest_poses();
        blending.output = make_span(local_);
        run_job(blending);
    }

    void animate(uint32_t character) {
        float weights[MAX_INPUTS] = {};
        for (uint32_t k = 0; k < w_.desc.inputs; k++) {
            size_t index = size_t{character} * w_.desc.inputs + k;
            sample(index, inputs_[k]);
            weights[k] = layers_[index].weight;
        }
        blend(weights);
        local_to_model(local_, output(character));
    }

    const workload &w_;
    size_t joints_;
    ozz_clips clips_;
    std::vector<playing> layers_;
    ozz::vector<SamplingJob::Context> contexts_; // Through ozz's allocator, to be counted as state.
    ozz_pose inputs_[MAX_INPUTS], local_;
    Float4x4 *matrices_ = nullptr;
};

// Plays what the recording says, with no logic.
class game_job : public job {
  public:
    explicit game_job(const workload &w)
        : w_(w), joints_(w.subject->bone_count),
          clips_(rig->import_clips(w.game->shown, GAME_CLIPS, 1)),
          contexts_(size_t{w.desc.items} * GAME_CLIPS), mask_(rig->import_mask(w.game->masked)),
          rest_of_mask_(mask_), local_(rig->import_pose(nullptr)),
          matrices_(static_cast<Float4x4 *>(new_array(w.desc.items, joints_ * 64))) {
        for (ozz_pose &pose : sampled_) pose = local_;
        // One for each clip, so that none is thrown away when a blend space moves to other clips.
        for (auto &context : contexts_) context.Resize(static_cast<int>(joints_));
    }
    ~game_job() override {
        free_array(matrices_);
    }

    void run(uint32_t first, uint32_t count) override {
        for (uint32_t item = first; item < first + count; item++) animate(item);
    }

    void read(uint32_t item, void *out) const override {
        rig->export_matrices(matrices_ + item * joints_, static_cast<sinew_matrix *>(out));
    }

  private:
    BlendingJob::Layer sample(size_t character, const layer &l, ozz_pose &pose) {
        SamplingJob sampling;
        sampling.animation = clips_[l.clip].get();
        sampling.context = &contexts_[character * GAME_CLIPS + l.clip];
        sampling.ratio = static_cast<float>(l.time) / sampling.animation->duration();
        sampling.output = make_span(pose);
        run_job(sampling);
        return {l.weight, make_span(pose), {}};
    }

    void animate(size_t character) {
        const shot &s = w_.recording->shots[character];
        BlendingJob::Layer layers[MAX_GAITS + 1];
        size_t count = 0;
        for (; count < s.gait_count; count++)
            layers[count] = sample(character, s.gaits[count], sampled_[count]);
        if (s.montage.weight > 0) {
            namespace simd = ozz::math::simd_float4;
            for (size_t i = 0; i < local_.size(); i++)
                rest_of_mask_.soa[i] = simd::one() - mask_.soa[i] * simd::Load1(s.montage.weight);
            for (size_t k = 0; k < count; k++) layers[k].joint_weights = rest_of_mask_.soa;
            layers[count] = sample(character, s.montage, sampled_[count]);
            layers[count++].joint_weights = mask_.soa;
        }
        BlendingJob::Layer additive = sample(character, s.additive, sampled_[count]);

        BlendingJob blending;
        blending.layers = {layers, count};
        blending.additive_layers = {&additive, 1};
        blending.rest_pose = rig->skeleton().joint_rest_poses();
        blending.output = make_span(local_);
        run_job(blending);
        local_to_model(local_, matrices_ + character * joints_);
    }

    const workload &w_;
    size_t joints_;
    ozz_clips clips_;
    ozz::vector<SamplingJob::Context> contexts_;
    ozz_weights mask_, rest_of_mask_;
    ozz_pose sampled_[MAX_GAITS + 2], local_;
    Float4x4 *matrices_;
};

// Vertices that ozz skins with one count of influences.
struct skin_part {
    std::vector<uint32_t> vertices;
    std::vector<uint16_t> joints;
    std::vector<float> weights; // All but each vertex's last, which ozz works out.
    std::vector<float> positions, normals, skinned_positions, skinned_normals;

    void add(const sinew_surface &surface, uint32_t vertex, size_t influences) {
        size_t first = size_t{vertex} * surface.influence_count;
        const sinew_vec3 &p = surface.positions[vertex], &n = surface.normals[vertex];
        vertices.push_back(vertex);
        joints.insert(joints.end(), surface.joints + first, surface.joints + first + influences);
        weights.insert(weights.end(), surface.weights + first,
                       surface.weights + first + influences - 1);
        positions.insert(positions.end(), {p.x, p.y, p.z});
        normals.insert(normals.end(), {n.x, n.y, n.z});
        skinned_positions.resize(positions.size());
        skinned_normals.resize(normals.size());
    }

    void skin(const std::vector<Float4x4> &palette) {
        size_t influences = joints.size() / vertices.size();
        ozz::geometry::SkinningJob skinning;
        skinning.vertex_count = static_cast<int>(vertices.size());
        skinning.influences_count = static_cast<int>(influences);
        skinning.joint_matrices = make_span(palette);
        skinning.joint_indices = make_span(joints);
        skinning.joint_indices_stride = influences * sizeof(uint16_t);
        skinning.joint_weights = make_span(weights);
        skinning.joint_weights_stride = (influences - 1) * sizeof(float);
        skinning.in_positions = make_span(positions);
        skinning.in_normals = make_span(normals);
        skinning.out_positions = make_span(skinned_positions);
        skinning.out_normals = make_span(skinned_normals);
        skinning.in_positions_stride = skinning.in_normals_stride = sizeof(sinew_vec3);
        skinning.out_positions_stride = skinning.out_normals_stride = sizeof(sinew_vec3);
        run_job(skinning);
    }
};

class skin_job : public job {
  public:
    // Splitting the mesh by count of influences is what ozz's own samples do.
    skin_job(const workload &w, bool split)
        : vertex_count_(w.surface.vertex_count), parts_(w.surface.influence_count) {
        for (uint32_t i = 0; i < w.joint_count; i++) palette_.push_back(ozz_matrix(w.palette[i]));
        for (uint32_t vertex = 0; vertex < vertex_count_; vertex++) {
            size_t influences = parts_.size();
            const float *weights = w.surface.weights + vertex * influences;
            while (split && influences > 1 && weights[influences - 1] == 0) influences--;
            parts_[influences - 1].add(w.surface, vertex, influences);
        }
    }

    void run(uint32_t, uint32_t count) override {
        for (uint32_t item = 0; item < count; item++)
            for (skin_part &part : parts_)
                if (!part.vertices.empty()) part.skin(palette_);
    }

    void read(uint32_t, void *out) const override {
        auto *positions = static_cast<sinew_vec3 *>(out), *normals = positions + vertex_count_;
        for (const skin_part &part : parts_) {
            for (size_t i = 0; i < part.vertices.size(); i++) {
                const float *p = &part.skinned_positions[3 * i], *n = &part.skinned_normals[3 * i];
                positions[part.vertices[i]] = {p[0], p[1], p[2]};
                normals[part.vertices[i]] = {n[0], n[1], n[2]};
            }
        }
    }

  private:
    uint32_t vertex_count_;
    std::vector<skin_part> parts_;
    std::vector<Float4x4> palette_;
};

void *start(const workload *w, uint32_t variant) {
    job *made = nullptr;
    if (w->desc.kind == SKIN) {
        if (variant == 0) made = new skin_job(*w, w->desc.playback == PREPARED);
    } else if (w->desc.kind == LIMBS) {
        made = start_limb_job(*rig, *w, variant);
    } else if (variant == 0) {
        made = w->desc.kind == GAME ? static_cast<job *>(new game_job(*w)) : new pose_job(*w);
    }
    return made;
}

job *as_job(void *context) {
    return static_cast<job *>(context);
}

contender describe(const subject &s) {
    contender c = {};
    c.name = "ozz";
    c.linear_keys_only = true;
    c.between_keys = c.between_layers = NLERP;
    // It aims at 1 mm whatever the size, but rounds keys to 16 bits and promises no bound.
    c.sampling_tolerance = std::max(1e-2, 0.01 / s.size);
    c.reach_tolerance = 1e-3; // It takes arc cosines, which lose digits in a straight limb.
    c.one_blend = true;
    c.start = start;
    c.finish = [](void *j) { delete as_job(j); };
    c.seek = [](void *j) { as_job(j)->seek(); };
    c.run = [](void *j, uint32_t first, uint32_t count) { as_job(j)->run(first, count); };
    c.read = [](void *j, uint32_t item, void *out) { as_job(j)->read(item, out); };
    c.clip_bytes = [](void *j) { return static_cast<pose_job *>(as_job(j))->clip_bytes(); };
    c.allocated = [] { return allocator.total; };
    return c;
}

} // namespace

const contender *peer_open(const subject *s) {
    if (s->bone_count > Skeleton::kMaxJoints) {
        note("no baseline: ozz takes at most %d joints", int{Skeleton::kMaxJoints});
        return nullptr;
    }
    static contender ozz_contender;
    ozz_contender = describe(*s);
    allocator.inner = ozz::memory::SetDefaulAllocator(&allocator);
    rig.emplace(*s);
    return &ozz_contender;
}

void peer_close(void) {
    rig.reset();
    ozz::memory::SetDefaulAllocator(allocator.inner);
}
