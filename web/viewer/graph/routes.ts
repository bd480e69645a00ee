// The paths of a laid-out diagram's links. Each runs straight through the ranks, so through its own
// label, and swings across only in the gaps between them, so through nobody else's.
import type { Point } from "@dagrejs/dagre";
import type { Place } from "./layout";

export interface Course {
    /** The boxes at its ends, in the order of the ranks. */
    ends: [Place, Place];
    label: Place;
    /** One for each rank between the ends. */
    points: Point[];
    /** Whether its arrow goes against that order. */
    back: boolean;
}

const PORT_SPACING = 12;
const ARROW = 7;

export function route(courses: Course[], boxes: Place[], down: boolean, merge: boolean): string[] {
    const [along, across] = down ? (["y", "x"] as const) : (["x", "y"] as const);
    const [length, breadth] = down
        ? (["height", "width"] as const)
        : (["width", "height"] as const);
    const write = (at: number, side: number) => (down ? `${side},${at}` : `${at},${side}`);

    const halves = new Map<number, number>();
    const halfOfRank = (point: Point) => halves.get(Math.round(point[along])) ?? 0;
    for (const place of [...boxes, ...courses.map(({ label }) => label)]) {
        halves.set(Math.round(place[along]), Math.max(halfOfRank(place), place[length] / 2));
    }

    // Links share a side of a box in the order in which they come to it.
    const port = (course: Course, end: 0 | 1): number => {
        const box = course.ends[end];
        if (merge) return box[across];
        const nearest = ({ points }: Course) => points.at(-end)![across];
        const sharing = courses
            .filter(({ ends }) => ends[end] === box && ends[0] !== ends[1])
            .sort((a, b) => nearest(a) - nearest(b));
        const spacing = Math.min(2 * PORT_SPACING, (box[breadth] - PORT_SPACING) / sharing.length);
        return box[across] + spacing * (sharing.indexOf(course) - (sharing.length - 1) / 2);
    };

    return courses.map((course) => {
        const {
            ends: [first, last],
            label,
            points,
            back,
        } = course;
        if (first === last) {
            const [at, edge] = [first[along], first[across] + first[breadth] / 2];
            const far = edge + (4 / 3) * (label[across] - edge);
            return `M${write(at - 12, edge)}C${write(at - 30, far)} ${write(at + 30, far)} ${write(at + 12, edge)}`;
        }
        const stops = [
            {
                side: port(course, 0),
                from: first[along] + first[length] / 2,
                to: first[along] + halfOfRank(first) + (back ? ARROW : 0),
            },
            ...points.map((point) => ({
                side: point[across],
                from: point[along] - halfOfRank(point),
                to: point[along] + halfOfRank(point),
            })),
            {
                side: port(course, 1),
                from: last[along] - halfOfRank(last) - (back ? 0 : ARROW),
                to: last[along] - last[length] / 2,
            },
        ];
        const ordered = back
            ? stops.reverse().map(({ side, from, to }) => ({ side, from: to, to: from }))
            : stops;
        return ordered
            .map(({ side, from, to }, index) => {
                const straight = `${write(from, side)}L${write(to, side)}`;
                if (index === 0) return `M${straight}`;
                const middle = (ordered[index - 1].to + from) / 2;
                return `C${write(middle, ordered[index - 1].side)} ${write(middle, side)} ${straight}`;
            })
            .join("");
    });
}
