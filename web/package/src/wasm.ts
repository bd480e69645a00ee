// The WebAssembly instance, and the way of values into and out of its memory. No exception may pass
// through C, since that would leave its state half changed.
import { Builder } from "./builder.js";
import { type ErrorCode, misuse, SinewError } from "./error.js";
import { placeOf, readBytes } from "./files.js";
import { formatNumber } from "./numbers.js";

export type Pointer = number;

/** The build exports each function that these sources name. A struct passes as its address. */
type Functions = Record<string, (...values: (number | bigint | boolean)[]) => number>;

/** Supplies the files that a load asks for. */
export interface Reader {
    read(path: string): Uint8Array | undefined;
    waiting: boolean;
}

export let c: Functions;

/** Memory for a call's sinew_error, for its handle and its other small argument, and for its result. */
export let error: Pointer, handle: Pointer, input: Pointer, output: Pointer;
const ERROR_BYTES = 1024;
const SLOT_BYTES = 64;

let memory: WebAssembly.Memory;
let views = viewsOf(new ArrayBuffer(0));
let reader: Reader | undefined;
const temporaries: Pointer[] = [];
const builder = new Builder();
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function viewsOf(buffer: ArrayBuffer) {
    return {
        bytes: new Uint8Array(buffer),
        words: new Uint32Array(buffer),
        floats: new Float32Array(buffer),
    };
}

/** Growth empties these, so keep none across a call. */
export function heap(): typeof views {
    if (views.bytes.length === 0) views = viewsOf(memory.buffer);
    return views;
}

export function wordAt(pointer: Pointer): number {
    return heap().words[pointer >> 2];
}

export function floatsAt(pointer: Pointer, count: number): Float32Array {
    return heap().floats.subarray(pointer >> 2, (pointer >> 2) + count);
}

export function textAt(pointer: Pointer): string {
    const { bytes } = heap();
    // For a short name, this loop is several times as fast as the decoder.
    let plain = "";
    for (let at = pointer; bytes[at] < 128 && at - pointer < 32; at++) {
        if (bytes[at] === 0) return plain;
        plain += String.fromCharCode(bytes[at]);
    }
    return decoder.decode(bytes.subarray(pointer, bytes.indexOf(0, pointer)));
}

/** Memory that lasts until the next `check` or `done` returns. */
export function temporary(size: number): Pointer {
    const pointer = size < 2 ** 31 ? c.malloc(size + 1) : 0;
    if (!pointer) throw new SinewError("OUT_OF_MEMORY", "out of memory");
    temporaries.push(pointer);
    return pointer;
}

export function copy(bytes: Uint8Array): Pointer {
    const pointer = temporary(bytes.length);
    heap().bytes.set(bytes, pointer);
    return pointer;
}

export function text(value: string): Pointer {
    if (typeof value !== "string" || value.includes("\0"))
        misuse(`expected a name, not ${typeof value === "string" ? "a NUL" : String(value)}`);
    const pointer = temporary(3 * value.length);
    const { bytes } = heap();
    let size = 0;
    for (; size < value.length && value.charCodeAt(size) < 128; size++)
        bytes[pointer + size] = value.charCodeAt(size);
    if (size < value.length) size = encoder.encodeInto(value, bytes.subarray(pointer)).written;
    bytes[pointer + size] = 0;
    return pointer;
}

export function optionalText(value: string | null | undefined): Pointer {
    return value === undefined || value === null ? 0 : text(value);
}

export function bytesOf(data: ArrayBuffer | ArrayBufferView): Uint8Array {
    if (ArrayBuffer.isView(data))
        return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    return data instanceof ArrayBuffer ? new Uint8Array(data) : misuse("expected bytes");
}

export function done<T>(value: T): T {
    while (temporaries.length) c.free(temporaries.pop()!);
    return value;
}

/** Throws unless the result is SINEW_OK. */
export function check(result: number): void {
    if (!done(result)) return;
    const code = textAt(c.sinew_result_name(result)).replace("SINEW_ERROR_", "");
    throw new SinewError(code as ErrorCode, textAt(error + 4));
}

/** Runs a function of glue/describe.c, and gives its value, if it made one. */
export function described<T>(describe: () => unknown): T {
    builder.begin();
    describe();
    return builder.finish()[0] as T;
}

