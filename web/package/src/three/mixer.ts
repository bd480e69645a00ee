import type { Object3D } from "three";
import type { Graph, Model } from "../assets.js";
import { Character } from "../character.js";
import { misuse, SinewError } from "../error.js";
import type { Rig } from "../types.js";
import { type AnimationEvent, World } from "../world.js";
import { bind, type Binding, type LoadedGltf } from "./nodes.js";

/** In AnimationMixer's place: moves the bones and morphs of a three.js scene by a character. */
export class Mixer {
    readonly character: Character;
    #target: LoadedGltf | Object3D;
    #ownWorld: World | undefined;
    #rig: Rig;
    #binding: Binding;
    #disposed = false;

    /**
     * `target` is what GLTFLoader gave, or any object whose bones have the rig's names, such as a
     * clone. Given a model or a graph, the mixer makes a character in a world of its own.
     */
    constructor(target: LoadedGltf | Object3D, source: Model | Graph | Character) {
        this.#target = target;
        this.#ownWorld = source instanceof Character ? undefined : new World();
        try {
            this.character = source instanceof Character ? source : this.#ownWorld!.add(source);
            this.#rig = this.character.rig;
            this.#binding = this.#bind();
        } catch (failure) {
            this.dispose();
            throw failure;
        }
        this.apply();
    }

    #bind(): Binding {
        const { rig } = this.character;
        const binding = bind(rig, this.#target);
        const bound = new Set(binding.bones.map(({ bone }) => bone));
        const joints = new Set(rig.skins.flatMap(({ bones }) => [...bones]));
        const needed = joints.size ? [...joints] : [...rig.bones.keys()];
        const missing = needed.filter((bone) => !bound.has(bone));
        // A few names in common, such as "Head", do not make it the same rig.
        if (bound.size ? 2 * missing.length <= needed.length : binding.morphs.length)
            return binding;
        const names = missing.slice(0, 3).map((bone) => `"${rig.bones[bone].name}"`);
        const share = bound.size ? "lacks most" : "has none";
        const message = `the scene ${share} of the character's bones, such as ${names.join(", ")}`;
        throw new SinewError("MISMATCH", message);
    }

    #live(): Character {
        return this.#disposed ? misuse("this mixer was disposed") : this.character;
    }

    /** Steps the character, moves the scene, and gives the events. */
    update(dt: number): AnimationEvent[] {
        const events = this.#live().step(dt);
        this.apply();
        return events;
    }

    /** Only moves the scene, for a character whose world you step yourself. */
    apply(): void {
        const { rig, locals, morphWeights } = this.#live();
        if (rig !== this.#rig) [this.#rig, this.#binding] = [rig, this.#bind()];
        for (const { bone, object } of this.#binding.bones) {
            object.position.fromArray(locals, 10 * bone);
            object.quaternion.fromArray(locals, 10 * bone + 3);
            object.scale.fromArray(locals, 10 * bone + 7);
        }
        for (const { morph, mesh, target } of this.#binding.morphs) {
            if (mesh.morphTargetInfluences)
                mesh.morphTargetInfluences[target] = morphWeights[morph];
        }
    }

    /** Disposes the character if the mixer made it. */
    dispose(): void {
        this.#disposed = true;
        this.#ownWorld?.dispose();
    }
}
