import { loadModel, World } from "sinew";
import { Crowd, Mixer } from "sinew/three";
import { AnimationMixer, Group } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { fails, near, ok } from "../check.mjs";
import { arm, ARM_BVH, armGlb, glb, utf8 } from "../fixtures.mjs";

export const parse = (bytes) => new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");

function poseOf(scene) {
    const numbers = [];
    scene.updateMatrixWorld(true);
    scene.traverse((each) =>
        numbers.push(...each.matrixWorld.elements, ...(each.morphTargetInfluences ?? [])),
    );
    return numbers;
}

/** The scene must come to the pose that three.js's own mixer gives another copy. */
async function expectAsThree(bytes, clip, pick = (gltf) => gltf) {
    const [ours, theirs] = [pick(await parse(bytes)), await parse(bytes)];
    const reference = new AnimationMixer(theirs.scene);
    reference.clipAction(theirs.animations.find(({ name }) => name === clip)).play();
    const mixer = new Mixer(ours, await loadModel(bytes, { exact: true }));
    mixer.character.play(clip, { loop: true });
    const rest = poseOf(theirs.scene);
    for (const dt of [0.3, 0.45, 0.6]) {
        mixer.update(dt);
        reference.update(dt);
        near(poseOf(ours.scene ?? ours), poseOf(theirs.scene), 1e-4);
    }
    ok(poseOf(theirs.scene).some((value, index) => Math.abs(value - rest[index]) > 0.1));
    mixer.dispose();
}

export const mixers = {
    async "a Mixer moves bones and morphs as AnimationMixer does"({ read }) {
        await expectAsThree(armGlb(), "bend");
        await expectAsThree(await read("mannequin.glb"), "wave");
    },

    async "a Mixer finds a clone's bones and morphs by name"({ read }) {
        await expectAsThree(armGlb(), "bend", ({ scene }) => clone(scene));
        await expectAsThree(await read("mannequin.glb"), "wave", ({ scene }) => clone(scene));
    },

    async "a Mixer copes with nodes that share a name or have none"() {
        const { json, binary } = arm();
        json.nodes[0].name = json.nodes[1].name = "bone";
        await expectAsThree(glb(json, binary), "bend", ({ scene }) => clone(scene));
        delete json.nodes[3].name;
        delete json.meshes[0].extras;
        await expectAsThree(glb(json, binary), "bend");
    },

    async "a Mixer copes with a file that three.js has exported, whose extras hold old names"() {
        const { json, binary } = arm();
        Object.assign(json.nodes[1], { name: "elbowL", extras: { name: "elbow.L" } });
        await expectAsThree(glb(json, binary), "bend");
        await expectAsThree(glb(json, binary), "bend", ({ scene }) => clone(scene));
    },

    async "scenes that do not fit are refused"() {
        const [gltf, model] = [await parse(armGlb()), await loadModel(armGlb())];
        const bare = await loadModel(utf8(ARM_BVH));
        await fails(
            () => new Mixer(new Group(), model),
            "MISMATCH",
            /none of the character's bones/,
        );
        await fails(() => new Crowd(gltf, bare, 1), "MISMATCH", /no skin for the mesh/);
        const world = new World();
        const crowd = new Crowd(gltf, model, 1);
        await fails(
            () => crowd.update([world.add(model), world.add(model)]),
            "LIMIT",
            /made for 1/,
        );
        await fails(() => crowd.update([world.add(bare)]), "MISMATCH", /another rig/);
    },
};
