import { Graph, graphPointer, Model } from "./assets.js";
import { checkOptions, choice, misuse } from "./error.js";
import { Montage, MONTAGE_KEYS, type MontageOptions } from "./montage.js";
import { MATRIX_FLOATS, Outputs } from "./outputs.js";
import type { Easing, ParamValue, Player, Rig, State, Transform, Vector } from "./types.js";
import * as values from "./values.js";
import * as wasm from "./wasm.js";
import { c, check, described, done, error, optionalText, output, text } from "./wasm.js";
import type { AnimationEvent, World } from "./world.js";

export interface CharacterOptions {
    /** The same seed and calls give the same bits everywhere. */
    seed?: number | bigint;
    /** Of notifies in one step; 32 by default. */
    maxEvents?: number;
    /** Keep its last two poses, for `World.interpolate`. */
    betweenTicks?: boolean;
}

export interface PlayOptions {
    /** Seconds. */
    fade?: number;
    /** Seconds into the clip. */
    start?: number;
    easing?: Easing;
    loop?: boolean;
    /** Cut, and let an inertial node smooth it over `fade`. */
    inertial?: boolean;
    /** If it is playing already, do not start it again. */
    onlyIfDifferent?: boolean;
    /** Needed only if several machines have a state of that name. */
    machine?: string;
}

export interface Pacing {
    /** It runs once in this many steps. By default, as its level of detail says. */
    rate?: number;
    hiddenRate?: number;
    /** What goes on while it is not visible; by default, everything. */
    whenHidden?: "evaluate" | "update" | "montages" | "pause";
    /** Move the pose smoothly between runs. */
    interpolate?: boolean;
}

export interface RestoreOptions {
    /** Send the ends and begins of the windows that differ. */
    reconcile?: boolean;
    /** Keep its own visibility, level of detail and pacing. */
    keepDetail?: boolean;
}

const PLAY_KEYS = ["fade", "start", "easing", "loop", "inertial", "onlyIfDifferent", "machine"];
const LARGEST_INT = 2 ** 24;
const [WITHOUT_POSES, RECONCILE, KEEP_DETAIL] = [1, 2, 4];

/** One animated body, from `World.add`. What you set takes effect in its next step. */
export class Character {
    readonly world: World;
    /** @internal What its events carry. */
    readonly key: number;
    #index: number;
    #generation: number;
    #outputs: Outputs;
    #disposed = false;

    /** @internal */
    static create(world: World, key: number, source: Graph | Model, options: CharacterOptions) {
        return new Character(world, key, source, options);
    }

    private constructor(world: World, key: number, source: Graph | Model, o: CharacterOptions) {
        if (!(source instanceof Graph || source instanceof Model))
            misuse("expected the result of await loadGraph() or await loadModel()");
        checkOptions("add", o, ["seed", "maxEvents", "betweenTicks"]);
        if (typeof o.seed !== "bigint" && !Number.isInteger(o.seed ?? 0))
            misuse(`the seed is ${o.seed}, not a whole number`);
        const assets = source instanceof Graph ? [source.pointer, 0] : [0, source.pointer];
        const settings = [BigInt(o.seed ?? 0), o.maxEvents ?? 0, !!o.betweenTicks];
        check(c.sw_create(world.pointer, ...assets, ...settings, key, output, error));
        this.world = world;
        this.key = key;
        this.#index = wasm.wordAt(output + 4);
        this.#generation = wasm.wordAt(output + 8);
        this.#outputs = new Outputs(() => this.self(), source.rig);
    }

    /** @internal Its sinew_character, for one call. */
    self(): wasm.Pointer {
        if (this.#disposed) misuse("this character was disposed");
        const { words } = wasm.heap();
        const at = wasm.handle >> 2;
        words[at] = this.world.pointer;
        words[at + 1] = this.#index;
        words[at + 2] = this.#generation;
        return wasm.handle;
    }

    /** @internal */
    refresh(): void {
        this.#outputs.refresh();
    }

    #live(): Outputs {
        this.self();
        return this.#outputs;
    }

