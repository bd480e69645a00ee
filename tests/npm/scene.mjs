// tests/portable/scene.c, through the package's API.
import { loadGraph, loadModel, World } from "sinew";
import { join, utf8 } from "./fixtures.mjs";

const [CHARACTERS, FRAMES, CYCLE, STAGGER] = [4, 480, 300, 70];

/** In the order of their C values, from 1. */
const EVENT_TYPES =
    `state_exited transition_started state_entered transition_ended notify end begin tick
    montage_start montage_section montage_blended_in montage_blend_out montage_end`.split(/\s+/);

function steer(character, tick) {
    character.set("speed", tick < 128 ? tick / 32 : 0);
    character.set("grounded", tick < 81 || tick > 110);
    if (tick === 80) character.trigger("jump");
    if (tick === 150) {
        character.setWarpTarget("foe", { x: 0.5, y: 0, z: 1 }, 0.25);
        character.playMontage("combo");
    }
    if (tick === 172 || tick === 240) character.playMontage("reel");
}

class Scene {
    hash = 2166136261;

    constructor(graph) {
        this.world = new World();
        for (let seed = 0; seed < CHARACTERS; seed++) this.world.add(graph, { seed });
    }

    mix(values) {
        for (const byte of join([values])) this.hash = Math.imul(this.hash ^ byte, 16777619) >>> 0;
    }

    run(first, end) {
        const { characters } = this.world;
        for (let frame = first; frame < end; frame++) {
            characters.forEach((each, index) => steer(each, (frame + index * STAGGER) % CYCLE));
            const events = this.world.step(1 / 60);
            for (const character of characters) {
                const { position: p, quaternion: q } = character.applyMotion();
                this.mix(Float32Array.of(p.x, p.y, p.z, q.x, q.y, q.z, q.w));
                this.mix(character.matrices);
                this.mix(BigUint64Array.of(BigInt(`0x${character.hash()}`)));
            }
            for (const { type, name } of events) {
                this.mix(Uint32Array.of(1 + EVENT_TYPES.indexOf(type)));
                this.mix(utf8(name));
            }
        }
        return this.hash.toString(16).padStart(8, "0");
    }

    save() {
        const saves = this.world.characters.map((character) => character.save());
        return join([
            Uint32Array.of(this.hash),
            ...saves.flatMap((bytes) => [Uint32Array.of(bytes.length), bytes]),
        ]);
    }

    restore(file) {
        const view = new DataView(file.buffer, file.byteOffset);
        this.hash = view.getUint32(0, true);
        let at = 4;
        for (const character of this.world.characters) {
            const size = view.getUint32(at, true);
            character.restore(file.subarray(at + 4, (at += 4 + size)));
        }
    }
}

/** The whole scene's hash, its saves half way, and the hash when it goes on from another's saves. */
export async function playScene(file, foreignSaves) {
    const graph = await loadGraph(file, { model: await loadModel("mannequin.glb") });
    const [own, continued] = [new Scene(graph), new Scene(graph)];
    own.run(0, FRAMES / 2);
    const saves = [...own.save()];
    continued.restore(Uint8Array.from(foreignSaves));
    return {
        hash: own.run(FRAMES / 2, FRAMES),
        saves,
        continued: continued.run(FRAMES / 2, FRAMES),
    };
}
