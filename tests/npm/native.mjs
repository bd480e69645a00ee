// The native programs, and the files that the tests load by path.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { arm, ARM_BVH } from "./fixtures.mjs";

export const built = (name) => join(process.env.SINEW_BUILD, name);

export function run(program, ...words) {
    return execFileSync(built(program), words, { encoding: "utf8", stdio: "pipe" }).trim();
}

/** Runs `sinew` until it is stopped, or the test ends. */
export function start(test, ...words) {
    const child = spawn(built("sinew"), words);
    const ended = once(child, "close");
    let errors = "";
    child.stderr.on("data", (text) => (errors += text));
    const stop = async () => {
        child.kill("SIGINT");
        return { status: (await ended)[0], errors };
    };
    test.after(stop);
    return { child, stop };
}

export function writeAssets() {
    const { json, binary } = arm();
    json.buffers[0].uri = "100%25%20%23%C3%A9.bin";
    const graph = {
        sinew: 1,
        model: "the arm/arm.gltf",
        clips: { swing: { file: "swing.bvh" } },
        root: { type: "clip", clip: "swing" },
    };
    mkdirSync("assets/the arm", { recursive: true });
    writeFileSync("assets/the arm/arm.gltf", JSON.stringify(json));
    writeFileSync("assets/the arm/100% #é.bin", binary);
    writeFileSync("assets/swing.bvh", ARM_BVH.replaceAll("100", "1"));
    writeFileSync("assets/arm.json", JSON.stringify(graph));
    writeFileSync("assets/broken.json", JSON.stringify({ ...graph, model: "gone.glb" }));
    run("sinew", "pack", "assets/arm.json", "-o", "assets/arm.sinew");
}

/** `play` is playScene, wherever that runs. */
export async function expectNativeScene(play) {
    const graph = "game.json";
    const scene = (...words) => run("sinew-scene", "mannequin.glb", graph, ...words);
    const wanted = scene();
    assert.match(wanted, /^[0-9a-f]{8}$/);
    scene("save", "native.saves");
    const { hash, saves, continued } = await play(graph, [...readFileSync("native.saves")]);
    writeFileSync("wasm.saves", Uint8Array.from(saves));
    assert.deepEqual([hash, continued, scene("continue", "wasm.saves")], [wanted, wanted, wanted]);
    return wanted;
}

/** The manual's blocks of one kind, which the comment before each gives, as one text. */
export function manual(kind) {
    const blocks = [
        ...readFileSync("web.md", "utf8").matchAll(/(?:<!-- (.+) -->\n)?```(\w+)\n([^]*?)```/g),
    ];
    for (const [, note, language, code] of blocks)
        assert.ok(
            ["node", "page", "live", "prints", "not run"].includes(note),
            `nothing checks the ${language} block ${code}`,
        );
    const text = blocks.flatMap(([, note, , code]) => (note === kind ? [code] : [])).join("");
    return text || assert.fail(`the manual has no "${kind}" block`);
}
