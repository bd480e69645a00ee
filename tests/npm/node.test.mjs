import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { init, loadModel, World } from "sinew";
import { cases } from "./cases/index.mjs";
import { fails, near } from "./check.mjs";
import { expectNativeScene, manual, run, writeAssets } from "./native.mjs";
import { playScene } from "./scene.mjs";

writeAssets();

test("it says when it has not started, and a failed start can be tried again", async () => {
    await fails(() => new World(), "INVALID_ARGUMENT", /await init/);
    await fails(() => init({ wasm: "gone.wasm" }), "NOT_FOUND", /gone\.wasm: no such file/);
    await fails(() => init({ wasm: "game.json" }), "UNSUPPORTED", /another file/);
    await init({ wasm: new URL(import.meta.resolve("sinew/sinew.wasm")) });
    new World().dispose();
});

test("the module asks for no system calls and no shared memory", () => {
    const module = new WebAssembly.Module(readFileSync("node_modules/sinew/dist/sinew.wasm"));
    const needs = WebAssembly.Module.imports(module);
    assert.deepEqual(
        [...new Set(needs.map((need) => `${need.module} ${need.kind}`))],
        ["host function"],
    );
    const host = Object.fromEntries(needs.map(({ name }) => [name, () => 0]));
    assert.ok(
        new WebAssembly.Instance(module, { host }).exports.memory.buffer instanceof ArrayBuffer,
    );
});

test("a character poses as `sinew pose` prints", async () => {
    const [{ joints }] = JSON.parse(
        run(
            "sinew",
            "pose",
            "mannequin.glb",
            "--clip",
            "run",
            "--time",
            "0.3",
            "--exact",
            "--json",
        ),
    ).samples;
    const runner = new World().add(
        await loadModel(pathToFileURL("mannequin.glb"), { exact: true }),
    );
    runner.play("run");
    runner.step(0.3);
    assert.equal(joints.length, runner.rig.bones.length);
    for (const { name, model } of joints) near(runner.locate(name), model);
});

for (const [name, check] of Object.entries(cases)) test(name, () => check({ read: readFile }));

test("the scene has the native hash, and saves cross both ways", async (t) => {
    t.diagnostic(await expectNativeScene(playScene));
});

test("the manual's code prints what it shows", () => {
    writeFileSync("manual.mjs", manual("node"));
    assert.equal(
        execFileSync(process.execPath, ["manual.mjs"], { encoding: "utf8" }),
        manual("prints"),
    );
});
