// Where a diagram's boxes, links and labels go.
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from "@dagrejs/dagre";
import { clamp } from "../ui/format";
import type { Box, Diagram, Link } from "./diagram";
import { type Course, route } from "./routes";
import { ZOOM } from "./viewport";

export interface Size {
    width: number;
    height: number;
}

/** By its centre. */
export interface Place extends Size {
    x: number;
    y: number;
}

export interface Layout extends Size {
    boxes: Place[];
    links: { label: Place; path: string }[];
}

const MARGIN = 14;
const ruler = document.createElement("canvas").getContext("2d")!;

function widthOf(text: string, font: string): number {
    ruler.font = `${font} ${getComputedStyle(document.body).fontFamily}`;
    return Math.ceil(ruler.measureText(text).width);
}

function boxSize({ kind, title, caption }: Box): Size {
    const text = Math.max(widthOf(title, "600 13px"), widthOf(caption, "11px"));
    if (kind === "terminal") return { width: Math.min(text + 28, 170), height: 28 };
    return { width: clamp(text + 24, 72, 170), height: caption ? 42 : 32 };
}

function labelSize({ title, longestValue }: Link): Size {
    return {
        width: Math.min(widthOf(`${title} ${longestValue}`.trim(), "11px") + 14, 112),
        height: 19,
    };
}

/**
 * The links that lead back towards the start. Ranking by the shortest way to each state, with
 * these turned round, gives far fewer ranks than the cycles that dagre would break by itself.
 */
function linksBack({ kind, boxes, links, starts }: Diagram): boolean[] {
    if (kind === "tree") return links.map(() => false);
    const reached = new Set(starts);
    for (const key of reached) for (const { from, to } of links) if (from === key) reached.add(to);
    const order = new Map(
        [...new Set([...reached, ...boxes.map(({ key }) => key)])].map((key, index) => [
            key,
            index,
        ]),
    );
    return links.map(({ from, to }) => order.get(from)! > order.get(to)!);
}

function layOutTowards(rankdir: "TB" | "LR", diagram: Diagram): Layout {
    const tree = diagram.kind === "tree";
    const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ multigraph: true });
    graph.setGraph({
        rankdir,
        ranksep: tree ? 44 : 58,
        nodesep: tree ? 10 : 16,
        edgesep: 6,
        marginx: MARGIN,
        marginy: MARGIN,
    });
    // Its ids are keys of plain objects, so users' names are kept out of them.
    const ids = new Map(diagram.boxes.map((box, index) => [box.key, `box${index}`]));
    const back = linksBack(diagram);
    const edges = diagram.links.map(({ from, to }, index) => ({
        v: ids.get(back[index] ? to : from)!,
        w: ids.get(back[index] ? from : to)!,
        name: `link${index}`,
    }));
    for (const box of diagram.boxes) graph.setNode(ids.get(box.key)!, { ...boxSize(box) });
    // It stacks a node's inputs in the opposite order to that in which it is given them.
    for (let index = edges.length - 1; index >= 0; index--)
        graph.setEdge(edges[index], { ...labelSize(diagram.links[index]), labelpos: "c" });
    if (diagram.boxes.length > 0) layout(graph);
    const { width = 0, height = 0 } = graph.graph();
    const placeOf = (id: string) => graph.node(id) as Place;
    const boxes = [...ids.values()].map(placeOf);
    const courses = edges.map((edge, index): Course => ({
        ends: [placeOf(edge.v), placeOf(edge.w)],
        label: graph.edge(edge) as Place,
        points: graph.edge(edge).points?.slice(1, -1) ?? [],
        back: back[index],
    }));
    const paths = route(courses, boxes, rankdir === "TB", tree);
    return {
        width,
        height,
        boxes,
        links: courses.map(({ label }, index) => ({ label, path: paths[index] })),
    };
}

const scaleIn = (room: Size, { width, height }: Size) =>
    Math.min(room.width / width, room.height / height, 1);

/** States with no transitions have no order to show, so they fill rows of the room's shape. */
function layOutInRows({ boxes }: Diagram, room: Size): Layout {
    const sizes = boxes.map(boxSize);
    const width = Math.max(...sizes.map((size) => size.width));
    const [across, down] = [width + 10, 52];
    const sizeWith = (columns: number) => ({
        width: columns * across + 2 * MARGIN,
        height: Math.ceil(boxes.length / columns) * down + 2 * MARGIN,
    });
    const columns = boxes
        .map((_, index) => index + 1)
        .filter((count) => count === 1 || sizeWith(count).width * ZOOM.legible <= room.width)
        .reduce((best, count) =>
            scaleIn(room, sizeWith(count)) >= scaleIn(room, sizeWith(best)) ? count : best,
        );
    return {
        ...sizeWith(columns),
        boxes: sizes.map(({ height }, index) => ({
            x: MARGIN + ((index % columns) + 0.5) * across,
            y: MARGIN + (Math.floor(index / columns) + 0.5) * down,
            width,
            height,
        })),
        links: [],
    };
}

/** A tree goes across. A machine goes across or down, whichever can be shown larger in that room. */
export function layOut(diagram: Diagram, room: Size): Layout {
    if (diagram.links.length === 0 && diagram.boxes.length > 0) return layOutInRows(diagram, room);
    const across = layOutTowards("LR", diagram);
    const fit = (size: Size) => scaleIn(room, size);
    if (diagram.kind === "tree" || fit(across) === 1 || diagram.links.length > 300) return across;
    const down = layOutTowards("TB", diagram);
    return fit(down) > fit(across) ? down : across;
}
