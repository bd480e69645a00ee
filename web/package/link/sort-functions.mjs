// node sort-functions.mjs IN.wat OUT.wat: puts functions that look alike next to each other, as
// gzip sees only the last 32 kB. IN is a module as wasm-opt prints it.
import { readFileSync, writeFileSync } from "node:fs";

const RUN = 2; // Functions are alike by the runs of this many lines that they share.
const HALF_LIFE = 6000; // In lines: how soon the likeness to a placed function fades.

/** @type {(text: string) => { text: string, size: number, runs: Set<string>, likeness: number }} */
function describe(text) {
    const lines = text
        .replace(/\$label\$\d+/g, "")
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => line !== ")");
    const runs = new Set(lines.map((_, i) => lines.slice(i, i + RUN).join("")));
    return { text, size: lines.length, runs, likeness: 0 };
}

const [input = "", output = ""] = process.argv.slice(2);
const FUNCTION = /^ \(func [^]*?^ \)\n/gm;
const module = readFileSync(input, "utf8");
const waiting = new Set((module.match(FUNCTION) ?? []).map(describe));

/** @type {Map<string, ReturnType<typeof describe>[]>} */
const holders = new Map();
for (const one of waiting) {
    for (const run of one.runs) {
        if (!holders.has(run)) holders.set(run, []);
        holders.get(run)?.push(one);
    }
}

function placeNext() {
    const next = [...waiting].reduce((a, b) =>
        b.likeness / (b.runs.size + 10) > a.likeness / (a.runs.size + 10) ? b : a,
    );
    waiting.delete(next);
    for (const one of waiting) one.likeness *= 1 - next.size / (next.size + HALF_LIFE);
    for (const run of next.runs) {
        const all = holders.get(run) ?? [];
        for (const one of all) one.likeness += 1 / all.length;
    }
    return next.text;
}

writeFileSync(output, module.replace(FUNCTION, placeNext));
