// Paints the ruler, the tracks and the playhead on a canvas.
import type { Mark } from "../protocol";
import { clamp, roundStep, short } from "../ui/format";
import { isInstant, type Track } from "./tracks";

const RULER = 22;
/** Lanes share the height, within these bounds. */
const LANE = { least: 16, most: 26 };
const NAMES = 84;
const END_ROOM = 14;

const STATE_COLOURS = [
    "#3c7f73",
    "#44699f",
    "#8a6a3a",
    "#7a5796",
    "#9a5561",
    "#5d7f43",
    "#3d7790",
    "#6b6f86",
];
const COLOURS = {
    montage: "#7a5fb8",
    window: "#a9663a",
    notify: "#f2c14e",
    section: "#b9a2f5",
    trigger: "#8ab4ff",
    reload: "#5fd6b4",
};

export interface Picture {
    tracks: Track[];
    /** The seconds that are in view, and the part of them in which there is something. */
    view: [number, number];
    filled: [number, number];
    playhead: number;
    span: [number, number] | null;
}

export class Painter {
    private context: CanvasRenderingContext2D;
    private picture: Picture | null = null;
    private lane = LANE.most;
    private stateColours = new Map<string, string>();

    constructor(private canvas: HTMLCanvasElement) {
        this.context = canvas.getContext("2d")!;
    }

    timeAt(x: number): number {
        const [start, end] = this.picture?.view ?? [0, 1];
        return start + ((x - NAMES) / (this.canvas.clientWidth - NAMES - END_ROOM)) * (end - start);
    }

    markAt(x: number, y: number): Mark | undefined {
        const lane =
            y < RULER
                ? []
                : this.picture?.tracks
                      .flatMap(({ lanes }) => lanes)
                      .at(Math.floor((y - RULER) / this.lane));
        const [early, late] = [this.timeAt(x - 3), this.timeAt(x + 3)];
        return lane?.findLast(({ start, end }) => start <= late && (end ?? Infinity) >= early);
    }

    paint(picture: Picture, width: number, leastHeight: number): void {
        const { canvas, context } = this;
        this.picture = picture;
        const lanes = picture.tracks.reduce((sum, track) => sum + track.lanes.length, 0);
        this.lane = clamp(Math.floor((leastHeight - RULER) / lanes), LANE.least, LANE.most);
        const height = Math.max(leastHeight, RULER + lanes * this.lane);
        const pixels = [width, height].map((size) => Math.round(size * devicePixelRatio));
        if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) {
            [canvas.width, canvas.height] = pixels;
            canvas.style.height = `${height}px`;
        }
        context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
        context.clearRect(0, 0, width, height);
        context.font = `11px ${getComputedStyle(canvas).fontFamily}`;
        context.textBaseline = "middle";

        const [start, end] = picture.view;
        const perSecond = (width - NAMES - END_ROOM) / (end - start);
        const x = (time: number) => NAMES + (time - start) * perSecond;
        this.paintNames(picture.tracks, width);
        context.save();
        context.beginPath();
        context.rect(NAMES - 6, 0, width, height);
        context.clip();
        const tick = roundStep(64 / perSecond);
        for (let index = Math.ceil(start / tick); index * tick <= end; index++) {
            this.fill("#ffffff10", Math.round(x(index * tick)), 5, 1, height);
            this.write(
                `${short(index * tick)} s`,
                "#8d95a6",
                x(index * tick) + 5,
                RULER / 2,
                width - x(index * tick) - 5,
                false,
            );
        }
        picture.tracks
            .flatMap((track) => track.lanes)
            .forEach((lane, row) => this.paintLane(lane, RULER + row * this.lane, x, picture));
        if (picture.span)
            this.fill(
                "#8ab4ff30",
                x(picture.span[0]),
                0,
                x(picture.span[1]) - x(picture.span[0]) + 1,
                height,
            );
        this.paintPlayhead(x(picture.playhead), height);
        context.restore();
    }

    private fill(
        colour: string,
        x: number,
        y: number,
        width: number,
        height: number,
        radius = 0,
    ): void {
        this.context.fillStyle = colour;
        this.context.beginPath();
        this.context.roundRect(x, y, width, height, radius);
        this.context.fill();
    }

    /** Text that does not fit is cut short, or else left out. */
    private write(
        text: string,
        colour: string,
        x: number,
        y: number,
        room: number,
        cut = true,
    ): void {
        const needed = this.context.measureText(text).width;
        const letters = Math.floor((text.length * room) / needed) - 2;
        if (needed > room && (!cut || letters < 2)) return;
        this.context.fillStyle = colour;
        this.context.fillText(
            needed > room ? `${text.slice(0, letters)}…` : text,
            x,
            y + 0.5,
            room,
        );
    }

    private paintNames(tracks: Track[], width: number): void {
        let y = RULER;
        for (const { name, lanes } of tracks) {
            this.fill("#ffffff0c", 0, y, width, 1);
            this.write(name, "#a3abbb", 12, y + this.lane / 2, NAMES - 20);
            y += lanes.length * this.lane;
        }
    }

    private colourOf({ kind, name }: Mark): string {
        if (kind !== "state") return COLOURS[kind];
        if (!this.stateColours.has(name))
            this.stateColours.set(
                name,
                STATE_COLOURS[this.stateColours.size % STATE_COLOURS.length],
            );
        return this.stateColours.get(name)!;
    }

    private paintLane(
        lane: Mark[],
        y: number,
        x: (time: number) => number,
        { view, filled }: Picture,
    ): void {
        const [first, last] = [Math.max(view[0], filled[0]), Math.min(view[1], filled[1])];
        lane.forEach((mark, index) => {
            if ((mark.end ?? last) < first || mark.start > last) return;
            const left = x(Math.max(mark.start, first));
            if (isInstant(mark)) {
                this.fill(this.colourOf(mark), left - 1.5, y + 3, 3, this.lane - 5, 1.5);
                this.write(
                    mark.name,
                    "#c5cbd8",
                    left + 6,
                    y + this.lane / 2,
                    x(lane.at(index + 1)?.start ?? view[1]) - left - 10,
                    false,
                );
            } else {
                const width = Math.max(x(Math.min(mark.end ?? last, last)) - left - 1, 2);
                this.fill(this.colourOf(mark), left, y + 2, width, this.lane - 3, 3);
                this.write(mark.name, "#ffffff", left + 5, y + this.lane / 2, width - 8);
            }
        });
    }

    private paintPlayhead(x: number, height: number): void {
        this.fill("#f2f5fa", x - 0.75, 0, 1.5, height);
        this.fill("#f2f5fa", x - 4, 1, 8, 11, 3);
    }
}