    get disposed(): boolean {
        return this.#disposed;
    }

    get rig(): Rig {
        return this.#outputs.rig;
    }

    /**
     * 12 floats a bone: the top three rows of its matrix in the character's space. Like the next
     * two, it is one array that every step updates, so you may keep it.
     */
    get matrices(): Float32Array {
        return this.#live().matrices();
    }

    /** 10 floats a bone: position, quaternion and scale on its parent. They cost a second pose. */
    get locals(): Float32Array {
        return this.#live().locals();
    }

    get morphWeights(): Float32Array {
        return this.#live().morphWeights();
    }

    /** Writes 12 floats for each of `rig.jointCount` joints, as a skinning shader wants them. */
    writeSkinMatrices(target: Float32Array, offset = 0): void {
        const count = this.rig.jointCount * MATRIX_FLOATS;
        if (!(target instanceof Float32Array && offset >= 0 && offset + count <= target.length))
            misuse(`the skin matrices need a Float32Array with ${count} floats from the offset`);
        this.#live().writeSkinMatrices(target, offset);
    }

    /** A bone's or socket's matrix in world space, as 16 floats for three.js's `fromArray`. */
    locate(name: string): number[] {
        check(c.sinew_character_locate(this.self(), text(name), wasm.input, error));
        c.sinew_matrix_to_columns(wasm.input, output);
        return Array.from(wasm.floatsAt(output, 16));
    }

    /** Undefined if nothing that is playing has it. */
    curve(name: string): number | undefined {
        const present = done(c.sinew_character_curve(this.self(), text(name), output));
        return present ? wasm.floatsAt(output, 1)[0] : undefined;
    }

    set(name: string, value: ParamValue): void {
        const [set, argument] = setterFor(name, value);
        check(set(this.self(), text(name), argument, error));
    }

    get(name: string): ParamValue {
        const graph = c.sinew_character_graph(this.self());
        const { params } = described<Graph>(() => c.sw_describe_graph(graph));
        const type = params.find((param) => param.name === name)?.type;
        // For a name that is not there, this fails and offers the nearest.
        if (!type) this.set(name, 0);
        const size =
            type === "transform" ? 10 : type === "quaternion" ? 4 : type === "vector" ? 3 : 1;
        const id = c.sinew_id_of(text(name));
        check(c.sinew_character_get_param(this.self(), id, output, size, error));
        if (type === "transform") return values.transformAt(output);
        if (type === "quaternion") return values.quaternionAt(output);
        if (type === "vector") return values.vectorAt(output);
        const [value] = wasm.floatsAt(output, 1);
        return type === "bool" || type === "trigger" ? value !== 0 : value;
    }

    /** The transition that it fires spends it. Otherwise it expires after the next step. */
    trigger(name: string): void {
        check(c.sinew_character_trigger(this.self(), text(name), error));
    }

    /** Goes to a state whatever its transitions say, or with no graph, to a clip. */
    play(name: string, options: PlayOptions = {}): void {
        checkOptions("play", options, PLAY_KEYS);
        const result = c.sw_play(
            this.self(),
            text(name),
            optionalText(options.machine),
            options.fade ?? 0,
            options.start ?? 0,
            values.easingOf(options.easing),
            choice("loop", options.loop, [null, true, false]),
            !!options.inertial,
            !!options.onlyIfDifferent,
            error,
        );
        check(result);
    }

    /** With no graph: fades to the reference pose. */
    stop(fade = 0): void {
        check(c.sinew_character_stop(this.self(), fade, error));
    }

    pause(paused = true): void {
        check(c.sinew_character_pause(this.self(), !!paused, error));
    }

    /** Multiplies the rate of its clips, but not of its fades. */
    setRate(rate: number): void {
        check(c.sinew_character_set_rate(this.self(), rate, error));
    }

    /** Jumps to a time in every clip, or in those of a node or state. */
    seek(time: number, name?: string): void {
        check(c.sinew_character_seek(this.self(), optionalText(name), time, error));
    }

