import type { Object3D } from "three";
import type { Graph, Model } from "../assets.js";
import { Character } from "../character.js";
import { SinewError } from "../error.js";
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
        const binding = bind(this.character.rig, this.#target);
        if (binding.bones.length + binding.morphs.length > 0) return binding;
        const names = this.character.rig.bones.slice(0, 3).map(({ name }) => `"${name}"`);
        const message = `the scene has none of the character's bones, such as ${names.join(", ")}`;
        throw new SinewError("MISMATCH", message);
    }

    /** Steps the character, moves the scene, and gives the events. */
    update(dt: number): AnimationEvent[] {
        const events = this.character.step(dt);
        this.apply();
        return events;
    }

    /** Only moves the scene, for a character whose world you step yourself. */
    apply(): void {
        const { rig, locals, morphWeights } = this.character;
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
        this.#ownWorld?.dispose();
    }
}
