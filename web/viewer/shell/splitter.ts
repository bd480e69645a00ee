import { arrows, h, onDrag, onKeys, setAttribute } from "../ui/dom";
import { clamp } from "../ui/format";

/** A handle on the left or top edge of a pane. It sets the size as a property of the page's grid. */
export function splitter(
    grid: HTMLElement,
    pane: HTMLElement,
    name: "graph" | "timeline",
): HTMLElement {
    const upright = name === "graph";
    const element = h("div", {
        class: `splitter splits-${name}`,
        role: "separator",
        tabindex: 0,
        "aria-label": `Size of the ${name}`,
        "aria-orientation": upright ? "vertical" : "horizontal",
    });
    const share = (pixels: number) =>
        (100 * pixels) / (upright ? grid.clientWidth : grid.clientHeight);
    const size = () => share(upright ? pane.offsetWidth : pane.offsetHeight);
    const resize = (percent: number) =>
        grid.style.setProperty(`--${name}-size`, `${clamp(percent, upright ? 20 : 6, 62)}%`);
    new ResizeObserver(() => setAttribute(element, "aria-valuenow", Math.round(size()))).observe(
        pane,
    );
    onDrag(element, ({ clientX, clientY }) => {
        const edge = element.getBoundingClientRect();
        resize(
            size() +
                share(
                    upright
                        ? edge.x + edge.width / 2 - clientX
                        : edge.y + edge.height / 2 - clientY,
                ),
        );
    });
    onKeys(
        element,
        arrows((x, y) => resize(size() - 3 * (upright ? x : y))),
    );
    return element;
}
