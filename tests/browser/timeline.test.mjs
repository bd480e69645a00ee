// Going back through the history, and taking it away as a script.
import assert from "node:assert/strict";
import { join } from "node:path";
import { assertJoints, assertNear, viewerTest } from "./viewer.mjs";

viewerTest(
    "scrubbing shows the past as it was, and the world resumes from there",
    async (viewer) => {
        const { page } = viewer;
        await viewer.open(["locomotion.json"]);
        await viewer.pause();
        const idle = await viewer.step(1);
        const joints = await viewer.joints();
        await viewer.type("speed value", 3);
        const moving = await viewer.step(6);
        await viewer.inState("move");

        // A click on the first pixels of the tracks, and then the keys for one frame exactly.
        await page.getByRole("slider", { name: "Timeline" }).click({ position: { x: 80, y: 30 } });
        await viewer.until(
            ({ mode, frame, history }) => mode === "past" && frame === history.first,
        );
        await viewer.step(1);
        await viewer.inState("idle");
        await page.keyboard.press("End");
        await viewer.until(({ frame }, last) => frame === last, moving.frame);
        const past = await viewer.step(-6);
        assert.equal(past.mode, "past");
        assert.equal(past.machines[0].current, "idle");
        assert.equal(past.time, idle.time);
        assert.deepEqual(await viewer.joints(), joints);

        await viewer.step(-1);
        await viewer.button("Resume here").click();
        const resumed = await viewer.until(({ mode, paused }) => mode === "live" && !paused);
        assert.equal(resumed.params[0][0], 0);
        assert.equal(resumed.machines[0].current, "idle");
    },
);

viewerTest("a montage is on the tracks, and its span replays in sinew run", async (viewer) => {
    const { page, folder } = viewer;
    await viewer.open(["combo.json"]);
    await viewer.pause();
    const first = await viewer.step(1);
    await page.keyboard.press("i");
    await viewer.button("lunge").click();
    // The lunge's "hit" window is from 0.56 to 0.72 s.
    const last = await viewer.step(4);
    await page
        .locator("[aria-valuetext*='Montages: lunge'][aria-valuetext*='Windows: hit']")
        .waitFor();
    await page.keyboard.press("o");
    await viewer.step(1);
    await viewer.step(-1);
    assert.ok(last.place.translation[2] > 1, "root motion carries it");

    const download = page.waitForEvent("download");
    await viewer.button("Export a script").click();
    await (await download).saveAs(join(folder.path, "replay.json"));
    const frames = folder.json("run", "combo.json", "--script", "replay.json");
    assert.equal(frames.length, last.frame - first.frame + 1);
    const end = frames.at(-1);
    assert.equal(end.hash, last.hash);
    assertNear(end.place.translation, last.place.translation, 1e-5);
    await assertJoints(viewer, end);
});
