// The crowd's poses in doubles, with nothing of sinew's.
import { Matrix4, Quaternion, Vector3, Vector4 } from "three";

/**
 * @typedef {import("../three/crowd.mjs").BoneDesc} BoneDesc
 * @typedef {import("../three/crowd.mjs").ClipDesc} ClipDesc
 * @typedef {{clip: ClipDesc, weight: number, time: number}} Playing
 */

const ROTATION = 1;
const REST_AT = [0, 3, 7];
/** The cosine of half the angle between rotations that are a degree from half a turn apart. */
const NEARLY_OPPOSITE = 0.01;

/**
 * @param {Playing} layer
 * @param {BoneDesc[]} bones
 * @param {number} bone
 * @param {number} channel
 * @returns {Vector4}
 */
function sample({ clip, time }, bones, bone, channel) {
    const width = channel === ROTATION ? 4 : 3;
    const read = (/** @type {number[]} */ from, /** @type {number} */ at) =>
        new Vector4(from[at], from[at + 1], from[at + 2], width === 4 ? from[at + 3] : 0);
    const track = clip.tracks.find((each) => each.bone === bone && each.channel === channel);
    if (!track) return read(bones[bone].rest, REST_AT[channel]);
    const { times, values } = track;
    const next = times.findIndex((key) => key > time);
    if (next <= 0) return read(values, next === 0 ? 0 : values.length - width);
    const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
    const from = read(values, (next - 1) * width);
    return towards(from, read(values, next * width), share, channel === ROTATION);
}

/**
 * @param {Vector4} from
 * @param {Vector4} to
 * @param {number} share
 * @param {boolean} slerp
 */
function towards(from, to, share, slerp) {
    if (!slerp) return from.lerp(to, share);
    const [a, b] = [from, to].map((each) => new Quaternion(...each).normalize());
    return new Vector4(...a.slerp(b, share));
}

/**
 * Each bone's model matrix; undefined if a blend could rightly go either way round.
 * @param {BoneDesc[]} bones
 * @param {Playing[]} layers Their weights add up to 1.
 * @param {"slerp" | "nlerp"} rule For blending the layers' rotations.
 * @returns {Matrix4[] | undefined}
 */
export function referencePose(bones, layers, rule) {
    let clear = true;
    /** @type {Matrix4[]} */
    const model = [];
    bones.forEach(({ parent }, bone) => {
        const [position, rotation, scale] = [0, 1, 2].map((channel) => {
            const sum = sample(layers[0], bones, bone, channel);
            let total = layers[0].weight;
            for (const layer of layers.slice(1)) {
                const value = sample(layer, bones, bone, channel);
                const turns = channel === ROTATION;
                if (turns && Math.abs(sum.dot(value)) < NEARLY_OPPOSITE) clear = false;
                if (turns && sum.dot(value) < 0) value.negate();
                total += layer.weight;
                sum.copy(towards(sum, value, layer.weight / total, turns && rule === "slerp"));
            }
            return sum;
        });
        const local = new Matrix4().compose(
            new Vector3().copy(position),
            new Quaternion(...rotation).normalize(),
            new Vector3().copy(scale),
        );
        model.push(parent < 0 ? local : local.premultiply(model[parent]));
    });
    return clear ? model : undefined;
}
