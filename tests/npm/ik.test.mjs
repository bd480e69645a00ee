// In a process of its own, as it starts the other module.
import { test } from "node:test";
import { init, loadGraph, loadModel, World } from "sinew";
import { near } from "./check.mjs";
import { armGlb, positionOf } from "./fixtures.mjs";
import { expectNativeScene } from "./native.mjs";
import { playScene } from "./scene.mjs";

await init({ ik: true });

test("with IK, a hand reaches its target", async () => {
    const root = {
        type: "two_bone_ik",
        end: "手",
        target: "goal",
        input: { type: "clip", clip: "bend" },
    };
    const file = { sinew: 1, params: { goal: { type: "vector" } }, root };
    const arm = new World().add(await loadGraph(file, { model: await loadModel(armGlb()) }));
    arm.set("goal", { x: 0.5, y: 1, z: 0.75 });
    arm.step(0.5);
    near(positionOf(arm, "手"), [0.5, 1, 0.75], 1e-4);
});

test("with IK, the scene has the native hash, and saves cross both ways", async (t) => {
    t.diagnostic(await expectNativeScene(playScene, { ik: true }));
});
