// node build.mjs OUT_DIR: bundles the viewer's page into index.html, app.js and app.css.
import { build } from "esbuild";
import { copyFile, mkdir, readFile, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL(".", import.meta.url));
const modules = join(source, "../../node_modules");

// dagre's own bundle holds graphlib.
const BUNDLED = ["three", "@dagrejs/dagre", "@dagrejs/graphlib"];

/** @param {string} name */
async function licenceOf(name) {
    const file = (await readdir(join(modules, name))).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file`);
    return `${name}\n\n${(await readFile(join(modules, name, file), "utf8")).trim()}`;
}

if (process.argv.length !== 3) {
    console.error("usage: node web/viewer/build.mjs OUT_DIR");
    process.exit(2);
}
const out = resolve(process.argv[2]);
const licences = await Promise.all(BUNDLED.map(licenceOf));
await mkdir(out, { recursive: true });
const { metafile } = await build({
    absWorkingDir: source,
    entryPoints: [
        { in: "main.ts", out: "app" },
        { in: "styles/index.css", out: "app" },
    ],
    outdir: out,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    banner: { js: `/*! This file includes the following.\n\n${licences.join("\n\n")}\n*/` },
    metafile: true,
    logLevel: "warning",
});
for (const input of Object.keys(metafile.inputs)) {
    const name = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(input)?.[1];
    if (name && !BUNDLED.includes(name)) throw new Error(`${name} is bundled without its licence`);
}
await copyFile(join(source, "index.html"), join(out, "index.html"));
