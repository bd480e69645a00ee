import { loadGraph, loadModel, VmcDecoder, World } from "sinew";
import { fails, near, ok, same } from "../check.mjs";
import { armGlb, handAt, osc, positionOf, vrm } from "../fixtures.mjs";

const PAYLOAD = JSON.parse('{"damage": [1.5, true, null], "名": "<b>", "__proto__": {"a": 1}}');

const GRAPH = {
    sinew: 1,
    params: {
        speed: 0,
        count: { type: "int" },
        on: false,
        start: "trigger",
        aim: { type: "vector" },
        turn: { type: "quaternion" },
        goal: { type: "transform" },
    },
    clips: {
        go: { loop: true, root_motion: true },
        bend: { notifies: [{ name: "hit", time: 0.25, duration: 0.5, payload: PAYLOAD }] },
    },
    montages: {
        punch: {
            slot: "all",
            clip: "bend",
            blend_in: 0.5,
            sections: [
                { name: "a", time: 0 },
                { name: "b", time: 0.5 },
            ],
        },
        dash: {
            slot: "all",
            clip: "go",
            blend_in: 0,
            blend_out: 0,
            warps: [{ target: "foe", time: 0, duration: 0.5 }],
        },
    },
    root: {
        type: "slot",
        name: "all",
        input: {
            type: "state_machine",
            name: "body",
            states: {
                still: { type: "reference" },
                move: { type: "clip", clip: "go", rate: "speed" },
            },
            transitions: [{ from: "still", to: "move", when: "start", duration: 0 }],
        },
    },
};

export async function armed(changes = {}, options = {}) {
    const model = await loadModel(armGlb(), { exact: true });
    const graph = await loadGraph({ ...GRAPH, ...changes }, { model });
    const world = new World();
    const hero = world.add(graph, options);
    world.step(0);
    return { model, graph, world, hero };
}

const run = (world, steps, dt) => Array.from({ length: steps }, () => world.step(dt)).flat();

