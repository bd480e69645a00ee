// A user's program, which is only type-checked, with the package's own declarations.
import { type AnimationEvent, loadGraph, loadModel, SinewError, World } from "sinew";
import { Crowd, Mixer } from "sinew/three";
import { Matrix4, Object3D, Scene, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const gltf = await new GLTFLoader().loadAsync("hero.glb");
const model = await loadModel(new URL("hero.glb", import.meta.url), { up: "z" });
const graph = await loadGraph({ sinew: 1, root: { type: "clip", clip: "walk" } }, { model });
const world = new World({ ground: ({ distances, count }) => distances.fill(0.5, 0, count) });
const hero = world.add(graph, { seed: 7n });
const crowd = new Crowd(gltf, graph, 100);
new Scene().add(crowd);

hero.set("aim", new Vector3());
hero.place(new Object3D());
const events: AnimationEvent[] = new Mixer(gltf, hero).update(1 / 60);
crowd.update(events.map(({ character }) => character));
gltf.scene.position.copy(hero.applyMotion().position);
gltf.scene.quaternion.copy(hero.transform.quaternion);
new Matrix4().fromArray(hero.locate("Hand"));

try {
    hero.restore(hero.save());
} catch (error) {
    if (error instanceof SinewError && error.code === "MISMATCH") hero.reset();
}

// @ts-expect-error: text is no parameter's value.
hero.set("speed", "fast");
// @ts-expect-error: there is no such easing.
hero.play("walk", { easing: "bounce" });
// @ts-expect-error: a load has to be awaited.
world.add(loadModel("hero.glb"));
// @ts-expect-error: the module's memory is not part of the API.
void world.pointer;
