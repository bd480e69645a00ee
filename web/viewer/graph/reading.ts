// What a frame says of the parts of a graph, and what to call them.
import type { Frame, Graph, Json, LiveMachine, LiveMontage, LiveNode, Node } from "../protocol";

/** What can be selected. */
export type Subject =
    | { kind: "node"; node: number }
    | { kind: "state"; machine: number; state: number }
    | { kind: "transition"; machine: number; transition: number };

export const runsOf = (frame: Frame, node: number): LiveNode[] =>
    frame.nodes.filter((run) => run.node === node);

export const totalWeight = (parts: { weight: number }[]) =>
    parts.reduce((sum, part) => sum + part.weight, 0);

export const liveMachine = (frame: Frame, machine: number): LiveMachine | undefined =>
    frame.machines.findLast((live) => live.machine === machine);

export const activationsOf = (frame: Frame, machine: number, state: string) =>
    liveMachine(frame, machine)?.active.filter((activation) => activation.state === state) ?? [];

export const isConduit = (graph: Graph, machine: number, state: string) =>
    graph.machines[machine].states.some(
        ({ name, node }) => name === state && graph.nodes[node]?.type === "conduit",
    );

/** It need not be the newest, as a state that is fading out can be entered again. */
export const currentActivation = (live: LiveMachine | undefined) =>
    live?.active.findLast(({ state }) => state === live.current);

/** The transition whose fade is running, with how far it has got. */
export function runningFade(
    frame: Frame,
    machine: number,
): { transition: number; share: number } | null {
    const target = currentActivation(liveMachine(frame, machine));
    if (!target?.fade || target.transition < 0) return null;
    return { transition: target.transition, share: target.fade.elapsed / target.fade.duration };
}

/** The montages that play in that node, if it is a slot that is running. */
export function montagesIn(graph: Graph, frame: Frame, node: number): LiveMontage[] {
    const { type, name: slot } = graph.nodes[node];
    if (type !== "slot" || runsOf(frame, node).length === 0) return [];
    // A clip that is played from code does not tell its slot, but shows by hiding the input.
    const inputs = frame.nodes.filter((run) => graph.nodes[run.node].parent === node);
    const hidesInput = totalWeight(inputs) < totalWeight(runsOf(frame, node)) - 1e-4;
    return frame.montages.filter(
        (play) =>
            graph.montages.find(({ name }) => name === play.name)?.slots.includes(slot!) ??
            hidesInput,
    );
}

/** What ran at or under a node, and in the cached poses that those read. */
export function runsUnder(graph: Graph, frame: Frame, top: number): LiveNode[] {
    const tops = new Set([top]);
    const runs: LiveNode[] = [];
    for (const ancestor of tops) {
        for (const run of frame.nodes) {
            let node = run.node;
            while (node >= 0 && node !== ancestor) node = graph.nodes[node].parent;
            if (node < 0) continue;
            runs.push(run);
            if (graph.nodes[run.node].reads >= 0) tops.add(graph.nodes[run.node].reads);
        }
    }
    return runs;
}

/** A setting as it was written, less the quotes. */
export function spell(value: Json): string {
    if (Array.isArray(value)) return `[${value.map(spell).join(", ")}]`;
    if (value === null || typeof value !== "object") return String(value);
    return `{${Object.entries(value)
        .map(([key, part]) => `${key}: ${spell(part)}`)
        .join(", ")}}`;
}

export const typeName = (node: Node) => node.type.replaceAll("_", " ");

/** The one setting that tells most about a node, or "". */
export function gist({ settings }: Node): string {
    const listed = settings.samples ?? settings.clips;
    if (Array.isArray(listed))
        return listed.map((entry) => spell((entry as { clip?: Json }).clip ?? entry)).join(", ");
    const key = ["clip", "pose", "mask", "bone", "graph", "source", "index", "alpha"].find(
        (name) => typeof settings[name] === "string",
    );
    return key ? spell(settings[key]) : "";
}
