// The graph's pane: a tab for the tree and for each machine, the drawing, and the inspector.
import type { Frame, Graph } from "../protocol";
import type { Session } from "../session";
import { h, type Live, onKeys } from "../ui/dom";
import { iconButton, Tabs } from "../ui/widgets";
import { machineDiagram, type Part, treeDiagram } from "./diagram";
import { Drawing } from "./drawing";
import { inspect } from "./inspector";
import type { Subject } from "./reading";

/** Its `key` lasts through a reload. */
type View = { key: string; label: string } & ({ machine: number } | { root: number });

export class GraphPane {
    readonly element: HTMLElement;
    private tabs = new Tabs<string>("Views of the graph", (key) => this.open(key));
    private drawing = new Drawing((part) => this.select(part));
    private inspector = h("section", {
        class: "inspector",
        "aria-label": "Inspector",
        tabindex: 0,
    });
    private page: Live<Frame> | null = null;
    private view: View | null = null;
    /** The path of a state's node that has been opened as a tree. */
    private branch: string | null = null;
    private selected: Part | null = null;
    /** It cannot be laid out while it is hidden. */
    private stale = false;
    /** The path of a node to select once it can be. */
    private wanted: string | undefined;

    constructor(private session: Session) {
        const { viewport } = this.drawing;
        const zoom = h(
            "div",
            { class: "zoom" },
            iconButton("minus", "Zoom out", () => viewport.zoom(0.8), "-"),
            iconButton("plus", "Zoom in", () => viewport.zoom(1.25), "+"),
            iconButton("fit", "Fit the graph", () => this.drawing.fitAll(), "0"),
        );
        this.element = h(
            "section",
            { class: "graph", "aria-label": "Graph" },
            h("div", { class: "pane-bar" }, this.tabs.element, zoom),
            viewport.element,
            this.inspector,
        );
        onKeys(this.element, { Escape: () => this.select(null) });
        viewport.element.addEventListener("click", (event) => {
            if (event.target === viewport.element && !viewport.dragged) this.select(null);
        });
        new ResizeObserver(() => {
            if (this.stale) this.open(this.view?.key);
            else if (!viewport.moved) this.drawing.fit();
        }).observe(viewport.element);
        session.on("graph", () => this.open(this.view?.key));
        session.on("frame", () => this.update());
    }

    focus(): void {
        this.drawing.focus();
    }

    /** Selects it in the tree, or if a closed machine hides it there, opens it as a tree. */
    showNode(node: number): void {
        const path = this.session.graph?.nodes[node]?.path;
        const hidden = this.drawing.viewport.room.width === 0;
        this.stale ||= hidden;
        this.wanted = hidden ? path : undefined;
        if (path === undefined || hidden) return;
        const find = () =>
            this.drawing.find(({ subject }) => subject?.kind === "node" && subject.node === node);
        if (!find()) this.open("tree");
        if (!find()) this.openBranch(path);
        this.select(find());
    }

    private openBranch(path: string): void {
        this.branch = path;
        this.open(`branch ${path}`);
    }

    private views(graph: Graph): View[] {
        const branch = graph.nodes.findIndex(({ path }) => path === this.branch);
        return [
            { key: "tree", label: "Blend tree", root: graph.root },
            ...graph.machines.map(({ name }, machine) => ({
                key: `machine ${name}`,
                label: name,
                machine,
            })),
            ...(branch >= 0
                ? [{ key: `branch ${this.branch}`, label: graph.nodes[branch].key, root: branch }]
                : []),
        ];
    }

    private open(key: string | undefined): void {
        const { graph } = this.session;
        const { viewport } = this.drawing;
        this.stale = viewport.room.width === 0;
        if (!graph || this.stale) return;
        const views = this.views(graph);
        const view = views.find((candidate) => candidate.key === key) ?? views.at(1) ?? views[0];
        const same = view.key === this.view?.key;
        this.view = view;
        this.tabs.set(
            views.map((each) => ({ ...each, className: "machine" in each ? "machine" : "" })),
        );
        this.tabs.mark(view.key);
        this.drawing.show(
            "machine" in view ? machineDiagram(graph, view.machine) : treeDiagram(graph, view.root),
        );
        if (!same || !viewport.moved) this.drawing.fit();
        this.select(same ? this.drawing.find((part) => part.key === this.selected?.key) : null);
        const { wanted } = this;
        this.wanted = undefined;
        if (wanted) this.showNode(graph.nodes.findIndex(({ path }) => path === wanted));
    }

    private select(part: Part | null): void {
        const { session, view } = this;
        const { graph } = session;
        if (!graph || !view) return;
        this.selected = part;
        this.drawing.mark(part);
        const context = {
            session,
            graph,
            select: (subject: Subject) =>
                this.select(
                    this.drawing.find(
                        (each) => JSON.stringify(each.subject) === JSON.stringify(subject),
                    ),
                ),
            openMachine: (machine: number) => this.open(`machine ${graph.machines[machine].name}`),
            openTree: (node: number) => this.openBranch(graph.nodes[node].path),
        };
        const whole =
            "machine" in view
                ? ({ kind: "machine", machine: view.machine } as const)
                : view.root >= 0 && ({ kind: "node", node: view.root } as const);
        const subject = part?.subject ?? whole;
        this.page = subject ? inspect(context, subject) : null;
        const hadFocus = this.inspector.contains(document.activeElement);
        this.inspector.replaceChildren(this.page?.element ?? "");
        if (hadFocus) this.inspector.focus();
        this.update();
    }

    private update(): void {
        const { frame } = this.session;
        if (!frame || this.stale) return;
        this.drawing.update(frame);
        this.page?.update(frame);
    }
}
