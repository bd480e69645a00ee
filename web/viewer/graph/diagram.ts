// A graph as boxes and links: either a tree of poses, or one machine's states and transitions.
import type { Frame, Graph } from "../protocol";
import { percent } from "../ui/format";
import {
    activationsOf,
    gist,
    liveMachine,
    montagesIn,
    runningFade,
    runsOf,
    type Subject,
    totalWeight,
    typeName,
} from "./reading";

/** A machine with more states than this is one box in the tree. */
const MOST_STATES_IN_TREE = 12;

export interface Part {
    /** It lasts through a reload. */
    key: string;
    title: string;
    subject: Subject | null;
}

export interface Box extends Part {
    kind: "node" | "machine" | "state" | "conduit" | "terminal";
    caption: string;
    read(frame: Frame): { weight: number; current?: boolean; caption?: string };
}

export interface Link extends Part {
    from: string;
    to: string;
    /** What its title may have to share its room with. */
    longestValue: string;
    read(frame: Frame): { weight: number; tested?: boolean; value?: string };
}

export interface Diagram {
    kind: "tree" | "machine";
    boxes: Box[];
    links: Link[];
    /** Of a machine: the keys of the boxes that it can begin from. */
    starts: string[];
}

const join = (...words: (string | null)[]) => words.filter(Boolean).join(" · ");

function nodeBox(graph: Graph, index: number): Box {
    const node = graph.nodes[index];
    const machine = graph.machines.findIndex((candidate) => candidate.node === index);
    const isClip = node.type === "clip" && !node.name;
    return {
        key: `node ${index === graph.root ? "" : node.path}`,
        kind: machine >= 0 ? "machine" : "node",
        title: isClip ? gist(node) : (node.name ?? typeName(node)),
        caption: isClip ? "clip" : join(node.name && typeName(node), gist(node)),
        subject: { kind: "node", node: index },
        read(frame) {
            const current = liveMachine(frame, machine)?.current;
            const weight = totalWeight(runsOf(frame, index));
            const montage = montagesIn(graph, frame, index).at(-1);
            return {
                weight,
                caption: current ? `in ${current}` : montage?.name,
            };
        },
    };
}

export function treeDiagram(graph: Graph, root: number): Diagram {
    const diagram: Diagram = { kind: "tree", boxes: [], links: [], starts: [] };
    const children = graph.nodes.map((): number[] => []);
    graph.nodes.forEach(({ parent }, index) => children[parent]?.push(index));
    const boxes = new Map<number, Box>();
    const link = (from: Box, to: Box, title: string, weighed: Box) => {
        const read = (frame: Frame) => {
            const { weight } = weighed.read(frame);
            return { weight, value: percent(weight) };
        };
        diagram.links.push({
            key: `${from.key} > ${to.key}`,
            from: from.key,
            to: to.key,
            title,
            longestValue: "100%",
            subject: null,
            read,
        });
    };
    const add = (index: number): Box => {
        let box = boxes.get(index);
        if (box) return box;
        box = nodeBox(graph, index);
        boxes.set(index, box);
        diagram.boxes.push(box);
        const closed = box.kind === "machine" && children[index].length > MOST_STATES_IN_TREE;
        for (const child of closed ? [] : children[index]) {
            if (graph.nodes[child].type === "conduit") continue;
            const input = add(child);
            link(
                input,
                box,
                graph.nodes[child].key.replace(/^input$/, "").replace(/^inputs\[(\d+)\]$/, "[$1]"),
                input,
            );
        }
        if (graph.nodes[index].reads >= 0) link(add(graph.nodes[index].reads), box, "", box);
        return box;
    };
    if (root < 0) return diagram;
    const top = add(root);
    const title = root === graph.root ? "Pose" : graph.nodes[root].key;
    const output: Box = {
        key: "output",
        kind: "terminal",
        title,
        caption: "",
        subject: null,
        read: (frame) => ({ weight: top.read(frame).weight }),
    };
    diagram.boxes.push(output);
    link(top, output, "", top);
    return diagram;
}

export function machineDiagram(graph: Graph, machine: number): Diagram {
    const { states, transitions, start } = graph.machines[machine];
    const keyOf = (state: string) => (state === "*" ? "any" : `state ${state}`);
    const boxes = states.map(({ name, node: index }, state): Box => {
        const node = index >= 0 ? graph.nodes[index] : null;
        const content =
            node && (node.type === "clip" && gist(node) !== name ? gist(node) : typeName(node));
        return {
            key: keyOf(name),
            kind: node?.type === "conduit" ? "conduit" : "state",
            title: name,
            caption: join(name === start ? "start" : null, content),
            subject: { kind: "state", machine, state },
            read: (frame) => ({
                weight: totalWeight(activationsOf(frame, machine, name)),
                current: liveMachine(frame, machine)?.current === name,
            }),
        };
    });
    if (transitions.some(({ from }) => from === "*")) {
        boxes.push({
            key: "any",
            kind: "terminal",
            title: "Any state",
            caption: "",
            subject: null,
            read: () => ({ weight: 0 }),
        });
    }

    const seen = new Map<string, number>();
    const links = transitions.map(({ from, to, label }, transition): Link => {
        const pair = JSON.stringify([from, to]);
        seen.set(pair, (seen.get(pair) ?? 0) + 1);
        return {
            key: `${pair} ${seen.get(pair)}`,
            from: keyOf(from),
            to: keyOf(to),
            title: label || "always",
            longestValue: "",
            subject: { kind: "transition", machine, transition },
            read(frame) {
                const fade = runningFade(frame, machine);
                return {
                    weight: fade?.transition === transition ? Math.max(fade.share, 0.01) : 0,
                    tested: Boolean(liveMachine(frame, machine)?.why[transition]),
                };
            },
        };
    });
    return { kind: "machine", boxes, links, starts: [keyOf(start), keyOf("*")] };
}
