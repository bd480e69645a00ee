// node bench/npm/crowd.mjs MODEL [CLIP,CLIP,CLIP] [ROUNDS]: crowd(dense, 1,000) through the npm package
// that `make npm` has built, and through three.js's mixer, by turns in one process.
import { readFileSync } from "node:fs";
import { Box3, Matrix4, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Crowd, revision } from "../three/crowd.mjs";
import { referencePose } from "./reference.mjs";

/** @typedef {import("../../web/package/src/index.js").Rig} Rig */
/** @typedef {{clip: number, weight: number, time: number}} Layer */

const CHARACTERS = 1000;
const FRAME = 1 / 60;
const FRAMES_EACH = 2; // Untimed, and then as many timed.
const CHECK_EVERY = 7; // Characters: a stride that reaches every lane of a batch.
const PROPERTIES = ["position", "quaternion", "scale"];

const [path, clipList = "atlas_a,atlas_b,atlas_c", roundCount = "21"] = process.argv.slice(2);
const names = clipList.split(",");
if (!path || names.length !== 3 || !(Number(roundCount) >= 1)) {
    console.error("usage: node bench/npm/crowd.mjs MODEL.glb [CLIP,CLIP,CLIP] [ROUNDS]");
    process.exit(2);
}

/** @type {typeof import("../../web/package/src/index.js")} */
const sinew = await import(new URL("../../build/npm/package/dist/index.js", import.meta.url).href);

/**
 * The file as three.js reads it, less the tracks that only hold the rest pose, which would slow it.
 * @param {Rig} rig
 */
async function describeForThree(rig) {
    const loader = new GLTFLoader().register(() => ({
        name: "no images",
        loadTexture: () => /** @type {Promise<never>} */ (Promise.resolve(null)),
    }));
    const gltf = await loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
    const nodes = await gltf.parser.getDependencies("node");
    const objects = rig.bones.map(({ node }) => nodes[node]);
    const bones = rig.bones.map(({ parent }, index) => ({
        parent,
        rest: objects[index]
            ? PROPERTIES.flatMap((property) => objects[index][property].toArray())
            : [0, 0, 0, 0, 0, 0, 1, 1, 1, 1],
    }));
    const clips = names.map((name) => {
        const clip = gltf.animations.find((each) => each.name === name);
        if (!clip) throw new Error(`${path} has no clip named "${name}"`);
        const tracks = clip.tracks.flatMap((track) => {
            const [owner, property] = track.name.split(".");
            const bone = objects.findIndex((object) => object?.name === owner);
            const channel = PROPERTIES.indexOf(property);
            if (bone < 0 || channel < 0) return [];
            const rest = objects[bone][property].toArray();
            const moves = track.values.some((x, i) => Math.abs(x - rest[i % rest.length]) > 1e-6);
            return moves
                ? [{ bone, channel, times: [...track.times], values: [...track.values] }]
                : [];
        });
        return { duration: clip.duration, tracks };
    });
    return { bones, clips };
}

/**
 * @param {number[]} durations
 * @returns {Layer[]}
 */
function makeLayers(durations) {
    let state = 1;
    const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
    return Array.from({ length: CHARACTERS }).flatMap(() => {
        const weights = durations.map(() => 0.1 + random());
        const sum = weights[0] + weights[1] + weights[2];
        return durations.map((duration, clip) => ({
            clip,
            weight: weights[clip] / sum,
            time: random() * duration,
        }));
    });
}

/**
 * The package has no level below graphs, so its time includes a graph's and the copies of the matrices.
 * @param {import("../../web/package/src/index.js").Model} model
 * @param {Layer[]} layers
 */
async function makeWorld(model, layers) {
    const keys = ["a", "b", "c"];
    const file = {
        sinew: 1,
        params: { wa: 0, wb: 0, wc: 0 },
        clips: Object.fromEntries(keys.map((key, k) => [key, { name: names[k], loop: true }])),
        root: {
            type: "mix",
            inputs: keys.map((key) => ({ type: "clip", name: key, clip: key })),
            weights: ["wa", "wb", "wc"],
        },
    };
    const graph = await sinew.loadGraph(file, { model });
    const world = new sinew.World();
    const matrices = Array.from({ length: CHARACTERS }, (_, index) => {
        const character = world.add(graph);
        keys.forEach((key, k) => {
            character.set(`w${key}`, layers[3 * index + k].weight);
            character.seek(layers[3 * index + k].time, key);
        });
        return character.matrices;
    });
    world.step(0);
    return { world, matrices };
}

