// The last half minute, or the previewed clip, on tracks that can be scrubbed.
import type { Frame, Mark } from "../protocol";
import type { Session } from "../session";
import { h, onDrag, onKeys, setAttribute } from "../ui/dom";
import { clamp, seconds } from "../ui/format";
import { Painter, type Picture } from "./painter";
import { describeMark, isInstant, type Track, tracksOf } from "./tracks";

/** How many seconds are in view. Unless the user zooms, it grows with the history from `least`. */
const VIEW = { closest: 0.5, least: 8 };

export class Timeline {
    private canvas = h("canvas", { tabindex: 0, role: "slider", "aria-label": "Timeline" });
    readonly element = h("section", { class: "timeline" }, this.canvas);
    /** The frames that are marked for export. An end that is not marked is the history's. */
    span: { first?: number; last?: number } | null = null;
    private painter = new Painter(this.canvas);
    private marks: Mark[] = [];
    private tracks: Track[] = [];
    private view: [number, number] = [0, VIEW.least];
    private zoomed: number | null = null;

    constructor(private session: Session) {
        const { canvas } = this;
        const sort = () => (this.tracks = session.graph ? tracksOf(session.graph, this.marks) : []);
        session.on("timeline", ({ marks }) => {
            this.marks = marks;
            sort();
        });
        session.on("graph", sort);
        session.on("online", () => (this.span = null));
        session.on("frame", () => this.paint());
        new ResizeObserver(() => this.paint()).observe(this.element);

        let anchor: number | null = null;
        onDrag(canvas, ({ offsetX, shiftKey }, first) => {
            const time = this.painter.timeAt(offsetX);
            if (first) anchor = shiftKey ? this.frameAt(time) : null;
            if (anchor !== null) this.markSpan(anchor, this.frameAt(time));
            this.seek(time);
        });
        canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
            const mark = this.painter.markAt(offsetX, offsetY);
            canvas.title = mark ? describeMark(mark) : "";
        });
        canvas.addEventListener(
            "wheel",
            (event) => {
                // With more tracks than room, the plain wheel scrolls them.
                if (!event.ctrlKey && this.element.scrollHeight > this.element.clientHeight) return;
                event.preventDefault();
                this.zoom(Math.exp(0.003 * clamp(event.deltaY, -100, 100)));
            },
            { passive: false },
        );
        const step = (frames: number) => (event: KeyboardEvent) =>
            session.send({ type: "step", frames: event.shiftKey ? 10 * frames : frames });
        onKeys(canvas, {
            ArrowLeft: step(-1),
            ArrowRight: step(1),
            ArrowUp: () => this.jump(-1),
            ArrowDown: () => this.jump(1),
            Home: () => this.seek(0),
            End: () => this.seek(Infinity),
            "+": () => this.zoom(0.7),
            "=": () => this.zoom(0.7),
            "-": () => this.zoom(1 / 0.7),
            Escape: () => (this.span = null),
        });
    }

    focus(): void {
        this.canvas.focus();
    }

    /** Makes the frame that is shown one end of the span. */
    markEnd(end: "first" | "last"): void {
        const { frame } = this.session;
        if (!frame) return;
        const { first = -Infinity, last = Infinity } = (this.span = {
            ...this.span,
            [end]: frame.frame,
        });
        if (first > last) this.span = { [end]: frame.frame };
        this.paint();
    }

    /** The span, as far as the history has it. */
    spanWithin({ first, last }: Frame["history"]): { first: number; last: number } | null {
        return (
            this.span && {
                first: Math.max(this.span.first ?? first, first),
                last: Math.min(this.span.last ?? last, last),
            }
        );
    }

    private markSpan(a: number, b: number): void {
        this.span = a === b ? null : { first: Math.min(a, b), last: Math.max(a, b) };
    }

    private frameAt(time: number): number {
        const { first, last, start, end } = this.session.frame?.history ?? {
            first: 0,
            last: 0,
            start: 0,
            end: 0,
        };
        return Math.round(
            first + clamp((time - start) / (end - start) || 0, 0, 1) * (last - first),
        );
    }

    private seek(time: number): void {
        const { session } = this;
        const { frame, graph } = session;
        if (!frame || !graph) return;
        if (!frame.clip)
            return session.send({
                type: "scrub",
                time: clamp(time, frame.history.start, frame.history.end),
            });
        const { index } = frame.clip;
        session.send({ type: "pause", paused: true });
        session.send({ type: "clip", index, time: clamp(time, 0, graph.clips[index].duration) });
    }

    /** To the mark before or after the playhead. */
    private jump(direction: number): void {
        const { frame } = this.session;
        if (!frame || frame.clip) return;
        const mark =
            direction < 0
                ? this.marks.findLast((each) => each.frame < frame.frame)
                : this.marks.find((each) => each.frame > frame.frame);
        if (mark)
            this.session.send({ type: "scrub", frame: Math.max(mark.frame, frame.history.first) });
    }

    private zoom(factor: number): void {
        const { frame } = this.session;
        if (!frame || frame.clip) return;
        const [start, end] = this.view;
        const length = Math.max((end - start) * factor, VIEW.closest);
        this.zoomed =
            length < Math.max(frame.history.end - frame.history.start, VIEW.least) ? length : null;
        const from = frame.time - ((frame.time - start) * length) / (end - start);
        this.view = [from, from + length];
        this.paint();
    }

    private historyPicture({ history, time }: Frame): Picture {
        const { first, last, start, end } = history;
        const length = this.zoomed ?? Math.max(end - start, VIEW.least);
        const from = clamp(
            clamp(this.view[0], time - length, time),
            start,
            Math.max(end - length, start),
        );
        this.view = [from, from + length];
        const marked = this.spanWithin(history);
        if (marked && marked.first > marked.last) this.span = null;
        const timeOf = (frame: number) =>
            start + clamp((frame - first) / (last - first) || 0, 0, 1) * (end - start);
        const span: Picture["span"] = marked && [timeOf(marked.first), timeOf(marked.last)];
        return { tracks: this.tracks, view: this.view, filled: [start, end], playhead: time, span };
    }

    private paint(): void {
        const { frame, graph } = this.session;
        const { clientWidth, clientHeight } = this.element;
        if (!frame || !graph || clientWidth === 0) return;
        const picture = frame.clip
            ? clipPicture(graph.clips[frame.clip.index], frame.clip.time)
            : this.historyPicture(frame);
        this.painter.paint(picture, clientWidth, clientHeight);

        const { playhead, filled } = picture;
        const covers = (mark: Mark) =>
            isInstant(mark)
                ? mark.frame === frame.frame
                : mark.start <= playhead && playhead < (mark.end ?? Infinity);
        const here = picture.tracks.flatMap(({ name, lanes }) =>
            lanes
                .flat()
                .filter(covers)
                .map((mark) => `${name}: ${mark.name}`),
        );
        setAttribute(this.canvas, "aria-valuemin", filled[0].toFixed(2));
        setAttribute(this.canvas, "aria-valuemax", filled[1].toFixed(2));
        setAttribute(this.canvas, "aria-valuenow", playhead.toFixed(2));
        setAttribute(this.canvas, "aria-valuetext", [seconds(playhead), ...here].join(", "));
    }
}

function clipPicture(
    { name, duration }: { name: string; duration: number },
    time: number,
): Picture {
    const bar: Mark = { kind: "state", track: "", name, frame: 0, start: 0, end: duration };
    return {
        tracks: [{ name: "Clip", lanes: [[bar]] }],
        view: [0, duration || 1],
        filled: [0, duration],
        playhead: time,
        span: null,
    };
}