/** Runs a function of glue/load.c, and gives its warnings. */
export function loading(files: Reader, load: () => void): string[] {
    reader = files;
    builder.begin();
    try {
        load();
    } finally {
        reader = undefined;
    }
    return builder.finish() as string[];
}

export function hashText(hash: number | bigint): string {
    return BigInt.asUintN(64, BigInt(hash)).toString(16).padStart(16, "0");
}

/** What answers for the ground of each world that has a callback, by the key that C has. */
export const grounds = new Map<number, { answer(queries: Pointer, count: number): void }>();

const REFUSING = new Proxy<Functions>(
    {},
    {
        get() {
            throw new SinewError(
                "BUSY",
                "the ground callback cannot call sinew; do that after the step",
            );
        },
    },
);

/** Runs the user's code in the middle of a call of C, which it then cannot disturb. */
export function outsideC<T>(callback: (argument: T) => void, argument: T): void {
    const functions = c;
    const at = handle >> 2;
    const { words } = heap();
    const [world, index, generation] = [words[at], words[at + 1], words[at + 2]];
    c = REFUSING;
    try {
        callback(argument);
    } finally {
        c = functions;
        // Reading a character's arrays needs no call, but does write its handle.
        [words[at], words[at + 1], words[at + 2]] = [world, index, generation];
    }
}

function readFile(path: Pointer, size: Pointer): Pointer {
    const bytes = reader!.read(textAt(path));
    const pointer = bytes ? c.malloc(bytes.length + 1) : 0;
    if (!bytes || !pointer) return 0;
    temporaries.push(pointer);
    heap().bytes.set(bytes, pointer);
    heap().words[size >> 2] = bytes.length;
    return pointer;
}

const orNull = (pointer: Pointer) => (pointer ? textAt(pointer) : null);

const host = {
    number: (key: Pointer, value: number) => builder.put(orNull(key), value),
    flag: (key: Pointer, value: number) => builder.put(orNull(key), value !== 0),
    text: (key: Pointer, value: Pointer) => builder.put(orNull(key), orNull(value)),
    object: (key: Pointer) => builder.open(orNull(key), {}),
    list: (key: Pointer) => builder.open(orNull(key), []),
    end: () => builder.end(),
    read: readFile,
    waiting: () => reader!.waiting,
    ground: (queries: Pointer, count: number, key: number) =>
        grounds.get(key)?.answer(queries, count),
    format_number: (value: number, fixed: number, precision: number, to: Pointer, size: number) => {
        const digits = formatNumber(value, fixed !== 0, precision);
        return encoder.encodeInto(digits, heap().bytes.subarray(to, to + size)).written;
    },
    parse_number: (digits: Pointer) => Number(textAt(digits)),
    random: () => Math.random() * 2 ** 31,
};

export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
    if (source instanceof WebAssembly.Module) return source;
    const isPlace = typeof source === "string" || source instanceof URL;
    const bytes = isPlace ? await readBytes(placeOf(source)) : bytesOf(source);
    return WebAssembly.compile(bytes as BufferSource).catch((cause: Error) => {
        const message = `sinew.wasm: it is another file, or this browser lacks WebAssembly SIMD`;
        throw new SinewError("UNSUPPORTED", `${message} (${cause.message})`, { cause });
    });
}

async function instantiate(source: WasmSource): Promise<void> {
    const { exports } = await WebAssembly.instantiate(await compile(source), { host });
    memory = exports.memory as WebAssembly.Memory;
    c = exports as Functions;
    (exports._initialize as () => void)();
    error = c.malloc(ERROR_BYTES + 3 * SLOT_BYTES);
    [handle, input, output] = [0, 1, 2].map((slot) => error + ERROR_BYTES + slot * SLOT_BYTES);
}

let started: Promise<void> | undefined;

export async function start(source?: WasmSource): Promise<void> {
    // The address is spelt out in full, for bundlers to find.
    started ??= instantiate(source ?? new URL("./sinew.wasm", import.meta.url)).catch((failure) => {
        started = undefined;
        throw failure;
    });
    return started;
}

export function requireStarted(): void {
    if (!c) misuse("sinew has not started yet; await init(), loadModel() or loadGraph() first");
}

export function memoryBytes(): number {
    return memory ? memory.buffer.byteLength : 0;
}
