// Serves sinew-bench: a line of JSON on standard input gets raw floats on standard output.
//
//   hello  three.js's revision, or 0 if it is not installed (a double)
//   start  builds a crowd in place of the last one (a double, 0)
//   seek   sets every layer's time (a double, 0)
//   run    animates some characters (a double: the nanoseconds of processor time)
//   read   one character's local transforms or 3x4 model matrices (floats)
import { createInterface } from "node:readline";

/**
 * @typedef {{do: "hello"}
 *   | {do: "start"} & import("./crowd.mjs").CrowdDesc
 *   | {do: "seek", times: number[]}
 *   | {do: "run", first: number, count: number}
 *   | {do: "read", item: number}} Request
 */

const WARM_UP_MILLISECONDS = 300;

const three = await import("./crowd.mjs").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    return undefined;
});

/** @type {import("./crowd.mjs").Crowd | undefined} */
let crowd;

/** @returns {number} */
function processorNanoseconds() {
    const { user, system } = process.cpuUsage();
    return (user + system) * 1000;
}

/**
 * Lets the compiler settle, so that the timed frames run optimised code.
 * @param {import("./crowd.mjs").Crowd} fresh
 */
function warmUp(fresh) {
    const end = performance.now() + WARM_UP_MILLISECONDS;
    for (let frame = 0; frame < 3 || performance.now() < end; frame++) {
        fresh.seek(fresh.actions.map((action) => (frame / 60) % action.getClip().duration));
        fresh.run(0, fresh.characters.length);
    }
}

/**
 * @param {Request} request
 * @returns {Float32Array | number}
 */
function answer(request) {
    if (!three) return 0;
    if (request.do === "hello") return three.revision;
    if (request.do === "start") {
        crowd = new three.Crowd(request);
        warmUp(crowd);
        return 0;
    }
    if (!crowd) throw new Error(`"${request.do}" came before "start"`);
    if (request.do === "read") return crowd.read(request.item);
    if (request.do === "seek") {
        crowd.seek(request.times);
        return 0;
    }
    const start = processorNanoseconds();
    crowd.run(request.first, request.count);
    return processorNanoseconds() - start;
}

for await (const line of createInterface({ input: process.stdin })) {
    const reply = answer(JSON.parse(line));
    const floats = typeof reply === "number" ? Float64Array.of(reply) : reply;
    process.stdout.write(new Uint8Array(floats.buffer));
}
