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

/** The fade that is running, as the transition that fits it best, with how far it has got. */
export function runningFade(
    graph: Graph,
    frame: Frame,
    machine: number,
): { transition: number; share: number } | null {
    const active = liveMachine(frame, machine)?.active ?? [];
    const [source, target] = [active.at(-2), active.at(-1)];
    if (!source || !target?.fade) return null;
    const { duration, elapsed } = target.fade;
    const fits = graph.machines[machine].transitions
        .map((transition, index) => ({ ...transition, index }))
        .filter(({ from, to }) => to === target.state && (from === source.state || from === "*"));
    const best =
        fits.find(({ settings }) => Math.abs(Number(settings.duration) - duration) < 1e-4) ??
        fits.at(0);
    return best ? { transition: best.index, share: elapsed / duration } : null;
}

/** The montages that are playing, if that node is a slot in which one of them shows. */
export function montagesIn(graph: Graph, frame: Frame, node: number): LiveMontage[] {
    if (graph.nodes[node].type !== "slot") return [];
    const inputs = frame.nodes.filter((run) => graph.nodes[run.node].parent === node);
    return totalWeight(inputs) < totalWeight(runsOf(frame, node)) - 1e-4 ? frame.montages : [];
}

/** Whether `node` is `ancestor` or lies under it. */
export function isWithin(graph: Graph, node: number, ancestor: number): boolean {
    while (node >= 0 && node !== ancestor) node = graph.nodes[node].parent;
    return node >= 0;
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
