import { loadClips, loadGraph, loadModel, memoryBytes, VmcDecoder, World } from "sinew";
import { fails, near, ok, same } from "../check.mjs";
import { armGlb, handAt } from "../fixtures.mjs";
import { armed } from "./characters.mjs";

const DISPOSED = /was disposed/;

/** Arguments that get each method past its own checks. */
function argumentsFor(name, graph, hero) {
    const special = {
        set: ["speed", 1],
        add: [graph],
        setGraph: [graph],
        drive: [hero],
        feed: [new Uint8Array(4)],
        restore: [new Uint8Array(4)],
        writeSkinMatrices: [new Float32Array(99)],
        setMotionMode: ["off"],
        setPacing: [{}],
        setWarpTarget: ["foe", { x: 0, y: 0, z: 0 }, 0],
        seek: [0],
        place: [{}],
        save: [],
    };
    return special[name] ?? ["a"];
}

/** Tries every method and getter, so that a new one cannot be forgotten. */
async function expectDead(object, harmless, graph, hero) {
    const members = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(object));
    for (const [name, { get, value }] of Object.entries(members)) {
        if (["constructor", "dispose", ...harmless].includes(name)) continue;
        const use = () => (get ?? value).apply(object, argumentsFor(name, graph, hero));
        await fails(use, "INVALID_ARGUMENT", DISPOSED).catch((cause) => {
            throw new Error(`${name}: ${cause.message}`);
        });
    }
}

export const memory = {
    async "arrays that are held survive memory growth, and go on being updated"() {
        const { model, world } = await armed();
        const actor = world.add(model);
        actor.play("bend");
        world.step(0);
        const { matrices, locals, morphWeights } = actor;
        const hand = 12 * actor.rig.bones.findIndex(({ name }) => name === "手");
        const handRows = matrices.subarray(hand, hand + 12);

        const before = memoryBytes();
        await fails(() => loadModel(new Uint8Array(before)), "BAD_DATA", /./);
        ok(memoryBytes() > before, "the memory did not grow");
        near([handRows[3], handRows[7], handRows[11]], handAt(0));

        world.step(0.5);
        near([handRows[3], handRows[7], handRows[11]], handAt(0.5));
        near(morphWeights, [0.5]);
        ok(locals.some((value) => Math.abs(value - Math.sin(Math.PI / 8)) < 1e-6));
        ok(actor.matrices === matrices && actor.locals === locals);
    },

    async "use after dispose is an exception, even once the memory has a new owner"() {
        const { model, graph, world, hero } = await armed();
        const montage = hero.playMontage("punch");
        const { matrices } = hero;
        const last = matrices.slice();
        hero.dispose();
        const heir = world.add(graph);
        heir.playMontage("punch");
        world.step(0.5);
        await expectDead(hero, ["disposed", "rig", "refresh"], graph);
        await expectDead(montage, []);
        same(matrices, last);

        const decoder = new VmcDecoder();
        decoder.dispose();
        await expectDead(decoder, ["connected", "disconnect"], graph, heir);

        for (const each of [model, graph, model, graph, hero, decoder]) each.dispose();
        await fails(() => world.add(model), "INVALID_ARGUMENT", DISPOSED);
        await fails(() => heir.setGraph(graph), "INVALID_ARGUMENT", DISPOSED);
        await fails(() => loadClips(model, armGlb()), "INVALID_ARGUMENT", DISPOSED);
        await fails(() => loadGraph({ sinew: 1 }, { model }), "INVALID_ARGUMENT", DISPOSED);
        world.step(0.25);
        near(heir.locate("手").slice(12, 15), handAt(0.75), 0.3);

        world.dispose();
        world.dispose();
        const next = await armed();
        await expectDead(world, ["characters", "forget"], next.graph);
        await expectDead(heir, ["disposed", "rig", "refresh"], next.graph);
    },

    async "what is disposed is used again, and failures leak nothing"({ read }) {
        const bytes = await read("mannequin.glb");
        const cycle = async () => {
            const model = await loadModel(bytes, { exact: true });
            const world = new World();
            const actor = world.add(model);
            actor.restore(actor.save());
            ok(actor.locals.length > 0);
            await fails(() => actor.restore(bytes), "BAD_DATA", /./);
            await fails(() => loadModel(bytes.subarray(0, -99)), "BAD_DATA", /./);
            world.dispose();
            model.dispose();
        };
        await cycle();
        const settled = memoryBytes();
        // Enough for any one leaked copy of the file a cycle to outgrow the memory.
        for (let i = 0; i <= settled / bytes.length; i++) await cycle();
        same(memoryBytes(), settled);
    },
};
