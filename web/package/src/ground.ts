// Carries foot placement's rays to the user's function, and its answers back.
import type { Character } from "./character.js";
import { heap, outsideC, type Pointer } from "./wasm.js";

/** Rays in world space. A vector takes three floats. The arrays serve again, and may be too long. */
export interface GroundRays {
    readonly count: number;
    readonly origins: Float32Array;
    /** The character's down, with length 1. */
    readonly directions: Float32Array;
    readonly lengths: Float32Array;
    /** Whose each ray is; null for a character that `add` has not yet returned. */
    readonly characters: readonly (Character | null)[];
    /** For a ray that hits, write how far the ground is from its origin. The rest stay Infinity. */
    readonly distances: Float32Array;
    /** Each starts as the character's up. What you write may have any length. */
    readonly normals: Float32Array;
    /** Of a moving platform at the hit. Each starts as 0. */
    readonly velocities: Float32Array;
}

export type GroundCallback = (rays: GroundRays) => void;

/** The words of a sinew_ground_query, which glue/world.c checks. */
const [ORIGIN, DIRECTION, LENGTH, HIT, DISTANCE, NORMAL, VELOCITY, USER] = [
    0, 3, 6, 7, 8, 9, 12, 15,
];
const QUERY_WORDS = 18;

function roomFor(count: number) {
    return {
        count,
        origins: new Float32Array(3 * count),
        directions: new Float32Array(3 * count),
        lengths: new Float32Array(count),
        characters: [] as (Character | null)[],
        distances: new Float32Array(count),
        normals: new Float32Array(3 * count),
        velocities: new Float32Array(3 * count),
    };
}

/** @internal */
export class Ground {
    #rays = roomFor(0);
    /** In a box, as anything can be thrown. */
    #failure: { thrown: unknown } | undefined;

    constructor(
        private callback: GroundCallback,
        private characters: Map<number, Character>,
    ) {}

    /** C calls this, so it must not throw. A batch whose callback does is all misses. */
    answer(queries: Pointer, count: number): void {
        try {
            this.#read(queries, count);
            outsideC(this.callback, this.#rays);
            this.#write(queries, count);
        } catch (thrown) {
            this.#failure ??= { thrown };
        }
    }

    /** Throws the first thing that the callback has thrown since the last time. */
    rethrow(): void {
        const failure = this.#failure;
        this.#failure = undefined;
        if (failure) throw failure.thrown;
    }

    #read(queries: Pointer, count: number): void {
        if (this.#rays.lengths.length < count) this.#rays = roomFor(2 * count);
        const rays = this.#rays;
        const { floats, words } = heap();
        rays.count = rays.characters.length = count;
        for (let ray = 0, at = queries >> 2; ray < count; ray++, at += QUERY_WORDS) {
            for (let axis = 0; axis < 3; axis++) {
                rays.origins[3 * ray + axis] = floats[at + ORIGIN + axis];
                rays.directions[3 * ray + axis] = floats[at + DIRECTION + axis];
                rays.normals[3 * ray + axis] = floats[at + NORMAL + axis];
                rays.velocities[3 * ray + axis] = 0;
            }
            rays.lengths[ray] = floats[at + LENGTH];
            rays.distances[ray] = Infinity;
            rays.characters[ray] = this.characters.get(words[at + USER]) ?? null;
        }
    }

    #write(queries: Pointer, count: number): void {
        const { distances, normals, velocities } = this.#rays;
        const { floats, words } = heap();
        for (let ray = 0, at = queries >> 2; ray < count; ray++, at += QUERY_WORDS) {
            if (!Number.isFinite(distances[ray])) continue;
            words[at + HIT] = 1;
            floats[at + DISTANCE] = distances[ray];
            for (let axis = 0; axis < 3; axis++) {
                floats[at + NORMAL + axis] = normals[3 * ray + axis];
                floats[at + VELOCITY + axis] = velocities[3 * ray + axis];
            }
        }
    }
}
