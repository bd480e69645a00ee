// The small controls that the panels share.
import { type Child, h, onKeys, setAttribute, setShown, setText } from "./dom";
import { icon, type IconName } from "./icons";

export function button(
    className: string,
    press: () => void,
    ...children: Child[]
): HTMLButtonElement {
    const element = h("button", { type: "button", class: className }, ...children);
    element.addEventListener("click", press);
    return element;
}

export function iconButton(
    name: IconName,
    label: string,
    press: () => void,
    key?: string,
): HTMLButtonElement {
    const element = button("icon-button", press, icon(name));
    element.ariaLabel = label;
    element.title = key ? `${label} (${key})` : label;
    return element;
}

export function section(title: string, ...children: Child[]): HTMLElement {
    return h("section", { class: "section" }, h("h2", {}, title), ...children);
}

/** A list of terms with their values. */
export function facts(rows: [string, Child][]): HTMLElement {
    return h(
        "dl",
        { class: "facts" },
        ...rows.flatMap(([term, value]) => [h("dt", {}, term), h("dd", {}, value)]),
    );
}

/** Makes the children one stop for Tab, with two keys to move among those that are shown. */
export function rove(
    parent: HTMLElement,
    back: string,
    on: string,
    arrive?: (child: HTMLElement) => void,
) {
    const children = () => [...parent.children] as HTMLElement[];
    const shown = () => children().filter((child) => child.checkVisibility());
    const go = (child: HTMLElement | undefined) => {
        child?.focus();
        if (child) arrive?.(child);
    };
    const move = (by: number) =>
        go(shown()[shown().indexOf(document.activeElement as HTMLElement) + by]);
    onKeys(parent, {
        [back]: () => move(-1),
        [on]: () => move(1),
        Home: () => go(shown()[0]),
        End: () => go(shown().at(-1)),
    });
    const stopAt = (stop: EventTarget | null | undefined) => {
        for (const child of children()) child.tabIndex = child === stop ? 0 : -1;
    };
    parent.addEventListener("focusin", (event) => stopAt(event.target));
    return stopAt;
}

export class Tabs<Key> {
    readonly element: HTMLElement;
    private tabs = new Map<Key, HTMLElement>();
    private stopAt: (tab: HTMLElement | undefined) => void;

    constructor(
        label: string,
        private choose: (key: Key) => void,
    ) {
        this.element = h("div", { class: "tabs", role: "tablist", "aria-label": label });
        this.stopAt = rove(this.element, "ArrowLeft", "ArrowRight", (tab) => tab.click());
    }

    set(entries: { key: Key; label: string; className?: string }[]): void {
        // Tabs that have not changed are kept, and so is the focus.
        if (entries.length === this.tabs.size && entries.every(({ key }) => this.tabs.has(key)))
            return;
        this.tabs.clear();
        for (const { key, label, className } of entries) {
            const tab = button(className ?? "", () => this.choose(key), label);
            tab.role = "tab";
            this.tabs.set(key, tab);
        }
        this.element.replaceChildren(...this.tabs.values());
    }

    mark(chosen: Key): void {
        for (const [key, tab] of this.tabs) setAttribute(tab, "aria-selected", key === chosen);
        this.stopAt(this.tabs.get(chosen));
    }
}

/** Rows under a box that filters them by name. */
export class SearchList {
    readonly search: HTMLInputElement;
    readonly element: HTMLElement;
    private list: HTMLElement;
    private empty = h("p", { class: "hint" });
    private rows: { id: number; name: string; element: HTMLElement }[] = [];
    private stopAt: (row: HTMLElement | undefined) => void;

    constructor(private noun: string) {
        const label = `Search ${noun}`;
        this.search = h("input", {
            type: "search",
            placeholder: label,
            "aria-label": label,
            spellcheck: "false",
        });
        this.list = h("div", { class: "rows", role: "group", "aria-label": noun });
        this.element = h("div", { class: "search-list" }, this.search, this.empty, this.list);
        this.stopAt = rove(this.list, "ArrowUp", "ArrowDown");
        this.search.addEventListener("input", () => this.filter());
        onKeys(this.search, {
            ArrowDown: () => this.first()?.focus(),
            Enter: () => this.first()?.click(),
        });
    }

    set(rows: typeof this.rows): void {
        this.rows = rows;
        this.list.replaceChildren(...rows.map((row) => row.element));
        this.filter();
    }

    mark(chosen: number): void {
        for (const { id, element } of this.rows)
            setAttribute(element, "aria-pressed", id === chosen);
    }

    private first(): HTMLElement | undefined {
        return this.rows.find((row) => !row.element.hidden)?.element;
    }

    private filter(): void {
        const words = this.search.value.toLowerCase().split(/\s+/);
        for (const { name, element } of this.rows)
            setShown(
                element,
                words.every((word) => name.toLowerCase().includes(word)),
            );
        this.stopAt(this.first());
        setText(
            this.empty,
            this.rows.length > 0 ? `No ${this.noun} match.` : `There are no ${this.noun}.`,
        );
        setShown(this.empty, !this.first());
    }
}
