// The sample and crowd workloads as a user of three.js writes them.
import {
    AnimationClip,
    AnimationMixer,
    Bone,
    QuaternionKeyframeTrack,
    REVISION,
    VectorKeyframeTrack,
} from "three";

/**
 * @typedef {{parent: number, rest: number[]}} BoneDesc
 * @typedef {{bone: number, channel: number, times: number[], values: number[]}} TrackDesc
 * @typedef {{duration: number, tracks: TrackDesc[]}} ClipDesc
 * @typedef {object} CrowdDesc
 * @property {BoneDesc[]} bones
 * @property {ClipDesc[]} clips
 * @property {number} copies
 * @property {{clip: number, weight: number}[]} layers
 * @property {number} layersEach
 * @property {boolean} matrices Go on from the local pose to model space.
 */

export const revision = parseInt(REVISION, 10);

const PROPERTIES = ["position", "quaternion", "scale"];

/**
 * @param {ClipDesc} desc
 * @returns {AnimationClip}
 */
function makeClip({ duration, tracks }) {
    const made = tracks.map(({ bone, channel, times, values }) => {
        const property = PROPERTIES[channel];
        const Track = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
        return new Track(`bone${bone}.${property}`, times, values);
    });
    return new AnimationClip("", duration, made);
}

/**
 * @param {BoneDesc[]} descs
 * @returns {Bone[]}
 */
function makeBones(descs) {
    const bones = descs.map(() => new Bone());
    descs.forEach(({ parent, rest }, index) => {
        const bone = bones[index];
        bone.name = `bone${index}`;
        bone.position.fromArray(rest, 0);
        bone.quaternion.fromArray(rest, 3);
        bone.scale.fromArray(rest, 7);
        if (parent >= 0) bones[parent].add(bone);
    });
    return bones;
}

export class Crowd {
    /** @param {CrowdDesc} desc */
    constructor({ bones, clips, copies, layers, layersEach, matrices }) {
        const stored = Array.from({ length: copies }, () => clips.map(makeClip)).flat();
        this.matrices = matrices;
        this.characters = Array.from({ length: layers.length / layersEach }, () => {
            const own = makeBones(bones);
            return { bones: own, mixer: new AnimationMixer(own[0]) };
        });
        this.actions = layers.map(({ clip, weight }, index) => {
            const { mixer } = this.characters[Math.floor(index / layersEach)];
            return mixer.clipAction(stored[clip]).setEffectiveWeight(weight).play();
        });
    }

    /** @param {number[]} times */
    seek(times) {
        this.actions.forEach((action, index) => {
            action.time = times[index];
        });
    }

    /**
     * @param {number} first
     * @param {number} count
     */
    run(first, count) {
        for (let index = first; index < first + count; index++) {
            const { bones, mixer } = this.characters[index];
            mixer.update(0);
            if (this.matrices) bones[0].updateMatrixWorld();
        }
    }

    /**
     * @param {number} index
     * @returns {Float32Array}
     */
    read(index) {
        const floats = this.characters[index].bones.flatMap((bone) =>
            this.matrices
                ? bone.matrixWorld.clone().transpose().elements.slice(0, 12)
                : [...bone.position, ...bone.quaternion, ...bone.scale],
        );
        return Float32Array.from(floats);
    }
}
