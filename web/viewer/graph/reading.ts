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

/** The fade that is running, as the first transition that fits it, with how far it has got. */
export function runningFade(
    graph: Graph,
    frame: Frame,
    machine: number,
): { transition: number; share: number } | null {
    const active = liveMachine(frame, machine)?.active ?? [];
    const [source, target] = [active.at(-2), active.at(-1)];
    if (!source || !target?.fade) return null;
    const { duration, elapsed } = target.fade;
    const transition = graph.machines[machine].transitions.findIndex(
        ({ from, to, settings }) =>
            to === target.state &&
            (from === source.state || from === "*" || isConduit(graph, machine, from)) &&
            (settings.relative === true || Math.abs(Number(settings.duration) - duration) < 1e-3),
    );
    return transition >= 0 ? { transition, share: elapsed / duration } : null;
}

/** The montages that are playing, if that node is a slot in which one of them shows. */
export function montagesIn(graph: Graph, frame: Frame, node: number): LiveMontage[] {
    if (graph.nodes[node].type !== "slot") return [];
    const inputs = frame.nodes.filter((run) => graph.nodes[run.node].parent === node);
    return totalWeight(inputs) < totalWeight(runsOf(frame, node)) - 1e-4 ? frame.montages : [];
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
