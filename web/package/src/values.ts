// The C API's small value types, which are runs of floats.
import { choice, misuse } from "./error.js";
import type { Easing, Quaternion, Transform, Vector } from "./types.js";
import { heap, input, type Pointer } from "./wasm.js";

const ORIGIN = { x: 0, y: 0, z: 0 };
const UNTURNED = { x: 0, y: 0, z: 0, w: 1 };
const UNSCALED = { x: 1, y: 1, z: 1 };

export function putVector({ x, y, z }: Vector, at: Pointer = input): Pointer {
    const { floats } = heap();
    floats[at >> 2] = x;
    floats[(at >> 2) + 1] = y;
    floats[(at >> 2) + 2] = z;
    return at;
}

export function putQuaternion(value: Quaternion, at: Pointer = input): Pointer {
    heap().floats[(at >> 2) + 3] = value.w;
    return putVector(value, at);
}

/** Other keys are fine, so that a three.js object serves, unless they look like a mistake. */
function isTransform(value: Partial<Transform>): boolean {
    if (typeof value !== "object" || value === null) return false;
    if ("rotation" in value && !value.quaternion) return false;
    return Boolean(value.position ?? value.quaternion ?? value.scale ?? !Object.keys(value).length);
}

export function putTransform(value: Partial<Transform>): Pointer {
    if (!isTransform(value)) misuse("expected a transform, with position, quaternion or scale");
    putQuaternion(value.quaternion ?? UNTURNED, input + 12);
    putVector(value.scale ?? UNSCALED, input + 28);
    return putVector(value.position ?? ORIGIN);
}

export function vectorAt(at: Pointer): Vector {
    const { floats } = heap();
    return { x: floats[at >> 2], y: floats[(at >> 2) + 1], z: floats[(at >> 2) + 2] };
}

export function quaternionAt(at: Pointer): Quaternion {
    const { x, y, z } = vectorAt(at);
    return { x, y, z, w: heap().floats[(at >> 2) + 3] };
}

export function transformAt(at: Pointer): Transform {
    return { position: vectorAt(at), quaternion: quaternionAt(at + 12), scale: vectorAt(at + 28) };
}

export function easingOf(easing: Easing | undefined): number {
    return choice("easing", easing, ["linear", "smoothstep", "in", "out"]);
}
