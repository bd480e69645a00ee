import {
    DynamicDrawUsage,
    Group,
    InstancedMesh,
    type Material,
    Matrix4,
    type Mesh,
    MeshDepthMaterial,
    MeshDistanceMaterial,
    Quaternion,
    type SkinnedMesh,
    Vector3,
} from "three";
import type { Character } from "../character.js";
import { misuse, SinewError } from "../error.js";
import type { Rig } from "../types.js";
import { type LoadedGltf, meshesOf, nodesOf } from "./nodes.js";
import { SkinTexture } from "./skinning.js";

interface Part {
    instances: InstancedMesh;
    /** Among the rig's morphs; -1 if it has none. */
    firstMorph: number;
    /** For setMorphAt, which wants a mesh. */
    weights: { morphTargetInfluences: number[] };
}

const [matrix, position, quaternion, scale] = [
    new Matrix4(),
    new Vector3(),
    new Quaternion(),
    new Vector3(),
];

function mismatch(message: string): never {
    throw new SinewError("MISMATCH", message);
}

function skinOf(rig: Rig, { parser: { json } }: LoadedGltf, node: number, mesh: Mesh) {
    const skinned = (mesh as SkinnedMesh).isSkinnedMesh === true;
    const skin = skinned
        ? rig.skins[json.nodes![node].skin!]
        : rig.skins
              .slice(json.skins?.length)
              .find(({ bones }) => rig.bones[bones[0]].node === node);
    if (!skin || (skinned && skin.bones.length !== (mesh as SkinnedMesh).skeleton.bones.length))
        mismatch(`the rig has no skin for the mesh "${mesh.name}"; load both from the same file`);
    return { firstJoint: skin.firstJoint, skinned };
}

/** Draws many characters of one glTF, with one draw call for each of its meshes. */
export class Crowd extends Group {
    readonly capacity: number;
    #jointCount: number;
    #skins: SkinTexture;
    #parts: Part[] = [];
    #materials: Material[] = [];
    #disposed = false;

    /** `source` is a model, graph or character of the same file as `gltf`. */
    constructor(gltf: LoadedGltf, source: { rig: Rig }, capacity: number) {
        super();
        if (!gltf?.parser) misuse("a Crowd needs all that GLTFLoader gave, not only its scene");
        if (!source?.rig) misuse("a Crowd needs a model, graph or character after the glTF");
        if (!(Number.isInteger(capacity) && capacity > 0))
            misuse(`the capacity is ${capacity}, not 1 or more`);
        const { rig } = source;
        this.capacity = capacity;
        this.#jointCount = rig.jointCount;
        this.#skins = new SkinTexture(rig.jointCount, capacity);
        const nodes = nodesOf(gltf);
        const all = new Set(nodes.values());
        for (const [node, object] of nodes) {
            const firstMorph = rig.morphs.findIndex((morph) => morph.node === node);
            for (const mesh of meshesOf(object, all))
                this.#addPart(mesh, skinOf(rig, gltf, node, mesh), firstMorph);
        }
    }

    #addPart(mesh: Mesh, skin: { firstJoint: number; skinned: boolean }, firstMorph: number): void {
        const drive = <M extends Material>(material: M) => {
            this.#materials.push(material);
            return this.#skins.drive(material, skin.firstJoint, skin.skinned);
        };
        const material = Array.isArray(mesh.material)
            ? mesh.material.map((each) => drive(each.clone()))
            : drive(mesh.material.clone());
        const instances = new InstancedMesh(mesh.geometry, material, this.capacity);
        instances.name = mesh.name;
        instances.customDepthMaterial = drive(new MeshDepthMaterial());
        instances.customDistanceMaterial = drive(new MeshDistanceMaterial());
        instances.instanceMatrix.setUsage(DynamicDrawUsage);
        instances.frustumCulled = false; // Its bounds would be those of the bind pose.
        const weights = { morphTargetInfluences: [...(mesh.morphTargetInfluences ?? [])] };
        // This makes the texture of weights, for as many instances as there are now.
        if (weights.morphTargetInfluences.length) instances.setMorphAt(0, weights as Mesh);
        instances.count = 0;
        this.#parts.push({ instances, firstMorph, weights });
        this.add(instances);
    }

    /** Shows these characters, each where its `transform` has it. Call it after each step. */
    update(characters: readonly Character[]): void {
        if (this.#disposed) misuse("this crowd was disposed");
        if (typeof characters?.forEach !== "function")
            misuse("a Crowd's update takes an array of characters; step their world first");
        if (characters.length > this.capacity) {
            const message = `${characters.length} characters, in a crowd made for ${this.capacity}`;
            throw new SinewError("LIMIT", message);
        }
        characters.forEach((character, index) => this.#show(character, index));
        this.#skins.texture.needsUpdate = true;
        for (const { instances } of this.#parts) {
            instances.count = characters.length;
            instances.castShadow = this.castShadow;
            instances.receiveShadow = this.receiveShadow;
            instances.instanceMatrix.needsUpdate = true;
            if (instances.morphTexture) instances.morphTexture.needsUpdate = true;
        }
    }

    #show(character: Character, index: number): void {
        if (character.rig.jointCount !== this.#jointCount)
            mismatch(`character ${index} has another rig than the crowd`);
        character.writeSkinMatrices(this.#skins.floats, 12 * this.#jointCount * index);
        const place = character.transform;
        const { x, y, z, w } = place.quaternion;
        quaternion.set(x, y, z, w);
        matrix.compose(position.copy(place.position), quaternion, scale.copy(place.scale));
        for (const { instances, firstMorph, weights } of this.#parts) {
            instances.setMatrixAt(index, matrix);
            if (firstMorph < 0 || !instances.morphTexture) continue;
            const { morphWeights } = character;
            const influences = weights.morphTargetInfluences;
            for (let i = 0; i < influences.length; i++)
                influences[i] = morphWeights[firstMorph + i];
            instances.setMorphAt(index, weights as Mesh);
        }
    }

    /** Frees its textures and its copies of the materials. The geometry is the glTF's. */
    override dispose(): void {
        super.dispose();
        this.#disposed = true;
        this.#skins.texture.dispose();
        for (const material of this.#materials) material.dispose();
        for (const { instances } of this.#parts) instances.dispose();
    }
}
