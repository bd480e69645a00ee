// The handles of IK targets, on examples/reach.json. The mannequin stands at the origin.
import assert from "node:assert/strict";
import { assertNear, viewerTest } from "./viewer.mjs";

/** @typedef {import("./viewer.mjs").Viewer} Viewer */

const TOUCHED = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.5, hasTouch: true };
const [HAND, ELBOW] = ["RightHand, Head target", "RightLowerArm pole"];
const [REACH, POLE] = [
    [-0.3, 1.35, 0.38],
    [-0.6, 0.95, -0.15],
];

/** The middle of a handle, in the page's pixels. @param {Viewer} viewer @param {string} name */
async function handleAt(viewer, name) {
    const { x, y, width, height } = (await viewer.button(name).boundingBox()) ?? assert.fail(name);
    return [x + width / 2, y + height / 2];
}

/** The same for a point of the model. @param {Viewer} viewer @param {number[]} point @returns {Promise<number[]>} */
function pixelOf({ page }, point) {
    return page.evaluate(`{
        const { x, y } = sinew.stage.canvas.getBoundingClientRect();
        const [right, down] = sinew.stage.project([${point}]);
        [x + right, y + down];
    }`);
}

/** @param {Viewer} viewer @param {string} name */
async function jointAt(viewer, name) {
    return (await viewer.joints()).find((joint) => joint.name === name)?.position ?? [];
}

/** Lets the camera come to rest at once. @param {Viewer} viewer */
const settle = ({ page }) =>
    page.evaluate("sinew.stage.reframe(), new Promise(requestAnimationFrame)");

/** Waits until a handle is drawn on a pixel. @param {Viewer} viewer @param {string} name @param {number[]} pixel */
function untilAt(viewer, name, pixel) {
    return viewer.until(
        (_, { label, goal }) => {
            const box = document.querySelector(`[aria-label="${label}"]`)?.getBoundingClientRect();
            const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [NaN, NaN];
            return Math.hypot(x - goal[0], y - goal[1]) < 0.75;
        },
        { label: name, goal: pixel },
    );
}

viewerTest(
    "IK handles are drawn on their targets, and move them by mouse, touch and keys",
    async (viewer) => {
        const { page } = viewer;
        await viewer.open(["reach.json"]);
        await viewer.until(({ frame }) => frame > 10);
        const paused = await viewer.pause();
        await settle(viewer);
        const start = await handleAt(viewer, HAND);
        assertNear(start, await pixelOf(viewer, REACH), 0.5, "the target");
        assertNear(await handleAt(viewer, ELBOW), await pixelOf(viewer, POLE), 0.5, "the pole");
        assert.equal(await page.locator(".handles path.foot.planted").count(), 2);
        const [print] = paused.targets.map(({ position }) => position);
        assertNear(print, await jointAt(viewer, "LeftFoot"), 0.1, "the print");
        const sole = await pixelOf(viewer, print);
        assertNear(await handleAt(viewer, "LeftFoot sole"), sole, 1, "the sole");

        // A parameter, by mouse.
        const goal = [start[0] + 15, start[1] - 40];
        await page.mouse.move(start[0], start[1]);
        await viewer.sees(".ik-label:visible", "reach [-0.3, 1.35, 0.38]");
        await page.mouse.down();
        const eye = await page.evaluate("sinew.stage.eye()");
        await page.mouse.move(goal[0], goal[1], { steps: 2 });
        const [reach] = (await untilAt(viewer, HAND, goal)).params;
        assert.ok(reach[1] > REACH[1] + 0.1, `${reach} has gone up`);
        const hand = await jointAt(viewer, "RightHand");
        assertNear(hand, reach, 1e-3, "the hand");
        assertNear(await pixelOf(viewer, hand), goal, 1, "the drawn hand");
        assert.deepEqual(await page.evaluate("sinew.stage.eye()"), eye);
        await page.mouse.up();
        await viewer.sees(".inspector h3", "arm");

        // A constant, by touch.
        await settle(viewer);
        const elbow = await jointAt(viewer, "RightLowerArm");
        const from = await handleAt(viewer, ELBOW);
        const screen = await page.context().newCDPSession(page);
        /** @param {"touchStart" | "touchMove" | "touchEnd"} type @param {number[]} rises */
        const touch = (type, ...rises) =>
            screen.send("Input.dispatchTouchEvent", {
                type,
                touchPoints: rises.map((rise) => ({ x: from[0], y: from[1] - rise })),
            });
        await touch("touchStart", 0);
        await touch("touchMove", 90);
        const { targets } = await untilAt(viewer, ELBOW, [from[0], from[1] - 90]);
        await touch("touchEnd");
        const pole = targets.find(({ key }) => key === "pole")?.position ?? [];
        const numbers = `[${pole.map((value) => Number(value.toFixed(3))).join(", ")}]`;
        await viewer.sees(".news", `"pole": ${numbers} in root.input`);
        await viewer.sees(".inspector .settings", numbers);
        assert.ok((await jointAt(viewer, "RightLowerArm"))[1] > elbow[1] + 0.02);

        await viewer.button(HAND).press("Shift+ArrowDown");
        await viewer.until(({ params }, y) => params[0][1] < y - 0.1, reach[1]);

        await page.keyboard.press(",");
        await viewer.until(({ mode }) => mode === "past");
        await settle(viewer);
        assertNear(await handleAt(viewer, HAND), await pixelOf(viewer, REACH), 0.5, "the past");
        assertNear(await handleAt(viewer, ELBOW), await pixelOf(viewer, POLE), 0.5, "the past");
        assert.equal(await page.locator(".handles path.foot.planted").count(), 2);
        await page.keyboard.press("a");
        await viewer.button(HAND).waitFor({ state: "detached" });
    },
    TOUCHED,
);
