// avatar_peer.mjs AVATAR MOTION serves sinew-bench as peer.mjs does.
//
//   hello  loads the files (a double: 1, or 0 if three-vrm is not installed)
//   start  takes the lengths of a round's frames, and warms up (a double, 0)
//   run    plays a round from the start (a double: the nanoseconds of processor time)
//   read   those nodes' 3x4 matrices, and then those morphs' weights (floats)
import { createInterface } from "node:readline";

/**
 * @typedef {{do: "hello"}
 *   | {do: "start", frames: number[]}
 *   | {do: "run"}
 *   | {do: "read", bones: number[], morphs: [number, number][]}} Request
 */

const WARM_UP_NANOSECONDS = 2e9;

// Standard output carries the answers, and what three-vrm leaves out shows in the check of its pose.
console.log = console.info = console.warn = () => {};

const avatar = await import("./avatar.mjs").then(
    ({ Avatar }) => Avatar.load(process.argv[2], process.argv[3]),
    (error) => {
        if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
        return undefined;
    },
);

/** @type {number[]} */
let frames = [];

/**
 * @param {import("./avatar.mjs").Avatar} own
 * @returns {number}
 */
function play(own) {
    own.rewind();
    const start = process.cpuUsage();
    for (const dt of frames) own.step(dt);
    const { user, system } = process.cpuUsage(start);
    return (user + system) * 1000;
}

/**
 * @param {Request} request
 * @returns {Float32Array | number}
 */
function answer(request) {
    if (!avatar) return 0;
    if (request.do === "hello") return 1;
    if (request.do === "run") return play(avatar);
    if (request.do === "read") return avatar.read(request.bones, request.morphs);
    frames = request.frames;
    for (let spent = 0; spent < WARM_UP_NANOSECONDS; ) spent += play(avatar);
    return 0;
}

for await (const line of createInterface({ input: process.stdin })) {
    const reply = answer(JSON.parse(line));
    const floats = typeof reply === "number" ? Float64Array.of(reply) : reply;
    process.stdout.write(new Uint8Array(floats.buffer));
}