    /** Plays another clip in place of one of the graph's; null ends that. */
    overrideClip(clip: string, other: string | null): void {
        check(c.sw_override(this.self(), text(clip), optionalText(other), error));
    }

    /** Holds a morph at a weight; null ends that. */
    overrideMorph(morph: string, weight: number | null): void {
        if (weight === null)
            check(c.sinew_character_clear_morph_override(this.self(), text(morph), error));
        else check(c.sinew_character_override_morph(this.self(), text(morph), weight, error));
        this.refresh();
    }

    /** The current state of a machine, by default the first. Undefined if that is not running. */
    state(machine?: string): State | undefined {
        return described(() =>
            check(c.sw_describe_state(this.self(), optionalText(machine), error)),
        );
    }

    /** The heaviest clip, or the heaviest under a node or state. */
    player(name?: string): Player | undefined {
        return described(() => check(c.sw_describe_player(this.self(), optionalText(name), error)));
    }

    inWindow(name: string): boolean {
        return done(c.sinew_character_in_window(this.self(), text(name))) !== 0;
    }

    /** Plays a montage or a clip over the graph, through one of its "slot" nodes. */
    playMontage(name: string, options: MontageOptions = {}): Montage {
        checkOptions("playMontage", options, MONTAGE_KEYS);
        if (options.rate === 0) misuse("a montage cannot start at a rate of 0; pause it instead");
        const result = c.sw_play_montage(
            this.self(),
            text(name),
            options.rate ?? 1,
            options.start ?? 0,
            optionalText(options.section),
            options.blendIn ?? NaN,
            options.blendOut ?? NaN,
            values.easingOf(options.easing),
            ...[options.inertial, options.hold, options.loop, options.rootMotion].map(Boolean),
            optionalText(options.slot),
            optionalText(options.sync),
            output,
            error,
        );
        check(result);
        return Montage.of(this, wasm.wordAt(output + 12));
    }

    /** The newest play that has not ended, of that name or of any. */
    findMontage(name?: string): Montage | undefined {
        done(c.sinew_montage_find(output, this.self(), optionalText(name)));
        const id = wasm.wordAt(output + 12);
        return id ? Montage.of(this, id) : undefined;
    }

    /** A copy of where it stands. Only `place` and `applyMotion` move it. */
    get transform(): Transform {
        c.sinew_character_placement(output, this.self());
        return values.transformAt(output);
    }

    /** What is left out is the identity's. A teleport smooths nothing across the jump. */
    place(transform: Partial<Transform>, options: { teleport?: boolean } = {}): void {
        checkOptions("place", options, ["teleport"]);
        const place = values.putTransform(transform);
        check(c.sinew_character_place(this.self(), place, !!options.teleport, error));
    }

    /** The root motion since it was last taken, in the character's own frame. */
    takeMotion(): Transform {
        check(c.sinew_character_take_motion(this.self(), output, error));
        return values.transformAt(output);
    }

    /** Takes the root motion, moves the character by it, and gives its new transform. */
    applyMotion(): Transform {
        check(c.sinew_character_apply_motion(this.self(), output, error));
        return values.transformAt(output);
    }

    setMotionMode(mode: "everything" | "montages" | "ignore" | "off"): void {
        const value = choice("the mode", mode, ["everything", "montages", "ignore", "off"]);
        check(c.sinew_character_set_motion_mode(this.self(), value, error));
    }

    /** Where the warp windows that name `target` bring it, in world space. */
    setWarpTarget(target: string, position: Vector, yaw: number): void {
        const at = values.putVector(position);
        check(c.sinew_character_set_warp_target(this.self(), text(target), at, yaw, error));
    }

    clearWarpTarget(target: string): void {
        check(c.sinew_character_clear_warp_target(this.self(), text(target), error));
    }

    /** Chooses among the graph's "lods", from 0, the finest. */
    setLod(lod: number): void {
        check(c.sinew_character_set_lod(this.self(), lod, error));
    }

    setVisible(visible: boolean): void {
        check(c.sinew_character_set_visible(this.self(), !!visible, error));
    }

