// Making and updating elements. Strings only ever become text nodes and attribute values.

export type Child = Node | string | null | false;
type Attributes = Record<string, string | number | boolean | null>;

function fill<E extends Element>(element: E, attributes: Attributes, children: Child[]): E {
    for (const [name, value] of Object.entries(attributes)) {
        if (value !== null && value !== false)
            element.setAttribute(name, value === true ? "" : String(value));
    }
    setChildren(element, children);
    return element;
}

export function h<K extends keyof HTMLElementTagNameMap>(
    tag: K,
    attributes: Attributes = {},
    ...children: Child[]
) {
    return fill(document.createElement(tag), attributes, children);
}

export function svg<K extends keyof SVGElementTagNameMap>(
    tag: K,
    attributes: Attributes = {},
    ...children: Child[]
) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function setChildren(element: Element, children: Child[]): void {
    element.replaceChildren();
    for (const child of children) if (child) element.append(child);
}

// These run for every frame, so they touch the document only for a change.

export function setText(element: Element, text: string): void {
    if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(
    element: Element,
    name: string,
    value: string | number | boolean,
): void {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, String(value));
}

export function setShown(element: HTMLElement, shown: boolean): void {
    element.toggleAttribute("hidden", !shown);
}

/** Sets `--share`, from 0 to 1, by which the style sheets size and tint things. */
export function setShare(element: ElementCSSInlineStyle, share: number): void {
    const value = Math.min(Math.max(share || 0, 0), 1).toFixed(3);
    if (element.style.getPropertyValue("--share") !== value)
        element.style.setProperty("--share", value);
}

/** An element, and how to bring it up to date. */
export interface Live<T> {
    element: HTMLElement;
    update(value: T): void;
}

/** A row for each item. Rows are reused, so that focus and clicks outlast a frame. */
export function liveList<T>(element: HTMLElement, makeRow: () => Live<T>): Live<T[]> {
    const rows: Live<T>[] = [];
    return {
        element,
        update(items) {
            for (const row of rows.splice(items.length)) row.element.remove();
            items.forEach((item, index) => {
                if (index === rows.length) {
                    rows.push(makeRow());
                    element.append(rows[index].element);
                }
                rows[index].update(item);
            });
        },
    };
}

/** Calls `move` on a press of the main button, and for every move until its release. */
export function onDrag(
    element: HTMLElement,
    move: (event: PointerEvent, first: boolean) => void,
): void {
    element.addEventListener("pointerdown", (event) => {
        if (event.button !== 0) return;
        element.setPointerCapture(event.pointerId);
        move(event, true);
    });
    element.addEventListener("pointermove", (event) => {
        if (element.hasPointerCapture(event.pointerId)) move(event, false);
    });
}

/** Handles keys by their `key`, and keeps those from the page's own shortcuts. */
export function onKeys(
    element: HTMLElement,
    keys: Record<string, (event: KeyboardEvent) => void>,
): void {
    element.addEventListener("keydown", (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(keys, event.key))
            return;
        event.preventDefault();
        event.stopPropagation();
        keys[event.key](event);
    });
}

/** For `onKeys`: the four arrows as directions on the screen, with y downwards. */
export function arrows(move: (x: number, y: number, event: KeyboardEvent) => void) {
    return {
        ArrowLeft: (event: KeyboardEvent) => move(-1, 0, event),
        ArrowRight: (event: KeyboardEvent) => move(1, 0, event),
        ArrowUp: (event: KeyboardEvent) => move(0, -1, event),
        ArrowDown: (event: KeyboardEvent) => move(0, 1, event),
    };
}
