// C asks for files in the middle of a load and cannot wait for them. So a load that lacks some is
// run again once they have come.
import { Graph, Model, modelPointer } from "./assets.js";
import { checkOptions, choice, misuse, SinewError } from "./error.js";
import { beside, fetchBytes, nameOf, type Place, placeOf, readBytes } from "./files.js";
import * as wasm from "./wasm.js";
import { bytesOf, c, check, copy, error, optionalText, output, type Pointer } from "./wasm.js";

/** A URL, in Node a path, or the file's bytes. */
export type Source = string | URL | ArrayBuffer | ArrayBufferView | Blob;

export type Axis = "x" | "y" | "z" | "-x" | "-y" | "-z";

export interface LoadOptions {
    /** For messages, and for a BVH's clip. By default, the path. */
    name?: string;
    /** The files that it names, by their paths from its folder. Others come from beside it. */
    files?: Record<string, ArrayBuffer | ArrayBufferView>;
    /** Keep the clips' keys as they are: quicker to load, and slower to play. */
    exact?: boolean;
    /** How far compression may move a bone. By default, half a millimetre on a person. */
    tolerance?: number;
    /** Metres per unit of the file. */
    scale?: number;
    up?: Axis;
    forward?: Axis;
    /** The path, from its folder, of a file that maps its rig's human bones. */
    mapping?: string;
    /** Let a glTF name files outside its own folder. */
    allowOutsideFiles?: boolean;
}

export interface ClipOptions extends LoadOptions {
    /** Carry the clips from their humanoid to the model's, whatever the bones' names. */
    retarget?: boolean;
    hips?: "auto" | "sent" | "scaled" | "grounded" | "rest";
}

export interface GraphOptions extends LoadOptions {
    /** Use this in place of the graph's "model", which is then not read. */
    model?: Model;
}

const AXES: (Axis | null)[] = [null, "x", "y", "z", "-x", "-y", "-z"];
const KEYS = "name files exact tolerance scale up forward mapping allowOutsideFiles".split(" ");
const UNREAD = "the read callback has no such file";

class NamedFiles implements wasm.Reader {
    #known = new Map<string, Uint8Array | SinewError>();
    #wanted = new Set<string>();
    #firstFailure: SinewError | undefined;

    constructor(
        private place: Place | undefined,
        given: LoadOptions["files"] = {},
    ) {
        for (const [path, data] of Object.entries(given)) this.#known.set(path, bytesOf(data));
    }

    get waiting(): boolean {
        return this.#wanted.size > 0;
    }

    read(path: string): Uint8Array | undefined {
        const file = this.#known.get(path);
        if (file instanceof Uint8Array) return file;
        if (file) this.#firstFailure ??= file;
        else this.#wanted.add(path);
        return undefined;
    }

    async #fetch(path: string): Promise<Uint8Array | SinewError> {
        if (!this.place || (this.place instanceof URL && !this.place.pathname.startsWith("/")))
            return new SinewError("NOT_FOUND", 'it is not among the "files" of the options');
        return fetchBytes(beside(this.place, path)).catch((failure: SinewError) => failure);
    }

    async fetchWanted(): Promise<void> {
        const paths = [...this.#wanted];
        const files = await Promise.all(paths.map((path) => this.#fetch(path)));
        paths.forEach((path, index) => this.#known.set(path, files[index]));
        this.#wanted.clear();
        this.#firstFailure = undefined;
    }

    /** C knows only that a file did not come; this says why. */
    explain(message: string): string {
        const named = [...this.#known].find(
            ([path, file]) => file instanceof SinewError && message.includes(path),
        );
        const failure = (named?.[1] as SinewError | undefined) ?? this.#firstFailure;
        return failure ? message.replace(UNREAD, () => failure.message) : message;
    }
}

async function open(source: Source): Promise<{ bytes: Uint8Array; place?: Place; name: string }> {
    if (typeof source === "string" || source instanceof URL) {
        const place = placeOf(source);
        return { bytes: await readBytes(place), place, name: nameOf(place) };
    }
    if (!(source instanceof Blob)) return { bytes: bytesOf(source), name: "" };
    return { bytes: bytesOf(await source.arrayBuffer()), name: (source as File).name ?? "" };
}

function setOptions(options: ClipOptions): void {
    c.sw_set_load_options(
        !!options.exact,
        options.tolerance ?? 0,
        options.scale ?? 0,
        choice("up", options.up, AXES),
        choice("forward", options.forward, AXES),
        !!options.allowOutsideFiles,
        !!options.retarget,
        choice("hips", options.hips, ["auto", "sent", "scaled", "grounded", "rest"]),
    );
}

async function load<T extends Model | Graph>(
    kind: { adopt(pointer: Pointer, warnings: string[]): T },
    source: Source,
    options: ClipOptions,
    model: Model | undefined,
): Promise<T> {
    const [{ bytes, place, name }] = await Promise.all([open(source), wasm.start()]);
    const files = new NamedFiles(place, options.files);
    const attempt = () => {
        setOptions(options);
        const read = Object.is(kind, Graph) ? c.sw_load_graph : c.sw_load_model;
        const base = model === undefined ? 0 : modelPointer(model);
        const names = [wasm.text(options.name ?? name), optionalText(options.mapping)];
        check(read(copy(bytes), bytes.length, ...names, base, output, error));
    };
    for (; ; await files.fetchWanted()) {
        try {
            const warnings = wasm.loading(files, attempt).map((each) => files.explain(each));
            const asset = kind.adopt(wasm.wordAt(output), warnings);
            if (!files.waiting) return asset;
            asset.dispose(); // It lacks an image, which is no error, but is part of its hash.
        } catch (failure) {
            if (!(failure instanceof SinewError)) throw failure;
            if (!files.waiting) throw new SinewError(failure.code, files.explain(failure.message));
        }
    }
}

/** Reads a glTF, GLB, VRM, VRMA, BVH or .sinew file. */
export async function loadModel(source: Source, options: LoadOptions = {}): Promise<Model> {
    checkOptions("loadModel", options, KEYS);
    return load(Model, source, options, undefined);
}

/** Gives a new model with the body and clips of `model`, and then the clips of another file. */
export async function loadClips(
    model: Model,
    source: Source,
    options: ClipOptions = {},
): Promise<Model> {
    checkOptions("loadClips", options, [...KEYS, "retarget", "hips"]);
    return load(Model, source, options, model ?? misuse("expected a model"));
}

/** Reads a graph file with the files that it names, a pack with a graph, or a graph as an object. */
export async function loadGraph(
    source: Source | { sinew: number; [key: string]: unknown },
    options: GraphOptions = {},
): Promise<Graph> {
    checkOptions("loadGraph", options, [...KEYS, "model"]);
    const isObject = Object.prototype.toString.call(source) === "[object Object]";
    const file = isObject ? new TextEncoder().encode(JSON.stringify(source)) : (source as Source);
    return load(Graph, file, options, options.model);
}
