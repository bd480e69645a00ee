// A laid-out diagram as elements, which each frame lights up.
import type { Frame } from "../protocol";
import { arrows, h, onKeys, setAttribute, setShare, setText, svg } from "../ui/dom";
import type { Box, Diagram, Link, Part } from "./diagram";
import { type Layout, layOut, type Place } from "./layout";
import { Viewport } from "./viewport";

interface Item {
    part: Part;
    place: Place;
    element: HTMLElement;
    wire?: SVGElement;
    update(frame: Frame): void;
}

function placed(
    part: Part,
    place: Place,
    className: string,
    ...children: HTMLElement[]
): HTMLElement {
    const element = part.subject
        ? h("button", { type: "button", tabindex: -1 }, ...children)
        : h("div", {}, ...children);
    element.className = className;
    element.title = part.title;
    element.style.left = `${place.x - place.width / 2}px`;
    element.style.top = `${place.y - place.height / 2}px`;
    element.style.width = `${place.width}px`;
    element.style.height = `${place.height}px`;
    return element;
}

function drawBox(box: Box, place: Place): Item {
    const caption = h("small", {}, box.caption);
    const element = placed(box, place, `box ${box.kind}`, h("b", {}, box.title), caption);
    element.ariaLabel = box.subject && `${box.subject.kind} ${box.title}`;
    const update = (frame: Frame) => {
        const now = box.read(frame);
        setShare(element, now.weight);
        setText(caption, now.caption ?? box.caption);
        element.classList.toggle("live", now.weight > 0);
        setAttribute(element, "aria-current", now.current ?? false);
    };
    return { part: box, place, element, update };
}

function drawLink(link: Link, { label: place, path }: Layout["links"][number], name: string): Item {
    const value = h("b");
    const element = placed(link, place, "link-label", h("span", {}, link.title), value);
    element.ariaLabel = link.subject && name;
    const wire = svg(
        "g",
        { class: "wire" },
        svg("path", { class: "reach", d: path }),
        svg("path", { class: "line", d: path }),
    );
    wire.addEventListener("click", () => element.click());
    const update = (frame: Frame) => {
        const now = link.read(frame);
        setText(value, now.value ?? "");
        for (const drawn of [element, wire]) {
            setShare(drawn, now.weight);
            drawn.classList.toggle("live", now.weight > 0);
            drawn.classList.toggle("tested", now.tested ?? false);
        }
    };
    return { part: link, place, element, wire, update };
}

function arrowheads(): SVGElement {
    const heads = ["idle", "tested", "live", "selected"].map((look) =>
        svg(
            "marker",
            {
                id: `arrow-${look}`,
                markerUnits: "userSpaceOnUse",
                markerWidth: 8,
                markerHeight: 8,
                refX: 7,
                refY: 4,
                orient: "auto",
            },
            svg("path", { d: "M0 .5 8 4 0 7.5z" }),
        ),
    );
    return svg("defs", {}, ...heads);
}

export class Drawing {
    readonly viewport = new Viewport();
    private items: Item[] = [];
    private size = { width: 0, height: 0 };
    private current: Item | undefined;

    constructor(private select: (part: Part) => void) {
        const { element } = this.viewport;
        onKeys(element, {
            ...arrows((x, y, event) =>
                event.shiftKey ? this.viewport.pan(-60 * x, -60 * y) : this.moveFocus(x, y),
            ),
            "0": () => this.fitAll(),
        });
    }

    show(diagram: Diagram): void {
        const layout = layOut(diagram, this.viewport.room);
        const titles = new Map(diagram.boxes.map((box) => [box.key, box.title]));
        const nameOf = (link: Link) =>
            `transition ${titles.get(link.from)} to ${titles.get(link.to)}: ${link.title}`;
        const links = diagram.links.map((link, index) =>
            drawLink(link, layout.links[index], nameOf(link)),
        );
        this.items = [
            ...diagram.boxes.map((box, index) => drawBox(box, layout.boxes[index])),
            ...links,
        ];
        this.size = layout;
        this.current = undefined;

        const { sheet } = this.viewport;
        const wires = svg(
            "svg",
            { width: layout.width, height: layout.height, "aria-hidden": "true" },
            arrowheads(),
        );
        sheet.className = `sheet ${diagram.kind}`;
        sheet.replaceChildren(wires);
        for (const item of this.items) {
            if (item.wire) wires.append(item.wire);
            sheet.append(item.element);
            if (!item.part.subject) continue;
            item.element.addEventListener("click", () => this.select(item.part));
            item.element.addEventListener("focus", () => {
                this.stopAt(item);
                if (item.element.matches(":focus-visible")) this.viewport.reveal(item.place);
            });
        }
        this.stopAt(this.items.find((item) => item.part.subject));
    }

    find(test: (part: Part) => boolean): Part | null {
        return this.items.find((item) => test(item.part))?.part ?? null;
    }

    mark(selected: Part | null): void {
        for (const { part, element, wire, place } of this.items) {
            if (part.subject) setAttribute(element, "aria-pressed", part === selected);
            wire?.classList.toggle("selected", part === selected);
            if (part === selected) this.viewport.reveal(place);
        }
    }

    update(frame: Frame): void {
        for (const item of this.items) item.update(frame);
        const current = this.items.find((item) => item.element.ariaCurrent === "true");
        if (current && current !== this.current && !this.viewport.moved)
            this.viewport.reveal(current.place);
        this.current = current;
    }

    fit(): void {
        this.viewport.fit(
            this.size,
            (this.current ?? this.items.find(({ part }) => part.subject))?.place,
        );
    }

    fitAll(): void {
        this.viewport.fit(this.size);
    }

    focus(): void {
        this.items.find((item) => item.element.tabIndex === 0)?.element.focus();
    }

    private stopAt(stop: Item | undefined): void {
        for (const item of this.items)
            if (item.part.subject) item.element.tabIndex = item === stop ? 0 : -1;
    }

    /** To the nearest item in that direction, preferring those straight ahead. */
    private moveFocus(x: number, y: number): void {
        const from = this.items.find((item) => item.element === document.activeElement)?.place;
        if (!from) return;
        const cost = ({ place, part }: Item) => {
            const [dx, dy] = [place.x - from.x, place.y - from.y];
            const ahead = dx * x + dy * y;
            return part.subject && ahead > 1 ? ahead + 2 * Math.abs(dx * y + dy * x) : Infinity;
        };
        const nearest = this.items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
        if (cost(nearest) < Infinity) nearest.element.focus();
    }
}
