// The selected node, state or transition in words: what it is doing, and what holds it back.
import type { Frame, Graph, Json } from "../protocol";
import type { Session } from "../session";
import { type Child, h, type Live, liveList, setAttribute, setText } from "../ui/dom";
import { percent, seconds } from "../ui/format";
import { meters } from "../ui/meter";
import { button } from "../ui/widgets";
import {
    activationsOf,
    currentActivation,
    isConduit,
    liveMachine,
    montagesIn,
    runningFade,
    runsOf,
    runsUnder,
    spell,
    type Subject,
    totalWeight,
    typeName,
} from "./reading";

export interface Context {
    session: Session;
    graph: Graph;
    select: (subject: Subject) => void;
    openMachine: (machine: number) => void;
    openTree: (node: number) => void;
}

type Page = Live<Frame>;

function page(heading: Child[], parts: (Page | HTMLElement)[]): Page {
    const live = parts.filter((part): part is Page => !(part instanceof HTMLElement));
    return {
        element: h(
            "div",
            {},
            h("header", {}, ...heading),
            ...parts.map((part) => (part instanceof HTMLElement ? part : part.element)),
        ),
        update: (frame) => live.forEach((part) => part.update(frame)),
    };
}

const heading = (title: string, kind: string) => [
    h("h3", {}, title),
    h("span", { class: "kind" }, kind),
];

function line(read: (frame: Frame) => string): Page {
    const element = h("p", { class: "summary" });
    return { element, update: (frame) => setText(element, read(frame)) };
}

const whyIdle = ({ nodes }: Frame) =>
    nodes.length > 0 ? "Not running, since it has no weight." : "It starts with the next step.";

function settingsList(settings: Record<string, Json>): HTMLElement {
    const rows = Object.entries(settings).map(([key, value]) =>
        h("div", {}, h("dt", {}, key), h("dd", {}, spell(value))),
    );
    return h("dl", { class: "settings" }, ...rows);
}

function clipsUnder(graph: Graph, node: number): Page {
    const list = meters();
    const update = (frame: Frame) => {
        const runs = runsUnder(graph, frame, node);
        const montages = new Set(runs.flatMap((run) => montagesIn(graph, frame, run.node)));
        const clips = [...montages, ...runs.flatMap((run) => run.clips)];
        list.update(
            clips.map(({ name, weight, time, duration }) => ({
                name,
                share: weight,
                value: `${percent(weight)} · ${time.toFixed(2)} / ${seconds(duration)}`,
            })),
        );
    };
    return { element: list.element, update };
}

/** Those that the machine is testing, with what each is waiting for. */
function waysOut({ graph, select }: Context, machine: number, state: string | null): Page {
    const list = liveList<{ transition: number; why: string }>(h("div", { class: "ways" }), () => {
        const [target, reason] = [h("b"), h("span")];
        let shown = 0;
        return {
            element: button(
                "way",
                () => select({ kind: "transition", machine, transition: shown }),
                target,
                reason,
            ),
            update({ transition, why }) {
                shown = transition;
                setText(target, `→ ${graph.machines[machine].transitions[transition].to}`);
                setText(reason, why);
            },
        };
    });
    const update = (frame: Frame) => {
        const live = liveMachine(frame, machine);
        const whys = live && (state === null || live.current === state) ? live.why : [];
        list.update(whys.flatMap((why, transition) => (why ? [{ transition, why }] : [])));
    };
    return { element: list.element, update };
}

function machinePage(context: Context, machine: number): Page {
    const summary = line((frame) => {
        const live = liveMachine(frame, machine);
        const target = currentActivation(live);
        if (!live || !target) return whyIdle(frame);
        if (!target.fade) return `In ${target.state} for ${seconds(target.time)}.`;
        // Shares of the machine's own pose, which a slot may be hiding altogether.
        const total = totalWeight(live.active);
        const describe = ({ state, weight }: typeof target) =>
            total > 0 ? `${state} ${percent(weight / total)}` : state;
        const sources = live.active.filter((each) => each !== target).map(describe);
        const from = sources.length > 0 ? ` from ${sources.join(", ")}` : "";
        const progress = `${target.fade.elapsed.toFixed(2)} of ${seconds(target.fade.duration)}`;
        return `Fading to ${describe(target)}${from}: ${progress}.`;
    });
    return page(heading(context.graph.machines[machine].name, "state machine"), [
        summary,
        waysOut(context, machine, null),
    ]);
}

