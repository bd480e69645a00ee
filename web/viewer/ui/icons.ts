// Line icons on a grid of 16.
import { svg } from "./dom";

const PATHS = {
    logo: "M3 13 7 6l6-3M1.5 13a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0M5.5 6a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0M11.5 3a1.5 1.5 0 1 0 3 0 1.5 1.5 0 1 0-3 0",
    play: "M5 3v10l8-5z",
    pause: "M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z",
    stop: "M4.5 4.5h7v7h-7z",
    back: "M12 4v8L6.5 8zM4 4v8",
    forward: "M4 4v8l5.5-4zM12 4v8",
    download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
    reset: "M2.8 9a5.3 5.3 0 1 0 .7-3.8M3 2v3.5h3.5",
    fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
    plus: "M8 3.5v9M3.5 8h9",
    minus: "M3.5 8h9",
    close: "M4 4l8 8M12 4l-8 8",
    skeleton: "M2.5 13.5 8 3.5l5.5-1-1 5.5zM8 3.5 12.5 8",
    socket: "M8 1.5v3M8 11.5v3M1.5 8h3M11.5 8h3M4.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0",
    trail: "M2 13c5 1 1-8 6-7.5 2 .2 3.5 0 5.5-2.5M10.5 2.5l3.3.2.2 3.3",
    target: "M2 13.5 3.5 7l4.2-1.2M8.5 5a2.8 2.8 0 1 0 5.6 0 2.8 2.8 0 1 0-5.6 0M11.3 5h.1",
    bolt: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
    warning: "M8 2.5l6 11H2zM8 7v2.5M8 11.5v.1",
    keyboard: "M1.5 4h13v8.5h-13zM4.5 7h.1M7 7h.1M9.3 7h.1M11.5 7h.1M5 10h6",
    window: "M6.5 3h-4v10.5H13v-4M9.5 2.5h4v4M13.5 2.5l-6 6",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
    return svg(
        "svg",
        { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": "true" },
        svg("path", { d: PATHS[name] }),
    );
}
