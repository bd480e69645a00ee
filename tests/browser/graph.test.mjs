// Driving a character, and seeing why it does what it does.
import assert from "node:assert/strict";
import { assertNear, viewerTest } from "./viewer.mjs";

viewerTest("with no file the demo plays, pauses and steps", async (viewer) => {
    await viewer.open([]);
    const first = await viewer.until(() => true);
    const before = await viewer.joints();
    await viewer.until(({ frame }, from) => frame > from + 10, first.frame);
    const paused = await viewer.pause();
    assert.notDeepEqual(await viewer.joints(), before);
    await viewer.button("Step forward").click();
    await viewer.until(({ frame }, from) => frame === from + 1, paused.frame);
    await viewer.button("Restart the graph").click();
    await viewer.sees(".summary", "It starts with the next step.");
    await viewer.button("Play").click();
    await viewer.until((frame, from) => !frame.paused && frame.frame > from + 5, paused.frame);
});

viewerTest("a transition says why it has not fired, and a parameter fires it", async (viewer) => {
    await viewer.open(["locomotion.json"]);
    await viewer.pause();
    await viewer.inState("idle");
    await viewer.button(/^transition idle to move/).click();
    await viewer.sees(".verdict", "Has not fired needs speed > 0.1 (speed is 0)");
    await viewer.type("speed value", 0.05);
    await viewer.sees(".verdict", "(speed is 0.05)");

    // Halfway between the walk at 1.25 and the run at 3.6. Ten frames are 5/6 of the 0.2 s fade.
    await viewer.type("speed value", 2.425);
    await viewer.step(1);
    await viewer.inState("move");
    await viewer.sees(".verdict", /Fired its fade is 8[34]% done/);
    await viewer.tab("Blend tree");
    await viewer.sees(".link-label", /^move83%$/);
    await viewer.sees(".link-label", /^idle17%$/);
    await viewer.step(1);
    await viewer.sees(".link-label", /^idle0%$/);
    await viewer.sees(".meter", /^walk50%/);
    await viewer.sees(".meter", /^run50%/);

    await viewer.tab("body");
    await viewer.button(/^transition idle to move/).click();
    await viewer.sees(".verdict", "Not tested body is in move, not idle");
    await viewer.button("hit").click();
    await viewer.step(1);
    await viewer.inState("stagger");
});

viewerTest(
    "a fade lights its own transition, and a slot lists its own montages",
    async (viewer) => {
        const { page, folder } = viewer;
        const loop = (/** @type {string} */ clip) => ({ type: "clip", clip, loop: true });
        const machine = {
            type: "state_machine",
            name: "legs",
            states: { idle: loop("idle"), walk: loop("walk") },
            transitions: [
                { from: "idle", to: "walk", when: "first", duration: 1 },
                { from: "idle", to: "walk", when: "second", duration: 1 },
                { from: "walk", to: "idle", when: "back", duration: 1 },
            ],
        };
        /** @param {string} name @param {object} input */
        const slot = (name, input) => ({ type: "slot", name, always_update: true, input });
        const graph = {
            sinew: 1,
            model: "mannequin.glb",
            params: { first: "trigger", second: "trigger", back: "trigger" },
            slot_groups: { upper: ["arms", "head"], lower: ["hips"] },
            montages: {
                greet: {
                    slot: "arms",
                    clip: "wave",
                    hold: true,
                    tracks: [{ slot: "head", clip: "wave" }],
                },
                flee: { slot: "hips", clip: "run", hold: true, blend_in: 0 },
            },
            root: slot("hips", slot("head", slot("arms", machine))),
        };
        folder.write("twins.json", JSON.stringify(graph));
        await viewer.open(["twins.json"]);
        await viewer.pause();
        const lit = () => page.locator(".link-label.live").allTextContents();

        await viewer.button("second").click();
        await viewer.step(3);
        await viewer.sees(".summary", "Fading to walk 50% from idle 50%");
        assert.deepEqual(await lit(), ["second"]);
        await viewer.button("back").click();
        await viewer.step(1);
        await viewer.sees(".summary", /Fading to idle \d+% from .*walk/);
        assert.deepEqual(await lit(), ["back"]);

        // Under montages the machine has no weight, and a fade by command has no transition.
        await viewer.button("greet").click();
        await viewer.button("flee").click();
        await viewer.button("state walk").click();
        await viewer.button("Go to state").click();
        await page.keyboard.press("Escape");
        await viewer.step(1);
        await viewer.sees(".summary", /^Fading to walk from [a-z, ]+: 0.17 of 0.20 s/);
        assert.deepEqual(await lit(), []);

        await viewer.tab("Blend tree");
        await viewer.sees(".box", /^hipsflee$/);
        await viewer.sees(".box", /^headgreet$/);
        await viewer.button("node arms").click();
        await viewer.sees(".meter", /^greet/);
        assert.equal(await page.locator(".inspector .meter", { hasText: "flee" }).count(), 0);
    },
);

