import { loadClips, loadGraph, loadModel, World } from "sinew";
import { fails, near, ok, same } from "../check.mjs";
import { arm, ARM_BVH, armGlb, handAt, meshoptArm, positionOf, utf8 } from "../fixtures.mjs";

function expectBend(source, clip) {
    const character = new World().add(source);
    if (clip) character.play(clip);
    character.step(0);
    character.step(0.4);
    near(positionOf(character, "手"), handAt(0.4), 1e-3);
    character.world.dispose();
}

const graphWith = (rest) => ({ sinew: 1, root: { type: "clip", clip: "bend" }, ...rest });

export const files = {
    async "a GLB loads from each kind of bytes, and lists what it has"() {
        const bytes = armGlb();
        const inside = Uint8Array.of(9, ...bytes, 9).subarray(1, -1);
        for (const source of [bytes.buffer, inside, new Blob([bytes])])
            expectBend(await loadModel(source), "bend");
        const { rig, clips } = await loadModel(bytes);
        same(rig.bones[1], { name: "rig:elbow.L", parent: 0, node: 1 });
        same(rig.morphs, [{ name: "wide", node: 3 }]);
        same(clips[1], { name: "go", duration: 1 });
    },

    async "meshopt is decoded"() {
        expectBend(await loadModel(await meshoptArm()), "bend");
    },

    async "a BVH loads with a scale, and its clip joins another model"() {
        const options = { name: "swing.bvh", scale: 0.01 };
        expectBend(await loadModel(utf8(ARM_BVH), options), "swing");
        const both = await loadClips(await loadModel(armGlb()), utf8(ARM_BVH), options);
        same(
            both.clips.map(({ name }) => name),
            ["bend", "go", "swing"],
        );
        expectBend(both, "swing");
    },

    async "the files that a graph names come from beside it, and theirs from beside them"() {
        expectBend(await loadGraph("assets/arm.json"));
    },

    async "a pack from the native command holds the graph that loads here"() {
        const packed = await loadGraph("assets/arm.sinew");
        expectBend(packed);
        same(packed.clips, (await loadGraph("assets/arm.json")).clips);
    },

    async "files may be handed in"() {
        const { json, binary } = arm();
        json.buffers[0].uri = "arm.bin";
        const given = { "in/arm.gltf": utf8(JSON.stringify(json)), "in/arm.bin": binary };
        expectBend(await loadGraph(graphWith({ model: "in/arm.gltf" }), { files: given }));
    },

    async "a missing file is named, with the reason"() {
        const absent = /gone\.glb: (no such file|the server answered 404)/;
        await fails(() => loadModel("gone.glb"), "NOT_FOUND", absent);
        await fails(() => loadGraph("assets/broken.json"), "NOT_FOUND", absent);
        await fails(
            () => loadGraph(graphWith({ model: "a.glb" })),
            "NOT_FOUND",
            /a\.glb: it is not among the "files"/,
        );
    },

    async "bad files get the C library's messages"() {
        const bytes = armGlb();
        await fails(
            () => loadModel(bytes.subarray(0, 99), { name: "cut.glb" }),
            "BAD_DATA",
            /^cut\.glb: /,
        );
        await fails(() => loadModel(new Uint8Array()), "BAD_DATA", /the file is empty/);
        await fails(() => loadModel(utf8(`{"a": ${"[".repeat(9999)}`)), "LIMIT", /nested deeper/);
        await fails(() => loadModel(utf8('{"asset": 1e999}')), "BAD_DATA", /overflow/);
        await fails(() => loadModel(bytes, { up: "north" }), "INVALID_ARGUMENT", /up is "north"/);
        const model = await loadModel(bytes);
        const misspelt = graphWith({ root: { type: "clip", clip: "bnd" } });
        await fails(
            () => loadGraph(misspelt, { model }),
            "NOT_FOUND",
            /root\.clip: .*Did you mean "bend"/,
        );
    },

    async "numbers in messages read as printf's"() {
        const printed = {
            "-0.5": -0.5,
            "-1e-07": -1e-7,
            "-1.23457e+06": -1234567,
            "-0.000123": -0.000123,
            "-100000": -1e5,
            "-inf": -Infinity,
        };
        for (const [text, tolerance] of Object.entries(printed)) {
            const error = await loadModel(armGlb(), { tolerance }).catch((failure) => failure);
            ok(error.message.includes(`the tolerance is ${text};`), error.message);
        }
    },

    async "a track with no bone is a warning"() {
        const stranger = utf8(
            ARM_BVH.replace("CHANNELS 0 End", "CHANNELS 1 Xrotation End")
                .replace("手", "paw")
                .replaceAll(/0 0\n/g, "0 0 5\n"),
        );
        const { warnings } = await loadClips(await loadModel(armGlb()), stranger, {
            name: "a.bvh",
        });
        ok(
            warnings.some((text) => text.includes("paw")),
            `${warnings}`,
        );
    },
};
