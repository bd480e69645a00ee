import { misuse } from "./error.js";
import type { Param, Rig, Timeline } from "./types.js";
import { c, described, hashText, type Pointer } from "./wasm.js";

/** @internal */
export function rigOf(mesh: Pointer): Rig {
    return described(() => c.sw_describe_rig(mesh));
}

/** A body with the clips that fit it, from `loadModel`. */
export class Model {
    readonly rig: Rig;
    readonly clips: readonly Timeline[];
    /** What did not stop the load, such as a track with no bone. */
    readonly warnings: readonly string[];
    #pointer: Pointer;

    /** @internal */
    static adopt(pointer: Pointer, warnings: string[]): Model {
        return new Model(pointer, warnings);
    }

    private constructor(pointer: Pointer, warnings: string[]) {
        this.#pointer = pointer;
        this.warnings = warnings;
        this.rig = rigOf(c.sinew_model_mesh(pointer));
        this.clips = described(() => c.sw_describe_model(pointer));
    }

    /** @internal */
    get pointer(): Pointer {
        return this.#pointer || misuse("this model was disposed");
    }

    /** The graphs and characters that use it carry on. */
    dispose(): void {
        c.sinew_model_release(this.#pointer);
        this.#pointer = 0;
    }
}

/** A compiled graph file with its model, from `loadGraph`. */
export class Graph {
    readonly rig: Rig;
    readonly params: readonly Param[];
    readonly clips: readonly Timeline[];
    readonly montages: readonly Timeline[];
    readonly warnings: readonly string[];
    /** Of the description and the assets, as 16 hex digits. Saves fit graphs with the same one. */
    readonly hash: string;
    #pointer: Pointer;

    /** @internal */
    static adopt(pointer: Pointer, warnings: string[]): Graph {
        return new Graph(pointer, warnings);
    }

    private constructor(pointer: Pointer, warnings: string[]) {
        this.#pointer = pointer;
        this.warnings = warnings;
        this.rig = rigOf(c.sinew_model_mesh(c.sinew_graph_model(pointer)));
        this.hash = hashText(c.sinew_graph_hash(pointer));
        const lists = described<Graph>(() => c.sw_describe_graph(pointer));
        this.params = lists.params;
        this.clips = lists.clips;
        this.montages = lists.montages;
    }

    /** @internal */
    get pointer(): Pointer {
        return this.#pointer || misuse("this graph was disposed");
    }

    /** The characters that use it carry on. */
    dispose(): void {
        c.sinew_graph_release(this.#pointer);
        this.#pointer = 0;
    }
}

/** @internal */
export function modelPointer(model: Model): Pointer {
    return model instanceof Model
        ? model.pointer
        : misuse("expected the result of await loadModel()");
}

/** @internal */
export function graphPointer(graph: Graph): Pointer {
    return graph instanceof Graph
        ? graph.pointer
        : misuse("expected the result of await loadGraph()");
}