/**
 * @param {() => void} work
 * @returns {number} Microseconds of processor time.
 */
function timed(work) {
    const start = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(start);
    return user + system;
}

/** @param {number[]} values */
function median(values) {
    return [...values].sort((a, b) => a - b)[values.length >> 1];
}

const model = await sinew.loadModel(path);
const { bones, clips } = await describeForThree(model.rig);
const layers = makeLayers(clips.map(({ duration }) => duration));
const mixers = new Crowd({ bones, clips, copies: 1, layers, layersEach: 3, matrices: true });
const { world, matrices } = await makeWorld(model, layers);
let frame = 0;

/** @param {Layer} layer */
function timeOf({ clip, time }) {
    return (time + frame * FRAME) % clips[clip].duration;
}

/** @returns {[number, number]} Microseconds a character, for three.js and for sinew. */
function round() {
    const spent = /** @type {[number, number]} */ ([0, 0]);
    for (let i = -FRAMES_EACH; i < FRAMES_EACH; i++) {
        frame++;
        mixers.seek(layers.map(timeOf));
        const time = timed(() => mixers.run(0, CHARACTERS));
        if (i >= 0) spent[0] += time / (FRAMES_EACH * CHARACTERS);
    }
    for (let i = -FRAMES_EACH; i < FRAMES_EACH; i++) {
        const time = timed(() => world.step(FRAME));
        if (i >= 0) spent[1] += time / (FRAMES_EACH * CHARACTERS);
    }
    return spent;
}

/**
 * Fails unless a library's matrices are the reference's, by its own rule for blending.
 * @param {string} who
 * @param {(index: number) => Float32Array} read
 * @param {"slerp" | "nlerp"} rule
 * @param {number} tolerance Of a clip, as a share of the model's size.
 */
function verify(who, read, rule, tolerance) {
    const origins =
        referencePose(bones, [{ clip: { duration: 0, tracks: [] }, weight: 1, time: 0 }], rule) ??
        [];
    const box = new Box3().setFromPoints(
        origins.map((each) => new Vector3().setFromMatrixPosition(each)),
    );
    const size = box.getSize(new Vector3()).length();
    const points = [
        new Vector3(),
        ...[0, 1, 2].map((axis) => new Vector3().setComponent(axis, size / 20)),
    ];
    let [worst, checked] = [0, 0];
    for (let index = 0; index < CHARACTERS; index += CHECK_EVERY) {
        const playing = layers
            .slice(3 * index, 3 * index + 3)
            .map((layer) => ({ ...layer, clip: clips[layer.clip], time: timeOf(layer) }));
        const found = read(index);
        const wanted = referencePose(bones, playing, rule);
        wanted?.forEach((matrix, bone) => {
            const own = new Matrix4()
                .fromArray([...found.subarray(12 * bone, 12 * bone + 12), 0, 0, 0, 1])
                .transpose();
            for (const point of points)
                worst = Math.max(
                    worst,
                    point.clone().applyMatrix4(own).distanceTo(point.clone().applyMatrix4(matrix)),
                );
        });
        if (wanted) checked++;
    }
    const allowed = (2e-5 + 3 * tolerance) * size;
    const summary = `${who} is within ${(1000 * worst).toFixed(3)} mm of the reference on ${checked} characters`;
    if (!(worst <= allowed && checked > CHARACTERS / CHECK_EVERY / 2))
        throw new Error(`${summary}; the limit is ${(1000 * allowed).toFixed(3)} mm`);
    console.log(summary);
}

for (let i = 0; i < 3; i++) round(); // For the compilers to settle.
const rounds = Array.from({ length: Number(roundCount) }, round);
verify("three.js", (index) => mixers.read(index), "slerp", 1e-4);
verify("sinew", (index) => matrices[index], "nlerp", 2.5e-4);
const ratio = median(rounds.map(([three, ours]) => three / ours));
console.log(
    `crowd(${clipList}, ${CHARACTERS}) on ${bones.length} bones, in Node ${process.version}`,
);
console.log(
    `three.js r${revision}  ${median(rounds.map(([three]) => three)).toFixed(2)} us a character`,
);
console.log(`sinew          ${median(rounds.map(([, ours]) => ours)).toFixed(2)} us a character`);
console.log(`ratio          ${ratio.toFixed(1)}`);
