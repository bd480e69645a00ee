// Files whose poses can be worked out on paper.
import { MeshoptEncoder } from "meshoptimizer/encoder";

export const utf8 = (text) => new TextEncoder().encode(text);

export function join(parts) {
    const bytes = parts.map(
        (part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength),
    );
    const whole = new Uint8Array(bytes.reduce((size, part) => size + part.length, 0));
    bytes.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
    return whole;
}

export function glb(json, binary) {
    const text = utf8(JSON.stringify(json));
    const padded = join([text, utf8(" ".repeat(-text.length & 3))]);
    const size = 28 + padded.length + binary.length;
    return join([
        Uint32Array.of(0x46546c67, 2, size, padded.length, 0x4e4f534a),
        padded,
        Uint32Array.of(binary.length, 0x004e4942),
        binary,
    ]);
}

export function openGlb(bytes) {
    const end = 20 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(12, true);
    const json = JSON.parse(new TextDecoder().decode(bytes.subarray(20, end)));
    return { json, binary: bytes.subarray(end + 8) };
}

/**
 * An arm along Y with joints 1 m apart, a skinned strip with a morph, and a rigid flag on the hand.
 * In the second of "bend", the elbow turns a quarter about Z and the morph goes from 0 to 1. In that
 * of "go", the root moves 2 m along Z.
 */
export function arm() {
    const json = { asset: { version: "2.0" }, accessors: [], bufferViews: [] };
    const parts = [];
    const add = (type, array, more = {}) => {
        const byteOffset = join(parts).length;
        parts.push(array);
        const bufferView =
            json.bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength }) - 1;
        const count = array.length / { SCALAR: 1, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
        const componentType = array instanceof Float32Array ? 5126 : 5123;
        return json.accessors.push({ bufferView, componentType, count, type, ...more }) - 1;
    };
    const floats = (...values) => Float32Array.from(values.flat());
    const quad = (x, y, X, Y) => floats([x, y, 0, X, y, 0, X, Y, 0], [x, y, 0, X, Y, 0, x, Y, 0]);
    const points = (array) => add("VEC3", array, { min: [-2, -2, -2], max: [2, 2, 2] });
    const down = (y) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -y, 0, 1];
    const joints = [0, 0, 1, 0, 1, 1];
    const input = add("SCALAR", floats(0, 1), { min: [0], max: [1] });
    const clip = (name, ...tracks) => ({
        name,
        samplers: tracks.map(([, , output]) => ({ input, output })),
        channels: tracks.map(([node, path], sampler) => ({ sampler, target: { node, path } })),
    });
    const strip = {
        attributes: {
            POSITION: points(quad(-0.2, 0, 0.2, 2)),
            JOINTS_0: add("VEC4", Uint16Array.from(joints.flatMap((joint) => [joint, 0, 0, 0]))),
            WEIGHTS_0: add("VEC4", floats(...joints.map(() => [1, 0, 0, 0]))),
        },
        targets: [{ POSITION: points(quad(-0.6, 0, 0.6, 0)) }],
    };
    const turn = add("VEC4", floats(0, 0, 0, 1, 0, 0, Math.SQRT1_2, Math.SQRT1_2));
    Object.assign(json, {
        scenes: [{ nodes: [0, 3] }],
        nodes: [
            { name: "root", children: [1] },
            { name: "rig:elbow.L", translation: [0, 1, 0], children: [2] },
            { name: "手", translation: [0, 1, 0], mesh: 1 },
            { name: "skin", mesh: 0, skin: 0 },
        ],
        meshes: [
            { primitives: [strip], extras: { targetNames: ["wide"] } },
            { primitives: [{ attributes: { POSITION: points(quad(0, 0, 0.6, 0.4)) } }] },
        ],
        skins: [{ joints: [0, 1], inverseBindMatrices: add("MAT4", floats(down(0), down(1))) }],
        animations: [
            clip("bend", [1, "rotation", turn], [3, "weights", add("SCALAR", floats(0, 1))]),
            clip("go", [0, "translation", add("VEC3", floats(0, 0, 0, 0, 0, 2))]),
        ],
    });
    const binary = join(parts);
    json.buffers = [{ byteLength: binary.length }];
    return { json, binary };
}