viewerTest("every type of parameter has a control, and a plane has a pad", async (viewer) => {
    const { page, folder } = viewer;
    const samples = [
        { clip: "idle", at: [0, 0] },
        { clip: "walk", at: [1, 0] },
        { clip: "run", at: [0, 1] },
        { clip: "wave", at: [1, 1] },
    ];
    const params = {
        x: 0,
        y: 0,
        count: "int",
        on: false,
        aim: "vector",
        turn: "quaternion",
        seat: "transform",
    };
    const root = { type: "blend_space", name: "gait", x: "x", y: "y", samples };
    folder.write("all.json", JSON.stringify({ sinew: 1, model: "mannequin.glb", params, root }));
    await viewer.open(["all.json"]);
    await viewer.pause();
    await viewer.type("count value", 3);
    await page.getByRole("switch", { name: "on" }).check();
    await viewer.type("aim z", -2);
    await viewer.type("turn degrees y", 90);
    await viewer.type("seat position x", 4);
    await viewer.type("seat scale y", 2);
    await page.locator(".sample", { hasText: "run" }).click();

    const frame = await viewer.until((now) => now.params[1][0] > 0.9);
    const half = Math.SQRT1_2;
    assertNear(frame.params.slice(0, 2).flat(), [0, 1], 0.02);
    assertNear(
        frame.params.slice(2).flat(),
        [3, 1, 0, 0, -2, 0, half, 0, half, 4, 0, 0, 0, 0, 0, 1, 1, 2, 1],
        1e-6,
    );
    await viewer.step(1);
    await viewer.sees(".meter", /^run(9[6-9]|100)%/);
});

viewerTest("names that look like markup show as text", async (viewer) => {
    const { page, folder } = viewer;
    const [bone, state] = ["bone", "state"].map((word) => `<img src=${word} onerror=alert(1)>`);
    folder.editModel(
        (gltf) => (gltf.nodes.find((/** @type {any} */ node) => node.name === "Head").name = bone),
    );
    folder.replace("locomotion.json", '"stagger"', JSON.stringify(state));
    await viewer.open(["locomotion.json"]);
    await viewer.pause();
    await viewer.button(`state ${state}`).click();
    await viewer.sees(".inspector h3", state);
    await viewer.button("Go to state").click();
    await viewer.step(1);
    await viewer.sees(".badge", state);
    await viewer.tab("Rig");
    await viewer.button(bone).click();
    await viewer.sees(".stage-label", bone);
    folder.replace("locomotion.json", '"clip": "hit"', '"clip": "<img src=clip>"');
    await viewer.sees(".notice pre", "<img src=clip>");
    assert.equal(await page.locator("img").count(), 0);
});

viewerTest("it works from the keyboard", async (viewer) => {
    const { page } = viewer;
    const { keyboard } = page;
    /** @param {string} name */
    const tabTo = async (name) => {
        for (let stops = 0; stops < 40; stops++) {
            await keyboard.press("Tab");
            if ((await page.evaluate(() => document.activeElement?.ariaLabel)) === name) return;
        }
        assert.fail(`Tab never reached ${name}`);
    };
    await viewer.open(["locomotion.json"]);
    await keyboard.press("Space");
    const paused = await viewer.until((frame) => frame.paused);
    await keyboard.press("1");
    await keyboard.press(".");
    await viewer.until(({ frame }, from) => frame === from + 1, paused.frame);
    await viewer.inState("crouch");

    await tabTo("speed");
    assert.equal(
        await page.locator(":focus").evaluate((slider) => getComputedStyle(slider).outlineStyle),
        "solid",
    );
    await keyboard.press("End");
    await viewer.until(({ params }) => params[0][0] > 3.59);

    await keyboard.press("g");
    await keyboard.press("Enter");
    await viewer.sees(".inspector h3", /^idle$/);
    for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await keyboard.press(key);
    assert.notEqual(await page.locator(".inspector h3").textContent(), "idle");
    assert.equal(await page.locator(".sheet :focus").getAttribute("aria-pressed"), "true");

    await keyboard.press("b");
    assert.equal(await viewer.button("Skeleton").getAttribute("aria-pressed"), "true");
    await keyboard.press("?");
    await viewer.sees("dialog", "Pause or play");
    await keyboard.press("Escape");
    await keyboard.press("/");
    await keyboard.type("upper");
    await keyboard.press("Enter");
    await viewer.sees(".badge", /^Clipuppercut$/);

    // Space presses a control that Tab has reached, but pauses or plays after a click on one.
    await viewer.tab("Controls");
    await tabTo("Skeleton");
    await keyboard.press("Space");
    assert.equal(await viewer.button("Skeleton").getAttribute("aria-pressed"), "false");
    const waving = page.getByRole("switch", { name: "waving" });
    const controls = [viewer.button("Skeleton"), waving, page.getByLabel("speed value")];
    for (const [index, control] of controls.entries()) {
        await control.click();
        await keyboard.press("Space");
        await viewer.until((now, wanted) => now.paused === wanted, index % 2 === 1);
    }
    assert.equal(await viewer.button("Skeleton").getAttribute("aria-pressed"), "true");
    assert.ok(await waving.isChecked());
});

viewerTest(
    "on a phone each pane is a tab, and nothing spills over",
    async (viewer) => {
        const { page } = viewer;
        await viewer.open(["locomotion.json"]);
        await viewer.pause();
        await viewer.type("speed value", 2);
        await viewer.tab("Timeline");
        await viewer.step(2);
        await viewer.step(-1);
        await viewer.tab("Graph");
        await viewer.inState("move");
        for (const control of await page
            .locator(":is(.top, .transport, .panel-tabs) > :visible, .box[aria-current=true]")
            .all()) {
            const box = await control.boundingBox();
            assert.ok(
                box && box.x >= 0 && box.x + box.width <= 390,
                `${await control.textContent()} spills over`,
            );
        }
    },
    { viewport: { width: 390, height: 760 }, deviceScaleFactor: 0.5 },
);