    setPacing(pacing: Pacing): void {
        checkOptions("setPacing", pacing, ["rate", "hiddenRate", "whenHidden", "interpolate"]);
        const { rate = 0, hiddenRate = 0, whenHidden, interpolate = false } = pacing;
        const when = choice("whenHidden", whenHidden, ["evaluate", "update", "montages", "pause"]);
        check(c.sw_set_pacing(this.self(), rate, hiddenRate, when, !!interpolate, error));
    }

    /** As `World.step`, for this character alone. */
    step(dt: number): AnimationEvent[] {
        check(c.sinew_character_step(this.self(), dt, error));
        this.refresh();
        return this.world.takeEvents();
    }

    /** Starts its graph afresh, but keeps its parameters, overrides and transform. */
    reset(): void {
        check(c.sinew_character_reset(this.self(), error));
        this.refresh();
    }

    /** Hot reload: what is still there by name carries over. With another rig, its arrays are new. */
    setGraph(graph: Graph): void {
        check(c.sinew_character_set_graph(this.self(), graphPointer(graph), error));
        this.#outputs.follow();
    }

    /** Of its graph and logic, as 16 hex digits: the same as in C, on any platform. */
    hash(): string {
        return wasm.hashText(c.sinew_character_hash(this.self()));
    }

    /** All that decides its future, as the bytes of sinew_save_write. Without poses, it is smaller. */
    save(options: { poses?: boolean } = {}): Uint8Array {
        checkOptions("save", options, ["poses"]);
        const { save } = this.world;
        const flags = options.poses === false ? WITHOUT_POSES : 0;
        check(c.sinew_character_save(this.self(), save, flags, error));
        const size = c.sinew_save_size(save);
        const at = wasm.temporary(size);
        const result = c.sinew_save_write(save, at, size, error);
        const bytes = wasm.heap().bytes.slice(at, at + size);
        check(result);
        return bytes;
    }

    /** The save's graph must be one that a character of this world has. */
    restore(saved: ArrayBuffer | ArrayBufferView, options: RestoreOptions = {}): void {
        checkOptions("restore", options, ["reconcile", "keepDetail"]);
        this.self();
        const { save, pointer } = this.world;
        const bytes = wasm.bytesOf(saved);
        check(c.sinew_save_read(save, pointer, wasm.copy(bytes), bytes.length, error));
        const flags = (options.reconcile ? RECONCILE : 0) | (options.keepDetail ? KEEP_DETAIL : 0);
        check(c.sinew_character_restore(this.self(), save, flags, error));
        this.#outputs.follow();
    }

    /** Its parameters, nodes and weights, and why each transition has not fired. */
    dump(): string {
        const size = c.sinew_character_dump_text(this.self(), 0, 0) + 1;
        const at = wasm.temporary(size);
        c.sinew_character_dump_text(this.self(), at, size);
        return done(wasm.textAt(at));
    }

    /** The ends of its windows and montages come with the next step's events. */
    dispose(): void {
        if (this.#disposed) return;
        c.sinew_character_destroy(this.self());
        this.#outputs.dispose();
        this.#disposed = true;
        this.world.forget(this);
    }
}

function setterFor(name: string, value: ParamValue): [(typeof c)[string], number | boolean] {
    if (typeof value === "boolean") return [c.sinew_character_set_bool, value];
    if (typeof value === "number") {
        const isInt = Number.isInteger(value) && Math.abs(value) <= LARGEST_INT;
        return [isInt ? c.sinew_character_set_int : c.sinew_character_set_float, value];
    }
    if (typeof value === "object" && value !== null) {
        if ("position" in value)
            return [c.sinew_character_set_transform, values.putTransform(value)];
        if ("w" in value) return [c.sinew_character_set_quaternion, values.putQuaternion(value)];
        if ("x" in value) return [c.sinew_character_set_vector, values.putVector(value)];
    }
    return misuse(
        `"${name}": expected a number, a boolean, {x, y, z}, {x, y, z, w} or a transform`,
    );
}
