// What TypeScript would refuse must not pass in silence in JavaScript.
import { loadClips, loadGraph, loadModel, World } from "sinew";
import { Crowd, Mixer } from "sinew/three";
import { Group, Object3D, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { fails, same } from "../check.mjs";

const refused = (work, pattern) => fails(work, "INVALID_ARGUMENT", pattern);

export const mistakes = {
    async "every call with options refuses a number and a misspelt key"() {
        const model = await loadModel("mannequin.glb");
        const world = new World();
        const hero = world.add(model);
        const calls = [
            (options) => loadModel("mannequin.glb", options),
            (options) => loadClips(model, "mannequin.glb", options),
            (options) => loadGraph("locomotion.json", options),
            (options) => new World(options),
            (options) => world.add(model, options),
            (options) => hero.play("walk", options),
            (options) => hero.playMontage("walk", options),
            (options) => hero.place({}, options),
            (options) => hero.setPacing(options),
            (options) => hero.save(options),
            (options) => hero.restore(hero.save(), options),
        ];
        for (const call of calls) {
            await refused(() => call(0.2), /takes an object with any of \w+.*, not 0.2/);
            await refused(() => call({ fadeIn: 1 }), /has no option "fadeIn"; it has \w+/);
        }
        await refused(() => world.add(model, { seed: 0.5 }), /seed is 0.5/);
    },

    async "a place is a transform or a three.js object, and no vector"() {
        const hero = new World().add(await loadModel("mannequin.glb"));
        hero.place(new Object3D().translateX(2));
        const turned = { position: new Vector3(), rotation: { x: 0, y: 1, z: 0, w: 0 } };
        for (const wrong of [new Vector3(1, 2, 3), [1, 2, 3], 4, undefined, turned])
            await refused(() => hero.place(wrong), /position, quaternion or scale/);
        same(hero.transform.position, { x: 2, y: 0, z: 0 });
    },

    async "a Mixer and a Crowd say what they need, and refuse use after dispose"({ read }) {
        const bytes = await read("mannequin.glb");
        const gltf = await new GLTFLoader().parseAsync(new Uint8Array(bytes).buffer, "");
        const model = await loadModel(bytes);
        const hero = new World().add(model);
        const stranger = new Group().add(Object.assign(new Object3D(), { name: "Head" }));
        await fails(() => new Mixer(stranger, model), "MISMATCH", /lacks most .* "Hips"/);
        await refused(() => new Crowd(gltf.scene, model, 1), /not only its scene/);
        await refused(() => new Crowd(gltf, 100), /model, graph or character/);

        const [crowd, mixer] = [new Crowd(gltf, model, 1), new Mixer(gltf, hero)];
        await refused(() => crowd.update(1 / 60), /array of characters/);
        crowd.dispose();
        mixer.dispose();
        for (const use of [() => crowd.update([hero]), () => mixer.update(0), () => mixer.apply()])
            await refused(use, /was disposed/);
    },
};
