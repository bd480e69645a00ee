// Everything that drives the character: parameters, pads, triggers and montages.
import type { Frame, Graph } from "../protocol";
import type { Session } from "../session";
import { h, type Live, setChildren, setShare, setShown } from "../ui/dom";
import { seconds } from "../ui/format";
import { icon } from "../ui/icons";
import { button, iconButton, section } from "../ui/widgets";
import { captureSection } from "./capture";
import { pad } from "./pad";
import { paramControl } from "./params";

export class Controls {
    private capture = captureSection();
    private body = h("div");
    readonly element = h("div", {}, this.capture.element, this.body);
    private parts: Live<Frame>[] = [];
    /** Triggers and then montages, for the number keys. */
    private actions: HTMLElement[] = [];
    private builtFrom = "";

    constructor(private session: Session) {
        session.on("graph", (graph) => this.build(graph));
        session.on("frame", (frame) => {
            this.capture.update(frame.vmc);
            for (const part of this.parts) part.update(frame);
        });
    }

    press(action: number): void {
        this.actions.at(action)?.click();
    }

    private action(name: string, kind: "bolt" | "play", press: () => void): HTMLElement {
        const key =
            this.actions.length < 9 &&
            h("kbd", { "aria-hidden": "true" }, String(this.actions.length + 1));
        const element = button(
            "action",
            press,
            icon(kind),
            h("span", { class: "name" }, name),
            key,
        );
        element.title = name;
        this.actions.push(element);
        return element;
    }

    private montage({ name, duration, sections }: Graph["montages"][number]): Live<Frame> {
        const { session } = this;
        const play = this.action(name, "play", () => session.act({ type: "playMontage", name }));
        play.title = `${name}, ${seconds(duration)}`;
        const stop = iconButton("stop", `Stop ${name}`, () =>
            session.act({ type: "stopMontage", name }),
        );
        const starts = sections.length > 1 ? sections : [];
        const chips = starts.map((start) => {
            const chip = button(
                "small",
                () => session.act({ type: "playMontage", name, section: start }),
                start,
            );
            chip.ariaLabel = chip.title = `Play ${name} from ${start}`;
            return chip;
        });
        return {
            element: h(
                "div",
                { class: "montage" },
                play,
                stop,
                chips.length > 0 && h("div", { class: "sections" }, ...chips),
            ),
            update(frame) {
                const live = frame.montages.findLast((montage) => montage.name === name);
                setShare(play, live ? live.time / live.duration : 0);
                if (!live && document.activeElement === stop) play.focus();
                setShown(stop, live !== undefined);
                chips.forEach((chip, index) =>
                    chip.classList.toggle("live", live?.section === starts[index]),
                );
            },
        };
    }

    private build(graph: Graph): void {
        const { session } = this;
        // Most reloads change none of this, and a control may be in use.
        const source = JSON.stringify([graph.params, graph.spaces, graph.montages]);
        if (source === this.builtFrom) return;
        this.builtFrom = source;
        this.actions = [];

        const params = graph.params.flatMap((param, index): Live<Frame>[] => {
            const control = paramControl(param, (value) =>
                session.act({ type: "set", param: param.name, value }),
            );
            return control
                ? [
                      {
                          element: control.element,
                          update: (frame) => control.update(frame.params[index]),
                      },
                  ]
                : [];
        });
        const pads = graph.spaces
            .filter(({ axes }) => axes.length === 2)
            .map((space) => pad(session, graph, space));
        const triggers = graph.params
            .filter(({ type }) => type === "trigger")
            .map(({ name }) =>
                this.action(name, "bolt", () => session.act({ type: "trigger", param: name })),
            );
        const montages = graph.montages.map((montage) => this.montage(montage));
        this.parts = [...params, ...pads, ...montages];

        const group = (title: string, parts: Live<Frame>[]) =>
            parts.length > 0 && section(title, ...parts.map((part) => part.element));
        const restart = button(
            "small",
            () => session.act({ type: "reset" }),
            icon("reset"),
            "Restart the graph",
        );
        setChildren(this.body, [
            group("Parameters", params),
            group("Blend spaces", pads),
            triggers.length > 0 &&
                section(
                    "Triggers",
                    h(
                        "div",
                        {
                            class: triggers.some(({ title }) => title.length > 8)
                                ? "triggers long"
                                : "triggers",
                        },
                        ...triggers,
                    ),
                ),
            group("Montages", montages),
            h("div", { class: "section" }, restart),
        ]);
    }
}
