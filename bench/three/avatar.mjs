// An avatar's frame as a user of three-vrm writes it, with nothing to draw.
import { readFileSync } from "node:fs";
import { VRMHumanBoneList, VRMHumanBoneParentMap, VRMLoaderPlugin } from "@pixiv/three-vrm";
import {
    createVRMAnimationClip,
    VRMAnimationLoaderPlugin,
    VRMLookAtQuaternionProxy,
} from "@pixiv/three-vrm-animation";
import {
    AnimationMixer,
    Mesh,
    Quaternion,
    QuaternionKeyframeTrack,
    QuaternionLinearInterpolant,
} from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

/**
 * @typedef {import("@pixiv/three-vrm").VRM} VRM
 * @typedef {import("@pixiv/three-vrm-animation").VRMAnimation} VRMAnimation
 * @typedef {import("three/addons/loaders/GLTFLoader.js").GLTFParser} Parser
 * @typedef {import("three/addons/loaders/GLTFLoader.js").GLTFLoaderPlugin} Plugin
 */

/**
 * Node cannot decode images, and plain materials cost a frame nothing. Tracks find their nodes by
 * name, so each gets one of its own.
 * @param {Parser} parser
 * @returns {Plugin}
 */
function withoutLooks({ json }) {
    json.materials &&= json.materials.map(() => ({}));
    delete json.extensions?.VRM?.materialProperties;
    for (const [index, node] of json.nodes.entries()) node.name = `node${index}`;
    return { name: "withoutLooks" };
}

/**
 * @param {string} path
 * @param {(parser: Parser) => Plugin} plugin
 */
function load(path, plugin) {
    const loader = new GLTFLoader().register(withoutLooks).register(plugin);
    return loader.parseAsync(Uint8Array.from(readFileSync(path)).buffer, "");
}

/**
 * @param {QuaternionKeyframeTrack | undefined} track
 * @param {number} time
 */
function rotationAt(track, time) {
    if (!track) return new Quaternion();
    const keys = new QuaternionLinearInterpolant(track.times, track.values, 4);
    return new Quaternion().fromArray(keys.evaluate(time));
}

/**
 * sinew hands the rotation of a bone that the avatar lacks to those below it, and three-vrm drops
 * it. Doing that to the keys gives both the same motion.
 * @param {VRMAnimation} motion
 * @param {VRM} vrm
 */
function passOnMissingBones({ humanoidTracks: { rotation: tracks } }, vrm) {
    for (const bone of VRMHumanBoneList) {
        const parent = VRMHumanBoneParentMap[bone];
        const above = parent && !vrm.humanoid.getRawBoneNode(parent) && tracks.get(parent);
        if (!above) continue;
        const own = tracks.get(bone);
        const times = [...new Set([...above.times, ...(own?.times ?? [])])].sort((a, b) => a - b);
        const values = times.flatMap((time) => [
            ...rotationAt(above, time).multiply(rotationAt(own, time)),
        ]);
        tracks.set(bone, new QuaternionKeyframeTrack(bone, times, values));
    }
}

export class Avatar {
    /**
     * @param {string} avatarPath
     * @param {string} motionPath
     */
    static async load(avatarPath, motionPath) {
        const avatar = await load(avatarPath, (parser) => new VRMLoaderPlugin(parser));
        const motion = await load(motionPath, (parser) => new VRMAnimationLoaderPlugin(parser));
        const nodes = await avatar.parser.getDependencies("node");
        return new Avatar(avatar.userData.vrm, motion.userData.vrmAnimations[0], nodes);
    }

    /**
     * @param {VRM} vrm
     * @param {VRMAnimation} motion
     * @param {import("three").Object3D[]} nodes
     */
    constructor(vrm, motion, nodes) {
        if (vrm.lookAt) {
            const gaze = new VRMLookAtQuaternionProxy(vrm.lookAt);
            gaze.name = "gaze";
            vrm.scene.add(gaze);
        }
        passOnMissingBones(motion, vrm);
        this.vrm = vrm;
        this.nodes = nodes;
        this.mixer = new AnimationMixer(vrm.scene);
        this.mixer.clipAction(createVRMAnimationClip(motion, vrm)).play();
    }

    /** @param {number} dt */
    step(dt) {
        this.mixer.update(dt);
        this.vrm.update(dt);
        this.vrm.scene.updateMatrixWorld();
    }

    /** Goes to the start of the motion, with the springs at rest. */
    rewind() {
        this.mixer.setTime(0);
        this.step(0);
        this.vrm.springBoneManager?.reset();
    }

    /**
     * @param {number[]} bones Nodes.
     * @param {[number, number][]} morphs Each a node, and a target of its mesh.
     * @returns {Float32Array}
     */
    read(bones, morphs) {
        const matrices = bones.flatMap((node) =>
            this.nodes[node].matrixWorld.clone().transpose().elements.slice(0, 12),
        );
        const weights = morphs.map(([node, target]) => {
            const own = this.nodes[node];
            const mesh = [own, ...own.children].find((each) => each instanceof Mesh);
            return mesh?.morphTargetInfluences?.[target] ?? NaN;
        });
        return Float32Array.from([...matrices, ...weights]);
    }
}
