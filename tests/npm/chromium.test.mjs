import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { cases } from "./cases/index.mjs";
import { near } from "./check.mjs";
import { launchOptions } from "./launch.mjs";
import { built, expectNativeScene, manual, run, writeAssets } from "./native.mjs";
import { startRelay } from "./relay.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };
const imports = {
    sinew: "/node_modules/sinew/dist/index.js",
    "sinew/three": "/node_modules/sinew/dist/three/index.js",
    three: "/node_modules/three/build/three.module.js",
    "three/addons/": "/node_modules/three/examples/jsm/",
    "meshoptimizer/encoder": "/node_modules/meshoptimizer/meshopt_encoder.js",
};
writeAssets();
writeFileSync(
    "index.html",
    `<!doctype html><link rel="icon" href="data:,"><script type="importmap">${JSON.stringify({ imports })}</script>`,
);

// A plain server of the project's folder: no headers for isolation, and no type for .wasm.
const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://localhost").pathname);
    const bytes = await readFile(`.${path}`).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404, {
        "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(bytes);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await chromium.launch(launchOptions());
after(async () => {
    await browser.close();
    server.close();
});

/** The test fails on any error that the page logs, but those of a request that was refused. */
async function open(t, path = "/index.html") {
    const page = await browser.newPage({ viewport: { width: 800, height: 450 } });
    page.setDefaultTimeout(60_000);
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    t.after(async () => {
        await page.close();
        assert.deepEqual(
            problems.filter(
                (text) => !/^(Failed to load resource|WebSocket connection to)/.test(text),
            ),
            [],
        );
    });
    // With no GPU, a page that draws without end leaves the processor no time for the test.
    await page.addInitScript(() => {
        const waiting = [];
        window.requestAnimationFrame = (callback) => waiting.push(callback);
        window.drawFrame = () =>
            waiting.splice(0).map((callback) => callback(performance.now())).length;
    });
    await page.goto(origin + path);
    return page;
}

test("the tests that Node runs", async (t) => {
    const page = await open(t);
    assert.equal(await page.evaluate(() => typeof SharedArrayBuffer), "undefined");
    const runCase = async (name) => {
        const read = async (path) => new Uint8Array(await (await fetch(path)).arrayBuffer());
        await (await import("/cases/index.mjs")).cases[name]({ read });
    };
    for (const name of Object.keys(cases)) await t.test(name, () => page.evaluate(runCase, name));
});

test("the scene has the native hash, and saves cross both ways", async (t) => {
    const page = await open(t);
    const inPage = async (given) => (await import("/scene.mjs")).playScene(...given);
    t.diagnostic(await expectNativeScene((...given) => page.evaluate(inPage, given)));
});

test("a Crowd draws as three.js's skinning does, with calls that do not grow with it", async (t) => {
    const page = await open(t);
    const results = await page.evaluate(async () => {
        const [{ compareCrowd }, { armGlb }] = [
            await import("/drawing.mjs"),
            await import("/fixtures.mjs"),
        ];
        const mannequin = await (await fetch("mannequin.glb")).arrayBuffer();
        return [await compareCrowd(armGlb(), "bend"), await compareCrowd(mannequin, "attack")];
    });
    for (const { covered, wrong, meshes, calls } of results) {
        assert.ok(covered > 2000 && wrong < covered / 200, `${wrong} of ${covered} pixels differ`);
        assert.deepEqual(calls, [2 * meshes, 2 * meshes, 6 * meshes]); // One is for the shadow.
    }
});

test("the example page runs", async (t) => {
    const page = await open(
        t,
        "/node_modules/sinew/example/index.html?model=/mannequin.glb&count=9",
    );
    await page.getByLabel("Clip").selectOption("wave");
    await page.evaluate(() => window.drawFrame());
    assert.match(await page.getByRole("status").innerText(), /^10 characters, animated/);
    await page.screenshot({ path: built("npm/example.png") });
    await page.getByLabel("Model").setInputFiles("game.json");
    await page.getByText(/graph file|glTF/).waitFor();
});

test("the manual's page works through a bundler", async (t) => {
    writeFileSync(
        "page.js",
        `${manual("page")}\nObject.assign(window, { renderer, mixer, crowd });`,
    );
    await build({
        entryPoints: ["page.js"],
        bundle: true,
        format: "esm",
        outdir: "bundled",
        logLevel: "error",
    });
    copyFileSync("node_modules/sinew/dist/sinew.wasm", "bundled/sinew.wasm");
    const page = await open(t);
    await page.evaluate(() => import("/bundled/page.js").then(() => {}));
    const shown = await page.evaluate(() => {
        window.drawFrame();
        return [
            window.mixer.character.player().clip,
            window.crowd.children[0].count,
            window.renderer.info.render.calls,
        ];
    });
    assert.deepEqual(shown, ["walk", 20, 16]);
});

test("`sinew vmc send` moves an avatar in the page, through the relay and its restart", async (t) => {
    const first = await startRelay(t);
    const page = await open(t);
    const until = (holds) => page.waitForFunction(holds, null, { polling: 20 });
    const code = manual("live").replace("decoder.connect()", `decoder.connect("${first.urls[0]}")`);
    assert.notEqual(code, manual("live"));
    writeFileSync("live.js", `${code}\nObject.assign(window, { decoder, avatar, frame });`);
    await page.evaluate(() => import("/live.js").then(() => {}));
    await until(() => window.decoder.connected);
    await first.stop();
    await until(() => !window.decoder.connected);
    await startRelay(t, "--port", first.ports[0], "--ws-port", new URL(first.urls[0]).port);
    await until(() => window.decoder.connected);

    // It ends in the middle of the wave, and the page holds the last frame.
    const clip = ["mannequin.glb", "--clip", "wave"];
    run("sinew", "vmc", "send", ...clip, "--port", first.ports[0], "--frames", "31");
    await until(() => window.decoder.status().frames === 31);
    const [sent, rest] = ["0.5", "0"].map(
        (time) =>
            JSON.parse(run("sinew", "pose", ...clip, "--time", time, "--json")).samples[0].joints,
    );
    const handOf = (joints) => joints.find(({ name }) => name === "RightHand").model;
    assert.ok(Math.abs(handOf(sent)[13] - handOf(rest)[13]) > 0.2);
    const shown = await page.evaluate(() => {
        for (let i = 0; i < 10; i++) window.frame(0.1);
        return window.avatar.locate("RightHand");
    });
    near(shown, handOf(sent), 0.01);
});
