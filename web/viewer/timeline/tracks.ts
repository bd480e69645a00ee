// Sorts the history's marks into tracks, and those that overlap into lanes.
import type { Graph, Mark } from "../protocol";

export interface Track {
    name: string;
    lanes: Mark[][];
}

const MOST_LANES = 3;

export const isInstant = (mark: Mark) =>
    mark.kind !== "state" && mark.kind !== "montage" && mark.kind !== "window";

/** Those that start first take the top lane. Past the last lane they are left to overlap. */
function lanesOf(marks: Mark[]): Mark[][] {
    const lanes: Mark[][] = [[]];
    for (const mark of marks) {
        const free = lanes.find((lane) =>
            lane.length === 0 ? true : (lane[lane.length - 1].end ?? Infinity) <= mark.start + 1e-5,
        );
        if (free || lanes.length === MOST_LANES) (free ?? lanes[MOST_LANES - 1]).push(mark);
        else lanes.push([mark]);
    }
    return lanes;
}

/** The graph decides which tracks there are, so that they do not come and go. */
export function tracksOf(graph: Graph, marks: Mark[]): Track[] {
    const of = (...kinds: Mark["kind"][]) => marks.filter(({ kind }) => kinds.includes(kind));
    const states = of("state");
    const tracks = graph.machines.map(({ name }) => ({
        name,
        lanes: [states.filter(({ track }) => track === name)],
    }));
    if (graph.montages.length > 0 || of("montage").length > 0)
        tracks.push({ name: "Montages", lanes: lanesOf(of("montage")) });
    if (of("section").length > 0) tracks.push({ name: "Sections", lanes: [of("section")] });
    tracks.push({ name: "Windows", lanes: lanesOf(of("window")) });
    tracks.push({ name: "Notifies", lanes: [of("notify")] });
    tracks.push({ name: "Input", lanes: [of("trigger", "reload")] });
    return tracks;
}

export function describeMark(mark: Mark): string {
    const when = isInstant(mark)
        ? `at ${mark.start.toFixed(2)} s`
        : `from ${mark.start.toFixed(2)}${mark.end === null ? " s" : ` to ${mark.end.toFixed(2)} s`}`;
    return `${mark.kind} ${mark.name}${mark.track && ` of ${mark.track}`}, ${when}`;
}
