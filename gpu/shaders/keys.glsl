// Reads one channel of one bone from a clip's blob, in each format of docs/pack-format.md.

layout(binding = BINDING_LIBRARY, std430) readonly buffer LibraryQuads { uvec4 library_quads[]; };
layout(binding = BINDING_LIBRARY, std430) readonly buffer LibraryPairs { uvec2 library_pairs[]; };
layout(binding = BINDING_LIBRARY, std430) readonly buffer LibraryWords { uint library_words[]; };

const uint LANES = 8u;
const int ARC_TERMS = 5, PACKED_ARC_TERMS = 3;
const float KEY_ONE = 32767.0, FRACTION_ONE = 16384.0;

struct Channel {
    uint format, lane;
    uint constants; // The word of this lane in their first row.
    uint from, to;  // The bytes of its keys in the two frames.
    float fraction;
};

float library_float(uint word) {
    return uintBitsToFloat(library_words[word]);
}

vec3 three_rows(uint word) {
    return vec3(library_float(word), library_float(word + LANES), library_float(word + 2u * LANES));
}

vec4 four_rows(uint word) {
    return vec4(three_rows(word), library_float(word + 3u * LANES));
}

float key16(uint word, uint lane) {
    return float(bitfieldExtract(int(library_words[word]), int(lane & 1u) * 16, 16));
}

vec2 key_pair(uint byte, uint lane) {
    uint word = byte / 4u + (lane & 4u) + (lane >> 1 & 1u);
    return vec2(key16(word, lane), key16(word + 2u, lane));
}

vec3 three_keys(uint byte, uint lane) {
    return vec3(key_pair(byte, lane), key16(byte / 4u + LANES + lane / 2u, lane));
}

vec4 four_keys(uint byte, uint lane) {
    return vec4(key_pair(byte, lane), key_pair(byte + 4u * LANES, lane));
}

// The CPU mixes 16-bit keys in integers, and so in steps.
float stepped(float fraction) {
    return floor(fraction * FRACTION_ONE + 0.5) * (1.0 / FRACTION_ONE);
}

// The series for a frame's weight in a slerp, cut short where the CPU cuts it.
float arc_weight(float share, float x, int terms) {
    float sum = 1.0;
    for (int i = terms - 1; i > 0; i--)
        sum = 1.0 + sum * x * (share * share - float(i * i)) * (1.0 / float(i * (2 * i + 1)));
    return share * sum;
}

vec4 follow_arc(vec4 from, vec4 to, float fraction, int terms) {
    float x = dot(from, to) - 1.0;
    return from * arc_weight(1.0 - fraction, x, terms) + to * arc_weight(fraction, x, terms);
}

uint library_byte(uint word, uint byte) {
    return library_words[word + byte / 4u] >> byte % 4u * 8u & 0xffu;
}

// The second shift is in two steps, as one by 32 is undefined.
uint unaligned_word(uint byte) {
    uint shift = byte % 4u * 8u;
    return library_words[byte / 4u] >> shift | library_words[byte / 4u + 1u] << 1 << 31u - shift;
}

// The word with a component's bits, in each of the two frames.
uvec2 packed_words(Channel c, uint component) {
    uint packing = c.constants - c.lane;
    uint at = library_byte(packing, component * LANES + c.lane) +
              library_byte(packing, 3u * LANES + component * 2u + c.lane / 4u);
    return uvec2(unaligned_word(c.from + at), unaligned_word(c.to + at));
}

// Gives the steps, whose signs say more of a rotation.
vec3 unpack(Channel c, out vec3 from, out vec3 to) {
    uvec2 x = packed_words(c, 0u), y = x, z = x;
    if (c.format == FORMAT_PACKED) {
        y = packed_words(c, 1u);
        z = packed_words(c, 2u);
    }
    uint at = c.constants + LANES;
    uvec3 masks =
        uvec3(library_words[at], library_words[at + LANES], library_words[at + 2u * LANES]);
    vec3 steps = three_rows(at + 3u * LANES), centres = three_rows(at + 6u * LANES);
    from = centres + steps * vec3(ivec3(uvec3(x.x, y.x, z.x) & masks));
    to = centres + steps * vec3(ivec3(uvec3(x.y, y.y, z.y) & masks));
    return steps;
}

vec4 completed(vec3 stored) {
    return vec4(stored, sqrt(1.0 - dot(stored, stored)));
}

vec4 unpack_rotation(Channel c) {
    vec3 from, to;
    bvec3 swapped = lessThan(unpack(c, from, to), vec3(0));
    vec4 q = follow_arc(completed(from), completed(to), c.fraction, PACKED_ARC_TERMS);
    return vec4(mix(q.xyz, q.www, swapped), swapped.z ? q.z : swapped.y ? q.y : swapped.x ? q.x : q.w);
}

// A point between two unit quaternions is a little short. One Newton step makes up for it.
vec4 lengthened(vec4 q) {
    return q * (1.5 - 0.5 * dot(q, q));
}

vec3 read_vector(Channel c) {
    if (c.format == FORMAT_CONSTANT) return three_rows(c.constants);
    if (c.format == FORMAT_LINE16) {
        vec3 keys = mix(three_keys(c.from, c.lane), three_keys(c.to, c.lane), stepped(c.fraction));
        return three_rows(c.constants) + three_rows(c.constants + 3u * LANES) * FRACTION_ONE * keys;
    }
    vec3 from, to;
    if (c.format == FORMAT_PACKED) {
        unpack(c, from, to);
    } else {
        from = three_rows(c.from / 4u + c.lane);
        to = three_rows(c.to / 4u + c.lane);
    }
    return from + (to - from) * c.fraction;
}

vec4 read_rotation(Channel c) {
    if (c.format == FORMAT_CONSTANT) return four_rows(c.constants);
    if (c.format >= FORMAT_PACKED) return unpack_rotation(c);
    vec4 from, to;
    if (c.format == FORMAT_FLOAT) {
        from = four_rows(c.from / 4u + c.lane);
        to = four_rows(c.to / 4u + c.lane);
    } else {
        from = four_keys(c.from, c.lane) * (1.0 / KEY_ONE);
        to = four_keys(c.to, c.lane) * (1.0 / KEY_ONE);
    }
    if (c.format == FORMAT_LINE16) return lengthened(mix(from, to, stepped(c.fraction)));
    return follow_arc(from, to, c.fraction, ARC_TERMS);
}
