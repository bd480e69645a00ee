// Runs a character's steps for one bone. No step looks at another bone.

layout(binding = BINDING_PLANS, std430) readonly buffer Plans { uvec4 plans[]; };

struct Local {
    vec3 translation;
    vec4 rotation;
    vec3 scale;
};

struct Sum {
    Local total;
    float weight;
};

struct Bone {
    uint index, slot, mode;
    Local rest;
    float rest_length;
};

const Local NO_DIFFERENCE = Local(vec3(0), vec4(0, 0, 0, 1), vec3(1));
const Sum EMPTY = Sum(Local(vec3(0), vec4(0), vec3(0)), 0.0);

vec4 bone_row(uint row, uint bone) {
    return uintBitsToFloat(table_quads[row * BONES + bone]);
}

Bone load_bone(uint index) {
    vec4 translation = bone_row(ROW_REST, index);
    uvec4 last = table_quads[(ROW_REST + 2u) * BONES + index];
    Local rest = Local(translation.xyz, bone_row(ROW_REST + 1u, index), uintBitsToFloat(last.xyz));
    return Bone(index, last.w & 0xffffu, last.w >> MODE_SHIFT, rest, translation.w);
}

Local rest_of(Bone bone, bool additive) {
    return additive ? NO_DIFFERENCE : bone.rest;
}

Channel channel_of(uvec4 step, uvec4 record, uint slot, uint channel) {
    uvec2 entry = library_pairs[record.x / 2u + slot / LANES * 3u + channel];
    uint lane = slot % LANES, from = step.y + (entry.x >> 8);
    return Channel(entry.x & 0xffu, lane, record.y + entry.y / 4u + lane, from, from + record.z,
                   uintBitsToFloat(step.z));
}

// The mesh's bone length over the clip's, for a bone whose translation is scaled.
float length_ratio(Bone bone, uint lengths) {
    float theirs =
        lengths != 0u ? library_float(lengths + bone.slot) : bone_row(ROW_SKELETON, bone.index).w;
    return theirs > SMALLEST_SCALE ? bone.rest_length / theirs : 1.0;
}

Local sample_clip(uvec4 step, Bone bone) {
    bool additive = (step.x & STEP_ADDITIVE) != 0u;
    uvec4 record = library_quads[step.x >> STEP_SHIFT];
    Local value = rest_of(bone, additive);
    bvec3 given = bvec3(true);
    float ratio = 1.0;
    if ((step.x & STEP_FIT) != 0u) {
        if (bone.slot / LANES >= record.w) return value;
        uvec4 more = library_quads[(step.x >> STEP_SHIFT) + 1u];
        uint bits = library_words[more.x + bone.slot / LANES] >> bone.slot % LANES;
        given = notEqual(uvec3(bits, bits >> 8, bits >> 16) & 1u, uvec3(0));
        given.x = given.x && bone.mode != MODE_REFERENCE;
        if (given.x && bone.mode == MODE_SCALED) ratio = length_ratio(bone, more.y);
        if (!additive) {
            if (given.x) value.translation = bone_row(ROW_SKELETON, bone.index).xyz;
            if (given.y) value.rotation = bone_row(ROW_SKELETON + 1u, bone.index);
            if (given.z) value.scale = bone_row(ROW_SKELETON + 2u, bone.index).xyz;
        }
    }
    Channel translation = channel_of(step, record, bone.slot, 0u);
    Channel rotation = channel_of(step, record, bone.slot, 1u);
    Channel scale = channel_of(step, record, bone.slot, 2u);
    if (given.x && translation.format != FORMAT_BASE) value.translation = read_vector(translation);
    if (given.y && rotation.format != FORMAT_BASE) value.rotation = read_rotation(rotation);
    if (given.z && scale.format != FORMAT_BASE) value.scale = read_vector(scale);
    value.translation *= ratio;
    return value;
}

Sum joined(Sum sum, Local term, float weight) {
    float side = dot(sum.total.rotation, term.rotation) < 0.0 ? -weight : weight;
    return Sum(Local(sum.total.translation + term.translation * weight,
                     sum.total.rotation + term.rotation * side,
                     sum.total.scale + term.scale * weight),
               sum.weight + weight);
}

Local closed(Sum sum, Local rest) {
    if (sum.weight == 0.0) return rest;
    float share = 1.0 / sum.weight;
    return Local(sum.total.translation * share, normalize(sum.total.rotation * share),
                 sum.total.scale * share);
}

vec4 multiply(vec4 a, vec4 b) {
    return vec4(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

Local added(Local pose, Local change, float weight) {
    vec4 turn = change.rotation * (change.rotation.w < 0.0 ? -weight : weight);
    turn.w += 1.0 - weight;
    return Local(pose.translation + change.translation * weight,
                 normalize(multiply(pose.rotation, turn)),
                 pose.scale * (1.0 - weight + change.scale * weight));
}

Local subtracted(Local pose, Local base) {
    bvec3 flat_scale = lessThan(abs(base.scale), vec3(SMALLEST_SCALE));
    return Local(pose.translation - base.translation,
                 multiply(vec4(-base.rotation.xyz, base.rotation.w), pose.rotation),
                 mix(pose.scale / base.scale, vec3(1), flat_scale));
}

Local combined(uvec4 step, Bone bone, Local below, Local top) {
    uint kind = step.x & STEP_KIND;
    if (kind == STEP_SUBTRACT) return subtracted(below, top);
    float weight = uintBitsToFloat(step.w);
    if (step.y != 0u) weight *= library_float(step.y + bone.index);
    if (weight <= WEIGHT_EPSILON) return below;
    if (weight > 1.0 - WEIGHT_EPSILON) weight = 1.0;
    if (kind == STEP_ADD) return added(below, top, weight);
    if (weight == 1.0) return top;
    return closed(joined(joined(EMPTY, below, 1.0 - weight), top, weight), below);
}

Local run_plan(uvec4 header, uint index) {
    Bone bone = load_bone(index);
    if (header.z != 0u && (library_words[header.z + index / 32u] >> index % 32u & 1u) == 0u)
        return bone.rest;

    // Only nested plans touch the places, so a plain blend stays in registers.
    Sum places[PLACE_COUNT];
    Sum sum = EMPTY;
    for (uint i = 0u; i < header.y; i++) {
        uvec4 step = plans[header.x + i];
        uint kind = step.x & STEP_KIND, place = step.x >> STEP_SHIFT;
        float weight = uintBitsToFloat(step.w);
        if (kind == STEP_CLIP) {
            sum = joined(sum, sample_clip(step, bone), weight);
            continue;
        }
        Local rest = rest_of(bone, (step.x & STEP_ADDITIVE) != 0u);
        if (kind == STEP_REST) {
            sum = joined(sum, rest, weight);
        } else if (kind == STEP_PUSH) {
            places[place] = sum;
            sum = EMPTY;
        } else if (kind == STEP_CLOSE) {
            sum = Sum(closed(sum, rest), 1.0);
        } else {
            Sum other = places[place];
            Local top = closed(sum, kind == STEP_ADD ? NO_DIFFERENCE : rest);
            if (kind == STEP_LOAD) {
                sum = joined(sum, other.total, weight);
            } else if (kind == STEP_END) {
                sum = joined(other, top, weight);
            } else if (kind == STEP_STORE) {
                places[step.y] = Sum(top, 1.0);
                sum = other;
            } else {
                sum = Sum(combined(step, bone, closed(other, rest), top), 1.0);
            }
        }
    }
    return closed(sum, bone.rest);
}
