import { loadGraph, loadModel, World } from "sinew";
import { fails, near, ok, same } from "../check.mjs";
import { armGlb, positionOf } from "../fixtures.mjs";

const STANDING = {
    sinew: 1,
    clips: { idle: { notifies: [{ name: "blink", time: 0.05 }] } },
    root: { type: "foot_placement", input: { type: "clip", clip: "idle" } },
};

async function standing() {
    return loadGraph(STANDING, { model: await loadModel("mannequin.glb", { exact: true }) });
}

/** Level ground whose height is `heightAt(x, character)`, or none where that is NaN. */
function terrain(heightAt) {
    return ({ count, origins, directions, lengths, characters, distances }) => {
        for (let ray = 0; ray < count; ray++) {
            near(directions.subarray(3 * ray, 3 * ray + 3), [0, -1, 0]);
            const drop = origins[3 * ray + 1] - heightAt(origins[3 * ray], characters[ray]);
            if (drop >= 0 && drop <= lengths[ray]) distances[ray] = drop;
        }
    };
}

function settle(world) {
    for (let frame = 0; frame < 60; frame++) world.step(1 / 30);
}

const heights = (hero) => ["LeftFoot", "RightFoot"].map((name) => hero.locate(name)[13]);

function thrownBy(work) {
    try {
        work();
    } catch (thrown) {
        return thrown;
    }
    throw new Error(`${work} did not throw`);
}

export const ik = {
    async "a hand reaches its target"() {
        const input = { type: "clip", clip: "bend" };
        const root = { type: "two_bone_ik", end: "手", target: "goal", input };
        const file = { sinew: 1, params: { goal: { type: "vector" } }, root };
        const arm = new World().add(await loadGraph(file, { model: await loadModel(armGlb()) }));
        arm.set("goal", { x: 0.5, y: 1, z: 0.75 });
        arm.step(0.5);
        near(positionOf(arm, "手"), [0.5, 1, 0.75], 1e-4);
    },

    async "each foot stands on the ground that the callback gives, in batches"() {
        const graph = await standing();
        const flat = new World();
        const level = flat.add(graph);
        settle(flat);
        const [left, right] = heights(level);

        let mostInOneCall = 0;
        const stepHeights = new Map();
        const stairs = terrain((x, hero) => (x > 0 ? (stepHeights.get(hero) ?? 0) : 0));
        const world = new World({
            ground(rays) {
                mostInOneCall = Math.max(mostInOneCall, new Set(rays.characters).size);
                stairs(rays);
            },
        });
        for (const height of [0.2, 0.1, -0.1, NaN]) stepHeights.set(world.add(graph), height);
        settle(world);
        for (const [hero, height] of stepHeights)
            near(heights(hero), [left + (height || 0), right], 0.005);
        same(mostInOneCall, stepHeights.size);
    },

    async "a sole tilts to the normal, and a planted foot goes with a platform"() {
        const graph = await standing();
        const footOn = (normal, velocity, frames) => {
            const level = terrain(() => 0);
            const ground = (rays) => {
                level(rays);
                for (let ray = 0; ray < rays.count; ray++) {
                    rays.normals.set(normal, 3 * ray);
                    rays.velocities.set(velocity, 3 * ray);
                }
            };
            const hero = new World({ ground }).add(graph);
            for (let frame = 0; frame < frames; frame++) hero.step(1 / 30);
            return hero.locate("LeftFoot");
        };
        const [up, still] = [
            [0, 1, 0],
            [0, 0, 0],
        ];
        const [a, b] = [up, [0, Math.cos(0.2), Math.sin(0.2)]].map((n) => footOn(n, still, 30));
        const trace = [0, 1, 2, 4, 5, 6, 8, 9, 10].reduce((sum, i) => sum + a[i] * b[i], 0);
        near(Math.acos((trace - 1) / 2), 0.2, 0.01);
        near(footOn(up, [0, 0, 0.1], 30)[14] - a[14], 0.1, 0.015);
        ok(footOn([NaN, 0, 0], [Infinity, NaN, 0], 5).every(Number.isFinite));
    },

    async "what the callback throws comes out of the step, which counts as all misses"() {
        const graph = await standing();
        const raised = terrain(() => 0.1);
        for (const stepOf of [(hero) => hero.world.step(0.1), (hero) => hero.step(0.1)]) {
            let broken = false;
            const fault = new RangeError("no physics");
            const throwing = (rays) => {
                raised(rays);
                if (broken) throw fault;
            };
            const missing = (rays) => broken || raised(rays);
            const [hero, twin] = [throwing, missing].map((ground) =>
                new World({ ground }).add(graph),
            );
            const { matrices } = hero;
            broken = true;
            ok(thrownBy(() => stepOf(hero)) === fault);
            const events = stepOf(twin);
            same(matrices, twin.matrices);

            broken = false;
            const names = (list) => list.map(({ name }) => name);
            same(names(events), ["blink"]);
            same(names(stepOf(hero)), names([...events, ...stepOf(twin)]));
            same(matrices, twin.matrices);
            same(hero.save(), twin.save());
        }
    },

    async "the callback cannot call sinew"() {
        const graph = await standing();
        let meddle = () => {};
        const world = new World({ ground: () => meddle() });
        const [hero, other] = [world.add(graph), world.add(graph)];
        const { matrices } = other;
        for (meddle of [
            () => world.step(1),
            () => world.add(graph),
            () => world.dispose(),
            () => hero.dispose(),
            () => graph.dispose(),
            () => other.locate("LeftFoot"),
        ])
            await fails(() => hero.step(0.01), "BUSY", /ground callback cannot call sinew/);
        meddle = () => ok(other.matrices === matrices);
        hero.step(0.01);
        near([hero.player().time, other.player()?.time ?? 0], [0.07, 0]);
        world.add(graph);
        await fails(() => new World({ ground: 0 }), "INVALID_ARGUMENT", /must be a function/);
    },
};
