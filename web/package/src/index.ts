import * as wasm from "./wasm.js";

export { Graph, Model } from "./assets.js";
export { Character } from "./character.js";
export type { CharacterOptions, Pacing, PlayOptions, RestoreOptions } from "./character.js";
export { type ErrorCode, SinewError } from "./error.js";
export type { GroundCallback, GroundRays } from "./ground.js";
export { loadClips, loadGraph, loadModel } from "./load.js";
export type { Axis, ClipOptions, GraphOptions, LoadOptions, Source } from "./load.js";
export { Montage, type MontageOptions } from "./montage.js";
export type * from "./types.js";
export { VmcDecoder } from "./vmc.js";
export { type AnimationEvent, type EventType, World, type WorldOptions } from "./world.js";

export interface InitOptions {
    /** Where the module's file is, or what it holds. By default it lies beside this script. */
    wasm?: string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;
}

/** Starts the WebAssembly module, once. The first load does so by itself. */
export function init(options: InitOptions = {}): Promise<void> {
    return wasm.start(options.wasm);
}

/** The size of the module's memory. It never shrinks, but what is disposed is used again. */
export function memoryBytes(): number {
    return wasm.memoryBytes();
}
