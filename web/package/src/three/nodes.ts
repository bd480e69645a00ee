// Which object of a three.js scene is which bone or morph of a rig.
import type { Mesh, Object3D } from "three";
import type { Rig } from "../types.js";

/** What GLTFLoader gives. */
export interface LoadedGltf {
    scene: Object3D;
    parser: {
        json: { nodes?: { name?: string; skin?: number }[]; skins?: unknown[] };
        associations: { get(object: Object3D): { nodes?: number } | undefined };
    };
}

/** @internal */
export function isMesh(object: Object3D): object is Mesh {
    return (object as Mesh).isMesh === true;
}

/** @internal The objects of the glTF's nodes, by index. */
export function nodesOf({ scene, parser }: LoadedGltf): Map<number, Object3D> {
    const nodes = new Map<number, Object3D>();
    scene.traverse((object) => {
        const index = parser.associations.get(object)?.nodes;
        if (index !== undefined) nodes.set(index, object);
    });
    return nodes;
}

/** @internal A node's meshes: itself, or its children that are primitives and no nodes. */
export function meshesOf(node: Object3D, nodes: Set<Object3D>): Mesh[] {
    const own = node.children.filter((child) => !nodes.has(child));
    return [node, ...own, ...own.flatMap((child) => child.children)].filter(isMesh);
}

/** three.js drops some characters from names. It keeps the file's own, unless its extras have one. */
function nameInFile(object: Object3D): string {
    return (object.userData.name as string | undefined) ?? object.name;
}

/** A rig from another file has other indices, which shows in the names. */
function isOf(rig: Rig, { parser }: LoadedGltf): boolean {
    const nodes = parser.json.nodes ?? [];
    const tagged = rig.bones.filter(({ node }) => node >= 0);
    return (
        tagged.length > 0 &&
        tagged.every(
            ({ name, node }) => node < nodes.length && name.startsWith(nodes[node].name ?? ""),
        )
    );
}

/** @internal */
export interface Binding {
    bones: { bone: number; object: Object3D }[];
    morphs: { morph: number; mesh: Mesh; target: number }[];
}

function bindByIndex(rig: Rig, nodes: Map<number, Object3D>): Binding {
    const all = new Set(nodes.values());
    return {
        bones: rig.bones.flatMap(({ node }, bone) => {
            const object = nodes.get(node);
            return object ? [{ bone, object }] : [];
        }),
        morphs: rig.morphs.flatMap(({ node }, morph) => {
            const object = nodes.get(node);
            const target = morph - rig.morphs.findIndex((first) => first.node === node);
            return object ? meshesOf(object, all).map((mesh) => ({ morph, mesh, target })) : [];
        }),
    };
}

/** The importer numbers a name that repeats, so a bone is first looked for under its parent. */
function bonesByName(rig: Rig, root: Object3D): Binding["bones"] {
    const free = new Set<Object3D>();
    root.traverse((object) => free.add(object));
    const found = new Map<number, Object3D>();
    const pick = (among: Iterable<Object3D>, name: string) => {
        const named = [...among].filter(
            (each) => free.has(each) && (nameInFile(each) === name || each.name === name),
        );
        return named.find(({ type }) => type === "Bone") ?? named[0];
    };
    rig.bones.forEach(({ name, parent }, bone) => {
        const children = found.get(parent)?.children ?? [];
        const plain = name.replace(/_\d+$/, "");
        const object = pick(children, name) ?? pick(children, plain) ?? pick(free, name);
        if (!object) return;
        found.set(bone, object);
        free.delete(object);
    });
    return [...found].map(([bone, object]) => ({ bone, object }));
}

function bindByName(rig: Rig, root: Object3D): Binding {
    const morphs: Binding["morphs"] = [];
    root.traverse((object) => {
        if (!isMesh(object)) return;
        const owner = nameInFile(object.userData.name || !object.parent ? object : object.parent);
        for (const [key, target] of Object.entries(object.morphTargetDictionary ?? {})) {
            // The importer puts the node before a name that is absent or contested.
            const morph = [`${owner}.${key}`, `${owner}.morph_${target}`, key]
                .map((wanted) => rig.morphs.findIndex((each) => each.name === wanted))
                .find((index) => index >= 0);
            if (morph !== undefined) morphs.push({ morph, mesh: object, target });
        }
    });
    return { bones: bonesByName(rig, root), morphs };
}

/** @internal */
export function bind(rig: Rig, target: LoadedGltf | Object3D): Binding {
    if (!("parser" in target)) return bindByName(rig, target);
    return isOf(rig, target) ? bindByIndex(rig, nodesOf(target)) : bindByName(rig, target.scene);
}
