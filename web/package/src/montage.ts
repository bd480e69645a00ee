import type { Character } from "./character.js";
import type { Easing, MontageStatus } from "./types.js";
import { c, check, described, error, heap, optionalText, type Pointer, text } from "./wasm.js";

export interface MontageOptions {
    /** Negative plays in reverse. */
    rate?: number;
    /** Seconds into the montage, or into `section`. */
    start?: number;
    section?: string;
    /** Seconds. By default, the montage's own. */
    blendIn?: number;
    blendOut?: number;
    easing?: Easing;
    /** Both fades are cuts, for an inertial node to smooth. */
    inertial?: boolean;
    /** Keep the last pose until it is stopped. */
    hold?: boolean;
    /** These four are for a clip that is played as a montage. */
    loop?: boolean;
    rootMotion?: boolean;
    slot?: string;
    sync?: string;
}

/** @internal */
export const MONTAGE_KEYS =
    "rate start section blendIn blendOut easing inertial hold loop rootMotion slot sync".split(" ");

const OWN_FADE = -1;

/** One play of a montage. Once it has ended, its methods throw NOT_FOUND. */
export class Montage {
    readonly character: Character;
    /** As in the `montage` of its events. */
    readonly id: number;

    /** @internal */
    static of(character: Character, id: number): Montage {
        return new Montage(character, id);
    }

    private constructor(character: Character, id: number) {
        this.character = character;
        this.id = id;
    }

    /** A sinew_montage is its character, then its id. */
    #self(): Pointer {
        const self = this.character.self();
        heap().words[(self >> 2) + 3] = this.id;
        return self;
    }

    /** Undefined once it has ended. */
    status(): MontageStatus | undefined {
        return described(() => c.sw_describe_montage(this.#self()));
    }

    /** Fades out, by default over its own time. */
    stop(fade?: number): void {
        check(c.sinew_montage_stop(this.#self(), fade ?? OWN_FADE, error));
    }

    jump(section: string): void {
        check(c.sinew_montage_jump(this.#self(), text(section), error));
    }

    seek(time: number): void {
        check(c.sinew_montage_seek(this.#self(), time, error));
    }

    /** Sets what follows a section in this play; null is the end. */
    link(section: string, next: string | null): void {
        check(c.sinew_montage_link(this.#self(), text(section), optionalText(next), error));
    }

    setRate(rate: number): void {
        check(c.sinew_montage_set_rate(this.#self(), rate, error));
    }

    pause(paused = true): void {
        check(c.sinew_montage_pause(this.#self(), !!paused, error));
    }
}