export function armGlb() {
    const { json, binary } = arm();
    return glb(json, binary);
}

/** Where the hand is, `time` into "bend". */
export const handAt = (time) => [
    -Math.sin((time * Math.PI) / 2),
    1 + Math.cos((time * Math.PI) / 2),
    0,
];

export async function meshoptArm() {
    await MeshoptEncoder.ready;
    const { json, binary } = arm();
    const parts = [];
    json.bufferViews.forEach((view, index) => {
        const { count } = json.accessors[index];
        const byteStride = view.byteLength / count;
        const plain = binary.subarray(view.byteOffset, view.byteOffset + view.byteLength);
        const packed = MeshoptEncoder.encodeGltfBuffer(plain, count, byteStride, "ATTRIBUTES", 0);
        const place = { buffer: 0, byteOffset: join(parts).length, byteLength: packed.length };
        view.buffer = 1;
        view.extensions = {
            EXT_meshopt_compression: { ...place, byteStride, count, mode: "ATTRIBUTES" },
        };
        parts.push(packed, new Uint8Array(-packed.length & 3));
    });
    const fallback = { EXT_meshopt_compression: { fallback: true } };
    json.buffers = [
        { byteLength: join(parts).length },
        { byteLength: binary.length, extensions: fallback },
    ];
    json.extensionsUsed = json.extensionsRequired = ["EXT_meshopt_compression"];
    return glb(json, join(parts));
}

/** The same bend, in centimetres. */
export const ARM_BVH = `HIERARCHY
ROOT root { OFFSET 0 0 0 CHANNELS 0
  JOINT rig:elbow.L { OFFSET 0 100 0 CHANNELS 3 Zrotation Xrotation Yrotation
    JOINT 手 { OFFSET 0 100 0 CHANNELS 0 End Site { OFFSET 0 1 0 } } } }
MOTION
Frames: 2
Frame Time: 1
0 0 0
90 0 0
`;

/** The mannequin as a VRM 1.0, whose "happy" is half of its smile. */
export function vrm(mannequin) {
    const { json, binary } = openGlb(mannequin);
    const limbs = ["UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"];
    const bones = [
        "hips",
        "spine",
        "head",
        ...limbs.flatMap((limb) => [`left${limb}`, `right${limb}`]),
    ];
    const nodeOf = (bone) =>
        json.nodes.findIndex(({ name }) => name?.toLowerCase() === bone.toLowerCase());
    const smile = { node: json.nodes.findIndex((node) => "mesh" in node), index: 0, weight: 0.5 };
    json.extensionsUsed = ["VRMC_vrm"];
    json.extensions = {
        VRMC_vrm: {
            specVersion: "1.0",
            meta: { name: "mannequin", authors: ["sinew"] },
            humanoid: {
                humanBones: Object.fromEntries(bones.map((bone) => [bone, { node: nodeOf(bone) }])),
            },
            expressions: { preset: { happy: { morphTargetBinds: [smile] } } },
        },
    };
    return glb(json, binary);
}

/** An OSC message of strings and floats. */
export function osc(address, ...values) {
    const string = (text) => join([utf8(text), new Uint8Array(4 - (utf8(text).length % 4))]);
    const float = (value) => new Uint8Array(Float32Array.of(value).buffer).reverse();
    const tags = values.map((value) => (typeof value === "string" ? "s" : "f")).join("");
    const encoded = values.map((value) => (typeof value === "string" ? string : float)(value));
    return join([string(address), string(`,${tags}`), ...encoded]);
}

export function positionOf(character, name) {
    const bone = character.rig.bones.findIndex((each) => each.name === name);
    return [3, 7, 11].map((column) => character.matrices[12 * bone + column]);
}
