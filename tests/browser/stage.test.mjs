// What is drawn, against what the command prints.
import assert from "node:assert/strict";
import { assertJoints, assertNear, viewerTest } from "./viewer.mjs";

/** @typedef {import("./viewer.mjs").Viewer} Viewer */

const SQUARE = { viewport: { width: 400, height: 400 }, deviceScaleFactor: 1 };

/** The box and the share of the page's pixels that are not clear. @param {Viewer} viewer */
async function silhouette({ page }) {
    const png = await page.screenshot({ omitBackground: true });
    return page.evaluate(
        async (bytes) => {
            const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
            const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
                new OffscreenCanvas(image.width, image.height).getContext("2d")
            );
            context.drawImage(image, 0, 0);
            const { data, width } = context.getImageData(0, 0, image.width, image.height);
            const [xs, ys] = [new Set(), new Set()];
            let covered = 0;
            for (let pixel = 0; 4 * pixel < data.length; pixel++) {
                if (data[4 * pixel + 3] === 0) continue;
                covered++;
                xs.add(pixel % width);
                ys.add(Math.floor(pixel / width));
            }
            return {
                box: [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1],
                share: (4 * covered) / data.length,
            };
        },
        [...png],
    );
}

viewerTest("joints are drawn where sinew pose puts them", async (viewer) => {
    const { page, folder } = viewer;
    await viewer.open(["mannequin.glb"]);
    await page.getByRole("searchbox", { name: "Search clips" }).fill("UPPER");
    assert.equal(await page.locator(".row:visible").count(), 1);
    await viewer.button(/^uppercut/).click();
    await viewer.sees(".badge", "uppercut");
    await viewer.button("Skeleton").click();
    await page.getByRole("slider", { name: "Timeline" }).click({ position: { x: 400, y: 30 } });
    await page.keyboard.press("Home");
    await viewer.until(({ paused, clip }) => paused && clip?.time === 0);
    for (let press = 0; press < 3; press++) await page.keyboard.press("Shift+ArrowRight");
    await viewer.until(({ clip }) => clip && Math.abs(clip.time - 0.5) < 1e-6);
    const [pose] = folder.json("pose", "mannequin.glb", "--clip", "uppercut", "--time", "0.5");
    await assertJoints(viewer, pose.samples[0]);

    // Its graph is a state for each clip, in rows that are all in view.
    await viewer.button("Back to graph").click();
    await viewer.inState("(stopped)");
    const spilled = await page.locator(".graph .viewport").evaluate((viewport) => {
        const room = viewport.getBoundingClientRect();
        return [...viewport.querySelectorAll(".box")].flatMap((box) => {
            const { right, bottom } = box.getBoundingClientRect();
            return right > room.right || bottom > room.bottom ? [box.textContent] : [];
        });
    });
    assert.deepEqual(spilled, []);
});

viewerTest(
    "the stage alone is transparent, around the vertices that sinew pose gives",
    async (viewer) => {
        const { page, folder } = viewer;
        await viewer.open(["mannequin.glb"], "?stage");
        assert.equal(await page.locator("button").count(), 0);
        await page.evaluate(`{
        const index = sinew.session.graph.clips.findIndex(({ name }) => name === "run");
        sinew.session.send({ type: "pause", paused: true });
        sinew.session.send({ type: "clip", index, time: 0.25 });
    }`);
        await viewer.until(({ clip }) => clip?.time === 0.25);
        await page.evaluate("sinew.stage.reframe(), new Promise(requestAnimationFrame)");

        const [pose] = folder.json(
            "pose",
            "mannequin.glb",
            "--clip",
            "run",
            "--time",
            "0.25",
            "--vertices",
        );
        /** @type {number[]} */
        const floats = pose.samples[0].meshes.flatMap((/** @type {any} */ mesh) => mesh.positions);
        const vertices = Array.from({ length: floats.length / 3 }, (_, index) =>
            floats.slice(3 * index, 3 * index + 3),
        );
        /** @type {number[][]} */
        const pixels = await page.evaluate(
            `${JSON.stringify(vertices)}.map((point) => sinew.stage.project(point))`,
        );
        const [xs, ys] = [0, 1].map((axis) => pixels.map((pixel) => pixel[axis]));
        const { box, share } = await silhouette(viewer);
        assertNear(
            box,
            [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)],
            1.5,
            "silhouette",
        );
        assert.ok(share > 0.03 && share < 0.3, `the character covers ${share} of the page`);
    },
    SQUARE,
);

viewerTest(
    "a BVH in centimetres is framed, and drawn as its skeleton",
    async (viewer) => {
        const { folder } = viewer;
        folder.run("export", "mannequin.glb", "--scale", "100", "--clip", "walk", "-o", "walk.bvh");
        await viewer.open(["walk.bvh"], "?stage");
        const {
            box: [left, top, right, bottom],
        } = await silhouette(viewer);
        assert.ok(left > 0 && top > 0 && right < 400 && bottom < 400, "all of it is in view");
        assert.ok(bottom - top > 200, "it fills most of the height");
    },
    SQUARE,
);

viewerTest("a crowd is drawn, with its levels of detail and its cost", async (viewer) => {
    const { page } = viewer;
    await viewer.open(["locomotion.json"]);
    await viewer.tab("Crowd");
    await viewer.type("Other characters", 12);
    await page.keyboard.press("Enter");
    await viewer.until(({ crowd, cost }) => crowd?.count === 12 && cost);
    await viewer.pause();
    await viewer.sees(".figure", /^\d+\.\d\d ms$/);
    const levels = await page.locator(".panel .meter .value").allTextContents();
    assert.equal(
        levels.reduce((sum, text) => sum + Number(text), 0),
        12,
    );

    await page.goto(`${viewer.origin}/?stage`);
    await viewer.until(() => true);
    const together = await silhouette(viewer);
    await page.evaluate(`sinew.session.send({ type: "crowd", count: 0 })`);
    await viewer.until(({ crowd }) => !crowd?.count);
    assert.ok(together.share > 1.5 * (await silhouette(viewer)).share);
});

viewerTest("images past the limit of pixels are left out", async (viewer) => {
    const pixel =
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
    viewer.folder.editModel((gltf) => {
        gltf.images = ["a", "b", "c"].map((name) => ({
            name,
            uri: `data:image/png;base64,${pixel}`,
        }));
        gltf.textures = [0, 1, 2].map((source) => ({ source }));
        for (const index of [0, 1, 2])
            gltf.materials.push({ pbrMetallicRoughness: { baseColorTexture: { index } } });
    });
    // Each passes for half of the limit.
    await viewer.page.addInitScript(`
        window.decodes = 0;
        window.createImageBitmap = async () => (decodes++, { width: 16384, height: 16384, close() {} });
    `);
    await viewer.open(["mannequin.glb"]);
    await viewer.sees(".notices", 'Images from "c" on are left out');
    assert.equal(await viewer.page.evaluate("decodes"), 2);
});
