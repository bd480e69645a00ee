// The bar that pauses, steps, sets the speed, leaves the past and exports.
import type { Frame, Script } from "../protocol";
import type { Session } from "../session";
import { h, setAttribute, setShown, setText } from "../ui/dom";
import { counted, seconds } from "../ui/format";
import { icon } from "../ui/icons";
import { button, iconButton } from "../ui/widgets";
import type { Timeline } from "./timeline";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const SCRIPT_NAME = "replay.json";

export class Transport {
    readonly element: HTMLElement;
    private play = iconButton("pause", "Pause", () => this.togglePause(), "Space");
    private speed = h(
        "select",
        { "aria-label": "Speed" },
        ...SPEEDS.map((speed) => h("option", { value: speed }, `${speed}×`)),
    );
    private time = h("span", { class: "time" });
    private detail = h("span", { class: "frame" });
    private resume = button("small resume", () => this.resumeHere(), "Resume here");
    private present = button("small primary", () => this.showPresent());
    private exportLabel = h("span", { class: "wide-only" });
    private export = button("small", () => this.exportSpan(), icon("download"), this.exportLabel);
    private shownSpeed = 0;

    constructor(
        private session: Session,
        private timeline: Timeline,
        private tell: (news: string) => void,
    ) {
        this.play.classList.add("play");
        this.play.append(icon("play"));
        this.resume.title = "Take the world back to this frame, and play on from it (R)";
        this.export.ariaLabel = "Export a script";
        this.export.title = "Save the history, or the marked span, as a script for sinew run (E)";
        this.speed.addEventListener("change", () =>
            session.send({ type: "speed", speed: Number(this.speed.value) }),
        );
        this.element = h(
            "div",
            { class: "transport", role: "group", "aria-label": "Playback" },
            iconButton("back", "Step back", () => this.step(-1), ","),
            this.play,
            iconButton("forward", "Step forward", () => this.step(1), "."),
            this.speed,
            this.time,
            this.detail,
            h("span", { class: "spacer" }),
            this.resume,
            this.present,
            this.export,
        );
        this.resume.hidden = this.present.hidden = true;
        session.on("frame", (frame) => this.update(frame));
        session.on("script", (script) => this.save(script));
    }

    togglePause(): void {
        this.session.send({ type: "pause", paused: !this.session.frame?.paused });
    }

    step(frames: number): void {
        this.session.send({ type: "step", frames });
    }

    resumeHere(): void {
        if (!this.resume.hidden) this.session.send({ type: "resume" });
    }

    showPresent(): void {
        this.session.act({ type: "pause", paused: false });
    }

    exportSpan(): void {
        if (!this.export.hidden) this.session.send({ type: "export", ...this.timeline.span });
    }

    private save({ text, first, last }: Script): void {
        const url = URL.createObjectURL(new Blob([text], { type: "application/json" }));
        h("a", { href: url, download: SCRIPT_NAME }).click();
        setTimeout(() => URL.revokeObjectURL(url), 60_000);
        this.tell(
            `Exported frames ${first} to ${last}. To replay them, add --script ${SCRIPT_NAME} to sinew view or sinew run.`,
        );
    }

    private update({ paused, speed, mode, clip, frame, time, history }: Frame): void {
        const { graph, status } = this.session;
        const span = this.timeline.spanWithin(history);
        setAttribute(this.play, "aria-label", paused ? "Play" : "Pause");
        setAttribute(this.play, "title", paused ? "Play (Space)" : "Pause (Space)");
        this.play.classList.toggle("paused", paused);
        if (speed !== this.shownSpeed)
            this.speed.value = String(SPEEDS.find((each) => Math.abs(each - speed) < 1e-4));
        this.shownSpeed = speed;
        this.speed.disabled = !clip && !status?.can.pause;
        setText(this.time, seconds(clip?.time ?? time));
        const behind = mode === "past" ? ` · ${seconds(history.end - time)} ago` : "";
        setText(
            this.detail,
            clip
                ? `of ${seconds(graph?.clips[clip.index].duration ?? 0)}`
                : `frame ${frame}${behind}`,
        );
        setShown(this.resume, mode === "past" && Boolean(status?.can.rewind));
        setShown(this.present, mode !== "live");
        setText(this.present, clip ? "Back to graph" : "Go live");
        setShown(this.export, !clip);
        setText(
            this.exportLabel,
            span ? `Export ${counted(span.last - span.first + 1, "frame")}` : "Export",
        );
    }
}
