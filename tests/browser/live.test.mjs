// Files that change, a server that goes away, capture that comes in, and a game.
import assert from "node:assert/strict";
import { viewerTest } from "./viewer.mjs";

viewerTest("saving a file reloads it, and a broken one leaves the last running", async (viewer) => {
    const { page, folder } = viewer;
    await viewer.open(["locomotion.json"]);
    await viewer.pause();
    await viewer.type("speed value", 2);
    const before = await viewer.step(3);
    await viewer.button(/^transition move to idle/).click();

    folder.replace("locomotion.json", "speed < 0.05", "speed < 0.75");
    await viewer.sees(".verdict", "needs speed < 0.75 (speed is 2)");
    await viewer.sees(".news", "Reloaded");
    const after = await viewer.until(({ graph }, old) => graph !== old, before.graph);
    assert.deepEqual(after.machines[0].active, before.machines[0].active);

    folder.replace("locomotion.json", '"clip": "land"', '"clip": "lnad"');
    await viewer.sees(".notice.broken", /lnad.*Did you mean "land"/);
    assert.doesNotMatch(await page.locator(".news").innerText(), /Reloaded/);
    await viewer.type("speed value", 0.0625); // Only the edited graph stops at this.
    await viewer.step(1);
    await viewer.inState("idle");
    folder.replace("locomotion.json", '"clip": "lnad"', '"clip": "land"');
    await page.locator(".notice.broken").waitFor({ state: "hidden" });

    folder.editModel(
        (gltf) =>
            (gltf.nodes.find((/** @type {any} */ node) => node.name === "Head").name = "Skull"),
    );
    const remade = await viewer.until(({ scene }, old) => scene !== old, before.scene);
    assert.ok((await viewer.joints()).some(({ name }) => name === "Skull"));
    assert.equal(remade.params[0][0], 0.0625);
});

viewerTest("it says when the server is away, and reconnects", async (viewer) => {
    const { page, folder } = viewer;
    const server = await viewer.open(["locomotion.json"]);
    await server.stop();
    await viewer.sees("[role=alert]", "Disconnected");
    await folder.serve(["combo.json"], server.url.port);
    await viewer.button("lunge").waitFor();
    await page.locator(".notice.offline").waitFor({ state: "hidden" });
    await viewer.until(({ params }) => params.length === 1);
    // Chromium itself logs each attempt that is refused.
    viewer.problems = viewer.problems.filter((text) => !text.startsWith("WebSocket connection to"));
});

viewerTest("VMC moves the avatar, and the receiver's state shows", async (viewer) => {
    const { folder } = viewer;
    await viewer.open(["mannequin.glb", "--vmc", "0"]);
    const port = String((await viewer.until(({ vmc }) => vmc)).vmc?.port);
    await viewer.sees(".signal", `Waiting on port ${port}`);

    // One moment of the wave, over and over.
    const clip = ["mannequin.glb", "--trim", "held=wave:0.8:0.802", "--clip", "held"];
    /** @type {{model: number[]}[]} */
    const joints = folder.json("pose", ...clip)[0].samples[0].joints;
    const wanted = joints.map(({ model }) => model.slice(12, 15));
    /** Runs in the page. @param {unknown} _ @param {number[][]} positions */
    const isWaving = (_, positions) => {
        /** @type {{position: number[]}[]} */
        const drawn = /** @type {any} */ (window).sinew.stage.joints();
        return drawn.every(({ position }, bone) =>
            position.every((value, axis) => Math.abs(value - positions[bone][axis]) < 0.01),
        );
    };

    assert.equal(
        await viewer.page.evaluate(`(${isWaving})(null, ${JSON.stringify(wanted)})`),
        false,
    );

    const sender = folder.start("vmc", "send", ...clip, "--loop", "--port", port);
    await viewer.sees(".signal", /Receiving \d+ frames a second/);
    await viewer.sees(".facts", "127.0.0.1");
    await viewer.until(isWaving, wanted);
    await sender.stop();
    await viewer.sees(".signal", "Silent for");
});

viewerTest("an attached game pauses, shows each character's past, and rewinds", async (viewer) => {
    const { page, folder } = viewer;
    await viewer.visit((await folder.serveGame()).url);
    await viewer.sees("h1", "Sparring");
    await viewer.until(({ frame }) => frame > 10);
    const { frame: paused } = await viewer.pause();

    // Every 120 frames one boxer begins a combo, and the other reels.
    const turn = Math.ceil(paused / 120);
    const tens = Math.ceil((120 * turn + 5 - paused) / 10);
    const plays = turn % 2 ? ["reel", "combo"] : ["combo", "reel"];
    await viewer.step(tens + 1);
    const hero = await viewer.step(-1);
    assert.equal(hero.mode, "past");
    assert.equal(hero.montages.at(-1)?.name, plays[0]);
    assert.equal(hero.crowd?.count, 1);

    await page.locator(".top select").selectOption({ label: "rival" });
    const rival = await viewer.until(({ hash }, old) => hash !== old, hero.hash);
    assert.deepEqual([rival.mode, rival.frame], ["past", hero.frame]);
    await viewer.sees(".badge", plays[1]);

    await viewer.button("Resume here").click();
    await viewer.until((now) => now.mode === "live" && !now.paused);
});
