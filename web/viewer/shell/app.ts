// Puts the panes together. The style sheets arrange them, side by side or as tabs.
import { GraphPane } from "../graph/pane";
import { clipList } from "../panels/clips";
import { Controls } from "../panels/controls";
import { crowdPanel } from "../panels/crowd";
import { rigPanel } from "../panels/rig";
import type { Session } from "../session";
import { Stage } from "../stage/stage";
import { Timeline } from "../timeline/timeline";
import { Transport } from "../timeline/transport";
import { h, setShown } from "../ui/dom";
import { Tabs } from "../ui/widgets";
import { header } from "./header";
import { Notices } from "./notices";
import { helpDialog, listenFor, type Shortcut } from "./shortcuts";
import { splitter } from "./splitter";
import { stageTools } from "./stage_tools";

const TABS = ["Controls", "Graph", "Timeline", "Clips", "Rig", "Crowd"] as const;
type Tab = (typeof TABS)[number];

/** As in narrow.css. Above it, the graph and the timeline have places of their own. */
const narrow = matchMedia("(width < 900px)");
const hasOwnPlace = (tab: Tab) => tab === "Graph" || tab === "Timeline";

function tabbed(session: Session, app: HTMLElement, panels: Partial<Record<Tab, HTMLElement>>) {
    let chosen: Tab | null = null;
    const tabs = new Tabs<Tab>("Panels", (tab) => choose(tab));
    const choose = (tab: Tab) => {
        if (hasOwnPlace(tab) && !narrow.matches) return;
        chosen = tab;
        app.dataset.tab = tab;
        tabs.mark(tab);
        for (const [name, panel] of Object.entries(panels)) setShown(panel, name === tab);
    };
    session.on("status", ({ can }) => {
        const offered = TABS.filter((tab) => tab !== "Crowd" || can.crowd > 0);
        tabs.set(
            offered.map((tab) => ({
                key: tab,
                label: tab,
                className: hasOwnPlace(tab) ? "narrow-only" : "",
            })),
        );
        if (chosen) choose(offered.includes(chosen) ? chosen : "Controls");
    });
    session.on("frame", ({ clip }) => chosen ?? choose(clip ? "Clips" : "Controls"));
    narrow.addEventListener("change", () => chosen && hasOwnPlace(chosen) && choose("Controls"));
    for (const [name, panel] of Object.entries(panels))
        Object.assign(panel, { role: "tabpanel", ariaLabel: name, hidden: true });
    tabs.element.classList.add("panel-tabs");
    return {
        bar: tabs.element,
        body: h("div", { class: "panel" }, ...Object.values(panels)),
        choose,
    };
}

export function buildApp(session: Session): Stage {
    const notices = new Notices(session);
    const stage = new Stage(session, false, (...news) => notices.tell(...news));
    const tools = stageTools(session, stage);
    const controls = new Controls(session);
    const clips = clipList(session);
    const graph = new GraphPane(session);
    stage.onPick = (node) => graph.showNode(node);
    const timeline = new Timeline(session);
    const transport = new Transport(session, timeline, (news) => notices.tell(news));
    const app = h("main", { class: "app" });
    const side = tabbed(session, app, {
        Controls: controls.element,
        Clips: clips.element,
        Rig: rigPanel(session, stage),
        Crowd: crowdPanel(session, stage),
    });
    const goTo = (tab: Tab, part: { focus(): void }) => {
        side.choose(tab);
        part.focus();
    };

    const shortcuts: Shortcut[] = [
        {
            keys: [" ", "k"],
            caps: ["Space", "K"],
            does: "Pause or play",
            run: () => transport.togglePause(),
        },
        {
            keys: [",", "."],
            does: "One frame back; forward",
            run: (key) => transport.step(key ? 1 : -1),
        },
        { keys: ["l"], does: "Go live", run: () => transport.showPresent() },
        { keys: ["r"], does: "Resume from the frame shown", run: () => transport.resumeHere() },
        {
            keys: ["i", "o"],
            does: "Start; end the span to export",
            run: (key) => timeline.markEnd(key ? "last" : "first"),
        },
        { keys: ["e"], does: "Export a script", run: () => transport.exportSpan() },
        {
            keys: [..."123456789"],
            caps: ["1 to 9"],
            does: "Triggers and montages",
            run: (key) => controls.press(key),
        },
        { keys: ["b"], does: "Skeleton", run: () => tools.buttons.skeleton.click() },
        { keys: ["s"], does: "Sockets", run: () => tools.buttons.sockets.click() },
        { keys: ["t"], does: "Trajectory", run: () => tools.buttons.trail.click() },
        { keys: ["a"], does: "IK targets", run: () => tools.buttons.targets.click() },
        { keys: ["f"], does: "Frame the character", run: () => stage.reframe() },
        { keys: ["g"], does: "Go to the graph", run: () => goTo("Graph", graph) },
        { keys: ["h"], does: "Go to the timeline", run: () => goTo("Timeline", timeline) },
        { keys: ["/"], does: "Search the clips", run: () => goTo("Clips", clips.search) },
        { keys: ["?"], does: "This list", run: () => help.showModal() },
    ];
    const help = helpDialog(shortcuts);
    listenFor(shortcuts);

    stage.element.append(tools.element, notices.element);
    app.append(
        header(session, () => help.showModal()),
        side.bar,
        side.body,
        stage.element,
        splitter(app, graph.element, "graph"),
        graph.element,
        splitter(app, timeline.element, "timeline"),
        transport.element,
        timeline.element,
        help,
    );
    session.on("online", (online) => app.classList.toggle("offline", !online));
    session.on("frame", ({ mode }) => app.classList.toggle("previewing", mode === "clip"));
    document.body.append(app);
    return stage;
}
