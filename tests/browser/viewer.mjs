// Opens the page in Chromium. Every test that does also fails on a console error, and on a request
// to anywhere but the server.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { Folder } from "./sinew.mjs";

/** @typedef {import("../../web/viewer/protocol").Frame} Frame */
/** @typedef {import("playwright-core").Page} Page */

/** Only a test that fails waits this long. */
const PATIENCE_MS = 60_000;
/** Few pixels, since there may be no GPU. */
const LAPTOP = { viewport: { width: 1000, height: 620 }, deviceScaleFactor: 0.5 };

function findChromium() {
    const folders = (process.env.PATH ?? "").split(delimiter);
    const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
        folders.map((folder) => join(folder, name)),
    );
    return process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("chromium is not on PATH");
}

const browser = await chromium.launch({
    executablePath: findChromium(),
    args: [
        "--use-angle=swiftshader",
        "--enable-unsafe-swiftshader",
        "--disable-gpu-compositing",
        "--disable-quic",
    ],
});
after(() => browser.close());

export class Viewer {
    /** @param {Page} page @param {Folder} folder */
    constructor(page, folder) {
        this.page = page;
        this.folder = folder;
        this.origin = "";
        /** @type {string[]} */
        this.problems = [];
        page.on("pageerror", (error) => this.problems.push(String(error.stack)));
        page.on(
            "console",
            (message) => message.type() === "error" && this.problems.push(message.text()),
        );
        page.on("request", (request) => this.checkAddress(request.url()));
        page.on("websocket", (socket) => this.checkAddress(socket.url().replace(/^ws/, "http")));
    }

    /** @param {string} url */
    checkAddress(url) {
        if (!url.startsWith("data:") && new URL(url).origin !== this.origin)
            this.problems.push(`asked for ${url}`);
    }

    /** Serves files, and waits until the page has drawn them. @param {string[]} args */
    async open(args, query = "") {
        const server = await this.folder.serve(args);
        await this.visit(server.url, query);
        return server;
    }

    /** @param {URL} url */
    async visit(url, query = "") {
        this.origin = url.origin;
        await this.page.goto(url + query);
        await this.until(() => true);
    }

    /**
     * The first frame to be drawn for which the condition holds. That runs in the page, so what it
     * needs goes in `value`.
     * @template [T=undefined]
     * @param {(frame: Frame, value: T) => unknown} condition
     * @param {T} [value]
     * @returns {Promise<Frame>}
     */
    async until(condition, value) {
        const holds = `(${condition})(frame, ${JSON.stringify(value)})`;
        const deadline = Date.now() + PATIENCE_MS;
        const frame = await this.page.evaluate(`new Promise((resolve) => {
            const look = () => {
                const frame = window.sinew?.stage.drawn;
                if (frame && ${holds}) resolve(frame);
                else if (Date.now() > ${deadline}) resolve(null);
                else setTimeout(look, 10);
            };
            look();
        })`);
        return frame ?? assert.fail(`no frame came with ${holds}\n${this.problems.join("\n")}`);
    }

    /** Waits for an element that is shown and has that text. @param {string} selector @param {string | RegExp} text */
    sees(selector, text) {
        return this.page.locator(selector, { hasText: text }).first().waitFor();
    }

    /** @param {string | RegExp} name */
    button(name) {
        return this.page.getByRole("button", { name, exact: true });
    }

    /** @param {string} name */
    tab(name) {
        return this.page.getByRole("tab", { name, exact: true }).click();
    }

    /** Types into the field of that name. @param {string} name @param {number} value */
    type(name, value) {
        return this.page.getByRole("spinbutton", { name, exact: true }).fill(String(value));
    }

    /** Waits until the graph's drawing has that state as the current one. @param {string} name */
    inState(name) {
        return this.button(`state ${name}`).and(this.page.locator("[aria-current=true]")).waitFor();
    }

    async pause() {
        await this.button("Pause").click();
        return this.until((frame) => frame.paused);
    }

    /** Steps a paused world by tens of frames, from the timeline. @param {number} tens */
    async step(tens) {
        const { frame: from } = await this.until(() => true);
        const timeline = this.page.getByRole("slider", { name: "Timeline" });
        await timeline.focus();
        for (let count = Math.abs(tens); count > 0; count--) {
            await this.page.keyboard.press(tens > 0 ? "Shift+ArrowRight" : "Shift+ArrowLeft");
        }
        return this.until(({ frame }, wanted) => frame === wanted, from + 10 * tens);
    }

    /** Where the joints are drawn, in model space. @returns {Promise<{name: string, position: number[]}[]>} */
    joints() {
        return this.page.evaluate("sinew.stage.joints()");
    }
}

/** @param {string} name @param {(viewer: Viewer) => Promise<void>} body */
export function viewerTest(name, body, screen = LAPTOP) {
    test(name, async (context) => {
        const page = await browser.newPage(screen);
        page.setDefaultTimeout(PATIENCE_MS);
        const viewer = new Viewer(page, new Folder(context));
        try {
            await body(viewer);
            assert.deepEqual(viewer.problems, []);
        } catch (error) {
            const path = `build/viewer-${name.replace(/\W+/g, "-")}.png`;
            await page.screenshot({ path });
            context.diagnostic(`${path} shows the page as it failed`);
            throw error;
        } finally {
            await page.close();
        }
    });
}

/** @param {number[]} actual @param {number[]} expected @param {number} tolerance */
export function assertNear(actual, expected, tolerance, what = "values") {
    const near =
        actual.length === expected.length &&
        actual.every((value, index) => Math.abs(value - expected[index]) <= tolerance);
    assert.ok(near, `${what}: ${actual} should be within ${tolerance} of ${expected}`);
}

/** Against a sample of `sinew pose` or `sinew run`. @param {Viewer} viewer @param {any} sample */
export async function assertJoints(viewer, sample) {
    const drawn = await viewer.joints();
    assert.equal(drawn.length, sample.joints.length);
    assert.ok(drawn.length > 10);
    drawn.forEach(({ name, position }, index) => {
        assert.equal(name, sample.joints[index].name);
        assertNear(position, sample.joints[index].model.slice(12, 15), 1e-5, name);
    });
}