function statePage(context: Context, machine: number, state: number): Page {
    const { graph, session } = context;
    const { name, node } = graph.machines[machine].states[state];
    const conduit = isConduit(graph, machine, name);
    const summary = line((frame) => {
        const active = activationsOf(frame, machine, name);
        const newest = active.at(-1);
        if (!newest)
            return conduit ? "Transitions pass through it to another state." : "Not playing.";
        const role = liveMachine(frame, machine)?.current === name ? "Current" : "Fading out";
        return `${role}, with weight ${percent(totalWeight(active))}, entered ${seconds(newest.time)} ago.`;
    });
    const play = () =>
        session.act({ type: "playState", machine: graph.machines[machine].name, state: name });
    const branches = node >= 0 && graph.nodes.some(({ parent }) => parent === node);
    const actions = [
        branches && button("small", () => context.openTree(node), "Open"),
        !conduit && button("small", play, "Go to state"),
    ];
    const content =
        node >= 0
            ? [
                  clipsUnder(graph, node),
                  waysOut(context, machine, name),
                  settingsList(graph.nodes[node].settings),
              ]
            : [];
    return page(
        [...heading(name, conduit ? "conduit" : "state"), ...actions],
        [summary, ...content],
    );
}

function transitionPage({ graph }: Context, machine: number, transition: number): Page {
    const { name, transitions } = graph.machines[machine];
    const { from, to, settings } = transitions[transition];
    const throughConduit = isConduit(graph, machine, from);
    const judge = (frame: Frame): [tone: string, verdict: string, reason: string] => {
        const live = liveMachine(frame, machine);
        const fade = runningFade(frame, machine);
        const why = live?.why[transition];
        if (fade?.transition === transition)
            return ["good", "Fired", `its fade is ${percent(fade.share)} done`];
        if (why === "holds now") return ["good", "Ready", "its conditions hold now"];
        if (why) return ["waiting", "Has not fired", why];
        if (throughConduit)
            return ["idle", "Not tested", `it is tried only with a transition into ${from}`];
        return [
            "idle",
            "Not tested",
            live?.current ? `${name} is in ${live.current}, not ${from}` : `${name} is not running`,
        ];
    };
    const [verdict, reason] = [h("b"), h("span")];
    const element = h("p", { class: "verdict" }, verdict, " ", reason);
    const update = (frame: Frame) => {
        const now = judge(frame);
        setAttribute(element, "data-tone", now[0]);
        setText(verdict, now[1]);
        setText(reason, now[2]);
    };
    const rest = Object.fromEntries(
        Object.entries(settings).filter(([key]) => key !== "from" && key !== "to"),
    );
    return page(heading(`${from === "*" ? "Any state" : from} → ${to}`, "transition"), [
        { element, update },
        settingsList(rest),
    ]);
}

function nodePage(context: Context, index: number): Page {
    const { graph } = context;
    const node = graph.nodes[index];
    const machine = graph.machines.findIndex((candidate) => candidate.node === index);
    const summary = line((frame) => {
        const runs = runsOf(frame, index);
        if (runs.length === 0) return whyIdle(frame);
        return [`Weight ${percent(totalWeight(runs))}`, runs.at(-1)?.detail]
            .filter(Boolean)
            .join(" · ");
    });
    const open = machine >= 0 && button("small", () => context.openMachine(machine), "Open");
    return page(
        [...heading(node.name ?? typeName(node), node.path), open],
        [summary, clipsUnder(graph, index), settingsList(node.settings)],
    );
}

/** A machine's own page is for when nothing in it is selected. */
export function inspect(
    context: Context,
    subject: Subject | { kind: "machine"; machine: number },
): Page {
    switch (subject.kind) {
        case "node":
            return nodePage(context, subject.node);
        case "machine":
            return machinePage(context, subject.machine);
        case "state":
            return statePage(context, subject.machine, subject.state);
        case "transition":
            return transitionPage(context, subject.machine, subject.transition);
    }
}
