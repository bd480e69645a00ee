import type { Graph, Model } from "./assets.js";
import { Character, type CharacterOptions } from "./character.js";
import { checkOptions, misuse } from "./error.js";
import { Ground, type GroundCallback } from "./ground.js";
import {
    c,
    check,
    described,
    error,
    grounds,
    output,
    type Pointer,
    requireStarted,
    wordAt,
} from "./wasm.js";

export type EventType =
    | "state_exited"
    | "transition_started"
    | "state_entered"
    | "transition_ended"
    | "notify"
    | "end"
    | "begin"
    | "tick"
    | "montage_start"
    | "montage_section"
    | "montage_blended_in"
    | "montage_blend_out"
    | "montage_end";

/** Fields that do not apply are null or 0. */
export interface AnimationEvent {
    type: EventType;
    /** The notify, montage or state; for a transition, its target. */
    name: string;
    character: Character;
    /** The id of the montage's play that it comes from. */
    montage: number;
    /** Why a window or a montage ended. */
    reason:
        | "passed"
        | "interrupted"
        | "completed"
        | "stopped"
        | "replaced"
        | "reset"
        | "destroyed"
        | null;
    interrupted: boolean;
    machine: string | null;
    /** A transition's source. */
    from: string | null;
    section: string | null;
    /** The clip or montage that has the notify. */
    source: string | null;
    /** Whatever the graph file gives the notify. */
    payload: unknown;
    weight: number;
    /** As they were declared. */
    time: number;
    duration: number;
    /** Of a tick. */
    dt: number;
}

export interface WorldOptions {
    /**
     * Answers the rays of foot placement, a batch at a time. Without it, the ground is flat at each
     * character. It cannot call sinew. If it throws, that batch misses, and the step ends and then
     * throws the same.
     */
    ground?: GroundCallback;
}

let lastGroundKey = 0;

/** Owns characters and steps them together, which is faster than one by one. */
export class World {
    #pointer: Pointer;
    #save: Pointer = 0;
    #characters = new Map<number, Character>();
    /** Disposed, but their last events are yet to be taken. */
    #departed = new Map<number, Character>();
    #lastKey = 0;
    #ground: Ground | undefined;
    #groundKey = 0;

    /** sinew must have started: await `init` or a load first. */
    constructor(options: WorldOptions = {}) {
        checkOptions("World", options, ["ground"]);
        const { ground } = options;
        requireStarted();
        if (ground !== undefined && typeof ground !== "function")
            misuse("the ground must be a function");
        if (ground) this.#groundKey = ++lastGroundKey;
        check(c.sw_create_world(this.#groundKey, output, error));
        this.#pointer = wordAt(output);
        if (ground)
            grounds.set(this.#groundKey, (this.#ground = new Ground(ground, this.#characters)));
        this.takeEvents(); // A world keeps all its events only once it has been polled.
    }

    /** @internal */
    get pointer(): Pointer {
        return this.#pointer || misuse("this world was disposed");
    }

    /** @internal A sinew_save for its characters to use. */
    get save(): Pointer {
        if (this.pointer && !this.#save) {
            check(c.sinew_save_create(0, output, error));
            this.#save = wordAt(output);
        }
        return this.#save;
    }

    /** @internal */
    forget(character: Character): void {
        this.#characters.delete(character.key);
        this.#departed.set(character.key, character);
    }

    /** @internal Ends a step. If the ground callback has thrown, the events wait for the next. */
    takeEvents(): AnimationEvent[] {
        this.#ground?.rethrow();
        const events = described<AnimationEvent[]>(() => c.sw_describe_events(this.pointer));
        for (const event of events) {
            const key = event.character as unknown as number;
            event.character = this.#characters.get(key) ?? this.#departed.get(key)!;
        }
        if (this.#departed.size) this.#departed.clear();
        return events;
    }

    /** Oldest first. */
    get characters(): Character[] {
        return [...this.#characters.values()];
    }

    /** With a model in place of a graph, its clips are played by name. */
    add(source: Graph | Model, options: CharacterOptions = {}): Character {
        const character = Character.create(this, ++this.#lastKey, source, options);
        this.#characters.set(character.key, character);
        return character;
    }

    /** Moves every character on by `dt` seconds, and gives the events since the last step. */
    step(dt: number): AnimationEvent[] {
        check(c.sinew_world_step(this.pointer, dt, error));
        this.#refresh();
        return this.takeEvents();
    }

    /** For fixed ticks: characters with `betweenTicks` show that share of the way to the last one. */
    interpolate(alpha: number): void {
        check(c.sinew_world_interpolate(this.pointer, alpha, error));
        this.#refresh();
    }

    #refresh(): void {
        for (const character of this.#characters.values()) character.refresh();
    }

    /** Disposes its characters too. */
    dispose(): void {
        for (const character of this.characters) character.dispose();
        c.sinew_save_destroy(this.#save);
        c.sinew_world_destroy(this.#pointer);
        this.#departed.clear();
        grounds.delete(this.#groundKey);
        this.#pointer = this.#save = 0;
    }
}