export const characters = {
    async "parameters of every type come back, and wrong ones are refused"() {
        const { hero } = await armed();
        const [aim, turn] = [
            { x: 1, y: 2, z: 3 },
            { x: 0, y: 1, z: 0, w: 0 },
        ];
        const goal = { position: aim, quaternion: turn, scale: { x: 4, y: 5, z: 6 } };
        for (const [name, value] of Object.entries({
            speed: 2.5,
            count: -3,
            on: true,
            aim,
            turn,
            goal,
        })) {
            hero.set(name, value);
            same(hero.get(name), value);
        }
        await fails(() => hero.set("sped", 1), "NOT_FOUND", /Did you mean "speed"/);
        await fails(() => hero.get("sped"), "NOT_FOUND", /Did you mean "speed"/);
        await fails(() => hero.set("count", 0.5), "MISMATCH", /count/);
        await fails(() => hero.set("speed", NaN), "INVALID_ARGUMENT", /speed/);
        await fails(() => hero.set("speed", "3"), "INVALID_ARGUMENT", /expected a number/);
        await fails(() => hero.trigger(7), "INVALID_ARGUMENT", /expected a name, not 7/);
        await fails(() => hero.world.step(), "INVALID_ARGUMENT", /nan/);
        same(hero.get("speed"), 2.5);
    },

    async "a transition sends its events, and root motion follows the heading"() {
        const { world, hero } = await armed();
        hero.set("speed", 1.5);
        hero.trigger("start");
        hero.place({
            position: { x: 0, y: 5, z: 0 },
            quaternion: { x: 0, y: Math.SQRT1_2, z: 0, w: Math.SQRT1_2 },
        });
        const started = world.step(0).find(({ type }) => type === "transition_started");
        same([started.machine, started.from, started.name], ["body", "still", "move"]);
        ok(started.character === hero);
        run(world, 4, 0.25);
        near(Object.values(hero.applyMotion().position), [3, 5, 0]);
        near(hero.locate("手").slice(12), [3, 7, 0, 1]);
        world.step(0.1);
        near(hero.takeMotion().position.z, 0.3);
        same([hero.state().name, hero.player().clip, hero.player().laps], ["move", "go", 1]);
        near(hero.player().time, 0.65);
        ok(hero.dump().includes("move"));
    },

    async "a montage plays over the graph, with its window and payload"() {
        const { world, hero } = await armed();
        const montage = hero.playMontage("punch", { blendIn: 0, blendOut: 0 });
        const begin = run(world, 3, 0.1).find(({ type }) => type === "begin");
        same(
            [begin.name, begin.montage, begin.time, begin.payload],
            ["hit", montage.id, 0.25, PAYLOAD],
        );
        near(positionOf(hero, "手"), handAt(0.3));
        ok(hero.inWindow("hit") && hero.findMontage("punch").id === montage.id);
        montage.jump("b");
        montage.setRate(2);
        world.step(0.05);
        same(montage.status().section, "b");
        near(montage.status().time, 0.6);
        montage.stop(0);
        same(run(world, 2, 0.1).find(({ type }) => type === "montage_end").reason, "stopped");
        same([montage.status(), hero.findMontage()], [undefined, undefined]);
        await fails(() => montage.jump("a"), "NOT_FOUND", /./);

        const slow = hero.playMontage("punch");
        world.step(0.25);
        near(slow.status().weight, 0.5);
    },

    async "a warp lands on its target"() {
        const { world, hero } = await armed();
        hero.setWarpTarget("foe", { x: 1, y: 0, z: 3 }, 0);
        hero.playMontage("dash");
        for (let i = 0; i < 4; i++) (world.step(0.125), hero.applyMotion());
        near(Object.values(hero.transform.position), [1, 0, 3], 1e-3);
    },

    async "a disposed character's window still ends"() {
        const { world, hero } = await armed();
        hero.playMontage("punch", { blendIn: 0 });
        world.step(0.3);
        hero.dispose();
        const end = world.step(0.1).find(({ type }) => type === "end");
        ok(end.reason === "destroyed" && end.character === hero && hero.disposed);
        same(world.characters, []);
    },

    async "morphs, curves, locals and skin matrices follow the clip"() {
        const { model, world } = await armed();
        const actor = world.add(model, { betweenTicks: true });
        actor.play("bend", { start: 0.5 });
        actor.pause();
        world.step(0.2);
        near([...actor.morphWeights, actor.curve("wide")], [0.5, 0.5]);
        const bone = actor.rig.bones.findIndex(({ node }) => node === 1);
        near(actor.locals.subarray(10 * bone, 10 * bone + 10), [
            0,
            1,
            0,
            0,
            0,
            Math.sin(Math.PI / 8),
            Math.cos(Math.PI / 8),
            1,
            1,
            1,
        ]);
        const skin = new Float32Array(1 + 12 * actor.rig.jointCount);
        actor.writeSkinMatrices(skin, 1);
        const s = Math.SQRT1_2;
        near(skin.subarray(13, 25), [s, -s, 0, s, s, s, 0, 1 - s, 0, 0, 1, 0]);
        await fails(() => actor.writeSkinMatrices(skin, 2), "INVALID_ARGUMENT", /36 floats/);
        actor.overrideMorph("wide", 0.125);
        near(actor.morphWeights, [0.125]);
        actor.pause(false);
        world.step(0.2);
        world.interpolate(0.5);
        near(positionOf(actor, "手"), handAt(0.6), 1e-3);
    },

    async "pacing and overrides change what plays"() {
        const { world, hero } = await armed({ root: { type: "clip", clip: "go" }, montages: {} });
        hero.overrideClip("go", "bend");
        hero.seek(0.25);
        world.step(0);
        near(positionOf(hero, "手"), handAt(0.25));
        hero.setPacing({ whenHidden: "pause" });
        hero.setVisible(false);
        world.step(0.5);
        hero.setVisible(true);
        hero.setRate(2);
        world.step(0.125);
        near(positionOf(hero, "手"), handAt(0.5));
    },

    async "a restore brings back the bits, and damaged bytes change nothing"() {
        const { graph, world, hero } = await armed();
        hero.playMontage("punch");
        world.step(0.3);
        const [saved, pose] = [hero.save(), hero.matrices.slice()];
        ok(hero.save({ poses: false }).length < saved.length);
        world.step(0.3);
        const [hash, later] = [hero.hash(), hero.matrices.slice()];
        await fails(() => hero.restore(saved.subarray(0, -1)), "BAD_DATA", /save/);
        same(hero.hash(), hash);

        const twin = new World().add(graph);
        const { matrices } = twin;
        twin.restore(saved);
        same(matrices, pose);
        twin.step(0.3);
        same([twin.hash(), [...matrices]], [hash, [...later]]);
    },

    async "a reload keeps the parameters, and the arrays of the same rig"() {
        const { hero } = await armed();
        const { matrices } = hero;
        hero.set("speed", 3);
        hero.setGraph((await armed({ root: { type: "clip", clip: "bend" }, montages: {} })).graph);
        hero.step(0.5);
        ok(hero.get("speed") === 3 && hero.matrices === matrices);
        near(positionOf(hero, "手"), handAt(0.5));
    },

    async "VMC turns a VRM's head and moves its face, until the packets stop"({ read }) {
        const live = { latency: 0, fade: 0, timeout: 1 };
        const root = {
            type: "live_morphs",
            ...live,
            input: { type: "live_bones", ...live, input: { type: "reference" } },
        };
        const model = await loadModel(vrm(await read("mannequin.glb")), { exact: true });
        const avatar = new World().add(await loadGraph({ sinew: 1, root }, { model }));
        const decoder = new VmcDecoder();
        const packets = [
            osc("/VMC/Ext/Bone/Pos", "Head", 0, 0, 0, 0, Math.SQRT1_2, 0, Math.SQRT1_2),
            osc("/VMC/Ext/Bone/Pos", "Tail", 0, 0, 0, 0, 0, 0, 1),
            osc("/VMC/Ext/Blend/Val", "Joy", 0.5),
            osc("/VMC/Ext/Blend/Apply"),
            osc("/VMC/Ext/T", 0),
        ];
        ok(
            packets.every((packet) => decoder.feed(packet, 10)) &&
                !decoder.feed(Uint8Array.of(1, 2, 3), 10),
        );
        decoder.drive(avatar, "live", 10);
        avatar.step(0.01);
        // Unity's quarter turn to the right is about -Y here, so the face looks along -X.
        near(avatar.locate("Head").slice(8, 11), [-1, 0, 0]);
        near(avatar.morphWeights, [0.25, 0, 0]);
        const { frames, badPackets, unmatchedBones } = decoder.status();
        same([frames, badPackets, unmatchedBones], [1, 1, ["Tail"]]);
        decoder.drive(avatar, "live", 12);
        avatar.step(2);
        near(avatar.locate("Head").slice(8, 11), [0, 0, 1]);
        await fails(() => decoder.drive(avatar, "face"), "NOT_FOUND", /face/);
    },
};
